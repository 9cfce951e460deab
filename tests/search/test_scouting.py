"""Lanes make a search faster, and never decide it."""

from dataclasses import replace
from fractions import Fraction as F
from random import Random

import numpy as np
import pytest
from hypothesis import strategies as st

from verify import (
    Budget,
    Claim,
    R,
    check,
    drawn,
    exp,
    logits,
    make_mdp,
    maximum,
    mdps,
    nearby,
    optimal,
    policies,
    rationals,
    soft_optimal,
    softmax,
)
from verify.arithmetic import Real, convert
from verify.arithmetic.lanes import Round, running
from verify.logic import any_of, assume, cases, implies, real, theorem
from verify.report.results import account
from verify.search.hypothesis_internals import drawing
from verify.search.scouting.layout import Layout
from verify.search.scouting.rounds import LaneSource, surveyed
from verify.search.search import generator_of
from verify.search.tape import Source, Style

XYZ = drawn(**dict.fromkeys("xyz", rationals(0, 1)))
LIGHT = Budget(examples=30)


def stated(body, given=XYZ, **fields):
    return Claim(id="demo", statement="demo", given=given, conclusions=body, **fields)


def peak(x, y, z):
    return 1 / (1 + abs(x - R("0.37")) + abs(y - x / 2) + abs(z - y / 2))


@pytest.mark.parametrize("seed", range(4))
def test_a_lane_and_its_exact_instance_have_the_same_values(seed):
    def values(M, N, theta):
        e = N.evaluate(softmax(theta))
        return [optimal(M).V[0], e.d[-1], e.A[0][0], soft_optimal(M, R(1, 2)).V[-1]]

    models = mdps(states=(2, 10), gamma=rationals("0.1", "0.9"))
    strategy = generator_of(drawn(M=models, N=nearby, theta=logits), Budget())
    surveyed(strategy, survey := LaneSource(Random(seed), Style(), None))
    layout = Layout(survey.tape, survey.laned, Random(0))
    places = layout.fresh(np.random.default_rng(seed), np.zeros(4, int))
    floats = layout.values(np.arange(len(places))[:, None], places)
    source = LaneSource.of(survey.tape, layout.keys, np.hstack([floats, floats]))
    with running(round := Round(4, 0, 10**7)), drawing(strategy, source) as instance:
        found = np.array([x.value[:4] for x in values(**convert(instance, Real))])
    assert round.alive.all()
    for lane, column in zip(found.T, places.T):
        changes = dict(zip(layout.keys, column.tolist()))
        with drawing(strategy, Source(Random(0), Style(simplest=True), survey.tape, changes)) as x:
            # An exact distribution is rounded to short decimals.
            assert lane == pytest.approx([*map(float, values(**convert(x, Real)))], 0.01, 0.01)


def test_a_true_claim_gets_a_hundred_thousand_evaluations_and_few_are_exact():
    def bounded(M, pi):
        yield [v <= best for v, best in zip(M.evaluate(pi).V, optimal(M).V)]

    result = check(claim := stated(bounded, drawn(M=mdps(), pi=policies)))
    assert (result.verdict, result.path, result.to_json()["path"]) == ("holds", "lanes", "lanes")
    assert result.lanes >= 100_000
    assert result.instances <= result.evaluations - result.lanes < 1000
    assert f"{result.lanes} of them in lanes" in " ".join(account(claim, result, ""))


def test_a_body_that_cannot_run_in_lanes_gets_the_same_verdict_and_says_why():
    def hashing(x, y, z):
        yield peak(*{x: (x, y, z)}[x]) <= R("0.99")

    result = check(claim := stated(hashing))
    assert (result.verdict, result.path, result.lanes) == ("refuted", "exact", 0)
    assert "Not in lanes: TypeError at test_scouting.py" in " ".join(account(claim, result, ""))


@pytest.mark.parametrize(
    "body",
    [
        lambda x, y, z: peak(x, y, z) * exp(1000 + x) <= R("0.99") * exp(1000 + x),
        lambda x, y, z: (peak(x, y, z) + 10**30) - 10**30 <= R("0.99"),
        lambda x, y, z: peak(x, y, z) <= (R("0.99") if type(x) is Real else 20),
    ],
    ids=["overflow", "rounding", "another branch"],
)
def test_what_floats_cannot_see_is_found_exactly(body):
    assert check(stated(body)).verdict == "refuted"


