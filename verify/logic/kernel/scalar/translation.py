"""From the formulas of a scalar statement to forms on a box, checking that each is defined.

A symbol whose bounds depend on others becomes low + u · (high − low) with u in [0, 1], so the
domain is a box. In a loose translation it stays a variable, and such bounds become facts.
Each maximum, minimum and absolute value is split into its two cases.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from verify.arithmetic.formula import Formula, Relation
from verify.logic.kernel.scalar.algebra import Form, constant, exp, log
from verify.logic.kernel.scalar.boxes import Box, Sign
from verify.logic.kernel.scalar.conditions import Conditions, Problem
from verify.logic.kernel.scalar.evaluation import OPERATIONS
from verify.logic.kernel.scalar.intervals import INFINITY, ONE, ZERO, Interval, finite
from verify.logic.kernel.scalar.smt import by_solver
from verify.logic.kernel.scalar.statement import Scalar
from verify.logic.kernel.terms import exact, sort
from verify.logic.printing.tex import tex


class Fork(Exception):
    """The translation met a case distinction, its argument, that it was not told how to take."""


class Undefined(Exception):
    """A formula was not shown to be defined on the whole domain."""


@dataclass
class Translation:
    """One case of a statement: ``choices`` says which way each distinction goes."""

    search: Conditions
    choices: Mapping[str, bool]
    questions: list[str] | None
    """Those by which z3 has shown a goal; or None, if z3 is not to be asked."""
    box: Box = field(default_factory=Box)
    facts: list[Sign] = field(default_factory=list)
    symbols: dict[str, Form] = field(default_factory=dict)
    _whole: list[Form] = field(default_factory=list)
    _taken: set[str] = field(default_factory=set)
    _ceilings: dict[str, Form] = field(default_factory=dict)

    def assume(self, scalar: Scalar, more: Sequence[Relation], loose: bool) -> None:
        """Take the ranges, some ``more`` relations and the hypotheses as given."""
        for name, interval in scalar.ranges.items():
            ends = [None if x is None else self.form(x) for x in (interval.low, interval.high)]
            opens, displaced = [interval.open_low, interval.open_high], []
            for side, (end, way) in enumerate(zip(ends, (1, -1))):
                if end and interval.integer and (q := end.rational) is not None:
                    whole = (way * q).floor() + 1 if opens[side] else (way * q).ceil()
                    ends[side], opens[side] = constant(way * whole), False
                elif end and loose and end.variables:
                    displaced.append((way, end, opens[side]))
                    outer = self.box.enclose(end)[side]
                    ends[side] = constant(outer) if finite(outer) else None
            x = self.symbols[name] = self._between(ends[0], ends[1], *opens)
            self._whole += [x] * interval.integer
            self.facts += [Sign(way * (x - end), strict) for way, end, strict in displaced]
        for hypothesis in *more, *scalar.hypotheses:
            difference, relation = self.difference(hypothesis)
            if relation == "≠":
                difference = difference if self._choose(Sign(difference)) else -difference
            self.facts.append(Sign(difference, relation in ">≠"))
            self.facts += [Sign(-difference)] * (relation == "=")

    def _between(self, low: Form | None, high: Form | None, *opens: bool) -> Form:
        if low and high and not self.search.holds(Sign(high - low, True), self.box):
            self.facts.append(Sign(high - low, any(opens)))
            if self.search.holds(Sign(low - high), self.box):
                return low
        if low and low.variables and not high and self.search.holds(Sign(low, True), self.box):
            # A multiple of the bound keeps products as products.
            self.box, x = self.box.adding(Interval(ONE, INFINITY, opens[0]))
            return low * x
        self.box, x = self.box.between(low, high, *opens)
        return x

    def follows(self, goal: Sign) -> bool:
        problem = Problem(goal, list(self.facts), self.box)
        if self.questions is not None and not self.search.holds(goal, self.box):
            for whole in [[], self._whole][: 1 + bool(self._whole)]:
                if question := by_solver(self.search, problem, whole):
                    self.questions.append(question)
                    return True
        return self.search.follows(problem)

    def nonzero(self, form: Form) -> bool:
        if self.search.direction(form, self.box, strict=True):
            return True
        c, monomial, factors = form.factors
        known = {f.text for fact, strict in self.facts if strict for f, _ in fact.factors[2]}
        rest = [f for f, _ in factors if f.text not in known] + [a.base for a, _ in monomial]
        if c and all(self.search.direction(f, self.box, strict=True) for f in rest):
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
            case "+" | "-" | "*" | "neg":
                return OPERATIONS[x.op](a, *rest)
            case "/":
                self._require(self.nonzero(b), x)
                return a * b**-1
            case "**":
                return self._power(a, b, x)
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
            counts = not positive and sort(x.args[1]) == "integer" and self.follows(Sign(exponent))
            self._require((positive or counts) and self.follows(Sign(base)), x)
            if not self._choose(Sign(base, True)):
                if positive or self._choose(Sign(2 * exponent - 1)):
                    return constant(0)
                self.facts.append(Sign(-exponent))  # An integer up to 1/2 is at most 0.
                return constant(1)
        return exp(exponent * log(base))

    def _ceiling(self, x: Form) -> Form:
        values = self.box.enclose(x)
        if values.bounded and values.low.ceil() == values.high.ceil():
            return constant(values.low.ceil())
        if x.text not in self._ceilings:
            self.box, excess = self.box.adding(Interval(ZERO, ONE, open_high=True))
            self._ceilings[x.text] = x + excess
            self._whole.append(self._ceilings[x.text])
        return self._ceilings[x.text]

    def _choose(self, condition: Sign) -> bool:
        """Whether this case has the condition; if not, it has the opposite one."""
        key = f"{condition.strict} {condition.form}"
        if key not in self._taken:
            # The two branches of a maximum agree on their boundary, so either may have it.
            opposite = Sign(-condition.form)
            for answer, sign in (True, condition), (False, opposite):
                if self.search.holds(sign, self.box):
                    return answer
            if key not in self.choices:
                raise Fork(key)
            self._taken.add(key)
            self.facts.append(condition if self.choices[key] else opposite)
        return self.choices[key]

    def _require(self, defined: bool, x: Formula) -> None:
        if not defined:
            raise Undefined(f"{tex(x)} was not shown to be defined on the whole range")
