"""Moving data between number types, so that each solver is written once.

A solver takes its number type from its input: ``Real`` where a verdict is taken, mpmath numbers
for users, ``float`` for scouting, sympy expressions for proofs.
"""

import copyreg
import dataclasses
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import Any, TypeVar

from verify.arithmetic.lanes import laned
from verify.arithmetic.number import Number
from verify.arithmetic.rationals import is_float, rational
from verify.arithmetic.real import Real

DIGITS = 50

T = TypeVar("T")


def floating(digits: int = DIGITS) -> Callable[[Any], Number]:
    """Conversion to mpmath numbers that carry ``digits`` digits, whatever ``mpmath.mp.dps`` is."""
    return partial(_in_context, _context(digits))


@cache
def _context(digits: int) -> Any:
    import mpmath

    context = mpmath.mp.clone()
    context.dps = digits
    # Each context has a class of its own, which pickle cannot find by name.
    copyreg.pickle(context.mpf, lambda x: (_unpickled, (digits, *map(int, x._mpf_))))
    return context


def _unpickled(digits: int, *parts: int) -> Number:
    from mpmath.libmp import MPZ

    sign, mantissa, exponent, bits = parts
    return _context(digits).make_mpf((sign, MPZ(mantissa), exponent, bits))


def _in_context(context: Any, value: Any) -> Number:
    if type(value) is Real:
        if not value.is_rational and value.value.is_finite():
            return context.mpf(tuple(map(int, value.value.mid().man_exp())))
        value = value.fraction()
    if hasattr(value, "_mpf_"):
        return context.mpf(value)
    exact = value if isinstance(value, Fraction) else rational(value)
    return context.mpf(exact.numerator) / exact.denominator


def like(model: Number, value: Any) -> Number:
    """``value`` in the number type of ``model``."""
    if type(model) is Real or laned(model):
        return Real(value)
    if hasattr(model, "context"):
        return _in_context(model.context, value)
    if is_float(model):
        return float(value)
    return model * 0 + rational(value)


def convert(data: T, number: Callable[[Any], Number]) -> T:
    """A copy of nested data with ``number`` applied to every number. An ``int`` stays a count."""
    return _converted(data, number)


def _converted(data: Any, number: Callable[[Any], Number]) -> Any:
    kind = type(data)
    if kind is Fraction:
        return number(data)
    if kind is int or kind is str:
        return data
    if kind is tuple or kind is list:
        return kind(
            [
                number(x) if type(x) is Fraction else x if type(x) is int else _converted(x, number)
                for x in data
            ]
        )
    if isinstance(data, Fraction | Real | float) or hasattr(data, "_mpf_"):
        return number(data)
    if kind is dict:
        return {key: _converted(item, number) for key, item in data.items()}
    if dataclasses.is_dataclass(kind):
        fields = dataclasses.fields(kind)
        return kind(**{f.name: _converted(getattr(data, f.name), number) for f in fields})
    return number(data) if is_float(data) and not data.ndim else data
