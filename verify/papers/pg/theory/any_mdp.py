"""The symbols and axioms of softmax PG on any MDP. States and actions are counted from 0."""

from collections.abc import Sequence
from itertools import islice

from hypothesis import strategies as st

from verify import MDP, About, axiom, logits, magnitudes, mdps, softmax_pg
from verify.claims import Instance
from verify.logic.evaluation import indexed
from verify.logic.library.sums import exchange, positive_sum
from verify.mdp import Model, Table
from verify.papers.pg.model import *
from verify.solvers.policy_gradient import softmax_policy

from .. import model
from ..instances.binds import policies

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
    return softmax_policies(M, [it.theta for it in run]) | {model.eta: eta}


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


x = real("x")


def gain(state: Formula) -> Formula:
    """The advantage under the policy t, on average under the policy u."""
    return sum_actions(state, pi(u, state, b) * A(t, state, b))


def rise(state: Formula) -> Formula:
    return V(u, state) - V(t, state)


@SOFTMAX.lemma
def distribution() -> Stating:
    yield from (DISCOUNTED, assume(is_state(s)))
    yield "Z", normaliser(t, s) > 0
    yield "signs", forall(a, offers(s, a), pi(t, s, a) > 0)
    yield "sums", sum_actions(s, pi(t, s, b)) == 1
    p = yield proof
    Z, weights = normaliser(t, s), lambda b: exp(theta(t, s, b))
    summed = p.use(positive_sum(f=weights, low=0, high=actions(s) - 1), kernel["actions"])
    above = p.have("Z", summed, Z)
    p.have("signs", above, softmax)
    shares = p.termwise(sum_actions(s, pi(t, s, b)) == sum_actions(s, weights(b)) / Z, softmax(a=b))
    p.have("sums", shares, above, Z)


@SOFTMAX.lemma
def tilted() -> Stating:
    yield from (DISCOUNTED, assume(is_state(s), offers(s, a), theta(u, s, a) == theta(t, s, a) + x))
    yield pi(u, s, a) == normaliser(t, s) / normaliser(u, s) * pi(t, s, a) * exp(x)
    p = yield proof
    p.defined(distribution["Z"](t=u))
    old = theta(t, s, a)
    moved = p.have(
        exp(theta(u, s, a)) == exp(old) * exp(x),
        p.hypotheses,
        p.calculus(exp(old + x) == exp(old) * exp(x)),
    )
    p.qed(moved, softmax(t=[t, u]), distribution["Z"](t=[t, u]))


@SOFTMAX.lemma
def balanced() -> Stating:
    yield from (DISCOUNTED, assume(is_state(s)))
    yield sum_actions(s, pi(t, s, b) * A(t, s, b)) == 0
    p = yield proof
    mean, mass = sum_actions(s, pi(t, s, b) * Q(t, s, b)), sum_actions(s, pi(t, s, b))
    split = p.termwise(sum_actions(s, pi(t, s, b) * A(t, s, b)) == mean - V(t, s) * mass)
    p.qed(split, bellman["V"], distribution["sums"])


@SOFTMAX.lemma
def differences() -> Stating:
    """The Bellman equations of one policy, less those of another."""
    yield from (DISCOUNTED, assume(is_state(s)))
    ahead = gamma * sum_states(k, P(s, a, k) * rise(k))
    yield "Q", forall(a, offers(s, a), Q(u, s, a) - Q(t, s, a) == ahead)
    yield "V", rise(s) == gain(s) + sum_actions(s, pi(u, s, b) * (Q(u, s, b) - Q(t, s, b)))
    p = yield proof
    with p.show("Q"):
        new, old = (sum_states(k, P(s, a, k) * V(when, k)) for when in (u, t))
        p.qed(p.termwise(sum_states(k, P(s, a, k) * rise(k)) == new - old), bellman["Q"](t=[t, u]))
    mean, mass = sum_actions(s, pi(u, s, b) * Q(u, s, b)), sum_actions(s, pi(u, s, b))
    better = sum_actions(s, pi(u, s, b) * (Q(u, s, b) - Q(t, s, b)))
    mixed = sum_actions(s, pi(u, s, b) * Q(t, s, b))
    split = [p.termwise(gain(s) == mixed - V(t, s) * mass), p.termwise(better == mean - mixed)]
    p.have("V", split, bellman["V"](t=u), distribution["sums"](t=u))


@SOFTMAX.lemma
def performance_difference() -> Stating:
    yield DISCOUNTED
    yield (1 - gamma) * sum_states(k, mu(k) * rise(k)) == sum_states(k, d(u, k) * gain(k))
    p = yield proof

    def onward(state: Formula) -> Formula:
        return sum_states(k, moves(u, state, k) * rise(k))

    states = {"low": 0, "high": N - 1, "low_2": 0}
    with p.show(forall(s, is_state(s), rise(s) == gain(s) + gamma * onward(s))) as one_step:
        term = pi(u, s, b) * P(s, b, k) * rise(k)
        by_action = sum_actions(s, sum_states(k, term))
        better = sum_actions(s, pi(u, s, b) * (Q(u, s, b) - Q(t, s, b)))
        with p.each_term(better == gamma * by_action) as spread:
            inside = p.termwise(
                sum_states(k, term) == pi(u, s, b) * sum_states(k, P(s, b, k) * rise(k))
            )
            p.qed(inside, differences["Q"](a=b))
        with p.each_term(sum_states(k, sum_actions(s, term)) == onward(s)) as gathered:
            inside = p.termwise(
                sum_actions(s, term) == rise(k) * sum_actions(s, pi(u, s, b) * P(s, b, k))
            )
            p.qed(inside, moves(u, s, k))
        swap = exchange(
            h=lambda k, b: pi(u, s, b) * P(s, b, k) * rise(k), high_2=actions(s) - 1, **states
        )
        p.qed(differences["V"], spread, gathered, swap)

    term = d(u, j) * moves(u, j, k) * rise(k)
    weighted = sum_states(j, d(u, j) * rise(j))
    with p.each_term(
        weighted == sum_states(j, d(u, j) * gain(j)) + gamma * sum_states(j, sum_states(k, term))
    ) as outgoing:
        p.qed(p.termwise(sum_states(k, term) == d(u, j) * onward(j)), one_step(s=j))
    starts = sum_states(k, mu(k) * rise(k))
    with p.each_term(
        weighted == (1 - gamma) * starts + gamma * sum_states(k, sum_states(j, term)), k
    ) as incoming:
        inside = p.termwise(
            sum_states(j, term) == rise(k) * sum_states(j, d(u, j) * moves(u, j, k))
        )
        p.qed(inside, flow["balance"](t=u, s=k))
    swap = exchange(h=lambda j, k: d(u, j) * moves(u, j, k) * rise(k), high_2=N - 1, **states)
    p.qed(outgoing, incoming, swap)
