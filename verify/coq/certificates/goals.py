"""A goal as the checker sees it: clauses over comparisons of polynomials.

Any term that is no sum or product is a variable of those polynomials. What is known of it comes
from a law of ``prelude/Rules.v``, which is added as a further fact.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from verify.arithmetic.formula import Formula, Node, Proposition
from verify.coq.certificates.polynomials import Polynomial
from verify.coq.certificates.signs import NEGATIVE, ZERO, sign
from verify.coq.syntax import INVERSE, NUMBER, POWER, Printer, operand_sorts
from verify.logic.kernel.language import implies
from verify.logic.kernel.scalar.evaluation import OPERATIONS
from verify.logic.kernel.terms import (
    BINDERS,
    RELATIONS,
    Sort,
    build,
    exact,
    free,
    opened,
    parts,
    remembered,
    sort,
    unfolded,
    variable,
)

_COMPARISONS = {"<": ("Less", NEGATIVE), "≤": ("AtMost", NEGATIVE | ZERO), "=": ("Equal", ZERO)}
_OPERATIONS = {"+": "Plus", "-": "Minus", "*": "Times", "neg": "Neg"}
ARITHMETIC: dict[Any, Any] = {word: OPERATIONS[op] for op, word in _OPERATIONS.items()}
_DEGREE, _NUMERIC_DEGREE = 12, 400


@dataclass(eq=False)
class Atom:
    """That a ``difference`` has one of the ``signs``; or a claim that is taken whole."""

    number: int
    node: Node
    kind: str = "Claim"
    difference: Polynomial | None = None
    signs: int = 0


Clause: TypeAlias = tuple[Any, ...]
"""("is", atom, truth), or "and" or "or" and then clauses."""

Law: TypeAlias = tuple[str, list[Node], Any]
"""A proof that some equations give a term a value; those equations; and the value."""


@dataclass(eq=False)
class Fact:
    """A formula with its proof in Coq, which is None if the caller has it."""

    formula: Node
    proof: str | None = None
    about: int | None = None
    """The variable that it defines."""
    urgent: bool = False
    """Whether it is taken up at once, since it only lets a variable be eliminated."""


@dataclass(eq=False)
class Unknown:
    """A term that arithmetic takes whole. It is a variable, unless a ``law`` gives its value."""

    number: int
    node: Node
    value: Polynomial
    law: tuple[Fact, list[Atom]] | None = None
    """The atoms are equations: those that the law asks for, and then the one that it gives."""


@dataclass
class Goal:
    printer: Printer
    atoms: dict[Any, Atom] = field(default_factory=dict)
    unknowns: dict[str, Unknown] = field(default_factory=dict)
    clauses: list[tuple[Clause, Fact]] = field(default_factory=list)
    vectors: dict[str, int] = field(default_factory=dict)
    applications: dict[Node, list[tuple[Node, list[Polynomial]]]] = field(default_factory=dict)
    """Under each function, the terms that apply it, with their arguments."""
    conclusion: Fact = field(init=False)
    rewritten: list[Unknown] = field(default_factory=list)
    _laws: set[str] = field(default_factory=set)
    _polynomials: dict[Node, Polynomial] = field(default_factory=dict)

    def state(self, facts: Sequence[Fact], conclusion: Fact) -> None:
        """Add the facts, and the denial of what they are to show."""
        self.conclusion = conclusion
        self.add(conclusion, truth=False)
        for fact in facts:
            self.add(fact)

    def add(self, fact: Fact, truth: bool = True) -> None:
        clause = self.clause(fact.formula, truth)
        self.clauses += [(each, fact) for each in _conjuncts(clause)]

    def law(self, formula: Any, name: str, *arguments: Any, **notes: Any) -> bool:
        """Add a law of the prelude at these arguments. Gives whether that is news."""
        proof = self.cited(name, *arguments)
        if new := proof not in self._laws:
            self._laws.add(proof)
            self.add(Fact(formula, proof, **notes))
        return new

    def cited(self, name: str, *arguments: Any) -> str:
        texts = (x if isinstance(x, str) else self.printer.argument(x) for x in arguments)
        return f"({' '.join([name, *texts])})"

    def clause(self, x: Node, truth: bool) -> Clause:
        every, some = ("and", "or") if truth else ("or", "and")
        match (x := plain_claim(x)).form:
            case "not", a:
                return self.clause(a, not truth)
            case "and" | "or", *rest:
                return every if x.op == "and" else some, *(self.clause(a, truth) for a in rest)
            case "implies", a, b:
                return some, self.clause(a, not truth), self.clause(b, truth)
            case "iff", a, b:
                forth = self.clause(a, False), self.clause(b, truth)
                return (
                    "and",
                    ("or", *forth),
                    ("or", self.clause(a, True), self.clause(b, not truth)),
                )
        return "is", self.atom(x), truth

    def atom(self, x: Node) -> Atom:
        text = self.printer(x)
        if text in self.atoms:
            return self.atoms[text]
        if x.op in _COMPARISONS and sort(x.args[0]) != "vector":
            kind, signs = _COMPARISONS[x.op]
            difference = self.polynomial(x.args[0]) - self.polynomial(x.args[1])
            return self.atoms.setdefault(text, Atom(len(self.atoms), x, kind, difference, signs))
        atom = self.atoms[text] = Atom(len(self.atoms), x)
        if x.op == "=":
            numbers = build("=", *map(NUMBER, x.args))
            self.law(build("iff", x, numbers), self._same_vectors(*x.args))
        else:
            self._register(x)
        return atom

    def polynomial(self, x: Any) -> Polynomial:
        if not isinstance(x, Node):
            return Polynomial.number(exact(x))
        if x not in self._polynomials:
            self._polynomials[x] = self._expanded(x)
        return self._polynomials[x]

    def _expanded(self, x: Node) -> Polynomial:
        match operation(x):
            case "Var", y:
                return self.unknown(y).value
            case "Over", a, d:
                return self.polynomial(a) * Polynomial.number(Fraction(1, d))
            case "Pow", a, n:
                return self.polynomial(a) ** n
            case "Num", n:
                return Polynomial.number(n)
        word, *operands = operation(x)
        return ARITHMETIC[word](*map(self.polynomial, operands))

    def unknown(self, x: Node) -> Unknown:
        text = self.printer.argument(x)
        if text in self.unknowns:
            return self.unknowns[text]
        if law := self.rewriting(x):
            self.polynomial(law[2])  # so that no term of the value is said to be the same as x
        twin, number = self._register(x), len(self.unknowns)
        own = self.unknowns[text] = Unknown(number, x, Polynomial.variable(number))
        if law := law or (None if twin is None else self.congruence(x, twin)):
            proof, equations, value = law
            own.value = self.polynomial(value)
            equations = [*equations, build("=", x, value)]
            own.law = Fact(_curried(equations), proof), [*map(self.atom, equations)]
            self.rewritten.append(own)
        else:
            self.describe(x, number)
        return own

    def _register(self, x: Node) -> Node | None:
        """Note a function's value. Gives an earlier one with the same polynomials as arguments."""
        if x.op == "apply" and x.args[0] is NUMBER:
            self._place(x.args[1])
        function, _, operands = shape(x)
        if function.op == "symbol":
            return None
        arguments = [self.polynomial(_as_number(a)) for a in operands]
        uses = self.applications.setdefault(function, [])
        twin = next((y for y, others in uses if others == arguments), None)
        if twin is None or isinstance(x, Proposition):
            uses.append((x, arguments))
        return twin

    def congruence(self, x: Node, y: Node) -> Law:
        """A proof that equations of their arguments make x the same as y; those; and y."""
        (function, holes, these), those = shape(x), shape(y)[2]
        write, is_claim = self.printer, isinstance(x, Proposition)
        proof = f"(eq_refl {write.function(holes, function, 'truth' if is_claim else 'real')})"
        equations, binders = [], ""
        for hole, a, b in zip(holes, these, those):
            here, there = (write.argument(each, sort(hole)) for each in (a, b))
            same = f"(eq_refl {here})"
            if here != there:
                equations.append(build("=", _as_number(a), _as_number(b)))
                same = f"_{len(equations)}"
                binders += f" ({same} : {write(equations[-1])})"
                if sort(hole) == "integer":
                    same = f"(int_eq {here} {there} {same})"
                elif sort(hole) == "vector":
                    same = f"(proj2 {self._same_vectors(a, b)} {same})"
            proof = f"(congruent {proof} {same})"
        proof = f"(eq_iff {proof})" if is_claim else proof
        return f"(fun{binders} => {proof})" if binders else proof, equations, y

    def identify(self, x: Node, y: Node) -> bool:
        """Add that these values of one function are the same if their arguments are."""
        proof, equations, _ = self.congruence(x, y)
        same = build("iff" if isinstance(x, Proposition) else "=", x, y)
        return self.law(_curried([*equations, same]), proof)

    def _place(self, v: Node) -> int:
        return self.vectors.setdefault(self.printer.argument(v), len(self.vectors))

    def _same_vectors(self, u: Node, v: Node) -> str:
        return self.cited(f"vector_eq vectors {self._place(u)}", u, v, "eq_refl")

    def rewriting(self, x: Node) -> Law | None:
        """A law that gives a term's value: its proof, the equations it asks for, and the value."""
        match x.form:
            case "**", a, e if (n := self._degree(a, e)) is not None:
                if n >= 0:
                    return self.cited(f"power_natural {n}", a, e), [build("=", e, n)], POWER(a, n)
                known = [build("=", Formula("neg", e), -n)]
                return self.cited(f"power_negative {-n}", a, e), known, POWER(INVERSE(a), -n)
            case "apply", family, a if family is INVERSE:
                return self._inverted(a)
        return None

    def _inverted(self, x: Any) -> Law | None:
        if (p := self.polynomial(x)).terms and not p.variables:
            c = 1 / Fraction(p.constant)
            return self.cited("inverse_known", x, c), [build("=", Formula("*", x, c), 1)], c
        match getattr(opened_fully(x), "form", ()):
            case "*", a, b:
                return self.cited("inverse_of_product", a, b), [], INVERSE(a) * INVERSE(b)
            case "/", a, b:
                return self.cited("inverse_of_quotient", a, b), [], Formula("*", INVERSE(a), b)
            case "**", a, e if (n := self._degree(a, e)) is not None:
                proof = self.cited(f"inverse_of_power ({n})", a, e)
                return proof, [build("=", e, n)], Formula("**", a, -n)
        return None

    def _degree(self, base: Any, exponent: Any) -> int | None:
        e = self.polynomial(exponent)
        limit = _DEGREE if self.polynomial(base).variables else _NUMERIC_DEGREE
        whole = not e.variables and e.constant.denominator == 1 and abs(e.constant) <= limit
        return int(e.constant) if whole else None

    def describe(self, x: Any, number: int) -> None:
        """Add the law that defines a variable, if there is one."""

        def either(condition: Node, a: Any, b: Any) -> Proposition:
            return implies(condition, x == a) & implies(build("not", condition), x == b)  # type: ignore[arg-type]

        law: tuple[Any, ...]
        match x.form:
            case "if", condition, a, b:
                law = either(condition, a, b), "cases_law", condition, a, b
            case "abs", a:
                law = either(build("≤", 0, a), a, Formula("neg", a)), "abs_law", a
            case "max", a, b:
                law = either(build("≤", b, a), a, b), "max_law", a, b
            case "min", a, b:
                law = either(build("≤", a, b), a, b), "min_law", a, b
            case "floor", a:
                law = (x <= a) & build("<", a, x + 1), "floor_bounds", a
            case "ceil", a:
                law = build("≤", a, x) & (x < Formula("+", a, 1)), "ceil_bounds", a
            case "apply", family, a if family is INVERSE:
                law = build("=", a, 0) | (Formula("*", a, x) == 1), "inverse_law", a
            case _:
                return
        self.law(*law, about=number)

    def holds(self, x: Node, point: dict[int, Any]) -> bool:
        """Whether a formula of arithmetic is true at the point."""
        match (x := plain_claim(x)).form:
            case "and" | "or", *rest:
                return (all if x.op == "and" else any)(self.holds(each, point) for each in rest)
            case "implies", a, b:
                return self.holds(b, point) or not self.holds(a, point)
        a, b = (self.polynomial(each).value(point) for each in x.args)
        return bool(sign(a - b) & _COMPARISONS[x.op][1])

    def refine(self, point: dict[int, Any]) -> bool:
        """Add a law of analysis that is false at the point, if one is known."""
        return False


