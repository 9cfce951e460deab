"""What must hold for a formula to be defined. The kernel trusts this file.

A conjunction, disjunction or implication is read from left to right, so ``x > 0`` guards a
``log(x)`` that follows it.
"""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel.interpretation import Translated
from verify.logic.kernel.language import TRUE, all_of, any_of, implies, reached, real
from verify.logic.kernel.terms import (
    Definition,
    build,
    contains,
    exact,
    free,
    fresh,
    opened,
    parts,
    remembered,
    sort,
    substitute,
    unfolded,
)
from verify.logic.printing.tex import filled


@dataclass(frozen=True, eq=False)
class _HasValue(Definition):
    """That an opaque name has a value, as one fact. A theory proves it once."""


@remembered
def defined(x: Any) -> Proposition:
    """Every division, logarithm, power, maximum, supremum and first time in ``x`` has a value."""
    if not isinstance(x, Node):
        return TRUE
    match x.form:
        case "defined", name, *args if isinstance(_origin(name), _HasValue):
            return _all(*map(defined, args))
        case "defined", name, *args if whole := _has_value(name):
            return _all(*map(defined, args), whole.at(args))
        case "defined", *_:
            return defined(unfolded(x))
        case "entry", _, i if opened(x) is not x:
            return _all(defined(i), defined(opened(x)))
        case "and" | "or" | "implies", _, *_:
            return _in_order(x, defined, defined)
        case "if", condition, a, b:
            branches = _given(condition, defined(a)), _given(~condition, defined(b))
            return _all(defined(condition), *branches)
        case "forall" | "exists" | "vector", i, body:
            return _each(i, defined(body))
        case "some", *_:
            return any_of()  # a chosen witness serves a proof, and has no place in a statement
        case "first" | "supremum", t, body:
            found = reached(x) if x.op == "first" else bounded(x)  # type: ignore[arg-type]
            return _all(_each(t, _given(t >= 0, defined(body))), found)
        case "sum" | "greatest", i, body, low, high:
            j = fresh(i, free(x))
            inside = all_of(build("≤", low, j), j <= high)
            inner = _each(j, _given(inside, defined(substitute(body, {i: j}))))
            some = build("≤", low, high) if x.op == "greatest" else TRUE
            return _all(defined(low), defined(high), inner, some)
        case "recursion", k, step, start, n:
            j = fresh(k, free(x))
            previous, body = substitute(step, {k: j}).args
            there = substitute(defined(body), {previous: build("recursion", k, step, start, j)})
            return _all(defined(start), defined(n), _each(j, _given((j >= 0) & (j < n), there)))
    return _all(*map(defined, parts(x)), _own(x))


def bounded(supremum: Node) -> Proposition:
    """Some number is at least every term."""
    bound = fresh(real("B"), free(supremum) | {supremum.args[0]})
    return build("exists", bound, at_most(supremum, bound))


def at_most(supremum: Node, bound: Any) -> Proposition:
    """Every term is at most the bound."""
    n, body = supremum.args
    j = fresh(n, free(supremum) | free(bound))
    return build("forall", j, implies(j >= 0, build("≤", substitute(body, {n: j}), bound)))


def _origin(name: Definition) -> Definition:
    return _origin(name.original) if isinstance(name, Translated) else name


@functools.cache
def _has_value(name: Definition) -> Definition | None:
    """What an opaque name needs, if that is a statement for all indices or about a supremum."""
    if isinstance(name, Translated):
        if not (whole := _has_value(name.original)):
            return None
        translation, own = name.translation, name.parameters[: len(whole.parameters)]
        values = (_everywhere(x) for x in translation.values.values())
        return Definition("", "", name.parameters, _all(translation(whole.at(own)), *values))
    if not (name.opaque and contains(need := defined(name.body), "forall")):
        return None

    def tex(*args: Any) -> str:
        return rf"{filled(name.tex, args)} \text{{ has a value}}"

    fact = _HasValue(f"{name.name} has a value", tex, name.parameters, need, opaque=True)
    return Definition("", "", name.parameters, fact(*name.parameters))


def _everywhere(value: Definition) -> Proposition:
    need = defined(value.body)
    for x in reversed(value.parameters):
        need = _each(x, need)
    return need


def finite(hypotheses: Iterable[Proposition]) -> Proposition:
    """The first times that hypotheses treat as finite are reached, by what stands before them.

    To a reader a time that never comes is ∞. To the kernel it is an integer of which nothing is
    known, so a theorem holds however late that is. The two agree on ``t < T`` for a free t, and on
    a hypothesis that only gains as T grows.
    """
    return _finite(all_of(*sorted(hypotheses, key=lambda x: contains(x, "first"))), 1, frozenset())


def _finite(x: Node, sign: int, bound: frozenset[Node]) -> Proposition:
    if not contains(x, "first"):
        return TRUE
    match x.form:
        case "defined", name, *_ if not name.opaque:
            return _finite(unfolded(x), sign, bound)
        case "not", a:
            return _finite(a, -sign, bound)
        case "and" | "or" | "implies", *_:
            turned = -sign if x.op == "implies" else sign
            head, rest = (functools.partial(_finite, sign=s, bound=bound) for s in (turned, sign))
            return _in_order(x, head, rest)
        case "forall" | "exists", i, body:
            return _each(i, _finite(body, sign, bound | {i}))
        case "<" | "≤" | ">" | "≥", a, b:
            less, more = (a, b) if x.op in "<≤" else (b, a)
            for time, other, loses in (more, less, sign > 0), (less, more, sign < 0):
                # No one reads ∞ < ∞ as true.
                strict = sign > 0 and time is more and x.op in "<>"
                plain = _is_time(time) and (strict or not contains(other, "first"))
                if plain and (not loses or free(other).isdisjoint(bound)):
                    return TRUE
    return defined(x)


def _is_time(x: Any) -> bool:
    if unfolded(x) is not x:
        return _is_time(unfolded(x))
    return isinstance(x, Node) and x.op == "first" and not contains(x.args[1], "first")


def guarded(x: Proposition) -> Proposition:
    """What a premise says, at just those places where it is defined."""
    if defined(x) is TRUE:
        return x
    match x.form:
        case "and", *each:
            return build("and", *map(guarded, each))
        case "forall", i, body:
            return build("forall", i, guarded(body))
        case "implies", condition, consequence:
            return build("implies", condition, _given(defined(condition), guarded(consequence)))
    return implies(defined(x), x)


def _in_order(x: Node, of_head: Callable[..., Any], of_rest: Callable[..., Any]) -> Proposition:
    head, *rest = x.args
    later = of_rest(rest[0] if x.op == "implies" else Proposition(x.op, *rest))
    return _all(of_head(head), _given(~head if x.op == "or" else head, later))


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
    return need if need is TRUE or condition is TRUE else implies(condition, need)


def _each(x: Node, need: Proposition) -> Proposition:
    return TRUE if need is TRUE else build("forall", x, need)
