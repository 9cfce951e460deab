"""Small facts about any policy on the hard MDP."""

from collections.abc import Callable
from typing import Any

from verify.arithmetic import R
from verify.arithmetic.formula import Formula, Proposition
from verify.logic import (
    Derivation,
    Stating,
    all_of,
    assume,
    between,
    cases,
    forall,
    implies,
    lemma,
    proof,
    real,
)
from verify.papers.pg.model.axioms import bellman, policy, value
from verify.papers.pg.model.constants import UNIT, high, thresholds
from verify.papers.pg.model.hypotheses import HARD_MDP, SHORT_CHAIN
from verify.papers.pg.model.parameters import H, N, gamma, p_, r, tau
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import (
    ACTIONS,
    a,
    a0,
    a1,
    a2,
    bar,
    has_two_actions,
    is_action,
    is_key,
    is_primary,
    s,
)
from verify.papers.pg.model.symbols import ANY, A, Q, V, d, gradient, pi

x0, x1, x2 = (pi(ANY, s, action) for action in ACTIONS)
Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)


def rank(row: Formula) -> Formula:
    """Orders the key states 1, 1̄, 2, 2̄, …, so that every action leads to an earlier one.

    A state's optimal value is γ to this power.
    """
    return cases(row > 0, 2 * row, 1 - 2 * row)


RANK = rank(s)
SUCCESSORS = [-s, bar(s - 1), bar(s - 2)]
"""The rows to which an adjoint or primary row s may lead."""
top = real("top")


@lemma(POLICY)
def ceilings() -> Stating:
    """No policy beats the one that always walks. It is proved along with Lemma 8 (i)."""
    yield from (HARD_MDP, SHORT_CHAIN)
    best = [V(ANY, s) <= gamma ** (2 * s), V(ANY, bar(s)) <= gamma ** (2 * s + 1)]
    yield "values", forall(s, between(1, s, H), best)
    yield "actions", forall(s, between(3, s, H), [Q0 < high, Q1 <= gamma ** (2 * s), Q2 < high])


def every_action(holds: Callable[[Formula], Any]) -> Proposition:
    """It holds of each action of the key state s."""
    return all_of(holds(a0), holds(a1), implies(s >= 3, holds(a2)))


@lemma(POLICY)
def averaged() -> Stating:
    """A value lies between the least and the largest Q-value."""
    yield HARD_MDP
    below, above = (
        every_action(lambda a: Q(ANY, s, a) <= top),
        every_action(lambda a: Q(ANY, s, a) >= top),
    )
    yield "below", forall([s, top], is_key(s), below, V(ANY, s) <= top)
    yield "above", forall([s, top], is_key(s), above, V(ANY, s) >= top)


@proof(averaged)
def _(p: Derivation) -> None:
    for label in "below", "above":
        p.have(label, value, policy["sums"], policy["signs"](a=ACTIONS))


@lemma(POLICY)
def floors() -> Stating:
    yield HARD_MDP
    yield "V", forall(s, is_key(s), V(ANY, s) >= -(gamma**2))
    yield "Q", forall([s, a], is_key(s), is_action(s, a), Q(ANY, s, a) >= -(gamma**2))


@proof(floors)
def _(p: Derivation) -> None:
    least = -(gamma**2)
    actions = every_action(lambda a: Q(ANY, s, a) >= least)
    with p.strong_induction(forall(s, is_key(s), [V(ANY, s) >= least, actions]), RANK) as each:
        earlier = each.hypothesis(s=SUCCESSORS)
        with p.show(implies(between(1, s, 2), actions)) as buffer:
            p.qed(p.calculus(gamma ** (2 * s) <= gamma**2, UNIT, s >= 1), bellman["buffer"])
        adjoint = p.have(implies(s < 0, actions), bellman["adjoint"](s=-s), each.hypothesis(s=-s))
        with p.show(implies(s >= 3, actions)) as primary:
            gates = p.have([V(ANY, bar(s - j)) >= least for j in (1, 2)], earlier)
            leak = p.have(gamma * p_ * V(ANY, bar(s - 2)) >= least, gates)
            p.qed(gates, leak, bellman["primary"])
        p.qed(p.have(actions, buffer, adjoint, primary), averaged["above"](top=least))
    p.qed(each)


@lemma(POLICY)
def capped() -> Stating:
    """No value exceeds a bound that the leak of a₂ cannot break."""
    yield from (HARD_MDP, assume(top >= 1, R(1, 2) + gamma * p_ * top <= top))
    yield "V", forall(s, is_key(s), V(ANY, s) <= top)
    yield "Q", forall([s, a], is_key(s), is_action(s, a), Q(ANY, s, a) <= top)


