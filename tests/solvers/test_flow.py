"""The flow and direct iteration on the hard MDP, against each other and against mpmath."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import strategies as st

from verify.arithmetic import Evidence, R, convert, floating, precision
from verify.arithmetic.strategies import rationals
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1, a2, bar
from verify.papers.pg.instances.runs import FIXED
from verify.papers.pg.regime import instance, regimes, unmet
from verify.search.draws import sample
from verify.solvers.crossings import field
from verify.solvers.crossings.arc import StepTooLarge
from verify.solvers.crossings.events import (
    C_REF,
    CONVERGED,
    START,
    Level,
    crossing,
    handover,
    lead,
    named_events,
    t_ref,
    t_tran,
)
from verify.solvers.crossings.flow import follow
from verify.solvers.crossings.times import iterate
from verify.solvers.crossings.watch import Watch
from verify.solvers.optimal import optimal
from verify.solvers.policy_gradient import gradient, natural_pg, softmax_pg, softmax_policy

LIMIT = 50_000
SMALL = HardMDP(Fraction(97, 100), 4, 300, 8, 1, 64, Fraction(1, 6))


@st.composite
def small_runs(draw):
    """Instances whose steps move θ by 10⁻³ to 10⁻², so that most runs end within the limit."""
    H, m = draw(st.integers(3, 6)), draw(st.integers(1, 40))
    n1, n2 = draw(st.integers(1, 3 * m)), draw(st.integers(1, 15 * m))
    gamma, c_p = draw(rationals("0.85", "0.999")), draw(rationals(0, 2, open_low=True))
    M = HardMDP(gamma, H, 0, m, n1, n2, c_p)
    M = replace(M, N=M.least_N * draw(st.integers(1, 5)))
    return M, draw(rationals("0.002", "0.02")) * M.N / (1 + m)


def compare(M, eta):
    """Every time and every gap that iteration finds must lie within the flow's error."""
    found, run = iterate(M, eta, named_events(M.H), LIMIT), follow(M, eta)
    exact = {e: t for e, t in found.items() if t is not None}
    assert all(run.time(e).upper > LIMIT for e in found.keys() - exact.keys())
    assert len(exact) > 10
    # t_tran may come at the very end of a run, or never.
    events = [e for e in exact if e.kind != "tran" or run.reached(e)]
    for e in events:
        assert run.time(e).ball.contains(exact[e]), (e, exact[e], run.time(e))
    for a, b in pairwise(sorted(events, key=run.rank)):
        assert run.gap(a, b).ball.contains(exact[b] - exact[a]), (a, b)
    return run


@pytest.mark.parametrize(("M", "eta"), sample(small_runs(), 10, seed=0))
def test_the_flow_brackets_the_times_of_direct_iteration(M, eta):
    t = compare(M, eta).time(CONVERGED).ball
    assert t.rad() <= 1 + t.mid() / 50


@pytest.mark.parametrize(("M", "eta"), sample(small_runs(), 2, seed=1))
def test_over_a_million_steps_the_flow_is_right_to_the_step(M, eta):
    M = replace(M, H=3)
    eta *= follow(M, eta).time(crossing(3)).fraction() / 1_050_000
    events = [*map(crossing, (1, 2, 3)), handover(2), handover(3)]
    exact, run = iterate(M, eta, events, 10**7), follow(M, eta, events)
    assert exact[crossing(3)] > 10**6
    for event, t in exact.items():
        assert run.time(event).ball.contains(t)
        assert run.time(event).ball.rad() < 1


def test_near_its_largest_step_the_flow_admits_its_error():
    run = compare(SMALL, Fraction(1))
    assert run.time(CONVERGED).ball.rad() > 0


@pytest.mark.parametrize("eta", [3, 50, 10**6])
def test_the_flow_refuses_large_steps(eta):
    with pytest.raises(StepTooLarge):
        follow(SMALL, Fraction(eta))


