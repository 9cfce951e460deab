"""Derivatives of any function that is written with this package's arithmetic.

The function runs on dual numbers, so there is no step size and no truncation error: on exact
numbers the answer is exact or enclosed. Where the function branches, as ``abs`` does at 0, or is
undefined, ``Undecided`` is raised.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import count
from typing import Any

from verify.arithmetic.conversion import like
from verify.arithmetic.dual import Dual, parts, undifferentiated
from verify.arithmetic.elementary import nested
from verify.arithmetic.errors import InputError, Undecided
from verify.arithmetic.number import Number
from verify.arithmetic.real import Real
from verify.arithmetic.vectors import Entries, entrywise, flat, of_one_type

_TAGS = count()


def derivative(f: Callable[[Any], Any], x: Number, order: int = 1) -> Any:
    """The derivative of that order at the number ``x``. ``f`` may give a vector or a table."""
    if nested(x):
        raise InputError("derivative takes a number; for a vector or a table, use gradient")
    if order < 0:
        raise InputError(f"the order is {order}, but it cannot be negative")
    x = Real(x) if isinstance(x, int | Fraction) else x
    if order == 0:
        return f(x)
    tag, one = next(_TAGS), like(undifferentiated(x), 1)

    def slope(y: Number) -> Number:
        value, rate = parts(y, tag)
        if type(value := undifferentiated(value)) is Real and not value.is_finite:
            raise Undecided("a function is undefined where its derivative is asked for")
        return one * rate

    return entrywise(slope, derivative(f, Dual(x, one, tag), order - 1))


def gradient(f: Callable[[Any], Number], x: Entries) -> Any:
    """∇f(x), in the shape of ``x``, which is a vector or a table."""
    entries, shaped = _point(x)
    return shaped([_partial(lambda y: f(shaped(y)), k)(entries) for k in range(len(entries))])


def hessian(f: Callable[[Any], Number], x: Entries) -> tuple[tuple[Number, ...], ...]:
    """The matrix ∇²f(x). The entries of a table are numbered row by row, as in ``flat``."""
    entries, shaped = _point(x)
    lower = [
        [_partial(_partial(lambda y: f(shaped(y)), i), j)(entries) for j in range(i + 1)]
        for i in range(len(entries))
    ]
    indices = range(len(entries))
    return tuple(tuple(lower[max(i, j)][min(i, j)] for j in indices) for i in indices)


def _partial(f: Callable[[list[Number]], Number], k: int) -> Callable[[list[Number]], Number]:
    def partial(y: list[Number]) -> Number:
        slope = derivative(lambda t: f([*y[:k], t, *y[k + 1 :]]), y[k])
        if nested(slope):
            raise InputError("the function must give one number, and it gave several")
        return slope

    return partial


def _point(x: Entries) -> tuple[list[Number], Callable[[list[Number]], Any]]:
    """The entries of ``x``, and the function that gives any such entries the shape of ``x``."""
    if not nested(x):
        raise InputError("the point must be a vector or a table; for a number, use derivative")
    (point,) = of_one_type(list(x))

    def shaped(entries: list[Number]) -> Any:
        remaining = iter(entries)
        return entrywise(lambda _: next(remaining), point)

    return flat(point), shaped
