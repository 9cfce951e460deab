"""The directives that show claims."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective

from verify.claims import Claim
from verify.claims.ids import beneath
from verify.sphinx.blocks import block
from verify.sphinx.checks import Checks, ClaimsError, checks_of
from verify.sphinx.elements import prose
from verify.sphinx.places import label, places
from verify.sphinx.terms import keys_in


class ClaimDirective(SphinxDirective):
    """Show a claim, and after an erratum its repair."""

    required_arguments = 1
    compact = False

    def chosen(self, checks: Checks) -> list[Claim]:
        return checks.selected(self.arguments[0], self.env.docname)

    def run(self) -> list[nodes.Node]:
        checks = checks_of(self.env.app)
        shown: list[nodes.Node] = []
        for claim in self.chosen(checks):
            id: str | None = claim.id
            while id in checks.claims:
                element = block(id, checks, compact=self.compact)
                element["names"].append(label(id))
                self.set_source_info(element)
                self.state.document.note_explicit_target(element, element)
                shown.append(element)
                id = checks.claims[id].repair
        return shown or prose("None.")


class StepDirective(ClaimDirective):
    """The same, folded to one line, for a step inside a proof."""

    compact = True


class AxiomsDirective(ClaimDirective):
    """Show every axiom of a paper: the claims beneath ``PAPER.axiom``."""

    def chosen(self, checks: Checks) -> list[Claim]:
        paper = self.arguments[0]
        return [
            claim
            for claim in checks.beneath(paper, self.env.docname)
            if beneath(claim.id, f"{paper}.axiom") and not claim.is_repair
        ]


class remaining(nodes.General, nodes.Element):
    """It is filled once every page has been read."""


class RemainingDirective(SphinxDirective):
    """Show, folded, the claims beneath an id that nothing else in the book shows."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        head = self.arguments[0]
        checks_of(self.env.app).beneath(head, self.env.docname)
        places(self.env)[_remaining_label(head)] = self.env.docname, ""
        # Sphinx loads MathJax only on a page that had a formula when it was read.
        return [remaining("", nodes.math(), head=head, paper=head.partition(".")[0])]


def _remaining_label(head: str) -> str:
    return f"remaining-claims-{head.lower()}"


def place_remaining(app: Sphinx, env: BuildEnvironment) -> None:
    """Give each claim that no page shows to the nearest ``remaining-claims``, or else fail."""
    checks, hidden = checks_of(app), []
    for id in checks.claims:
        if label(id) not in places(env):
            heads = [id.rsplit(".", k)[0] for k in range(id.count(".") + 1)]
            if head := next((x for x in heads if _remaining_label(x) in places(env)), None):
                page, _ = places(env)[_remaining_label(head)]
                places(env)[label(id)] = page, nodes.make_id(label(id))
                element = block(id, checks, compact=True)
                element["ids"].append(nodes.make_id(label(id)))
                checks.remaining.setdefault(head.lower(), []).append(element)
                checks.feet[page].wanted += keys_in(element)
            else:
                hidden.append(id)
    if hidden:
        raise ClaimsError(
            f"no page shows {', '.join(hidden)}; use the directive claim, or remaining-claims"
        )


class FillRemaining(SphinxPostTransform):
    default_priority = 5  # before references are resolved, since the blocks hold some

    def run(self, **_: Any) -> None:
        checks = checks_of(self.app)
        for node in list(self.document.findall(remaining)):
            blocks = [x.deepcopy() for x in checks.remaining.get(node["head"].lower(), ())]
            node.replace_self(blocks or prose("None."))
