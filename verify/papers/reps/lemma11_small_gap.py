"""Lemma 11: where a smooth function is nearly least, it is nearly flat."""

from typing import Any

from verify import defines
from verify.theories.convex import *
from verify.theories.convex.draws import instances_of

from .instances.parabolas import ON_A_LINE

h, N, alpha = function("f", "h"), any_norm("N", r"\|#1\|_*"), real("L", r"\alpha")
"""They have the names that the theory gives them, and the paper's letters."""
x, x_new, a, epsilon = point("x"), point("x_new", "x'"), point("a"), real("epsilon")
g, steepest = h.gradient(x), steepest_step(h, alpha, N, x)
SMOOTHNESS = {
    "‖·‖_* is a norm": is_norm(N),
    "α > 0": alpha > 0,
    "h is α-smooth": smooth(h, alpha, N),
}
MINIMISERS = instances_of(small_gap_small_gradient)
smooth_function = euclidean.narrowed(
    assume(SMOOTHNESS), given=MINIMISERS, edges=[ON_A_LINE], cost=2
)


def _least_epsilon(f: Any, x: Any) -> dict[Any, Any]:
    """A function that is drawn with no minimiser falls without end, and no point is ε-optimal."""
    least = f.minimiser
    return {a: [least], epsilon: f(x) - f(least)} if least else {a: [x], epsilon: -1}


@smooth_function.theorem(
    "reps.lemma11",
    title="A nearly optimal point has a small gradient",
    bind=_least_epsilon,
    foil=Foil("1.999 for 2", C=R("1.999")),
    reading="""x is ε-optimal over all of ℝⁿ, and the tests take the least ε that will do. The main
    text calls this Lemma 6. α-smooth means h(u) ≤ h(w) + ⟨∇h(w), u − w⟩ + (α/2)‖u − w‖², as the
    proofs use it.""",
)
def lemma11(C: Real | int = 2) -> Stating:
    yield assume({"x is ε-optimal": forall(a, h(x) <= h(a) + epsilon)})
    yield N.dual(g) <= sqrt(C * alpha * epsilon)
    p = yield proof
    with p.show(forall(a, parabola(steepest) <= parabola(a))) as best:
        p.use(steepest_step_descends(y=a))
    step = p.use(eq23(x_new=steepest), best)
    p.defined(p.have(N.dual(g) ** 2 <= 2 * alpha * epsilon, step, p["x is ε-optimal"](a=steepest)))


UNCHECKED = (defines("22", "the gradient step x′"),)


def parabola(point: Vector) -> Formula:
    """What (22) minimises."""
    return dot(g, point - x) + alpha / 2 * N(point - x) ** 2


def _with_step(f: Any, N: Any, L: Real, x: Any, x_star: Any) -> dict[Any, Any]:
    """In ℓ2 the step is rational, and is kept so."""
    g = f.gradient(x)
    move = g if N.p == 2 else [N.dual(g) * e for e in N.steepest(g)]
    return {x_new: [at - m / L for at, m in zip(x, move)], a: [x, x_star]}


@smooth_function.theorem(
    "reps.eq23",
    step_of="reps.lemma11",
    title="A gradient step makes progress",
    reading="""The domain of (22) is read as that of h, all of ℝⁿ, as in the lemma itself. The
    equality needs a domain that leaves the step free.""",
    bind=_with_step,
    foil=Foil("1.001 times the decrease", factor=R("1.001")),
)
def eq23(factor: Real | int = 1) -> Stating:
    yield assume("(22)", forall(a, parabola(x_new) <= parabola(a)))
    yield "smoothness", h(x_new) - h(x) <= factor * parabola(x_new)
    yield "the decrease", parabola(x_new) == -(N.dual(g) ** 2) / (2 * alpha)
    p = yield proof
    p.have("smoothness", p["h is α-smooth"](a=x, b=x_new))
    p.have("the decrease", p.use(steepest_step_descends(y=x_new)), p["(22)"](a=steepest))
