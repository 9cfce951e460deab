"""The range of a quantifier, as far as its conditions show it."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import Any

from verify.arithmetic import InputError, Real
from verify.arithmetic.formula import Node
from verify.logic.anchored import plain
from verify.logic.kernel.terms import free, parts, remembered, sort, unfolded
from verify.logic.statements import name_of

_GAPS = [Fraction(x) for x in ("0", "1e-6", "0.01", "0.5", "1", "2", "10", "1000")]


@remembered
def ends(x: Any) -> tuple[list[Any], list[Any]]:
    """The lower and upper bounds that a quantifier's conditions put on its variable."""
    variable, body, inner = x.args[0], x.args[1], {x.args[0]}
    while body.op == x.op:
        inner.add(body.args[0])
        body = body.args[1]
    pending = [body if x.op == "exists" else body.args[0]] if body.op != "or" else []
    pending *= x.op == "exists" or body.op == "implies"
    found: tuple[list[Any], list[Any]] = [], []
    while pending:
        c = pending.pop()
        pending += c.args if c.op == "and" else [unfolded(c)] if c.op == "defined" else []
        if c.op in "<≤>≥" and (c.args[0] is variable or c.args[1] is variable):
            end, upper = c.args[c.args[0] is variable], (c.op in "<≤") == (c.args[0] is variable)
            if free(end).isdisjoint(inner):
                found[upper].append(end)
    return found


def is_sampled(x: Any) -> bool:
    """Whether a formula has a quantifier over anything but a bounded range of integers."""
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


def spread(x: Node, bounds: list[Any], *, enough: bool) -> list[Any]:
    """A sample of a range that cannot be counted through: points at, between and around its ends.

    The quantifier's own conditions then pick among them. A sample must be ``enough`` for the test.
    """
    name, whole = name_of(x.args[0]), sort(x.args[0]) == "integer"
    if sort(x.args[0]) == "vector":
        raise InputError(f"the instance offers no points for {name}")
    if whole and reads_a_sequence(x):
        raise InputError(f"the range of {name} needs a first value, as in {name} >= 0")
    if not enough:
        raise InputError(
            f"a condition on all {name} in this range cannot be tested on an instance; "
            "state it with @lemma, or assume the cases that are needed"
        )
    anchors = [_rational(Real(plain(end))) for end in bounds] or [Fraction(0)]
    points = [a + sign * gap for a in anchors for gap in _GAPS for sign in (1, -1)]
    points += [a + (b - a) * Fraction(k, 8) for a, b in pairwise(anchors) for k in range(1, 8)]
    return list(dict.fromkeys(map(math.floor, points) if whole else points))


def _rational(x: Real) -> Fraction:
    return x.fraction() if x.is_rational else Fraction(x.ball.mid().str(12, radius=False))
