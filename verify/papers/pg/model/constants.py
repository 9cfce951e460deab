"""Small facts about the constants of the hard MDP."""

from verify.arithmetic import R, log
from verify.logic import Derivation, Stating, between, forall, lemma, proof
from verify.papers.pg.model.hypotheses import EQ28, HALF, HARD_MDP
from verify.papers.pg.model.parameters import (
    H,
    N,
    c_b1,
    c_b2,
    c_h,
    c_m,
    c_p,
    eta,
    gamma,
    m,
    n1,
    n2,
    p_,
    r,
    tau,
)
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import s

UNIT = [0 < gamma, gamma < 1]
"""The range of γ, as ``calculus`` is given it."""
high = gamma ** R(1, 2) * tau(s)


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
