"""Lemma 12: near its minimiser, a smooth function is nearly flat."""

from verify.arithmetic import R, Real, minus, squared_norm
from verify.claims import Conclusions, Foil, Hypotheses, claim
from verify.papers.reps.instances.smooth_functions import (
    FUNCTIONS,
    SMOOTH_POINTS,
    Smooth,
    on_a_line,
    smooth_points,
)
from verify.papers.reps.norms import DUAL
from verify.solvers.reps import Vector

STATIONARY: Hypotheses = {"∇h(x*) = 0": lambda h, x_star: [g == 0 for g in h.gradient(x_star)]}
_REGULAR: Hypotheses = {
    "x* minimises h, or ∇h is α-Lipschitz": lambda h, x_star: h.lipschitz or h.excess(x_star) == 0
}


@claim(
    "reps.lemma12",
    title="A point near the optimum has a small gradient",
    statement=r"""Let $h$ be $\alpha$-smooth in a norm $\|\cdot\|_*$, and $\nabla h(x^\star) = 0$.
    Suppose that $x^\star$ minimises $h$, or that smoothness means a Lipschitz gradient.
    Then $$\|\nabla h(x)\| \le \alpha\|x - x^\star\|_*,$$ which is at most $\alpha D$ wherever
    $\|x - x^\star\|_* \le D$.""",
    given=smooth_points(),
    hypotheses={**STATIONARY, **_REGULAR},
    edges=(on_a_line("1"),),
    foil=Foil("0.999α for α", factor=R("0.999")),
    reading="""The appendix does not define smoothness. The lemma is checked under both usual
    readings: an α-Lipschitz gradient, or a quadratic upper bound. With the second, x* is read as
    the optimum, as it is for a convex h such as J_D. A stationary point is not enough there, as
    h(x) = −αx² shows.""",
    method=f"{FUNCTIONS} The squares of the two sides are compared.",
    uses=("reps.lemma11",),
)
def lemma12(h: Smooth, x: Vector, x_star: Vector, factor: Real | int = 1) -> Conclusions:
    bound = (factor * h.alpha) ** 2 * squared_norm(minus(x, x_star), h.p)
    yield type(h).__name__, squared_norm(h.gradient(x), DUAL[h.p]) <= bound


@claim(
    "reps.lemma12.step1",
    step_of="reps.lemma12",
    title="Near its minimiser, a smooth function is nearly optimal",
    statement=r"""If $h$ is $\alpha$-smooth and $x^\star$ minimises it, then
    $h(x) - h(x^\star) \le \frac\alpha2\|x - x^\star\|_*^2$.""",
    hypotheses={**STATIONARY, "x* minimises h": lambda h, x_star: h.excess(x_star) == 0},
    reading="""Lemma 11 needs x* to be a minimiser, and not only stationary. The sentence that
    introduces Lemma 12 speaks of the optimum, so x* is read as that.""",
    edges=(on_a_line("1"),),
    foil=Foil("0.999α for α", factor=R("0.999")),
    **SMOOTH_POINTS,
)
def lemma12_step1(h: Smooth, x: Vector, x_star: Vector, factor: Real | int = 1) -> Conclusions:
    yield h.excess(x) <= factor * h.alpha / 2 * squared_norm(minus(x, x_star), h.p)
