"""The statement of Lemma 9."""

import math
from typing import Any

from verify.arithmetic import R, Real, norm
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, family, forall, lemma, real, vector
from verify.papers.reps import causes
from verify.papers.reps.convexity import (
    a,
    clipped,
    each_entry,
    inner,
    is_convex,
    is_convex_set,
    is_smooth,
    l1,
    member,
    n,
    on_lists,
    s,
    sampled,
    squared,
    sup,
)
from verify.papers.reps.instances.projected_steps import Ridge, Update, on_parabola, steps

objective = family("f", "f(#1)", ["vector"])
grad = family("grad", r"\nabla f(#1)", ["vector"], "vector")
x, x_next, x_star = vector("x", "x_t"), vector("x_next", "x_{t+1}"), vector("x_star", r"x_\star")
bias, noise = vector("bias", "b_t"), vector("noise", r"\epsilon_t")
L, tau, radius = real("L"), real("tau"), real("radius", "D")


g = grad(x) + noise + bias
target = x - tau * g

STEP_SIZE = {"0 < τ ≤ 2/L": [tau > 0, tau * L <= 2]}
PROJECTED = {
    "𝒟 is convex": is_convex_set(),
    "x_t lies in 𝒟": member(x),
    "x⋆ lies in 𝒟": member(x_star),
    "x_{t+1} is the projection": [
        member(x_next),
        forall(a, member(a), squared(x_next - target) <= squared(a - target)),
    ],
}
HYPOTHESES = assume(
    {
        "n ≥ 1": n >= 1,
        "f is convex": is_convex(objective, grad, member),
        "f is L-smooth": is_smooth(objective, grad, L, squared, member),
        **STEP_SIZE,
        **PROJECTED,
    }
)
progress = (squared(x - x_star) - squared(x_next - x_star)) / (2 * tau)


def descends(C: Real | int = 2) -> Any:
    squares = C * tau * squared(grad(x)) + 5 * tau * squared(bias) + 5 * tau * squared(noise)
    bound = progress + squares + l1(bias) * sup(x - x_star) - inner(noise, x - x_star)
    return objective(x_next) - objective(x_star) <= bound


def on_a_box(f: Ridge, step: Update) -> dict[Any, Any]:
    functions = {objective: f, grad: f.gradient, member: lambda v: norm(v, math.inf) <= step.D}
    return {
        **sampled(step.x, step.x_next, step.x_star),
        **on_lists(len(step.x), functions),
        **{x: step.x, x_next: step.x_next, x_star: step.x_star},
        **{bias: step.b, noise: step.epsilon, tau: step.tau},
    }


OVERSHOOT = on_parabola(w=1, tau=2, x=1, x_star=0)
"""The longest step allowed jumps from 1 to −1, and gains nothing."""
SUMMIT = on_parabola(w=-1, tau=1, x=0, x_star=1)
"""f(x) = −x²/2 is not convex, and x_t = 0 does not move: the two sides are 1/2 and 0."""


@theorem(
    "reps.lemma9",
    title="One step of projected descent with a noisy, biased gradient",
    reading="""f is convex, as the proof says, and x_t is an iterate, and so lies in 𝒟. x⋆ is a
    minimiser of f over 𝒟; the proof needs only that it lies in 𝒟, and any such point is tried.
    Smoothness is in ℓ2, which smoothness in ℓ∞ implies. The domains that are tested are boxes.""",
    given=steps(),
    bind=on_a_box,
    edges=[OVERSHOOT],
    foil=Foil("0.68 τ‖∇f‖² for 2τ‖∇f‖²", C=R("0.68")),
    lapses=(
        Lapse(
            r"""The statement lists neither the convexity that its proof invokes nor
            $x_t \in \mathcal D$. Both are needed; for the first, take $f(x) = -x^2/2$.""",
            "State them. The dual is convex, and the iterates of Algorithm 3 lie in the box.",
            cause=causes.UNSTATED_HYPOTHESES,
        ),
    ),
)
def lemma9(C: Real | int = 2) -> Stating:
    yield HYPOTHESES
    yield descends(C)


def in_box(point: Any) -> Any:
    return each_entry(abs(point(s)) <= radius)


@lemma
def lemma9_on_a_box() -> Stating:
    """There the projection clips each entry."""
    yield assume(n >= 1, in_box(x), in_box(x_star))
    yield assume("convex", is_convex(objective, grad))
    yield assume("smooth", is_smooth(objective, grad, L, squared))
    yield assume(STEP_SIZE)
    yield assume("step", each_entry(x_next(s) == clipped(target(s), radius)))
    yield descends()
