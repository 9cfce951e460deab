"""What Corollaries 2 and 7 share: from a small gap in the dual to a nearly optimal policy."""

from verify.papers.reps.theory import *

from .dual_optimum import covered, optimal
from .lemma11_small_gap import lemma11
from .theory.duals import curvature

L, top, most, reach, T = *map(real, ("L", "top", "most", "reach")), integer("T")
gap, steepness = J_D(v) - J_D(v_star), l1(gradient(v))
lemma11_here = lemma11(n=S, f=dual_function, x=v, epsilon=gap)


@covered.lemma
def small_in_l1() -> Stating:
    """Lemma 11, for the dual."""
    yield assume(L >= curvature)
    yield steepness**2 <= 2 * L * gap
    p = yield proof
    known = convexity.sup_is_norm(n=S), p.use(duals.between_parabolas["ℓ∞"]), optimal["least"]
    p.qed(p.use(lemma11_here(N=convexity.lp("inf", theory.STATES), L=L), known), known[2](a=v))


@covered.lemma
def enough_steps() -> Stating:
    """If the gap falls as 1/T², and the loss is a multiple of the gradient, that falls as 1/T."""
    yield assume(L >= curvature, T >= 1, gap <= top / T**2, 2 * L * top <= most**2, most >= 0)
    yield assume(loss(v) <= steepness * reach, reach >= 0, most * reach <= xi * T)
    yield loss(v) <= xi
    p = yield proof
    known = p.have(L > 0, L >= curvature), p.use(small_in_l1), gap <= top / T**2
    square = p.have((steepness * T) ** 2 <= 2 * L * top, known)
    short = p.have(steepness * T <= most, square, 2 * L * top <= most**2)
    p.calc(
        loss(v) * T,
        (prev <= steepness * T * reach, loss(v) <= steepness * reach),
        (prev <= most * reach, short),
        prev <= xi * T,
    )
