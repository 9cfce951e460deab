"""Rational points of a domain. A *share* is a place in a range, from 0 at its lower end to 1."""

import math
import random
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice, product
from typing import Any

from verify.arithmetic import Real, precision, rational, working_digits
from verify.logic.kernel.scalar.evaluation import evaluate, meets
from verify.logic.kernel.scalar.statement import Domain, Instance, Range, Scalar
from verify.logic.kernel.terms import free, remembered

LOG_LIMIT = 8000
"""An irrational bound beyond e to this power is not sampled: a point there is too long."""
_CORNERS, _GRID = 32, 700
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
    ranges: Domain, constants: Mapping[str, Any], shares: Iterable[Fraction], digits: int = 3
) -> dict[str, Any] | None:
    """The point with these shares, unless a range is empty. An endless range gets ``digits``."""
    instance, symbols = {}, dict(constants)
    for (name, interval), share in zip(ranges.items(), shares):
        try:
            low, high = _inner(interval, symbols)
        except ArithmeticError:
            return None
        if low is not None and high is not None and low > high:
            return None
        instance[name] = _place(interval, low, high, share, digits)
        symbols[name] = Real(instance[name])
    return instance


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


def _inner(interval: Range, symbols: Mapping[str, Any]) -> tuple[Any, Any]:
    """Rational bounds inside the range; for integers, its least and greatest members."""
    for digits in working_digits(), 400, 1600:  # the terms of a bound may cancel
        with precision(digits):
            ends = [None if x is None else evaluate(x, symbols) for x in interval.bounds(symbols)]
        if all(x is None or x.is_rational or x.value.rel_accuracy_bits() > 48 for x in ends):
            break
    low, high = (None if x is None else _inside(x, d) for x, d in zip(ends, (1, -1)))
    if interval.integer and low is not None:
        low = math.floor(low) + 1 if interval.open_low else math.ceil(low)
    if interval.integer and high is not None:
        high = math.ceil(high) - 1 if interval.open_high else math.floor(high)
    return low, high


def _inside(bound: Real, direction: int) -> Any:
    if bound.is_rational:
        return bound.fraction()
    if not bound.ball.is_zero() and not abs(abs(bound.ball.mid()).log()) < LOG_LIMIT:
        raise OverflowError("the bound has no short rational neighbour")
    near = Fraction(Decimal(bound.ball.mid().str(16, radius=False)))
    return near + direction * abs(near) / 10**14


def point(scalar: Scalar, shares: Iterable[Fraction], digits: int = 3) -> Instance | None:
    """The instance with these shares of its ranges, if it meets the hypotheses.

    No sample would meet an equation, so each is first solved for a symbol in which it is linear,
    or else, if it is quadratic, along a chord.
    """
    if (instance := placed(scalar.ranges, {}, shares, digits)) is None:
        return None
    movable = [name for name in reversed(instance) if not scalar.ranges[name].integer]
    for equation in (h for h in scalar.hypotheses if h.relation == "="):
        for moved in _solutions(equation, instance, movable):
            if _residual(equation, instance | moved) == 0:
                instance |= moved
                movable = [name for name in movable if name not in moved]
                break
    return instance if meets(scalar, instance) else None


def _solutions(equation: Any, instance: dict[str, Any], movable: list[str]) -> Iterator[Any]:
    """New values for some symbols, at which the equation may hold."""
    here = _residual(equation, instance)
    for name in movable:
        with suppress(ZeroDivisionError, TypeError):
            slope = _residual(equation, instance | {name: instance[name] + 1}) - here
            yield {name: instance[name] - here / slope}
    # A line through one rational point of a quadric meets it again in a rational point.
    if (base := _small_solution(equation)) and base.keys() <= set(movable):
        with suppress(ZeroDivisionError, TypeError):
            behind = _residual(equation, {name: 2 * x - instance[name] for name, x in base.items()})
            t = (behind - here) / (behind + here)
            yield {name: x + t * (instance[name] - x) for name, x in base.items()}


@remembered
def _small_solution(equation: Any) -> dict[str, int] | None:
    """A solution in small integers, not all 0."""
    names = sorted(x.args[0] for x in free(equation))
    grid = islice(product((0, 1, -1, 2, 3), repeat=len(names)), 1, _GRID)
    points = (dict(zip(names, values)) for values in grid)
    return next((x for x in points if _residual(equation, x) == 0), None)


def _residual(equation: Any, instance: Instance) -> Any:
    """The difference of its sides; None unless that is a fraction."""
    with suppress(ArithmeticError):
        gap = evaluate(equation.lhs, instance) - evaluate(equation.rhs, instance)
        return gap.fraction() if gap.is_rational else None
    return None


def examples(scalar: Scalar, seed: int, draws: int) -> Iterator[Instance]:
    """The instances among ``draws`` random ones that meet the hypotheses."""
    drawn = (point(scalar, each) for each in islice(shares(len(scalar.ranges), seed), draws))
    return (instance for instance in drawn if instance is not None)
