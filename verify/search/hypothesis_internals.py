"""All that we take from Hypothesis's private parts. pyproject.toml bounds its version for this.

Hypothesis has no public way to draw from a strategy with given choices, or to read one's bounds.
Here a `Source` supplies the choices. Hypothesis's own engine, and the constants that it mines, take
no part. Every value is one that the strategy itself could give.
"""

import contextlib
import math
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from inspect import getclosurevars
from itertools import islice
from typing import Any

from hypothesis import strategies as st
from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import PrimitiveProvider

from verify.arithmetic.scales import Axis, Scale, between, integers
from verify.arithmetic.strategies import PICKER, Picker
from verify.search.tape import Key, Rejected, Site, Source

Drawer = Callable[["_Data"], Any]

_LONGEST_TEXT = 20
_DEEPEST, _MOST_DRAWS, _MOST_ABANDONED = 100, 100_000, 100
_NOTHING = st.nothing()
_GRAIN = Scale(integers(0, None).arms, whole=True, rare=True)  # type: ignore[union-attr]
"""A denominator to round to, or 0 for none. Decimals alone would never give 1/3."""
_DENSE = 1000
"""A larger array stays sparse, since it would cost too much to draw."""
_PURE = {"TupleStrategy", "ListStrategy", "IntegersStrategy", "FloatStrategy"}
"""Strategies that do nothing but draw. Others may count leaves, share values or run any code."""


@contextlib.contextmanager
def drawing(strategy: st.SearchStrategy[Any], source: Source) -> Iterator[Any]:
    """The value that the source's draws give. A drawn function works only inside the block."""
    data = _Data(source)
    token = PICKER.set(source.picker)
    try:
        with BuildContext(data, wrapped_test=drawing):
            yield data.draw(strategy)
    except (StopTest, UnsatisfiedAssumption):
        raise Rejected from None
    finally:
        PICKER.reset(token)


class _Provider(PrimitiveProvider):
    """Hypothesis's primitive choices, as picks from a source."""

    def __init__(self, source: Source) -> None:
        super().__init__(None)
        self.source = source

    def span_start(self, label: int, /) -> None:
        self.source.path.append(0)

    def span_end(self, discard: bool, /) -> None:
        if len(self.source.path) > 1:
            self.source.path.pop()
            self.source.path[-1] += 1

    def draw_boolean(self, p: float = 0.5) -> bool:
        return self.source.flip(p) if 0 < p < 1 else p >= 1

    def draw_integer(
        self, min_value: int | None = None, max_value: int | None = None, **hints: Any
    ) -> int:
        if min_value is not None and min_value == max_value:
            self.source.path[-1] += 1
            return min_value
        return self.source.picker().pick(integers(min_value, max_value))

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        allow_nan: bool = True,
        smallest_nonzero_magnitude: float,
    ) -> float:
        if min_value == max_value:
            return min_value
        x = float(self.source.picker().pick(_floats(min_value, max_value)))
        if 0 < abs(x) < smallest_nonzero_magnitude:
            x = math.copysign(smallest_nonzero_magnitude, x)
        # An end comes first, so that a zero takes its sign.
        return min(max_value, max(min_value, x))

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 10**10) -> str:
        codes = self._sequence(len(intervals), min_size, max_size)
        return "".join(chr(intervals[k]) for k in codes)

    def draw_bytes(self, min_size: int = 0, max_size: int = 10**10) -> bytes:
        return bytes(self._sequence(256, min_size, max_size))

    def _sequence(self, letters: int, least: int, most: int) -> list[int]:
        if not letters:
            return []
        pick = self.source.picker().pick
        length = pick(integers(least, min(most, least + _LONGEST_TEXT)), "length")
        return [pick(integers(0, letters - 1), k) for k in range(length)]


@lru_cache(256)
def _floats(*ends: float) -> Axis:
    low, high = (None if abs(x) > 1e300 else Fraction(repr(x)) for x in ends)
    return between(low, high)


