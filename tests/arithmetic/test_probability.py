"""Enclosed and estimated failure probabilities, against exact sums."""

from fractions import Fraction
from itertools import accumulate, count, product
from math import comb

import pytest

from verify.arithmetic import Evidence, R, precision
from verify.arithmetic.probability import RISK, exit_probability, failure_rate, trials


def binomial_tail(n, p, k):
    """P(at least k of n), exactly."""
    return 1 - sum(comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(k))


def assert_tightly_encloses(enclosure, exact):
    with precision(50):
        assert enclosure.lower <= exact
        assert enclosure.upper >= exact
        assert enclosure.upper - enclosure.lower <= exact / 10**10


@pytest.mark.parametrize("p", [Fraction(1, 3), Fraction(9, 10), Fraction(1, 10**9)])
def test_the_exit_probability_is_the_mass_of_the_paths_that_leave(p):
    bands = {2: (0, 1), 5: (0, 3), 6: (-4, 3), 10: (0, 6)} | ({9: (2, 20)} if p > 0.1 else {})
    exact = sum(
        p ** sum(path) * (1 - p) ** (10 - sum(path))
        for path in product((0, 1), repeat=10)
        if any(not low <= list(accumulate(path))[t - 1] <= high for t, (low, high) in bands.items())
    )
    assert_tightly_encloses(exit_probability(p, bands), exact)


def test_a_far_tail_keeps_its_relative_accuracy():
    p = Fraction(1, 4)
    assert_tightly_encloses(exit_probability(p, {400: (0, 299)}), binomial_tail(400, p, 300))


def test_a_tail_that_underflows_is_still_enclosed():
    assert exit_probability(Fraction(1, 10), {400: (0, 399)}).upper >= R(1, 10**400)


@pytest.mark.parametrize("band", [(3, 2), (6, 9), (-5, -1)])
def test_a_band_that_no_path_meets_is_left_for_certain(band):
    assert exit_probability(Fraction(1, 2), {5: band}) == 1


def test_each_end_of_the_interval_errs_with_the_stated_risk():
    rate = failure_rate(30, 32, 200)
    assert rate.evidence == Evidence.STATISTICAL
    low, high = rate.lower.fraction(), rate.upper.fraction()
    assert 0.99 * RISK < binomial_tail(200, low, 30) <= RISK
    assert 0.99 * RISK < 1 - binomial_tail(200, high, 33) <= RISK


def test_the_interval_reaches_both_ends():
    assert failure_rate(0, 0, 50).lower <= 0
    assert failure_rate(50, 50, 50).upper >= 1


@pytest.mark.parametrize("delta", [R(1, 2), R(1, 4), R(1, 10), R(1, 100)])
def test_a_rare_failure_is_seldom_left_undecided(delta):
    n = trials(delta)
    too_many = next(k for k in count() if not (failure_rate(k, k, n) <= delta).truth)
    assert binomial_tail(n, delta.fraction() / 200, too_many) < RISK
