"""The value of a form at a point."""

from typing import Any

from flint import arb, fmpq

from verify.arithmetic import precision
from verify.logic.kernel.scalar.algebra import Atom, Exponent, Form
from verify.logic.kernel.scalar.intervals import quotient_log_at


def value(form: Form, point: dict[Any, arb]) -> arb:
    """The value at a point, which gives each variable and caches more."""
    result = arb(0)
    for m, c in form.terms.items():
        product = arb(c)
        for power in m:
            if power not in point:
                point[power] = _power_value(*power, point)
            product *= point[power]
        result += product
    return result


def is_positive(constant: Form) -> bool:
    """Whether a form without variables is shown to be positive, though its terms nearly cancel."""
    for digits in 100, 400, 1600:
        with precision(digits):
            x = value(constant, {})
        if x > 0 or x <= 0:
            return x > 0
    return False


def _power_value(atom: Atom, e: Exponent, point: dict[Any, arb]) -> arb:
    x = point[atom] if atom.kind == "variable" else value(atom.argument, point)
    if atom.kind == "exp":
        return (x * fmpq(e.numerator, e.denominator)).exp()
    x = x.log() if atom.kind == "log" else quotient_log_at(x, atom.order) if atom.kind == "L" else x
    return x if e == 1 else x ** arb(fmpq(e.numerator, e.denominator))
