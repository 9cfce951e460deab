"""The largest term over low ≤ i ≤ high."""

from verify.logic import *
from verify.logic.library.inequalities import inside
from verify.logic.library.sums import c, f, high, i, low


@lemma
def greatest_at_most() -> Stating:
    """A bound on every term is a bound on the largest."""
    yield assume(low <= high, forall(i, inside, f(i) <= c))
    yield greatest(i, low, high, f) <= c
    p = yield proof
    largest = greatest(i, low, high, f)
    p.choose(i, [inside, f(i) == largest], largest)
