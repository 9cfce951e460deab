"""The hypotheses of a statement about ℝⁿ, sorted by how an instance is made to meet them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from verify.arithmetic.formula import Node
from verify.claims.proving.default_instances import Plan
from verify.claims.proving.formula_test import parts_of
from verify.logic import all_of, assume, integer
from verify.logic.kernel.terms import build, free, free_in, kind_of, sort, space_of, unfolded, walk
from verify.logic.statements import Statement, name_of
from verify.logic.structures import Decided, Part

from . import certificates
from .symbols import Function, Region
from .vectors import distribution, in_simplex, mass

LONGEST, _LARGEST = integer("longest run"), 100
"""Where the hypotheses allow it, integers and reals are drawn no larger than these."""

Asked = list[tuple[Any, Any]]
"""Constants that are asked of a function, each after its norm."""


def is_point(x: Any) -> bool:
    """Whether it is a variable for a vector of a space."""
    return isinstance(x, Node) and x.op == "symbol" and bool(space_of(x))


def _is_decided(x: Node) -> bool:
    return x.op == "defined" and isinstance(x.args[0], Decided)


def _bound_points(formula: Node) -> Iterator[Node]:
    """The points that it quantifies over, other than inside a property."""
    for x in walk(formula):
        if x.op == "defined" and not _is_decided(x):
            yield from _bound_points(unfolded(x))
        elif x.op in ("forall", "exists") and is_point(x.args[0]):
            yield x.args[0]


def _is_plain(formula: Node) -> bool:
    return not any(map(_is_decided, walk(formula))) and not [*_bound_points(formula)]


def _modest(x: Any) -> Any:
    limit = LONGEST if sort(x) == "integer" else _LARGEST
    return all_of(x >= -limit, x <= limit)


def _sides(hypothesis: Any) -> list[Any]:
    """|x| ≤ c as bounds on x and on c, which a draw can follow."""
    if hypothesis.op == "defined" and hypothesis.args[0].name == "≤":
        _, size, c = hypothesis.args
        for x in filter(is_point, free(size)):
            if abs(x) is size:
                return [x <= c, x >= -c, *[c >= 0] * isinstance(c, Node)]
    return [hypothesis]


def said_of(whole: Any, decide: Any, properties: Iterable[Any]) -> list[Any]:
    """Those of the properties that say this of a function or a set."""
    return [x for x in properties if x.args[0].decide is decide and x.args[0].about[0] is whole]


def constants(f: Function, properties: list[Any]) -> tuple[Asked, Asked, Asked]:
    """What they ask of f: its least curvature, its greatest, and its greatest slope."""
    lows, highs = (
        [(x.args[0].about[1], x.args[1]) for x in said_of(f, decide, properties)]
        for decide in (certificates.strongly_convex, certificates.smooth)
    )
    lows += [(2, 0) for _ in said_of(f, certificates.convex, properties)]
    slopes = [(2, x.args[1]) for x in said_of(f, certificates.bounded_gradient, properties)]
    return lows, highs, slopes


class Wishes:
    """``properties`` are built in, ``members`` of sets are projected, the left sides of
    ``equations`` are computed, and the ``others`` bound what is drawn."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.parts = [x for x in statement.variables.values() if isinstance(x, Part)]
        self.variables = [x for x in statement.variables.values() if not isinstance(x, Part)]
        self.points = [*filter(is_point, self.variables)]
        self.bound_points = [*dict.fromkeys(_bound_points(statement.formula))]

        hypotheses = [x for _, x in parts_of(Statement((), statement.hypotheses))]
        self.properties = [*filter(_is_decided, hypotheses)]
        named = [x for x in hypotheses if x.op in ("apply", "defined") and x.args[1:]]
        of_a_point = [x for x in named if is_point(x.args[1])]
        self.members = [x for x in of_a_point if isinstance(x.args[0], Region)]
        self.equations = [x for x in of_a_point if x.args[0].name == "="]
        self.simplex = [x for x in self.points if kind_of(x) is distribution]
        self.positive = {x for x in self.simplex if (x > 0) in {*hypotheses}}
        met = {*self.members, *self.equations, *map(in_simplex, self.simplex)}
        met |= {x > 0 for x in self.positive}
        self.others = [y for x in hypotheses if x not in met and _is_plain(x) for y in _sides(x)]

    @cached_property
    def bounded(self) -> frozenset[Any]:
        """The points that are left to the bounds and equations which the hypotheses put on them."""
        placed = free_in(x for each in (*self.members, *self.properties) for x in each.args[1:])
        return (free_in(self.others) | {x.args[1] for x in self.equations}) - placed

    @cached_property
    def numbers(self) -> Plan:
        """For the numbers alone. They must leave each function some curvature to have."""
        numbers = [x for x in self.variables if isinstance(x, Node) and sort(x) != "vector"]
        wanted = [*self.others, *map(_modest, numbers)]
        for f in (x for x in self.variables if isinstance(x, Function)):
            lows, highs, _ = constants(f, self.properties)
            wanted += [build("≤", m, L) for _, m in lows for _, L in highs]
        kept = [x for x in wanted if free(x) and free(x) <= {*numbers, LONGEST}]
        return Plan(Statement((assume(*kept),), {"": all_of()}))

    @cached_property
    def rest(self) -> Plan:
        """For bounded points, which get all their entries, and for sequences."""
        whole = {name_of(x): mass(x) >= 0 for x in self.points}
        plain = {f"({k})": x for k, x in self.statement.conclusions.items() if _is_plain(x)}
        wanted = assume(*self.others, *self.equations, *map(_modest, self.points))
        return Plan(Statement((wanted,), plain | whole))
