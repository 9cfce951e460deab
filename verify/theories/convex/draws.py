"""Instances for a statement about ℝⁿ, built to meet its hypotheses.

Numbers are drawn first. Each function is then given the constants that the hypotheses name, which
is where bounds are attained. Points are moved to where the hypotheses want them. Now and then one
property is ignored, so that a foil which drops it can fall.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import InputError, Real, convert, scales
from verify.arithmetic.formula import Node
from verify.arithmetic.lanes import laned
from verify.arithmetic.strategies import Picker, picked
from verify.claims.evaluation import Grown
from verify.claims.proving.default_instances import Plan, drawn_for
from verify.claims.proving.formula_test import ALSO_AT, parts_of
from verify.claims.record import Instance
from verify.logic import all_of, assume, integer
from verify.logic.evaluation import Valuation
from verify.logic.kernel.terms import (
    Family,
    build,
    free,
    free_in,
    kind_of,
    sort,
    space_of,
    unfolded,
    walk,
)
from verify.logic.statements import Lemma, Statement, name_of
from verify.logic.structures import Decided, Part

from .fitting import Constants, Fitter
from .instances import Lp, listed
from .symbols import Function, Norm, Region, Whole
from .vectors import COORDINATES, distribution, in_simplex, mass, n

_DIMENSIONS, _RUNS = (1, 1, 2, 2, 3, 4), (1, 2, 2, 3, 5, 12)
LONGEST, _LARGEST = integer("longest run"), 100
"""Where the hypotheses allow it, integers and reals are drawn no larger than these."""


def instances_of(lemma: Lemma) -> SearchStrategy[Instance]:
    """A dimension up to 4, and a value for each variable of the statement."""
    variables = lemma.statement.variables
    for name, x in variables.items():
        if isinstance(x, Part) and x.whole.name not in variables:
            raise InputError(f"{lemma.name}: it uses {name}, and says nothing of {x.whole.name}")
        space, takes = (x.space, x.takes) if isinstance(x, Family) else (space_of(x), ())
        is_unknown = "vector" in takes and not isinstance(x, Whole | Part)
        if is_unknown or space not in (None, COORDINATES):
            raise InputError(f"{lemma.name}: say with given= how {name} is drawn")
    return picked(_drawn, Wishes(lemma.statement))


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


def _asked(whole: Any, word: str, properties: Iterable[Any]) -> list[tuple[Any, Any]]:
    """Each time that the properties say this of a function or a set, the norm and the constant."""
    found = (x.args for x in properties if x.args[0].name == word and x.args[0].about[0] is whole)
    return [(x[0].about[1] if x[0].about[2:] else 2, x[1] if x[1:] else 0) for x in found]


def _constants(f: Function, properties: list[Any]) -> list[list[tuple[Any, Any]]]:
    """What they ask of f: its least curvature, its greatest, and its greatest slope."""
    lows = [*_asked(f, "strongly_convex", properties), *_asked(f, "convex", properties)]
    return [lows, _asked(f, "smooth", properties), _asked(f, "bounded_gradient", properties)]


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
            lows, highs, _ = _constants(f, self.properties)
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


def _drawn(picker: Picker, wishes: Wishes) -> Instance:
    return _Draw(picker, wishes).instance()


class _Draw:
    """One instance, as it is put together."""

    def __init__(self, picker: Picker, wishes: Wishes) -> None:
        self.picker, self.wishes = picker, wishes
        self.n = self._size(_DIMENSIONS, "n")
        self.known: dict[Any, Any] = {n: self.n}
        # On a set, a function that lacks a property could not be told to lack it.
        optional = [x for x in wishes.properties if not isinstance(x.args[0].about[-1], Region)]
        ignored = Fitter(picker, self.n, "ignored").choice([None] * 7 + [optional])
        dropped = ignored and Fitter(picker, self.n, "which").choice(ignored)
        self.properties = [x for x in wishes.properties if x is not dropped]

    def instance(self) -> Instance:
        wishes, known = self.wishes, self.known
        longest = self._size(_RUNS, "longest")
        numbers = drawn_for(self.picker, wishes.numbers, known | {LONGEST: longest})
        known |= {x: numbers[name_of(x)] for x in wishes.variables if name_of(x) in numbers}
        for kind in Norm, Region, Function:
            known |= {x: self._whole(x) for x in wishes.variables if isinstance(x, kind)}
        unbounded = (x for x in wishes.points if x not in wishes.bounded)
        known |= {x: self._point(x) for x in (*wishes.simplex, *unbounded) if x not in known}
        self._place()
        found = {name_of(x): value for x, value in known.items()}
        if not all(x in known for x in wishes.variables):
            found = Grown(found | {**drawn_for(self.picker, wishes.rest, self._model())})
        for x in wishes.bound_points:
            found.setdefault(ALSO_AT, {})[name_of(x)] = self._point(x, "at ")
        return found

    def _size(self, sizes: tuple[int, ...], name: str) -> int:
        return sizes[self.picker.pick(scales.Steps(0, len(sizes) - 1, size=True), name)]

    def _point(self, x: Node, prefix: str = "") -> tuple[Fraction, ...]:
        fitter = Fitter(self.picker, self.n, prefix + name_of(x))
        is_positive = x in self.wishes.positive
        return fitter.distribution(is_positive) if kind_of(x) is distribution else fitter.point()

    def _whole(self, x: Any) -> Any:
        fitter = Fitter(self.picker, self.n, x.name)
        if isinstance(x, Norm):
            return Lp(self.n, fitter.choice((2, 1, "inf")))
        if isinstance(x, Region):
            return fitter.region(bool(_asked(x, "convex_set", self.properties)))
        lows, highs, slopes = map(self._evaluated, _constants(x, self.properties))
        # An equation is met, and a tie between entries is told, only in rationals.
        rational = self.wishes.equations or any(y.role == "steepest" for y in self.wishes.parts)
        least = _asked(x, "minimises", self.properties)
        return fitter.function(lows, highs, slopes, bool(rational), bool(least))

    def _evaluated(self, asked: list[tuple[Any, Any]]) -> Constants:
        """The constants that are known by now, and rational."""
        values = ((p, _rational([self._value(c)])) for p, c in asked if self._is_known(c))
        return [(self.known[p].p if isinstance(p, Norm) else p, c[0]) for p, c in values if c]

    def _place(self) -> None:
        """Move each point into its set, to a minimiser, or to where its equation puts it."""
        for C, x in (each.args for each in self.wishes.members):
            self._move(x, self._value(C.nearest(x)))
        for name, *points in (x.args for x in self.properties if all(map(is_point, x.args[1:]))):
            if name.name == "minimises":
                self._move(points[0], self._model()[name.about[0]].minimiser)
            elif name.name == "attains_conjugate":
                (f, C), (price, x) = name.about, points
                near = C.nearest(x) if C else x
                self._move(price, self._value(f.gradient(near) + x - near))
                self._move(x, self._value(near))
        for _, x, value in (each.args for each in self.wishes.equations):
            if self._is_known(value):
                self.known.setdefault(x, self._point(x))
                self._move(x, self._value(0 * x + value))

    def _move(self, x: Node, to: Any) -> None:
        """An instance is rational, so a point stays where it is if its place is not."""
        if to is not None:
            self.known[x] = _rational(listed(to, self.n)) or self.known[x]

    def _is_known(self, term: Any) -> bool:
        return all(getattr(x, "whole", x) in self.known for x in free(term))

    def _model(self) -> dict[Any, Any]:
        found = convert(self.known, Real)
        parts = (x for x in self.wishes.parts if x.whole in found)
        return found | {x: getattr(found[x.whole], x.role) for x in parts}

    def _value(self, term: Any) -> Any:
        model = self._model()
        return Valuation(model, {x: v for x, v in model.items() if isinstance(x, Node)}).value(term)


def _rational(entries: Any) -> tuple[Any, ...] | None:
    exact = [*map(Real, entries)]
    if laned(*exact):  # lanes only propose, and what they find is drawn again exactly
        return tuple(exact)
    return tuple(x.fraction() for x in exact) if all(x.is_rational for x in exact) else None
