"""Small facts about the constants of the hard MDP."""

from .settings import *

UNIT = [0 < gamma, gamma < 1]
"""The range of γ, as ``calculus`` is given it."""
high = gamma ** R(1, 2) * tau(s)


@POLICY.lemma
def signs() -> Stating:
    """The constants of (11)–(14) are positive, and no set of states is empty."""
    yield [c_m > 0, c_b1 > 0, c_b2 > 0, c_h > 0, p_ > 0, N > 0, m >= 1, n1 >= 1, n2 >= 1]
    p = yield proof
    p.know(p.have([N > 0, m >= 1, n1 >= 1, n2 >= 1], p["the partition (10) fits"]))
    p.qed(c_m, c_b1, c_b2, c_h)


@POLICY.lemma
def sizes() -> Stating:
    """(11)–(13), without a quotient."""
    for label, size, share in ("m", m, c_m), ("n1", n1, c_b1), ("n2", n2, c_b2):
        yield label, size == share * (1 - gamma) * N
    p = yield proof
    p.qed(signs, c_m, c_b1, c_b2)


@POLICY.lemma
def thresholds() -> Stating:
    """The thresholds τ_s lie below 1/2, and fall along the chain by less than the factor γ."""
    yield "range", forall(s, s >= 1, [0 < tau(s), tau(s) < R(1, 2)])
    yield "falling", forall(s, [gamma * tau(s - 1) < tau(s), tau(s) < tau(s - 1)])
    yield "r", forall(s, r(s) == gamma ** R(3, 2) * tau(s - 1))
    p = yield proof
    with p.show("range"):
        p.calculus([0 < tau(s), tau(s) < R(1, 2)], UNIT, s >= 1)
    for label in "falling", "r":
        p.calculus(label, UNIT)


@POLICY.lemma
def ladder() -> Stating:
    """The rungs between which the values of a state lie."""
    yield HALF
    rungs = [high < tau(s), tau(s) < R(1, 2), R(1, 2) <= gamma ** (2 * s), gamma ** (2 * s) < 1]
    yield forall(s, between(1, s, H), rungs)
    p = yield proof
    with p.show(""):
        p.calculus([high < tau(s), tau(s) < R(1, 2), gamma ** (2 * s) < 1], UNIT, s >= 1)
        p.calculus(gamma ** (2 * H) <= gamma ** (2 * s), UNIT, s >= 1, H >= s)


@POLICY.lemma
def shallow() -> Stating:
    """The range of the scalar steps under the hypotheses of Lemma 8."""
    yield HALF
    yield forall(s, between(3, s, H), [R("0.89") < gamma, s <= R("0.35") / (1 - gamma)])
    p = yield proof
    with p.show(""):
        half = p.have(gamma ** (2 * s) >= R(1, 2), ladder)
        logs = p.calculus(-2 * s * log(gamma) <= log(2), UNIT, s >= 3, half)
        slope = p.calculus([-log(gamma) >= 1 - gamma, log(2) < R("0.7")], UNIT)
        third = p.have(-6 * log(gamma) <= log(2), logs, slope)
        p.qed(p.calculus(R("0.89") < gamma, UNIT, third), logs, slope)
