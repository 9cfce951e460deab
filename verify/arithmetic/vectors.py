"""Vectors and distributions, on every number type.

A vector is any sequence of numbers. A table, such as θ[s][a], counts as the vector of its entries.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from numbers import Rational
from typing import Any, TypeAlias

from verify.arithmetic.conversion import like
from verify.arithmetic.dual import undifferentiated
from verify.arithmetic.elementary import exp, log, maximum, nested, traced
from verify.arithmetic.errors import InputError
from verify.arithmetic.lanes import laned, where
from verify.arithmetic.number import Number
from verify.arithmetic.rationals import exact, is_float
from verify.arithmetic.real import Real

Vector: TypeAlias = Sequence[Number]
Entries: TypeAlias = Iterable[Number] | Iterable[Iterable[Number]]
"""A vector or a table."""

_INFINITY = ("inf", "∞", math.inf)


def flat(x: Entries) -> list[Number]:
    """The entries of a vector, or of a table row by row."""
    items: list[Any] = list(x)
    return [a for row in items for a in flat(row)] if items and nested(items[0]) else items


def entrywise(function: Callable[..., Any], *terms: Any) -> Any:
    """``function`` of corresponding entries, in the shape that the terms share."""
    if not any(map(nested, terms)):
        return function(*terms)
    rows = [list(term) if nested(term) else None for term in terms]
    if len(sizes := {"one number" if row is None else len(row) for row in rows}) > 1:
        raise InputError(f"the lengths differ: {' and '.join(sorted(map(str, sizes)))}")
    return tuple(entrywise(function, *entries) for entries in zip(*rows))


def of_one_type(*terms: Any) -> Any:
    """The terms, with their integers and Fractions in the type of any floating entry among them.

    Without one they become ``Real``, since 1 / 3 would otherwise be a float.
    """
    entries = [undifferentiated(a) for term in terms for a in flat(term)]
    model = next((a for a in entries if is_float(a) or hasattr(a, "_mpf_")), None)
    if model is None or any(type(a) is Real or hasattr(a, "free_symbols") for a in entries):
        model = Real(0)

    def typed(a: Any) -> Number:
        plain = isinstance(a, Rational) and not hasattr(a, "free_symbols")
        return like(model, a) if plain else a

    return [entrywise(typed, term) for term in terms]


def plus(*terms: Entries) -> Any:
    """The sum of vectors, or of tables."""
    return entrywise(lambda first, *others: sum(others, first), *terms)


def minus(x: Entries, y: Entries) -> Any:
    """x − y."""
    return entrywise(lambda a, b: a - b, x, y)


def scaled(c: Number, x: Entries) -> Any:
    """c·x."""
    return entrywise(lambda a: c * a, x)


def dot(x: Entries, y: Entries) -> Number:
    """⟨x, y⟩."""
    left: list[Any] = list(x)
    right: list[Any] = list(y)
    if len(left) != len(right):
        raise InputError(f"the lengths differ: {len(left)} and {len(right)}")
    if left and nested(left[0]):
        return sum([dot(a, b) for a, b in zip(left, right)])
    return sum([a * b for a, b in zip(left, right)])


def norm(x: Entries, p: Any = 2) -> Number:
    """The ℓp norm, for a rational p ≥ 1 or for p = ``"inf"``."""
    entries = flat(x)
    if set(map(type, entries)) != {Real}:
        (entries,) = of_one_type(entries)
    if isinstance(p, str | float) and p in _INFINITY:
        return maximum(abs(a) for a in entries)
    if (power := exact(p)) < 1:
        raise InputError(f"a norm needs p ≥ 1, not {power}")
    if power == 1:
        return sum(abs(a) for a in entries)
    total = sum(a * a if power == 2 else abs(a) ** power for a in entries)
    return (total.nonnegative() if type(total) is Real else total) ** (1 / power)


def squared_norm(x: Entries, p: Any = 2) -> Number:
    """‖x‖², which for p = 2 takes no root, and so stays rational."""
    return sum(a**2 for a in flat(x)) if str(p) == "2" else norm(x, p) ** 2


def near_largest(x: Vector) -> Number:
    """A constant to take from exponents: any would do, and this one prevents overflow."""
    values = [undifferentiated(a) for a in x]
    if traced(*values) or any(hasattr(a, "free_symbols") for a in values):
        return 0
    top = maximum(values)
    return top.upper if type(top) is Real else top


def softmax(x: Entries) -> Any:
    """exp(x) / Σ exp(x). Of a table θ, the policy whose rows are the softmax of θ's rows."""
    items: list[Any] = list(x)
    if items and nested(items[0]):
        return tuple(softmax(row) for row in items)
    shift = near_largest(items)
    weights = [exp(a - shift) for a in items]
    total = sum(weights)
    return tuple(w / total for w in weights)


def logsumexp(x: Entries) -> Number:
    """log Σ exp(x)."""
    entries = flat(x)
    shift = near_largest(entries)
    return shift + log(sum(exp(a - shift) for a in entries))


def kl(p: Entries, q: Entries) -> Number:
    """KL(p‖q) = Σ p log(p/q), where 0 log 0 = 0. An infinite divergence is an error."""
    return sum(flat(entrywise(_x_log_ratio, *of_one_type(list(p), list(q)))))


def entropy(p: Entries) -> Number:
    """−Σ p log p, in nats."""
    return -sum(_x_log_ratio(x, 1) for x in of_one_type(flat(p))[0])


def total_variation(p: Entries, q: Entries) -> Number:
    """Half the ℓ1 distance between two distributions."""
    return norm(minus(p, q), 1) / 2


def _x_log_ratio(x: Any, y: Any) -> Number:
    """x log(x/y), which tends to 0 with x."""
    if traced(x, y) or getattr(x, "free_symbols", None) or getattr(y, "free_symbols", None):
        return x * log(x / y)
    if laned(x):
        return where(x == 0, 0, x * log(x / y))
    if type(x) is Real and x.is_finite and (x > 0).truth is None:
        # On [0, t] the function is convex, so it lies below its ends, and it is least at y/e.
        top = x.upper * log(x.upper / y)
        return Real.between(top if (3 * x.upper <= y).truth else -Real(y), maximum(top, 0))
    if x == 0:
        return x * y
    if y == 0:
        raise InputError("KL(p‖q) is infinite, since q is 0 where p is not; take a positive q")
    return x * log(x / y) if x > 0 else log(x)
