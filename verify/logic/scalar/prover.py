"""A proof of a scalar statement for all parameters, or a certified counterexample.

Integers are first taken to range over the reals. If the statement fails between two integers, the
range is cut there, and each part is proved.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

from flint import fmpq

from verify.arithmetic import Evidence, precision
from verify.arithmetic.formula import Relation
from verify.logic.scalar.algebra import Unwieldy, enclosure
from verify.logic.scalar.boxes import Box, Point, Sign
from verify.logic.scalar.conditions import Conditions
from verify.logic.scalar.intervals import Interval, simplest
from verify.logic.scalar.signs import BOXES
from verify.logic.scalar.statement import Scalar
from verify.logic.scalar.translation import Fork, Limits, Translation, Undefined
from verify.logic.tex import chains, inline

_DIGITS = 80
_PLAN = ((False, BOXES // 10), (True, BOXES // 10), (False, BOXES))
"""Whether each try takes the loose translation, and how many boxes it may examine."""
_CASES = 200
_SUSPECTS = 6
_NUDGES = [fmpq(0), *(fmpq(1, 10**k) for k in (2, 4, 8, 16, 32))]


Instance: TypeAlias = Mapping[str, Any]
"""An ``int`` for each integer symbol, and a ``Fraction`` for each real one."""


@dataclass(frozen=True)
class Finding:
    """A proof, a counterexample, or neither. ``method`` says how, or why not."""

    proved: bool
    method: str
    evidence: Evidence = Evidence.EXACT
    counterexample: Instance | None = None


def prove(scalar: Scalar, refutes: Callable[[Instance], bool]) -> Finding:
    """Prove the statement, or find an instance that ``refutes`` certifies."""
    if not scalar.conclusions:
        return Finding(False, "the step draws no conclusion")
    identities, unproved = True, None
    with precision(_DIGITS):
        for _, conclusion in scalar.conclusions:
            attempt = _Attempt(scalar, conclusion, refutes)
            for loose, boxes in _PLAN:
                with attempt.search.allowance(boxes):
                    failure = attempt.run(loose)
                if not failure:
                    break
                if failure.counterexample is not None:
                    return failure
            unproved = unproved or failure
            identities &= attempt.identity
    if unproved:
        return unproved
    if identities:
        return Finding(True, "An algebraic identity on the whole range.")
    method = "Factoring, monotonicity and interval subdivision over the whole range."
    return Finding(True, method, Evidence.INTERVAL)


@dataclass
class _Attempt:
    """The proof of one conclusion, case by case."""

    scalar: Scalar
    conclusion: Relation
    refutes: Callable[[Instance], bool]
    search: Conditions = field(default_factory=Conditions)
    identity: bool = True

    def run(self, loose: bool) -> Finding | None:
        """None if every case is proved, and otherwise the failure."""
        cases: list[tuple[dict[str, bool], Limits]] = [({}, {})]
        for _ in range(_CASES):
            choices, limits = cases.pop()
            case = Translation(self.search, choices)
            self.search.suspects.clear()
            try:
                why = self._unproved(case, limits, loose)
            except Fork as fork:
                cases += [(choices | {fork.args[0]: choice}, limits) for choice in (False, True)]
                continue
            if why:
                places = list(self._places(case))
                for instance in (x for place in places for x in self._rounded(place)):
                    if self.refutes(instance):
                        return Finding(False, "a counterexample", counterexample=instance)
                if self.search.exhausted or not (parts := self._parts(places, limits)):
                    return Finding(False, why)
                # Other bounds may settle other distinctions, so each part takes all of them anew.
                cases += [({}, part) for part in parts]
                cases = [c for c in cases if c[1] is not limits]
            if not cases:
                return None
        return Finding(False, f"the proof needs more than {_CASES} cases")

    def _unproved(self, case: Translation, limits: Limits, loose: bool) -> str:
        """Why this case is not proved; empty if it is."""
        try:
            case.assume(self.scalar, limits, loose)
            form, relation = case.difference(self.conclusion)
            self.identity &= form.vanishes
            if relation == "≠":
                proved = case.nonzero(form)
            else:
                proved = case.follows(Sign(form, relation == ">"))
                proved = proved and (relation != "=" or case.follows(Sign(-form)))
        except (Undefined, Unwieldy) as error:
            return str(error)
        if proved:
            return ""
        budget = f" within {BOXES} boxes" if self.search.exhausted else ""
        return f"{inline(chains([self.conclusion])[0])} was not settled{budget}"

    def _places(self, case: Translation) -> Iterator[dict[str, Fraction]]:
        """Values of the symbols at and near the points where the search failed."""
        if len(case.symbols) < len(self.scalar.ranges):
            return
        for (box, point), nudge in product(self.search.suspects[::-1][:_SUSPECTS], _NUDGES):
            known = _coordinates(box, point, nudge)
            if known is None or not case.box.spans.keys() <= known.keys():
                continue
            values = {name: enclosure(form, known) for name, form in case.symbols.items()}
            if all(x.bounded for x in values.values()):
                yield {name: _fraction(simplest(x.low, x.high)) for name, x in values.items()}

    def _rounded(self, place: dict[str, Fraction]) -> Iterator[Instance]:
        """Instances near a place, the shortest first, with integers where they belong."""
        for digits in 2, 4, 8, 16, None:
            options = [
                sorted({math.floor(x), math.ceil(x)})
                if self.scalar.ranges[name].integer
                else [x if digits is None else _shortened(x, digits)]
                for name, x in place.items()
            ]
            for values in product(*options):
                yield dict(zip(place, values))

    def _parts(self, places: list[dict[str, Fraction]], limits: Limits) -> list[Limits]:
        """Two parts that hold every integer, but not the place between two where a goal failed."""
        for place in places[:1]:
            for name, x in place.items():
                if self.scalar.ranges[name].integer and x.denominator > 1:
                    below, above = math.floor(x), math.ceil(x)
                    if limits.get((name, 0), below) <= below < limits.get((name, 1), above):
                        return [{**limits, (name, 0): above}, {**limits, (name, 1): below}]
        return []


def _coordinates(box: Box, point: Point, nudge: fmpq) -> dict[Any, Interval] | None:
    """Every variable at a point, moved off the open ends of the domain by ``nudge``."""
    known: dict[Any, Interval] = {}
    for v, x in point.coordinates.items():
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
