"""Formulas in Coq's syntax, in the words of ``prelude/Language.v``.

Substitution commutes with this translation, up to Coq's own unfolding. So a proof needs no step for
it, nor for a definition.
"""

import functools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from importlib import resources
from typing import Any

from verify.arithmetic.formula import Node
from verify.logic.kernel.interpretation import Translated
from verify.logic.kernel.terms import (
    RELATIONS,
    Definition,
    Family,
    Sort,
    exact,
    free_in,
    parts,
    remembered,
    sort,
)

TYPES = {"integer": "int", "real": "R", "vector": "vector", "truth": "Prop"}
ANY = {"integer": "0%I", "real": "0", "vector": "(fun _ : int => 0)", "truth": "True"}
"""A value of each sort."""

INVERSE: Family[Any, Any] = Family("Rinv", "", ("real",), fixed=True)
POWER: Family[Any, Any] = Family("pow", "", ("real", "integer"), fixed=True)
"""A power whose exponent is a numeral, which Coq unfolds to a product."""
NUMBER: Family[Any, Any] = Family("vector_number vectors", "", ("vector",), fixed=True)
"""The place of a vector among those of a goal."""

# Coq's levels: an operand in need of no brackets has a level up to the one given for it.
_ATOM, _APPLIED, _LOOSEST = 0, 10, 200
_INFIX = {
    "**": ("**", 30, 10, 10),
    "*": ("*", 40, 40, 30),
    "/": ("/", 40, 40, 30),
    "+": ("+", 50, 50, 40),
    "-": ("-", 50, 50, 40),
    **{op: (op.replace("≠", "<>"), 70, 50, 50) for op in RELATIONS},
    "and": ("/\\", 80, 75, 75),
    "or": ("\\/", 85, 75, 75),
    "iff": ("<->", 95, 85, 85),
    "implies": ("->", 99, 85, 99),
}
_OF_REALS = {"abs": "Rabs", "max": "Rmax", "min": "Rmin", "if": "cases", "log": "ln"}
_OF_INTEGERS = {"abs": "int_abs", "max": "int_max", "min": "int_min", "if": "int_cases"}
_WHOLE = "symbol", "apply", "defined", "some", "first", "recursion", "floor", "ceil"
"""What gives an integer that Coq must be told to take as a real."""
_ORDERS = dict(zip("<≤>≥=", ["all_below", "all_at_most", "all_above", "all_at_least", "all_equal"]))
_TAKEN = """as at by cofix else end exists exists2 fix for forall fun if IF in let match mod return
then using where with Prop Set SProp Type Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter
Theorem Variable Variables Admitted admit Abort Conjecture Axioms Parameters Hypotheses Eval Inline
True False true false nil cons conj proj1 proj2 ex_intro eq_refl iff_refl Logic R Rabs Rmax Rmin
Rinv pow exp ln IZR_lt vectors vector list tt Statements model"""


def prelude() -> dict[str, str]:
    """The files that every project begins with."""
    folder = resources.files("verify.coq") / "prelude"
    names = "Language.v", "Rules.v", "Certificates.v"
    return {name: (folder / name).read_text("utf-8") for name in names}


@functools.cache
def _reserved() -> frozenset[str]:
    text = re.sub(r"(?s)Module Checker.*End Checker", "", "".join(prelude().values()))
    declared = r"(?:Definition|Fixpoint|Lemma|Theorem|Inductive|Record|Ltac) (\w+)|[|=] ([A-Z]\w+)"
    return frozenset([*_TAKEN.split(), "real", *map("".join, re.findall(declared, text))])


def comment(text: str) -> str:
    """Any text as a comment, which it can neither end nor leave open."""
    plain = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return "(* " + plain.replace("*", "∗").replace('"', "”") + " *)"


def listed(items: Iterable[str]) -> str:
    return f"({' :: '.join([*items, 'nil'])})"


def _identifier(name: str) -> str:
    def letter(c: str) -> str:
        greek = re.fullmatch(r"GREEK (\w+) LETTER (\w+)", unicodedata.name(c, ""))
        return c if not greek else greek[2].lower() if greek[1] == "SMALL" else greek[2].title()

    spelt = "".join(map(letter, name)).replace("′", "'")
    word = re.sub(r"[^A-Za-z0-9']+", "_", spelt).strip("_")[:60]
    return word if word[:1].isalpha() else f"x{word}"


class Names:
    """One identifier for each thing, as near to its own name as Coq allows."""

    def __init__(self) -> None:
        self._given: dict[Any, str] = {}
        self._taken = set(_reserved())
        self._counts: dict[str, int] = {}

    def new(self, wish: str) -> str:
        name = stem = _identifier(wish)
        while name in self._taken:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem}_{self._counts[stem]}"
        self._taken.add(name)
        return name

    def __call__(self, x: Node | Family | Definition) -> str:
        if x not in self._given:
            self._given[x] = self.new(_own_name(x))
        return self._given[x]

    def ordered(self, symbols: Iterable[Any]) -> list[Any]:
        """Symbols in the order in which they are passed."""
        return sorted(sorted(symbols, key=lambda x: (_own_name(x), type_of(x))), key=self)


