"""A step or a theorem as Python, written from its formula."""

import ast
import builtins
import keyword
import re
import unicodedata
from collections.abc import Mapping
from typing import Any, TypeAlias

from verify.arithmetic import Real
from verify.arithmetic.formula import Formula, Node, Proposition, Relation
from verify.logic.kernel.terms import sort, unfolded
from verify.logic.printing.clauses import conjuncts
from verify.logic.printing.tex import tex
from verify.logic.printing.unicode import readable
from verify.logic.quantifiers import ends
from verify.logic.statements import Statement
from verify.report.scripts.bundle import PRELUDE, Bundle
from verify.report.scripts.sources import Unavailable, global_names

_Bound: TypeAlias = Mapping[Node, str]
"""The names of the bound variables."""
_INFIX = {"≤": "<=", "≥": ">=", "=": "==", "≠": "!="} | {x: x for x in (*"<>+-*/", "**")}
_FUNCTIONS = {"max": "maximum", "min": "minimum", "neg": "-"}
_FUNCTIONS |= {x: x for x in ("abs", "exp", "log", "expm1", "log1p", "sqrt", "ceil", "floor")}
_GATHERED = {
    "forall": "all(%s)",
    "exists": "any(%s)",
    "sum": "R(sum(%s))",
    "greatest": "maximum(%s)",
}
_TAKEN = {"line", *PRELUDE, *vars(builtins), *keyword.kwlist}


def variable(name: str) -> str:
    """The name of a symbol in a script."""
    return name + "_" * (name in _TAKEN)


def formula_check(statement: Statement, bundle: Bundle) -> str:
    """The source of ``check``, which tests the hypotheses and then the conclusions."""
    writer = _Writer(bundle, [*map(variable, statement.variables)])
    for name, x in statement.variables.items():
        if isinstance(x, Formula) and sort(x) == "integer":
            writer.say(f'assume("{name} is an integer", {variable(name)}.x.denominator == 1)')
    for x in conjuncts(Proposition("and", *statement.hypotheses.values())):
        writer.say(f"assume({_words(x)!r}, {writer.code(x, {})})")
    lines = conjuncts(Proposition("and", *statement.conclusions.values()))
    for k, x in enumerate(lines, 1):
        writer.conclude(x, {}, last=k == len(lines))
    text = "\n".join([f"def check({', '.join(writer.symbols)}):", *writer.lines])
    bundle.use(*(name for name in global_names(text) if name in PRELUDE))
    try:  # Python leaves out the brackets that it does not need.
        return ast.unparse(ast.parse(text))
    except (ValueError, RecursionError):  # A very long number or formula keeps them.
        return text


def _words(x: Any) -> str:
    return readable(f"${tex(x)}$")


class _Writer:
    def __init__(self, bundle: Bundle, symbols: list[str]) -> None:
        self.bundle, self.symbols, self.lines, self.depth = bundle, symbols, list[str](), 1
        self.abbreviations: dict[str, str] = {}

    def say(self, *lines: str) -> None:
        self.lines += ["    " * self.depth + line for line in lines]

    def conclude(self, x: Any, bound: _Bound, last: bool = False) -> None:
        """Lines that end the script at the first comparison that fails, or else at the last."""
        match x.form:
            case _, left, right if isinstance(x, Relation):
                self.say(f"line = {self.code(x, bound)}")
                call = f"refute({_words(left)!r}, line, {_words(right)!r})"
                places = [f"    print({f'At {name} ='!r}, {name})" for name in bound.values()]
                self.say(*[call] if last else ["if line.truth is False:", *places, f"    {call}"])
            case "defined", *_:
                self.conclude(unfolded(x), bound)
            case "and", *parts:
                for part in parts:
                    self.conclude(part, bound)
            case "implies", condition, consequence:
                self.block(f"if {self.code(condition, bound)}", bound, consequence)
            case "forall", _, body:
                self.block(*self.loop(x, bound, endless=True), body)
            case _:
                self.say(f"line = R(int(bool({self.code(x, bound)}))) == 1", "if not line:")
                self.say(f"    refute({f'the truth value of {_words(x)}'!r}, line, 'true')")

    def block(self, head: str, bound: _Bound, x: Any) -> None:
        self.say(f"{head}:")
        self.depth, known = self.depth + 1, dict(self.abbreviations)
        self.conclude(x, bound)
        self.depth, self.abbreviations = self.depth - 1, known

    def loop(self, x: Any, bound: _Bound, endless: bool = False) -> tuple[str, _Bound]:
        """``for i in …``, over integers that cover a range. An endless one can only fail."""
        i, _, *span = x.args
        lows, highs = (span[:1], span[1:]) if span else ends(x)
        if sort(i) != "integer" or not lows or not (highs or endless):
            raise Unavailable(f"${tex(i)}$ in its formula ranges over an infinite set")
        name = self.fresh(self.code(i, bound), bound)
        points = ", ".join(self.code(end, bound) for end in (lows[0], *highs[:1]))
        return f"for {name} in span({points})", {**bound, i: name}

    def fresh(self, name: str, bound: _Bound) -> str:
        while name in (*self.symbols, *self.abbreviations.values(), *bound.values()):
            name += "_"
        return name

    def code(self, x: Any, bound: _Bound, whole: bool = True) -> str:
        """An expression. Unless it is to be ``whole``, an integer is an ``int``, and no ``R``."""

        def code(y: Any, whole: bool = True) -> str:
            return self.code(y, bound, whole)

        if not isinstance(x, Node):
            text = self.bundle.literal(Real(x))
            return text if whole else re.sub(r"^R\((-?\d+)\)$", r"(\1)", text)
        match x.form:
            case "symbol", name, *_:
                return bound.get(x) or variable(name)
            case "defined", *_ if bound or type(x) is not Formula:
                return code(unfolded(x), whole)
            case "defined", *_:
                return self.abbreviated(x, code(unfolded(x)))
            case "apply", head, *args if type(x) is Formula and variable(head.name) in self.symbols:
                return f"term({', '.join([variable(head.name), *(code(a, False) for a in args)])})"
            case op, a, b if op in _INFIX:
                return f"({code(a, not isinstance(b, Node))} {_INFIX[op]} {code(b, False)})"
            case op, *args if op in _FUNCTIONS:
                call = f"{_FUNCTIONS[op]}({', '.join(map(code, args))})"
                return f"R({call})" if op in ("ceil", "floor") else f"({call})"
            case "if", condition, a, b:
                return f"({code(a)} if {code(condition)} else {code(b)})"
            case "and" | "or", *parts:
                return f"({f' {x.op} '.join(map(code, parts)) or x.op == 'and'})"
            case "not", a:
                return f"(not {code(a)})"
            case "implies", a, b:
                return f"(not {code(a)} or {code(b)})"
            case "iff", a, b:
                return f"(bool({code(a)}) == bool({code(b)}))"
            case op, _, body, *_ if op in _GATHERED:
                loop, inner = self.loop(x, bound)
                return _GATHERED[op] % f"{self.code(body, inner)} {loop}"
        raise Unavailable(f"${tex(x)}$ in its formula has no stand-alone form")

    def abbreviated(self, x: Node, code: str) -> str:
        if code not in self.abbreviations:
            words = unicodedata.normalize("NFKC", tex(x).replace("-", " minus "))
            name = "_".join(re.findall(r"[A-Za-z0-9]+", re.sub(r"\\math\w+", "", words)))
            name = self.fresh(variable(name if name.isidentifier() else f"x_{name}"), {})
            self.abbreviations[code] = name
            self.say(f"{name} = {code}")
        return self.abbreviations[code]
