"""All that the proofs take for granted: the model's definitions, and that optima exist.

Each definition is tested on the solvers.
"""

from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import exp, flat
from verify.claims import About, Instance
from verify.claims.theorems import axiom
from verify.logic import Stating, assume, cases, cited, forall
from verify.mdp import MDP
from verify.mdp.generators import mdps, policies
from verify.papers.reps.assumptions import dual_points
from verify.papers.reps.model import symbols as x
from verify.papers.reps.model.hypotheses import A2, A3, DEFINED
from verify.papers.reps.model.settings import ANY_MDP, KL_REPS, REGULARISED
from verify.papers.reps.model.symbols import (
    J_D,
    J_L,
    J_P,
    A,
    N,
    P,
    S,
    Z,
    candidate,
    eta,
    gamma,
    i,
    is_mass,
    is_pair,
    is_policy,
    is_state,
    lam,
    marginal,
    mu,
    over_pairs,
    over_states,
    pi,
    q,
    rewards,
    s,
    state,
    v,
    visitation,
)


@st.composite
def points(draw: st.DrawFn, M: MDP) -> Instance:
    """η, v, a policy, and a table λ ≥ 0 that may give a state no mass."""
    weights = [draw(st.integers(0, 3)) for _ in range(M.S)]
    masses = [[weight * p for p in row] for weight, row in zip(weights, draw(policies(M)))]
    return {**draw(dual_points(M)), "pi": draw(policies(M)), "lam": tuple(flat(masses))}


_TESTED: dict[str, Any] = {"given": About("M", mdps(ragged=True), points), "cost": 8}


@axiom(
    "reps.axiom.mdp",
    title="A finite MDP",
    lead="There are $n$ state-action pairs. Pair $i$ belongs to the state $s(i)$, and $i(s)$ is a"
    " pair of the state $s$.",
    setting=ANY_MDP,
    **_TESTED,
)
def mdp() -> Stating:
    yield "sizes", [S >= 1, N >= S, x.actions >= 1, N <= S * x.actions]
    yield "γ", [gamma >= 0, gamma < 1]
    yield "states", forall(i, is_pair(i), is_state(state(i)))
    yield "actions", forall(s, is_state(s), [is_pair(x.first_pair(s)), state(x.first_pair(s)) == s])
    yield "P", forall([i, s], is_pair(i), is_state(s), P(i, s) >= 0)
    yield "P", forall(i, is_pair(i), over_states(P(i, s)) == 1)
    yield "μ", [forall(s, is_state(s), mu(s) >= 0), over_states(mu) == 1]
    yield "q", x.is_distribution(q)


@axiom("reps.axiom.flow", title="The flow equation", setting=ANY_MDP, **_TESTED)
def flow() -> Stating:
    yield assume(is_policy(pi))
    yield "signs", is_mass(visitation(pi))
    yield "actions", x.follows(visitation(pi), pi)
    yield "balance", x.is_balanced(visitation(pi))


@axiom("reps.axiom.bellman", title="The Bellman equation", setting=ANY_MDP, **_TESTED)
def bellman() -> Stating:
    yield assume(is_policy(pi))
    V = x.value(pi, rewards)
    backup = x.over_actions(s, lambda i: pi(i) * (rewards(i) + gamma * x.ahead(V, i)))
    yield forall(s, is_state(s), V(s) == backup)


@axiom("reps.axiom.policy", title="The policy of a table", setting=ANY_MDP, **_TESTED)
def policy() -> Stating:
    yield from (A2, assume(is_mass(lam)))
    mass = marginal(lam, state(i))
    share = cases(mass > 0, lam(i) / mass, q(i) / marginal(q, state(i)))
    yield forall(i, is_pair(i), x.policy_of(lam)(i) == share)


@axiom("reps.axiom.best", title="A best policy", setting=ANY_MDP, **_TESTED)
def best() -> Stating:
    yield assume(is_policy(pi))
    yield "policy", is_policy(x.pi_best)
    yield "best", x.reward(visitation(pi)) <= x.reward(visitation(x.pi_best))


@axiom(
    "reps.axiom.dual",
    title="The dual, and the vector that is used as its gradient",
    lead="That the candidate maximises the Lagrangian, and that this vector is the gradient, are"
    " proved for each regulariser.",
    setting=REGULARISED,
    **_TESTED,
)
def dual() -> Stating:
    yield from DEFINED
    yield "value", J_D(v) == J_L(candidate(v), v)
    yield "gradient", forall(s, is_state(s), x.gradient(v)(s) == x.residual(candidate(v), s))


@axiom("reps.axiom.kl", title="The KL regulariser", setting=KL_REPS, **_TESTED)
def regulariser() -> Stating:
    yield from (*DEFINED, assume(is_mass(lam)))
    yield x.F(lam) == (x.kl(lam, q) - over_pairs(lam)) / eta


@axiom("reps.axiom.candidate", title="The KL candidate", setting=KL_REPS, **_TESTED)
def tilted() -> Stating:
    yield from DEFINED
    yield forall(i, is_pair(i), candidate(v)(i) == q(i) * exp(eta * A(v, i)) / Z(v))


@cited("Weierstrass's theorem (some policy maximises J_P)", REGULARISED)
def attained() -> Stating:
    yield from DEFINED
    yield "policy", is_policy(x.pi_eta)
    yield "best", forall(pi, is_policy(pi), J_P(visitation(pi)) <= x.optimum)


@cited("the paper's (15) (a dual optimum exists, with no gap and no zero visitation)", KL_REPS)
def multipliers() -> Stating:
    yield from (*DEFINED, A3)
    yield forall(i, is_pair(i), visitation(x.pi_eta)(i) == q(i) * exp(eta * A(x.v_star, i)))
