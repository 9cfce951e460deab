"""The steps in the proof of Theorem 4."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, equal, log
from verify.claims import About, Conclusions, Erratum, Foil, Instance
from verify.claims.proving import integers, reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume
from verify.mdp import MDP, Table
from verify.mdp.generators import policies
from verify.papers.reps import causes
from verify.papers.reps.assumptions import etas, regular_mdps
from verify.papers.reps.kl_range import RARE_ACTION
from verify.papers.reps.model.hypotheses import A2, DEFINED
from verify.papers.reps.model.settings import ANY_MDP, KL_REPS, with_kl
from verify.papers.reps.model.symbols import (
    J_P,
    F,
    eta,
    is_policy,
    kl,
    optimum,
    pi,
    pi_best,
    q,
    reward,
    visitation,
)
from verify.papers.reps.theorem4_optimal_policy.statement import ell, epsilon
from verify.solvers.reps import KL, enclose, policy_value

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


_STEP: dict[str, Any] = {
    "step_of": "reps.theorem4",
    "given": About("M", regular_mdps(), with_policy),
    "cost": 4,
}
POOR_POLICY = {**RARE_ACTION, "pi": ((Fraction(1), Fraction(0)),), "eta": Fraction(10**18)}
"""The policy follows q, while the best one takes the action that q all but ignores."""


def _least_epsilon(M: MDP, eta: Real, pi: Table) -> dict[Any, Any]:
    half = enclose(M, KL(eta)).value - policy_value(M, KL(eta), pi)
    return with_kl(M, eta, pi) | {epsilon: 2 * half.upper}


@theorem(
    "reps.theorem4.step2",
    title="From the regularised objective to the reward",
    setting=KL_REPS,
    bind=_least_epsilon,
    edges=(POOR_POLICY,),
    foil=Foil("0.499ε for ε/2", factor=R("0.998")),
    **_STEP,
)
def step2(factor: Real | int = 1) -> Stating:
    found, best = visitation(pi), visitation(pi_best)
    yield from (*DEFINED, assume(is_policy(pi), optimum - J_P(found) <= epsilon / 2))
    bias = (kl(best, q) - kl(found, q)) / eta
    yield "the inequality", reward(best) - reward(found) <= bias + factor * epsilon / 2
    yield "the constants cancel", F(best) - F(found) == bias


@theorem(
    "reps.theorem4.step3",
    title="The bias of the KL regulariser",
    setting=ANY_MDP,
    edges=(POOR_POLICY,),
    foil=Foil("0.97 for 2", C=R("0.97")),
    **_STEP,
)
def step3(C: Real | int = 2) -> Stating:
    yield from (A2, assume(is_policy(pi)))
    yield kl(visitation(pi_best), q) - kl(visitation(pi), q) <= C * ell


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
        so $\eta = \frac2\epsilon\log\frac{|S||A|}{\beta}$ is enough.""",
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
