"""Facts about a few numbers, on which arguments by convexity end."""

from verify.logic import *

__all__ = ["first_order", "top_of_parabola"]

theta, slope, move, curvature = map(real, ("theta", "slope", "move", "curvature"))


def slight(slope: Formula, curvature: Formula) -> Proposition:
    """However short a step θ is, its term of the first order is at most that of the second."""
    return forall(theta, theta > 0, theta <= 1, theta * slope <= theta**2 * curvature)


@lemma
def first_order() -> Stating:
    """What a limit θ → 0 would show: a term of the first order outweighs one of the second."""
    yield assume(small := slight(slope, curvature))
    yield slope <= 0
    p = yield proof
    p.qed(p[small](theta=[1, slope / (2 * curvature)]))


@lemma
def top_of_parabola() -> Stating:
    """A parabola that opens downward is highest at its vertex."""
    yield assume(curvature > 0)
    yield slope * move - curvature / 2 * move**2 <= slope**2 / (2 * curvature)
