"""Refuting polynomial equations and inequalities, or finding a point that meets them.

The variables get values one by one. Where one can get none, the facts in conflict yield a fact
about the earlier variables that excludes their values, and the search goes back. For linear facts
that is Fourier and Motzkin's elimination. Others are factored, or expanded in Bernstein's basis.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from itertools import permutations
from random import Random
from typing import Any, TypeAlias

from flint import fmpq

from verify.coq.certificates.polynomials import ONE, Monomial, Polynomial, TooHard, factors
from verify.coq.certificates.samples import (
    Section,
    conflict,
    gaps,
    middle,
    position,
    sample,
    tightest,
)
from verify.coq.certificates.signs import (
    ANY,
    NEGATIVE,
    POSITIVE,
    UNIT,
    ZERO,
    Refutation,
    Signed,
    product,
    sign,
)

Point: TypeAlias = dict[int, Any]
Table: TypeAlias = dict[Polynomial, Signed]
"""What is known of each primitive polynomial."""


@dataclass
class Effort:
    """The work that is left to one attempt, and the ``seed`` by which it differs from others."""

    left: int
    seed: int = 0
    cases: int = 0
    products: dict[Monomial, int] = field(default_factory=dict)
    """The negative numbers of those monomials that were taken for variables."""

    def spend(self, amount: int = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise TooHard

    def new_case(self) -> int:
        self.cases += 1
        return self.cases


class _Distinguish(Exception):
    """It must first be known whether a polynomial has one of these signs."""


def linearly(facts: Iterable[Signed], effort: Effort) -> Refutation | None:
    """A refutation that takes each product of variables for a variable of its own."""

    def flat(p: Polynomial) -> Polynomial:
        numbers = effort.products
        return Polynomial(
            {(numbers.setdefault(m, ~len(numbers)),) if m[1:] else m: c for m, c in p.terms.items()}
        )

    facts = [replace(x, polynomial=flat(x.polynomial)) for x in facts]
    found = solve(facts, {y: 0 for x in facts for y in x.polynomial.variables}, effort)
    return found if isinstance(found, Refutation) else None


def solve(facts: Iterable[Signed], wishes: Mapping[int, Any], effort: Effort) -> Refutation | Point:
    """A refutation, or values for the facts' variables: the ``wishes``, as far as may be."""
    table: Table = {}
    for fact in sorted(facts, key=lambda x: x.polynomial.degree):
        if absurd := _learn(table, _reduced(fact, table)):
            return absurd
    solved: list[tuple[int, Signed]] = []
    used: set[int] = set()
    while pivot := _pivot(table, used, effort.seed):
        x, equation, lead = pivot
        used.add(x)
        degree = equation.polynomial.degree_in(x)
        others = [f for p, f in table.items() if f is not equation and p.degree_in(x) >= degree]
        for fact in others:
            del table[fact.polynomial]
        for fact in others:
            if absurd := _learn(
                table, _reduced(_remainder(fact, equation, lead, x, effort), table)
            ):
                return absurd
        if degree == 1 and not lead.polynomial.variables:
            solved.append((x, table.pop(equation.polynomial)))
    found = _search(table, _order(table, effort.seed), dict(wishes), 0, effort)
    if isinstance(found, dict):
        for x, equation in reversed(solved):
            found[x] = Section.of(equation, x, found).roots[0][0]
    return found


def _learn(table: Table, fact: Signed) -> Refutation | None:
    fact = fact.primitive()
    if known := table.get(fact.polynomial):
        both = known.signs & fact.signs
        fact = known if both == known.signs else fact if both == fact.signs else known & fact
    if fact.is_absurd:
        return Refutation.of(fact)
    if fact.polynomial.variables and fact.signs != ANY:
        table[fact.polynomial] = fact
    return None


def _pivot(table: Table, used: set[Any], seed: int) -> tuple[int, Signed, Signed] | None:
    """An equation that gives a variable or a power of it, and that power's coefficient."""
    options = []
    for p, fact in table.items():
        for x in p.variables - used if fact.signs == ZERO else ():
            rest, *middle, lead = p.coefficients(x)
            is_single = not any(each.terms for each in middle)
            if len(p.variables) == 1 or (
                not (middle or lead.variables) and x in _best_given(p, table, seed)
            ):
                options.append(((False, len(middle), p.degree, len(p.terms), -x), x, fact))
            elif seed % 3 == 2 and is_single and rest.terms and not rest.variables:
                options.append(((True, 0, 0, 0, -x), x, fact))
    if not options:
        return None
    _, x, fact = min(options, key=lambda each: each[0])
    rest, *_, lead = fact.polynomial.coefficients(x)
    if not lead.variables:
        return x, fact, Signed.plain(lead)
    power = Signed.plain(Polynomial.variable(x)) ** fact.polynomial.degree_in(x)
    return x, fact, (fact + Signed.plain(-rest)).over(power, lead)


