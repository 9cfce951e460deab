"""The words in which a statement is written: symbols, families, quantifiers, sums, first times."""

import inspect
import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeAlias, overload

from verify.arithmetic import Comparison, InputError
from verify.arithmetic.formula import Formula, Node, Proposition, tracing
from verify.logic.kernel.terms import (
    Definition,
    Family,
    Gives,
    Sort,
    Term,
    Vector,
    build,
    free,
    fresh,
    kind_of,
    proposition,
    sort,
    substitute,
    unfolded,
    variable,
)
from verify.logic.printing.lettering import spelt

_Atom: TypeAlias = Proposition | Comparison
Clause: TypeAlias = _Atom | Sequence[_Atom | list[Any] | tuple[Any, ...]]
"""A proposition, or a list of them, which says that all hold."""
Tex: TypeAlias = str | Callable[..., str]
_Number: TypeAlias = Literal["real", "integer"]

TRUE, FALSE = Proposition("and"), Proposition("or")
_serial = itertools.count()


def real(name: str, tex: str = "") -> Formula:
    """A real variable. Unless ``tex`` says otherwise, ``c_hat_1`` shows as ĉ₁."""
    return variable(name, tex or spelt(name), "real")


def integer(name: str, tex: str = "") -> Formula:
    """An integer variable."""
    return variable(name, tex or spelt(name), "integer")


def vector(name: str, tex: str = "") -> Vector:
    """A variable for a whole vector. ``x(i)`` is an entry; vectors add, subtract and scale."""
    return variable(name, tex or spelt(name), "vector")


def sequence(name: str, tex: str = "") -> Family[[Term], Formula]:
    """A real sequence, whose terms are ``x(t)``."""
    return family(name, tex or f"{spelt(name)}{'(#1)' if '_' in spelt(name) else '_{#1}'}", 1)


@overload
def family(
    name: str, tex: Tex, takes: Literal[1], gives: _Number = ..., *, fixed: bool = ...
) -> Family[[Term], Formula]: ...
@overload
def family(
    name: str, tex: Tex, takes: Literal[2], gives: _Number = ..., *, fixed: bool = ...
) -> Family[[Term, Term], Formula]: ...
@overload
def family(
    name: str, tex: Tex, takes: Literal[3], gives: _Number = ..., *, fixed: bool = ...
) -> Family[[Term, Term, Term], Formula]: ...
@overload
def family(
    name: str,
    tex: Tex,
    takes: int | Sequence[Sort],
    gives: Sort = ...,
    *,
    fixed: bool = ...,
    space: Any = ...,
) -> Family: ...
def family(
    name: str,
    tex: Tex,
    takes: int | Sequence[Sort],
    gives: Sort = "real",
    *,
    fixed: bool = False,
    space: Any = None,
) -> Family:
    """A function of so many integers, or of the sorts listed. In ``tex``, #1 is the first.

    One that gives vectors may name their ``space``.
    """
    integers: tuple[Sort, ...] = ("integer",)
    sorts = integers * takes if isinstance(takes, int) else tuple(takes)
    return Family(name, tex, sorts, gives, fixed, space)


def constant(name: str, tex: str = "", of: Sort = "real") -> Formula:
    """A constant of a model, such as γ. No theorem may put another value in its place."""
    return Family(name, tex or spelt(name), (), of, fixed=True)()


@overload
def define(
    tex: Tex, /, *, opaque: bool = ...
) -> Callable[[Callable[[], Gives]], Definition[[], Gives]]: ...
@overload
def define(
    tex: Tex, a: Node, /, *, opaque: bool = ...
) -> Callable[[Callable[[Any], Gives]], Definition[[Term], Gives]]: ...
@overload
def define(
    tex: Tex, a: Node, b: Node, /, *, opaque: bool = ...
) -> Callable[[Callable[[Any, Any], Gives]], Definition[[Term, Term], Gives]]: ...
@overload
def define(
    tex: Tex, a: Node, b: Node, c: Node, /, *, opaque: bool = ...
) -> Callable[[Callable[[Any, Any, Any], Gives]], Definition[[Term, Term, Term], Gives]]: ...
@overload
def define(
    tex: Tex, /, *parameters: Node, opaque: bool = ...
) -> Callable[[Callable[..., Gives]], Definition[..., Gives]]: ...
def define(
    tex: Tex, *parameters: Node, opaque: bool = False
) -> Callable[[Callable[..., Any]], Definition]:
    r"""Name the formula that a function gives: ``@define(r"\tau_{#1}", s)``.

    The solver sees through the name, unless it is ``opaque``. Then a line that needs the formula
    cites the term, and other lines are spared it.
    """

    def decorate(function: Callable[..., Any]) -> Definition:
        letters = {x for x in parameters if isinstance(x, Node) and x.op == "symbol"}
        if len(letters) < len(parameters):
            raise InputError(f"the parameters of {function.__name__} must be distinct variables")
        try:
            with tracing():
                body = function(*parameters)
        except (NameError, RecursionError) as error:
            raise InputError(
                f"the definition of {function.__name__} may use only what precedes it: {error}"
            ) from None
        body = proposition(body) if isinstance(body, list | tuple) else body
        return Definition(function.__name__.strip("_"), tex, parameters, body, opaque)

    return decorate


