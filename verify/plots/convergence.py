"""How fast a solver closes its gap."""

from collections.abc import Mapping

import mpmath
from matplotlib.figure import Figure

from verify.arithmetic import Number


def convergence(gaps: Mapping[int, Number], what: str, method: str) -> Figure:
    """log₁₀ of the gap against the step. A gap can be too small for a float, or be none at all."""
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    points = {t: float(mpmath.log10(gap)) for t, gap in gaps.items() if gap > 0}
    axes.plot(list(points), list(points.values()), marker="." if len(points) < 30 else "")
    if not points:
        axes.text(0.5, 0.5, "optimal from the start", ha="center", transform=axes.transAxes)
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.set(xlabel="step", ylabel=f"log₁₀ of {what}", title=f"verify solve {method}")
    axes.grid(alpha=0.3)
    return figure
