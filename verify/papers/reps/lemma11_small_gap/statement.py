"""The statement of Lemma 11. Points are measured in ‖·‖_*, and gradients in ‖·‖."""

from typing import Any

from verify.arithmetic import R, Real, sqrt
from verify.claims import Foil, defines
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, forall, lemma, real, vector
from verify.papers.reps import convexity
from verify.papers.reps.convexity import (
    a,
    as_in,
    dual,
    grad,
    h,
    inner,
    is_dual,
    is_smooth,
    l1,
    n,
    norm,
    on_lists,
    sampled,
    scales,
    squared,
    sup,
)
from verify.papers.reps.instances.conjugate_pairs import SMOOTH
from verify.papers.reps.instances.smooth_functions import (
    FUNCTIONS,
    Smooth,
    on_a_line,
    smooth_points,
)
from verify.papers.reps.norms import dual_pair
from verify.solvers.reps import Vector

x, x_new = vector("x"), vector("x_new", "x'")
alpha, epsilon, least, D = real("alpha"), real("epsilon"), real("least"), real("D")

NORMS = assume({"‖·‖_* is a norm": scales(dual), "‖·‖ is its dual": is_dual(norm, of=dual)})
SMOOTHNESS = assume(
    {"α > 0": alpha > 0, "h is α-smooth": is_smooth(h, grad, alpha, lambda v: dual(v) ** 2)}
)
AS_IN_LEMMA_11 = as_in("Lemma 11 on the norms and on $h$", NORMS, SMOOTHNESS)


def _values(h: Smooth, x: Vector, x_star: Vector) -> dict[Any, Any]:
    return {
        **sampled(x, x_star, h.minimiser),
        **on_lists(len(x), {convexity.h: h.excess, grad: h.gradient}),
        **dual_pair(dual, norm, h.p, x),
        **{alpha: h.alpha, epsilon: h.excess(x), D: 1},
    }


def _with_step(h: Smooth, x: Vector, x_star: Vector) -> dict[Any, Any]:
    values, g = _values(h, x, x_star), h.gradient(x)
    # In ℓ2 the step is rational, and is kept so.
    move = g if h.p == "2" else [values[norm](g) * e for e in values[convexity.unit](g)]
    return values | {x_new: [p - m / h.alpha for p, m in zip(x, move)]}


TESTED: dict[str, Any] = {
    "given": smooth_points(),
    "bind": _values,
    "edges": (on_a_line("1"),),
    "method": FUNCTIONS,
    "cost": 2,
}


@theorem(
    "reps.lemma11",
    title="A nearly optimal point has a small gradient",
    foil=Foil("1.999 for 2", C=R("1.999")),
    reading=f"""x is ε-optimal over all of ℝⁿ, and the tests take the least ε that will do. The main
    text calls this Lemma 6. {SMOOTH}""",
    **TESTED,
)
def lemma11(C: Real | int = 2) -> Stating:
    yield from (NORMS, SMOOTHNESS)
    yield assume({"x is ε-optimal": forall(a, h(x) <= h(a) + epsilon)})
    yield norm(grad(x)) <= sqrt(C * alpha * epsilon)


UNCHECKED = (defines("22", "the gradient step x′"),)


def parabola(point: Any) -> Any:
    """What (22) minimises."""
    return inner(grad(x), point - x) + alpha / 2 * dual(point - x) ** 2


@theorem(
    "reps.eq23",
    step_of="reps.lemma11",
    title="A gradient step makes progress",
    reading="""The domain of (22) is read as that of h, all of ℝⁿ, as in the lemma itself. The
    equality needs a domain that leaves the step free.""",
    foil=Foil("1.001 times the decrease", factor=R("1.001")),
    **TESTED | {"bind": _with_step},
)
def eq23(factor: Real | int = 1) -> Stating:
    yield AS_IN_LEMMA_11
    yield assume("(22)", forall(a, parabola(x_new) <= parabola(a)))
    yield "smoothness", h(x_new) - h(x) <= factor * parabola(x_new)
    yield "the decrease", parabola(x_new) == -(norm(grad(x)) ** 2) / (2 * alpha)


def _flat(size: Any, slope: Any) -> Stating:
    yield assume(n >= 1, alpha > 0)
    yield assume("smooth", is_smooth(h, grad, alpha, size))
    yield assume("least", forall(a, least <= h(a)))
    yield slope <= 2 * alpha * (h(x) - least)


@lemma
def flat_in_l1() -> Stating:
    """The case of a function that is smooth in ℓ∞."""
    yield from _flat(lambda v: sup(v) ** 2, l1(grad(x)) ** 2)


@lemma
def flat_in_l2() -> Stating:
    yield from _flat(squared, squared(grad(x)))
