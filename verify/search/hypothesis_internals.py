"""All that we take from Hypothesis's private parts. pyproject.toml bounds its version for this.

Hypothesis has no public way to draw from a strategy with given choices, or to read one's bounds.
Here a `Source` supplies the choices. Hypothesis's own engine, and the constants that it mines, take
no part. Every value is one that the strategy itself could give.
"""

import contextlib
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from inspect import getclosurevars
from itertools import islice
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from hypothesis import strategies as st
from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import PrimitiveProvider
from hypothesis.strategies._internal.core import CompositeStrategy
from hypothesis.strategies._internal.strategies import check_strategy

from verify.arithmetic import Real
from verify.arithmetic.lanes import in_round, laned
from verify.arithmetic.scales import Axis, Scale, Steps, between, integers
from verify.arithmetic.strategies import Picker
from verify.search.tape import Rejected, Site, Source

Drawer = Callable[["_Data"], Any]

_LONGEST_TEXT = 20
_DEEPEST, _MOST_DRAWS, _MOST_ABANDONED = 100, 100_000, 100
_NOTHING = st.nothing()
_GRAIN = Scale(integers(0, None).arms, whole=True, rare=True)  # type: ignore[union-attr]
"""A denominator to round to, or 0 for none. Decimals alone would never give 1/3."""
_DENSE = 1000
"""A larger array stays sparse, since it would cost too much to draw."""
_NUMBERS = {Fraction, int, float}
_UNUSED = Steps(0, 0)
_PICKED = "picked"
_FRACTION = "fractions.<locals>.dm_func"


class _Plan(NamedTuple):
    """How a strategy is drawn."""

    kind: str
    draw: Drawer
    recipe: Any
    """Equal for strategies that do the same, and nothing but draw. It is None for others, which may
    count leaves, share values or run any code, and so are run afresh for each instance."""


@contextlib.contextmanager
def drawing(strategy: st.SearchStrategy[Any], source: Source) -> Iterator[Any]:
    """The value that the source's draws give. A drawn function works only inside the block."""
    data = _Data(source)
    try:
        with BuildContext(data, wrapped_test=drawing):
            yield data.draw(strategy)
    except (StopTest, UnsatisfiedAssumption):
        raise Rejected from None


def composed(build: Callable[..., Any], *arguments: Any) -> st.SearchStrategy[Any]:
    """``st.composite(build)(*arguments)``, at a small part of the cost."""
    return CompositeStrategy(build, arguments, {})


class _Provider(PrimitiveProvider):
    """Hypothesis's primitive choices, as picks from a source."""

    def __init__(self, source: Source) -> None:
        super().__init__(None)
        self.source = source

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

    frozen, unique_element_depth = False, 0

    def __init__(self, source: Source) -> None:
        self.source, self.provider, self.depth = source, _Provider(source), 0
        self.fractional = False
        """Whether the numbers now drawn are on their way to become fractions, in lanes."""
        self.abandoned = 0
        """How many draws were broken off, to be retried."""

    def __getattr__(self, name: str) -> Any:
        """Few strategies need the rest of Hypothesis's state, so it is set up on demand."""
        own, depth = dict(vars(self)), len(self.source.path)
        super().__init__(random=self.source.random, provider=self.provider)
        vars(self).update(own)
        del self.source.path[depth:]  # it opened a span
        return object.__getattribute__(self, name)

    def draw(self, strategy: Any, observe_as: str | None = None) -> Any:
        kind, draw, recipe = _plan(strategy)
        source = self.source
        tape, trail, outer = source.tape, source.path, source.site
        path = tuple(trail)
        if recipe and (kept := source.kept(path, recipe)):
            tape.update(kept[2])
            trail[-1] += 1
            return list(kept[1]) if type(kept[1]) is list else kept[1]
        depth, start = len(path), len(tape)
        if depth > _DEEPEST or start > _MOST_DRAWS or self.abandoned > _MOST_ABANDONED:
            self.mark_invalid()
        source.nested += 1 if recipe or kind != "FlatMapStrategy" else 8
        call = sys._getframe(1).f_lasti if outer.kind == "CompositeStrategy" else None
        source.site = _within(outer, trail[outer.depth], call, kind, depth)
        trail.append(0)
        try:
            value = draw(self)
        except BaseException:
            self.abandoned += 1
            raise
        finally:
            source.site = outer
            del trail[depth:]
            trail[-1] += 1
        if recipe and (kind == _PICKED or _is_plain(value)):
            draws = [*islice(reversed(tape.items()), len(tape) - start)][::-1] if start else tape
            source.keep(path, (recipe, list(value) if type(value) is list else value, dict(draws)))
        return value

    def start_span(self, label: int) -> None:
        self.depth += 1
        self.source.path.append(0)

    def stop_span(self, *, discard: bool = False) -> None:
        self.depth -= 1
        if len(path := self.source.path) > 1:
            path.pop()
            path[-1] += 1

    def draw_integer(self, min_value: Any = None, max_value: Any = None, **hints: Any) -> int:
        forced = hints.get("forced")
        return self.provider.draw_integer(min_value, max_value) if forced is None else forced

    def draw_boolean(self, p: float = 0.5, *, forced: bool | None = None, **hints: Any) -> bool:
        return self.provider.draw_boolean(p) if forced is None else forced


