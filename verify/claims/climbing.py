"""Many short climbs toward a counterexample, each from a fresh start and with an aim of its own."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable
from functools import partial
from random import Random
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy

from verify.arithmetic.scales import Scale, Steps
from verify.claims import work
from verify.claims.aims import NOTHING, Aim, Cost, Tier, progress
from verify.claims.judging import Line, Outcome
from verify.claims.moves import Experience, Moves, Symmetry, role
from verify.claims.record import Instance
from verify.claims.sampling import Draw, fresh, Key, Places, Rejected, Source, Style, Tape, drawing

Look = Callable[[Instance, Tape], Outcome]

_OVERHEAD = 300
"""The calls that a move and its bookkeeping are worth."""
_TO_DRAW = 18
"""The calls that one draw through Hypothesis is worth."""
P=dict(resume=.6,tour=3,turn=25,kick=.3,freeze=.55,patience=1,draws=(2,5,10),floor=-2,idle=30,sat=3,depth=.004,wide=50)
_WAITING = 8
_METERED = 200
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
        self._waiting: dict[Any, list[Climb]] = defaultdict(list)
        self._turns: dict[Any, deque[bool]] = defaultdict(lambda: deque(maxlen=30))
        self._prices: dict[int, tuple[int, int]] = {}

    def allow(self, work: float, evaluations: float) -> None:
        self.work, self.evaluations = work, evaluations

    def forget(self) -> None:
        """Drop the climbs so far, whose costs a new goal or a new pin makes stale."""
        self._waiting.clear()
        self._summits.clear()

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

    def _pay(self, tape: Tape, point: Point | None) -> None:
        """Tapes of about one length, with one kind of outcome, are taken to cost about the same."""
        kind = (len(tape) ** 2).bit_length() * 2 + bool(point and point.outcome.status != "unmet")
        price, uses = self._prices.get(kind, (0, 0))
        if uses % _METERED == 0 or uses in (5, 25):
            counted = self._metered(tape)
            price = (price + counted) // 2 if uses else counted
            self.work -= 5 * counted
        self._prices[kind] = price, uses + 1
        self.work -= _OVERHEAD + price * (work.weight(point.outcome) if point else 1)

    def _metered(self, tape: Tape) -> int:
        places, judging = {key: draw.place for key, draw in tape.items()}, [0]

        def look(instance: Instance, tape: Tape) -> Outcome:
            outcome = self.probe(instance, tape)
            judging[0] = work.calls(lambda: self.probe(instance, tape))
            return outcome

        self.evaluate(source := Source(Random(0), Style(), None, places), look)
        again = partial(self.evaluate, Source(Random(0), Style(), None, places), lambda *_: Outcome("unmet"))
        building = work.calls(again, libraries=False)
        return judging[0] + building // 2 + _TO_DRAW * source.nested + 8 * len(tape)

    def run(self, starts: Iterable[Point] = (), *, restarts: bool = True) -> Point | None:
        """Climb from each of ``starts``, then afresh, to the goal or the budget's end."""
        try:
            for start in starts:
                self.climb(start, self.aim, self.shape(start.tape))
            while restarts:
                self._turn()
        except Reached as end:
            return end.point
        return None

    def climb(self, point: Point, aim: Aim, frozen: Collection[Key], patience: float = 1) -> None:
        """One climb, until it stalls."""
        climb = Climb(self, point, aim, frozen, patience)
        while not climb.stalled:
            climb.step()

    def _turn(self) -> None:
        """A few steps of a new climb, or of one of the best that have not stalled."""
        random = self.random
        aim = self._next_aim()
        waiting = self._waiting[aim.kind]
        if len(waiting) > 1 and random.random() < P["resume"]:
            climb = min(random.choices(waiting, k=P["tour"]), key=lambda climb: climb.promise)
            waiting.remove(climb)
        elif not (climb := self._start(aim)):  # type: ignore[assignment]
            return
        self.aim = climb.aim
        for _ in range(P["turn"]):
            if not climb.stalled:
                climb.step()
        self._turns[aim.kind].append(climb.saturated)
        if not climb.stalled:
            waiting.append(climb)
            if len(waiting) > _WAITING:
                waiting.remove(max(waiting, key=lambda climb: climb.promise))
        shape = tuple(climb.point.tape[key].value for key in self.shape(climb.point.tape))[:2]
        niche = climb.aim.label, climb.aim.unit, climb.aim.level, shape
        if climb.cost < self._summits.get(niche, (NOTHING,))[0]:
            self._summits[niche] = climb.cost, climb.point

    def _next_aim(self) -> Aim:
        """Aims under which a bound is easily all but an equality lead nowhere, and get less."""
        while True:
            lines = self.random.choice(list(self._lines.values())) if self._lines else []
            aim = Aim.random(self.random, lines)
            turns = self._turns[aim.kind]
            if self.random.random() < max(0.1, 1 - P["sat"] * sum(turns) / (len(turns) + 3)):
                return aim

    def _start(self, aim: Aim) -> "Climb | None":
        random, symmetry, self.aim = self.random, None, aim
        known = [summit for (label, *_), summit in self._summits.items() if label == aim.label]
        if len(known) > 3 and random.random() < P["kick"]:
            # A summit that is all but an equality is no better a start than any other.
            contest = random.choices(known, k=3)
            _, summit = min(contest, key=lambda x: (x[0][0], x[0][1] if x[0][1] > -8 else 0))
            return self._onward(summit, aim)
        if not (first := self.trial(style := Style.random(random))):
            return None
        # A lone draw, such as γ, often leads off to a corner where the bound is trivially tight.
        lone = self._lone(first.tape) if random.random() < P["freeze"] else []
        frozen = [key for key in lone if random.random() < 0.7]
        if random.random() < (0.85 if style.large else min(0.7, len(first.tape) / 150)):
            symmetry = Symmetry.random(random)
        start = self._best_like(first, style, symmetry, frozen + self.shape(first.tape))
        if start and random.random() < 0.75:
            frozen += self.shape(start.tape)
        return start and Climb(self, start, aim, frozen, P["patience"], symmetry)

    def _onward(self, summit: Point, aim: Aim) -> "Climb | None":
        """A summit carried to another size, or to other values of its lone draws, or shaken."""
        random, tape, symmetry = self.random, summit.tape, None
        shape, lone, x = self.shape(tape), self._lone(tape), random.random()
        changes: dict[Key, float] = {}
        if x < 0.4 and lone:
            for key in random.sample(lone, random.randint(1, min(2, len(lone)))):
                axis = tape[key].axis
                changes[key] = axis.end(random) if random.random() < 0.6 else axis.fresh(random, 0.2)
        elif x < 0.55 and shape:
            changes, symmetry = dict.fromkeys(shape, 1.0), Symmetry.random(random)
        elif x < 0.75 and shape:
            key = random.choice(shape)
            changes[key] = tape[key].axis.nudged(tape[key].place, random.choice((0.01, 0.01, -0.01)))
        elif (moves := Moves(tape, (), self.experience, random)).kinds:
            for _ in range(random.randint(0, 3)):
                changes |= moves.propose(None)
        start = self.trial(_GROWTH[1] if symmetry else random.choice(_GROWTH), tape, changes)
        frozen = [*shape, *(key for key in lone if key in changes or random.random() < 0.3)]
        return start and Climb(self, start, aim, frozen, P["patience"], symmetry)

    def _lone(self, tape: Tape) -> list[Key]:
        """The numbers that are alone of their kind, if there is much else to move."""
        roles = Moves(tape, self.shape(tape), self.experience, self.random).roles
        return [
            key
            for kind, (key, *others) in roles.items()
            if len(tape) > 4 and not others and self.experience.weight(kind) > 0.3
            if not (type(tape[key].axis) is Steps and tape[key].name) and len(tape[key].name) < 2
        ]

    def _best_like(self, first: Point, style: Style, symmetry: Symmetry | None, kept: list[Key]) -> Point | None:
        """The best of a few draws that share a style, and the ``kept`` draws."""
        shape = {key: first.tape[key].place for key in kept}
        points = [None if symmetry else first]
        for _ in range(self.random.choice(P["draws"])):
            if not symmetry:
                points.append(self.trial(style, None, shape))
                continue
            places: dict[Key, float] = {}
            for key, keys in symmetry.classes(first.tape).items():
                if key == keys[0]:
                    places |= dict.fromkeys(keys, fresh(first.tape[key].axis, self.random, style))
            points.append(self.trial(_GROWTH[1], None, places | shape))
        return min(filter(None, points), key=lambda p: self.aim.cost(p.outcome), default=None)

    def shape(self, tape: Tape) -> list[Key]:
        """The draws that are known to set the sizes of an instance."""
        return [key for key, draw in tape.items() if self.experience.sets_shape(key, draw)]


