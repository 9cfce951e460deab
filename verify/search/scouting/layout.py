"""The draws of one shape of instance as the rows of a matrix, with a column to each lane."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from verify.arithmetic.scales import DIGITS, OVERHANG, Axis, Scale, Steps
from verify.search.symmetry import Symmetry, role, widest
from verify.search.tape import Key, Style, Tape, fresh

Array = np.ndarray[Any, Any]

LAST = 1 - 1e-9
"""The greatest place."""
_LOG10 = np.log(10)
_POOL = 128
_ENDS, _SHALLOW, _ANY = range(3)
_SYMMETRIES = 6
_SPAN = 1000
"""The levels of one arm lie within half of this from a multiple of it."""


@lru_cache(256)
def _pools(axis: Axis) -> Array:
    """Places to draw from: ends of the range, numbers of a usual size, and any."""
    random = Random(0)
    if isinstance(axis, Steps):
        return np.resize(
            [axis.place(axis.low + k) for k in range(axis.usual or axis.count)], (3, _POOL)
        )
    styles = Style(1.0), Style(0.0, 0.4), Style(0.0, 0.1)
    return np.array([[fresh(axis, random, style) for _ in range(_POOL)] for style in styles])


def _labels(names: Iterable[Hashable]) -> tuple[int, ...]:
    """For each name, the place of the first that equals it."""
    first: dict[Hashable, int] = {}
    return tuple([first.setdefault(name, k) for k, name in enumerate(names)])


class Layout:
    """What the places of the draws ``keys`` mean, and which draws belong together.

    A place has a *level*: the number of its arm times ``_SPAN``, plus or minus the logarithm of
    its distance from the anchor. So one interpolation serves all axes.
    """

    def __init__(self, tape: Tape, keys: list[Key], random: Random) -> None:
        self.keys, draws = keys, [tape[key] for key in keys]
        axes = list(dict.fromkeys(draw.axis for draw in draws))
        self.axis = np.array([axes.index(draw.axis) for draw in draws])
        self.smooth = np.array([type(draw.axis) is Scale for draw in draws])
        self.start = np.array([draw.place for draw in draws], float)
        self._pools = np.array([_pools(axis) for axis in axes])
        steps = [(x.low, x.count) if type(x) is Steps else (0, 0) for x in axes]
        self._whole = np.array([type(x) is Scale and x.whole for x in axes])[self.axis]
        self._steps = np.array(steps, float)[self.axis].T.copy()
        self._chart(axes)
        roles = np.array(_labels(role(key, tape[key]) for key in keys))
        self.kin = np.bincount(roles)[roles]
        """How many draws have the role of each."""
        own = Tape()
        own.update(zip(keys, draws))
        symmetries = dict.fromkeys(Symmetry.random(random, widest(own)) for _ in range(_SYMMETRIES))
        classes = [symmetry.classes(own) for symmetry in symmetries]
        depths = range(max(map(len, keys)))
        self.ties = self._partitions([(c[key][0], tape[key].axis) for key in keys] for c in classes)
        """Ways to hold draws alike. The first holds none."""
        self.lines = self._partitions([(*k[:n], *k[n + 1 :]) for k in keys] for n in depths)
        """Rows, columns and twins: draws whose keys differ in one place."""
        self.parts = self._partitions([key[:n] for key in keys] for n in depths)
        """Whole objects, states and rows: draws whose keys begin alike."""

    def _partitions(self, namings: Iterable[Iterable[Hashable]]) -> Array:
        found = dict.fromkeys([tuple(range(len(self.keys))), *map(_labels, namings)])
        return np.array(list(found), np.int32)

    def _chart(self, axes: list[Axis]) -> None:
        arms: list[tuple[float, ...]] = [(0, 1, 0, 0, 0, False)]
        knots = [(-1.0, 0.0)]
        for n, axis in enumerate(axes):
            for arm, outline in axis.outlines() if isinstance(axis, Scale) else ():
                knots += [(2 * n + x, _SPAN * len(arms) + arm.sign * size) for x, size in outline]
                ends = arm.knots[0][1], arm.knots[-1][1]
                arms.append((float(arm.anchor), arm.sign, float(arm.length), *ends, arm.closed))
                if max(map(abs, ends)) > 300:
                    raise OverflowError("a range is too wide or too narrow for floats")
        self._knots, self._arms = np.array(knots).T.copy(), np.array(arms, float).T.copy()

    def sizes(self, rows: Array, places: Array) -> tuple[Array, Array]:
        """The arms of these places, and log₁₀ of their distances from the anchors."""
        levels = np.interp(2 * self.axis[rows] + places.clip(1 - LAST, LAST), *self._knots)
        arms = np.rint(levels / _SPAN).astype(int)
        return arms, (levels - _SPAN * arms) * self._arms[1][arms]

    def anchored(self, arms: Array, sizes: Array) -> Array:
        return (sizes < self._arms[3][arms] - OVERHANG) & (self._arms[5][arms] > 0)

    def resized(self, rows: Array, arms: Array, sizes: Array) -> Array:
        """The inverse of ``sizes``."""
        sizes = sizes.clip(self._arms[3][arms], self._arms[4][arms])
        levels = _SPAN * arms + self._arms[1][arms] * sizes
        return np.interp(levels, *self._knots[::-1]) - 2 * self.axis[rows]

    def values(self, rows: Array, places: Array) -> Array:
        """The floats nearest to the numbers at these places."""
        arms, sizes = self.sizes(rows, places)
        anchor, sign, length, least, most, closed = self._arms.take(arms, 1)
        sign *= (sizes >= least - OVERHANG) | (closed == 0)
        sizes = np.minimum(np.maximum(sizes, least), most)
        unit = np.exp((np.floor(sizes) + 1 - DIGITS) * _LOG10)
        unit[np.broadcast_to(self._whole[rows], unit.shape)] = 1
        distance = np.rint(np.exp(sizes * _LOG10) / unit) * unit
        distance = np.where(sizes >= most - 1e-9, length, np.minimum(distance, length))
        low, count = self._steps.take(rows, 1)
        steps = low + np.minimum(np.floor(places * count), count - 1)
        return np.where(count, steps, anchor + sign * distance)

    def pooled(self, rows: Array, ends: Array, luck: Array) -> Array:
        """New places: with the chance ``ends``, an end. One ``luck`` gives an axis one place."""
        pool = np.where(luck < ends, _ENDS, np.where(luck * 64 % 1 < 0.6, _SHALLOW, _ANY))
        return self._pools[self.axis[rows], pool, (luck * 2**24).astype(int) % _POOL]

    def fresh(self, random: np.random.Generator, ties: Array) -> Array:
        """A column of new places for each of these ways to hold draws alike."""
        luck = random.random((len(self.keys), len(ties)))
        luck = np.take_along_axis(luck, self.ties[ties].T, 0)
        ends = random.choice((0.05, 0.3, 0.6, 0.9), len(ties))
        return self.pooled(np.arange(len(self.keys))[:, None], ends, luck)
