"""Plots for the command line and the book. matplotlib is imported only when one is drawn."""

import argparse
import os
import statistics
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import mpmath

from verify.arithmetic import Number, Real, log

_FORMATS = (".png", ".svg", ".pdf")


def plot_path(text: str) -> Path:
    """An argparse type, so that a path that cannot be written is refused before a long run."""
    path = Path(text)
    if path.suffix.lower() not in _FORMATS:
        raise argparse.ArgumentTypeError(f"{text!r} must end in {', '.join(_FORMATS)}")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise argparse.ArgumentTypeError(f"{text!r} is not in a folder that can be written to")
    return path


@contextmanager
def plot(path: Path, title: str) -> Iterator[Any]:
    """Axes, which are saved at the end of the block."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    yield (axes := figure.subplots())
    axes.set_title(title, parse_math=False)
    axes.grid(True, alpha=0.3)
    if axes.get_legend_handles_labels()[0]:
        axes.legend()
    figure.savefig(path, dpi=150)


def draw_gaps(axes: Any, gaps: Mapping[int, Number], what: str) -> None:
    """log₁₀ of the gap against the step. A gap can be too small for a float, or be none at all."""
    points = {t: float(mpmath.log10(gap)) for t, gap in gaps.items() if gap > 0}
    axes.plot(list(points), list(points.values()), marker="." if len(points) < 30 else "")
    if not points:
        axes.text(0.5, 0.5, "optimal from the start", ha="center", transform=axes.transAxes)
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.set(xlabel="step", ylabel=f"log₁₀ of {what}")


def decades(t: Real) -> float:
    """log₁₀ t, for a t of any size."""
    return float(log(t) / log(10))


def draw_times(axes: Any, times: Mapping[int, Real | None], label: str, **style: Any) -> None:
    """log₁₀ t against s, on a logarithmic axis: a straight line is doubly exponential growth."""
    shown = {s: decades(t) for s, t in times.items() if t is not None and t.ball.mid() > 1}
    axes.plot(list(shown), list(shown.values()), label=label, **{"marker": ".", **style})
    axes.set(xlabel="state $s$", ylabel=r"$\log_{10} t$, on a logarithmic axis", yscale="log")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.grid(True, alpha=0.3)


def draw_growth(axes: Any, found: Any) -> None:
    """The table of a ``Sharpness`` and its fitted power law, on logarithmic axes."""
    power = 1 if found.variable == found.against else -1
    points = {float(r.value**power): abs(float(r.refuted_at)) for r in found.table if r.refuted_at}
    axes.loglog(list(points), list(points.values()), "o", label="refuted, with a witness")
    if found.exponent is not None:
        factor = statistics.median(y / x**found.exponent for x, y in points.items())
        fitted = [factor * x**found.exponent for x in points]
        axes.loglog(list(points), fitted, zorder=1, label=f"fit, with exponent {found.exponent:g}")
    if found.stated:
        axes.axhline(abs(float(found.stated)), color="grey", linestyle=":", label="as stated")
    axes.set_xlabel(found.variable or "", parse_math=False)
    axes.set_ylabel(found.constant, parse_math=False)
