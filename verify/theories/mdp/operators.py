"""Sums over pairs, norms, and the linear operators P and P^π."""

from verify.logic import *
from verify.logic.library.sums import at_least_a_term, single_term
from verify.logic.vectors import dot, norm
from verify.theories.mdp.definitions import *
from verify.theories.mdp.foundation import any_mdp
from verify.theories.mdp.model import *

EACH_STATE, EACH_PAIR = {"low": 0, "high": S - 1}, {"low": 0, "high": N - 1}
"""The ends of a sum, for a lemma of the library."""


@any_mdp.lemma
def sum_over_a_state() -> Stating:
    """The sum over the pairs that belong to a state is the sum over its actions."""
    own = over_pairs(lambda i: cases(state(i) == s, x(i), 0))
    yield forall(s, own == marginal(x)(s))
    p = yield proof

    def hit(i: Formula, a: Formula) -> Formula:
        return cases(i == pair(s, a), x(i), 0)

    with p.show(""):
        by_pairs = over_pairs(lambda i: over_actions(s, lambda a: hit(i, a)))
        with p.each_term(own == by_pairs, i):
            mine = cases(state(i) == s, x(i), 0)
            only = over_actions(s, lambda a: cases(a == action(i), mine, 0))
            same = p.termwise(
                over_actions(s, lambda a: hit(i, a)) == only, p["pairs"], p["numbering"]
            )
            with p.show(implies(state(i) != s, only == 0)) as none:
                p.termwise(only == 0)
            one = single_term(f=lambda a: mine, k=action(i), low=0, high=actions(s) - 1)
            p.qed(same, none, one, p["numbering"])
        by_actions = over_actions(s, lambda a: over_pairs(lambda i: hit(i, a)))
        p.have(by_pairs == by_actions)
        p.termwise(by_actions == marginal(x)(s), single_term(f=x, k=pair(s, a), **EACH_PAIR))


@any_mdp.lemma
def sum_by_states() -> Stating:
    """A sum over the pairs is a sum over the states, and over the actions of each."""
    yield over_pairs(x) == over_states(marginal(x))
    p = yield proof
    one = single_term(f=lambda s: x(i), k=state(i), **EACH_STATE)
    by_pairs = over_pairs(lambda i: over_states(lambda s: cases(s == state(i), x(i), 0)))
    by_states = over_states(lambda s: over_pairs(lambda i: cases(s == state(i), x(i), 0)))
    p.termwise(over_pairs(x) == by_pairs, one)
    p.have(by_pairs == by_states)
    with p.each_term(by_states == over_states(marginal(x))):
        mine = over_pairs(lambda i: cases(state(i) == s, x(i), 0))
        p.qed(
            p.termwise(over_pairs(lambda i: cases(s == state(i), x(i), 0)) == mine),
            sum_over_a_state,
        )


@any_mdp.lemma
def some_pair() -> Stating:
    """There is a state-action pair."""
    yield N >= 1
    p = yield proof
    p.qed(p["pairs"](s=0, a=0), p["sizes"](s=0))


@any_mdp.lemma
def entries_within_norm() -> Stating:
    """No entry is larger than the ℓ∞ norm."""
    yield forall(v, [norm(v, "inf") >= 0, abs(v) <= norm(v, "inf")])
    yield forall(x, [norm(x, "inf") >= 0, abs(x) <= norm(x, "inf")])
    p = yield proof
    p.know(some_pair)
    with p.show(forall(v, [norm(v, "inf") >= 0, abs(v) <= norm(v, "inf")])):
        p.qed(norm(v, "inf"))
    with p.show(forall(x, [norm(x, "inf") >= 0, abs(x) <= norm(x, "inf")])):
        p.qed(norm(x, "inf"))


@any_mdp.lemma
def policies_are_distributions() -> Stating:
    """A policy gives each state a distribution over its actions."""
    yield forall(pi, [pi >= 0, marginal(pi) == 1])
    p = yield proof
    with p.show(""):
        p.qed(is_policy(pi))


_basic = any_mdp.narrowed(facts=[some_pair, entries_within_norm, policies_are_distributions])


@_basic.lemma
def moves_are_distributions() -> Stating:
    """Under a policy, each state has a distribution over the next."""
    yield forall([pi, s, s2], moves(pi, s, s2) >= 0)
    yield forall([pi, s], over_states(lambda s2: moves(pi, s, s2)) == 1)
    p = yield proof
    with p.show(forall([pi, s, s2], moves(pi, s, s2) >= 0)):
        p.qed(moves(pi, s, s2), p.termwise(over_actions(s, lambda a: pi(s, a) * P(s, a, s2)) >= 0))
    with p.show(forall([pi, s], over_states(lambda s2: moves(pi, s, s2)) == 1)):
        whole = over_actions(s, lambda a: pi(s, a) * over_states(lambda s2: P(s, a, s2)))
        each = over_states(lambda s2: over_actions(s, lambda a: pi(s, a) * P(s, a, s2)))
        p.termwise(over_states(lambda s2: moves(pi, s, s2)) == each, moves(pi, s, s2), over=s2)
        p.have(each == whole)
        p.termwise(whole == marginal(pi)(s))


with_signs = _basic.narrowed(facts=[moves_are_distributions])


@with_signs.lemma
def ahead_monotone() -> Stating:
    """P keeps order, and passes a constant through."""
    yield assume("order", v <= w + c)
    yield ahead(v) <= ahead(w) + c
    p = yield proof
    with p.show(""):
        p.termwise(ahead(v)(i) <= ahead(w)(i) + c * over_states(lambda s: P(i, s)), p["order"])


