"""Lanes give, for many instances at once, what exact arithmetic gives for each."""

from fractions import Fraction as F

import numpy as np
import pytest

from verify import R, derivative, exp, floor, kl, log, maximum, minimum, norm, softmax, sqrt
from verify.arithmetic import Undecided, solve
from verify.arithmetic.lanes import Lanes, Round, argmax, filed, running, taken, where

XS = [F(0), F(1, 10), F(1, 3), F(1, 2), F(9, 10), F(1)]


def lanes(values):
    return Lanes(np.array([float(x) for x in values] * 2))


def run(function, values=XS, leader=0, most=10**6):
    with running(round := Round(len(values), leader, most)):
        return function(lanes(values)), round.alive.tolist()


@pytest.mark.parametrize(
    "function",
    [
        lambda x: (1 - x) * F(2, 3) + R(1, 7) / (2 + x) - 2**x + R(x, 3) + x**3,
        lambda x: sqrt(x) + exp(-x) + log(1 + x) + abs(x - R(1, 2)),
        lambda x: maximum(x, 1 - x, R(3, 5)) + minimum([x, R(1, 4)]) + norm([x, 1 - x]),
        lambda x: kl([x, 1 - x], softmax([x, R(1)])),
        lambda x: floor(10 * x) + x,
        lambda x: solve([[0, 1 + x, 2], [3, x, 0], [1, 1, 5 + x]], [1, x, 0])[1],
        lambda x: derivative(lambda t: t * exp(t * x), x + 1),
        lambda x: where(3 * x <= 1, x, -x),
    ],
)
def test_each_lane_has_the_exact_value_and_none_drops_out(function):
    found, alive = run(function)
    assert found.value[: len(XS)] == pytest.approx([float(function(R(x))) for x in XS], abs=1e-12)
    assert all(alive)


@pytest.mark.parametrize(("leader", "branch"), [(0, "low"), (5, "high")])
def test_at_a_branch_all_follow_the_leader(leader, branch):
    found, alive = run(lambda x: "low" if x < R(1, 2) else "high", leader=leader)
    assert (found, alive) == (branch, [(x < F(1, 2)) == (branch == "low") for x in XS])


def test_what_differs_only_by_rounding_is_equal():
    assert run(lambda x: bool((x + R(1, 10)) * 3 - R(3, 10) == 3 * x)) == (True, [True] * len(XS))
    assert not run(lambda x: bool(x + R("1e-9") == x))[0]


def test_an_undefined_lane_drops_out_even_if_it_leads():
    assert run(lambda x: bool(log(x - R(1, 5)) < 0)) == (True, [x > F(1, 5) for x in XS])


def test_an_index_may_differ_from_lane_to_lane():
    def picks(x):
        k = argmax([R(1, 3), x, 1 - x / 2])
        return k, taken([10, 20, x].__getitem__, k), filed(x, k, "aba")

    (k, value, shares), alive = run(picks)
    assert (k.value[:6].tolist(), all(alive)) == ([2, 2, 2, 2, 1, 1], True)
    assert value.value[:6] == pytest.approx([0, 0.1, 1 / 3, 0.5, 20, 20])
    assert shares["b"].value[:6].tolist() == [0, 0, 0, 0, 0.9, 1]


def test_an_endless_loop_is_broken_off():
    def endless(x):
        while x >= 0:
            x += 1

    with pytest.raises(Undecided, match="too long"):
        run(endless, most=100)
