"""Dearer rules, for goals that are tight inside the box or to a high order.

No subdivision settles a goal that holds with equality at an irrational point, so these rules find
the point exactly. Only a ``thorough`` search uses them.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

from verify.logic.kernel.scalar.algebra import Atom, Form, Unwieldy, constant, exp, log, term
from verify.logic.kernel.scalar.boxes import Box, Sign
from verify.logic.kernel.scalar.intervals import ZERO, Interval
from verify.logic.kernel.scalar.polynomials import Polynomials
from verify.logic.kernel.scalar.rewriting import collected, in_logarithms
from verify.logic.kernel.scalar.signs import LEAST, SOME, Effort

_MAX_TERMS = 60
_ORDER = 10
"""The highest order of contact that is recognised."""


class Tight(Polynomials):
    """The rules of this module, on top of the plain ones and z3."""

    def _by_further_rules(self, goal: Sign, box: Box, effort: Effort) -> bool:
        if not self.thorough or effort.depth < SOME.depth:
            return False
        rules = [self._by_contact, self._by_shifting]
        if len(box.cuts) < 3:
            rules[:0] = [self._by_turning, self._by_logarithms]
        for rule in rules if len(goal.form.terms) <= _MAX_TERMS else ():
            with self.allowance((self.limit - self.used) // 3):
                try:
                    if rule(goal, box, effort):
                        return True
                except Unwieldy:
                    continue
        algebraic = effort.splits and len(box.cuts) < 2 and _is_algebraic(goal.form)
        return algebraic and self.by_solver(goal, (), box)

    def _by_turning(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """A function that falls up to a point and rises after it is least at that point."""
        for v in sorted(goal.form.variables, reverse=True):
            for form, wide, u in _widenings(goal.form, box, v):
                if self.exhausted:
                    return False
                if not (self.continuous(form, wide, SOME) and self._smooth(form, wide, u)):
                    break
                for root in self._turning_points(form, wide.opened(u), u):
                    least = Sign(form.replaced(u, root), goal.strict)
                    # Beyond the box the goal may well fail, which casts no suspicion on a point.
                    before = len(self.suspects)
                    if self.holds(least, wide.replacing(u, root), effort):
                        return True
                    if wide is not box:
                        del self.suspects[before:]
        return False

    def _turning_points(self, form: Form, box: Box, v: Atom) -> Iterator[Form]:
        """Points inside the range of v, below which the slope is ≤ 0 and above which it is ≥ 0."""
        slope = form.derivative(v)
        c, monomial, factors = slope.factors
        parts = [*((a.base, e) for a, e in monomial if not a.positive), *factors]
        for part in (part for part, k in parts if k == 1):
            solved = self._solved(part, v, box) or self._solved_in_logarithms(part, v, box)
            if solved and self._is_inside(solved[1], box, v):
                others = (f**k for f, k in factors if f is not part)
                rest = term(c, [(a, e) for a, e in monomial if a.base is not part])
                if self.holds(Sign(solved[0] * math.prod(others, start=rest)), box, SOME):
                    yield solved[1]
                    return
        for root in constant(0), constant(1), *(u.base for u in sorted(form.variables - {v})):
            flat = self._is_inside(root, box, v) and slope.replaced(v, root).vanishes
            smooth = flat and self._smooth(slope, box, v)
            if smooth and self.holds(Sign(slope.derivative(v)), box, SOME):
                yield root
                return

    def _is_inside(self, x: Form, box: Box, v: Atom) -> bool:
        ends = zip(box.spans[v][:2], (1, -1))
        margins = (sign * (x - end) for end, sign in ends if end is not None)
        return self.continuous(x, box, SOME) and all(
            self.holds(Sign(margin, True), box, SOME) for margin in margins
        )

    def _solved(self, form: Form, v: Atom, box: Box) -> tuple[int, Form] | None:
        """(±1, root) such that the form has the sign of ±(v − root), if v can be isolated."""
        powers = [power for power in form.powers if v in power[0].variables]
        if len(powers) != 1:
            return None
        (atom, e), (a, b) = powers[0], collected(form, powers[0])
        if atom.kind == "L" or not (sign := self.direction(a, box, SOME, strict=True)):
            return None
        root = -b * a**-1
        if atom.kind == "exp" or e != 1:
            if not all(self.holds(Sign(x, True), box, SOME) for x in (root, atom.base)):
                return None
            sign *= 1 if e > 0 else -1
            root = (
                log(root) * (1 / Fraction(e)) if atom.kind == "exp" else root ** (1 / Fraction(e))
            )
        if atom.kind == "variable":
            return sign, root
        root = exp(root) if atom.kind == "log" else root
        return self._solved(sign * (atom.argument - root), v, box)

    def _solved_in_logarithms(self, form: Form, v: Atom, box: Box) -> tuple[int, Form] | None:
        logs = in_logarithms(Sign(form))
        if logs and all(self.holds(side, box, SOME) for side in logs[:2]):
            return self._solved(logs[2].form, v, box)
        return None

    def _by_logarithms(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """Logarithms of two positive sides, one of which has a factor such as exp(x²)."""
        form = goal.form
        steep = [p for p in form.powers if p[0].kind == "exp" and _is_steep(p[0].argument)]
        for power in sorted(steep, key=lambda p: -len(p[0]))[:2]:
            rest = collected(form, power)[1]
            sign = self.direction(form - rest, box, SOME, strict=True)
            if sign and self.holds(Sign(-sign * rest, True), box, SOME):
                logs = sign * (log(sign * (form - rest)) - log(-sign * rest))
                return self.holds(Sign(logs, goal.strict), box, effort)
        return False

    def _by_contact(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """Taylor's theorem, at a face on which the form and its first derivatives vanish."""
        for v in sorted(goal.form.variables, reverse=True):
            span, inside = box.spans[v], box.opened(v)
            for end, is_open, sign in (span.low, span.open_low, 1), (span.high, span.open_high, -1):
                if end is None or (goal.strict and not is_open):
                    continue
                form = goal.form
                for _ in range(_ORDER):
                    face = self._face(form, box, v, end)
                    if self.exhausted or not (face and face[0].vanishes):
                        break
                    if not (self.continuous(form, box, SOME) and self._smooth(form, box, v)):
                        break
                    form = sign * form.derivative(v)
                    self.spend(form)
                    if self.holds(Sign(form, goal.strict), inside, LEAST):
                        return True
        return False

    def _by_shifting(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """Move to 0 the one open end at which a logarithm has no value: there limits are known."""
        logs = [atom.argument for atom, _ in goal.form.powers if atom.kind == "log"]
        for v in sorted(goal.form.variables):
            span = box.spans[v]
            if not span.bounded or span.open_low == span.open_high:
                continue
            end, sign = (constant(span.low), 1) if span.open_low else (constant(span.high), -1)
            if end.terms and any(x.replaced(v, end).vanishes for x in logs):
                distance = Interval(ZERO, span.high - span.low, open_low=True)
                wider, x = box.adding(distance, end, constant(sign))
                shifted = Sign(goal.form.replaced(v, x), goal.strict)
                return self.holds(shifted, wider.replacing(v, x), effort)
        return False


def _widenings(form: Form, box: Box, v: Atom) -> Iterator[tuple[Form, Box, Atom]]:
    """The form on its box, and then with v free to be any positive number, or any number."""
    yield form, box, v
    span = box.spans[v]
    for wide in [Interval(ZERO, None, True)] * span.above_zero(True) + [Interval()]:
        if wide != span:
            # A form may rest on the range with which a variable was made, so this is a new one.
            wider, u = box.adding(wide, constant(0), constant(1))
            yield form.replaced(v, u), wider.replacing(v, u), min(u.variables)


def _is_steep(exponent: Form) -> bool:
    """Whether an exponent is more than a multiple of one variable."""
    powers = [(atom.kind, e) for atom, e in exponent.powers if atom.variables]
    return powers not in ([], [("variable", 1)])


def _is_algebraic(form: Form) -> bool:
    return all(
        atom.kind == "variable" or (atom.kind == "sum" and _is_algebraic(atom.argument))
        for atom, _ in form.powers
    )
