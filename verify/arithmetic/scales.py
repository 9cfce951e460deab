"""Ranges of numbers laid along [0, 1], so that a small move of the *place* is a small change.

Bounds fail where scales match, such as a leak of about 1 − γ. So near each end of a range, and
near 0, the place measures the logarithm of the distance from it.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from random import Random
from typing import Any
from weakref import WeakValueDictionary

DECADES = 12
"""A rational comes within 10⁻¹² of an end, in units of the range's width."""
DIGITS = 4
"""The significant digits of a distance."""
OVERHANG = 1e-3
_REST = 0.08
"""The share of an arm that is its anchor."""
_FEW = 32
"""A range of no more integers than this has no use for logarithms."""

Knots = tuple[tuple[float, float], ...]


@dataclass(frozen=True, eq=False)
class Steps:
    """A few integers, each with an equal share."""

    low: int
    high: int
    rare: bool = False
    """Whether it is mostly drawn at 0."""
    size: bool = False
    """Whether it sets the size of an instance."""
    usual: int = 0
    """If it may differ from lane to lane: how many of its first values are mostly drawn."""

    @cached_property
    def count(self) -> int:
        return self.high - self.low + 1

    def value(self, place: float) -> int:
        return min(self.low + int(place * self.count), self.high)

    def place(self, value: int) -> float:
        return (value - self.low + 0.5) / self.count

    def end(self, random: Random) -> float:
        return self.place(random.choice((self.low, self.high)))

    def fresh(self, random: Random, shallow: float) -> float:
        if self.size and random.random() < 0.5:
            # Most errors show at the least size that is not trivial, where a climb is quickest.
            return self.place(min(max(self.low, random.choice((2, 2, 3))), self.high))
        usual = 0 < self.usual < self.count and random.random() < 0.5
        return self.place(self.low + random.randrange(self.usual if usual else self.count))

    def nudged(self, place: float, step: float) -> float:
        value = self.value(place) + int(step * self.count + math.copysign(1, step))
        return self.place(min(max(value, self.low), self.high))

    def simpler(self, place: float) -> Iterator[float]:
        """The places of simpler values, the simplest first."""
        values = sorted(range(self.low, self.high + 1), key=lambda k: (abs(k), k < 0))
        return map(self.place, values[: values.index(self.value(place))])


@dataclass(frozen=True)
class Arm:
    """The numbers ``anchor + sign × distance``. A knot pairs a share with log₁₀ distance."""

    anchor: Fraction
    sign: int
    length: Fraction
    knots: Knots
    closed: bool = True

    def at(self, size: float, whole: bool) -> Fraction:
        """The number whose distance is about 10^size."""
        p, q = self.length.as_integer_ratio()
        if size < self.knots[-1][1]:
            power = math.floor(size) + 1 - (15 if whole else DIGITS)
            digits = round(10 ** (size - power))
            n, d = (digits * 10**power, 1) if power >= 0 else (digits, 10**-power)
            n, d = (round(Fraction(n, d)), 1) if whole else (n, d)
            p, q = (n, d) if n * q < p * d else (p, q)
        # In integers, since each operation on fractions costs as much as all of this.
        a, b = self.anchor.as_integer_ratio()
        return Fraction(a * q + self.sign * p * b, b * q)