@pytest.mark.parametrize("natural", [False, True])
def test_direct_iteration_finds_the_times_that_mpmath_does(natural):
    eta = Fraction(1, 100) if natural else Fraction(20)
    found = iterate(SMALL, eta, named_events(SMALL.H), 10**4, natural=natural)
    M, step = convert((SMALL, eta), floating(30))
    run = list(islice((natural_pg if natural else softmax_pg)(M, step), max(found.values()) + 1))

    def first(condition, start=0):
        return next(x.t for x in run[start:] if condition(x.evaluation))

    best = optimal(M).V
    assert found[CONVERGED] == first(lambda e: max(v - w for v, w in zip(best, e.V)) <= 0.15)
    assert found[lead(bar(1))] == first(lambda e: e.pi[bar(1)][a0] < 0.5)
    for row in (1, 2, 3, 4, -1, -2, -3, -4):
        for level in Level:
            threshold = level.of(M, abs(row))
            assert found[crossing(row, level)] == first(lambda e: e.V[row] >= threshold)  # noqa: B023
    start, c = found[handover(4)], M.p * C_REF
    assert found[t_ref(4)] == first(lambda e: c * e.pi[4][a0] <= e.pi[4][a1], start)
    assert found[t_tran(4)] == first(lambda e: e.pi[4][a2] >= e.pi[4][a0], start)


def test_direct_iteration_says_what_it_did_not_reach():
    found = iterate(SMALL, Fraction(1), [crossing(1), crossing(4)], 100)
    assert found[crossing(1)] < 100
    assert found[crossing(4)] is None


def table(M, logits):
    """θ by row, from logits along the chain."""
    theta = [(0,)] * len(M.shape)
    for s in range(1, M.H + 1):
        theta[s] = (0, logits[2 * s - 2], *([logits[2 * M.H + s - 3]] if s >= 3 else []))
        theta[bar(s)] = (0, logits[2 * s - 1])
    return theta


@pytest.mark.parametrize("spread", [0.01, 3, 60])
@pytest.mark.parametrize("run", sample(regimes(6, 60), 4, seed=0))
def test_the_field_is_the_mpmath_step(run, spread):
    """Each entry is compared on its own scale, however small; mpmath needs 250 digits for that."""
    M, eta = convert((run["M"], run["eta"]), number := floating(250))
    chain = field.chain_of(**run)
    logits = np.random.default_rng(M.H).normal(0, spread, len(field.origin(chain)))
    theta = [[number(x) for x in row] for row in table(M, logits)]
    g = gradient(M, M.evaluate(softmax_policy(theta)))
    v, scale, _ = field.step(chain, logits)
    for row, ours in zip(g, table(M, v)):
        size = max(map(abs, row))
        for exact, entry in zip(row, ours):
            step = number(entry) * number(scale).context.exp(scale) / eta
            assert abs(step - (exact - row[a0])) <= size * 1e-8


def test_samples_bracket_the_iterates_and_what_follows_from_them():
    eta = Fraction(1, 2)
    run = follow(SMALL, eta)
    M = convert(SMALL, float)
    iterates = list(islice(softmax_pg(M, float(eta)), int(float(run.time(crossing(3)))) + 5))
    estimated = [*run.before(crossing(3))[3:], run.at(crossing(3))]
    assert len(estimated) > 20

    def agrees(x, t):
        e, theta, after = iterates[t].evaluation, iterates[t].theta, iterates[t + 1].evaluation
        pairs = [
            (x.V, e.V),
            (x.d[1:], e.d[1:]),
            ([x.pi_change(3, a1)], [after.pi[3][a1] - e.pi[3][a1]]),
        ]
        for ours, theirs in (x.theta, theta), (x.pi, e.pi), (x.Q, e.Q), (x.A, e.A):
            pairs += zip(ours, theirs)
        pairs += zip(x.gradient, gradient(M, e))
        return all(
            abs(float(a) - b) <= float(a.ball.rad()) + 1e-13 for p in pairs for a, b in zip(*p)
        )

    for x in (*run.samples[:3], *estimated):
        candidates = range(round(float(x.t.lower)), round(float(x.t.upper)) + 1)
        assert any(agrees(x, t) for t in candidates), x.place


