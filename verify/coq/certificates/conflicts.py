"""What follows for the earlier variables where one variable can get no value.

For linear facts that is Fourier and Motzkin's elimination. Others are divided by an equation,
factored, or expanded in Bernstein's basis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import permutations
from typing import Any, TypeAlias

from flint import fmpq

from verify.coq.certificates.effort import Effort, TooHard
from verify.coq.certificates.polynomials import ONE, Polynomial, factors
from verify.coq.certificates.samples import Section, gaps, middle, position, sample, tightest
from verify.coq.certificates.signs import ANY, NEGATIVE, POSITIVE, UNIT, ZERO, Signed, product, sign

Point: TypeAlias = dict[int, Any]
Table: TypeAlias = dict[Polynomial, Signed]
"""What is known of each primitive polynomial."""


class Distinguish(Exception):
    """It must first be known whether a polynomial has one of these signs."""


def remainder(fact: Signed, equation: Signed, lead: Signed, x: int, effort: Effort) -> Signed:
    """The fact, with a degree in x below the equation's, whose leading coefficient is ``lead``."""
    while (excess := fact.polynomial.degree_in(x) - equation.polynomial.degree_in(x)) >= 0:
        effort.spend(len(fact.polynomial.terms) * len(lead.polynomial.terms))
        top = fact.polynomial.coefficients(x)[-1] * Polynomial.variable(x, excess)
        if lead.signs == NEGATIVE | POSITIVE and fact.signs not in (ZERO, lead.signs):
            fact = lead**2 * fact + Signed.plain(-top * lead.polynomial) * equation
        else:
            fact = lead * fact + Signed.plain(-top) * equation
    return fact


