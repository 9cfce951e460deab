"""Instances for a statement about ℝⁿ, built to meet its hypotheses.

Numbers are drawn first. Each function is then given the constants that the hypotheses name, which
is where bounds are attained. Points are moved to where the hypotheses want them. Now and then one
property is ignored, so that a foil which drops it can fall.
"""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import InputError, Real, convert, scales
from verify.arithmetic.formula import Node
from verify.arithmetic.lanes import laned
from verify.arithmetic.strategies import Picker, picked
from verify.claims.evaluation import Grown
from verify.claims.proving.default_instances import drawn_for
from verify.claims.proving.formula_test import ALSO_AT
from verify.claims.record import Instance
from verify.logic.evaluation import Valuation
from verify.logic.kernel.terms import Family, free, kind_of, space_of
from verify.logic.statements import Lemma, name_of
from verify.logic.structures import Part

from . import certificates
from .fitting import Constants, Fitter
from .instances import Lp
from .symbols import Function, Norm, Region, Whole
from .vectors import COORDINATES, distribution, n
from .wishes import LONGEST, Asked, Wishes, constants, is_point, said_of

_DIMENSIONS, _RUNS = (1, 1, 2, 2, 3, 4), (1, 2, 2, 3, 5, 12)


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
            return fitter.region(bool(said_of(x, certificates.convex_set, self.properties)))
        lows, highs, slopes = map(self._evaluated, constants(x, self.properties))
        # An equation is met, and a tie between entries is told, only in rationals.
        rational = self.wishes.equations or any(y.role == "steepest" for y in self.wishes.parts)
        least = said_of(x, certificates.minimises, self.properties)
        fitter = replace(fitter, is_rational=bool(rational), has_least=bool(least))
        return fitter.function(lows, highs, slopes)

    def _evaluated(self, asked: Asked) -> Constants:
        """The constants that are known by now, and rational."""
        values = ((p, _rational([self._value(c)])) for p, c in asked if self._is_known(c))
        return [(self.known[p].p if isinstance(p, Norm) else p, c[0]) for p, c in values if c]

    def _place(self) -> None:
        """Move each point into its set, to a minimiser, or to where its equation puts it."""
        for C, x in (each.args for each in self.wishes.members):
            self._move(x, self._value(C.nearest(x)))
        for name, *points in (x.args for x in self.properties if all(map(is_point, x.args[1:]))):
            if name.decide is certificates.minimises:
                self._move(points[0], self._model()[name.about[0]].minimiser)
            elif name.decide is certificates.attains_conjugate:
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
            self.known[x] = _rational(certificates.listed(to, self.n)) or self.known[x]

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