def opened_fully(x: Any) -> Any:
    while (inner := opened(x)) is not x:
        x = inner
    return x


def _as_number(x: Any) -> Any:
    return NUMBER(x) if sort(x) == "vector" else x


def _curried(claims: Sequence[Node]) -> Any:
    return build("implies", claims[0], _curried(claims[1:])) if claims[1:] else claims[0]


def _conjuncts(clause: Clause) -> Iterator[Clause]:
    if clause[0] == "and" or (clause[0] == "or" and len(clause) == 2):
        for each in clause[1:]:
            yield from _conjuncts(each)
    else:
        yield clause


def plain_claim(x: Node) -> Any:
    """The same in Coq, as a connective, as one of < ≤ =, or as a claim that is taken whole."""
    match (x := opened_fully(x)).form:
        case ">" | "≥", a, b:
            return build("<" if x.op == ">" else "≤", b, a)
        case "≠", a, b:
            return build("not", build("=", a, b))
    return x


@remembered
def operation(x: Any) -> tuple[Any, ...]:
    """The constructor of the checker's terms that a term is, and its arguments."""
    if not isinstance(x := opened_fully(x), Node):
        c = exact(x)
        return ("Num", c.numerator) if c.denominator == 1 else ("Over", c.numerator, c.denominator)
    match x.form:
        case "/", a, b if not isinstance(b, Node) and sort(b) == "integer" and exact(b) > 0:
            return "Over", a, int(exact(b))
        case "/", a, b:
            return "Times", a, INVERSE(b)
        case "expm1", a:
            return "Minus", Formula("exp", a), 1
        case "log1p", a:
            return "Var", Formula("log", Formula("+", 1, a))
        case "max" | "min", a:
            return operation(a)
        case "max" | "min", *others, last if len(others) > 1:
            return "Var", Formula(x.op, Formula(x.op, *others), last)
        case "apply", family, a, n if family is POWER:
            return "Pow", a, n
    return (_OPERATIONS[x.op], *x.args) if x.op in _OPERATIONS else ("Var", x)


