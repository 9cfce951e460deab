"""The ranges that a step needs, and instances that reach the edges of those ranges."""

import inspect
import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice, product
from typing import Any

from verify.arithmetic import InputError, Real, rational
from verify.claims.judging import parameters
from verify.logic.scalar import Domain, Range

_CORNERS = 32
_NEAR = Fraction(1, 10**9)


def needed(
    over: Domain, functions: Iterable[Callable[..., Any]], constants: Iterable[str]
) -> dict[str, Range]:
    """The ranges that ``functions`` need, each after those on which its bounds depend."""
    wanted: set[str] = set()
    pending = list(functions)
    while pending:
        for name, parameter in inspect.signature(pending.pop()).parameters.items():
            if parameter.default is parameter.empty and name not in (*wanted, *constants):
                if name not in over:
                    raise InputError(f"the symbol {name} has no range")
                wanted.add(name)
                pending += over[name].functions
    ordered: dict[str, Range] = {}
    while waiting := [name for name in over if name in wanted and name not in ordered]:
        for name in waiting:
            if not any(set(parameters(f)) & set(waiting) for f in over[name].functions):
                ordered[name] = over[name]
                break
        else:
            raise InputError(f"the ranges of {', '.join(waiting)} depend on one another")
    return ordered


def instances(ranges: Domain, constants: Mapping[str, Any], seed: int) -> Iterator[dict[str, Any]]:
    """The corners of the domain, then endless random points. An empty range gives an empty dict."""
    generator = random.Random(seed)
    corners = product((Fraction(0), Fraction(1)), repeat=len(ranges))
    for shares in islice(corners, _CORNERS):
        yield _instance(ranges, constants, shares)
    while True:
        yield _instance(ranges, constants, [_share(generator) for _ in ranges])


def _share(generator: random.Random) -> Fraction:
    """A place in [0, 1]: on a grid, at an end, or 10⁻² to 10⁻¹² from an end."""
    kind = generator.randrange(5)
    if kind < 3:
        return Fraction(generator.randrange(1, 1000), 1000)
    gap = Fraction(kind - 3, 10 ** generator.randrange(2, 13))
    return 1 - gap if generator.randrange(2) else gap


def _instance(
    ranges: Domain, constants: Mapping[str, Any], shares: Iterable[Fraction]
) -> dict[str, Any]:
    instance: dict[str, Any] = {}
    symbols = dict(constants)
    for (name, interval), share in zip(ranges.items(), shares):
        try:
            value = _place(interval, symbols, share)
        except ArithmeticError:
            value = None
        if value is None:
            return {}
        instance[name], symbols[name] = value, Real(value)
    return instance


def _place(interval: Range, symbols: Mapping[str, Any], share: Fraction) -> int | Fraction | None:
    low, high = inner_bounds(interval, symbols)
    if share == 0 and (low is None or (interval.open_low and not interval.integer)):
        share = _NEAR
    if share == 1 and (high is None or (interval.open_high and not interval.integer)):
        share = 1 - _NEAR
    if low is not None and high is not None:
        if low > high:
            return None
        value = low + share * (high - low)
    elif low is not None:
        value = low + max(abs(low), 1) * _stretch(share, interval.integer)
    elif high is not None:
        value = high - max(abs(high), 1) * _stretch(1 - share, interval.integer)
    else:
        value = _stretch(share, interval.integer) - _stretch(1 - share, interval.integer)
    return round(value) if interval.integer else value


def _stretch(share: Fraction, integer: bool) -> Fraction:
    """From [0, 1) to [0, ∞), in three digits. Integers spread wider, so that few coincide."""
    return rational(f"{float((20 if integer else 1) * share / (1 - share)):.2e}")


def inner_bounds(interval: Range, symbols: Mapping[str, Any]) -> tuple[Any, Any]:
    """Rational bounds inside the range; for integers, its least and greatest members."""
    low, high = interval.bounds(symbols)
    low, high = (None if x is None else _inside(Real(x), d) for x, d in ((low, 1), (high, -1)))
    if interval.integer and low is not None:
        low = math.floor(low) + 1 if interval.open_low else math.ceil(low)
    if interval.integer and high is not None:
        high = math.ceil(high) - 1 if interval.open_high else math.floor(high)
    return low, high


def _inside(bound: Real, direction: int) -> Fraction:
    if bound.is_rational:
        return bound.fraction()
    if not bound.ball.is_zero() and not abs(abs(bound.ball.mid()).log()) < 4000:
        raise OverflowError("the bound has no short rational neighbour")
    near = rational(bound.ball.mid().str(16, radius=False))
    return near + direction * abs(near) / 10**14
