"""The steps in the proof of Theorem 4."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, dot, equal, kl, log
from verify.claims import About, Conclusions, Erratum, Foil, Instance, claim
from verify.claims.proving import integers, reals, step
from verify.mdp import MDP, Table
from verify.mdp.generators import policies
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTION_2, POSITIVE_ETA, etas, regular_mdps
from verify.papers.reps.kl_range import RARE_ACTION
from verify.papers.reps.theorem4_optimal_policy.statement import logarithm
from verify.solvers.optimal import optimal
from verify.solvers.reps import KL, Regulariser, enclose, flat, primal

_SCALARS = {
    "epsilon": reals(gt=0),
    "N": integers(ge=2, tex="|S||A|"),
    "beta": reals(gt=0, le=lambda N: 1 / N),
}
_TWO_BY_TWO = {"epsilon": Fraction(1, 10), "N": 4, "beta": Fraction(1, 4)}


@step(
    "reps.theorem4.step1",
    step_of="reps.theorem4",
    title="The repaired T is enough for Corollary 2",
    lead=r"""At $\xi = \epsilon/2$ and the repaired $\eta$, Corollary 2 asks for the factor
    $4\eta/\xi$ in $T$, on the left. The repaired theorem offers the factor on the right.""",
    over=_SCALARS,
    reading="""Corollary 2 is reconstructed, so the printed T is not judged against it. With the
    printed η, that T would meet our Corollary 2 only where log(|S||A|/β) ≥ 4.""",
)
def enough(epsilon: Real, N: Real, beta: Real) -> Conclusions:
    eta = 2 * log(N / beta) / epsilon
    yield equal(4 * eta / (epsilon / 2), 16 * log(N / beta) / epsilon**2)


def with_policy(M: MDP) -> st.SearchStrategy[Instance]:
    """η, and any policy in the place of π_T."""
    return st.fixed_dictionaries({"eta": etas(), "pi": policies(M)})


def visitations(M: MDP, pi: Table) -> tuple[Table, Table]:
    """λ^π, and the λ* of the unregularised problem."""
    return M.evaluate(pi).visitation, optimal(M).evaluation.visitation


def reward_and_bias(M: MDP, F: Regulariser, pi: Table, factor: Real | int) -> Conclusions:
    """⟨λ* − λ^π, r⟩ ≤ F(λ*) − F(λ^π) + ε/2, for the least ε/2 that π allows."""
    lam, best = visitations(M, pi)
    r, q = flat(M.r), flat(M.q)
    half = enclose(M, F).value - primal(M, F, lam)
    bias = F.value(flat(best), q) - F.value(flat(lam), q)
    yield "the inequality", dot(flat(best), r) - dot(flat(lam), r) <= bias + factor * half


_STEP: dict[str, Any] = {
    "step_of": "reps.theorem4",
    "given": About("M", regular_mdps(), with_policy),
    "hypotheses": {**POSITIVE_ETA, **ASSUMPTION_2},
    "cost": 4,
}
POOR_POLICY = {**RARE_ACTION, "pi": ((Fraction(1), Fraction(0)),), "eta": Fraction(10**18)}
"""The policy follows q, while the best one takes the action that q all but ignores."""


@claim(
    "reps.theorem4.step2",
    title="From the regularised objective to the reward",
    statement=r"""If $J_P(\lambda^\pi) \ge J_P(\lambda^\star_\eta) - \epsilon/2$, then
    $$\begin{aligned} \langle \lambda^\pi, r\rangle &\ge \langle \lambda^\star, r\rangle +
    F(\lambda^\pi) - F(\lambda^\star) - \tfrac\epsilon2 \\ &= \langle \lambda^\star, r\rangle +
    \tfrac1\eta\bigl(\mathrm{KL}(\lambda^\pi\|q) - \mathrm{KL}(\lambda^\star\|q)\bigr) -
    \tfrac\epsilon2. \end{aligned}$$""",
    edges=(POOR_POLICY,),
    foil=Foil("0.499ε for ε/2", factor=R("0.998")),
    **_STEP,
)
def step2(M: MDP, eta: Real, pi: Table, factor: Real | int = 1) -> Conclusions:
    yield from reward_and_bias(M, KL(eta), pi, factor)
    yield "the constants cancel", [sum(flat(lam)) == 1 for lam in visitations(M, pi)]


@claim(
    "reps.theorem4.step3",
    title="The bias of the KL regulariser",
    statement=r"""Under Assumption 2, $\mathrm{KL}(\lambda^\pi\|q) - \mathrm{KL}(\lambda^\star\|q)
    \ge -2\log(|S||A|/\beta)$.""",
    edges=(POOR_POLICY,),
    foil=Foil("0.97 for 2", C=R("0.97")),
    uses=("reps.kl_range",),
    **_STEP,
)
def step3(M: MDP, pi: Table, C: Real | int = 2) -> Conclusions:
    lam, best = visitations(M, pi)
    yield kl(best, M.q) - kl(lam, M.q) <= C * logarithm(M)


@step(
    "reps.theorem4.step4",
    step_of="reps.theorem4",
    title="The choice of η makes the bias at most ε/2",
    lead=r"The proof now puts its $\eta$ into the bias $\frac2\eta\log\frac{|S||A|}{\beta}$.",
    over=_SCALARS,
    erratum=Erratum(
        _TWO_BY_TWO,
        r"""The logarithm is on the wrong side of the fraction in $\eta$, so it is squared in place
        of cancelling. The proof also has 4 in $\eta$ where the statement has 2.""",
        r"""Theorem 4 is false as printed. The bias is in fact at most $\frac1\eta\log\frac1\beta$,
        so the statement's 2 is enough once the logarithm is moved.""",
        cause=causes.INVERTED_ETA,
    ),
)
def bias(epsilon: Real, N: Real, beta: Real) -> Conclusions:
    eta = 1 / (4 * epsilon * log(N / beta))
    yield 2 / eta * log(N / beta) <= epsilon / 2


def _small_bias(epsilon: Real, N: Real, beta: Real) -> Conclusions:
    eta = 2 * log(N / beta) / epsilon
    yield log(1 / beta) / eta <= epsilon / 2


bias_repaired = bias.repaired(
    conclusions=_small_bias,
    lead=r"Put the repaired $\eta$ into the bias $\frac1\eta\log\frac1\beta$.",
    uses=("reps.kl_range",),
)
