"""A proof of a scalar statement for all parameters, or a certified counterexample.

Integers are first taken to range over the reals. If the statement fails between two integers, the
range is cut there, and each part is proved.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from typing import Any

from flint import fmpq

from verify.arithmetic import Evidence, precision
from verify.arithmetic.formula import Relation
from verify.logic.kernel.scalar.algebra import Unwieldy
from verify.logic.kernel.scalar.boxes import Box, Point, Sign
from verify.logic.kernel.scalar.conditions import Conditions
from verify.logic.kernel.scalar.descent import descents
from verify.logic.kernel.scalar.enclosures import enclosure
from verify.logic.kernel.scalar.evaluation import OPERATIONS, meets
from verify.logic.kernel.scalar.intervals import Interval, simplest
from verify.logic.kernel.scalar.sampling import examples
from verify.logic.kernel.scalar.signs import BOXES
from verify.logic.kernel.scalar.statement import Instance, Scalar
from verify.logic.kernel.scalar.translation import Fork, Translation, Undefined
from verify.logic.kernel.terms import RELATIONS, free, proposition, sort, substitute, variable, walk
from verify.logic.printing.tex import chains, inline

_DIGITS = 80
_CASES, _SHORT = 200, BOXES // 15
_SUSPECTS, _CORNERS = 6, 8
_NUDGES = [fmpq(0), *(fmpq(1, 10**k) for k in (2, 4, 8, 16, 32))]
_DRAWS = 2000


@dataclass(frozen=True)
class Decision:
    """A proof, a counterexample, or neither. ``method`` says how, or why not.

    A proof also shows that every formula of the statement is defined wherever the ranges and the
    hypotheses before it hold, and has an ``example`` that meets them all.
    """

    proved: bool
    method: str
    evidence: Evidence = Evidence.EXACT
    counterexample: Instance | None = None
    example: Instance | None = None
    questions: tuple[str, ...] = ()

    @property
    def settled(self) -> bool:
        return self.proved or self.counterexample is not None


_proved: dict[tuple[Any, bool], Decision] = {}
"""Only proofs are kept, since a counterexample depends on who is asked to certify it."""


def prove(scalar: Scalar, refutes: Callable[[Instance], bool] | None) -> Decision:
    """Prove the statement, or find an instance that ``refutes`` certifies. Without that, there are
    only a few short tries at a proof."""
    if not scalar.conclusions:
        return Decision(False, "the step draws no conclusion")
    known = {*OPERATIONS, *RELATIONS, *scalar.symbols.values()}
    for x in (x for r in (*scalar.conditions, *scalar.conclusions) for x in walk(r)):
        if x.op not in known and x not in known:
            what = f"the range of {x.args[0]}" if x.op == "symbol" else f"the operation {x.op}"
            return Decision(False, f"the scalar prover does not know {what}")
    unnamed = {x: variable(name, "", sort(x)) for name, x in scalar.symbols.items()}
    content = substitute(proposition(scalar.formula), unnamed)
    for key in (content, False), (content, bool(refutes)):  # what short tries prove, all do
        if key in _proved:
            return _proved[key]
    with precision(_DIGITS):
        found = _finding(scalar, refutes)
    if found.proved:
        _proved[key] = found
    return found


def _finding(scalar: Scalar, refutes: Callable[[Instance], bool] | None) -> Decision:
    findings = []
    for conclusion in scalar.conclusions:
        findings.append(_Attempt(scalar, conclusion, refutes).finding())
        if findings[-1].counterexample is not None or not (refutes or findings[-1].proved):
            return findings[-1]
    if unproved := [finding for finding in findings if not finding.proved]:
        return unproved[0]
    example = _example(scalar)
    if isinstance(example, str):
        return Decision(False, example)
    evidence = max(finding.evidence for finding in findings)
    questions = tuple(dict.fromkeys(text for finding in findings for text in finding.questions))
    if evidence == Evidence.EXACT:
        method = "An algebraic identity on the whole range."
    elif questions:
        method = "Factoring, monotonicity and z3's polynomial arithmetic over the whole range."
    else:
        method = "Factoring, monotonicity and interval subdivision over the whole range."
    return Decision(True, method, evidence, example=example, questions=questions)


def _example(scalar: Scalar) -> Instance | str:
    """An instance that meets the hypotheses, or why none is given. Of nothing, all is true."""
    for example in examples(scalar, 0, _DRAWS // 20):
        return example
    absurd = _Attempt(scalar, Relation(0, "≥", 1), lambda x: meets(scalar, x)).finding()
    if absurd.proved:
        return "no values meet the ranges and the hypotheses"
    if absurd.counterexample is not None:
        return absurd.counterexample
    unmet = "no rational values were found that meet the ranges and the hypotheses"
    return next(examples(scalar, 1, _DRAWS), unmet)


@dataclass
class _Attempt:
    """The proof of one conclusion, case by case."""

    scalar: Scalar
    conclusion: Relation
    refutes: Callable[[Instance], bool] | None
    identity: bool = True

    def finding(self) -> Decision:
        """Short tries come first, then a numerical search, then long tries."""
        ends = (end for x in self.scalar.ranges.values() for end in (x.low, x.high))
        for loose in [False, True][: 1 + any(map(free, ends))]:
            if (found := self.run(Conditions(_SHORT), loose, solver=False)).settled:
                return found
        found = self.run(Conditions(2 * _SHORT), loose=True, solver=True)
        if found.settled or not self.refutes:
            return found
        thin = self._refuted(descents(self.scalar, self.conclusion))
        return thin or self.run(Conditions(BOXES), loose=False, solver=True)

    def run(self, search: Conditions, loose: bool, solver: bool) -> Decision:
        """One try. A ``loose`` one keeps a bound that depends on other symbols as a fact."""
        cases: list[tuple[dict[str, bool], list[Relation]]] = [({}, [])]
        questions: list[str] = []
        for _ in range(_CASES):
            choices, cuts = cases.pop()
            case = Translation(search, choices, questions if solver else None)
            search.suspects.clear()
            try:
                why = self._unproved(case, cuts, loose)
            except Fork as fork:
                cases += [(choices | {fork.args[0]: choice}, cuts) for choice in (False, True)]
                continue
            if why:
                places = list(self._places(case)) if self.refutes else []
                if found := self._refuted(places):
                    return found
                parts = [[*cuts, x] for x in self._sides(places[0] if places else {})]
                if search.exhausted or not parts or any(x[-1] in cuts for x in parts):
                    return Decision(False, why)
                # Other facts may settle other distinctions, so each part takes all of them anew.
                cases = [*(c for c in cases if c[1] is not cuts), *(({}, x) for x in parts)]
            if not cases:
                evidence = Evidence.EXACT if self.identity else Evidence.INTERVAL
                return Decision(True, "", evidence, questions=tuple(questions))
        return Decision(False, f"the proof needs more than {_CASES} cases")

    def _refuted(self, places: Iterable[Instance]) -> Decision | None:
        for instance in (x for place in places for x in self._rounded(place)):
            if self.refutes and self.refutes(instance):
                return Decision(False, "a counterexample", counterexample=instance)
        return None

    def _unproved(self, case: Translation, cuts: list[Relation], loose: bool) -> str:
        """Why this case is not proved; empty if it is."""
        try:
            case.assume(self.scalar, cuts, loose)
            form, relation = case.difference(self.conclusion)
            self.identity &= form.vanishes
            if relation == "≠":
                proved = case.nonzero(form)
            else:
                proved = case.follows(Sign(form, relation == ">"))
                proved = proved and (relation != "=" or case.follows(Sign(-form)))
        except (Undefined, Unwieldy) as error:
            return str(error)
        except RecursionError:
            return "the formulas are nested too deeply"
        if proved:
            return ""
        budget = f" within {BOXES} boxes" if case.search.exhausted else ""
        return f"{inline(chains([self.conclusion])[0])} was not settled{budget}"

    def _places(self, case: Translation) -> Iterator[dict[str, Fraction]]:
        """Values of the symbols at and near the points where the search failed."""
        if len(case.symbols) < len(self.scalar.ranges):
            return
        for (box, point), nudge in product(case.search.suspects[::-1][:_SUSPECTS], _NUDGES):
            known = _coordinates(box, point, nudge)
            if known is None or not case.box.spans.keys() <= known.keys():
                continue
            values = {name: enclosure(form, known) for name, form in case.symbols.items()}
            if all(x.bounded for x in values.values()):
                yield {name: _fraction(simplest(x.low, x.high)) for name, x in values.items()}

    def _rounded(self, place: Instance) -> Iterator[Instance]:
        """Instances near a place, the shortest first, with integers where they belong."""
        for digits in 2, 4, 8, 16, None:
            options = [
                sorted({math.floor(x), math.ceil(x)})
                if self.scalar.ranges[name].integer
                else [x if digits is None else _shortened(x, digits)]
                for name, x in place.items()
            ]
            for values in islice(product(*options), _CORNERS):
                yield dict(zip(place, values))

    def _sides(self, place: Instance) -> list[Relation]:
        """Two relations, one of which each integer meets; unlike the place where a goal failed."""
        for name, x in place.items():
            if self.scalar.ranges[name].integer and x.denominator > 1:
                symbol = self.scalar.symbols[name]
                return [symbol >= math.ceil(x), symbol <= math.floor(x)]
        return []


def _coordinates(box: Box, point: Point, nudge: fmpq) -> dict[Any, Interval] | None:
    """Every variable at a point, moved off the open ends of the domain by ``nudge``."""
    known: dict[Any, Interval] = {}
    for v, x in point[None].items():
        low, high, open_low, open_high = v.home
        inward = (open_low and x == low) - (open_high and x == high)
        if inward and not nudge:
            return None
        x += inward * nudge * (high - low if v.home.bounded else 1)
        known[v] = Interval(x, x)
    for v, form in reversed(box.trail):
        known[v] = enclosure(form, known)
    return known


def _fraction(x: fmpq) -> Fraction:
    return Fraction(int(x.p), int(x.q))


def _shortened(x: Fraction, digits: int) -> Fraction:
    """A simple number that has ``digits`` digits in common with both x and 1 − x."""
    exact = fmpq(x.numerator, x.denominator)
    error = min(abs(exact), abs(1 - exact)) / 10**digits
    return _fraction(simplest(exact - error, exact + error))
