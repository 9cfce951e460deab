"""Parts of a page that unfold on a click. A browser typesets their formulas only then."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx


class fold(nodes.container):
    """A ``details`` element, whose first child is its summary. Other builders show it open."""


class summary(nodes.paragraph):
    """The line that stays in sight."""


def folded(
    heading: list[nodes.Node],
    body: list[nodes.Node],
    *,
    unfolded: bool = False,
    aside: bool = True,
    style: str = "",
) -> fold:
    """An ``aside`` is left out of a printed page, unless the reader has unfolded it."""
    classes = ["fold", *["fold-aside"] * aside, *style.split()]
    return fold("", summary("", "", *heading), *body, unfolded=unfolded, classes=classes)


def is_hidden(node: nodes.Element) -> bool:
    """Whether it is within a closed fold."""
    if not (parent := node.parent):
        return False
    is_closed = isinstance(parent, fold) and not parent["unfolded"]
    return (is_closed and not isinstance(node, summary)) or is_hidden(parent)


def setup(app: Sphinx) -> None:
    def opening(self: Any, node: fold) -> None:
        self.body.append(self.starttag(node, "details", **{"open": ""} if node["unfolded"] else {}))

    def writing(markup: str) -> Any:
        return lambda self, _: self.body.append(markup)

    app.add_node(fold, html=(opening, writing("</details>\n")))
    app.add_node(summary, html=(writing("<summary>"), writing("</summary>\n")))
