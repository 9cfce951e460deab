"""Numbers that remember what they measure, so that their differences do not cancel.

Two times of 10¹⁰⁰⁰ steps may lie a million steps apart, and no estimate of either shows that. So a
setting gives such a number as an anchor and an offset. Equal anchors cancel exactly, and an anchor
may know its distance from another. Any other arithmetic gives a plain number.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from verify.arithmetic import Comparison, Evidence, Real

RELATIONS: dict[str, Callable[[Any, Any], Any]] = dict(
    zip("<≤>≥=≠", (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne))
)
_SIDES = {side: Real.between(side, side, Evidence.ESTIMATE) for side in (-1, 0, 1)}


class Anchor:
    """A quantity of an instance. Two that are equal as objects are the same number."""

    @property
    def value(self) -> Real:
        raise NotImplementedError

    def less(self, other: Anchor) -> Real | None:
        """This less the other, if that is known better than their values tell."""
        return None

    def side(self, other: Anchor) -> int | None:
        """For two integers whose order is known and not their distance, the sign of ``less``."""
        return None

    def times(self, factor: Any) -> Anchor | None:
        """The product, if it is an anchor too."""
        return None


def _distance(a: Anchor, b: Anchor) -> Real:
    if (found := Real(0) if a == b else a.less(b)) is not None:
        return found
    return a.value - b.value if (found := b.less(a)) is None else -found


@dataclass(frozen=True)
class _Difference(Anchor):
    left: Anchor
    right: Anchor

    @property
    def value(self) -> Real:
        return _distance(self.left, self.right)


def _plainly(operation: Callable[[Any, Any], Any]) -> Callable[[Anchored, Any], Any]:
    return lambda a, b: operation(plain(a), plain(b))


@dataclass(eq=False, slots=True)  # a frozen one takes twice as long to make
class Anchored:
    """The number ``anchor + offset``."""

    anchor: Anchor
    offset: Any = 0

    @property
    def is_bare(self) -> bool:
        return type(self.offset) is int and not self.offset

    def __add__(self, other: Any) -> Anchored:
        return Anchored(self.anchor, self.offset + plain(other))

    def __sub__(self, other: Any) -> Any:
        if type(other) is not Anchored:
            return Anchored(self.anchor, self.offset - other)
        offset = self.offset - other.offset
        same = self.anchor == other.anchor
        return Real(offset) if same else Anchored(_Difference(self.anchor, other.anchor), offset)

    def __mul__(self, other: Any) -> Any:
        product = self.anchor.times(other) if self.is_bare else None
        return Anchored(product) if product else plain(self) * plain(other)

    def __neg__(self) -> Real:
        return -plain(self)

    def __abs__(self) -> Real:
        return abs(plain(self))

    def __str__(self) -> str:
        return str(self.anchor if self.is_bare else plain(self))

    __radd__, __rmul__ = __add__, __mul__
    __rsub__ = _plainly(lambda a, b: b - a)
    __truediv__, __rtruediv__ = _plainly(operator.truediv), _plainly(lambda a, b: b / a)
    __pow__, __rpow__ = _plainly(operator.pow), _plainly(lambda a, b: b**a)


def plain(x: Any) -> Any:
    """The number itself."""
    if type(x) is not Anchored:
        return x
    return x.anchor.value if x.is_bare else x.anchor.value + x.offset


def compared(a: Any, relation: str, b: Any) -> Comparison:
    """``a relation b``, where a side is anchored. Two anchors are compared by their distance."""
    relate = RELATIONS[relation]
    if type(a) is not Anchored or type(b) is not Anchored:
        return relate(plain(a), plain(b))
    room = b.offset - a.offset
    if type(room) is int and (side := a.anchor.side(b.anchor)) is not None:
        # Integers in a known order lie 1 apart, or any distance more.
        distances = 1, abs(room) or 1, abs(room) + 1
        if len({relate(side * k, room) for k in distances}) == 1:
            return relate(_SIDES[side], room)
    return relate(_distance(a.anchor, b.anchor), room)
