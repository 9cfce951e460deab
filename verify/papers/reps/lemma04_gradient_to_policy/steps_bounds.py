"""The steps of Lemma 4 that bound ρ, β and log(λ/q)."""

from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, log, maximum
from verify.claims import About, Erratum, Foil
from verify.claims.theorems import theorem
from verify.logic import Stating, between, forall, greatest
from verify.papers.reps import causes
from verify.papers.reps.assumptions import dual_points, regular_mdps
from verify.papers.reps.lemma04_gradient_to_policy.statement import apart, lure
from verify.papers.reps.model.hypotheses import A2, A3, DEFINED, REGULAR, SEVERAL_STATES
from verify.papers.reps.model.logarithms import log_ratio, mean_log_within
from verify.papers.reps.model.settings import ANY_MDP, KL_REPS
from verify.papers.reps.model.symbols import N, S, beta, i, induced, is_state, rho, s, v

POOR_ACTION = apart((1, 0), 10)
_MDPS = regular_mdps(states=(2, 4))
_STEP: dict[str, Any] = {"step_of": "reps.lemma4", "cost": 4}


@theorem(
    "reps.lemma4.step1",
    title="ρ and β are at most 1/2",
    setting=ANY_MDP,
    given=About("M", _MDPS, lambda M: st.just({})),
    edges=({"M": apart((1,), 1)["M"]},),
    foil=Foil("0.99 times the bound", factor=R("0.99")),
    **_STEP,
)
def step1(factor: Real | int = 1) -> Stating:
    yield from (A2, A3, SEVERAL_STATES)
    yield "ρ", between(2 * rho, S * rho, factor)
    yield "β", 2 * beta <= factor


@theorem(
    "reps.lemma4.step2",
    title="The size of log(λ/q)",
    setting=KL_REPS,
    given=About("M", _MDPS, dual_points),
    erratum=Erratum(
        POOR_ACTION,
        r"""Assumption 3 bounds the visitation of a state from below, but not that of a pair. A poor
        action has probability about $e^{-\eta}$, so its logarithm is about $-\eta$, while $\rho$
        and $\beta$ do not depend on $\eta$.""",
        r"""Lemma 4 survives, with its constant: $\bar v$ depends only on the average of the
        logarithm under $\tilde\pi$, and that is bounded.""",
        cause=causes.RARE_PAIRS,
    ),
    **_STEP,
)
def step2() -> Stating:
    yield from (*REGULAR, SEVERAL_STATES)
    largest = greatest(i, 0, N - 1, abs(log_ratio(induced(v), i)))
    yield largest <= maximum(abs(log(rho / beta)), log(1 / beta))


def _average_logs(factor: Real | int = 1) -> Stating:
    yield from (*DEFINED, A3)
    yield "the average", forall(s, is_state(s), mean_log_within(induced(v), factor))


step2_repaired = step2.repaired(
    _average_logs,
    edges=(POOR_ACTION, lure(10**4)),
    foil=Foil("0.99 times the upper bound", factor=R("0.99")),
)
