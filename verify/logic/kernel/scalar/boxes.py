"""A box: a range for each variable, and the substitutions that led to those variables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from flint import arb, fmpq

from verify.logic.kernel.scalar.algebra import Atom, Form
from verify.logic.kernel.scalar.enclosures import enclosure
from verify.logic.kernel.scalar.intervals import INFINITY, ONE, ZERO, Interval, finite, simplest

_NEAR = fmpq(1, 10**7)
_MIDDLE = fmpq(37, 79)
"""Near one half, but not a place where a formula is likely to vanish."""

Point: TypeAlias = dict[Any, Any]
"""The value of each variable, and what has been computed from them. ``None`` has them exactly."""


class Sign(NamedTuple):
    """The statement that a form is ≥ 0, or > 0 if ``strict``."""

    form: Form
    strict: bool = False

    @property
    def denied(self) -> Sign:
        return Sign(-self.form, not self.strict)

    def replaced(self, v: Atom, x: Form) -> Sign:
        return Sign(self.form.replaced(v, x), self.strict)


@dataclass(frozen=True, eq=False)
class Box:
    spans: dict[Atom, Interval] = field(default_factory=dict)
    trail: tuple[tuple[Atom, Form], ...] = ()
    """Each variable that was replaced, with its value in later variables."""
    cuts: tuple[Atom, ...] = ()
    """The variable of each split that made this box."""
    _known: dict[Any, Any] = field(default_factory=dict, init=False)
    """What has been computed of it."""

    def __post_init__(self) -> None:
        self._known.update(self.spans)

    def enclose(self, form: Form) -> Interval:
        return enclosure(form, self._known)

    def limits(self, v: Atom) -> list[Sign]:
        """What the range of a variable says of it."""
        return [Sign(way * (v.base - end), is_open) for end, is_open, way in self.spans[v].ends]

    def having(self, v: Atom, span: Interval) -> Box:
        if self.spans.get(v) == span:
            return self
        return Box(self.spans | {v: span}, self.trail, self.cuts)

    def opened(self, v: Atom) -> Box:
        if (key := ("opened", v)) not in self._known:
            self._known[key] = self.having(v, Interval(*self.spans[v][:2], True, True))
        return self._known[key]

    def replacing(self, v: Atom, value: Form) -> Box:
        spans = {u: span for u, span in self.spans.items() if u != v}
        return Box(spans, (*self.trail, (v, value)), self.cuts)

    def halves(self, variables: frozenset[Atom]) -> list[Box]:
        """Split across that one of the variables which has been split least."""
        v = min(sorted(variables), key=self.cuts.count)
        span, at = self.spans[v], _cut(self.spans[v])
        parts = span._replace(high=at, open_high=False), span._replace(low=at, open_low=False)
        return [replace(self.having(v, part), cuts=(*self.cuts, v)) for part in parts]

    def adding(self, span: Interval) -> tuple[Box, Form]:
        """A box with one more variable, and that variable."""
        u = Atom.variable(f"u{len(self.spans) + len(self.trail):02}{tuple(span)}", span)
        return self.having(u, span), u.base

    def between(
        self, low: Form | None, high: Form | None, open_low: bool, open_high: bool
    ) -> tuple[Box, Form]:
        """A box with one more variable, and a form that takes every value between two bounds."""
        ends = low.rational if low else -INFINITY, high.rational if high else INFINITY
        if None not in ends:
            return self.adding(Interval(*ends, open_low, open_high))
        if low and high:
            box, u = self.adding(Interval(ZERO, ONE, open_low, open_high))
            return box, low + u * (high - low)
        box, u = self.adding(Interval(ZERO, INFINITY, open_low if low else open_high))
        return box, low + u if low else -(u - high)

    def point(self, coordinates: dict[Atom, fmpq]) -> Point:
        """The point with these coordinates, and otherwise near the middle."""
        rest = {v: _at(span, _MIDDLE) for v, span in self.spans.items() if v not in coordinates}
        return {v: arb(x) for v, x in (rest | coordinates).items()} | {None: rest | coordinates}

    def samples(self, variables: frozenset[Atom]) -> list[Point]:
        """The middle, and points at or near the corners, as far as ``variables`` go."""
        if variables not in self._known:
            middle, order = self.point({}), sorted(variables)
            ends = [[_at(self.spans[v], share) for share in (ZERO, ONE)] for v in order]
            corners = ({v: x[k] for v, x, k in zip(order, ends, c)} for c in _corners(len(order)))
            self._known[variables] = [middle, *(self.point(middle[None] | c) for c in corners)]
        return self._known[variables]


def _corners(n: int) -> Iterator[tuple[int, ...]]:
    if n <= 4:
        return product((0, 1), repeat=n)
    # Rows of a Hadamard matrix, in which every pair of variables takes all four pairs of ends.
    rows = product(range(8), (0, 1))
    return (tuple(((row & k).bit_count() + flip) % 2 for k in range(n)) for row, flip in rows)


def _at(span: Interval, share: fmpq) -> fmpq:
    low, high, open_low, open_high = span
    if share == 0 and (open_low or not finite(low)):
        share = _NEAR
    if share == 1 and (open_high or not finite(high)):
        share = 1 - _NEAR
    if finite(low):
        return low + share * (high - low if finite(high) else (abs(low) + 1) / (1 - share))
    return -_at(span.scaled(-1), 1 - share) if finite(high) else 1 / (1 - share) - 1 / share


def _cut(span: Interval) -> fmpq:
    """A simple number inside, since a tight point is apt to be one."""
    low, high = span[:2]
    for x in ZERO, ONE, -ONE:
        if low < x < high:
            return x
    if not finite(low):
        return -_cut(span.scaled(-1))
    if not finite(high):
        return low * min(low + 1, fmpq(10**30))
    if low == 0 and span.open_low and high < fmpq(1, 1000):
        return high * max(high, fmpq(1, 10**30))
    if low > 0 and high > 100 * low:
        return low * (high / low).floor().isqrt()
    return simplest(low + (high - low) / 4, high - (high - low) / 4)
