"""The ``claim``, ``proof-step`` and ``errata`` directives, and the ``verdict`` role."""

from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective, SphinxRole

from verify.arithmetic import InputError
from verify.claims import Claim
from verify.claims.selection import select
from verify.claims.standing import dependants
from verify.papers import name
from verify.sphinx.blocks import block, erratum
from verify.sphinx.checks import Checks, ClaimsError, checks_of, label
from verify.sphinx.elements import badge, folded, inline, joined, link, prose


def selected(checks: Checks, head: str, page: str) -> list[Claim]:
    """The claim with this id, or else the statements beneath it."""
    try:
        beneath = select(list(checks.claims.values()), [head])
    except InputError as error:
        raise ClaimsError(f"{page}: {error}") from None
    printed = [c for c in beneath if not c.id.endswith(".repaired")]
    return [c for c in beneath if c.id == head] or [c for c in printed if not c.step_of] or printed


class ClaimDirective(SphinxDirective):
    """Show a claim, and after an erratum its repair."""

    required_arguments = 1
    compact = False

    def run(self) -> list[nodes.Node]:
        checks = checks_of(self.env.app)
        shown: list[nodes.Node] = []
        for claim in selected(checks, self.arguments[0], self.env.docname):
            id: str | None = claim.id
            while id in checks.claims:
                element = block(id, checks, compact=self.compact)
                element["names"].append(label(id))
                self.set_source_info(element)
                self.state.document.note_explicit_target(element, element)
                shown.append(element)
                id = checks.claims[id].repair
        return shown


class StepDirective(ClaimDirective):
    """The same, folded to one line, for a step inside a proof."""

    compact = True


class VerdictRole(SphinxRole):
    """A link to a claim, with its verdict; for an id that heads several, with each of theirs."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        checks = checks_of(self.env.app)
        claims = selected(checks, self.text, self.env.docname)
        results = {checks.results[c.id].verdict: checks.results[c.id] for c in claims}
        parts = [link(claims[0].id, name(self.text)), *map(badge, results.values())]
        return joined(parts, " "), []


class ErrataDirective(SphinxDirective):
    """The errata beneath an id: theorems, other statements, then steps, by what rests on each."""

    required_arguments = 1
    option_spec: ClassVar[dict[str, Any]] = {"kind": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        checks = checks_of(self.env.app)
        errata = [
            claim
            for claim in select(list(checks.claims.values()), self.arguments)
            if claim.erratum and self.options.get("kind") in (None, claim.erratum.kind)
        ]
        resting = dependants(checks.claims)
        errata.sort(key=lambda c: (bool(c.step_of), "theorem" not in c.id, -len(resting[c.id])))
        return [_entry(claim, resting[claim.id], checks) for claim in errata] or prose("None.")


def _entry(claim: Claim, resting: list[str], checks: Checks) -> nodes.Node:
    repair = checks.claims[str(claim.repair)]
    where = f", in the proof of {name(claim.step_of)}" if claim.step_of else ""
    heading = [nodes.strong("", f"{name(claim.id)}{where}. "), *inline(claim.title)]
    above = joined([link(id, name(id)) for id in resting]) or [nodes.Text("No other statement")]
    verdict = [link(repair.id, "The repair"), nodes.Text(" "), badge(checks.results[repair.id])]
    body = [
        *prose(claim.text, "As printed"),
        *erratum(claim, checks.results[claim.id]),
        nodes.paragraph("", "", *verdict),
        *prose(repair.text),
        nodes.paragraph("", "", nodes.strong("", "What rests on it. "), *above, nodes.Text(".")),
    ]
    children = folded(heading, body, unfolded=not claim.step_of)
    return nodes.container("", *children, classes=["claim", "claim-refuted", "claim-step"])
