"""All that the proofs take for granted: the model's definitions, and that optima exist.

Each definition is tested on the solvers.
"""

from ..instances.mdps import points, regular_mdps, with_alpha
from .settings import ANY_MDP, KL_REPS, REGULARISED
from .symbols import *
from .tsallis import POSED, TSALLIS, advantages, cost, gains, meets, poured, tilt, x_star

_REGULAR = About("M", regular_mdps(ragged=True), points)
"""Instances on which Assumption 3 holds."""


@ANY_MDP.axiom(
    "reps.axiom.mdp",
    title="A finite MDP",
    lead="There are $n$ state-action pairs. Pair $i$ belongs to the state $s(i)$, and $i(s)$ is a"
    " pair of the state $s$.",
    cost=8,
)
def mdp() -> Stating:
    yield "sizes", [S >= 1, N >= S, actions >= 1, N <= S * actions]
    yield "γ", [gamma >= 0, gamma < 1]
    yield "states", forall(i, is_pair(i), is_state(state(i)))
    yield "actions", forall(s, is_state(s), [is_pair(first_pair(s)), state(first_pair(s)) == s])
    yield "P", forall([i, s], is_pair(i), is_state(s), P(i, s) >= 0)
    yield "P", forall(i, is_pair(i), over_states(P(i, s)) == 1)
    yield "μ", [forall(s, is_state(s), mu(s) >= 0), over_states(mu) == 1]
    yield "q", is_distribution(q)


@ANY_MDP.axiom("reps.axiom.flow", title="The flow equation", cost=8)
def flow() -> Stating:
    yield assume(is_policy(pi))
    yield "signs", is_mass(visitation(pi))
    yield "actions", follows(visitation(pi), pi)
    yield "balance", is_balanced(visitation(pi))


@ANY_MDP.axiom("reps.axiom.bellman", title="The Bellman equation", cost=8)
def bellman() -> Stating:
    yield assume(is_policy(pi))
    V = value(pi, rewards)
    backup = over_actions(s, lambda i: pi(i) * (rewards(i) + gamma * ahead(V, i)))
    yield forall(s, is_state(s), V(s) == backup)


@ANY_MDP.axiom("reps.axiom.policy", title="The policy of a table", cost=8)
def policy() -> Stating:
    yield from (A2, assume(is_mass(lam)))
    mass = marginal(lam, state(i))
    share = cases(mass > 0, lam(i) / mass, q(i) / marginal(q, state(i)))
    yield forall(i, is_pair(i), policy_of(lam)(i) == share)


@ANY_MDP.axiom("reps.axiom.best", title="A best policy", cost=8)
def best() -> Stating:
    yield assume(is_policy(pi))
    yield "policy", is_policy(pi_best)
    yield "best", reward(visitation(pi)) <= reward(visitation(pi_best))


@REGULARISED.axiom(
    "reps.axiom.dual",
    title="The dual, and the vector that is used as its gradient",
    lead="That the candidate maximises the Lagrangian, and that this vector is the gradient, are"
    " proved for each regulariser.",
    cost=8,
)
def dual() -> Stating:
    yield from DEFINED
    yield "value", J_D(v) == J_L(candidate(v), v)
    yield "gradient", forall(s, is_state(s), gradient(v)(s) == residual(candidate(v), s))


@KL_REPS.axiom("reps.axiom.kl", title="The KL regulariser", cost=8)
def regulariser() -> Stating:
    yield from (*DEFINED, assume(is_mass(lam)))
    yield F(lam) == (kl(lam, q) - over_pairs(lam)) / eta


@KL_REPS.axiom("reps.axiom.candidate", title="The KL candidate", cost=8)
def tilted() -> Stating:
    yield from DEFINED
    yield forall(i, is_pair(i), candidate(v)(i) == q(i) * exp(eta * A(v, i)) / Z(v))


@cited("Weierstrass's theorem (some policy maximises J_P)", REGULARISED.narrowed(cost=8))
def attained() -> Stating:
    yield from DEFINED
    yield "policy", is_policy(pi_eta)
    yield "best", implies(is_policy(pi), J_P(visitation(pi)) <= optimum)


@cited(
    "the paper's (15) (a dual optimum exists, with no gap and no zero visitation)",
    KL_REPS.narrowed(cost=8),
    _REGULAR,
)
def multipliers() -> Stating:
    yield from (*DEFINED, A3)
    yield forall(i, is_pair(i), visitation(pi_eta)(i) == q(i) * exp(eta * A(v_star, i)))


@TSALLIS.axiom("reps.axiom.tsallis", title="The Tsallis regulariser", cost=8)
def tsallis_regulariser() -> Stating:
    yield from (*POSED, assume(is_mass(lam)))
    yield F(lam) == over_pairs(lam(i) * cost(lam(i), q(i)))


@TSALLIS.axiom(
    "reps.axiom.tsallis_candidate",
    title="The Tsallis candidate",
    lead=r"Here $x_*(u)$ is the level at which $\lambda(u)$ sums to 1.",
    cost=8,
)
def tsallis_tilted() -> Stating:
    yield from POSED
    yield "λ(u)", forall(i, is_pair(i), tilt(gains)(i) == poured(gains(i) + x_star(gains), i))
    yield "candidate", forall(i, is_pair(i), candidate(v)(i) == tilt(advantages(v))(i))


@cited("the intermediate value theorem (at some level, λ(u) sums to 1)", TSALLIS.narrowed(cost=8))
def filled() -> Stating:
    yield from POSED
    yield over_pairs(tilt(gains)) == 1


@cited(
    "the paper's (45) and (46) (a dual optimum exists, with no gap)",
    TSALLIS.narrowed(cost=8),
    About("M", regular_mdps(ragged=True), lambda M: with_alpha(points(M))),
)
def tsallis_multipliers() -> Stating:
    yield from (*POSED, A3)
    yield meets(visitation(pi_eta), lambda i: A(v_star, i))
