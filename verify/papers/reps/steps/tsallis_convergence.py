"""The steps in the proofs of Corollaries 6 and 7 and of Theorem 5."""

from fractions import Fraction
from math import inf
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, equal, norm, sqrt
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Erratum, Foil, Instance, claim
from verify.claims.proving import integers, reals, step
from verify.mdp import MDP, Table
from verify.mdp.model import dense
from verify.papers.reps.assumptions import ASSUMPTION_2, ASSUMPTIONS, actions, beta, regular_mdps
from verify.papers.reps.norms import squared
from verify.papers.reps.runs import dual_gap, regularised_loss
from verify.papers.reps.smoothness import swap
from verify.papers.reps.steps.convergence import (
    POOR_POLICY,
    reward_and_bias,
    visitations,
    with_policy,
)
from verify.papers.reps.tsallis_constants import (
    ALPHA,
    PARAMETERS,
    c,
    c_prime,
    parameters,
    tsallis_radius,
    with_alpha,
)
from verify.solvers.reps import Tsallis, Vector, flat, gradient

_SCALARS = {
    "eta": reals(gt=0),
    "alpha": ALPHA,
    "epsilon": reals(gt=0),
    "beta": reals(gt=0, le=1),
    "S": integers(ge=2, tex="|S|"),
    "A": integers(ge=1, tex="|A|"),
    "D": reals(gt=0),
    "share": reals(gt=0, le=R(1, 2), tex=r"\kappa"),
}


@step(
    "reps.corollary6.step1",
    step_of="reps.corollary6",
    title="At the least T, the bound of Lemma 24 is ε",
    lead=r"Here $D = (1 + c')/(1 - \gamma)$.",
    over=_SCALARS,
)
def least_T(eta: Real, alpha: Real, epsilon: Real, S: Real, A: Real, D: Real) -> Conclusions:
    T = 2 * sqrt(eta) * S * sqrt(A) * D / (sqrt(alpha) * sqrt(epsilon))
    yield equal(4 * eta * S**2 * A * D**2 / (alpha * T**2), epsilon)


@st.composite
def points_of_the_box(draw: st.DrawFn, M: MDP) -> Instance:
    """η, α, and a v no larger than 1/(1 − γ) or 1/η, and so within Lemma 22's radius."""
    drawn = draw(parameters())
    size = draw(st.sampled_from([1 / (1 - M.gamma), 1 / drawn["eta"]])) * draw(magnitudes(-3, 0))
    return {**drawn, "v": tuple(size * x for x in draw(vectors(rationals(-1, 1), M.S)))}


_COROLLARY7: dict[str, Any] = {
    "step_of": "reps.corollary7",
    "given": About(
        "M", regular_mdps(states=(2, 4), actions=(2, 3)) | regular_mdps(), points_of_the_box
    ),
    "hypotheses": {
        **PARAMETERS,
        **ASSUMPTIONS,
        "v lies in the box": lambda M, eta, alpha, v: norm(v, inf) <= tsallis_radius(M, eta, alpha),
    },
    "reading": "v stands for the iterate, and ε is the least that will do.",
    "cost": 4,
}
_SWAP = swap("0.9999", "1/10")
_STARVED = {
    "M": dense("1/1000", [[[1, 0]] * 2, [[0, 1]] * 2], [[1, 1], [1, 0]]),
    "eta": Fraction(10**4),
    "alpha": Fraction(2),
    "v": (Fraction(-2, 9990), Fraction(2, 9990)),
}
"""The tightest instance known: v only just gives state 1 no mass, so its policy there is q."""


@claim(
    "reps.corollary7.step1",
    title="An ε-optimal Tsallis dual point has a small gradient",
    statement=r"""If $J_D(v) - J_D(v^*) \le \epsilon$, then $\|\nabla J_D(v)\|_2^2 \le
    2|S||A|\eta\epsilon/\alpha$.""",
    edges=({"M": _SWAP["M"], "eta": Fraction(1), "alpha": Fraction(2), "v": _SWAP["u"]},),
    foil=Foil("1.999 for 2", C=R("1.999")),
    uses=("reps.lemma11", "reps.lemma23"),
    **_COROLLARY7,
)
def small_gradient(M: MDP, eta: Real, alpha: Real, v: Vector, C: Real | int = 2) -> Conclusions:
    F = Tsallis(eta, alpha)
    epsilon = dual_gap(M, F).at(v)
    yield squared(gradient(M, F, v), "2") <= C * M.S * actions(M) * eta * epsilon / alpha


