"""Instances for a theorem that does not say how they are drawn.

Each number is drawn from the range that the hypotheses leave it, given the numbers before it. A
sequence, a vector or a function gets a term wherever the statement reads one. z3 proposes what
draws would miss.
"""

import contextlib
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any
from weakref import WeakSet

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import InputError, Real, maximum, minimum, scales
from verify.arithmetic.formula import Node, Proposition
from verify.arithmetic.lanes import laned
from verify.arithmetic.strategies import Picker, picked
from verify.claims.evaluation import Grown
from verify.claims.proving.formula_test import ALSO_AT, ROOM, parts_of
from verify.claims.record import Claim, Instance
from verify.logic.bounds import Bound, bounds, place, shifted
from verify.logic.computing import Beyond, as_key
from verify.logic.evaluation import Valuation
from verify.logic.grounding import Grounding
from verify.logic.kernel.definedness import defined
from verify.logic.kernel.language import FALSE, any_of
from verify.logic.kernel.terms import Family, build, exact, free, free_in, parts, sort, unfolded
from verify.logic.printing.clashes import nodes
from verify.logic.quantifiers import is_bounded, is_sampled
from verify.logic.statements import Lemma, Statement, name_of

_LENGTHS = (2, 3, 3, 4, 4, 5, 5, 6, 8, 12, 20, 50)
_LENGTH, _SHAPE = scales.Steps(0, len(_LENGTHS) - 1, size=True), scales.Steps(0, 3)
_TRUTH, _SMALL = scales.Steps(0, 1), scales.Steps(0, 15)
_LONGEST_NUMBER = 3000
"""The bits at which a sequence ends, whose recurrence makes each term longer than the last."""
_UNROLLED = 5
_DEFAULT: WeakSet[Any] = WeakSet()

Choose = Callable[["Growth", Any, tuple[Any, ...]], Any]
"""Gives the value of a variable, or of its term at these indices."""


def can_be_drawn(lemma: Lemma) -> bool:
    """Whether a statement speaks of no model, and its functions take only numbers."""
    families = [x for x in lemma.statement.variables.values() if isinstance(x, Family)]
    bound = lemma.setting and lemma.setting.model.bind
    return not bound and all(set(x.takes) <= {"integer", "real"} for x in families)


def any_values(lemma: Lemma) -> SearchStrategy[Instance]:
    """Values for the free variables of a statement."""
    if not can_be_drawn(lemma):
        raise InputError(f"{lemma.name}: say with given= how its instances are drawn")
    strategy = picked(drawn_for, Plan(lemma.statement))
    _DEFAULT.add(strategy)
    return strategy


def is_default(given: Any) -> bool:
    return isinstance(given, SearchStrategy) and given in _DEFAULT


