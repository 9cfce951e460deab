"""The enclosure of a form on a box, and its value at a point."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flint import arb, fmpq

from verify.claims.proving.intervals import ONE, ZERO, Interval

if TYPE_CHECKING:
    from verify.claims.proving.algebra import Atom, Exponent, Form


def enclosure(form: Form, known: dict[Any, Interval]) -> Interval:
    """Enclose a form where it is defined. ``known`` gives ranges of variables, and caches more."""
    result = Interval(ZERO, ZERO)
    for m, c in form.terms.items():
        product = Interval(ONE, ONE)
        for k, power in enumerate(m):
            if power not in known:
                known[power] = _enclosed_power(*power, known)
            product = product.times(known[power]) if k else known[power]
        result = result.plus(product.scaled(c))
    return result


def _enclosed_power(atom: Atom, e: Exponent, known: dict[Any, Interval]) -> Interval:
    if atom.kind == "variable":
        return known.get(atom, atom.home).power(e)
    inner = enclosure(atom.argument, known)
    if atom.kind == "exp":
        return inner.scaled(fmpq(e.numerator, e.denominator)).exp()
    if atom.kind == "L":
        negative = inner.increasing(lambda x: -_quotient_log(x, atom.order))
        return Interval(-(negative.high or ZERO), negative.scaled(-ONE).high).power(e)
    return (inner.increasing(arb.log) if atom.kind == "log" else inner).power(e)


def _quotient_log(x: arb, k: int) -> arb:
    if k == 0 and not x.contains(1):
        return x.log() / (x - 1)
    return (1 - x).hypgeom_2f1(k + 1, k + 1, k + 2) / (k + 1)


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


def _power_value(atom: Atom, e: Exponent, point: dict[Any, arb]) -> arb:
    x = point[atom] if atom.kind == "variable" else value(atom.argument, point)
    if atom.kind == "exp":
        return (x * fmpq(e.numerator, e.denominator)).exp()
    x = x.log() if atom.kind == "log" else _quotient_log(x, atom.order) if atom.kind == "L" else x
    return x if e == 1 else x ** arb(fmpq(e.numerator, e.denominator))
