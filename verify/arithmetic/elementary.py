"""Elementary functions on every number type. On a ``Real`` they stay exact where they can."""

import math
import numbers
from collections.abc import Callable
from fractions import Fraction
from operator import ge, le
from typing import Any

from flint import arb, fmpq

from verify.arithmetic.errors import InputError, Undecided
from verify.arithmetic.formula import TRACING, Formula
from verify.arithmetic.number import Lifted, Number
from verify.arithmetic.rationals import Rounded, is_float
from verify.arithmetic.real import Evidence, Real, wrap
from verify.arithmetic.signatures import Elementary, Extreme

_EXACT_KINDS = {Real, int, Fraction}


def traced(*terms: Any) -> bool:
    """Whether a function of these terms is to give a formula."""
    return TRACING.get() or Formula in map(type, terms)


def _elementary(function: Callable[..., Any]) -> Elementary:
    return function


def _extremal(function: Callable[..., Any]) -> Extreme:
    return function


def _symbolic(x: object) -> bool:
    return hasattr(x, "free_symbols")


def _function(
    name: str, meaning: str, at: int, value: int, symbolic: Callable[[Any, Any], Any]
) -> Elementary:
    """The function called ``name``, whose one rational point is (at, value)."""
    on_balls = getattr(arb, name)

    def function(x: Any) -> Any:
        if type(x) is Real and not TRACING.get():
            if type(x.value) is fmpq and x.value == at:
                return Real(value)
            return wrap(on_balls(arb(x.value)), x.evidence or Evidence.INTERVAL)
        if isinstance(x, float):
            return Rounded(getattr(math, name)(x))
        if isinstance(x, Lifted):
            return x.apply(name)
        if traced(x):
            return Formula(name, x)
        if isinstance(x, numbers.Rational) and not _symbolic(x):
            return function(Real(x))
        if hasattr(x, "context"):
            return getattr(x.context, name)(x)
        if is_float(x):
            return function(float(x))
        if not _symbolic(x):
            raise InputError(f"{name} takes one number, not a {type(x).__name__}")
        import sympy

        return symbolic(sympy, x)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = meaning
    return function


exp = _function("exp", "e to the power x.", 0, 1, lambda sympy, x: sympy.exp(x))
expm1 = _function("expm1", "exp(x) − 1, accurate near 0.", 0, 0, lambda sympy, x: sympy.exp(x) - 1)
log = _function("log", "The natural logarithm.", 1, 0, lambda sympy, x: sympy.log(x))
log1p = _function("log1p", "log(1 + x), accurate near 0.", 0, 0, lambda sympy, x: sympy.log(1 + x))


@_elementary
def sqrt(x: Any) -> Any:
    """The square root. That of a negative number is undefined."""
    if is_float(x):
        return Rounded(math.sqrt(x))
    if hasattr(x, "context") and x < 0:
        return x.context.nan
    exact = isinstance(x, numbers.Rational) and not _symbolic(x)
    return (Real(x) if exact else x) ** Fraction(1, 2)


def nested(x: object) -> bool:
    """Whether ``x`` holds numbers, and is not itself one."""
    return hasattr(x, "__iter__") and not isinstance(x, Formula | str) and getattr(x, "ndim", 1) > 0


def _items(terms: tuple[Any, ...]) -> list[Any]:
    """The numbers, given one by one or as one iterable."""
    items = list(terms[0] if len(terms) == 1 and nested(terms[0]) else terms)
    if not items:
        raise InputError("a maximum or a minimum needs at least one number")
    return items


@_extremal
def maximum(*terms: Any) -> Any:
    """Like ``max``, but it encloses the answer where enclosures overlap."""
    return _extreme("max", _items(terms))


@_extremal
def minimum(*terms: Any) -> Any:
    """Like ``min``, but it encloses the answer where enclosures overlap."""
    return _extreme("min", _items(terms))


def _extreme(name: str, items: list[Any]) -> Any:
    kinds = {type(x): x for x in items}
    if kinds.keys() <= _EXACT_KINDS and Real in kinds and not TRACING.get():
        return _extreme_real(name, items)
    lifted = next((x for x in kinds.values() if isinstance(x, Lifted)), None)
    if lifted is None and traced(*kinds.values()):
        return Formula(name, *items)
    if any(map(_symbolic, kinds.values())):
        import sympy

        return (sympy.Max if name == "max" else sympy.Min)(*items)
    if lifted is not None:
        return lifted.largest(items) if name == "max" else -lifted.largest([-x for x in items])
    if Real in kinds:
        return _extreme_real(name, items)
    undefined = [x for x in items if x != x]
    best = undefined[0] if undefined else (max if name == "max" else min)(items)
    # An integer that beat a rounded float is no more certain than the float.
    return Rounded(best) if not is_float(best) and any(map(is_float, kinds.values())) else best


def _extreme_real(name: str, items: list[Any]) -> Real:
    best, *others = [x if type(x) is Real else Real(x) for x in items]
    beats, evidence = ge if name == "max" else le, best.evidence
    for x in others:
        evidence = x.evidence if x.evidence > evidence else evidence
        if beats(best.value, x.value):
            continue
        if beats(x.value, best.value):
            best = x
            continue
        a, b = (best, x) if name == "max" else (-best, -x)
        both = wrap(a.ball.max(b.ball), max(a.evidence, b.evidence))
        both = both.nonnegative() if a.value >= 0 or b.value >= 0 else both
        best = both if name == "max" else -both
    # An enclosed loser takes nothing from an exact winner; an estimated one does.
    return best if evidence <= Evidence.INTERVAL else wrap(best.value, evidence)


def ceil(x: Number | Formula) -> int:
    """The least integer that is at least ``x``."""
    return _rounded("ceil", x)


def floor(x: Number | Formula) -> int:
    """The greatest integer that is at most ``x``."""
    return _rounded("floor", x)


def _rounded(name: str, x: Number | Formula) -> Any:
    if isinstance(x, Lifted):
        return x.apply(name)
    if traced(x):
        return Formula(name, x)
    x = Real(x)
    answer = getattr(x.value, name)()
    if not x.is_rational and (answer := answer.unique_fmpz()) is None:
        raise Undecided(f"cannot tell {name}({x})")
    return int(answer)
