"""Hypothesis strategies for exact numbers, which reach the ends of a range on every scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from math import floor, lcm, log10
from typing import Any, Protocol, TypeVar

from hypothesis import strategies as st

from verify.arithmetic import InputError, exact
from verify.arithmetic.lanes import laned, where
from verify.arithmetic.scales import Arm, Axis, Scale, Span, between

T = TypeVar("T")


class Picker(Protocol):
    def pick(self, axis: Axis, *name: int | str) -> Any:
        """A value of ``axis``. Under one name it stays the same while other draws change."""

    def part(self, name: tuple[int | str, ...], build: Callable[..., T], *arguments: Any) -> T:
        """``build(self, *arguments)``, all of whose picks have names that begin with ``name``.

        If none of them has changed, a search takes the value that it had before.
        """


_PLACES = 2**20


@dataclass(frozen=True)
class _Drawn:
    """Picks as Hypothesis makes them, outside a search."""

    draw: st.DrawFn

    def pick(self, axis: Axis, *name: int | str) -> Any:
        return axis.value(self.draw(st.integers(0, _PLACES)) / _PLACES)

    def part(self, name: tuple[int | str, ...], build: Callable[..., T], *arguments: Any) -> T:
        return build(self, *arguments)


def picked(build: Callable[..., T], *arguments: Any) -> st.SearchStrategy[T]:
    """The values of ``build(picker, *arguments)``. A pick is many times cheaper than a draw."""
    return _picked(build, arguments)


@st.composite
def _picked(draw: st.DrawFn, build: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    """A search knows this strategy, and brings a picker of its own."""
    return build(_Drawn(draw), *arguments)


def _one(picker: Picker, axis: Axis) -> Any:
    return picker.pick(axis)


def along(axis: Axis | Span) -> st.SearchStrategy[Any]:
    """The values of one axis."""
    return picked(_one, axis)


def rationals(
    low: object, high: object, *, open_low: bool = False, open_high: bool = False
) -> st.SearchStrategy[Fraction]:
    """Rationals in [low, high]: each closed end, and points as near as 10⁻¹² to an end or to 0."""
    if laned(low, high):
        return along(Span(low, high, open_low, open_high))
    return _rationals(low, high, open_low, open_high)


@lru_cache(4096, typed=True)
def _rationals(low: object, high: object, open_low: bool, open_high: bool) -> Any:
    start, stop = exact(low), exact(high)
    if start > stop or (start == stop and (open_low or open_high)):
        raise InputError(f"there is no rational from {start} to {stop}")
    return st.just(start) if start == stop else along(between(start, stop, open_low, open_high))


@cache
def magnitudes(least: int, most: int) -> st.SearchStrategy[Fraction]:
    """Numbers from 10^least to 10^most, spread evenly in the exponent, both ends included."""
    if least > most:
        raise InputError(f"there is no number from 1e{least} to 1e{most}")
    knots = ((0.08, least), (0.95, most))
    return along(Scale((Arm(Fraction(0), 1, Fraction(10) ** most, knots, closed=False),)))


def vectors(
    entries: st.SearchStrategy[Fraction], length: int
) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Tuples of ``length`` entries."""
    return st.tuples(*[entries] * length)


_WEIGHTS = {positive: Scale(between(0, 1, positive).arms) for positive in (False, True)}


def distribution(
    picker: Picker, size: int, positive: bool, row: int | str = ""
) -> tuple[Fraction, ...]:
    """A probability vector, from one weight to each entry."""
    if size == 1:
        return (Fraction(1),)
    weights = [picker.pick(_WEIGHTS[positive], row, k) for k in range(size)]
    if laned(*weights):
        even = where(sum(weights) == 0, 1, 0)
        weights = [w + even for w in weights]
        total = sum(weights)
        return tuple([w / total for w in weights])
    return _normalised(tuple([w.as_integer_ratio() for w in weights]))


@cache
def distributions(size: int, *, positive: bool = False) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Probability vectors, from uniform to within 10⁻¹² of a vertex; with zeros unless positive."""
    return picked(distribution, size, positive)


@lru_cache(4096)
def _normalised(ratios: Sequence[tuple[int, int]]) -> tuple[Fraction, ...]:
    """Weights over their sum. Where that is no simple fraction, decimals as long as theirs."""
    unit = lcm(*(q for _, q in ratios))
    weights = (
        [p * (unit // q) for p, q in ratios] if any(p for p, _ in ratios) else [1] * len(ratios)
    )
    total, top = sum(weights), max(weights)
    if all(w in (0, top) or 2 * w == top for w in weights):
        return tuple(Fraction(w, total) for w in weights)
    digits = max(len(str(p * 10**20 // q).rstrip("0")) for p, q in ratios)
    digits = min(digits, 16) + (len(weights) > 2) + (len(weights) > 9) * len(str(len(weights)))
    scales = [10 ** (digits - 1 - floor(log10(w / total))) if w else 1 for w in weights]
    unit = max(scales)
    shares = [(2 * w * n + total) // (2 * total) * (unit // n) for w, n in zip(weights, scales)]
    shares[weights.index(top)] += unit - sum(shares)
    return tuple([Fraction(share, unit) for share in shares])