class Plan:
    """What the drawing needs to know of a statement."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement

    @cached_property
    def bounds(self) -> dict[Any, list[Bound]]:
        found = defaultdict(list)
        for bound in bounds(self.statement.hypotheses.values()):
            found[(place(bound.term) or (None,))[0]].append(bound)
        return found

    @cached_property
    def order(self) -> dict[Any, int]:
        """The variables in turn. One that an equation gives in terms of others comes after them."""

        def turn(x: Any) -> tuple[bool, int]:
            given = [free(b.value) for b in self.bounds[x] if b.solved and b.relation == "="]
            alike = [y for each in given for y in each if _arity(y) >= _arity(x) and x not in each]
            return bool(_arity(x)), len(alike)

        return {x: k for k, x in enumerate(sorted(self.statement.variables.values(), key=turn))}

    @cached_property
    def chained(self) -> frozenset[Any]:
        """The sequences whose terms a hypothesis may tie together, so that none is left out."""
        hypotheses = _nodes(self.statement.hypotheses.values())
        return free_in(x for x in hypotheses if x.op in ("forall", "exists"))

    @cached_property
    def farthest(self) -> int:
        """The last index of such a sequence."""
        leaves = (a for x in _nodes([self.statement.formula]) for a in parts(x))
        named = [abs(exact(a)) for a in leaves if not isinstance(a, Node)]
        return max(_LENGTHS) + 10 + int(max((k for k in named if k <= ROOM), default=0))

    @cached_property
    def sampled(self) -> dict[str, Any]:
        """The variables of the quantifiers that cannot be counted through."""
        found = (x for x in _nodes([self.statement.formula]) if x.op in ("forall", "exists"))
        return {name_of(x.args[0]): x.args[0] for x in found if not is_bounded(x)}

    @cached_property
    def sizes(self) -> frozenset[Any]:
        """The variables that occur in an index, or in an end of a sum."""
        terms = _nodes([self.statement.formula])
        inside = {"apply": 1, "entry": 1, "sum": 2, "greatest": 2}
        return free_in(a for x in terms if x.op in inside for a in x.args[inside[x.op] :])


class Growth:
    """An instance that gets each value when it is first read. ``model`` has those given already."""

    def __init__(self, plan: Plan, choose: Choose, model: Mapping[Any, Any] | None = None) -> None:
        self.plan, self.choose = plan, choose
        self.terms: dict[Any, dict[tuple[Any, ...], Any]] = defaultdict(dict)
        self.model, self.values = dict(model or {}), dict[Any, Any]()
        self._drawing: list[tuple[Any, ...]] = []
        self.own = [x for x in plan.order if x not in self.model]
        for x in plan.order.keys() & self.model.keys():
            if not isinstance(x, Family):
                self.values[x] = self.model.pop(x)
        for x in self.own:
            if isinstance(x, Family):
                self.model[x] = partial(self._read, x)
            else:
                self.values[x] = self._read(x)

    def instance(self, length: int) -> Instance:
        """Read all that the statement does, with ``length`` points of each endless range."""
        statement = self.plan.statement
        points = [(name, x) for name, x in self.plan.sampled.items() if x not in self.model]
        also_at = {name: self._read((x,)) for name, x in points}
        for formulas in statement.conclusions, statement.hypotheses:
            for x in formulas.values():
                valuation = self.valuation()
                valuation.also_at, valuation.horizon = also_at, length
                with contextlib.suppress(ArithmeticError, InputError):  # the test will say so
                    list(valuation.checks(x))
            tied = [at for x in self.plan.chained for at in self.terms[x] if at]
            length = max([length, *(at[0] + 1 for at in tied if type(at[0]) is int)])
        found = Grown({name_of(x): _nested(self.terms[x]) for x in sorted(self.own, key=name_of)})
        if points:
            found[ALSO_AT] = {name: _nested(self.terms[x,]) for name, x in points}
        return found

    def valuation(self, values: Mapping[Any, Any] | None = None) -> Valuation:
        found = Valuation(self.model, {**self.values, **(values or {})})
        found.room = ROOM
        return found

    def _read(self, x: Any, *indices: Any) -> Any:
        if len(indices) < _arity(x):
            return partial(self._read, x, *indices)
        at = tuple(map(as_key, indices))
        if at not in self.terms[x]:
            self._grow(x, at)
        found = self.terms[x][at]
        return Real(found) if type(found) is Fraction else found

    def _grow(self, x: Any, at: tuple[Any, ...]) -> None:
        def rank(k: Any, *rest: Any) -> tuple[Any, ...]:
            return abs(k), self.plan.order.get(x, 0), *rest

        if self._drawing and not (at and self._drawing[-1] > rank(*at)):
            raise Beyond("a term may depend only on those before it")
        steps = [at]
        if at and x in self.plan.chained and type(k := at[0]) is int:
            if abs(k) > self.plan.farthest:
                raise Beyond(f"{name_of(x)} is not drawn as far as {k}")
            steps[:0] = [(j, *at[1:]) for j in range(0, k, 1 if k > 0 else -1)]
        for step in steps:
            if step not in self.terms[x]:
                self._drawing.append(rank(*step) if step else ())
                try:
                    self.terms[x][step] = self.choose(self, x, step)
                finally:
                    self._drawing.pop()

    def limits(self, x: Any, at: tuple[Any, ...]) -> Iterator[tuple[str, Real]]:
        """The relations that the hypotheses demand of a value, as far as they can be told yet."""
        for bound in self.plan.bounds.get(x, ()):
            with contextlib.suppress(ArithmeticError, InputError):
                here, indices = self.valuation(), (place(bound.term) or ((), ()))[1]
                here.values = {v: k for v, k in here.values.items() if v not in set(bound.over)}
                for index, k in zip(indices, at):
                    if found := shifted(index, bound.over):
                        here.values[found[0]] = as_key(k - here.value(found[1]))
                fits = [as_key(here.value(index)) for index in indices] == list(at)
                if fits and all(map(here.holds, bound.conditions)):
                    factor = Real(here.value(bound.factor))
                    relation = bound.relation if factor > 0 else _TURNED[bound.relation]
                    yield relation, Real(here.value(bound.value)) / factor


_TURNED = dict(zip("<≤>≥=", ">≥<≤="))


def drawn_for(picker: Picker, plan: Plan, model: Mapping[Any, Any] | None = None) -> Instance:
    """One instance. A setting gives what it has drawn itself as the ``model``."""
    pick = cache(picker.pick)
    length = _LENGTHS[pick(_LENGTH, "length")] if is_sampled(plan.statement.formula) else 1
    return Growth(plan, partial(_pick, pick), model).instance(length)


def _pick(pick: Callable[..., Any], growth: Growth, x: Any, at: tuple[Any, ...]) -> Any:
    """A value that meets the hypotheses, if the bounds that they put on it leave one."""
    kind = _gives(x)
    name = (f"at {name_of(x[0])}" if type(x) is tuple else name_of(x), *map(_as_name, at))
    if kind == "truth":
        return bool(pick(_TRUTH, *name))
    whole, limits = kind == "integer", list(growth.limits(x, at))
    if laned(*(value for _, value in limits)):
        return _in_lanes(pick, name, limits, whole)
    for relation, value in limits:
        if relation == "=" and value.is_rational:
            if value.fraction().denominator.bit_length() > _LONGEST_NUMBER:
                raise Beyond(f"the terms of {name[0]} grow too long")
            return math.floor(value.fraction()) if whole else value.fraction()
    lows = [end for r, v in limits if r in ">≥" and (end := _inside(v, 1, r == ">", whole))]
    highs = [end for r, v in limits if r in "<≤" and (end := _inside(v, -1, r == "<", whole))]
    low, open_low = max(lows, default=(None, False))
    high, open_high = min(highs, key=lambda end: (end[0], not end[1]), default=(None, False))
    if low is not None and high is not None and low >= high:
        return low
    if at and (shape := pick(_SHAPE, name[0], "shape")) > 1:
        # Independent terms are seldom all extreme, or monotone, as a constant or a line is.
        start, first = next(iter(growth.terms[x].items()), (at, None))
        slope = pick(_axis(whole), name[0], "slope") if shape > 2 else 0
        found = None if first is None else first + slope * (sum(at) - sum(start))
        if found is not None and (low is None or low <= found) and (high is None or found <= high):
            return math.floor(found) if whole else found
    is_size = whole and not at and (x[0] if type(x) is tuple else x) in growth.plan.sizes
    if is_size and (step := pick(_SMALL, *name, "small")) < 12:
        found = (max(low, -2) if low is not None else -1) + step * 2 // 3
        return found if high is None else min(found, high)
    found = pick(_axis(whole, low, high, open_low, open_high), *name)
    # A half-line has its end among its values.
    if laned(found):
        return found
    return found + (open_low and found == low) - (open_high and found == high)


def _in_lanes(pick: Callable[..., Any], name: Any, limits: list[Any], whole: bool) -> Any:
    """A value between ends that differ from lane to lane."""
    if equal := [value for relation, value in limits if relation == "="]:
        return equal[0]
    if whole:
        raise InputError(f"the range of the integer {name[0]} depends on a real number")
    lows, highs = ([v for r, v in limits if r in side] for side in (">≥", "<≤"))
    strict = (any(r == side for r, _ in limits) for side in "><")
    ends = maximum(lows) if lows else None, minimum(highs) if highs else None
    return pick(scales.Span(*ends, *strict), *name)


def _axis(whole: bool, low: Any = None, high: Any = None, *open_ends: bool) -> scales.Axis:
    return scales.integers(low, high) if whole else scales.between(low, high, *open_ends)


def _inside(end: Real, side: int, strict: bool, whole: bool) -> tuple[Any, bool] | None:
    """An end that is a short rational, moved toward ``side`` if need be, and whether it is open."""
    if end.is_rational and end.fraction().denominator < 10**40:
        found = end.fraction()
    elif 1e-300 < abs(end.ball) < 1e300:
        found = Fraction(end.ball.mid().str(15, radius=False))
        found += side * abs(found) / 10**13
    else:
        return (Fraction(side, 10**300), strict) if abs(end.ball) < 1 and not whole else None
    if whole:
        return side * (math.floor(side * found) + 1 if strict else math.ceil(side * found)), False
    return found, strict


class Proposals:
    """Instances from z3. Each is judged like any other, so z3 need not understand the formula."""

    def __init__(self, claim: Claim) -> None:
        lemma = claim.lemma  # type: ignore[attr-defined]
        self.plan = Plan(lemma.stated(claim.constants))
        named = zip(lemma.statement.hypotheses, self.plan.statement.hypotheses.values())
        kept = [x for name, x in named if name in claim.hypotheses]
        self.hypotheses = [*kept, *map(defined, kept)]

    def countermodels(self) -> Iterator[Instance]:
        for _, part in parts_of(self.plan.statement):
            yield from self.instances(2, ~part)

    def reaching(self, reached: Collection[str]) -> Iterator[Instance]:
        """Instances that meet the conditions inside each part that is not among ``reached``."""
        for k, (_, part) in enumerate(parts_of(self.plan.statement)):
            yield from self.instances(2, ~_hollow(part)) if str(k) not in reached else ()

    def instances(self, count: int, *more: Proposition) -> Iterator[Instance]:
        grounding = self._grounded(*more)
        for word, values in _models(grounding, count, grounding.small):
            if word == "sat":
                with contextlib.suppress(ArithmeticError):
                    yield Growth(self.plan, partial(_copy, grounding, values)).instance(_UNROLLED)

    def are_fewer_than(self, count: int) -> bool:
        """Whether z3 shows that so many instances do not meet the hypotheses."""
        return any(word == "unsat" for word, _ in _models(self._grounded(), count, []))

    def _grounded(self, *more: Proposition) -> Grounding:
        terms = _nodes([self.plan.statement.formula])
        indices = [i for x in terms if x.op in ("apply", "entry") for i in parts(x)]
        named = [i for i in indices if sort(i) == "integer" and free(i) <= self.plan.order.keys()]
        return Grounding([*self.hypotheses, *more], _UNROLLED, named)


def _models(grounding: Grounding, count: int, more: list[Any]) -> Iterator[tuple[str, Any]]:
    """z3's answers, each asked to differ from those before it."""
    for _ in range(count):
        word, values = grounding.solve(*more)
        yield word, values
        if word != "sat":
            return
        numbers = [x for x in values if place(x) and sort(x) in ("integer", "real")]
        more = [*more, any_of(*(build("≠", x, values[x]) for x in numbers))]


