"""A scalar step as Python, written from its formula."""

import ast
import keyword
import re
import unicodedata
from typing import Any

from verify.arithmetic import Real
from verify.arithmetic.formula import Formula, Relation
from verify.claims.proving import Step
from verify.logic.tex import inline, tex
from verify.report.scripts.bundle import Bundle
from verify.report.scripts.sources import Unavailable
from verify.report.typesetting import readable

_RELATIONS = {"≤": "<=", "≥": ">=", "=": "==", "≠": "!="}
_FUNCTIONS = {"max": "maximum", "min": "minimum"} | {
    name: name for name in ("exp", "log", "expm1", "log1p", "sqrt", "ceil", "floor")
}
_TAKEN = {"R", "abs", "assume", "refute", "sys", *_FUNCTIONS.values()}


def step_check(step: Step, bundle: Bundle) -> str:
    """A function ``check`` of the step's symbols, which tests its hypotheses and then its lines."""
    scalar = step.scalar
    writer = _Writer(bundle, {name: variable(name) for name in scalar.ranges})
    for name, interval in scalar.ranges.items():
        x, (low, high) = scalar.symbols[name], scalar.bounds[name]
        if interval.integer:
            shown = readable(f"${tex(x)}$ is an integer")
            writer.lines.append(f"assume({shown!r}, {writer.names[name]}.x.denominator == 1)")
        if low is not None:
            writer.assume(Relation(x, ">" if interval.open_low else "≥", low))
        if high is not None:
            writer.assume(Relation(x, "<" if interval.open_high else "≤", high))
    for relation in scalar.hypotheses:
        writer.assume(relation)
    for k, (_, relation) in enumerate(scalar.conclusions, 1):
        writer.conclude(relation, last=k == len(scalar.conclusions))
    bundle.use("assume", "refute")
    return "\n    ".join([f"def check({', '.join(writer.names.values())}):", *writer.lines])


def variable(name: str) -> str:
    """The name of a symbol in a script."""
    return name + "_" * (name in _TAKEN or keyword.iskeyword(name))


class _Writer:
    def __init__(self, bundle: Bundle, names: dict[str, str]) -> None:
        self.bundle, self.names = bundle, names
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
                return self.names[name]
            case "named", value, *_:
                return self.abbreviated(x, _plain(self.code(value, whole=True)))
            case "+" | "-" | "*" | "/" | "**", a, b:
                return f"({self.code(a, whole=type(b) is not Formula)} {x.op} {self.code(b)})"
            case "neg" | "abs", a:
                return f"({'-' if x.op == 'neg' else 'abs'}({self.code(a, whole=True)}))"
        if x.op not in _FUNCTIONS:
            raise Unavailable(f"its formula uses {x.op}, which has no stand-alone form")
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
