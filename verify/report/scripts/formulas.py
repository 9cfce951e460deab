"""A step or a theorem as Python, written from its formula."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from verify.arithmetic import Real
from verify.arithmetic.formula import Formula, Node, Proposition, Relation
from verify.claims.theorems import Theorem
from verify.logic.kernel.terms import sort, unfolded
from verify.logic.printing.clauses import conjuncts
from verify.logic.printing.tex import inline, tex
from verify.logic.quantifiers import ends
from verify.report.scripts.bundle import Bundle
from verify.report.scripts.sources import Unavailable
from verify.report.typesetting import readable

_RELATIONS = {"≤": "<=", "≥": ">=", "=": "==", "≠": "!="}
_FUNCTIONS = {"max": "maximum", "min": "minimum"} | {
    name: name for name in ("exp", "log", "expm1", "log1p", "sqrt", "ceil", "floor")
}
_TAKEN = {
    "R",
    "abs",
    "sum",
    "map",
    "range",
    "line",
    "assume",
    "refute",
    "sys",
    "all",
    "any",
    "count",
    "term",
    *_FUNCTIONS.values(),
}


def _apart(propositions: Iterable[Proposition]) -> list[Proposition]:
    """The propositions, with each plain conjunction split into its comparisons."""
    parts: list[Proposition] = []
    for x in propositions:
        each = conjuncts(x)
        parts += each if each and all(isinstance(y, Relation) for y in each) else [x]
    return parts


def formula_check(claim: Theorem, bundle: Bundle) -> list[str]:
    """Define ``check``, which tests the hypotheses and then the lines. Give its symbols."""
    writer = _Writer(bundle)
    statement = claim.lemma.stated(claim.constants)
    symbols = list(statement.variables)
    hypotheses, lines = (_apart(x.values()) for x in (statement.hypotheses, statement.conclusions))
    numbers = {k: x for k, x in statement.variables.items() if isinstance(x, Formula)}
    integers = [name for name, x in numbers.items() if sort(x) == "integer"]
    writer.names = {name: variable(name) for name in symbols}
    for name in integers:
        writer.lines.append(f'assume("{name} is an integer", {variable(name)}.x.denominator == 1)')
    for relation in hypotheses:
        writer.assume(relation)
    for k, relation in enumerate(lines, 1):
        writer.conclude(relation, last=k == len(lines))
    bundle.use("assume", "refute")
    header = f"def check({', '.join(map(variable, symbols))}):"
    bundle.definitions.append("\n    ".join([header, *writer.lines]))
    return symbols


def variable(name: str) -> str:
    """The name of a symbol in a script."""
    return name + "_" * (name in _TAKEN or keyword.iskeyword(name))


class _Writer:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.names: dict[str, str] = {}
        self.lines: list[str] = []
        self.abbreviations: dict[str, str] = {}
        self.bound: dict[Node, str] = {}

    def assume(self, x: Any) -> None:
        plain = isinstance(x, Relation)
        shown = inline([tex(x.lhs), x.relation, tex(x.rhs)]) if plain else tex(x)
        code = _plain(self.truth(x))
        self.lines.append(f"assume({readable(f'${shown}$')!r}, {code})")

    def conclude(self, x: Any, last: bool = False) -> None:
        """Lines that end the script at the first comparison that fails."""
        match x.op, *x.args:
            case _ if isinstance(x, Relation):
                self.compare(x, last)
            case "defined", *_:
                self.conclude(unfolded(x))
            case "and", *parts:
                for part in parts:
                    self.conclude(part)
            case "implies", condition, consequence:
                self.block(f"if {_plain(self.truth(condition))}:", consequence)
            case "forall", i, body:
                points = self.points(x, endless=True)
                with self.binding(i) as name:
                    self.block(f"for {name} in {points}:", body)
            case _:
                name = readable(f"the truth value of ${tex(x)}$")
                self.lines.append(f"line = R(int(bool({_plain(self.truth(x))}))) == 1")
                self.lines += ["if not line:", f"    refute({name!r}, line, 'true')"]

    def block(self, head: str, x: Any) -> None:
        outer, self.lines = self.lines, []
        known = dict(self.abbreviations)
        self.conclude(x)
        self.lines = [*outer, head, *(f"    {line}" for line in self.lines)]
        self.abbreviations = known

    def truth(self, x: Any) -> str:
        match x.op, *x.args:
            case _ if isinstance(x, Relation):
                return f"({self.comparison(x)})"
            case "defined", *_:
                return self.truth(unfolded(x))
            case "and" | "or", *parts:
                return f"({f' {x.op} '.join(map(self.truth, parts)) or x.op == 'and'})"
            case "not", a:
                return f"(not {self.truth(a)})"
            case "implies", a, b:
                return f"(not {self.truth(a)} or {self.truth(b)})"
            case "iff", a, b:
                return f"(bool({self.truth(a)}) == bool({self.truth(b)}))"
            case "forall" | "exists", i, body:
                points, word = self.points(x), "all" if x.op == "forall" else "any"
                with self.binding(i) as name:
                    return f"{word}({self.truth(body)} for {name} in {points})"
        raise Unavailable(f"${tex(x)}$ in its formula has no stand-alone form")

    def points(self, x: Any, endless: bool = False) -> str:
        """Integers that cover a quantifier's range. A search for a failure needs no upper end."""
        lows, highs = ends(x)
        if sort(x.args[0]) != "integer" or not lows or not (highs or endless):
            raise Unavailable(f"${tex(x.args[0])}$ in its formula ranges over an infinite set")
        self.bundle.use("floor")
        low = f"floor({_plain(self.code(lows[0]))})"
        if highs:
            return f"map(R, range({low}, floor({_plain(self.code(highs[0]))}) + 1))"
        self.bundle.define("count", count)
        return f"map(R, count({low}))"

    @contextmanager
    def binding(self, i: Any) -> Iterator[str]:
        """A bound variable hides no other."""
        outer, name = self.bound, self.code(i)
        while name in (*self.names.values(), *self.abbreviations.values(), *outer.values()):
            name += "_"
        self.bound = outer | {i: name}
        yield name
        self.bound = outer

    def compare(self, relation: Relation, last: bool) -> None:
        left, right = (repr(readable(f"${tex(x)}$")) for x in (relation.lhs, relation.rhs))
        code = self.comparison(relation)
        call = f"refute({left}, line, {right})"
        self.lines.append(f"line = {code}")
        places = [f"    print({f'At {name} ='!r}, {name})" for name in self.bound.values()]
        self.lines += [call] if last else ["if line.truth is False:", *places, f"    {call}"]

    def comparison(self, relation: Relation) -> str:
        sign = _RELATIONS.get(relation.relation, relation.relation)
        left = self.code(relation.lhs, whole=type(relation.rhs) is not Formula)
        return _plain(f"{left} {sign} {self.code(relation.rhs)}")

    def code(self, x: Any, whole: bool = False) -> str:
        """``whole`` asks for an ``R`` even where an ``int`` is exact."""
        if type(x) is not Formula:
            text = self.bundle.literal(Real(x))
            return text if whole else re.sub(r"^R\((-?\d+)\)$", r"(\1)", text)
        match x.op, *x.args:
            case "symbol", name, *_:
                return self.bound.get(x) or variable(name)
            case "defined", *_ if self.bound:
                return self.code(unfolded(x), whole)
            case "defined", *_:
                return self.abbreviated(x, _plain(self.code(unfolded(x), whole=True)))
            case "apply", *_ if (name := x.args[0].name) in self.names:
                self.bundle.use("term")
                return f"term({', '.join([variable(name), *map(self.code, x.args[1:])])})"
            case "if", condition, a, b:
                a, b = (self.code(y, whole=True) for y in (a, b))
                return f"({a} if {self.truth(condition)} else {b})"
            case "sum" | "greatest", i, body, low, high:
                self.bundle.use("floor", *["maximum"] * (x.op != "sum"))
                span = f"map(R, range(floor({self.code(low)}), floor({self.code(high)}) + 1))"
                with self.binding(i) as index:
                    terms = f"{self.code(body, whole=True)} for {index} in {span}"
                return f"R(sum({terms}))" if x.op == "sum" else f"maximum({terms})"
            case "+" | "-" | "*" | "/" | "**", a, b:
                return f"({self.code(a, whole=type(b) is not Formula)} {x.op} {self.code(b)})"
            case "neg" | "abs", a:
                return f"({'-' if x.op == 'neg' else 'abs'}({self.code(a, whole=True)}))"
        if x.op not in _FUNCTIONS:
            raise Unavailable(f"${tex(x)}$ in its formula has no stand-alone form")
        self.bundle.use(_FUNCTIONS[x.op])
        call = f"{_FUNCTIONS[x.op]}({', '.join(self.code(a, whole=True) for a in x.args)})"
        return f"R({call})" if x.op in ("ceil", "floor") else call

    def abbreviated(self, x: Formula, code: str) -> str:
        if code not in self.abbreviations:
            words = unicodedata.normalize("NFKC", tex(x).replace("-", " minus "))
            name = "_".join(re.findall(r"[A-Za-z0-9]+", re.sub(r"\\math\w+", "", words)))
            name = variable(name if name.isidentifier() else f"x_{name}")
            while name in (*self.names.values(), *self.abbreviations.values()):
                name += "_"
            self.abbreviations[code] = name
            self.lines.append(f"{name} = {code}")
        return self.abbreviations[code]


def _plain(code: str) -> str:
    """Without the brackets that Python does not need."""
    try:
        return ast.unparse(ast.parse(code))
    except (ValueError, RecursionError):  # A very long number or formula keeps its brackets.
        return code
