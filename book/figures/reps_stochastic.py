"""Sampled errors and gaps of the stochastic method, beside the bounds that are claimed for them."""

import math
from fractions import Fraction
from itertools import islice

import numpy as np
from matplotlib.figure import Figure

from verify.arithmetic import DIGITS, R, convert, log, precision, sqrt
from verify.mdp.examples import running_example
from verify.papers.reps.instances.mdps import least_q
from verify.papers.reps.instances.perturbations import normalised_exp
from verify.papers.reps.instances.sgd_runs import largest_gap, with_steps
from verify.papers.reps.instances.simulation import first_time
from verify.papers.reps.lemma19_sgd_rate.many_states import largest, lemma10_bound
from verify.papers.reps.theory.concentration import boundary, confidence, lnln
from verify.papers.reps.theory.kl_facts import dual_radius
from verify.solvers.reps import KL, advantage, dual, enclose, flat, gradient
from verify.solvers.reps.sampling import (
    Sampler,
    empirical,
    mean_gradient,
    sampled_gradient,
    transitions,
    weights,
)
from verify.solvers.reps.sgd import Schedule, SimpleSchedule, projected_sgd

DELTA = R(1, 100)
M = convert(running_example(), R)
V = [R(1), R(0), R(-1)]
STEPS = 2**14
SIZE = M.S * max(M.shape)


def _panels(count=1):
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    return figure, figure.subplots(1, count, sharey=True)


def counts():
    q, times = R(1, 4), np.unique(np.geomspace(10, 10**5, 150).astype(int))
    increments = np.random.default_rng(0).binomial(
        np.diff(times, prepend=0), 1 / 4, (40, len(times))
    )
    width = np.array([float(boundary(t * q, q, 1, DELTA) / (t * q)) for t in times.tolist()])
    start = first_time(lambda t: log(2 * t) + log(R("5.2") / DELTA) <= t * q / 6)
    figure, axes = _panels()
    axes.semilogx(times, (4 * increments.cumsum(axis=1) / times).T, color="C0", alpha=0.3, lw=0.7)
    axes.plot(times, 1 + width, "C1", label="Lemma 13")
    axes.plot(times, 1 - width, "C1")
    axes.hlines([1 / 4, 7 / 4], start, times[-1], "C3", "--", label=f"Lemma 14, from $t = {start}$")
    axes.set(xlabel="samples $t$", ylabel="$N_t / (tq)$", ylim=(0, 2.4))
    axes.legend()
    return figure


def _value_error(counts):
    """‖Ŵ − W‖∞, from the error of the advantage."""
    rough, v = convert((M, V), float)
    found, true = (flat(advantage(model, v)) for model in (empirical(rough, counts), rough))
    return abs(np.subtract(found, true)).max() / rough.gamma


def values():
    delta = DELTA / (2 * SIZE)
    start = first_time(lambda t: lnln(2 * t) + log(R("5.2") / delta) <= t * least_q(M) / 6)
    times = [start * 10**k for k in range(13)]
    sampler = Sampler(M, 0)
    errors = [[_value_error(counts) for counts in sampler.batches(t, 256).tolist()] for t in times]
    x = np.array([float((lnln(2 * t) + log(R("10.4") / delta)) / (t * least_q(M))) for t in times])
    figure, axes = _panels()
    axes.loglog(times, 8 * (np.sqrt(x) + x), "C3--", label="Lemma 15")
    axes.plot(times, np.max(errors, axis=1), "C1.-", label=f"largest of {len(errors[0])} batches")
    axes.plot(times, np.median(errors, axis=1), "C0.-", label="median")
    axes.set(xlabel="samples $t$", ylabel=r"$\|\hat W - W\|_\infty$")
    axes.legend()
    return figure


def corollary4():
    epsilon, etas = 0.1, np.geomspace(1e-4, 1e2, 61)
    q = [R(1, 10**12), 1 - R(1, 10**12)]

    def error(eta):
        shift = R(Fraction(eta * epsilon))
        return float(normalised_exp([shift, -shift], [x * (1 - R(epsilon)) for x in q])[0] - 1)

    valid = etas[etas * epsilon < 1 / 2]
    figure, axes = _panels()
    axes.loglog(etas, [error(eta) for eta in etas.tolist()], label="an error that is allowed")
    axes.plot(etas, 111 * etas * epsilon, "C3--", label=r"printed: $111\eta\epsilon$")
    label = r"repaired: $38\max(\eta, 1)\epsilon$"
    axes.plot(valid, 38 * np.maximum(valid, 1) * epsilon, "C2:", label=label)
    axes.set(xlabel=r"$\eta$", ylabel=r"$|\hat B - B| / B$", ylim=(1e-3, 1e6))
    axes.legend()
    return figure


