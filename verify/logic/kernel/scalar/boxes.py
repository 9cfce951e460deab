"""A box: a range for each variable, and the substitutions that led to those variables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from flint import arb, fmpq

from verify.logic.kernel.scalar.algebra import Atom, Form, constant
from verify.logic.kernel.scalar.enclosures import enclosure
from verify.logic.kernel.scalar.intervals import ONE, ZERO, Interval, simplest

_NEAR = fmpq(1, 10**7)
_MIDDLE = fmpq(37, 79)
"""Near one half, but not a place where a formula is likely to vanish."""


class Sign(NamedTuple):
    """The statement that a form is ≥ 0, or > 0 if ``strict``."""

    form: Form
    strict: bool = False

    @property
    def denied(self) -> Sign:
        return Sign(-self.form, not self.strict)


class Point(NamedTuple):
    """Exact coordinates, and the values that have been computed from them."""

    coordinates: dict[Atom, fmpq]
    values: dict[Any, arb]


@dataclass(frozen=True, eq=False)
class Box:
    spans: dict[Atom, Interval] = field(default_factory=dict)
    trail: tuple[tuple[Atom, Form], ...] = ()
    """Each variable that was replaced, with its value in later variables."""
    cuts: tuple[Atom, ...] = ()
    """The variable of each split that made this box."""

    @cached_property
    def _known(self) -> dict[Any, Interval]:
        return dict(self.spans)

    @cached_property
    def _samples(self) -> dict[frozenset[Atom], list[Point]]:
        return {}

    def enclose(self, form: Form) -> Interval:
        return enclosure(form, self._known)

    def having(self, v: Atom, span: Interval) -> Box:
        return self if self.spans.get(v) == span else replace(self, spans=self.spans | {v: span})

    def opened(self, v: Atom) -> Box:
        return self.having(v, self.spans[v]._replace(open_low=True, open_high=True))

    def replacing(self, v: Atom, value: Form) -> Box:
        spans = {u: span for u, span in self.spans.items() if u != v}
        return replace(self, spans=spans, trail=(*self.trail, (v, value)))

    def halves(self, v: Atom, at: fmpq | None = None) -> list[Box]:
        span = self.spans[v]
        at = _cut(span) if at is None else at
        parts = span._replace(high=at, open_high=False), span._replace(low=at, open_low=False)
        return [replace(self, spans=self.spans | {v: p}, cuts=(*self.cuts, v)) for p in parts]

    def between(
        self, low: Form | None, high: Form | None, open_low: bool, open_high: bool
    ) -> tuple[Box, Form]:
        """A box with one more variable, and a form that takes every value between two bounds."""
        ends = [None if bound is None else bound.rational for bound in (low, high)]
        offset, scale = constant(0), constant(1)
        if all(bound is None or end is not None for bound, end in zip((low, high), ends)):
            span = Interval(ends[0], ends[1], open_low, open_high)
        elif low is not None and high is not None:
            span, offset, scale = Interval(ZERO, ONE, open_low, open_high), low, high - low
        elif low is not None:
            span, offset = Interval(ZERO, None, open_low), low
        else:
            span, offset, scale = Interval(ZERO, None, open_high), high or offset, -scale
        return self.adding(span, offset, scale)

    def adding(self, span: Interval, offset: Form, scale: Form) -> tuple[Box, Form]:
        """A box with one more variable u, and the form offset + scale · u."""
        u = Atom.variable(f"u{len(self.spans) + len(self.trail):02}{tuple(span)}", span)
        return self.having(u, span), offset + scale * u.base

    def point(self, shares: dict[Atom, fmpq]) -> Point:
        coordinates = {v: _at(span, shares.get(v, _MIDDLE)) for v, span in self.spans.items()}
        return Point(coordinates, {v: arb(x) for v, x in coordinates.items()})

    def samples(self, variables: frozenset[Atom]) -> list[Point]:
        """The middle, and points at or near the corners, as far as ``variables`` go."""
        if variables not in self._samples:
            corners = (dict(zip(sorted(variables), c)) for c in _corners(len(variables)))
            self._samples[variables] = [self.point(shares) for shares in ({}, *corners)]
        return self._samples[variables]

    def least_cut(self, variables: Iterable[Atom]) -> Atom:
        return min(sorted(variables), key=self.cuts.count)


def _corners(n: int) -> Iterator[tuple[fmpq, ...]]:
    if n <= 4:
        yield from product((ZERO, ONE), repeat=n)
        return
    # Rows of a Hadamard matrix, in which every pair of variables takes all four pairs of ends.
    for row, flip in product(range(8), (0, 1)):
        yield tuple(fmpq(((row & k).bit_count() + flip) % 2) for k in range(n))


def _at(span: Interval, share: fmpq) -> fmpq:
    if share == 0 and (span.open_low or span.low is None):
        share = _NEAR
    if share == 1 and (span.open_high or span.high is None):
        share = 1 - _NEAR
    if span.bounded:
        return span.low + share * (span.high - span.low)
    if span.low is not None:
        return span.low + (abs(span.low) + 1) * share / (1 - share)
    if span.high is not None:
        return span.high - (abs(span.high) + 1) * (1 - share) / share
    return 1 / (1 - share) - 1 / share


def _cut(span: Interval) -> fmpq:
    """A simple number inside, since a tight point is apt to be one."""
    for x in ZERO, ONE, -ONE:
        if span.surrounds(x):
            return x
    if span.low is None:
        return -_cut(span.scaled(-ONE))
    if span.high is None:
        return span.low * min(span.low + 1, fmpq(10**30))
    if span.low == 0 and span.open_low and span.high < fmpq(1, 1000):
        return span.high * max(span.high, fmpq(1, 10**30))
    if span.low > 0 and span.high > 100 * span.low:
        return span.low * (span.high / span.low).floor().isqrt()
    quarter = (span.high - span.low) / 4
    return simplest(span.low + quarter, span.high - quarter)
