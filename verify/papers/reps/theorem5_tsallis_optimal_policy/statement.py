"""The statement of Theorem 5."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Real, ceil
from verify.arithmetic.formula import Formula
from verify.claims import Foil
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, define, real
from verify.mdp import MDP
from verify.papers.reps.corollary7_tsallis_optimum.statement import moderate_alphas, step_count
from verify.papers.reps.lemma24_tsallis_dual_rate import READING, RUN, tsallis_run
from verify.papers.reps.model.hypotheses import A1, A2, A3
from verify.papers.reps.model.run import T, iterate
from verify.papers.reps.model.symbols import beta, eta, induced, pi_best, reward, visitation
from verify.papers.reps.model.tsallis import RANGE, alpha, measured
from verify.papers.reps.runs import (
    CHANGED_INDEX,
    EPSILON_OPTIMAL,
    GROUP,
    LEAST_RUN,
    hundredths,
    reward_loss,
    steps_needed,
    temptation,
    testable,
)
from verify.solvers.reps import Tsallis

epsilon = real("epsilon")


@define(r"\eta_{#1}", epsilon, opaque=True)
def chosen_eta(epsilon: Any) -> Any:
    return 2 / ((alpha - 1) * epsilon * beta**alpha)


def _demanded(epsilon: Any) -> Formula:
    return step_count(8, (alpha - 1) * beta**alpha * epsilon**2)


def theorem5_settings(M: MDP, alpha: Real, epsilon: Real) -> tuple[Tsallis, Real]:
    """The regulariser, with its η, and the T of Theorem 5."""
    eta = measured(chosen_eta(epsilon), M, 1, alpha)
    return Tsallis(eta, alpha), measured(_demanded(epsilon), M, eta, alpha).upper


def _task(M: MDP, alpha: Real, epsilon: Real) -> Any:
    F, demanded = theorem5_settings(M, alpha, epsilon)
    return reward_loss(M, F), epsilon, demanded


def _least_run(M: MDP, alpha: Real, epsilon: Real, fewer: int = 1) -> dict[Any, Any]:
    F, demanded = theorem5_settings(M, alpha, epsilon)
    # Only one and the same enclosure is known to equal itself.
    return tsallis_run(M, F.eta, alpha) | {chosen_eta: lambda _: F.eta, T: ceil(demanded / fewer)}


_TOLERANCES = st.fixed_dictionaries({"alpha": moderate_alphas(), "epsilon": hundredths(12, 28)})
_TEMPTED = {"M": temptation(), "alpha": Fraction(2), "epsilon": Fraction(3, 20)}


@theorem(
    "reps.theorem5",
    title="Accelerated Tsallis REPS finds an ε-optimal policy",
    lead=CHANGED_INDEX,
    setting=RUN,
    bind=_least_run,
    given=testable(_TOLERANCES, _task),
    edges=(_TEMPTED,),
    figures=lambda: steps_needed(_task, _TEMPTED),
    foil=Foil("T/1000 for T", fewer=1000),
    reading=f"{EPSILON_OPTIMAL} {READING}",
    method=f"{LEAST_RUN} α is at least 5/4.",
    cost=3,
    group=GROUP,
)
def theorem5(fewer: int = 1) -> Stating:
    yield from (A1, A2, A3, RANGE)
    yield assume(
        {
            "ε > 0": epsilon > 0,
            "the choice of η": eta == chosen_eta(epsilon),
            "T is large": fewer * T >= _demanded(epsilon),
        }
    )
    yield reward(visitation(pi_best)) - reward(visitation(induced(iterate(T)))) <= epsilon
