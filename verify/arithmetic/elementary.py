"""Elementary functions on every number type. On a ``Real`` they stay exact where they can."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from verify.arithmetic.conversion import Number
from verify.arithmetic.errors import Undecided
from verify.arithmetic.formula import TRACING, Formula
from verify.arithmetic.real import Evidence, Real, wrap


def _traced(*terms: Any) -> bool:
    """Whether the answer is to be a formula."""
    return TRACING.get() or any(isinstance(x, Formula) for x in terms)


def _function(
    name: str, at: int, value: int, symbolic: Callable[[Any, Any], Any]
) -> Callable[[Number], Number]:
    """The function called ``name``, whose one rational point is (at, value)."""

    def function(x: Number) -> Number:
        if isinstance(x, float):
            return getattr(math, name)(x)
        if _traced(x):
            return Formula(name, x)
        if isinstance(x, Real | int | Fraction):
            x = Real(x)
            if x.is_rational and x.value == at:
                return Real(value)
            return wrap(getattr(x.ball, name)(), max(x.evidence, Evidence.INTERVAL))
        if hasattr(x, "context"):
            return getattr(x.context, name)(x)
        import sympy

        return symbolic(sympy, x)

    function.__name__ = name
    return function


exp = _function("exp", 0, 1, lambda sympy, x: sympy.exp(x))
expm1 = _function("expm1", 0, 0, lambda sympy, x: sympy.exp(x) - 1)
log = _function("log", 1, 0, lambda sympy, x: sympy.log(x))
log1p = _function("log1p", 0, 0, lambda sympy, x: sympy.log(1 + x))


def sqrt(x: Number) -> Number:
    """The square root of a number that is known not to be negative."""
    return (Real(x) if isinstance(x, int | Fraction) else x) ** Fraction(1, 2)


def _items(terms: tuple[Any, ...]) -> list[Any]:
    """The numbers, given one by one or as one iterable."""
    several = (
        len(terms) == 1 and not isinstance(terms[0], Formula) and hasattr(terms[0], "__iter__")
    )
    return list(terms[0] if several else terms)


def maximum(*terms: Any) -> Number:
    """Like ``max``, but it encloses the answer where enclosures overlap."""
    items = _items(terms)
    if _traced(*items):
        return Formula("max", *items)
    if any(hasattr(x, "free_symbols") for x in items):
        import sympy

        return sympy.Max(*items)
    if not any(type(x) is Real for x in items):
        return max(items)
    return reduce(_larger, map(Real, items))


def _larger(a: Real, b: Real) -> Real:
    evidence = max(a.evidence, b.evidence)
    for x, y in (a, b), (b, a):
        if x.value >= y.value:
            # An enclosed loser takes nothing from an exact winner; an estimated one does.
            return x if evidence <= Evidence.INTERVAL else wrap(x.value, evidence)
    return wrap(a.ball.max(b.ball), evidence)


def minimum(*terms: Any) -> Number:
    """Like ``min``, but it encloses the answer where enclosures overlap."""
    items = _items(terms)
    if _traced(*items):
        return Formula("min", *items)
    if any(hasattr(x, "free_symbols") for x in items):
        import sympy

        return sympy.Min(*items)
    return -maximum([-x for x in items])


def ceil(x: Number) -> int:
    """The least integer that is at least ``x``."""
    return _rounded("ceil", x)


def floor(x: Number) -> int:
    """The greatest integer that is at most ``x``."""
    return _rounded("floor", x)


def _rounded(name: str, x: Number) -> Any:
    if _traced(x):
        return Formula(name, x)
    if isinstance(x, float):
        return getattr(math, name)(x)
    x = Real(x)
    answer = getattr(x.value, name)()
    if not x.is_rational and (answer := answer.unique_fmpz()) is None:
        raise Undecided(f"cannot tell {name}({x})")
    return int(answer)


def dot(x: Iterable[Number], y: Iterable[Number]) -> Number:
    """⟨x, y⟩."""
    return sum(a * b for a, b in zip(x, y, strict=True))


def norm(x: Iterable[Number], p: float) -> Number:
    """The ℓp norm, for p = 1, 2 or ``math.inf``."""
    if p == 2:
        return sqrt(sum(a * a for a in x))
    return sum(abs(a) for a in x) if p == 1 else maximum(abs(a) for a in x)


def _shift(x: Sequence[Number]) -> Number:
    """Any constant may be taken from the exponents; one near the largest prevents overflow."""
    if _traced(*x) or hasattr(x[0], "free_symbols"):
        return 0
    top = maximum(x)
    return top.upper if type(top) is Real else top


def softmax(x: Sequence[Number]) -> tuple[Number, ...]:
    """exp(x) / Σ exp(x)."""
    shift = _shift(x)
    weights = [exp(a - shift) for a in x]
    total = sum(weights)
    return tuple(w / total for w in weights)


def logsumexp(x: Sequence[Number]) -> Number:
    """log Σ exp(x)."""
    shift = _shift(x)
    return shift + log(sum(exp(a - shift) for a in x))
