"""A document as ASCII LaTeX that needs only amsmath, amssymb and Computer Modern.

A formula is parsed and then written afresh, so nothing in a claim can act as a command. What the
parser does not know is shown as it was typed.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

from verify.logic.printing import symbols
from verify.logic.printing.lettering import scripted
from verify.logic.printing.parsing import Math, Row, paragraphs, pieces
from verify.logic.printing.unicode import readable
from verify.report.document import Block, Heading, Paragraph, Table, filled

_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage{amsmath,amssymb}
\setlength{\textwidth}{6.3in} \setlength{\oddsidemargin}{0in}
\setlength{\textheight}{9.2in} \setlength{\topmargin}{-0.6in}
\setlength{\parindent}{0pt} \setlength{\parskip}{0.5ex}
\sloppy
% A row of a table is a paragraph that hangs beside its short cells, so that it can cross a page.
\newcommand{\cell}[2]{\makebox[#1][l]{#2}\hspace{1em}}
\newcommand{\row}[3]{\par\hangindent=#1\noindent\smash{#2}{#3}\par}
\newcommand{\tablerule}{\par\vspace{0.4ex}\hrule\vspace{0.2ex}}
\newcommand{\entry}[2]{{\leftskip=#1\noindent\llap{$\bullet$ }#2\par}}
\begin{document}"""
_SECTIONS = {1: "section", 2: "subsection", 3: "subsubsection"}
_EM_PER_LETTER = 0.56
_TEXT = {
    **{sign: "\\" + sign for sign in "#%&"},
    # The roman font lacks these, or has another sign in their place.
    **{sign: rf"\textup{{\ttfamily\char{ord(sign)}}}" for sign in '\\^_~"$`'},
    **{sign: f"${sign}$" for sign in "<>|"},
    **{sign: rf"$\{sign}$" for sign in "{}"},
    **{"-": "-{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "—": "---", "⁄": "/"},
    **{"‘": "{`}", "’": "'", "“": "{``}", "”": "''", "′": "$'$", "″": "$''$", "°": r"$^\circ$"},
    **{
        word[0]: rf"{{\{word[1:]}}}"
        for word in ["ßss", "øo", "ØO", "æae", "ÆAE", "œoe", "ŒOE", "łl", "ŁL", "ıi"]
    },
}
_TEXT_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc")
)
_MATH_ACCENTS = {mark: name for name, mark in reversed(symbols.ACCENTS.items())}
_ALPHABETS = {
    symbols.styled(letter, font): f"{font}{{{letter}}}"
    for font in symbols.ALPHABETS
    for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
}
_UNSCRIPTED = ["'", r"\bmod", *(x for x, (_, role) in symbols.SYMBOLS.items() if role == "gap")]
"""TeX can put no script on these."""


def as_latex(blocks: Iterable[Block]) -> str:
    parts: list[str] = []
    for block in blocks:
        match block:
            case Heading(level, text):
                parts += [r"\newpage"] * (level == 1 and bool(parts))
                parts.append(rf"\{_SECTIONS[level]}*{{{latex(text)}}}")
            case Paragraph(text, lead):
                bold = rf"\textbf{{{latex(lead)}.}} " * bool(lead)
                for k, (depth, item) in enumerate(paragraphs(text)):
                    body = bold * (not k) + latex(item, not (depth and item.startswith("$$")))
                    parts.append(rf"\entry{{{1.5 * depth}em}}{{{body}}}" if depth else body)
            case Table():
                parts += _table(block)
    return "\n\n".join([_PREAMBLE, *map(_short_lines, parts), r"\end{document}"]) + "\n"


def _short_lines(tex: str) -> str:
    """TeX reads a line into a fixed buffer. A comment sign joins the pieces of a long word."""
    parts = (re.findall(r"(?:\\[a-zA-Z]+|\\.|.){1,1000}", line) for line in filled(tex))
    return "\n".join(map("%\n".join, parts))


def _table(table: Table) -> list[str]:
    shorts = list(zip(table.header, *table.rows))[:-1]
    letters = [max(len(readable(cell)) for cell in column) for column in shorts]
    widths = [round(_EM_PER_LETTER * n + 0.3, 1) for n in letters]
    hang = round(sum(widths) + len(widths), 1)

    def row(cells: tuple[str, ...], font: str = "") -> str:
        *short, long = (f"{{{font}{latex(cell)}}}" for cell in cells)
        boxes = "".join(rf"\cell{{{w}em}}{cell}" for w, cell in zip(widths, short))
        return rf"\row{{{hang}em}}{{{boxes}}}{long}"

    rule = r"\tablerule"
    top = [rf"\medskip{row(table.header, chr(92) + 'itshape ')}\nopagebreak{rule}\nopagebreak"]
    return [*top, *map(row, table.rows), rule + r"\medskip"]


