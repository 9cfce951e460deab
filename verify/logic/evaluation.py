"""A formula on one instance: the comparisons that decide it, in the instance's own numbers.

A quantifier ranges over the points that the instance offers for its variable. Failing that, it
ranges over the integers between the ends that its conditions give, and with no upper end, for as
long as the instance's sequences last. A witness that is not among sampled points may lie elsewhere,
so its absence is never taken for falsehood.
"""

import contextlib
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from verify import arithmetic
from verify.arithmetic import InputError, Real, Undecided
from verify.arithmetic.formula import Node
from verify.logic.anchored import RELATIONS, Anchored, compared, plain
from verify.logic.kernel.terms import Vector, exact, free, remembered, sort, unfolded
from verify.logic.printing.tex import tex
from verify.logic.quantifiers import ends, is_bounded, reads_a_sequence, spread
from verify.logic.quantifiers import is_sampled as is_sampled
from verify.logic.statements import name_of
from verify.logic.truth import Check, all_hold, each_of, one_of

LONGEST = 100_000
_SAMPLE = 40
"""How many points of an endless range are tested, where no sequence ends it."""
_EARLIEST = 50
"""How many points of a range may lie before the start of its sequences."""
_OPPOSITE = dict(zip("<≤>≥=≠", "≥>≤<≠="))


def _on_plain(name: str) -> Callable[[Any], Any]:
    return lambda x: getattr(arithmetic, name)(plain(x))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
    "abs": operator.abs,
    "/": lambda a, b: (Fraction(a) if type(a) is int and type(b) is int else a) / b,
    "**": lambda a, b: (Real(a) if type(a) in (int, Fraction) else a) ** b,
    "max": lambda *terms: _extreme(terms, "≥"),
    "min": lambda *terms: _extreme(terms, "≤"),
    **{f: _on_plain(f) for f in ("exp", "expm1", "log", "log1p", "floor", "ceil")},
}


class Beyond(Undecided):
    """The instance has no such term: a sequence has ended, or a first time never came."""


class _Before(Beyond):
    """The term would come before a sequence's first."""


class Unfound(Undecided):
    """No witness is among the points that were tried, and one may lie elsewhere."""


class Points:
    """The values at which a quantifier is tested, where a plain list will not do."""

    complete = False
    """Whether a witness must be among them. A claim that asks this says so in its method."""

    def within(self, lows: Sequence[Any], highs: Sequence[Any]) -> Iterable[Any]:
        """The points, less any that are known to lie outside these ends."""
        raise NotImplementedError

    def excuses(self, point: Any) -> bool:
        """Whether what cannot be told at this point is left out. The method says so too."""
        return False


def _extreme(terms: Sequence[Any], relation: str) -> Any:
    if all(type(x) is int for x in terms):
        return max(terms) if relation == "≥" else min(terms)
    for x in terms if all(type(x) is Anchored for x in terms) else ():
        if all(x is y or compared(x, relation, y).truth for y in terms):
            return x
    return (arithmetic.maximum if relation == "≥" else arithmetic.minimum)(map(plain, terms))


def indexed(data: Any) -> Callable[..., Any]:
    """A family from nested sequences. A function is one already."""

    def entry(*indices: int) -> Any:
        found = data
        for i in indices:
            if not 0 <= i < len(found):
                raise (_Before if i < 0 else Beyond)(f"the instance has no term at {indices}")
            found = found[i]
        return found

    return data if callable(data) else entry


