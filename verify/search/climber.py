"""Many short climbs toward a counterexample, each from a fresh start and with an aim of its own."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from typing import Any

from verify.arithmetic.scales import Steps
from verify.search.aims import SCALED, Aim, progress, saturated
from verify.search.climb import ALIKE, GROWTH, Climb
from verify.search.symmetry import Symmetry, role, widest
from verify.search.tape import Draw, Key, Places, Style, Tape
from verify.search.trials import Point, Reached, Trials

_TURN = 1000
"""A climb's turn is this many steps, over the length of its tape: turns cost about the same."""
_WAITING = 8
"""The most climbs of one aim that wait for a turn."""
_CONTEST = 3
"""A climb or a summit is chosen as the best of this many."""
_RESUME, _ONWARD, _FREEZE = 0.6, 0.3, 0.55
"""The chances that a turn resumes a climb, that a new one starts from a summit, and that a fresh
one holds its lone draws still."""


class Climber(Trials):
    """Shares a budget among climbs, with the most for those that promise most."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.aim = Aim()
        self._summits: dict[Any, tuple[float, Aim, Point]] = {}
        self._fruitless: Counter[Any] = Counter()
        """How often each summit has been a start since it last rose."""
        self._waiting: dict[Any, list[Climb]] = defaultdict(list)
        self._turns: dict[Any, deque[str]] = defaultdict(lambda: deque(maxlen=30))

    def forget(self) -> None:
        """Drop the climbs so far, whose costs a new goal or a new pin makes stale."""
        self._waiting.clear()
        self._summits.clear()
        self._fruitless.clear()

    def run(self, starts: Iterable[Point] = (), *, restarts: bool = True) -> Point | None:
        """Climb from each of ``starts``, then afresh, to the goal or the budget's end."""
        try:
            for start in starts:
                Climb(self, start, self.aim, self.shape(start.tape)).run()
            while restarts:
                self._turn()
        except Reached as end:
            return end.point
        return None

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
        if climb.run(max(_TURN // (12 + len(climb.point.tape)), 10)):
            waiting.append(climb)
            if len(waiting) > _WAITING:
                waiting.remove(max(waiting, key=lambda climb: climb.promise))
        self.note(climb.aim, climb.point)

    def note(self, aim: Aim, point: Point) -> float:
        """Remember how far a climb has come, and give its cost."""
        ratio = abs((cost := aim.cost(point.outcome)) - SCALED) <= 1000
        self._turns[aim.kind].append("equal" if saturated(cost) else "" if ratio else "no ratio")
        counts = [d.value for d in point.tape.values() if type(d.axis) is Steps and is_count(d)]
        niche = aim.kind, aim.level, *counts[:2], *counts[-1:]
        if cost < (known := self._summits.get(niche, (math.inf,))[0]):
            self._summits[niche] = cost, aim, point
            self._fruitless[niche] *= not progress(known, cost)
        return cost

    def summit(self, aim: Aim) -> tuple[Aim, Point] | None:
        """One of the better ends of earlier climbs like this one, unless it leads no further."""

        def worth(niche: Any) -> float:
            # A summit that is all but an equality is no better a start than any other.
            cost = self._summits[niche][0]
            return (SCALED if saturated(cost) else cost) + self._fruitless[niche] / 2

        known = [niche for niche in self._summits if niche[0] == aim.kind]
        if len(known) < 2:
            return None
        niche = min(self.random.choices(known, k=_CONTEST), key=worth)
        self._fruitless[niche] += 1
        tired = self.random.random() * self._fruitless[niche] > 1.5
        return None if tired else self._summits[niche][1:]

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
        ends = self._turns[aim.kind]
        return ends.count("equal") / (len(ends) + 3), ends.count("no ratio") / (len(ends) + 3)

    def _start(self, aim: Aim) -> Climb | None:
        """From a summit, carried to other sizes or values of its lone draws; or else afresh."""
        random, self.aim = self.random, aim
        if random.random() < _ONWARD and (summit := self.summit(aim)):
            shape = self.shape(tape := summit[1].tape)
            changes = self.varied(tape, shape + self._lone(tape))
            start = self.trial(random.choice(GROWTH), tape, changes)
            return start and Climb(self, start, aim, [*shape, *changes])
        # Most errors show in small instances, where a climb is both shorter and cheaper.
        style = Style.random(random)
        firsts = filter(None, [self.trial(style) for _ in range(1 if style.large else 2)])
        if not (first := min(firsts, key=lambda point: len(point.tape), default=None)):
            return None
        tape, symmetry = first.tape, None
        # A lone draw, such as γ, often leads off to a corner where the bound is trivially tight.
        lone = self._lone(tape) if random.random() < _FREEZE else []
        frozen = [key for key in lone if random.random() < 0.7]
        kept = {key: tape[key].place for key in frozen + self.shape(tape)}
        if random.random() < (0.85 if style.large else min(0.7, len(tape) / 150)):
            symmetry, style = Symmetry.random(random, widest(tape)), ALIKE
        others = [self.trial(style, None, kept) for _ in range(random.choice((1, 2, 5)))]
        starts = filter(None, others if symmetry else [first, *others])
        start = min(starts, key=lambda point: aim.cost(point.outcome), default=first)
        return Climb(self, start, aim, kept if random.random() < 0.75 else frozen, 1, symmetry)

    def varied(self, tape: Tape, keys: list[Key]) -> Places:
        """Up to two of these draws, each moved to an end or by a step."""
        random, changes = self.random, {}
        for key in random.sample(keys, min(len(keys), random.choice((0, 1, 1, 2)))):
            axis, place, *_ = tape[key]
            changes[key] = random.choice((axis.end(random), axis.nudged(place, 0.01), 1))
        return changes

    def _lone(self, tape: Tape) -> list[Key]:
        """The numbers that are alone of their kind, if there is much else to move."""
        numbers = [x for x in tape.items() if type(x[1].axis) is not Steps and len(x[1].name) < 2]
        roles = Counter(role(*x) for x in numbers)
        return [x[0] for x in numbers if roles[role(*x)] == 1 and len(tape) > 4]

    def sizes(self, tape: Tape) -> tuple[int, ...]:
        return tuple(tape[key].value for key in self.shape(tape))

    def shape(self, tape: Tape) -> list[Key]:
        """The draws that are known to set the sizes of an instance."""
        return [
            key
            for key, draw in tape.items()
            if type(axis := draw.axis) is Steps
            and (axis.size or (axis.count > 2 and key in self.shaping))
        ]


def is_count(draw: Draw) -> bool:
    """Whether it is a size, a number of steps, or some other integer."""
    axis = draw.axis
    if isinstance(axis, Steps):
        return axis.size or (not draw.name and axis.count > 2)
    return axis.whole