@claim(
    "reps.corollary7.step2",
    title="An ε-optimal Tsallis dual point has a nearly optimal policy",
    statement=r"""If $v$ lies in the box of Lemma 22 and $J_D(v) - J_D(v^*) \le \epsilon$, its
    policy has $$J_P(\lambda^\star_\eta) - J_P(\lambda^\pi) \le \frac{2 + c + c'}{1 - \gamma}
    \sqrt{\frac{2|S||A|\eta\epsilon}{\alpha}}.$$""",
    method="Both sides are squared.",
    edges=(_STARVED,),
    foil=Foil("1/20 of the bound", factor=R(1, 20)),
    uses=("reps.lemma11", "reps.lemma21", "reps.tsallis_curvature"),
    **_COROLLARY7,
)
def good_policy(M: MDP, eta: Real, alpha: Real, v: Vector, factor: Real | int = 1) -> Conclusions:
    F = Tsallis(eta, alpha)
    loss, epsilon = regularised_loss(M, F).at(v), dual_gap(M, F).at(v)
    K = factor * (2 + c(M, eta, alpha) + c_prime(M, eta, alpha)) / (1 - M.gamma)
    yield (loss / K) ** 2 <= 2 * M.S * actions(M) * eta * epsilon / alpha


_COUNTS = r"""Both sides are counts of steps, in units of $\eta(2 + c + c')^2/(\alpha(1 -
    \gamma)^2\xi)$, and $\kappa = (1 + c')/(2 + c + c')$."""


@step(
    "reps.corollary7.step3",
    step_of="reps.corollary7",
    title="Corollary 7's T is enough for Corollary 6",
    lead=rf"""The loss above is $\xi$ at an $\epsilon$ for which Corollary 6 asks for the left side.
    {_COUNTS}""",
    over=_SCALARS,
    erratum=Erratum(
        {"S": 2, "A": 16, "share": Fraction(2, 5)},
        r"""Corollary 6 and the gradient bound each bring a factor $|A|^{1/2}$, and the stated $T$
        has only one. For large $\eta$, $\kappa$ is near $1/2$, and the line fails for
        $|A| \ge 9$.""",
        r"""Corollary 7 survives as printed. The $\ell_1$ bound on the gradient,
        $\sqrt{8\eta\epsilon/\alpha}$, has no $|S|$ or $|A|$ in it.""",
    ),
)
def count(S: Real, A: Real, share: Real) -> Conclusions:
    yield 2 * S * sqrt(A) * share * sqrt(2 * S * A) <= 4 * S ** R(3, 2) * sqrt(A)


def _count(S: Real, A: Real, share: Real, offered: Real | int = 4) -> Conclusions:
    yield 2 * S * sqrt(A) * share * sqrt(8) <= offered * S ** R(3, 2) * sqrt(A)


count_repaired = count.repaired(
    conclusions=_count,
    lead=rf"With the gradient bounded in $\ell_1$, Corollary 6 asks for the left side. {_COUNTS}",
    uses=("reps.tsallis_curvature",),
)


@step(
    "reps.theorem5.step1",
    step_of="reps.theorem5",
    title="Theorem 5's T is enough for Corollary 7",
    lead=r"""At $\xi = \epsilon/2$, Corollary 7 asks for the factor $4\eta/\xi$ in $T$, on the left.
    The theorem offers the factor on the right.""",
    over=_SCALARS,
    erratum=Erratum(
        {"alpha": Fraction(2), "epsilon": Fraction(1, 10), "beta": Fraction(1, 4)},
        r"The theorem's $T$ is that of Corollary 7 at $\xi = \epsilon$: half of what is needed.",
        r"""Theorem 5 survives as printed, since the mended proof of Corollary 7 has a factor of
        $\sqrt{2|S|} \ge 2$ to spare.""",
    ),
)
def enough(alpha: Real, epsilon: Real, beta: Real) -> Conclusions:
    eta = 2 / ((alpha - 1) * epsilon * beta**alpha)
    yield 4 * eta / (epsilon / 2) <= 8 / ((alpha - 1) * beta**alpha * epsilon**2)


enough_repaired = enough.repaired(
    conclusions=_count,
    constants={"offered": 2},
    lead=rf"""The mended proof of Corollary 7 needs the left side, and at $\xi = \epsilon/2$ the
    theorem offers the right. {_COUNTS}""",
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
    over=_SCALARS,
)
def bias(alpha: Real, epsilon: Real, beta: Real) -> Conclusions:
    eta = 2 / ((alpha - 1) * epsilon * beta**alpha)
    yield equal((1 / beta) ** alpha / ((alpha - 1) * eta), epsilon / 2)
