"""Exact reading of numbers: ``"0.99"`` and ``0.99`` are both 99/100.

``rational`` reads data, where any float stands for its shortest text. ``exact`` reads what a claim
states, where a float that was rounded would state something else.
"""

import inspect
import linecache
import math
import numbers
import re
import sys
import traceback
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

from verify.arithmetic.errors import InputError
from verify.arithmetic.rounding import rounded_by_caller

MAX_DIGITS = 2000
"""The most digits, and the largest power of ten, in a number that is read from text."""

SHORT_DIGITS = 12
"""A float with at most this many digits is taken to have been typed. Of rounded floats, about one
in ten thousand is so short."""


class Rounded(float):
    """A float that is known to be rounded, however short it looks, as exp(1e-20) is."""

    __slots__ = ()


def exact(value: object) -> Fraction:
    """The rational that ``value`` spells. A float must be a short decimal, such as 0.72."""
    number = rational(value)
    if not is_float(value):
        return number
    if _typed(value, number):
        if source := rounded_by_caller(value):
            raise InputError(already_rounded(source, value))
        return number
    if not number and _is_written_out(value):
        return number
    if not number:
        raise InputError(
            "this float 0.0 may be a small number that underflowed, as math.exp(-800) does; write "
            "the integer 0 for zero, and verify's exp(-800) for a small number"
        )
    raise InputError(
        f"the float {value} looks rounded; write a fraction as R(1, 3), a long decimal as a "
        "string, and a function of an exact number as exp(R(1, 2))"
    )


def is_short(value: Any) -> bool:
    """Whether a float would pass for one that was typed."""
    return math.isfinite(value) and _typed(value, rational(value))


def already_rounded(source: str, value: Any) -> str:
    return (
        f"Python has already rounded {source} to {value}; compute with R from the start, as in "
        "1 - R('0.999') ** 100000"
    )


def whole(value: object, name: str, least: int = 0) -> int:
    """A count of any number type, as an int."""
    number = exact(value)
    if number.denominator != 1 or number < least:
        raise InputError(f"{name} is {value}, but it must be a whole number of at least {least}")
    return int(number)


def is_float(value: object) -> bool:
    """Whether ``value`` is a float of Python's or numpy's, or an array that holds one."""
    return isinstance(value, float) or getattr(getattr(value, "dtype", None), "kind", "") == "f"


def _typed(value: Any, number: Fraction) -> bool:
    if type(value) is Rounded or abs(number) < sys.float_info.min:
        return False
    digits = len("".join(map(str, Decimal(str(value)).as_tuple().digits)).strip("0"))
    if isinstance(value, float):
        return digits <= SHORT_DIGITS
    # Every float32 is short, so it must also be the very number that it spells.
    return digits <= 3 and number == float(value)


def _is_written_out(zero: object) -> bool:
    """Whether a call in progress spells this very 0.0 in its source, as ``maximum(x, 0.0)`` does.

    Its value cannot tell it from an underflow. Nor can its being a constant, as 0.5**2000 is one.
    """
    for frame, _ in traceback.walk_stack(None):
        if any(constant is zero for constant in frame.f_code.co_consts):
            at = inspect.getframeinfo(frame, 0).positions
            lines = linecache.getlines(frame.f_code.co_filename)
            text = "".join(lines[at.lineno - 1 : at.end_lineno]) if at and at.lineno else ""
            return bool(re.search(r"(?<![\w.])0\.0*(?![\w.])", text))
    return False


def rational(value: Any) -> Fraction:
    """The rational that ``value`` spells. A binary float is read from its shortest text."""
    if type(value) is Fraction:
        return value
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if hasattr(value, "is_rational") and hasattr(value, "fraction"):
        if not value.is_rational and not value.value.is_exact():
            raise InputError(f"{value} is an enclosure, and an exact number is needed")
        return value.fraction()
    if hasattr(value, "_mpf_"):
        return _binary(value)
    text = str(value).strip()
    top, slash, bottom = text.partition("/")
    numerator = _decimal(top, text)
    if not slash:
        return numerator
    denominator = _decimal(bottom, text)
    if denominator == 0:
        raise InputError(f"{text!r} divides by zero")
    return numerator / denominator


def _binary(value: Any) -> Fraction:
    """An mpmath number in full, unless it is only the double nearest to a short decimal."""
    sign, mantissa, exponent, bits = value._mpf_
    if bits < 0:
        raise InputError(f"{str(value)!r} is not a finite number")
    if abs(exponent + bits) > 4 * MAX_DIGITS:
        raise InputError(f"{value} is past the limit of {MAX_DIGITS} digits")
    number = int(-mantissa if sign else mantissa) * Fraction(2) ** int(exponent)
    if bits <= 53 and abs(exponent) < 900 and _typed(double := float(number), number):
        return rational(double)
    return number


def _decimal(part: str, text: str) -> Fraction:
    shown = repr(text if len(text) <= 40 else text[:37] + "...")
    if "_" in part and not re.fullmatch(r"[-+]?\d{1,3}(_\d{3})+", part):  # Decimal takes 1_0.
        raise InputError(f"{shown} is not a number")
    try:
        number = Decimal(part)
    except InvalidOperation:
        raise InputError(f"{shown} is not a number") from None
    if not number.is_finite():
        raise InputError(f"{shown} is not a finite number")
    if len(number.as_tuple().digits) > MAX_DIGITS or abs(number.adjusted()) > MAX_DIGITS:
        raise InputError(f"{shown} is past the limit of {MAX_DIGITS} digits")
    return Fraction(number)
