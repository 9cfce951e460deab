"""Appendix D.3.1: the proof of Lemma 15. A waiting adjoint state nears its threshold like 1/t."""

from typing import Any

from verify.arithmetic import R, Real, equal
from verify.claims import Conclusions, Erratum, Foil
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, forall
from verify.papers.pg import ranges
from verify.papers.pg.causes import FACTOR_140
from verify.papers.pg.instances.waiting_policies import (
    OF_A_POLICY,
    OF_A_STEP,
    OF_THE_RUN,
    at_start,
    hesitant,
    stepping,
    waiting,
)
from verify.papers.pg.lemma12_unlikely_actions.steps import NOT_NEGATIVE
from verify.papers.pg.lemma15_initial_q_values.statement import closeness, margin
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H, eta, gamma, r, tau
from verify.papers.pg.model.states import ACTIONS, a0, a1, bar, s
from verify.papers.pg.model.step_size import w
from verify.papers.pg.model.symbols import ANY, Q, V, gradient, pi, t
from verify.papers.pg.model.times import T, scaled

_LEMMA = "pg.lemma15"
INITIAL = (
    EQ28,
    assume(between(3, s, H)),
    assume({"s − 2 and s − 1 wait": [V(ANY, s - j) < tau(s - j) for j in (2, 1)]}),
    NOT_NEGATIVE,
)
x, next_x = pi(t, bar(s), a1), pi(t + 1, bar(s), a1)
lag, shortfall = gamma * tau(s) - Q(t, bar(s), a1), gamma * tau(s) - V(t, bar(s))


def held_back(t: Any) -> Stating:
    yield from (EQ28, assume(between(1, s, H)))
    yield assume({"V(s) < τ_s": V(t, s) < tau(s), "(76a)": pi(t, bar(s), a1) <= pi(t, bar(s), a0)})


@theorem(
    "pg.lemma15.step1",
    step_of=_LEMMA,
    title="The order of the three Q-values",
    given=waiting(1, -2, lag=2),
    foil=Foil("1.01 times the margin", C=R("1.01")),
    edges=[hesitant(3)],
    **OF_A_POLICY,
)
def order_of_values(C: Real | int = 1) -> Stating:
    yield from INITIAL
    yield assume(pi(ANY, bar(s - 2), a1) > 0)
    Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)
    yield "a₀ over a₂", [Q0 > Q2, Q2 >= r(s)]
    yield "a₂ over a₁", [Q2 - Q1 >= scaled(C, margin), margin > 0]


@step(
    "pg.eq137",
    step_of="pg.lemma15",
    title="The lead of a₀ is the shortfall of an adjoint state",
    lead=r"Here $x$ and $Q$ are the probability and value of $a_1$ at the adjoint state of $s-2$.",
    over=ranges.PRINTED | {"x": reals(ge=0, le=1), "Q": reals()},
    uses=("pg.lemma8.i", "pg.lemma8.iii"),
    equations=("138",),
)
def eq137(gamma: Real, s: Real, c_p: Real, x: Real, Q: Real) -> Conclusions:
    threshold, leak = gamma * ranges.tau(gamma, s - 2), gamma * ranges.p(gamma, c_p)
    V = (1 - x) * threshold + x * Q
    Q0, Q2 = ranges.r(gamma, s) + leak * threshold, ranges.r(gamma, s) + leak * V
    yield "(137)", equal(Q0 - Q2, leak * (threshold - V))
    yield "(138)", equal(V - threshold, x * (Q - threshold))


@theorem(
    "pg.eq139",
    step_of=_LEMMA,
    title="The gradient at a waiting adjoint state",
    given=waiting(1).map(stepping),
    foil=Foil("1.999 for 2", C=R("1.999")),
    edges=[stepping(at_start(3))],
    reading="The paper also bounds the gradient from below, in order to apply Lemma 14 (ii)."
    " That bound is in pg.eq136.",
    **OF_A_STEP,
)
def eq139(C: Real | int = 2) -> Stating:
    yield from (*held_back(t), assume(t >= 0))
    g = gradient(t, bar(s), a1)
    yield "(139)", g < 0
    yield "its size", eta * g <= -gamma * w / C * x * lag


@theorem(
    "pg.eq140",
    step_of=_LEMMA,
    title="One step at a waiting adjoint state",
    given=waiting(1),
    erratum=Erratum(
        at_start(4, "low γ"),
        "(116) carries a factor 1/2, so it gives this bound only with 1/4 for 1/2. With 1/2 the "
        "bound is false, narrowly, at t = 0 and s = H when the booster sets are large.",
        "With x x′ for x² it is true, and gives (136) directly, with the printed constant. "
        "Lemmas 15 and 5 stand as they are stated.",
        cause=FACTOR_140,
    ),
    reading="The step may start from any θ. That of the witness is the first step of the run.",
    **OF_A_STEP,
)
def eq140() -> Stating:
    yield from held_back(0)
    old, new = pi(0, bar(s), a1), pi(1, bar(s), a1)
    yield "(140)", new - old <= -gamma * w / 2 * old**2 * (gamma * tau(s) - Q(0, bar(s), a1))


def _reciprocal_step(C: Real | int = 2) -> Stating:
    yield from (*held_back(t), assume(t >= 0))
    yield "(140)", next_x - x <= -gamma * w / C * x * next_x * lag
    later = gamma * tau(s) - V(t + 1, bar(s))
    yield "the recursion", later * (1 + gamma * w / C * shortfall) <= shortfall


eq140_repaired = eq140.repaired(
    _reciprocal_step,
    given=waiting(1).map(stepping),
    edges=[stepping(at_start(4, "low γ"))],
    reading="",
    foil=Foil("1.9998 for 2", C=R("1.9998")),
)


@theorem(
    "pg.eq136",
    step_of=_LEMMA,
    title="A waiting adjoint state is within O(1/t) of its threshold",
    foil=Foil("2.1 c_m γ for c_m γ/2", rate=R("2.1")),
    reading="Our copy has γτ in the last fraction. The end of the proof shows that it is γτ_s.",
    **OF_THE_RUN,
)
def eq136(rate: Real = R(1, 2)) -> Stating:
    yield EQ28
    waits = [between(1, s, H), 0 <= t, t < T(s)]
    yield "(136)", forall([s, t], waits, shortfall <= 1 / closeness(s, rate))
    yield "the gradient", forall([s, t], waits, eta * gradient(t, bar(s), a1) >= -28 * w)
