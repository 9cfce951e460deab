"""A value for one variable that meets the facts about it, given values for those below it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

from flint import fmpq, fmpq_poly

from verify.arithmetic import precision
from verify.coq.certificates.signs import NEGATIVE, POSITIVE, ZERO, Signed, opposite, sign


@dataclass(eq=False)
class Section:
    """A fact as a polynomial in one variable, with numbers for the others."""

    fact: Signed
    coefficients: list[Any]

    @staticmethod
    def of(fact: Signed, x: int, point: Mapping[int, Any]) -> "Section":
        return Section(fact, [c.at(point) for c in fact.polynomial.coefficients(x)])

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    def allows(self, value: Any) -> bool:
        total = 0
        for c in reversed(self.coefficients):
            total = total * value + c
        return bool(sign(total) & self.fact.signs)

    @cached_property
    def roots(self) -> list[tuple[Any, Any]]:
        """Each rational root with None, and a number near each other with its polynomial."""
        if self.degree == 1:
            b, a = self.coefficients
            return [(-fmpq(b) / a, None)] if a else []
        found: list[tuple[Any, Any]] = []
        for p, _ in fmpq_poly(self.coefficients).factor()[1]:
            if p.degree() == 1:
                found.append((-p[0] / p[1], None))
                continue
            with precision(30):
                roots: Any = p.complex_roots()
                reals = [z.real.mid().man_exp() for z, _ in roots if z.imag == 0]
            found += [(m * fmpq(2) ** int(e), p) for m, e in reals]
        return found

    def allows_root(self, near: Any, of: Any) -> bool:
        if of is not None and fmpq_poly(self.coefficients) % of == 0:
            return bool(self.fact.signs & ZERO)
        return self.allows(near)

    def bounds(self, side: int) -> bool:
        """Whether it is linear, and excludes all that lies on this side of its root."""
        slope = self.coefficients[-1]
        excluded = side if slope > 0 else opposite(side)
        return self.degree == 1 and slope != 0 and not self.fact.signs & excluded


def tightest(sections: Sequence[Section]) -> list[Section | None]:
    """The greatest lower bound and the least upper bound among the linear facts."""

    def best(side: int, way: int) -> Section | None:
        return min(
            (x for x in sections if x.bounds(side)),
            key=lambda x: (way * x.roots[0][0], x.fact.signs != ZERO, x.fact.signs & ZERO),
            default=None,
        )

    return [best(NEGATIVE, -1), best(POSITIVE, 1)]


def position(end: Section | None) -> Any:
    return end.roots[0][0] if end else None


def middle(low: Any, high: Any) -> Any:
    """Where to cut an interval, which may be endless."""
    if low is None:
        return 0 if high is None else -middle(-high, None)
    return between(low, high) if high is not None else 0 if low < 0 else 2 * math.floor(low) + 1


def between(low: Any, high: Any, wish: Any = 0) -> Any:
    """A simple number strictly between two, either of which may be None."""
    if low is None or high is None:
        far = 1 + abs(math.floor(wish)) % 97
        if low is high:
            return wish
        return math.floor(low) + far if high is None else math.ceil(high) - far
    scale = 1
    while (first := math.floor(low * scale) + 1) > (last := math.ceil(high * scale) - 1):
        scale *= 16
    third = (last - first) // 3
    return fmpq(first + third + math.floor(wish) % (last - first - 2 * third + 1), scale)


def gaps(sections: Sequence[Section], wish: Any = 0) -> Iterator[Any]:
    """A number in each of the intervals into which the roots divide the line."""
    roots = sorted({near for x in sections for near, _ in x.roots})
    yield from (between(low, high, wish) for low, high in pairwise([None, *roots, None]))


def sample(sections: Sequence[Section], wish: Any) -> Any:
    """A value that meets them all, if there is one: the ``wish``, or else one that is no root."""
    if all(x.allows(wish) for x in sections):
        return wish
    low, high = map(position, tightest(sections))
    if low is not None and high is not None and low >= high:
        return low if all(x.allows(low) for x in sections) else None
    for value in chain([between(low, high, wish)], gaps(sections, wish)):
        if all(x.allows(value) for x in sections):
            return value
    roots = (root for x in sections for root in x.roots)
    return next((root[0] for root in roots if all(x.allows_root(*root) for x in sections)), None)


def conflict(sections: Sequence[Section]) -> list[Section]:
    """Of facts that no value meets, some that none meets either, and as simple as may be."""
    low, high = tightest(sections)
    if low and high and low.roots[0][0] >= high.roots[0][0] and sample([low, high], 0) is None:
        return sorted([low, high], key=lambda x: x.fact.signs != ZERO)
    kept = sorted(sections, key=lambda x: len(x.fact.polynomial.terms))
    kept.sort(key=lambda x: (x.degree, x.fact.signs != ZERO))
    for x in kept[::-1]:
        if sample(rest := [y for y in kept if y is not x], 0) is None:
            kept = rest
    return kept