@dataclass
class Conflict:
    """No value of x meets the ``sections``, at the ``point`` of the earlier variables."""

    table: Table
    point: Point
    x: int
    sections: Sequence[Section]
    effort: Effort
    weak: list[Polynomial] = field(default_factory=list)
    """What was used of which it is not known whether it is zero."""

    def explained(self, core: Sequence[Section]) -> Signed | None:
        """A fact that is absurd, or false at the point, or simpler than one in the conflict.

        None means that a fact has been dropped, since its factors say all that it does.
        """
        x = self.x
        for each in core:
            p = each.fact.polynomial
            if not each.coefficients[-1]:
                top = self.signed(p.coefficients(x)[-1])
                return each.fact + top * Signed.plain(-Polynomial.variable(x, each.degree))
        first, last = core[0], core[-1]
        pinning = [s for s in self.sections if s.degree == 1 < last.degree and s.coefficients[1]]
        for equation in (s.fact for s in [*pinning, first] if s is not last):
            if equation.signs == ZERO:
                lead = self.signed(equation.polynomial.coefficients(x)[-1])
                self.sharpen()
                return remainder(last.fact, equation, lead, x, self.effort)
        for each in core:
            if each.degree > 1 and factors(each.fact.polynomial) != [(each.fact.polynomial, 1)]:
                return self.factored(each.fact)
        for each in core:
            if each.fact.signs == NEGATIVE | POSITIVE:
                raise Distinguish(each.fact.polynomial, POSITIVE)
        if last.degree == 1:
            return self.conclusive(self.combined(first, last))
        curved = [each for each in core if each.degree > 1]
        return self.curve(curved[0], core) if len(curved) == 1 else self.curves(curved, core)

    def signed(self, p: Polynomial) -> Signed:
        """A polynomial in the earlier variables, with the sign that it has at the point."""
        if not p.variables:
            return UNIT if p == ONE else Signed.plain(p)
        found, whole = [], p.primitive[1]
        pieces = [(whole, 1)] if whole in self.table else factors(whole)
        for q, power in [each for each in pieces if self.sign(each[0]) == ZERO][:1] or pieces:
            here, known = self.sign(q), self.table.get(q) or Signed.plain(q)
            if known.signs & ~(here | ZERO) and (power % 2 or here == ZERO):
                raise Distinguish(q, here | ZERO)
            if here == ZERO:
                others = product(Signed.plain(r ** (k - (r is q))) for r, k in pieces)
                return _as(known * others, p)
            self.weak += [q] * bool(known.signs & ZERO)
            found.append(known**power)
        return _as(product(found), p)

    def sign(self, p: Polynomial) -> int:
        """The point only comes near to an irrational root, so what is known goes first."""
        is_zero = p in self.table and self.table[p].signs == ZERO
        return ZERO if is_zero else sign(p.at(self.point))

    def sharpen(self) -> None:
        if self.weak:
            simplest = min(self.weak, key=lambda p: (p.degree, len(p.terms)))
            raise Distinguish(simplest, NEGATIVE | POSITIVE)

    def conclusive(self, fact: Signed) -> Signed:
        """The fact, which must be false at the point once no sign is in doubt."""
        p = fact.polynomial
        broken = self.x not in p.variables and not sign(p.at(self.point)) & fact.signs
        if broken or not fact.signs:
            return fact
        self.sharpen()
        raise TooHard

    def combined(self, a: Section, b: Section) -> Signed:
        """The combination of two facts in which their leading terms cancel."""
        x = Polynomial.variable(self.x)
        shift = (self.table.get(x) or Signed.plain(x)) ** (b.degree - a.degree)
        one, other = (self.signed(s.fact.polynomial.coefficients(self.x)[-1]) for s in (a, b))
        return other * shift * a.fact + (one * b.fact).scaled(-1)

    def factored(self, fact: Signed) -> Signed | None:
        """It is at odds with the signs of its factors, once enough of those are known."""
        pieces = [(self.table.get(p) or Signed.plain(p), k) for p, k in factors(fact.polynomial)]
        whole = _as(product(each**k for each, k in pieces), fact.polynomial)
        if (fact & whole).is_absurd:
            return fact & whole
        if not whole.signs & ~fact.signs:
            del self.table[fact.polynomial]
            return None
        unsure = [(each, k) for each, k in pieces if each.signs not in (NEGATIVE, ZERO, POSITIVE)]
        for each, k in sorted(unsure, key=lambda pair: pair[0].polynomial.degree_in(self.x)):
            if k % 2 and each.signs & NEGATIVE and each.signs & POSITIVE:
                raise Distinguish(each.polynomial, POSITIVE | ZERO)
        for each, _ in unsure:
            if each.signs & ZERO:
                raise Distinguish(each.polynomial, NEGATIVE | POSITIVE)
        raise TooHard

    def curves(self, curved: Sequence[Section], core: Sequence[Section]) -> Signed:
        """Several facts are not linear. Two may give a simpler one; or else the line is cut."""
        for a, b in permutations(curved, 2):
            if (
                a.degree <= b.degree
                and len(a.fact.polynomial.variables | b.fact.polynomial.variables) > 1
            ):
                simpler = self.combined(a, b)
                rest = [Section.of(simpler, self.x, self.point), *(s for s in core if s is not b)]
                if simpler.signs != ANY and sample(rest, 0) is None:
                    return simpler
        straight = [each for each in self.sections if each.degree == 1]
        inside = [c for c in gaps(core) if all(each.allows(c) for each in straight)]
        if len(inside) < 2:
            raise TooHard
        raise self.cut(
            max(inside[1:-1] or inside, key=lambda c: sum(not s.allows(c) for s in curved))
        )

    def curve(self, curved: Section, core: Sequence[Section]) -> Signed:
        """One fact is not linear, and it fails wherever the linear ones hold."""
        fact, x = curved.fact, self.x
        ends = tightest(core if len(core) == 3 or curved.degree == 2 else self.sections)
        if curved.degree == 2:
            _, b, a = fact.polynomial.coefficients(x)
            slope = (a + a) * Polynomial.variable(x) + b
            if len(core) == 1:
                four = self.signed(a).scaled(-4)
                return self.conclusive(four * fact + Signed.plain(slope) ** 2)
        low, high = map(position, ends)
        if low is not None and low == high:
            raise Distinguish(ends[0].fact.polynomial, NEGATIVE | POSITIVE)  # type: ignore[union-attr]
        if any(ends) and (absurd := self.expanded(fact, ends)):
            return absurd
        if curved.degree == 2 and slope.primitive[1] not in self.table:
            raise Distinguish(slope, POSITIVE | ZERO)
        raise self.cut(middle(low, high))

    def expanded(self, fact: Signed, ends: Sequence[Section | None]) -> Signed | None:
        """Between two ends, a polynomial has the sign that all its Bernstein coefficients have."""
        x = self.x
        above, below = (
            end.fact.scaled(way if end.coefficients[1] > 0 else -way) if end else UNIT
            for end, way in zip(ends, (1, -1))
        )
        (b, a, *_), (d, c, *_) = (
            [*y.polynomial.coefficients(x), ONE - ONE] for y in (above, below)
        )
        # With t for above/below, width·x = (d·t − b)·below and width = (a − c·t)·below.
        width, t = a * d - b * c, Polynomial.variable(x)
        own = fact.polynomial.coefficients(x)
        n, total, power = len(own) - 1, own[-1], ONE
        for each in own[-2::-1]:
            power *= a - c * t
            total = total * (d * t - b) + each * power
            self.effort.spend(len(total.terms))
        weights = [(k, w) for k, w in enumerate(total.coefficients(x)) if w.terms]
        found = {sign(w.at(self.point)) for _, w in weights} - {ZERO}
        if len(found) > 1 or sum(found) & fact.signs:
            return None
        scale, known = self.signed(width), [(k, self.signed(w)) for k, w in weights]
        self.effort.spend(n * len(total.terms))
        terms = [w * (above**k * below ** (n - k)) for k, w in known]
        self.weak += [each.polynomial for each in (above, below) if each.signs & ZERO]
        return self.conclusive((scale**n * fact) & reduce(Signed.__add__, terms))

    def cut(self, at: Any) -> Distinguish:
        at = fmpq(at)
        return Distinguish(Polynomial({(self.x,): int(at.q), (): -int(at.p)}), POSITIVE)


def _as(multiple: Signed, p: Polynomial) -> Signed:
    """What is known of a multiple of p, as said of p."""
    return multiple.scaled(Fraction(p.primitive[0]) / multiple.polynomial.primitive[0])
