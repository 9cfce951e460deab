"""The statement of Corollary 7."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Real, ceil, sqrt
from verify.arithmetic.strategies import rationals
from verify.claims import About, Conclusions, Foil, Lapse, claim
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTIONS, actions
from verify.papers.reps.lemma24_tsallis_dual_rate import READING, SETTING
from verify.papers.reps.runs import (
    DEMANDED_RUN,
    FITS,
    GROUP,
    fits,
    regularised_loss,
    temptation,
    temptations,
    with_tolerance,
)
from verify.papers.reps.tsallis_constants import PARAMETERS, c, c_prime, with_alpha
from verify.solvers.reps import Tsallis

CONSTANTS = r"with $c$ of Lemma 21 and $c'$ of Lemma 24"


def moderate_alphas() -> st.SearchStrategy[Fraction]:
    """c and c′ grow as α → 1, and with them the T that is demanded."""
    return st.just(Fraction(2)) | rationals("5/4", 2)


def step_factor(M: MDP, eta: Real, alpha: Real) -> Real:
    """|S|^(3/2) |A|^(1/2) (2 + c + c′)² / (α(1 − γ)²), a factor of both counts of steps below."""
    K = 2 + c(M, eta, alpha) + c_prime(M, eta, alpha)
    return sqrt(M.S**3 * actions(M)) * K**2 / (alpha * (1 - M.gamma) ** 2)


def corollary7_steps(M: MDP, eta: Real, alpha: Real, xi: Real) -> Real:
    """The T that Corollary 7 demands."""
    return 4 * eta * step_factor(M, eta, alpha) / xi


@claim(
    "reps.corollary7",
    title="Accelerated Tsallis REPS finds the regularised optimum",
    statement=rf"""{SETTING} and $\xi > 0$, {CONSTANTS}. If
    $$T \ge 4\eta|S|^{{3/2}}|A|^{{1/2}} \frac{{(2 + c + c')^2}}{{\alpha(1 - \gamma)^2\xi}},$$ then
    $J_P(\lambda^{{\pi_T}}) \ge J_P(\lambda^\star_\eta) - \xi$.""",
    given=About("M", temptations(), lambda M: with_alpha(with_tolerance("xi"), moderate_alphas())),
    hypotheses={
        **PARAMETERS,
        "ξ > 0": lambda xi: xi > 0,
        **ASSUMPTIONS,
        FITS: lambda M, eta, alpha, xi: fits(M, corollary7_steps(M, eta, alpha, xi)),
        "the start loses more than ξ": lambda M, eta, alpha, xi: (
            regularised_loss(M, Tsallis(eta, alpha)).at_start() > xi
        ),
    },
    edges=({"M": temptation(), "eta": Fraction(300), "alpha": Fraction(2), "xi": Fraction(3, 10)},),
    foil=Foil("T/5000 for T", fewer=5000),
    reading=f"""Our copy has (1, d] for the range of α, and λ^π on the right; we read (1, 2] and the
    regularised optimum. {READING}""",
    method=f"{DEMANDED_RUN} α is at least 5/4.",
    uses=("reps.corollary6", "reps.lemma11", "reps.lemma21", "reps.lemma22"),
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
def corollary7(M: MDP, eta: Real, alpha: Real, xi: Real, fewer: int = 1) -> Conclusions:
    T = ceil(corollary7_steps(M, eta, alpha, xi) / fewer)
    yield from regularised_loss(M, Tsallis(eta, alpha)).within(xi, T)
