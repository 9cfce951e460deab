"""The crossing times of the hard MDP, by direct iteration where that is quick, else by the flow.

Direct iteration takes every step and tests every iterate, so each time is an integer. It computes
in float64, in the cancellation-free form of ``field``, and a float64 comparison decides each
crossing. Rounding moves a crossing at t by about 10⁻¹⁵ t^1.5 steps, so the integer is that of exact
arithmetic unless the threshold is met that close to an iterate.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction

import numpy as np

from verify.arithmetic import InputError, Real
from verify.mdp import HardMDP
from verify.solvers.crossings import field
from verify.solvers.crossings.arc import Arc, StepTooLarge
from verify.solvers.crossings.by_state import CrossingTimes
from verify.solvers.crossings.events import CONVERGED, Event, crossing, handover
from verify.solvers.crossings.flow import follow
from verify.solvers.crossings.watch import Watch

_BLOCK = 1000
QUICK, PATIENT, LONGEST = 10**6, 10**7, 10**9
"""Budgets for steps times H, which costs 0.2 µs: where ``auto`` prefers to iterate, how long it
goes on when the flow does not apply, and how long ``steps`` does."""

Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]


def _silent(what: str, total: int | None) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


def crossings(
    M: HardMDP, eta: Fraction, method: str = "auto", progress: Progress = _silent
) -> CrossingTimes:
    """t_s(τ_s), the adjoint times t_s̄(τ_{s+1}), and the first t with ‖V* − V‖∞ ≤ 0.15."""
    states = range(1, M.H + 1)
    events = [*(e for s in states for e in (crossing(s), handover(s + 1))), CONVERGED]

    def by_state(method: str, times: Mapping[Event, Real]) -> CrossingTimes:
        primary = {s: times.get(crossing(s)) for s in states}
        adjoint = {s: times.get(handover(s + 1)) for s in states}
        return CrossingTimes(method, primary, adjoint, times.get(CONVERGED))

    def by_steps(limit: int, expected: int | None = None) -> CrossingTimes:
        with progress("steps", expected) as report:
            times = iterate(M, eta, events, limit, report=report)
        if None in times.values():
            more = ", or go on with --method steps" if limit < LONGEST // M.H else ""
            raise InputError(
                f"{limit:,} steps did not end the run, and each is too large for the flow;"
                f" lower η{more}"
            )
        return by_state("steps", {e: Real.estimate(t, 0) for e, t in times.items()})

    limit = (LONGEST if method == "steps" else QUICK) // M.H
    try:
        if method != "flow" and (expected := _forecast(M, eta, events, limit)) is not None:
            return by_steps(2 * limit, expected)
        if method == "steps":
            raise InputError(
                f"a direct run would pass the limit of {limit:,} steps; use --method flow"
            )
        with progress("events, in two passes", 2 * len(events)) as report:
            run = follow(M, eta, events, report=report)
        return by_state("flow", {e: run.time(e) for e in events if run.reached(e)})
    except StepTooLarge:
        if method == "flow":
            raise
    limit = max(limit, PATIENT // M.H)
    if -field.log_first_steps(field.chain_of(M, eta)).min() > math.log(10 * limit):
        raise InputError("steps are too large for the flow, and too many to iterate; lower η")
    return by_steps(limit)


def _forecast(M: HardMDP, eta: Fraction, events: Sequence[Event], limit: int) -> int | None:
    """Roughly how many steps the run takes, or None as soon as it is seen to pass ``limit``."""
    log_start = log_t = -math.inf
    for mark in Arc(M, eta, events, tolerance=1e-6).marks():
        log_t = np.logaddexp(log_start, mark.log_elapsed)
        if log_t > math.log(limit):
            return None
        if mark.events:
            log_start = log_t
    return math.ceil(math.exp(log_t))


def iterate(
    M: HardMDP,
    eta: Fraction,
    events: Sequence[Event],
    limit: int,
    *,
    natural: bool = False,
    report: Callable[[int], None] = lambda t: None,
) -> dict[Event, int | None]:
    """The time of each event that can come; None for one still awaited after ``limit`` steps."""
    chain, watch = field.chain_of(M, eta), Watch(M, events)
    latest, rate = field.origin(chain), float(eta / (1 - M.gamma)) if natural else 0.0
    times: dict[Event, int | None] = {}
    for start in range(0, limit + 1, _BLOCK):
        k, end = 0, min(_BLOCK, limit + 1 - start)
        logits, X = field.advance(chain, latest, rate, end)
        while watch.awaited:
            hits = np.flatnonzero((watch.margins(logits[k:], X[k:]) >= 0).any(axis=1))
            if not len(hits):
                break
            k += int(hits[0])
            times |= dict.fromkeys(watch.collect(logits[k], X[k]), start + k)
        if not watch.awaited:
            break
        report(start + end)
    return times | dict.fromkeys(watch.awaited)
