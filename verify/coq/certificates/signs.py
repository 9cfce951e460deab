"""Polynomials of known sign, each with its reason; and the trees of cases that they close.

The arithmetic of signs here is that of the checker, so whatever is built here passes there.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.coq.certificates.polynomials import ONE, Polynomial

NEGATIVE, ZERO, POSITIVE, ANY = 1, 2, 4, 7
"""A set of signs is a sum of these."""


def sign(x: Any) -> int:
    return POSITIVE if x > 0 else NEGATIVE if x < 0 else ZERO


def opposite(s: int) -> int:
    return s & ZERO | (s & NEGATIVE) << 2 | (s & POSITIVE) >> 2


def _plus(s: int, t: int) -> int:
    return (s | t) & ~ZERO | ZERO * bool(s & opposite(t))


def _times(s: int, t: int) -> int:
    like, unlike = s & t & ~ZERO, s & opposite(t) & ~ZERO
    return POSITIVE * bool(like) | NEGATIVE * bool(unlike) | (s | t) & ZERO


@dataclass(eq=False, slots=True)
class Signed:
    """``reason`` is a constructor of the checker's, and its arguments. ``cases`` has a bit for
    each case distinction on which it rests."""

    polynomial: Polynomial
    signs: int
    reason: tuple[Any, ...]
    cases: int = 0

    @staticmethod
    def plain(p: Polynomial) -> Signed:
        return Signed(p, ANY if p.variables else sign(p.constant), ("Plain", p))

    @staticmethod
    def supposed(case: int, p: Polynomial, signs: int) -> Signed:
        return Signed(p, signs, ("Known", case), 1 << case)

    def _with(self, rule: str, other: Signed, p: Polynomial, signs: int, *more: Any) -> Signed:
        return Signed(p, signs, (rule, self, other, *more), self.cases | other.cases)

    def __add__(self, other: Signed) -> Signed:
        p = self.polynomial + other.polynomial
        return self._with("Sum", other, p, _plus(self.signs, other.signs))

    def __mul__(self, other: Signed) -> Signed:
        if self is UNIT or other is UNIT:
            return other if self is UNIT else self
        p = self.polynomial * other.polynomial
        return self._with("Product", other, p, _times(self.signs, other.signs))

    def __and__(self, other: Signed) -> Signed:
        """Two things known of one polynomial."""
        return self._with("Both", other, self.polynomial, self.signs & other.signs)

    def __pow__(self, n: int) -> Signed:
        if n < 2:
            return self if n else UNIT
        signs = self.signs & ZERO | POSITIVE * (self.signs != ZERO)
        square = Signed(self.polynomial**2, signs, ("Square", self), self.cases)
        return square ** (n // 2) * self ** (n % 2)

    def scaled(self, c: Any) -> Signed:
        return self if c == 1 else Signed.plain(Polynomial.number(c)) * self

    def over(self, divisor: Signed, quotient: Polynomial) -> Signed:
        """Divided by a factor. One of the two is not zero."""
        signs = _times(self.signs, divisor.signs) & ~ZERO | self.signs & ZERO
        return self._with("Quotient", divisor, quotient, signs, quotient)

    def primitive(self) -> Signed:
        c, p = self.polynomial.primitive
        if c == 1:
            return self
        factor = Signed.plain(Polynomial.number(1 / Fraction(c)))
        return factor._with("Product", self, p, self.signs if c > 0 else opposite(self.signs))

    @property
    def is_absurd(self) -> bool:
        p = self.polynomial
        return not self.signs & (ANY if p.variables else sign(p.constant))


UNIT = Signed.plain(ONE)


def product(factors: Any) -> Signed:
    return math.prod(factors, start=UNIT)


@dataclass(frozen=True, eq=False, slots=True)
class Refutation:
    """A constructor of the checker's certificates, its arguments, and the ``cases`` it rests on."""

    step: tuple[Any, ...]
    cases: int

    @staticmethod
    def of(absurd: Signed) -> Refutation:
        return Refutation(("Absurd", absurd), absurd.cases)

    @staticmethod
    def joined(rule: str, case: int, *rest: Any) -> Refutation:
        """Both sides of a case distinction, which come last."""
        return Refutation((rule, case, *rest), (rest[-2].cases | rest[-1].cases) & ~(1 << case))

    def needs(self, case: int) -> bool:
        return bool(self.cases >> case & 1)
