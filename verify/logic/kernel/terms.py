"""The syntax of statements: sorts, free variables and substitution. The kernel trusts this file.

Besides arithmetic, relations and connectives, a node is one of these:

    symbol(name, TeX, sort)      a variable; a fourth argument is its ``Kind``
    apply(family, *arguments)    a member of an indexed family, such as θ(t, s, a)
    defined(definition, *args)   a name for the definition's body at these arguments
    if(condition, a, b)
    entry(vector, i)
    BINDER(variable, body, *ends)   the variable is bound in the body, and not in the ends

A recursion binds two variables, so it is two binders: recursion(k, step(x, next), start, n).
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, Literal, ParamSpec, TypeAlias, TypeVar

from verify.arithmetic import Comparison, InputError, Real
from verify.arithmetic.formula import Formula, Node, Proposition, Relation
from verify.logic.printing.lettering import spelt

Sort: TypeAlias = Literal["integer", "real", "vector", "truth", "step"]
Term: TypeAlias = Node | Real | Fraction | int
T = TypeVar("T")
Takes = ParamSpec("Takes")
Gives = TypeVar("Gives")

RELATIONS = ("<", "≤", ">", "≥", "=", "≠")
CONNECTIVES = ("and", "or", "not", "implies", "iff")
BINDERS = (
    *("forall", "exists", "some", "first", "sum", "greatest"),
    *("supremum", "vector", "recursion", "step"),
)
_INTEGRAL = ("+", "-", "*", "neg", "abs", "max", "min")
SCALAR = (*_INTEGRAL, "/", "**", "exp", "expm1", "log", "log1p", "floor", "ceil")


@dataclass(frozen=True, eq=False)
class Kind:
    """What some variables range over, such as the states or the policies. Call it to make one.

    A statement or a quantifier adds the ``condition`` for each such variable; the kernel sees only
    that. A vector's ``space`` is the kind of its indices. ``draws`` gives a strategy for values,
    from the instance's earlier symbols.
    """

    sort: Sort
    condition: Callable[[Any], Any] | None = None
    space: Any = None
    draws: Callable[..., Any] | None = None

    def __call__(self, name: str, tex: str = "") -> Any:
        return variable(name, tex or spelt(name), self.sort, self)


def kind_of(x: Any) -> Any:
    """The kind of a variable, if it has one."""
    return x.args[3] if isinstance(x, Node) and x.op == "symbol" and x.args[3:] else None


def _entrywise(op: str, reflected: bool = False) -> Callable[..., Vector]:
    def method(*operands: Term) -> Vector:
        space = space_of(*operands)
        i = fresh(space.index if space else variable("i", "i", "integer"), free_in(operands))
        terms = [x(i) if isinstance(x, Vector) else x for x in operands]
        return Vector("vector", i, Formula(op, *(terms[::-1] if reflected else terms)))

    return method


def _compared(relation: str) -> Callable[[Vector, Any], Proposition]:
    def method(a: Vector, b: Term) -> Proposition:
        if space := space_of(a, b):
            return space.relation(a, relation, b)
        if relation != "=":
            raise InputError("only the vectors of a Space have an order; compare their entries")
        return Relation(a, "=", b)

    return method


class Vector(Node):
    """A real sequence taken whole, so that a function may depend on it. ``x(i)`` is an entry.

    Arithmetic is entry by entry, and a number stands for a constant vector.
    """

    __slots__ = ()

    def __call__(self, i: Term, *more: Term) -> Formula:
        if more and not getattr(space_of(self), "at", None):
            raise InputError(f"this vector takes one index, and not {1 + len(more)}")
        return build("entry", self, space_of(self).at(i, *more) if more else i)

    __add__, __radd__ = _entrywise("+"), _entrywise("+", True)
    __sub__, __rsub__ = _entrywise("-"), _entrywise("-", True)
    __mul__, __rmul__ = _entrywise("*"), _entrywise("*", True)
    __truediv__, __neg__, __abs__ = _entrywise("/"), _entrywise("neg"), _entrywise("abs")
    __lt__, __le__, __gt__, __ge__ = _compared("<"), _compared("≤"), _compared(">"), _compared("≥")
    __eq__ = _compared("=")  # type: ignore[assignment]
    __hash__ = Node.__hash__


def space_of(*terms: Any) -> Any:
    """The space that the vectors among these terms lie in, if any says."""
    found = {_space(x) for x in terms if isinstance(x, Vector)} - {None}
    if len(found) > 1:
        names = " and ".join(sorted(space.name for space in found))
        raise InputError(f"vectors over {names} cannot be combined")
    return next(iter(found), None)


def _space(x: Node) -> Any:
    match x.form:
        case "vector", i, _:
            return kind_of(i)
        case "apply", family, *_:
            return family.space
        case "defined", definition, *_:
            return _space(definition.body)
        case ("some" | "step", inner, _) | ("recursion", _, inner, _, _):
            return _space(inner)
    return kind_of(x) and kind_of(x).space


@dataclass(frozen=True, eq=False)
class Family(Generic[Takes, Gives]):
    """A function about which only hypotheses say anything.

    In ``tex``, #1 and #2 stand for its arguments. A ``fixed`` family belongs to a model, and has
    one meaning. Any other is a variable: a theorem holds whatever takes its place.
    """

    name: str
    tex: str | Callable[..., str]
    takes: tuple[Sort, ...]
    gives: Sort = "real"
    fixed: bool = False
    space: Any = None
    """The space of the vectors that it gives."""

    def __call__(self, *args: Takes.args, **named: Takes.kwargs) -> Gives:
        _require(self.name, [] if named else args, self.takes)
        return _CLASSES[self.gives]("apply", self, *args)


@dataclass(frozen=True, eq=False)
class Definition(Generic[Takes, Gives]):
    """A name for a formula. The body exists before the name does, so none is circular.

    An ``opaque`` one is a mere symbol to the solver, until a line cites it.
    """

    name: str
    tex: str | Callable[..., str]
    parameters: tuple[Node, ...]
    body: Term
    opaque: bool = False

    def __call__(self, *args: Takes.args, **named: Takes.kwargs) -> Gives:
        _require(self.name, [] if named else args, [sort(x) for x in self.parameters])
        return _CLASSES[sort(self.body)]("defined", self, *args)

    @functools.cached_property
    def free(self) -> frozenset[Any]:
        return free(self.body) - set(self.parameters)

    def at(self, args: Iterable[Term]) -> Any:
        return substitute(self.body, dict(zip(self.parameters, args, strict=True)))


_CLASSES: dict[Sort, Any] = {
    "integer": Formula,
    "real": Formula,
    "vector": Vector,
    "truth": Proposition,
}


def variable(name: str, shown: str, of: Sort, kind: Kind | None = None) -> Any:
    return _CLASSES[of]("symbol", name, shown, of, *filter(None, [kind]))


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
    like = args[0] if op == "some" else args[1].args[0] if op == "recursion" else None
    return (Vector if op == "vector" or isinstance(like, Vector) else Formula)(op, *args)


def remembered(compute: Callable[[Any], T]) -> Callable[[Any], T]:
    """Keep the answer with the node, for as long as the node lives."""

    @functools.wraps(compute)
    def recall(x: Any) -> T:
        if not isinstance(x, Node):
            return compute(x)
        try:
            return x.known[compute]
        except KeyError:
            pass
        return x.known.setdefault(compute, compute(x))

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


def opened(x: Any) -> Any:
    """A name that is not opaque, or an entry of such a name, with the body in the name's place."""
    if isinstance(x, Node) and x.op == "entry" and (whole := opened(x.args[0])) is not x.args[0]:
        return build("entry", whole, x.args[1])
    return unfolded(x) if isinstance(x, Node) and x.op == "defined" and not x.args[0].opaque else x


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
    elif op == "step":
        takes, gives = [sort(args[0])] * 2, "step"
    elif op == "recursion" and sort(args[1]) == "step" and sort(args[1].args[0]) != "truth":
        takes = ["integer", "step", gives := sort(args[1].args[0]), "integer"]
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
    "supremum": (["integer", "real"], "real"),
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
        x = variable(x.args[0] + "′", f"{{{x.args[1]}}}'", sort(x), kind_of(x))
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


def contains(x: Any, op: str) -> bool:
    """Whether the operation occurs in a formula, within definitions too."""
    return op in _operations(x)


@remembered
def _operations(x: Any) -> frozenset[str]:
    if not isinstance(x, Node):
        return frozenset()
    body = [x.args[0].body] if x.op == "defined" else []
    return frozenset([x.op]).union(*map(_operations, [*parts(x), *body]))


def walk(x: Any) -> Iterator[Node]:
    """Every node of a formula as it is written, each before those beneath it."""
    if isinstance(x, Node):
        yield x
        for part in parts(x):
            yield from walk(part)
