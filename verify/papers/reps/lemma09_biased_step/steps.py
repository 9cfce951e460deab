"""The steps in the proof of Lemma 9."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, sqrt
from verify.claims import Conclusions, Erratum, Foil
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume
from verify.papers.reps import causes
from verify.papers.reps.convexity import as_in, inner, l1, n, squared, sup
from verify.papers.reps.instances.projected_steps import on_parabola, steps
from verify.papers.reps.lemma09_biased_step.statement import (
    HYPOTHESES,
    OVERSHOOT,
    L,
    bias,
    g,
    grad,
    noise,
    objective,
    on_a_box,
    progress,
    tau,
    x,
    x_next,
    x_star,
)

_LINE: dict[str, Any] = {
    "step_of": "reps.lemma9",
    "given": steps(),
    "bind": on_a_box,
    "edges": [OVERSHOOT, on_parabola(w=1, tau=Fraction(1, 100), x=1, x_star=1, e=Fraction(1, 2))],
    "cost": 2,
}
_AS_IN_THE_LEMMA = as_in("Lemma 9", HYPOTHESES)
e, Delta = bias + noise, x - x_next


def remainder(L: Any) -> Any:
    """What (24), (25) and (27) share."""
    return (L / 2 - 1 / tau) * squared(Delta) + inner(e, Delta)


@theorem(
    "reps.eq24",
    title="A projected step descends, up to its errors",
    main="(24)",
    foil=Foil("0.99 L for L", share=R("0.99")),
    **_LINE,
)
def eq24(share: Real | int = 1) -> Stating:
    yield _AS_IN_THE_LEMMA
    yield "projection", squared(Delta) <= tau * inner(g, Delta)
    yield "(24)", objective(x_next) <= objective(x) + remainder(share * L)


@theorem(
    "reps.eq25",
    title="Convexity brings in the point of comparison",
    foil=Foil("0.99 L for L", share=R("0.99")),
    **_LINE,
)
def eq25(share: Real | int = 1) -> Stating:
    yield _AS_IN_THE_LEMMA
    tangent = objective(x_star) + inner(grad(x), x - x_star)
    yield "(25)", objective(x_next) <= tangent + remainder(share * L)


@theorem(
    "reps.eq26",
    title="The distance to the point of comparison telescopes",
    main="(26), (27)",
    equations=("27",),
    foil=Foil("0.49 τ‖g‖² for τ‖g‖²/2", half=R("0.49")),
    **_LINE,
)
def eq26(half: Real = R(1, 2)) -> Stating:
    yield _AS_IN_THE_LEMMA
    Phi = progress + half * tau * squared(g) - inner(e, x - x_star)
    yield "contraction", inner(grad(x), x - x_star) <= Phi
    yield "(26), (27)", objective(x_next) - objective(x_star) <= Phi + remainder(L)


@theorem(
    "reps.lemma9.step1",
    title="Projection does not lengthen a step",
    erratum=Erratum(
        OVERSHOOT,
        "Only the left side is squared. A step of length 2 gives 4 ≤ 2.",
        r"None: the next line uses $\|\Delta\| \le \tau\|g\|$.",
        cause=causes.LOST_SYMBOLS,
    ),
    **_LINE,
)
def step1() -> Stating:
    yield _AS_IN_THE_LEMMA
    yield squared(Delta) <= tau * sqrt(squared(g))


def _contraction(share: Real | int = 1) -> Stating:
    yield _AS_IN_THE_LEMMA
    yield squared(Delta) <= (share * tau) ** 2 * squared(g)


step1_repaired = step1.repaired(_contraction, foil=Foil("0.99 τ for τ", share=R("0.99")))


@step(
    "reps.lemma9.step2",
    step_of="reps.lemma9",
    title="Young's inequality splits the product",
    lead=r"Write $e = b_t + \epsilon_t$ and $g = \nabla f(x_t) + e$, and divide by $\tau$.",
    over={"g": reals(ge=0, tex=r"\|g\|"), "e": reals(ge=0, tex=r"\|e\|")},
)
def step2(g: Real, e: Real) -> Conclusions:
    yield g**2 / 2 + e * g <= g**2 + e**2 / 2


@theorem(
    "reps.lemma9.step3",
    title="The gradient, the bias and the noise are separated",
    foil=Foil("4.9 for 5", C=R("4.9")),
    **_LINE,
)
def step3(C: Real | int = 5) -> Stating:
    yield assume(n >= 1)
    apart = 2 * squared(grad(x)) + C * squared(bias) + C * squared(noise)
    yield "(i)", squared(g) + squared(e) / 2 <= apart
    yield "Hölder", -inner(bias, x - x_star) <= l1(bias) * sup(x - x_star)
