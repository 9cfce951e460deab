"""The crossing times of the hard MDP, by direct iteration where that is quick, else by the flow."""

import math
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from verify.arithmetic import InputError, R, Real
from verify.mdp import HardMDP
from verify.solvers.crossings.arc import Arc, StepTooLarge
from verify.solvers.crossings.chain import Chain
from verify.solvers.crossings.direct import iterate
from verify.solvers.crossings.events import CONVERGED, Event, crossing, handover
from verify.solvers.crossings.flow import follow

QUICK, PATIENT, LONGEST = 10**6, 10**7, 10**9
"""Budgets for steps times H, which costs 0.2 µs: where ``auto`` prefers to iterate, how long it
goes on when the flow does not apply, and how long ``steps`` does."""

Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]


@dataclass(frozen=True)
class Crossings:
    """An event that is missing from ``times`` never comes: its level is not below V*."""

    method: str
    times: Mapping[Event, Real]

    @property
    def relative_error(self) -> float:
        """The largest estimated relative error of a time; 0 if each is known to the step."""
        inexact = [t.ball for t in self.times.values() if not t.is_rational and t.ball.rad() > 0]
        return max((float(t.rad() / t.mid()) for t in inexact), default=0.0)


def _silent(what: str, total: int | None) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


def _events(H: int) -> list[Event]:
    return [*(e for s in range(1, H + 1) for e in (crossing(s), handover(s + 1))), CONVERGED]


def crossings(
    M: HardMDP, eta: Fraction, method: str = "auto", progress: Progress = _silent
) -> Crossings:
    """t_s(τ_s), the adjoint times t_s̄(τ_{s+1}), and the first t with ‖V* − V‖∞ ≤ 0.15."""
    if method == "flow":
        return _by_flow(M, eta, progress)
    limit = (LONGEST if method == "steps" else QUICK) // M.H
    try:
        expected = _forecast(M, eta, limit)
    except StepTooLarge:
        limit = max(limit, PATIENT // M.H)
        if -min(Chain(M, eta).log_first_steps) > math.log(10 * limit):
            raise InputError(
                "steps are too large for the flow, and too many to iterate; lower η"
            ) from None
        return _by_steps(M, eta, limit, None, progress)
    if expected is not None:
        return _by_steps(M, eta, 2 * limit, expected, progress)
    if method == "steps":
        raise InputError(f"a direct run would pass the limit of {limit:,} steps; use --method flow")
    try:
        return _by_flow(M, eta, progress)
    except StepTooLarge:
        return _by_steps(M, eta, PATIENT // M.H, None, progress)


def natural_crossings(M: HardMDP, eta: Fraction, limit: int = 10**6) -> Crossings:
    """The same times for natural PG, as far as they come within ``limit`` steps."""
    times = iterate(M, eta, _events(M.H), limit, natural=True)
    return Crossings("steps", {event: R(t) for event, t in times.items() if t is not None})


def _forecast(M: HardMDP, eta: Fraction, limit: int) -> int | None:
    """Roughly how many steps the run takes, or None as soon as it is seen to pass ``limit``."""
    log_start = log_t = -math.inf
    for mark in Arc(M, eta, _events(M.H), tolerance=1e-6).marks():
        log_t = np.logaddexp(log_start, mark.log_elapsed)
        if log_t > math.log(limit):
            return None
        if mark.events:
            log_start = log_t
    return math.ceil(math.exp(log_t))


def _by_flow(M: HardMDP, eta: Fraction, progress: Progress) -> Crossings:
    events = _events(M.H)
    with progress("events, in two passes", 2 * len(events)) as report:
        run = follow(M, eta, events, report=report)
    return Crossings("flow", {event: run.time(event) for event in events if run.reached(event)})


def _by_steps(
    M: HardMDP, eta: Fraction, limit: int, expected: int | None, progress: Progress
) -> Crossings:
    with progress("steps", expected) as report:
        times = iterate(M, eta, _events(M.H), limit, report=report)
    if None in times.values():
        more = ", or go on with --method steps" if limit < LONGEST // M.H else ""
        raise InputError(
            f"{limit:,} steps did not end the run, and each is too large for the flow;"
            f" lower η{more}"
        )
    return Crossings("steps", {event: R(t) for event, t in times.items()})
