"""A term as a function of a ``Valuation``, which looks at the term's form only once."""

import contextlib
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from verify import arithmetic
from verify.arithmetic import InputError, Real, Undecided
from verify.arithmetic.formula import Node
from verify.arithmetic.lanes import laned, taken
from verify.logic.anchored import Anchored, compared, plain
from verify.logic.kernel.terms import exact, free, remembered, sort, unfolded
from verify.logic.printing.tex import tex
from verify.logic.statements import name_of
from verify.logic.structures import Decided, Part

LONGEST = 100_000
RATIONAL = int, Fraction

Compute: TypeAlias = Callable[[Any], Any]


class Beyond(Undecided):
    """The instance ends too soon: a range has no point in it, or a first time never came."""


class Outside(Beyond):
    """A term is named that the instance does not have."""


class Before(Outside):
    """The term would come before a sequence's first."""


class Undefined(ZeroDivisionError):
    """A quotient, a logarithm, a power or a maximum has no value."""


def _on_plain(name: str) -> Callable[[Any], Any]:
    return lambda x: getattr(arithmetic, name)(plain(x))


def _extreme(relation: str, *terms: Any) -> Any:
    if all(type(x) is int for x in terms):
        return max(terms) if relation == "≥" else min(terms)
    for x in terms if all(type(x) is Anchored for x in terms) else ():
        if all(x is y or compared(x, relation, y).truth for y in terms):
            return x
    return (arithmetic.maximum if relation == "≥" else arithmetic.minimum)(map(plain, terms))


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
    "abs": operator.abs,
    "/": lambda a, b: (Fraction(a) if type(a) is int and type(b) is int else a) / b,
    "**": lambda a, b: (Real(a) if type(a) in RATIONAL else a) ** b,
    "max": partial(_extreme, "≥"),
    "min": partial(_extreme, "≤"),
    **{f: _on_plain(f) for f in ("exp", "expm1", "log", "log1p", "floor", "ceil")},
}
_PARTIAL: dict[str, Callable[..., Any]] = {
    "log": lambda a: (a <= 0).truth,
    "log1p": lambda a: (a <= -1).truth,
    "**": lambda a, b: (a < 0).truth and b.is_rational and b.fraction().denominator > 1,
}
"""Whether an operation certainly has no value."""


def indexed(data: Any, name: str = "a sequence") -> Callable[..., Any]:
    """A family from nested sequences or dicts. A function is one already."""
    return data if callable(data) else partial(_entry, data, name)


def _entry(found: Any, name: str, *indices: Any) -> Any:
    for i in indices:
        i, keyed = i if type(i) is int else as_key(i), isinstance(found, dict)
        if i not in (found if keyed else range(len(found))):
            lack = Before if type(i) is int and i < 0 and not keyed else Outside
            raise lack(f"{name} has no term at {', '.join(map(str, indices))}")
        found = found[i]
    return found


def as_key(x: Any) -> int | Fraction:
    """An argument of a family, as a table holds it."""
    if type(x) is int or laned(x):
        return operator.index(x)
    if not (x := Real(plain(x))).is_rational:
        raise Beyond(f"no table has a term at {x}")
    return _literal(x)


def _literal(x: Any) -> int | Fraction:
    value = exact(x)
    return value.numerator if value.denominator == 1 else value


def variables_of(x: Node) -> list[Node]:
    return [v for v in free(x) if isinstance(v, Node)]


@remembered
def compiled(x: Any) -> Compute:
    """It is computed once for all the values of the variables that it does not read."""
    if not isinstance(x, Node):
        number = _literal(x)
        return lambda _: number
    if x.op == "symbol":
        return partial(_given, x)
    variables, compute = variables_of(x), _afresh(x)
    reads, dear = {None, *variables}, x.op not in OPERATIONS or x.op == "**"

    def value(at: Any) -> Any:
        variable, computed, outer = at.scope
        while variable not in reads:
            variable, computed, outer = outer
        if (found := computed.get(x)) is not None:
            return found
        if not dear:
            found = computed[x] = compute(at)
            return found
        # It is also kept from one quantifier to the next, with the points whose ids are its key.
        points, key = [*map(at.values.get, variables)], [x]
        for point in points:
            key.append(point if type(point) is int else id(point))  # type: ignore[arg-type]
        if (known := at.known.get(whole := tuple(key))) is None:
            known = at.known[whole] = compute(at), points
        found = computed[x] = known[0]
        return found

    return value


def _given(x: Node, at: Any) -> Any:
    try:
        return at.values[x]
    except KeyError:
        raise InputError(f"the instance gives no value for {name_of(x)}") from None


