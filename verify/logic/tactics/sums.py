"""Sums in normal form, so that linearity, constants and exchange take no line of their own.

In the normal form a summand is a product, each of whose factors involves the index.
"""

import contextlib
import functools
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from verify.arithmetic.formula import Formula, Node, Relation
from verify.logic.kernel.rules import DoesNotFollow, Sequent
from verify.logic.kernel.terms import (
    exact,
    free,
    free_in,
    fresh,
    opened,
    parts,
    remembered,
    sort,
    substitute,
)
from verify.logic.tactics import schemas
from verify.logic.tactics.matching import is_small_whole, same, terms

Polynomial: TypeAlias = dict[tuple[Node, ...], Fraction]
"""The factors of each product, and its coefficient."""

_MOST_SUMS, _MOST_TERMS = 12, 24


class _TooLong(Exception):
    """A summand has too many terms to be multiplied out."""


def normal_forms(sums: Sequence[Node], attempt: schemas.Attempt) -> Iterator[Sequent]:
    """Each sum's normal form, in either order of summation, and its sign if that is plain."""
    for x in sums[:_MOST_SUMS]:
        with contextlib.suppress(DoesNotFollow, _TooLong):
            yield from _normalised(x)
            for product in _sums_in(_normal(x)):
                yield from _exchanged(product) if product.args[0] in free(product.args[1]) else ()
        yield from schemas.attempted(Relation(x, "≥", 0), attempt)


@remembered
def _normalised(x: Any) -> list[Sequent]:
    normal = _normal(x)
    found = [schemas.of_constant(y) for y in _sums_in(normal) if y.args[0] not in free(y.args[1])]
    if normal is x:
        return found

    def inner(relation: Node) -> list[Sequent]:
        return [each for y in _sums_in(relation) for each in _normalised(y)]

    return [schemas.by_terms(x == normal, x.args[0], inner), *found]


@remembered
def _exchanged(x: Any) -> list[Sequent]:
    """Σ_i u(i) Σ_j g(i, j) as a sum over j."""
    i, body, low, high = x.args
    (factors,) = _expanded(body)
    found: list[Sequent] = []
    for inner in (y for y in factors if y.op == "sum" and i not in free_in(y.args[2:])):
        others = list(factors)
        del others[next(k for k, y in enumerate(others) if y is inner)]
        j = fresh(inner.args[0], free(body) | {i, *free_in([low, high])})
        summand = _product([*others, substitute(inner.args[1], {inner.args[0]: j})])
        swap = schemas.exchange(
            Formula("sum", i, Formula("sum", j, summand, *inner.args[2:]), low, high)
        )
        found += [swap, *(each for side in swap.formula.args for each in _normalised(side))]
    return found


def _sums_in(x: Any) -> list[Node]:
    return [y for y in terms(x) if y.op == "sum"]


@remembered
def _normal(x: Any) -> Any:
    found = [_product(factors, c) for factors, c in _split(x)]
    return functools.reduce(functools.partial(Formula, "+"), found) if found else 0


def _product(factors: Sequence[Any], c: Fraction = Fraction(1)) -> Any:
    return functools.reduce(operator.mul, [*[c] * (c != 1 or not factors), *factors])


@remembered
def _expanded(x: Any) -> Polynomial:
    if not isinstance(x, Node):
        return _collected([((), exact(x))])
    if opened(x) is not x:
        return _expanded(opened(x))
    match x.form:
        case "+" | "-", a, b:
            return _collected([*_expanded(a).items(), *_expanded(b if x.op == "+" else -b).items()])
        case "neg", a:
            return _times(_expanded(-1), _expanded(a))
        case "*" | "/", a, b:
            return _times(_expanded(a), _expanded(b) if x.op == "*" else _inverse(b))
        case "**", a, n if is_small_whole(n) and exact(n) >= 0:
            return functools.reduce(_times, [_expanded(a)] * int(exact(n)), _expanded(1))
        case "if", condition, a, b if same(b, 0):
            return _times({(Formula("if", condition, 1, 0),): Fraction(1)}, _expanded(a))
        case "sum", *_:
            return _collected(_split(x))
    return {(x,): Fraction(1)}


def _split(x: Node) -> Iterator[tuple[list[Node], Fraction]]:
    """A sum as multiples of sums of products. Each of those is its multiple's last factor."""
    i, body, low, high = x.args
    for factors, c in _expanded(body).items():
        inside = _product([y for y in factors if i in free(y)])
        yield [*(y for y in factors if i not in free(y)), Formula("sum", i, inside, low, high)], c


def _inverse(x: Any) -> Polynomial:
    if not isinstance(x, Node) and exact(x):
        return _expanded(1 / exact(x))
    if getattr(x, "op", "") == "*":
        return _times(*map(_inverse, x.args))
    return {(Formula("/", 1, x),): Fraction(1)}


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    return _collected((x + y, c * d) for x, c in a.items() for y, d in b.items())


def _collected(products: Iterable[tuple[Sequence[Node], Fraction]]) -> Polynomial:
    found: Polynomial = defaultdict(Fraction)
    for factors, c in products:
        found[tuple(sorted(factors, key=_shape))] += c
    if len(found) > _MOST_TERMS:
        raise _TooLong
    return {factors: c for factors, c in found.items() if c}


@remembered
def _shape(x: Any) -> str:
    """An order of factors that does not depend on what indices are called."""
    if not isinstance(x, Node):
        return str(exact(x))
    if x.op == "symbol":
        return "" if sort(x) == "integer" else x.args[0]
    head = x.args[0].name if x.op in ("apply", "defined") else x.op
    return f"{head}({','.join(map(_shape, parts(x)))})"
