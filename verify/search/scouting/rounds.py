"""One round: a claim's generator and body, run once on all the lanes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from verify.arithmetic.lanes import Comparisons, Lanes, Round, running
from verify.arithmetic.scales import Axis, Span, Steps
from verify.claims.bodies import conclusions, conditions
from verify.claims.evaluation import Checked, symbols_of
from verify.claims.record import Claim, Measured
from verify.search.aims import CONDITION
from verify.search.hypothesis_internals import drawing
from verify.search.scouting.layout import Array
from verify.search.tape import Key, Part, Picker, Places, Source, Style, Tape


class LaneSource(Source):
    """Our own strategies get the rows of ``values``. Other draws are the same in every lane."""

    def __init__(
        self, random: Random, style: Style, old: Tape | None, changes: Places | None = None
    ) -> None:
        super().__init__(random, style, old, changes)
        self.tape.parts.clear()
        self.values: Mapping[Key, Array] | None = None
        """Without them, it notes in ``laned`` which draws could be rows."""
        self.laned: list[Key] = []
        self.plain = False
        """Whether the draws that are mostly 0, such as leaks, stay out of lanes. New ones are 0."""
        self.stretched: dict[Key, Lanes] = {}
        """The values of the draws whose ranges differ from lane to lane."""

    @staticmethod
    def of(tape: Tape, keys: list[Key], values: Array) -> "LaneSource":
        source = LaneSource(Random(0), Style(simplest=True), tape)
        source.values = dict(zip(keys, values))
        return source

    def fresh(self, axis: Axis, name: Key) -> float:
        return axis.place(0) if self.plain and axis.rare else super().fresh(axis, name)

    def keep(self, key: Key, part: Part) -> None:
        """What holds lanes is of no use to another draw."""

    def own_picker(self, *, every: bool = False) -> Picker:
        picker = _LanePicker(self, self.picker().path)
        picker.every = every
        return picker


class _LanePicker(Picker):
    source: LaneSource
    every: bool

    def pick(self, axis: Axis | Span, *name: int | str) -> Any:
        values, key = self.source.values, self.path + name
        if isinstance(axis, Span):
            self.source.stretched[key] = axis.at(self.pick(axis.axis, *name))
            return self.source.stretched[key]
        if values is not None:
            return Lanes(values[key]) if key in values else super().pick(axis, *name)
        value = super().pick(axis, *name)
        rational = axis.usual if isinstance(axis, Steps) else not axis.whole
        if not (self.every or rational) or (self.source.plain and axis.rare):
            return value
        self.source.laned.append(key)
        return Lanes(np.full(2, float(value)))


def surveyed(strategy: SearchStrategy[Any], source: LaneSource) -> None:
    """Draw in one lane, to fill the source's tape and its notes."""
    with running(Round(1, 0, 10**6)), drawing(strategy, source):
        pass


@dataclass
class Sighting:
    """What a round showed. Each array has a column to a lane."""

    alive: Array
    unmet: Array
    """NaN, or else a number that falls as the lane comes nearer to meeting the hypotheses."""
    lines: list[Checked] = field(default_factory=list)
    table: Array = field(default_factory=lambda: np.empty(0))
    """For each line: the gap, the doubt about it, both sides, and their last terms."""


def sighted(claim: Claim, strategy: SearchStrategy[Any], source: Source, round: Round) -> Sighting:
    found = Sighting(round.alive, np.full(round.width, np.nan))
    with running(round), drawing(strategy, source) as instance:
        symbols = symbols_of(claim, instance)
        for passed, (name, hypothesis) in enumerate(claim.hypotheses.items()):
            missed = np.zeros(round.width)
            for _, condition, _ in conditions(name, hypothesis, symbols):
                missed += _missed(condition, round.width)
            unmet = round.alive & (missed > 0)
            found.unmet[unmet] = np.log(missed[unmet]) - CONDITION * passed
            round.keep(missed == 0)
            if not round.alive.any():
                return found
        items = conclusions(claim.conclusions, symbols)
        found.lines = [Checked(*item) for item in items if not isinstance(item, Measured)]
        found.table = np.empty((6, len(found.lines), round.width))
        for k, line in enumerate(found.lines):
            for row, values in zip(found.table, _columns(line.comparison, round.width)):
                row[k] = values
        round.sums += 10 * len(found.lines)
    return found


def _columns(comparison: Any, width: int) -> tuple[Any, ...]:
    sides = [comparison.lhs, comparison.rhs]
    if type(comparison) is not Comparisons:
        constant = Lanes(np.full(2 * width, float(comparison.lhs)))
        comparison = Comparisons(constant, comparison.relation, comparison.rhs)
    terms = [getattr(side, "term", None) for side in sides]
    values = [getattr(side, "value", side) for side in sides] + terms
    floats = [
        x[:width] if type(x) is np.ndarray else np.nan if x is None else float(x) for x in values
    ]
    return *comparison.gaps(), *floats


def _missed(condition: Any, width: int) -> Any:
    """0 where the condition holds, and elsewhere its gap as a share of the larger side."""
    if type(condition) is not Comparisons:
        return 0 if condition else 1
    gap, doubt, lhs, rhs, *_ = _columns(condition, width)
    share = abs(gap) / (np.maximum(abs(lhs), abs(rhs)) + 1e-300)
    share = np.where(share < 1, share + 1e-12, 1 + np.log1p(abs(gap)))
    return np.where(condition.holds(gap, doubt), 0, share)
