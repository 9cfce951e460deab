"""The statement of Lemma 22."""

from dataclasses import replace
from fractions import Fraction
from math import inf

from verify.arithmetic import R, Real, norm
from verify.claims import About, Conclusions, Foil, Lapse, claim
from verify.mdp import MDP
from verify.mdp.model import dense, uniform_policy
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTIONS, RECONSTRUCTED, regular_mdps
from verify.papers.reps.lemma05_dual_bound.statement import WELL_PAID
from verify.papers.reps.tsallis_constants import PARAMETERS, parameters, tsallis_radius
from verify.papers.reps.withdrawn import unrepaired
from verify.solvers.reps import Tsallis, Vector, enclose


def slope(eta: Real, alpha: Real, ratio: Real) -> Real:
    """∂F/∂λ at λ/q = ``ratio``, as (44) has it, for any α > 1."""
    return alpha / (eta * (alpha - 1)) * ratio ** (alpha - 1) - 1 / (eta * (alpha - 1))


def v_star(M: MDP, eta: Real, alpha: Real) -> Vector:
    """The minimiser of J_D that satisfies (46)."""
    if max(M.shape) > 1:
        return enclose(M, Tsallis(eta, alpha)).v
    # With one policy λ* is known, and (46) is a linear system, for α > 2 as well.
    pi = uniform_policy(M)
    rows = zip(M.r, M.evaluate(pi).d, M.q)
    rewards = [[r - slope(eta, alpha, d / q)] for (r,), d, (q,) in rows]
    return replace(M, r=rewards).evaluate(pi).V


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

LOPSIDED = {
    "M": dense("1/2", [[[1, 0]], [[0, 1]]], [[0], [0]], mu=["0.99", "0.01"]),
    "eta": Fraction(1, 10),
    "alpha": Fraction(6),
}
"""Beyond α = 2 the bound fails: here no shift of v* meets it."""


@claim(
    "reps.lemma22",
    title="The Tsallis dual optimum is bounded",
    statement=r"""Under Assumptions 1–3, for $1 < \alpha \le 2$, the minimiser $v^*$ of the Tsallis
    dual that meets (46) satisfies $$\|v^*\|_\infty \le
    \frac{1}{1-\gamma}\Bigl(1 + \frac{2}{\eta(\alpha - 1)\beta^{\alpha-1}}\Bigr).$$""",
    given=WITH_PARAMETERS,
    hypotheses={**PARAMETERS, **ASSUMPTIONS},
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
def lemma22(M: MDP, eta: Real, alpha: Real, factor: Real | int = 1) -> Conclusions:
    size = norm(v_star(M, eta, alpha), inf)
    yield (
        "(43), η ≥ 1" if eta >= 1 else "(43), η < 1",
        size <= factor * tsallis_radius(M, eta, alpha),
    )


lemma22_again = unrepaired(lemma22)