@with_signs.lemma
def ahead_within_norm() -> Stating:
    """P stretches no vector in ℓ∞."""
    yield abs(ahead(v)) <= norm(v, "inf")
    p = yield proof
    with p.show(""):
        most = norm(v, "inf") * over_states(lambda s: P(i, s))
        p.qed(p.termwise(ahead(v)(i) <= most), p.termwise(-ahead(v)(i) <= most))


@with_signs.lemma
def mean_monotone() -> Stating:
    """The mean over a policy's actions keeps order, and passes a constant through."""
    yield assume("order", x <= y + c)
    yield mean(pi, x) <= mean(pi, y) + c
    p = yield proof
    with p.show(""):
        p.termwise(mean(pi, x)(s) <= mean(pi, y)(s) + c * marginal(pi)(s), p["order"])


@with_signs.lemma
def mean_at_most() -> Stating:
    """A mean over a state's actions is at most any bound on its terms."""
    yield assume("bound", for_all_actions(x(s, a) <= v(s)))
    yield mean(pi, x) <= v
    p = yield proof
    with p.show(""):
        p.termwise(mean(pi, x)(s) <= v(s) * marginal(pi)(s), p["bound"])


@with_signs.lemma
def mean_within_norm() -> Stating:
    """The mean over a policy's actions stretches no table in ℓ∞."""
    yield abs(mean(pi, x)) <= norm(x, "inf")
    p = yield proof
    with p.show(""):
        most = norm(x, "inf") * marginal(pi)(s)
        p.qed(p.termwise(mean(pi, x)(s) <= most), p.termwise(-mean(pi, x)(s) <= most))


@with_signs.lemma
def after_at_most() -> Stating:
    """A mean over the next state is at most any bound on its terms."""
    yield assume("bound", v <= c)
    yield after(pi, v) <= c
    p = yield proof
    with p.show(""):
        whole = over_states(lambda s2: moves(pi, s, s2))
        p.termwise(after(pi, v)(s) <= c * whole, p["bound"](s=s2), over=s2)


@with_signs.lemma
def after_within() -> Stating:
    """P^π stretches no vector in ℓ∞."""
    yield assume("bound", abs(v) <= c)
    yield abs(after(pi, v)) <= c
    p = yield proof
    with p.show(""):
        up, down = (p.use(after_at_most(v=u), p["bound"]) for u in (v, -v))
        p.qed(up, down, p.termwise(after(pi, -v)(s) == -after(pi, v)(s)))


@with_signs.lemma
def one_step() -> Stating:
    """The action and then the transition make one step of the policy's chain."""
    yield mean(pi, x + gamma * ahead(v)) == mean(pi, x) + gamma * after(pi, v)
    p = yield proof
    with p.show(""):
        both = over_states(lambda s2: over_actions(s, lambda a: pi(s, a) * P(s, a, s2)) * v(s2))
        p.termwise(after(pi, v)(s) == both, moves(pi, s, s2), over=s2)
        p.have(both == mean(pi, ahead(v))(s))
        parts = mean(pi, x) + gamma * mean(pi, ahead(v))
        p.termwise(mean(pi, x + gamma * ahead(v))(s) == parts(s))


@with_signs.lemma
def maximum_principle() -> Stating:
    """A vector that exceeds γ times its next mean by at most c is at most c/(1 − γ)."""
    yield assume("step", v <= c + gamma * after(pi, v))
    yield v <= c / (1 - gamma)
    p = yield proof
    top = STATES.greatest(v)
    below = p.have(v <= top, top)
    later = p.use(after_at_most(c=top), below)
    p.qed(p.have(top <= c / (1 - gamma), p["step"], later), below)


@with_signs.lemma
def transposed() -> Stating:
    """P and P^π act on masses by their transposes."""
    yield "pairs", dot(x, ahead(v)) == dot(inflow(x), v)
    yield "states", dot(w, after(pi, v)) == dot(pushed(pi, w), v)


@with_signs.lemma
def inflow_within_norm() -> Stating:
    """The transpose of P stretches no table in ℓ1."""
    yield norm(inflow(x), 1) <= norm(x, 1)
    p = yield proof
    with p.each_term(norm(inflow(x), 1) <= over_states(inflow(abs(x))), s):
        p.qed([p.termwise(sign * inflow(x)(s) <= inflow(abs(x))(s)) for sign in (1, -1)])
    by_pairs = over_pairs(lambda i: abs(x(i)) * over_states(lambda s: P(i, s)))
    p.calc(over_states(inflow(abs(x))), prev == by_pairs, prev == norm(x, 1))


@with_signs.lemma
def marginal_at_least() -> Stating:
    """A state has no less mass than any one of its pairs."""
    yield assume("mass", lam >= 0)
    yield "pairs", forall(i, lam(i) <= marginal(lam)(state(i)))
    yield "states", marginal(lam) >= 0
    p = yield proof
    with p.show("pairs"):
        own = {"k": action(i), "low": 0, "high": actions(state(i)) - 1}
        one = at_least_a_term(f=lambda a: lam(state(i), a), **own)
        p.qed(p.use(one, p["mass"], p["numbering"]), p["numbering"])
    with p.show("states"):
        p.termwise(marginal(lam)(s) >= 0, p["mass"])
