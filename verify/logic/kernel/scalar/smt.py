"""A goal as a question in polynomial arithmetic, written in SMT-LIB and put to z3.

A root of an atom is a variable that its power defines. An exponential or a logarithm is a variable
of which only an enclosure is known. So the question allows every point of the box at which the
forms are defined, and perhaps more: ``unsat`` proves the goal, and a model is only a suspect.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from flint import fmpq

from verify.logic.kernel.scalar.algebra import Atom, Exponent, Form, Unwieldy
from verify.logic.kernel.scalar.boxes import Box, Sign
from verify.logic.kernel.scalar.intervals import ZERO, Interval, simplest
from verify.logic.kernel.solver import checked, loaded

RLIMIT = 1_000_000
"""z3's own count of its work, which does not depend on the machine."""
_DEAR_RLIMIT = 20_000
"""A unit of that work can cost far more with roots, integers, long numbers or a curved equation."""
_SURD_RLIMIT = 400_000
"""With square roots of numbers alone, it costs a little more."""
_SHORT_BITS = 32
_MAX_DEGREE = 16
_MAX_VARIABLES = 10
_MAX_TERMS = 400
_MAX_BITS = 400
_MAX_LENGTH = 30_000


class Question:
    """Whether some point of the box meets the facts, makes ``whole`` integers, and fails the goal.

    One that is too large to be worth asking is ``Unwieldy``.
    """

    def __init__(
        self, goal: Sign, facts: Sequence[Sign], box: Box, whole: Sequence[Form] = ()
    ) -> None:
        self._box, self._integers = box, bool(whole)
        texts = {fact.form.text for fact in facts}
        equations = (fact.form for fact in facts if (-fact.form).text in texts)
        self.curved = any(
            sum(abs(Fraction(e)) for _, e in m) > 1 for form in equations for m in form.terms
        )
        self._dear = self.curved or bool(whole)
        self._surds = 0
        self._roots: dict[Atom, int] = {}
        self._names: dict[Atom, str] = {}
        self._declarations: list[str] = []
        self._assertions: list[str] = []
        self._note([goal.form, *(fact.form for fact in facts), *whole])
        for k, form in enumerate(whole):
            self._declarations.append(f"(declare-const n{k} Int)")
            self._assertions.append(f"(= (to_real n{k}) {self._sum(form)})")
        for sign in *facts, goal.denied:
            self._assertions.append(
                f"({'>' if sign.strict else '>='} {self._signed(sign.form)} 0.0)"
            )
        if len(self._declarations) > _MAX_VARIABLES:
            raise Unwieldy("too many variables for z3")
        lines = [f"(set-logic {'QF_NIRA' if whole else 'QF_NRA'})", *self._declarations]
        lines += [f"(assert {assertion})" for assertion in dict.fromkeys(self._assertions)]
        self.text = "\n".join([*lines, "(check-sat)", ""])
        if len(self.text) > _MAX_LENGTH:
            raise Unwieldy("too long a question for z3")

    def answer(self) -> tuple[bool, dict[Atom, fmpq]]:
        """Whether z3 finds that there is no such point; and, if it finds one, roughly where."""
        z3 = loaded()
        # A context of its own keeps the answer from depending on earlier questions. z3's default
        # strategy for these logics gives its tactics seconds, so the tactics are named.
        context = z3.Context()
        if self._integers:
            to_integers = z3.With("simplify", elim_to_real=True, ctx=context)
            solver = z3.Then("simplify", "solve-eqs", to_integers, "smt", ctx=context).solver()
        else:
            solver = z3.Tactic("qfnra-nlsat", context).solver()
        limit = _DEAR_RLIMIT if self._dear else _SURD_RLIMIT if self._surds else RLIMIT
        solver.set(rlimit=limit, ctrl_c=False)
        solver.from_string(self.text)
        result = checked(solver)
        if result != z3.sat:
            return result == z3.unsat, {}
        place = {}
        for atom, name in self._names.items():
            if atom.kind == "variable":
                x = solver.model().eval(z3.Real(name, context), model_completion=True)
                x = x.approx(40) if z3.is_algebraic_value(x) else x
                place[atom] = fmpq(x.as_string()) ** self._roots[atom]
        return False, place

    def _note(self, forms: Iterable[Form]) -> None:
        """Find for each atom the root of which all its powers are whole powers."""
        for form in forms:
            _, monomial, factors = form.factors
            for atom, e in *form.powers, *monomial, *(p for f, _ in factors for p in f.powers):
                if atom.kind == "sum" and atom not in self._roots:
                    self._note([atom.argument])
                self._roots[atom] = math.lcm(self._roots.get(atom, 1), e.denominator)

    def _signed(self, form: Form) -> str:
        """A polynomial that has the sign of the form wherever the form is defined."""
        c, monomial, factors = form.factors
        powers = [(self._base(atom, e), int(e * self._roots[atom])) for atom, e in monomial]
        powers += [(self._sum(factor), k) for factor, k in factors]
        bases = [base for base, k in powers for _ in range(2 - k % 2)]
        return _joined("*", [self._number(fmpq((c > 0) - (c < 0))), *bases])

    def _sum(self, form: Form) -> str:
        if len(form.terms) > _MAX_TERMS:
            raise Unwieldy("too many terms for z3")
        terms = []
        for m, c in sorted(form.terms.items()):
            if sum(abs(int(e * self._roots[atom])) for atom, e in m) > _MAX_DEGREE:
                raise Unwieldy("too high a degree for z3")
            terms.append(_joined("*", [self._number(c), *(self._power(atom, e) for atom, e in m)]))
        return _joined("+", terms or ["0.0"])

    def _power(self, atom: Atom, e: Exponent) -> str:
        product = _joined("*", [self._base(atom, e)] * abs(int(e * self._roots[atom])))
        return product if e > 0 else f"(/ 1.0 {product})"

    def _base(self, atom: Atom, e: Exponent) -> str:
        """The root of the atom, which cannot be 0 if the form raises it to a negative power."""
        if atom not in self._names:
            self._names[atom] = self._defined(atom)
        if e < 0:
            self._assertions.append(f"(not (= {self._names[atom]} 0.0))")
        return self._names[atom]

    def _defined(self, atom: Atom) -> str:
        root = self._roots[atom]
        if root > _MAX_DEGREE:
            raise Unwieldy("too high a root for z3")
        if atom.kind == "sum" and root == 1:
            return self._sum(atom.argument)
        if atom.kind == "sum":
            self._surds += 1
            self._dear |= root > 2 or atom.argument.rational is None or self._surds > 2
        name = f"x{len(self._declarations)}"
        self._declarations.append(f"(declare-const {name} Real)")
        if atom.positive or root > 1:
            self._assertions.append(f"({'>' if atom.positive else '>='} {name} 0.0)")
        power = _joined("*", [name] * root)
        if atom.kind == "sum":
            self._assertions.append(f"(= {power} {self._sum(atom.argument)})")
            return name
        variable = atom.kind == "variable"
        span = self._box.spans[atom] if variable else _widened(self._box.enclose(atom.base))
        for end, is_open, sign in (span.low, span.open_low, ">"), (span.high, span.open_high, "<"):
            if end is not None and end.height_bits() <= _MAX_BITS:
                relation = sign if is_open else f"{sign}="
                self._assertions.append(f"({relation} {power} {self._number(end)})")
        return name

    def _number(self, x: fmpq) -> str:
        if x.height_bits() > _MAX_BITS:
            raise Unwieldy("too long a number for z3")
        self._dear |= x.height_bits() > _SHORT_BITS
        text = f"{abs(x.p)}.0" if x.q == 1 else f"(/ {abs(x.p)}.0 {x.q}.0)"
        return f"(- {text})" if x < ZERO else text


def _widened(span: Interval) -> Interval:
    """A slightly wider interval with short ends."""
    low, high = span.low, span.high
    return Interval(
        None if low is None else simplest(low - abs(low) / 10**15, low),
        None if high is None else simplest(high, high + abs(high) / 10**15),
    )


def _joined(operation: str, terms: Sequence[str]) -> str:
    terms = [term for term in terms if (operation, term) != ("*", "1.0")] or ["1.0"]
    return terms[0] if len(terms) == 1 else f"({operation} {' '.join(terms)})"
