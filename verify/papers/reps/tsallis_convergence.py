"""Lemma 24, Corollaries 6 and 7, and Theorem 5: accelerated Tsallis REPS converges."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real, ceil, sqrt
from verify.arithmetic.strategies import magnitudes, rationals
from verify.claims import About, Conclusions, Foil, Instance, Lapse, claim
from verify.mdp import MDP
from verify.papers.reps.assumptions import ASSUMPTIONS, RECONSTRUCTED, actions, beta, regular_mdps
from verify.papers.reps.runs import (
    DEMANDED_RUN,
    EPSILON_OPTIMAL,
    FITS,
    FLOAT_RUN,
    GROUP,
    REPAIRED_RUN,
    cliff,
    dual_gap,
    fits,
    gap_bound,
    hundredths,
    regularised_loss,
    reward_loss,
    temptation,
    temptations,
    with_tolerance,
)
from verify.papers.reps.tsallis_constants import (
    ALPHA_RANGE,
    C_PRIME_TEX,
    PARAMETERS,
    c,
    c_prime,
    parameters,
    with_alpha,
)
from verify.solvers.reps import Tsallis

_READING = f"{REPAIRED_RUN} {RECONSTRUCTED}"
_SETTING = r"Under Assumptions 1–3, let $1 < \alpha \le 2$"
_CONSTANTS = r"with $c$ of Lemma 21 and $c'$ of Lemma 24"
_CLIFF = {"M": cliff(), "eta": Fraction(10**4), "alpha": Fraction(2)}


def _moderate_alphas() -> st.SearchStrategy[Fraction]:
    """c and c′ grow as α → 1, and with them the T that is demanded."""
    return st.just(Fraction(2)) | rationals("5/4", 2)


def lemma24_numerator(M: MDP, eta: Real, alpha: Real) -> Real:
    """T² times the bound of Lemma 24."""
    size = M.S**2 * actions(M)
    return 4 * eta * size / alpha * (1 + c_prime(M, eta, alpha)) ** 2 / (1 - M.gamma) ** 2


def _with_steps(_: MDP) -> st.SearchStrategy[Instance]:
    return st.builds(lambda drawn, T: {**drawn, "T": T}, parameters(), st.integers(1, 2000))


@claim(
    "reps.lemma24",
    title="The Tsallis dual gap falls as 1/T²",
    statement=rf"""{_SETTING} and ${C_PRIME_TEX}$. On the box of Lemma 22, with
    $w = \|\cdot\|_2^2$, the iterate $v_T = y_T$ of Algorithm 4 satisfies
    $$J_D(v_T) - J_D(v^*) \le \frac{{4\eta|S|^2|A|}}{{\alpha}}\,
    \frac{{(1 + c')^2}}{{(1 - \gamma)^2T^2}}.$$""",
    given=About("M", regular_mdps(), _with_steps),
    hypotheses={**PARAMETERS, **ASSUMPTIONS},
    edges=({**_CLIFF, "T": 400},),
    foil=Foil("0.23 times the bound", factor=R("0.23")),
    reading=_READING,
    method=f"The bound is checked at sampled times. {FLOAT_RUN}",
    uses=("reps.algorithm4", "reps.lemma22", "reps.lemma23"),
    cost=3,
    group=GROUP,
)
def lemma24(M: MDP, eta: Real, alpha: Real, T: int, factor: Real | int = 1) -> Conclusions:
    yield from gap_bound(M, Tsallis(eta, alpha), factor * lemma24_numerator(M, eta, alpha), T)


def corollary6_steps(M: MDP, eta: Real, alpha: Real, epsilon: Real) -> Real:
    """The T that Corollary 6 demands."""
    top = 2 * sqrt(eta * actions(M) / (alpha * epsilon)) * M.S * (1 + c_prime(M, eta, alpha))
    return top / (1 - M.gamma)


@claim(
    "reps.corollary6",
    title="The steps to an ε-optimal Tsallis dual point",
    statement=rf"""{_SETTING} and $\epsilon > 0$, with $c'$ of Lemma 24. If
    $$T \ge 2\eta^{{1/2}}|S||A|^{{1/2}}
    \frac{{1 + c'}}{{\alpha^{{1/2}}(1 - \gamma)\sqrt\epsilon}},$$ then
    $J_D(v_T) - J_D(v^*) \le \epsilon$.""",
    given=About(
        "M",
        temptations(),
        lambda M: with_alpha(
            st.fixed_dictionaries({"eta": magnitudes(-1, 4), "epsilon": magnitudes(-4, -1)})
        ),
    ),
    hypotheses={
        **PARAMETERS,
        "ε > 0": lambda epsilon: epsilon > 0,
        **ASSUMPTIONS,
        FITS: lambda M, eta, alpha, epsilon: fits(M, corollary6_steps(M, eta, alpha, epsilon)),
        "the start is not ε-optimal": lambda M, eta, alpha, epsilon: (
            dual_gap(M, Tsallis(eta, alpha)).at_start() > epsilon
        ),
    },
    edges=({**_CLIFF, "epsilon": Fraction(1, 4)},),
    foil=Foil("T/2.1 for T", fewer=R("2.1")),
    reading=_READING,
    method=DEMANDED_RUN,
    uses=("reps.lemma24",),
    cost=3,
    group=GROUP,
)
def corollary6(M: MDP, eta: Real, alpha: Real, epsilon: Real, fewer: Real | int = 1) -> Conclusions:
    T = ceil(corollary6_steps(M, eta, alpha, epsilon) / fewer)
    yield from dual_gap(M, Tsallis(eta, alpha)).within(epsilon, T)


def _size(M: MDP, eta: Real, alpha: Real) -> Real:
    """|S|^(3/2) |A|^(1/2) (2 + c + c′)² / (α(1 − γ)²), a factor of both counts of steps below."""
    K = 2 + c(M, eta, alpha) + c_prime(M, eta, alpha)
    return sqrt(M.S**3 * actions(M)) * K**2 / (alpha * (1 - M.gamma) ** 2)


def corollary7_steps(M: MDP, eta: Real, alpha: Real, xi: Real) -> Real:
    """The T that Corollary 7 demands."""
    return 4 * eta * _size(M, eta, alpha) / xi


@claim(
    "reps.corollary7",
    title="Accelerated Tsallis REPS finds the regularised optimum",
    statement=rf"""{_SETTING} and $\xi > 0$, {_CONSTANTS}. If
    $$T \ge 4\eta|S|^{{3/2}}|A|^{{1/2}} \frac{{(2 + c + c')^2}}{{\alpha(1 - \gamma)^2\xi}},$$ then
    $J_P(\lambda^{{\pi_T}}) \ge J_P(\lambda^\star_\eta) - \xi$.""",
    given=About("M", temptations(), lambda M: with_alpha(with_tolerance("xi"), _moderate_alphas())),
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
    regularised optimum. {_READING}""",
    method=f"{DEMANDED_RUN} α is at least 5/4.",
    uses=("reps.corollary6", "reps.lemma11", "reps.lemma21", "reps.lemma22"),
    lapses=(
        Lapse(
            "The gradient is bounded in ℓ2 and then given to Lemma 21, which asks for ℓ1. Between"
            " the two norms lies a factor √|S|.",
            "J_D is (1 + γ)²η/α-smooth in ℓ∞, so Lemma 11 bounds the gradient in ℓ1 directly. That"
            " constant is at most η|S||A|/α whenever there are two states and two actions.",
        ),
    ),
    cost=3,
    group=GROUP,
)
def corollary7(M: MDP, eta: Real, alpha: Real, xi: Real, fewer: int = 1) -> Conclusions:
    T = ceil(corollary7_steps(M, eta, alpha, xi) / fewer)
    yield from regularised_loss(M, Tsallis(eta, alpha)).within(xi, T)


def theorem5_settings(M: MDP, alpha: Real, epsilon: Real) -> tuple[Tsallis, Real]:
    """The regulariser, with its η, and the T of Theorem 5."""
    eta = 2 / ((alpha - 1) * epsilon * beta(M) ** alpha)
    T = 8 * _size(M, eta, alpha) / ((alpha - 1) * beta(M) ** alpha * epsilon**2)
    return Tsallis(eta, alpha), T


@claim(
    "reps.theorem5",
    title="Accelerated Tsallis REPS finds an ε-optimal policy",
    statement=rf"""{_SETTING}, $\epsilon > 0$ and
    $\eta = 2/((\alpha - 1)\epsilon\beta^\alpha)$, {_CONSTANTS}. If
    $$T \ge \frac{{8|S|^{{3/2}}|A|^{{1/2}}(2 + c + c')^2}}
    {{(\alpha - 1)\alpha(1 - \gamma)^2\beta^\alpha\epsilon^2}},$$ then $\pi_T$ is
    $\epsilon$-optimal.""",
    given=About(
        "M",
        temptations(),
        lambda M: st.fixed_dictionaries(
            {"alpha": _moderate_alphas(), "epsilon": hundredths(12, 28)}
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
    reading=f"{EPSILON_OPTIMAL} {_READING}",
    method=f"{DEMANDED_RUN} α is at least 5/4.",
    uses=("reps.corollary7",),
    cost=3,
    group=GROUP,
)
def theorem5(M: MDP, alpha: Real, epsilon: Real, fewer: int = 1) -> Conclusions:
    F, T = theorem5_settings(M, alpha, epsilon)
    yield from reward_loss(M, F).within(epsilon, ceil(T / fewer))
