"""The sign of a form on the part of a box where some facts hold.

A fact h ≥ 0 is used by discarding boxes where it fails, by subtracting a positive multiple of h
from the goal, or by making its boundary a face of a new box.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from verify.logic.kernel.scalar.algebra import Atom, Form, Unwieldy, constant, term
from verify.logic.kernel.scalar.boxes import Box, Sign
from verify.logic.kernel.scalar.evaluation import value
from verify.logic.kernel.scalar.intervals import ONE, simplest
from verify.logic.kernel.scalar.rewriting import collected, in_logarithms
from verify.logic.kernel.scalar.signs import BOXES, LEAST, SOME
from verify.logic.kernel.scalar.tight import Tight

_DEPTH = 4
"""How many facts one line of argument may use up."""
_CUTS = 90


class Conditions(Tight):
    """``follows`` takes it that the goal and the facts are defined wherever the facts hold."""

    def follows(self, goal: Sign, facts: Sequence[Sign], box: Box, depth: int = _DEPTH) -> bool:
        try:
            return self._follows(goal, facts, box, depth)
        except Unwieldy:
            return False

    def _follows(self, goal: Sign, facts: Sequence[Sign], box: Box, depth: int) -> bool:
        if box.enclose(goal.form).above_zero(True) or (goal.form.vanishes and not goal.strict):
            return True
        if self.exhausted:
            return False
        self.spend(goal.form)
        if any(self.holds(fact.denied, box, SOME) for fact in facts):
            return True
        facts = [fact for fact in facts if not self.holds(fact, box, SOME)]
        bounds = [(fact, *bound) for fact in facts for bound in self._bounds(fact, box)]
        for fact, v, sign, root in bounds:
            if root.rational is not None:
                others = [other for other in facts if other is not fact]
                return self._tightened(goal, others, box, depth, v, sign, root, fact.strict)
        # Any other bound on one variable gives a rational one just outside it; its fact stays.
        shadows = (shadow for fact in facts for shadow in self._shadows(fact, box))
        for v, sign, root in (bound for shadow in shadows for bound in self._bounds(shadow, box)):
            least, span = box.enclose(sign * root).low, box.spans[v].scaled(sign * ONE)
            if least is not None:
                end = simplest(least - abs(least) / 10**4, least)
                if span.low is None or end > span.low + abs(span.low) / 1000:
                    return self._tightened(goal, facts, box, depth, v, sign, constant(sign * end))
        if not facts:
            return self._unconditionally(goal, box, depth)

        variables = goal.form.variables.union(*(fact.form.variables for fact in facts))
        failing = [p for p in box.samples(variables) if value(goal.form, p.values) < 0]
        for point in failing:
            if all(value(fact.form, point.values) > 0 for fact in facts):
                self.suspects.append((box, point))
                return False
        logs = in_logarithms(goal) if depth > 0 else None
        if logs and all(self.holds(part, box, SOME) for part in logs[:2]):
            with self.allowance(BOXES // 10):
                if self.follows(logs[2], facts, box, depth - 1):
                    return True
        if not failing:
            with self.allowance(BOXES // 20):
                if self.holds(goal, box):
                    return True
        if depth == _DEPTH and not box.cuts:
            # On a simplex, what is left of the last variable's range is the face of a new box.
            for fewer in _eliminated(goal, facts, box, bounds):
                limits = [(x, *bound) for x in fewer[1] for bound in self._bounds(x, fewer[2])]
                for attempt in *islice(_straightened(*fewer, limits), 1), fewer:
                    with self.allowance((self.limit - self.used) // 2):
                        if self.follows(*attempt, depth - 1):
                            return True
        if depth > 0 and len(box.cuts) < 3:
            attempts = (
                *self._remainders(goal, facts, box),
                *_straightened(goal, facts, box, bounds),
            )
            for attempt in attempts:
                with self.allowance((self.limit - self.used) // 4):
                    if self.follows(*attempt, depth - 1):
                        return True
        if len(box.cuts) >= _CUTS or not variables:
            return False
        halves = box.halves(box.least_cut(variables))
        return all(self._follows(goal, facts, half, depth) for half in halves)

    def _unconditionally(self, goal: Sign, box: Box, depth: int) -> bool:
        """A goal that is tight along a curve is split there, where a derivative changes sign."""
        form = goal.form
        if depth == _DEPTH and len(form.variables) > 1 and not box.cuts:
            if self.holds(goal, box, SOME):
                return True
            if any(value(form, point.values) < 0 for point in box.samples(form.variables)):
                return self.holds(goal, box)
            for f in form, *(form.derivative(v) for v in sorted(form.variables)):
                for factor, _ in f.factors[2]:
                    if len(factor.variables) > 1 and self._is_tight_on(form, factor, box):
                        with self.allowance(BOXES // 4):
                            cases = [Sign(factor)], [Sign(-factor)]
                            if all(self.follows(goal, case, box, depth - 1) for case in cases):
                                return True
        return self.holds(goal, box)

    def _is_tight_on(self, form: Form, factor: Form, box: Box) -> bool:
        if self.direction(factor, box, LEAST):
            return False
        for v, _, root in self._bounds(Sign(factor), box):
            try:
                return form.replaced(v, root).vanishes
            except Unwieldy:
                continue
        return False

    def _shadows(self, fact: Sign, box: Box) -> Iterator[Sign]:
        """Facts in one variable: a monotone form that is positive is so on its highest face."""
        if len(fact.form.variables) == 1:
            yield fact
        elif len(fact.form.variables) <= 3 and self.continuous(fact.form, box, SOME):
            for v in sorted(fact.form.variables):
                if least := self.least_face(-fact.form, box, v, LEAST):
                    yield from self._shadows(Sign(-least[0]), box)

    def _bounds(self, fact: Sign, box: Box) -> Iterator[tuple[Atom, int, Form]]:
        """Each (v, ±1, root) for which the fact says that ±(v − root) is positive."""
        c, monomial, factors = fact.form.factors
        form = fact.form
        if monomial and (sign := self.direction(term(c, monomial), box, SOME, strict=True)):
            form = constant(sign)
            for factor, k in factors:
                form *= factor**k
        for v in sorted(form.variables, reverse=True):
            if solved := self._solved(form, v, box):
                yield v, *solved

    def _tightened(
        self,
        goal: Sign,
        facts: Sequence[Sign],
        box: Box,
        depth: int,
        v: Atom,
        sign: int,
        root: Form,
        strict: bool = False,
    ) -> bool:
        """The goal where ±(v − root) is positive, for a rational root."""
        span, end = box.spans[v].scaled(sign * ONE), sign * root.terms.get((), 0 * ONE)
        if span.low is None or end > span.low or (end == span.low and strict):
            span = span._replace(low=end, open_low=strict)
        if span.high is None or span.low < span.high:
            return self._follows(goal, facts, box.having(v, span.scaled(sign * ONE)), depth)
        if span.low > span.high or span.open_low or span.open_high:
            return True
        only = constant(sign * span.low)
        facts, box = (
            [Sign(f.replaced(v, only), strict) for f, strict in facts],
            box.replacing(v, only),
        )
        # Where the facts fail, the goal need not be defined.
        if any(self.holds(fact.denied, box, SOME) for fact in facts):
            return True
        return self._follows(Sign(goal.form.replaced(v, only), goal.strict), facts, box, depth)

    def _remainders(
        self, goal: Sign, facts: Sequence[Sign], box: Box
    ) -> Iterator[tuple[Sign, list[Sign], Box]]:
        """The goal less λ times a fact, for each λ > 0 that cancels a power which they share."""
        for fact in facts:
            others, tried = [other for other in facts if other is not fact], set()
            for power in fact.form.powers:
                if power[0].variables and power in goal.form.powers:
                    divisor = collected(fact.form, power)[0]
                    if not self.direction(divisor, box, SOME, strict=True):
                        continue
                    ratio = collected(goal.form, power)[0] * divisor**-1
                    if ratio.text in tried or not self.holds(Sign(ratio), box, SOME):
                        continue
                    tried.add(ratio.text)
                    eased = fact.strict and self.holds(Sign(ratio, True), box, SOME)
                    yield (
                        Sign(goal.form - ratio * fact.form, goal.strict and not eased),
                        others,
                        box,
                    )


def _eliminated(
    goal: Sign, facts: Sequence[Sign], box: Box, bounds: list[tuple[Sign, Atom, int, Form]]
) -> Iterator[tuple[Sign, list[Sign], Box]]:
    """The goal without a variable for which an equation can be solved. Its range becomes facts."""
    for fact, v, _, root in bounds:
        if all((other.form + fact.form).terms for other in facts):
            continue
        kept = [other for other in facts if other is not fact and (other.form + fact.form).terms]
        low, high, open_low, open_high = box.spans[v]
        kept += [] if low is None else [Sign(v.base - low, open_low)]
        kept += [] if high is None else [Sign(constant(high) - v.base, open_high)]
        try:
            new, *kept = (Sign(f.replaced(v, root), strict) for f, strict in (goal, *kept))
        except Unwieldy:
            continue
        yield new, kept, box.replacing(v, root)
        return


def _straightened(
    goal: Sign, facts: Sequence[Sign], box: Box, bounds: list[tuple[Sign, Atom, int, Form]]
) -> Iterator[tuple[Sign, list[Sign], Box]]:
    """The goal with a variable made to run from the boundary of a fact to the end of its range."""
    for fact, v, sign, root in bounds:
        span = box.spans[v].scaled(sign * ONE)
        far = None if span.high is None else constant(span.high)
        wider, x = box.between(sign * root, far, fact.strict, span.open_high)
        kept = [other for other in facts if other is not fact]
        if span.low is not None:
            kept.append(Sign(sign * v.base - span.low, span.open_low))
        if far is not None:
            kept.append(Sign(far - sign * root, fact.strict or span.open_high))
        try:
            new, *kept = (Sign(f.replaced(v, sign * x), strict) for f, strict in (goal, *kept))
        except Unwieldy:
            continue
        yield new, kept, wider.replacing(v, sign * x)
