"""Floats for many instances at once, one *lane* to each. They steer a search, and decide nothing.

Arithmetic is elementwise. Library code selects, with the functions at the end of this file. Where
other code branches, all follow one leading lane, and those that disagree drop out of the round.

Each lane has a shadow, in which the rounding of every sum is exaggerated a thousandfold. Numbers
that differ by less than their shadows stray count as equal, as they would be in exact arithmetic.
"""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, reduce
from typing import Any

from verify.arithmetic.comparison import Comparison
from verify.arithmetic.errors import Undecided
from verify.arithmetic.number import Lifted, Number

_STRAY = 2.0**-42
_TIE = 2.0**-6
"""Sides are equal if they differ by less than this share of their shadows' straying."""
_PATTERNS = 13
"""How many patterns of straying take turns."""


class Round:
    """One run of some code on ``width`` lanes."""

    def __init__(self, width: int, leader: int, most: float, softness: float = 0) -> None:
        import numpy as np

        self.np, self.width, self.leader, self.most = np, width, leader, most
        self.softness = softness
        """The share by which a maximum leans toward the mean, so that each term has a slope."""
        self.alive = np.ones(width, bool)
        """The lanes for which the code has taken the right branches so far."""
        self.sums = 0
        """A measure of the work done. Past ``most``, a loop is taken to be endless."""
        self._strays = _strays(width)

    def strayed(self, value: Any) -> Any:
        self.sums += 1
        if self.sums > self.most:
            raise Undecided("a round took too long")
        return value * self._strays[self.sums % _PATTERNS]

    def keep(self, lanes: Any) -> None:
        """Drop the other lanes. If the leader is among those, another leads."""
        self.alive &= lanes
        if not self.alive[self.leader]:
            self.leader = int(self.alive.argmax())

    def follow(self, choices: Any, defined: Any) -> Any:
        """The leader's choice."""
        self.keep(defined)
        if not self.alive[self.leader]:
            raise Undecided("no lane is left to follow")
        self.alive &= choices == choices[self.leader]
        return choices[self.leader]


_ROUND: ContextVar[Round] = ContextVar("round")


@contextmanager
def running(round: Round) -> Iterator[None]:
    """Lanes work only inside this block. What overflows or is undefined is NaN or infinite."""
    token = _ROUND.set(round)
    try:
        with round.np.errstate(all="ignore"):
            yield
    finally:
        _ROUND.reset(token)


@cache
def _strays(width: int) -> list[Any]:
    import numpy as np

    random, shape = np.random.default_rng(0), (_PATTERNS, width)
    errors = random.uniform(0.5, 1.5, shape) * random.choice((-_STRAY, _STRAY), shape)
    return list(np.hstack([np.ones(shape), 1 + errors]))


def _floats(x: Any) -> Any:
    """The array of ``x``, the float of a single number, or None for anything else."""
    if type(x) is Lanes:
        return x.value
    single = (
        type(x) is int or hasattr(x, "is_finite") or hasattr(x, "q") or isinstance(x, numbers.Real)
    )
    return float(x) if single else None


def _product(op: Callable[[Any, Any], Any]) -> Callable[[Lanes, Any], Lanes]:
    def method(self: Lanes, other: Any) -> Lanes:
        value = other.value if type(other) is Lanes else _floats(other)
        return NotImplemented if value is None else Lanes(op(self.value, value))

    return method


def _sum(op: Callable[[Any, Any], Any]) -> Callable[[Lanes, Any], Lanes]:
    def method(self: Lanes, other: Any) -> Lanes:
        value = other.value if type(other) is Lanes else _floats(other)
        if value is None:
            return NotImplemented
        return Lanes(op(_ROUND.get().strayed(self.value), value), value)

    return method


def _power(base: Any, exponent: Any) -> Any:
    round = _ROUND.get()
    round.sums += 4
    if type(base) is not float and not (type(exponent) is float and exponent.is_integer()):
        # What is negative only by rounding has a root.
        gap, doubt = _split(base)
        base = abs(base) * _doubled(round.np.where(gap < -doubt, round.np.nan, 1))
    return base**exponent


