"""Plots of the early part of a run: visitation, the first crossings, and the initial stage."""

from itertools import islice

import numpy as np
from matplotlib.figure import Figure

from verify import hard_mdp
from verify.arithmetic import convert
from verify.mdp.hard import a0, a1, a2, bar
from verify.papers.pg.instances.runs import FIXED, trajectory
from verify.solvers.crossings.events import crossing
from verify.solvers.policy_gradient import softmax_pg


def _axes(M, ylabel):
    """Empty axes over time, for a run on ``M``."""
    axes = Figure(figsize=(6.4, 4), layout="constrained").subplots()
    title = f"γ = {float(M.gamma):.4g}, H = {M.H}, |S| = {M.N:,}"
    axes.set(xscale="log", xlabel="iteration $t$", ylabel=ylabel, title=title)
    return axes


def _curve(samples, quantity):
    """Times and values. The iterates t = 0, 1, 2 lie far to the left of all the others."""
    points = [(float(x.t), float(quantity(x))) for x in samples if float(x.t) > 2]
    return np.array(points).T


def visitation():
    run = trajectory(**FIXED["small"])
    axes = _axes(run.M, r"$d(s)\,/\,(c_m(1-\gamma)^2)$")
    unit = float(run.M.c_m * (1 - run.M.gamma) ** 2)
    for s in 3, 5, 7:
        k = len(run.before(crossing(s)))
        t, d = _curve(run.samples[: k + 1], lambda x, s=s: x.d[s])
        (line,) = axes.plot(t, d / unit, label=f"$s = {s}$")
        t, d = _curve(run.samples[k:], lambda x, s=s: x.d[s])
        axes.plot(t, d / unit, ":", color=line.get_color())
    axes.axhline(14, color="black", linestyle="--", label="ceiling (Lemma 3)")
    axes.axhline(float(run.M.gamma), color="gray", linestyle="-.", label="floor (Lemma 2)")
    axes.legend(loc="center left")
    return axes.figure


def first_states():
    M = convert(hard_mdp("0.97", 3, "1/2500", m=400, n1=20, n2=3200), float)
    axes = _axes(M, r"$\pi(a_1 \mid \cdot)$")
    steps = [x.evaluation for x in islice(softmax_pg(M, 2.0), 1, 20_000)]
    t = np.arange(1, len(steps) + 1)
    for row, label, style in (1, "$S_1$", "-"), (bar(1), r"$\bar 1$", "--"), (2, "$S_2$", "-."):
        axes.plot(t, [e.pi[row][a1] for e in steps], style, label=label)
    for s in 1, 2:
        time = next(k for k, e in zip(t, steps) if e.V[s] >= M.tau[s])
        axes.axvline(time, color="gray", linewidth=0.8)
        axes.annotate(rf"$t_{s}(\tau_{s})$ ", (time, 0.03), ha="right")
    axes.set_ylim(0, 1.02)
    axes.legend()
    return axes.figure


def descent():
    s = 4
    run = trajectory(**FIXED["small"])
    axes = _axes(run.M, rf"$\theta({s}, a)$")
    samples = [*run.before(crossing(s - 2)), run.at(crossing(s - 2))]
    for a, style in (a0, "-"), (a2, "-."), (a1, "-"):
        t, theta = _curve(samples, lambda x, a=a: x.theta[s][a])
        axes.plot(t, theta, style, label=f"$a_{a}$")
    M = run.M
    pace = float(M.c_m * M.gamma * run.eta * (1 - M.gamma) ** 2 / 35)
    axes.plot(t, -np.log1p(pace * t) / 2, "k--", label="bound (33)")
    axes.legend()
    return axes.figure