@pytest.mark.parametrize("ends", [(10**400, 10**401), (0, F(1, 10**600))])
def test_a_range_that_floats_cannot_hold_is_searched_exactly(ends):
    result = check(stated(lambda x: x <= ends[1], drawn(x=rationals(*ends))), LIGHT)
    assert (result.verdict, result.path) == ("holds", "exact")


def test_what_only_floats_see_refutes_nothing():
    result = check(stated(lambda x, y: x * y <= (1 if type(x) is Real else 0)), LIGHT)
    assert (result.verdict, result.path) == ("holds", "lanes")


@pytest.mark.parametrize(
    "given",
    [
        drawn(x=rationals(0, 1), y=lambda x: rationals(0, x), z=lambda y: rationals(0, y)),
        drawn(**dict.fromkeys("xyz", st.fractions(0, 1))),
        drawn(**dict.fromkeys("xyz", st.integers(0, 999).map(lambda k: F(k, 999)))),
        drawn(**dict.fromkeys("xyz", st.floats(0, 1).map(F))),
        XYZ.map(lambda v: {**v, "x": make_mdp([[[1]]], [[v["x"]]], "0.5").r[0][0]}),
    ],
    ids=["a range that depends on a draw", "fractions", "integers", "floats", "make_mdp"],
)
def test_generators_that_run_in_lanes(given):
    claim = stated(lambda x, y, z, c=1: peak(x, y, z) <= c, given)
    assert check(claim, LIGHT).path == "lanes"
    assert check(replace(claim, constants={"c": F("0.995")}), LIGHT).verdict == "refuted"


def test_a_formula_runs_in_lanes_through_its_connectives():
    x, y, z = map(real, "xyz")

    @theorem("demo.formula")
    def formula(c=1):
        yield assume(0 < x, x < y, y <= 1, 0 <= z, z <= 1)
        near = 1 / (1 + abs(y - R("0.74")) + abs(x - y / 2) + abs(z - x / 2))
        yield implies(z < y, any_of(cases(x < z, 0, near) <= c, x > 2))

    result = check(formula, LIGHT)
    assert (result.verdict, result.path) == ("holds", "lanes")
    assert float(result.slack.value) > 0.995
    assert check(replace(formula, constants={"c": F("0.995")}), LIGHT).verdict == "refuted"


def test_a_summit_whose_draws_all_lie_at_their_ends_is_climbed_from():
    shares = st.integers(1, 10**6).map(lambda k: F(k, 10**6))
    claim = stated(lambda x: x * x <= 2, drawn(x=shares))
    assert check(claim).verdict == "holds"


def test_a_small_effort_is_spent_exactly():
    result = check(stated(lambda x, y, z: peak(x, y, z) <= 1, effort=0.02))
    assert (result.path, result.obstacle) == ("exact", "")
    assert result.evaluations < 300


def test_a_witness_keeps_no_state_or_action_that_it_does_not_need():
    def sweeps(M):
        v = [R(0)] * M.S
        for _ in range(min(M.S, 5)):
            v = [maximum(row) for row in M.backup(v)]
        yield [M.gamma**M.S * (1 - M.gamma) * best <= x for x, best in zip(v, optimal(M).V)]

    models = mdps(states=(1, 9), actions=(1, 3), rewards=(0, 1), kinds=["deterministic"])
    rewards = check(stated(sweeps, drawn(M=models))).witness.instance["M"]["r"]
    assert [len(row) for row in rewards] == [1] * 6


def test_a_witness_does_not_sit_on_a_tie_and_shows_its_constants():
    def misled(x, y, z, c=2):
        chosen = 0 if x >= y else 1
        yield R(1 - chosen) <= c * maximum(x, 1 - y)

    result = check(claim := stated(misled, constants={"c": F(3, 2)}))
    assert F(result.witness.instance["x"]) > F(result.witness.instance["y"])
    assert "  with c = 3/2" in account(claim, result, "")


def test_a_search_that_found_no_ratio_runs_again(monkeypatch):
    def lanes():
        flat, tight = stated(lambda x: 0 * x <= 1), stated(lambda x, y: 2 * x * y <= x * x + y * y)
        return [check(claim, LIGHT).lanes for claim in (flat, tight)]

    flat, tight = lanes()
    monkeypatch.setattr("verify.search.scouting.Scout.is_lost", False)
    flat_once, tight_once = lanes()
    assert flat > 1.3 * flat_once and tight == tight_once
