"""Appendix E.2: the scalar steps of the printed proof of Lemma 17. Our proof is in ``proof``.

The steps about a policy are in ``steps_phases``, and the margins that they need in ``errata``.
"""

from verify.arithmetic import R, Real, chain
from verify.claims import Conclusions, omits
from verify.claims.proving import reals, step
from verify.papers.pg.ranges import PRINTED, assumption28, tau

UNCHECKED = (
    omits("158", "It is Lemma 11 (ii), applied to the recursion that is checked with (157)."),
    omits("163", "It is Lemma 11 (ii), applied to (162)."),
)

EVERY_STATE = assumption28(least_s=1)


@step(
    "pg.lemma17.step3",
    step_of="pg.lemma17",
    title="The time for a₁ to take the lead",
    lead="The bound of Lemma 11 (iii), at the probability that (149) guarantees.",
    over=PRINTED | {"x": reals(ge=lambda gamma: (1 - gamma) / 2, le=1)},
)
def time_to_lead(gamma: Real, c_m: Real, eta: Real, x: Real) -> Conclusions:
    c = c_m * eta * gamma * (1 - gamma) / 48
    yield chain((1 + c) / (c * x), 2 / (c * x), 240 / (c_m * eta * gamma * (1 - gamma) ** 2))


@step(
    "pg.lemma17.step5",
    step_of="pg.lemma17",
    title="A primary state has finished",
    lead="The value of a state that plays $a_1$ with probability $1 - (1-\\gamma)/4$.",
    over=PRINTED,
)
def primary_value(gamma: Real, s: Real) -> Conclusions:
    yield (1 - (1 - gamma) / 4) * (gamma ** (2 * s) - gamma / 4) >= gamma ** (2 * s) - R(1, 4)


@step(
    "pg.eq161",
    step_of="pg.lemma17",
    title="An adjoint state at its threshold plays a₁ often enough",
    lead="The left side bounds $\\pi(a_1 \\mid \\bar s)$ once $V(\\bar s) \\ge \\tau_{s+1}$.",
    over=EVERY_STATE,
)
def eq161(gamma: Real, s: Real) -> Conclusions:
    yield "(161)", tau(gamma, s + 1) / gamma - tau(gamma, s) >= (1 - gamma) / 12
    yield "the first proviso", gamma ** R(2, 3) - gamma >= R("0.3") * (1 - gamma)
    yield "the second proviso", gamma ** (2 * s / 3) >= R("0.7")
