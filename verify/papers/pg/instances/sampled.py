"""The symbols of a whole run, on the flow's estimate of it.

A quantified time ranges over the run's samples, and ``t + 1`` is one true step from a sample. A
time that the paper names is an event of the run. Times, V, Q, π and θ are anchored numbers: each
difference that would drown in the error is taken from a closed form of ``Snapshot``, or from the
legs of the ``Trajectory``.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from verify import HardMDP, InputError
from verify.arithmetic import expm1
from verify.logic import R, Real, exp
from verify.logic.anchored import Anchor, Anchored, plain
from verify.logic.evaluation import Beyond, Points
from verify.mdp.hard import a0, a1, a2, bar
from verify.solvers.crossings.events import START, Event, Level, crossing, named_events
from verify.solvers.crossings.snapshot import Snapshot
from verify.solvers.crossings.trajectory import Sample, Trajectory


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
        came = [self.run.reached(x.event) for x in (self, other)]
        known = self.drawn or other.drawn or came[0] != came[1]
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


@dataclass(frozen=True)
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
        if other.when != self.when:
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


class Step:
    """One step of softmax PG from a sample, and what it changes, to full relative accuracy."""

    def __init__(self, x: Sample) -> None:
        self.x, self._V = x, dict[int, Real]()

    @cached_property
    def after(self) -> Snapshot:
        return Snapshot(self.x.M, self.x.eta, self.x.next_logits, self.x.digits)

    def theta(self, s: int, a: int) -> Real:
        return self.x.eta * self.x.gradient[s][a]

    def pi(self, s: int, a: int) -> Real:
        return self.x.pi_change(s, a)

    def Q(self, s: int, a: int) -> Real:
        M = self.x.M
        if a == a0 or 0 <= s <= 2:
            return R(0)
        if a == a2:
            return R(M.gamma * M.p * self.V(bar(s - 2)))
        return R(M.gamma * self.V(bar(s - 1) if s > 0 else -s))

    def V(self, s: int) -> Real:
        if s not in self._V:
            x, change = self.x, R(0)
            for a in range(a1, x.M.shape[s]):
                rise = self.Q(s, a)
                change += self.pi(s, a) * (x.dQ(s, a, a0) + rise) + x.pi[s][a] * rise
            self._V[s] = change
        return self._V[s]


class Run:
    """The times and tables of a trajectory, which is followed only if one is asked for."""

    def __init__(self, M: HardMDP, follow: Callable[[], Trajectory]) -> None:
        self.M, self._follow, self._step = M, follow, cache(Step)

    @cached_property
    def trajectory(self) -> Trajectory:
        return self._follow()

    def when(self, event: Event) -> Anchored:
        return Anchored(Moment((self.trajectory.rank(event), 0), self.trajectory, event))

    def crossing(self, row: int, level: Any) -> Anchored:
        """t_row(level), for a level that agrees with one of the paper's to all working digits."""
        for named in Level if 1 <= abs(row) <= self.M.H else ():
            if (R(named.of(self.M, abs(row))) == plain(level)).truth is not False:
                return self.when(crossing(row, named))
        raise InputError(f"the flow does not follow when the row {row} reaches {level}")

    @cached_property
    def moments(self) -> list[Moment]:
        run = self.trajectory
        events = {run.at(x): x for x in (*named_events(self.M.H), START) if run.reached(x)}
        found, event, later = [], START, 0
        for x in run.samples:
            event, later = (events[x], 0) if x in events else (event, later + 1)
            found.append(Moment((run.rank(event), later), run, event, x))
        return found

    def _at(self, t: Any) -> tuple[Moment, Step | None]:
        """The sampled moment that t is, or that it is one step after."""
        if type(t) is int and 0 <= t <= 2:
            return self.moments[t], None
        if type(t) is Anchored and isinstance(t.anchor, Moment) and type(t.offset) is int:  # noqa: SIM102
            if t.offset in (0, 1):
                return t.anchor, self._step(t.anchor.sample) if t.offset else None
        raise InputError("on the flow, a time is 0, 1, 2, a sample or an event, or one step later")

    def anchored(self, table: str) -> Callable[..., Anchored]:
        def entry(t: Any, *place: int) -> Anchored:
            moment, step = self._at(t)
            change = getattr(step, table)(*place) if step else 0
            return Anchored(Entry(table, moment, *place), change)

        return entry

    def table(self, name: str) -> Callable[..., Real]:
        def entry(t: Any, *place: int) -> Real:
            moment, step = self._at(t)
            found = getattr(step.after if step else moment.sample, name)
            return found[place[0]][place[1]] if len(place) == 2 else found[place[0]]

        return entry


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

        moments = self.run.moments
        order = [x.order for x in moments]
        first = max((bisect_left(order, x) for x in orders(lows)), default=0)
        last = min((bisect_right(order, x) for x in orders(highs)), default=None)
        return map(Anchored, moments[first:last])

    def excuses(self, point: Any) -> bool:
        rank, later = point.anchor.order
        return self.off_events and rank > 0 and not later
