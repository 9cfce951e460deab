"""Appendix A.4: the lines of the proof of Lemma 8 that speak of a policy."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real
from verify.claims import Foil
from verify.claims.theorems import theorem
from verify.logic import Stating, between, forall
from verify.mdp import hard
from verify.papers.pg.generators import hard_mdp, hard_mdps, least_root, with_policy
from verify.papers.pg.lemma01_optimal_values.statement import optimal_values
from verify.papers.pg.lemma08_q_functions.statement import (
    BARELY_ACROSS,
    NEAR_ONE,
    NO_ZEROS,
    WITH_PRIMARY_STATES,
    edge,
    sum_over_actions,
)
from verify.papers.pg.model.hypotheses import HARD_MDP, SHORT_CHAIN, short_chain
from verify.papers.pg.model.parameters import H, gamma, p_, r, tau
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import ACTIONS, a, a1, bar, is_key, s
from verify.papers.pg.model.symbols import ANY, A, Q, V, pi

_ANY_POLICY: dict[str, Any] = {
    "setting": POLICY,
    "given": with_policy(WITH_PRIMARY_STATES),
    "cost": 8,
}
Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)
primary = between(3, s, H)


@theorem(
    "pg.eq62",
    step_of="pg.lemma8.i",
    title="One Bellman step from a primary state",
    equations=("62a", "62b", "62c"),
    **_ANY_POLICY,
)
def eq62() -> Stating:
    yield HARD_MDP
    yield "(62a)", forall(s, primary, Q0 == r(s) + gamma**2 * p_ * tau(s - 2))
    yield "(62b)", forall(s, primary, Q1 == gamma * V(ANY, bar(s - 1)))
    yield "(62c)", forall(s, primary, Q2 == r(s) + gamma * p_ * V(ANY, bar(s - 2)))


@theorem(
    "pg.lemma8.i.step3",
    step_of="pg.lemma8.i",
    title="The optimal values, under the weaker hypotheses of Lemma 8",
    setting=POLICY,
    given=with_policy(hard_mdps()),
    edges=[edge(hard_mdp(least_root(3, Fraction(35, 100)) ** 6, 3, "1/6"), {})],
    foil=Foil("γ^(2H) ≥ 0.35 for γ^(2H) ≥ 1/2", floor=R("0.35")),
    cost=4,
)
def bounds_by_optimum(floor: Real = R(1, 2)) -> Stating:
    yield from (HARD_MDP, short_chain(floor))
    yield from optimal_values()


@theorem(
    "pg.eq64",
    step_of="pg.lemma8.ii",
    title="A primary state's value, by the weight on a₁",
    edges=[BARELY_ACROSS],
    foil=Foil("γ^0.501 for γ^(1/2)", power=R("0.501")),
    **_ANY_POLICY,
)
def eq64(power: Real = R(1, 2)) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    x = pi(ANY, s, a1)
    yield (
        "(64)",
        forall(s, primary, V(ANY, s) <= gamma ** (2 * s) * x + gamma**power * tau(s) * (1 - x)),
    )


@theorem(
    "pg.lemma8.iii.step1",
    step_of="pg.lemma8.iii",
    title="One Bellman step from an adjoint state",
    **_ANY_POLICY,
)
def average_at_adjoint() -> Stating:
    yield HARD_MDP
    excess = gamma * pi(ANY, bar(s), a1) * (V(ANY, s) - tau(s))
    yield forall(s, between(1, s, H), V(ANY, bar(s)) == gamma * tau(s) + excess)


@theorem(
    "pg.eq67",
    step_of="pg.lemma8.v",
    title="Below the threshold, the way to the previous state is worth little",
    setting=POLICY,
    given=with_policy(WITH_PRIMARY_STATES, positive=True),
    edges=[edge(NEAR_ONE, {2: ("1/2", "1/2"), hard.bar(2): (1, 0)})],
    foil=Foil("the policy may have zeros", without=["π > 0"]),
    equations=("66",),
    cost=4,
)
def eq67() -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN, NO_ZEROS)
    early, most = V(ANY, s - 1) < tau(s - 1), gamma**2 * tau(s - 1)
    yield "(66)", forall(s, primary, early, V(ANY, bar(s - 1)) < gamma * tau(s - 1))
    yield "(67)", forall(s, primary, early, [Q1 < most, most == gamma ** R(4, 3) * tau(s)])


@theorem(
    "pg.lemma8.vi.step1", step_of="pg.lemma8.vi", title="The lead of a₀ over a₂", **_ANY_POLICY
)
def lead_of_a0() -> Stating:
    yield HARD_MDP
    yield forall(s, primary, Q0 - Q2 == gamma * p_ * (gamma * tau(s - 2) - V(ANY, bar(s - 2))))


@theorem(
    "pg.lemma8.vii.step1",
    step_of="pg.lemma8.vii",
    title="Advantages average to zero",
    **_ANY_POLICY,
)
def advantages_average_to_zero() -> Stating:
    yield HARD_MDP
    yield forall(s, is_key(s), sum_over_actions(s, pi(ANY, s, a) * A(ANY, s, a)) == 0)
