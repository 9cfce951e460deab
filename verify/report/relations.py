"""The comparisons that a claim makes, as formulas, where it is stated as a formula."""

from collections.abc import Iterable

from verify.arithmetic.formula import Proposition, Relation
from verify.claims import Claim
from verify.claims.theorems import Theorem


def conclusions(claim: Claim) -> list[Relation] | None:
    """In the order in which they are checked. None if they are not a plain list of comparisons."""
    if isinstance(claim, Theorem):
        return conjuncts(claim.lemma.stated(claim.constants).conclusions.values())
    return None


def conjuncts(propositions: Iterable[Proposition]) -> list[Relation] | None:
    """The comparisons of a conjunction, or None if it has a quantifier or another connective."""
    found = []
    for x in propositions:
        parts = [x] if isinstance(x, Relation) else conjuncts(x.args) if x.op == "and" else None
        if parts is None:
            return None
        found += parts
    return found
