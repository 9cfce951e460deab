"""An interval that holds every value of a form on a box. ``algebra`` defines forms and atoms."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Protocol, TypeAlias

from flint import arb, fmpq

from verify.logic.kernel.scalar.intervals import ONE, ZERO, Interval, quotient_log_at

Power: TypeAlias = tuple[Any, int | Fraction]
"""An atom and its exponent."""


class Sum(Protocol):
    @property
    def terms(self) -> Mapping[Any, fmpq]:
        """The coefficient of each product of powers."""


def enclosure(form: Sum, known: dict[Any, Interval]) -> Interval:
    """Enclose a form where it is defined. ``known`` gives ranges of variables, and caches more."""
    result = Interval(ZERO, ZERO)
    for m, c in form.terms.items():
        product = _product(m, known)
        if not product.bounded:
            product = _damped(m, known) or product
        result = result.plus(product.scaled(c))
    return result


def _product(powers: tuple[Power, ...], known: dict[Any, Interval]) -> Interval:
    product = Interval(ONE, ONE)
    for k, power in enumerate(powers):
        if power not in known:
            known[power] = _power(*power, known)
        product = product.times(known[power]) if k else known[power]
    return product


def _power(atom: Any, e: int | Fraction, known: dict[Any, Interval]) -> Interval:
    if atom.kind == "variable":
        return known.get(atom, atom.home).power(e)
    inner = enclosure(atom.argument, known)
    if atom.kind == "exp":
        return inner.scaled(fmpq(e.numerator, e.denominator)).exp()
    if atom.kind == "L":
        negative = inner.increasing(lambda x: -quotient_log_at(x, atom.order))
        return Interval(-(negative.high or ZERO), negative.scaled(-ONE).high).power(e)
    return (inner.increasing(arb.log) if atom.kind == "log" else inner).power(e)


def _damped(powers: tuple[Power, ...], known: dict[Any, Interval]) -> Interval | None:
    """A product with a factor v^e log(v)^k, which is monotone for v ≤ exp(−k/e) and tends to 0."""
    for atom, k in powers:
        if atom.kind != "log" or k < 1 or k.denominator > 1:
            continue
        for v, e in powers:
            if v.kind != "variable" or e <= 0 or atom.argument.terms != v.base.terms:
                continue
            high, pair = known.get(v, v.home).high, ((v, e), (atom, k))
            if (
                high is not None
                and high > 0
                and arb(high).log() * e.numerator < -int(k) * e.denominator
            ):
                end = _product(pair, {v: Interval(high, high)})
                rest = _product(tuple(power for power in powers if power not in pair), known)
                return end.times(Interval(ZERO, ONE)).times(rest)
    return None
