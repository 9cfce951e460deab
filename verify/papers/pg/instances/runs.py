"""The runs of softmax PG that the claims about trajectories share.

Under (28) a run takes 10¹⁰ steps or more, and is followed by the flow. (51), Remark 5 and (27) ask
nothing of η or of the sizes, so they are also checked on small MDPs with long steps, which are
iterated in enclosures until every state has crossed.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from hypothesis import strategies as st

from verify import Budget, HardMDP, Number, hard_mdp
from verify.logic import Real
from verify.modelling import Instance, convert, sample, shared
from verify.solvers.crossings.trajectory import Trajectory

from ..regime import B1, instance, regimes
from .generators import hard_mdps

GROUP = "pg.runs"

SAMPLED = (
    "Estimated from the flow. “For all t” is checked at t = 0, 1, 2, at every time that the paper"
    " names, and at sampled times between them, which lie closest where the policy changes."
)
TIMES = "The times are estimated from the flow."
HORIZON = 300

_least = instance("0.96000001", 3, 1_994_401)

FIXED: dict[str, Instance] = {
    "least": {**_least, "M": replace(_least["M"], m=79_776, n1=1, n2=638_208)},
    "small": instance("0.98", 9, 10**10, b2=15),
    "small, shallow": instance("0.999", 4, 10**9, c_m="1/10", c_p="1/100"),
    "onset": instance("0.995", 9, 10**20, b2=15),
    "low γ": instance("0.9601", 4, 10**60, b2=15),
    "deepest": instance("0.9621", 5, 10**130),
    "γ = 0.97": instance("0.97", 6, 10**50, c_m="1/2", b2=11, eta="1e-9"),
    "flagship": instance("0.99", 18, 10**100),
    "few boosters": instance("0.99", 5, 10**200, c_m="1e-6", b1=B1 / 1000, b2=15),
    "largest": instance("0.999", 8, 10**300),
    "high γ": instance("0.999999", 5, 10**250, c_p="1e-6", eta="1e-3"),
    "close levels": instance("0.99999996", 3, 2 * 10**12),
}
"""The instances in every pool, by name. A witness is ``{**FIXED["least"], "s": 3}``."""
_sample, _USUAL, _DEEP = shared(sample), regimes(8, 300), regimes(40, 1000)
WITH_37: Instance = {**instance("0.999", 3, 10**60), "s": 3}
"""A run that meets (28) and (37), for witnesses in the proof of Lemma 7."""


def pool(budget: Budget) -> Sequence[Instance]:
    """The fixed instances, and two drawn ones for each hundred examples."""
    size = -(-2 * budget.examples // Budget().examples)
    return [*FIXED.values(), *_sample(_DEEP if budget.deep else _USUAL, size, budget.seed)]


def states(first: int) -> Callable[[Budget], Sequence[Instance]]:
    """The pool, with one instance for each s from ``first`` to H."""
    return lambda budget: [
        {**run, "s": s} for run in pool(budget) for s in range(first, run["M"].H + 1)
    ]


def trajectory(M: HardMDP, eta: Number) -> Trajectory:
    """The run from θ = 0, computed once for all claims. Its samples take about H²/5 MB."""
    return _trajectory(*convert((M, eta), lambda x: Real(x).fraction()))


@shared
def _trajectory(M: HardMDP, eta: Fraction) -> Trajectory:
    from verify.solvers.crossings.flow import follow

    return follow(M, eta)


@st.composite
def _quick_run(draw: st.DrawFn) -> Instance:
    M = draw(hard_mdps(depths=(3, 6), sizes=(1, 1, 2, 5)))
    # A state's step is η d(s)/(1 − γ), which is of the order of η m/N.
    return {"M": M, "eta": Fraction(draw(st.integers(2, 20)) * M.N, 5 * M.m)}


def quick_runs(budget: Budget) -> Sequence[Instance]:
    """Small MDPs, with steps so long that the whole chain crosses in tens or hundreds of them."""
    return _sample(_QUICK, -(-budget.examples // 4), budget.seed)


_QUICK = _quick_run()
SLOW = {"M": hard_mdp("9/10", 3, "1/6"), "eta": Fraction(1)}
SECOND_BUFFER_FIRST = {"M": hard_mdp("99/100", 3, "1/6", n1=3), "eta": Fraction(1)}