def _own_name(x: Node | Family | Definition) -> str:
    """What a lambda defines is called by its TeX, and an order of vectors by a word."""
    if isinstance(x, Node):
        return x.args[0]
    return x.tex if x.name == "<lambda>" and isinstance(x.tex, str) else _ORDERS.get(x.name, x.name)


def type_of(x: Node | Family) -> str:
    sorts = [*x.takes, x.gives] if isinstance(x, Family) else [sort(x)]
    return " -> ".join(TYPES[each] for each in sorts)


@remembered
def constants(x: Any) -> frozenset[Family]:
    """The symbols of a model that occur in a formula, within definitions too."""
    if not isinstance(x, Node):
        return frozenset()
    found = frozenset().union(*map(constants, parts(x)))
    if x.op == "defined":
        return found | constants(x.args[0].body)
    own = x.op == "apply" and x.args[0].fixed and x.args[0] not in (INVERSE, POWER, NUMBER)
    return found | {x.args[0]} if own else found


def symbols(*formulas: Any) -> frozenset[Any]:
    """All that formulas depend on: variables, families and the constants of a model."""
    return free_in(formulas).union(*map(constants, formulas))


def operand_sorts(x: Node, wanted: Sort) -> Sequence[Sort]:
    """The sorts at which the parts of ``x`` are read, where ``x`` is read at the ``wanted`` one."""
    match x.form:
        case "apply", family, *_:
            return family.takes
        case "defined", name, *_:
            return [sort(each) for each in name.parameters]
        case "forall" | "exists" | "some" | "first", i, _:
            return sort(i), "truth"
        case "step", i, _:
            return sort(i), sort(i)
        case "recursion", *_:
            return "integer", "step", sort(x), "integer"
        case "sum" | "greatest" | "supremum" | "vector", *_:
            return ("integer", "real", "integer", "integer")[: len(x.args)]  # type: ignore[return-value]
        case "entry", *_:
            return "vector", "integer"
        case "if", *_:
            return "truth", wanted, wanted
    if x.op in (*RELATIONS, "floor", "ceil"):
        wanted = "vector" if sort(x.args[0]) == "vector" else "real"
    return [wanted] * len(x.args)


