"""The last touches to a page's formulas: their commas, links and tags, and when they are set."""

import html
import re

from docutils import nodes

from verify.logic.printing.lettering import MARKED, is_letter, reduced, unmarked
from verify.logic.printing.parsing import TAG
from verify.sphinx.checks import Checks
from verify.sphinx.elements import is_hidden

# It needs no package of MathJax, and its class passes MathJax's filter for safe pages.
_POINTER = r"\mmlToken{mspace}[class=mjx-%s]{}"


def finish(checks: Checks, doctree: nodes.document, page: str) -> None:
    builder, config = checks.app.builder, checks.app.config
    is_mathjax = getattr(builder, "math_renderer_name", None) == "mathjax"
    for formula in list(doctree.findall(lambda x: isinstance(x, nodes.math | nodes.math_block))):
        text, is_inline = formula.astext(), isinstance(formula, nodes.math)
        text = unmarked(reduced(MARKED, _pointed, text) if is_mathjax else text)
        if is_inline:
            text += _punctuation(formula)
        elif builder.format == "html" and len(TAG.findall(text)) == 1 and not formula.get("number"):
            # Beside the display, its tag stays in sight while the formula scrolls.
            wrapper = nodes.container(classes=["tagged"], ids=formula["ids"])
            formula.parent.replace(formula, wrapper)
            wrapper += [formula, nodes.inline("", f"({TAG.findall(text)[0]})", classes=["tag"])]
            formula["ids"], text = [], TAG.sub("", text)
        formula[:] = [nodes.Text(text)]
        if is_mathjax and is_hidden(formula):
            # In an attribute MathJax does not see it, and the page's script sets it on demand.
            start, end = config.mathjax_inline if is_inline else config.mathjax_display
            tag = "span" if is_inline else "div"
            markup = f'<{tag} data-tex="{html.escape(start + text + end)}"></{tag}>'
            formula.replace_self(nodes.raw("", markup, format="html"))


def _pointed(mark: re.Match[str]) -> str:
    """An empty, named space, and then the term, of which the page's script makes a link."""
    # Braces around a lone letter would set its exponent apart from its index.
    return _POINTER % mark[1] + (mark[2] if is_letter(mark[2]) else f"{{{mark[2]}}}")


def _punctuation(formula: nodes.math) -> str:
    """Take away the comma that follows, since a browser might break the line before it."""
    parent = formula.parent
    k = parent.index(formula) + 1
    after = parent[k] if k < len(parent) else None
    if not isinstance(after, nodes.Text) or not after.startswith((",", ".", ";")):
        return ""
    parent[k] = nodes.Text(after[1:])
    return str(after[0])
