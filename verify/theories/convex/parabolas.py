"""Facts about a few numbers, on which arguments by convexity end."""

from verify.logic import *

theta, slope, move, curvature = map(real, ("theta", "slope", "move", "curvature"))


@lemma
def first_order() -> Stating:
    """What a limit θ → 0 would show: a term of the first order outweighs one of the second."""
    small = forall(theta, theta > 0, theta <= 1, theta * slope <= theta**2 * curvature)
    yield assume(small)
    yield slope <= 0
    p = yield proof
    p.qed(p[small](theta=[1, slope / (2 * curvature)]))


@lemma
def top_of_parabola() -> Stating:
    """A parabola that opens downward is highest at its vertex."""
    yield assume(curvature > 0)
    yield slope * move - curvature / 2 * move**2 <= slope**2 / (2 * curvature)
