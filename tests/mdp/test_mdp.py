"""Policy evaluation against closed forms and ``mpmath.iv``, and the reach of the generators."""

from fractions import Fraction

import pytest
from mpmath.ctx_iv import MPIntervalContext

from verify.arithmetic import Real, convert, floating, precision
from verify.mdp.generators import KINDS, logits, mdps, policies
from verify.mdp.model import dense, uniform_policy
from verify.search.draws import sample
from verify.solvers.policy_gradient import softmax_policy

F = Fraction
WITH_LOGITS = sample(mdps().flatmap(lambda M: logits(M).map(lambda x: (M, x))), 15, seed=0)
WITH_POLICIES = sample(mdps().flatmap(lambda M: policies(M).map(lambda x: (M, x))), 15, seed=0)


@pytest.mark.parametrize("gamma", [F(1, 10**12), F(1, 2), 1 - F(1, 10**12)])
def test_a_ragged_mdp_against_its_closed_form(gamma):
    # State 0 stays for 1 or leaves for 0; state 1 has one action, and stays for −1.
    M = dense(gamma, [[[1, 0], [0, 1]], [[0, 1]]], [[1, 0], [-1]], mu=["1/4", "3/4"])
    x = F(1, 3)
    e = M.evaluate(((x, 1 - x), (F(1),)))
    V1 = -1 / (1 - gamma)
    V0 = (x + gamma * (1 - x) * V1) / (1 - gamma * x)
    d0 = (1 - gamma) / 4 / (1 - gamma * x)
    assert M.shape == (2, 1)
    assert list(e.V) == [V0, V1]
    assert e.Q == ((1 + gamma * V0, gamma * V1), (V1,))
    assert e.A == ((1 - (1 - gamma) * V0, gamma * V1 - V0), (0,))
    assert list(e.d) == [d0, 1 - d0]
    assert e.visitation == ((d0 * x, d0 * (1 - x)), (1 - d0,))


def test_a_cycle_is_followed_forwards():
    gamma = F(9, 10)
    M = dense(gamma, [[[0, 1, 0]], [[0, 0, 1]], [[1, 0, 0]]], [[1], [0], [0]], mu=[1, 0, 0])
    e, laps = M.evaluate(uniform_policy(M)), 1 / (1 - gamma**3)
    assert list(e.V) == [laps, gamma**2 * laps, gamma * laps]
    assert list(e.d) == [(1 - gamma) * gamma**k * laps for k in range(3)]


@pytest.mark.parametrize(("M", "pi"), WITH_POLICIES)
def test_visitation_is_a_distribution_that_prices_the_policy(M, pi):
    e = M.evaluate(pi)
    earned = sum(e.visitation[s][a] * M.r[s][a] for s, a in M.pairs)
    assert sum(e.d) == 1
    assert min(e.d) >= 0
    assert earned == (1 - M.gamma) * sum(m * v for m, v in zip(M.mu, e.V))


def by_intervals(M, theta):
    """V, Q and d from the series Σ (γP)ᵏ, summed by repeated squaring, with no linear solve."""
    iv = MPIntervalContext()
    iv.dps = 120

    def enclose(x):
        return iv.mpf(x.numerator) / x.denominator

    gamma, P, r = enclose(M.gamma), iv.zeros(M.S), iv.zeros(M.S, 1)
    for s, a in M.pairs:
        pi = iv.exp(enclose(theta[s][a])) / sum(iv.exp(enclose(x)) for x in theta[s])
        r[s] += pi * enclose(M.r[s][a])
        for t, p in M.successors[s][a]:
            P[s, t] += pi * enclose(p)
    total, power = iv.eye(M.S), gamma * P
    for _ in range(50):
        total, power = total + power * total, power * power
    total += iv.ones(M.S) * (iv.mpf([0, 1]) * gamma ** (2**50) / (1 - gamma))
    V = total * r
    d = total.T * iv.matrix([(1 - gamma) * enclose(m) for m in M.mu])
    Q = [
        enclose(M.r[s][a]) + gamma * sum(enclose(p) * V[t] for t, p in M.successors[s][a])
        for s, a in M.pairs
    ]
    ends = [[floating(150)(0).context.make_mpf(end) for end in x._mpi_] for x in (*V, *Q, *d)]
    with precision(150):
        return [Real.between(low, high) for low, high in ends]


@pytest.mark.parametrize(("M", "theta"), WITH_LOGITS)
def test_enclosures_and_mpmath_numbers_agree_with_mpmath_iv(M, theta):
    def evaluated(number):
        e = convert(M, number).evaluate(softmax_policy(convert(theta, number)))
        return [*e.V, *(q for row in e.Q for q in row), *e.d]

    reference = by_intervals(M, theta)
    with precision(60):
        for ball, rounded, x in zip(evaluated(Real), evaluated(floating()), reference, strict=True):
            assert (ball == x).truth is not False
            assert abs(ball - x) < F(1, 10**30)
            assert abs(Real(rounded) - x) < F(1, 10**24)


def rows_of(M):
    return [M.successors[s][a] for s, a in M.pairs]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_mdp_is_valid_and_what_its_name_says(kind):
    drawn = sample(mdps(states=(2, 4), kinds=[kind]), 10, seed=0)
    for M in drawn:
        assert all(sum(p for _, p in row) == 1 for row in rows_of(M))
        assert sum(M.mu) == sum(map(sum, M.q)) == 1
        assert all(abs(M.r[s][a]) <= 1 and M.q[s][a] > 0 for s, a in M.pairs)
    assert {
        "dense": all(len(row) == M.S for M in drawn for row in rows_of(M)),
        "sparse": any(1 < len(row) < M.S for M in drawn for row in rows_of(M)),
        "deterministic": all(len(row) == 1 for M in drawn for row in rows_of(M)),
        "absorbing": all(row == ((0, 1),) for M in drawn for row in M.successors[0]),
    }[kind]


def test_mdps_reach_both_ends_of_every_range():
    drawn = sample(mdps(), 60, seed=0)
    gammas = [M.gamma for M in drawn]
    assert 0 < min(gammas) <= F(1, 10**6)
    assert max(gammas) == 1 - F(1, 10**12)
    assert {M.S for M in drawn} == {1, 2, 3, 4}
    assert {-1, 1} <= {r for M in drawn for row in M.r for r in row}
    assert any(len(set(M.shape)) > 1 for M in drawn)
    assert any(0 in M.mu for M in drawn)


def test_action_sets_are_equal_unless_ragged():
    assert all(len(set(M.shape)) == 1 for M in sample(mdps(ragged=False), 10, seed=0))


def test_policies_reach_the_boundary_and_positive_ones_stop_short_of_it():
    M = dense("1/2", [[[1]] * 3], [[0] * 3])
    assert min(min(pi[0]) for pi in sample(policies(M), 30, seed=0)) == 0
    assert (
        0 < min(min(pi[0]) for pi in sample(policies(M, positive=True), 30, seed=0)) < F(1, 10**9)
    )
