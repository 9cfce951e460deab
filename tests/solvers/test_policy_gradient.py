"""Softmax and natural PG against closed forms, at extreme step sizes and discounts."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice

import mpmath
import pytest

from verify import hard_mdp
from verify.arithmetic import Real, convert, exp, floating, precision
from verify.mdp.examples import running_example
from verify.mdp.model import dense
from verify.solvers.optimal import optimal
from verify.solvers.policy_gradient import natural_pg, softmax_pg

number = floating()
NEAR_ONE = 1 - Fraction(1, 10**12)
extremes = pytest.mark.parametrize("eta", [Fraction(1, 10**24), Fraction(1), Fraction(10**24)])
discounts = pytest.mark.parametrize("gamma", [Fraction(1, 10**12), Fraction(9, 10), NEAR_ONE])


def iterate(solver, M, eta, t, number=number):
    return next(islice(solver(convert(M, number), number(eta)), t, None))


def agrees(x, reference, digits):
    return abs(Real(x) - reference) <= abs(reference) / 10**digits


def bandit(gamma):
    return dense(gamma, [[[1], [1]]], [[1, 0]])


@extremes
@discounts
def test_softmax_pg_on_a_bandit(gamma, eta):
    # The lead z = θ(a₀) − θ(a₁) grows by 2η π(a₀) π(a₁) / (1 − γ) at each step.
    theta = iterate(softmax_pg, bandit(gamma), eta, 4).theta[0]
    with precision(100):
        z = Real(0)
        for _ in range(4):
            z += 2 * eta / (1 - gamma) * exp(-z) / (1 + exp(-z)) ** 2
        assert agrees(theta[0] - theta[1], z, 24)


@extremes
@discounts
def test_natural_pg_on_a_bandit(gamma, eta):
    theta = iterate(natural_pg, bandit(gamma), eta, 4).theta[0]
    assert agrees(theta[0] - theta[1], Real(4 * eta / (1 - gamma)), 24)


@extremes
@discounts
@pytest.mark.parametrize("solver", [softmax_pg, natural_pg])
def test_fifty_digits_agree_with_enclosures_at_six_hundred(solver, gamma, eta):
    M = replace(running_example(), gamma=gamma)
    rounded = iterate(solver, M, eta, 3)
    with precision(600):
        enclosed = iterate(solver, M, eta, 3, Real)
        for s, a in M.pairs:
            assert agrees(rounded.theta[s][a], enclosed.theta[s][a], 20)
            assert agrees(rounded.evaluation.V[s], enclosed.evaluation.V[s], 20)


@discounts
def test_natural_pg_with_a_huge_step_reaches_the_optimum(gamma):
    M = replace(running_example(), gamma=gamma)
    V = iterate(natural_pg, M, 10**24, 6).evaluation.V
    assert all(agrees(v, Real(best), 30) for v, best in zip(V, optimal(M).V))


def test_the_callers_precision_is_neither_used_nor_changed():
    M = hard_mdp("99/100", 4, "1/6")
    usual = iterate(softmax_pg, M, 1, 3).theta
    with mpmath.workdps(7):
        assert iterate(softmax_pg, M, 1, 3).theta == usual
        iterate(natural_pg, M, 1, 3)
        optimal(convert(running_example(), number))
        assert mpmath.mp.dps == 7
    assert usual[1][1].context.dps == 50
