"""Many climbs on one shape of instance. Each has a block of lanes, and an aim of its own."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from verify.search.aims import EQUAL, FALSE, SCALED, TIER, UNSCALED, Aim, saturated
from verify.search.scouting.layout import LAST, Array, Layout
from verify.search.scouting.mutation import mutate

_SHARES = (16, 8, 4, 4)
"""So many lanes begin as their climb's best point, as that with the gains of the runners-up, as a
step further on, and as the best before. The first lane of each kind stays as it begins."""
BLOCK = sum(_SHARES)
_BASES = np.repeat(range(len(_SHARES)), _SHARES)
_CHANGED = np.diff(_BASES, prepend=-1) == 0
_NO_RATIO = (SCALED + UNSCALED) / 2


class Summit(NamedTuple):
    """The best that any climb reached, with one ``kind`` of aim."""

    kind: Any
    cost: float
    aim: Aim
    places: Array


class Swarm:
    """The first ``kept`` climbs start from the layout's own places, and the others afresh."""

    def __init__(
        self,
        layout: Layout,
        random: np.random.Generator,
        pinned: Array,
        aims: list[Aim],
        climbs: int,
        kept: int,
    ) -> None:
        self.layout, self.random, self.pinned, self._offered = layout, random, pinned, aims
        self.width, n = climbs * BLOCK, len(layout.keys)
        self.bases = np.tile(layout.start[:, None, None], (1, climbs, len(_SHARES)))
        self.aims = [Aim()] * climbs
        self.cost, self.mark = np.full((2, climbs), np.inf)
        """Each climb's best cost, and its cost at the last real gain."""
        self.idle, self.ties = np.zeros((2, climbs), int)
        self.frozen = np.zeros((n, climbs), bool)
        self.new = np.zeros(climbs, bool)
        """The climbs whose next lanes are fresh draws."""
        self.tried, self.mattered = np.ones((2, n))
        """How often each draw was changed alone, and how often the cost then changed."""
        self._summits: dict[Any, Summit] = {}
        self._leads: dict[Any, float] = {}
        """The best cost so far, for each kind of aim."""
        self._stray: tuple[int, Array] | None = None
        """A lane that dropped out of the last round, and is to lead the next."""
        self._restart(np.arange(climbs))
        self.new[:kept] = False

    def _restart(self, climbs: Array) -> None:
        random, layout, count = self.random, self.layout, len(climbs)
        self._retire(climbs)
        self.new[climbs], self.idle[climbs] = True, 0
        self.cost[climbs] = self.mark[climbs] = np.inf
        alike = random.random(count) < min(0.8, 0.15 + len(layout.keys) / 200)
        self.ties[climbs] = alike * -random.integers(1, 100, count) % len(layout.ties)
        # A lone draw, such as γ, often leads off to a corner where the bound is trivially tight.
        lone = (layout.kin == 1) & (len(layout.keys) > 4)
        chance = 0.7 * (random.random(count) < 0.55)
        self.frozen[:, climbs] = lone[:, None] & (random.random((len(lone), count)) < chance)
        for k, choice in zip(climbs, random.integers(len(self._offered), size=count)):
            self.aims[k] = self._offered[choice]

    def _retire(self, climbs: Array) -> None:
        for k in climbs[np.isfinite(self.cost[climbs])]:
            aim, cost = self.aims[k], self.cost[k]
            kind = *aim.kind, saturated(cost)
            if kind not in self._summits or cost < self._summits[kind].cost:
                self._summits[kind] = Summit(kind, cost, aim, self.bases[:, k, 0].copy())

    def harvest(self) -> list[Summit]:
        """End all the climbs. The best summit comes first."""
        self._retire(np.arange(len(self.aims)))
        return sorted(self._summits.values(), key=lambda summit: summit.cost)

    def propose(self) -> tuple[Array, int]:
        """The values of the next round's lanes, with their shadows, and the lane that leads."""
        layout, n = self.layout, len(self.layout.keys)
        bases, counts = self.bases.reshape(n, -1), np.tile(_SHARES, len(self.aims))
        before = np.repeat(bases, counts, 1)
        self.places = places = before.copy()
        self._mutate()
        held = np.flatnonzero(self.frozen.any(1))
        places[held] = np.where(np.repeat(self.frozen[held], BLOCK, 1), before[held], places[held])
        if self.new.any():
            drawn = layout.fresh(self.random, np.repeat(self.ties[self.new], BLOCK))
            drawn = drawn.reshape(n, -1, BLOCK)
            drawn = np.where(self.frozen[:, self.new, None], drawn[..., :1], drawn)
            places.reshape(n, -1, BLOCK)[:, self.new] = drawn
        if self._stray:
            leader, places[:, leader] = self._stray
        else:
            leader = self._among_best(np.arange(0, self.width, BLOCK))
        places[self.pinned] = before[self.pinned]
        best = self.bases[:, :, 0]
        values = layout.values(np.arange(n)[:, None], best)
        values = self._revalued(np.repeat(values, 4, 1), np.repeat(best, 4, 1), bases)
        values = self._revalued(np.repeat(values, counts, 1), before, places)
        return np.hstack([values, values]), leader

    def _revalued(self, values: Array, old: Array, new: Array) -> Array:
        """The values at ``new`` places, from those at ``old`` ones, most of which are the same."""
        changed = np.flatnonzero(new != old)
        values.ravel()[changed] = self.layout.values(changed // new.shape[1], new.ravel()[changed])
        return values

    def _mutate(self) -> None:
        """One move in each lane, and up to two more in some."""
        random, layout = self.random, self.layout
        lanes = np.flatnonzero(~self.new[:, None] & _CHANGED)
        again = random.random(len(lanes)) < 0.45
        moved = np.concatenate([lanes, lanes[again], lanes[again][::3]])
        weights = (self.mattered / self.tried).clip(0.01, 0.3) * layout.kin**-0.4 * ~self.pinned
        rows = random.choice(len(weights), len(moved), p=weights / weights.sum())
        if len(moved):
            mutate(layout, random, self.places, moved, rows, self.ties[moved // BLOCK])
        single = ~again & (_BASES[lanes % BLOCK] == 0)
        self._single = lanes[single], rows[: len(lanes)][single]

    def _among_best(self, lanes: Array) -> int:
        """One of these lanes, from a better climb. All but an equality is no better than most."""
        contest = self.random.choice(lanes, 3)
        costs = self.cost[contest // BLOCK]
        return int(contest[np.where(saturated(costs), SCALED + 3, costs).argmin()])

    def discredit(self, costs: Array, lane: int) -> None:
        """Exact arithmetic found this lane true, and so the like lanes of its climb are dropped."""
        block = costs.reshape(-1, BLOCK)[lane // BLOCK]
        block[block < FALSE] = self.cost[lane // BLOCK] = np.inf

    def select(self, costs: Array) -> None:
        """Each climb moves to its best lane. One that has stalled begins again."""
        random, table = self.random, costs.reshape(-1, BLOCK).copy()
        self._learn(costs)
        self._stray, dropped = None, np.flatnonzero(np.isinf(table) & _CHANGED & ~self.new[:, None])
        # Where this branch of the code gives no ratio at all, others are tried more often.
        most = 0.35 if costs.min() < _NO_RATIO else 0.8
        if len(dropped) and random.random() < min(most, 0.1 + 2 * len(dropped) / self.width):
            self._stray = (lane := self._among_best(dropped)), self.places[:, lane].copy()
        ran = np.isfinite(table[:, 0])
        table[~ran, 0] = self.cost[~ran]
        self._advance(table)
        # A climb with no lane left, or no ratio to climb, starts from another's lane.
        self._adopt(np.isinf(self.cost), np.isfinite(costs))
        lost = (self.cost > _NO_RATIO) & (random.random(len(ran)) < 0.4)
        self._adopt(lost, (costs > FALSE) & (costs < _NO_RATIO) & ~saturated(costs))
        gained, equal = _eased(self.cost) < _eased(self.mark) - 0.02, saturated(self.cost)
        self.mark = np.where(gained, self.cost, self.mark)
        self.idle = ~gained * (self.idle + (ran | (random.random(len(ran)) < 0.3)) + equal)
        self.frozen &= (self.idle < 3) | equal
        self._reinforce()
        if (stalled := self.idle > 5 + min(len(self.layout.keys), 200) / 40).any():
            self._restart(np.flatnonzero(stalled))

    def _reinforce(self) -> None:
        """A climb that has paused may join a better one with a like aim, which is still gaining."""
        rivals = self.random.integers(len(self.aims), size=len(self.aims))
        ahead = (self.idle[rivals] == 0) & (self.cost[rivals] < self.cost - 0.2)
        for k in np.flatnonzero(ahead & (self.idle > 0) & (self.cost[rivals] > SCALED - 4)):
            if self.aims[k].kind == self.aims[rival := rivals[k]].kind:
                for x in (
                    self.cost,
                    self.mark,
                    self.idle,
                    self.frozen.T,
                    self.bases.swapaxes(0, 1),
                ):
                    x[k] = x[rival]

    def _advance(self, table: Array) -> None:
        random, climbs = self.random, np.arange(len(table))
        # Among equals any may win, so that a climb drifts across a plateau.
        order = np.argsort(table + 1e-9 * random.random(table.shape), 1)[:, :4].T
        best, *others = self.places[:, climbs * BLOCK + order].swapaxes(0, 1)
        old, merged, ranked = (
            np.where(self.new, best, self.bases[:, :, 0]),
            best,
            table[climbs, order],
        )
        for other, cost in zip(others, ranked[1:]):
            merged = np.where((cost < table[:, 0]) & ~self.new & (merged == old), other, merged)
        step = best - self.bases[:, :, 3]
        step *= self.layout.smooth[:, None] & (abs(step) < 0.12) & ~self.new
        onward = (best + step * 2 ** random.uniform(-1, 1.5, len(table))).clip(0, LAST)
        self.bases = np.stack([best, merged, onward, old], 2)
        self.cost, self.new[:] = ranked[0], False

    def _adopt(self, climbs: Array, lanes: Array) -> None:
        if climbs.any() and lanes.any():
            donors = self.random.choice(np.flatnonzero(lanes), climbs.sum())
            self.bases[:, climbs] = self.places[:, donors, None]

    def _learn(self, costs: Array) -> None:
        lanes, rows = self._single
        parent = costs[lanes - lanes % BLOCK]
        told = parent < (UNSCALED + EQUAL) / 2
        changed = abs(costs[lanes[told]] - parent[told]) > 1e-7
        self.tried += np.bincount(rows[told], minlength=len(self.tried))
        self.mattered += np.bincount(rows[told], changed, len(self.tried))

    def promising(self, records: Mapping[Any, float]) -> bool:
        """Whether the best climb of some aim has just gained, at a pace that could soon take it
        past those of earlier shapes."""
        gained = False
        for k in np.flatnonzero(abs(self.cost - SCALED - 2) < 7):
            kind, cost = (*self.aims[k].kind, False), self.cost[k]
            if (gain := min(self._leads.get(kind, np.inf) - cost, 1)) > 0.03:
                self._leads[kind] = cost
                gained |= cost - 3 * gain < records.get(kind, np.inf)
        return gained


def _eased(cost: Array) -> Array:
    """Creeping up on an equality is no gain."""
    cost = np.minimum(cost, 1000 * TIER)
    tier = np.rint(cost / TIER) * TIER
    return np.where((cost < FALSE) | (tier > UNSCALED), cost, tier + np.logaddexp(cost - tier, -7))
