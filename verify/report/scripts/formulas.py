"""A step or a theorem as Python, written from its formula."""

import ast
import keyword
import re
import unicodedata
from typing import Any

from verify.arithmetic import Real
from verify.arithmetic.formula import Formula, Relation
from verify.claims.proving import Step
from verify.claims.theorems import Theorem
from verify.logic.scalar.statement import Scalar
from verify.logic.terms import sort, unfolded
from verify.logic.tex import inline, tex
from verify.report.relations import conclusions, conjuncts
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
    *_FUNCTIONS.values(),
}


def formula_check(claim: Step | Theorem, bundle: Bundle) -> list[str]:
    """Define ``check``, which tests the hypotheses and then the lines. Give its symbols."""
    writer, lines = _Writer(bundle), conclusions(claim)
    if isinstance(claim, Step):
        symbols, hypotheses = list(claim.scalar.ranges), _conditions(claim.scalar)
        integers = [name for name in symbols if claim.scalar.ranges[name].integer]
    else:
        statement = claim.lemma.stated(claim.constants)
        symbols, hypotheses = list(statement.variables), conjuncts(statement.hypotheses.values())
        numbers = {k: x for k, x in statement.variables.items() if isinstance(x, Formula)}
        integers = [name for name, x in numbers.items() if sort(x) == "integer"]
    if lines is None or hypotheses is None:
        raise Unavailable("its formula has a quantifier, or a connective other than “and”")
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


def _conditions(scalar: Scalar) -> list[Relation] | None:
    found = []
    for name, interval in scalar.ranges.items():
        x, (low, high) = scalar.symbols[name], scalar.bounds[name]
        if low is not None:
            found.append(Relation(x, ">" if interval.open_low else "≥", low))
        if high is not None:
            found.append(Relation(x, "<" if interval.open_high else "≤", high))
    return [*found, *scalar.hypotheses]


def variable(name: str) -> str:
    """The name of a symbol in a script."""
    return name + "_" * (name in _TAKEN or keyword.iskeyword(name))


class _Writer:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.names: dict[str, str] = {}
        self.lines: list[str] = []
        self.abbreviations: dict[str, str] = {}

    def assume(self, relation: Relation) -> None:
        shown = inline([tex(relation.lhs), relation.relation, tex(relation.rhs)])
        code = self.comparison(relation)
        self.lines.append(f"assume({readable(f'${shown}$')!r}, {code})")

    def conclude(self, relation: Relation, last: bool) -> None:
        left, right = (repr(readable(f"${tex(x)}$")) for x in (relation.lhs, relation.rhs))
        code = self.comparison(relation)
        call = f"refute({left}, line, {right})"
        self.lines.append(f"line = {code}")
        self.lines += [call] if last else ["if line.truth is False:", f"    {call}"]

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
                return variable(name)
            case "defined", *_:
                return self.code(unfolded(x), whole)
            case "apply", *_ if (name := x.args[0].name) in self.names:
                self.bundle.use("floor")
                places = "".join(f"[floor({self.code(i)})]" for i in x.args[1:])
                return f"R({variable(name)}{places})"
            case "sum" | "greatest", i, body, low, high:
                self.bundle.use("floor", *["maximum"] * (x.op != "sum"))
                span = f"map(R, range(floor({self.code(low)}), floor({self.code(high)}) + 1))"
                terms = f"{self.code(body, whole=True)} for {self.code(i)} in {span}"
                return f"R(sum({terms}))" if x.op == "sum" else f"maximum({terms})"
            case "named", value, *_:
                return self.abbreviated(x, _plain(self.code(value, whole=True)))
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
    return ast.unparse(ast.parse(code))
