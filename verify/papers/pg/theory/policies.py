"""Small facts about any policy on the hard MDP."""

from collections.abc import Callable

from verify.papers.pg.model import *

from .constants import UNIT, signs, thresholds
from .equations import bellman, flow, policy, value
from .settings import POLICY, POLICY_8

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


def every_action(holds: Callable[[Formula], Any]) -> Proposition:
    """It holds of each action of the key state s."""
    return all_of(holds(a0), holds(a1), implies(s >= 3, holds(a2)))


@POLICY.lemma
def averaged() -> Stating:
    """A value lies between the least and the largest Q-value."""
    below, above = (
        every_action(lambda a: Q(ANY, s, a) <= top),
        every_action(lambda a: Q(ANY, s, a) >= top),
    )
    yield "below", forall([s, top], is_key(s), below, V(ANY, s) <= top)
    yield "above", forall([s, top], is_key(s), above, V(ANY, s) >= top)
    p = yield proof
    for label in "below", "above":
        p.have(label, value, policy["sums"], policy["signs"](a=ACTIONS))


@POLICY.lemma
def floors() -> Stating:
    yield "V", forall(s, is_key(s), V(ANY, s) >= -(gamma**2))
    yield "Q", forall([s, a], is_key(s), is_action(s, a), Q(ANY, s, a) >= -(gamma**2))
    p = yield proof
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


@POLICY.lemma
def capped() -> Stating:
    """No value exceeds a bound that the leak of a₂ cannot break."""
    yield assume(top >= 1, R(1, 2) + gamma * p_ * top <= top)
    yield "V", forall(s, is_key(s), V(ANY, s) <= top)
    yield "Q", forall([s, a], is_key(s), is_action(s, a), Q(ANY, s, a) <= top)
    p = yield proof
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


@POLICY_8.lemma
def at_most_one() -> Stating:
    yield "V", forall(s, is_key(s), V(ANY, s) <= 1)
    yield "Q", forall([s, a], is_key(s), is_action(s, a), Q(ANY, s, a) <= 1)
    p = yield proof
    p.qed(p.use(capped(top=1)))


@POLICY.lemma
def visited() -> Stating:
    """No trajectory comes to a key state twice."""
    yield "positive", forall(s, is_key(s), d(ANY, s) > 0)
    yield "start", forall(s, is_key(s), d(ANY, s) >= (1 - gamma) / N)
    yield "once", forall(s, is_key(s), d(ANY, s) <= 1 - gamma)
    p = yield proof
    p.know(signs, policy["signs"])
    start = (1 - gamma) / N
    share = p.have(start > 0)
    both = [d(ANY, bar(s)) >= start, d(ANY, s) >= start]
    with p.strong_induction(forall(s, between(1, s, H), both), H - s) as least:
        later = least.hypothesis(s=[s + 1, s + 2])
        gate = p.have(both[0], share, later, flow["adjoint"])
        p.qed(gate, share, flow["primary"], flow["buffer"])
    starts = p.have("start", least(s=[s, -s]))
    positive = p.have("positive", starts, share)
    p.know(positive)

    unit = (1 + m) * start
    passing = cases(between(3, s + 1, H), p_ * d(ANY, s + 1) * pi(ANY, s + 1, a2), 0)
    with p.show(forall(s, between(1, s, H), d(ANY, s) <= unit + d(ANY, bar(s)))) as own:
        inflow = gamma * (m * start + d(ANY, bar(s)) * pi(ANY, bar(s), a1))
        sent = p.have(pi(ANY, bar(s), a1) <= 1, policy["sums"](s=bar(s)))
        most = p.have(between(0, inflow, m * start + d(ANY, bar(s))), sent, share)
        p.qed(most, flow["primary"], flow["buffer"])
    cut = forall(s, s <= H, s >= 1, d(ANY, bar(s)) + passing <= (2 * (H - s) + 1) * unit)
    with p.induction(cut, flow["adjoint"], share, downward=True) as across:
        leak = cases(between(3, s, H), p_ * d(ANY, s) * pi(ANY, s, a2), 0)
        walk = cases(between(3, s, H), d(ANY, s) * pi(ANY, s, a1), 0)
        sent = p.have([walk >= 0, walk + leak <= d(ANY, s)], policy["sums"], policy["signs"](a=a0))
        enters = p.have(
            d(ANY, bar(s - 1)) <= unit + walk + passing, flow["adjoint"](s=s - 1), share
        )
        p.qed(across.hypothesis, enters, sent, own)
    room = p.have(2 * H * unit <= 1 - gamma, p["the partition (10) fits"])
    with p.show(forall(s, between(1, s, H), [d(ANY, x) <= 1 - gamma for x in (s, bar(s))])) as once:
        most = p.have(d(ANY, bar(s)) <= (2 * H - 1) * unit, across, share)
        p.qed(most, own, room, p.have(unit > 0, share))
    p.have("once", once(s=[s, -s]))


