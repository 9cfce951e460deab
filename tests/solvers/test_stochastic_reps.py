"""The sampler, the plug-in estimates and projected SGD, and the definitions that stand for them."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice

import mpmath
import numpy as np
import pytest
from scipy import stats

from verify.arithmetic import InputError, R, Real, Undecided, convert, precision
from verify.claims.evaluation import judge
from verify.logic.evaluation import Valuation
from verify.mdp.examples import running_example
from verify.mdp.model import dense
from verify.modelling import failure_rate
from verify.papers.reps import corollary4_weights as weight_claims
from verify.papers.reps.instances import edges, sgd_runs
from verify.papers.reps.instances.parabolas import on_parabola
from verify.papers.reps.instances.simulation import estimated, first_time, solved
from verify.papers.reps.lemma09_biased_step import lemma9
from verify.papers.reps.lemma19_sgd_rate import run
from verify.papers.reps.theory import batches, v, with_kl
from verify.papers.reps.theory.kl_facts import dual_radius
from verify.solvers.accelerated import Geometry
from verify.solvers.reps import KL, candidate, dual, enclose, flat, gradient, optimum
from verify.solvers.reps.sampling import (
    Sampler,
    empirical,
    mean_gradient,
    sampled_gradient,
    transitions,
    weights,
)
from verify.solvers.reps.sgd import Schedule, SimpleSchedule, projected_sgd
from verify.theories.convex.instances import Box, listed

M = running_example()
ROUGH = convert(M, float)
V = [0.5, -1.0, 0.25]
DELTA = Fraction(1, 10)


@pytest.mark.parametrize("n", [10**4, 10**10, 2**40 + 1, 10**25, 10**200])
def test_counts_have_the_multinomial_law(n):
    batches = Sampler(M, seed=1).batches(n, 1000).tolist()
    assert {sum(counts) for counts in batches} == {n}
    means = [n * x.probability for x in transitions(M)]
    pearson = [float(sum((k - m) ** 2 / m for k, m in zip(counts, means))) for counts in batches]
    assert stats.kstest(pearson, stats.chi2(len(means) - 1).cdf).pvalue > 1e-3


def test_a_rare_pair_in_a_huge_batch_is_poisson():
    rare = Fraction(2, 10**30)
    counts = Sampler(edges.absorbing(rare, 0), seed=1).batches(10**30, 4000)[:, 0]
    assert np.mean(counts == 0) == pytest.approx(math.exp(-2), abs=0.02)
    assert np.mean(counts) == pytest.approx(2, abs=0.1)


def test_the_seed_decides_the_samples():
    assert Sampler(M, 3).counts(10**20) == Sampler(M, 3).counts(10**20)
    assert Sampler(M, 3).counts(10**20) != Sampler(M, 4).counts(10**20)


def test_the_expected_counts_give_back_the_mdp():
    assert empirical(M, [int(48 * x.probability) for x in transitions(M)]) == M


def test_a_pair_that_was_never_seen_has_no_mass_and_no_successor():
    estimate = empirical(M, [1, 3] + [0] * 8)
    assert flat(estimate.q) == [1, 0, 0, 0, 0, 0]
    rows = [row for rows in estimate.successors for row in rows]
    assert rows == [((0, Fraction(1, 4)), (1, Fraction(3, 4))), *[()] * 5]


def test_true_weights_give_the_candidate_and_the_gradient():
    B = weights(ROUGH, 3.0, V)
    assert [b / 6 for b in flat(B)] == pytest.approx(flat(candidate(ROUGH, KL(3.0), V)))
    assert mean_gradient(ROUGH, B) == pytest.approx(gradient(ROUGH, KL(3.0), V))


def test_the_batch_of_lemma_19_is_the_least_that_meets_35():
    schedule = Schedule(ROUGH, 2.0, 5.0, 0.1)
    wanted = 120 * (math.log(83.2 * 6 * 7**2 / 0.1) + 1) * 6**3 * 280 * (2 * 0.9) ** 2
    n = schedule.samples(7, V)
    assert (n - 1) / math.log(math.log(2 * n - 2)) < wanted <= n / math.log(math.log(2 * n))
    assert schedule.tau(4) == pytest.approx(5 / (4 * math.sqrt(2 * 40**2 + 320 * 36 + 240)))


def test_the_schedule_of_lemma_10():
    schedule = SimpleSchedule(ROUGH, 24.0, 5.0, 0.1)
    assert schedule.tau(4) == pytest.approx(1 / (16 * 3 * 24 * 2))
    assert schedule.samples(2, V) == math.ceil(525 * 2 * (math.log(24000) + 1) ** 3 * 6 / 9)


@pytest.mark.parametrize("kind", [Schedule, SimpleSchedule])
def test_the_average_approaches_the_optimum(kind):
    small = dense("1/2", [[[0, 1]], [["1/2", "1/2"]]], [[1], [0]])
    run = projected_sgd(kind(small, 1, 20, DELTA), seed=2, number=float)
    last = next(islice(run, 3999, None))
    best, rough = float(optimum(small, KL(1)).objective), convert(small, float)
    start, end = (dual(rough, KL(1.0), v) - best for v in ([0.0, 0.0], last.average))
    assert 0 <= end < start / 10


def test_iterates_are_mpmath_numbers_that_stay_in_the_box():
    digits, D = mpmath.mp.dps, Fraction(1, 1024)
    run = list(islice(projected_sgd(SimpleSchedule(M, 1, D, DELTA)), 5))
    assert run[0].v == [0, 0, 0]
    assert max(abs(x) for it in run for x in it.v) == 1 / 1024
    assert run[-1].average[0] == sum(it.v[0] for it in run) / 5
    assert run[-1].v[0].context.dps == 50
    assert mpmath.mp.dps == digits


def test_every_number_type_follows_the_same_path():
    schedule = SimpleSchedule(M, 24, 5, DELTA)
    with precision(30):
        ends = [
            next(islice(projected_sgd(schedule, 1, kind), 5, None)) for kind in (None, float, Real)
        ]
    for end in ends[1:]:
        assert list(map(float, end.v)) == pytest.approx(list(map(float, ends[0].v)), rel=1e-12)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: projected_sgd(Schedule(M, 0, 1, DELTA)), "η > 0"),
        (lambda: projected_sgd(Schedule(M, 1, -1, DELTA)), "D > 0"),
        (lambda: projected_sgd(Schedule(M, 1, 1, 1)), "δ < 1"),
        (lambda: projected_sgd(Schedule(edges.absorbing(0, 0), 1, 1, DELTA)), "q > 0"),
        (lambda: Sampler(M, -1), "seed"),
        (lambda: Sampler(M, 0).counts(10**301), "1e300"),
        (lambda: empirical(M, [1, 2]), "10 counts"),
        (lambda: empirical(M, [0] * 10), "not all zero"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def _two_states():
    """Every transition is possible, so sample k is transition k."""
    P = [[["1/3", "2/3"]], [["1/2", "1/2"]]]
    return convert(dense("1/2", P, [[1], [0]], q=[["1/4"], ["3/4"]]), Real)


def _history(outcomes, base):
    return sum(k * base**place for place, k in enumerate(outcomes))


def _floats(vector, length):
    return [float(vector(k) if callable(vector) else vector[k]) for k in range(length)]


@pytest.mark.parametrize("drawn", [[0, 1, 1, 3, 2], [1, 1, 0]])
def test_the_estimates_of_a_history_are_the_solvers(drawn):
    small, t, h = _two_states(), len(drawn), _history(drawn, 4)
    plain, counts = with_kl(small, R(3)), tuple(map(drawn.count, range(4)))
    models = plain, plain | solved(small, R(3), lambda t, h: [counts])
    defined, solver = (Valuation(model, {v: [R(1), R(-2)]}) for model in models)
    for i in range(2):
        terms = batches.count(t, i, h), batches.W_hat(t, v, i, h), batches.B_hat(t, v, h)(i)
        w = batches.B_hat(t, v, h)
        for term in *terms, batches.B(v, i), batches.mean_at(w, i), batches.spread(w, v):
            assert float(defined.value(term)) == pytest.approx(float(solver.value(term)))


@pytest.mark.parametrize("c", [R(1, 2), R(50)])
def test_the_run_of_a_history_takes_the_solvers_steps(c):
    small, drawn = _two_states(), [[0, 3, 1, 2], [2, 1, 1, 1], [3, 0, 2, 0]]
    model = with_kl(small, R(3)) | {run.pool: 3, run.batch: lambda t, v: min(t + 1, 3)}
    h, points = _history([_history(each, 4) for each in drawn], 4**4), [[R(0)] * 2]
    for t, samples in enumerate(drawn, 1):
        counts = [*map(samples[: min(t + 1, 3)].count, range(4))]
        B = weights(empirical(small, counts), R(3), points[-1])
        g = sampled_gradient(small, B, transitions(small)[samples[-1]])
        moved = [x - c / R(t) ** R(1, 2) * y for x, y in zip(points[-1], g)]
        points.append(Geometry(1, 2, dual_radius(small, R(3))).project(moved))
    found = Valuation(model, {}).value(run.average(c, 4, h))
    assert _floats(found, 2) == pytest.approx(np.mean([_floats(x, 2) for x in points], axis=0))


def _but_the_first(group):
    if 0 in group and len(group) > 1:
        raise Undecided("the runs disagree")
    return int(0 not in group)


def test_runs_that_are_judged_together_count_as_they_do_alone():
    small, counts = _two_states(), [(n, 40 - n, 3 * n % 7 + 1, 9) for n in range(1, 38)]
    model = with_kl(small, R(3)) | solved(small, R(3), lambda t, h: [counts[k] for k in h])
    terms = batches.count(1, 0, batches.h), batches.W_hat(1, v, 1, batches.h)

    def truth(event, group):
        return int(Valuation(model, {v: [R(1), R(-2)], batches.h: group}).holds(event))

    for term in *terms, batches.B_hat(1, v, batches.h)(0):
        alone = [Valuation(model, {v: [R(1), R(-2)], batches.h: [k]}) for k in range(len(counts))]
        middle = sorted(float(each.value(term)) for each in alone)[10]
        event = term <= R(round(1000 * middle) + 1, 1000)
        failed = sum(not each.holds(event) for each in alone)
        expected = 1 - failure_rate(failed, failed, len(counts))
        assert str(estimated(len(counts), 1, partial(truth, event))) == str(expected)


def test_a_run_that_cannot_be_told_decides_nothing():
    def unknown(run):
        raise Undecided("a tie")

    verdicts = [
        estimated(200, 1, holds) >= R(1, 2) for holds in (unknown, _but_the_first, lambda _: 0)
    ]
    assert [x.truth for x in verdicts] == [None, True, False]


def test_lemma_14_starts_where_a_scan_of_the_times_does():
    def applies(t):
        return math.log(2 * t) + math.log(520) <= t / 24

    assert first_time(applies) == next(t for t in range(1, 999) if applies(t)) == 304


def test_the_largest_gap_bounds_the_gap_over_the_box():
    with precision(30):
        exact, F, grid = convert(M, Real), KL(R(2)), np.ndindex(3, 3, 3)
        values = [float(dual(exact, F, [R(int(k) - 1, 10) for k in point])) for point in grid]
        top = sgd_runs.largest_gap(exact, R(2), R(1, 10)) + enclose(exact, F).value
        assert max(values) <= float(top)


def _refuted_without(claim, hypothesis, instance):
    kept = {name: h for name, h in claim.hypotheses.items() if name != hypothesis}
    assert judge(claim, instance, 50).status == "unmet"
    return judge(replace(claim, hypotheses=kept), instance, 50).status == "false"


def test_lemma_9_needs_convexity():
    summit = on_parabola(w=-1, tau=1, x=0, x_star=1)
    kept = {name: h for name, h in lemma9.hypotheses.items() if name != "f is convex"}
    assert judge(lemma9, summit, 50).status == "undecided"  # convexity on a set is not decided
    assert judge(replace(lemma9, hypotheses=kept), summit, 50).status == "false"


def test_lemma_9_needs_both_points_in_the_domain():
    outside = on_parabola(1, Fraction(1, 10), x=1, x_star=3)
    outside |= {"f": replace(outside["f"], centre=(R(3),)), "x_next": (R(1),)}
    assert _refuted_without(lemma9, "x⋆ lies in 𝒟", outside)

    class Ridge:
        """(3x + y + 11)²/2."""

        def __call__(self, x):
            return (3 * listed(x, 2)[0] + listed(x, 2)[1] + 11) ** 2 / R(2)

        def gradient(self, x):
            return [c * (3 * listed(x, 2)[0] + listed(x, 2)[1] + 11) for c in (3, 1)]

        def convexity(self, p):
            return 0

        def smoothness(self, p):
            return 10

    points = {"x": (-4, 1), "x_next": (-3, 1), "x_star": (-3, -2), "bias": (0, 0), "noise": (0, 0)}
    instance = {"n": 2, "f": Ridge(), "C": Box((R(3), R(3))), "L": R(10), "tau": R(1, 5)}
    assert _refuted_without(lemma9, "x_t lies in 𝒟", instance | points)


def test_corollary_4_fails_for_large_eta_too():
    rare = edges.absorbing(Fraction(1, 10**6), 0)
    instance = edges.estimated(rare, 40, (Fraction(0),) * 2, DELTA, (1, -1), (0, 0))
    assert judge(weight_claims.corollary4_a, instance, 50).status == "false"
    assert _refuted_without(weight_claims.corollary4_a_repaired, "ηε < 1/2", instance)
