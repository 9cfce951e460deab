"""Crossing times along the chain of the hard MDP."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from verify.arithmetic import Real, log


def decades(t: Real) -> float:
    """log₁₀ t, for a t of any size."""
    return float(log(t) / log(10))


def draw_times(axes: Any, times: Mapping[int, Real], label: str, **style: Any) -> None:
    """log₁₀ t against s, on a logarithmic axis: a straight line is doubly exponential growth."""
    shown = {s: decades(t) for s, t in times.items() if t.ball.mid() > 1}
    axes.plot(list(shown), list(shown.values()), label=label, **{"marker": ".", **style})
    axes.set(xlabel="state $s$", ylabel=r"$\log_{10} t$, on a logarithmic axis", yscale="log")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.grid(True, alpha=0.3)


def crossing_times(primary: Mapping[int, Real], adjoint: Mapping[int, Real], title: str) -> Figure:
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    draw_times(axes, primary, r"$t_s(\tau_s)$", marker="o")
    draw_times(axes, adjoint, r"$t_{\bar s}(\tau_{s+1})$", marker="x", linestyle="")
    axes.set_title(title)
    axes.legend()
    return figure
