"""The statement of Corollary 7."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, ceil, sqrt
from verify.arithmetic.formula import Formula
from verify.arithmetic.strategies import rationals
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, real
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.lemma24_tsallis_dual_rate import READING, RUN, tsallis_run
from verify.papers.reps.model.run import T, iterate
from verify.papers.reps.model.symbols import (
    J_P,
    S,
    actions,
    eta,
    gamma,
    induced,
    optimum,
    visitation,
)
from verify.papers.reps.model.tsallis import STANDARD, alpha, c, c_prime, measured
from verify.papers.reps.runs import (
    CHANGED_INDEX,
    GROUP,
    LEAST_RUN,
    regularised_loss,
    steps_needed,
    temptation,
    testable,
    with_tolerance,
)
from verify.papers.reps.tsallis_constants import with_alpha
from verify.solvers.reps import Tsallis

xi = real("xi")


def moderate_alphas() -> st.SearchStrategy[Fraction]:
    """c and c′ grow as α → 1, and with them the T that is demanded."""
    return st.just(Fraction(2)) | rationals("5/4", 2)


def loss(v: Any) -> Formula:
    """What the policy of v loses of the regularised objective."""
    return optimum - J_P(visitation(induced(v)))


def step_count(top: Any, bottom: Any = 1) -> Formula:
    """The form that the counts of steps in Corollary 7 and Theorem 5 share."""
    size = top * S ** R(3, 2) * sqrt(actions) * (2 + c + c_prime) ** 2
    return size / (alpha * (1 - gamma) ** 2 * bottom)


def _demanded(xi: Any) -> Formula:
    return step_count(4 * eta, xi)


def corollary7_steps(M: MDP, eta: Real, alpha: Real, xi: Real) -> Real:
    """The T that Corollary 7 demands, rounded up: an enclosure of an integer has no ceiling."""
    return measured(_demanded(xi), M, eta, alpha).upper


def _task(M: MDP, eta: Real, alpha: Real, xi: Real) -> Any:
    return regularised_loss(M, Tsallis(eta, alpha)), xi, corollary7_steps(M, eta, alpha, xi)


def _least_run(M: MDP, eta: Real, alpha: Real, xi: Real, fewer: int = 1) -> dict[Any, Any]:
    return tsallis_run(M, eta, alpha) | {T: ceil(corollary7_steps(M, eta, alpha, xi) / fewer)}


_TEMPTED = {"M": temptation(), "eta": Fraction(300), "alpha": Fraction(2), "xi": Fraction(3, 10)}


@theorem(
    "reps.corollary7",
    title="Accelerated Tsallis REPS finds the regularised optimum",
    lead=CHANGED_INDEX,
    setting=RUN,
    bind=_least_run,
    given=testable(with_alpha(with_tolerance("xi"), moderate_alphas()), _task),
    edges=(_TEMPTED,),
    figures=lambda: steps_needed(_task, _TEMPTED),
    foil=Foil("T/5000 for T", fewer=5000),
    reading=f"""Our copy has (1, d] for the range of α, and λ^π on the right; we read (1, 2] and the
    regularised optimum. {READING}""",
    method=f"{LEAST_RUN} α is at least 5/4.",
    lapses=(
        Lapse(
            "The gradient is bounded in ℓ2 and then given to Lemma 21, which asks for ℓ1. Between"
            " the two norms lies a factor √|S|.",
            "J_D is (1 + γ)²η/α-smooth in ℓ∞, so Lemma 11 bounds the gradient in ℓ1 directly. That"
            " constant is at most η|S||A|/α whenever there are two states and two actions.",
            cause=causes.GRADIENT_NORM,
        ),
        Lapse(
            r"""Corollary 6 and the gradient bound each bring a factor $|A|^{1/2}$, and the stated
            $T$ has only one. By our count it falls short of what they ask when $\eta$ is large and
            $|A| \ge 9$.""",
            r"The same bound in $\ell_1$ has no $|A|$ in it, and the stated $T$ is then enough.",
            cause=causes.GRADIENT_NORM,
        ),
    ),
    cost=3,
    group=GROUP,
)
def corollary7(fewer: int = 1) -> Stating:
    yield from (*STANDARD, assume({"ξ > 0": xi > 0, "T is large": fewer * T >= _demanded(xi)}))
    yield loss(iterate(T)) <= xi
