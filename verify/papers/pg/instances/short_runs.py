"""Runs for the order of the crossing times: (51), Remark 5 and (27).

These rest on Lemma 8 alone, which asks nothing of η or of the sizes. So each is checked twice: on
small MDPs with long steps, iterated in enclosures until every state has crossed; and under (28),
where a run takes 10¹⁰ steps or more, on the flow.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Real, working_digits
from verify.claims import Budget, Instance
from verify.logic.evaluation import indexed
from verify.mdp import Evaluation, HardMDP
from verify.papers.pg import runs
from verify.papers.pg.generators import hard_mdp, hard_mdps
from verify.papers.pg.model import parameters, symbols
from verify.papers.pg.model.settings import RUN, constants, policies
from verify.search.draws import sample
from verify.search.group_cache import shared
from verify.solvers.policy_gradient import softmax_pg

HORIZON = 300


@st.composite
def _quick_run(draw: st.DrawFn) -> Instance:
    M = draw(hard_mdps(depths=(3, 6), sizes=(1, 1, 2, 5)))
    # A state's step is η d(s)/(1 − γ), which is of the order of η m/N.
    return {"M": M, "eta": Fraction(draw(st.integers(2, 20)) * M.N, 5 * M.m)}


def quick_runs(budget: Budget) -> Sequence[Instance]:
    """Small MDPs, with steps so long that the whole chain crosses in tens or hundreds of them."""
    return _quick_runs(-(-budget.examples // 4), budget.seed)


@shared
def _quick_runs(size: int, seed: int) -> Sequence[Instance]:
    return sample(_quick_run(), size, seed)


def enclosed(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """The symbols on the run from θ = 0, until every V(s) has reached τ_s or up to the horizon."""
    run = _iterates(M, eta, working_digits())
    return constants(M) | policies(indexed(run)) | {parameters.eta: eta, symbols.t: range(len(run))}


@shared
def _iterates(M: HardMDP, eta: Real, digits: int) -> Sequence[Evaluation]:
    run = []
    for it in islice(softmax_pg(M, eta), HORIZON):
        run.append(it.evaluation)
        if all(it.evaluation.V[s] >= M.tau[s] for s in range(1, M.H + 1)):
            break
    return run


def crossing_time(run: Sequence[Evaluation], row: int, level: Real) -> int:
    """t_row(level) of (24), or the length of the run if that is later."""
    return next((t for t, e in enumerate(run) if e.V[row] >= level), len(run))


ITERATED: dict[str, Any] = {
    "setting": RUN,
    "bind": enclosed,
    "given": quick_runs,
    "method": f"Every iterate is enclosed, for up to {HORIZON} steps.",
    "group": "pg.ordering",
}
ON_THE_FLOW: dict[str, Any] = {
    "setting": RUN,
    "given": runs.pool,
    "method": runs.SAMPLED,
    "group": runs.GROUP,
}
SLOW = {"M": hard_mdp("9/10", 3, "1/6"), "eta": Fraction(1)}
