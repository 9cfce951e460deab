"""A run of softmax PG from θ = 0 on the hard MDP: its events, their times, and sampled iterates.

Times of 10¹⁰⁰⁰ steps lie a few million steps apart, so a run is kept as legs from one event to the
next. A gap is a sum of legs, never a difference of times.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import TypeAlias

from verify.arithmetic import DIGITS, Evidence, R, Real, Undecided, convert, precision
from verify.arithmetic.real import wrap
from verify.mdp import HardMDP, Table
from verify.solvers.crossings.events import START, Event
from verify.solvers.crossings.snapshot import Snapshot

_ENCLOSED_STEPS = 3
_ENCLOSED_DIGITS = 9 * DIGITS
"""The first iterates are enclosed to more digits than a verdict asks for."""


Point: TypeAlias = tuple[int, Real | None, Table]
"""The ``leg``, ``elapsed`` and ``logits`` of a sample."""


@dataclass(eq=False, repr=False)
class Sample(Snapshot):
    """An iterate of a run, ``elapsed`` steps into a leg; that is None at the leg's own event."""

    clock: Trajectory
    leg: int
    elapsed: Real | None

    @cached_property
    def t(self) -> Real:
        """The iteration count."""
        return self.since(START)

    def since(self, event: Event) -> Real:
        """t less the time of ``event``; to full relative accuracy if the event is not later."""
        return self.clock.steps(self.clock.rank(event), self.leg, self.elapsed)

    @cached_property
    def place(self) -> str:
        """Where in the run it lies, for a report."""
        return f"t = {self.t.text(6)}"


@dataclass(eq=False, repr=False)
class Trajectory:
    """``legs[k]`` is the flow's time from the events of rank k to those of rank k + 1.

    ``points`` gives the sampled iterates after the first few, in order, when they are wanted.
    """

    M: HardMDP
    eta: Real
    ranks: Mapping[Event, int]
    legs: Sequence[Real]
    points: Callable[[], Iterable[Point]]
    _sums: dict[int, list[Real]] = field(default_factory=dict)

    def reached(self, event: Event) -> bool:
        """Whether the event came before the run ended."""
        return event in self.ranks

    def rank(self, event: Event) -> int:
        """The event's place in the order of time. One that was not reached comes last."""
        return self.ranks.get(event, len(self.legs) + 1)

    def time(self, event: Event) -> Real:
        """The number of steps to ``event``."""
        return self.gap(START, event)

    def gap(self, a: Event, b: Event) -> Real:
        """time(b) − time(a), to full relative accuracy; exactly 0 if they coincide."""
        return self.steps(self.rank(a), self.rank(b))

    def steps(self, first: int, last: int, more: Real | None = None) -> Real:
        """The whole steps from rank ``first`` to a moment ``more`` after rank ``last``."""
        if max(first, last) > len(self.legs):
            raise Undecided("the run ended before an event whose time is asked for")
        if first == last and (more is None or more.is_rational):
            return R(0) if more is None else more
        with precision(DIGITS):
            low, high = sorted((first, last))
            if low not in self._sums:
                self._sums[low] = list(accumulate(self.legs[low:], initial=R(0)))
            span = self._sums[low][high - low] * (1 if first <= last else -1)
            ball = (span if more is None else span + more).ball
            # An integer time is the ceiling of the flow's; only the start is already whole.
            least = ball.lower().ceil() if first == 0 else ball.lower().floor()
            return wrap(least.union(ball.upper().ceil()), Evidence.ESTIMATE)

    @cached_property
    def samples(self) -> Sequence[Sample]:
        """The iterates t = 0, 1, 2 in enclosures, then estimates at and between all events."""
        fine, coarse = convert(self.M, Real), convert(self.M, Real)
        logits: Table = [[R(0)] * n for n in self.M.shape]
        # Samples tell the time by a twin that has none. A cycle would keep a dropped run in memory.
        clock, samples = replace(self, points=tuple), []
        for t in range(_ENCLOSED_STEPS):
            elapsed = R(t) if t else None
            samples.append(Sample(fine, self.eta, logits, _ENCLOSED_DIGITS, clock, 0, elapsed))
            logits = samples[-1].next_logits
        with precision(DIGITS):
            for leg, elapsed, logits in self.points():
                samples.append(Sample(coarse, self.eta, logits, DIGITS, clock, leg, elapsed))
        return samples

    @cached_property
    def _positions(self) -> list[int]:
        """For each rank, the index of its sample; then the index past the end."""
        at_events = [i for i, x in enumerate(self.samples) if x.elapsed is None]
        return [*at_events, len(self.samples)]

    def at(self, event: Event) -> Sample:
        """The iterate at the time of ``event``."""
        if not self.reached(event):
            raise Undecided("the run ended before an event whose iterate is asked for")
        return self.samples[self._positions[self.rank(event)]]

    def before(self, event: Event) -> Sequence[Sample]:
        """The samples with t < time(event)."""
        return self.samples[: self._positions[self.rank(event)]]
