"""What Corollaries 2 and 7 share: from a small gap in the dual to a nearly optimal policy."""

from verify.papers.reps.theory import *

from .dual_optimum import covered, optimal
from .lemma11_small_gap import flat_in_l1
from .theory.duals import curvature

L, top, most, reach, T = *map(real, ("L", "top", "most", "reach")), integer("T")
gap, steepness = J_D(v) - J_D(v_star), l1(gradient(v))
AT_THE_DUAL = {"n": S, "h": J_D, "grad": gradient, "x": v, "least": J_D(v_star)}
"""The values of Lemma 11's symbols."""


@covered.lemma
def small_in_l1() -> Stating:
    """Lemma 11, for the dual."""
    yield assume(L >= curvature)
    yield steepness**2 <= 2 * L * gap
    p = yield proof
    p.use(flat_in_l1(alpha=L, **AT_THE_DUAL), p.use(duals.between_parabolas), optimal["least"])


@covered.lemma
def enough_steps() -> Stating:
    """If the gap falls as 1/T², and the loss is a multiple of the gradient, that falls as 1/T."""
    yield assume(L >= curvature, T >= 1, gap <= top / T**2, 2 * L * top <= most**2, most >= 0)
    yield assume(loss(v) <= steepness * reach, reach >= 0, most * reach <= xi * T)
    yield loss(v) <= xi
    p = yield proof
    sign = p.have(L > 0, L >= curvature)
    square = p.have(
        (steepness * T) ** 2 <= 2 * L * top, p.use(small_in_l1), gap <= top / T**2, sign
    )
    short = p.have(steepness * T <= most, square, 2 * L * top <= most**2)
    p.calc(
        loss(v) * T,
        (prev <= steepness * T * reach, loss(v) <= steepness * reach),
        (prev <= most * reach, short),
        prev <= xi * T,
    )
