"""Small facts about the constants of the hard MDP, and about any policy on it."""

from collections.abc import Callable
from typing import Any

from verify.arithmetic import R, log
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
from verify.papers.pg.model.hypotheses import EQ28, HALF, HARD_MDP, SHORT_CHAIN
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.symbols import (
    ACTIONS,
    ANY,
    A,
    H,
    N,
    Q,
    V,
    a,
    a0,
    a1,
    a2,
    bar,
    c_b1,
    c_b2,
    c_h,
    c_m,
    c_p,
    d,
    eta,
    gamma,
    gradient,
    has_two_actions,
    is_action,
    is_key,
    is_primary,
    m,
    n1,
    n2,
    p_,
    pi,
    r,
    s,
    tau,
)

UNIT = [0 < gamma, gamma < 1]
"""The range of γ, as ``calculus`` is given it."""
x0, x1, x2 = (pi(ANY, s, action) for action in ACTIONS)
Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)
high = gamma ** R(1, 2) * tau(s)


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
def signs() -> Stating:
    yield HARD_MDP
    yield [c_m > 0, c_b1 > 0, c_b2 > 0, c_h > 0, p_ > 0, N > 0, m >= 1, n1 >= 1, n2 >= 1]


@proof(signs)
def _(p: Derivation) -> None:
    p.know(p.have([N > 0, m >= 1, n1 >= 1, n2 >= 1], p["the partition (10) fits"]))
    p.qed(c_m, c_b1, c_b2, c_h)


@lemma(POLICY)
def sizes() -> Stating:
    """(11)–(13), without a quotient."""
    yield HARD_MDP
    yield "m", m == c_m * (1 - gamma) * N
    yield "n1", n1 == c_b1 * (1 - gamma) * N
    yield "n2", n2 == c_b2 * (1 - gamma) * N


@proof(sizes)
def _(p: Derivation) -> None:
    p.know(signs)
    for label, share in ("m", c_m), ("n1", c_b1), ("n2", c_b2):
        p.have(label, share)


@lemma(POLICY)
def within_28() -> Stating:
    """(28) gives the hypotheses of Lemmas 1, 8, 13 and 16."""
    yield EQ28
    yield "Lemma 1", gamma ** (2 * H) >= R(2, 3)
    yield "Lemma 8", [gamma ** (2 * H) >= R(1, 2), c_p <= R(1, 6)]
    yield "η", [eta <= (1 - gamma) / 2, eta <= (1 - gamma) / 6]


@proof(within_28)
def _(p: Derivation) -> None:
    short = p.have(H < R("0.19") / (1 - gamma), c_h)
    power = p.calculus(gamma ** (2 * H) >= R(2, 3), R("0.96") < gamma, gamma < 1, H >= 3, short)
    p.qed(power)


@lemma(POLICY)
def depth() -> Stating:
    """The range of the scalar steps under (28)."""
    yield EQ28
    yield "H", H < R("0.19") / (1 - gamma)
    yield "s", forall(s, s <= H, s < R("0.19") / (1 - gamma))
    yield "buffers", [c_b1 <= R(1, 79776) * c_m, 8 * c_m <= c_b2, c_b2 <= 15 * c_m]
    yield "power", forall(s, s <= H, gamma ** (2 * s) >= R(2, 3))
    yield "τ", forall(s, s <= H, tau(s) >= R("0.43"))


@proof(depth)
def _(p: Derivation) -> None:
    p.know(signs)
    p.have("s", p.have("H", c_h))
    p.have("buffers")
    with p.show("power") as powers:
        p.qed(p.calculus(gamma ** (2 * H) <= gamma ** (2 * s), UNIT, s <= H), within_28)
    with p.show("τ"):
        y = gamma ** (R(2, 3) * s)
        p.qed(p.calculus(y**3 == gamma ** (2 * s), UNIT), powers)


@lemma(POLICY)
def thresholds() -> Stating:
    yield HARD_MDP
    yield "range", forall(s, s >= 1, [0 < tau(s), tau(s) < R(1, 2)])
    yield "falling", forall(s, [gamma * tau(s - 1) < tau(s), tau(s) < tau(s - 1)])
    yield "ratio", forall(s, tau(s) == gamma ** R(2, 3) * tau(s - 1))
    yield "r", forall(s, r(s) == gamma ** R(3, 2) * tau(s - 1))


@proof(thresholds)
def _(p: Derivation) -> None:
    with p.show("range"):
        p.calculus([0 < tau(s), tau(s) < R(1, 2)], UNIT, s >= 1)
    for label in "falling", "ratio", "r":
        with p.show(label) as fact:
            p.calculus(fact.goal, UNIT)


@lemma(POLICY)
def ladder() -> Stating:
    """The rungs between which the values of a state lie."""
    yield from (HARD_MDP, HALF)
    rungs = [high < tau(s), tau(s) < R(1, 2), R(1, 2) <= gamma ** (2 * s), gamma ** (2 * s) < 1]
    yield forall(s, between(1, s, H), rungs)


@proof(ladder)
def _(p: Derivation) -> None:
    with p.show(""):
        below = p.calculus([high < tau(s), tau(s) < R(1, 2), gamma ** (2 * s) < 1], UNIT, s >= 1)
        deeper = p.calculus(gamma ** (2 * H) <= gamma ** (2 * s), UNIT, s >= 1, H >= s)
        p.qed(below, deeper)


@lemma(POLICY)
def shallow() -> Stating:
    """The range of the scalar steps under the hypotheses of Lemma 8."""
    yield from (HARD_MDP, HALF)
    yield forall(s, between(3, s, H), [R("0.89") < gamma, s <= R("0.35") / (1 - gamma)])


@proof(shallow)
def _(p: Derivation) -> None:
    with p.show(""):
        half = p.have(gamma ** (2 * s) >= R(1, 2), ladder)
        logs = p.calculus(-2 * s * log(gamma) <= log(2), UNIT, s >= 3, half)
        slope = p.calculus([-log(gamma) >= 1 - gamma, log(2) < R("0.7")], UNIT)
        third = p.have(-6 * log(gamma) <= log(2), logs, slope)
        p.qed(p.calculus(R("0.89") < gamma, UNIT, third), logs, slope)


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
