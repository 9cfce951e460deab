"""What the symbols are on an instance: for any policy, for steps from any θ, and for the run."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from typing import Any

from verify import Evaluation, HardMDP, modelling, optimal, softmax_pg
from verify.logic import Proposition, Real, integer, log
from verify.mdp import Table
from verify.mdp.hard import a0
from verify.modelling import Anchored, Beyond, Valuation, convert, indexed, plain, shared
from verify.solvers.crossings import events

from .. import model
from ..model import V, k, s, t, time
from ..regime import parameters_of
from .runs import HORIZON, SAMPLED
from .sampled import Run, Samples, Threshold

STEPS = 3
"""How many iterates are computed, in enclosures, to test a statement about single steps."""


def constants(M: HardMDP, eta: Real | None) -> dict[Any, Any]:
    """What depends on no policy: the parameters, the step size, and the optimal values."""
    best = cache(lambda: optimal(M))
    optimum = {model.V_star: lambda s: best().V[s], model.Q_star: lambda s, a: best().Q[s][a]}
    return parameters_of(M, eta) | optimum


def policies(evaluation: Callable[[int], Evaluation]) -> dict[Any, Any]:
    """V, Q, π and d, from the evaluation of each policy."""
    return {
        model.V: lambda t, s: evaluation(t).V[s],
        model.Q: lambda t, s, a: evaluation(t).Q[s][a],
        model.pi: lambda t, s, a: evaluation(t).pi[s][a],
        model.d: lambda t, s: evaluation(t).d[s],
    }


def one_policy(M: HardMDP, pi: Table, eta: Real | None = None) -> dict[Any, Any]:
    return constants(M, eta) | policies(cache(lambda _: M.evaluate(pi))) | {model.ANY: 0}


def iterates(M: HardMDP, eta: Real, theta: Table | None = None) -> dict[Any, Any]:
    """The first few iterates of softmax PG, from θ or else from 0."""
    run, seen = softmax_pg(M, eta, theta), list[Any]()

    def iterate(t: int) -> Any:
        if not 0 <= t < STEPS:
            raise Beyond(f"the iterate {t} is not computed")
        seen.extend(next(run) for _ in range(t + 1 - len(seen)))
        return seen[t]

    own = {model.theta: lambda t, s, a: iterate(t).theta[s][a], t: range(STEPS), model.ANY: 0}
    return constants(M, eta) | policies(lambda t: iterate(t).evaluation) | own


def flow(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """The whole run from θ = 0, as the flow estimates it. The times t and u are sampled."""
    run = Run(M, eta)
    return {
        **constants(M, eta),
        **{f: partial(run.anchored, f.name) for f in (V, model.Q, model.theta)},
        **{f: partial(run.plain, f.name) for f in (model.d, model.A, model.gradient, model.pi_hat)},
        **dict.fromkeys((t, model.u), Samples(run)),
        model.pi: run.policy,
        model.tau: lambda s: Anchored(Threshold(s, M)),
        model.some_ref: Samples(run, complete=True),
        time: run.crossing,
        model.t_ref: lambda s: run.when(events.t_ref(s)),
        model.t_tran: lambda s: run.when(events.t_tran(s)),
        model.t_prime.args[0]: lambda: run.when(events.lead(-1)),
    }


def off_events(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """``flow``, for a statement whose range holds an event at which its two sides meet."""
    symbols = flow(M, eta)
    return symbols | dict.fromkeys((t, model.u), Samples(symbols[t].run, off_events=True))


OFF_EVENTS = (
    f"{SAMPLED} At one of the named times, the quantity that defines it is within the"
    " error of its level. A comparison that the estimates cannot tell at such a time is left out."
)


def measure(term: Any, M: HardMDP, eta: Real, **values: Any) -> Any:
    """The value of a term on a run, or the truth of a proposition. It is for tables and figures."""
    M, eta = convert((M, eta), Real)
    valuation = Valuation(flow(M, eta), {integer(name): v for name, v in values.items()})
    return valuation.holds(term) if isinstance(term, Proposition) else plain(valuation.value(term))


def enclosed(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """The symbols on the run from θ = 0, until every V(s) has reached τ_s or up to the horizon."""
    run = _iterates(M, eta, modelling.working_digits())
    return constants(M, eta) | policies(indexed(run)) | {t: range(len(run))}


@shared
def _iterates(M: HardMDP, eta: Real, digits: int) -> Sequence[Evaluation]:
    run = []
    for it in islice(softmax_pg(M, eta), HORIZON):
        run.append(it.evaluation)
        if all(it.evaluation.V[s] >= M.tau[s] for s in range(1, M.H + 1)):
            break
    return run


def step_from_policy(M: HardMDP, eta: Real, pi: Table) -> dict[Any, Any]:
    # Relative to a₀, so that equal probabilities have exactly equal parameters.
    return iterates(M, eta, [[log(x / row[a0]) for x in row] for row in pi])


def just_before_crossing(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """State 2 alone, with time counted from the last step before it crosses."""
    # V(2) = γ⁴ tanh(x/2), where x = θ(a₁) − θ(a₀) gains at most η/(1−γ) in a step, since d ≤ 1.
    last = Real.between(M.tau[2] - eta / (2 * (1 - M.gamma)), M.tau[2])
    moment = {s: [2], k: [2], t: [0], time: lambda *_: 1, V: lambda *_: last}
    return constants(M, eta) | moment


def enclosed_at_buffers(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """The flow, but for a buffer's crossing time, which is enclosed.

    A buffer's value is γ^(2s) v, with v = tanh(w/2) and w = θ(a₁) − θ(a₀). One step raises w by
    η γ^(2s) (1 − v²) d/(1−γ), and |S| d/(1−γ) lies between 1 and |S|/(1−γ).
    """
    model = flow(M, eta)

    def crossing(s: int, level: Fraction) -> Any:
        if s > 2:
            return model[time](s, level)
        v = level / M.gamma ** (2 * s)
        slowest = eta * M.gamma ** (2 * s) * (1 - v**2) / M.N
        return Real.between(0, 1 + log((1 + v) / (1 - v)) / slowest)

    return model | {time: crossing}
