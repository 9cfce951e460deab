"""The sign of a form on a whole box.

``Signs.holds`` answers True only if the form is continuous on the box and has the sign there. Each
rule below is a theorem. Sampled values only choose among rules, and give up early on a false goal.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any, NamedTuple

from verify.arithmetic import precision
from verify.logic.kernel.scalar.algebra import Atom, Form, Unwieldy, constant, exp, log, term
from verify.logic.kernel.scalar.boxes import Box, Point, Sign
from verify.logic.kernel.scalar.enclosures import value
from verify.logic.kernel.scalar.intervals import ZERO, Interval, finite

BOXES = 6000
"""How many pairs of a form and a box the proof of one conclusion may examine."""
_CUTS = 150
_MAX_TERMS = 12
"""A longer form is not rewritten, since squaring it would cost more than it is likely to gain."""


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

    def __init__(self, boxes: int) -> None:
        self.used, self.limit = 0, boxes
        self.suspects: list[tuple[Box, Point]] = []
        self._settled: dict[tuple[object, ...], bool] = {}

    @contextmanager
    def attempt(self, parts: int) -> Iterator[None]:
        """What may fail gets one of so many parts of the budget that is left, and may give up."""
        limit, self.limit = self.limit, self.used + (self.limit - self.used) // parts
        with suppress(Unwieldy):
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

    def holds(self, goal: Sign, box: Box, effort: Effort = SOME) -> bool:
        key = goal.form.text, goal.strict, str([*map(box.spans.get, goal.form.order)]), effort
        if key not in self._settled:
            try:
                found = self.continuous(goal.form, box, effort) and self._signed(goal, box, effort)
            except Unwieldy:
                found = False
            if not found and (effort.splits or self.exhausted):
                return False
            self._settled[key] = found
        return self._settled[key]

    def direction(self, form: Form, box: Box, effort: Effort = SOME, strict: bool = False) -> int:
        """1 or −1 if the form is shown to keep that sign, and otherwise 0."""
        values = box.enclose(form)
        signs = [way for way in (1, -1) if values.scaled(way).above_zero(strict)][:1] or [1, -1]
        for point in box.samples(form.variables) if len(signs) > 1 else ():
            x = value(form, point)
            if not (signs := [way for way in signs if not way * x < 0]):
                break
        goals = ((way, Sign(form if way > 0 else -form, strict)) for way in signs)
        return next((way for way, goal in goals if self.holds(goal, box, effort)), 0)

    def continuous(
        self, form: Form, box: Box, effort: Effort = SOME, along: Atom | None = None
    ) -> bool:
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

    def _smooth(self, form: Form, box: Box, v: Atom) -> bool:
        return self.continuous(form, box.opened(v), along=v)

    def _signed(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """The goal, for a form that is known to be continuous on the box."""
        form, strict = goal
        if box.enclose(form).above_zero(strict):
            return True
        if self.exhausted:
            return False
        self.spend(form)
        for point in box.samples(form.variables):
            if value(form, point) <= 0 if strict else value(form, point) < 0:
                return self._fails(box, point, effort)
        c, monomial, factors = form.factors
        if not (c and form.variables):
            shown = _is_positive(form) if c else not strict
            return shown or self._fails(box, box.point({}), effort)
        # Dividing by an exponential may spoil a form that is plainly monotone as it stands.
        spoilt = effort.depth and len(factors) == 1 and any(x.exponential for x, _ in monomial)
        linear = form.powers == [(*form.order, 1)]
        product = not linear and (monomial or sum(k for _, k in factors) != 1)
        if product and self._by_factors(goal, box, Effort(1) if spoilt else effort):
            return True
        if box.cuts and self._by_mean_value(form, box):
            return True
        if effort.depth and (found := self._by_monotony(goal, box, effort)) is not None:
            return found
        if effort.depth and self._by_other_rules(goal, box, effort):
            return True
        if spoilt and self._by_factors(goal, box, effort):
            return True
        if not effort.splits or len(box.cuts) >= _CUTS:
            return False
        return all(self._signed(goal, half, effort) for half in box.halves(form.variables))

    def _fails(self, box: Box, point: Point, effort: Effort) -> bool:
        if effort.splits:
            self.suspects.append((box, point))
        return False

    def _by_factors(self, goal: Sign, box: Box, effort: Effort) -> bool:
        c, monomial, factors = goal.form.factors
        sign = 1 if c > 0 else -1
        atoms = [(atom, e) for atom, e in monomial if not atom.positive]
        # A logarithm has the sign of its argument less 1.
        bases = [(atom.argument - 1 if atom.kind == "log" else atom.base, e) for atom, e in atoms]
        for base, e in *bases, *factors:
            odd = e.denominator == 1 and e % 2 == 1
            if odd or goal.strict:
                found = self.direction(base, box, effort, goal.strict)
                if not found:
                    return False
                sign *= found if odd else 1
        return sign > 0

    def _by_mean_value(self, form: Form, box: Box) -> bool:
        """f(x) lies in f(m) + Σ ∂f(box)(x − m), for the centre m."""
        spread, centre = Interval(ZERO, ZERO), {}
        for v in form.order:
            if not box.spans[v].bounded:
                return False
            half = (box.spans[v].high - box.spans[v].low) / 2
            centre[v] = box.spans[v].low + half
            spread = spread.plus(box.enclose(form.derivative(v)).times(Interval(-half, half)))
        clear = finite(spread.low) and value(form, box.point(centre)) + spread.low > 0
        return clear and all(self._smooth(form, box, v) for v in form.order)

    def _by_monotony(self, goal: Sign, box: Box, effort: Effort) -> bool | None:
        """A monotone function is least on a face. None means that this rule does not apply."""
        form, strict = goal
        for trial in [LEAST, effort.less][: 1 + (effort.depth > 1)]:
            for v in form.order:
                if self.exhausted:
                    return False
                slope, inside = form.derivative(v), box.opened(v)
                way = self.direction(slope, inside, trial)
                if not way or not self._smooth(form, box, v):
                    continue
                end, is_open = box.spans[v][way < 0 :: 2]
                if not finite(end):
                    before = len(self.suspects)
                    found = self._by_inversion(goal, box, v, effort)
                    if found or self.suspects[before:]:
                        return found
                elif face := self._face(form, box, v, end):
                    # Short of an open end, a strict slope makes the goal strict.
                    spare = strict and is_open
                    eased = spare and self.holds(Sign(way * slope, True), inside, trial)
                    if self.holds(Sign(face[0], strict and not eased), face[1], effort):
                        return True
                    if eased or not spare:
                        return False
        return None

    def _face(self, form: Form, box: Box, v: Atom, end: Any) -> tuple[Form, Box] | None:
        """The limit of the form as v tends to an end of its range, if it is known."""
        span = box.spans[v]
        closed = span._replace(**{"open_low" if end == span.low else "open_high": False})
        if closed != span:
            form, cofactors = _without_vanishing_logs(form, v) if end == 0 else (form, [])
            if not all(self.continuous(f, box.having(v, closed)) for f in (form, *cofactors)):
                return None
        return form.replaced(v, constant(end)), box.having(v, Interval(end, end))

    def _by_inversion(self, goal: Sign, box: Box, v: Atom, effort: Effort) -> bool:
        """With v = 1/u, the end at infinity becomes the open end at 0."""
        span = box.spans[v]
        if span.low > 0:
            with self.attempt(2):
                inverse = span.reciprocal()._replace(open_low=True, open_high=span.open_low)
                wider, u = box.adding(inverse)
                return self.holds(goal.replaced(v, u**-1), wider.replacing(v, u**-1), effort)
        return False

    def _by_other_rules(self, goal: Sign, box: Box, effort: Effort) -> bool:
        """A concave function is least at an end; and an equivalent form may be easier."""
        form = goal.form
        for v in form.order:
            if self.exhausted:
                return False
            slope, span, inside = form.derivative(v), box.spans[v], box.opened(v)
            concave = span.bounded and self.holds(Sign(-slope.derivative(v)), inside, LEAST)
            if concave and self._smooth(form, box, v) and self._smooth(slope, box, v):
                faces = (self._face(form, box, v, end) for end in span[:2])
                if all(f and self.holds(Sign(f[0], goal.strict), f[1], effort) for f in faces):
                    return True
        return any(
            all(self.holds(part, box, effort.less) for part in parts) for parts in _rewritings(goal)
        )


def _is_positive(number: Form) -> bool:
    """Whether a form without variables is shown to be positive, though its terms nearly cancel."""
    for digits in 100, 400, 1600:
        with precision(digits):
            x = value(number, {})
        if x > 0 or x <= 0:
            return x > 0
    return False


def _without_vanishing_logs(form: Form, v: Atom) -> tuple[Form, list[Form]]:
    """Drop each term g · v^e · log(v)^k with e > 0, and list each g.

    Such a term tends to 0 as v does, provided that g is continuous there.
    """
    logarithm = Atom.of("log", v.base)
    kept, cofactors = {}, []
    for m, c in form.terms.items():
        powers = dict(m)
        if powers.pop(logarithm, 0) and powers.pop(v, 0) > 0:
            cofactors.append(term(c, powers.items()))
        else:
            kept[m] = c
    return Form(kept), cofactors


def _rewritings(goal: Sign) -> Iterator[list[Sign]]:
    """Lists of goals, any one of which implies ``goal`` wherever its form is defined."""
    form, strict = goal
    yield from filter(None, [in_logarithms(goal)])
    for atom, e in form.powers if len(form.terms) <= _MAX_TERMS else ():
        if not atom.variables:
            continue
        a, b = form.collected((atom, e))
        if atom.positive:
            yield [Sign(a), Sign(b, strict)]
        if atom.kind == "sum" and e == Fraction(1, 2):
            excess = a * a * atom.argument - b * b
            yield [Sign(a), Sign(excess, strict)]
            yield [Sign(b), Sign(-excess, strict)]
        if atom.kind == "log" and e == 1 and a.rational and atom.exponential:
            yield [Sign(a * (atom.argument - exp(b * (-1 / a.rational))), strict)]
        # A quadratic whose discriminant is negative keeps the sign of its leading coefficient.
        if e > 0 and (atom, 2 * e) in b.powers:
            leading, rest = b.collected((atom, 2 * e))
            yield [Sign(leading, True), Sign(4 * leading * rest - a * a, strict)]


def in_logarithms(goal: Sign) -> list[Sign]:
    """For a ≥ b between two products with an exponential: a > 0, b > 0 and log a ≥ log b."""
    form = goal.form
    if len(form.terms) != 2 or not any(x.kind == "exp" and x.variables for x, _ in form.powers):
        return []
    (m, c), (n, d) = sorted(form.terms.items(), key=lambda item: item[1])
    if not c < 0 < d:
        return []
    lesser, greater = Form({m: -c}), Form({n: d})
    return [Sign(greater, True), Sign(lesser, True), Sign(log(greater) - log(lesser), goal.strict)]
