"""What the readings and the witnesses of the REPS claims assert in prose."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import inf

import pytest

from verify import precision
from verify.arithmetic import R, Real, convert, norm
from verify.logic.evaluation import Valuation
from verify.mdp.model import dense, uniform_policy
from verify.papers.reps.instances import conjugate_pairs as pairs
from verify.papers.reps.lemma04_gradient_to_policy import lemma4
from verify.papers.reps.lemma19_sgd_rate import many_states
from verify.papers.reps.lemma21_tsallis_gradient_to_policy import lemma21
from verify.papers.reps.theory import tsallis
from verify.papers.reps.theory.kl_facts import dual_radius
from verify.solvers.reps import KL, dual, enclose, gradient
from verify.solvers.reps.sgd import Schedule, projected_sgd


def absorbing(S):
    P = [[[int(s == t) for t in range(S)]] for s in range(S)]
    return convert(dense("1/100", P, [[s % 2] for s in range(S)]), Real)


def test_lemmas_4_and_21_need_bounded_rewards():
    M = dense("1/2", [[[1, 0], [0, 1]], [[0, 1], [0, 1]]], [[900, 1000], [0, 0]])
    for r, holds in (M.r, False), (convert(M.r, lambda x: Fraction(x, 1000)), True):
        scaled, v = convert(replace(M, r=r), Real), (R(0), R(0))
        (_, kl, _), *_ = lemma4.conclusions(M=scaled, eta=R(1), v=v)
        rest = {"alpha": R(2), "otherwise": uniform_policy(scaled)}
        (_, tsallis, _), *_ = lemma21.conclusions(M=scaled, eta=R(1), v=v, **rest)
        assert (kl.truth, tsallis.truth) == (holds, holds)


def test_no_shift_rescues_lemma_22_beyond_alpha_2():
    M = convert(dense("1/2", [[[1, 0]], [[0, 1]]], [[0], [0]], mu=["0.99", "0.01"]), Real)
    eta, alpha = R(1, 10), R(6)
    # Both states absorb, so λ* = μ, and (46) gives each price by itself.
    low, high = (
        (1 - alpha * (mass / q) ** (alpha - 1)) / (eta * (alpha - 1) * (1 - M.gamma))
        for mass, (q,) in zip(M.mu, M.q)
    )
    symbols = tsallis.eta, tsallis.alpha, tsallis.beta, tsallis.gamma
    radius = Valuation(dict(zip(symbols, (eta, alpha, R(1, 2), M.gamma))), {}).value(tsallis.D)
    assert abs(high - low) > 2 * radius


def on_many_states(term, M, eta):
    symbols = many_states.S, many_states.eta, many_states.gamma, many_states.T
    return Valuation({}, dict(zip(symbols, (M.S, eta, M.gamma, 1)))).value(term)


def gap_within(M, eta, reach):
    return on_many_states(many_states.remaining(reach / 10), M, eta)


@pytest.mark.parametrize(("S", "eta"), [(2, 1), (6, 30)])
def test_the_closed_forms_on_many_states_match_the_solver(S, eta):
    M, eta, origin = absorbing(S), R(eta), [R(0)] * S
    gap = dual(M, KL(eta), origin) - enclose(M, KL(eta)).value
    tangent = gap - norm(gradient(M, KL(eta), origin), inf) / 3
    assert float(gap_within(M, eta, R(1, 3))) == pytest.approx(float(tangent))
    assert float(on_many_states(many_states.D, M, eta)) == pytest.approx(float(dual_radius(M, eta)))


def test_a_run_on_many_states_keeps_the_gap_that_is_predicted():
    M, eta, steps = absorbing(6), R(2), 300
    schedule = Schedule(M, eta, dual_radius(M, eta), R(1, 10))
    *_, last = islice(projected_sgd(schedule, 0, float), steps)
    average = [R(Fraction(x)) for x in last.average]
    reach = 5 * sum(schedule.tau(t) for t in range(1, steps + 1))
    assert norm(average, 1) <= reach
    floor = gap_within(M, eta, norm(average, 1))
    assert 0 < floor <= dual(M, KL(eta), average) - enclose(M, KL(eta)).value


@pytest.mark.parametrize("distance", ["1e-6", 1, 10**4])
def test_the_mean_point_has_the_slope_of_the_chord(distance):
    F, D = pairs.Entropy(R(1), (R(1, 3), R(2, 3))), pairs.Simplex(2)
    u, w = (R(distance), R(0)), (R(0), R(0))
    with precision(50):
        t = pairs.mean_point(F, D, u, w, 1)
        rise = KL(F.eta).conjugate(u, F.q) - KL(F.eta).conjugate(w, F.q)
        assert abs(pairs.best_point(F, D, (t * u[0], 0))[0] - rise / u[0]) < R("1e-30")
