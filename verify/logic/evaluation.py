"""A formula on one instance: the comparisons that decide it, in the instance's own numbers.

A quantifier ranges over the points that the instance offers for its variable. Failing that, it
ranges over the integers between the ends that its conditions give. A range that cannot be counted
through is followed for as long as the instance's sequences last, and is sampled. A valuation notes
where it took such a part for the whole. A witness that is not among sampled points may lie
elsewhere, so its absence is never taken for falsehood.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from verify.arithmetic import InputError, Real, Undecided, working_digits
from verify.arithmetic.formula import Node
from verify.arithmetic.lanes import Comparisons, confined, holding, in_round, where
from verify.logic.anchored import RELATIONS, Anchored, compared, plain
from verify.logic.computing import (
    LONGEST,
    OPERATIONS,
    RATIONAL,
    Before,
    Beyond,
    Compute,
    Outside,
    compiled,
    variables_of,
)
from verify.logic.kernel.terms import Vector, remembered, sort, unfolded
from verify.logic.quantifiers import ends, reads_a_sequence, spread
from verify.logic.statements import name_of
from verify.logic.structures import Decided
from verify.logic.truth import Check, all_hold, one_of, until_false

_SAMPLE = 40
"""How many successive points of an endless range are tested, where no sequence ends it."""
_FOLLOWED = 200
"""How far an endless range follows a sequence that is given as a function."""
_OPPOSITE = dict(zip("<≤>≥=≠", "≥>≤<≠="))


class Trusted(NamedTuple):
    """A quantifier that was taken to hold, at these values, after a test of part of its range."""

    formula: Any
    values: Mapping[Any, Any]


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


_Scope: TypeAlias = tuple[Node | None, dict[Node, Any], Any]
"""A bound variable, the terms that were computed at its present value, and the scope around it."""


class Valuation:
    """``model`` maps constants, families and definitions; ``values`` maps variables."""

    def __init__(self, model: Mapping[Any, Any], values: Mapping[Any, Any]) -> None:
        self.model, self.values = model, dict(values)
        self.known: dict[Any, Any] = {}
        self.scope: _Scope = None, {}, None
        self._own: Sequence[dict[Any, Any]] = self.known, self.scope[1]
        self.also_at: Mapping[str, Any] = {}
        """For the name of a bound variable, one more point at which a sampled range is tested."""
        self.horizon: int | None = None
        """How far an endless range follows sequences, if not for as long as they last."""
        self.room = LONGEST**3
        """The most terms that nested sums and bounded ranges may have together."""
        self.assumed: list[Trusted] = []
        """What a condition took on trust. A failure is certain only if these are true."""
        self.hoped: list[Trusted] = []
        """What a witness took on trust. It is a witness only if these are true."""
        self._trusted: list[Trusted] | None = None

    @contextlib.contextmanager
    def assuming(self) -> Iterator[None]:
        """Inside the block, formulas are conditions."""
        outer, self._trusted = self._trusted, self.assumed
        try:
            yield
        finally:
            self._trusted = outer

    def checks(self, x: Node, true: bool = True, place: str = "") -> Iterator[Check]:
        """Comparisons that all hold exactly if ``x`` is ``true``."""
        op, args = x.op, x.args
        if op in RELATIONS:
            yield _comparing(x)(self, op if true else _OPPOSITE[op]), place
        elif op == "implies" and true:
            yield from self._where(args[0], self.checks(args[1], True, place))
        elif op in ("forall", "exists"):
            every = (op == "forall") == true
            yield from (self._everywhere if every else self._somewhere)(x, true, place)
        elif op == ("and" if true else "or"):
            for part in args:
                yield from self.checks(part, true, place)
        elif op in ("and", "or"):
            yield from one_of((self.checks(part, true, place) for part in args), place)
        elif op == "defined" and not isinstance(args[0], Decided):
            yield from self.checks(unfolded(x), true, place)
        elif op == "not":
            yield from self.checks(args[0], not true, place)
        elif op == "implies":
            yield from self.checks(args[0] & ~args[1], True, place)
        elif op == "iff":
            yield from self.checks(args[1], self.holds(args[0]) == true, place)
        else:
            yield Real(int(bool(self.value(x)))) == int(true), place

    def holds(self, x: Node) -> bool:
        """Whether it is true. If the enclosures cannot tell, that is raised."""
        if (relations := _relations(x)) is None:
            with self.assuming():
                return all_hold(comparison for comparison, _ in self.checks(x))
        return all_hold(compare(self, relation, True) for compare, relation in relations)

    def value(self, x: Any) -> Any:
        """The number, the truth value or the vector that a term stands for."""
        return compiled(x)(self)

    def at(self, x: Node, point: Any, compute: Compute, room: int | None = None) -> Any:
        """What ``compute`` makes of this valuation while the variable has that value."""
        values, outer_room, scope = self.values, self.room, self.scope
        self.values, self.scope = {**values, x: point}, (x, {}, scope)
        if room is not None:
            self.room = room if room > _SAMPLE // 2 else _SAMPLE // 2
        try:
            return compute(self)
        finally:
            self.scope[1].clear()  # a vector in it holds this scope
            self.values, self.room, self.scope = values, outer_room, scope

    def detached(self) -> "Valuation":
        """A valuation that keeps the present values of the bound variables."""
        inner = Valuation(self.model, self.values)
        inner.known, inner.scope, inner._own = self.known, self.scope, ()
        return inner

    def __del__(self) -> None:
        """Vectors hold the caches that hold them, and cycles are dear to collect."""
        for cache in self._own:
            cache.clear()

    def either(self, condition: Node, a: Any, b: Any) -> Any:
        """Lanes may need both values. If one cannot be computed, they all go one way."""
        if in_round() and condition.op in RELATIONS:
            comparison = _comparing(condition)(self, condition.op)
            with contextlib.suppress(ArithmeticError):
                if isinstance(comparison, Comparisons):
                    return where(comparison, self.value(a), self.value(b))
        return self.value(a if self.holds(condition) else b)

    def _where(self, condition: Node, consequence: Iterable[Check]) -> list[Check]:
        """Where a condition cannot be told, it is enough that its consequence holds, or ties."""
        if in_round() and (relations := _relations(condition)) is not None:
            lanes = holding([])
            for compare, relation in relations:
                lanes = lanes & holding([compare(self, relation)])
                if not lanes.any():
                    return []
            return [(confined(comparison, lanes), at) for comparison, at in consequence]
        try:
            met = self.holds(condition)
        except Beyond:
            raise
        except Undecided:
            found = list(consequence)
            if not any(comparison.fails for comparison, _ in found):
                return found
            raise
        return list(consequence) if met else []

    def _everywhere(self, x: Node, true: bool, place: str) -> Iterator[Check]:
        trusted, stands = self._trusted, True
        start = len(trusted or ())
        cases, whole = self._cases(x, true, place)
        for check in chain.from_iterable(cases):
            stands &= trusted is None or whole or not check[0].fails
            yield check
        if trusted is not None and stands and not whole:
            trusted[start:] = [Trusted(x if true else ~x, self.values)]  # type: ignore[operator]

    def _somewhere(self, x: Node, true: bool, place: str) -> Sequence[Check]:
        outer = self._trusted
        self._trusted = trusted = self.hoped if outer is None else outer

        def afresh(cases: Iterable[list[Check]], start: int) -> Iterator[list[Check]]:
            for case in cases:
                yield case
                del trusted[start:]  # it was no witness

        try:
            cases, whole = self._cases(x, true, place)
            found = one_of(afresh(cases, len(trusted)), place)
        finally:
            self._trusted = outer
        searched = getattr(self.model.get(x.args[0]), "complete", x.args[0] not in self.model)
        if not (whole and searched) and any(comparison.fails for comparison, _ in found):
            raise Unfound(f"no {name_of(x.args[0])} was found among the points that were tried")
        return found

    def _cases(self, x: Node, true: bool, place: str) -> tuple[Iterator[list[Check]], bool]:
        """The checks at each point of a quantifier, and whether the points are all that count."""
        variable = x.args[0]
        if variable in self.model:
            return self._offered(x, true, place), True
        lows, highs = ([self.value(end) for end in side] for side in ends(x))
        if sort(variable) != "integer":
            return self._sampled(x, true, place, [*lows, *highs]), False
        low = max(map(OPERATIONS["floor"], lows), default=None)
        high = min(map(OPERATIONS["ceil"], highs), default=None)
        if low is not None and high is not None and high - low < min(self.room, LONGEST):
            room = self.room // max(high - low, 1)
            return (self._case(x, true, place, k, room) for k in range(low, high + 1)), True
        starts = [(low, 1)] if lows else [(high, -1)] if highs else [(0, 1), (-1, -1)]
        runs = [self._run(x, true, place, *start) for start in starts]
        return chain(*runs, self._sampled(x, true, place, [*lows, *highs])), False

    def _case(self, x: Node, true: bool, place: str, point: Any, room: int | None = None) -> Any:
        variable, body = x.args
        here = _placed(place, variable, point)
        # One false comparison rules a witness out.
        gather = list if (x.op == "forall") == true else until_false
        return self.at(variable, point, lambda _: gather(self.checks(body, true, here)), room)

    def _offered(self, x: Node, true: bool, place: str) -> Iterator[list[Check]]:
        offered, every = self.model[x.args[0]], (x.op == "forall") == true
        special, met, missed = isinstance(offered, Points), False, None
        for point in offered.within(*map(self._evaluable, ends(x))) if special else offered:
            excused = special and offered.excuses(point)
            try:
                found, met = self._case(x, true, place, point), True
                told = [check for check in found if not excused or check[0].known]
                # A witness needs all its comparisons, so none of them is left out.
                yield told if every else found
            except Outside as error:
                missed = error
            except Undecided as error:
                if not excused and not isinstance(error, Beyond):
                    raise
        if missed and not met:
            raise missed

    def _run(self, x: Node, true: bool, place: str, start: Any, step: int) -> Iterator[list[Check]]:
        """Successive integers, until the instance's sequences end."""
        (variable, body), every = x.args, (x.op == "forall") == true
        length = _SAMPLE if every else min(self.room, _FOLLOWED)
        if reads_a_sequence(x):
            tables = (*self.model.values(), *self.values.values())
            lengths = [len(t) for t in tables if isinstance(t, tuple | list | dict)]
            length = self.horizon or _FOLLOWED + max(lengths, default=0)
        misses, met = 0, False
        for point in range(start, start + step * length, step):
            try:
                found = self._case(x, true, place, point)
                met |= bool(found) or point != start  # a strict end is not in its range
                yield found
            except Before:
                raise
            except Beyond as miss:
                here = _placed(place, variable, point)
                found = self.at(variable, point, lambda _: [*self._remaining(body, true, here)])  # noqa: B023
                yield from [found] * every
                if (misses := misses + 1) > 1:
                    if not met:
                        raise Beyond(str(miss)) from None
                    return

    def _sampled(self, x: Node, true: bool, place: str, ends: list[Any]) -> Iterator[list[Check]]:
        """Scattered points. One at which nothing can be computed, or told, is no point of these."""
        name, kind = name_of(x.args[0]), sort(x.args[0])
        points = [self.also_at[name]] if name in self.also_at else []
        if kind == "vector" and not points:
            raise InputError(f"the instance offers no points for {name}")
        near = [self.values[v] for v in variables_of(x) if sort(v) in ("integer", "real")]
        if kind != "vector" and not reads_a_sequence(x):
            points += spread([*(ends or [0]), *near], whole=kind == "integer")
        elif kind == "real":
            points += [plain(a) + gap for a in [*(ends or [0]), *near] for gap in (0, 1, -1)]
        for point in points:
            with contextlib.suppress(Undecided):
                found = self._case(x, true, place, point, min(self.room, _FOLLOWED))
                if all(c.known or _is_tie(c) for c, _ in found):
                    yield found

    def _remaining(self, x: Node, true: bool, place: str) -> Iterator[Check]:
        """At the end of a sequence, the conjuncts that speak only of terms that it still has."""
        with contextlib.suppress(Beyond):
            match unfolded(x).form:
                case "not", a:
                    yield from self._remaining(a, not true, place)
                case "and" | "or" as op, *args if (op == "and") == true:
                    yield from chain.from_iterable(self._remaining(a, true, place) for a in args)
                case "implies", condition, a if true:
                    yield from self._where(condition, self._remaining(a, True, place))
                case _:
                    yield from list(self.checks(x, true, place))

    def _evaluable(self, bounds: Sequence[Any]) -> list[Any]:
        """An end may have a value only where an earlier condition holds."""
        found = []
        for end in bounds:
            with contextlib.suppress(InputError, Undecided):
                found.append(self.value(end))
        return found


