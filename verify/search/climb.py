"""One exact climb: small changes to a tape, kept when they bring the claim nearer to failing."""

from collections.abc import Collection

from verify.arithmetic.scales import Steps
from verify.search.aims import EQUAL, SCALED, SILENT, Aim, progress, saturated
from verify.search.moves import Moves
from verify.search.symmetry import Symmetry, role
from verify.search.tape import Key, Places, Style, Tape
from verify.search.trials import Point, Trials

ALIKE = Style(0.5, 0.3, 1.0, slice(1, None))
GROWTH = (Style(0.5, 0.3), ALIKE, Style(0.5, 0.3, 1.0))
"""How the draws are made that a move brings into being."""


class Climb:
    """Takes every change that does no harm, until none has done much good for a while."""

    def __init__(
        self,
        trials: Trials,
        point: Point,
        aim: Aim,
        frozen: Collection[Key],
        patience: float = 1,
        symmetry: Symmetry | None = None,
    ) -> None:
        self.trials, self.point, self.aim = trials, point, aim
        self.frozen, self.patience, self.symmetry = {*frozen, *trials.pinned}, patience, symmetry
        self.cost = self.mark = aim.cost(point.outcome)
        self.idle = self.level = 0
        """Steps since the last real gain, and steps in a row that have changed nothing."""
        self.follow: Places = {}
        """What to try next: more of a small move that helped, or the reverse of one that hurt."""
        self._survey()

    def _survey(self) -> None:
        trials, tape = self.trials, self.point.tape
        self.moves = Moves(tape, self.frozen, trials.weight, trials.random, self.symmetry)
        self.limit = self.patience * (25 + 5 * min(self.moves.breadth, 60))

    @property
    def promise(self) -> float:
        """Least for a climb that is near its goal and still on its way."""
        return max(self.cost, SCALED - 2) + self.idle / 30 + self.moves.breadth / 50

    def run(self, steps: int = 10**9) -> bool:
        """Take so many steps. Whether it could take more."""
        for _ in range(steps):
            if self.idle > self.limit or self.level > 15 or not self.moves.breadth:
                if not self.symmetry:
                    return False
                self.symmetry, self.idle, self.level = None, self.idle // 2, 0
                self._survey()
            else:
                self._step()
        return True

    def _step(self) -> None:
        trials, tape, moves, old = self.trials, self.point.tape, self.moves, self.cost
        self.idle += 3 if saturated(old) or EQUAL <= old <= SILENT else 1
        follow, self.follow = self.follow, {}
        if not (changes := follow or moves.propose(tape)):
            return
        style = ALIKE if self.symmetry else trials.random.choice(GROWTH)
        if not (new := trials.trial(style, tape, moves.spread(changes))):
            return
        cost = self.aim.cost(new.outcome)
        if len(changes) == 1 and (draw := tape.get(key := next(iter(changes)))):
            if old < EQUAL:
                trials.mattered[role(key, draw)].append(cost != old)
            if type(draw.axis) is Steps and not draw.name and len(new.tape) != len(tape):
                trials.shaping.add(key)
        self.level = self.level + 1 if cost == old else 0
        if cost < old or (cost > old and not follow):
            self.follow = _stretched(tape, changes, 3 if cost < old else -1)
        if (cost, len(new.tape)) <= (old, len(tape)):
            self.point, self.cost = new, cost
            if progress(self.mark, cost):
                self.mark, self.idle = cost, 0
            if not moves.follows(new.tape):
                self._survey()


def _stretched(tape: Tape, changes: Places, factor: float) -> Places:
    """A multiple of a change, if all of it is small and smooth."""
    stretched = {}
    for key, place in changes.items():
        draw = tape.get(key)
        if not draw or type(draw.axis) is Steps or abs(place - draw.place) > 0.1:
            return {}
        stretched[key] = min(max(draw.place + factor * (place - draw.place), 0), 1)
    return stretched
