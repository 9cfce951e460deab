"""Appendices D.1 and D.2: the proof of Lemma 5, an induction on (121) and (122) together."""

from dataclasses import replace

from verify.arithmetic import R, Real, chain, equal, exp, sqrt
from verify.claims import Conclusions, Erratum, Foil, omits
from verify.claims.proving import Step, reals, sharp_constant, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, forall
from verify.papers.pg.instances.waiting_policies import (
    OF_A_STEP,
    OF_THE_RUN,
    at_start,
    hesitant,
    stepping,
    waiting,
)
from verify.papers.pg.lemma15_initial_q_values.statement import margin
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H, c_m, eta, gamma
from verify.papers.pg.model.states import ACTIONS, a0, a1, a2, s
from verify.papers.pg.model.step_size import w
from verify.papers.pg.model.symbols import A, Q, gradient, pi, pi_hat, t, theta, u
from verify.papers.pg.model.times import T, scaled
from verify.papers.pg.ranges import PRINTED, p, tau
from verify.papers.pg.regime import ROUND
from verify.papers.pg.runs import states

UNCHECKED = (
    omits("124", "It repeats the gradient formula (9b)."),
    omits("127", "It repeats (134c)."),
    omits("132", "It repeats the gradient formula (9b)."),
)

_LEMMA = "pg.lemma5"
_ON_RUNS = {"step_of": _LEMMA, **OF_THE_RUN}
_ON_A_STEP = {"step_of": _LEMMA, "given": waiting(1, -2, lag=2).map(stepping), **OF_A_STEP}

Q0, Q1, Q2 = (Q(t, s, action) for action in ACTIONS)
x0, x1, x2 = (pi(t, s, action) for action in ACTIONS)
g0, g1, g2 = (gradient(t, s, action) for action in ACTIONS)
hat = pi_hat(t, s, a1)
BEFORE, THROUGH = (
    [between(3, s, H), 0 <= t, t < T(s - 2)],
    [between(3, s, H), between(0, t, T(s - 2))],
)
ORDERED = (
    EQ28,
    assume(between(3, s, H), t >= 0),
    assume({"(134a), (134b)": [Q0 > Q2, Q2 - Q1 >= margin], "(76)": [x1 <= x2, x2 <= x0]}),
)
"""What Lemmas 15 and 12 say of an iterate in the initial stage."""


def proportional(C: Real | int = 24) -> list[object]:
    """(129), times η."""
    return chain(-14 * w * hat, eta * g1, -gamma * (1 - gamma) * w / C * hat)


@step(
    "pg.eq120",
    step_of=_LEMMA,
    title="The rescaled policy is within a factor 3 of the policy",
    lead=r"The ratio $\hat\pi/\pi$ is in the middle, where $x$ and $y$ are the two lesser "
    r"parameters minus the greatest.",
    over={"x": reals(le=0), "y": reals(le=0)},
    equations=("120a", "120b"),
)
def eq120(x: Real, y: Real) -> Conclusions:
    return chain(1, 1 + exp(x) + exp(y), 3)


@theorem(
    "pg.eq121",
    title="The rescaled probability of a₁ falls like 1/t",
    foil=Foil("3 for 35", C=3),
    reading="Our copy has “2g” for the 35 of (131).",
    equations=("126", "131"),
    **_ON_RUNS,
)
def eq121(C: Real | int = 35) -> Stating:
    yield EQ28
    least = 1 / (1 + 56 * c_m * eta * (1 - gamma) * t)
    most = 1 / (1 + c_m * gamma / C * eta * (1 - gamma) ** 2 * t)
    yield "(121)", forall([s, t], THROUGH, chain(least, hat, most))
    yield "(126)", forall([s, t], THROUGH, x1 >= least / 3)


@theorem(
    "pg.eq122",
    title="a₂ has a positive advantage",
    foil=Foil("a₂ has at least the advantage of a₀", rival=True),
    **_ON_RUNS,
)
def eq122(rival: bool = False) -> Stating:
    yield EQ28
    yield "(122)", forall([s, t], THROUGH, A(t, s, a2) >= (A(t, s, a0) if rival else 0))


@theorem(
    "pg.eq125",
    title="The order of the three parameters",
    foil=Foil("3/2 for 2 in the exponent", C=R(3, 2)),
    reading="The paper stops one step before t_{s−2}(τ_{s−2}). Lemma 5 needs that step too.",
    equations=("123",),
    **_ON_RUNS,
)
def eq125(C: Real | int = 2) -> Stating:
    yield EQ28
    theta0, theta1, theta2 = (theta(t, s, action) for action in ACTIONS)
    yield "(125)", forall([s, t], THROUGH, [theta0 >= theta2, theta2 >= 0, theta1 <= 0])
    yield "the exponent", forall([s, t], THROUGH, theta1 - theta0 >= C * theta1)


