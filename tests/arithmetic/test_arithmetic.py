from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.arithmetic import (
    Evidence,
    InputError,
    R,
    Real,
    Undecided,
    ceil,
    convert,
    exp,
    floating,
    log,
    logsumexp,
    maximum,
    precision,
    rational,
    softmax,
    solve,
    sqrt,
)
from verify.arithmetic.strategies import magnitudes, rationals


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("0.99", Fraction(99, 100)),
        (0.1, Fraction(1, 10)),
        ("1/3", Fraction(1, 3)),
        ("1e100", 10**100),
    ],
)
def test_input_is_exact(value, expected):
    assert rational(value) == expected


@pytest.mark.parametrize("text", ["nan", "inf", "1/0", "", "1e999999999", "9" * 3000, "2**3", None])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError):
        rational(text)


def test_rational_mathematics_stays_exact():
    x = (R(9, 10) ** 6) ** R(5, 6) + exp(R(0)) + log(1) + sqrt(R(9, 4))
    assert x.fraction() == Fraction(9, 10) ** 5 + Fraction(5, 2)
    assert x.evidence == Evidence.EXACT


def test_a_float_cannot_enter_a_verdict():
    with pytest.raises(TypeError, match="float"):
        _ = R(1) <= 1 / 3


def test_a_comparison_has_three_values():
    with precision(50):
        assert (sqrt(2) < R(3, 2)).truth is True
        assert (sqrt(2) < R(7, 5)).truth is False
        close = sqrt(2) + R(10) ** -60 <= sqrt(2)
        assert close.truth is None
        with pytest.raises(Undecided):
            bool(close)
    with precision(100):
        assert (sqrt(2) + R(10) ** -60 <= sqrt(2)).truth is False


def test_the_weakest_evidence_is_carried():
    assert (Real.estimate(1, "0.1") + sqrt(2)).evidence == Evidence.ESTIMATE
    assert maximum(R(5), Real.estimate(1, "0.1")).evidence == Evidence.ESTIMATE
    assert not (Real.estimate(1, "1e-300") <= 1).ties(50)


def test_powers_of_a_ball_around_zero():
    x = Real.between(-1, 2)
    assert (x**2).value.contains(0) and (x**2).value.contains(4)
    assert (x**3).value.contains(-1) and (x**3).value.contains(8)


def test_a_ceiling_is_never_guessed():
    assert ceil(sqrt(2)) == 2
    with pytest.raises(Undecided):
        ceil(Real.between("0.9", "1.1"))


@given(magnitudes(-6, 2), rationals(-3, 3))
def test_enclosures_agree_with_mpmath_intervals(x, y):
    def interval(q):
        return mpmath.iv.mpf(q.numerator) / q.denominator

    theirs = mpmath.iv.log(1 + interval(x) ** interval(y)) * mpmath.iv.exp(-interval(x))
    with precision(50):
        ours = log(1 + Real(x) ** Real(y)) * exp(-Real(x))
        assert ours >= Real(mpmath.mpf(theirs.a))
        assert ours <= Real(mpmath.mpf(theirs.b))


@pytest.mark.parametrize("number", [Real, floating(50)])
def test_softmax_survives_huge_exponents(number):
    with precision(50):
        x = [number(10**24), number(10**24 - 1), number(-(10**24))]
        assert float(softmax(x)[1]) == pytest.approx(1 / (1 + mpmath.e))
        assert float(logsumexp(x) - 10**24) == pytest.approx(float(mpmath.log(1 + 1 / mpmath.e)))


@given(st.lists(rationals(-1, 1), min_size=4, max_size=4))
def test_linear_solves_agree_across_number_types(x):
    A, b = [[3 + x[0], x[1]], [x[2], 3]], [x[3], Fraction(1)]
    exact = solve(A, b)
    assert [sum(a * y for a, y in zip(row, exact)) for row in A] == b
    for found, y in zip(solve(*convert((A, b), floating(60))), exact):
        assert abs(Real(found) - y) < R(10) ** -58
    with precision(50):
        balls = solve(*convert((A, b), lambda q: Real(q).enclosed()))
        assert all((ball == y).truth is not False for ball, y in zip(balls, exact))


def test_the_callers_precision_is_left_alone():
    third = floating(50)("1/3")
    assert str(third) == "0." + "3" * 50
    assert mpmath.mp.dps == 15