@pytest.fixture(scope="module")
def large():
    return follow(**instance("0.99", 5, 10**100))


def test_a_short_gap_between_vast_times_keeps_its_digits(large):
    with precision(50):
        gap = large.gap(crossing(5), crossing(5, Level.HIGH))
        assert large.time(crossing(5)) > 10**200
        assert gap < 10**9
        assert gap.ball.rad() < gap.ball.mid() / 10**6
        assert (gap + large.gap(crossing(5, Level.HIGH), crossing(5))).ball.contains(0)
        assert large.gap(crossing(bar(4), Level.GAMMA_TAU), crossing(4)) == 0


def test_a_tighter_tolerance_stays_within_the_estimate(large):
    closer = follow(**instance("0.99", 5, 10**100), tolerance=2e-11)
    for event in named_events(5):
        assert large.time(event).ball.contains(closer.time(event).ball.mid())


def test_samples_are_selected_by_event(large):
    before = large.before(crossing(3))
    rest = large.samples[len(before) :]
    assert [*before, *rest] == large.samples
    assert rest[0] is large.at(crossing(3))
    assert large.at(START).theta[3][a1].evidence is Evidence.EXACT
    assert all(x.excess[3] < 0 for x in before)
    assert all(x.excess[3] > 0 and x.since(crossing(3)) > 0 for x in rest[1:])
    assert 0 < large.before(crossing(3))[-1].dQ(5, a0, a2) < R("1e-100")


def test_fixed_and_drawn_instances_meet_assumption_28():
    for run in (*FIXED.values(), *sample(regimes(40, 1000), 50, seed=0)):
        assert not unmet(**run)
    assert unmet(SMALL, Fraction(1)) == [
        "0 < η < (1−γ)²/5",
        "c_b1/c_m ≤ 1/79776",
        "0 < c_p < 1/2016",
    ]


def test_an_event_is_not_mistaken_for_another_whose_margin_is_merely_small():
    # Here θ(5,a₂) − θ(5,a₀) is all but zero when a₁ takes the lead at 3̄, long before t_tran.
    M = HardMDP(
        Fraction(699981, 700000), 14, 293911578947369, 79776, 1, 638208, Fraction(19, 403200)
    )
    run = follow(M, Fraction(35017, 1225 * 10**12))
    assert run.gap(lead(bar(3)), t_tran(5)) > 10**20


def test_events_are_found_where_rounding_leaves_their_margins_flat(monkeypatch):
    run, margins = instance("0.99", 3, 10**100), Watch.margins
    usual = follow(**run)

    def stepped(*arguments):
        smooth = margins(*arguments)
        return np.where((smooth < 0) & (smooth > -1e-12), -1e-17, smooth)

    monkeypatch.setattr(Watch, "margins", stepped)
    rough = follow(**run)
    for s in (1, 2, 3):
        assert usual.time(crossing(s)).ball.contains(rough.time(crossing(s)).ball.mid())


@pytest.mark.parametrize("name", ["close levels", "high γ"])
def test_samples_tell_apart_levels_that_are_closer_than_the_flows_error(name):
    run = follow(**FIXED[name])
    for s in (1, 2):
        assert all(x.excess[s] < 0 for x in run.before(crossing(s)))
        assert all(x.excess[s] > 0 for x in run.samples[len(run.before(crossing(s))) + 1 :])


def test_samples_at_a_buffers_levels_contain_the_iterate():
    eta = Fraction(1, 2)
    events = [crossing(row, level) for row in (1, 2, bar(1), bar(2)) for level in Level]
    run, times = follow(SMALL, eta), iterate(SMALL, eta, events, LIMIT)
    steps = list(islice(softmax_pg(convert(SMALL, float), float(eta)), max(times.values()) + 1))
    assert len(times) > 15
    for event, t in times.items():
        theta = steps[t].theta[s := abs(event.row)]
        assert run.at(event).logits[s][a1].ball.contains(theta[a1] - theta[a0]), event
