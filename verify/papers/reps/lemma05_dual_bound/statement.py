"""The statement of Lemma 5."""

from fractions import Fraction
from math import inf

from verify.arithmetic import R, Real, norm
from verify.claims import About, Conclusions, Foil, Lapse, claim
from verify.mdp import MDP
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import (
    ASSUMPTIONS,
    POSITIVE_ETA,
    RECONSTRUCTED,
    dual_radius,
    regular_mdps,
    with_eta,
)
from verify.papers.reps.duality import dual_optimum

WELL_PAID = {"M": dense("9/10", [[[1, 0], [0, 1]]] * 2, [[1, 0], [1, 1]]), "eta": Fraction(10**6)}
"""Every state can earn 1 at each step, and η is large, so v* is nearly 1/(1 − γ)."""
_RARE = dense("1/2", [[[1, 0]], [[0, 1]]], [[1], [1]], mu=["0.999999999999", "1e-12"])


@claim(
    "reps.lemma5",
    title="The dual optimum is bounded",
    statement=r"""Under Assumptions 1–3, for $\eta > 0$, the minimiser $v^*$ of $J_D$ that has
    $\sum q\, e^{\eta A^{v^*}} = 1$ satisfies
    $$\|v^*\|_\infty \le \frac{1}{1-\gamma}\Bigl(1 + \frac1\eta
    \log\frac{|S||A|}{\beta\rho}\Bigr) =: D.$$""",
    given=About("M", regular_mdps(), with_eta),
    hypotheses={**POSITIVE_ETA, **ASSUMPTIONS},
    # The reward term is tight for large η, and the logarithm where a state is rarely visited.
    edges=(WELL_PAID, {"M": _RARE, "eta": Fraction(1, 10**6)}),
    foil=Foil("0.999 D for D", factor=R("0.999")),
    reading=f"""Adding a constant to v leaves J_D unchanged, so v* is the minimiser that satisfies
    (15). {RECONSTRUCTED}""",
    method="v* is enclosed by way of the certified duality gap.",
    equations=("7", "21"),
    uses=("reps.duality",),
    lapses=(
        Lapse(
            "The optimality conditions (14) and (15) leave out the multiplier of Σλ = 1, so they"
            " fail at every minimiser of J_D but one.",
            "Shift v* by the multiplier over 1 − γ, and state the lemma for that minimiser.",
            cause=causes.WHICH_MINIMISER,
        ),
    ),
)
def lemma5(M: MDP, eta: Real, factor: Real | int = 1) -> Conclusions:
    v_star = dual_optimum(M, eta)
    yield (
        "(7), η ≥ 1" if eta >= 1 else "(7), η < 1",
        (norm(v_star, inf) <= factor * dual_radius(M, eta)),
    )
