"""The statement of Theorem 5."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Real, ceil
from verify.claims import About, Conclusions, Foil, claim
from verify.mdp import MDP
from verify.papers.reps.assumptions import ASSUMPTIONS, beta
from verify.papers.reps.corollary7_tsallis_optimum.statement import (
    CONSTANTS,
    moderate_alphas,
    step_factor,
)
from verify.papers.reps.lemma24_tsallis_dual_rate import READING, SETTING
from verify.papers.reps.runs import (
    DEMANDED_RUN,
    EPSILON_OPTIMAL,
    FITS,
    GROUP,
    fits,
    hundredths,
    reward_loss,
    temptation,
    temptations,
)
from verify.papers.reps.tsallis_constants import ALPHA_RANGE
from verify.solvers.reps import Tsallis


def theorem5_settings(M: MDP, alpha: Real, epsilon: Real) -> tuple[Tsallis, Real]:
    """The regulariser, with its η, and the T of Theorem 5."""
    eta = 2 / ((alpha - 1) * epsilon * beta(M) ** alpha)
    T = 8 * step_factor(M, eta, alpha) / ((alpha - 1) * beta(M) ** alpha * epsilon**2)
    return Tsallis(eta, alpha), T


@claim(
    "reps.theorem5",
    title="Accelerated Tsallis REPS finds an ε-optimal policy",
    statement=rf"""{SETTING}, $\epsilon > 0$ and
    $\eta = 2/((\alpha - 1)\epsilon\beta^\alpha)$, {CONSTANTS}. If
    $$T \ge \frac{{8|S|^{{3/2}}|A|^{{1/2}}(2 + c + c')^2}}
    {{(\alpha - 1)\alpha(1 - \gamma)^2\beta^\alpha\epsilon^2}},$$ then $\pi_T$ is
    $\epsilon$-optimal.""",
    given=About(
        "M",
        temptations(),
        lambda M: st.fixed_dictionaries(
            {"alpha": moderate_alphas(), "epsilon": hundredths(12, 28)}
        ),
    ),
    hypotheses={
        **ALPHA_RANGE,
        "ε > 0": lambda epsilon: epsilon > 0,
        **ASSUMPTIONS,
        FITS: lambda M, alpha, epsilon: fits(M, theorem5_settings(M, alpha, epsilon)[1]),
        "the start is not ε-optimal": lambda M, alpha, epsilon: (
            reward_loss(M, theorem5_settings(M, alpha, epsilon)[0]).at_start() > epsilon
        ),
    },
    edges=({"M": temptation(), "alpha": Fraction(2), "epsilon": Fraction(3, 20)},),
    foil=Foil("T/1000 for T", fewer=1000),
    reading=f"{EPSILON_OPTIMAL} {READING}",
    method=f"{DEMANDED_RUN} α is at least 5/4.",
    uses=("reps.corollary7",),
    cost=3,
    group=GROUP,
)
def theorem5(M: MDP, alpha: Real, epsilon: Real, fewer: int = 1) -> Conclusions:
    F, T = theorem5_settings(M, alpha, epsilon)
    yield from reward_loss(M, F).within(epsilon, ceil(T / fewer))