@remembered
def shape(x: Node) -> tuple[Any, list[Node], list[Any]]:
    """A term as a function of its largest parts that no variable of its own occurs in: the
    function's body, its parameters, and those parts."""
    if x.op == "apply" and x.args[0] is NUMBER:
        inner = shape(opened_fully(x.args[1]))
        return NUMBER(inner[0]), *inner[1:]
    holes: list[Node] = []
    operands: list[Any] = []

    def part(y: Any, wanted: Sort, bound: dict[Node, Node], depth: int) -> Any:
        if wanted not in ("truth", "step") and free(y).isdisjoint(bound):
            holes.append(variable(f"#part{len(holes)}", "", wanted))
            operands.append(y)
            return holes[-1]
        if opened(y) is not y or (y.op == "defined" and not y.args[0].free.isdisjoint(bound)):
            return part(opened(y) if opened(y) is not y else unfolded(y), wanted, bound, depth)
        return whole(plain_claim(y) if y.op in RELATIONS else y, wanted, bound, depth)

    def whole(y: Node, wanted: Sort, bound: dict[Node, Node], depth: int) -> Any:
        if y.op == "symbol":
            return bound.get(y, y)
        pairs = list(zip(parts(y), operand_sorts(y, wanted)))
        if y.op not in BINDERS:
            head = y.args[:1] if y.op in ("apply", "defined") else ()
            return build(y.op, *head, *(part(*each, bound, depth) for each in pairs))
        own = variable(f"#bound{depth}", "", sort(y.args[0]))
        body = part(*pairs[1], bound | {y.args[0]: own}, depth + 1)
        return build(y.op, own, body, *(part(*each, bound, depth) for each in pairs[2:]))

    return whole(x, "real" if sort(x) == "integer" else sort(x), {}, 0), holes, operands