@lru_cache(4096)
def _within(outer: Site, position: int, call: int | None, kind: str, depth: int) -> Site:
    """The site of a strategy of this ``kind``, which the one at ``outer`` draws from."""
    if "List" in outer.kind or "Tuple" in outer.kind:
        indices, depths = (*outer.indices, position), (*outer.depths, outer.depth)
        return Site((*outer.calls, 0), indices, kind, depth, depths)
    return Site((*outer.calls, call or position), outer.indices, kind, depth, outer.depths)


def _is_plain(value: Any) -> bool:
    """Whether it is a number or a row of numbers, and so safe to use again."""
    kind = type(value)
    return _NUMBERS.issuperset(map(type, value)) if kind in (list, tuple) else kind in _NUMBERS


@lru_cache(512)
def _plan(strategy: Any, depth: int = 0) -> _Plan:
    while (inner := getattr(strategy, "wrapped_strategy", None)) is not None:
        strategy = inner
    kind = type(strategy).__name__
    draw: Drawer = strategy.do_draw

    def recipe(parts: Iterable[Any], *functions: Any, **more: Any) -> Any:
        found = [_plan(x, depth + 1).recipe if depth < 6 else None for x in parts]
        found += map(_identity, functions)
        return (kind, more, *found) if all(found) else None

    match kind:
        case "IntegersStrategy":
            return _Plan(
                kind, partial(_number, draw, integers(strategy.start, strategy.end)), (strategy,)
            )
        case "FloatStrategy" if strategy.min_value < strategy.max_value:
            axis = _floats(strategy.min_value, strategy.max_value)
            return _Plan(kind, partial(_number, draw, axis), (strategy,))
        case "CompositeStrategy" if strategy.definition.__module__ == Picker.__module__:
            return _Plan(_PICKED, partial(_picks, *strategy.args), strategy.args)
        case "FlatMapStrategy" if getattr(strategy.expand, "__qualname__", "") == _FRACTION:
            return _Plan(kind, _fractions(strategy), (strategy,))
        case "TupleStrategy":
            parts = strategy.element_strategies
            return _Plan(kind, lambda data: tuple(map(data.draw, parts)), recipe(parts))
        case "ListStrategy":
            sizes = {"least": strategy.min_size, "most": strategy.max_size}
            draw = draw if strategy.element_strategy.is_empty else partial(_listed, strategy)
            return _Plan(kind, draw, recipe([strategy.element_strategy], **sizes))
        case "FilteredStrategy":
            inner, conditions = strategy.filtered_strategy, strategy.flat_conditions
            draw = partial(_not_all_zero, draw, inner) if conditions == (any,) else draw
            return _Plan(kind, draw, recipe([inner], *conditions))
        case "MappedStrategy":
            inner, pack = strategy.mapped_strategy, strategy.pack
            found = recipe([inner], pack)
            return _Plan(kind, partial(_mapped, inner, pack, bool(found)), found)
        case "FixedDictStrategy" if strategy.optional is None:
            return _Plan(
                kind,
                partial(_entries, strategy.mapping),
                recipe(strategy.mapping.values(), keys=[*strategy.mapping]),
            )
        case "FlatMapStrategy":
            draw = partial(_expanded, strategy, {})
        case "ArrayStrategy" if type(strategy).__module__ == "hypothesis.extra.numpy":
            draw = _array(strategy) or draw
    return _Plan(kind, ConjectureData.mark_invalid if strategy is _NOTHING else draw, None)


