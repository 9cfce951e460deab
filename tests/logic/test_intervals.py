"""Interval arithmetic holds every value, with infinite and open ends too."""

from fractions import Fraction
from itertools import combinations, product

import pytest
from flint import arb, fmpq

from verify.logic.kernel.scalar.intervals import INFINITY, Interval

ENDS = [-INFINITY, fmpq(-3), fmpq(-1, 2), fmpq(0), fmpq(1, 3), fmpq(2), INFINITY]
POINTS = [fmpq(-1000), *ENDS[1:-1], fmpq(-1), fmpq(-1, 99), fmpq(1, 99), fmpq(1), fmpq(1000)]
SPANS = [Interval(*ends, is_open, is_open) for ends in combinations(ENDS, 2) for is_open in (0, 1)]


def has(span, x):
    above = span.low < x if span.open_low else span.low <= x
    return above and (x < span.high if span.open_high else x <= span.high)


def members(span):
    return [x for x in POINTS if has(span, x)]


def test_sums_and_products():
    for a, b in product(SPANS, SPANS):
        for x, y in product(members(a), members(b)):
            assert has(a.plus(b), x + y)
            assert has(a.times(b), x * y)


@pytest.mark.parametrize("e", [2, 3, 14, 15, -1, -2, -3])
def test_whole_powers(e):
    assert all(has(a.power(e), x**e) for a in SPANS for x in members(a) if x or e > 0)


def test_roots_and_logarithms():
    for a in SPANS:
        root, logarithm = a.power(Fraction(1, 2)), a.increasing(arb.log)
        for x in (x for x in members(a) if x > 0):
            assert root.low * root.low <= x <= root.high * root.high
            assert has(logarithm, arb(x).log().mid().fmpq())


def test_an_end_that_is_zero_stays_exact():
    half_line = Interval(fmpq(0), INFINITY)
    assert half_line.times(half_line) == half_line
    assert Interval().power(2) == half_line
    assert not half_line.above_zero(strict=True)
