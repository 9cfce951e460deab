import math
from fractions import Fraction as F

import numpy as np
import pytest
import sympy

from verify.arithmetic import (
    InputError,
    R,
    Undecided,
    convert,
    derivative,
    dot,
    entropy,
    exp,
    floating,
    floor,
    gradient,
    hessian,
    kl,
    log,
    logsumexp,
    maximum,
    minimum,
    minus,
    norm,
    plus,
    precision,
    scaled,
    softmax,
    solve,
    sqrt,
    squared_norm,
    total_variation,
)
from verify.mdp.examples import running_example
from verify.solvers import policy_gradient

TYPES = pytest.mark.parametrize("number", [R, F, float, floating(30), sympy.Rational])
P, Q = (F(1, 2), F(1, 2), F(0)), (F(1, 4), F(1, 4), F(1, 2))


@pytest.fixture(autouse=True)
def _digits():
    with precision(50):
        yield


def same(x, y):
    """Whether two enclosures agree to 40 digits."""
    return bool(abs(x - y) < R(1, 10**40))


@TYPES
def test_closed_forms_in_every_number_type(number):
    p, q, x = convert((P, Q, (F(3), F(-4))), number)
    found = [norm(x), norm(x, 1), norm(x, "inf"), norm(x, 3), squared_norm(x), squared_norm(x, 1)]
    assert [*map(float, found)] == pytest.approx([5, 7, 4, 91 ** (1 / 3), 25, 49])
    found = [kl(p, q), entropy(p), total_variation(p, q), logsumexp(x), softmax(x)[0]]
    wanted = [math.log(2), math.log(2), 0.5, math.log(math.e**3 + math.e**-4), 1 / (1 + math.e**-7)]
    assert [*map(float, found)] == pytest.approx(wanted)
    assert [*map(float, solve([[x[0], 1], [0, x[1]]], [5, -8]))] == pytest.approx([1, 2])


def test_integers_mix_with_any_number_type():
    assert kl([1, 0], [0.5, 0.5]) == math.log(2) and norm([3, 4.0]) == 5
    assert gradient(lambda x: x[0] / x[1], [1, 2.0]) == (0.5, -0.25)
    assert norm(np.array([3, 4])).is_rational and entropy([1, floating(30)(0)]) == 0


def test_a_table_counts_as_the_vector_of_its_entries():
    x, y = ((1, 2), (3,)), ((1, 1), (1,))
    assert minus(x, y) == ((0, 1), (2,))
    assert plus(x, scaled(2, y)) == ((3, 4), (5,))
    assert dot(x, y) == 6 and norm(x, math.inf) == 3
    assert softmax(y) == ((R(1, 2), R(1, 2)), (1,))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: kl(Q, P), "infinite"),
        (lambda: kl(P, Q[:2]), "lengths differ"),
        (lambda: norm(P, "1/2"), "p ≥ 1"),
        (lambda: solve([[1, 2]], [1]), "1 by 1"),
        (lambda: gradient(lambda x: x, P), "one number"),
        (lambda: maximum([]), "at least one"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()


def test_a_solve_keeps_an_enclosure_among_fractions():
    x, _ = solve([[F(1), 0], [0, F(1)]], [exp(1), F(1)])
    assert not x.is_rational


def test_the_gradient_through_evaluate_is_the_policy_gradient():
    M = convert(running_example(), R)
    theta = convert(((F(1), F(0)), (F(-2), F(1, 3)), (F(0), F(0))), R)
    found = gradient(lambda t: dot(M.mu, M.evaluate(softmax(t)).V), theta)
    assert same(norm(minus(found, policy_gradient.gradient(M, M.evaluate(softmax(theta))))), 0)


def test_the_hessian_through_evaluate_is_the_derivative_of_the_policy_gradient():
    M, theta = convert(running_example(), R), ((1, 0), (0, 2), (0, 0))
    H = hessian(lambda t: dot(M.mu, M.evaluate(softmax(t)).V), theta)
    row = gradient(lambda t: policy_gradient.gradient(M, M.evaluate(softmax(t)))[1][0], theta)
    assert same(norm(minus(H[2], [x for pair in row for x in pair])), 0)


@pytest.mark.parametrize("number", [R, F, float, floating(30)])
def test_a_hessian_agrees_with_sympy(number):
    def f(v):
        x, y = v
        return x**y * log(1 + x * y) / sqrt(x + y) + 2**x - exp(-y) * abs(x - 5) + 1 / (x - y) ** 3

    symbols = sympy.symbols("x y", positive=True)
    wanted = sympy.hessian(f(symbols), symbols).subs(dict(zip(symbols, (2, 3))))
    found = hessian(f, (number(2), number(3)))
    assert [float(x) for row in found for x in row] == pytest.approx([*map(float, wanted)])


def test_derivatives_of_rational_functions_are_exact():
    assert derivative(lambda x: 1 / (1 - x), R(1, 2), 3) == 96
    assert derivative(lambda x: x**2, 0, 2) == 2
    assert derivative(lambda x: maximum(0, 0, x * x, -x), 3) == 6
    assert derivative(lambda x: x * derivative(lambda y: x + y, 1), 1) == 1


@pytest.mark.parametrize(
    "f",
    [abs, sqrt, floor, lambda x: minimum(x, 0), lambda x: 1 if x == 0 else x, lambda x: log(x - 1)],
)
def test_no_derivative_is_given_where_there_is_none(f):
    with pytest.raises(Undecided):
        derivative(f, 0)


@pytest.mark.parametrize("escape", [math.exp, float, R])
def test_a_derivative_cannot_be_lost(escape):
    with pytest.raises((TypeError, InputError)):
        derivative(escape, 1)
