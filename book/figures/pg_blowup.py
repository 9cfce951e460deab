"""How the crossing times of softmax PG grow with the state and with |S|, beside natural PG's."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from verify.arithmetic import R, convert
from verify.papers.pg.eq43_induction import bound_43
from verify.papers.pg.instances.binds import measure
from verify.papers.pg.model.symbols import s as state
from verify.papers.pg.regime import instance
from verify.plots import decades, draw_times
from verify.solvers.crossings.events import CONVERGED, crossing
from verify.solvers.crossings.flow import follow
from verify.solvers.crossings.times import iterate

GAMMA, H, SIZES = "0.99", 18, (10, 20, 50, 100)
STATES = range(1, H + 1)
SCAN = (*range(7, 21), 25, 30)


@cache
def _softmax(size, depth=H):
    """A run on 10^size states, to a tolerance that is ample for the digits shown."""
    events = [*map(crossing, range(1, depth + 1)), CONVERGED]
    return follow(**instance(GAMMA, depth, 10**size), events=events, tolerance=1e-6)


@cache
def _natural(size):
    events = [*map(crossing, STATES), CONVERGED]
    return iterate(**instance(GAMMA, H, 10**size), events=events, limit=10**6, natural=True)


def _log_time(size, s, depth=H):
    return decades(_softmax(size, depth).time(crossing(s)))


def blowup():
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    axes = figure.subplots()
    for size in reversed(SIZES):
        times = {s: _softmax(size).time(crossing(s)) for s in STATES}
        draw_times(axes, times, rf"softmax PG, $|\mathcal{{S}}| = 10^{{{size}}}$")
    size = SIZES[-1]
    run = convert(instance(GAMMA, H, 10**size), R)
    bound = {s: measure(bound_43(state), s=s, **run) for s in STATES}
    label = rf"lower bound (43), $|\mathcal{{S}}| = 10^{{{size}}}$"
    draw_times(axes, bound, label, color="C0", linestyle="--", marker="")
    natural = {s: R(_natural(size)[crossing(s)]) for s in STATES}
    draw_times(axes, natural, r"natural PG, any $|\mathcal{S}|$", color="0.4")
    figure.legend(
        loc="outside upper center", ncols=2, frameon=False, columnspacing=0.8, handlelength=1.4
    )
    return figure


def _exponent(size):
    """The slope of log t_s against log t_{s−2}, over the last four states."""
    x, y = ([_log_time(size, s - lag) for s in STATES[-4:]] for lag in (2, 0))
    return np.polyfit(x, y, 1)[0]


def exponent():
    return f"${_exponent(SIZES[-1]):.3f}$"


def exponents():
    lines = [
        r"| $\lvert\mathcal S\rvert$ | $\log_{10} t_2$ | $\log_{10} t_{10}$"
        rf" | $\log_{{10}} t_{{{H}}}$ | Fitted exponent |",
        "|---|--:|--:|--:|--:|",
    ]
    for size in SIZES:
        cells = " | ".join(f"{_log_time(size, s):.1f}" for s in (2, 10, H))
        lines.append(f"| $10^{{{size}}}$ | {cells} | {_exponent(size):.3f} |")
    return "\n".join(lines)


def _jump(size):
    """log₁₀ of t₄/t₂ on a chain of four."""
    return _log_time(size, 4, 4) - _log_time(size, 2, 4)


def _onset():
    return next(size for size in SCAN if _jump(size) > _jump(SCAN[0]) + 1)


def onset():
    return f"$10^{{{_onset()}}}$"


def jumps():
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(SCAN, list(map(_jump, SCAN)), "o-", label="measured")
    line = [_jump(SCAN[-1]) + (size - SCAN[-1]) / 2 for size in SCAN]
    axes.plot(SCAN, line, "--", color="0.5", label="slope 1/2")
    axes.axvline(_onset(), color="0.7", linewidth=0.8)
    axes.set(xlabel=r"$\log_{10}|\mathcal{S}|$", ylabel=r"$\log_{10}(t_4/t_2)$")
    axes.legend()
    return figure


def contrast():
    lines = [r"| $\lvert\mathcal S\rvert$ | Softmax PG | Natural PG |", "|---|--:|--:|"]
    for size in SIZES:
        slow, fast = decades(_softmax(size).time(CONVERGED)), _natural(size)[CONVERGED]
        lines.append(f"| $10^{{{size}}}$ | $10^{{{slow:.1f}}}$ | {fast:,} |")
    return "\n".join(lines)
