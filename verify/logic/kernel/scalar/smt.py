"""A problem as a question in polynomial arithmetic, which is put to z3.

A root of an atom is a variable that its power defines. An exponential or a logarithm is a variable
of which only an enclosure is known. So the question allows every point of the box at which the
forms are defined, and perhaps more: ``unsat`` proves the goal, and a model is only a suspect.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq

from verify.logic.kernel import solver
from verify.logic.kernel.encoding import Encoding
from verify.logic.kernel.scalar.algebra import Atom, Exponent, Form, Unwieldy, constant, term
from verify.logic.kernel.scalar.boxes import Box, Sign
from verify.logic.kernel.scalar.conditions import Conditions, Problem
from verify.logic.kernel.scalar.intervals import ONE, simplest
from verify.logic.kernel.scalar.signs import BOXES
from verify.logic.kernel.terms import build, variable

_RLIMIT = 1_000_000
"""z3's own count of its work, which does not depend on the machine."""
_DEAR_RLIMIT = 20_000
"""A unit of that work can cost far more with roots, integers, long numbers or a curved equation."""
_SURD_RLIMIT = 400_000
"""With square roots of numbers alone, it costs a little more."""
_SHORT_BITS, _MAX_BITS = 32, 400
_MAX_DEGREE, _MAX_VARIABLES, _MAX_TERMS, _MAX_LENGTH = 16, 10, 400, 30_000
_UNANSWERED = BOXES // 40
"""How many boxes a question counts for that z3 cannot answer."""


def by_solver(search: Conditions, problem: Problem, whole: Sequence[Form] = ()) -> str | None:
    """The question by which z3 shows the goal, given that the forms ``whole`` are integers."""
    box = problem.box
    curves = [x for x in problem.facts if problem.is_equation(x) and _is_curved(x.form)]
    try:
        goal, *facts = (_bare(search, sign, box) for sign in (problem.goal, *problem.facts))
        question = _Question(Problem(goal, facts, box), whole, bool(curves))
    except Unwieldy:
        return None
    if search.exhausted:
        return None
    way = "whole" if whole else "cells"
    word, model = solver.decide(question.text, way, question.effort, tuple(question.unknowns))
    search.used += _UNANSWERED if word == "unknown" else 1
    if word == "sat":
        search.suspects.append((box, box.point(question.place(model))))
    elif word == "unknown" and len(curves) == 2 and not whole:
        # z3 may work longer on a sphere than on its ball, and one side is often enough.
        one, other = map(problem.without, curves)
        return by_solver(search, one) or by_solver(search, other)
    return question.text if word == "unsat" else None


def _is_curved(form: Form) -> bool:
    return any(sum(abs(Fraction(e)) for _, e in m) > 1 for m in form.terms)


def _bare(search: Conditions, sign: Sign, box: Box) -> Sign:
    """The same statement, without the factors whose sign is plain."""
    c, monomial, factors = sign.form.factors
    form = constant((c > 0) - (c < 0))
    for factor in *(term(ONE, [power]) for power in monomial), *(f**k for f, k in factors):
        form *= search.direction(factor, box, strict=True) or factor
    return Sign(form, sign.strict)


