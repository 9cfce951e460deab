"""Parts of a page that unfold on a click. A browser typesets their formulas only then."""

import html

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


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


def setup(app: Sphinx) -> None:
    app.add_node(fold, html=(_visit_fold, lambda self, _: self.body.append("</details>\n")))
    app.add_node(summary, html=(_visit_summary, lambda self, _: self.body.append("</summary>\n")))
    # Last, so that whatever edits a formula has done so.
    app.connect("doctree-resolved", _defer_formulas, priority=900)


def _visit_fold(self: HTML5Translator, node: fold) -> None:
    self.body.append(self.starttag(node, "details", **({"open": ""} if node["unfolded"] else {})))


def _visit_summary(self: HTML5Translator, node: summary) -> None:
    self.body.append(self.starttag(node, "summary", ""))


def _defer_formulas(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Keep the TeX of each hidden formula in an attribute, where MathJax does not look."""
    if getattr(app.builder, "math_renderer_name", None) != "mathjax":
        return
    for formula in list(doctree.findall(lambda n: isinstance(n, nodes.math | nodes.math_block))):
        if _hidden(formula):
            inline = isinstance(formula, nodes.math)
            tag = "span" if inline else "div"
            start, end = app.config.mathjax_inline if inline else app.config.mathjax_display
            tex = html.escape(start + formula.astext() + end)
            markup = f'<{tag} data-tex="{tex}"></{tag}>'
            formula.replace_self(nodes.raw("", markup, format="html"))


def _hidden(node: nodes.Element) -> bool:
    while parent := node.parent:
        if isinstance(parent, fold) and not parent["unfolded"] and not isinstance(node, summary):
            return True
        node = parent
    return False
