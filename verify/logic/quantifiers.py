"""The range of a quantifier, as far as its conditions show it."""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from verify.arithmetic import Real
from verify.arithmetic.formula import Node
from verify.arithmetic.lanes import laned
from verify.logic.anchored import plain
from verify.logic.bounds import limits
from verify.logic.kernel.terms import free, parts, remembered, sort, unfolded
from verify.logic.structures import Decided

_GAPS = [Fraction(x) for x in ("0", "0.01", "0.5", "1", "2", "10")]
_GAPS += [Fraction(10) ** k for k in (-20, -12, -6, 2, 3, 4, 6, 9, 12, 20, 40)]


@remembered
def ends(x: Any) -> tuple[list[Any], list[Any]]:
    """The lower and upper bounds that a quantifier's conditions put on its variable."""
    variable, body, inner = x.args[0], x.args[1], {x.args[0]}
    while body.op == x.op:
        inner.add(body.args[0])
        body = body.args[1]
    found: tuple[list[Any], list[Any]] = [], []
    if x.op == "exists" or body.op == "implies":
        for end, upper, _ in limits(variable, body if x.op == "exists" else body.args[0]):
            found[upper][:0] = [end] * free(end).isdisjoint(inner)
    return found


@remembered
def is_sampled(x: Any) -> bool:
    """Whether a formula has a quantifier over anything but a bounded range of integers."""
    if isinstance(x, Node) and x.op == "defined" and isinstance(x.args[0], Decided):
        return False
    x = unfolded(x)
    if isinstance(x, Node) and x.op in ("forall", "exists") and not is_bounded(x):
        return True
    return isinstance(x, Node) and any(map(is_sampled, (x,) if x.op == "defined" else parts(x)))


def is_bounded(x: Node) -> bool:
    return sort(x.args[0]) == "integer" and all(ends(x))


@remembered
def reads_a_sequence(x: Any) -> bool:
    """Whether a formula has a term at which an instance may run out."""
    if not isinstance(x, Node) or (x.op == "apply" and not parts(x)):
        return False
    beneath = [unfolded(x)] if x.op == "defined" else parts(x)
    return x.op in ("apply", "entry") or any(map(reads_a_sequence, beneath))


def spread(anchors: list[Any], *, whole: bool) -> list[Any]:
    """A sample of a range that cannot be counted through: points at and between the anchors, and
    around them at every scale. The quantifier's own conditions then pick among them."""
    numbers = [Real(plain(x)) for x in anchors]
    known = sorted({_rational(x) for x in numbers if not laned(x) and _is_modest(x)})
    moving = [x + gap for x in numbers if laned(x) and not whole for gap in _around((0,), False)]
    return [*_around(tuple(known), whole), *moving]


@lru_cache(256)
def _around(known: tuple[Fraction, ...], whole: bool) -> list[Any]:
    points = [a + sign * gap for gap in _GAPS for a in known for sign in (1, -1)]
    points += [a + (b - a) * Fraction(k, 8) for a, b in pairwise(known) for k in range(1, 8)]
    return list(dict.fromkeys(map(math.floor, points) if whole else points))


def _is_modest(x: Real) -> bool:
    return x.is_rational or bool(1e-300 < abs(x.ball) < 10**300)


def _rational(x: Real) -> Fraction:
    return x.fraction() if x.is_rational else Fraction(x.ball.mid().str(12, radius=False))
