"""Proofs of the goals that the kernel gave to z3 and to the scalar prover.

Every attempt counts its work, so the outcome does not depend on the machine's speed.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from typing import Any

from verify.arithmetic.formula import Formula, Node
from verify.coq.certificates.analysis import Analysis, SignWanted
from verify.coq.certificates.cases import NoLawLeft, Search
from verify.coq.certificates.effort import Effort, TooHard
from verify.coq.certificates.goals import Fact, Goal, plain_claim
from verify.coq.certificates.slopes import Sample, estimate, samples, simpler, slope
from verify.coq.certificates.writing import Argument, Certificate, Writer
from verify.coq.syntax import Printer
from verify.logic.kernel.language import between, real
from verify.logic.kernel.terms import build, free, free_in, sort, substitute, walk

_ATTEMPTS = (
    *((False, 0, 10_000), (True, 1, 10_000), (False, 2, 15_000), (True, 5, 15_000)),
    *((False, 3, 30_000), (True, 8, 30_000), (False, 0, 60_000), (False, 1, 60_000)),
)
"""Whether the search is eager, its seed, and its effort."""
_LONG_ATTEMPTS = ((True, 2, 100_000), (False, 0, 1_000_000))
_WAYS: Sequence[Mapping[str, Any]] = (
    {},
    {"products": False},
    {"boxed": True},
    {"exponentiated": True},
    {"order": 2},
    {"order": 2, "products": False},
    {"whole": True},
)
"""The options of an ``Analysis`` that are tried."""
_DERIVATIVES, _STEPS = 4, 150
"""How often a term may be differentiated, and how many goals that may lead to in all."""
_ROUNDING = 1e-9


def _attempt(
    goal: Goal, facts: Sequence[Fact], conclusion: Node, how: tuple[bool, int, int]
) -> Certificate:
    try:
        goal.state(facts, Fact(conclusion))
        search = Search(goal, Effort(how[2], how[1]), how[0])
        refutation = search.refutation()
        return Writer(search).certificate(refutation)
    except RecursionError:
        raise TooHard from None


def of_arithmetic(printer: Printer, facts: Sequence[Fact], conclusion: Node) -> Certificate | None:
    """A certificate that the conclusion follows from some of the facts, if one is found."""
    for how in _ATTEMPTS + _LONG_ATTEMPTS:
        with suppress(TooHard):
            return _attempt(Goal(printer), facts, conclusion, how)
    return None


def of_analysis(printer: Printer, hypotheses: Node, conclusion: Node) -> Argument | None:
    """The same with the laws of exp, log and powers, and with derivatives."""
    context = _Context(printer, (Fact(hypotheses),), Effort(_STEPS))
    with suppress(TooHard):
        return context.proof(conclusion, thorough=True)
    return None


@dataclass(frozen=True)
class _Context:
    """What is known at some point of a proof. Its methods raise ``TooHard`` where they fail."""

    printer: Printer
    facts: tuple[Fact, ...]
    effort: Effort
    positive: Mapping[str, str | None] = field(default_factory=dict)
    points: Sequence[Sample] | None = None
    derivatives: int = 0

    def supposing(self, formula: Node, **changes: Any) -> tuple[str, _Context]:
        """The head of a Coq function that takes the formula, and the context of its body."""
        fact = Fact(formula, f"_given{len(self.facts)}")
        head = f"fun {fact.proof} : {self.printer(formula)} =>"
        return head, replace(self, facts=(*self.facts, fact), **changes)

    def directly(
        self, goal: Node, ways: list[Mapping[str, Any]], attempts: Sequence[Any]
    ) -> Certificate | None:
        """A way that is found to lack a law is struck off the list."""
        for how, way in product(attempts, ways):
            try:
                if way in ways:
                    analysis = Analysis(self.printer, positive=self.positive, **way)
                    return _attempt(analysis, self.facts, goal, how)
            except NoLawLeft:
                ways.remove(way)
            except TooHard:
                pass
        return None

    def proof(self, goal: Node, *, thorough: bool = False, doubtful: bool = False) -> Argument:
        """A ``doubtful`` context is likely to contradict itself."""
        self.effort.spend()
        ways, others, quick, slow = [*_WAYS[:3]], [*_WAYS[3:]], _ATTEMPTS[:1], _ATTEMPTS[1:]
        if doubtful and (sure := self.directly(goal, [{"curious": False}], quick)):
            return sure
        try:
            found = self.directly(goal, ways, quick) or self.by_slopes(goal)
            if thorough and not found:
                found = self.directly(goal, others, quick) or self.by_floors(goal)
            last = (ways + others, slow) if thorough else (ways, slow[1:2])
            found = found or self.directly(goal, *last)
        except SignWanted as wanted:
            return self.by_sign(wanted.args[0], goal, thorough)
        if not found:
            raise TooHard
        return found

    def by_cases(self, condition: Node, goal: Node, *sides: Argument) -> Argument:
        return "by_cases", *map(self.printer.argument, (condition, goal)), *sides

    def by_sign(self, x: Any, goal: Node, thorough: bool) -> Argument:
        condition, text, sides = build("<", 0, x), self.printer.argument(x), []
        for case, name in (condition, f"_given{len(self.facts)}"), (~condition, None):
            head, inner = self.supposing(case, positive={**self.positive, text: name})
            sides.append((head, inner.proof(goal, thorough=thorough, doubtful=not name)))
        return self.by_cases(condition, goal, *sides)

    def by_floors(self, goal: Node) -> Argument | None:
        """With a number below each power whose exponent varies, in the place of the hypotheses that
        tie variables together."""
        floors = {}
        for power in dict.fromkeys(x for x in walk(goal) if x.op == "**" and free(x.args[1])):
            for floor in (build("≤", Fraction(k, 10), power) for k in (9, 8, 7, 5)):
                if found := self.directly(floor, [*_WAYS[1:2]], _ATTEMPTS[:1]):
                    floors[floor] = found
                    break
        inner, heads = self, []
        for floor in floors:
            head, inner = inner.supposing(floor)
            heads.append(head)
        found = inner.directly(goal, [{"boxed": True}], _ATTEMPTS[:4]) if floors else None
        return ((*heads, found), *floors.values()) if found else None

    def by_slopes(self, goal: Node) -> Argument | None:
        """By a term that is not negative at some point, and grows from there."""
        claim = plain_claim(goal)
        if claim.op not in ("<", "≤") or self.derivatives == _DERIVATIVES:
            return None
        known = build("and", *(x.formula for x in self.facts))
        variables = self.printer.names.ordered(free_in([goal, known]))
        points = samples(known, variables) if self.points is None else self.points
        points = [x for x in points if estimate(known, x) is True]
        for f in self._margins(*claim.args) if points else ():
            for x, centre in self._centres(f, points):
                with suppress(TooHard):
                    return replace(self, points=points).from_centre(goal, f, x, centre)
        return None

    def _margins(self, less: Any, more: Any) -> Iterator[Any]:
        """Terms that might be nowhere negative, and so give the inequality."""
        whole, numerators = simpler(Formula("-", more, less), self.printer)
        if getattr(more, "op", "") == "exp":
            yield Formula("-", more.args[0], Formula("log", less))
        yield whole
        yield from numerators

    def _centres(self, f: Any, points: Sequence[Sample]) -> Iterator[tuple[Node, Any]]:
        """Where the floats say that f is not negative, and that it grows from there."""
        variables = self.printer.names.ordered(free(f))
        found = []
        for x, centre in product(variables, [0, 1, *variables]):
            paths = [[estimate(f, y) for y in _path(p, x, centre, x)] for p in points]
            grows = all(b >= a - _ROUNDING for path in paths for a, b in zip([0, *path], path))
            if grows and x is not centre and sort(x) == "real":
                found.append((max(path[0] for path in paths) > _ROUNDING, x, centre))
        return (each[1:] for each in sorted(found, key=lambda each: each[0])[:2])

    def from_centre(self, goal: Node, f: Any, x: Node, centre: Any) -> Argument:
        start, right = substitute(f, {x: centre}), build("≤", centre, x)
        grown, sides = build("≤", start, f), list[Argument]()
        for case, law, ends in (right, "rises", (centre, x)), (~right, "falls", (x, centre)):
            head, inner = self.supposing(case)
            if not any(estimate(case, p) for p in self.points or ()):
                sides.append((head, inner.proof(grown, doubtful=True)))
                continue
            y = real(f"#y{len(self.facts)}", "y")
            there = substitute(f, {x: y})
            points = [q for p in self.points or () for q in _path(p, x, centre, y)[1::2]]
            within, along = inner.supposing(
                between(ends[0], y, ends[1]), points=points, derivatives=self.derivatives + 1
            )
            rate, has_rate = slope(there, y, self.printer, along.proof)
            sign = along.proof(build("≤", 0, rate if law == "rises" else Formula("neg", rate)))
            everywhere = f"fun{self.printer.binders([y])} =>", within, "conj", has_rate, sign
            functions = (self.printer.function([y], each, "real") for each in (there, rate))
            terms = *functions, *map(self.printer.argument, (centre, x))
            sides.append((head, law, *terms, everywhere, f"_given{len(self.facts)}"))
        both = build("≤", 0, start) & grown
        proofs = "conj", self.proof(both.args[0]), self.by_cases(right, grown, *sides)
        head, last = self.supposing(both, derivatives=_DERIVATIVES)
        return (head, last.proof(goal)), proofs


def _path(point: Sample, x: Node, centre: Any, y: Node) -> list[Sample]:
    """The point with values of y that run from the centre to that of x."""
    start = estimate(centre, point)
    return [{**point, y: start + (point[x] - start) * k / 4} for k in range(5)]
