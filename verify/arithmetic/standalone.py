"""The arithmetic that a counterexample script carries with it: fractions and mpmath's intervals.

A script holds a copy of the definitions here that it uses. So they need nothing of this package,
and are kept short enough to be read before they are trusted.
"""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from mpmath import iv, mpf, nstr


def both(op: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    """An operation on numbers R, and its mirror image."""

    def apply(a: Any, b: Any) -> Any:
        a, b = R(a), R(b)
        if type(a) is not type(b):
            return NotImplemented
        exact = type(a.x) is type(b.x) is Fraction
        if op is operator.pow:
            exact = exact and b.x.denominator == 1 and abs(b.x) < 5000
        return R(op(a.x, b.x) if exact else op(a.interval(), b.interval()))

    return apply, lambda b, a: apply(a, b)


class R:
    """A number x: an exact fraction, or else an interval that contains it."""

    def __new__(cls, x: Any, over: Any = 1) -> Any:
        # A number that carries a derivative stays as it is.
        return x / over if hasattr(x, "slope") or hasattr(over, "slope") else super().__new__(cls)

    def __init__(self, x: Any, over: Any = 1) -> None:
        x = x.x if type(x) is R else str(x) if type(x) is float else x
        self.x: Any = x if type(x) is iv.mpf else Fraction(x)
        self.x = self.x if over == 1 else (self / over).x

    def interval(self) -> Any:
        return iv.mpf(self.x.numerator) / self.x.denominator if type(self.x) is Fraction else self.x

    def __str__(self) -> str:
        short = type(self.x) is Fraction and abs(self.x) * self.x.denominator**2 < 10**12
        return str(self.x) if short else nstr(mpf(self.interval().mid), 15)

    __add__, __radd__ = both(operator.add)
    __sub__, __rsub__ = both(operator.sub)
    __mul__, __rmul__ = both(operator.mul)
    __truediv__, __rtruediv__ = both(operator.truediv)
    __pow__, __rpow__ = both(operator.pow)
    __neg__: Any = lambda a: R(-a.x)
    __abs__: Any = lambda a: R(abs(a.x))
    __bool__: Any = lambda a: bool(a != 0)
    __hash__: Any = lambda a: hash(a.x)
    enclosed: Any = lambda a: R(a.interval())
    __lt__: Any = lambda a, b: Inequality(a, "<", b)
    __le__: Any = lambda a, b: Inequality(a, "<=", b)
    __gt__: Any = lambda a, b: Inequality(a, ">", b)
    __ge__: Any = lambda a, b: Inequality(a, ">=", b)
    __eq__: Any = lambda a, b: Inequality(a, "==", b)
    __ne__: Any = lambda a, b: Inequality(a, "!=", b)


class Inequality:
    """A comparison. Its truth is None unless it is the same throughout the intervals."""

    def __init__(self, left: R, relation: str, right: Any) -> None:
        self.left, self.relation, self.right = left, relation, R(right)
        gap = (left - right).interval()
        signs = [(gap.a < 0, "< <= !="), (0 in gap, "<= == >="), (gap.b > 0, "> >= !=")]
        truths = {relation in true.split() for possible, true in signs if possible}
        self.truth = truths.pop() if len(truths) == 1 else None

    def __bool__(self) -> bool:
        if self.truth is None:
            sys.exit(f"Cannot tell whether {self.left} {self.relation} {self.right}.")
        return self.truth


Sides: TypeAlias = tuple[str, Inequality, str]
"""A comparison between the names of its two sides."""


def assume(hypothesis: str, *conditions: Any) -> None:
    if not all(conditions):
        sys.exit(f"This instance does not meet the hypothesis: {hypothesis}")
    print("Hypothesis met:", hypothesis)


def refute(left: str, line: Inequality, right: str) -> None:
    """Print both sides, and exit with 0 only if the line is certainly false."""
    print(f"Left:  {left} = {line.left}\nRight: {right} = {line.right}")
    print(f"Left minus right = {line.left - line.right}")
    print(f"The claim, left {line.relation} right, {'holds here' if line else 'FAILS'}.")
    sys.exit(1 if line else 0)


def exp(x: Any) -> R:
    if hasattr(x, "slope"):
        return x.exp()
    return R(1) if (R(x) == 0).truth else R(iv.exp(R(x).interval()))


def log(x: Any) -> R:
    if hasattr(x, "slope"):
        return x.log()
    if not R(x) > 0:
        sys.exit(f"log({x}) is undefined.")
    return R(0) if (R(x) == 1).truth else R(iv.log(R(x).interval()))


def sqrt(x: Any) -> R:
    return R(x) ** R(1, 2)


def maximum(*terms: Any) -> R:
    top, *rest = map(R, terms[0] if hasattr(terms[0], "__iter__") else terms)
    for x in rest:
        top = top if (top >= x).truth else x if (x >= top).truth else (top + x + abs(top - x)) / 2
    return top


def minimum(*terms: Any) -> R:
    return -maximum([-x for x in (terms[0] if hasattr(terms[0], "__iter__") else terms)])


def floor(x: Any) -> int:
    x = R(x)
    near = int(x.x if type(x.x) is Fraction else x.x.a)
    return next(n for n in (near + 1, near, near - 1) if x >= n)


def ceil(x: Any) -> int:
    return -floor(-x)


def dot(x: Any, y: Any) -> R:
    pairs = zip(x, y, strict=True)
    return R(sum(dot(a, b) if hasattr(a, "__iter__") else a * b for a, b in pairs))


def softmax(x: Any) -> list[Any]:
    if hasattr((x := list(x))[0], "__iter__"):
        return [softmax(row) for row in x]
    return [exp(a) / sum(map(exp, x)) for a in x]


def solve(A: Any, b: Any) -> list[R]:
    """The x with A x = b, by Gauss-Jordan elimination."""
    rows = [[R(x) for x in (*row, y)] for row, y in zip(A, b)]
    for k in range(len(rows)):
        pivot = rows.pop(next(i for i in range(k, len(rows)) if (rows[i][k] != 0).truth))
        pivot = [x / pivot[k] for x in pivot]
        rows = [[x - row[k] * p for x, p in zip(row, pivot)] for row in rows]
        rows.insert(k, pivot)
    return [row[-1] for row in rows]
