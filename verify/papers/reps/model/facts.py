"""What holds on any MDP, and with either regulariser."""

from verify.logic import Stating, assume, forall, implies, lemma, real, sequence
from verify.papers.reps.model.hypotheses import A2, A3, DEFINED
from verify.papers.reps.model.settings import ANY_MDP, REGULARISED
from verify.papers.reps.model.symbols import (
    J_D,
    J_L,
    J_P,
    A,
    N,
    P,
    S,
    ahead,
    at_start,
    beta,
    candidate,
    follows,
    gamma,
    gradient,
    i,
    inflow,
    inner,
    is_balanced,
    is_distribution,
    is_mass,
    is_pair,
    is_policy,
    is_state,
    l1,
    lam,
    marginal,
    over_actions,
    over_pairs,
    over_states,
    pi,
    policy_of,
    q,
    residual,
    reward,
    rewards,
    rho,
    s,
    squared,
    state,
    sup,
    u,
    v,
    value,
    visitation,
    w,
)

f, g, bound = sequence("f"), sequence("g"), real("bound")
STATES, PAIRS = {"low": 0, "high": S - 1}, {"low": 0, "high": N - 1}
"""The ends of a sum, for a lemma of the library."""


@lemma(ANY_MDP)
def sup_bounds() -> Stating:
    yield "sign", sup(v) >= 0
    yield "entries", forall(s, is_state(s), abs(v(s)) <= sup(v))


@lemma(ANY_MDP)
def sup_at_most() -> Stating:
    yield assume(forall(s, is_state(s), abs(v(s)) <= bound))
    yield sup(v) <= bound


@lemma(ANY_MDP)
def norms() -> Stating:
    yield "signs", [l1(v) >= 0, squared(v) >= 0]
    yield "ℓ1", l1(v) ** 2 <= S * squared(v)
    yield "ℓ2", [sup(v) ** 2 <= squared(v), squared(v) <= S * sup(v) ** 2]


@lemma(ANY_MDP)
def pairing() -> Stating:
    yield abs(inner(u, v)) <= l1(u) * sup(v)


@lemma(ANY_MDP)
def mean_ahead() -> Stating:
    yield forall(i, is_pair(i), abs(ahead(v, i)) <= sup(v))


@lemma(ANY_MDP)
def maximum_principle() -> Stating:
    yield assume(forall(s, is_state(s), abs(v(s)) <= bound + gamma * sup(v)))
    yield sup(v) <= bound / (1 - gamma)


@lemma(ANY_MDP)
def by_state() -> Stating:
    yield over_pairs(g(state(i)) * f(i)) == over_states(g(s) * over_actions(s, f))


@lemma(ANY_MDP)
def transposed() -> Stating:
    yield over_pairs(lam(i) * ahead(v, i)) == over_states(inflow(lam, s) * v(s))


@lemma(ANY_MDP)
def mass_kept() -> Stating:
    yield over_states(over_pairs(P(i, s) * f(i))) == over_pairs(f)


@lemma(ANY_MDP)
def regrouped() -> Stating:
    yield over_states(over_actions(s, f)) == over_pairs(f)


@lemma(ANY_MDP)
def marginals() -> Stating:
    yield assume(is_mass(lam))
    yield "sum", over_states(marginal(lam, s)) == over_pairs(lam)
    yield "pairs", forall(i, is_pair(i), lam(i) <= marginal(lam, state(i)))
    yield (
        "states",
        forall(s, is_state(s), [marginal(lam, s) >= 0, marginal(lam, s) <= over_pairs(lam)]),
    )


@lemma(ANY_MDP)
def averaged() -> Stating:
    yield assume(follows(lam, pi))
    mean = over_actions(s, lambda i: pi(i) * f(i))
    yield over_pairs(lam(i) * f(i)) == over_states(marginal(lam, s) * mean)


@lemma(ANY_MDP)
def prices() -> Stating:
    gain = over_pairs(lam(i) * A(v, i))
    yield (1 - gamma) * at_start(v) + gain == reward(lam) + over_states(residual(lam, s) * v(s))


@lemma(ANY_MDP)
def net_flow() -> Stating:
    yield over_states(residual(lam, s)) == (1 - gamma) * (1 - over_pairs(lam))


@lemma(ANY_MDP)
def unit_mass() -> Stating:
    yield assume(is_policy(pi))
    yield is_distribution(visitation(pi))


@lemma(ANY_MDP)
def weighed() -> Stating:
    yield A2
    yield forall(s, is_state(s), [marginal(q, s) >= beta, marginal(q, s) <= 1])


@lemma(ANY_MDP)
def own_policy() -> Stating:
    yield from (A2, assume(is_mass(lam)))
    yield "policy", is_policy(policy_of(lam))
    yield "follows", follows(lam, policy_of(lam))


@lemma(ANY_MDP)
def small_beta() -> Stating:
    yield A2
    yield [N * beta <= 1, S * beta <= 1, beta <= 1]


@lemma(ANY_MDP)
def small_rho() -> Stating:
    yield from (A2, A3)
    yield [S * rho <= 1, rho <= 1]


@lemma(ANY_MDP)
def mean_bound() -> Stating:
    yield assume(is_policy(pi), is_state(s), forall(i, is_pair(i), abs(f(i)) <= bound))
    yield abs(over_actions(s, lambda i: pi(i) * f(i))) <= bound


@lemma(ANY_MDP)
def bellman_bound() -> Stating:
    backup = over_actions(s, lambda i: pi(i) * (f(i) + gamma * ahead(v, i)))
    mean = over_actions(s, lambda i: pi(i) * f(i))
    yield assume(is_policy(pi), forall(s, is_state(s), [v(s) == backup, abs(mean) <= bound]))
    yield sup(v) <= bound / (1 - gamma)


@lemma(ANY_MDP)
def value_bound() -> Stating:
    mean = over_actions(s, lambda i: pi(i) * rewards(i))
    yield assume(is_policy(pi), forall(s, is_state(s), abs(mean) <= bound))
    yield sup(value(pi, rewards)) <= bound / (1 - gamma)


@lemma(ANY_MDP)
def comparison() -> Stating:
    """A table whose flows nearly balance is nearly the visitation of its policy."""
    yield assume(is_policy(pi), follows(lam, pi))
    distance = over_states(abs(marginal(lam, s) - marginal(visitation(pi), s)))
    yield "distance", (1 - gamma) * distance <= over_states(abs(residual(lam, s)))
    yield "unique", implies(is_balanced(lam), forall(i, is_pair(i), lam(i) == visitation(pi)(i)))


@lemma(ANY_MDP)
def stretch() -> Stating:
    """E stretches ℓ1 by at most 1 + γ."""
    moved = over_states(abs(residual(lam, s) - residual(w, s)))
    yield moved <= (1 + gamma) * over_pairs(abs(lam(i) - w(i)))


@lemma(REGULARISED)
def lagrangian() -> Stating:
    yield "any", J_L(lam, v) == J_P(lam) + over_states(residual(lam, s) * v(s))
    yield "balanced", implies(is_balanced(lam), J_L(lam, v) == J_P(lam))


@lemma(REGULARISED)
def linear_in_prices() -> Stating:
    yield from DEFINED
    yield "value", J_D(v) == J_P(candidate(v)) + inner(gradient(v), v)
    yield "tangent", J_L(candidate(v), u) == J_D(v) + inner(gradient(v), u - v)