@dataclass(frozen=True, eq=False)
class Scale:
    """Arms in rising order, which meet at ``joints``, or else share [0, 1] equally."""

    arms: tuple[Arm, ...]
    whole: bool = False
    rare: bool = False
    joints: tuple[float, ...] = ()

    @cached_property
    def _edges(self) -> tuple[float, ...]:
        n = len(self.arms)
        return (0, *(self.joints or (k / n for k in range(1, n))), 1)

    @cached_property
    def _ends(self) -> list[float]:
        """Anchors, and for an open one a few numbers on the way to it."""
        ends = []
        for k, arm in enumerate(self.arms):
            top, times = arm.knots[-1][1], round(12 * (self._edges[k + 1] - self._edges[k]))
            near = [self._sized(k, min(math.floor(top) - n, top)) for n in (-1, 0, 1, 2, 3, 5)]
            ends += [self._join(k, _REST / 2)] * 18 * times if arm.closed else near * times
        return ends

    def _split(self, place: float) -> tuple[int, float]:
        """The arm, and the share of the way from its anchor."""
        edges = self._edges
        k = min(bisect_right(edges, place), len(self.arms)) - 1
        share = (place - edges[k]) / (edges[k + 1] - edges[k])
        return k, share if self.arms[k].sign > 0 else 1 - share

    def _join(self, k: int, share: float) -> float:
        low, high = self._edges[k : k + 2]
        return low + (high - low) * (share if self.arms[k].sign > 0 else 1 - share)

    def _sized(self, k: int, size: float) -> float:
        return self._join(k, _along([knot[::-1] for knot in self.arms[k].knots], size))

    @cached_property
    def value(self) -> Callable[[float], Any]:
        """The number at a place."""
        return lru_cache(64)(self._value)

    def _value(self, place: float) -> Any:
        k, share = self._split(place)
        arm = self.arms[k]
        on_anchor = arm.closed and share < _REST * 0.999
        x = arm.anchor if on_anchor else arm.at(_along(arm.knots, share), self.whole)
        return int(x) if self.whole else x

    @cached_property
    def place(self) -> Callable[[Any], float]:
        """The place of a value, or of a number near it."""
        return lru_cache(64)(self._place)

    def _place(self, value: Any) -> float:
        reach = [(value - arm.anchor) * arm.sign for arm in self.arms]
        k = min(range(len(reach)), key=lambda k: max(-reach[k], reach[k] - self.arms[k].length, 0))
        return self._sized(k, _log10(reach[k])) if reach[k] > 0 else self._join(k, _REST / 2)

    def size(self, place: float) -> float | None:
        """log₁₀ of the distance from the nearest anchor; None on the anchor."""
        k, share = self._split(place)
        return None if share < _REST * 0.999 else _along(self.arms[k].knots, share)

    def resized(self, place: float, size: float) -> float:
        """The place at a distance of 10^size from the same anchor."""
        return self._sized(self._split(place)[0], size)

    def outlines(self) -> Iterator[tuple[Arm, list[tuple[float, float]]]]:
        """Each arm with its knots as places, in rising order.

        The sizes go on a little past both ends, so that each has one place. The anchor lies more
        than ``OVERHANG`` below the least.
        """
        for k, arm in enumerate(self.arms):
            (_, least), (_, most) = arm.knots[0], arm.knots[-1]
            knots = [(1e-12, least - 2 * OVERHANG), (_REST * 0.999, least - OVERHANG)]
            knots += [(min(share, 1 - 2e-12), size) for share, size in arm.knots]
            knots += [(1 - 1e-12, most + OVERHANG)]
            yield arm, sorted((self._join(k, share), size) for share, size in knots)

    @cached_property
    def open(self) -> bool:
        return not all(arm.closed for arm in self.arms)

    def near(self, random: Random, size: float) -> float:
        """A place 10^size from an anchor, and from an open one if there is one."""
        arms = [k for k, arm in enumerate(self.arms) if arm.closed != self.open]
        shares = [self._edges[k + 1] - self._edges[k] for k in arms]
        return self._sized(random.choices(arms, shares)[0], size)

    def end(self, random: Random) -> float:
        return random.choice(self._ends)

    def fresh(self, random: Random, shallow: float) -> float:
        """A random place, which keeps a share ``shallow`` of its arm away from the anchor."""
        k, share = self._split(random.random())
        return self._join(k, shallow + share * (1 - shallow))

    def nudged(self, place: float, step: float) -> float:
        k, share = self._split(place)
        if share < _REST:
            # The least distances are as good as none, so a step off an anchor is a long one.
            return self._join(k, min(1, _REST + abs(step) ** 0.25 * 0.7))
        return min(max(place + step / len(self.arms), 0), 1)

    def simpler(self, place: float) -> Iterator[float]:
        """The places of round values, the roundest first."""
        arm, value = self.arms[self._split(place)[0]], self.value(place)
        plain = [0, 1, *(a.anchor for a in self.arms if a.closed), Fraction(1, 2), -1, 2]
        plain += [arm.anchor + arm.sign * arm.length, Fraction(9, 10), Fraction(1, 10)]
        if distance := abs(value - arm.anchor):
            power = math.floor(_log10(distance))
            near = [Fraction(10) ** k for k in (*range(-1, power, -1), *range(power + 1))[:20]]
            for unit in (Fraction(10) ** k for k in range(power, power - 3, -1)):
                near += [unit, distance // unit * unit, -(-distance // unit) * unit]
            plain += [arm.anchor + arm.sign * x for x in near]
            if self.whole:
                cuts = (int(distance) >> k for k in range(1, 50))
                plain += [value - arm.sign * cut for cut in (*cuts, 1) if cut]
        for x in dict.fromkeys(plain):
            if x != value and self.value(found := self.place(x)) == x:
                yield found


Axis = Steps | Scale


@dataclass(frozen=True, eq=False)
class Span:
    """A range with an end that differs from lane to lane. None is no bound."""

    low: Any
    high: Any
    open_low: bool = False
    open_high: bool = False

    @property
    def axis(self) -> Scale:
        """The shares of the way from end to end, or the distances from the one end."""
        if self.low is None or self.high is None:
            return between(0, None)
        return between(0, 1, self.open_low, self.open_high)

    def at(self, x: Any) -> Any:
        if self.low is None or self.high is None:
            return self.high - x if self.low is None else self.low + x
        return self.low + x * (self.high - self.low)


def _along(knots: Sequence[tuple[float, float]], x: float) -> float:
    """Linear interpolation, constant beyond the knots."""
    x0, y0 = knots[0]
    if x <= x0:
        return y0
    for x1, y1 in knots:
        if x < x1:
            return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
        x0, y0 = x1, y1
    return y0


def _log10(x: Any) -> float:
    return math.log10(x.numerator) - math.log10(x.denominator)


def arm(anchor: Fraction, to: Fraction, closed: bool = True, whole: bool = False) -> Arm:
    """From ``anchor`` to ``to``: half of it logarithmic, and the rest about even."""
    length = abs(to - anchor)
    top = _log10(length)
    even = ((0.5, -0.7), (0.62, -0.4), (0.75, -0.22), (0.97, 0))
    if whole:
        knots = ((_REST, 0.0), *((t, top + size) for t, size in even if top + size > 0))
    else:
        tail = ((_REST, math.log10(2) - DECADES), (0.2, -5), (0.32, -2.5))
        knots = tuple((t, top + size) for t, size in (*tail, *even))
    return Arm(anchor, 1 if to > anchor else -1, length, knots, closed)


def _endless(anchor: Fraction, sign: int, whole: bool) -> Arm:
    small = ((_REST, 0),) if whole else ((_REST, -DECADES), (0.2, -4), (0.35, -1))
    return Arm(anchor, sign, Fraction(10**20), (*small, (0.65, 1.3), (0.88, 5), (1, 20)))


_ALIVE: WeakValueDictionary[Any, Any] = WeakValueDictionary()
"""Draws are kin if they share an axis, so one range is one object, whatever a cache has dropped."""


@lru_cache(4096)
def between(low: Any, high: Any, open_low: bool = False, open_high: bool = False) -> Scale:
    """The rationals from ``low`` to ``high``, where None is no bound."""
    ends = low, high, False, open_low, open_high
    return _ALIVE.get(ends) or _ALIVE.setdefault(ends, Scale(_arms(*ends)))


@lru_cache(4096)
def integers(low: int | None, high: int | None) -> Axis:
    """The integers from ``low`` to ``high``, where None is no bound."""
    if low is not None and high is not None and high - low < _FEW:
        return _ALIVE.setdefault((low, high), Steps(low, high))
    return _ALIVE.setdefault((low, high), Scale(_arms(low, high, True), whole=True))


def _arms(
    low: Any, high: Any, whole: bool, open_low: bool = False, open_high: bool = False
) -> tuple[Arm, ...]:
    zero = [0] if (low is None or low < 0) and (high is None or high > 0) else []
    arms = []
    for a, b in pairwise(x if x is None else Fraction(x) for x in (low, *zero, high)):
        if a is None or b is None:
            arms.append(_endless(*((b, -1) if a is None else (a, 1)), whole))  # type: ignore[arg-type]
            continue
        middle = Fraction((a + b) // 2) if whole else (a + b) / 2
        if middle > a:
            arms.append(arm(a, middle, not (open_low and a == low), whole))
        arms.append(arm(b, middle, not (open_high and b == high), whole))
    return tuple(arms)
