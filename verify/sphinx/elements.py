"""Small pieces of a page. Text goes into text nodes, so nothing in a claim is read as markup."""

import re
from collections.abc import Sequence

from docutils import nodes
from sphinx import addnodes

from verify.claims import Result, Verdict
from verify.sphinx.checks import label

_MARKS = {Verdict.PROVED: "■", Verdict.HOLDS: "✓", Verdict.REFUTED: "✗"}
# Only after a single symbol, so that a snake_case word is left alone.
_SCRIPT = re.compile(
    r"(?<=\S)(?<![A-Za-z]{2})([_^])(\{[^{}]*\}|\([^()]*\)|(?:ref|tran|max|b[12]|\w))"
)


def inline(text: str) -> list[nodes.Node]:
    """Text with TeX between single dollar signs."""
    parts = re.split(r"\$([^$]+)\$", re.sub(r"\s+", " ", text))
    return [
        node
        for k, part in enumerate(parts)
        for node in ([nodes.math(part, part)] if k % 2 else _scripted(part))
    ]


def _scripted(text: str) -> list[nodes.Node]:
    """Text written for a terminal, with its c_m and γ^{2s} set as indices."""
    pieces = _SCRIPT.split(text)
    found: list[nodes.Node] = [nodes.Text(pieces[0])]
    for mark, index, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3]):
        kind = nodes.subscript if mark == "_" else nodes.superscript
        found += [kind("", index[1:-1] if index[0] in "{(" else index), nodes.Text(rest)]
    return found


def prose(text: str, lead: str = "") -> list[nodes.Node]:
    """Paragraphs, with displays between double dollar signs. ``lead`` opens the first, in bold."""
    blocks: list[nodes.Node] = []
    opening: list[nodes.Node] = [nodes.strong("", f"{lead}. ")] if lead else []
    for k, part in enumerate(re.split(r"\$\$(.+?)\$\$", text, flags=re.DOTALL) if text else ()):
        if k % 2:
            tex = " ".join(part.split())
            blocks.append(nodes.math_block(tex, tex, nowrap=False, number=None))
        elif part.strip() or opening:
            blocks.append(nodes.paragraph("", "", *opening, *inline(part.strip())))
            opening = []
    return blocks


def code(lines: Sequence[str], language: str = "text") -> nodes.Node:
    text = "\n".join(lines)
    return nodes.literal_block(text, text, language=language)


def folded(
    summary: Sequence[nodes.Node], body: Sequence[nodes.Node], *, unfolded: bool = False
) -> list[nodes.Node]:
    """A native ``details`` element. Builders other than HTML show it open."""
    return [
        _html("<details open><summary>" if unfolded else "<details><summary>"),
        nodes.paragraph("", "", *summary),
        _html("</summary>"),
        *body,
        _html("</details>"),
    ]


def badge(result: Result) -> nodes.Node:
    """The verdict, with a mark that needs no colour."""
    text = f"{_MARKS.get(result.verdict, '?')}\xa0{result.verdict}"
    return nodes.inline("", text, classes=["verdict", f"verdict-{result.verdict}"])


def link(id: str, text: str) -> nodes.Node:
    """A link to the block that shows a claim."""
    return addnodes.pending_xref(
        "",
        nodes.inline("", text),
        refdomain="std",
        reftype="ref",
        reftarget=label(id),
        refexplicit=True,
        refwarn=True,
    )


def joined(items: Sequence[nodes.Node], separator: str = ", ") -> list[nodes.Node]:
    return [node for item in items for node in (nodes.Text(separator), item)][1:]


def _html(tag: str) -> nodes.Node:
    return nodes.raw("", tag, format="html")