@POLICY.lemma
def adjoint_value() -> Stating:
    excess = gamma * pi(ANY, bar(s), a1) * (V(ANY, s) - tau(s))
    yield forall(s, between(1, s, H), V(ANY, bar(s)) - gamma * tau(s) == excess)
    p = yield proof
    p.qed(bellman["adjoint"], value(s=bar(s)), policy["sums"](s=bar(s)))


@POLICY.lemma
def advantages() -> Stating:
    """An advantage is the average lead over the other actions."""
    yield "two", forall(s, has_two_actions(s), A(ANY, s, a0) == x1 * (Q0 - Q1))
    yield "two", forall(s, has_two_actions(s), A(ANY, s, a1) == x0 * (Q1 - Q0))
    yield "a0", forall(s, is_primary(s), A(ANY, s, a0) == x1 * (Q0 - Q1) + x2 * (Q0 - Q2))
    yield "a1", forall(s, is_primary(s), A(ANY, s, a1) == x0 * (Q1 - Q0) + x2 * (Q1 - Q2))
    yield "a2", forall(s, is_primary(s), A(ANY, s, a2) == x0 * (Q2 - Q0) + x1 * (Q2 - Q1))
    p = yield proof
    p.qed(value, policy["sums"])


@POLICY.lemma
def gradients() -> Stating:
    """(9b), with the advantage written out."""
    g0, g1, g2 = (gradient(ANY, s, action) for action in ACTIONS)
    w = d(ANY, s) / (1 - gamma)
    yield "two", forall(s, has_two_actions(s), [g1 == w * x0 * x1 * (Q1 - Q0), g0 == -g1])
    yield "a0", forall(s, is_primary(s), g0 == w * x0 * (x1 * (Q0 - Q1) + x2 * (Q0 - Q2)))
    yield "a1", forall(s, is_primary(s), g1 == w * x1 * (x0 * (Q1 - Q0) + x2 * (Q1 - Q2)))
    yield "a2", forall(s, is_primary(s), g2 == w * x2 * (x0 * (Q2 - Q0) + x1 * (Q2 - Q1)))
    yield "sum", forall(s, is_primary(s), g0 + g1 + g2 == 0)
    p = yield proof
    p.have("two", advantages["two"], gradient(ANY, s, a0), gradient(ANY, s, a1))
    for label, action in zip(("a0", "a1", "a2"), ACTIONS):
        p.have(label, advantages[label], gradient(ANY, s, action))
    p.have("sum", value, policy["sums"], [gradient(ANY, s, action) for action in ACTIONS])


@POLICY.lemma
def gradient_sign() -> Stating:
    """A parameter moves the way of its advantage."""
    g, lead = gradient(ANY, s, a), A(ANY, s, a)
    alike = [implies(lead >= 0, g >= 0), implies(lead <= 0, g <= 0)]
    yield forall([s, a], is_key(s), is_action(s, a), alike)
    p = yield proof
    p.qed(gradient(ANY, s, a), policy["signs"], visited["positive"])
