"""Small pieces of a page. Text goes into text nodes, so nothing in a claim is read as markup."""

import re
from collections.abc import Sequence
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from verify.claims import Result, Verdict
from verify.logic.printing.lettering import MARKED, scripted, unmarked
from verify.logic.printing.parsing import paragraphs

FOLLOWS = "follows"
"""How a page marks a claim that holds, and has a machine-checked argument from premises."""
_MARKS = {Verdict.PROVED: "■", FOLLOWS: "□", Verdict.HOLDS: "✓", Verdict.REFUTED: "✗"}
_FORMULA = re.compile(r"(?<!\\)\$((?:\\.|[^$\\])+)\$(?!\d)")


def inline(text: str) -> list[nodes.Node]:
    """Text with TeX between single dollar signs. Each marked word is a link to its entry."""
    found: list[nodes.Node] = []
    pieces = ["", *_FORMULA.split(re.sub(r"\s+", " ", text))]
    for tex, words in zip(pieces[::2], pieces[1::2]):
        first, *marks = re.split(MARKED, words.replace(r"\$", "$"))
        found += [nodes.math(tex, tex)] * bool(tex) + _scripted(first)
        for key, word, rest in zip(marks[::3], marks[1::3], marks[2::3]):
            found.append(nodes.reference("", "", *_scripted(word), refuri=f"#{key}", key=key))
            found += _scripted(rest)
    return found


def _scripted(text: str) -> list[nodes.Node]:
    """Text written for a terminal, with its c_m and γ^{2s} set as indices."""
    kinds = {"_": nodes.subscript, "^": nodes.superscript}
    return [
        kinds[mark]("", x[1:-1] if x[:1] == "(" else x) if mark else nodes.Text(x)
        for mark, x in scripted(unmarked(text))
    ]


def prose(text: str, lead: str = "", style: str = "") -> list[nodes.Node]:
    """Paragraphs, lists and displays. ``lead`` opens the first, in bold."""
    around: list[nodes.Element] = [nodes.Element()]
    for k, (depth, part) in enumerate(paragraphs(text)):
        del around[max(depth, 1) :]
        if depth:
            if not around[-1].children or not isinstance(around[-1][-1], nodes.bullet_list):
                around[-1] += nodes.bullet_list(bullet="•")
            around[-1][-1] += (item := nodes.list_item())
            around.append(item)
        around[-1].extend(_displayed(part, "" if k else lead, style))
    return list(around[0].children)


def _displayed(text: str, lead: str, style: str) -> list[nodes.Node]:
    blocks: list[nodes.Node] = []
    for k, part in enumerate(re.split(r"\$\$(.+?)\$\$", text, flags=re.DOTALL) if text else ()):
        if k % 2:
            tex = " ".join(part.split())
            blocks.append(nodes.math_block(tex, tex, nowrap=False, number=None))
        elif part.strip() or lead:
            blocks.append(paragraph(*inline(part.strip()), lead=lead, style=style))
            lead = ""
    return blocks


def paragraph(*parts: nodes.Node | str, lead: str = "", style: str = "") -> nodes.paragraph:
    """``lead`` opens it, in bold, and ``style`` is its class."""
    children = [part if isinstance(part, nodes.Node) else nodes.Text(part) for part in parts]
    opening = [nodes.strong("", "", *inline(f"{lead}. "))] if lead else []
    return nodes.paragraph("", "", *opening, *children, classes=style.split())


def table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> nodes.table:
    """Each cell is a text, or a list of inline nodes."""

    def row(cells: Sequence[Any]) -> nodes.row:
        parts = (inline(cell) if isinstance(cell, str) else cell for cell in cells)
        return nodes.row("", *(nodes.entry("", paragraph(*x)) for x in parts))

    columns = [nodes.colspec(colwidth=1) for _ in header]
    head, body = nodes.thead("", row(header)), nodes.tbody("", *map(row, rows))
    group = nodes.tgroup("", *columns, head, body, cols=len(header))
    return nodes.table("", group, classes=["colwidths-auto"])


def status(result: Result) -> str:
    return FOLLOWS if result.verdict == Verdict.HOLDS and result.premises else result.verdict


def badge(result: Result) -> nodes.Node:
    """The verdict, with a mark that needs no colour."""
    kind = status(result)
    words = "holds, follows from premises" if kind == FOLLOWS else kind
    classes = ["verdict", *dict.fromkeys([f"verdict-{result.verdict}", f"verdict-{kind}"])]
    return nodes.inline("", f"{_MARKS.get(kind, '?')}\xa0{words}", classes=classes)


def joined(items: Sequence[nodes.Node], separator: str = ", ") -> list[nodes.Node]:
    return [node for item in items for node in (nodes.Text(separator), item)][1:]


class fold(nodes.container):
    """A ``details`` element, whose first child is its summary. Other builders show it open.

    A browser typesets its formulas only when it is unfolded.
    """


class summary(nodes.paragraph):
    """The line that stays in sight."""


def folded(heading: list[Any], body: list[Any], style: str = "", unfolded: bool = False) -> fold:
    """With the style fold-aside it is left out of print, unless the reader has unfolded it."""
    top = summary("", "", *paragraph(*heading).children)
    return fold("", top, *body, unfolded=unfolded, classes=["fold", *style.split()])


def is_hidden(node: nodes.Element) -> bool:
    """Whether it is within a closed fold."""
    if not (parent := node.parent):
        return False
    is_closed = isinstance(parent, fold) and not parent["unfolded"]
    return (is_closed and not isinstance(node, summary)) or is_hidden(parent)


def add_folds(app: Sphinx) -> None:
    def opening(self: Any, node: fold) -> None:
        self.body.append(self.starttag(node, "details", **{"open": ""} if node["unfolded"] else {}))

    def writing(markup: str) -> Any:
        return lambda self, _: self.body.append(markup)

    app.add_node(fold, html=(opening, writing("</details>\n")))
    app.add_node(summary, html=(writing("<summary>"), writing("</summary>\n")))
