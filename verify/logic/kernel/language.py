"""The words in which a statement is written: symbols, families, quantifiers, sums, first times."""

import inspect
import itertools
from collections.abc import Callable, Sequence
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Formula, Node, Proposition, tracing
from verify.logic.kernel.terms import (
    Definition,
    Family,
    Sort,
    Term,
    Vector,
    build,
    free,
    fresh,
    proposition,
    sort,
    substitute,
    unfolded,
    variable,
)
from verify.logic.printing.tex import spelt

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


def sequence(name: str, tex: str = "") -> Family:
    """A real sequence, whose terms are ``x(t)``."""
    return family(name, tex or f"{spelt(name)}{'(#1)' if '_' in spelt(name) else '_{#1}'}", 1)


def family(
    name: str,
    tex: str | Callable[..., str],
    takes: int | Sequence[Sort],
    gives: Sort = "real",
    *,
    fixed: bool = False,
) -> Family:
    """A function of so many integers, or of the sorts listed. In ``tex``, #1 is the first."""
    integers: tuple[Sort, ...] = ("integer",)
    sorts = integers * takes if isinstance(takes, int) else tuple(takes)
    return Family(name, tex, sorts, gives, fixed)


def constant(name: str, tex: str = "", of: Sort = "real") -> Formula:
    """A constant of a model, such as γ. No theorem may put another value in its place."""
    return Family(name, tex or spelt(name), (), of, fixed=True)()


def define(
    tex: str | Callable[..., str], *parameters: Node, opaque: bool = False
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
        if opaque and sort(body) in ("truth", "vector"):
            raise InputError(f"{function.__name__} is no number, and so cannot be opaque")
        return Definition(function.__name__.strip("_"), tex, parameters, body, opaque)

    return decorate


def as_definition(of: Family, value: Family | Definition | Callable[..., Term]) -> Definition:
    """A Python function, as what takes the place of a family."""
    parameters = tuple(variable(f"#{next(_serial)}", "", each) for each in of.takes)
    with tracing():
        return Definition(of.name, "", parameters, value(*parameters))


def all_of(*conditions: Any) -> Proposition:
    """All of them hold."""
    return proposition(conditions)


def any_of(*conditions: Any) -> Proposition:
    """At least one of them holds."""
    return Proposition("or", *map(proposition, conditions))


def implies(*clauses: Any) -> Proposition:
    """If all but the last hold, then the last does."""
    *conditions, consequence = map(proposition, clauses)
    return Proposition("implies", all_of(*conditions), consequence) if conditions else consequence


def iff(left: Any, right: Any) -> Proposition:
    """Each holds exactly when the other does."""
    return Proposition("iff", proposition(left), proposition(right))


def between(low: Term, x: Formula, high: Term) -> Proposition:
    """low ≤ x ≤ high."""
    return all_of(build("≤", low, x), build("≤", x, high))


def forall(variables: Node | Sequence[Node], *clauses: Any) -> Proposition:
    """``forall(t, t >= 1, x(t) > 0)``: wherever all but the last clause hold, the last does."""
    return _quantified("forall", variables, implies(*clauses))


def exists(variables: Node | Sequence[Node], *clauses: Any) -> Proposition:
    """Some value meets all the clauses."""
    return _quantified("exists", variables, all_of(*clauses))


def _quantified(op: str, variables: Node | Sequence[Node], body: Proposition) -> Proposition:
    for x in reversed([variables] if isinstance(variables, Node) else variables):
        body = Proposition(op, x, body)
    return proposition(body)


def cases(condition: Any, then: Term, otherwise: Term) -> Formula:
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
    return exists(t, t >= 0, condition)


def _bound(x: Formula, body: Any) -> tuple[Formula, Any]:
    if not (isinstance(body, Family | Definition | Vector) or inspect.isroutine(body)):
        return x, body
    hole = variable(f"#{next(_serial)}", "", sort(x))
    body = body(hole)
    body = proposition(body) if isinstance(body, list | tuple) else body
    x = fresh(x, free(body))
    return x, substitute(body, {hole: x})
