"""The steps in the proof of Theorem 5."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import Number, R, Real, equal
from verify.claims import About, Conclusions, Erratum, Foil, claim
from verify.claims.proving import step
from verify.mdp import MDP, Table
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTION_2, beta, regular_mdps
from verify.papers.reps.corollary7_tsallis_optimum.steps import COUNTS, count
from verify.papers.reps.theorem4_optimal_policy.steps import (
    POOR_POLICY,
    reward_and_bias,
    visitations,
    with_policy,
)
from verify.papers.reps.tsallis_constants import PARAMETERS, SCALARS, with_alpha
from verify.solvers.reps import Tsallis, flat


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

_THEOREM5: dict[str, Any] = {
    "step_of": "reps.theorem5",
    "given": About("M", regular_mdps(), lambda M: with_alpha(with_policy(M))),
    "hypotheses": {**PARAMETERS, **ASSUMPTION_2},
    "edges": tuple({**POOR_POLICY, "alpha": Fraction(a)} for a in ("2", "3/2")),
    "cost": 4,
}


@claim(
    "reps.theorem5.step2",
    title="From the Tsallis objective to the reward",
    statement=r"""If $J_P(\lambda^\pi) \ge J_P(\lambda^\star_\eta) - \epsilon/2$, then, with
    $m(\lambda) = \sum q\,(\lambda/q)^\alpha$, $$\begin{aligned} \langle \lambda^\pi, r\rangle &\ge
    \langle \lambda^\star, r\rangle + F(\lambda^\pi) - F(\lambda^\star) - \tfrac\epsilon2 \\ &=
    \langle \lambda^\star, r\rangle + \frac{m(\lambda^\pi) - m(\lambda^\star)}{(\alpha - 1)\eta} -
    \tfrac\epsilon2. \end{aligned}$$""",
    foil=Foil("0.499ε for ε/2", factor=R("0.998")),
    **_THEOREM5,
)
def step2(M: MDP, eta: Real, alpha: Real, pi: Table, factor: Real | int = 1) -> Conclusions:
    F = Tsallis(eta, alpha)
    yield from reward_and_bias(M, F, pi, factor)
    for lam in visitations(M, pi):
        divergence = (_moment(M, alpha, lam) - 1) / (alpha - 1)
        yield "the equality", eta * F.value(flat(lam), flat(M.q)) == divergence


def _moment(M: MDP, alpha: Real, lam: Table) -> Number:
    return sum(q * (x / q) ** alpha for x, q in zip(flat(lam), flat(M.q)))


@claim(
    "reps.theorem5.step3",
    title="The bias of the Tsallis regulariser",
    statement=r"""Under Assumption 2, with $m(\lambda) = \sum q\,(\lambda/q)^\alpha$,
    $m(\lambda^\pi) - m(\lambda^\star) \ge -1/\beta^\alpha$.""",
    foil=Foil("0.999/β^(α−1) for 1/β^α", factor=R("0.999"), spare=1),
    **_THEOREM5,
)
def step3(M: MDP, alpha: Real, pi: Table, factor: Real | int = 1, spare: int = 0) -> Conclusions:
    lam, best = visitations(M, pi)
    yield _moment(M, alpha, best) - _moment(M, alpha, lam) <= factor / beta(M) ** (alpha - spare)


@step(
    "reps.theorem5.step4",
    step_of="reps.theorem5",
    title="The choice of η makes the Tsallis bias ε/2",
    over=SCALARS,
)
def bias(alpha: Real, epsilon: Real, beta: Real) -> Conclusions:
    eta = 2 / ((alpha - 1) * epsilon * beta**alpha)
    yield equal((1 / beta) ** alpha / ((alpha - 1) * eta), epsilon / 2)
