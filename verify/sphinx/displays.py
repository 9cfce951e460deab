"""The ``display`` directive: a formula among prose, taken from a claim or from its proof."""

from collections.abc import Iterator

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from verify.logic import replay
from verify.logic.printing.clauses import NUMBER, Labelled, asserted
from verify.logic.printing.wording import notation_of
from verify.logic.statements import Lemma
from verify.sphinx.checks import ClaimsError, checks_of
from verify.sphinx.elements import prose


class DisplayDirective(SphinxDirective):
    """A claim's conclusions. A second argument names one, or a hypothesis, or a line of its proof.

    Its quantifiers and conditions are left to the prose.
    """

    required_arguments, optional_arguments, final_argument_whitespace = 1, 1, True

    def run(self) -> list[nodes.Node]:
        checks, page = checks_of(self.env.app), self.env.docname
        claim, *others = checks.selected(self.arguments[0], page)
        if others or not (lemma := replay.lemma_of(claim)):
            raise ClaimsError(f"{page}: {self.arguments[0]} is not one claim that is a formula")
        if self.arguments[1:]:
            named = dict(_formulas(lemma))
            if (name := self.arguments[1]) not in named:
                known = ", ".join(x for x in named if x and not x.isdigit()) or "none"
                raise ClaimsError(f"{page}: {claim.id} has no formula {name!r}; it has {known}")
            chosen = [(name, named[name])]
        else:
            chosen = list(lemma.statement.conclusions.items())
            if len(chosen) == 1 and not NUMBER.fullmatch(chosen[0][0]):
                chosen = [(claim.name, chosen[0][1])]
        with checks.terms.marking(), notation_of([x for _, x in chosen], in_full=frozenset()):
            shown = prose(" ".join(asserted(*item) for item in chosen))
        return [nodes.compound("", *shown, paper=claim.id.partition(".")[0])]


def _formulas(lemma: Lemma) -> Iterator[Labelled]:
    """Of those that share a name, the later is meant."""
    yield from ((line.name, line.formula) for line in replay.outline(lemma)[0])
    yield from lemma.statement.hypotheses.items()
    yield from lemma.statement.conclusions.items()
