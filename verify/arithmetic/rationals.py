"""Exact reading of numbers: ``"0.99"`` and ``0.99`` are both 99/100."""

import numbers
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from verify.arithmetic.errors import InputError

MAX_DIGITS = 2000
"""The most digits, and the largest power of ten, in a number that is read from text."""


def rational(value: object) -> Fraction:
    """The rational that ``value`` spells. A binary float is read from its shortest text."""
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    text = str(value).strip()
    top, slash, bottom = text.partition("/")
    numerator = _decimal(top, text)
    if not slash:
        return numerator
    denominator = _decimal(bottom, text)
    if denominator == 0:
        raise InputError(f"{text!r} divides by zero")
    return numerator / denominator


def _decimal(part: str, text: str) -> Fraction:
    shown = repr(text if len(text) <= 40 else text[:37] + "...")
    try:
        number = Decimal(part)
    except InvalidOperation:
        raise InputError(f"{shown} is not a number") from None
    if not number.is_finite():
        raise InputError(f"{shown} is not a finite number")
    if len(number.as_tuple().digits) > MAX_DIGITS or abs(number.adjusted()) > MAX_DIGITS:
        raise InputError(f"{shown} is past the limit of {MAX_DIGITS} digits")
    return Fraction(number)
