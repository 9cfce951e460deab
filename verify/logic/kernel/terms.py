"""The syntax of statements: sorts, free variables and substitution. The kernel trusts this file.

Besides arithmetic, relations and connectives, a node is one of these:

    symbol(name, TeX, sort)      a variable
    apply(family, *arguments)    a member of an indexed family, such as θ(t, s, a)
    defined(definition, *args)   a name for the definition's body at these arguments
    if(condition, a, b)
    entry(vector, i)
    BINDER(variable, body, *ends)   the variable is bound in the body, and not in the ends
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias, TypeVar

from verify.arithmetic import Comparison, InputError, Real
from verify.arithmetic.formula import Formula, Node, Proposition, Relation

Sort: TypeAlias = Literal["integer", "real", "vector", "truth"]
Term: TypeAlias = Node | Real | Fraction | int
T = TypeVar("T")

RELATIONS = ("<", "≤", ">", "≥", "=", "≠")
CONNECTIVES = ("and", "or", "not", "implies", "iff")
BINDERS = ("forall", "exists", "some", "first", "sum", "greatest", "vector")
_INTEGRAL = ("+", "-", "*", "neg", "abs", "max", "min")
SCALAR = (*_INTEGRAL, "/", "**", "exp", "expm1", "log", "log1p", "floor", "ceil")


class Vector(Node):
    """A real sequence taken whole, so that a function may depend on it. ``x(i)`` is an entry."""

    __slots__ = ()
    __hash__ = Node.__hash__

    def __call__(self, i: Term) -> Any:
        return build("entry", self, i)

    def __eq__(self, other: Any) -> Any:
        return Relation(self, "=", other)

    def __add__(self, other: Vector) -> Vector:
        return _entrywise(lambda i: self(i) + other(i), self, other)

    def __sub__(self, other: Vector) -> Vector:
        return _entrywise(lambda i: self(i) - other(i), self, other)

    def __rmul__(self, factor: Term) -> Vector:
        return _entrywise(lambda i: factor * self(i), self, factor)


def _entrywise(entry: Callable[[Formula], Term], *operands: Term) -> Vector:
    i = fresh(variable("i", "i", "integer"), free_in(operands))
    return Vector("vector", i, entry(i))


@dataclass(frozen=True, eq=False)
class Family:
    """A function about which only hypotheses and axioms say anything.

    In ``tex``, #1 and #2 stand for its arguments. A ``fixed`` family belongs to a model, and has
    one meaning. Any other is a variable: a theorem holds whatever takes its place.
    """

    name: str
    tex: str | Callable[..., str]
    takes: tuple[Sort, ...]
    gives: Sort = "real"
    fixed: bool = False

    def __call__(self, *args: Term) -> Any:
        _require(self.name, args, self.takes)
        return _KINDS[self.gives]("apply", self, *args)


@dataclass(frozen=True, eq=False)
class Definition:
    """A name for a formula. The body exists before the name does, so none is circular.

    An ``opaque`` one is a mere symbol to the solver, until a line cites it.
    """

    name: str
    tex: str | Callable[..., str]
    parameters: tuple[Node, ...]
    body: Term
    opaque: bool = False

    def __call__(self, *args: Term) -> Any:
        _require(self.name, args, [sort(x) for x in self.parameters])
        return _KINDS[sort(self.body)]("defined", self, *args)

    @functools.cached_property
    def free(self) -> frozenset[Any]:
        return free(self.body) - set(self.parameters)

    def at(self, args: Iterable[Term]) -> Any:
        return substitute(self.body, dict(zip(self.parameters, args, strict=True)))


_KINDS: dict[Sort, Any] = {
    "integer": Formula,
    "real": Formula,
    "vector": Vector,
    "truth": Proposition,
}


def variable(name: str, shown: str, of: Sort) -> Any:
    return _KINDS[of]("symbol", name, shown, of)


def build(op: str, *args: Any) -> Any:
    """The node of the right class. An entry of a vector that is written out is taken at once."""
    if op in RELATIONS:
        return Relation(args[0], op, args[1])
    if op in ("apply", "defined"):
        return args[0](*args[1:])
    if op in (*CONNECTIVES, "forall", "exists"):
        return Proposition(op, *args)
    if op == "entry" and args[0].op == "vector":
        return substitute(args[0].args[1], {args[0].args[0]: args[1]})
    whole = op == "vector" or (op == "some" and sort(args[0]) == "vector")
    return (Vector if whole else Formula)(op, *args)


def remembered(compute: Callable[[Any], T]) -> Callable[[Any], T]:
    """Keep the answer with the node, for as long as the node lives."""

    @functools.wraps(compute)
    def recall(x: Any) -> T:
        if not isinstance(x, Node):
            return compute(x)
        if compute not in x.known:
            x.known[compute] = compute(x)
        return x.known[compute]

    return recall


def exact(x: Any) -> Fraction:
    """A leaf of a formula as a fraction."""
    if type(x) is int or type(x) is Fraction:
        return Fraction(x)
    if not isinstance(x, int | Fraction | Real) or isinstance(x, bool) or not Real(x).is_rational:
        raise InputError(
            f"{x} is not an exact number: use R(1, 3), and write log(3) inside the statement"
        )
    return Real(x).fraction()


def proposition(x: Any) -> Proposition:
    """``x`` as a proposition. A list, such as ``chain`` gives, says that all its items hold."""
    if isinstance(x, list | tuple):
        x = Proposition("and", *map(proposition, x)) if len(x) != 1 else proposition(x[0])
    elif isinstance(x, Comparison):
        x = Relation(x.lhs, x.relation, x.rhs)
    if not isinstance(x, Proposition) or sort(x) != "truth":
        raise InputError(f"a {type(x).__name__} stands where a proposition must")
    return x


def parts(x: Term) -> tuple[Any, ...]:
    """The formulas directly beneath a node. A binder's first is its variable."""
    if not isinstance(x, Node) or x.op == "symbol":
        return ()
    return x.args[1:] if x.op in ("apply", "defined") else x.args


