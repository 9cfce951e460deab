"""Corollary 2: accelerated REPS finds the regularised optimum (reconstructed)."""

from fractions import Fraction

from verify.arithmetic import R, Real, ceil, log, sqrt
from verify.claims import About, Conclusions, Foil, claim
from verify.claims.proving import integers, step
from verify.mdp import MDP
from verify.papers.reps.assumptions import (
    ASSUMPTIONS,
    POSITIVE_ETA,
    RECONSTRUCTED,
    actions,
    beta,
    rho,
)
from verify.papers.reps.runs import (
    CHANGED_INDEX,
    DEMANDED_RUN,
    FITS,
    GROUP,
    REPAIRED_RUN,
    fits,
    regularised_loss,
    temptation,
    temptations,
    with_tolerance,
)
from verify.solvers.reps import KL

C_TEX = r"c'' = \frac1\eta\bigl(1 + \log\frac{|S||A|}{\beta^2\rho^4}\bigr)"


def step_factor(M: MDP, eta: Real) -> Real:
    """(|S| + 1)^(3/2) (2 + c″)² / (1 − γ)², the factor that every count of steps here shares."""
    c_2 = (1 + log(M.S * actions(M) / (beta(M) ** 2 * rho(M) ** 4))) / eta
    return R(M.S + 1) ** R(3, 2) * (2 + c_2) ** 2 / (1 - M.gamma) ** 2


def corollary2_steps(M: MDP, eta: Real, xi: Real) -> Real:
    """The T that Corollary 2 demands."""
    return 4 * eta * step_factor(M, eta) / xi


@claim(
    "reps.corollary2",
    title="Reconstructed: accelerated REPS finds the regularised optimum",
    statement=rf"""(Reconstructed.) {CHANGED_INDEX}
    Under Assumptions 1–3, let $\xi > 0$ and ${C_TEX}$. If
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
