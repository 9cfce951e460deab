"""The number on which verdicts are taken.

A ``Real`` is an exact rational for as long as the mathematics is rational, and an Arb ball from
the first irrational operation on. It remembers the weakest kind of evidence that went into it.
Comparing two of them gives a ``Comparison``, which keeps both sides and is true, false or unknown.
"""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable
from contextlib import AbstractContextManager
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq

from verify.arithmetic.comparison import Comparison, Evidence
from verify.arithmetic.errors import Undecided
from verify.arithmetic.formula import TRACING, Formula, Relation
from verify.arithmetic.lanes import Lanes
from verify.arithmetic.number import Number
from verify.arithmetic.powers import EXACT_BITS, power
from verify.arithmetic.rationals import exact, is_float, rational

_EXACT = Evidence.EXACT
_new = object.__new__


def precision(digits: int) -> AbstractContextManager[Any]:
    """Compute enclosures to ``digits`` digits inside a ``with`` block."""
    return ctx.workdps(digits)


def working_digits() -> int:
    """The digits to which enclosures are now computed."""
    return ctx.dps


def wrap(value: Any, evidence: Evidence = Evidence.INTERVAL) -> Real:
    """A ``Real`` around a python-flint ``fmpq`` or ``arb``, with no conversion."""
    x = _new(Real)
    x.value = value
    x.evidence = evidence
    return x


def _operand(x: Any) -> Any:
    if type(x) is int:
        return wrap(fmpq(x), _EXACT)
    if type(x) is Fraction or isinstance(x, int | Fraction):
        return wrap(fmpq(*x.as_integer_ratio()), _EXACT)
    if isinstance(x, numbers.Real | Decimal) and not isinstance(x, numbers.Rational):
        raise TypeError(f"the float {x!r} would enter a verdict; write R(1, 3) or R('0.72')")
    return NotImplemented


def _arithmetic(
    op: Callable[[Any, Any], Any], reflected: bool = False
) -> Callable[[Real, Number], Real]:
    is_sum = op in (operator.add, operator.sub)

    def method(self: Real, other: Any) -> Real:
        x = _new(Real)
        if type(other) is int:
            last, x.evidence = other, self.evidence
        elif type(other) is Real or (other := _operand(other)) is not NotImplemented:
            last = other.value
            x.evidence = self.evidence if self.evidence >= other.evidence else other.evidence
        else:
            return NotImplemented
        first, last = (last, self.value) if reflected else (self.value, last)
        try:
            x.value = op(first, last)
        except ZeroDivisionError:
            # flint's own error would be placed in flint's source, and not in the user's.
            raise ZeroDivisionError("division by zero") from None
        if is_sum:
            x.term = last
        return x

    return method


def _relation(relation: str) -> Callable[[Real, Any], Any]:
    def method(self: Real, other: Any) -> Any:
        if type(other) is not Real and (other := _operand(other)) is NotImplemented:
            return NotImplemented
        return Comparison(self, relation, other)

    return method


