"""Small facts about the constants of the hard MDP, and about any policy on it."""

from verify.arithmetic import R, log
from verify.logic import Derivation, Stating, between, forall, lemma, proof
from verify.papers.pg.model.hypotheses import EQ28, HARD_MDP, SHORT_CHAIN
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


@lemma(POLICY)
def signs() -> Stating:
    yield HARD_MDP
    yield [c_m > 0, c_b1 > 0, c_b2 > 0, c_h > 0, p_ > 0, N > 0]


@lemma(POLICY)
def sizes() -> Stating:
    """(11)–(13), without a quotient."""
    yield HARD_MDP
    yield "m", m == c_m * (1 - gamma) * N
    yield "n1", n1 == c_b1 * (1 - gamma) * N
    yield "n2", n2 == c_b2 * (1 - gamma) * N


@lemma(POLICY)
def within_28() -> Stating:
    """(28) gives the hypotheses of Lemmas 1, 8, 13 and 16."""
    yield EQ28
    yield "Lemma 1", gamma ** (2 * H) >= R(2, 3)
    yield "Lemma 8", [gamma ** (2 * H) >= R(1, 2), c_p <= R(1, 6)]
    yield "η", [eta <= (1 - gamma) / 2, eta <= (1 - gamma) / 6]


@lemma(POLICY)
def depth() -> Stating:
    """The range of the scalar steps under (28)."""
    yield EQ28
    yield "H", H < R("0.19") / (1 - gamma)
    yield "s", forall(s, s <= H, s < R("0.19") / (1 - gamma))
    yield "buffers", [c_b1 <= R(1, 79776) * c_m, 8 * c_m <= c_b2, c_b2 <= 15 * c_m]
    yield "power", forall(s, s <= H, gamma ** (2 * s) >= R(2, 3))
    yield "τ", forall(s, s <= H, tau(s) >= R("0.43"))


@lemma(POLICY)
def thresholds() -> Stating:
    yield HARD_MDP
    yield "range", forall(s, s >= 1, [0 < tau(s), tau(s) < R(1, 2)])
    yield "falling", forall(s, [gamma * tau(s - 1) < tau(s), tau(s) < tau(s - 1)])
    yield "ratio", forall(s, tau(s) == gamma ** R(2, 3) * tau(s - 1))
    yield "r", forall(s, r(s) == gamma ** R(3, 2) * tau(s - 1))


@lemma(POLICY)
def ladder() -> Stating:
    """The rungs between which the values of a state lie."""
    yield from (HARD_MDP, SHORT_CHAIN)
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
    yield from (HARD_MDP, SHORT_CHAIN)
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


@lemma(POLICY)
def at_most_one() -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    yield "V", forall(s, is_key(s), V(ANY, s) <= 1)
    yield "Q", forall([s, a], is_key(s), is_action(s, a), Q(ANY, s, a) <= 1)


@lemma(POLICY)
def visited() -> Stating:
    """No trajectory comes to a key state twice."""
    yield HARD_MDP
    yield "positive", forall(s, is_key(s), d(ANY, s) > 0)
    yield "once", forall(s, is_key(s), d(ANY, s) <= 1 - gamma)


@lemma(POLICY)
def adjoint_value() -> Stating:
    yield HARD_MDP
    excess = gamma * pi(ANY, bar(s), a1) * (V(ANY, s) - tau(s))
    yield forall(s, between(1, s, H), V(ANY, bar(s)) - gamma * tau(s) == excess)


@lemma(POLICY)
def advantages() -> Stating:
    """An advantage is the average lead over the other actions."""
    yield HARD_MDP
    yield "two", forall(s, has_two_actions(s), A(ANY, s, a0) == x1 * (Q0 - Q1))
    yield "two", forall(s, has_two_actions(s), A(ANY, s, a1) == x0 * (Q1 - Q0))
    yield "a0", forall(s, is_primary(s), A(ANY, s, a0) == x1 * (Q0 - Q1) + x2 * (Q0 - Q2))
    yield "a1", forall(s, is_primary(s), A(ANY, s, a1) == x0 * (Q1 - Q0) + x2 * (Q1 - Q2))
    yield "a2", forall(s, is_primary(s), A(ANY, s, a2) == x0 * (Q2 - Q0) + x1 * (Q2 - Q1))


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


@lemma(POLICY)
def gradient_sign() -> Stating:
    """A parameter moves the way of its advantage."""
    yield HARD_MDP
    g, lead = gradient(ANY, s, a), A(ANY, s, a)
    yield forall([s, a], is_key(s), is_action(s, a), lead >= 0, g >= 0)
    yield forall([s, a], is_key(s), is_action(s, a), lead <= 0, g <= 0)