class Climb:
    """Takes every change that does no harm, until none has done much good for a while."""

    def __init__(
        self,
        climber: Climber,
        point: Point,
        aim: Aim,
        frozen: Collection[Key],
        patience: float,
        symmetry: Symmetry | None = None,
    ) -> None:
        self.climber, self.point, self.aim = climber, point, aim
        self.frozen, self.patience, self.symmetry = {*frozen, *climber.pinned}, patience, symmetry
        self.cost = self.mark = aim.cost(point.outcome)
        self.trail: deque[Tape] = deque(maxlen=6)
        self.idle = self.level = 0
        """Steps since the last real gain, and steps in a row that have changed nothing."""
        self.follow: Places = {}
        """What to try next: more of a small move that helped, or the reverse of one that hurt."""
        self._survey()

    def _survey(self) -> None:
        experience, random = self.climber.experience, self.climber.random
        self.moves = Moves(self.point.tape, self.frozen, experience, random, self.symmetry)

    @property
    def stalled(self) -> bool:
        limit = self.patience * (25 + 5 * min(self.moves.breadth, 60))
        return not self.moves.kinds or self.idle > limit or self.level > 15

    @property
    def saturated(self) -> bool:
        return self.cost[0] == Tier.SCALED and self.cost[1] < -8

    @property
    def promise(self) -> Cost:
        """Least for a climb that is near its goal and still on its way."""
        tier, size = self.cost
        return tier, max(size, P["floor"]) + self.idle / P["idle"] + self.moves.breadth / P["wide"]

    def step(self) -> None:
        random, tape, moves = self.climber.random, self.point.tape, self.moves
        self.idle += 3 if self.saturated or self.cost[0] in (Tier.EQUAL, Tier.SILENT) else 1
        moves.tape = tape
        follow, self.follow = self.follow, {}
        changes = follow or moves.propose(random.choice(self.trail) if self.trail else None)
        changes = {k: x for k, x in changes.items() if k not in tape or _differs(tape[k], x)}
        style = _GROWTH[1] if self.symmetry else random.choice(_GROWTH)
        if changes and (new := self.climber.trial(style, tape, moves.spread(changes))):
            cost = self.aim.cost(new.outcome)
            if len(changes) == 1 and (key := next(iter(changes))) in tape:
                self._learn(key, new, cost)
            self.level = self.level + 1 if cost == self.cost else 0
            # A draw goes far into its tail only for a real gain, since there it is hard to move.
            charged = cost[0], cost[1] + P["depth"] * _deepening(tape, new.tape, changes)
            if charged < self.cost and cost != self.cost:
                self.follow = _stretched(tape, changes, 3)
            elif cost > self.cost and not follow:
                self.follow = _stretched(tape, changes, -1)
            if charged < self.cost or (charged == self.cost and len(new.tape) <= len(tape)):
                self._accept(new, cost)
        if self.symmetry and self.stalled:
            self.symmetry, self.idle, self.level = None, self.idle // 2, 0
            self._survey()

    def _learn(self, key: Key, new: Point, cost: Cost) -> None:
        experience, draw = self.climber.experience, self.point.tape[key]
        if self.cost[0] < Tier.EQUAL:
            experience.note(role(key, draw), cost != self.cost)
        if type(draw.axis) is Steps and not draw.name:
            experience.note_shape(key, len(new.tape) != len(self.point.tape))

    def _accept(self, new: Point, cost: Cost) -> None:
        old = self.point.tape
        if cost < self.cost:
            self.trail.append(old)
        if progress(self.mark, cost):
            self.mark, self.idle = cost, 0
        self.point, self.cost = new, cost
        if new.tape.keys() != old.keys() or any(
            draw.axis is not old[key].axis for key, draw in new.tape.items()
        ):
            self._survey()


def _deepening(old: Tape, new: Tape, keys: Iterable[Key]) -> float:
    """By how many decades these draws have gone further below 10⁻³ from their anchors."""

    def depth(draw: Draw | None) -> float:
        size = draw.axis.size(draw.place) if draw and type(draw.axis) is Scale else None
        return max(0, -3 - (size or 0))

    return sum(depth(new.get(key)) - depth(old.get(key)) for key in keys)


def _stretched(tape: Tape, changes: Places, factor: float) -> Places:
    """A multiple of a change, if all of it is small and smooth."""
    stretched = {}
    for key, place in changes.items():
        if key not in tape or type(tape[key].axis) is Steps or abs(place - tape[key].place) > 0.1:
            return {}
        stretched[key] = min(max(tape[key].place + factor * (place - tape[key].place), 0), 1)
    return stretched


def _differs(draw: Draw, place: float) -> bool:
    if type(draw.axis) is Steps:
        return draw.axis.value(place) != draw.value
    return place != draw.place
