"""Sparse polynomials in numbered variables, with exact coefficients."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from verify.coq.certificates.effort import TooHard

Monomial: TypeAlias = tuple[int, ...]
"""Variables in rising order, each as often as its power says."""

_LARGEST = 40_000
"""The most pairs of terms in a product."""


class Polynomial:
    def __init__(self, terms: Mapping[Monomial, Any]) -> None:
        self.terms = {m: c.numerator if c.denominator == 1 else c for m, c in terms.items() if c}
        self._split: dict[int, list[Polynomial]] = {}

    @staticmethod
    def number(c: int | Fraction) -> Polynomial:
        return Polynomial({(): c})

    @staticmethod
    def variable(x: int, power: int = 1) -> Polynomial:
        return Polynomial({(x,) * power: 1})

    @cached_property
    def _key(self) -> frozenset[Any]:
        return frozenset(self.terms.items())

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: Any) -> bool:
        return self.terms == other.terms

    def __add__(self, other: Polynomial) -> Polynomial:
        terms = dict(self.terms)
        for m, c in other.terms.items():
            terms[m] = terms.get(m, 0) + c
        return Polynomial(terms)

    def __neg__(self) -> Polynomial:
        return Polynomial({m: -c for m, c in self.terms.items()})

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        if len(self.terms) * len(other.terms) > _LARGEST:
            raise TooHard
        terms: dict[Monomial, Any] = {}
        for m, c in self.terms.items():
            for n, d in other.terms.items():
                both = tuple(sorted(m + n)) if m and n else m or n
                terms[both] = terms.get(both, 0) + c * d
        return Polynomial(terms)

    def __pow__(self, n: int) -> Polynomial:
        return math.prod([self] * n, start=ONE)

    @cached_property
    def variables(self) -> frozenset[int]:
        return frozenset().union(*self.terms)

    @cached_property
    def degree(self) -> int:
        return max(map(len, self.terms), default=0)

    @property
    def constant(self) -> Any:
        """Its term of degree 0."""
        return self.terms.get((), 0)

    def coefficients(self, x: int) -> list[Polynomial]:
        """Those of 1, x, x², … up to the last that is not zero."""
        if x not in self._split:
            found: dict[int, dict[Monomial, Any]] = {0: {}}
            for m, c in self.terms.items():
                k = m.count(x)
                found.setdefault(k, {})[tuple(y for y in m if y != x) if k else m] = c
            self._split[x] = [Polynomial(found.get(k, {})) for k in range(max(found) + 1)]
        return self._split[x]

    def degree_in(self, x: int) -> int:
        return len(self.coefficients(x)) - 1 if x in self.variables else 0

    def at(self, point: Mapping[int, Any]) -> Any:
        """Its value. The coefficients must be integers."""
        total = 0
        for m, c in self.terms.items():
            for x in m:
                c *= point[x]
            total += c
        return total

    def value(self, point: Mapping[int, Any]) -> Any:
        c, whole = self.primitive
        return whole.at(point) * fmpq(c.numerator, c.denominator)

    @cached_property
    def primitive(self) -> tuple[Any, Polynomial]:
        """It as a number times a polynomial with coprime integers, the first of them positive."""
        top, bottom = content(self.terms.values() or [1])
        top *= -1 if self.terms and self.terms[max(self.terms)] < 0 else 1
        if top == bottom == 1:
            return 1, self
        scaled = {m: c.numerator * (bottom // c.denominator) // top for m, c in self.terms.items()}
        return Fraction(top, bottom), Polynomial(scaled)


def content(numbers: Collection[Any]) -> tuple[int, int]:
    """The largest number of which all are whole multiples, as a numerator and a denominator."""
    return math.gcd(*(c.numerator for c in numbers)), math.lcm(*(c.denominator for c in numbers))


ONE = Polynomial.number(1)


@lru_cache(10_000)
def factors(p: Polynomial) -> list[tuple[Polynomial, int]]:
    """The irreducible factors of a primitive polynomial, each primitive and with its power."""
    if p.degree <= 1:
        return [(p, 1)] * p.degree
    order = sorted(p.variables)
    ring = fmpq_mpoly_ctx.get(("x", len(order)))
    whole = ring.from_dict({tuple(map(m.count, order)): c for m, c in p.terms.items()})

    def ours(q: Any) -> Polynomial:
        monomials = (tuple(x for x, k in zip(order, m) for _ in range(k)) for m in q.monoms())
        return Polynomial(dict(zip(monomials, (int(c.p) for c in q.coeffs())))).primitive[1]

    return [(ours(q), int(k)) for q, k in whole.factor()[1]]
