"""What the symbols are on an instance: for any policy, for steps from any θ, and for the run."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from verify.arithmetic import Real, convert
from verify.logic import Setting, integer
from verify.logic.anchored import Anchored, plain
from verify.logic.evaluation import Beyond, Valuation
from verify.logic.kernel.terms import sort
from verify.mdp import Evaluation, HardMDP, Table
from verify.papers.pg.model import parameters, times
from verify.papers.pg.model import symbols as x
from verify.papers.pg.model.sampled import Run, Samples, Threshold
from verify.papers.pg.regime import parameters_of
from verify.papers.pg.runs import SAMPLED, trajectory
from verify.solvers.crossings import events
from verify.solvers.optimal import optimal
from verify.solvers.policy_gradient import softmax_pg

STEPS = 3
"""How many iterates are computed, in enclosures, to test a statement about single steps."""


def constants(M: HardMDP) -> dict[Any, Any]:
    """What depends on the MDP alone: its parameters, and its optimal values."""
    best = cache(lambda: optimal(M))
    optimum = {x.V_star: lambda s: best().V[s], x.Q_star: lambda s, a: best().Q[s][a]}
    return parameters_of(M) | optimum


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

    steps: Sequence[int] = range(STEPS)
    own = {
        parameters.eta: eta,
        x.theta: lambda t, s, a: iterate(t).theta[s][a],
        x.t: steps,
        x.ANY: 0,
    }
    return constants(M) | policies(lambda t: iterate(t).evaluation) | own


def flow(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """The whole run from θ = 0, as the flow estimates it. The times t and u are sampled."""
    run = Run(M, lambda: trajectory(M, eta))
    return {
        **constants(M),
        **{f: run.anchored(f.name) for f in (x.V, x.Q, x.pi, x.theta)},
        **{f: run.table(f.name) for f in (x.d, x.A, x.gradient, x.pi_hat)},
        **dict.fromkeys((x.t, x.u), Samples(run)),
        parameters.eta: eta,
        parameters.tau: lambda s: Anchored(Threshold(s, M)),
        times.ref: Samples(run, complete=True),
        times.time: run.crossing,
        times.t_ref: lambda s: run.when(events.t_ref(s)),
        times.t_tran: lambda s: run.when(events.t_tran(s)),
        times.t_prime.args[0]: lambda: run.when(events.lead(-1)),
    }


def off_events(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """``flow``, for a statement whose range holds an event at which its two sides meet."""
    model = flow(M, eta)
    return model | dict.fromkeys((x.t, x.u), Samples(model[x.t].run, off_events=True))


OFF_EVENTS: dict[str, Any] = {
    "bind": off_events,
    "method": f"{SAMPLED} At one of the named times, the quantity that defines it is within the"
    " error of its level. A comparison that the estimates cannot tell at such a time is left out.",
}


def measure(term: Any, M: HardMDP, eta: Real, **values: Any) -> Any:
    """The value of a term on a run, or the truth of a proposition. It is for tables and figures."""
    M, eta = convert((M, eta), Real)
    valuation = Valuation(flow(M, eta), {integer(name): v for name, v in values.items()})
    return valuation.holds(term) if sort(term) == "truth" else plain(valuation.value(term))


POLICY = Setting("any policy on the hard MDP", one_policy, parameters.CONSTANTS, x.NOTATION)
ASCENT = Setting("softmax PG from any θ", iterates, extends=POLICY)
RUN = Setting("softmax PG from θ = 0", flow, notation=(times.time,), extends=ASCENT)