def _afresh(x: Node, levels: int = 3) -> Compute:
    if x.op not in OPERATIONS:
        return _FORMS[x.op](x) if x.op in _FORMS else partial(_refuse, x)

    def operand(y: Any) -> Compute:
        """Arithmetic that changes as often as x does is not worth keeping."""
        cheap = levels and isinstance(y, Node) and y.op in ("+", "-", "*", "/", "neg")
        return _afresh(y, levels - 1) if cheap and free(y) == free(x) else compiled(y)

    operands = [*map(operand, x.args)]
    a, b = operands[0], operands[-1]
    match x.op:
        case "+":
            return lambda at: a(at) + b(at)
        case "-":
            return lambda at: a(at) - b(at)
        case "*":
            return lambda at: a(at) * b(at)
        case "/" | "**":
            return lambda at: _applied(x, a(at), b(at))
    return lambda at: _applied(x, *[each(at) for each in operands])


def _refuse(x: Node, _: Any) -> Any:
    raise InputError(f"${tex(x)}$ cannot be computed on an instance")


def _applied(x: Node, *operands: Any) -> Any:
    try:
        found = OPERATIONS[x.op](*operands)
    except ZeroDivisionError:
        raise Undefined(f"${tex(x)}$ divides by zero") from None
    unknown = x.op in _PARTIAL and type(found) is Real and not found.is_finite
    if unknown and _PARTIAL[x.op](*(Real(plain(a)) for a in operands)):
        raise Undefined(f"${tex(x)}$ has no value")
    return found


def _term(family: Callable[..., Any], args: Sequence[Any], values: list[Any]) -> Any:
    for n, k in enumerate(values) if laned(*values) else ():
        if laned(k) and sort(args[n]) == "integer":
            return taken(lambda j: _term(family, args, [*values[:n], j, *values[n + 1 :]]), k)  # noqa: B023
    return family(*values)


def _name(x: Node) -> Compute:
    """What the model gives for a family or a definition, or else the definition's body."""
    head, *args = x.args
    operands = [*map(compiled, args)]

    def compute(at: Any) -> Any:
        model = at.model
        if head in model:
            return _term(indexed(model[head], head.name), args, [each(at) for each in operands])
        if x in model:
            return model[x]
        if isinstance(head, Part) and head.whole in model:
            return getattr(model[head.whole], head.role)(*[each(at) for each in operands])
        if isinstance(head, Decided):
            about = (model.get(each, each) for each in head.about)
            return head.decide(*about, *[each(at) for each in operands])
        if x.op == "apply":
            raise InputError(f"the instance gives no value for {head.name}")
        return compiled(unfolded(x))(at)

    return compute


def _entry_of(x: Node) -> Compute:
    whole, index = map(compiled, x.args)
    name = name_of(x.args[0]) if x.args[0].op in ("symbol", "apply") else "a vector"
    return lambda at: _term(indexed(whole(at), name), x.args[1:], [index(at)])


def _vector(x: Node) -> Compute:
    i, body = x.args[0], compiled(x.args[1])

    def compute(at: Any) -> Any:
        inner = at.detached()
        return lambda k: inner.at(i, k, body)

    return compute


def _range(x: Node, at: Any, start: int, stop: int) -> range:
    if stop - start > min(at.room, 10 * LONGEST):
        raise Beyond(f"${tex(x)}$ has too many terms to compute")
    return range(start, stop)


def _over_a_range(x: Node) -> Compute:
    i, (body, low, high) = x.args[0], map(compiled, x.args[1:])

    def compute(at: Any) -> Any:
        indices = _range(x, at, low(at), high(at) + 1)
        if not indices and x.op == "greatest":
            raise Undefined(f"${tex(x)}$ is a maximum of nothing")
        room = at.room // max(len(indices), 1)
        terms = [at.at(i, k, body, room) for k in indices]
        return sum(terms) if x.op == "sum" else _extreme("≥", *terms)

    return compute


def _recursion(x: Node) -> Compute:
    k, step, start, n = x.args
    previous, body = step.args[0], compiled(step.args[1])

    def compute(at: Any) -> Any:
        term = at.value(start)
        for count in _range(x, at, 0, at.value(n)):
            term = at.at(k, count, lambda _: at.at(previous, term, body))  # noqa: B023
        return term

    return compute


def _first(x: Node, at: Any) -> int:
    with contextlib.suppress(Outside):
        for k in range(min(at.room, LONGEST)):
            if at.at(x.args[0], k, lambda _: at.holds(x.args[1])):
                return k
    raise Beyond(f"${tex(x)}$ was not reached")


_FORMS: dict[str, Callable[[Node], Compute]] = {
    "apply": _name,
    "defined": _name,
    "entry": _entry_of,
    "vector": _vector,
    "sum": _over_a_range,
    "greatest": _over_a_range,
    "recursion": _recursion,
    "first": lambda x: partial(_first, x),
    "if": lambda x: lambda at: at.either(*x.args),
}
