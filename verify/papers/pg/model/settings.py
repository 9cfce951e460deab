"""What the symbols are on an instance: for any policy, for steps from any θ, and for the run."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from verify.arithmetic import Real
from verify.logic import Setting
from verify.logic.evaluation import Beyond
from verify.mdp import Evaluation, HardMDP, Table
from verify.papers.pg.model import symbols as x
from verify.papers.pg.model.times import time
from verify.solvers.policy_gradient import softmax_pg

STEPS = 3
"""How many iterates are computed, in enclosures, to test a statement about single steps."""


def constants(M: HardMDP) -> dict[Any, Any]:
    return {x.gamma: M.gamma, x.c_p: M.c_p, x.H: M.H, x.N: M.N, x.m: M.m, x.n1: M.n1, x.n2: M.n2}


def policies(evaluation: Callable[[int], Evaluation]) -> dict[Any, Any]:
    """V, Q, π and d, from the evaluation of each policy."""
    return {
        x.V: lambda t, s: evaluation(t).V[s],
        x.Q: lambda t, s, a: evaluation(t).Q[s][a],
        x.pi: lambda t, s, a: evaluation(t).pi[s][a],
        x.d: lambda t, s: evaluation(t).d[s],
    }


def one_policy(M: HardMDP, pi: Table) -> dict[Any, Any]:
    return constants(M) | policies(cache(lambda _: M.evaluate(pi))) | {x.ANY: 0}


def iterates(M: HardMDP, eta: Real, theta: Table | None = None) -> dict[Any, Any]:
    """The first few iterates of softmax PG, from θ or else from 0."""
    run = softmax_pg(M, eta, theta)
    seen: list[Any] = []

    def iterate(t: int) -> Any:
        if not 0 <= t < STEPS:
            raise Beyond(f"the iterate {t} is not computed")
        seen.extend(next(run) for _ in range(t + 1 - len(seen)))
        return seen[t]

    times: Sequence[int] = range(STEPS)
    own = {x.eta: eta, x.theta: lambda t, s, a: iterate(t).theta[s][a], x.t: times, x.ANY: 0}
    return constants(M) | policies(lambda t: iterate(t).evaluation) | own


POLICY = Setting("any policy on the hard MDP", one_policy, x.CONSTANTS, x.NOTATION)
ASCENT = Setting("softmax PG from any θ", iterates, extends=POLICY)
RUN = Setting("softmax PG from θ = 0", iterates, notation=(time,), extends=ASCENT, probe=iterates)
