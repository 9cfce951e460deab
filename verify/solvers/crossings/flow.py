"""Softmax PG on the hard MDP at any size, by its flow, with an error estimate.

The curve is integrated twice. The second pass has a looser tolerance, and a deliberate error as
large as the terms by which the flow differs from the iteration. What it moves, in the logits at
each event and in the time between events, is taken as the error of the first pass.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import numpy as np
from flint import arb

from verify.arithmetic import DIGITS, Evidence, InputError, R, Real, convert, exp, precision
from verify.arithmetic.real import wrap
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a1, bar
from verify.solvers.crossings import field
from verify.solvers.crossings.arc import Arc, Mark
from verify.solvers.crossings.events import START, Event, named_events
from verify.solvers.crossings.field import Chain, position
from verify.solvers.crossings.trajectory import Point, Trajectory

TOLERANCE = 4e-10
LARGEST_ERROR = 0.1
"""The flow refuses a run whose estimated relative error is larger."""

_LOOSER, _BIAS = 8, 2
_FLOOR, _ROUNDING = 125, 1e-13
"""The passes may agree by chance, so no error is put below this many tolerances, plus this much
over 1 − γ, the distance between neighbouring levels."""
_FIRST_SAMPLE = math.log(100)
"""Before this log t, a step is too large a share of θ for an estimate to say much."""
_SHIFT = 0.15
"""A sample is kept whenever π has moved this far."""


def follow(
    M: HardMDP,
    eta: Fraction,
    events: Sequence[Event] = (),
    tolerance: float = TOLERANCE,
    stride: int = 25,
    report: Callable[[int], None] = lambda events: None,
) -> Trajectory:
    """The run from θ = 0 through ``events``, or else through all that the paper names.

    Samples lie at most ``stride`` steps of the integrator apart. ``report`` hears how many events
    the two passes have met so far.
    """
    events, met = events or named_events(M.H), 0

    def traced(arc: Arc) -> Iterator[Mark]:
        nonlocal met
        for mark in arc.marks():
            report(met := met + len(mark.events))
            yield mark

    arc = Arc(M, eta, events, tolerance)
    marks = list(traced(arc))
    stops = _stops(marks)
    check = _stops(list(traced(Arc(M, eta, events, _LOOSER * tolerance, _BIAS))))
    floor = _FLOOR * tolerance + _ROUNDING / float(1 - M.gamma)
    drifts, errors = _errors(stops, check, floor)
    if max(drifts, default=0) > LARGEST_ERROR:
        raise InputError(f"the flow's error would pass {LARGEST_ERROR:.0%}; lower H, N or η")

    def points() -> Iterator[Point]:
        leg, enclosed = 0, convert(M, Real)
        for mark in _thinned(arc.chain, marks[1:], stride):
            logits = _logits(enclosed, arc.chain, mark, drifts[leg])
            leg += bool(mark.events)
            yield leg, None if mark.events else _duration(mark.log_elapsed, errors[leg]), logits

    ranks = {START: 0} | {event: k for k, stop in enumerate(stops) for event in stop.events}
    with precision(DIGITS):
        legs = [_duration(stop.log_elapsed, error) for stop, error in zip(stops[1:], errors)]
    return Trajectory(convert(M, Real), R(eta), ranks, legs, points)


def _stops(marks: Sequence[Mark]) -> list[Mark]:
    """The start, and each mark at which events come."""
    return [marks[0], *(mark for mark in marks[1:] if mark.events)]


def _thinned(chain: Chain, marks: Sequence[Mark], stride: int) -> Iterator[Mark]:
    """The events, and enough other marks to show each change of the policy."""
    skipped, last = 0, field.origin(chain) + 0.5
    for mark in marks:
        odds = np.tanh(field.logits_at(chain, mark.z) / 2) / 2 + 0.5
        skipped += 1
        due = skipped >= stride or np.abs(odds - last).max() > _SHIFT
        if mark.events or (due and mark.log_elapsed > _FIRST_SAMPLE):
            skipped, last = 0, odds
            yield mark


def _errors(
    stops: Sequence[Mark], check: Sequence[Mark], floor: float
) -> tuple[list[float], list[float]]:
    """For each leg, the error of the logits up to its end, and the relative error of its time."""
    place = {event: k for k, mark in enumerate(check) for event in mark.events}
    drifts, errors, drift, last = [], [], floor, 0
    for stop in stops[1:]:
        now = place.get(stop.events[0], last)
        if now != last:
            drift = max(drift, (np.abs(stop.z - check[now].z) / stop.size).max())
        spans = [mark.log_elapsed for mark in check[min(last, now) + 1 : max(last, now) + 1]]
        ratio = np.logaddexp.reduce([-math.inf, *spans]) - max(stop.log_elapsed, -1e300)
        moved = abs(math.copysign(math.exp(min(ratio, 50)), now - last) - 1)
        drifts.append(drift)
        errors.append(max(drift, moved))
        last = now
    return drifts, errors


def _estimate(ball: arb) -> Real:
    return wrap(ball, Evidence.ESTIMATE)


def _duration(log: float, error: float) -> Real:
    return _estimate(arb(log).exp() * arb(1, error) if log > -math.inf else arb(0))


def _logits(M: HardMDP, chain: Chain, mark: Mark, drift: float) -> Table:
    """θ(·,a) − θ(·,a₀) by row, at the first iterate from the mark on: at most one step away."""
    v, scale, _ = field.velocity(chain, mark.z, TOLERANCE, 0.0)
    radius = drift * mark.size + 1.1 * np.abs(v) * math.exp(scale)
    z = [arb(x, r) for x, r in zip(mark.z.tolist(), radius.tolist())]
    zero = R(0)
    logits: list[tuple[Real, ...]] = [(zero,)] * len(M.shape)
    for s in range(1, M.H + 1):
        u = z[position(s)]
        entries = [u.exp().log1p()] if s <= 2 else [u, z[2 * M.H + s - 3]]
        logits[s] = (zero, *map(_estimate, entries))
        logits[bar(s)] = (zero, _estimate(z[position(bar(s))]))
    for event in mark.events:
        if event.kind == "crossing" and (s := abs(event.row)) <= 2:
            v, scale, _ = field.step(chain, field.logits_at(chain, mark.z))
            step = arb(0, 1.1 * abs(v.item(position(s))) * math.exp(scale))
            if (u := _buffer_logit(M, event, logits) + step).rad() < logits[s][a1].ball.rad():
                logits[s] = (zero, _estimate(u))
    return logits


def _buffer_logit(M: HardMDP, event: Event, logits: Table) -> arb:
    """The u at which a buffer, or its adjoint, is worth the event's level: V(s) = γ^{2s} tanh(u/2).

    As γ → 1 the levels come closer together than the flow's error, and this tells them apart.
    """
    s = abs(event.row)
    V = event.level.of(M, s)
    if event.row == bar(s):
        V = M.tau[s] + (V / M.gamma - M.tau[s]) * (1 + exp(-logits[bar(s)][a1]))
    return 2 * R(V / M.gamma ** (2 * s)).ball.atanh()
