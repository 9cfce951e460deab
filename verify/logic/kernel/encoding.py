"""From formulas to quantifier-free SMT-LIB. The kernel trusts this file.

Whatever is not polynomial becomes an unknown, with a few facts that are true of it. So the solver
has more models to exclude than there are, and what it proves is true.

- A family, an opaque definition, exp, log and a real power are uninterpreted functions:
  each value is an unknown, and values at equal arguments are equal.
- A quantifier, sum, maximum or first time is an uninterpreted function of its largest parts that
  do not involve its variable. So two that differ only in equal parts are equal.
- a/b is a·inv(b), and inv(b)·b = 1 is known only where b ≠ 0. To be sound this needs one value for
  each undefined term: take 0. No theorem's statement may depend on it; see ``definedness``.
- A vector is a real that codes it, of which only equality is asked. A truth is 1 or 0 where it is
  an argument. A function is told from any other by its name, its number of arguments and its sort.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from typing import Any, TypeAlias

from verify.arithmetic.formula import Formula, Node, Proposition
from verify.logic.kernel.terms import (
    BINDERS,
    RELATIONS,
    exact,
    free,
    opened,
    parts,
    remembered,
    sort,
    unfolded,
)

Sum: TypeAlias = dict[str, Fraction | int]
"""A linear combination of SMT terms. The constant is under the empty string."""

_WORDS = {"≤": "<=", "≥": ">=", "≠": "distinct", "implies": "=>", "iff": "="}
_TIMES = "*\t"
"""The product of two terms that both vary. To a solver the tab is a blank."""
DEGREE = 12
"""A higher power stays uninterpreted."""


class Encoding:
    """The question whether ``goal`` can fail while ``facts`` hold."""

    def __init__(self, facts: Sequence[Proposition], goal: Proposition) -> None:
        self.unknowns: dict[str, Node] = {}
        self._applications: dict[Any, dict[Any, tuple[list[Sum], str]]] = defaultdict(dict)
        self._known: dict[str, None] = {}
        self._sums: dict[Node, Sum] = {}
        self._texts: dict[Node, str] = {}
        self._products: list[tuple[Node, str]] = []
        self._assertions = [*map(self._truth, facts), f"(not {self._truth(goal)})"]
        real_powers = {base for base, _ in self._applications.get(("**", 2, "real"), ())}
        for node, product in self._products:
            if _text(self._sum(node.args[0])) in real_powers:
                self._know(f"(= {self._unknown('**', node.args, node)} {product})")

    def script(self, *, integers: bool, congruence: bool) -> str:
        """The SMT-LIB text. It may forget integrality, or that a function has one value at a point.

        Either way it knows that two integers which it compares are equal, or 1 or more apart.
        """
        lines = [f"(set-logic {'ALL' if integers else 'QF_NRA'})"]
        for name, node in self.unknowns.items():
            if integers and sort(node) == "integer":
                lines.append(
                    f"(declare-const i{name} Int)(define-fun {name} () Real (to_real i{name}))"
                )
            else:
                lines.append(
                    f"(declare-const {name} {'Bool' if sort(node) == 'truth' else 'Real'})"
                )
        known = [*self._known, *(self._congruences() if congruence else ()), *self._assertions]
        return "\n".join([*lines, *(f"(assert {x})" for x in known), "(check-sat)", ""])

    def _congruences(self) -> Iterator[str]:
        for uses in self._applications.values():
            for (here, a), (there, b) in combinations(uses.values(), 2):
                gaps = [_plus(x, y, -1) for x, y in zip(here, there, strict=True)]
                if not any(map(_constant, gaps)):
                    same = " ".join(f"(= {_text(gap)} 0.0)" for gap in gaps if gap)
                    yield f"(=> (and true {same}) (= {a} {b}))"

    def _know(self, fact: str) -> None:
        self._known[fact] = None

    def _unknown(self, function: Any, args: Sequence[Any], node: Node) -> str:
        uses, at = self._applications[function, len(args), sort(node)], tuple(self._terms(args))
        if at not in uses:
            uses[at] = [self._sum(x) for x in args], f"x{len(self.unknowns)}"
            self.unknowns[uses[at][1]] = node
        return uses[at][1]

    def _truth(self, x: Node) -> str:
        if x not in self._texts:
            self._texts[x] = self._asserted(x)
        return self._texts[x]

    def _asserted(self, x: Node) -> str:
        if opened(x) is not x:
            return self._truth(opened(x))
        if x.op in BINDERS:
            return self._binder(x)
        if x.op in ("symbol", "apply", "defined"):
            return self._unknown(_function(x), parts(x), x)
        if x.op in RELATIONS:
            args = a, b = self._terms(x.args)
            if sort(x.args[0]) == sort(x.args[1]) == "integer":
                self._know(f"(or (<= (+ {a} 1.0) {b}) (= {a} {b}) (>= {a} (+ {b} 1.0)))")
        else:
            args = [self._truth(part) for part in x.args]
        if x.op in ("and", "or") and len(args) < 2:
            return args[0] if args else "true" if x.op == "and" else "false"
        return f"({_WORDS.get(x.op, x.op)} {' '.join(args)})"

    def _terms(self, terms: Sequence[Any]) -> list[str]:
        return [_text(self._sum(x)) for x in terms]

    def _sum(self, x: Any) -> Sum:
        if not isinstance(x, Node):
            c = x if type(x) is int else exact(x)
            return {"": c} if c else {}
        if x not in self._sums:
            self._sums[x] = {term: c for term, c in self._expanded(x).items() if c}
        return self._sums[x]

    def _expanded(self, x: Node) -> Sum:
        if opened(x) is not x:
            return self._sum(opened(x))
        match x.form:
            case "+" | "-", a, b:
                return _plus(self._sum(a), self._sum(b), 1 if x.op == "+" else -1)
            case "neg", a:
                return _times({"": -1}, self._sum(a))
            case "*", a, b:
                return _times(self._sum(a), self._sum(b))
            case "/", a, b:
                return _times(self._sum(a), self._inverse(b))
            case "expm1", a:
                return self._sum(Formula("exp", a) - 1)
            case "log1p", a:
                return self._sum(Formula("log", Formula("+", 1, a)))
            case "**", a, b if (n := _degree(self._sum(b), self._sum(a))) is not None:
                power: Sum = {"": 1}
                for _ in range(abs(n)):
                    power = _times(power, self._sum(a) if n > 0 else self._inverse(a))
                self._products.append((x, _text(power)))
                return power
        return {self._atom(x): 1}

    def _inverse(self, x: Any) -> Sum:
        if opened(x) is not x:
            return self._inverse(opened(x))
        if isinstance(x, Node):
            match x.form:
                case "*", a, b:
                    return _times(self._inverse(a), self._inverse(b))
                case "/", a, b:
                    return _times(self._inverse(a), self._sum(b))
                case "**", a, b if (n := _degree(self._sum(b), self._sum(a))) is not None:
                    return self._sum(Formula("**", a, -n))
        if c := _constant(self._sum(x)):
            return {"": Fraction(1, c)}
        b = _text(self._sum(x))
        inverse = self._unknown("inverse", [x], Formula("/", 1, x))
        self._know(f"(or (= {b} 0.0) (= ({_TIMES} {b} {inverse}) 1.0))")
        for sign in "<>":
            self._know(f"(=> ({sign} {b} 0.0) ({sign} {inverse} 0.0))")
        return {inverse: 1}

    def _atom(self, x: Node) -> str:
        if sort(x) == "truth":
            return f"(ite {self._truth(x)} 1.0 0.0)"
        if x.op in BINDERS:
            return self._binder(x)
        if x.op == "if":
            return f"(ite {self._truth(x.args[0])} {' '.join(self._terms(x.args[1:]))})"
        args = self._terms(parts(x))
        if x.op in ("max", "min", "abs"):
            best, *others = [args[0], f"(- {args[0]})"] if x.op == "abs" else args
            for other in others:
                best = f"(ite ({'<=' if x.op == 'min' else '>='} {best} {other}) {best} {other})"
            return best
        name = self._unknown(_function(x), parts(x), x)
        if x.op in ("floor", "ceil"):
            low, high = (name, args[0]) if x.op == "floor" else (args[0], name)
            self._know(f"(and (<= {low} {high}) (< {high} (+ {low} 1.0)))")
        return name

    def _binder(self, x: Node) -> str:
        return self._unknown(*_with_holes(x), x)


def without_products(script: str) -> str:
    """The same goal with multiplication as an unknown function, so that it is linear."""
    declared = "\n(declare-fun times (Real Real) Real)\n"
    return script.replace(_TIMES, "times").replace("\n", declared, _TIMES in script)


def _function(x: Node) -> Any:
    return x if x.op == "symbol" else x.args[0] if x.op in ("apply", "defined") else x.op


@remembered
def _with_holes(x: Any) -> tuple[Any, list[Any]]:
    holes: list[Any] = []
    return _form(x, (), holes), holes


def _form(x: Any, bound: tuple[Node, ...], holes: list[Any]) -> Any:
    """``x`` with bound variables as their depths, and each part that has none in ``holes``."""
    if bound and sort(x) not in ("truth", "step") and free(x).isdisjoint(bound):
        holes.append(x)
        return None
    if x.op == "symbol":
        return max((depth for depth, each in enumerate(bound) if each is x), default=(x,))
    if opened(x) is not x:
        return _form(opened(x), bound, holes)
    if x.op == "defined" and not x.args[0].free.isdisjoint(bound):
        return _form(unfolded(x), bound, holes)
    if x.op in BINDERS:
        variable, body, *ends = x.args
        inner = _form(body, (*bound, variable), holes)
        holes += () if bound else ends
        return x.op, sort(variable), inner, *(_form(end, bound, holes) for end in ends if bound)
    if x.op in (">", "≥"):
        return "<" if x.op == ">" else "≤", *(_form(part, bound, holes) for part in x.args[::-1])
    return _function(x), *(_form(part, bound, holes) for part in parts(x))


def _plus(a: Sum, b: Sum, sign: int) -> Sum:
    both = a | {term: a.get(term, 0) + sign * c for term, c in b.items()}
    return {term: c for term, c in both.items() if c}


def _constant(x: Sum) -> Fraction | int | None:
    return x.get("", 0) if x.keys() <= {""} else None


def _degree(exponent: Sum, base: Sum) -> int | None:
    n, limit = _constant(exponent), DEGREE if _constant(base) is None else 400
    return int(n) if n is not None and n.denominator == 1 and -limit <= n <= limit else None


def _times(a: Sum, b: Sum) -> Sum:
    for factor, other in (a, b), (b, a):
        if (c := _constant(factor)) is not None:
            return {term: c * each for term, each in other.items()}
    (c, left), (d, right) = (
        (next(iter(x.values())), next(iter(x))) if len(x) == 1 else (1, _text(x)) for x in (a, b)
    )
    return {f"({_TIMES} {min(left, right)} {max(left, right)})": c * d}


def _text(x: Sum) -> str:
    terms = [
        _number(c) if not term else term if c == 1 else f"(* {_number(c)} {term})"
        for term, c in sorted(x.items())
        if c
    ]
    return f"(+ {' '.join(terms)})" if len(terms) > 1 else terms[0] if terms else "0.0"


def _number(c: Fraction | int) -> str:
    size = f"{Decimal(abs(c.numerator))}.0"  # Python's own str refuses a long integer.
    size = size if c.denominator == 1 else f"(/ {size} {Decimal(c.denominator)}.0)"
    return f"(- {size})" if c < 0 else size
