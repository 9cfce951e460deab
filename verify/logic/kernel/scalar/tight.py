"""Dearer rules, for goals that are tight inside the box or to a high order.

No subdivision settles a goal that holds with equality at an irrational point, so these rules find
the point exactly.
"""

import math
from fractions import Fraction

from verify.logic.kernel.scalar.algebra import Atom, Form, constant, exp, log, term
from verify.logic.kernel.scalar.boxes import Box, Sign
from verify.logic.kernel.scalar.intervals import ZERO, Interval
from verify.logic.kernel.scalar.signs import LEAST, SOME, Effort, Signs, in_logarithms

_MAX_TERMS = 60
_ORDER = 10
"""The highest order of contact that is recognised."""


class Tight(Signs):
    """The rules of this module, on top of the plain ones."""

    def _by_other_rules(self, goal: Sign, box: Box, effort: Effort) -> bool:
        if super()._by_other_rules(goal, box, effort):
            return True
        rules = [self._by_turning, self._by_logarithms] * (len(box.cuts) < 3)
        rules += [self._by_contact, self._by_shifting] * (len(box.cuts) < 3 or effort.splits)
        for rule in rules * (effort.depth >= SOME.depth and len(goal.form.terms) <= _MAX_TERMS):
            with self.attempt(3):
                if not self.exhausted and rule(goal, box, effort):
                    return True
        return False

    def _by_turning(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """A function that falls up to a point and rises after it is least at that point."""
        for v in goal.form.order:
            root = self._smooth(goal.form, box, v) and self._turning(goal.form, box.opened(v), v)
            if root and self.holds(goal.replaced(v, root), box.replacing(v, root), effort):
                return True
        return False

    def _turning(self, form: Form, box: Box, v: Atom) -> Form | None:
        """A point inside the range of v, below which the slope is ≤ 0 and above which it is ≥ 0."""
        slope = form.derivative(v)
        c, monomial, factors = slope.factors
        parts = [*((a.base, e) for a, e in monomial if not a.positive), *factors]
        for part in (part for part, k in parts if k == 1):
            solved = self.solved(part, v, box) or self._solved_in_logarithms(part, v, box)
            if solved and self._is_inside(solved[1], box, v):
                others = (f**k for f, k in factors if f is not part)
                rest = term(c, [(a, e) for a, e in monomial if a.base is not part])
                if self.holds(Sign(solved[0] * math.prod(others, start=rest)), box):
                    return solved[1]
        for root in constant(0), constant(1), *(u.base for u in sorted(form.variables - {v})):
            flat = self._is_inside(root, box, v) and slope.replaced(v, root).vanishes
            if flat and self._smooth(slope, box, v) and self.holds(Sign(slope.derivative(v)), box):
                return root
        return None

    def _is_inside(self, x: Form, box: Box, v: Atom) -> bool:
        """For a box that is open across v."""
        margins = (limit.replaced(v, x) for limit in box.limits(v))
        return self.continuous(x, box) and all(self.holds(margin, box) for margin in margins)

    def solved(self, form: Form, v: Atom, box: Box) -> tuple[int, Form] | None:
        """(±1, root) such that the form has the sign of ±(v − root), if v can be isolated."""
        powers = [power for power in form.powers if v in power[0].variables]
        if len(powers) != 1:
            return None
        (atom, e), (a, b) = powers[0], form.collected(powers[0])
        if atom.kind == "L" or not (way := self.direction(a, box, strict=True)):
            return None
        root = -b * a**-1
        if atom.kind == "exp" or e != 1:
            if not all(self.holds(Sign(x, True), box) for x in (root, atom.base)):
                return None
            way, inverse = way if e > 0 else -way, 1 / Fraction(e)
            root = log(root) * inverse if atom.kind == "exp" else root**inverse
        if atom.kind == "variable":
            return way, root
        root = exp(root) if atom.kind == "log" else root
        return self.solved(way * (atom.argument - root), v, box)

    def _solved_in_logarithms(self, form: Form, v: Atom, box: Box) -> tuple[int, Form] | None:
        logs = in_logarithms(Sign(form))
        if logs and all(self.holds(side, box) for side in logs[:2]):
            return self.solved(logs[2].form, v, box)
        return None

    def _by_logarithms(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """Logarithms of two positive sides, one of which has a factor such as exp(x²)."""
        form = goal.form
        steep = [p for p in form.powers if p[0].kind == "exp" and _is_steep(p[0].argument)]
        for power in sorted(steep, key=lambda p: -len(p[0]))[:2]:
            rest = form.collected(power)[1]
            way = self.direction(form - rest, box, strict=True)
            if way and self.holds(Sign(-way * rest, True), box):
                logs = way * (log(way * (form - rest)) - log(-way * rest))
                return self.holds(Sign(logs, goal.strict), box, effort)
        return False

    def _by_contact(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """Taylor's theorem, at a face on which the form and its first derivatives vanish."""
        for v in goal.form.order:
            for end, is_open, way in box.spans[v].ends:
                form = goal.form
                for _ in range(_ORDER if is_open or not goal.strict else 0):
                    face = self._face(form, box, v, end)
                    if self.exhausted or not (face and face[0].vanishes):
                        break
                    if not (self.continuous(form, box) and self._smooth(form, box, v)):
                        break
                    form = way * form.derivative(v)
                    self.spend(form)
                    if self.holds(Sign(form, goal.strict), box.opened(v), LEAST):
                        return True
        return False

    def _by_shifting(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """Move to 0 the one open end at which a logarithm has no value: there limits are known."""
        logs = [atom.argument for atom, _ in goal.form.powers if atom.kind == "log"]
        for v in goal.form.order:
            span = box.spans[v]
            for end, is_open, way in span.ends * (span.bounded and span.open_low != span.open_high):
                if end and is_open and any(x.replaced(v, constant(end)).vanishes for x in logs):
                    wider, u = box.adding(Interval(ZERO, span.high - span.low, open_low=True))
                    x = way * u + end
                    return self.holds(goal.replaced(v, x), wider.replacing(v, x), effort)
        return False


def _is_steep(exponent: Form) -> bool:
    """Whether an exponent is more than a multiple of one variable."""
    powers = [(atom.kind, e) for atom, e in exponent.powers if atom.variables]
    return powers not in ([], [("variable", 1)])
