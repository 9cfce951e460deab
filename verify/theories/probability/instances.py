"""Small trees, on which a test computes each probability exactly."""

from dataclasses import replace
from functools import cache
from math import prod
from typing import Any

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import Real, convert
from verify.arithmetic.scales import Steps
from verify.arithmetic.strategies import Picker, distribution, picked
from verify.claims.evaluation import Grown
from verify.claims.proving.default_instances import Plan, drawn_for
from verify.claims.record import Instance
from verify.logic import *
from verify.logic.computing import Beyond
from verify.logic.kernel.terms import free, parts, remembered, sort, unfolded
from verify.logic.statements import Lemma

from .symbols import *

_SHAPES = (2, 1), (2, 2), (3, 1), (2, 3), (3, 2), (4, 1), (1, 3), (2, 4)
"""How many outcomes a tree may have, and how many draws."""
_SHAPE, _PERIOD = Steps(0, len(_SHAPES) - 1, size=True), Steps(1, 3, size=True)
_MOST = 20_000
"""The most histories that a test sums over."""


def bind_tree(laws: Any) -> dict[Any, Any]:
    """``laws[t][h]`` is the law of draw t after the history h. Both indices wrap round."""
    times, rows, outcomes = len(laws), len(laws[0]), len(laws[0][0])

    def counted(t: int) -> int:
        if outcomes ** min(t, _MOST.bit_length()) > _MOST:
            raise Beyond(f"a tree of {outcomes}^{t} histories is too large to sum over")
        return outcomes ** max(t, 0)

    def drawn(t: int, h: int) -> int:
        return h % counted(t) // counted(t - 1)

    def weight(t: int, h: int, k: int) -> Any:
        return laws[t % times][h % rows][k % outcomes]

    return {
        K: outcomes,
        histories: counted,
        past: lambda t, h: h % counted(t),
        draw: drawn,
        path_chance: lambda t, h: prod(
            weight(i + 1, h % counted(i), drawn(i + 1, h)) for i in range(t)
        ),
        law: lambda k: weight(0, 0, k),
        chance: weight,
        NODE[0]: range(times),
        NODE[1]: range(rows),
    }


def trees(lemma: Lemma, same: bool = False) -> SearchStrategy[Instance]:
    """A tree, and values for the statement's variables. Its draws may all have the ``same`` law."""
    return picked(_instance, lemma, same)


def _instance(picker: Picker, lemma: Lemma, same: bool) -> Instance:
    outcomes, depth = _SHAPES[picker.pick(_SHAPE, "shape")]
    times, rows = (range(1 if same else picker.pick(_PERIOD, name)) for name in ("times", "rows"))
    laws = tuple(
        tuple(distribution(picker, outcomes, False, f"law {t} {h}") for h in rows) for t in times
    )
    model = bind_tree(convert(laws, Real))
    return Grown(drawn_for(picker, _plan(lemma, outcomes, depth), model), laws=laws)


@cache
def _plan(lemma: Lemma, outcomes: int, depth: int) -> Plan:
    """Integers stay within the tree: a time within its depth, and any other within its breadth."""
    statement = lemma.statement
    ends = [
        between(-1, x, depth if x in _times(statement.formula) else outcomes**depth)
        for x in statement.variables.values()
        if isinstance(x, Formula) and sort(x) == "integer"
    ]
    return Plan(replace(statement, assumptions=(*statement.assumptions, *map(assume, ends))))


@remembered
def _times(x: Any) -> frozenset[Any]:
    """The variables on which the length of some history depends."""
    if getattr(x, "op", "") != "defined":
        return frozenset().union(*map(_times, parts(x)))
    return free(x) if x.args[0] is histories else _times(unfolded(x))