def _copy(grounding: Grounding, values: Mapping[Any, Any], growth: Growth, x: Any, at: Any) -> Any:
    """z3's value, or where it gave none, the simplest that the hypotheses allow."""
    here = growth.valuation({w: values.get(w, 0) for w in grounding.witnesses})
    heads = {x}
    if type(x) is tuple:
        heads = {w for w, name in grounding.witnesses.items() if name == name_of(x[0])}
    for term, value in reversed(list(values.items())):
        if (found := place(term)) and found[0] in heads and len(found[1]) == len(at):
            with contextlib.suppress(ArithmeticError, InputError):
                if tuple(as_key(here.value(i)) for i in found[1]) == at:
                    return value
    return _pick(lambda axis, *_: axis.value(next(axis.simpler(1.0), 1.0)), growth, x, at)


def _hollow(x: Any) -> Proposition:
    """A formula that is false wherever a test of ``x`` makes a comparison."""
    match unfolded(x).form:
        case "forall" | "implies" as op, head, rest:
            return Proposition(op, head, _hollow(rest))
        case "and", *each:
            return Proposition("and", *map(_hollow, each))
    return FALSE


def _nodes(formulas: Iterable[Any]) -> list[Node]:
    """Each node once, with those inside definitions."""
    return nodes([*formulas], lambda x: (unfolded(x),) if x.op == "defined" else parts(x))


def _gives(x: Any) -> str:
    """The sort of a variable's values. A variable in a tuple stands for a quantifier's point."""
    return _gives(x[0]) if type(x) is tuple else x.gives if isinstance(x, Family) else sort(x)


def _arity(x: Any) -> int:
    return len(x.takes if isinstance(x, Family) else ()) + (_gives(x) == "vector")


def _as_name(index: Any) -> int | str:
    return index if type(index) is int and abs(index) < 2**31 else str(index)


def _nested(terms: Mapping[tuple[Any, ...], Any]) -> Any:
    """A tuple if the indices are 0, 1, 2, …, and otherwise a dict."""
    if () in terms:
        return terms[()]
    rows: dict[Any, dict[Any, Any]] = defaultdict(dict)
    for at in sorted(terms):
        rows[at[0]][at[1:]] = terms[at]
    found = {k: _nested(row) for k, row in rows.items()}
    return tuple(found.values()) if list(found) == list(range(len(found))) else found
