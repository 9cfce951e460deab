"""The statement of Lemma 5."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, log
from verify.claims import About, Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, define
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import (
    RECONSTRUCTED,
    regular_mdps,
    with_eta,
)
from verify.papers.reps.model.hypotheses import REGULAR
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import S, actions, beta, eta, gamma, rho, sup, v_star

WELL_PAID = {"M": dense("9/10", [[[1, 0], [0, 1]]] * 2, [[1, 0], [1, 1]]), "eta": Fraction(10**6)}
"""Every state can earn 1 at each step, and η is large, so v* is nearly 1/(1 − γ)."""
_RARE = dense("1/2", [[[1, 0]], [[0, 1]]], [[1], [1]], mu=["0.999999999999", "1e-12"])


@define("D", opaque=True)
def _radius() -> Any:
    return (1 + log(S * actions / (beta * rho)) / eta) / (1 - gamma)


D = _radius()


@theorem(
    "reps.lemma5",
    title="The dual optimum is bounded",
    lead="Let $v^*$ be the minimiser of $J_D$ that has $Z(v^*) = 1$.",
    setting=KL_REPS,
    given=About("M", regular_mdps(), with_eta),
    # The reward term is tight for large η, and the logarithm where a state is rarely visited.
    edges=(WELL_PAID, {"M": _RARE, "eta": Fraction(1, 10**6)}),
    foil=Foil("0.999 D for D", factor=R("0.999")),
    reading=f"""Adding a constant to v leaves J_D unchanged, so v* is the minimiser that satisfies
    (15). {RECONSTRUCTED}""",
    method="v* is enclosed by way of the certified duality gap.",
    equations=("7", "21"),
    lapses=(
        Lapse(
            "The optimality conditions (14) and (15) leave out the multiplier of Σλ = 1, so they"
            " fail at every minimiser of J_D but one.",
            "Shift v* by the multiplier over 1 − γ, and state the lemma for that minimiser.",
            cause=causes.WHICH_MINIMISER,
        ),
    ),
)
def lemma5(factor: Real | int = 1) -> Stating:
    yield from REGULAR
    yield "(7)", sup(v_star) <= factor * D