def _best_given(equation: Polynomial, table: Table, seed: int) -> list[int]:
    """The variables that an equation is linear in; on some attempts, those of least degree."""
    linear = [x for x in equation.variables if equation.degree_in(x) == 1]
    if equation.degree == 1 or seed % 2 == 0:
        return linear
    degrees = {x: max(p.degree_in(x) for p in table) for x in linear}
    return [x for x in linear if degrees[x] == min(degrees.values())]


def _remainder(fact: Signed, equation: Signed, lead: Signed, x: int, effort: Effort) -> Signed:
    """The fact, with a degree in x below the equation's, whose leading coefficient is ``lead``."""
    while (excess := fact.polynomial.degree_in(x) - equation.polynomial.degree_in(x)) >= 0:
        effort.spend(len(fact.polynomial.terms) * len(lead.polynomial.terms))
        top = fact.polynomial.coefficients(x)[-1] * Polynomial.variable(x, excess)
        if lead.signs == NEGATIVE | POSITIVE and fact.signs not in (ZERO, lead.signs):
            fact = lead**2 * fact + Signed.plain(-top * lead.polynomial) * equation
        else:
            fact = lead * fact + Signed.plain(-top) * equation
    return fact


def _order(table: Table, seed: int) -> list[int]:
    """The variables in the order in which they get values. The easiest to eliminate come last."""
    degree, tangle, count = Counter[int](), Counter[int](), Counter[int]()
    given = set()
    for p, fact in table.items():
        for m in p.terms:
            for x in m:
                degree[x], tangle[x] = max(degree[x], m.count(x)), max(tangle[x], len(m))
                count[x] += 1
        if fact.signs == ZERO:
            given.add(max(_best_given(p, table, seed), default=None))
    noise = Random(seed).random if seed > 1 else None

    def difficulty(x: int) -> tuple[Any, ...]:
        rest = (noise(),) if noise else (count[x], tangle[x]) if seed else (tangle[x], count[x])
        return x not in given, -x * (x in given), degree[x], *rest, -x

    return sorted(sorted(degree), key=difficulty, reverse=True)


def _search(
    table: Table, order: list[int], point: Point, start: int, effort: Effort
) -> Refutation | Point:
    """The values of the variables before ``start`` meet the facts about them alone."""
    while True:
        place = {x: k for k, x in enumerate(order)}
        levels: list[list[Signed]] = [[] for _ in order]
        for p, fact in table.items():
            levels[max(map(place.__getitem__, p.variables))].append(fact)
        for k in range(start, len(order)):
            x = order[k]
            effort.spend(sum(len(fact.polynomial.terms) for fact in levels[k]))
            sections = [Section.of(fact, x, point) for fact in levels[k]]
            if (value := sample(sections, point[x])) is None:
                break
            point[x] = value
        else:
            return point
        effort.spend(sum(each.degree**2 for each in sections))
        core = conflict(sections)
        if core[-1].degree > 1 and (easier := _linear(core, levels[: k + 1])) is not None:
            start = place[easier]
            order = [*order[:start], *order[start + 1 : k + 1], easier, *order[k + 1 :]]
            continue
        try:
            fact = _Conflict(table, point, x, sections, effort).explained(core)
        except _Distinguish as wanted:
            p, signs = wanted.args
            start = min(k, max(place[y] for y in p.variables))
            return _by_cases(p, signs, table, order, point, start, effort)
        if fact is None:
            start = k
            continue
        effort.spend(20 + 5 * len(fact.polynomial.terms))
        fact = _cancelled(fact, table)
        before = table.get(fact.polynomial)
        if absurd := _learn(table, fact):
            return absurd
        if table.get(fact.polynomial) is before:
            raise TooHard
        start = max(place[y] for y in fact.polynomial.variables)


