"""The Tsallis regulariser and its optimum, against a convex solver and exact rationals."""

from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import strategies as st

from verify.arithmetic import InputError, Real, convert, floating, precision
from verify.mdp.examples import running_example
from verify.mdp.generators import mdps
from verify.mdp.model import dense
from verify.papers.reps.instances.mdps import alphas, etas
from verify.search.draws import sample
from verify.solvers.reps import Tsallis, candidate, dual, enclose, flat, gradient, optimum, primal

TINY = Real("1e-45")


@pytest.mark.parametrize("alpha", ["2", "3/2", "9/8"])
@pytest.mark.parametrize("eta", ["1/2", "40"])
def test_the_optimum_agrees_with_a_convex_solver(eta, alpha):
    M, F = running_example(), Tsallis(Fraction(eta), Fraction(alpha))
    rough, a = convert(M, float), float(F.alpha)
    r, q = np.array(flat(rough.r)), np.array(flat(rough.q))
    E = np.zeros((M.S, len(q)))
    for i, (s, action) in enumerate(M.pairs):
        E[s, i] += 1
        for t, p in rough.successors[s][action]:
            E[t, i] -= rough.gamma * p
    lam = cp.Variable(len(q), nonneg=True)
    divergence = (q ** (1 - a) @ cp.power(lam, a, approx=False) - 1) / (a - 1)
    flows = E @ lam == (1 - rough.gamma) * np.array(rough.mu)
    best = cp.Problem(cp.Maximize(r @ lam - divergence / float(F.eta)), [flows])
    found = optimum(M, F)
    assert float(found.objective) == pytest.approx(best.solve(solver=cp.CLARABEL), abs=1e-6)
    assert list(map(float, flat(found.lam))) == pytest.approx(lam.value, abs=1e-3)


def test_the_optimum_of_a_bandit_is_a_projection_with_an_exact_zero():
    # λ = (2r − 2ν + 1)₊ / 6, and ν = 1/2 makes it sum to 1.
    M, F = dense("1/2", [[[1]] * 3], [[2, 1, -3]]), Tsallis(Fraction(2), 2)
    lam = [Fraction(2, 3), Fraction(1, 3), 0]
    assert flat(candidate(M, F, [Fraction(0)])) == lam
    found = optimum(M, F)
    assert found.lam[0][2] == found.pi[0][2] == 0
    assert abs(Real(found.objective) - primal(M, F, [lam])) <= Real(found.radius) < TINY


def test_the_optimum_at_alpha_2_is_the_rational_that_solves_the_linear_conditions():
    import sympy

    M, F = running_example(), Tsallis(Fraction(40), 2)
    found, v = optimum(M, F), sympy.symbols("v:3")
    balance = [(1 - M.gamma) * m for m in M.mu]
    for s, a in M.pairs:
        if found.lam[s][a] != 0:
            mass = M.q[s][a] * (1 + F.eta * (M.backup(v)[s][a] - v[s])) / 2
            balance[s] -= mass
            for t, p in M.successors[s][a]:
                balance[t] += M.gamma * p * mass
    solution = sympy.solve(balance, v)
    exact = [Fraction(str(solution[x])) for x in v]
    assert 0 in flat(found.lam)
    assert gradient(M, F, exact) == [0, 0, 0]
    assert abs(Real(found.objective) - dual(M, F, exact)) <= Real(found.radius)
    with precision(50):
        assert all(x.ball.contains(Real(y).value) for x, y in zip(enclose(M, F).v, exact))


def test_a_long_ring_has_the_value_of_one_of_its_states():
    S, F = 60, Tsallis(Fraction(3), Fraction(3, 2))
    P = [[[int(t == (s + k) % S) for t in range(S)] for k in (1, 7)] for s in range(S)]
    ring, bandit = dense("9/10", P, [[1, "1/2"]] * S), dense("9/10", [[[1]] * 2], [[1, "1/2"]])
    assert abs(optimum(ring, F).objective - optimum(bandit, F).objective) < 1e-45


def test_the_gap_closes_on_any_mdp_at_any_eta_and_alpha():
    for M, eta, alpha in sample(st.tuples(mdps(), etas(), alphas()), 25, seed=0):
        assert optimum(M, Tsallis(eta, alpha)).gap < 1e-49


@pytest.mark.parametrize("alpha", ["2", "1.7", "1.001", "1.000000000001"])
def test_the_conjugate_is_the_same_in_every_number_type(alpha):
    F = Tsallis(Fraction(3), Fraction(alpha))
    data = F, [Fraction(k, 3) for k in (4, 3, -9)], [Fraction(k, 10) for k in (1, 2, 7)]
    values = []
    for number, digits in (Real, 40), (floating(80), 0), (Real, 90):
        with precision(digits or 90):
            G, u, q = convert(data, number)
            values.append(Real(G.conjugate(u, q)))
    with precision(90):
        assert values[0].ball.overlaps(values[2].ball)
        assert abs(values[0] - values[2]) < Real("1e-10")
        assert abs(values[1] - values[2]) < TINY


@pytest.mark.parametrize("alpha", [1, Fraction(1, 2), 3])
def test_alpha_outside_its_range_is_refused(alpha):
    with pytest.raises(InputError, match="1 < α ≤ 2"):
        Tsallis(1, alpha)
