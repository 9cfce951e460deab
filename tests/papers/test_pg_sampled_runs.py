"""A formula about a whole run means on the flow what it says, and no difference cancels."""

from dataclasses import replace
from fractions import Fraction

import pytest

from verify.arithmetic import DIGITS, InputError, R, Real, Undecided, convert, precision
from verify.claims.evaluation import judge
from verify.logic import between, exists, forall, implies
from verify.logic.evaluation import Valuation
from verify.logic.quantifiers import is_sampled
from verify.papers.pg.instances import binds
from verify.papers.pg.instances.binds import measure
from verify.papers.pg.instances.runs import FIXED, trajectory
from verify.papers.pg.model import times
from verify.papers.pg.model.symbols import (
    H,
    Q,
    V,
    a0,
    a1,
    a2,
    bar,
    d,
    gamma,
    pi,
    s,
    t,
    tau,
)
from verify.papers.pg.model.times import D, T, finish, finish_bar, handover, time
from verify.solvers.crossings.events import Level, crossing
from verify.sources import find

RUN = FIXED["low γ"]


@pytest.fixture(autouse=True)
def _digits():
    with precision(DIGITS):
        yield


def on_run(x, **values):
    return measure(x, **RUN, **values)


def checks(x, bind=binds.flow):
    return [c for c, _ in Valuation(bind(**convert(RUN, Real)), {}).checks(x)]


def test_a_short_wait_after_a_long_time_is_seen():
    with pytest.raises(Undecided):
        bool(on_run(finish(4)) > on_run(T(4)))
    assert on_run(finish(4) > T(4))
    assert on_run(finish(4) <= T(4) + D)
    assert not on_run(finish(4) <= T(4) + 1)
    wait = trajectory(**RUN).gap(crossing(4), crossing(4, Level.HIGH))
    assert on_run(finish(4) - T(4)).fraction() == wait.fraction()


def test_a_quantifier_ranges_over_exactly_the_samples_between_its_ends():
    run = trajectory(**RUN)
    two, three = (run.samples.index(run.at(crossing(s))) for s in (2, 3))
    for condition, samples in (
        (t < T(3), run.before(crossing(3))),
        (t + 1 <= T(3), run.before(crossing(3))),
        (t <= T(3), run.samples[: three + 1]),
        (between(T(2), t, T(3)), run.samples[two : three + 1]),
        ((T(2) < t) & (t < T(3)), run.samples[two + 1 : three]),
    ):
        found = checks(forall(t, condition, d(t, 3) > 0))
        assert [c.lhs.fraction() for c in found] == [x.d[3].fraction() for x in samples]


def test_gaps_far_below_the_error_have_their_sign():
    early = [0 <= t, t < T(2)]
    assert on_run(forall(t, early, Q(t, 4, a0) > Q(t, 4, a2)))
    assert on_run(forall(t, early, V(t, bar(2)) < gamma * tau(2)))
    assert not on_run(forall(t, early, Q(t, 4, a0) <= Q(t, 4, a2)))
    assert on_run(forall(t, t < T(2), pi(t + 1, 2, a1) > pi(t, 2, a1)))


@pytest.mark.parametrize("row", [1, 2, 3, 4, -1, -3])
def test_a_step_from_a_sample_is_the_step_of_the_solver(row):
    (stepped,) = checks(forall(t, t == 1, pi(t + 1, row, a1) - pi(t, row, a1) >= 0))
    with precision(6 * DIGITS):
        true = Valuation(binds.iterates(**convert(RUN, Real)), {})
        change = true.value(pi(2, row, a1) - pi(1, row, a1))
        assert abs(stepped.lhs - change) <= abs(change) / 10**10 + R("1e-200")


def test_the_sign_at_an_event_is_left_out_only_on_request():
    crossed = forall(t, t >= T(3), V(t, 3) >= tau(3))
    with pytest.raises(Undecided):
        on_run(crossed)
    kept = checks(crossed, binds.off_events)
    assert all(kept)
    assert len(kept) == len(checks(crossed)) - 1
    assert not all(checks(forall(t, t >= T(3), V(t, 3) <= tau(3)), binds.off_events))


def test_a_witness_that_no_sample_shows_is_not_denied():
    assert on_run(exists(t, t >= 0, V(t, 3) > R(1, 2)))
    with pytest.raises(Undecided):
        on_run(exists(t, t >= 0, V(t, 3) > 1))
    assert not on_run(exists(times.some_ref, times.some_ref >= 0, V(times.some_ref, 3) > 1))


def test_each_named_time_meets_its_definition_on_the_samples():
    ends = [(T(3), 0), (handover(4), 0), (finish_bar(2), 0), (times.t_prime, 0)]
    for when, start in [*ends, (times.t_ref(3), handover(3)), (times.t_tran(3), handover(3))]:
        variable, condition = when.args[0].at(when.args[1:]).args
        before = checks(forall(variable, variable >= start, variable < when, ~condition))
        assert all(before), when
        after = checks(forall(variable, variable > when, condition), binds.off_events)
        assert after[0], when


@pytest.mark.parametrize(
    "term", [time(3, R(1, 3)), T(9), V(T(3) - 1, 3), V(7, 3)], ids=["level", "row", "back", "far"]
)
def test_what_the_flow_does_not_follow_is_refused(term):
    with pytest.raises(InputError, match="flow"):
        on_run(term)


def test_only_a_bounded_range_of_integers_is_not_sampled():
    assert not is_sampled(forall(s, between(1, s, H), tau(s) > 0))
    assert is_sampled(implies(H > 1, forall(t, t >= 0, V(t, 1) <= 1)))


def test_two_reciprocals_are_told_apart_within_the_error_of_each():
    M = replace(FIXED["close levels"]["M"], H=4, N=17 * 10**24, m=8 * 10**16, n1=10**12)
    run = {"M": replace(M, n2=64 * 10**16), "eta": Fraction("2.5e-16"), "s": 3}
    assert judge(find("pg.lemma7.step7"), run, DIGITS).status == "true"
