"""A formula on one instance: the comparisons that decide it, in the instance's own numbers.

A quantifier ranges over the points that the instance offers for its variable. Failing that, it
ranges over the integers between the ends that its conditions give. A range that cannot be counted
through is followed for as long as the instance's sequences last, and is sampled. A valuation notes
where it took such a part for the whole. A witness that is not among sampled points may lie
elsewhere, so its absence is never taken for falsehood.
"""

import contextlib
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from verify import arithmetic
from verify.arithmetic import InputError, Real, Undecided
from verify.arithmetic.formula import Node
from verify.arithmetic.lanes import Comparisons, confined, holding, in_round, laned, taken, where
from verify.logic.anchored import RELATIONS, Anchored, compared, plain
from verify.logic.kernel.terms import Vector, exact, free, remembered, sort, unfolded
from verify.logic.printing.tex import tex
from verify.logic.quantifiers import ends, reads_a_sequence, spread
from verify.logic.quantifiers import is_sampled as is_sampled
from verify.logic.statements import name_of
from verify.logic.structures import Decided, Part
from verify.logic.truth import Check, all_hold, one_of, until_false

LONGEST = 100_000
_SAMPLE = 40
"""How many successive points of an endless range are tested, where no sequence ends it."""
_FOLLOWED = 200
"""How far an endless range follows a sequence that is given as a function."""
_OPPOSITE = dict(zip("<≤>≥=≠", "≥>≤<≠="))


def _on_plain(name: str) -> Callable[[Any], Any]:
    return lambda x: getattr(arithmetic, name)(plain(x))


_RATIONAL = int, Fraction
_BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **_BINARY,
    "neg": operator.neg,
    "abs": operator.abs,
    "/": lambda a, b: (Fraction(a) if type(a) is int and type(b) is int else a) / b,
    "**": lambda a, b: (Real(a) if type(a) in _RATIONAL else a) ** b,
    "max": lambda *terms: _extreme(terms, "≥"),
    "min": lambda *terms: _extreme(terms, "≤"),
    **{f: _on_plain(f) for f in ("exp", "expm1", "log", "log1p", "floor", "ceil")},
}


class Beyond(Undecided):
    """The instance ends too soon: a range has no point in it, or a first time never came."""


class Outside(Beyond):
    """A term is named that the instance does not have."""


class _Before(Outside):
    """The term would come before a sequence's first."""


class Undefined(ZeroDivisionError):
    """A quotient, a logarithm, a power or a maximum has no value."""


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


def _extreme(terms: Sequence[Any], relation: str) -> Any:
    if all(type(x) is int for x in terms):
        return max(terms) if relation == "≥" else min(terms)
    for x in terms if all(type(x) is Anchored for x in terms) else ():
        if all(x is y or compared(x, relation, y).truth for y in terms):
            return x
    return (arithmetic.maximum if relation == "≥" else arithmetic.minimum)(map(plain, terms))


def indexed(data: Any, name: str = "a sequence") -> Callable[..., Any]:
    """A family from nested sequences or dicts. A function is one already."""

    def entry(*indices: Any) -> Any:
        found = data
        for i in indices:
            i = i if type(i) is int else as_key(i)
            if i not in (found if isinstance(found, dict) else range(len(found))):
                early = type(i) is int and i < 0 and not isinstance(found, dict)
                place = ", ".join(map(str, indices))
                raise (_Before if early else Outside)(f"{name} has no term at {place}")
            found = found[i]
        return found

    return data if callable(data) else entry


def as_key(x: Any) -> int | Fraction:
    """An argument of a family, as a table holds it."""
    if type(x) is int or laned(x):
        return operator.index(x)
    if not (x := Real(plain(x))).is_rational:
        raise Beyond(f"no table has a term at {x}")
    return _literal(x)


_Scope: TypeAlias = tuple[Node | None, dict[Node, Any], Any]
"""A bound variable, the terms that were computed at its present value, and the scope around it."""