def _identity(function: Any) -> Any:
    """What tells a function from others, or None if it has any state that it could change."""
    if function is Fraction or getattr(function, "__module__", None) == "builtins":
        return function
    if type(function) is not FunctionType or function.__closure__:
        return None
    if function.__defaults__ or function.__kwdefaults__:
        return None
    read = [function.__globals__.get(name) for name in _names(function.__code__)]
    stateless = all(x is None or x is Fraction or type(x) in (int, str, Fraction) for x in read)
    return (id(function.__globals__), function.__code__) if stateless else None


def _names(code: CodeType) -> list[str]:
    inner = [name for x in code.co_consts if type(x) is CodeType for name in _names(x)]
    return [*code.co_names, *inner]


def _mapped(inner: Any, pack: Any, pure: bool, data: _Data) -> Any:
    """Integers and floats that a function turns into fractions can run in lanes.

    ``Fraction`` takes no lanes, so a copy of the function is run, in which that name means ``R``.
    """
    if not (pure and in_round()):
        return pack(data.draw(inner))
    scope = getattr(pack, "__globals__", {})
    names = [x for x in _names(pack.__code__) if scope.get(x) is Fraction] if scope else []
    if names:
        pack = FunctionType(pack.__code__, scope | dict.fromkeys(names, Real))
    outer, data.fractional = data.fractional, bool(names) or pack is Fraction
    try:
        return (Real if pack is Fraction else pack)(data.draw(inner))
    finally:
        data.fractional = outer


def _number(draw: Drawer, axis: Axis, data: _Data) -> Any:
    lanes = data.fractional and getattr(axis, "count", 2) > 1
    return data.source.own_picker(every=True).pick(axis) if lanes else draw(data)


def _not_all_zero(draw: Drawer, inner: Any, data: _Data) -> Any:
    """Lanes skip this filter, at which they would branch on each entry."""
    if not data.fractional:
        return draw(data)
    data.start_span(0)
    value = data.draw(inner)
    data.stop_span()
    return value


def _picks(build: Callable[..., Any], arguments: Any, data: _Data) -> Any:
    return build(data.source.own_picker(), *arguments)


def _listed(strategy: Any, data: _Data) -> list[Any]:
    """A list goes on by the flip of a coin, which gives it about its usual length."""
    source, spare = data.source, strategy.average_size - strategy.min_size
    entries, depth = list[Any](), len(source.path) - 1
    while len(entries) < strategy.max_size:
        source.path[depth:] = len(entries), 0
        if len(entries) >= strategy.min_size and not source.flip(spare / (spare + 1)):
            break
        entries.append(data.draw(strategy.element_strategy))
    return entries


def _expanded(strategy: Any, kept: dict[int, Any], data: _Data) -> Any:
    """A strategy costs more to build than to draw from, so that for one size is used again."""
    base = data.draw(strategy.base)
    if (inner := kept.get(base) if type(base) is int else None) is None:
        check_strategy(inner := strategy.expand(base))
        if type(base) is int and abs(base) < _DENSE and _plan(inner).recipe:
            kept[base] = inner
    return data.draw(inner)


def _entries(mapping: Any, data: _Data) -> Any:
    """Hypothesis shuffles the keys. We do not, but a corpus has a place for each of those draws."""
    pairs = [(key, data.draw(strategy)) for key, strategy in mapping.items()]
    for _ in pairs[1:]:
        data.source.picker().pick(_UNUSED)
    return type(mapping)(pairs)


def _fractions(strategy: Any) -> Drawer:
    """Hypothesis builds three strategies for each fraction, and a range for each denominator."""
    bounds = getclosurevars(strategy.expand).nonlocals
    low, high = bounds["min_value"], bounds["max_value"]
    most = getattr(strategy.base, "wrapped_strategy", strategy.base).end
    axis = between(low, high)

    def draw(data: Any) -> Fraction:
        x = (data.source.picker() if most else data.source.own_picker()).pick(axis)
        if laned(x):
            return x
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
