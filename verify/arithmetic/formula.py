"""Formulas as they are written: a tree that records each operation and simplifies nothing.

Run a function on ``Formula`` symbols, and it returns its own formula. x/x stays a quotient, so a
prover sees every point where the formula is undefined, and a reader sees the authors' form.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

TRACING: ContextVar[bool] = ContextVar("tracing", default=False)


@contextmanager
def tracing() -> Iterator[None]:
    """Inside the block an irrational constant, such as log 3, is a formula and not an enclosure."""
    token = TRACING.set(True)
    try:
        yield
    finally:
        TRACING.reset(token)


@dataclass(frozen=True, eq=False)
class Relation:
    """``lhs relation rhs``, where a side is a formula or a rational number."""

    lhs: Any
    relation: str
    rhs: Any

    def __bool__(self) -> bool:
        raise TypeError("a formula cannot branch: use chain, maximum or minimum")


def _operator(op: str, reflected: bool = False) -> Callable[[Formula, Any], Formula]:
    return lambda x, y: Formula(op, y, x) if reflected else Formula(op, x, y)


def _relation(relation: str) -> Callable[[Formula, Any], Any]:
    return lambda x, y: Relation(x, relation, y)


class Formula:
    """An operation and its arguments, which are formulas or rational numbers."""

    __slots__ = ("args", "op")

    def __init__(self, op: str, *args: Any) -> None:
        self.op, self.args = op, args

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __pow__, __rpow__ = _operator("**"), _operator("**", True)
    __lt__, __le__, __gt__, __ge__ = map(_relation, "<≤>≥")
    __eq__, __ne__ = map(_relation, "=≠")

    def __neg__(self) -> Formula:
        return Formula("neg", self)

    def __abs__(self) -> Formula:
        return Formula("abs", self)

    def __bool__(self) -> bool:
        raise TypeError("a formula has no truth value")
