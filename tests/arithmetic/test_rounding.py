"""Neither a rounded float nor an undefined value may decide a comparison."""

import copy
import math
import pickle
from fractions import Fraction as F

import mpmath
import numpy as np
import pytest

from verify import make_mdp, solve
from verify.arithmetic import (
    InputError,
    R,
    Undecided,
    ceil,
    chain,
    checked_roots,
    convert,
    entropy,
    equal,
    exp,
    expm1,
    floating,
    like,
    log,
    log1p,
    logsumexp,
    maximum,
    minimum,
    norm,
    precision,
    rational,
    softmax,
    sqrt,
)
from verify.arithmetic import solve as linear_solve
from verify.mdp.examples import running_example

DOORS = {
    "R": R,
    "denominator": lambda x: R(1, x),
    "between": lambda x: R.between(x, 5),
    "maximum": lambda x: maximum(R(-1), x),
    "maximum of plain numbers": lambda x: R(maximum(0, x)),
    "minimum": lambda x: minimum([R(2), x]),
    "ceil": ceil,
    "equal": lambda x: equal(1, x),
    "like": lambda x: like(R(1), x),
    "instance": lambda x: convert({"x": [x]}, R),
    "solve": lambda x: linear_solve([[R(1)]], [x]),
}
ROUNDED = [
    1 / 3,
    0.1 + 0.2,
    math.exp(-800),
    math.exp(-744),
    np.float64(1) / 3,
    np.float32(1 / 3),
    np.float16(1 / 3),
    exp(1e-20),
    log1p(1e-20),
]


@pytest.mark.parametrize("door", DOORS.values(), ids=DOORS)
def test_a_rounded_float_is_refused_and_a_short_decimal_is_not(door):
    for x in ROUNDED:
        with pytest.raises(InputError, match="float"):
            door(x)
    for x in 0.5, 0.72, 1e-30, np.float64(0.1), np.float32(0.25):
        door(x)


def test_a_short_decimal_is_read_as_it_is_written():
    assert R(0.1) * 10 == 1 and maximum(R(0), 0.72) == R(18, 25) and R(1e23) == 10**23


@pytest.mark.parametrize("x", [0.5, np.float32(0.5), mpmath.mpf(1) / 3])
def test_no_operator_takes_a_float(x):
    for operation in lambda: R(1) + x, lambda: R(1) != x, lambda: chain(x, R(1)), lambda: R(2) ** x:
        with pytest.raises(TypeError):
            operation()


UNDEFINED = [
    lambda: log(R(-1)),
    lambda: log(R(0)),
    lambda: log1p(R(-1)),
    lambda: sqrt(R(-1, 10**99)),
    lambda: R(-8) ** R(1, 3),
    lambda: 0 / (exp(1) - exp(1)),
]
PASSAGES = [
    lambda y: y,
    lambda y: 0 * y,
    lambda y: y - y,
    lambda y: y**0,
    lambda y: 1**y,
    lambda y: 0**y,
    lambda y: 0 / y,
    lambda y: y**2,
    abs,
    exp,
    expm1,
    sqrt,
    maximum,
    lambda y: maximum(y, 1),
    lambda y: minimum(0, y),
    lambda y: y.upper,
    lambda y: norm([y, 0]),
    lambda y: entropy([y]),
    lambda y: logsumexp([y, 0]),
    lambda y: softmax([y])[0],
]


@pytest.mark.parametrize("undefined", UNDEFINED)
def test_what_is_undefined_stays_so(undefined):
    for passage in PASSAGES:
        try:
            y = passage(undefined())
        except Undecided:
            continue
        for comparison in y == y, y <= y, y != y, y >= 0, y != 7:
            assert comparison.truth is None and not comparison.ties(1)


def test_an_undefined_reward_spoils_an_evaluation_though_it_is_never_earned():
    with pytest.raises(Undecided):
        linear_solve([[1, 0], [0, 1]], [R(1), log(R(-1))])
    assert math.isnan(maximum(0.0, math.nan))


def test_a_root_waits_for_the_sign_of_its_argument():
    def barely_negative():
        return log(1 + R(1, 10**60)) - R(1, 10**60)

    with precision(50), checked_roots(None):
        with pytest.raises(Undecided):
            sqrt(barely_negative())
        assert norm([exp(1) - exp(1)]) < 1 and sqrt(abs(barely_negative())) < 1
    with precision(400), checked_roots(200):
        assert not sqrt(barely_negative()).is_finite
        assert sqrt(exp(1) - exp(1)) < 1


def test_make_mdp_keeps_every_digit():
    third = floating(50)(F(1, 3))
    M = make_mdp([[[R(1)]]], [[third]], R(3000, 3001))
    assert M.gamma == F(3000, 3001) and R(M.r[0][0]) == R(third)
    assert make_mdp([[[1.0]]], [[1 / 3]], mpmath.mpf("0.9")).gamma == F(9, 10)
    with pytest.raises(InputError, match="enclosure"):
        make_mdp([[[1]]], [[exp(1)]], 0.5)


def test_an_underscore_is_no_part_of_a_number():
    with pytest.raises(InputError, match="not a number"):
        rational("1_0")


def test_the_maximum_of_one_value():
    assert maximum(*[R(3)]) == 3 and minimum(*[F(1, 2)]) == F(1, 2)


@pytest.mark.parametrize("method", ["optimal", "npg", "reps"])
def test_a_solution_pickles_with_its_digits(method):
    found = solve(running_example(), method, digits=70)
    again = pickle.loads(pickle.dumps(found))
    assert again == found == copy.deepcopy(found) and again.objective.context.dps == 70


def test_an_enclosure_pickles():
    with precision(60):
        x = exp(1)
    again = pickle.loads(pickle.dumps(x))
    assert again.value.contains(x.value) and again.value.rad() < 2 * x.value.rad()


def test_a_zero_that_is_written_out_is_no_underflow():
    assert maximum(R(-1), 0.0) == R(0.0) == 0
    with pytest.raises(InputError, match="write the integer 0"):
        R(0.5**2000)
    with pytest.raises(InputError, match="underflowed"):
        maximum(R(0.0), math.exp(-800))
