"""Putting a goal to z3, in as few variables and factors as will do."""

from collections.abc import Sequence

from flint import arb, fmpq

from verify.logic.kernel.scalar.algebra import Atom, Exponent, Form, Unwieldy, constant, term
from verify.logic.kernel.scalar.boxes import Box, Point, Sign
from verify.logic.kernel.scalar.intervals import ONE
from verify.logic.kernel.scalar.signs import BOXES, SOME, Signs
from verify.logic.kernel.scalar.smt import Question

_QUESTION = BOXES // 20
"""How many boxes a question counts for that z3 cannot answer."""


class Polynomials(Signs):
    """``confirmed`` holds, in SMT-LIB, each question that z3 found to have no solution."""

    def __init__(self, thorough: bool = False) -> None:
        super().__init__()
        self.thorough = thorough
        self.confirmed: list[str] = []
        self._answers: dict[str, tuple[bool, dict[Atom, fmpq]]] = {}

    def by_solver(
        self, goal: Sign, facts: Sequence[Sign], box: Box, whole: Sequence[Form] = ()
    ) -> bool:
        """Whether z3 shows the goal where the facts hold, given that ``whole`` are integers."""
        for integers in [(), whole][: 1 + bool(whole)]:
            try:
                signs = [self._bare(sign, box) for sign in (goal, *facts)]
                unit = {} if integers else _scale(signs, box)
                for v in unit:
                    signs = [Sign(f.replaced(v, constant(1)), strict) for f, strict in signs]
                question = Question(signs[0], signs[1:], box, integers)
            except Unwieldy:
                return False
            if question.text not in self._answers:
                if self.exhausted:
                    return False
                self._answers[question.text] = question.answer()
                self.used += 1 if any(self._answers[question.text]) else _QUESTION
            shown, place = self._answers[question.text]
            if shown:
                self.confirmed.append(question.text)
                return True
            if place:
                coordinates = box.point({}).coordinates | unit | place
                point = Point(coordinates, {v: arb(x) for v, x in coordinates.items()})
                self.suspects.append((box, point))
            elif question.curved and not integers:
                # z3 may work longer on a ball than on its sphere, and one side is often enough.
                sides = [x for x in facts if any(not (x.form + y.form).terms for y in facts)]
                for side in sides if len(sides) == 2 else ():
                    if self.by_solver(goal, [x for x in facts if x is not side], box):
                        return True
        return False

    def _bare(self, sign: Sign, box: Box) -> Sign:
        """The same statement, without the factors whose sign is plain."""
        c, monomial, factors = sign.form.factors
        form = constant((c > 0) - (c < 0))
        for factor in *(term(ONE, [power]) for power in monomial), *(f**k for f, k in factors):
            form *= self.direction(factor, box, SOME, strict=True) or factor
        return Sign(form, sign.strict)


def _scale(signs: Sequence[Sign], box: Box) -> dict[Atom, fmpq]:
    """A positive variable that may be set to 1, if scaling all variables alike changes no sign."""
    spans = {v: box.spans[v] for sign in signs for v in sorted(sign.form.variables)}
    cone = all(end is None or end == 0 for span in spans.values() for end in span[:2])
    if cone and all(_degree(sign.form) is not None for sign in signs):
        return next(({v: ONE} for v, span in spans.items() if span.above_zero(True)), {})
    return {}


def _degree(form: Form) -> Exponent | None:
    """The degree of a homogeneous form."""
    degrees: dict[Atom, Exponent] = {}
    for atom, _ in form.powers:
        if not atom.variables or atom.kind == "variable":
            degrees[atom] = len(atom.variables)
        elif atom.kind == "sum" and (degree := _degree(atom.argument)) is not None:
            degrees[atom] = degree
        else:
            return None
    found = {sum(degrees[atom] * e for atom, e in m) for m in form.terms}
    return found.pop() if len(found) == 1 else None