def _relation(relation: str) -> Callable[[Lanes, Any], Any]:
    def method(self: Lanes, other: Any) -> Any:
        return NotImplemented if _floats(other) is None else Comparisons(self, relation, other)

    return method


def _split(value: Any) -> tuple[Any, Any]:
    """The lanes, and how far their shadows have strayed."""
    half = len(value) // 2
    return value[:half], abs(value[half:] - value[:half])


def _doubled(lanes: Any) -> Any:
    return _ROUND.get().np.concatenate((lanes, lanes))


class Lanes(Lifted):
    """``value`` is a numpy array of the lanes, and then of their shadows."""

    __slots__ = ("term", "value")

    def __init__(self, value: Any, term: Any = None) -> None:
        self.value, self.term = value, term
        """As for a ``Real``, ``term`` is the last term of a sum."""

    __add__, __sub__ = _sum(operator.iadd), _sum(operator.isub)
    __mul__ = __rmul__ = _product(operator.mul)
    __truediv__, __rtruediv__ = _product(operator.truediv), _product(lambda a, b: b / a)
    __pow__, __rpow__ = _product(_power), _product(lambda a, b: _power(b, a))
    __lt__, __le__, __gt__, __ge__, __eq__, __ne__ = map(_relation, "<≤>≥=≠")

    def __radd__(self, other: Any) -> Lanes:
        total = Lanes(self.value) if type(other) is int and not other else self.__add__(other)
        return total if total is NotImplemented else Lanes(total.value, self.value)

    def __rsub__(self, other: Any) -> Lanes:
        total = (-self).__add__(other)
        return total if total is NotImplemented else Lanes(total.value, self.value)

    def __neg__(self) -> Lanes:
        return Lanes(-self.value)

    def __abs__(self) -> Lanes:
        return Lanes(abs(self.value))

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __index__(self) -> int:
        lanes, _ = _split(self.value)
        return int(_ROUND.get().follow(lanes, lanes % 1 == 0))

    def __float__(self) -> float:
        raise TypeError("lanes have no single float")

    def __repr__(self) -> str:
        return "lanes"

    def fraction(self) -> Lanes:
        """Itself, so that a body which was written for a ``Real`` runs as it is."""
        return self

    enclosed = nonnegative = fraction

    def apply(self, name: str) -> Lanes:
        round = _ROUND.get()
        round.sums += 2
        if name not in ("floor", "ceil"):
            return Lanes(getattr(round.np, name)(round.strayed(self.value)))
        lanes, doubt = _split(round.strayed(self.value))
        rounded = round.np.floor(lanes + doubt) if name == "floor" else round.np.ceil(lanes - doubt)
        return Lanes(_doubled(rounded))

    def largest(self, items: Sequence[Number]) -> Number:
        for x in items:
            if isinstance(x, Lifted) and type(x) is not Lanes:
                return x.largest(items)
        round, rows = _ROUND.get(), [*map(_floats, items)]
        round.sums += len(items) // 2
        top = reduce(round.np.maximum, rows)
        if round.softness:
            top = top + round.softness * (sum(rows) / len(rows) - top)
        return Lanes(top)


class Comparisons(Comparison):
    """One comparison in each lane. Its truth is the leader's."""

    __slots__ = ()

    def __init__(self, lhs: Any, relation: str, rhs: Any) -> None:
        super().__init__(lhs, relation, rhs)

    def gaps(self) -> tuple[Any, Any]:
        """By how much the side that should be the greater is so, and the doubt about that."""
        _ROUND.get().sums += 2
        gap, doubt = _split((self.lhs - self.rhs).value)
        return -gap if self.relation in "<≤" else gap, doubt

    def holds(self, gap: Any, doubt: Any) -> Any:
        doubt = doubt * _TIE
        if self.relation in "=≠":
            return abs(gap) > doubt if self.strict else abs(gap) <= doubt
        return gap > doubt if self.strict else gap >= -doubt

    def mask(self) -> Any:
        """The lanes in which it holds."""
        return self.holds(*self.gaps())

    known = True

    @property
    def fails(self) -> bool:
        """Whether it is false in every lane. None drops out."""
        return not anywhere(self)

    @property
    def truth(self) -> bool:
        gap, doubt = self.gaps()
        return bool(_ROUND.get().follow(self.holds(gap, doubt), doubt >= 0))


