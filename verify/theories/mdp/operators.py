"""Sums over pairs, norms, and the linear operators P and P^π."""

from verify.logic.library.sums import at_least_a_term, exchange, single_term
from verify.logic.vectors import norm
from verify.theories.mdp.foundation import *

EACH_STATE, EACH_PAIR = {"low": 0, "high": S - 1}, {"low": 0, "high": N - 1}
"""The ends of a sum, for a lemma of the library."""
_LEAVING = over_states(lambda s2: moves(pi, s, s2))


def each_action(s: Term) -> dict[str, Term]:
    """The same, for a sum over the actions of a state."""
    return {"low": 0, "high": actions(s) - 1}


def _swap(term: Callable[[Formula, Formula], Term], rows: Formula, columns: Formula) -> Any:
    return exchange(h=term, low=0, high=rows - 1, low_2=0, high_2=columns - 1)


@any_mdp.lemma
def sum_over_a_state() -> Stating:
    """The sum over the pairs that belong to a state is the sum over its actions."""
    own = over_pairs(lambda i: cases(state(i) == s, x(i), 0))
    yield forall(s, own == marginal(x)(s))
    p = yield proof
    mine, hit = cases(state(i) == s, x(i), 0), cases(i == pair(s, a), x(i), 0)
    hits, place = total(a, 0, actions(s) - 1, hit), cases(state(i) == s, action(i), 0)
    with p.show(""):
        with p.each_term(own == total(i, 0, N - 1, hits), i) as by_pairs:
            only = over_actions(s, lambda a: cases(a == place, mine, 0))
            one = single_term(f=lambda a: mine, k=place, **each_action(s))
            p.qed(p.termwise(hits == only, p["pairs"], p["numbering"]), one, p["numbering"])
        by_actions = total(a, 0, actions(s) - 1, total(i, 0, N - 1, hit))
        each = p.termwise(by_actions == marginal(x)(s), single_term(f=x, k=pair(s, a), **EACH_PAIR))
        p.qed(by_pairs, each, _swap(lambda i, a: cases(i == pair(s, a), x(i), 0), N, actions(s)))


@any_mdp.lemma
def sum_by_states() -> Stating:
    """A sum over the pairs is a sum over the states, and over the actions of each."""
    yield over_pairs(x) == over_states(marginal(x))
    p = yield proof
    mine, hit = cases(state(i) == s, x(i), 0), cases(s == state(i), x(i), 0)
    one = single_term(f=lambda s: x(i), k=state(i), **EACH_STATE)
    hits, mines = (total(i, 0, N - 1, total(s, 0, S - 1, term)) for term in (hit, mine))
    by_states = total(s, 0, S - 1, total(i, 0, N - 1, mine))
    by_pairs = p.termwise(over_pairs(x) == hits, one), p.termwise(hits == mines, over=[i, s])
    each = p.termwise(by_states == over_states(marginal(x)), sum_over_a_state)
    p.qed(by_pairs, each, _swap(lambda i, s: cases(state(i) == s, x(i), 0), N, S))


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
    p.qed(norm(v, "inf"), norm(x, "inf"))


@any_mdp.lemma
def policies_are_distributions() -> Stating:
    """A policy gives each state a distribution over its actions."""
    yield forall(pi, [pi >= 0, marginal(pi) == 1])
    p = yield proof
    p.qed(is_policy(pi))


_basic = any_mdp.narrowed(facts=[some_pair, entries_within_norm, policies_are_distributions])


@_basic.lemma
def moves_are_distributions() -> Stating:
    """Under a policy, each state has a distribution over the next."""
    yield forall([pi, s, s2], moves(pi, s, s2) >= 0)
    yield forall([pi, s], _LEAVING == 1)
    p = yield proof
    chance = over_actions(s, lambda a: pi(s, a) * P(s, a, s2))
    with p.show(forall([pi, s, s2], moves(pi, s, s2) >= 0)):
        p.qed(moves(pi, s, s2), p.termwise(chance >= 0))
    with p.show(forall([pi, s], _LEAVING == 1)):
        whole = over_actions(s, lambda a: pi(s, a) * over_states(lambda s2: P(s, a, s2)))
        p.termwise(_LEAVING == total(s2, 0, S - 1, chance), moves(pi, s, s2), over=s2)
        p.have(total(s2, 0, S - 1, chance) == whole)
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
    most = norm(v, "inf") * over_states(lambda s: P(i, s))
    with p.show(""):
        p.qed([p.termwise(sign * ahead(v)(i) <= most) for sign in (1, -1)])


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
        p.qed([p.termwise(k * mean(pi, x)(s) <= norm(x, "inf") * marginal(pi)(s)) for k in (1, -1)])


@with_signs.lemma
def after_at_most() -> Stating:
    """A mean over the next state is at most any bound on its terms."""
    yield assume("bound", v <= c)
    yield after(pi, v) <= c
    p = yield proof
    with p.show(""):
        p.termwise(after(pi, v)(s) <= c * _LEAVING, p["bound"](s=s2), over=s2)


@with_signs.lemma
def after_within() -> Stating:
    """P^π stretches no vector in ℓ∞."""
    yield assume("bound", abs(v) <= c)
    yield abs(after(pi, v)) <= c
    p = yield proof
    with p.show(""):
        sides = (sign * after(pi, v)(s) <= c * _LEAVING for sign in (1, -1))
        p.qed([p.termwise(side, p["bound"](s=s2), over=s2) for side in sides])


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
    below = p.have(v <= (top := STATES.greatest(v)), top)
    p.qed(p.have(top <= c / (1 - gamma), p["step"], p.use(after_at_most(c=top), below)), below)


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
    p.qed(p.have(over_states(inflow(abs(x))) == by_pairs), p.termwise(by_pairs == norm(x, 1)))


@with_signs.lemma
def marginal_at_least() -> Stating:
    """A state has no less mass than any one of its pairs."""
    yield assume("mass", lam >= 0)
    yield "pairs", forall(i, lam(i) <= marginal(lam)(state(i)))
    yield "states", marginal(lam) >= 0
    p = yield proof
    with p.show("pairs"):
        one = at_least_a_term(f=lambda a: lam(state(i), a), k=action(i), **each_action(state(i)))
        p.qed(p.use(one, p["mass"], p["numbering"]), p["numbering"])
    p.have("states", p["mass"])
