"""The statement of Corollary 2, and its one scalar step."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, ceil, log, sqrt
from verify.arithmetic.formula import Formula
from verify.claims import Conclusions, Foil
from verify.claims.proving import integers, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, define, real
from verify.mdp import MDP
from verify.papers.reps.assumptions import RECONSTRUCTED
from verify.papers.reps.model.hypotheses import REGULAR
from verify.papers.reps.model.run import T, iterate
from verify.papers.reps.model.settings import measure
from verify.papers.reps.model.symbols import (
    J_P,
    S,
    actions,
    beta,
    eta,
    gamma,
    induced,
    optimum,
    rho,
    visitation,
)
from verify.papers.reps.runs import (
    CHANGED_INDEX,
    GROUP,
    LEAST_RUN,
    REPAIRED_RUN,
    regularised_loss,
    steps_needed,
    temptation,
    testable,
    with_tolerance,
)
from verify.papers.reps.theorem1_dual_rate.statement import KL_RUN, RAISED, kl_run
from verify.solvers.reps import KL

xi = real("xi")


@define("c''", opaque=True)
def _c_2() -> Any:
    return (1 + log(S * actions / (beta**2 * rho**4))) / eta


c_2 = _c_2()


def step_factor() -> Formula:
    """The factor that the counts of steps in Corollary 2 and Theorem 4 share."""
    return (S + 1) ** R(3, 2) * (2 + c_2) ** 2 / (1 - gamma) ** 2


def _demanded(xi: Any) -> Formula:
    return 4 * eta * step_factor() / xi


def corollary2_steps(M: MDP, eta: Real, xi: Real) -> Real:
    """The T that Corollary 2 demands."""
    return measure(_demanded(xi), M, eta)


def _least_run(M: MDP, eta: Real, xi: Real, fewer: int = 1) -> dict[Any, Any]:
    return kl_run(M, eta) | {T: ceil(corollary2_steps(M, eta, xi) / fewer)}


def _task(M: MDP, eta: Real, xi: Real) -> Any:
    return regularised_loss(M, KL(eta)), xi, corollary2_steps(M, eta, xi)


_TEMPTED = {"M": temptation(), "eta": Fraction(60), "xi": Fraction(1, 5)}


@theorem(
    "reps.corollary2",
    title="Reconstructed: accelerated REPS finds the regularised optimum",
    lead=f"(Reconstructed.) {CHANGED_INDEX}",
    setting=KL_RUN,
    bind=_least_run,
    given=testable(with_tolerance("xi"), _task),
    edges=(_TEMPTED,),
    foil=Foil("T/8000 for T", fewer=8000),
    figures=lambda: steps_needed(_task, _TEMPTED),
    reading=f"""Corollary 2 is in the main text, so it is reconstructed, not read. c″ is the sum of
    the constants of Lemmas 4 and 5, and T has the form of Corollary 7, with the power of |S| + 1
    that Theorem 4 shows. {RAISED} {REPAIRED_RUN} {RECONSTRUCTED}""",
    method=LEAST_RUN,
    cost=3,
    group=GROUP,
)
def corollary2(fewer: int = 1) -> Stating:
    yield from (*REGULAR, assume({"ξ > 0": xi > 0, "T is large": fewer * T >= _demanded(xi)}))
    yield optimum - J_P(visitation(induced(iterate(T)))) <= xi


@step(
    "reps.corollary2.step1",
    step_of="reps.corollary2",
    title="The count of steps absorbs the repair of Lemma 3",
    lead=r"""With smoothness $L\eta$, the proof needs the left side as the factor of $T$. Either
    $L = |S| + 1$ or $L = (1 + \gamma)^2 < 4$.""",
    over={"S": integers(ge=2, tex="|S|")},
)
def absorbs(S: Real) -> Conclusions:
    yield "L = |S| + 1", 2 * sqrt(2 * S) * (S + 1) <= 4 * (S + 1) ** R(3, 2)
    yield "L = 4", 8 * sqrt(2 * S) <= 4 * (S + 1) ** R(3, 2)
