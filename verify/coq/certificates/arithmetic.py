"""Refuting polynomial equations and inequalities, or finding a point that meets them.

The variables get values one by one. Where one can get none, the facts in conflict yield a fact
about the earlier variables that excludes their values, and the search goes back.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from verify.coq.certificates.conflicts import Conflict, Distinguish, Point, Table, remainder
from verify.coq.certificates.effort import Effort, TooHard
from verify.coq.certificates.polynomials import ONE, Polynomial, factors
from verify.coq.certificates.samples import Section, conflict, sample
from verify.coq.certificates.signs import ANY, NEGATIVE, POSITIVE, ZERO, Refutation, Signed, product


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
            if absurd := _learn(table, _reduced(remainder(fact, equation, lead, x, effort), table)):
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
            simple = not (middle or lead.variables)
            if len(p.variables) == 1 or (simple and x in _best_given(p, table, seed)):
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
            lesson = Conflict(table, point, x, sections, effort).explained(core)
        except Distinguish as wanted:
            start = min(k, max(place[y] for y in wanted.args[0].variables))
            return _by_cases(wanted, table, order, point, start, effort)
        if lesson is None:
            start = k
            continue
        effort.spend(20 + 5 * len(lesson.polynomial.terms))
        fact = _cancelled(lesson, table)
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
    wanted: Distinguish, table: Table, order: list[int], point: Point, start: int, effort: Effort
) -> Refutation | Point:
    p, signs = wanted.args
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
        strict = known and known.signs in (NEGATIVE, POSITIVE)
        if known and strict and (k := min(m.count(x) for m in p.terms)):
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
    quotient = rest if divisor.polynomial * rest == fact.polynomial else -rest
    return fact.over(divisor, quotient).primitive()