def as_definition(of: Family, value: Family | Definition | Callable[..., Term]) -> Definition:
    """A Python function, as what takes the place of a family."""
    parameters = tuple(variable(f"#{next(_serial)}", "", each) for each in of.takes)
    with tracing():
        return Definition(of.name, "", parameters, value(*parameters))


def all_of(*conditions: Clause) -> Proposition:
    """All of them hold."""
    return proposition(conditions)


def any_of(*conditions: Clause) -> Proposition:
    """At least one of them holds."""
    return Proposition("or", *map(proposition, conditions))


def implies(*clauses: Clause) -> Proposition:
    """If all but the last hold, then the last does."""
    *conditions, consequence = map(proposition, clauses)
    return Proposition("implies", all_of(*conditions), consequence) if conditions else consequence


def iff(left: Clause, right: Clause) -> Proposition:
    """Each holds exactly when the other does."""
    return Proposition("iff", proposition(left), proposition(right))


def between(low: Term, x: Formula, high: Term) -> Proposition:
    """low ≤ x ≤ high."""
    return all_of(build("≤", low, x), build("≤", x, high))


def forall(variables: Node | Sequence[Node], *clauses: Clause) -> Proposition:
    """``forall(t, t >= 1, x(t) > 0)``: wherever all but the last clause hold, the last does."""
    return _quantified("forall", variables, implies, clauses)


def exists(variables: Node | Sequence[Node], *clauses: Clause) -> Proposition:
    """Some value meets all the clauses."""
    return _quantified("exists", variables, all_of, clauses)


def _quantified(op: str, variables: Any, join: Callable[..., Proposition], clauses: Any) -> Any:
    variables = [variables] if isinstance(variables, Node) else variables
    body = join(*kind_conditions(variables), *clauses)
    for x in reversed(variables):
        body = Proposition(op, x, body)
    return proposition(body)


def kind_conditions(variables: Iterable[Any]) -> list[Proposition]:
    """That each variable of a kind is one of that kind."""
    kinds = ((x, kind_of(x)) for x in variables)
    return [proposition(kind.condition(x)) for x, kind in kinds if kind and kind.condition]


def cases(condition: Clause, then: Term, otherwise: Term) -> Formula:
    """``then`` where the condition holds, and ``otherwise`` elsewhere."""
    return Formula("if", proposition(condition), then, otherwise)


def total(i: Formula, low: Term, high: Term, term: Any) -> Formula:
    """The sum over low ≤ i ≤ high, which is 0 if there is no such i.

    ``term`` is a formula in i, or a function of it. Pass a function where the term is built from
    others' formulas, which might use the same letter.
    """
    return Formula("sum", *_bound(i, term), low, high)


def greatest(i: Formula, low: Term, high: Term, term: Any) -> Formula:
    """The maximum over low ≤ i ≤ high."""
    return Formula("greatest", *_bound(i, term), low, high)


def argmax(i: Formula, low: Term, high: Term, term: Any) -> Formula:
    """The least i in low ≤ i ≤ high at which ``term`` is greatest."""
    top = greatest(i, low, high, term)
    k = fresh(integer("k"), free(top))
    there = substitute(top.args[1], {top.args[0]: low + k})
    time = first(k, [build("≤", low + k, high), build("=", there, top)])
    return Formula("+", low, time)


def supremum(n: Formula, term: Any) -> Formula:
    """The least upper bound of ``term`` over n ≥ 0. It is defined where there is a bound."""
    return Formula("supremum", *_bound(n, term))


def recursion(k: Formula, x: Any, step: Term, start: Term, n: Term) -> Any:
    """The term n of the sequence that begins with ``start``, and whose term k + 1 is ``step``.

    In ``step``, the variable x stands for the term k. It is a number or a vector.
    """
    sort(found := build("recursion", k, Formula("step", x, step), start, n))
    return found


def entries(i: Formula, term: Any) -> Vector:
    """The vector whose entry i is ``term``."""
    return Vector("vector", *_bound(i, term))


def first(t: Formula, condition: Any) -> Formula:
    """The least t ≥ 0 that meets the condition. It is defined only where it is ``reached``."""
    t, condition = _bound(t, condition)
    return Formula("first", t, proposition(condition))


def reached(time: Formula) -> Proposition:
    """The first time is finite."""
    while time.op == "defined":
        time = unfolded(time)
    if time.op != "first":
        raise InputError("only a first time can be reached")
    t, condition = time.args
    return build("exists", t, all_of(t >= 0, condition))


def _bound(x: Formula, body: Any) -> tuple[Formula, Any]:
    if not (isinstance(body, Family | Definition | Vector) or inspect.isroutine(body)):
        return x, body
    hole = variable(f"#{next(_serial)}", "", sort(x), kind_of(x))
    body = body(hole)
    body = proposition(body) if isinstance(body, list | tuple) else body
    x = fresh(x, free(body))
    return x, substitute(body, {hole: x})
