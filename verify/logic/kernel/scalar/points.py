"""A scalar statement at a point, by plain arithmetic that shares no rule with the prover."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import Any

from verify.arithmetic import Real, ceil, exp, expm1, floor, log, log1p, maximum, minimum
from verify.arithmetic.formula import Formula, Relation
from verify.logic.kernel.scalar.sampling import placed, shares
from verify.logic.kernel.scalar.statement import Instance, Scalar
from verify.logic.kernel.terms import remembered, walk

_GRID = 700
OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "neg": operator.neg,
    "abs": abs,
    "exp": exp,
    "expm1": expm1,
    "log": log,
    "log1p": log1p,
    "ceil": ceil,
    "floor": floor,
    "max": lambda *terms: maximum(terms),
    "min": lambda *terms: minimum(terms),
}
RELATIONS = {
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
    "=": operator.eq,
    "≠": operator.ne,
}


def unknown(scalar: Scalar) -> str:
    """The first operation, relation or symbol that has no meaning here; empty if there is none."""

    def strangers(x: Any, names: Sequence[str]) -> Iterator[str]:
        if not isinstance(x, Formula):
            return
        if x.op == "symbol":
            yield from [f"the range of {x.args[0]}"] * (x.args[0] not in names)
        elif x.op in OPERATIONS:
            for argument in x.args:
                yield from strangers(argument, names)
        else:
            yield f"the operation {x.op}"

    names = list(scalar.ranges)
    relations = [*scalar.hypotheses, *(relation for _, relation in scalar.conclusions)]
    found = [f"the relation {r.relation}" for r in relations if r.relation not in RELATIONS]
    found += [
        s for k, n in enumerate(names) for x in scalar.bounds[n] for s in strangers(x, names[:k])
    ]
    found += [s for r in relations for x in (r.lhs, r.rhs) for s in strangers(x, names)]
    return found[0] if found else ""


def evaluate(x: Any, symbols: Mapping[str, Real]) -> Real:
    """The value of a formula. Where it has none, this is unbounded or an ``ArithmeticError``."""
    if not isinstance(x, Formula):
        return Real(x)
    if x.op == "symbol":
        return symbols[x.args[0]]
    return Real(OPERATIONS[x.op](*(evaluate(a, symbols) for a in x.args)))


def as_reals(instance: Instance) -> dict[str, Real]:
    return {name: Real(x) for name, x in instance.items()}


def meets(scalar: Scalar, instance: Instance) -> bool:
    """Whether the instance is certain to lie in the ranges and to meet the hypotheses."""
    conditions = (*(r for name in scalar.ranges for r in scalar.limits(name)), *scalar.hypotheses)
    return all(_truth(r, instance) for r in conditions)


def breaks(scalar: Scalar, instance: Instance) -> bool:
    """Whether the instance is certain to be a counterexample."""
    fails = any(_truth(r, instance) is False for _, r in scalar.conclusions)
    return fails and meets(scalar, instance)


def _truth(r: Relation, instance: Instance) -> bool | None:
    symbols = as_reals(instance)
    try:
        return RELATIONS[r.relation](evaluate(r.lhs, symbols), evaluate(r.rhs, symbols)).truth
    except ArithmeticError:
        return None


def point(scalar: Scalar, shares: Iterable[Fraction], digits: int = 3) -> Instance | None:
    """The instance with these shares of its ranges, if it meets the hypotheses.

    No sample would meet an equation, so each is first solved for a symbol in which it is linear,
    or else, if it is quadratic, along a chord.
    """

    def bounds(name: str, symbols: Mapping[str, Real]) -> tuple[Any, Any]:
        low, high = (None if x is None else evaluate(x, symbols) for x in scalar.bounds[name])
        return low, high

    instance = placed(scalar.ranges, bounds, shares, digits)
    if instance is None:
        return None
    free = [name for name in reversed(instance) if not scalar.ranges[name].integer]
    for equation in (h for h in scalar.hypotheses if h.relation == "="):
        for name in free:
            if (root := _root(equation, as_reals(instance), name)) is not None:
                instance[name] = root
                free.remove(name)
                break
        else:
            instance |= _on_chord(equation, instance, free)
    return instance if meets(scalar, instance) else None


def _root(equation: Relation, symbols: dict[str, Real], name: str) -> Fraction | None:
    def residual(x: Real) -> Real:
        moved = symbols | {name: x}
        return evaluate(equation.lhs, moved) - evaluate(equation.rhs, moved)

    x = symbols[name]
    try:
        root = x - residual(x) / (residual(x + 1) - residual(x))
        return root.fraction() if root.is_rational and (residual(root) == 0).truth else None
    except ArithmeticError:
        return None


def _on_chord(equation: Relation, instance: Instance, free: list[str]) -> dict[str, Fraction]:
    """A line through one rational point of a quadric meets it again in a rational point."""
    base = _small_solution(equation)
    if not base or not base.keys() <= set(free):
        return {}

    def along(t: Fraction) -> dict[str, Fraction]:
        return {name: x + t * (instance[name] - x) for name, x in base.items()}

    ahead, behind = (_residual(equation, along(Fraction(t))) for t in (1, -1))
    if ahead is None or behind is None or ahead == -behind:
        return {}
    return along((behind - ahead) / (behind + ahead))


@remembered
def _small_solution(equation: Any) -> dict[str, int]:
    """A solution in small integers, not all 0; empty if none is found."""
    names = sorted({x.args[0] for x in walk(equation) if x.op == "symbol"})
    for values in islice(product((0, 1, -1, 2, 3), repeat=len(names)), 1, _GRID):
        if _residual(equation, found := dict(zip(names, values))) == 0:
            return found
    return {}


def _residual(equation: Relation, instance: Instance) -> Fraction | None:
    symbols = as_reals(instance)
    try:
        gap = evaluate(equation.lhs, symbols) - evaluate(equation.rhs, symbols)
    except ArithmeticError:
        return None
    return gap.fraction() if gap.is_rational else None


def examples(scalar: Scalar, seed: int, draws: int) -> Iterator[Instance]:
    """The instances among ``draws`` random ones that meet the hypotheses."""
    drawn = (point(scalar, each) for each in islice(shares(len(scalar.ranges), seed), draws))
    return (instance for instance in drawn if instance is not None)
