"""Climbs in lanes. A scout only proposes: what it finds is drawn again exactly, and judged."""

import contextlib
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from verify.arithmetic.lanes import Round
from verify.arithmetic.scales import Steps
from verify.claims.evaluation import explain
from verify.claims.record import Claim
from verify.search.aims import FALSE, SCALED, Aim
from verify.search.climber import Climber, is_count
from verify.search.scouting.costs import costs
from verify.search.scouting.layout import Array, Layout
from verify.search.scouting.rounds import LaneSource, sighted, surveyed
from verify.search.scouting.swarm import BLOCK, Swarm
from verify.search.tape import Key, Places, Rejected, Source, Style, Tape
from verify.search.trials import Point, Reached, is_false

_IN_LANES, _EXACTLY = 0.175, 0.015
"""The share of a budget that lanes get, and the least that exact climbs get after them."""
_LEAST = 120_000
"""The work of a few rounds. A budget of less than thrice this is all spent on exact climbs."""
_TO_A_SUM, _TO_A_CELL, _TO_A_ROUND, _TO_AN_EVALUATION, _TO_A_LANE = 10, 0.03, 4500, 700, 24
"""The calls that these are worth."""
_TO_A_SHAPE = 0.12
"""The most of the lanes' budget that one shape gets, after its first few rounds."""
_GRACE = 0.4
"""The share that is left, at least, after a record. All such extensions may double the budget."""
_SOFTNESS = 0.01
"""That of a maximum, while the sides of every bound are far apart."""
_CLIMBS, _AIMS = 32, 10
_PLAIN = 0.5
"""The share of shapes without leaks. Their rounds are cheap, and hold most extremal MDPs."""
_CELLS = 150_000
"""The most draws in all the lanes of a round."""
_PATIENCE, _LONGEST = (2, 2, 4, 8), 30
"""The rounds that a shape may go without a gain, and the most that it gets."""
_BRANCHING, _NEAR = 0.04, 5
"""The blind share of a claim that branches, and −log of a gap that is near equality."""
_MOST_SUMS = 200_000
_COMBED = 200
"""Draws that stay out of lanes need exact climbs in full if they have this many values in all."""

# Once it has freed a block this large, glibc stops returning each round's memory to the system.
np.empty(2**21)


