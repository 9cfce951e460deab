"""Rational points of a domain. A *share* is a place in a range, from 0 at its lower end to 1."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import islice, product
from typing import Any, TypeAlias

from verify.arithmetic import Real, precision, rational, working_digits
from verify.logic.kernel.scalar.statement import Domain, Range

Bounds: TypeAlias = Callable[[str, Mapping[str, Real]], tuple[Any, Any]]
"""The bounds of a symbol, from its name and the values of the symbols before it."""

LOG_LIMIT = 8000
"""An irrational bound beyond e to this power is not sampled: a point there is too long."""
_CORNERS = 32
_FARTHEST = Fraction(10**300)
_NEAR = Fraction(1, 10**9)


def shares(count: int, seed: int) -> Iterator[Iterable[Fraction]]:
    """The corners of a cube, then endless random points of it."""
    generator = random.Random(seed)
    yield from islice(product((Fraction(0), Fraction(1)), repeat=count), _CORNERS)
    while True:
        yield [_share(generator) for _ in range(count)]


def _share(generator: random.Random) -> Fraction:
    """A place in [0, 1]: on a grid, at an end, or 10⁻² to 10⁻¹² from an end."""
    kind = generator.randrange(5)
    if kind < 3:
        return Fraction(generator.randrange(1, 1000), 1000)
    gap = Fraction(kind - 3, 10 ** generator.randrange(2, 13))
    return 1 - gap if generator.randrange(2) else gap


def placed(
    ranges: Domain, bounds: Bounds, shares: Iterable[Fraction], digits: int = 3
) -> dict[str, Any] | None:
    """The point with these shares, unless a range is empty. An endless range gets ``digits``."""
    instance: dict[str, Any] = {}
    symbols: dict[str, Real] = {}
    for (name, interval), share in zip(ranges.items(), shares):
        try:
            low, high = _inner(interval, *_accurate(bounds, name, symbols))
        except ArithmeticError:
            return None
        if low is not None and high is not None and low > high:
            return None
        instance[name] = _place(interval, low, high, share, digits)
        symbols[name] = Real(instance[name])
    return instance


def _accurate(bounds: Bounds, name: str, symbols: Mapping[str, Real]) -> list[Any]:
    """The bounds, computed again with more digits where their terms cancel."""
    for digits in working_digits(), 400, 1600:
        with precision(digits):
            ends = [None if x is None else Real(x) for x in bounds(name, symbols)]
        if all(x is None or x.is_rational or x.value.rel_accuracy_bits() > 48 for x in ends):
            break
    return ends


def _place(interval: Range, low: Any, high: Any, share: Fraction, digits: int) -> int | Fraction:
    def stretch(share: Fraction) -> Fraction:
        # Integers spread wider, so that few coincide.
        far = (20 if interval.integer else 1) * share / (1 - share)
        return rational(f"{float(min(far, _FARTHEST)):.{digits - 1}e}")

    if share == 0 and (low is None or (interval.open_low and not interval.integer)):
        share = _NEAR
    if share == 1 and (high is None or (interval.open_high and not interval.integer)):
        share = 1 - _NEAR
    if low is not None and high is not None:
        value = low + share * (high - low)
    elif low is not None:
        value = low + max(abs(low), 1) * stretch(share)
    elif high is not None:
        value = high - max(abs(high), 1) * stretch(1 - share)
    else:
        value = stretch(share) - stretch(1 - share)
    return round(value) if interval.integer else value


def _inner(interval: Range, *ends: Real | None) -> tuple[Any, Any]:
    """Rational bounds inside the range; for integers, its least and greatest members."""
    low: Any
    high: Any
    low, high = (None if x is None else _inside(x, d) for x, d in zip(ends, (1, -1)))
    if interval.integer and low is not None:
        low = math.floor(low) + 1 if interval.open_low else math.ceil(low)
    if interval.integer and high is not None:
        high = math.ceil(high) - 1 if interval.open_high else math.floor(high)
    return low, high


def _inside(bound: Real, direction: int) -> Fraction:
    if bound.is_rational:
        return bound.fraction()
    if not bound.ball.is_zero() and not abs(abs(bound.ball.mid()).log()) < LOG_LIMIT:
        raise OverflowError("the bound has no short rational neighbour")
    near = Fraction(Decimal(bound.ball.mid().str(16, radius=False)))
    return near + direction * abs(near) / 10**14
