"""A comparison that is true, false or unknown, and the evidence on which it rests."""

from __future__ import annotations

import operator
from enum import IntEnum
from itertools import count
from typing import Any

from flint import arb

from verify.arithmetic.errors import Undecided

BRANCHES = count()
"""It ticks whenever code branches on a comparison, which tells a search how long a loop went on."""


class Evidence(IntEnum):
    """What a number, or a verdict, rests on, from the strongest kind to the weakest."""

    EXACT = 0
    INTERVAL = 1
    ESTIMATE = 2
    STATISTICAL = 3

    @property
    def word(self) -> str:
        return self.name.lower()


_TRUE_AND_FALSE = {
    "<": (operator.lt, operator.ge),
    "≤": (operator.le, operator.gt),
    ">": (operator.gt, operator.le),
    "≥": (operator.ge, operator.lt),
    "=": (operator.eq, operator.ne),
    "≠": (operator.ne, operator.eq),
}


class Comparison:
    """Two ``Real``s in a relation. In an ``if`` it raises ``Undecided`` rather than guess."""

    __slots__ = ("lhs", "relation", "rhs")

    def __init__(self, lhs: Any, relation: str, rhs: Any) -> None:
        self.lhs, self.relation, self.rhs = lhs, relation, rhs

    @property
    def truth(self) -> bool | None:
        """True, false, or None where the enclosures overlap or a side is undefined."""
        if self.lhs is self.rhs:
            return not self.strict if self.lhs.is_finite else None
        # Arb's operators answer True only for what holds at every point of both balls.
        true, false = _TRUE_AND_FALSE[self.relation]
        if true(self.lhs.value, self.rhs.value):
            return True
        return False if false(self.lhs.value, self.rhs.value) else None

    @property
    def known(self) -> bool:
        return self.truth is not None

    @property
    def fails(self) -> bool:
        """Whether it is certainly false."""
        return self.truth is False

    @property
    def strict(self) -> bool:
        return self.relation in "<>≠"

    @property
    def evidence(self) -> Evidence:
        a, b = self.lhs.evidence, self.rhs.evidence
        return a if a >= b else b

    def ties(self, digits: int) -> bool:
        """Whether equality would do, and both sides are enclosed to ``digits`` digits."""
        if self.strict or self.evidence > Evidence.INTERVAL:
            return False
        scale = abs(self.lhs.ball).max(arb(1))
        return bool((self.lhs - self.rhs).ball.rad() < scale * arb(10) ** -digits)

    def __bool__(self) -> bool:
        next(BRANCHES)
        truth = self.truth
        if truth is None:
            defined = self.lhs.is_finite and self.rhs.is_finite
            cause = "" if defined else ": a side is unbounded, or undefined as log(−1) is"
            raise Undecided(f"cannot tell whether {self}{cause}")
        return truth

    def __str__(self) -> str:
        lhs, rhs = self.lhs.text(), self.rhs.text()
        if lhs == rhs and self.relation != "≠" and (self.lhs != self.rhs).truth:
            return f"{lhs} {self.relation} {rhs} (left − right = {(self.lhs - self.rhs).text(3)})"
        return f"{lhs} {self.relation} {rhs}"

    def __repr__(self) -> str:
        return f"Comparison({self})"