class _Data(ConjectureData):
    """Draws without the records that Hypothesis keeps for its own shrinker, which cost the most."""

    def __init__(self, source: Source) -> None:
        super().__init__(random=source.random, provider=_Provider(source))
        self.source = source
        self.impure = self.abandoned = 0
        """How many draws may have had side effects, and how many were broken off to be retried."""

    def draw(self, strategy: Any, observe_as: str | None = None) -> Any:
        while (inner := getattr(strategy, "wrapped_strategy", None)) is not None:
            strategy = inner
        source = self.source
        tape, path, outer = source.tape, tuple(source.path), source.site
        endless = len(path) > _DEEPEST or len(tape) > _MOST_DRAWS
        if strategy is _NOTHING or endless or self.abandoned > _MOST_ABANDONED:
            self.mark_invalid()
        source.path.append(0)
        try:
            kept = source.old.parts.get(path)
            if kept and kept[0] is strategy and path not in source.touched:
                tape.update(kept[2])
                tape.parts[path] = kept
                return list(kept[1]) if type(kept[1]) is list else kept[1]
            kind, start, impure = type(strategy).__name__, len(tape), self.impure
            draw = _drawer(strategy, kind)
            self.impure += not (kind in _PURE or draw or _is_ours(strategy))
            source.nested += 8 if "FlatMap" in kind and not draw else 1
            source.site = _within(outer, path, sys._getframe(1).f_lasti, kind)
            value = (draw or strategy.do_draw)(self)
            if self.impure == impure and _is_plain(value):
                copied = list(value) if type(value) is list else value
                tape.parts[path] = strategy, copied, list(islice(tape.items(), start, None))
            return value
        except BaseException:
            self.abandoned += 1
            raise
        finally:
            source.site = outer
            del source.path[len(path) :]
            source.path[-1] += 1

    def draw_integer(self, min_value: Any = None, max_value: Any = None, **hints: Any) -> int:
        forced = hints.get("forced")
        return self.provider.draw_integer(min_value, max_value) if forced is None else forced


def _within(outer: Site, path: Key, call: int, kind: str) -> Site:
    """The site of a strategy of this ``kind``, which the one at ``outer`` draws from."""
    position = int(path[outer.depth])
    if "List" in outer.kind or "Tuple" in outer.kind:
        return Site((*outer.calls, 0), (*outer.indices, position), kind, len(path))
    mark = call if "Composite" in outer.kind else position
    return Site((*outer.calls, mark), outer.indices, kind, len(path))


def _is_plain(value: Any) -> bool:
    """Whether it is a fraction, a float, or a row of numbers, and so safe to use again."""
    if type(value) is list or type(value) is tuple:
        return all(type(x) in (Fraction, int, float) for x in value)
    return type(value) is Fraction or type(value) is float


def _is_ours(strategy: Any) -> bool:
    return getattr(getattr(strategy, "definition", None), "__module__", "") == Picker.__module__


def _drawer(strategy: Any, kind: str) -> Drawer | None:
    """For two of Hypothesis's own strategies, a way to draw them that can be climbed."""
    if kind == "FlatMapStrategy":
        name = getattr(strategy.expand, "__qualname__", "")
        return _fractions(strategy) if name == "fractions.<locals>.dm_func" else None
    if kind == "ArrayStrategy" and type(strategy).__module__ == "hypothesis.extra.numpy":
        return _array(strategy)
    return None


@lru_cache(256)
def _fractions(strategy: Any) -> Drawer:
    """Hypothesis builds three strategies for each fraction, and a range for each denominator."""
    bounds = getclosurevars(strategy.expand).nonlocals
    low, high = bounds["min_value"], bounds["max_value"]
    most = getattr(strategy.base, "wrapped_strategy", strategy.base).end
    axis = between(low, high)

    def draw(data: Any) -> Fraction:
        x = data.source.picker().pick(axis)
        if grain := data.source.picker().pick(_GRAIN):
            near = Fraction(round(x * grain), grain)
            x = near if (low is None or low <= near) and (high is None or near <= high) else x
        return x.limit_denominator(most) if most else x

    return draw


def _array(strategy: Any) -> Drawer | None:
    """Hypothesis sets a few entries of a constant array, so no entry has a draw of its own."""
    import numpy as np

    rows, dtype, store = strategy.element_strategy, strategy.dtype, strategy.set_element
    shape, size = strategy.shape, strategy.array_size
    plain = not strategy.unique and (strategy.fill is rows or strategy.fill.is_empty)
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