class Valuation:
    """``model`` maps constants, families and definitions; ``values`` maps variables."""

    def __init__(self, model: Mapping[Any, Any], values: Mapping[Any, Any]) -> None:
        self.model, self.values = model, dict(values)
        self._known: dict[Any, Any] = {}
        self._latest: dict[Node, tuple[list[Any], Any]] = {}
        self.sampling = False
        """Whether a sample may pass for an endless range: in a conclusion, never in a condition."""
        self._endless = False
        """Whether a quantifier around this place goes on until its sequences end."""

    def checks(self, x: Node, true: bool = True, place: str = "") -> Iterator[Check]:
        """Comparisons that all hold exactly if ``x`` is ``true``."""
        match x.form:
            case "defined", *_:
                yield from self.checks(unfolded(x), true, place)
            case "not", a:
                yield from self.checks(a, not true, place)
            case "and" | "or", *args:
                options = (self.checks(a, true, place) for a in args)
                yield from each_of(options) if (x.op == "and") == true else one_of(options, place)
            case "implies", condition, a if true:
                yield from self._where(condition, lambda: self.checks(a, True, place))
            case "implies", condition, a:
                yield from self.checks(condition & ~a, True, place)
            case "iff", a, b:
                yield from self.checks(b, self.holds(a) == true, place)
            case "forall" | "exists", *_:
                cases = self._cases(x, true, place)
                every = (x.op == "forall") == true
                yield from each_of(cases) if every else self._witnessed(x, one_of(cases, place))
            case relation, a, b if relation in RELATIONS:
                yield self._compared(a, relation if true else _OPPOSITE[relation], b), place
            case _:
                yield Real(int(bool(self.value(x)))) == int(true), place

    def holds(self, x: Node) -> bool:
        """Whether it is true. If the enclosures cannot tell, that is raised."""
        if (relations := _relations(x)) is not None:
            return all_hold((self._compared(r.args[0], r.op, r.args[1]), "") for r in relations)
        outer, self.sampling = self.sampling, False
        try:
            return all_hold(self.checks(x))
        finally:
            self.sampling = outer

    def _compared(self, left: Any, relation: str, right: Any) -> Any:
        a, b = self.value(left), self.value(right)
        if isinstance(left, Vector) and (callable(a) or callable(b) or isinstance(a, tuple)):
            raise InputError("an equation of whole vectors cannot be tested; state it by entries")
        if type(a) is Anchored or type(b) is Anchored:
            return compared(a, relation, b)
        a = Real(a) if type(a) in (int, Fraction) and type(b) in (int, Fraction) else a
        return RELATIONS[relation](a, b)

    def value(self, x: Any) -> Any:
        if not isinstance(x, Node):
            return _literal(x)
        if x.op == "symbol":
            if x not in self.values:
                raise InputError(f"the instance gives no value for {name_of(x)}")
            return self.values[x]
        variables, operation, operands = _recipe(x)
        at = [*map(self.values.get, variables)]
        # What does not depend on the innermost variable is computed once for its whole range.
        if (latest := self._latest.get(x)) and all(map(operator.is_, latest[0], at)):
            return latest[1]
        if operation:
            found = _applied(x, operation, [self.value(a) if deep else a for deep, a in operands])
        else:
            key = (x, *[v if type(v) is int else id(v) for v in at])
            if key not in self._known:
                self._known[key] = self._computed(x), at
            found = self._known[key][0]
        self._latest[x] = at, found
        return found

    def _computed(self, x: Node) -> Any:
        match x.form:
            case "apply" | "defined", head, *args if head in self.model:
                return indexed(self.model[head])(*map(self.value, args))
            case "apply" | "defined", *_ if x in self.model:
                return self.model[x]
            case "apply", head, *_:
                raise InputError(f"the instance gives no value for {head.name}")
            case "defined", *_:
                return self.value(unfolded(x))
            case "if", condition, a, b:
                return self.value(a if self.holds(condition) else b)
            case "entry", a, i:
                return indexed(self.value(a))(self.value(i))
            case "vector", i, body:
                inner = Valuation(self.model, self.values)
                return lambda k: inner._at(i, k, lambda: inner.value(body))
            case "sum" | "greatest", i, body, low, high:
                indices = range(self.value(low), self.value(high) + 1)
                terms = [self._at(i, k, lambda: self.value(body)) for k in indices]
                return sum(terms) if x.op == "sum" else _OPERATIONS["max"](*terms)
            case "recursion", k, step, start, n:
                (previous, body), term = step.args, self.value(start)
                for count in range(self.value(n)):
                    term = self._at(
                        k, count, partial(self._at, previous, term, partial(self.value, body))
                    )
                return term
            case "first", t, condition:
                times = (k for k in range(LONGEST) if self._at(t, k, lambda: self.holds(condition)))
                if (found := next(times, None)) is None:
                    raise Undecided(f"${tex(x)}$ was not reached in {LONGEST} steps")
                return found
        return _applied(x, _OPERATIONS[x.op], [*map(self.value, x.args)])

    def _at(self, x: Node, point: Any, compute: Callable[[], Any]) -> Any:
        outer, self.values = self.values, self.values | {x: point}
        try:
            return compute()
        finally:
            self.values = outer

    def _where(self, condition: Node, consequence: Callable[[], Iterable[Check]]) -> list[Check]:
        """Where a condition cannot be told, it is enough that its consequence holds."""
        try:
            met = self.holds(condition)
        except Beyond:
            raise
        except Undecided:
            if all_hold(found := list(consequence())):
                return found
            raise
        return list(consequence()) if met else []

    def _cases(self, x: Node, true: bool, place: str) -> Iterator[list[Check]]:
        variable, body = x.args
        every = (x.op == "forall") == true
        points, endless = self._points(x, every)
        offered, nested = self.model.get(variable), self._endless
        misses, early, met = 0, 0, False
        for count, point in enumerate(points):
            if count == _SAMPLE and endless and every and not reads_a_sequence(x):
                if self.sampling:
                    return
                raise Undecided(f"a condition on all {name_of(variable)} cannot be tested in full")
            if count == LONGEST:
                raise Undecided(f"{name_of(variable)} ranges over more than {LONGEST} values")
            shown = f"{name_of(variable)} = {point}" if sort(variable) != "vector" else ""
            here = ", ".join(filter(None, [place, shown]))
            excused = isinstance(offered, Points) and offered.excuses(point)
            try:
                found = self._at(variable, point, partial(self._listed, body, true, here, endless))
                met = True
                told = [check for check in found if not excused or check[0].truth is not None]
                # A witness needs all its comparisons, so none of them is left out.
                yield told if every else found
            except Beyond as miss:
                if not endless and variable not in self.model:
                    raise
                if endless and every:
                    yield self._at(variable, point, partial(self._remaining, body, true, here))
                early += isinstance(miss, _Before)
                misses += not isinstance(miss, _Before) or early > _EARLIEST
                if endless and misses > 1:
                    if not met and (nested or early > _EARLIEST):
                        raise
                    return
            except Undecided:
                if not excused:
                    raise

    def _listed(self, x: Node, true: bool, place: str, endless: bool) -> list[Check]:
        outer, self._endless = self._endless, self._endless or endless
        try:
            return list(self.checks(x, true, place))
        finally:
            self._endless = outer

    def _remaining(self, x: Node, true: bool, place: str) -> list[Check]:
        """At the end of a sequence, the conjuncts that speak only of terms that it still has."""
        with contextlib.suppress(Beyond):
            match unfolded(x).form:
                case "not", a:
                    return self._remaining(a, not true, place)
                case "and" | "or" as op, *args if (op == "and") == true:
                    return list(each_of(self._remaining(a, true, place) for a in args))
                case "implies", condition, a if true:
                    return self._where(condition, lambda: self._remaining(a, True, place))
            return self._listed(x, true, place, True)
        return []

    def _witnessed(self, x: Node, found: Sequence[Check]) -> Sequence[Check]:
        offered = self.model.get(x.args[0])
        searched = getattr(offered, "complete", False) or (offered is None and is_bounded(x))
        if not searched and any(comparison.truth is False for comparison, _ in found):
            raise Unfound(f"no {name_of(x.args[0])} was found among the points that were tried")
        return found

    def _points(self, x: Node, every: bool) -> tuple[Iterable[Any], bool]:
        variable = x.args[0]
        if isinstance(offered := self.model.get(variable), Points):
            return offered.within(*map(self._evaluable, ends(x))), False
        if variable in self.model:
            return self.model[variable], False
        lows, highs = ([self.value(end) for end in side] for side in ends(x))
        if sort(variable) != "integer" or not lows:
            return spread(x, [*lows, *highs], enough=self.sampling or not every), False
        low = max(map(_OPERATIONS["floor"], lows))
        if highs:
            return range(low, min(map(_OPERATIONS["ceil"], highs)) + 1), False
        return itertools.count(low), True

    def _evaluable(self, bounds: Sequence[Any]) -> list[Any]:
        """An end may have a value only where an earlier condition holds."""
        found = []
        for end in bounds:
            with contextlib.suppress(InputError, Undecided):
                found.append(self.value(end))
        return found


def _applied(x: Node, operation: Callable[..., Any], operands: list[Any]) -> Any:
    try:
        return operation(*operands)
    except ZeroDivisionError:
        raise ZeroDivisionError(f"${tex(x)}$ divides by zero") from None


def _literal(x: Any) -> int | Fraction:
    if type(x) is int:
        return x
    value = exact(x)
    return value.numerator if value.denominator == 1 else value


@remembered
def _recipe(x: Any) -> tuple[list[Node], Any, list[tuple[bool, Any]]]:
    """A term's variables. If it is cheap arithmetic, its operation and its operands too."""
    variables = [v for v in free(x) if isinstance(v, Node)]
    if x.op not in _OPERATIONS or x.op == "**":
        return variables, None, []
    operands = [(True, a) if isinstance(a, Node) else (False, _literal(a)) for a in x.args]
    return variables, _OPERATIONS[x.op], operands


@remembered
def _relations(x: Any) -> list[Node] | None:
    """The comparisons of a conjunction that holds nothing else."""
    if x.op != "and":
        return [x] if x.op in RELATIONS else None
    found = [_relations(part) for part in x.args]
    return [r for each in found for r in each or ()] if all(found) else None
