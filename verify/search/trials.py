"""Evaluations of a claim on tapes, paid for from a budget of work."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy

from verify.claims.evaluation import Checked, Outcome
from verify.claims.instances import READINGS
from verify.claims.record import Instance
from verify.search import cost
from verify.search.hypothesis_internals import drawing
from verify.search.tape import Key, Places, Rejected, Source, Style, Tape

Look = Callable[[Instance, Tape], Outcome]

_OVERHEAD = 300
"""The calls that a move and its bookkeeping are worth."""
_TO_DRAW = 18
"""The calls that a draw from one strategy is worth."""
_DEAR = 100_000
"""Work is counted until it is seen to use up the budget, or else this many calls."""
_METERED = 500
"""The work of one evaluation in so many is counted."""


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


@dataclass
class Trials:
    """``look`` judges an instance and keeps the tally; ``probe`` only judges it."""

    strategy: SearchStrategy[Any]
    look: Look
    probe: Look
    random: Random

    def __post_init__(self) -> None:
        self.goal: Callable[[Point], bool] = is_false
        self.pinned: Places = {}
        self.work = self.evaluations = 0.0
        """What is left of the budget."""
        self.lanes = 0
        """How many lanes ran to their end, if any were tried."""
        self.mattered: dict[Any, deque[bool]] = defaultdict(lambda: deque(maxlen=60))
        """For each role of a draw, whether the latest changes to one had any effect."""
        self.shaping: set[Key] = set()
        """The draws of other strategies that were seen to set the size of an instance."""
        self.lines: dict[str, list[Checked]] = {}
        """For each clause, the conclusions of an instance that reached it."""
        self.prices: dict[tuple[bool, int], tuple[int, int]] = {}

    def allow(self, work: float, evaluations: float) -> None:
        self.work, self.evaluations = work, evaluations

    def weight(self, role: Any) -> float:
        """About the share of the draws in this role that matter to the claim."""
        return min(1, 3 * (sum(self.mattered[role]) + 1) / (len(self.mattered[role]) + 2))

    def trial(
        self, style: Style, old: Tape | None = None, changes: Places | None = None
    ) -> Point | None:
        """The point that these draws give, unless the strategy refuses them."""
        if self.work <= 0 or self.evaluations <= 0:
            raise Reached
        self.evaluations -= 1
        return self.judged(Source(self.random, style, old, {**(changes or {}), **self.pinned}))

    def judged(self, source: Source) -> Point | None:
        """A trial that is made even if the budget is spent."""
        point = self.evaluate(source, self.look)
        price = self.price(source.tape, point)
        self.work -= _OVERHEAD + price * (cost.weight(point.outcome) if point else 1)
        if point and self.goal(point):
            raise Reached(point)
        return point

    def evaluate(self, source: Source, look: Look) -> Point | None:
        try:
            with drawing(self.strategy, source) as instance:
                outcome = look(instance, source.tape)
        except Rejected:
            return None
        for line in outcome.lines if outcome.status == "true" else ():
            self.lines[line.label] = outcome.lines
        return Point(source.tape, instance, outcome)

    def price(self, tape: Tape, point: Point | None) -> int:
        """Tapes of about one length, with one kind of outcome, are taken to cost about the same."""
        met, length = bool(point and point.outcome.status != "unmet"), (len(tape) ** 2).bit_length()
        price, uses = self.prices.get((met, length), (0, 0))
        # Counting costs as much as five evaluations, which a small budget can afford only once.
        if self.work < _DEAR and (known := [(k, x) for k, x in self.prices.items() if k[0] >= met]):
            return price or min(known, key=lambda x: (x[0][0], abs(x[0][1] - length)))[1][0]
        if uses % _METERED == 0 or uses == 50:
            counted = self._metered(tape)
            price = (price + counted) // 2 if uses else counted
            self.work -= 5 * counted
        self.prices[met, length] = price, uses + 1
        return price

    def _metered(self, tape: Tape) -> int:
        """The calls that it takes to draw and judge an instance that has just been judged."""
        places, judging = {key: draw.place for key, draw in tape.items()}, [0]
        most = max(self.work, _DEAR) / 5

        def look(instance: Instance, tape: Tape) -> Outcome:
            READINGS.clear()  # or else the count would depend on what the process did before
            judging[0] = cost.calls(lambda: self.probe(instance, tape), most)
            return Outcome("unmet")

        source, again = (Source(Random(0), Style(), None, places) for _ in range(2))
        self.evaluate(source, look)
        draw = partial(self.evaluate, again, lambda *_: Outcome("unmet"))
        building = cost.calls(draw, most, libraries=False) if judging[0] < most else 0
        return judging[0] + building // 2 + _TO_DRAW * source.nested + 8 * len(tape)
