"""Instances for a theorem that does not say how they are drawn."""

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from verify.arithmetic import InputError, Real, Undecided, convert
from verify.arithmetic.formula import Node
from verify.arithmetic.strategies import magnitudes, rationals
from verify.claims.proving.formula_test import valuation_of
from verify.claims.record import Instance
from verify.logic.kernel.terms import Family, parts, sort, substitute, unfolded, walk
from verify.logic.statements import Lemma, Statement


def any_values(lemma: Lemma) -> SearchStrategy[Instance]:
    """Numbers, and sequences of two to five terms."""
    number = st.one_of(
        rationals(0, 1), magnitudes(-6, 6), rationals(0, 1, open_low=True), rationals(-10, 10)
    )

    def values(length: int) -> SearchStrategy[Instance]:
        drawn = st.fixed_dictionaries({name: draw(x, length) for name, x in variables.items()})
        return drawn.map(partial(_solved, lemma.statement, length)) if equations else drawn

    def draw(x: Any, length: int) -> SearchStrategy[Any]:
        whole = (x.gives if isinstance(x, Family) else sort(x)) == "integer"
        entry: Any = st.integers(0, length - 1) | st.integers(-2, 12) if whole else number
        for _ in x.takes if isinstance(x, Family) else range(sort(x) == "vector"):
            entry = st.tuples(*[entry] * length)
        return entry

    variables = lemma.statement.variables
    functions = [x for x in variables.values() if isinstance(x, Family)]
    if lemma.setting or any(set(x.takes) - {"integer"} or x.gives == "vector" for x in functions):
        raise InputError(f"{lemma.name}: say with given= how its instances are drawn")
    equations = any(x.op == "=" for h in lemma.statement.hypotheses.values() for x in walk(h))
    return st.integers(2, 5).flatmap(values)


def _solved(statement: Statement, length: int, drawn: Instance) -> Instance:
    """No draw would meet a hypothesis such as a(t+1) = a(t) + 2, so its left side is computed.

    The second pass serves an equation that comes before one on which it depends.
    """
    instance = dict(drawn)
    names = {x: name for name, x in statement.variables.items()}
    equations = [e for x in statement.hypotheses.values() for e in _equations(x, length)]
    for conditions, left, right in equations * 2:
        if name := names.get(left.args[0] if left.op == "apply" else left):
            with contextlib.suppress(ArithmeticError, InputError, Undecided):
                at = valuation_of(statement, None, convert(instance, Real))
                if all(map(at.holds, conditions)) and (value := Real(at.value(right))).is_rational:
                    at.value(left)  # the instance has such a term
                    x, whole = value.fraction(), sort(left) == "integer"
                    indices = [*map(at.value, parts(left))]
                    instance[name] = _with(instance[name], indices, int(x) if whole else x)
    return instance


def _equations(x: Any, length: int, *conditions: Node) -> Iterator[tuple[Any, Node, Any]]:
    """The cases of a hypothesis that are equations, each with its conditions and its sides."""
    match unfolded(x).form:
        case "=", Node() as left, right if sort(left) != "vector":
            yield conditions, left, right
        case "and", *each:
            yield from (e for part in each for e in _equations(part, length, *conditions))
        case "implies", condition, rest:
            yield from _equations(rest, length, *conditions, condition)
        case "forall", t, rest if sort(t) == "integer":
            for k in range(length + 1):
                yield from _equations(substitute(rest, {t: k}), length, *conditions)


def _with(table: Any, indices: list[int], value: Any) -> Any:
    if not indices:
        return value
    k, *rest = indices
    return (*table[:k], _with(table[k], rest, value), *table[k + 1 :])
