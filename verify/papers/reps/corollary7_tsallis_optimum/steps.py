"""The steps in the proof of Corollary 7."""

from fractions import Fraction
from math import inf
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, norm, sqrt, squared_norm
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Foil, Instance, claim
from verify.claims.proving import step
from verify.mdp import MDP
from verify.mdp.model import dense
from verify.papers.reps.assumptions import ASSUMPTIONS, actions, regular_mdps
from verify.papers.reps.lemma03_dual_smoothness.statement import swap
from verify.papers.reps.runs import dual_gap, regularised_loss
from verify.papers.reps.tsallis_constants import (
    PARAMETERS,
    SCALARS,
    c,
    c_prime,
    parameters,
    tsallis_radius,
)
from verify.papers.reps.withdrawn import unrepaired
from verify.solvers.reps import Tsallis, Vector, gradient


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
    yield squared_norm(gradient(M, F, v), "2") <= C * M.S * actions(M) * eta * epsilon / alpha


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


COUNTS = r"""Both sides are counts of steps, in units of $\eta(2 + c + c')^2/(\alpha(1 -
    \gamma)^2\xi)$, and $\kappa = (1 + c')/(2 + c + c')$."""


@step(
    "reps.corollary7.step3",
    step_of="reps.corollary7",
    title="Corollary 7's T is enough for Corollary 6",
    lead=rf"With the gradient bounded in $\ell_1$, Corollary 6 asks for the left side. {COUNTS}",
    reading="This step is ours; the paper gives no calculation.",
    over=SCALARS,
    uses=("reps.tsallis_curvature",),
)
def count(S: Real, A: Real, share: Real, offered: Real | int = 4) -> Conclusions:
    yield 2 * S * sqrt(A) * share * sqrt(8) <= offered * S ** R(3, 2) * sqrt(A)


count_again = unrepaired(count)
