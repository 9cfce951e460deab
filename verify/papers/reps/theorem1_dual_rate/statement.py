"""The run of accelerated KL REPS, and the statement of Theorem 1."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, maximum
from verify.claims import About, Foil
from verify.claims.theorems import axiom, theorem
from verify.logic import Setting, Stating, assume, define
from verify.mdp import MDP
from verify.papers.reps.assumptions import RECONSTRUCTED, etas, regular_mdps
from verify.papers.reps.lemma05_dual_bound.statement import D
from verify.papers.reps.model.hypotheses import REGULAR
from verify.papers.reps.model.run import ENCLOSED, T, iterate, iterates, on_the_dual, run_equations
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import J_D, S, eta, gamma, sup, v_star
from verify.papers.reps.runs import (
    CHANGED_INDEX,
    FLOAT_RUN,
    GROUP,
    REPAIRED_RUN,
    cliff,
    temptations,
)
from verify.solvers.reps import KL


@define(r"\alpha", opaque=True)
def _alpha() -> Any:
    return maximum(S + 1, (1 + gamma) ** 2) * eta


alpha = _alpha()
RAISED = """The run takes the smoothness max(|S| + 1, (1 + γ)²)η. That exceeds the paper's
    (|S| + 1)η only with one or two states, where Lemma 3 is repaired."""


def kl_run(M: MDP, eta: Real) -> dict[Any, Any]:
    return iterates(M, KL(eta))


KL_RUN = Setting("accelerated REPS with the KL regulariser", kl_run, extends=KL_REPS)


ALGORITHM = on_the_dual(lambda d: sup(d) ** 2, alpha, D)


@axiom(
    "reps.axiom.run",
    title="Algorithm 4 on the KL dual",
    lead=r"It starts from 0, keeps to Lemma 5's box, and takes its gradient step in $\ell_\infty$.",
    setting=KL_RUN,
    method="""On three states with different rewards. With two, or with states that are alike, the
    step must rank equal numbers, and enclosures cannot.""",
    given=About(
        "M",
        temptations().filter(lambda M: len(set(M.r)) == 3),
        lambda M: st.fixed_dictionaries({"eta": st.integers(1, 60).map(Fraction)}),
    ),
    cost=8,
)
def run() -> Stating:
    yield from REGULAR
    yield from run_equations(ALGORITHM)


@theorem(
    "reps.theorem1",
    title="Reconstructed: the dual gap of accelerated REPS falls as 1/T²",
    lead=f"(Reconstructed.) {CHANGED_INDEX}",
    setting=KL_RUN,
    given=About(
        "M",
        regular_mdps(),
        lambda M: st.fixed_dictionaries({"eta": etas(), "T": st.integers(ENCLOSED + 1, 2000)}),
    ),
    edges=({"M": cliff(), "eta": Fraction(10**4), "T": 443},),
    foil=Foil("0.9 for 4", C=R("0.9")),
    reading=f"""Theorem 1 is in the main text, so it is reconstructed, not read. The general rate is
    that of Algorithm 4 as repaired; this is its case for J_D. {RAISED} {REPAIRED_RUN}
    {RECONSTRUCTED}""",
    method=FLOAT_RUN,
    cost=3,
    group=GROUP,
)
def theorem1(C: Real | int = 4) -> Stating:
    yield from (*REGULAR, assume(T >= 1))
    yield J_D(iterate(T)) - J_D(v_star) <= C * alpha * S * D**2 / T**2
