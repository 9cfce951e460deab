"""Lemma 12: near its minimiser, a smooth function is nearly flat."""

from verify.papers.reps.theory.convexity import *

from .lemma11_small_gap import AS_IN_LEMMA_11, SMOOTHNESS, D, alpha, lemma11, smooth_function, x

x_star = vector("x_star", r"x^\star")
STATIONARY = assume({"∇h(x*) = 0": each_entry(grad(x_star)(s) == 0)})
minimises = forall(a, h(x_star) <= h(a))
lipschitz = on(None, norm(grad(b) - grad(a)) <= alpha * dual(b - a))


@smooth_function.theorem(
    "reps.lemma12",
    title="A point near the optimum has a small gradient",
    foil=Foil("0.999α for α", factor=R("0.999")),
    reading="""The appendix does not define smoothness. The lemma is checked under both usual
    readings: an α-Lipschitz gradient, or a quadratic upper bound. With the second, x* is read as
    the optimum, as it is for a convex h such as J_D. A stationary point is not enough there, as
    h(x) = −αx² shows.""",
    lapses=(
        Lapse(
            "If smoothness is a quadratic upper bound, a stationary x* is not enough.",
            "Let x* minimise h, or let the gradient be Lipschitz.",
            cause=causes.READ_HYPOTHESES,
        ),
    ),
)
def lemma12(factor: Real | int = 1) -> Stating:
    yield from (AS_IN_LEMMA_11, STATIONARY)
    yield assume({"x* minimises h, or ∇h is α-Lipschitz": minimises | lipschitz})
    yield norm(grad(x)) <= factor * alpha * dual(x - x_star)
    yield implies(dual(x - x_star) <= D, norm(grad(x)) <= alpha * D)
    p = yield proof
    g, distance, duality = grad(x), dual(x - x_star), p["‖·‖ is its dual"]
    bound = norm(g) <= alpha * distance
    with p.show(implies(lipschitz, bound)) as directly:
        change, e = g - grad(x_star), unit(g)
        same = p.termwise(inner(change, e) == inner(g, e), p["∇h(x*) = 0"])
        shorter = p.have(norm(g) <= norm(change), same, duality(c=[g, change], d=e))
        p.qed(shorter, directly.supposed(a=x_star, b=x))
    with p.show(implies(minimises, bound)) as by_lemma_11:
        gap = p.use(lemma12_step1)
        small = p.use(lemma11(epsilon=alpha / 2 * distance**2), gap)
        p.qed(small, p.have(distance >= 0, p["‖·‖_* is a norm"](c=x - x_star)))
    p.qed(directly, by_lemma_11, p["x* minimises h, or ∇h is α-Lipschitz"])


@smooth_function.theorem(
    "reps.lemma12.step1",
    step_of="reps.lemma12",
    title="Near its minimiser, a smooth function is nearly optimal",
    reading="""Lemma 11 needs x* to be a minimiser, and not only stationary. The sentence that
    introduces Lemma 12 speaks of the optimum, so x* is read as that.""",
    foil=Foil("0.999α for α", factor=R("0.999")),
)
def lemma12_step1(factor: Real | int = 1) -> Stating:
    yield from (SMOOTHNESS, STATIONARY, assume({"x* minimises h": minimises}))
    yield h(x) - h(x_star) <= factor * alpha / 2 * dual(x - x_star) ** 2
    p = yield proof
    flat = p.termwise(inner(grad(x_star), x - x_star) == 0, p["∇h(x*) = 0"])
    p.qed(flat, p["h is α-smooth"](a=x_star, b=x))
