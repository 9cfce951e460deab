"""The measured crossing times beside the bounds of Lemma 7 and (43)."""

from fractions import Fraction

from matplotlib.figure import Figure

from verify.arithmetic import R, convert, log, sqrt
from verify.papers.pg.eq43_induction import bound_43
from verify.papers.pg.instances.binds import measure
from verify.papers.pg.instances.runs import FIXED, trajectory
from verify.papers.pg.model.symbols import s as state
from verify.papers.pg.regime import instance
from verify.papers.pg.theorem2_crossing_times import bound_41
from verify.solvers.crossings.events import crossing, t_ref


def _log10(x):
    return float(log(x) / log(10))


def _factor(decades):
    """log₁₀ of the measured factor in (38c), at s = 3 and 1 − γ = 10^(−decades)."""
    M, eta = convert(tuple(instance(1 - Fraction(1, 10**decades), 3, 10**80).values()), R)
    run = trajectory(M, eta)
    scale = M.c_p * sqrt(M.c_m * eta) * run.time(crossing(1)) ** R(3, 2)
    return _log10(run.gap(t_ref(3), crossing(3)) / scale)


def horizon_factor():
    decades = [2, 3, 4, 6]
    measured = [_factor(k) for k in decades]
    slope = (measured[0] - measured[-1]) / (decades[-1] - decades[0])
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(decades, measured, "o-", label=rf"measured: $(1-\gamma)^{{{slope:.2f}}}$")
    printed = [-10 - 2 * k for k in decades]
    axes.plot(decades, printed, "--", label=r"(38c): $10^{-10}(1-\gamma)^2$")
    axes.set_xlabel(r"$\log_{10}$ of the horizon $1/(1-\gamma)$")
    axes.set_ylabel(r"$\log_{10}$ of the factor")
    axes.legend()
    return figure


def bounds():
    M, eta = convert(tuple(FIXED["flagship"].values()), R)
    run, formulas = trajectory(M, eta), (bound_43(state), bound_41(state - 1))
    lines = [
        rf"For $\gamma = {float(M.gamma)}$, $H = {M.H}$ and"
        rf" $|\mathcal S| = 10^{{{round(_log10(M.N))}}}$, as powers of ten:",
        "",
        r"| $s$ | $t_s(\tau_s)$ | (43) | (41), repaired |",
        "|--:|--:|--:|--:|",
    ]
    for s in (1, 2, *range(3, M.H + 1, 3)):
        times = run.time(crossing(s)), *(measure(x, M, eta, s=s) for x in formulas)
        lines.append(f"| {s} | " + " | ".join(f"{_log10(t):.1f}" for t in times) + " |")
    return "\n".join(lines)
