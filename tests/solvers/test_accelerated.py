"""Algorithm 4, in general and on the REPS dual."""

import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import cvxpy as cp
import numpy as np
import pytest

from verify.arithmetic import Real, convert, floating
from verify.mdp.examples import running_example
from verify.mdp.model import dense
from verify.papers.reps.instances.runs import domain_radius
from verify.solvers.accelerated import Geometry, accelerated_descent
from verify.solvers.reps import KL, Tsallis, descent, dual, optimum
from verify.solvers.reps.compiled import compiled_descent

REGULARISERS = [KL(Fraction(5)), Tsallis(Fraction(5), 2), Tsallis(Fraction(5), Fraction(5, 4))]


def last(iterates, t):
    return next(islice(iterates, t, None))


@pytest.mark.parametrize("p", [2, math.inf])
@pytest.mark.parametrize("seed", range(6))
def test_the_gradient_step_solves_its_programme(p, seed):
    draw = random.Random(seed)
    x, g = (np.array([draw.uniform(-size, size) for _ in range(5)]) for size in (1, 0.3 + seed))
    y = cp.Variable(5)
    model = g @ (y - x) + 3 / 2 * cp.norm(y - x, p) ** 2
    least = cp.Problem(cp.Minimize(model), [cp.abs(y) <= 1]).solve(solver=cp.CLARABEL)
    y.value = np.array(Geometry(3.0, p, 1.0).gradient_step(x.tolist(), g.tolist()))
    assert np.abs(y.value).max() <= 1
    assert model.value == pytest.approx(least, abs=1e-6)


@pytest.mark.parametrize(("printed", "y"), [(False, ["-1", "-3/2"]), (True, ["-1", "-1"])])
def test_the_first_steps_down_a_slope(printed, y):
    iterates = accelerated_descent(
        lambda _: [Fraction(1)], [Fraction(0)], Geometry(Fraction(1), 2), printed=printed
    )
    assert [i.y for i in islice(iterates, 1, 3)] == [(Fraction(x),) for x in y]


@pytest.mark.parametrize("F", REGULARISERS)
@pytest.mark.parametrize("radius", [None, 0.2])
def test_the_compiled_loop_follows_the_solver(F, radius):
    M, times = running_example(), [1, 2, 7, 60]
    iterates = list(islice(descent(*convert((M, F), float), radius), 61))
    for t, v in zip(times, compiled_descent(M, F, radius, times), strict=True):
        assert v == pytest.approx(iterates[t].y, abs=1e-10)
    assert radius is None or max(map(abs, iterates[60].y)) == pytest.approx(radius, abs=1e-3)


def test_tsallis_iterates_are_rational_at_alpha_2():
    M, F = running_example(), Tsallis(Fraction(5), 2)
    exact, rounded = last(descent(M, F), 6).y, last(descent(*convert((M, F), floating())), 6).y
    assert all(type(x) is Fraction for x in exact)
    assert all(abs(Real(x) - Real(y)) < Real("1e-45") for x, y in zip(exact, rounded))


UNREACHABLE = dense("1/2", [[[1, 0], [1, 0]], [[0, 1], [1, 0]]], [[1, 0], [1, 1]], mu=[1, 0])
LARGE_REWARDS = replace(running_example(), r=convert(running_example().r, lambda x: 9 * x - 4))


@pytest.mark.parametrize("F", REGULARISERS)
@pytest.mark.parametrize("M", [running_example(), UNREACHABLE, LARGE_REWARDS])
def test_descent_reaches_the_optimum_with_or_without_the_assumptions(M, F):
    radius = float(domain_radius(M, F)) if M == running_example() else None
    v = last(descent(*convert((M, F), float), radius), 1000).y
    best = float(optimum(M, F, 20).objective)
    assert dual(*convert((M, F), float), v) == pytest.approx(best, abs=2e-3)
