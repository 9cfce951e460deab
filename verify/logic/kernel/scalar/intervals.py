"""Intervals with rational ends, which may be infinite. Arb rounds each irrational end outward.

A ball cannot hold [0, ∞), and it blurs an end that is exactly 0, which is where steps are tight.
Each operation encloses its values at the points of its argument where it is defined.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, fmpq

ZERO, ONE = fmpq(0), fmpq(1)
_HUGE = arb(2) ** 2000
_EXACT_POWER = 12


@functools.total_ordering
class _Infinite:
    """An end of an interval. Only like ends are added; and 0 times it is 0, as for each member."""

    def __repr__(self) -> str:
        return "∞" if self is INFINITY else "−∞"

    def __neg__(self) -> _Infinite:
        return _BELOW if self is INFINITY else INFINITY

    def __gt__(self, other: Any) -> bool:
        return self is INFINITY and other is not self

    def __add__(self, other: Any) -> _Infinite:
        return self

    def __mul__(self, other: Any) -> Any:
        return self if other > 0 else -self if other < 0 else ZERO

    __radd__, __rmul__ = __add__, __mul__


INFINITY, _BELOW = _Infinite(), _Infinite()


def finite(end: Any) -> bool:
    return type(end) is not _Infinite


class Interval(NamedTuple):
    """Only a sum and a multiple keep an end open. Any other result is closed."""

    low: Any = -INFINITY
    high: Any = INFINITY
    open_low: bool = False
    open_high: bool = False

    @property
    def bounded(self) -> bool:
        return finite(self.low) and finite(self.high)

    @property
    def ends(self) -> list[tuple[fmpq, bool, int]]:
        """Each finite end, whether it is open, and the direction from it to the inside."""
        both = (self.low, self.open_low, 1), (self.high, self.open_high, -1)
        return [end for end in both if finite(end[0])]

    def above_zero(self, strict: bool = False) -> bool:
        return self.low > 0 if strict and not self.open_low else self.low >= 0

    def scaled(self, c: Any) -> Interval:
        """The multiple by a number other than 0."""
        if c > 0:
            return Interval(c * self.low, c * self.high, self.open_low, self.open_high)
        return Interval(c * self.high, c * self.low, self.open_high, self.open_low)

    def plus(self, other: Interval) -> Interval:
        opens = self.open_low or other.open_low, self.open_high or other.open_high
        return Interval(self.low + other.low, self.high + other.high, *opens)

    def times(self, other: Interval) -> Interval:
        if self.low >= 0 and other.low >= 0:
            return Interval(self.low * other.low, self.high * other.high)
        products = [a * b for a in self[:2] for b in other[:2]]
        return Interval(min(products), max(products))

    def power(self, e: int | Fraction) -> Interval:
        """The power by a number other than 0."""
        if e == 1:
            return self
        if e < 0:
            return self.power(-e).reciprocal()
        low, high = self[:2]
        if e.denominator > 1:
            low, high = max(low, ZERO), max(high, ZERO)
        elif e % 2 == 0:
            low, high = max(low, -high, ZERO), max(-low, high)
        return Interval(_power(low, e).low, _power(high, e).high)

    def reciprocal(self) -> Interval:
        low, high = self[:2]
        if low < 0 and high <= 0:
            return self.scaled(-1).reciprocal().scaled(-1)
        if low < 0 or high <= 0:
            return Interval()
        return Interval(1 / high if finite(high) else ZERO, 1 / low if low else INFINITY)

    def increasing(
        self, f: Callable[[arb], arb], start: Any = ZERO, least: Any = -INFINITY
    ) -> Interval:
        """The image under a function that increases beyond ``start``, and is at least ``least``."""
        low, high = (
            _around(f(arb(x)), least) if finite(x) and x > start else Interval(least)
            for x in self[:2]
        )
        return Interval(low.low, high.high)


def _power(x: Any, e: int | Fraction) -> Interval:
    """For a positive exponent, which is odd if x is negative."""
    if x < 0:
        return _power(-x, e).scaled(-1)
    if x in (INFINITY, 0, 1):
        return Interval(x, x)
    if e.denominator == 1 and e <= _EXACT_POWER:
        return Interval(x ** int(e), x ** int(e))
    return _around(arb(x) ** arb(fmpq(e.numerator, e.denominator)), ZERO)


def _around(ball: arb, least: Any) -> Interval:
    """Rational bounds on a ball that is known to be at least ``least``, of moderate length."""
    if not ball.is_finite():
        return Interval(least)
    return Interval(max(least, _floor(ball.lower())), -_floor((-ball).lower()))


def _floor(x: arb) -> Any:
    if abs(x) > _HUGE:
        return _HUGE.fmpq() if x > 0 else -INFINITY
    if abs(x) * _HUGE < 1:
        return ZERO if x >= 0 else -1 / _HUGE.fmpq()
    return x.fmpq()


def simplest(low: fmpq, high: fmpq) -> fmpq:
    """The rational of least denominator in [low, high]."""
    if low <= 0 <= high:
        return ZERO
    if high < 0:
        return -simplest(-high, -low)
    wholes = []
    while low.ceil() > high:
        wholes.append(low.floor())
        low, high = 1 / (high - wholes[-1]), 1 / (low - wholes[-1])
    return functools.reduce(lambda x, whole: whole + 1 / x, reversed(wholes), fmpq(low.ceil()))
