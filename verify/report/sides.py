"""The two sides of a failed comparison as mathematics: from a formula, or from a Python body."""

import ast
import contextlib
import inspect
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from verify.arithmetic import InputError, Real, Undecided, convert, precision
from verify.arithmetic.formula import Formula, Node, Relation
from verify.arithmetic.rounding import assignments
from verify.claims import Claim
from verify.claims.proving.formula_test import FormulaTest, parts_of, valuation_of
from verify.claims.results import Case
from verify.claims.source import definition
from verify.logic.anchored import plain
from verify.logic.evaluation import Valuation
from verify.logic.printing.clashes import nodes
from verify.logic.printing.lettering import is_letter, spelt
from verify.logic.printing.tex import symbol, tex
from verify.logic.printing.wording import written_in
from verify.logic.truth import Check

_DIGITS = 60
STATES = r"|\mathcal{S}|"
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_FUNCTIONS = {"plus": "+", "minus": "-", "scaled": "*"} | {x: x for x in ("exp", "log", "abs")}
_NOTATION = {
    ("sqrt", 1): r"\sqrt{%s}",
    ("norm", 1): r"\|%s\|_2",
    ("norm", 2): r"\|%s\|_{%s}",
    ("dot", 2): r"\langle %s, %s\rangle",
    ("kl", 2): r"\mathrm{KL}(%s \| %s)",
    ("maximum", 1): r"\max(%s)",
    ("minimum", 1): r"\min(%s)",
}


def of_formula(
    test: FormulaTest, symbols: Mapping[str, Any], constants: Mapping[str, Any], case: Case
) -> tuple[list[str], dict[str, str]]:
    """The sides, if they are found, and the value of each constant that the statement names.

    The statement is evaluated once more. Each name is in TeX, between dollars.
    """
    statement, sides, quantities = test.lemma.stated(constants), list[str](), dict[str, str]()
    with precision(_DIGITS):
        given = valuation_of(statement, test.bind, convert({**symbols, **constants}, Real))
        valuation = _Traced(given.model, given.values)
        valuation.also_at, valuation.sides = given.also_at, {}
        for part in (x for label, x in parts_of(statement) if label == case.label):
            with contextlib.suppress(Undecided, InputError):
                if false := next(([c] for c, _ in valuation.checks(part) if c.fails), None):
                    sides = valuation.sides.get(false[0], [])
                    break
        for x in filter(_is_quantity, nodes(written_in(statement))):
            with contextlib.suppress(Undecided, InputError):
                quantities[f"${tex(x)}$"] = Real(plain(valuation.value(x))).text()
    return sides, quantities


class _Traced(Valuation):
    """It remembers the ``sides`` of each false comparison. A number has no name."""

    sides: dict[Any, list[str]]

    def checks(self, x: Node, true: bool = True, place: str = "") -> Iterator[Check]:
        for made, at in super().checks(x, true, place):
            if isinstance(x, Relation) and made.fails:
                names = [f"${tex(side)}$" * isinstance(side, Node) for side in x.args]
                own = [Real(plain(self.value(side))).text() for side in x.args]
                # Python turns a comparison round when an integer stands on its left.
                for step in -1, 1:
                    if own[::step] == [made.lhs.text(), made.rhs.text()]:
                        self.sides[made] = names[::step]
            yield made, at


def _is_quantity(x: Node) -> bool:
    """Whether it is a constant, or a name for a formula that takes no argument."""
    is_name = x.op == "apply" or (x.op == "defined" and isinstance(x.args[0].body, Node))
    return type(x) is Formula and is_name and not x.args[1:]


class SourceSides:
    """Reads the source of sides. ``read`` gathers the variables that it has met."""

    def __init__(self, claim: Claim, case: Case) -> None:
        body = inspect.unwrap(claim.conclusions)
        tree = definition(body) if inspect.isfunction(body) else None
        self._text, self._assigned = (ast.unparse(tree), assignments(tree)) if tree else ("", {})
        formulas = " ".join(claim.text.split("$")[1::2])
        self._letters = set(re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", formulas))
        self._given, self.read = {*case.instance, *case.constants}, set[str]()
        self.symbols = {"S": STATES} if re.search(r"\|(\\mathcal.)?S}?\|", claim.text) else {}

    def name(self, source: str) -> str:
        """A formula between dollars; failing that, the words of a lone variable or function.

        Any other side has no name that a reader of the paper would know.
        """
        before = set(self.read)
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            term = self._term(ast.parse(source, mode="eval").body, source in self._text)
            return f"${tex(term)}$" if isinstance(term, Formula) else ""
        self.read = before
        word = re.fullmatch(r"_?([a-z]\w{2,})(\([^()]*\))?", source)
        return f"the {word[1].replace('_', ' ')}" if word else ""

    def _term(self, node: ast.AST, in_body: bool) -> Any:
        def term(x: ast.AST) -> Any:
            return self._term(x, in_body)

        def index(x: ast.AST) -> str:
            return spelt(x.id) if isinstance(x, ast.Name) else tex(term(x))

        match node:
            case ast.Constant(int(number)):
                return number
            case ast.Constant("inf"):
                return _shown(r"\infty")
            case ast.Name(name) if is_letter(spelt(name)) and "mathrm" not in spelt(name):
                if name in self._given or spelt(name) in self._letters:
                    self.read.add(name)
                    return symbol(name, self.symbols.get(name, ""))
            case ast.UnaryOp(ast.USub(), a):
                return Formula("neg", term(a))
            case ast.BinOp(a, op, b) if type(op) in _OPERATORS:
                return Formula(_OPERATORS[type(op)], term(a), term(b))
            case ast.Subscript(ast.Subscript(whole, s), a):
                return _shown(f"{tex(term(whole))}({index(s)}, {index(a)})")
            case ast.Subscript(whole, s):
                return _shown(f"{tex(term(whole))}({index(s)})")
            case ast.Attribute(ast.Name(M), "gamma" | "mu" | "r" | "P" | "q" | "S" as part) if (
                M in self._given
            ):
                return _shown(STATES if part == "S" else spelt(part + f"_{M}" * (M != "M")))
            case ast.Attribute(whole, "V" | "Q" | "A" | "d" as part):
                match self._assigned.get(ast.unparse(whole), whole) if in_body else whole:
                    case ast.Call(ast.Attribute(ast.Name(M), "evaluate"), [pi]):
                        return _shown(f"{spelt(part + f'_{M}' * (M != 'M'))}^{{{tex(term(pi))}}}")
                    case ast.Call(ast.Name("optimal"), [ast.Name("M")]):
                        return _shown(rf"{part}^\star")
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name(), name), args, []):
                if name in ("R", "Fraction") and all(type(x) is ast.Constant for x in args):
                    return Fraction("/".join(str(ast.literal_eval(x)) for x in args))
                if name in _FUNCTIONS and len(args) < 3:
                    return Formula(_FUNCTIONS[name], *map(term, args))
                if template := _NOTATION.get((name, len(args))):
                    return _shown(template % tuple(tex(term(x)) for x in args))
        if isinstance(node, ast.Name) and in_body and node.id in self._assigned:
            return term(self._assigned[node.id])
        raise ValueError("it is no formula")


def _shown(text: str) -> Formula:
    return symbol(text, text)
