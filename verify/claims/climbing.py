"""Many short climbs toward a counterexample, each from a fresh start and with an aim of its own."""

from collections import deque
from collections.abc import Callable, Collection, Iterable
from functools import partial
from random import Random
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy

from verify.arithmetic.scales import Steps
from verify.claims import work
from verify.claims.aims import NOTHING, Aim, Cost, Tier, progress
from verify.claims.judging import Line, Outcome
from verify.claims.moves import Experience, Moves, role
from verify.claims.record import Instance
from verify.claims.sampling import Key, Places, Rejected, Source, Style, Tape, drawing

Look = Callable[[Instance, Tape], Outcome]

_OVERHEAD = 150
"""The calls that a move and its bookkeeping are worth."""
_METERED = 100
"""The work of one evaluation in so many is counted."""
_GROWTH = (Style(0.5, 0.3), Style(0.5, 0.3, 1.0, slice(1, None)), Style(0.5, 0.3, 1.0))
"""How the draws are made that a move brings into being."""


class Point(NamedTuple):
    tape: Tape
    instance: Instance
    outcome: Outcome


class Reached(Exception):
    """Ends the climbs, at a point that meets their goal or else at the end of their budget."""

    def __init__(self, point: Point | None = None) -> None:
        self.point = point


def is_false(point: Point) -> bool:
    return point.outcome.status == "false"


