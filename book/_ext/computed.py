"""Figures, tables and numbers that the build computes, from the functions in ``figures/``.

Each directive and role names a function as ``module:function``. It may ask for the build's
``claims``, ``results`` and ``findings`` by having parameters of those names.
"""

import importlib
import sys
from functools import cache
from pathlib import Path

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.util.docutils import SphinxDirective, SphinxRole

from verify.claims.parameters import call
from verify.logic.printing.unicode import readable
from verify.sphinx.checks import checks_of
from verify.sphinx.elements import inline

WIDE, NARROW = 6.4, 4.2  # inches


@cache
def compute(app, target):
    module, function = target.split(":")
    checks = checks_of(app)
    offered = {"claims": checks.claims, "results": checks.results, "findings": checks.findings}
    return call(getattr(importlib.import_module(module), function), offered)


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
    """Show the matplotlib figure that a function returns. The body is its caption.

    A phone gets the plot laid out again, narrower, so that its labels keep their size. A diagram,
    which has no axes to give way, scrolls there.
    """

    required_arguments = 1
    has_content = True

    def run(self):
        figure = compute(self.env.app, self.arguments[0])
        text = " ".join(self.content)
        caption = nodes.caption("", "", *self.state.inline_text(text, self.lineno)[0])
        alt = "".join(
            readable(f"${x.astext()}$") if isinstance(x, nodes.math) else x.astext()
            for x in caption
        )

        def image(width, style):
            name = f"{self.arguments[0].replace(':', '-')}-{style}.png"
            path = Path(self.env.app.doctreedir, "figures", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            figure.set_figwidth(width)
            figure.savefig(path, dpi=160, bbox_inches="tight", pad_inches=0.04)
            return nodes.image(uri=f"/{path}", alt=alt, classes=["computed", f"for-{style}"])

        if any(axes.axison for axes in figure.axes):
            images = [image(WIDE, "desk"), image(NARROW, "phone")]
        else:
            images = [nodes.container("", image(WIDE, "all"), classes=["scroller"])]
        return [nodes.figure("", *images, caption)]


def setup(app):
    sys.path.append(str(Path(app.srcdir, "figures")))
    app.add_directive("computed", Computed)
    app.add_directive("computed-figure", ComputedFigure)
    app.add_role("computed", ComputedText())
