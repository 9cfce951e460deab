"""The value of a form at a point, and an interval that holds all its values on a box.

``algebra`` defines forms and their atoms, and needs this file to tell their signs.
"""

from typing import Any

from flint import arb, fmpq

from verify.logic.kernel.scalar.intervals import INFINITY, ONE, ZERO, Interval


def value(form: Any, known: dict[Any, arb]) -> arb:
    """``known`` gives the value of each variable, and caches more."""
    result = arb(0)
    for m, product in form.terms.items():
        for power in m:
            if (x := known.get(power)) is None:
                x = known[power] = _value(power, known)
            product = x * product
        result += product
    return result


def _value(power: Any, known: dict[Any, arb]) -> arb:
    atom, e = power
    x = known[atom] if atom.kind == "variable" else value(atom.argument, known)
    if atom.kind == "exp":
        return (x * fmpq(e.numerator, e.denominator)).exp()
    x = x.log() if atom.kind == "log" else _quotient_log(x, atom.order) if atom.kind == "L" else x
    return x if e == 1 else x ** arb(fmpq(e.numerator, e.denominator))


def enclosure(form: Any, known: dict[Any, Interval]) -> Interval:
    """Enclose a form where it is defined. ``known`` gives ranges of variables, and caches more."""
    result = Interval(ZERO, ZERO)
    for m, c in form.terms.items():
        product = Interval(ONE, ONE)
        for k, power in enumerate(m):
            if (x := known.get(power)) is None:
                x = known[power] = _range(power, known)
            product = product.times(x) if k else x
        result = result.plus(product.scaled(c))
    return result


def _range(power: Any, known: dict[Any, Interval]) -> Interval:
    atom, e = power
    if atom.kind == "variable":
        return known.get(atom, atom.home).power(e)
    x = enclosure(atom.argument, known)
    if atom.kind == "exp":
        return x.scaled(fmpq(e.numerator, e.denominator)).increasing(arb.exp, -INFINITY, ZERO)
    if atom.kind == "L":
        x = x.increasing(lambda y: -_quotient_log(y, atom.order)).scaled(-1)
        x = Interval(max(x.low, ZERO), x.high)
    return (x.increasing(arb.log) if atom.kind == "log" else x).power(e)


def _quotient_log(x: arb, k: int) -> arb:
    """L_k(x)."""
    if k == 0 and not x.contains(1):
        return x.log() / (x - 1)
    return (1 - x).hypgeom_2f1(k + 1, k + 1, k + 2) / (k + 1)
