"""Any Hypothesis strategy as a function from a *tape* to an instance.

A tape gives each draw a place in [0, 1]. A draw is named by its position in the tree of strategies,
so it keeps its place when other draws change the shape of the instance. Hypothesis's backend
interface supplies the draws; its own engine, and the constants that it mines, take no part.
"""

import contextlib
import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Any, NamedTuple, TypeAlias

from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import PrimitiveProvider
from hypothesis.strategies import SearchStrategy, nothing

from verify.arithmetic.scales import Axis, Steps, between, integers
from verify.arithmetic.strategies import PICKER
from verify.search.stock import drawer

Key: TypeAlias = tuple[int | str, ...]
Places: TypeAlias = Mapping[Key, float]
Script: TypeAlias = Sequence[tuple[Key, float]]
"""The names and places of draws, in order. Unlike keys, it outlives a strategy's being wrapped."""


class Site(NamedTuple):
    """Where in a strategy a draw is made. The entries of one list share their ``calls``."""

    calls: tuple[int, ...] = ()
    indices: tuple[int, ...] = ()
    kind: str = ""
    depth: int = 0


class Draw(NamedTuple):
    axis: Axis
    place: float
    value: Any
    name: Key
    """The end of its key, which a strategy of ours gave it."""
    site: Site


class Tape(dict[Key, Draw]):
    def __init__(self) -> None:
        self.parts: dict[Key, tuple[Any, Any, list[tuple[Key, Draw]]]] = {}
        """How each part was built, its value, and its draws: the next tape may take them over."""


BOOLEAN = Steps(0, 1)
_LONGEST_TEXT = 20
_DEEPEST, _MOST_DRAWS = 100, 100_000
_NOTHING = nothing()


@dataclass(frozen=True)
class Style:
    """How draws that a tape lacks are made. Extremal instances are seldom of a mixed style."""

    ends: float = 0.15
    """The chance of an end of the range."""
    shallow: float = 0.0
    """The share of a scale, nearest its anchors, that is left out."""
    alike: float = 0.0
    """The chance of repeating an earlier draw of the same kin."""
    kin: slice | None = None
    """The part of their names that kin have in common."""
    large: bool = False
    scale: float | None = None
    """log₁₀ of a distance that small draws match, as a leak matches 1 − γ."""
    simplest: bool = False

    @staticmethod
    def random(random: Random) -> "Style":
        return Style(
            random.choice((0.05, 0.3, 0.6, 0.9)),
            random.choice((0.0, 0.2, 0.35, 0.35, 0.5)),
            random.choice((0.0, 0.0, 0.7, 0.9, 1.0)),
            random.choice((slice(1, None), slice(1, None), slice(None), slice(0))),
            random.random() < 0.2,
            random.uniform(-4.5, -1) if random.random() < 0.4 else None,
        )


class Source(PrimitiveProvider):
    """Reads ``old`` with ``changes`` to its places, and writes what was drawn on ``tape``."""

    def __init__(
        self, random: Random, style: Style, old: Tape | None = None, changes: Places | None = None
    ) -> None:
        super().__init__(None)
        self.random, self.style, self.old, self.changes = (
            random,
            style,
            old or Tape(),
            changes or {},
        )
        self.tape = Tape()
        self.touched = {key[:n] for key in self.changes for n in range(1, len(key) + 1)}
        self.script: dict[Key, list[float]] = {}
        self.nested = 0
        """How many strategies were drawn from. One that builds another counts for several."""
        self.path, self.site = [0], Site()
        self._kin: dict[Any, float] | None = None

    @staticmethod
    def replaying(script: Script, changes: Places | None = None) -> "Source":
        source = Source(Random(0), Style(simplest=True), None, changes)
        for name, place in reversed(script):
            source.script.setdefault(name, []).append(place)
        return source

    def span_start(self, label: int, /) -> None:
        self.path.append(0)

    def span_end(self, discard: bool, /) -> None:
        if len(self.path) > 1:
            self.path.pop()
            self.path[-1] += 1

    def picker(self) -> "_Picker":
        path = tuple(self.path)
        self.path[-1] += 1
        return _Picker(self, path)

    def fresh(self, axis: Axis, name: Key) -> float:
        random, style = self.random, self.style
        if style.simplest:
            return next(axis.simpler(1.0), 1.0)
        if not style.alike:
            return fresh(axis, random, style, name)
        part = style.kin or slice(None)
        if self._kin is None:
            self._kin = {(d.axis, d.name[part]): d.place for d in self.old.values()}
        if (axis, name[part]) in self._kin and random.random() < style.alike:
            return self._kin[axis, name[part]]
        place = fresh(axis, random, style, name)
        self._kin.setdefault((axis, name[part]), place)
        return place

    def draw_boolean(self, p: float = 0.5) -> bool:
        if not 0 < p < 1:
            return p >= 1
        key = tuple(self.path)
        if key not in self.old and key not in self.changes and not self.script.get(()):
            # A list goes on while this is true, and so must not follow its kin for ever.
            chance = (
                0 if self.style.simplest else max(p, 0.95) if self.style.large and p > 0.5 else p
            )
            place = BOOLEAN.place(self.random.random() < chance)
            self.path[-1] += 1
            self.tape[key] = Draw(BOOLEAN, place, BOOLEAN.value(place), (), self.site)
            return place > 0.5
        return bool(self.picker().pick(BOOLEAN))

    def draw_integer(
        self, min_value: int | None = None, max_value: int | None = None, **hints: Any
    ) -> int:
        if min_value is not None and min_value == max_value:
            self.path[-1] += 1
            return min_value
        return self.picker().pick(integers(min_value, max_value))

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
        x = float(self.picker().pick(_floats(min_value, max_value)))
        if 0 < abs(x) < smallest_nonzero_magnitude:
            x = math.copysign(smallest_nonzero_magnitude, x)
        return min(max(x, min_value), max_value)

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 10**10) -> str:
        codes = self._sequence(len(intervals), min_size, max_size)
        return "".join(chr(intervals[k]) for k in codes)

    def draw_bytes(self, min_size: int = 0, max_size: int = 10**10) -> bytes:
        return bytes(self._sequence(256, min_size, max_size))

    def _sequence(self, letters: int, least: int, most: int) -> list[int]:
        if not letters:
            return []
        pick = self.picker().pick
        length = pick(integers(least, min(most, least + _LONGEST_TEXT)), "length")
        return [pick(integers(0, letters - 1), k) for k in range(length)]