def _placed(place: str, variable: Node, point: Any) -> str:
    if variable.args[2] == "vector":
        return place
    return f"{place}{', ' if place else ''}{variable.args[0]} = {point}"


def _is_tie(comparison: Any) -> bool:
    """Whether it is an equality that holds as far as enclosures can show."""
    return comparison.ties(working_digits() * 3 // 4)


@remembered
def _comparing(x: Any) -> Callable[..., Any]:
    """Puts the sides of ``x`` in a relation. If ``bare``, that of two rationals is a bool."""
    (left, right), of_vectors = map(compiled, x.args), isinstance(x.args[0], Vector)

    def compare(at: Valuation, relation: str, bare: bool = False) -> Any:
        a, b = left(at), right(at)
        if type(a) in RATIONAL and type(b) in RATIONAL:
            return RELATIONS[relation](a if bare else Real(a), b)
        if type(a) is Anchored or type(b) is Anchored:
            return compared(a, relation, b)
        if of_vectors and (callable(a) or callable(b) or isinstance(a, tuple)):
            raise InputError("an equation of whole vectors cannot be tested; state it by entries")
        return RELATIONS[relation](a, b)

    return compare


@remembered
def _relations(x: Any) -> list[tuple[Callable[..., Any], str]] | None:
    """The comparisons of a conjunction that holds nothing else."""
    if x.op == "defined" and not isinstance(x.args[0], Decided):
        return _relations(unfolded(x))
    if x.op != "and":
        return [(_comparing(x), x.op)] if x.op in RELATIONS else None
    found = [_relations(part) for part in x.args]
    return [r for each in found for r in each or ()] if all(found) else None