class Real:
    """An exact rational or an enclosure: ``Real(1, 3)``, ``Real("0.99")``, ``Real(10**100)``.

    An mpmath number converts exactly, and a float only if it is a short decimal other than 0.0.
    Arithmetic with a float is refused, so that ``1 / 3`` cannot slip into a verdict.
    """

    __slots__ = ("evidence", "term", "value")
    value: Any
    evidence: Evidence
    term: Any
    """Of a sum or a difference only: the value of its last term, which gives the search a scale."""

    def __new__(cls, value: Any, denominator: Any = 1) -> Real:
        kind = type(value)
        self = value if kind is Real or kind is Lanes else _new(cls)
        if self is value:
            pass
        elif kind is int:
            self.value, self.evidence = fmpq(value), _EXACT
        elif kind is Fraction:
            self.value, self.evidence = fmpq(*value.as_integer_ratio()), _EXACT
        elif hasattr(value, "_mpf_") and not hasattr(value, "denominator"):
            sign, mantissa, exponent, bits = value._mpf_
            if bits < 0:
                raise Undecided(f"a solver returned {value}")
            mantissa, exponent = int(-mantissa if sign else mantissa), int(exponent)
            if abs(exponent) < EXACT_BITS:
                self.value, self.evidence = mantissa * fmpq(2) ** exponent, _EXACT
            else:
                self.value, self.evidence = arb((mantissa, exponent)), Evidence.INTERVAL
        else:
            self.value, self.evidence = fmpq(*exact(value).as_integer_ratio()), _EXACT
        return self if type(denominator) is int and denominator == 1 else self / Real(denominator)

    @staticmethod
    def between(low: Any, high: Any, evidence: Evidence = Evidence.INTERVAL) -> Real:
        """A number known only to lie in [low, high], on the strength of ``evidence``."""
        low, high = Real(low), Real(high)
        return wrap(low.ball.union(high.ball), max(evidence, low.evidence, high.evidence))

    @staticmethod
    def estimate(value: Any, error: Any) -> Real:
        """``value ± error``, where the error is estimated and not a bound. Floats will do."""
        value, error = (rational(x) if is_float(x) else x for x in (value, error))
        value, error = Real(value), abs(Real(error))
        return Real.between(value - error, value + error, Evidence.ESTIMATE)

    @property
    def is_rational(self) -> bool:
        return type(self.value) is fmpq

    @property
    def is_finite(self) -> bool:
        """False for what is undefined, as log(−1) is, or has no bound at this precision."""
        return type(self.value) is fmpq or self.value.is_finite()

    def nonnegative(self) -> Real:
        """The same number, for one that is known not to be negative."""
        if type(self.value) is fmpq or self.value >= 0 or not self.value.is_finite():
            return self
        return wrap(self.value.nonnegative_part(), self.evidence)

    @property
    def ball(self) -> arb:
        return arb(self.value)

    @property
    def lower(self) -> Real:
        """A number, with no width, that is at most this one."""
        return self if self.is_rational else wrap(self.value.lower(), self.evidence)

    @property
    def upper(self) -> Real:
        """A number, with no width, that is at least this one."""
        return self if self.is_rational else wrap(self.value.upper(), self.evidence)

    def enclosed(self) -> Real:
        """The same number as a ball, for recursions whose exact terms would grow without end."""
        return wrap(self.ball, max(self.evidence, Evidence.INTERVAL))

    def fraction(self) -> Fraction:
        """The exact value, or the midpoint of the enclosure."""
        if not self.is_finite:
            raise Undecided("an enclosure is unbounded")
        exact = self.value if self.is_rational else self.value.mid().fmpq()
        return Fraction(int(exact.p), int(exact.q))

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, True)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(operator.truediv, True)
    __lt__, __le__, __gt__, __ge__, __eq__, __ne__ = map(_relation, "<≤>≥=≠")

    def __pow__(self, other: Any) -> Real:
        if type(other) is not Real and (other := _operand(other)) is NotImplemented:
            return NotImplemented
        value = power(self.value, other.value, self.evidence > Evidence.INTERVAL)
        if type(value) is not fmpq and TRACING.get():
            return Formula("**", self, other)  # type: ignore[return-value]
        floor = Evidence.EXACT if type(value) is fmpq else Evidence.INTERVAL
        return wrap(value, max(floor, self.evidence, other.evidence))

    def __rpow__(self, other: Any) -> Real:
        base = _operand(other)
        return base if base is NotImplemented else base**self

    def __neg__(self) -> Real:
        return wrap(-self.value, self.evidence)

    def __abs__(self) -> Real:
        size = wrap(abs(self.value), self.evidence)
        return size if type(self.value) is fmpq else size.nonnegative()

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __float__(self) -> float:
        return float(self.value)

    def __hash__(self) -> int:
        if not self.is_rational:
            raise TypeError("an enclosure has no hash")
        return hash(self.value)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.is_rational:
            return wrap, (self.value, self.evidence)
        ends = self.value.mid(), self.value.rad()
        return _ball, (self.is_finite and [x.man_exp() for x in ends], self.evidence)

    def _sympy_(self) -> Any:
        import sympy

        if not self.is_rational:
            raise TypeError("an enclosure cannot enter a symbolic expression")
        return sympy.Rational(int(self.value.p), int(self.value.q))

    def text(self, digits: int = 15) -> str:
        """A short rational as it is; anything else in decimal, to the digits that are known."""
        if self.is_rational and self.value.height_bits() <= (40 if self.value.q == 1 else 10):
            return str(self.value)
        with precision(digits + 5):
            ball = self.ball
        if not ball.is_finite():
            return "unknown"
        if ball.is_zero():
            return "0"
        if ball.rel_accuracy_bits() < 4:
            return f"{ball.mid().str(3, radius=False)} ± {ball.rad().str(2, radius=False)}"
        decimal = ball.str(digits, radius=False)
        if self.is_rational and "e" not in decimal and self == Real(decimal):
            return decimal.rstrip("0").rstrip(".") if "." in decimal else decimal
        return decimal

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"Real('{self.value}')"


def _ball(ends: Any, evidence: Evidence) -> Real:
    return wrap(arb(*map(tuple, ends)) if ends else arb.nan(), evidence)


def equal(lhs: Any, rhs: Any) -> Any:
    """``lhs == rhs`` as a statement, on sympy expressions too, where ``==`` compares their form."""
    if type(lhs) is Formula or type(rhs) is Formula:
        return Relation(lhs, "=", rhs)
    if hasattr(lhs, "free_symbols") or hasattr(rhs, "free_symbols"):
        import sympy

        return sympy.Eq(lhs, rhs, evaluate=False)
    return Real(lhs) == Real(rhs)


def chain(*terms: Any) -> list[Any]:
    """Every link of ``a ≤ b ≤ c``; Python's own chained comparison keeps only one of them."""
    return [(Real(a) if type(a) is int else a) <= b for a, b in pairwise(terms)]
