"""The lines of a machine-checked proof, folded beneath its claim."""

from docutils import nodes

from verify.claims import Claim
from verify.sphinx.checks import Checks
from verify.sphinx.elements import counted, inline, joined, paragraph
from verify.sphinx.folding import folded
from verify.sphinx.places import link

_DEEPEST = 6
"""Lines that are nested further are indented no further."""


def proof_lines(claim: Claim, checks: Checks) -> list[nodes.Node]:
    """Nothing, unless the claim's proof can list its lines and this build accepted them."""
    listed = getattr(claim.proof, "lines", None)
    if listed is None or checks.results[claim.id].premises is None:
        return []
    rows: list[nodes.Node] = []
    for line in listed():
        reasons = [
            link(reason, checks.name(reason)) if reason in checks.claims else _name(reason)
            for reason in line.by
        ]
        by = [nodes.inline("", " by ", *joined(reasons), classes=["line-by"])] if reasons else []
        name = [_name(line.name), " "] if line.name else []
        style = f"line line-depth-{min(line.depth, _DEEPEST)}"
        rows.append(paragraph(*name, nodes.math(line.tex, line.tex), *by, style=style))
    heading = nodes.Text(f"The proof that the machine checked, in {counted(len(rows), 'line')}")
    return [folded([heading], rows)] if rows else []


def _name(text: str) -> nodes.Node:
    return nodes.inline("", "", *inline(text), classes=["line-name"])
