"""Handing a line to the scalar prover, with each term that it does not know as a symbol."""

import graphlib
from collections.abc import Sequence
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Formula, Node, Proposition, Relation
from verify.logic import bounds
from verify.logic.kernel.scalar import Range, Scalar
from verify.logic.kernel.terms import RELATIONS, SCALAR, build, free, opened, sort, variable
from verify.logic.printing.tex import tex

_MIRROR = dict(zip("<≤>≥", ">≥<≤"))


def relations(x: Node) -> list[Relation]:
    """The comparisons that a conjunction makes."""
    if others := [y for y in bounds.conditions(x) if not isinstance(y, Relation)]:
        raise InputError(f"the scalar prover takes comparisons, and not ${tex(others[0])}$")
    return bounds.conditions(x)


def as_scalar(given: Sequence[Proposition], goal: Proposition) -> tuple[Scalar, dict[Node, Node]]:
    """The scalar statement, and the term for which each of its symbols stands."""
    symbols: dict[Node, Formula] = {}

    def plain(x: Any) -> Any:
        if not isinstance(x, Node):
            return x
        if opened(x) is not x:
            return plain(opened(x))
        if x.op in (*SCALAR, *RELATIONS):
            return build(x.op, *map(plain, x.args))
        return symbols.setdefault(x, variable(f"x{len(symbols)}", tex(x), sort(x)))

    conditions = [plain(x) for each in given for x in relations(each)]
    conclusions = [plain(x) for x in relations(goal)]
    ends, hypotheses, order = _bounds(list(symbols.values()), conditions)
    ranges = {}
    for x in order:
        (low, open_low), (high, open_high) = (ends.get((x, side), (None, False)) for side in (0, 1))
        ranges[x.args[0]] = Range(low, high, open_low, open_high, sort(x) == "integer", x.args[1])
    scalar = Scalar(ranges, hypotheses, conclusions)
    return scalar, {symbol: term for term, symbol in symbols.items()}


def _bounds(symbols: list[Formula], conditions: list[Relation]) -> tuple[Any, list[Any], list[Any]]:
    """The prover is quickest on a box. So a condition becomes the end of a range, where it can."""
    ends: dict[tuple[Node, int], tuple[Any, bool]] = {}
    needs: dict[Node, list[Node]] = {x: [] for x in symbols}

    def depends(x: Node, on: Node) -> bool:
        return x is on or any(depends(y, on) for y in needs[x])

    def bounded(x: Any, relation: str, end: Any) -> bool:
        side = int(relation in "<≤")
        if getattr(x, "op", "") != "symbol" or (x, side) in ends:
            return False
        if any(depends(y, x) for y in free(end)):
            return False
        ends[x, side] = end, relation in "<>"
        needs[x] += [y for y in symbols if y in free(end)]
        return True

    hypotheses = [
        c
        for c in conditions
        if c.op not in _MIRROR
        or not (bounded(c.lhs, c.op, c.rhs) or bounded(c.rhs, _MIRROR[c.op], c.lhs))
    ]
    return ends, hypotheses, list(graphlib.TopologicalSorter(needs).static_order())
