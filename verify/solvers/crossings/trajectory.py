"""A run of softmax PG from θ = 0 on the hard MDP: its events, their times, and sampled iterates.

Times of 10¹⁰⁰⁰ steps lie a few million steps apart, so a run is kept as legs from one event to the
next. A gap is a sum of legs, never a difference of times.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal

from verify.arithmetic import DIGITS, Evidence, R, Real, Undecided, convert, precision
from verify.arithmetic.real import wrap
from verify.mdp import HardMDP, Table
from verify.solvers.crossings.events import START, Event
from verify.solvers.crossings.snapshot import Snapshot

_ENCLOSED_STEPS = 3
_ENCLOSED_DIGITS = 9 * DIGITS
"""The first iterates are enclosed to more digits than a verdict asks for."""


@dataclass(frozen=True)
class Point:
    """An iterate, ``elapsed`` steps into a leg. ``elapsed`` is None at the leg's own event."""

    leg: int
    elapsed: Real | None
    logits: Table


class Sample(Snapshot):
    """An iterate of a run: a ``Snapshot`` that knows its time."""

    def __init__(self, run: Trajectory, M: HardMDP, point: Point, digits: int) -> None:
        super().__init__(M, run.eta, point.logits, digits)
        self._run, self._point = run, point

    @cached_property
    def t(self) -> Real:
        """The iteration count."""
        return self.since(START)

    def since(self, event: Event) -> Real:
        """t less the time of ``event``; to full relative accuracy if the event is not later."""
        leg, elapsed = self._point.leg, self._point.elapsed
        return self._run.steps(self._run.rank(event), leg, elapsed)

    @cached_property
    def place(self) -> str:
        """Where in the run it lies, for a report."""
        return f"t = {self.t.text(6)}"


class Trajectory:
    """``legs[k]`` is the flow's time from the events of rank k to those of rank k + 1.

    ``points`` gives the sampled iterates after the first few, in order, when they are wanted.
    """

    def __init__(
        self,
        M: HardMDP,
        eta: Real,
        ranks: Mapping[Event, int],
        legs: Sequence[Real],
        points: Callable[[], Iterable[Point]],
    ) -> None:
        self.M, self.eta = M, eta
        self._ranks, self._legs, self._points = ranks, legs, points
        self._sums: dict[int, list[Real]] = {}

    def reached(self, event: Event) -> bool:
        """Whether the event came before the run ended."""
        return event in self._ranks

    def rank(self, event: Event) -> int:
        """The event's place in the order of time. One that was not reached comes last."""
        return self._ranks.get(event, len(self._legs) + 1)

    def time(self, event: Event) -> Real:
        """The number of steps to ``event``."""
        return self.gap(START, event)

    def gap(self, a: Event, b: Event) -> Real:
        """time(b) − time(a), to full relative accuracy; exactly 0 if they coincide."""
        return self.steps(self.rank(a), self.rank(b))

    def steps(self, first: int, last: int, more: Real | None = None) -> Real:
        """The whole steps from rank ``first`` to a moment ``more`` after rank ``last``."""
        if max(first, last) > len(self._legs):
            raise Undecided("the run ended before an event whose time is asked for")
        if first == last and (more is None or more.is_rational):
            return R(0) if more is None else more
        with precision(DIGITS):
            low, high = sorted((first, last))
            if low not in self._sums:
                self._sums[low] = list(accumulate(self._legs[low:], initial=R(0)))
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
        clock = Trajectory(self.M, self.eta, self._ranks, self._legs, tuple)
        samples = []
        for t in range(_ENCLOSED_STEPS):
            point = Point(0, R(t) if t else None, logits)
            samples.append(Sample(clock, fine, point, _ENCLOSED_DIGITS))
            logits = samples[-1].next_logits
        with precision(DIGITS):
            return samples + [Sample(clock, coarse, point, DIGITS) for point in self._points()]

    @cached_property
    def _positions(self) -> list[int]:
        """For each rank, the index of its sample; then the index past the end."""
        at_events = [i for i, x in enumerate(self.samples) if x._point.elapsed is None]
        return [*at_events, len(self.samples)]

    def at(self, event: Event) -> Sample:
        """The iterate at the time of ``event``."""
        if not self.reached(event):
            raise Undecided("the run ended before an event whose iterate is asked for")
        return self.samples[self._positions[self.rank(event)]]

    def between(
        self, a: Event, b: Event | None = None, ends: Literal["[)", "[]", "()", "(]"] = "[)"
    ) -> Sequence[Sample]:
        """The samples with time(a) ≤ t < time(b), or with other ``ends``; without b, all later."""
        first = self._positions[self.rank(a)] + (ends[0] == "(")
        if b is None:
            return self.samples[first:]
        return self.samples[first : self._positions[self.rank(b)] + (ends[1] == "]")]

    def before(self, event: Event) -> Sequence[Sample]:
        """The samples with t < time(event)."""
        return self.between(START, event)

    def through(self, event: Event) -> Sequence[Sample]:
        """The samples with t ≤ time(event)."""
        return self.between(START, event, "[]")
