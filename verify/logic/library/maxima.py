"""The largest term over low ≤ i ≤ high."""

from verify.logic import Derivation, Stating, assume, forall, greatest, lemma, proof
from verify.logic.library.inequalities import inside
from verify.logic.library.sums import c, f, high, i, low


@lemma
def greatest_at_most() -> Stating:
    yield assume(low <= high, forall(i, inside, f(i) <= c))
    yield greatest(i, low, high, f) <= c


@proof(greatest_at_most)
def _(p: Derivation) -> None:
    largest = greatest(i, low, high, f)
    top, attains = p.choose(i, [inside, f(i) == largest], largest)
    p.qed(attains, p.hypotheses[1](i=top))
