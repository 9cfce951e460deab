"""What hypotheses say of one unknown: each comparison that is linear in it, solved for it."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from verify.arithmetic.formula import Formula, Node
from verify.logic.kernel.terms import Family, free, parts, sort, unfolded, walk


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
                    if not any(term is t for t in over) and (line := linear(gap, term)):
                        yield Bound(term, line[0], relation, -line[1], over, given, term is a)


def _unknowns(x: Any) -> Iterator[Node]:
    if place(x := unfolded(x)):
        yield x
    elif isinstance(x, Node) and x.op in ("+", "-", "neg", "*", "/", "defined"):
        for part in (x,) if x.op == "defined" else parts(x):
            yield from _unknowns(part)


def linear(x: Any, term: Node) -> tuple[Any, Any] | None:
    """a and b, without the term, for which x = a · term + b."""
    if x is term:
        return 1, 0
    head = (place(term) or (term,))[0]
    if head not in free(x):
        return 0, x
    if x.op == "defined":
        return linear(unfolded(x), term)
    if head is not term and not any(node is term or node.op == "defined" for node in walk(x)):
        return 0, x
    lines: list[Any] = [
        linear(part, term) for part in x.args if x.op in ("+", "-", "neg", "*", "/")
    ]
    match [x.op, *lines]:
        case "neg", (a, b):
            return -a, -b
        case "+" | "-", (a, b), (c, d):
            return _applied(x.op, a, c), _applied(x.op, b, d)
        case "*" | "/", (a, b), (c, d) if _is_zero(c):
            return _applied(x.op, a, d), _applied(x.op, b, d)
        case "*", (a, b), (c, d) if _is_zero(a):
            return _applied("*", c, b), _applied("*", d, b)
    return None


def _applied(op: str, a: Any, b: Any) -> Any:
    if op in "*/" and _is_zero(a):
        return 0
    return a if op in "+-" and _is_zero(b) else Formula(op, a, b)


def _is_zero(x: Any) -> bool:
    return type(x) is int and not x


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
