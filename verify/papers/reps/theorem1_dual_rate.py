"""Theorem 1: the dual gap of accelerated KL REPS falls as 1/T² (reconstructed)."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real
from verify.claims import About, Conclusions, Foil, claim
from verify.mdp import MDP
from verify.papers.reps.assumptions import (
    ASSUMPTIONS,
    POSITIVE_ETA,
    RECONSTRUCTED,
    dual_radius,
    etas,
    regular_mdps,
)
from verify.papers.reps.runs import CHANGED_INDEX, FLOAT_RUN, GROUP, REPAIRED_RUN, cliff, gap_bound
from verify.solvers.reps import KL, smoothness


@claim(
    "reps.theorem1",
    title="Reconstructed: the dual gap of accelerated REPS falls as 1/T²",
    statement=f"(Reconstructed.) {CHANGED_INDEX}"
    + r""" On an $\alpha$-smooth convex function it has gap at
    most $4\alpha D_w/T^2$, where $D_w$ bounds $D_w(x_0, x^*)$. So under Assumptions 1–3, on the box
    of Lemma 5's radius $D$, with $\alpha = \max(|S| + 1, (1 + \gamma)^2)\,\eta$,
    $$J_D(v_T) - J_D(v^*) \le \frac{4\alpha\,|S|D^2}{T^2}.$$""",
    given=About(
        "M",
        regular_mdps(),
        lambda M: st.fixed_dictionaries({"eta": etas(), "T": st.integers(1, 2000)}),
    ),
    hypotheses={**POSITIVE_ETA, **ASSUMPTIONS},
    edges=({"M": cliff(), "eta": Fraction(10**4), "T": 690},),
    foil=Foil("0.9 for 4", C=R("0.9")),
    reading=f"""Theorem 1 is in the main text, so it is reconstructed, not read. The general rate is
    that of Algorithm 4 as repaired; this claim checks it on J_D. The paper's α = (|S| + 1)η is
    raised where Lemma 3 fails. {REPAIRED_RUN} {RECONSTRUCTED}""",
    method=f"The bound is checked at sampled times. {FLOAT_RUN}",
    uses=("reps.algorithm4", "reps.lemma3", "reps.lemma5"),
    cost=3,
    group=GROUP,
)
def theorem1(M: MDP, eta: Real, T: int, C: Real | int = 4) -> Conclusions:
    alpha, D_w = smoothness(M, KL(eta)), M.S * dual_radius(M, eta) ** 2
    yield from gap_bound(M, KL(eta), C * alpha * D_w, T)
