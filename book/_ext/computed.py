"""Figures, tables and numbers that the build computes, from the functions in ``figures/``.

Each directive and role names a function as ``module:function``. It may ask for the build's
``claims`` and ``results`` by having parameters of those names.
"""

import importlib
import sys
from functools import cache
from pathlib import Path

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.util.docutils import SphinxDirective, SphinxRole

from verify.claims.judging import call
from verify.sphinx.checks import checks_of
from verify.sphinx.elements import inline


@cache
def compute(app, target):
    module, function = target.split(":")
    return call(getattr(importlib.import_module(module), function), vars(checks_of(app)))


class Computed(SphinxDirective):
    """Insert the Markdown that a function returns."""

    required_arguments = 1

    def run(self):
        holder = nodes.Element()
        lines = StringList(compute(self.env.app, self.arguments[0]).splitlines())
        self.state.nested_parse(lines, self.content_offset, holder)
        return holder.children


class ComputedText(SphinxRole):
    """Insert a number, or a phrase with TeX between dollar signs."""

    def run(self):
        return inline(str(compute(self.env.app, self.text))), []


class ComputedFigure(SphinxDirective):
    """Show the matplotlib figure that a function returns. The body is its caption."""

    required_arguments = 1
    has_content = True

    def run(self):
        target = self.arguments[0]
        path = Path(self.env.app.doctreedir, "figures", target.replace(":", "-") + ".png")
        path.parent.mkdir(parents=True, exist_ok=True)
        compute(self.env.app, target).savefig(path, dpi=160)
        text = " ".join(self.content)
        caption = nodes.caption("", "", *self.state.inline_text(text, self.lineno)[0])
        alt = " ".join(n.astext() for n in caption.children if isinstance(n, nodes.Text))
        image = nodes.image(uri=f"/{path}", alt=alt, classes=["computed"])
        return [nodes.figure("", image, caption)]


def setup(app):
    sys.path.append(str(Path(app.srcdir, "figures")))
    app.add_directive("computed", Computed)
    app.add_directive("computed-figure", ComputedFigure)
    app.add_role("computed", ComputedText())
