"""Appendix B.2.7: the proof of Lemma 13."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, chain, equal, exp
from verify.claims import Conclusions, Erratum, Foil
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between
from verify.mdp import hard
from verify.papers.pg.instances.one_step import BOUNDED, SMALL, SMALL_P_MODELS, logit_table
from verify.papers.pg.lemma13_action_order.statement import (
    OVERTAKEN,
    SHORT_STEP,
    behind_a0,
    trailing,
)
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.parameters import H, c_p, eta, gamma
from verify.papers.pg.model.settings import ASCENT
from verify.papers.pg.model.states import a0, a1, s
from verify.papers.pg.model.symbols import A, d, pi, t, theta

_A1_BEHIND: dict[str, Any] = {
    "step_of": "pg.lemma13",
    "setting": ASCENT,
    "given": trailing(hard.a1),
    "foil": Foil("no condition on the Q-values", without=["it is worse than a₀"]),
    "edges": [OVERTAKEN],
    "cost": 4,
}


@theorem("pg.eq85", title="How far one step can close the gap between two parameters", **_A1_BEHIND)
def eq85() -> Stating:
    yield from behind_a0(between(3, s, H), s, a1)
    new, old = (theta(when, s, a1) - theta(when, s, a0) for when in (t, t - 1))
    pull = eta / (1 - gamma) * d(t - 1, s) * A(t - 1, s, a0)
    yield "(85)", new <= old + (pi(t - 1, s, a0) - pi(t - 1, s, a1)) * abs(pull)


@theorem(
    "pg.eq86",
    step_of="pg.lemma13",
    title="A short step has a weight of at most 1",
    setting=ASCENT,
    given=trailing(hard.a1, models=SMALL_P_MODELS),
    foil=Foil("1.4 for the 2 in (86)", C=R("1.4")),
    edges=[{**OVERTAKEN, "theta": logit_table(SMALL, {2: (9, 0), -2: (0, 9), 3: (0, 9, 0)})}],
    reading=BOUNDED,
    equations=("87",),
    cost=4,
)
def eq86(C: Real | int = 2) -> Stating:
    yield from (HARD_MDP, SHORT_STEP, assume(c_p <= R(1, 6), between(3, s, H), t >= 1))
    lead, weight = A(t - 1, s, a0), eta / (1 - gamma)
    yield "(86)", abs(lead) <= C
    yield "(87)", [abs(weight * d(t - 1, s) * lead) <= 2 * weight, 2 * weight <= 1]


_GAP = {"x": reals(ge=0), "z": reals(ge=0)}
_SYMBOLS = r"""Here $x = \theta(s,a_0) - \theta(s,a_1)$, and $z = \pi(a_2|s)/\pi(a_1|s)$, or 0 if
    there is no $a_2$, so that $\pi(a_0|s) - \pi(a_1|s) = (e^x - 1)/(e^x + 1 + z)$."""


@step(
    "pg.lemma13.step1",
    step_of="pg.lemma13",
    title="Probabilities differ by less than parameters",
    lead=_SYMBOLS,
    over=_GAP,
)
def probability_gap(x: Real, z: Real) -> Conclusions:
    return chain((exp(x) - 1) / (exp(x) + 1 + z), (exp(x) - 1) / (exp(x) + 1), x)


@step(
    "pg.eq88",
    step_of="pg.lemma13",
    title="The gap cannot change sign",
    lead=_SYMBOLS,
    over=_GAP,
    erratum=Erratum(
        {"x": Fraction(1), "z": Fraction(1)},
        "The second brace is subtracted where it should be added. As printed, the middle term is "
        "−2x, which is below the first term and is not 0.",
        "The lines after (88) prove the version with the plus sign, and Lemma 13 is not affected.",
        severity="slip",
    ),
    uses=("pg.eq85", "pg.eq86", "pg.lemma13.step1"),
)
def eq88(x: Real, z: Real) -> Conclusions:
    yield -x + (exp(x) - 1) / (exp(x) + 1 + z) <= -x - x
    yield equal(-x - x, 0)


def _with_plus(x: Real, z: Real) -> Conclusions:
    yield -x + (exp(x) - 1) / (exp(x) + 1 + z) <= -x + x
    yield equal(-x + x, 0)


eq88_repaired = eq88.repaired(conclusions=_with_plus)


@theorem("pg.eq89", title="The better and likelier action stays likelier", **_A1_BEHIND)
def eq89() -> Stating:
    yield from behind_a0(between(3, s, H), s, a1)
    yield pi(t, s, a1) <= pi(t, s, a0)
