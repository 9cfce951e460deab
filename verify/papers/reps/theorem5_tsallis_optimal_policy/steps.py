"""The steps in the proof of Theorem 5."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, equal
from verify.claims import About, Conclusions, Erratum, Foil
from verify.claims.proving import step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, define
from verify.mdp import MDP, Table
from verify.papers.reps import causes
from verify.papers.reps.assumptions import regular_mdps
from verify.papers.reps.corollary7_tsallis_optimum.steps import COUNTS, count
from verify.papers.reps.model.hypotheses import A2
from verify.papers.reps.model.symbols import (
    J_P,
    F,
    beta,
    i,
    is_policy,
    lam,
    optimum,
    over_pairs,
    pi,
    pi_best,
    q,
    reward,
    visitation,
)
from verify.papers.reps.model.tsallis import POSED, RANGE, TSALLIS, alpha, scaled, with_tsallis
from verify.papers.reps.theorem4_optimal_policy.steps import (
    POOR_POLICY,
    with_policy,
)
from verify.papers.reps.theorem5_tsallis_optimal_policy.statement import epsilon
from verify.papers.reps.tsallis_constants import SCALARS, with_alpha
from verify.solvers import reps
from verify.solvers.reps import Tsallis


@step(
    "reps.theorem5.step1",
    step_of="reps.theorem5",
    title="Theorem 5's T is enough for Corollary 7",
    lead=r"""At $\xi = \epsilon/2$, Corollary 7 asks for the factor $4\eta/\xi$ in $T$, on the left.
    The theorem offers the factor on the right.""",
    over=SCALARS,
    erratum=Erratum(
        {"alpha": Fraction(2), "epsilon": Fraction(1, 10), "beta": Fraction(1, 4)},
        r"The theorem's $T$ is that of Corollary 7 at $\xi = \epsilon$: half of what is needed.",
        r"""Theorem 5 survives as printed, since the mended proof of Corollary 7 has a factor of
        $\sqrt{2|S|} \ge 2$ to spare.""",
        cause=causes.HALF_THE_STEPS,
    ),
)
def enough(alpha: Real, epsilon: Real, beta: Real) -> Conclusions:
    eta = 2 / ((alpha - 1) * epsilon * beta**alpha)
    yield 4 * eta / (epsilon / 2) <= 8 / ((alpha - 1) * beta**alpha * epsilon**2)


enough_repaired = enough.repaired(
    conclusions=count.conclusions,
    constants={"offered": 2},
    lead=rf"""The mended proof of Corollary 7 needs the left side, and at $\xi = \epsilon/2$ the
    theorem offers the right. {COUNTS}""",
    edges=(),
    uses=("reps.tsallis_curvature",),
)


@define("m(#1)", lam, opaque=True)
def moment(lam: Any) -> Any:
    return over_pairs(q(i) * (lam(i) / q(i)) ** alpha)


def _least_epsilon(M: MDP, eta: Real, alpha: Real, pi: Table) -> dict[Any, Any]:
    F = Tsallis(eta, alpha)
    half = reps.enclose(M, F).value - reps.policy_value(M, F, pi)
    return with_tsallis(M, eta, alpha, pi) | {epsilon: 2 * half.upper}


_THEOREM5: dict[str, Any] = {
    "step_of": "reps.theorem5",
    "given": About("M", regular_mdps(), lambda M: with_alpha(with_policy(M))),
    "setting": TSALLIS,
    "edges": tuple({**POOR_POLICY, "alpha": Fraction(a)} for a in ("2", "3/2")),
    "cost": 4,
}


@theorem(
    "reps.theorem5.step2",
    title="From the Tsallis objective to the reward",
    bind=_least_epsilon,
    foil=Foil("0.499ε for ε/2", factor=R("0.998")),
    **_THEOREM5,
)
def step2(factor: Real | int = 1) -> Stating:
    found, best = visitation(pi), visitation(pi_best)
    yield from (*POSED, assume(is_policy(pi), optimum - J_P(found) <= epsilon / 2))
    yield (
        "the inequality",
        reward(best) - reward(found) <= F(best) - F(found) + factor * epsilon / 2,
    )
    yield "the equality", F(best) - F(found) == scaled(moment(best) - moment(found))


@theorem(
    "reps.theorem5.step3",
    title="The bias of the Tsallis regulariser",
    foil=Foil("0.999/β^(α−1) for 1/β^α", factor=R("0.999"), spare=1),
    **_THEOREM5,
)
def step3(factor: Real | int = 1, spare: int = 0) -> Stating:
    yield from (A2, RANGE, assume(is_policy(pi)))
    yield moment(visitation(pi_best)) - moment(visitation(pi)) <= factor / beta ** (
        alpha - 1 if spare else alpha
    )


@step(
    "reps.theorem5.step4",
    step_of="reps.theorem5",
    title="The choice of η makes the Tsallis bias ε/2",
    over=SCALARS,
)
def bias(alpha: Real, epsilon: Real, beta: Real) -> Conclusions:
    eta = 2 / ((alpha - 1) * epsilon * beta**alpha)
    yield equal((1 / beta) ** alpha / ((alpha - 1) * eta), epsilon / 2)
