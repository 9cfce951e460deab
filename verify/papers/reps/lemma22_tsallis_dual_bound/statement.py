"""The statement of Lemma 22."""

from fractions import Fraction

from verify.arithmetic import R, Real
from verify.claims import About, Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import RECONSTRUCTED, regular_mdps
from verify.papers.reps.lemma05_dual_bound.statement import WELL_PAID
from verify.papers.reps.model.symbols import sup, v_star
from verify.papers.reps.model.tsallis import STANDARD, TSALLIS, D
from verify.papers.reps.tsallis_constants import parameters

WITH_PARAMETERS = About("M", regular_mdps(), lambda M: parameters())
PAID = {**WELL_PAID, "alpha": Fraction(2)}
"""The reward term of (43) is tight for large η."""
_NEGLECTED = {
    "M": dense(
        "1/2", [[[1, 0]], [[1, 0]]], [[0], [0]], q=[["1e-6"], ["0.999999"]], mu=[".9999", ".0001"]
    ),
    "eta": Fraction(1, 100),
    "alpha": Fraction(2),
}
"""The other term is tight where q neglects the pair that is always visited."""


@theorem(
    "reps.lemma22",
    title="The Tsallis dual optimum is bounded",
    lead="Let $v^*$ be the minimiser of $J_D$ that meets (46).",
    setting=TSALLIS,
    given=WITH_PARAMETERS,
    edges=(PAID, _NEGLECTED),
    foil=Foil("0.999 times the bound", factor=R("0.999")),
    reading=f"""Adding a constant to v leaves J_D unchanged, so v* is the minimiser that satisfies
    (46). The lemma names no range of α. As for Lemma 21, we take Remark 1, which asks for α ≤ 2
    throughout its section, to cover all of Section I. {RECONSTRUCTED}""",
    method="v* is enclosed by way of the certified duality gap.",
    equations=("43", "51"),
    lapses=(
        Lapse(
            r"""The bound needs $\alpha \le 2$, which Remark 1 assumes only after this lemma. It
            fails for two absorbing states and $\alpha = 6$.""",
            "Move Remark 1 to the start of Section I.",
            cause=causes.UNSTATED_HYPOTHESES,
        ),
        Lapse(
            "The optimality conditions (45) and (46) leave out the multiplier of Σλ = 1, so they"
            " fail at every minimiser of J_D but one.",
            "Shift v* by the multiplier over 1 − γ, and state the lemma for that minimiser.",
            cause=causes.WHICH_MINIMISER,
        ),
    ),
    cost=2,
)
def lemma22(factor: Real | int = 1) -> Stating:
    yield from STANDARD
    yield "(43)", sup(v_star) <= factor * D
