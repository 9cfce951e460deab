"""Derivatives by dual numbers. A finite difference would be shorter, but has no certain error."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

from mpmath import iv

from verify.arithmetic.standalone import R, exp, log
from verify.report.scripts.stand_ins.numbers import flat


def parts(x: Any, tag: int) -> tuple[Any, Any]:
    return (x.at, x.slope) if getattr(x, "tag", None) == tag else (R(x), R(0))


def rule(op: Callable[..., Any]) -> tuple[Any, Any]:
    """An operation on a + da e and b + db e, and its mirror image."""

    def apply(a: Any, b: Any) -> Any:
        tag = max(getattr(a, "tag", -1), getattr(b, "tag", -1))
        at, slope = op(*parts(a, tag), *parts(b, tag))
        return type(a if hasattr(a, "tag") else b)(at, slope, tag)

    return apply, lambda b, a: apply(a, b)


class Dual:
    """at + slope e, where e^2 = 0, so that f(x + e) = f(x) + f'(x) e. Each e has its own tag."""

    tags = itertools.count()

    def __init__(self, at: Any, slope: Any, tag: int) -> None:
        self.at, self.slope, self.tag = at, slope, tag

    def interval(self) -> Any:
        """For comparisons. At a tie the function may have no derivative, so none is decided."""
        return iv.mpf([-1, 1]) if 0 in self.at.interval() else self.at.interval()

    def exp(self) -> Dual:
        return Dual(exp(self.at), exp(self.at) * self.slope, self.tag)

    def log(self) -> Dual:
        return Dual(log(self.at), self.slope / self.at, self.tag)

    def __pow__(self, n: Any) -> Any:
        if getattr(getattr(R(n), "x", None), "denominator", None) != 1:
            return exp(n * log(self))
        return Dual(self.at**n, n * self.at ** (n - 1) * self.slope, self.tag) if n else R(1)

    __add__, __radd__ = rule(lambda a, da, b, db: (a + b, da + db))
    __sub__, __rsub__ = rule(lambda a, da, b, db: (a - b, da - db))
    __mul__, __rmul__ = rule(lambda a, da, b, db: (a * b, da * b + a * db))
    __truediv__, __rtruediv__ = rule(lambda a, da, b, db: (a / b, (da - a / b * db) / b))
    __rpow__: Any = lambda b, a: exp(b * log(a))
    __neg__: Any = lambda a: 0 - a
    __abs__: Any = lambda a: a if a > 0 else -a
    __lt__, __le__, __gt__, __ge__ = R.__lt__, R.__le__, R.__gt__, R.__ge__
    __eq__, __ne__, __bool__ = R.__eq__, R.__ne__, R.__bool__


def entrywise(f: Callable[[Any], Any], x: Any) -> Any:
    return [entrywise(f, a) for a in x] if hasattr(x, "__iter__") else f(x)


def derivative(f: Callable[[Any], Any], x: Any, order: int = 1) -> Any:
    if order == 0:
        return f(R(x))
    tag = next(Dual.tags)
    return entrywise(lambda y: parts(y, tag)[1], derivative(f, Dual(R(x), R(1), tag), order - 1))


def partials(f: Callable[[Any], Any], x: Any) -> list[Any]:
    """The derivative of f in each entry of a vector or a table."""

    def along(k: int, t: Any) -> Any:
        places = itertools.count()
        return f(entrywise(lambda a: t if next(places) == k else R(a), x))

    return [derivative(partial(along, k), a) for k, a in enumerate(flat(x))]


def gradient(f: Callable[[Any], Any], x: Any) -> Any:
    slopes = iter(partials(f, x := list(x)))
    return entrywise(lambda _: next(slopes), x)


def hessian(f: Callable[[Any], Any], x: Any) -> Any:
    return partials(lambda y: partials(f, y), list(x))
