"""The KL-regularised optimum, against closed forms and an independent primal solution."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest

from verify import least_visitation
from verify.arithmetic import InputError, R, Real, convert, dot, floating, log, precision
from verify.mdp.examples import running_example
from verify.mdp.generators import mdps
from verify.mdp.model import dense
from verify.papers.reps.instances.mdps import regular_mdps
from verify.search.draws import sample
from verify.solvers.optimal import deterministic_policy, optimal
from verify.solvers.reps import (
    KL,
    advantage,
    candidate,
    dual,
    enclose,
    flat,
    gradient,
    optimum,
    policy,
    policy_value,
)

ETAS = [Fraction(1, 10**24), Fraction(3), Fraction(10**24)]
NEAR_ONE = 1 - Fraction(1, 10**12)
fine = floating(150)


def close(x, y, digits=48):
    return abs(fine(x) - fine(y)) <= abs(fine(y)) / 10**digits


@pytest.mark.parametrize("eta", ETAS)
@pytest.mark.parametrize("gamma", [Fraction(0), Fraction(1, 2), NEAR_ONE])
def test_one_state_gives_the_gibbs_distribution(gamma, eta):
    r, q = [Fraction(-2), Fraction(1, 3), Fraction(1, 3)], [Fraction(k, 6) for k in (1, 2, 3)]
    found = optimum(dense(gamma, [[[1]] * 3], [r], q=[q]), KL(eta))
    context = fine(0).context
    weights = [fine(y) * context.exp(fine(eta * x)) for x, y in zip(r, q)]
    level = context.log(sum(weights)) / fine(eta)
    assert close(found.objective, level + fine(1 / eta))
    assert abs(fine(found.objective) - level - fine(1 / eta)) <= found.radius
    assert close(found.v[0], level / fine(1 - gamma))
    assert all(close(p, w / sum(weights)) for p, w in zip(found.pi[0], weights))


def test_a_state_of_astronomically_small_visitation_is_still_balanced():
    # With r = 0 on the way out, λ(out) = q exp(η(γv₁ − v₀)) and λ(back) = γ λ(out).
    gamma, eta = Fraction(1, 2), Fraction(10**24)
    M = dense(gamma, [[[1, 0], [0, 1]], [[1, 0]]], [[1, 0], [0]], mu=[1, 0])
    found = optimum(M, KL(eta))
    context = fine(0).context
    v0 = (1 - context.log(3) / fine(eta)) * 2
    assert close(found.v[0], v0)
    assert close(found.v[1], v0 + context.log(2) / fine(eta * (1 + gamma)))
    assert 0 < found.lam[1][0] < fine(10) ** -(10**23)
    assert close(found.lam[1][0], found.lam[0][1] / 2)


@pytest.mark.parametrize("eta", [Fraction(1, 10), Fraction(5)])
@pytest.mark.parametrize("M", [running_example(), *sample(mdps(states=(2, 5)), 3, seed=1)])
def test_agrees_with_a_conic_solver_on_the_primal(M, eta):
    import cvxpy

    M = replace(M, gamma=Fraction(9, 10), mu=(Fraction(1, M.S),) * M.S)
    M = replace(M, q=tuple((Fraction(1, len(M.pairs)),) * n for n in M.shape))
    E = np.zeros((M.S, len(M.pairs)))
    for i, (s, a) in enumerate(M.pairs):
        E[s, i] = 1
        for t, p in M.successors[s][a]:
            E[t, i] -= 0.9 * float(p)
    r, q = np.array(flat(M.r), float), np.array(flat(M.q), float)
    lam = cvxpy.Variable(len(r))
    objective = r @ lam - cvxpy.sum(cvxpy.rel_entr(lam, q) - lam) / float(eta)
    value = cvxpy.Problem(cvxpy.Maximize(objective), [E @ lam == 0.1 / M.S]).solve()
    found = optimum(M, KL(eta))
    assert float(found.objective) == pytest.approx(value, abs=1e-5)
    assert np.array(flat(found.lam), float) == pytest.approx(lam.value, abs=1e-3)


@pytest.mark.parametrize("eta", ETAS)
def test_the_gap_closes_on_generated_mdps(eta):
    for M in sample(mdps(states=(1, 5)), 20, seed=0):
        found = optimum(M, KL(eta), digits=90)
        rounded, F = convert((M, KL(eta)), fine)
        gap = dual(rounded, F, convert(found.v, fine)) - policy_value(
            rounded, F, policy(rounded, convert(found.pi, fine))
        )
        assert 0 <= found.gap < fine(10) ** -89
        assert abs(gap) < fine(10) ** -40


@pytest.mark.parametrize("gamma", [Fraction(9, 10), NEAR_ONE])
def test_a_huge_eta_gives_the_unregularised_optimum(gamma):
    M = replace(running_example(), gamma=gamma)
    best, found = optimal(M), optimum(M, KL(10**24))
    assert close(found.objective, (1 - gamma) * dot(M.mu, best.V), digits=22)
    assert [row.index(max(row)) for row in found.pi] == list(best.actions)


def test_an_unreachable_state_has_no_mass_whatever_it_pays():
    M = dense("1/2", [[[1, 0], [1, 0]], [[0, 1], [1, 0]]], [[1, 1], [1000, 0]], mu=[1, 0])
    found = optimum(M, KL(1))
    assert found.lam[1] == (0, 0)
    assert close(found.objective, 2 - fine(0).context.log(2))
    assert close(sum(found.pi[1]), 1)


@pytest.mark.parametrize("eta", ETAS)
def test_enclosures_contain_a_far_more_accurate_answer(eta):
    for M in sample(regular_mdps(ragged=True), 8, seed=2):
        rough, exact = enclose(M, KL(eta), 20), optimum(M, KL(eta), 300)
        with precision(400):
            for ball, x in zip([rough.value, *rough.v], [exact.objective, *exact.v]):
                assert ball.ball.overlaps(Real(x).ball)
                assert ball.ball.rad() < Real(abs(ball) + 1 + 1 / eta).ball / 10**4


def test_the_optimum_satisfies_the_normalisation():
    M, F = convert((running_example(), KL(Fraction(7))), floating(60))
    v = optimum(running_example(), KL(7), 60).v
    assert abs(F.level(flat(advantage(M, v)), flat(M.q))) < 1e-55
    assert all(map(close, flat(advantage(M, v)), F.slope(flat(candidate(M, F, v)), flat(M.q))))
    assert max(map(abs, gradient(M, F, v))) < 1e-55


@pytest.mark.parametrize("number", [float, floating(), Real])
def test_the_dual_of_two_swapping_states_in_each_number_type(number):
    M, F = convert((dense("1/2", [[[0, 1]], [[1, 0]]], [[0], [0]]), KL(Fraction(2))), number)
    v = [number(1), number(-1)]
    assert float(dual(M, F, v)) == pytest.approx((1 + np.log(np.cosh(3))) / 2)
    assert float(gradient(M, F, v)[0]) == pytest.approx(0.75 * np.tanh(3))


@pytest.mark.parametrize("top", [R(1, 1000), R(1, 2), R(1)])
def test_the_entropy_of_an_enclosure_around_zero_contains_every_value(top):
    F, q = KL(R(1)), [R(1, 2)]
    enclosure = F.value([Real.between(-top, top)], q)
    for x in (top * k / 10 for k in range(1, 11)):
        assert enclosure.ball.contains((x * log(x / q[0]) - x).ball)


def test_rho_is_the_least_visitation_of_any_deterministic_policy():
    for M in sample(mdps(), 25, seed=3):
        choices = product(*map(range, M.shape))
        assert least_visitation(M) == min(
            min(M.evaluate(deterministic_policy(M, a)).d) for a in choices
        )


def test_bad_input_is_named():
    with pytest.raises(InputError, match="η > 0"):
        optimum(running_example(), KL(0))
    with pytest.raises(InputError, match="state 0, action 1"):
        optimum(dense("1/2", [[[1], [1]]], [[0, 1]], q=[[1, 0]]), KL(1))


def test_the_callers_precision_is_left_alone():
    before = mpmath.mp.dps
    assert optimum(running_example(), KL(1), 80).objective.context.dps == 80
    assert mpmath.mp.dps == before
