"""A tape gives each draw of an instance a place in [0, 1].

A draw is named by its position in the tree of strategies, so it keeps its place when other draws
change the shape of the instance.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, TypeAlias

from verify.arithmetic.scales import Axis, Steps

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
    depths: tuple[int, ...] = ()
    """Where in a key the ``indices`` stand."""


_TOP = Site()


class Draw(NamedTuple):
    axis: Axis
    place: float
    value: Any
    name: Key
    """The end of its key, which a strategy of ours gave it."""
    site: Site


Part: TypeAlias = tuple[Any, Any, dict[Key, Draw]]
"""How a part of an instance was built, its value, and its draws."""


class Tape(dict[Key, Draw]):
    def __init__(self) -> None:
        self.parts: dict[Key, Part] = {}
        """What the next tape may take over."""


BOOLEAN = Steps(0, 1)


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
    def random(random: Random, large: float = 0.2) -> "Style":
        return Style(
            random.choice((0.05, 0.3, 0.6, 0.9)),
            random.choice((0.0, 0.2, 0.35, 0.35, 0.5)),
            random.choice((0.0, 0.0, 0.7, 0.9, 1.0)),
            random.choice((slice(1, None), slice(1, None), slice(None), slice(0))),
            random.random() < large,
            random.uniform(-4.5, -1) if random.random() < 0.4 else None,
        )


class Source:
    """Reads ``old`` with ``changes`` to its places, and writes what was drawn on ``tape``."""

    def __init__(
        self, random: Random, style: Style, old: Tape | None = None, changes: Places | None = None
    ) -> None:
        self.random, self.style, self.old = random, style, old or Tape()
        self.changes, self.tape = changes or {}, Tape()
        self.tape.parts = parts = self.old.parts.copy()
        for key in self.changes if parts else ():
            for n in range(len(key)):
                parts.pop(key[: n + 1], None)
        self.wanted: Mapping[Key, Any] = {}
        """For some of the changed draws, a value to come near in the place of a place."""
        self.script: dict[Key, list[float]] = {}
        self.nested = 0
        """How many strategies were drawn from. One that builds another counts for several."""
        self.path, self.site = [0], _TOP
        self._kin: dict[Any, float] | None = None

    @staticmethod
    def replaying(script: Script, changes: Places | None = None) -> "Source":
        source = Source(Random(0), Style(simplest=True), None, changes)
        for name, place in reversed(script):
            source.script.setdefault(name, []).append(place)
        return source

    def kept(self, key: Key, recipe: Any) -> Part | None:
        """The part that the old tape has here, if it was built in this way and has not changed."""
        part = self.tape.parts.get(key)
        usable = part and part[0] == recipe and (not part[2] or next(iter(part[2])) in self.old)
        return part if usable else None

    def keep(self, key: Key, part: Part) -> None:
        self.tape.parts[key] = part

    def picker(self) -> "Picker":
        path = tuple(self.path)
        self.path[-1] += 1
        return Picker(self, path)

    def own_picker(self, *, every: bool = False) -> "Picker":
        """The picker for numbers that may run in lanes: rationals, or else ``every`` kind."""
        return self.picker()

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

    def flip(self, p: float) -> bool:
        """True with chance ``p``. A list goes on while it is, and so it never follows its kin."""
        key, style = tuple(self.path), self.style
        if key in self.old or key in self.changes or self.script.get(()):
            return bool(self.picker().pick(BOOLEAN))
        chance = 0 if style.simplest else max(p, 0.95) if style.large and p > 0.5 else p
        place = BOOLEAN.place(self.random.random() < chance)
        self.path[-1] += 1
        self.tape[key] = Draw(BOOLEAN, place, BOOLEAN.value(place), (), self.site)
        return place > 0.5


class Picker:
    """The picks of one strategy of ours, or one draw of any other."""

    def __init__(self, source: Source, path: Key) -> None:
        self.source, self.path = source, path
        self.draws: dict[Key, Draw] = source.tape
        """Where its draws are written: on the tape, or first with the part that is being built."""

    def pick(self, axis: Axis, *name: int | str) -> Any:
        source, key = self.source, self.path + name
        draw = source.old.get(key)
        if draw is None or key in source.changes or draw.axis is not axis:
            scripted = source.script.get(name)
            place = source.changes.get(key, scripted.pop() if scripted else draw and draw.place)
            if key in source.wanted:
                place = axis.place(source.wanted[key])
            if place is None:
                place = source.fresh(axis, name)
            draw = Draw(axis, place, axis.value(place), name, source.site)
        self.draws[key] = draw
        return draw.value

    def part(self, name: Key, build: Callable[..., Any], *arguments: Any) -> Any:
        outer, key, recipe = self.draws, self.path + name, (build, arguments)
        if not (part := self.source.kept(key, recipe)):
            self.draws = {}
            self.source.keep(key, part := (recipe, build(self, *arguments), self.draws))
            self.draws = outer
        outer.update(part[2])
        return part[1]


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