def unfolded(x: Term) -> Any:
    """The body that a defined name stands for."""
    return _unfolded(x) if isinstance(x, Node) and x.op == "defined" else x


@remembered
def _unfolded(x: Node) -> Any:
    return x.args[0].at(x.args[1:])


def _require(name: str, args: Iterable[Any], sorts: Iterable[Sort]) -> None:
    found, wanted = [sort(x) for x in args], list(sorts)
    fits = [a == b or (a, b) == ("integer", "real") for a, b in zip(found, wanted)]
    if len(found) != len(wanted) or not all(fits):
        raise InputError(f"{name} takes ({', '.join(wanted)}), not ({', '.join(found)})")


@remembered
def sort(x: Any) -> Sort:
    """The sort of a formula, all of which is checked to be well formed."""
    if not isinstance(x, Node):
        return "integer" if type(x) is int or exact(x).denominator == 1 else "real"
    op, args = x.op, x.args
    if op == "symbol":
        return args[2]
    if op in ("apply", "defined"):
        args[0](*args[1:])
        return args[0].gives if op == "apply" else sort(args[0].body)
    if op in BINDERS and getattr(args[0], "op", "") != "symbol":
        raise InputError(f"{op} binds a variable, and no constant or formula")
    integral = all(sort(a) in ("integer", "truth") for a in args)
    takes: list[Sort] = ["real"] * len(args)
    gives: Sort = "integer" if integral and op in (*_INTEGRAL, "if") else "real"
    if op in CONNECTIVES:
        takes, gives = ["truth"] * len(args), "truth"
    elif op in RELATIONS:
        takes, gives = ["vector"] * 2 if op == "=" and sort(args[0]) == "vector" else takes, "truth"
    elif op in ("forall", "exists", "some"):
        takes, gives = [sort(args[0]), "truth"], sort(args[0]) if op == "some" else "truth"
    elif op in _SIGNATURES:
        takes, gives = _SIGNATURES[op][0], _SIGNATURES[op][1] or gives
    elif op not in SCALAR:
        raise InputError(f"a statement cannot use {op}")
    _require(op, args, takes)
    return gives


_SIGNATURES: dict[str, tuple[list[Sort], Sort | None]] = {
    "first": (["integer", "truth"], "integer"),
    "sum": (["integer", "real", "integer", "integer"], "real"),
    "greatest": (["integer", "real", "integer", "integer"], "real"),
    "vector": (["integer", "real"], "vector"),
    "entry": (["vector", "integer"], "real"),
    "if": (["truth", "real", "real"], None),
    "floor": (["real"], "integer"),
    "ceil": (["real"], "integer"),
}


@remembered
def free(x: Any) -> frozenset[Any]:
    """The variables and the unfixed families that occur free, within definitions too."""
    if not isinstance(x, Node):
        return frozenset()
    if x.op == "symbol":
        return frozenset([x])
    if x.op in BINDERS:
        return (free(x.args[1]) - {x.args[0]}) | free_in(x.args[2:])
    own = x.args[0].free if x.op == "defined" else frozenset()
    if x.op == "apply" and not x.args[0].fixed:
        own = frozenset([x.args[0]])
    return own | free_in(parts(x))


def free_in(formulas: Iterable[Any]) -> frozenset[Any]:
    return frozenset().union(*map(free, formulas))


def fresh(x: Node, taken: frozenset[Any]) -> Any:
    """``x``, primed until it is none of ``taken``."""
    while x in taken:
        x = variable(x.args[0] + "′", f"{{{x.args[1]}}}'", sort(x))
    return x


def substitute(x: Any, values: Mapping[Any, Any]) -> Any:
    """Put terms for variables, and definitions for families, all at once and with no capture."""
    for old, new in values.items():
        if isinstance(old, Family):
            _require(old.name, [new.body], [old.gives])
        else:
            _require(old.args[0], [new], [sort(old)])
    return _substituted(x, {old: new for old, new in values.items() if new is not old}, {})


def _substituted(x: Any, values: Mapping[Any, Any], done: dict[Node, Any]) -> Any:
    if free(x).isdisjoint(values):
        return x
    if x.op == "symbol":
        return values[x]
    if x in done:
        return done[x]
    if x.op == "defined" and not x.args[0].free.isdisjoint(values):
        new = _substituted(unfolded(x), values, done)
    elif x.op in BINDERS:
        bound, body, *ends = x.args
        inner = {k: v for k, v in values.items() if k is not bound and k in free(body)}
        entering = [v.free if isinstance(v, Definition) else free(v) for v in inner.values()]
        if any(bound in names for names in entering):
            inner[bound] = fresh(bound, free(body).union(*entering))
        ends = [_substituted(end, values, done) for end in ends]
        new = build(x.op, inner.get(bound, bound), _substituted(body, inner, {}), *ends)
    else:
        args = [_substituted(part, values, done) for part in parts(x)]
        head = x.args[:1] if x.op in ("apply", "defined") else ()
        replaced = x.op == "apply" and x.args[0] in values
        new = values[x.args[0]].at(args) if replaced else build(x.op, *head, *args)
    done[x] = new
    return new


def walk(x: Any) -> Iterator[Node]:
    """Every node of a formula as it is written, each before those beneath it."""
    if isinstance(x, Node):
        yield x
        for part in parts(x):
            yield from walk(part)