def latex(text: str, displays: bool = False) -> str:
    """Prose with its formulas. A character that the fonts lack shows as its code point."""
    return "".join(_prose(x) if isinstance(x, str) else _math(x, displays) for x in pieces(text))


def _math(math: Math, displays: bool) -> str:
    tex, tag = formula(math.row, _words) or "{}", f"({literal(math.tag)})" * bool(math.tag)
    if not displays or not math.displayed:
        return f"{tag} ${tex}$".lstrip()
    # Unlike a display, a centred paragraph can break a formula that is wider than the page.
    line = rf"$\displaystyle {tex}$"
    line = rf"\null\hfill{line}\hfill\mbox{{{tag}}}" if tag else line
    return rf"\begin{{center}}{line}\end{{center}}"


def _words(text: str) -> str:
    """Words inside a formula, between which a line may break."""
    return r"\allowbreak ".join(rf"\text{{{literal(x)}}}" for x in re.split(r"(?<=\w{3} )", text))


def _prose(text: str) -> str:
    """Text written for a terminal, with its c_m and γ^{2s} set as indices."""
    return "".join(_script(mark, x) if mark else literal(x) for mark, x in scripted(text))


def _script(mark: str, text: str) -> str:
    return rf"${{}}{mark}{{\text{{{literal(text)}}}}}$"


def literal(text: str) -> str:
    """Text in which nothing is TeX."""
    clusters = re.findall(r"(?s).[\u0300-\u036f\u20d7]{0,4}", text)
    return "".join(map(_cluster, clusters))


def _cluster(cluster: str) -> str:
    """A character with its accents."""
    if cluster in _TEXT:
        return _TEXT[cluster]
    if cluster.isascii() and cluster.isprintable():
        return cluster
    if token := symbols.COMMANDS.get(cluster) or _ALPHABETS.get(cluster):
        return f"${{{token}}}$"
    base, *marks = list(unicodedata.normalize("NFD", cluster))
    if marks and base.isascii() and base.isalpha() and set(marks) <= _TEXT_ACCENTS.keys():
        for mark in marks:
            base = rf"\{_TEXT_ACCENTS[mark]}{{{base}}}"
        return base
    if marks and set(marks) <= _MATH_ACCENTS.keys():
        base = rf"\text{{{_cluster(base)}}}"
        for mark in marks:
            base = f"{_MATH_ACCENTS[mark]}{{{base}}}"
        return f"${base}$"
    if len(cluster) > 1:
        return "".join(map(_cluster, cluster))
    kind, plain = unicodedata.decomposition(cluster), unicodedata.normalize("NFKC", cluster)
    if mark := {"<super>": "^", "<sub>": "_"}.get(kind.partition(" ")[0], ""):
        return _script(mark, plain)
    return literal(plain) if plain != cluster else f"{{[}}U+{ord(cluster):04X}{{]}}"


def formula(row: Row, as_text: Callable[[str], str]) -> str:
    """A parsed formula in TeX. ``as_text`` writes its words, and whatever is not known."""

    def braced(row: Row) -> str:
        return f"{{{formula(row, as_text)}}}"

    def tex(node: Any) -> str:
        match node:
            case "<" | "]":
                # The space keeps a reader of Markdown from seeing a tag or a link.
                return node + " "
            case str() if node in symbols.SYMBOLS or re.fullmatch(r"[A-Za-z0-9.,;/|!?*@]", node):
                return node + " " * node[1:].isalpha()
            case str(text) | ("words", text):
                return as_text(text)
            case "size", size, delimiter:
                return size + tex(delimiter)
            case "fence", left, body, right:
                return rf"\left{tex(left)}{formula(body, as_text)}\right{tex(right)}"
            case "_", base, *scripts:
                marks = "".join(mark + braced(x) for mark, x in zip("_^", scripts) if x)
                return (braced([base]) if base in _UNSCRIPTED else tex(base)) + marks
            case "array", name, lines:
                body = r" \\ {}".join(" & ".join(formula(c, as_text) for c in x) for x in lines)
                return rf"\begin{{{name}}}{{}}{body}\end{{{name}}}"
            case "root", index, radicand:
                return rf"\sqrt[{braced(index)}]{braced(radicand)}"
            case r"\mathbb", ["1"]:
                return r"\mathbf{1}"
            case name, *arguments if name == "{" or name in symbols.ARGUMENTS:
                text = name.strip("{") + "".join(map(braced, arguments))
                return f"{{{text}}}" if name in symbols.ACCENTS else text
        return rf"{as_text(node[0])}\{{{formula(node[1], as_text)}\}}"

    # A prime is a superscript, and so needs a base of its own after another.
    marked = ("{}" * (x == "'" and last[0] == "_") + tex(x) for last, x in pairwise([" ", *row]))
    return "".join(marked).rstrip(" ") + " " * (row[-1:] == ["\\ "])
