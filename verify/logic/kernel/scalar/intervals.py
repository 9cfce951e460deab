"""Intervals with rational ends, which may be infinite. Arb rounds each irrational end outward.

A ball cannot hold [0, ∞), and it blurs an end that is exactly 0, which is where steps are tight.
Each operation encloses its values at the points of its argument where it is defined.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, fmpq

ZERO, ONE = fmpq(0), fmpq(1)
_HUGE = arb(2) ** 2000
_EXACT_POWER = 12


class Interval(NamedTuple):
    """An end that is None is infinite. Arithmetic ignores which ends are open."""

    low: Any = None
    high: Any = None
    open_low: bool = False
    open_high: bool = False

    @property
    def bounded(self) -> bool:
        return self.low is not None and self.high is not None

    def above_zero(self, strict: bool = False) -> bool:
        if self.low is None:
            return False
        return self.low > 0 or (self.low == 0 and (self.open_low or not strict))

    def below_zero(self, strict: bool = False) -> bool:
        return self.scaled(-ONE).above_zero(strict)

    def surrounds(self, x: Any) -> bool:
        """Whether ``x`` is in the interior."""
        return (self.low is None or self.low < x) and (self.high is None or x < self.high)

    def scaled(self, c: fmpq) -> Interval:
        """The multiple by a number other than 0."""
        low = None if self.low is None else c * self.low
        high = None if self.high is None else c * self.high
        if c > 0:
            return Interval(low, high, self.open_low, self.open_high)
        return Interval(high, low, self.open_high, self.open_low)

    def plus(self, other: Interval) -> Interval:
        a, b, c, d = self.low, self.high, other.low, other.high
        return Interval(
            None if a is None or c is None else a + c, None if b is None or d is None else b + d
        )

    def times(self, other: Interval) -> Interval:
        if self.above_zero() and other.above_zero():
            a, b = self.high, other.high
            high = ZERO if 0 in (a, b) else None if a is None or b is None else a * b
            return Interval(self.low * other.low, high)
        products: list[Any] = []
        infinite = set()
        for a, side_a in (self.low, -1), (self.high, 1):
            for b, side_b in (other.low, -1), (other.high, 1):
                if a is not None and b is not None:
                    products.append(a * b)
                elif a == 0 or b == 0:
                    products.append(ZERO)
                else:
                    infinite.add(
                        ((side_a if a is None else a) > 0) == ((side_b if b is None else b) > 0)
                    )
        return Interval(
            None if False in infinite else min(products),
            None if True in infinite else max(products),
        )

    def power(self, e: int | Fraction) -> Interval:
        """The power by a number other than 0."""
        if e == 1:
            return self
        if e < 0:
            return self.power(-e).reciprocal()
        if e.denominator > 1 or self.above_zero():
            low, high = self._not_negative()
            return Interval(_power(low, e)[0], None if high is None else _power(high, e)[1])
        down = self.scaled(-ONE)
        right, left = (Interval(*x._not_negative()).power(e) for x in (self, down))
        if e % 2:
            low = None if left.high is None else -left.high
            return Interval(low, -left.low if down.above_zero() else right.high)
        return Interval(
            left.low, max(left.high, right.high) if left.bounded and right.bounded else None
        )

    def reciprocal(self) -> Interval:
        if self.above_zero() and self.high != 0:
            return Interval(
                ZERO if self.high is None else 1 / self.high,
                None if self.low == 0 else 1 / self.low,
            )
        if self.below_zero() and self.low != 0:
            return self.scaled(-ONE).reciprocal().scaled(-ONE)
        return Interval()

    def exp(self) -> Interval:
        return Interval(
            ZERO if self.low is None else _ends(arb(self.low).exp(), ZERO)[0],
            None if self.high is None else _ends(arb(self.high).exp(), ZERO)[1],
        )

    def increasing(self, function: Callable[[arb], arb]) -> Interval:
        """The image under a function that increases on (0, ∞)."""
        low, high = self._not_negative()
        return Interval(
            _ends(function(arb(low)))[0] if low > 0 else None,
            _ends(function(arb(high)))[1] if high is not None and high > 0 else None,
        )

    def _not_negative(self) -> tuple[Any, Any]:
        low = self.low if self.above_zero() else ZERO
        return low, None if self.high is None else max(self.high, ZERO)


def _power(x: fmpq, e: int | Fraction) -> tuple[Any, Any]:
    if x == 0 or x == 1:
        return x, x
    if e.denominator == 1 and e <= _EXACT_POWER:
        return (x ** int(e),) * 2
    return _ends(arb(x) ** arb(fmpq(e.numerator, e.denominator)), ZERO)


def _ends(ball: arb, least: Any = None) -> tuple[Any, Any]:
    """Rational bounds on a ball that is known to be at least ``least``, of moderate length."""
    if not ball.is_finite():
        return least, None
    low, high = _floor(ball.lower()), _floor((-ball).lower())
    if least is not None and (low is None or low < least):
        low = least
    return low, None if high is None else -high


def _floor(x: arb) -> fmpq | None:
    if abs(x) > _HUGE:
        return _HUGE.fmpq() if x > 0 else None
    if abs(x) * _HUGE < 1:
        return ZERO if x >= 0 else -1 / _HUGE.fmpq()
    return x.fmpq()


def quotient_log_at(x: arb, k: int) -> arb:
    """L_k(x), which ``algebra`` defines."""
    if k == 0 and not x.contains(1):
        return x.log() / (x - 1)
    return (1 - x).hypgeom_2f1(k + 1, k + 1, k + 2) / (k + 1)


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
    x = fmpq(low.ceil())
    for whole in reversed(wholes):
        x = whole + 1 / x
    return x
