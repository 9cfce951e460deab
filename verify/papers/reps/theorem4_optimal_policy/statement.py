"""The statement of Theorem 4."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Real, ceil, log
from verify.arithmetic.formula import Formula
from verify.claims import Erratum, Foil
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, define, real
from verify.logic.kernel.terms import Definition
from verify.mdp import MDP
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import RECONSTRUCTED
from verify.papers.reps.corollary2_regularised_optimum.statement import step_factor
from verify.papers.reps.model.hypotheses import A1, A2, A3
from verify.papers.reps.model.run import T, iterate
from verify.papers.reps.model.settings import measure
from verify.papers.reps.model.symbols import (
    S,
    actions,
    beta,
    eta,
    induced,
    pi_best,
    reward,
    visitation,
)
from verify.papers.reps.runs import (
    CHANGED_INDEX,
    EPSILON_OPTIMAL,
    GROUP,
    LEAST_RUN,
    REPAIRED_RUN,
    hundredths,
    reward_loss,
    steps_needed,
    temptation,
    testable,
)
from verify.papers.reps.theorem1_dual_rate.statement import KL_RUN, RAISED, kl_run
from verify.solvers.reps import KL

epsilon = real("epsilon")


@define(r"\ell")
def _ell() -> Any:
    return log(S * actions / beta)


ell = _ell()


@define(r"\eta_{#1}", epsilon, opaque=True)
def _printed_eta(epsilon: Any) -> Any:
    return 1 / (2 * epsilon * ell)


@define(r"\eta_{#1}", epsilon, opaque=True)
def repaired_eta(epsilon: Any) -> Any:
    return 2 * ell / epsilon


@dataclass(frozen=True)
class Choice:
    """A choice of η and of T, for each ε."""

    eta: Definition
    steps: Callable[[Any], Formula]

    def __call__(self, M: MDP, epsilon: Real) -> tuple[Real, Real]:
        """Their values."""
        eta = measure(self.eta(epsilon), M, 1)
        return eta, measure(self.steps(epsilon), M, eta)

    def bind(self, M: MDP, epsilon: Real, fewer: int = 1) -> dict[Any, Any]:
        eta, demanded = self(M, epsilon)
        # Only one and the same enclosure is known to equal itself.
        return kl_run(M, eta) | {self.eta: lambda _: eta, T: ceil(demanded / fewer)}

    def task(self, M: MDP, epsilon: Real) -> Any:
        eta, demanded = self(M, epsilon)
        return reward_loss(M, KL(eta)), epsilon, demanded

    def optimal(self, fewer: int = 1) -> Stating:
        yield from (A1, A2, A3)
        yield assume(
            {
                "ε > 0": epsilon > 0,
                "η is defined (|S||A| ≥ 2)": ell > 0,
                "the choice of η": eta == self.eta(epsilon),
                "T is large": fewer * T >= self.steps(epsilon),
            }
        )
        yield reward(visitation(pi_best)) - reward(visitation(induced(iterate(T)))) <= epsilon


printed_settings = Choice(_printed_eta, lambda epsilon: step_factor() / epsilon**2)
repaired_settings = Choice(repaired_eta, lambda epsilon: 16 * ell * step_factor() / epsilon**2)
_TOLERANCES = st.fixed_dictionaries({"epsilon": hundredths(12, 28)})
_TEMPTED = {"M": temptation(), "epsilon": Fraction(1, 5)}

COIN = dense("1/2", [[["1/2", "1/2"]] * 2] * 2, [[1, 0]] * 2)
"""Two states that no action influences. In each, one action pays 1 and the other 0."""


@theorem(
    "reps.theorem4",
    title="Accelerated REPS finds an ε-optimal policy",
    lead=CHANGED_INDEX,
    setting=KL_RUN,
    bind=printed_settings.bind,
    given=testable(_TOLERANCES, printed_settings.task),
    reading=f"{EPSILON_OPTIMAL} c″ is reconstructed. {RAISED} {REPAIRED_RUN} {RECONSTRUCTED}",
    method=LEAST_RUN,
    erratum=Erratum(
        {"M": COIN, "epsilon": Fraction(1, 10)},
        r"""The logarithm belongs in the numerator of $\eta$. Take two states that no action
        influences, with rewards 1 and 0 in each and everything uniform. Then $v = 0$ is the dual
        optimum, so the iterates never move, with either form of Algorithm 4. The policy loses
        $1/(1 + e^\eta)$ at every $T$, and for $\epsilon = 1/10$ that exceeds $\epsilon$.""",
        r"""The theorem survives with $\eta = 2\log(|S||A|/\beta)/\epsilon$ and a further
        factor $16\log(|S||A|/\beta)$ in $T$, so its rate in $\epsilon$ and $1 - \gamma$
        stands.""",
        cause=causes.INVERTED_ETA,
    ),
    cost=3,
    group=GROUP,
)
def theorem4() -> Stating:
    yield from printed_settings.optimal()


theorem4_repaired = theorem4.repaired(
    repaired_settings.optimal,
    bind=repaired_settings.bind,
    given=testable(_TOLERANCES, repaired_settings.task),
    edges=(_TEMPTED,),
    foil=Foil("T/12000 for T", fewer=12000),
    figures=lambda: steps_needed(repaired_settings.task, _TEMPTED),
)
