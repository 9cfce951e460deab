"""The constants that generated functions give for themselves are true, and cannot be improved."""

import random
from fractions import Fraction
from itertools import product

import pytest

from verify.arithmetic import Real, Undecided, convert, dot, minus, plus, scaled, squared_norm
from verify.theories.convex.instances import (
    AffineMaximum,
    Box,
    Lp,
    PiecewiseQuadratic,
    Slab,
    SoftMaximum,
)
from verify.theories.convex.properties import DECIDERS


def exact(*entries):
    return tuple(Real(Fraction(x)) for x in entries)


ORIGIN, STEP = exact(0, 0), Real(Fraction(1, 1000))
FUNCTIONS = {
    "quadratic": PiecewiseQuadratic(ORIGIN, exact(1, 2), exact(1, 2), exact(1, 1)),
    "Huber": PiecewiseQuadratic(ORIGIN, exact(1, 2), exact(0, 0), exact(1, 1)),
    "wells": PiecewiseQuadratic(ORIGIN, exact(-1, -2), exact(1, 2), exact(1, 1)),
    "concave": PiecewiseQuadratic(ORIGIN, exact(-1, -2), exact(-2, -4), exact(1, 1)),
    "soft": SoftMaximum(ORIGIN, Real(3), exact("1/2", "1/2")),
    "affine": AffineMaximum(ORIGIN, (exact(1, 2), exact(-1, "1/2"))),
}
GRID = [exact(*x) for x in product((-9, -2, 0, 2, 9), repeat=2)]
MOVES = [exact(*d) for d in product(range(-2, 3), repeat=2) if any(d)]
each_function = pytest.mark.parametrize("f", FUNCTIONS.values(), ids=list(FUNCTIONS))


@each_function
@pytest.mark.parametrize("p", [1, 2, "inf"])
def test_curvatures_are_the_extremes_of_what_is_measured(f, p):
    moves = [scaled(STEP, d) for d in MOVES]
    gaps = (
        2 * (f(plus(x, d)) - f(x) - dot(f.gradient(x), d)) / squared_norm(d, p)
        for x, d in product(GRID, moves)
    )
    measured = [*map(float, gaps)]
    assert min(measured) == pytest.approx(float(f.convexity(p)), abs=1e-3)
    if f.smoothness(p) is None:
        assert max(measured) > 100
    else:
        assert max(measured) == pytest.approx(float(f.smoothness(p)), abs=1e-3)


@each_function
def test_slopes_and_minimisers(f):
    steepest = max(float(squared_norm(f.gradient(x))) for x in GRID)
    assert steepest > 100 if f.steepness is None else steepest == pytest.approx(float(f.steepness))
    lowest = min(float(f(x)) for x in GRID)
    assert lowest < -100 if f.minimiser is None else float(f(f.minimiser)) == pytest.approx(lowest)


@pytest.mark.parametrize(
    "C", [Box(exact(1, 3)), Slab(exact(1, 2), Real(3), True), Slab(exact(1, 2), Real(3), False)]
)
def test_the_nearest_point_is_nearest(C):
    draw = random.Random(0)
    points = [exact(*(Fraction(draw.randint(-50, 50), 10) for _ in "xy")) for _ in range(30)]
    for x in points:
        least = squared_norm(minus(C.nearest(x), x))
        assert C(C.nearest(x))
        assert all(least <= squared_norm(minus(y, x)) for y in filter(C, points))
    middles = (scaled(Real(1) / 2, plus(x, y)) for x, y in product([*filter(C, points)], repeat=2))
    assert all(map(C, middles)) == C.is_convex


def test_on_a_set_only_what_holds_everywhere_is_decided():
    wells, box = FUNCTIONS["wells"], convert(Box((Fraction(1), Fraction(1))), Real)
    assert DECIDERS["smooth"](wells, Lp(2, "inf"), box, Real(3))
    assert not DECIDERS["convex"](wells, None)
    with pytest.raises(Undecided):
        DECIDERS["convex"](wells, box)