def _linear(core: Sequence[Section], levels: Sequence[Sequence[Signed]]) -> int | None:
    """A variable of the conflict in which all the facts so far are linear."""
    involved = sorted({x for each in core for x in each.fact.polynomial.variables})
    facts = [fact.polynomial for level in levels for fact in level]
    return next((x for x in involved if all(p.degree_in(x) <= 1 for p in facts)), None)


def _by_cases(
    p: Polynomial,
    signs: int,
    table: Table,
    order: list[int],
    point: Point,
    start: int,
    effort: Effort,
) -> Refutation | Point:
    effort.spend(20)
    known = table.get(p.primitive[1])
    case, sides = effort.new_case(), []
    for side in signs, ANY - signs:
        own = dict(table)
        found = _learn(own, Signed.supposed(case, p, side))
        if not found and own.get(p.primitive[1]) is known:
            raise TooHard
        outcome = found or _search(own, order, dict(point), start, effort)
        if isinstance(outcome, dict) or not outcome.needs(case):
            return outcome
        sides.append(outcome)
    return Refutation.joined("Split", case, p, signs, *sides)


def _reduced(fact: Signed, table: Table) -> Signed:
    """The fact without those variables that divide it and are known to be positive, or negative."""
    p = fact.polynomial
    for x in sorted(p.variables) if p.degree > 1 else ():
        known = table.get(Polynomial.variable(x))
        if (
            known
            and known.signs in (NEGATIVE, POSITIVE)
            and (k := min(m.count(x) for m in p.terms))
        ):
            p = Polynomial({m[: m.index(x)] + m[m.index(x) + k :]: c for m, c in p.terms.items()})
            fact = fact.over(known**k, p)
    return fact


def _cancelled(fact: Signed, table: Table) -> Signed:
    """The fact without those of its factors that are known to be positive, or negative."""
    fact = fact.primitive()
    strict, rest = [], ONE
    for p, power in factors(fact.polynomial):
        if p in table and table[p].signs in (NEGATIVE, POSITIVE):
            strict.append(table[p] ** power)
        else:
            rest *= p**power
    if not strict:
        return fact
    divisor = product(strict)
    return fact.over(
        divisor, rest if divisor.polynomial * rest == fact.polynomial else -rest
    ).primitive()


@dataclass
class _Conflict:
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
                return _remainder(last.fact, equation, lead, x, self.effort)
        for each in core:
            if each.degree > 1 and factors(each.fact.polynomial) != [(each.fact.polynomial, 1)]:
                return self.factored(each.fact)
        for each in core:
            if each.fact.signs == NEGATIVE | POSITIVE:
                raise _Distinguish(each.fact.polynomial, POSITIVE)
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
                raise _Distinguish(q, here | ZERO)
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
            raise _Distinguish(simplest, NEGATIVE | POSITIVE)

    def conclusive(self, fact: Signed) -> Signed:
        """The fact, which must be false at the point once no sign is in doubt."""
        p = fact.polynomial
        if not fact.signs or (
            self.x not in p.variables and not sign(p.at(self.point)) & fact.signs
        ):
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
                raise _Distinguish(each.polynomial, POSITIVE | ZERO)
        for each, _ in unsure:
            if each.signs & ZERO:
                raise _Distinguish(each.polynomial, NEGATIVE | POSITIVE)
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
            raise _Distinguish(ends[0].fact.polynomial, NEGATIVE | POSITIVE)  # type: ignore[union-attr]
        if any(ends) and (absurd := self.expanded(fact, ends)):
            return absurd
        if curved.degree == 2 and slope.primitive[1] not in self.table:
            raise _Distinguish(slope, POSITIVE | ZERO)
        raise self.cut(middle(low, high))

    def expanded(self, fact: Signed, ends: Sequence[Section | None]) -> Signed | None:
        """Between two ends, a polynomial has the sign that all its Bernstein coefficients have."""
        x = self.x
        above, below = (
            end.fact.scaled(way if end.coefficients[1] > 0 else -way) if end else UNIT
            for end, way in zip(ends, (1, -1))
        )
        (b, a), (d, c) = (
            [*each.polynomial.coefficients(x), ONE - ONE][:2] for each in (above, below)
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

    def cut(self, at: Any) -> _Distinguish:
        at = fmpq(at)
        return _Distinguish(Polynomial({(self.x,): int(at.q), (): -int(at.p)}), POSITIVE)


def _as(multiple: Signed, p: Polynomial) -> Signed:
    """What is known of a multiple of p, as said of p."""
    return multiple.scaled(Fraction(p.primitive[0]) / multiple.polynomial.primitive[0])
