"""Formulas as they are written: a tree that records each operation and simplifies nothing.

Run a function on ``Formula`` symbols, and it returns its own formula. x/x stays a quotient, so a
prover sees every point where the formula is undefined, and a reader sees the authors' form.

A node is immutable, and equal trees are one object. So ``is`` compares formulas and they serve as
keys, while ``==`` is free to state an equation.
"""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self
from weakref import WeakValueDictionary

from verify.arithmetic.errors import InputError

TRACING: ContextVar[bool] = ContextVar("tracing", default=False)

MAX_DEPTH = 200
"""How deep operations may be nested, so that all that walks a formula stays within the stack."""
_LONG = 48

_NODES: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()


@contextmanager
def tracing(on: bool = True) -> Iterator[None]:
    """Inside the block an irrational constant, such as log 3, is a formula and not an enclosure."""
    token = TRACING.set(on)
    try:
        yield
    finally:
        TRACING.reset(token)


def _identity(argument: Any) -> Any:
    """Words and exact numbers count by value. Anything else, which its node keeps alive, by id."""
    if isinstance(argument, Node):
        return id(argument)
    if isinstance(argument, str | numbers.Rational):
        return type(argument), argument
    if getattr(argument, "is_rational", None) is True and hasattr(argument, "evidence"):
        return argument.evidence, int(argument.value.p), int(argument.value.q)
    return id(argument)


def _depth(x: Any) -> int:
    return x.depth if isinstance(x, Node) else 0


class Node:
    """An operation and its arguments. ``known`` keeps what has been computed about the node."""

    __slots__ = ("__weakref__", "args", "depth", "known", "op")
    op: str
    args: tuple[Any, ...]
    depth: int
    known: dict[Any, Any]

    def __new__(cls, op: str, *args: Any) -> Self:
        key = (cls, op, *map(_identity, args))
        node = _NODES.get(key)
        if node is None:
            if (depth := 1 + max(map(_depth, args), default=0)) > MAX_DEPTH:
                raise InputError(f"a formula is nested past the limit of {MAX_DEPTH} operations")
            node = _NODES[key] = object.__new__(cls)
            for name, value in ("op", op), ("args", args), ("depth", depth), ("known", {}):
                object.__setattr__(node, name, value)
        return node

    @property
    def form(self) -> tuple[Any, ...]:
        """The operation and then its arguments, for ``match``."""
        return self.op, *self.args

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a formula cannot be changed")

    __hash__ = object.__hash__

    def __bool__(self) -> bool:
        raise TypeError(
            "a formula cannot branch: use chain, maximum or minimum, and & | ~ for and, or, not"
        )


class Proposition(Node):
    """A formula that is true or false. Python binds ``&`` tightly: write ``(a < b) & (b < c)``."""

    __slots__ = ()

    def __and__(self, other: Any) -> Proposition:
        return Proposition("and", *(self.args if self.op == "and" else [self]), other)

    def __or__(self, other: Any) -> Proposition:
        return Proposition("or", *(self.args if self.op == "or" else [self]), other)

    def __invert__(self) -> Proposition:
        return Proposition("not", self)


class Relation(Proposition):
    """``lhs relation rhs``, where a side is a formula or a rational number."""

    __slots__ = ()

    def __new__(cls, lhs: Any, relation: str, rhs: Any) -> Self:
        return super().__new__(cls, relation, lhs, rhs)

    @property
    def lhs(self) -> Any:
        return self.args[0]

    @property
    def relation(self) -> str:
        return self.op

    @property
    def rhs(self) -> Any:
        return self.args[1]


def _operator(op: str, reflected: bool = False) -> Callable[[Formula, Any], Formula]:
    def method(x: Formula, y: Any) -> Formula:
        if isinstance(y, Node) and not isinstance(y, Formula):
            return NotImplemented
        return Formula(op, y, x) if reflected else _extended(op, x, y)

    return method


def _extended(op: str, x: Any, y: Any) -> Formula:
    """x op y. A long sum or product is regrouped as it grows, so that its tree stays shallow."""
    if op in ("+", "*") and _depth(x) >= _LONG and x.op == op:
        left, right = x.args
        if _depth(longer := _extended(op, right, y)) <= _depth(left):
            return Formula(op, left, longer)
    return Formula(op, x, y)


def _relation(relation: str) -> Callable[[Formula, Any], Proposition]:
    def method(x: Formula, y: Any) -> Proposition:
        if isinstance(y, Node) and not isinstance(y, Formula | Proposition):
            return NotImplemented  # a vector compares itself with a number
        return Relation(x, relation, y)

    return method


class Formula(Node):
    """A number: an operation and its arguments, which are formulas or rational numbers."""

    __slots__ = ()

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __pow__, __rpow__ = _operator("**"), _operator("**", True)
    __lt__, __le__, __gt__, __ge__ = _relation("<"), _relation("≤"), _relation(">"), _relation("≥")
    __eq__, __ne__ = _relation("="), _relation("≠")  # type: ignore[assignment]
    __hash__ = Node.__hash__

    def __neg__(self) -> Formula:
        return Formula("neg", self)

    def __abs__(self) -> Formula:
        return Formula("abs", self)

    def __float__(self) -> float:
        raise TypeError("a formula has no float value")
