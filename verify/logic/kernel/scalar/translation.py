"""From the formulas of a scalar statement to forms on a box, checking that each is defined.

A symbol whose bounds depend on others becomes low + u · (high − low) with u in [0, 1], so the
domain is a box. In a loose translation it stays a variable, and such bounds become facts.
Each maximum, minimum and absolute value is split into its two cases.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from verify.arithmetic.formula import Formula, Relation
from verify.logic.kernel.scalar.algebra import Form, constant, exp, log
from verify.logic.kernel.scalar.boxes import Box, Sign
from verify.logic.kernel.scalar.conditions import Conditions
from verify.logic.kernel.scalar.intervals import ONE, ZERO, Interval
from verify.logic.kernel.scalar.signs import SOME
from verify.logic.kernel.scalar.statement import Scalar
from verify.logic.printing.tex import exact, tex

Limits: TypeAlias = Mapping[tuple[str, int], int]
"""Further bounds on integer symbols: (name, 0) for the least value, (name, 1) for the greatest."""


class Fork(Exception):
    """The translation met a case distinction, its argument, that it was not told how to take."""


class Undefined(Exception):
    """A formula was not shown to be defined on the whole domain."""


class Translation:
    """One case of a statement: ``choices`` says which way each distinction goes."""

    def __init__(self, search: Conditions, choices: Mapping[str, bool]) -> None:
        self.search, self.choices = search, choices
        self.box = Box()
        self.facts: list[Sign] = []
        self.symbols: dict[str, Form] = {}
        self._whole: list[Form] = []
        self._integers: set[str] = set()
        self._taken: set[str] = set()
        self._ceilings: dict[str, Form] = {}

    def assume(self, scalar: Scalar, limits: Limits, loose: bool) -> None:
        """Take the ranges and the hypotheses as given."""
        self._integers = {name for name, interval in scalar.ranges.items() if interval.integer}
        for name, interval in scalar.ranges.items():
            ends = [None if b is None else self.form(b) for b in scalar.bounds[name]]
            opens = [interval.open_low, interval.open_high]
            displaced = []
            for side, sign in (0, 1), (1, -1):
                end = ends[side]
                if (name, side) in limits:
                    displaced += [(sign, end, opens[side])] if end is not None else []
                    ends[side], opens[side] = constant(limits[name, side]), False
                elif interval.integer and end is not None and end.rational is not None:
                    inward = sign * end.terms.get((), ZERO)
                    whole = inward.floor() + 1 if opens[side] else inward.ceil()
                    ends[side], opens[side] = constant(sign * whole), False
                elif loose and end is not None and end.variables:
                    displaced.append((sign, end, opens[side]))
                    outer = self.box.enclose(end)[side]
                    ends[side] = None if outer is None else constant(outer)
            x = self.symbols[name] = self._between(ends[0], ends[1], *opens)
            self._whole += [x] * interval.integer
            self.facts += [Sign(sign * (x - end), strict) for sign, end, strict in displaced]
        for hypothesis in scalar.hypotheses:
            difference, relation = self.difference(hypothesis)
            if relation == "≠":
                difference = difference if self._choose(Sign(difference)) else -difference
            self.facts.append(Sign(difference, relation in ">≠"))
            self.facts += [Sign(-difference)] * (relation == "=")

    def _between(self, low: Form | None, high: Form | None, *opens: bool) -> Form:
        if low is not None and high is not None:
            width = high - low
            if not self.search.holds(Sign(width, True), self.box, SOME):
                self.facts.append(Sign(width, any(opens)))
                if self.search.holds(Sign(-width), self.box, SOME):
                    return low
        elif (
            low is not None and low.variables and self.search.holds(Sign(low, True), self.box, SOME)
        ):
            # A multiple of the bound keeps products as products.
            self.box, x = self.box.adding(Interval(ONE, None, opens[0]), constant(0), low)
            return x
        self.box, x = self.box.between(low, high, *opens)
        return x

    def follows(self, goal: Sign) -> bool:
        search, box = self.search, self.box
        hard = search.thorough and not search.holds(goal, box, SOME)
        solved = hard and search.by_solver(goal, self.facts, box, self._whole)
        return solved or search.follows(goal, self.facts, box)

    def nonzero(self, form: Form) -> bool:
        if self.search.direction(form, self.box, SOME, strict=True):
            return True
        c, monomial, factors = form.factors
        known = {f.text for fact, strict in self.facts if strict for f, _ in fact.factors[2]}
        rest = [f for f, _ in factors if f.text not in known] + [a.base for a, _ in monomial]
        if c and all(self.search.direction(f, self.box, SOME, strict=True) for f in rest):
            return True
        if self.follows(Sign(form, True)) or self.follows(Sign(-form, True)):
            return True
        # Where it has both signs, look for the root between them.
        return self.follows(Sign(form * form, True))

    def difference(self, relation: Relation) -> tuple[Form, str]:
        """A form and one of ≥, >, = and ≠, which relates it to 0."""
        difference = self.form(relation.lhs) - self.form(relation.rhs)
        if relation.relation in "≤<":
            return -difference, "≥" if relation.relation == "≤" else ">"
        return difference, relation.relation

    def form(self, x: Any) -> Form:
        if type(x) is not Formula:
            return constant(exact(x))
        if x.op == "symbol":
            return self.symbols[x.args[0]]
        a, *rest = map(self.form, x.args)
        b = rest[0] if rest else a
        match x.op:
            case "+":
                return a + b
            case "-":
                return a - b
            case "*":
                return a * b
            case "/":
                self._require(self.nonzero(b), x)
                return a * b**-1
            case "**":
                return self._power(a, b, x)
            case "neg":
                return -a
            case "exp" | "expm1":
                return exp(a) - (x.op == "expm1")
            case "log" | "log1p":
                a += x.op == "log1p"
                self._require(self.follows(Sign(a, True)), x)
                return log(a)
            case "abs":
                return a if self._choose(Sign(a)) else -a
            case "ceil":
                return self._ceiling(a)
            case "floor":
                return -self._ceiling(-a)
            case "max" | "min":
                for b in rest:
                    a = a if self._choose(Sign(a - b if x.op == "max" else b - a)) else b
                return a
        raise Undefined(f"the scalar prover does not know {x.op}")

    def _power(self, base: Form, exponent: Form, x: Formula) -> Form:
        if (q := exponent.rational) is not None:
            if q.q > 1 or q < 0:
                self._require(self.follows(Sign(base, q < 0)) if q.q > 1 else self.nonzero(base), x)
            return base ** Fraction(int(q.p), int(q.q))
        if not self.follows(Sign(base, True)):
            # 0⁰ is 1, but only where the exponent ranges over the integers.
            positive = self.follows(Sign(exponent, True))
            counts = not positive and self._is_whole(x.args[1]) and self.follows(Sign(exponent))
            self._require((positive or counts) and self.follows(Sign(base)), x)
            if not self._choose(Sign(base, True)):
                if positive or self._choose(Sign(2 * exponent - 1)):
                    return constant(0)
                self.facts.append(Sign(-exponent))  # An integer up to 1/2 is at most 0.
                return constant(1)
        return exp(exponent * log(base))

    def _is_whole(self, x: Any) -> bool:
        """Whether a formula is an integer by its very form."""
        if type(x) is not Formula:
            return exact(x).denominator == 1
        if x.op == "symbol":
            return x.args[0] in self._integers
        if x.op in ("+", "-", "*", "neg", "abs", "max", "min"):
            return all(map(self._is_whole, x.args))
        return x.op in ("floor", "ceil")

    def _ceiling(self, x: Form) -> Form:
        values = self.box.enclose(x)
        if values.bounded and values.low.ceil() == values.high.ceil():
            return constant(values.low.ceil())
        if x.text not in self._ceilings:
            excess = Interval(ZERO, ONE, open_high=True)
            self.box, self._ceilings[x.text] = self.box.adding(excess, x, constant(1))
            self._whole.append(self._ceilings[x.text])
        return self._ceilings[x.text]

    def _choose(self, condition: Sign) -> bool:
        """Whether this case has the condition; if not, it has the opposite one."""
        key = f"{condition.strict} {condition.form}"
        if key not in self._taken:
            # The two branches of a maximum agree on their boundary, so either may have it.
            opposite = Sign(-condition.form)
            for answer, sign in (True, condition), (False, opposite):
                if self.search.holds(sign, self.box, SOME):
                    return answer
            if key not in self.choices:
                raise Fork(key)
            self._taken.add(key)
            self.facts.append(condition if self.choices[key] else opposite)
        return self.choices[key]

    def _require(self, defined: bool, x: Formula) -> None:
        if not defined:
            raise Undefined(f"{tex(x)} was not shown to be defined on the whole range")
