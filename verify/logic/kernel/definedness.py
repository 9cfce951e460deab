"""What must hold for a formula to be defined. The kernel trusts this file.

A conjunction, disjunction or implication is read from left to right, so ``x > 0`` guards a
``log(x)`` that follows it.
"""

from typing import Any

from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel.language import TRUE, all_of, any_of, between, forall, implies, reached
from verify.logic.kernel.terms import (
    build,
    exact,
    free,
    fresh,
    parts,
    remembered,
    sort,
    substitute,
    unfolded,
)


@remembered
def defined(x: Any) -> Proposition:
    """Every division, logarithm, power, maximum and first time in ``x`` has a value."""
    if not isinstance(x, Node):
        return TRUE
    match x.form:
        case "defined", *_:
            return defined(unfolded(x))
        case "and" | "or" | "implies", head, *rest:
            later = rest[0] if x.op == "implies" else Proposition(x.op, *rest)
            return _all(defined(head), _given(~head if x.op == "or" else head, defined(later)))
        case "if", condition, a, b:
            branches = _given(condition, defined(a)), _given(~condition, defined(b))
            return _all(defined(condition), *branches)
        case "forall" | "exists" | "vector", i, body:
            return _each(i, defined(body))
        case "some", *_:
            return any_of()  # a chosen witness serves a proof, and has no place in a statement
        case "first", t, body:
            return _all(_each(t, _given(t >= 0, defined(body))), reached(x))  # type: ignore[arg-type]
        case "sum" | "greatest", i, body, low, high:
            j = fresh(i, free(x))
            inner = _each(j, _given(between(low, j, high), defined(substitute(body, {i: j}))))
            filled = build("≤", low, high) if x.op == "greatest" else TRUE
            return _all(defined(low), defined(high), inner, filled)
    return _all(*map(defined, parts(x)), _own(x))


def _own(x: Node) -> Proposition:
    match x.form:
        case "/", _, b:
            return build("≠", b, 0) if isinstance(b, Node) or not exact(b) else TRUE
        case "log", a:
            return build(">", a, 0)
        case "log1p", a:
            return build(">", a, -1)
        case "**", _, e if not isinstance(e, Node) and sort(e) == "integer" and exact(e) >= 0:
            return TRUE
        case "**", b, e if sort(e) == "integer":
            return build("≠", b, 0) | build("≥", e, 0)
        case "**", b, e:
            return build(">", b, 0) | (build("≥", b, 0) & build(">", e, 0))
    return TRUE


def _all(*conditions: Proposition) -> Proposition:
    flat = (c for each in conditions for c in (each.args if each.op == "and" else [each]))
    return all_of(*dict.fromkeys(flat))


def _given(condition: Proposition, need: Proposition) -> Proposition:
    return TRUE if need is TRUE else implies(condition, need)


def _each(x: Node, need: Proposition) -> Proposition:
    return TRUE if need is TRUE else forall(x, need)
