"""The sign of a form on a whole box.

``Signs.holds`` answers True only if the form is continuous on the box and has the sign there. Each
rule below is a theorem. Sampled values only choose among rules, and give up early on a false goal.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from flint import fmpq

from verify.logic.kernel.scalar.algebra import Atom, Form, Unwieldy, constant
from verify.logic.kernel.scalar.boxes import Box, Point, Sign
from verify.logic.kernel.scalar.evaluation import is_positive, value
from verify.logic.kernel.scalar.intervals import ONE, ZERO, Interval
from verify.logic.kernel.scalar.rewriting import in_logarithms, rewritings, without_vanishing_logs

BOXES = 3000
"""How many pairs of a form and a box the proof of one conclusion may examine."""
_CUTS = 150


class Effort(NamedTuple):
    """How many derivatives or rewritings deep to look, and whether the box may be split."""

    depth: int
    splits: bool = False

    @property
    def less(self) -> "Effort":
        return Effort(self.depth - 1)


FULL, SOME, LEAST = Effort(4, True), Effort(2), Effort(0)


class Signs:
    """A search with a fixed budget. ``suspects`` are the points at which a goal failed."""

    def __init__(self) -> None:
        self.used, self.limit = 0, BOXES
        self.suspects: list[tuple[Box, Point]] = []
        self._settled: dict[tuple[object, ...], bool] = {}

    @contextmanager
    def allowance(self, boxes: int) -> Iterator[None]:
        """Keep an attempt that may fail from using up the whole budget."""
        limit, self.limit = self.limit, min(self.limit, self.used + boxes)
        try:
            yield
        finally:
            self.limit = limit

    @property
    def exhausted(self) -> bool:
        return self.used >= self.limit

    def spend(self, form: Form) -> None:
        """Count one box, or several if the form is long."""
        self.used += 1 + len(form.terms) * len(form.variables) // 12

    def holds(self, goal: Sign, box: Box, effort: Effort = FULL) -> bool:
        spans = tuple(box.spans[v] for v in sorted(goal.form.variables))
        key = goal.form.text, goal.strict, str(spans), effort
        if key not in self._settled:
            try:
                found = self.continuous(goal.form, box, effort) and self._signed(goal, box, effort)
            except Unwieldy:
                found = False
            if not found and (effort.splits or self.exhausted):
                return False
            self._settled[key] = found
        return self._settled[key]

    def direction(self, form: Form, box: Box, effort: Effort, strict: bool = False) -> int:
        """1 or −1 if the form is shown to keep that sign, and otherwise 0."""
        values = box.enclose(form)
        if values.above_zero(strict) or values.below_zero(strict):
            signs = [1 if values.above_zero(strict) else -1]
        else:
            seen = [value(form, point.values) for point in box.samples(form.variables)]
            signs = [sign for sign in (1, -1) if not any(sign * x < 0 for x in seen)]
        goals = ((sign, Sign(form if sign > 0 else -form, strict)) for sign in signs)
        return next((sign for sign, goal in goals if self.holds(goal, box, effort)), 0)

    def continuous(self, form: Form, box: Box, effort: Effort, along: Atom | None = None) -> bool:
        """Whether the form is continuous on the box, and differentiable ``along`` a variable."""
        for atom, e in form.powers:
            if atom.kind != "variable" and not self.continuous(atom.argument, box, effort, along):
                return False
            if atom.kind in ("log", "L") and not self.holds(Sign(atom.argument, True), box, effort):
                return False
            if atom.positive or (e.denominator == 1 and e > 0):
                continue
            if e.denominator == 1:
                if not self.direction(atom.base, box, effort, strict=True):
                    return False
            elif not self.holds(Sign(atom.base, e < 0 or along in atom.variables), box, effort):
                return False
        return True

    def _signed(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """The goal, for a form that is known to be continuous on the box."""
        form, strict = goal
        if _enclosed(form, box).above_zero(strict):
            return True
        if self.exhausted:
            return False
        self.spend(form)
        points = box.samples(form.variables)
        if form.vanishes:
            return not strict or self._fails(box, points[0], effort)
        for point in points:
            x = value(form, point.values)
            if x <= 0 if strict else x < 0:
                return self._fails(box, point, effort)
        c, monomial, factors = form.factors
        if not form.variables:
            return is_positive(form) or self._fails(box, points[0], effort)
        if not monomial and not factors:
            return c > 0
        if self._by_further_rules(goal, box, effort):
            return True

        if (
            len(monomial) == 1
            and not factors
            and monomial[0][1] == 1
            and not monomial[0][0].positive
        ):
            atom = monomial[0][0]
            if atom.kind == "log":
                return self.holds(Sign(c * (atom.argument - 1), strict), box, effort)
        elif monomial or len(factors) > 1 or factors[0][1] > 1:
            # Dividing by an exponential may spoil a form that is plainly monotone as it stands.
            if effort.depth and any(atom.kind == "exp" for atom, _ in monomial):
                if self._by_factors(goal, box, Effort(1)):
                    return True
                if (found := self._by_monotony(goal, box, effort)) is not None:
                    return found
            before = len(self.suspects)
            if self._by_factors(goal, box, effort):
                return True
            if self._is_refuted(form, box, before):
                return False
            # Factors change sign together, or the goal is false between the sampled points.
            if (found := self._by_monotony(goal, box, effort)) is not None:
                return found
            return effort.splits and self._by_splitting(goal, box, effort)

        logs = in_logarithms(goal) if effort.depth else None
        if logs and all(self.holds(part, box, effort.less) for part in logs):
            return True
        if _by_mean_value(goal, box) and all(self._smooth(form, box, v) for v in form.variables):
            return True
        if (found := self._by_monotony(goal, box, effort)) is not None:
            return found
        if effort.depth > 0 and self._by_other_rules(goal, box, effort):
            return True
        return effort.splits and self._by_splitting(goal, box, effort)

    def _by_further_rules(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """Dearer rules, which a subclass brings."""
        return False

    def _fails(self, box: Box, point: Point, effort: Effort) -> bool:
        if effort.splits:
            self.suspects.append((box, point))
        return False

    def _is_refuted(self, form: Form, box: Box, since: int) -> bool:
        """Whether a point at which a lesser goal failed shows that the form is negative."""
        return any(
            not value(form, point.values) >= 0
            for where, point in self.suspects[since:][-1:]
            if where.trail == box.trail
        )

    def _smooth(self, form: Form, box: Box, v: Atom) -> bool:
        return self.continuous(form, box.opened(v), SOME, along=v)

    def _by_factors(self, goal: Sign, box: Box, effort: Effort) -> bool:
        c, monomial, factors = goal.form.factors
        sign = 1 if c > 0 else -1
        for base, e in *((a.base, e) for a, e in monomial if not a.positive), *factors:
            odd = e.denominator == 1 and e % 2 == 1
            if odd or goal.strict:
                found = self.direction(base, box, effort, goal.strict)
                if not found:
                    return False
                sign *= found if odd else 1
        return sign > 0

    def _by_monotony(self, goal: Sign, box: Box, effort: Effort) -> bool | None:
        """A monotone function is least on a face. None means that this rule does not apply."""
        form, strict = goal
        for trial in [LEAST, effort.less][: 1 + (effort.depth > 1)] if effort.depth else []:
            for v in sorted(form.variables, reverse=True):
                if self.exhausted:
                    return False
                slope, inside, span = form.derivative(v), box.opened(v), box.spans[v]
                sign = self.direction(slope, inside, trial)
                if not sign or not self._smooth(form, box, v):
                    continue
                end, is_open = (
                    (span.low, span.open_low) if sign > 0 else (span.high, span.open_high)
                )
                if end is None:
                    before = len(self.suspects)
                    if span.above_zero(True) and self._by_inversion(goal, box, v, effort):
                        return True
                    if len(self.suspects) > before:
                        return False
                    continue
                if not (face := self._face(form, box, v, end)):
                    continue
                eased = strict and is_open and self.holds(Sign(sign * slope, True), inside, trial)
                if self.holds(Sign(face[0], strict and not eased), face[1], effort):
                    return True
                if not (strict and is_open and not eased):
                    return False
        return None

    def least_face(self, form: Form, box: Box, v: Atom, effort: Effort) -> tuple[Form, Box] | None:
        """The face across v on which a continuous form is least, if it is monotone in v."""
        sign = self.direction(form.derivative(v), box.opened(v), effort)
        end = box.spans[v].low if sign > 0 else box.spans[v].high
        if not sign or end is None or not self._smooth(form, box, v):
            return None
        return self._face(form, box, v, end)

    def _face(self, form: Form, box: Box, v: Atom, end: fmpq) -> tuple[Form, Box] | None:
        """The limit of the form as v tends to an end of its range, if it is known."""
        span = box.spans[v]
        closed = span._replace(**{"open_low" if end == span.low else "open_high": False})
        if closed != span:
            form, cofactors = without_vanishing_logs(form, v, end)
            if not all(self.continuous(f, box.having(v, closed), SOME) for f in (form, *cofactors)):
                return None
        return form.replaced(v, constant(end)), box.having(v, Interval(end, end))

    def _by_inversion(self, goal: Sign, box: Box, v: Atom, effort: Effort) -> bool:
        """With v = 1/u, the end at infinity becomes the open end at 0."""
        span = box.spans[v]
        inverse = span.reciprocal()._replace(open_low=True, open_high=span.open_low)
        if not inverse.bounded:
            return False
        wider, u = box.adding(inverse, constant(0), constant(1))
        inverted = Sign(goal.form.replaced(v, u**-1), goal.strict)
        with self.allowance(BOXES // 10):
            return self.holds(inverted, wider.replacing(v, u**-1), effort)

    def _by_other_rules(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """A concave function is least at an end; and an equivalent form may be easier."""
        form, strict = goal
        for v in sorted(form.variables, reverse=True):
            if self.exhausted:
                return False
            slope, span = form.derivative(v), box.spans[v]
            if not span.bounded or not self.holds(Sign(-slope.derivative(v)), box.opened(v), LEAST):
                continue
            faces = [self._face(form, box, v, end) for end in span[:2]]
            if not (
                all(faces) and self._smooth(form, box, v) and self._smooth(slope, box.opened(v), v)
            ):
                continue
            # For a strict goal, one open end may be 0 if the other end is positive.
            options = [(strict, strict)]
            options += [(False, True)] * (strict and span.open_low)
            options += [(True, False)] * (strict and span.open_high)
            for option in options:
                if all(self.holds(Sign(f[0], s), f[1], effort) for f, s in zip(faces, option) if f):
                    return True
        return any(
            all(self.holds(part, box, effort.less) for part in parts) for parts in rewritings(goal)
        )

    def _by_splitting(self, goal: Sign, box: Box, effort: Effort) -> bool:
        if len(box.cuts) >= _CUTS:
            return False
        halves = box.halves(*_where_to_cut(goal.form, box))
        return all(self._signed(goal, half, effort) for half in halves)


def _enclosed(form: Form, box: Box) -> Interval:
    """An enclosure; for a linear function of one variable, its exact range."""
    if len(form.powers) == 1 and form.powers[0][0].kind == "variable" and form.powers[0][1] == 1:
        span = box.spans[form.powers[0][0]].scaled(form.terms[(form.powers[0],)])
        return box.enclose(form)._replace(open_low=span.open_low, open_high=span.open_high)
    return box.enclose(form)


def _by_mean_value(goal: Sign, box: Box) -> bool:
    """f(x) lies in f(m) + Σ ∂f(box)(x − m), for the centre m."""
    spans = {v: box.spans[v] for v in goal.form.variables}
    if not all(span.bounded for span in spans.values()):
        return False
    centre = box.point(dict.fromkeys(spans, ONE / 2))
    spread = Interval(ZERO, ZERO)
    for v, span in spans.items():
        half = (span.high - span.low) / 2
        spread = spread.plus(box.enclose(goal.form.derivative(v)).times(Interval(-half, half)))
    return spread.low is not None and value(goal.form, centre.values) + spread.low > 0


def _where_to_cut(form: Form, box: Box) -> tuple[Atom, fmpq | None]:
    """At the root of a linear factor, or else across the variable that matters most."""
    variables = sorted(form.variables)
    for f in form, *(form.derivative(v) for v in variables):
        for factor, _ in f.factors[2]:
            if len(factor.powers) == 1 and factor.powers[0] in [(v, 1) for v in variables]:
                v = factor.powers[0][0]
                root = -factor.terms.get((), ZERO) / factor.terms[((v, 1),)]
                if box.spans[v].surrounds(root):
                    return v, root
    smears = {}
    for v in variables:
        slope, span = box.enclose(form.derivative(v)), box.spans[v]
        if not (slope.bounded and span.bounded):
            return box.least_cut(variables), None
        smears[v] = (slope.high - slope.low) * (span.high - span.low)
    return max(variables, key=smears.__getitem__), None
