"""Appendix B.2.7: the proof of Lemma 13."""

from fractions import Fraction

from verify.arithmetic import Number, R, Real, chain, equal, exp
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.proving import reals, step
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a0, a1
from verify.papers.pg.instances.one_step import (
    BOUNDED,
    SMALL,
    SMALL_P,
    SMALL_P_MODELS,
    after,
    before,
    logit_table,
    one_step,
)
from verify.papers.pg.lemma13_action_order.statement import OVERTAKEN, SHORT_STEP, trailing

_A0_AHEAD = {
    **SHORT_STEP,
    "a₁ was less likely": lambda theta, s: theta[s][a1] <= theta[s][a0],
    "a₁ is worse": lambda M, eta, theta, s: (Q := after(M, eta, theta).Q[s])[a1] <= Q[a0],
}
_AHEAD = r"""If $Q^{(t)}(s,a_1) \le Q^{(t)}(s,a_0)$, $\pi^{(t-1)}(a_1|s) \le \pi^{(t-1)}(a_0|s)$ and
    $0 < \eta \le (1-\gamma)/2$, then """


@claim(
    "pg.eq85",
    step_of="pg.lemma13",
    title="How far one step can close the gap between two parameters",
    statement=_AHEAD
    + r"""with all of the right side at step $t-1$ and state $s$,
    $$\theta^{(t)}_1 - \theta^{(t)}_0 \le \theta_1 - \theta_0
    + (\pi_0 - \pi_1) \Big|\frac{\eta\, d\, A_0}{1-\gamma}\Big|.$$""",
    given=trailing(a1),
    hypotheses=_A0_AHEAD,
    foil=Foil("no condition on the Q-values", without=["a₁ is worse"]),
    edges=[OVERTAKEN],
    cost=4,
)
def eq85(M: HardMDP, eta: Real, theta: Table, s: int) -> Conclusions:
    old, new = one_step(M, eta, theta)
    e, pi = old.evaluation, old.evaluation.pi[s]
    closed = new.theta[s][a1] - new.theta[s][a0] - (theta[s][a1] - theta[s][a0])
    pull = eta / (1 - M.gamma) * e.d[s] * e.A[s][a0]
    yield "A(s, a₀) for A(s, a₁)", closed <= (pi[a1] - pi[a0]) * pull
    yield "(85)", closed <= (pi[a0] - pi[a1]) * abs(pull)


@claim(
    "pg.eq86",
    step_of="pg.lemma13",
    title="A short step has a weight of at most 1",
    statement=r"""If $0 < \eta \le (1-\gamma)/2$, then $|A(s,a_0)| \le 2$ and
    $$\Big|\frac{\eta}{1-\gamma} d(s) A(s,a_0)\Big| \le \frac{2\eta}{1-\gamma} \le 1.$$""",
    given=trailing(a1, models=SMALL_P_MODELS),
    hypotheses={**SHORT_STEP, **SMALL_P},
    foil=Foil("1.4 for the 2 in (86)", C=R("1.4")),
    edges=[{**OVERTAKEN, "theta": logit_table(SMALL, {2: (9, 0), -2: (0, 9), 3: (0, 9, 0)})}],
    reading=BOUNDED,
    equations=("87",),
    cost=4,
)
def eq86(M: HardMDP, eta: Real, theta: Table, s: int, C: Number = 2) -> Conclusions:
    e, weight = before(M, theta), eta / (1 - M.gamma)
    yield "(86)", abs(e.A[s][a0]) <= C
    yield "(87)", chain(abs(weight * e.d[s] * e.A[s][a0]), 2 * weight, 1)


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
        kind="slip",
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


@claim(
    "pg.eq89",
    step_of="pg.lemma13",
    title="The better and likelier action stays likelier",
    statement=_AHEAD + r"$\pi^{(t)}(a_1|s) \le \pi^{(t)}(a_0|s)$.",
    given=trailing(a1),
    hypotheses=_A0_AHEAD,
    foil=Foil("no condition on the Q-values", without=["a₁ is worse"]),
    edges=[OVERTAKEN],
    uses=("pg.eq88",),
    cost=4,
)
def eq89(M: HardMDP, eta: Real, theta: Table, s: int) -> Conclusions:
    pi = after(M, eta, theta).pi[s]
    yield pi[a1] <= pi[a0]
