"""Hypothesis strategies for exact numbers, built from integers, that reach the ends of a range."""

from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

from verify.arithmetic.rationals import rational

_GRID = 1000
_DECADES = 12


@cache
def rationals(
    low: object, high: object, *, open_low: bool = False, open_high: bool = False
) -> st.SearchStrategy[Fraction]:
    """Rationals in [low, high]: a grid, each closed end, and points 10⁻³ to 10⁻¹² from each end."""
    start, width = rational(low), rational(high) - rational(low)
    near = [Fraction(1, 10**k) for k in range(3, _DECADES + 1)]
    ends = ([] if open_low else [Fraction(0)]) + ([] if open_high else [Fraction(1)])
    # One ordered list, so that one integer is drawn, and the search climbs it step by step.
    grid = [Fraction(k, _GRID) for k in range(1, _GRID)]
    points = sorted(grid + 12 * (near + [1 - x for x in near]) + 80 * ends)
    return st.integers(0, len(points) - 1).map(lambda k: start + width * points[k])


@cache
def magnitudes(least: int, most: int) -> st.SearchStrategy[Fraction]:
    """Numbers from 10^least to 10^most, spread evenly in the exponent, both ends included."""
    steps = 9 * (most - least)
    return st.integers(0, steps).map(lambda k: (1 + k % 9) * Fraction(10) ** (least + k // 9))


def vectors(
    entries: st.SearchStrategy[Fraction], length: int
) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Tuples of ``length`` entries."""
    return st.tuples(*[entries] * length)


_POSITIVE_WEIGHTS = (*range(1, 13), 100, 10**3, 10**6, 10**12)


@cache
def distributions(size: int, *, positive: bool = False) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Probability vectors, from uniform to within 10⁻¹² of a vertex; with zeros unless positive."""
    if size == 1:
        return st.just((Fraction(1),))

    def normalised(weights: tuple[int, ...]) -> tuple[Fraction, ...]:
        weights = weights if any(weights) else (1, *weights[1:])
        total = sum(weights)
        return tuple(Fraction(w, total) for w in weights)

    weight = st.sampled_from(_POSITIVE_WEIGHTS if positive else (*_POSITIVE_WEIGHTS, 0, 0, 0, 0))
    return st.tuples(*[weight] * size).map(normalised)