class Valuation:
    """``model`` maps constants, families and definitions; ``values`` maps variables."""

    def __init__(self, model: Mapping[Any, Any], values: Mapping[Any, Any]) -> None:
        self.model, self.values = model, dict(values)
        self._known: dict[Any, Any] = {}
        self._scope: _Scope = None, {}, None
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
        if x.op in RELATIONS:
            yield self._compared(x, x.op if true else _OPPOSITE[x.op]), place
            return
        match x.form:
            case "defined", head, *_ if not isinstance(head, Decided):
                yield from self.checks(unfolded(x), true, place)
            case "not", a:
                yield from self.checks(a, not true, place)
            case "and" | "or", *args:
                options = (self.checks(a, true, place) for a in args)
                yield from (
                    chain.from_iterable(options)
                    if (x.op == "and") == true
                    else one_of(options, place)
                )
            case "implies", condition, a if true:
                yield from self._where(condition, lambda: self.checks(a, True, place))
            case "implies", condition, a:
                yield from self.checks(condition & ~a, True, place)
            case "iff", a, b:
                yield from self.checks(b, self.holds(a) == true, place)
            case "forall" | "exists", *_:
                every = (x.op == "forall") == true
                yield from (self._everywhere if every else self._somewhere)(x, true, place)
            case _:
                yield Real(int(bool(self.value(x)))) == int(true), place

    def holds(self, x: Node) -> bool:
        """Whether it is true. If the enclosures cannot tell, that is raised."""
        if (relations := _relations(x)) is None:
            with self.assuming():
                return all_hold(comparison for comparison, _ in self.checks(x))
        return all_hold(self._compared(r, r.op, bare=True) for r in relations)

    def _compared(self, x: Node, relation: str, bare: bool = False) -> Any:
        """The sides of ``x`` in a relation. If ``bare``, that of two rationals may be a bool."""
        left, right = _operands(x)
        a, b = left(self), right(self)
        if type(a) in _RATIONAL and type(b) in _RATIONAL:
            return RELATIONS[relation](a if bare else Real(a), b)
        if type(a) is Anchored or type(b) is Anchored:
            return compared(a, relation, b)
        if isinstance(x.args[0], Vector) and (callable(a) or callable(b) or isinstance(a, tuple)):
            raise InputError("an equation of whole vectors cannot be tested; state it by entries")
        return RELATIONS[relation](a, b)

    def value(self, x: Any) -> Any:
        """The number, the truth value or the vector that a term stands for."""
        return _compiled(x)(self)

    def _computed(self, x: Node) -> Any:
        match x.form:
            case "apply" | "defined", head, *args if head in self.model:
                return self._term(indexed(self.model[head], head.name), args)
            case "apply" | "defined", *_ if x in self.model:
                return self.model[x]
            case "apply", Part() as head, *args if head.whole in self.model:
                return getattr(self.model[head.whole], head.role)(*map(self.value, args))
            case "defined", Decided() as head, *args:
                about = (self.model.get(each, each) for each in head.about)
                return head.decide(*about, *map(self.value, args))
            case "apply", head, *_:
                raise InputError(f"the instance gives no value for {head.name}")
            case "defined", *_:
                return self.value(unfolded(x))
            case "if", condition, a, b:
                return self._either(condition, a, b)
            case "entry", a, i:
                named = a.op in ("symbol", "apply")
                return self._term(indexed(self.value(a), name_of(a) if named else "a vector"), [i])
            case "vector", i, body:
                inner = Valuation(self.model, self.values)
                inner._known, inner._scope = self._known, self._scope
                return lambda k: inner._at(i, k, lambda: inner.value(body))
            case "sum" | "greatest", i, body, low, high:
                indices = self._range(x, self.value(low), self.value(high) + 1)
                if not indices and x.op == "greatest":
                    raise Undefined(f"${tex(x)}$ is a maximum of nothing")
                room, term = self.room // max(len(indices), 1), partial(_compiled(body), self)
                terms = [self._at(i, k, term, room) for k in indices]
                return sum(terms) if x.op == "sum" else _OPERATIONS["max"](*terms)
            case "recursion", k, step, start, n:
                (previous, body), term = step.args, self.value(start)
                for count in self._range(x, 0, self.value(n)):
                    term = self._at(
                        k, count, partial(self._at, previous, term, partial(self.value, body))
                    )
                return term
            case "first", t, condition:
                with contextlib.suppress(Outside):
                    for k in range(min(self.room, LONGEST)):
                        if self._at(t, k, lambda: self.holds(condition)):
                            return k
                raise Beyond(f"${tex(x)}$ was not reached")
        return _applied(x, *map(self.value, x.args))

    def _term(self, family: Callable[..., Any], args: Sequence[Any]) -> Any:
        values = [_compiled(a)(self) for a in args]
        for n, k in enumerate(values) if laned(*values) else ():
            if laned(k) and sort(args[n]) == "integer":
                return taken(lambda j: self._term(family, [*args[:n], j, *args[n + 1 :]]), k)  # noqa: B023
        return family(*values)

    def _either(self, condition: Node, a: Any, b: Any) -> Any:
        """Lanes may need both values. If one cannot be computed, they all go one way."""
        if in_round() and condition.op in RELATIONS:
            comparison = self._compared(condition, condition.op)
            with contextlib.suppress(ArithmeticError):
                if isinstance(comparison, Comparisons):
                    return where(comparison, self.value(a), self.value(b))
        return self.value(a if self.holds(condition) else b)

    def _range(self, x: Node, start: int, stop: int) -> range:
        if stop - start > min(self.room, 10 * LONGEST):
            raise Beyond(f"${tex(x)}$ has too many terms to compute")
        return range(start, stop)

    def _at(self, x: Node, point: Any, compute: Callable[[], Any], room: int | None = None) -> Any:
        outer = self.values, self.room, self._scope
        self.values, self._scope = self.values | {x: point}, (x, {}, self._scope)
        if room is not None:
            self.room = max(room, _SAMPLE // 2)
        try:
            return compute()
        finally:
            self.values, self.room, self._scope = outer

    def _where(self, condition: Node, consequence: Callable[[], Iterable[Check]]) -> list[Check]:
        """Where a condition cannot be told, it is enough that its consequence holds, or ties."""
        if in_round() and (relations := _relations(condition)) is not None:
            lanes = holding([])
            for r in relations:
                lanes = lanes & holding([self._compared(r, r.op)])
                if not lanes.any():
                    return []
            return [(confined(comparison, lanes), at) for comparison, at in consequence()]
        try:
            met = self.holds(condition)
        except Beyond:
            raise
        except Undecided:
            found = list(consequence())
            if not any(comparison.fails for comparison, _ in found):
                return found
            raise
        return list(consequence()) if met else []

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
        low = max(map(_OPERATIONS["floor"], lows), default=None)
        high = min(map(_OPERATIONS["ceil"], highs), default=None)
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
        return self._at(variable, point, lambda: gather(self.checks(body, true, here)), room)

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
            except _Before:
                raise
            except Beyond as miss:
                here = _placed(place, variable, point)
                found = self._at(variable, point, partial(self._remaining, body, true, here))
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
        near = [self.values[v] for v in _variables(x) if sort(v) in ("integer", "real")]
        if kind != "vector" and not reads_a_sequence(x):
            points += spread([*(ends or [0]), *near], whole=kind == "integer")
        elif kind == "real":
            points += [plain(a) + gap for a in [*(ends or [0]), *near] for gap in (0, 1, -1)]
        for point in points:
            with contextlib.suppress(Undecided):
                found = self._case(x, true, place, point, min(self.room, _FOLLOWED))
                if all(c.known or _is_tie(c) for c, _ in found):
                    yield found

    def _remaining(self, x: Node, true: bool, place: str) -> list[Check]:
        """At the end of a sequence, the conjuncts that speak only of terms that it still has."""
        with contextlib.suppress(Beyond):
            match unfolded(x).form:
                case "not", a:
                    return self._remaining(a, not true, place)
                case "and" | "or" as op, *args if (op == "and") == true:
                    return list(chain.from_iterable(self._remaining(a, true, place) for a in args))
                case "implies", condition, a if true:
                    return self._where(condition, lambda: self._remaining(a, True, place))
            return list(self.checks(x, true, place))
        return []

    def _evaluable(self, bounds: Sequence[Any]) -> list[Any]:
        """An end may have a value only where an earlier condition holds."""
        found = []
        for end in bounds:
            with contextlib.suppress(InputError, Undecided):
                found.append(self.value(end))
        return found


def _placed(place: str, variable: Node, point: Any) -> str:
    shown = f"{name_of(variable)} = {point}" if sort(variable) != "vector" else ""
    return ", ".join(filter(None, [place, shown]))


def _is_tie(comparison: Any) -> bool:
    """Whether it is an equality that holds as far as enclosures can show."""
    return comparison.ties(arithmetic.working_digits() * 3 // 4)


def _applied(x: Node, *operands: Any) -> Any:
    try:
        found = _OPERATIONS[x.op](*operands)
    except ZeroDivisionError:
        raise Undefined(f"${tex(x)}$ divides by zero") from None
    unknown = x.op in _PARTIAL and isinstance(found, Real) and not found.is_finite
    if unknown and _PARTIAL[x.op](*(Real(plain(a)) for a in operands)):
        raise Undefined(f"${tex(x)}$ has no value")
    return found


_PARTIAL: dict[str, Callable[..., Any]] = {
    "log": lambda a: (a <= 0).truth,
    "log1p": lambda a: (a <= -1).truth,
    "**": lambda a, b: (a < 0).truth and b.is_rational and b.fraction().denominator > 1,
}
"""Whether an operation certainly has no value."""


def _literal(x: Any) -> int | Fraction:
    if type(x) is int:
        return x
    value = exact(x)
    return value.numerator if value.denominator == 1 else value


def _variables(x: Node) -> list[Node]:
    return [v for v in free(x) if isinstance(v, Node)]


@remembered
def _operands(x: Node) -> list[Callable[[Valuation], Any]]:
    return [*map(_compiled, x.args)]


@remembered
def _compiled(x: Any) -> Callable[[Valuation], Any]:
    """A term as a function of the valuation, which looks at the term's form only once."""
    if not isinstance(x, Node):
        number = _literal(x)
        return lambda _: number
    if x.op == "symbol":
        return partial(_given, x)
    variables = _variables(x)
    reads, operation = {None, *variables}, _BINARY.get(x.op)
    operands = _operands(x) if x.op in _OPERATIONS and x.op != "**" else []

    def value(valuation: Valuation) -> Any:
        # A term is computed once for all the values of the variables that it does not read.
        variable, computed, outer = valuation._scope
        while variable not in reads:
            variable, computed, outer = outer
        if (found := computed.get(x)) is not None:
            return found
        if operation:
            found = operation(operands[0](valuation), operands[1](valuation))
        elif operands:
            found = _applied(x, *[operand(valuation) for operand in operands])
        else:
            # What may be dear is also kept from one quantifier to the next.
            at = [*map(valuation.values.get, variables)]
            key = (x, *[v if type(v) is int else id(v) for v in at])
            if (known := valuation._known.get(key)) is None:
                known = valuation._known[key] = valuation._computed(x), at
            found = known[0]
        computed[x] = found
        return found

    return value


def _given(x: Node, valuation: Valuation) -> Any:
    try:
        return valuation.values[x]
    except KeyError:
        raise InputError(f"the instance gives no value for {name_of(x)}") from None


@remembered
def _relations(x: Any) -> list[Node] | None:
    """The comparisons of a conjunction that holds nothing else."""
    if x.op != "and":
        return [x] if x.op in RELATIONS else None
    found = [_relations(part) for part in x.args]
    return [r for each in found for r in each or ()] if all(found) else None
