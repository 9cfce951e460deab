"""Dual numbers a + a′ε with ε² = 0, which carry a derivative through any computation.

Both parts are numbers of any type, so enclosures give an enclosed derivative, and dual numbers a
second one. Each differentiation has an ε of its own, told apart by its tag.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NoReturn

from verify.arithmetic import elementary
from verify.arithmetic.elementary import exp, log, maximum
from verify.arithmetic.errors import Undecided
from verify.arithmetic.number import Lifted, Number


def parts(x: Number, tag: int) -> tuple[Number, Number]:
    """a and a′, for the ε called ``tag``."""
    return (x.at, x.slope) if isinstance(x, Dual) and x.tag == tag else (x, 0)


def innermost(terms: Iterable[Number]) -> int:
    """The tag of the differentiation that began last."""
    return max(x.tag for x in terms if isinstance(x, Dual))


def undifferentiated(x: Number) -> Number:
    """The value of ``x``, without any of its derivatives."""
    while isinstance(x, Dual):
        x = x.at
    return x


def _comparison(op: Callable[[Any, Any], Any]) -> Callable[[Dual, Any], bool]:
    def method(self: Dual, other: Any) -> bool:
        a, b = undifferentiated(self), undifferentiated(other)
        if a == b:
            # Nearby points take the other branch, and this one cannot speak for them.
            raise Undecided(f"a function branches at {a}, and may have no derivative there")
        return bool(op(a, b))

    return method


@dataclass(eq=False, slots=True, repr=False)
class Dual(Lifted):
    """``at`` + ``slope``·ε."""

    at: Number
    slope: Number
    tag: int

    def _constant(self, other: Number) -> bool:
        """Whether ``other`` has no part in this ε, nor in a later one."""
        return not isinstance(other, Dual) or other.tag < self.tag

    def __add__(self, other: Any) -> Dual:
        if self._constant(other):
            return Dual(self.at + other, self.slope, self.tag)
        if other.tag > self.tag:
            return other + self
        return Dual(self.at + other.at, self.slope + other.slope, self.tag)

    def __mul__(self, other: Any) -> Dual:
        if self._constant(other):
            return Dual(self.at * other, self.slope * other, self.tag)
        if other.tag > self.tag:
            return other * self
        return Dual(self.at * other.at, self.slope * other.at + self.at * other.slope, self.tag)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Dual:
        return Dual(-self.at, -self.slope, self.tag)

    def __sub__(self, other: Any) -> Dual:
        return self + -other

    def __rsub__(self, other: Any) -> Dual:
        return -self + other

    def __truediv__(self, other: Any) -> Dual:
        if self._constant(other):
            return Dual(self.at / other, self.slope / other, self.tag)
        return self * (1 / other)

    def __rtruediv__(self, other: Any) -> Dual:
        quotient = other / self.at
        return Dual(quotient, -quotient * self.slope / self.at, self.tag)

    def __pow__(self, other: Any) -> Number:
        if isinstance(other, Dual):
            return exp(other * log(self))
        if other == 0:
            return self.at**0
        if not _whole(other) and self < 0:  # At 0 the comparison itself objects.
            return log(self)
        return Dual(self.at**other, other * self.at ** (other - 1) * self.slope, self.tag)

    def __rpow__(self, other: Any) -> Number:
        return exp(self * log(undifferentiated(self) * 0 + other))

    def __abs__(self) -> Dual:
        return self if self > 0 else -self

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)

    def __bool__(self) -> bool:
        return self != 0

    def __repr__(self) -> str:
        return "a variable under differentiation"

    def __float__(self) -> NoReturn:
        raise TypeError("a float would lose the derivative; use verify's exp, log and sqrt")

    def apply(self, name: str) -> Number:
        value = getattr(elementary, name)(self.at)
        if name in ("ceil", "floor"):
            bool(self - value)  # Raises at a jump.
            return value
        if name in ("exp", "expm1"):
            return Dual(value, self.slope * (value if name == "exp" else exp(self.at)), self.tag)
        # The term 0·value leaves the derivative undefined wherever the logarithm is.
        rate = self.slope / (self.at if name == "log" else 1 + self.at)
        return Dual(value, rate + 0 * value, self.tag)

    def largest(self, items: Sequence[Number]) -> Number:
        rivals: list[Number] = list({id(x): x for x in items if isinstance(x, Dual)}.values())
        if constants := [x for x in items if not isinstance(x, Dual)]:
            rivals.append(maximum(constants))
        best = max(rivals, key=lambda x: _rough(undifferentiated(x)))
        if all(best > x for x in rivals if x is not best):
            return best
        raise Undecided("cannot tell which term of a maximum is the largest")


def _rough(x: Any) -> Any:
    return x.fraction() if hasattr(x, "fraction") else x


def _whole(x: Any) -> bool:
    return x.denominator == 1 if isinstance(x, int | Fraction) else bool(x == elementary.floor(x))