class Climber:
    """``look`` judges an instance and keeps the tally; ``probe`` only judges it."""

    def __init__(
        self, strategy: SearchStrategy[Any], look: Look, probe: Look, random: Random
    ) -> None:
        self.strategy, self.look, self.probe, self.random = strategy, look, probe, random
        self.goal: Callable[[Point], bool] = is_false
        self.pinned: Places = {}
        self.work = self.evaluations = 0.0
        """What is left of the budget."""
        self.aim = Aim()
        self.experience = Experience()
        self._lines: dict[str, list[Line]] = {}
        self._summits: dict[Any, tuple[Cost, Point]] = {}
        self._prices: dict[int, tuple[int, int]] = {}

    def allow(self, work: float, evaluations: float) -> None:
        self.work, self.evaluations = work, evaluations

    def trial(
        self, style: Style, old: Tape | None = None, changes: Places | None = None
    ) -> Point | None:
        """The point that these draws give, unless the strategy refuses them."""
        if self.work <= 0 or self.evaluations <= 0:
            raise Reached
        self.evaluations -= 1
        source = Source(self.random, style, old, {**(changes or {}), **self.pinned})
        point = self.evaluate(source, self.look)
        self._pay(source.tape, point)
        if point and point.outcome.status == "true":
            for label in {line.label for line in point.outcome.lines}:
                self._lines[label] = point.outcome.lines
        if point and self.goal(point):
            raise Reached(point)
        return point

    def evaluate(self, source: Source, look: Look) -> Point | None:
        try:
            with drawing(self.strategy, source) as instance:
                return Point(source.tape, instance, look(instance, source.tape))
        except Rejected:
            return None

    def _again(self, tape: Tape, changes: Places) -> None:
        self.evaluate(Source(Random(0), Style(), tape, changes), self.probe)

    def _pay(self, tape: Tape, point: Point | None) -> None:
        """Tapes of about one length, with one kind of outcome, are taken to cost about the same."""
        kind = (len(tape) ** 2).bit_length() * 2 + bool(point and point.outcome.status != "unmet")
        price, uses = self._prices.get(kind, (0, 0))
        if uses % _METERED == 0 or uses in (3, 10, 30):
            # One draw counts as changed, so that the instance is built anew as far as is usual.
            change = {key: tape[key].place for key in list(tape)[uses % (len(tape) or 1) :][:1]}
            again = partial(self._again, tape, change)
            again()
            counted = work.calls(again)
            price = (price + counted) // 2 if uses else counted
            self.work -= 4 * counted
        self._prices[kind] = price, uses + 1
        self.work -= _OVERHEAD + price * (work.weight(point.outcome) if point else 1)

    def run(self, starts: Iterable[Point] = (), *, restarts: bool = True) -> Point | None:
        """Climb from each of ``starts``, then afresh, to the goal or the budget's end."""
        try:
            for start in starts:
                self.climb(start, self.aim, self.shape(start.tape))
            while restarts:
                self._restart()
        except Reached as end:
            return end.point
        return None

    def new_aim(self) -> Aim:
        lines = self.random.choice(list(self._lines.values())) if self._lines else []
        return Aim.random(self.random, lines)

    def _restart(self) -> None:
        random, aim = self.random, self.new_aim()
        self.aim = aim
        known = [p for (label, *_), (_, p) in self._summits.items() if label == aim.label]
        if known and random.random() < 0.25:
            start = self._kicked(random.choice(known))
        else:
            start = self._fresh(aim)
        if not start:
            return
        frozen = set(self.shape(start.tape)) if random.random() < 0.75 else set()
        # A lone draw, such as γ, often leads to a corner where the bound is trivially tight.
        roles = Moves(start.tape, (), self.experience, random).roles.values()
        if len(roles) > 2 and random.random() < 0.35:
            frozen |= {keys[0] for keys in roles if len(keys) == 1 and random.random() < 0.7}
        cost, end = self.climb(start, aim, frozen, random.choice((0.5, 1, 1, 2)))
        shape = tuple(end.tape[key].value for key in self.shape(end.tape))[:2]
        niche = aim.label, aim.unit, aim.level, shape
        if cost < self._summits.get(niche, (NOTHING,))[0]:
            self._summits[niche] = cost, end

    def _fresh(self, aim: Aim) -> Point | None:
        """The best of a few draws that share a style and a shape."""
        style = Style.random(self.random)
        if not (first := self.trial(style)):
            return None
        shape = {key: first.tape[key].place for key in self.shape(first.tape)}
        others = (self.trial(style, None, shape) for _ in range(self.random.choice((2, 6, 15))))
        return min(filter(None, (first, *others)), key=lambda point: aim.cost(point.outcome))

    def _kicked(self, point: Point) -> Point | None:
        """A summit, shaken or in another shape."""
        random, changes = self.random, {}
        moves = Moves(point.tape, (), self.experience, random)
        for _ in range(random.randint(0, 3) if moves.kinds else 0):
            changes |= moves.propose(None)
        for key in self.shape(point.tape):
            if random.random() < 0.5:
                axis, place, *_ = point.tape[key]
                changes[key] = axis.nudged(place, random.choice((0.01, 0.01, 1, -0.01)))
        return self.trial(random.choice(_GROWTH), point.tape, changes)

    def shape(self, tape: Tape) -> list[Key]:
        """The draws that are known to set the sizes of an instance."""
        return [key for key, draw in tape.items() if self.experience.sets_shape(key, draw)]

    def climb(
        self, point: Point, aim: Aim, frozen: Collection[Key], patience: float = 1
    ) -> tuple[Cost, Point]:
        """Take every change that does no harm, until none has done much good for a while."""
        random, frozen = self.random, {*frozen, *self.pinned}
        cost = mark = aim.cost(point.outcome)
        moves = Moves(point.tape, frozen, self.experience, random)
        trail: deque[Tape] = deque(maxlen=6)
        idle = 0.0
        while moves.kinds and idle < patience * (25 + 5 * min(moves.breadth, 60)):
            idle += 1 if cost[0] < Tier.EQUAL or cost[0] == Tier.UNMET else 3
            moves.tape = tape = point.tape
            changes = moves.propose(random.choice(trail) if trail else None)
            changes = {k: x for k, x in changes.items() if k not in tape or _differs(tape[k], x)}
            if not changes or not (new := self.trial(random.choice(_GROWTH), tape, changes)):
                continue
            new_cost = aim.cost(new.outcome)
            if len(changes) == 1 and (key := next(iter(changes))) in tape:
                if cost[0] < Tier.EQUAL:
                    self.experience.note(role(key, tape[key]), new_cost != cost)
                if type(tape[key].axis) is Steps and not tape[key].name:
                    self.experience.note_shape(key, len(new.tape) != len(tape))
            if new_cost < cost or (new_cost == cost and len(new.tape) <= len(tape)):
                if new_cost < cost:
                    trail.append(tape)
                if progress(mark, new_cost):
                    mark, idle = new_cost, 0
                if new.tape.keys() != tape.keys() or any(
                    draw.axis is not tape[key].axis for key, draw in new.tape.items()
                ):
                    moves = Moves(new.tape, frozen, self.experience, random)
                point, cost = new, new_cost
        return cost, point


def _differs(draw: Any, place: float) -> bool:
    if type(draw.axis) is Steps:
        return draw.axis.value(place) != draw.value
    return place != draw.place
