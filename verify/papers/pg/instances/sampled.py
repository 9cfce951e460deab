"""The symbols of a whole run, on the flow's estimate of it.

A quantified time ranges over the run's samples, and π at ``t + 1`` is one true step from a sample.
A time that the paper names is an event of the run. Times, V, Q, π and θ are anchored numbers: each
difference that would drown in the error is taken from a closed form of ``Snapshot``, or from the
legs of the ``Trajectory``.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from verify import HardMDP, InputError, expm1
from verify.logic import R, Real, exp
from verify.mdp.hard import a0
from verify.modelling import Anchor, Anchored, Beyond, Points, plain, shared
from verify.solvers.crossings.events import START, Event, Level, crossing, named_events
from verify.solvers.crossings.trajectory import Sample, Trajectory

from .runs import trajectory


@dataclass(frozen=True)
class Moment(Anchor):
    """The time of ``event``, or of a sample between it and the next event.

    ``order`` is the event's rank, and how many samples later the moment is.
    """

    order: tuple[int, int]
    run: Trajectory = field(compare=False)
    event: Event = field(compare=False)
    drawn: Sample | None = field(default=None, compare=False)
    """The sample, if a quantifier came to this moment."""

    @property
    def sample(self) -> Sample:
        if self.drawn is None and not self.run.reached(self.event):
            raise Beyond("the run ended before an event whose iterate is asked for")
        return self.drawn or self.run.at(self.event)

    @property
    def value(self) -> Real:
        return self.drawn.t if self.drawn else self.run.time(self.event)

    def since(self, event: Event) -> Real:
        return self.sample.since(event) if self.order[1] else self.run.gap(event, self.event)

    def less(self, other: Anchor) -> Real | None:
        if not isinstance(other, Moment) or other.order > self.order:
            return None
        span = self.since(other.event)
        return span - other.since(other.event) if other.order[1] else span

    def side(self, other: Anchor) -> int | None:
        if not isinstance(other, Moment):
            return None
        reached = self.run.reached
        known = self.drawn or other.drawn or reached(self.event) != reached(other.event)
        return (self.order > other.order) - (self.order < other.order) if known else None

    def __str__(self) -> str:
        return self.sample.place.removeprefix("t = ")


@dataclass(frozen=True)
class Threshold(Anchor):
    """τ_s in the row s, and γτ_s in the row s̄."""

    row: int
    M: HardMDP = field(compare=False)

    @property
    def value(self) -> Real:
        return R(self.M.tau[self.row] if self.row >= 0 else self.M.gamma * self.M.tau[-self.row])

    def times(self, factor: Any) -> Anchor | None:
        return Threshold(-self.row, self.M) if factor is self.M.gamma and self.row > 0 else None


@dataclass(unsafe_hash=True)  # a frozen one takes twice as long to make
class Entry(Anchor):
    """The entry of the table V, Q, pi or theta at a moment."""

    table: str
    when: Moment
    row: int
    action: int = a0

    @property
    def value(self) -> Real:
        found = getattr(self.when.sample, self.table)[self.row]
        return found if self.table == "V" else found[self.action]

    def less(self, other: Anchor) -> Real | None:
        x, s, a = self.when.sample, self.row, self.action
        if isinstance(other, Threshold):
            return x.excess[s] if (self.table, s) == ("V", other.row) else None
        if not isinstance(other, Entry) or other.row != s:
            return None
        if other.when.order != self.when.order:
            same = (self.table, other.table, a) == ("theta", "theta", other.action)
            return self._moved(other) if same and other.when.order < self.when.order else None
        match self.table, other.table:
            case "theta", "theta":
                return x.dtheta(s, a, other.action)
            case "pi", "pi":
                return other.value * expm1(x.dtheta(s, a, other.action))
            case "Q", "Q":
                return x.dQ(s, a, other.action)
            case "Q", "V":
                return x.A[s][a]
        return None

    def _moved(self, earlier: Entry) -> Real:
        """A move of θ below its own error has the sign that all the sampled steps share."""
        move, samples = self.value - earlier.value, self.when.run.samples
        if (move > 0).truth is None:
            between = samples[samples.index(earlier.when.sample) : samples.index(self.when.sample)]
            for sign in (1, -1):
                if all((sign * x.A[self.row][self.action] >= 0).truth for x in between):
                    return move.nonnegative() if sign > 0 else -(-move).nonnegative()
        return move


@dataclass(frozen=True)
class Reciprocal(Anchor):
    """exp(−θ), of an entry of θ."""

    theta: Entry

    @property
    def value(self) -> Real:
        return exp(-self.theta.value)

    def less(self, other: Anchor) -> Real | None:
        lead = other.theta.less(self.theta) if isinstance(other, Reciprocal) else None
        return None if lead is None else other.value * expm1(lead)


def reciprocal(theta: Any) -> Anchored:
    """exp(−θ), of an anchored entry of θ."""
    return Anchored(Reciprocal(theta.anchor))


@shared
def _moments(run: Trajectory) -> tuple[list[Moment], list[tuple[int, int]]]:
    """The moment of each sample, and the order of each."""
    events = {run.at(x): x for x in (*named_events(run.M.H), START) if run.reached(x)}
    found, event, later = [], START, 0
    for x in run.samples:
        event, later = (events[x], 0) if x in events else (event, later + 1)
        found.append(Moment((run.rank(event), later), run, event, x))
    return found, [x.order for x in found]


@dataclass(frozen=True)
class Run:
    """The times and tables of a trajectory, which is followed only if one is asked for."""

    M: HardMDP
    eta: Real

    @cached_property
    def trajectory(self) -> Trajectory:
        return trajectory(self.M, self.eta)

    def when(self, event: Event) -> Anchored:
        return Anchored(Moment((self.trajectory.rank(event), 0), self.trajectory, event))

    def crossing(self, row: int, level: Any) -> Anchored:
        """t_row(level), for a level that agrees with one of the paper's to all working digits."""
        for named in Level if 1 <= abs(row) <= self.M.H else ():
            if (R(named.of(self.M, abs(row))) == plain(level)).truth is not False:
                return self.when(crossing(row, named))
        raise InputError(f"the flow does not follow when the row {row} reaches {level}")

    def _at(self, t: Any, *offsets: int) -> Moment:
        """The sampled moment that t is, or that it lies after by one of the ``offsets``."""
        if type(t) is int and 0 <= t <= 2:
            return _moments(self.trajectory)[0][t]
        exact = type(t) is Anchored and type(t.offset) is int and t.offset in (0, *offsets)
        if exact and isinstance(t.anchor, Moment):
            return t.anchor
        raise InputError(
            "on the flow, a time is 0, 1, 2, a sample or an event; for π, one later too"
        )

    def anchored(self, table: str, t: Any, *place: int) -> Anchored:
        return Anchored(Entry(table, self._at(t), *place))

    def policy(self, t: Any, s: int, a: int) -> Anchored:
        """What one step changes is known to full relative accuracy."""
        moment = self._at(t, 1)
        change = moment.sample.pi_change(s, a) if getattr(t, "offset", 0) else 0
        return Anchored(Entry("pi", moment, s, a), change)

    def plain(self, table: str, t: Any, s: int, a: int | None = None) -> Real:
        row = getattr(self._at(t).sample, table)[s]
        return row if a is None else row[a]


@dataclass(frozen=True)
class Samples(Points):
    """The sampled times of a run."""

    run: Run
    complete: bool = False
    off_events: bool = False

    def within(self, lows: Sequence[Any], highs: Sequence[Any]) -> Iterator[Anchored]:
        def orders(ends: Sequence[Any]) -> list[tuple[int, int]]:
            bare = [x.anchor for x in ends if type(x) is Anchored and x.is_bare]
            return [x.order for x in bare if isinstance(x, Moment)]

        moments, order = _moments(self.run.trajectory)
        first = max((bisect_left(order, x) for x in orders(lows)), default=0)
        last = min((bisect_right(order, x) for x in orders(highs)), default=None)
        return map(Anchored, moments[first:last])

    def excuses(self, point: Any) -> bool:
        rank, later = point.anchor.order
        return self.off_events and rank > 0 and not later