@step(
    "pg.eq128",
    step_of=_LEMMA,
    title="c_p < 1/2016 keeps the lead of a₀ small enough",
    lead=r"The sides are the bounds (127) and (126), the second times the margin (134b), and "
    r"$y = c_m\eta(1-\gamma)t$.",
    over=PRINTED | {"y": reals(ge=0)},
    figures=lambda: {"best constant for 2016": _sharp_c_p()},
)
def eq128(gamma: Real, s: Real, c_p: Real, y: Real) -> Conclusions:
    lead = gamma * p(gamma, c_p) / (gamma * y / 2 + 1 / (gamma * tau(gamma, s - 2)))
    yield lead < (gamma ** R(3, 2) - gamma**2) * tau(gamma, s - 1) / (3 + 168 * y)


def _sharp_c_p() -> Real:
    def with_bound(c: Real) -> Step:
        return eq128.varied(over={**eq128.over, "c_p": reals(gt=0, lt=1 / c)})

    return sharp_constant(with_bound, holds=2016, fails=1000, digits=3)


@theorem(
    "pg.lemma5.step1",
    title="A small lead of a₀ leaves a₂ a positive advantage",
    foil=Foil("1.1 times the margin", C=R("1.1")),
    edges=[stepping(hesitant(3))],
    **_ON_A_STEP,
)
def advantage_of_a2(C: Real | int = 1) -> Stating:
    yield from ORDERED
    yield A(t, s, a2) >= scaled(C, x1 * margin) - (Q0 - Q2)


@step(
    "pg.eq133",
    step_of=_LEMMA,
    title="An advantage as a weighted sum of differences",
    lead=r"Here $x$ and $y$ are the probabilities of the other two actions, worth $Q_0$ and $Q_2$.",
    over={"x": reals(), "y": reals()} | {f"Q{a}": reals(tex=f"Q_{a}") for a in range(3)},
)
def eq133(x: Real, y: Real, Q0: Real, Q1: Real, Q2: Real) -> Conclusions:
    yield equal(Q1 - (x * Q0 + (1 - x - y) * Q1 + y * Q2), -x * (Q0 - Q1) - y * (Q2 - Q1))


@step(
    "pg.lemma5.step2",
    step_of=_LEMMA,
    title="Two thirds of the margin exceed (1 − γ)/8",
    over=PRINTED,
    reading="The paper names only γ ≥ 0.85 here. The bound on c_h in (28) is needed too.",
)
def an_eighth(gamma: Real, s: Real) -> Conclusions:
    share = R(2, 3) * gamma ** R(3, 2) * tau(gamma, s - 1) / (1 + sqrt(gamma))
    yield equal(R(2, 3) * (gamma ** R(3, 2) - gamma**2) * tau(gamma, s - 1), share * (1 - gamma))
    yield share * (1 - gamma) >= (1 - gamma) / 8


@theorem(
    "pg.lemma5.step3",
    title="The advantage of a₁",
    foil=Foil("5 for 8", C=5),
    edges=[stepping(hesitant(3, "low γ"))],
    **_ON_A_STEP,
)
def advantage_of_a1(C: Real | int = 8) -> Stating:
    yield from ORDERED
    yield assume(Q1 >= 0)
    yield "the advantage", chain(-1, A(t, s, a1), -(1 - gamma) / C)
    yield "the lead of a₀", Q0 - Q1 <= gamma ** (2 * s)


@theorem(
    "pg.eq129",
    title="The gradient of a₁ is negative, and proportional to its rescaled probability",
    erratum=Erratum(
        {**ROUND, "M": replace(ROUND["M"], N=10**50, m=10**47, n1=10**42, n2=10**48), "s": 3},
        "The range of t is too long. The proof rests on Lemma 15, which ends at t_{s−2}(τ_{s−2}). "
        "Later a₁ catches up, and its gradient passes the upper bound while (122) still holds.",
        "Lemma 5 uses only the shorter range, and stands.",
        severity="slip",
    ),
    reading="Both sides are multiplied by η.",
    **_ON_RUNS | {"given": states(3)},
)
def eq129() -> Stating:
    yield from (EQ28, assume(between(3, s, H)))
    so_far = forall(u, between(0, u, t), A(u, s, a2) >= 0)
    yield "(129)", forall(t, between(0, t, T(s)), so_far, proportional())


def _initial_stage(C: Real | int = 24) -> Stating:
    yield from (EQ28, assume(between(3, s, H)))
    yield "(129)", forall(t, 0 <= t, t < T(s - 2), proportional(C))


eq129_repaired = eq129.repaired(_initial_stage, foil=Foil("9 for 24", C=9))


@theorem(
    "pg.eq130",
    title="One step of the rescaled probability",
    foil=Foil("1.6 for 0.7", C=R("1.6")),
    edges=[stepping(at_start(3))],
    **_ON_A_STEP,
)
def eq130(C: Real = R("0.7")) -> Stating:
    yield from ORDERED
    yield assume({"(122)": A(t, s, a2) >= 0, "(129)": proportional()})
    change = pi_hat(t + 1, s, a1) - hat
    yield "(130)", chain(-28 * w * hat**2, change, -gamma * (1 - gamma) * w / 35 * hat**2)
    yield "order", chain(g1, g2, g0)
    yield "by Lemma 16", chain(2 * hat * (eta * g1), change, C * hat * (eta * g1))