@dataclass
class Scout(Climber):
    """Climbs in lanes first. Exact climbs follow, with more of the budget the less lanes saw."""

    claim: Callable[[], Claim]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.generator = np.random.default_rng(self.random.getrandbits(64))
        self.scouting = -math.inf
        """What is left of the budget for lanes. It is −∞ once the exact climbs have theirs."""
        self.lingers = False
        """Whether to climb on from a counterexample, toward the plainest of its shape."""
        self.obstacle = ""
        """The first reason why lanes could not run."""
        self._blind: list[float] = []
        """For each shape, the share of it that lanes could not see."""
        self._failures, self._stretches = 0, False
        self._records: dict[Any, float] = {}
        self._laned: set[Key] = set()

    def allow(self, work: float, evaluations: float, *, lanes: bool = True) -> None:
        super().allow(work, evaluations)
        wanted = min(_IN_LANES * work, _TO_AN_EVALUATION * evaluations)
        self.scouting = max(wanted, _LEAST) if lanes and work > 3 * _LEAST else -math.inf
        self._allowed = max(self.scouting, 8 * _LEAST)
        self._plenty = self.lanes + self._allowed / _TO_A_LANE
        """Past so many lanes a round is charged twice: cheap claims have been combed by then."""
        self._reserve = self.scouting if work > 50 * _LEAST else 0

    def forget(self) -> None:
        super().forget()
        self._records.clear()

    def run(self, starts: Iterable[Point] = (), *, restarts: bool = True) -> Point | None:
        starts = list(starts)
        if self.scouting > -math.inf:
            try:
                with np.errstate(all="ignore"):
                    for start in starts:
                        self._scout(start.tape, {})
                    while restarts and self._can_scout():
                        self._depart()
            except Reached as end:
                return end.point
            blind = fmean(self._blind) if self.lanes and self._blind else 1
            share = min(1, blind + max(_EXACTLY, _LEAST / 2 / max(self.work, 1)))
            self.allow(share * self.work, share * self.evaluations, lanes=False)
        return super().run(starts, restarts=restarts)

    @property
    def is_lost(self) -> bool:
        """Whether lanes came near no equality, on a claim that branches or that gave no ratio."""
        best = min((x for kind, x in self._records.items() if kind[1] == "side"), default=math.inf)
        hard = self.lanes and (best > SCALED + 1000 or fmean(self._blind) > _BRANCHING)
        return bool(hard) and best > SCALED - _NEAR

    def _can_scout(self) -> bool:
        return self.scouting > 0 and self._failures < 3 + len(self._blind) - self._failures

    def _depart(self) -> None:
        """Scout a fresh shape; or go on from a summit, with changes to what lanes hold still."""
        if self.random.random() > 0.45 or not (summit := self.summit(self.next_aim())):
            return self._scout(None, {})
        aim, (tape, *_) = summit
        keys = [key for key, draw in tape.items() if is_count(draw) and key not in self._laned]
        return self._scout(tape, self.varied(tape, keys), aim)

    def _scout(self, old: Tape | None, changes: Places, aim: Aim | None = None) -> None:
        """Climbs on one shape, from fresh draws and from ``old``, which ``aim`` led to."""
        if not self._can_scout():
            return None
        self.scouting -= 2 * _TO_A_ROUND
        source = LaneSource(
            self.random, Style.random(self.random, 0.3), old, {**changes, **self.pinned}
        )
        source.plain = self.random.random() < _PLAIN
        try:
            surveyed(self.strategy, source)
            if self.pinned.keys() >= set(source.laned):
                return self._fail("its generator draws no rational that lanes can hold")
            layout = Layout(source.tape, source.laned, self.random)
        except Rejected:
            return None
        except Exception as error:
            return self._fail(explain(error, self.claim()))
        self._stretches = bool(source.stretched)
        self._laned.update(source.laned)
        climbs = min(_CLIMBS, max(4, _CELLS // (BLOCK * len(layout.keys)) // 4 * 4))
        pinned = np.array([key in self.pinned for key in layout.keys])
        aims = [aim if aim and k % 3 else self.next_aim() for k in range(_AIMS)]
        swarm = Swarm(layout, self.generator, pinned, aims, climbs, 3 * climbs // 4 if old else 0)
        if seen := self._climb(swarm, source.tape):
            # Each branch that the lanes split over is a shape of its own, and few are tried.
            # That matters most while no shape has given a ratio of the sides.
            wrong = self._harvest(swarm, source.tape)
            flat = all(x > SCALED + 1000 for kind, x in self._records.items() if kind[1] == "side")
            branching = min(0.6, (math.log2(seen) / (4 if flat else 12)) ** 2)
            self._blind.append(max(branching, wrong, _unswept(source)))
        return None

    def _climb(self, swarm: Swarm, tape: Tape) -> float:
        """Gives the share of the first round's lanes that ran, or 0 if the claim cannot run so."""
        certified, errors, first = np.inf, 0, 0
        last = patience = self.random.choice(_PATIENCE)
        price, floor = _TO_A_ROUND, self.scouting - _TO_A_SHAPE * self._allowed
        for n in range(_LONGEST):
            found, obstacle = self._round(swarm, tape, price)
            ran, errors = np.isfinite(found), errors + bool(obstacle)
            first = first or int(ran.sum())
            if not first or errors > (n + 1) / 2:
                self._fail(obstacle or "it overflows, or is undefined, in floats")
                return 0
            if n == 0:
                # That of the code which surrounds the arithmetic.
                source = Source(Random(0), Style(simplest=True), tape)
                price += self.price(source.tape, self.evaluate(source, self.probe))
            if n < 2 and not ran.all():  # the claim itself may be undefined there
                self._exact(
                    swarm, tape, swarm.places[:, self.generator.choice(np.flatnonzero(~ran))]
                )
            best = int(found.argmin())
            if found[best] < min(FALSE, certified - 0.01) and not self.lingers:
                point = self._exact(swarm, tape, swarm.places[:, best])
                if point and is_false(point):
                    certified = found[best]
                else:
                    swarm.discredit(found, best)
            swarm.select(found)
            last = n + patience if swarm.promising(self._records) else last
            if not self._can_scout() or (n >= 2 and (n >= last or self.scouting < floor)):
                break
        return first / swarm.width

    def _round(self, swarm: Swarm, tape: Tape, price: float) -> tuple[Array, str]:
        """The costs of the swarm's next lanes, or else the reason why they could not run."""
        values, leader = swarm.propose()
        source = LaneSource.of(tape, swarm.layout.keys, values)
        loose = min(self._records.values(), default=0) > SCALED + 0.5
        round, obstacle = Round(swarm.width, leader, _MOST_SUMS, _SOFTNESS * loose), ""
        try:
            found = costs(sighted(self.claim(), self.strategy, source, round), swarm.aims)
        except (Exception, SystemExit) as error:
            found, obstacle = np.full(swarm.width, np.inf), explain(error, self.claim())
        self.lanes += (ran := int(np.isfinite(found).sum()))
        # Lanes that drop out are partly free, so that a claim that branches gets more rounds.
        work = price + _TO_A_SUM * round.sums + _TO_A_CELL * values.size
        work *= 2 if self.lanes > self._plenty else 1
        self.scouting -= work * max(ran / swarm.width, 0.4) ** (ran > 0)
        return found, obstacle

    def _harvest(self, swarm: Swarm, tape: Tape) -> float:
        """Judge the best summits exactly. Gives a measure of how often the lanes were wrong."""
        summits, wrong = swarm.harvest(), []
        lucky = self.random.randrange(len(summits) or 1)
        for k, (kind, cost, aim, places) in enumerate(summits):
            record = self._records.get(kind, np.inf)
            if (cost < record - 0.01 or cost < FALSE or k == lucky) and (
                point := self._exact(swarm, tape, places)
            ):
                exact = self.note(aim, point)
                self._records[kind] = min(record, max(cost, exact))
                if -4 < exact - SCALED < 1000 and self._records[kind] < record - 0.1:
                    self._prolong()
                if abs(cost - SCALED) < 3 or abs(exact - SCALED) < 3:
                    wrong.append(abs(exact - cost) > 1)
        return max(0, 2 * sum(wrong) / (len(wrong) + 1) - 0.7)

    def _exact(self, swarm: Swarm, tape: Tape, places: Array) -> Point | None:
        keys = swarm.layout.keys
        changes = {**dict(zip(keys, places.tolist())), **self.pinned}
        source = Source(self.random, Style(simplest=True), tape, changes)
        if self._stretches:
            # Such a draw has another axis when it is made exactly, and so it goes by its value.
            values = swarm.layout.values(np.arange(len(keys)), places)
            lane = LaneSource.of(tape, keys, np.stack([values, values], 1))
            with contextlib.suppress(Exception):
                surveyed(self.strategy, lane)
                source.wanted = {k: Fraction(x.value[0]) for k, x in lane.stretched.items()}
        return self.judged(source)

    def _prolong(self) -> None:
        """A search that is still gaining goes on, for as long as its reserve lasts."""
        more = min(max(_GRACE * self._allowed - self.scouting, 0), self._reserve)
        self.scouting, self._reserve = self.scouting + more, self._reserve - more

    def _fail(self, why: str) -> None:
        self._failures, self.obstacle = self._failures + 1, self.obstacle or why
        self._blind.append(1)


def _unswept(source: LaneSource) -> float:
    """How much is left to search in the draws outside lanes, but for sizes and the like."""
    laned = set(source.laned)
    counts = [
        draw.axis.count if isinstance(draw.axis, Steps) else 20 if draw.axis.whole else _COMBED
        for key, draw in source.tape.items()
        if key not in laned and "List" not in draw.site.kind
        if not draw.name or not (isinstance(draw.axis, Steps) or draw.axis.rare)
    ]
    return min(math.prod(counts) - 1, _COMBED) / _COMBED
