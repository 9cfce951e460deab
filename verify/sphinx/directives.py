"""The directives and the role. Each directive is a function of the checks and its argument."""

from collections.abc import Callable, Iterable
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from verify.arithmetic import InputError
from verify.claims import Claim
from verify.claims.ids import beneath
from verify.sphinx import displays, drawings, entries, errata, numbers
from verify.sphinx.blocks import block
from verify.sphinx.checks import Checks, ClaimsError, checks_of, label, paper_of
from verify.sphinx.elements import prose
from verify.sphinx.terms import keys_in


def setup(app: Sphinx) -> None:
    def shown(show: Callable[..., list[Any]], *arguments: str, **options: Any) -> list[Any]:
        try:
            return show(checks_of(app), *arguments, **options)
        except InputError as error:
            raise ClaimsError(f"{app.env.docname}: {error}") from None

    def add(name: str, show: Callable[..., list[Any]], **syntax: Any) -> None:
        def run(self: SphinxDirective) -> list[nodes.Node]:
            given = [*self.arguments, *filter(None, self.content)]
            return shown(show, *given, **self.options) or prose("None.")

        syntax |= {"required_arguments": 1, "run": run}
        app.add_directive(name, type(name, (SphinxDirective,), syntax))

    names = {"optional_arguments": 1, "final_argument_whitespace": True, "has_content": True}
    add("claim", lambda checks, id: _claims(checks, checks.selected(id)))
    add("proof-step", lambda checks, id: _claims(checks, checks.selected(id), compact=True))
    add("display", displays.display, option_spec={"tag": str}, **names)
    add("theory", entries.theory)
    add("axioms", _axioms)
    add("remaining-claims", _remaining)
    add("errata", errata.errata, option_spec={"severity": errata.severities})
    add("referee-report", errata.referee_report)
    add("dependency-graph", drawings.graph)
    add("equations", numbers.equations)
    app.add_role("verdict", lambda role, raw, id, *_, **__: (shown(_verdict, id), []))


def _verdict(checks: Checks, id: str) -> list[nodes.Node]:
    return [checks.verdict(id, [part.id for part in checks.selected(id)])]


def _claims(checks: Checks, claims: Iterable[Claim], compact: bool = False) -> list[nodes.Element]:
    """Their blocks, and after an erratum's that of its repair."""
    shown = []
    for claim in claims:
        id: str | None = claim.id
        while id in checks.claims:
            shown.append(checks.mark(block(id, checks, compact=compact), label(id)))
            id = checks.claims[id].repair
    return shown


def _axioms(checks: Checks, paper: str) -> list[nodes.Element]:
    axioms = (claim for claim in checks.beneath(paper) if beneath(claim.id, f"{paper}.axiom"))
    return _claims(checks, (claim for claim in axioms if not claim.is_repair))


def _remaining(checks: Checks, head: str) -> list[nodes.Element]:
    """The claims beneath an id that nothing else in the book shows, folded."""
    checks.beneath(head)
    blocks: list[nodes.Node] = []
    checks.remaining[head] = checks.page, blocks
    paper = paper_of(head)
    shown = checks.later(lambda: [x.deepcopy() for x in blocks] or prose("None."), paper=paper)
    # Sphinx loads MathJax only on a page that had a formula when it was read.
    shown += nodes.math()
    return [shown]


def place_remaining(checks: Checks, env: Any) -> None:
    """Give each claim that no page shows to the nearest ``remaining-claims``, or else fail."""
    hidden = []
    for id in (id for id in checks.claims if label(id) not in checks.places):
        if heads := [head for head in checks.remaining if beneath(id, head)]:
            page, blocks = checks.remaining[max(heads, key=len)]
            blocks.append(checks.mark(block(id, checks, compact=True), label(id), page))
            checks.wanted[page] += keys_in(blocks[-1])
        else:
            hidden.append(id)
    if hidden:
        raise ClaimsError(
            f"no page shows {', '.join(hidden)}; use the directive claim, or remaining-claims"
        )
