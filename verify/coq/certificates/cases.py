"""Refuting a goal's clauses by cases.

The search keeps a point that meets the comparisons decided so far. It decides another only where
the point breaks a clause, and adds a law only where the point breaks that. So most facts that do
not matter are never looked at.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from verify.arithmetic.formula import Formula, Proposition
from verify.coq.certificates.arithmetic import linearly, solve
from verify.coq.certificates.conflicts import Point
from verify.coq.certificates.effort import Effort, TooHard
from verify.coq.certificates.goals import Atom, Clause, Fact, Goal
from verify.coq.certificates.signs import ANY, ZERO, Refutation, Signed, opposite, sign
from verify.logic.kernel.terms import build, sort

_Decided: TypeAlias = dict[Atom, bool]


class NoLawLeft(TooHard):
    """A point meets all the clauses, and every law that the goal knows."""


class _Values(dict[int, Any]):
    """A variable that nothing restricts has a value unlike the others'."""

    def __missing__(self, x: int) -> int:
        return 11 + x * 37 % 1009


@dataclass
class Search:
    goal: Goal
    effort: Effort
    eager: bool = False
    """Whether a fact that is not linear is taken up before the point breaks it."""
    atoms: dict[int, Atom] = field(default_factory=dict)
    """The atom that each case is about."""
    _cases: dict[Atom, int] = field(default_factory=dict)

    def refutation(self) -> Refutation:
        found = self._search({}, [], _Values(), 0)
        for case, atom in self.atoms.items():
            if found.needs(case):  # a comparison of two numbers
                truth = _numeric(atom)
                absurd = Refutation.of(self._signed(atom, not truth))
                found = self._joined(atom, bool(truth), found, absurd)
        return found

    def case(self, atom: Atom) -> int:
        if atom not in self._cases:
            self._cases[atom] = self.effort.new_case()
            self.atoms[self._cases[atom]] = atom
        return self._cases[atom]

    def _signed(self, atom: Atom, truth: bool) -> Signed:
        signs = atom.signs if truth else ANY - atom.signs
        return Signed.supposed(self.case(atom), atom.difference, signs)  # type: ignore[arg-type]

    def _joined(self, atom: Atom, truth: bool, so: Refutation, otherwise: Refutation) -> Refutation:
        sides = (so, otherwise) if truth else (otherwise, so)
        return Refutation.joined("Decide", self.case(atom), *sides)

    def _search(self, decided: _Decided, facts: list[Signed], point: Point, met: int) -> Refutation:
        """The point meets the first ``met`` of the facts."""
        forced: list[tuple[Atom, bool, Clause, Fact]] = []
        found = self._extended(decided, facts, point, met, forced)
        for atom, truth, clause, fact in reversed(forced):
            del decided[atom]
            if found.needs(self.case(atom)):
                otherwise = self._evident(clause, fact, decided | {atom: not truth})
                found = self._joined(atom, truth, found, otherwise)
        return found

    def _extended(
        self, decided: _Decided, facts: list[Signed], point: Point, met: int, forced: list[Any]
    ) -> Refutation:
        def decide(atom: Atom, truth: bool, clause: Clause, fact: Fact) -> None:
            decided[atom] = truth
            forced.append((atom, truth, clause, fact))
            if atom.difference:
                facts.append(self._signed(atom, truth).primitive())

        while True:
            count, pending = len(decided), []
            self.effort.spend(len(self.goal.clauses))
            for clause, fact in self.goal.clauses:
                rest = _reduced(clause, decided)
                if rest is False:
                    return self._evident(clause, fact, decided)
                if rest is not True:
                    hasty = self.eager or fact.urgent
                    for _, atom, truth in [x for x in _units(rest) if hasty or _size(x)[0] <= 1][
                        :1
                    ]:
                        decide(atom, truth, clause, fact)
                    pending.append((rest, clause, fact))
            if len(decided) > count:
                continue
            if met < len(facts):
                found = self._solved(facts, met, point)
                if isinstance(found, Refutation):
                    return found
                point, met = found, len(facts)
            if self._separate(decided, point):
                continue
            active = {None, *(x for each in facts for x in each.polynomial.variables)}
            options = [
                (fact.about not in active, len(way) > 1, _size(way[0]), k)
                for k, (rest, _, fact) in enumerate(pending)
                if (way := _mending(rest, point))
            ]
            if not options:
                if self._identify(decided, point) or self.goal.refine(point) or self._round(point):
                    continue
                if self.eager:
                    raise NoLawLeft
                self.eager = True
                continue
            rest, clause, fact = pending[min(options)[-1]]
            (_, atom, truth), *others = _mending(rest, point)
            if not others and ("is", atom, truth) in _units(rest):
                decide(atom, truth, clause, fact)
                continue
            sides = []
            for side in truth, not truth:
                more = [self._signed(atom, side).primitive()] if atom.difference else []
                found = self._search(decided | {atom: side}, [*facts, *more], point, met)
                if not found.needs(self.case(atom)):
                    return found
                sides.append(found)
            return self._joined(atom, truth, *sides)

    def _solved(self, facts: list[Signed], met: int, point: Point) -> Refutation | Point:
        """Only those facts matter that shared variables link to one that the point breaks."""
        relevant, linked = [x for x in facts[met:] if not _surely(x, point)], set[int]()
        while more := {y for x in relevant for y in x.polynomial.variables} - linked:
            linked |= more
            relevant = [x for x in facts if not linked.isdisjoint(x.polynomial.variables)]
        curved = any(x.polynomial.degree > 1 for x in relevant)
        if curved and self.eager and (flat := linearly(relevant, self.effort)):
            return flat
        found = solve(relevant, {x: point[x] for x in linked}, self.effort)
        return found if isinstance(found, Refutation) else _Values(point | found)

    def _evident(self, clause: Clause, fact: Fact, decided: _Decided) -> Refutation:
        def reasons(x: Clause) -> Iterator[Atom]:
            if x[0] == "is":
                yield x[1]
                return
            false = [each for each in x[1:] if _reduced(each, decided) is False]
            for each in false if x[0] == "or" else false[:1]:
                yield from reasons(each)

        return Refutation(("Evident", fact), sum({1 << self.case(x) for x in reasons(clause)}))

    def _separate(self, decided: _Decided, point: Point) -> bool:
        """Two integers that are compared are not less than 1 apart."""
        for atom in decided:
            if atom.difference and all(sort(x) == "integer" for x in atom.node.args):
                gap = atom.difference.value(point)
                if 0 < abs(gap) < 1 and self._gap(*atom.node.args[:: 1 if gap < 0 else -1]):
                    return True
        return False

    def _round(self, point: Point) -> bool:
        for each in list(self.goal.unknowns.values()):
            if sort(each.node) == "integer" and (x := each.value.value(point)).q != 1:
                return self._gap(int(x.floor()), each.node)
        return False

    def _gap(self, a: Any, b: Any) -> bool:
        law = build("≤", b, a) | build("≤", Formula("+", a, 1), b)
        both = (self.goal.printer.argument(x, "integer") for x in (a, b))
        return self.goal.law(law, "integer_gap", *both)

    def _identify(self, decided: _Decided, point: Point) -> bool:
        """A function has one value at a point."""
        goal, clashes = self.goal, []
        for uses in (each for each in goal.applications.values() if len(each) > 1):
            seen: list[tuple[Any, Any, Any]] = []
            for x, arguments in uses:
                at = [p.value(point) for p in arguments]
                if isinstance(x, Proposition):
                    own = decided.get(goal.atom(x), False)
                else:
                    own = goal.polynomial(x).value(point)
                clashes += [(x, y) for y, there, other in seen if at == there and own != other]
                seen.append((x, at, own))
        return sum(goal.identify(x, y) for x, y in clashes) > 0


