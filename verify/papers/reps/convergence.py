"""Corollary 2 and Theorem 4: accelerated REPS finds an ε-optimal policy."""

from collections.abc import Callable
from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real, ceil, chain, log
from verify.claims import About, Conclusions, Erratum, Foil, Hypotheses, claim
from verify.mdp import MDP, Table
from verify.mdp.generators import policies
from verify.mdp.model import dense
from verify.papers.reps.assumptions import (
    ASSUMPTION_2,
    ASSUMPTIONS,
    POSITIVE_ETA,
    RECONSTRUCTED,
    actions,
    beta,
    regular_mdps,
    rho,
)
from verify.papers.reps.runs import (
    DEMANDED_RUN,
    EPSILON_OPTIMAL,
    FITS,
    GROUP,
    REPAIRED_RUN,
    fits,
    hundredths,
    regularised_loss,
    reward_loss,
    temptation,
    temptations,
    with_tolerance,
)
from verify.solvers.reps import KL, flat

_C_TEX = r"c'' = \frac1\eta\bigl(1 + \log\frac{|S||A|}{\beta^2\rho^4}\bigr)"


def logarithm(M: MDP) -> Real:
    """log(|S||A|/β)."""
    return log(M.S * actions(M) / beta(M))


def _size(M: MDP, eta: Real) -> Real:
    """(|S| + 1)^(3/2) (2 + c″)² / (1 − γ)², the factor that every count of steps here shares."""
    c_2 = (1 + log(M.S * actions(M) / (beta(M) ** 2 * rho(M) ** 4))) / eta
    return R(M.S + 1) ** R(3, 2) * (2 + c_2) ** 2 / (1 - M.gamma) ** 2


def corollary2_steps(M: MDP, eta: Real, xi: Real) -> Real:
    """The T that Corollary 2 demands."""
    return 4 * eta * _size(M, eta) / xi


@claim(
    "reps.corollary2",
    title="Reconstructed: accelerated REPS finds the regularised optimum",
    statement=rf"""(Reconstructed.) Under Assumptions 1–3, let $\xi > 0$ and ${_C_TEX}$. If
    $$T \ge 4\eta\,(|S| + 1)^{{3/2}} \frac{{(2 + c'')^2}}{{(1 - \gamma)^2\xi}},$$ then
    $J_P(\lambda^{{\pi_T}}) \ge J_P(\lambda^\star_\eta) - \xi$.""",
    given=About("M", temptations(), lambda M: with_tolerance("xi")),
    hypotheses={
        **POSITIVE_ETA,
        "ξ > 0": lambda xi: xi > 0,
        **ASSUMPTIONS,
        FITS: lambda M, eta, xi: fits(M, corollary2_steps(M, eta, xi)),
        "the start loses more than ξ": lambda M, eta, xi: (
            regularised_loss(M, KL(eta)).at_start() > xi
        ),
    },
    edges=({"M": temptation(), "eta": Fraction(60), "xi": Fraction(1, 5)},),
    foil=Foil("T/8000 for T", fewer=8000),
    reading=f"""Corollary 2 is in the main text, so it is reconstructed, not read. c″ is the sum of
    the constants of Lemmas 4 and 5, and T has the form of Corollary 7, with the power of |S| + 1
    that Theorem 4 shows. {REPAIRED_RUN} {RECONSTRUCTED}""",
    method=DEMANDED_RUN,
    uses=("reps.theorem1", "reps.lemma4", "reps.lemma11"),
    cost=3,
    group=GROUP,
)
def corollary2(M: MDP, eta: Real, xi: Real, fewer: int = 1) -> Conclusions:
    T = ceil(corollary2_steps(M, eta, xi) / fewer)
    yield from regularised_loss(M, KL(eta)).within(xi, T)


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
    return eta, _size(M, eta) / epsilon**2


def repaired_settings(M: MDP, epsilon: Real) -> tuple[Real, Real]:
    """η and T of Theorem 4 as repaired."""
    eta = 2 * logarithm(M) / epsilon
    return eta, 16 * logarithm(M) * _size(M, eta) / epsilon**2


COIN = dense("1/2", [[["1/2", "1/2"]] * 2] * 2, [[1, 0]] * 2)
"""Two states that no action influences. In each, one action pays 1 and the other 0."""


@claim(
    "reps.theorem4",
    title="Accelerated REPS finds an ε-optimal policy",
    statement=rf"""Under Assumptions 1–3, let $\epsilon > 0$,
    $\eta = 1/\bigl(2\epsilon\log\frac{{|S||A|}}{{\beta}}\bigr)$ and ${_C_TEX}$. If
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
    statement=rf"""Under Assumptions 1–3, let $\epsilon > 0$,
    $\eta = \frac2\epsilon\log\frac{{|S||A|}}{{\beta}}$ and ${_C_TEX}$. If
    $$T \ge 16\log\frac{{|S||A|}}{{\beta}}\,
    \frac{{(|S| + 1)^{{3/2}}(2 + c'')^2}}{{(1 - \gamma)^2\epsilon^2}},$$ then $\pi_T$ is
    $\epsilon$-optimal.""",
    hypotheses=_hypotheses(repaired_settings),
    conclusions=_epsilon_optimal,
    edges=({"M": temptation(), "epsilon": Fraction(1, 5)},),
    foil=Foil("T/12000 for T", fewer=12000),
    uses=("reps.corollary2", "reps.kl_range"),
)

RARE_ACTION = {
    "M": dense("1/2", [[[1], [1]]], [[0, 1]], q=[["0.999999999999", "1e-12"]]),
    "pi": ((Fraction(0), Fraction(1)),),
}
"""One state, and a policy that takes only the action that q all but ignores."""


def divergence(M: MDP, lam: Table) -> Real:
    """KL(λ‖q), for a distribution λ."""
    return KL(R(1)).value(flat(lam), flat(M.q)) + 1


@claim(
    "reps.kl_range",
    title="The KL divergence from q lies between 0 and log(1/β)",
    statement=r"""Under Assumption 2, the visitation $\lambda$ of any policy has
    $0 \le \sum \lambda_{s,a}\log\frac{\lambda_{s,a}}{q_{s,a}} \le \log\frac1\beta$.""",
    given=About("M", regular_mdps(), lambda M: st.fixed_dictionaries({"pi": policies(M)})),
    hypotheses=ASSUMPTION_2,
    edges=(RARE_ACTION,),
    foil=Foil("0.999 times the upper bound", factor=R("0.999")),
    citation="Not in the paper: the repair of Theorem 4 uses it",
    cost=3,
)
def kl_range(M: MDP, pi: Table, factor: Real | int = 1) -> Conclusions:
    yield from chain(0, divergence(M, M.evaluate(pi).visitation), factor * log(1 / beta(M)))