def _variance(B):
    mean = mean_gradient(M, B)
    noises = {x: np.subtract(sampled_gradient(M, B, x), mean) for x in transitions(M)}
    return float(sum(x.probability * (noise @ noise) for x, noise in noises.items()))


@precision(DIGITS)
def gradients():
    eta, sampler, gamma, least = R(1), Sampler(M, 0), float(M.gamma), float(least_q(M))
    xis, biases, variances = [R(Fraction(9, 10) / 3**k) for k in range(10)], [], []
    for xi in xis:
        spread = 480 * (eta * M.gamma) ** 2  # ‖v‖∞ is 1
        needed = 120 * (log(R("41.6") * SIZE / DELTA) + 1) / (least_q(M) * xi**2) * spread
        t = first_time(lambda t, needed=needed: t / lnln(2 * t) >= needed)
        drawn = [weights(empirical(M, sampler.counts(t)), eta, V) for _ in range(20)]
        errors = [np.subtract(mean_gradient(M, B), gradient(M, KL(eta), V)) for B in drawn]
        biases.append(max(abs(error.astype(float)).sum() for error in errors))
        variances.append(max(map(_variance, drawn)))
    xi = np.array(xis, float)
    kappa = 1 + xi / least
    figure, axes = _panels()
    axes.loglog(xi, (1 + gamma**2) * (1 + 4 * xi) * kappa / least, "C1--", label="(33)")
    axes.plot(xi, variances, "C1.-", label="variance")
    axes.plot(xi, 2 * (1 + gamma) * xi * kappa, "C0--", label="(32)")
    axes.plot(xi, biases, "C0.-", label=r"bias in $\ell_1$")
    axes.set(xlabel=r"accuracy $\xi$")
    axes.legend()
    return figure


def _schedule(kind, eta):
    """With the repaired steps."""
    return with_steps(kind, R(1, 2 * eta))(M, R(eta), dual_radius(M, R(eta)), DELTA)


def _bound19(schedule, T):
    m = largest(M.S, schedule.eta, schedule.D, least_q(M), lnln(2 * T) + confidence(DELTA))
    return 36 * schedule.D / sqrt(T) * m


def _bound10(schedule, T):
    return lemma10_bound(M.S, schedule.eta, schedule.D, T, lnln(2 * T) + confidence(DELTA))


@precision(DIGITS)
def gaps():
    figure, panels = _panels(2)
    lemmas = [(19, _schedule(Schedule, 1), _bound19), (10, _schedule(SimpleSchedule, 24), _bound10)]
    times = [2**k for k in range(0, 52, 2)]
    for axes, (number, schedule, bound) in zip(panels, lemmas):
        F, steps = KL(schedule.eta), islice(projected_sgd(schedule, 0, float), STEPS)
        run, least = [it for it in steps if it.t.bit_count() == 1], enclose(M, F).value
        axes.loglog(times, [float(bound(schedule, t)) for t in times], "C3--", label="bound")
        top = float(largest_gap(M, schedule.eta, schedule.D))
        axes.axhline(top, color="C1", ls=":", label="largest gap in the box")
        measured = [float(dual(M, F, [R(Fraction(x)) for x in it.average]) - least) for it in run]
        axes.plot([it.t for it in run], measured, "C0.-", label="a run")
        axes.set(xlabel="steps $T$", title=rf"Lemma {number}, $\eta = {schedule.eta}$")
    panels[0].set_ylabel(r"$J_D(\bar v_T) - J_D(v_\star)$")
    panels[0].legend(loc="upper right")
    return figure


def _power_of_ten(x):
    exponent = math.floor(math.log10(x))
    return rf"${x / 10**exponent:.1f}\times10^{{{exponent}}}$"


@precision(DIGITS)
def first_useful_step():
    schedule = _schedule(Schedule, 1)
    top = largest_gap(M, schedule.eta, schedule.D)
    return _power_of_ten(first_time(lambda T: _bound19(schedule, T) < top))


@precision(DIGITS)
def first_batch():
    return _power_of_ten(_schedule(Schedule, 1).samples(1, [R(0)] * M.S))
