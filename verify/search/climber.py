"""Many short climbs toward a counterexample, each from a fresh start and with an aim of its own."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable
from random import Random
from typing import Any

from hypothesis.strategies import SearchStrategy

from verify.arithmetic.scales import Steps
from verify.search.aims import NOTHING, Aim, Cost, Tier, saturated
from verify.search.climb import ALIKE, GROWTH, Climb
from verify.search.moves import Moves, Symmetry, widest
from verify.search.tape import Key, Places, Style, Tape, fresh
from verify.search.trials import Look, Point, Reached, Trials

_TURN = 25
"""The steps that a climb takes before another has its turn."""
_WAITING = 8
"""The most climbs of one aim that wait for a turn."""
_CONTEST = 3
"""A climb or a summit is chosen as the best of this many."""
_RESUME, _ONWARD, _FREEZE = 0.6, 0.3, 0.55
"""The chances that a turn resumes a climb, that a new one starts from a summit, and that a fresh
one holds its lone draws still."""


class Climber(Trials):
    """Shares a budget among climbs, with the most for those that promise most."""

    def __init__(
        self, strategy: SearchStrategy[Any], look: Look, probe: Look, random: Random
    ) -> None:
        super().__init__(strategy, look, probe, random)
        self.aim = Aim()
        self._widest = 1
        """The most actions of a state, or entries of a row, that a start has had."""
        self._summits: dict[Any, tuple[Cost, Aim, Point]] = {}
        self._waiting: dict[Any, list[Climb]] = defaultdict(list)
        self._turns: dict[Any, deque[Cost]] = defaultdict(lambda: deque(maxlen=30))

    def forget(self) -> None:
        """Drop the climbs so far, whose costs a new goal or a new pin makes stale."""
        self._waiting.clear()
        self._summits.clear()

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
        aim = self.next_aim()
        waiting = self._waiting[aim.kind]
        if len(waiting) > 1 and random.random() < _RESUME:
            climb = min(random.choices(waiting, k=_CONTEST), key=lambda climb: climb.promise)
            waiting.remove(climb)
        elif not (climb := self._start(aim)):  # type: ignore[assignment]
            return
        self.aim = climb.aim
        for _ in range(_TURN):
            if not climb.stalled:
                climb.step()
        if not climb.stalled:
            waiting.append(climb)
            if len(waiting) > _WAITING:
                waiting.remove(max(waiting, key=lambda climb: climb.promise))
        self.note(climb.aim, climb.point)

    def note(self, aim: Aim, point: Point) -> None:
        """Remember how far a climb has come."""
        self._turns[aim.kind].append(cost := aim.cost(point.outcome))
        niche = aim.label, aim.unit, aim.level, self.sizes(point.tape)[:2]
        if cost < self._summits.get(niche, (NOTHING,))[0]:
            self._summits[niche] = cost, aim, point

    def summit(self, aim: Aim) -> tuple[Aim, Point] | None:
        """One of the better ends of earlier climbs like this one, once there are a few."""
        known = [x for x in self._summits.values() if x[1].kind == aim.kind]
        if len(known) < 2:
            return None
        # A summit that is all but an equality is no better a start than any other.
        contest = self.random.choices(known, k=_CONTEST)
        return min(contest, key=lambda x: (Tier.SCALED, 0) if saturated(x[0]) else x[0])[1:]

    def next_aim(self) -> Aim:
        """An aim under which a bound is easily all but an equality leads nowhere, and gets less.

        The plain ratio of the sides gets the most, unless it is such an aim, or has no meaning.
        """
        while True:
            lines = self.random.choice(list(self.lines.values())) if self.lines else []
            aim = Aim.random(self.random, lines)
            chance = max(0.1, 1 - 3 * self._record(aim)[0])
            if aim.unit != "side":
                equal, unscaled = self._record(Aim(aim.label))
                chance *= max(0.2, 4 * equal, 3 * unscaled - 1)
            if self.random.random() < chance:
                return aim

    def _record(self, aim: Aim) -> tuple[float, float]:
        """The shares of an aim's latest turns that ended all but equal, and with no ratio."""
        costs = self._turns[aim.kind]
        unscaled = sum(tier != Tier.SCALED for tier, _ in costs)
        return sum(map(saturated, costs)) / (len(costs) + 3), unscaled / (len(costs) + 3)

    def _start(self, aim: Aim) -> Climb | None:
        random, symmetry, self.aim = self.random, None, aim
        if random.random() < _ONWARD and (summit := self.summit(aim)):
            return self._onward(summit[1], aim)
        if not (first := self.trial(style := Style.random(random))):
            return None
        self._widest = max(self._widest, widest(first.tape))
        # A lone draw, such as γ, often leads off to a corner where the bound is trivially tight.
        lone = self._lone(first.tape) if random.random() < _FREEZE else []
        frozen = [key for key in lone if random.random() < 0.7]
        if random.random() < (0.85 if style.large else min(0.7, len(first.tape) / 150)):
            symmetry = Symmetry.random(random, self._widest)
        start = self._best_like(first, style, symmetry, frozen + self.shape(first.tape))
        if not start:
            return None
        shape = self.shape(start.tape) if random.random() < 0.75 else []
        return Climb(self, start, aim, frozen + shape, 1, symmetry)

    def _onward(self, summit: Point, aim: Aim) -> Climb | None:
        """A summit, carried to other sizes or to other values of its lone draws."""
        random, tape, shape = self.random, summit.tape, self.shape(summit.tape)
        symmetry = Symmetry.random(random, self._widest) if random.random() < 0.2 else None
        largest = dict.fromkeys(shape, 1.0)
        changes = largest if symmetry else self.varied(tape, shape + self._lone(tape))
        start = self.trial(ALIKE if symmetry else random.choice(GROWTH), tape, changes)
        return start and Climb(self, start, aim, [*shape, *changes], 1, symmetry)

    def varied(self, tape: Tape, keys: list[Key]) -> Places:
        """Up to two of these draws, each moved to an end or by a step."""
        random, changes = self.random, {}
        for key in random.sample(keys, min(len(keys), random.choice((0, 1, 1, 2)))):
            axis, place, *_ = tape[key]
            changes[key] = random.choice((axis.end(random), axis.nudged(place, 0.01), 1))
        return changes

    def _lone(self, tape: Tape) -> list[Key]:
        """The numbers that are alone of their kind, if there is much else to move."""
        roles = Moves(tape, self.shape(tape), self.experience, self.random).roles
        return [
            key
            for kind, (key, *others) in roles.items()
            if len(tape) > 4 and not others and self.experience.weight(kind) > 0.3
            if not (type(tape[key].axis) is Steps and tape[key].name) and len(tape[key].name) < 2
        ]

    def _best_like(
        self, first: Point, style: Style, symmetry: Symmetry | None, kept: list[Key]
    ) -> Point | None:
        """The best of a few draws that share a style, and the ``kept`` draws."""
        shape = {key: first.tape[key].place for key in kept}
        points = [None if symmetry else first]
        for _ in range(self.random.choice((2, 5, 10))):
            if not symmetry:
                points.append(self.trial(style, None, shape))
                continue
            places: dict[Key, float] = {}
            for key, keys in symmetry.classes(first.tape).items():
                if key == keys[0]:
                    places |= dict.fromkeys(keys, fresh(first.tape[key].axis, self.random, style))
            points.append(self.trial(ALIKE, None, places | shape))
        return min(filter(None, points), key=lambda p: self.aim.cost(p.outcome), default=None)

    def sizes(self, tape: Tape) -> tuple[int, ...]:
        return tuple(tape[key].value for key in self.shape(tape))

    def shape(self, tape: Tape) -> list[Key]:
        """The draws that are known to set the sizes of an instance."""
        return [key for key, draw in tape.items() if self.experience.sets_shape(key, draw)]
