"""The sign of a form on the part of a box where some facts hold.

A fact h ≥ 0 is used by discarding boxes where it fails, by subtracting a positive multiple of h
from the goal, or by making its boundary a face of a new box.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from verify.logic.kernel.scalar.algebra import Atom, Form, Unwieldy, constant, term
from verify.logic.kernel.scalar.boxes import Box, Sign
from verify.logic.kernel.scalar.enclosures import value
from verify.logic.kernel.scalar.intervals import finite, simplest
from verify.logic.kernel.scalar.signs import FULL, LEAST, in_logarithms
from verify.logic.kernel.scalar.tight import Tight

_DEPTH = 4
"""How many facts one line of argument may use up."""
_CUTS = 90


class Problem(NamedTuple):
    """The goal holds wherever in the box the facts do. There they are all known to be defined."""

    goal: Sign
    facts: list[Sign]
    box: Box

    def without(self, fact: Sign, *more: Sign) -> Problem:
        return self._replace(facts=[*(x for x in self.facts if x is not fact), *more])

    def replaced(self, v: Atom, x: Form) -> Problem:
        facts = [fact.replaced(v, x) for fact in self.facts]
        return Problem(self.goal.replaced(v, x), facts, self.box.replacing(v, x))

    def is_equation(self, fact: Sign) -> bool:
        return any((-fact.form).text == other.form.text for other in self.facts)


class _Bound(NamedTuple):
    """The fact has the sign of way · (v − root)."""

    fact: Sign
    v: Atom
    way: int
    root: Form


class Conditions(Tight):
    """The rules that use facts, on top of those that do not."""

    def follows(self, problem: Problem, depth: int = _DEPTH) -> bool:
        with suppress(Unwieldy):
            return self._follows(problem, depth)
        return False

    def _follows(self, problem: Problem, depth: int) -> bool:
        goal, facts, box = problem
        if box.enclose(goal.form).above_zero(True) or (goal.form.vanishes and not goal.strict):
            return True
        if self.exhausted:
            return False
        self.spend(goal.form)
        if any(self.holds(fact.denied, box) for fact in facts):
            return True
        facts = [fact for fact in facts if not self.holds(fact, box)]
        problem = Problem(goal, facts, box)
        bounds = [bound for fact in facts for bound in self._bounds(fact, box)]
        for fact, v, way, root in bounds:
            if (end := root.rational) is not None:
                return self._beyond(problem.without(fact), depth, v, way, way * end, fact.strict)
            if problem.is_equation(fact):  # the range of its variable becomes facts
                return self._follows(problem.without(fact, *box.limits(v)).replaced(v, root), depth)
        # Any other bound on one variable gives a rational one just outside it; its fact stays.
        shadows = (shadow for fact in facts for shadow in self._shadows(fact, box))
        for _, v, way, root in (bound for x in shadows for bound in self._bounds(x, box)):
            least, low = box.enclose(way * root).low, box.spans[v].scaled(way).low
            if finite(least):
                end = simplest(least - abs(least) / 10**4, least)
                if not finite(low) or end > low + abs(low) / 1000:
                    return self._beyond(problem, depth, v, way, end, False)
        if not facts:
            return self._by_cases(goal, box, depth) or self.holds(goal, box, FULL)

        variables = goal.form.variables.union(*(fact.form.variables for fact in facts))
        failing = [point for point in box.samples(variables) if value(goal.form, point) < 0]
        for point in failing:
            if all(value(fact.form, point) > 0 for fact in facts):
                return self._fails(box, point, FULL)
        with self.attempt(8):
            if not failing and self.holds(goal, box, FULL):
                return True
        for easier in self._reductions(problem, bounds) if depth and len(box.cuts) < 3 else ():
            with self.attempt(3):
                if self._follows(easier, depth - 1):
                    return True
        if len(box.cuts) >= _CUTS or not variables:
            return False
        return all(self._follows(Problem(goal, facts, x), depth) for x in box.halves(variables))

    def _by_cases(self, goal: Sign, box: Box, depth: int) -> bool:
        """A goal that is tight along a curve, where it or a slope has a factor, is split there."""
        form = goal.form
        if depth < _DEPTH or len(form.order) < 2:
            return False
        if self.holds(goal, box):
            return True
        for f in (f for x in (form, *map(form.derivative, form.order)) for f, _ in x.factors[2]):
            with self.attempt(2):
                bounds = islice(self._bounds(Sign(f), box), len(f.order) > 1)
                tight = any(form.replaced(x.v, x.root).vanishes for x in bounds)
                sides = (Problem(goal, [Sign(x)], box) for x in (f, -f))
                if tight and all(self._follows(side, depth - 1) for side in sides):
                    return True
        return False

    def _shadows(self, fact: Sign, box: Box) -> Iterator[Sign]:
        """Facts in one variable: a monotone form that is positive is so on its highest face."""
        form = fact.form
        if len(form.variables) == 1:
            yield fact
        elif len(form.variables) <= 3 and self.continuous(form, box):
            for v in form.order:
                way = self.direction(form.derivative(v), box.opened(v), LEAST)
                end = box.spans[v][way > 0]
                known = way and finite(end) and self._smooth(form, box, v)
                if known and (face := self._face(form, box, v, end)):
                    yield from self._shadows(Sign(face[0]), box)

    def _bounds(self, fact: Sign, box: Box) -> Iterator[_Bound]:
        form, (c, monomial, factors) = fact.form, fact.form.factors
        if monomial and (sign := self.direction(term(c, monomial), box, strict=True)):
            form = math.prod((factor**k for factor, k in factors), start=constant(sign))
        return (_Bound(fact, v, *found) for v in form.order if (found := self.solved(form, v, box)))

    def _beyond(
        self, problem: Problem, depth: int, v: Atom, way: int, end: fmpq, strict: bool
    ) -> bool:
        """The goal where way · v is beyond the end."""
        span = problem.box.spans[v].scaled(way)
        if end >= span.high:
            only = constant(way * end)
            empty = end > span.high or strict or span.open_high
            return empty or self._follows(problem.replaced(v, only), depth)
        if end > span.low or (end == span.low and strict):
            span = span._replace(low=end, open_low=strict)
        return self._follows(problem._replace(box=problem.box.having(v, span.scaled(way))), depth)

    def _reductions(self, problem: Problem, bounds: list[_Bound]) -> Iterator[Problem]:
        """Problems that may be easier, any one of which implies this one."""
        goal, facts, box = problem
        if (logs := in_logarithms(goal)) and all(self.holds(part, box) for part in logs[:2]):
            yield Problem(logs[2], facts, box)
        for fact in facts:
            yield from (problem.without(fact)._replace(goal=x) for x in self._less(goal, fact, box))
        # A variable is made to run from the boundary of a fact to the end of its range.
        for fact, v, way, root in bounds:
            span = box.spans[v].scaled(way)
            far = constant(span.high) if finite(span.high) else None
            wider, x = box.between(way * root, far, fact.strict, span.open_high)
            limits = [
                limit if side == way else Sign(limit.form.replaced(v, root), fact.strict or is_open)
                for limit, (_, is_open, side) in zip(box.limits(v), box.spans[v].ends)
            ]
            with suppress(Unwieldy):
                yield problem.without(fact, *limits)._replace(box=wider).replaced(v, way * x)

    def _less(self, goal: Sign, fact: Sign, box: Box) -> Iterator[Sign]:
        """The goal less λ times a fact, for each λ ≥ 0 that cancels a power which they share."""
        ratios = {}
        for power in fact.form.powers:
            divisor = fact.form.collected(power)[0]
            shared = power[0].variables and power in goal.form.powers
            if shared and self.direction(divisor, box, strict=True):
                ratio = goal.form.collected(power)[0] * divisor**-1
                ratios[ratio.text] = ratio
        for ratio in (x for x in ratios.values() if self.holds(Sign(x), box)):
            eased = fact.strict and self.holds(Sign(ratio, True), box)
            yield Sign(goal.form - ratio * fact.form, goal.strict and not eased)
