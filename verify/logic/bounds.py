"""Formulas read as linear ones, and the bounds that comparisons put on one unknown."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from verify.arithmetic.formula import Formula, Node
from verify.logic.kernel.terms import Family, exact, free, opened, parts, sort, unfolded


@dataclass(frozen=True, eq=False)
class Bound:
    """``factor · term relation value``, for all values of ``over`` that meet the ``conditions``."""

    term: Node
    factor: Any
    relation: str
    value: Any
    over: tuple[Node, ...]
    conditions: tuple[Node, ...]
    solved: bool
    """Whether the hypothesis was written with the term alone on its left."""


@functools.lru_cache(4096)
def place(x: Any) -> tuple[Any, tuple[Any, ...]] | None:
    """For a variable, or a term of one, that variable and the indices."""
    match x.form if isinstance(x, Node) else ():
        case "symbol", *_:
            return x, ()
        case "apply", Family(fixed=False) as head, *indices:
            return head, tuple(indices)
        case "entry", whole, i if found := place(whole):
            return found[0], (*found[1], i)
    return None


def bounds(hypotheses: Iterable[Any], over: tuple[Node, ...] = (), *given: Node) -> Iterator[Bound]:
    for x in map(unfolded, hypotheses):
        match x.form:
            case "and", *each:
                yield from bounds(each, over, *given)
            case "implies", condition, rest:
                yield from bounds([rest], over, *given, condition)
            case "forall", t, rest:
                yield from bounds([rest], (*over, t), *given)
            case "<" | "≤" | ">" | "≥" | "=" as relation, a, b if sort(a) != "vector":
                gap = Formula("-", a, b)
                for term in dict.fromkeys(_unknowns(gap)):
                    if not any(term is t for t in over) and (line := _solved(gap, term)):
                        yield Bound(term, line[0], relation, line[1], over, given, term is a)


def _unknowns(x: Any) -> Iterator[Node]:
    if place(x := unfolded(x)):
        yield x
    elif isinstance(x, Node) and x.op in ("+", "-", "neg", "*", "/", "defined"):
        for part in (x,) if x.op == "defined" else parts(x):
            yield from _unknowns(part)


def _solved(gap: Node, term: Node) -> tuple[Any, Any] | None:
    """a and b, without the term, for which gap = a · term − b."""

    def has_term(x: Any) -> bool:
        if x is term or not free(term) <= free(x):
            return x is term
        return any(map(has_term, parts(x) if _body(x) is x else [_body(x)]))

    found = multiples(gap, has_term)
    a = sum(c for c, x in found if x is term)
    b = sum(Formula("*", -c, x) for c, x in found if x is not term)
    return None if has_term(a) or has_term(b) else (a, b)


def _body(x: Node) -> Any:
    return unfolded(x) if x.op == "defined" else opened(x)


def multiples(x: Any, is_split: Callable[[Any], bool], factor: Any = 1) -> list[tuple[Any, Any]]:
    """``factor * x`` as a sum of multiples, in which only the parts that ``is_split`` are opened.

    Of a product of two such parts, the left is the multiple.
    """
    if not is_split(x):
        return [(factor, x)] if isinstance(x, Node) or exact(x) else []
    match x.form:
        case "+" | "-", a, b:
            signed = factor if x.op == "+" else -factor
            return multiples(a, is_split, factor) + multiples(b, is_split, signed)
        case "neg", a:
            return multiples(a, is_split, -factor)
        case "/", a, b:
            return multiples(a, is_split, Formula("/", factor, b))
        case "*", a, b:
            outer, inner = (a, b) if is_split(b) else (b, a)
            return multiples(inner, is_split, Formula("*", factor, outer))
    return [(factor, x)] if _body(x) is x else multiples(_body(x), is_split, factor)


def conditions(x: Node, look: Callable[[Any], Any] = unfolded) -> list[Any]:
    """The parts of a conjunction, through the names that ``look`` opens."""
    if x.op == "and":
        return [y for part in x.args for y in conditions(part, look)]
    return [x] if look(x) is x else conditions(look(x), look)


def limits(t: Node, condition: Node) -> Iterator[tuple[Any, bool, bool]]:
    """Each end that a condition gives t, whether that is an upper one, and whether it is open."""
    for x in conditions(condition):
        if x.op in "<≤>≥" and ((left := x.args[0] is t) or x.args[1] is t):
            yield x.args[left], (x.op in "<≤") == left, x.op in "<>"


@functools.lru_cache(4096)
def shifted(index: Any, over: tuple[Node, ...]) -> tuple[Node, Any] | None:
    """For an index t + d, where t is one of ``over`` and d has none of them: t and d."""
    if len(inside := [t for t in over if t in free(index)]) != 1:
        return None
    match index.form:
        case "symbol", *_:
            return index, 0
        case "+" | "-", a, b if inside[0] not in free(b) and (found := shifted(a, over)):
            return found[0], Formula(index.op, found[1], b)
        case "+", a, b if inside[0] not in free(a):
            return shifted(Formula("+", b, a), over)
    return None