class _Question:
    """Whether some point of the box meets the facts, makes ``whole`` integers, and fails the goal.

    One that is too large to be worth asking is ``Unwieldy``.
    """

    def __init__(self, problem: Problem, whole: Sequence[Form], curved: bool) -> None:
        self._box, self._dear, self._surds = problem.box, curved or bool(whole), 0
        self._roots: dict[Atom, int] = {}
        self._bases: dict[Atom, Any] = {}
        self._known: list[Any] = []
        self._note([problem.goal.form, *(fact.form for fact in problem.facts), *whole])
        integers = [variable(f"n{k}", "", "integer") == self._sum(x) for k, x in enumerate(whole)]
        *facts, goal = map(self._signed, [*problem.facts, problem.goal])
        encoding = Encoding([*dict.fromkeys(self._known), *integers, *facts], goal)
        self.text = encoding.script(integers=bool(whole), congruence=False)
        self.unknowns = encoding.unknowns
        self.effort = _DEAR_RLIMIT if self._dear else _SURD_RLIMIT if self._surds else _RLIMIT
        _within(len(self.unknowns), _MAX_VARIABLES)
        _within(len(self.text), _MAX_LENGTH)

    def place(self, model: list[tuple[str, str]]) -> dict[Atom, fmpq]:
        """Roughly where in the box a model of z3's lies."""
        values = {self.unknowns[k]: x.strip("…") for k, x in model}
        found = {v: Fraction(values.get(x, 0)) for v, x in self._bases.items()}
        powers = {v: x ** self._roots[v] for v, x in found.items() if v.kind == "variable"}
        return {v: fmpq(x.numerator, x.denominator) for v, x in powers.items()}

    def _note(self, forms: Iterable[Form]) -> None:
        """Find for each atom the root of which all its powers are whole powers."""
        for form in forms:
            _, monomial, factors = form.factors
            for atom, e in *form.powers, *monomial, *(p for f, _ in factors for p in f.powers):
                if atom.kind == "sum" and atom not in self._roots:
                    self._note([atom.argument])
                self._roots[atom] = math.lcm(self._roots.get(atom, 1), e.denominator)

    def _signed(self, sign: Sign) -> Any:
        """The same of a polynomial, wherever the form is defined."""
        c, monomial, factors = sign.form.factors
        powers = [(self._base(atom, e), int(e * self._roots[atom])) for atom, e in monomial]
        powers += [(self._sum(factor), k) for factor, k in factors]
        bases = (base for base, k in powers for _ in range(2 - k % 2))
        return build(">" if sign.strict else "≥", math.prod(bases, start=(c > 0) - (c < 0)), 0)

    def _sum(self, form: Form) -> Any:
        _within(len(form.terms), _MAX_TERMS)
        total: Any = 0
        for m, c in sorted(form.terms.items()):
            _within(sum(abs(int(e * self._roots[atom])) for atom, e in m), _MAX_DEGREE)
            total += math.prod((self._power(atom, e) for atom, e in m), start=self._number(c))
        return total

    def _power(self, atom: Atom, e: Exponent) -> Any:
        product = math.prod([self._base(atom, e)] * abs(int(e * self._roots[atom])))
        return product if e > 0 else 1 / product

    def _base(self, atom: Atom, e: Exponent) -> Any:
        """The root of the atom, which cannot be 0 if the form raises it to a negative power."""
        if atom not in self._bases:
            self._bases[atom] = self._defined(atom, self._roots[atom])
        self._known += [self._bases[atom] != 0] * (e < 0)
        return self._bases[atom]

    def _defined(self, atom: Atom, root: int) -> Any:
        _within(root, _MAX_DEGREE)
        if atom.kind == "sum" and root == 1:
            return self._sum(atom.argument)
        x = variable(str(atom), "", "real")
        power = math.prod([x] * root)
        self._known += [x > 0] if atom.positive else [x >= 0] * (root > 1)
        if atom.kind == "sum":
            self._surds += 1
            self._dear |= root > 2 or atom.argument.rational is None or self._surds > 2
            self._known.append(power == self._sum(atom.argument))
            return x
        for end, is_open, way in self._box.enclose(atom.base).ends:
            if atom.kind != "variable":  # a short number just outside
                end = simplest(*sorted([end, end - way * abs(end) / 10**15]))
            if end.height_bits() <= _MAX_BITS:
                margin = way * (power - self._number(end))
                self._known.append(margin > 0 if is_open else margin >= 0)
        return x

    def _number(self, x: fmpq) -> Fraction:
        _within(x.height_bits(), _MAX_BITS)
        self._dear |= x.height_bits() > _SHORT_BITS
        return Fraction(int(x.p), int(x.q))


def _within(size: int, limit: int) -> None:
    if size > limit:
        raise Unwieldy("too large a question for z3")
