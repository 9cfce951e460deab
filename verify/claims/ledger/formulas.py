"""A formula spelt out in full, for a ledger: it changes with the meaning, and not with the TeX."""

import hashlib
from collections.abc import Iterator
from typing import Any

from verify.arithmetic.formula import Node
from verify.logic.kernel.terms import BINDERS, exact, free, parts, remembered, unfolded

_MIRRORED = {">": "<", "≥": "≤"}
_SYMMETRIC = ("and", "or", "iff", "=", "≠")


def meaning(formula: Any) -> str:
    """A digest that does not depend on the names of definitions and bound variables, on the way
    that a relation faces, or on the order and grouping of a conjunction."""
    return _meaning(formula, ())[:12]


def _meaning(x: Any, bound: tuple[Node, ...]) -> str:
    """``bound`` has the variables of the binders around ``x``, from the innermost out."""
    if not isinstance(x, Node):
        return str(exact(x))
    innermost = {v: place for place, v in reversed([*enumerate(bound)]) if v in free(x)}
    places = frozenset(innermost.items())
    known = _meanings(x)
    if places not in known:
        known[places] = f"↑{innermost[x]}" if x in innermost else _whole(x, bound)
    return known[places]


@remembered
def _meanings(x: Node) -> dict[Any, str]:
    return {}


def _whole(x: Node, bound: tuple[Node, ...]) -> str:
    if x.op == "defined":
        return _meaning(unfolded(x), bound)
    if x.op in BINDERS:
        variable, body, *ends = x.args
        inner = _meaning(body, (variable, *bound))
        return _hashed(x.op, variable.args[2], inner, *(_meaning(end, bound) for end in ends))
    joins = x.op in ("and", "or")
    each = [_meaning(part, bound) for part in (_joined(x, x.op) if joins else parts(x))]
    if joins and len(each) == 1:
        return each[0]
    if x.op in _MIRRORED:
        return _hashed(_MIRRORED[x.op], *reversed(each))
    return _hashed(_head(x), *(sorted(each) if x.op in _SYMMETRIC else each))


def _joined(x: Any, op: str) -> Iterator[Any]:
    for part in map(unfolded, parts(x)):
        yield from _joined(part, op) if part.op == op else [part]


@remembered
def spelling(x: Any) -> str:
    """The digest of ledger format 2, which follows the formula exactly as it is built."""
    if not isinstance(x, Node):
        return str(exact(x))
    if x.op == "defined":
        return spelling(unfolded(x))
    return _hashed(_head(x), *map(spelling, parts(x)))


def _head(x: Node) -> str:
    if x.op == "symbol":
        return f"{x.args[0]}:{x.args[2]}"
    return x.args[0].name if x.op == "apply" else x.op


def _hashed(*words: str) -> str:
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:24]
