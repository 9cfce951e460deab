"""Two of Hypothesis's own strategies, drawn in a way that can be climbed.

Each gives only values that Hypothesis could give. One that is not recognised is drawn as usual.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from inspect import getclosurevars
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic.scales import Scale, between, integers

Drawer = Callable[[Any], Any]

_GRAIN = Scale(integers(0, None).arms, whole=True, rare=True)  # type: ignore[union-attr]
"""A denominator to round to, or 0 for none. Decimals alone would never give 1/3."""
_DENSE = 1000
"""A larger array stays sparse, since it would cost too much to draw."""


def drawer(strategy: Any, kind: str) -> Drawer:
    """What draws a value of ``strategy``, whose class is named ``kind``."""
    if kind == "FlatMapStrategy":
        expand = getattr(strategy, "expand", None)
        if getattr(expand, "__qualname__", "") == "fractions.<locals>.dm_func":
            return _fractions(strategy) or strategy.do_draw
    elif kind == "ArrayStrategy" and type(strategy).__module__ == "hypothesis.extra.numpy":
        return _array(strategy) or strategy.do_draw
    return strategy.do_draw


@lru_cache(256)
def _fractions(strategy: Any) -> Drawer | None:
    """Hypothesis builds three strategies for each fraction, and a range for each denominator."""
    try:
        bounds = getclosurevars(strategy.expand).nonlocals
        low, high = bounds["min_value"], bounds["max_value"]
        most = getattr(strategy.base, "wrapped_strategy", strategy.base).end
    except (AttributeError, KeyError):
        return None
    axis = between(low, high)

    def draw(data: Any) -> Fraction:
        x = data.provider.picker().pick(axis)
        if grain := data.provider.picker().pick(_GRAIN):
            near = Fraction(round(x * grain), grain)
            x = near if (low is None or low <= near) and (high is None or near <= high) else x
        return x.limit_denominator(most) if most else x

    return draw


def _array(strategy: Any) -> Drawer | None:
    """Hypothesis sets a few entries of a constant array, so no entry has a draw of its own."""
    import numpy as np

    try:
        rows, dtype, store = strategy.element_strategy, strategy.dtype, strategy.set_element
        shape, size = strategy.shape, strategy.array_size
        plain = not strategy.unique and (strategy.fill is rows or strategy.fill.is_empty)
    except AttributeError:
        return None
    if not (plain and shape and 0 < size <= _DENSE and dtype.kind in "biuf"):
        return None
    for n in reversed(shape):
        rows = st.tuples(*[rows] * n)

    def draw(data: Any) -> Any:
        entries, array = data.draw(rows), np.zeros(size, dtype)
        for _ in shape[1:]:
            entries = [x for row in entries for x in row]
        for k, x in enumerate(entries):
            store(x, array, k)
        return array.reshape(shape).copy()

    return draw
