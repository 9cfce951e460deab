"""The symbols and axioms of softmax PG on any MDP. States and actions are counted from 0."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Real, exp
from verify.arithmetic.formula import Formula, Proposition
from verify.arithmetic.strategies import magnitudes
from verify.claims import About, Instance
from verify.claims.theorems import axiom
from verify.logic import Setting, Stating, assume, between, define, family, forall, integer, total
from verify.logic.evaluation import indexed
from verify.mdp import MDP, Model, Table
from verify.mdp.generators import logits, mdps
from verify.papers.pg.model import parameters
from verify.papers.pg.model.parameters import N, eta, gamma
from verify.papers.pg.model.settings import policies
from verify.papers.pg.model.states import a, b, s
from verify.papers.pg.model.symbols import A, Q, V, d, gradient, pi, t, theta
from verify.solvers.policy_gradient import softmax_pg, softmax_policy

j, k = integer("j", "s''"), integer("k", "s'")
actions = family("actions", r"|\mathcal{A}_{#1}|", 1, "integer", fixed=True)
P = family("P", r"P(#3 \mid #1, #2)", 3, fixed=True)
reward = family("reward", "r(#1, #2)", 2, fixed=True)
mu = family("mu", r"\mu(#1)", 1, fixed=True)
DISCOUNTED = assume("any MDP", {"0 ≤ γ < 1": [0 <= gamma, gamma < 1], "there is a state": N >= 1})


@define(r"#1 \in \mathcal{S}", s)
def is_state(s: Formula) -> Proposition:
    return between(0, s, N - 1)


@define(r"#2 \in \mathcal{A}_{#1}", s, a)
def offers(s: Formula, a: Formula) -> Proposition:
    return between(0, a, actions(s) - 1)


def sum_states(index: Formula, term: Formula) -> Formula:
    return total(index, 0, N - 1, term)


def sum_actions(state: Formula, term: Formula) -> Formula:
    """The sum of a term in b."""
    return total(b, 0, actions(state) - 1, term)


@define("Z^{(#1)}(#2)", t, s, opaque=True)
def normaliser(t: Formula, s: Formula) -> Formula:
    return sum_actions(s, exp(theta(t, s, b)))


@define(r"P^{(#1)}(#3 \mid #2)", t, s, k, opaque=True)
def moves(t: Formula, s: Formula, k: Formula) -> Formula:
    return sum_actions(s, pi(t, s, b) * P(s, b, k))


def softmax_policies(M: MDP, thetas: Sequence[Table]) -> dict[Any, Any]:
    """The policy t has the parameters ``thetas[t]``."""
    evaluations = [M.evaluate(softmax_policy(each)) for each in thetas]
    return policies(indexed(evaluations)) | {
        gamma: M.gamma,
        N: M.S,
        actions: M.shape,
        P: lambda s, a, k: sum(x for state, x in M.successors[s][a] if state == k),
        reward: M.r,
        mu: M.mu,
        theta: thetas,
        t: range(len(thetas)),
    }


def one_step(M: MDP, eta: Real, theta: Table) -> dict[Any, Any]:
    run = islice(softmax_pg(M, eta, theta), 2)
    return softmax_policies(M, [it.theta for it in run]) | {parameters.eta: eta}


SOFTMAX = Setting(
    "softmax policies on any MDP",
    softmax_policies,
    (gamma, eta, N),
    (is_state, offers, A, gradient),
)
ANY_ASCENT = Setting("softmax PG on any MDP", one_step, extends=SOFTMAX)


def with_any_step(M: Model) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"theta": logits(M), "eta": magnitudes(-24, 24)})


ANY_STEPS = About("M", mdps(), with_any_step)
_TESTED: dict[str, Any] = {"given": ANY_STEPS, "bind": one_step, "cost": 8}
_PAIR = [is_state(s), offers(s, a)]


@axiom(
    "pg.axiom.any_mdp.kernel",
    title="In any MDP, transitions are distributions",
    setting=SOFTMAX,
    **_TESTED,
)
def kernel() -> Stating:
    yield DISCOUNTED
    yield "actions", forall(s, is_state(s), actions(s) >= 1)
    yield "signs", forall([s, a, k], _PAIR, is_state(k), P(s, a, k) >= 0)
    yield "sums", forall([s, a], _PAIR, sum_states(k, P(s, a, k)) == 1)


@axiom(
    "pg.axiom.any_mdp.bellman", title="The Bellman equations of any MDP", setting=SOFTMAX, **_TESTED
)
def bellman() -> Stating:
    yield DISCOUNTED
    yield "V", forall([t, s], is_state(s), V(t, s) == sum_actions(s, pi(t, s, b) * Q(t, s, b)))
    ahead = reward(s, a) + gamma * sum_states(k, P(s, a, k) * V(t, k))
    yield "Q", forall([t, s, a], _PAIR, Q(t, s, a) == ahead)


@axiom("pg.axiom.any_mdp.flow", title="The visitation (9c) of any MDP", setting=SOFTMAX, **_TESTED)
def flow() -> Stating:
    yield DISCOUNTED
    inflow = (1 - gamma) * mu(s) + gamma * sum_states(j, d(t, j) * moves(t, j, s))
    yield "signs", forall([t, s], is_state(s), d(t, s) >= 0)
    yield "balance", forall([t, s], is_state(s), d(t, s) == inflow)


@axiom(
    "pg.axiom.any_mdp.softmax",
    title="The softmax policy (7) on any MDP",
    setting=SOFTMAX,
    **_TESTED,
)
def softmax() -> Stating:
    yield DISCOUNTED
    yield forall([t, s, a], _PAIR, pi(t, s, a) == exp(theta(t, s, a)) / normaliser(t, s))


@axiom(
    "pg.axiom.any_mdp.update",
    title="The update (9a), (9b) on any MDP",
    setting=ANY_ASCENT,
    **_TESTED,
)
def update() -> Stating:
    yield DISCOUNTED
    moved = theta(t + 1, s, a) == theta(t, s, a) + eta * gradient(t, s, a)
    yield forall([t, s, a], t >= 0, _PAIR, moved)
