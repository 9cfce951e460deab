"""The steps in the proofs of Lemmas 11 and 12."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, dot, maximum, minimum, norm
from verify.claims import Conclusions, Erratum, Foil, claim, defines
from verify.papers.reps.norms import DUAL, minus, squared
from verify.papers.reps.small_gradients import (
    FUNCTIONS,
    STATIONARY,
    Smooth,
    on_a_line,
    smooth_points,
)
from verify.solvers.reps import Vector

UNCHECKED = (defines("22", "the gradient step x′"),)

_SHARED: dict[str, Any] = {"given": smooth_points(), "method": FUNCTIONS, "cost": 2}


def _steepest_step(h: Smooth, x: Vector) -> Vector:
    """The minimiser of (22) over all of ℝᵈ."""
    g = h.gradient(x)
    if h.p == "∞":
        g = [norm(g, 1) * (1 if a > 0 else -1) for a in g]
    elif h.p == "1":
        steepest = max(range(len(g)), key=lambda i: abs(g[i]))
        g = [a * int(i == steepest) for i, a in enumerate(g)]
    return [a - b / h.alpha for a, b in zip(x, g)]


def _descent(h: Smooth, x: Vector, moved: Vector, factor: Real | int = 1) -> Conclusions:
    g, step = h.gradient(x), minus(moved, x)
    model = dot(g, step) + h.alpha / 2 * squared(step, h.p)
    yield "smoothness", h.excess(moved) - h.excess(x) <= factor * model
    yield "the decrease", model == -squared(g, DUAL[h.p]) / (2 * h.alpha)


_DESCENT = r"""Let $h$ be $\alpha$-smooth, and let $x'$ minimise $\langle \nabla h(x), y - x\rangle
    + \frac\alpha2\|y - x\|_*^2$ over $y \in %s$. Then $$\begin{aligned} h(x') - h(x) &\le \langle
    \nabla h(x), x' - x\rangle + \tfrac\alpha2\|x' - x\|_*^2 \\ &= -\tfrac{1}{2\alpha}\|\nabla
    h(x)\|^2. \end{aligned}$$"""


@claim(
    "reps.eq23",
    step_of="reps.lemma11",
    title="A gradient step makes progress",
    statement=_DESCENT % r"\mathcal D",
    given=[{**on_a_line("1"), "low": Fraction(1), "high": Fraction(2)}],
    hypotheses={
        "the norm is ℓ2": lambda h: h.p == "2",
        "x lies in D": lambda x, low, high: [c for a in x for c in (low <= a, a <= high)],
    },
    reading="Lemma 11 does not say what the D of (22) is. It is read as the domain of Algorithm 4.",
    method="D is a box and the norm is ℓ2, so that x′ is a clipped gradient step.",
    erratum=Erratum(
        {**on_a_line("1"), "low": Fraction(1), "high": Fraction(2)},
        r"""The equality holds only if the domain leaves the step free. For $h(x) = x^2/2$ on
        $\mathcal D = [1, 2]$, at $x = 1$, the step is $x' = x$ although $h'(x) = 1$.""",
        r"""Lemma 11 stands for a point that is $\epsilon$-optimal over all of $\mathbb R^d$. That
        serves for $J_D$, since by Lemma 5 the box contains a global minimiser.""",
        kind="slip",
    ),
)
def eq23(h: Smooth, x: Vector, low: Real, high: Real) -> Conclusions:
    yield from _descent(h, x, [maximum(low, minimum(a, high)) for a in _steepest_step(h, x)])


def _free_descent(h: Smooth, x: Vector, factor: Real | int = 1) -> Conclusions:
    yield from _descent(h, x, _steepest_step(h, x), factor)


eq23_repaired = eq23.repaired(
    statement=_DESCENT % r"\mathbb R^d",
    conclusions=_free_descent,
    hypotheses={},
    reading="",
    edges=(on_a_line("1"),),
    foil=Foil("1.001 times the decrease", factor=R("1.001")),
    **_SHARED,
)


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
    **_SHARED,
)
def lemma12_step1(h: Smooth, x: Vector, x_star: Vector, factor: Real | int = 1) -> Conclusions:
    yield h.excess(x) <= factor * h.alpha / 2 * squared(minus(x, x_star), h.p)
