"""Policy iteration against enumeration of every deterministic policy, and against closed forms."""

from fractions import Fraction
from itertools import product

import pytest

from verify.arithmetic import Real, convert, floating, precision
from verify.mdp.generators import mdps
from verify.mdp.model import MDP, dense
from verify.search.draws import sample
from verify.solvers.optimal import deterministic_policy, optimal

DRAWN = sample(mdps(), 25, seed=0)
NEAR_ONE = 1 - Fraction(1, 10**12)


def by_enumeration(M):
    every = [M.evaluate(deterministic_policy(M, c)).V for c in product(*map(range, M.shape))]
    return [max(column) for column in zip(*every)]


def all_tied(S):
    """Every action pays 1/3, so V* = 1/(3(1 − γ)) and only rounding tells actions apart."""
    weights = [[[1 + (s * t + a) % 7 for t in range(S)] for a in range(3)] for s in range(S)]
    P = [[[Fraction(w, sum(row)) for w in row] for row in rows] for rows in weights]
    return dense(NEAR_ONE, P, [["1/3"] * 3] * S)


@pytest.mark.parametrize("M", DRAWN)
def test_every_number_type_finds_the_best_policy(M):
    best = by_enumeration(M)
    assert list(optimal(M).V) == best
    assert optimal(M).Q == M.backup(best)
    assert list(optimal(convert(M, Real)).V) == best
    with precision(50):
        enclosed = optimal(convert(M, lambda x: Real(x).enclosed())).V
        for ball, rounded, exact in zip(enclosed, optimal(convert(M, floating())).V, best):
            assert (ball == exact).truth is not False
            assert abs(ball - exact) < Fraction(1, 10**10)
            assert abs(Real(rounded) - exact) < Fraction(1, 10**24)


def test_ties_near_gamma_one_neither_cycle_nor_lose_the_value():
    M, exact = all_tied(20), Fraction(10**12, 3)
    assert all(
        abs(Real(v) / exact - 1) < Fraction(1, 10**36) for v in optimal(convert(M, floating())).V
    )
    with precision(50):
        for v in optimal(convert(M, lambda x: Real(x).enclosed())).V:
            assert (v == exact).truth is None
            assert abs(v / exact - 1) < Fraction(1, 10**20)


def test_a_gain_of_one_part_in_10_to_the_20_is_found_near_gamma_one():
    gain = Fraction(1, 10**20)
    M = dense(NEAR_ONE, [[[1, 0], [0, 1]], [[1, 0]]], [[1, 0], [1 + 1 / NEAR_ONE + gain]])
    assert optimal(convert(M, floating()), start=(0, 0)).actions == optimal(M).actions == (1, 0)


def test_an_enclosure_covers_an_action_that_it_cannot_rank():
    M = dense("1/2", [[[1], [1]]], [[0, 0]])
    vague = MDP(Real(1, 2), M.successors, ((Real(1), Real.between(-2, 2)),), M.mu, M.q)
    (v,) = optimal(vague).V
    assert v.lower <= 2
    assert v.upper >= 4
