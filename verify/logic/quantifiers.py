"""The range of a quantifier, as far as its conditions show it."""

from typing import Any

from verify.arithmetic.formula import Node
from verify.logic.terms import free, parts, remembered, sort, unfolded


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