@lru_cache(256)
def _floats(*ends: float) -> Axis:
    low, high = (None if abs(x) > 1e300 else Fraction(repr(x)) for x in ends)
    return between(low, high)


class _Picker:
    """The picks of one strategy of ours, or one draw of any other."""

    def __init__(self, source: Source, path: Key) -> None:
        self.source, self.path = source, path

    def pick(self, axis: Axis, *name: int | str) -> Any:
        source, key = self.source, self.path + name
        draw = source.old.get(key)
        if draw is None or key in source.changes or draw.axis is not axis:
            scripted = source.script.get(name)
            place = source.changes.get(key, scripted.pop() if scripted else draw and draw.place)
            if place is None:
                place = source.fresh(axis, name)
            draw = Draw(axis, place, axis.value(place), name, source.site)
        source.tape[key] = draw
        return draw.value

    def part(self, name: Key, build: Callable[..., Any], *arguments: Any) -> Any:
        source, key, recipe = self.source, self.path + name, (build, arguments)
        tape, kept = source.tape, source.old.parts.get(key)
        if kept and key not in source.touched and kept[0] == recipe:
            tape.update(kept[2])
            if not name:
                tape.parts |= {k: x for k, x in source.old.parts.items() if k[:-1] == key}
        else:
            start = len(tape)
            kept = recipe, build(self, *arguments), list(islice(tape.items(), start, None))
        tape.parts[key] = kept
        return kept[1]


class _Data(ConjectureData):
    """Draws without the records that Hypothesis keeps for its own shrinker, which cost the most."""

    provider: Source
    sharing = False

    def draw(self, strategy: Any, observe_as: str | None = None) -> Any:
        while (inner := getattr(strategy, "wrapped_strategy", None)) is not None:
            strategy = inner
        source = self.provider
        if strategy is _NOTHING or len(source.path) > _DEEPEST or len(source.tape) > _MOST_DRAWS:
            self.mark_invalid()
        tape, path = source.tape, tuple(source.path)
        outer = source.site
        source.span_start(0)
        try:
            kept = source.old.parts.get(path)
            if kept and kept[0] is strategy and path not in source.touched:
                tape.update(kept[2])
                tape.parts[path] = kept
                return list(kept[1]) if type(kept[1]) is list else kept[1]
            # A shared value is drawn elsewhere, and so its own draws do not tell when it changes.
            self.sharing |= "Shared" in (kind := type(strategy).__name__)
            draw = drawer(strategy, kind)
            source.nested += 8 if "FlatMap" in kind and draw == strategy.do_draw else 1
            source.site = _within(outer, path, sys._getframe(1).f_lasti, kind)
            start, value = len(tape), draw(self)
            if _is_plain(value) and not self.sharing:
                copied = list(value) if type(value) is list else value
                tape.parts[path] = strategy, copied, list(islice(tape.items(), start, None))
            return value
        finally:
            source.site = outer
            source.span_end(False)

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


def script_of(tape: Tape) -> Script:
    return [(draw.name, draw.place) for draw in tape.values()]


def fresh(axis: Axis, random: Random, style: Style, name: Key = ()) -> float:
    """A new place on an axis."""
    if axis.rare and random.random() < max(style.ends, 0.6):
        return axis.place(0)
    if style.large and type(axis) is Steps and (axis.size or not name) and random.random() < 0.7:
        return axis.place(axis.high)
    if isinstance(axis, Steps):
        return axis.end(random) if random.random() < style.ends / 5 else axis.fresh(random, 0)
    # A number with an open end, such as γ or a step size, is often the one that sets the scale.
    matched = style.scale is not None and not axis.whole
    if not (matched and axis.open) and random.random() < style.ends:
        return axis.end(random)
    if style.scale is not None and matched and random.random() < (0.9 if axis.open else 0.5):
        return axis.near(random, style.scale + random.gauss(0, 0.5))
    return axis.fresh(random, style.shallow)


class Rejected(Exception):
    """The strategy's own filter refused the draws."""


@contextlib.contextmanager
def drawing(strategy: SearchStrategy[Any], source: Source) -> Iterator[Any]:
    """The value that the source's draws give. A drawn function works only inside the block."""
    data = _Data(random=source.random, provider=source)
    token = PICKER.set(source.picker)
    try:
        with BuildContext(data, wrapped_test=drawing):
            yield data.draw(strategy)
    except (StopTest, UnsatisfiedAssumption):
        raise Rejected from None
    finally:
        PICKER.reset(token)


def sample(strategy: SearchStrategy[Any], size: int, seed: int) -> list[Any]:
    """Values that depend on the seed alone: a pool of costly instances for claims to share."""
    strategy.validate()
    random, drawn = Random(seed), []
    for _ in range(50 * size):
        with contextlib.suppress(Rejected), drawing(strategy, Source(random, Style())) as value:
            drawn.append(value)
        if len(drawn) == size:
            break
    return drawn