@proof(capped)
def _(p: Derivation) -> None:
    p.know(thresholds["range"])
    actions = every_action(lambda a: Q(ANY, s, a) <= top)
    with p.strong_induction(forall(s, is_key(s), [V(ANY, s) <= top, actions]), RANK) as each:
        earlier = each.hypothesis(s=SUCCESSORS)
        with p.show(implies(between(1, s, 2), actions)) as buffer:
            p.qed(p.calculus(gamma ** (2 * s) <= 1, UNIT, s >= 1), bellman["buffer"])
        adjoint = p.have(implies(s < 0, actions), bellman["adjoint"](s=-s), each.hypothesis(s=-s))
        with p.show(implies(s >= 3, actions)) as primary:
            gates = p.have([V(ANY, bar(s - j)) <= top for j in (1, 2)], earlier)
            leak = p.have(gamma * p_ * V(ANY, bar(s - 2)) <= top - R(1, 2), gates)
            bonus = p.have(gamma**2 * p_ * tau(s - 2) <= R(1, 2))
            reward = p.calculus(r(s) <= R(1, 2), UNIT, s >= 3)
            p.qed(gates, leak, bonus, reward, bellman["primary"])
        p.qed(p.have(actions, buffer, adjoint, primary), averaged["below"])
    p.qed(each)


@lemma(POLICY)
def at_most_one() -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    yield "V", forall(s, is_key(s), V(ANY, s) <= 1)
    yield "Q", forall([s, a], is_key(s), is_action(s, a), Q(ANY, s, a) <= 1)


@proof(at_most_one)
def _(p: Derivation) -> None:
    p.qed(p.use(capped(top=1)))


@lemma(POLICY)
def visited() -> Stating:
    """No trajectory comes to a key state twice."""
    yield HARD_MDP
    yield "positive", forall(s, is_key(s), d(ANY, s) > 0)
    yield "start", forall(s, is_key(s), d(ANY, s) >= (1 - gamma) / N)
    yield "once", forall(s, is_key(s), d(ANY, s) <= 1 - gamma)


@lemma(POLICY)
def adjoint_value() -> Stating:
    yield HARD_MDP
    excess = gamma * pi(ANY, bar(s), a1) * (V(ANY, s) - tau(s))
    yield forall(s, between(1, s, H), V(ANY, bar(s)) - gamma * tau(s) == excess)


@proof(adjoint_value)
def _(p: Derivation) -> None:
    with p.show(""):
        p.qed(bellman["adjoint"], value(s=bar(s)), policy["sums"](s=bar(s)))


@lemma(POLICY)
def advantages() -> Stating:
    """An advantage is the average lead over the other actions."""
    yield HARD_MDP
    yield "two", forall(s, has_two_actions(s), A(ANY, s, a0) == x1 * (Q0 - Q1))
    yield "two", forall(s, has_two_actions(s), A(ANY, s, a1) == x0 * (Q1 - Q0))
    yield "a0", forall(s, is_primary(s), A(ANY, s, a0) == x1 * (Q0 - Q1) + x2 * (Q0 - Q2))
    yield "a1", forall(s, is_primary(s), A(ANY, s, a1) == x0 * (Q1 - Q0) + x2 * (Q1 - Q2))
    yield "a2", forall(s, is_primary(s), A(ANY, s, a2) == x0 * (Q2 - Q0) + x1 * (Q2 - Q1))


@proof(advantages)
def _(p: Derivation) -> None:
    p.qed(value, policy["sums"])


@lemma(POLICY)
def gradients() -> Stating:
    """(9b), with the advantage written out."""
    yield HARD_MDP
    g0, g1, g2 = (gradient(ANY, s, action) for action in ACTIONS)
    w = d(ANY, s) / (1 - gamma)
    yield "two", forall(s, has_two_actions(s), [g1 == w * x0 * x1 * (Q1 - Q0), g0 == -g1])
    yield "a0", forall(s, is_primary(s), g0 == w * x0 * (x1 * (Q0 - Q1) + x2 * (Q0 - Q2)))
    yield "a1", forall(s, is_primary(s), g1 == w * x1 * (x0 * (Q1 - Q0) + x2 * (Q1 - Q2)))
    yield "a2", forall(s, is_primary(s), g2 == w * x2 * (x0 * (Q2 - Q0) + x1 * (Q2 - Q1)))
    yield "sum", forall(s, is_primary(s), g0 + g1 + g2 == 0)


@proof(gradients)
def _(p: Derivation) -> None:
    with p.show("two"):
        p.qed(advantages["two"], gradient(ANY, s, a0), gradient(ANY, s, a1))
    for label, action in zip(("a0", "a1", "a2"), ACTIONS):
        with p.show(label):
            p.qed(advantages[label], gradient(ANY, s, action))
    with p.show("sum"):
        p.qed(value, policy["sums"], [gradient(ANY, s, action) for action in ACTIONS])


@lemma(POLICY)
def gradient_sign() -> Stating:
    """A parameter moves the way of its advantage."""
    yield HARD_MDP
    g, lead = gradient(ANY, s, a), A(ANY, s, a)
    alike = [implies(lead >= 0, g >= 0), implies(lead <= 0, g <= 0)]
    yield forall([s, a], is_key(s), is_action(s, a), alike)


@proof(gradient_sign)
def _(p: Derivation) -> None:
    with p.show(""):
        p.qed(gradient(ANY, s, a), policy["signs"], visited["positive"])
