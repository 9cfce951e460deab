"""Which instances of a general fact bear on a line: those about the terms that it mentions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import Any

from verify.arithmetic.formula import Formula, Node
from verify.logic.kernel.encoding import DEGREE
from verify.logic.kernel.terms import (
    BINDERS,
    exact,
    free,
    free_in,
    opened,
    parts,
    remembered,
    sort,
    space_of,
    substitute,
)

_FUNCTIONS = ("apply", "defined", "entry", "exp", "log", *BINDERS)


def _is_term(x: Node) -> bool:
    """Whether the solver knows it as a whole, and not as a polynomial in its parts."""
    real_power = x.op == "**" and not is_small_whole(x.args[1])
    return real_power or x.op in _FUNCTIONS or (x.op == "symbol" and sort(x) != "integer")


def is_small_whole(exponent: Any) -> bool:
    """Whether z3 sees a power with this exponent as a product."""
    whole = not isinstance(exponent, Node) and sort(exponent) == "integer"
    return whole and abs(exact(exponent)) <= DEGREE


def is_opaque(x: Node) -> bool:
    return x.op == "defined" and x.args[0].opaque


def _is_transparent(x: Node) -> bool:
    return opened(x) is not x


@remembered
def terms(x: Any) -> dict[Node, None]:
    """The terms of a formula, outside quantifiers and sums, and through definitions."""
    if not isinstance(x, Node):
        return {}
    beneath = x.args[2:] if x.op in BINDERS else [opened(x)] if _is_transparent(x) else parts(x)
    found = ({x: None} if _is_term(x) else {}) | terms_of(beneath)
    if x.op == "defined" and sort(x) == "truth":  # what is said of a name is said of its body
        found[x.args[0](*map(opened, parts(x)))] = None
    return found


def terms_of(formulas: Iterable[Any]) -> dict[Node, None]:
    found: dict[Node, None] = {}
    for x in formulas:
        found |= terms(x)
    return found


def consequence(x: Node) -> Node:
    while x.op == "implies":
        x = x.args[1]
    return x


def conditions_of(x: Node) -> Iterator[Any]:
    """What must hold for the fact's consequence to."""
    while x.op == "implies":
        condition, x = x.args
        yield from condition.args if condition.op == "and" else [condition]


def bears_on(fact: Node, present: dict[Node, None]) -> bool:
    """Whether the fact's consequence speaks only of terms that are present."""
    return _subjects(fact) <= present.keys()


@remembered
def _subjects(fact: Any) -> set[Node]:
    return {x for x in terms(consequence(fact)) if not _is_transparent(x)}


@remembered
def is_quantified(x: Any) -> bool:
    """Whether a "for all" can be reached through conjunctions and consequences."""
    return x.op == "forall" or any(map(is_quantified, _consequences(x)))


@remembered
def has_opaque(x: Any) -> bool:
    """Whether an opaque name can be reached in the same way."""
    return is_opaque(x) or any(map(has_opaque, _consequences(x)))


def _consequences(x: Node) -> Sequence[Node]:
    if _is_transparent(x):
        return [opened(x)]
    return x.args if x.op == "and" else x.args[1:] if x.op == "implies" else ()


def shares_a_term(fact: Node, present: dict[Node, None]) -> bool:
    """Whether a fact speaks of a term that is present, or may for some values of its variables."""
    if fact.op == "forall":
        return not _patterns(fact)[0].keys().isdisjoint(map(_head, present))
    if beneath := _consequences(fact):
        return any(shares_a_term(x, present) for x in beneath)
    return not terms(fact).keys().isdisjoint(present) or not free(fact).isdisjoint(free_in(present))


@remembered
def _patterns(general: Any) -> tuple[dict[Any, list[Node]], frozenset[Node]]:
    """The consequences' terms that involve the variable, by head; and what may vary."""
    found: dict[Node, None] = {}
    variables, pending = set(), [general]
    while pending:
        x = pending.pop()
        if x.op == "forall":
            variables.add(x.args[0])
        if x.op in ("forall", "implies", "and"):
            pending += x.args if x.op == "and" else x.args[1:]
        elif _is_transparent(x):
            pending.append(opened(x))
        else:
            found |= terms(x)
    involved: dict[Any, list[Node]] = {}
    for x in found:
        if x.op != "symbol" and general.args[0] in free(x):
            involved.setdefault(_head(x), []).append(x)
    return involved, frozenset(variables)


def _head(x: Node) -> Any:
    return x.args[0] if x.op in ("apply", "defined") else x.op


def matches(general: Node, present: dict[Node, None]) -> list[Any]:
    """The values of the outermost variable at which one of the fact's terms is present."""
    tried, known = _matched(general)
    for term in filterfalse(tried.__contains__, present):
        if values := [*_values_at(general, term)]:
            known[term] = values
        tried.add(term)
    found = (value for term in filter(known.__contains__, present) for value in known[term])
    return [*{x if isinstance(x, Node) else exact(x): x for x in found}.values()]


@remembered
def _matched(general: Any) -> tuple[set[Node], dict[Node, list[Any]]]:
    """Line after line tries a standing fact on the same terms."""
    return set(), {}


def _values_at(general: Node, term: Node) -> Iterator[Any]:
    patterns, variables = _patterns(general)
    for pattern in patterns.get(_head(term), ()):
        values: dict[Node, Any] = {}
        if _match(pattern, term, variables, values) and general.args[0] in values:
            yield values[general.args[0]]


def fits(value: Any, x: Node) -> bool:
    """Whether the variable can take the value."""
    if sort(value) == sort(x) == "vector":
        return len({space_of(value), space_of(x)} - {None}) < 2
    return sort(value) == sort(x) or (sort(value), sort(x)) == ("integer", "real")


def same(a: Any, b: Any) -> bool:
    return a is b or (not isinstance(a, Node) and not isinstance(b, Node) and exact(a) == exact(b))


def _match(pattern: Any, term: Any, variables: frozenset[Node], values: dict[Node, Any]) -> bool:
    if free(pattern).isdisjoint(variables):
        return same(pattern, term)
    if pattern.op == "symbol":
        return fits(term, pattern) and same(values.setdefault(pattern, term), term)
    if not isinstance(term, Node) or (pattern.op, len(pattern.args)) != (term.op, len(term.args)):
        return False
    if pattern.op == "sum" and (i := term.args[0]) not in free(pattern) | variables:
        pattern = Formula(
            "sum", i, substitute(pattern.args[1], {pattern.args[0]: i}), *pattern.args[2:]
        )
    if pattern.op in ("apply", "defined", *BINDERS) and pattern.args[0] is not term.args[0]:
        return False
    return all(_match(a, b, variables, values) for a, b in zip(parts(pattern), parts(term)))
