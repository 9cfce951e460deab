"""One climb: small changes to a tape, kept when they bring the claim nearer to failing."""

from collections.abc import Collection

from verify.arithmetic.scales import Steps
from verify.search.aims import Aim, Cost, Tier, progress, saturated
from verify.search.moves import Moves, Symmetry, role
from verify.search.tape import Draw, Key, Places, Style, Tape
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
        patience: float,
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
        experience, random = self.trials.experience, self.trials.random
        self.moves = Moves(self.point.tape, self.frozen, experience, random, self.symmetry)

    @property
    def stalled(self) -> bool:
        limit = self.patience * (25 + 5 * min(self.moves.breadth, 60))
        return not self.moves.kinds or self.idle > limit or self.level > 15

    @property
    def promise(self) -> Cost:
        """Least for a climb that is near its goal and still on its way."""
        tier, size = self.cost
        return tier, max(size, -2) + self.idle / 30 + self.moves.breadth / 50

    def step(self) -> None:
        random, tape, moves = self.trials.random, self.point.tape, self.moves
        self.idle += 3 if saturated(self.cost) or self.cost[0] in (Tier.EQUAL, Tier.SILENT) else 1
        moves.tape = tape
        follow, self.follow = self.follow, {}
        changes = follow or moves.propose()
        changes = {k: x for k, x in changes.items() if k not in tape or _differs(tape[k], x)}
        style = ALIKE if self.symmetry else random.choice(GROWTH)
        if changes and (new := self.trials.trial(style, tape, moves.spread(changes))):
            cost = self.aim.cost(new.outcome)
            if len(changes) == 1 and (key := next(iter(changes))) in tape:
                self._learn(key, new, cost)
            self.level = self.level + 1 if cost == self.cost else 0
            if cost < self.cost:
                self.follow = _stretched(tape, changes, 3)
            elif cost > self.cost and not follow:
                self.follow = _stretched(tape, changes, -1)
            if (cost, len(new.tape)) <= (self.cost, len(tape)):
                self._accept(new, cost)
        if self.symmetry and self.stalled:
            self.symmetry, self.idle, self.level = None, self.idle // 2, 0
            self._survey()

    def _learn(self, key: Key, new: Point, cost: Cost) -> None:
        experience, draw = self.trials.experience, self.point.tape[key]
        if self.cost[0] < Tier.EQUAL:
            experience.note(role(key, draw), cost != self.cost)
        if type(draw.axis) is Steps and not draw.name:
            experience.note_shape(key, len(new.tape) != len(self.point.tape))

    def _accept(self, new: Point, cost: Cost) -> None:
        old = self.point.tape
        if progress(self.mark, cost):
            self.mark, self.idle = cost, 0
        self.point, self.cost = new, cost
        if new.tape.keys() != old.keys() or any(
            draw.axis is not old[key].axis for key, draw in new.tape.items()
        ):
            self._survey()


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
