"""What a third paper gets: each tool against a closed form, or against another route."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction as F
from itertools import product
from pathlib import Path

import pytest
from hypothesis import strategies as st

import verify
from verify import (
    About,
    InputError,
    R,
    binomial_tail,
    crossing_times,
    derivative,
    distributions,
    dot,
    drawn,
    exp,
    finite_horizon,
    gain_and_bias,
    hard_mdp,
    log,
    make_mdp,
    mdps,
    minus,
    nearby,
    norm,
    optimal,
    policies,
    precision,
    simulated,
    soft_backup,
    soft_evaluate,
    soft_optimal,
    softmax_pg,
    state_vectors,
    tables,
    total_variation,
)
from verify.arithmetic import Evidence, convert, floating
from verify.mdp.examples import running_example
from verify.mdp.model import uniform_policy
from verify.search.draws import sample
from verify.solvers.optimal import least_visitation

EXAMPLE = running_example()
TYPES = pytest.mark.parametrize("number", [F, R, float, floating(30)])


@pytest.fixture(autouse=True)
def _digits():
    with precision(50):
        yield


def close(found, wanted):
    return [*map(float, found)] == pytest.approx([*map(float, wanted)], abs=1e-12)


def test_every_public_name_exists_and_is_documented():
    manual = (Path(__file__).parents[2] / "book" / "manual" / "api.md").read_text("utf-8")
    documented = set(re.findall(r"(?:`~verify\.|:: )(\w+)", manual))
    assert all(getattr(verify, name) for name in verify.__all__)
    assert set(verify.__all__) <= documented


def test_importing_the_package_imports_no_library():
    code = "import sys, verify; print({'flint', 'hypothesis', 'numpy', 'z3'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_dense_transitions():
    assert EXAMPLE.P[1] == ((0, F(1, 2), F(1, 2)), (F(3, 4), F(1, 4), 0))
    assert EXAMPLE.transitions(uniform_policy(EXAMPLE))[2] == (F(1, 4), 0, F(3, 4))
    with pytest.raises(InputError, match="the policy has"):
        EXAMPLE.evaluate(((1, 0), (1, 0)))


@TYPES
def test_the_soft_optimum_of_a_bandit(number):
    M = convert(make_mdp([[[1], [1]]], [[1, 0]], "9/10"), number)
    found = soft_optimal(M, number(F(1, 2)))
    assert close(found.V, [5 * log(1 + exp(2))]) and close(found.pi[0][1:], [1 / (1 + exp(2))])


@pytest.mark.parametrize("tau", [R(1, 10**9), R(1, 3), R(10**6)])
@pytest.mark.parametrize("gamma", [F(0), F(9, 10), 1 - F(1, 10**9)])
def test_the_soft_optimum_is_enclosed_and_attained(tau, gamma):
    M = convert(replace(EXAMPLE, gamma=gamma), R)
    found = soft_optimal(M, tau)
    with precision(120):
        finer = soft_optimal(M, tau)
        assert norm(minus(soft_evaluate(M, finer.pi, tau).V, finer.V)) < R(1, 10**50)
        assert norm(minus(soft_backup(M, finer.V, tau), finer.V)) < R(1, 10**50)
    for v, fine, hard in zip(found.V, finer.V, optimal(M).V):
        assert v.ball.contains(fine.ball) and v.ball.rel_accuracy_bits() > 100
        assert fine - hard <= tau * log(2) / (1 - M.gamma) and (fine < hard).truth is not True


@TYPES
def test_finite_horizon_values(number):
    M = convert(EXAMPLE, number)
    best = finite_horizon(M, 2)
    assert close(best.V[0], [F(19, 10), 1.1, F(11, 20)]) and close(best.V[2], [0, 0, 0])
    assert close(finite_horizon(M, 2, best.pi).V[0], best.V[0])
    earned = sum(best.d[h][s] * dot(best.pi[h][s], M.r[s]) for h in range(2) for s in range(3))
    assert close([earned], [dot(M.mu, best.V[0])])
    pi = uniform_policy(M)
    assert close(finite_horizon(M, 320, pi, gamma=M.gamma).V[0], M.evaluate(pi).V)


@TYPES
def test_gain_and_bias_of_a_periodic_chain_with_two_classes(number):
    P = [[[0, "1/2", 0, "1/2"]], [[0, 0, 1, 0]], [[0, 1, 0, 0]], [[0, 0, 0, 1]]]
    M = convert(make_mdp(P, [0, 1, 0, 2], "1/2"), number)
    found = gain_and_bias(M, uniform_policy(M))
    assert close(found.gain, [1.25, 0.5, 0.5, 2]) and close(found.bias, [-1.125, 0.25, -0.25, 0])


def test_gain_and_bias_are_the_first_terms_of_the_discounted_value():
    gamma = 1 - F(1, 10**30)
    for M in sample(mdps(kinds=("deterministic",)), 15, 0):
        pi = uniform_policy(M)
        found, V = gain_and_bias(M, pi), replace(M, gamma=gamma).evaluate(pi).V
        assert close([v - g / (1 - gamma) for v, g in zip(V, found.gain)], found.bias)


def test_the_optimal_value_has_the_visitation_for_its_gradient():
    M = convert(EXAMPLE, R)
    found = verify.gradient(lambda r: dot(M.mu, optimal(replace(M, r=r)).V), M.r)
    assert found == verify.scaled(10, optimal(M).evaluation.visitation)
    with pytest.raises(InputError, match="no certified derivative"):
        derivative(lambda tau: soft_optimal(M, tau).V, 1)


def test_the_least_visitation():
    corners = product([(1, 0), (0, 1)], repeat=3)
    assert least_visitation(EXAMPLE) == min(min(EXAMPLE.evaluate(pi).d) for pi in corners)


@TYPES
def test_a_binomial_tail(number):
    assert close(
        [binomial_tail(4, number(F(1, 4)), k) for k in (-1, 3, F(5, 2), 5)],
        [1, 13 / 256, 13 / 256, 0],
    )


def test_a_long_binomial_tail_encloses_the_exact_one(monkeypatch):
    enclosed = {k: binomial_tail(600, R(1, 3), k) for k in (1, 150, 200, 201, 400, 600)}
    monkeypatch.setattr("verify.arithmetic.tails.EXACT_TRIALS", 600)
    for k, tail in enclosed.items():
        assert tail.ball.contains(binomial_tail(600, R(1, 3), k).value)
        assert tail.ball.rel_accuracy_bits() > 130
    assert abs(binomial_tail(10**6 + 1, R(1, 2), 500_001) - R(1, 2)) < R(1, 10**35)
    assert derivative(lambda p: binomial_tail(2, p, 2), R(1, 3)) == R(2, 3)


def test_a_simulated_probability():
    def heads(rng):
        return rng.random() < 0.25

    found = simulated(heads, 20_000)
    assert found.evidence is Evidence.STATISTICAL and R(1, 5) < found < R(3, 10)
    assert (found == R(1, 4)).truth is None and repr(found) == repr(simulated(heads, 20_000))
    assert simulated(lambda rng: exp(1) < exp(1), 100).ball.contains(R.between(0, 1).ball.mid())
    with pytest.raises(InputError, match="bool or a comparison"):
        simulated(lambda rng: rng.random(), 1)


def test_symbols_are_drawn_in_order():
    given = drawn(
        M=mdps(),
        pi=policies,
        v=state_vectors,
        x=tables,
        N=lambda M: nearby(M, within="1/10", rewards=(-1, 1)),
    )
    assert isinstance(given, About)
    instances = sample(given.on(EXAMPLE), 20, 0)
    for x in instances:
        assert (
            len(x["v"]) == 3
            and norm(x["x"], "inf") <= 1
            and norm(minus(x["N"].r, EXAMPLE.r), "inf") <= F(1, 5)
        )
        for s, a in EXAMPLE.pairs:
            row = x["N"].P[s][a]
            assert sum(row) == 1 and total_variation(row, EXAMPLE.P[s][a]) <= F(1, 10)
    assert any(x["N"].P != EXAMPLE.P for x in instances)
    assert all(
        len(x["p"]) == x["size"]
        for x in sample(drawn(size=st.integers(1, 4), p=distributions), 9, 0)
    )
    with pytest.raises(InputError, match="cannot draw pi"):
        sample(drawn(pi=policies), 1, 0)


def test_crossing_times_agree_with_plain_iteration():
    M = hard_mdp("0.96", 3, "1/10", m=5)
    found = crossing_times(convert(M, R), 1, "steps")
    rough = convert(M, float)
    first = next(x.t for x in softmax_pg(rough, 1.0) if x.evaluation.V[3] >= rough.tau[3])
    assert found.primary[3] == first and found.primary[3].evidence is Evidence.ESTIMATE


def test_compiled_code_runs_where_numba_can_keep_no_cache():
    code = "from verify.solvers.crossings.field import _log_add; print(_log_add(0.0, -1e9))"
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    done = subprocess.check_output([sys.executable, "-c", code], env=os.environ | nowhere)
    assert float(done) == 0
