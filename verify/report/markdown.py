"""A document as Markdown with dollar signs, which GitHub, Jupyter and MyST all read."""

import re
import textwrap
from collections.abc import Iterable

from verify.logic.printing.parsing import Math, paragraphs, pieces
from verify.report.document import Block, Heading, Paragraph, Table
from verify.report.latex import formula

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def as_markdown(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        match block:
            case Heading(level, text):
                parts.append(f"{'#' * level} {markdown(text)}")
            case Paragraph(text, lead):
                bold = f"**{markdown(lead)}.** " * bool(lead)
                for k, (depth, item) in enumerate(paragraphs(text)):
                    body = re.sub(r" *\n *", "\n", bold * (not k) + markdown(item, True)).strip()
                    body = textwrap.indent(body, "  " * depth).lstrip()
                    parts.append(f"{'  ' * (depth - 1)}- {body}" if depth else body)
            case Table(header, rows):
                top, *others = (f"| {' | '.join(map(markdown, x))} |" for x in (header, *rows))
                parts.append("\n".join([top, "|" + "---|" * len(header), *others]))
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(parts)) + "\n"


def markdown(text: str, displays: bool = False) -> str:
    """Prose with its formulas. Without ``displays`` it is one line, which fits a table's cell."""
    return "".join(literal(x) if isinstance(x, str) else _math(x, displays) for x in pieces(text))


def literal(text: str) -> str:
    """Text in which nothing is markup, not even at the start of a line."""
    # Brackets stay bare, since some readers take \[ for a formula. Alone they make no link.
    text = re.sub(r"[\\`*|$#~{]|(?<=\])[(:]|(?<![^\W_])_|_(?![^\W_])|:(?=//)", r"\\\g<0>", text)
    text = re.sub(r"<(?! )|^ ?>|&(?! )", lambda m: m[0][:-1] + _ENTITIES[m[0][-1]], text)
    return re.sub(r"^( ?\d*)((?<!\d)[-+=:%]|(?<=\d)[.)](?= |$))", r"\1\\\2", text)


def _math(math: Math, displays: bool) -> str:
    tex = formula(math.row, _words) or "{}"
    tex += "{}" * tex.endswith(" ")
    if math.tag:
        tag = _words(math.tag)
        tex = rf"{tex} \qquad ({tag})" if displays and math.displayed else rf"({tag})\ {tex}"
    if displays and math.displayed:
        return f"\n\n$$\n{tex}\n$$\n\n"
    bars = {r"\|": r"\Vert{}", "|": r"\vert{}"}
    return "$" + (tex if displays else re.sub(r"\\?\|", lambda m: bars[m[0]], tex)) + "$"


def _words(text: str) -> str:
    """Signs are set as symbols, since MathJax and KaTeX read ``\\text`` in different ways."""
    signs = {"\\": r"\backslash ", "<": "< ", "]": "] ", "^": r"\wedge ", "~": r"\sim "}
    signs |= {sign: "\\" + sign for sign in "{}$%#&_"} | {"`": "{}'", "|": "|"}
    parts = re.split(f"([{re.escape(''.join(signs))}])", text)
    return "".join(signs.get(part) or rf"\text{{{part}}}" for part in parts if part)
