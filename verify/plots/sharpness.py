"""How the loosest refuted value of a constant grows with a symbol."""

import statistics

from matplotlib.figure import Figure

from verify.search.sharpening import Sharpness


def growth(found: Sharpness) -> Figure:
    """The table and its fitted power law, on logarithmic axes."""
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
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
    axes.set_title(found.id, parse_math=False)
    axes.grid(alpha=0.3)
    axes.legend()
    return figure
