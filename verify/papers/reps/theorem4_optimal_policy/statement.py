"""The statement of Theorem 4."""

from collections.abc import Callable
from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Real, ceil, log
from verify.claims import About, Conclusions, Erratum, Foil, Hypotheses, claim
from verify.mdp import MDP
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTIONS, RECONSTRUCTED, actions, beta
from verify.papers.reps.corollary2_regularised_optimum import C_TEX, step_factor
from verify.papers.reps.runs import (
    CHANGED_INDEX,
    DEMANDED_RUN,
    EPSILON_OPTIMAL,
    FITS,
    GROUP,
    REPAIRED_RUN,
    fits,
    hundredths,
    reward_loss,
    temptation,
    temptations,
)
from verify.solvers.reps import KL


def logarithm(M: MDP) -> Real:
    """log(|S||A|/β)."""
    return log(M.S * actions(M) / beta(M))


def _hypotheses(settings: Callable[[MDP, Real], tuple[Real, Real]]) -> Hypotheses:
    """Those of Theorem 4, where ``settings`` gives its η and its T."""
    return {
        "ε > 0": lambda epsilon: epsilon > 0,
        **ASSUMPTIONS,
        "η is defined (|S||A| ≥ 2)": lambda M: logarithm(M) > 0,
        FITS: lambda M, epsilon: fits(M, settings(M, epsilon)[1]),
        "the start is not ε-optimal": lambda M, epsilon: (
            reward_loss(M, KL(settings(M, epsilon)[0])).at_start() > epsilon
        ),
    }


def printed_settings(M: MDP, epsilon: Real) -> tuple[Real, Real]:
    """η and T of Theorem 4."""
    eta = 1 / (2 * epsilon * logarithm(M))
    return eta, step_factor(M, eta) / epsilon**2


def repaired_settings(M: MDP, epsilon: Real) -> tuple[Real, Real]:
    """η and T of Theorem 4 as repaired."""
    eta = 2 * logarithm(M) / epsilon
    return eta, 16 * logarithm(M) * step_factor(M, eta) / epsilon**2


COIN = dense("1/2", [[["1/2", "1/2"]] * 2] * 2, [[1, 0]] * 2)
"""Two states that no action influences. In each, one action pays 1 and the other 0."""


@claim(
    "reps.theorem4",
    title="Accelerated REPS finds an ε-optimal policy",
    statement=rf"""{CHANGED_INDEX} Under Assumptions 1–3, let $\epsilon > 0$,
    $\eta = 1/\bigl(2\epsilon\log\frac{{|S||A|}}{{\beta}}\bigr)$ and ${C_TEX}$. If
    $$T \ge (|S| + 1)^{{3/2}} \frac{{(2 + c'')^2}}{{(1 - \gamma)^2\epsilon^2}},$$ then $\pi_T$ is
    $\epsilon$-optimal.""",
    given=About(
        "M", temptations(), lambda M: st.fixed_dictionaries({"epsilon": hundredths(12, 28)})
    ),
    hypotheses=_hypotheses(printed_settings),
    reading=f"{EPSILON_OPTIMAL} c″ is reconstructed. {REPAIRED_RUN} {RECONSTRUCTED}",
    method=DEMANDED_RUN,
    uses=("reps.corollary2",),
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
def theorem4(M: MDP, epsilon: Real) -> Conclusions:
    eta, T = printed_settings(M, epsilon)
    yield from reward_loss(M, KL(eta)).within(epsilon, ceil(T))


def _epsilon_optimal(M: MDP, epsilon: Real, fewer: int = 1) -> Conclusions:
    eta, T = repaired_settings(M, epsilon)
    yield from reward_loss(M, KL(eta)).within(epsilon, ceil(T / fewer))


theorem4_repaired = theorem4.repaired(
    statement=rf"""{CHANGED_INDEX} Under Assumptions 1–3, let $\epsilon > 0$,
    $\eta = \frac2\epsilon\log\frac{{|S||A|}}{{\beta}}$ and ${C_TEX}$. If
    $$T \ge 16\log\frac{{|S||A|}}{{\beta}}\,
    \frac{{(|S| + 1)^{{3/2}}(2 + c'')^2}}{{(1 - \gamma)^2\epsilon^2}},$$ then $\pi_T$ is
    $\epsilon$-optimal.""",
    hypotheses=_hypotheses(repaired_settings),
    conclusions=_epsilon_optimal,
    edges=({"M": temptation(), "epsilon": Fraction(1, 5)},),
    foil=Foil("T/12000 for T", fewer=12000),
    uses=("reps.corollary2", "reps.kl_range"),
)