def in_round() -> bool:
    """Whether lanes are running."""
    return _ROUND.get(None) is not None


def laned(*terms: Any) -> bool:
    """Whether any of the terms is in lanes."""
    return Lanes in map(type, terms)


def anywhere(condition: Any) -> bool:
    """Whether the condition holds; for lanes, whether it does in any. No lane drops out."""
    if type(condition) is not Comparisons:
        return bool(condition)
    return bool((condition.mask() & _ROUND.get().alive).any())


def where(condition: Any, a: Any, b: Any) -> Any:
    """``a if condition else b``, lane by lane."""
    if type(condition) is not Comparisons:
        return a if condition else b
    return _selected(condition.mask(), a, b)


def _selected(mask: Any, a: Any, b: Any) -> Lanes:
    return Lanes(_ROUND.get().np.where(_doubled(mask), _floats(a), _floats(b)))


def holding(comparisons: Iterable[Any]) -> Any:
    """The lanes, of those still alive, in which all the comparisons hold."""
    masks = (c.mask() if type(c) is Comparisons else bool(c) for c in comparisons)
    return reduce(operator.and_, masks, _ROUND.get().alive)


def confined(comparison: Any, mask: Any) -> Any:
    """The comparison in the lanes of ``mask``, and a truism in the others."""
    if not (_ROUND.get().alive & ~mask).any():
        return comparison
    relation = comparison.relation
    lhs = _selected(mask, comparison.lhs, int(relation == ">"))
    return Comparisons(lhs, relation, _selected(mask, comparison.rhs, int(relation in "<≠")))


def taken(value: Callable[[int], Any], k: Lanes) -> Any:
    """``value(k)``, where k differs from lane to lane. If that is no number, lanes must follow."""
    round = _ROUND.get()
    lanes = k.value[: round.width]
    first, *others = round.np.unique(lanes[round.alive & (lanes % 1 == 0)]).tolist()
    if _floats(found := value(int(first))) is None:
        return value(operator.index(k))
    for index in others:
        found = _selected(lanes == index, value(int(index)), found)
    return found


def argmax(items: Sequence[Any]) -> Any:
    """The place of the first of the greatest items."""
    if len(items) == 1 or not laned(*items):
        return max(range(len(items)), key=items.__getitem__)
    round = _ROUND.get()
    round.sums += 2 * len(items)
    rows = [x[: round.width] if type(x) is not float else x for x in map(_floats, items)]
    top, best = reduce(round.np.maximum, rows), round.np.zeros(round.width)
    # A tie is narrow here: a small advantage, over a long horizon, is worth much.
    least, found = top - abs(top) * 2.0**-49, False
    for row in rows[:-1]:
        found = found | (row >= least)
        best += ~found
    return Lanes(_doubled(best))


def filed(x: Any, k: Any, keys: Sequence[Any]) -> dict[Any, Any]:
    """``{keys[k]: x}``. For lanes there is an entry to each key taken, which is 0 in the others."""
    if type(k) is not Lanes:
        return {keys[k]: x}
    round, indices, value = _ROUND.get(), k.value.astype(int), _floats(x)
    used = dict.fromkeys([keys[index] for index in round.np.bincount(indices).nonzero()[0]])
    round.sums += 4 + 2 * len(used)
    return {key: Lanes(_marks(keys, key).take(indices) * value) for key in used}


@lru_cache(4096)
def _marks(keys: Sequence[Any], key: Any) -> Any:
    return _ROUND.get().np.array([float(each == key) for each in keys])


def pivot(column: Sequence[Any]) -> int:
    """The place of the first entry that is seldom 0. A poor choice shows in the shadows."""
    round = _ROUND.get()
    counts = []
    for x in map(_floats, column):
        counts.append(
            round.np.count_nonzero(x) if type(x) is not float else 2 * round.width * bool(x)
        )
        if counts[-1] > 1.9 * round.width:
            break
    return argmax(counts)