def _surely(fact: Signed, point: Point) -> bool:
    """A point that only comes near to an irrational root cannot show that a curve is avoided."""
    p = fact.polynomial
    return bool(sign(p.at(point)) & fact.signs) and (p.degree < 2 or fact.signs != ANY - ZERO)


def _numeric(atom: Atom) -> bool | None:
    p = atom.difference
    return None if p is None or p.variables else bool(sign(p.constant) & atom.signs)


def _reduced(clause: Clause, decided: _Decided) -> Any:
    """What is left of a clause: True, False, or a clause with no decided atom."""
    if clause[0] == "is":
        known = decided.get(clause[1])
        known = _numeric(clause[1]) if known is None else known
        return clause if known is None else known == clause[2]
    settles, rest = clause[0] == "or", []
    for each in clause[1:]:
        found = _reduced(each, decided)
        if found is settles:
            return settles
        if found is not (not settles):
            rest.append(found)
    return (clause[0], *rest) if len(rest) > 1 else rest[0] if rest else not settles


def _units(clause: Clause) -> list[Clause]:
    """The literals that must hold for it to hold."""
    if clause[0] == "and":
        return [x for each in clause[1:] for x in _units(each)]
    return [clause] if clause[0] == "is" else []


def _size(literal: Clause) -> tuple[int, int]:
    p = literal[1].difference
    return (p.degree, len(p.terms)) if p else (0, 0)


def _mending(clause: Clause, point: Point) -> list[Clause]:
    """The literals that might mend a clause, the simplest first. None if the point meets it."""
    if clause[0] == "is":
        _, atom, truth = clause
        holds = False
        if atom.difference:
            c, p = atom.difference.primitive
            holds = bool(sign(p.at(point)) & (atom.signs if c > 0 else opposite(atom.signs)))
        return [] if holds == truth else [clause]
    ways = []
    for each in clause[1:]:
        if way := _mending(each, point):
            ways.append(way)
        elif clause[0] == "or":
            return []
    if clause[0] == "and":
        return min(ways, key=lambda way: (len(way), _size(way[0])), default=[])
    return sorted((x for way in ways for x in way), key=lambda x: _size(x)[0])
