"""The steps in the proof of Corollary 7."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, sqrt
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Foil, Instance
from verify.claims.proving import step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume
from verify.mdp import MDP
from verify.mdp.model import dense
from verify.papers.reps.assumptions import regular_mdps
from verify.papers.reps.corollary7_tsallis_optimum.statement import loss
from verify.papers.reps.lemma03_dual_smoothness.statement import swap
from verify.papers.reps.model.hypotheses import A3
from verify.papers.reps.model.symbols import (
    J_D,
    S,
    actions,
    eta,
    gamma,
    gradient,
    squared,
    sup,
    v,
    v_star,
)
from verify.papers.reps.model.tsallis import POSED, STANDARD, TSALLIS, D, alpha, c, c_prime
from verify.papers.reps.tsallis_constants import SCALARS, parameters

gap, reach = J_D(v) - J_D(v_star), (2 + c + c_prime) / (1 - gamma)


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
    "setting": TSALLIS,
    "reading": "v stands for the iterate, and its gap for ε.",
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


@theorem(
    "reps.corollary7.step1",
    title="An ε-optimal Tsallis dual point has a small gradient",
    edges=({"M": _SWAP["M"], "eta": Fraction(1), "alpha": Fraction(2), "v": _SWAP["u"]},),
    foil=Foil("1.999 for 2", C=R("1.999")),
    **_COROLLARY7,
)
def small_gradient(C: Real | int = 2) -> Stating:
    yield from (*POSED, A3)
    yield squared(gradient(v)) <= C * S * actions * eta * gap / alpha


@theorem(
    "reps.corollary7.step2",
    title="An ε-optimal Tsallis dual point has a nearly optimal policy",
    edges=(_STARVED,),
    foil=Foil("1/20 of the bound", factor=R(1, 20)),
    **_COROLLARY7,
)
def good_policy(factor: Real | int = 1) -> Stating:
    yield from (*STANDARD, assume({"v lies in the box": sup(v) <= D}))
    yield (loss(v) / (factor * reach)) ** 2 <= 2 * S * actions * eta * gap / alpha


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
