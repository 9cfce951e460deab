"""Lemma 12: near its minimiser, a smooth function is nearly flat."""

from verify.theories.convex import *

from . import causes
from .lemma11_small_gap import MINIMISERS, N, a, alpha, g, h, lemma11, smooth_function, x

b, x_star, D = point("b"), point("x_star", r"x^\star"), real("D")
distance = N(x - x_star)
lipschitz = forall([a, b], N.dual(h.gradient(b) - h.gradient(a)) <= alpha * N(b - a))
_POINTS = MINIMISERS | MINIMISERS.map(lambda drawn: {**drawn, "x_star": drawn["f"].centre})
"""The centre of a double well is stationary, and is no minimiser."""
stationary = smooth_function.narrowed(
    assume({"∇h(x*) = 0": h.gradient(x_star) == 0}), given=_POINTS
)


def _at_the_ends(x: Vector, x_star: Vector) -> dict[Term, object]:
    """The points at which the gradient is tested for being Lipschitz."""
    return {a: [x_star], b: [x], D: 1}


@stationary.theorem(
    "reps.lemma12",
    title="A point near the optimum has a small gradient",
    foil=Foil("0.999α for α", factor=R("0.999")),
    bind=_at_the_ends,
    reading="""The appendix does not define smoothness. The lemma is checked under both usual
    readings: an α-Lipschitz gradient, or a quadratic upper bound. With the second, x* is read as
    the optimum, as it is for a convex h such as J_D. A stationary point is not enough there, as
    h(x) = −αx² shows.""",
    lapses=Lapse(
        "If smoothness is a quadratic upper bound, a stationary x* is not enough.",
        "Let x* minimise h, or let the gradient be Lipschitz.",
        cause=causes.READ_HYPOTHESES,
    ),
)
def lemma12(factor: Real | int = 1) -> Stating:
    yield assume({"x* minimises h, or ∇h is α-Lipschitz": minimises(h, x_star) | lipschitz})
    yield (bound := N.dual(g) <= factor * alpha * distance)
    yield implies(distance <= D, N.dual(g) <= alpha * D)
    p = yield proof
    laws = p["‖·‖_* is a norm"]
    with p.show(implies(lipschitz, bound)) as directly:
        change, e = g - h.gradient(x_star), N.steepest(g)
        same = p.termwise(dot(change, e) == dot(g, e), p["∇h(x*) = 0"])
        shorter = dual_bounds["steepest"](u=change, x=g), laws(a=g, b=[])
        p.qed(same, shorter, directly.supposed(a=x_star, b=x))
    with p.show(implies(minimises(h, x_star), bound)) as by_lemma_11:
        gap = p.use(lemma12_step1), p[minimises(h, x_star)]
        p.qed(p.use(lemma11(epsilon=alpha / 2 * distance**2), gap), laws(a=x - x_star, b=[]))
    p.qed(directly, by_lemma_11, p["x* minimises h, or ∇h is α-Lipschitz"])


@stationary.theorem(
    "reps.lemma12.step1",
    step_of="reps.lemma12",
    title="Near its minimiser, a smooth function is nearly optimal",
    reading="""Lemma 11 needs x* to be a minimiser, and not only stationary. The sentence that
    introduces Lemma 12 speaks of the optimum, so x* is read as that.""",
    foil=Foil("0.999α for α", factor=R("0.999")),
)
def lemma12_step1(factor: Real | int = 1) -> Stating:
    yield assume({"x* minimises h": minimises(h, x_star)})
    yield h(x) - h(x_star) <= factor * alpha / 2 * distance**2
    p = yield proof
    flat = p.termwise(dot(h.gradient(x_star), x - x_star) == 0, p["∇h(x*) = 0"])
    p.qed(flat, p["h is α-smooth"](a=x_star, b=x))