class Printer:
    """Writes formulas, and collects the ``definitions`` that they need and that are not ``known``.

    What is written for a ``reader`` stands in a section, which holds the model's constants. Else
    each definition is passed its own.
    """

    def __init__(self, names: Names, known: set[Definition], *, reader: bool = False) -> None:
        self.names, self.definitions = names, list[str]()
        self._known, self._reader = known, reader
        self._written: dict[tuple[Node, Sort], tuple[str, int]] = {}

    def __call__(self, x: Any, wanted: Sort = "truth", level: int = _LOOSEST) -> str:
        if not isinstance(x, Node):
            text, own = _numeral(x, wanted)
        elif found := self._written.get((x, wanted)):
            text, own = found
        else:
            text, own = self._written[x, wanted] = self._node(x, wanted)
        return text if own <= level else f"({text})"

    def argument(self, x: Any, wanted: Sort | None = None) -> str:
        """An integer is read as a real, unless it is wanted as it is."""
        return self(x, wanted or ("real" if sort(x) == "integer" else sort(x)), _ATOM)

    def binders(self, variables: Iterable[Any]) -> str:
        return "".join(f" ({self.names(x)} : {type_of(x)})" for x in variables)

    def function(self, variables: Sequence[Node], body: Any, gives: Sort) -> str:
        if not variables:
            return self.argument(body, gives)
        return f"(fun{self.binders(variables)} => {self(body, gives)})"

    def closed(self, variables: Iterable[Any], body: str) -> str:
        return f"forall{binders},\n  {body}" if (binders := self.binders(variables)) else body

    def _node(self, x: Node, wanted: Sort) -> tuple[str, int]:
        if x.op in _WHOLE and wanted == "real" and sort(x) == "integer":
            if self._reader:
                return self._node(x, "integer")
            return f"real {self.argument(x, 'integer')}", _APPLIED
        sorts = operand_sorts(x, wanted) if x.op != "symbol" else ()
        operands = list(zip(parts(x), sorts))
        match x.form:
            case "symbol", *_:
                return self.names(x), _ATOM
            case "+" | "-" | "*" | "neg", *_ if wanted == "integer":
                return f"({self._integral(x, _LOOSEST)})%I", _ATOM
            case "neg", a:
                return f"{'-' if isinstance(a, Node) else 'Ropp'} {self.argument(a)}", 35
            case "not", a:
                return f"~ {self(a, 'truth', _APPLIED)}", 75
            case ("and" | "or",):
                return str(x.op == "and"), _ATOM
            case "and" | "or" | "max" | "min", a:
                return self(a, wanted, _APPLIED), _APPLIED
            case "max" | "min", *others, last if len(others) > 1:
                return self._node(type(x)(x.op, type(x)(x.op, *others), last), wanted)
            case "expm1", a:
                return f"exp {self.argument(a)} - 1", 50
            case "log1p", a:
                return f"ln (1 + {self.argument(a)})", _APPLIED
            case "forall" | "exists", i, body:
                return f"{x.op} {self.names(i)} : {type_of(i)}, {self(body)}", _LOOSEST
            case "vector", i, body:
                return self.function([i], body, "real"), _ATOM
            case "some", i, body:
                head = f"some {type_of(i)} {ANY[sort(i)]}"
                return f"{head} {self.function([i], body, 'truth')}", _APPLIED
            case "first" | "supremum" | "sum" | "greatest", i, body, *_:
                head, _ = self._applied(x.op, operands[2:])
                return f"{head} {self.function([i], body, sorts[1])}", _APPLIED
            case "recursion", k, step, *_:
                head, _ = self._applied(f"recursion {TYPES[sort(x)]}", operands[2:])
                return f"{head} {self.function([k, step.args[0]], step.args[1], sort(x))}", _APPLIED
            case "entry", v, _:
                return self._applied(self(v, "vector", _APPLIED), operands[1:])
            case "apply", family, a, n if family is POWER:
                return f"pow {self.argument(a)} {n}", _APPLIED
            case "apply", family, *_:
                own = family in (INVERSE, NUMBER)
                return self._applied(family.name if own else self.names(family), operands)
            case "defined", name, *_:
                return self._applied(self._defined(name), operands)
        if x.op not in _INFIX:
            words = _OF_INTEGERS if wanted == "integer" else _OF_REALS
            return self._applied(words.get(x.op, x.op), operands)
        sign, level, left, right = _INFIX[x.op]
        texts = [self(a, of, right if k else left) for k, (a, of) in enumerate(operands)]
        typed = x.op in "=≠" and self._reader and sort(x.args[0]) == "integer"
        return f" {sign} ".join(texts) + " :> R" * typed, level

    def _applied(self, head: str, operands: Sequence[tuple[Any, Sort]]) -> tuple[str, int]:
        text = " ".join([head, *(self.argument(*each) for each in operands)])
        return text, _APPLIED if " " in text else _ATOM

    def _integral(self, x: Any, level: int) -> str:
        """Arithmetic within the scope of the integers."""
        if not isinstance(x, Node):
            return _numeral(x, "integer")[0].removesuffix("%I")
        if x.op == "neg":
            return f"int_neg ({self._integral(x.args[0], _LOOSEST)})"
        if x.op not in ("+", "-", "*"):
            text = self(x, "integer")
            return f"({text})%R" if " " in text else text
        sign, own, left, right = _INFIX[x.op]
        text = f"{self._integral(x.args[0], left)} {sign} {self._integral(x.args[1], right)}"
        return text if own <= level else f"({text})"

    def _as_original(self, name: Definition) -> str | None:
        """A name of another model as the original at that model's values. To see that two bodies
        are alike, Coq would unfold every name in them at each of its uses."""
        if self._reader or not isinstance(name, Translated):
            return None
        original, values = name.original, name.translation.values
        model = self.names.ordered(constants(original.body))
        new = {x: values[x] for x in model if x in values}
        needed = (symbols(new[x].body) - {*new[x].parameters} if x in new else {x} for x in model)
        strays = original.free.union(*needed) - symbols(name.body)
        if strays or sort(original.body) != sort(name.body):
            return None
        given = {x: self.function(y.parameters, y.body, x.gives) for x, y in new.items()}
        texts = (given.get(x) or self.names(x) for x in model)
        head, *taken = self._defined(original).split()
        own = map(self.names, name.parameters[: len(original.parameters)])
        return " ".join([head, *texts, *taken[len(model) :], *own])

    def _defined(self, name: Definition) -> str:
        """A definition's name, with the symbols that it takes before its own parameters."""
        model = () if self._reader else self.names.ordered(constants(name.body))
        taken = [*model, *self.names.ordered(name.free)]
        if name not in self._known:
            self._known.add(name)
            gives = sort(name.body)
            head = f"{self.names(name)}{self.binders([*taken, *name.parameters])}"
            body = self._as_original(name) or self(name.body, gives)
            self.definitions.append(f"Definition {head} : {TYPES[gives]} :=\n  {body}.")
        return " ".join(map(self.names, [name, *taken]))


def _numeral(x: Any, wanted: Sort) -> tuple[str, int]:
    number = exact(x)
    if wanted == "integer":
        return f"{number}%I" if number >= 0 else f"({number})%I", _ATOM
    if number.denominator > 1:
        return f"{number.numerator} / {number.denominator}", 40
    return str(number), _ATOM if number >= 0 else 35
