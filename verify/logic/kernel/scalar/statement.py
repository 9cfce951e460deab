"""What the scalar prover is given: symbols, their ranges, and relations between formulas."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeAlias

from verify.arithmetic import InputError, Real
from verify.arithmetic.formula import Formula, Proposition, Relation
from verify.arithmetic.rationals import is_float
from verify.logic.kernel.terms import build, variable


@dataclass(frozen=True)
class Range:
    """An interval of reals or integers. A bound is None, a term, or a function of symbols.

    A parameter of such a function that has a default is passed only if the step needs it anyway.
    """

    low: Any
    high: Any
    open_low: bool
    open_high: bool
    integer: bool
    tex: str

    def bounds(self, symbols: Mapping[str, Any]) -> tuple[Any, Any]:
        low, high = (_applied(b, symbols) if callable(b) else b for b in (self.low, self.high))
        return low, high

    def conditions(self, x: Any, symbols: Mapping[str, Any]) -> Iterator[Any]:
        """The comparisons that put ``x`` in this range."""
        low, high = self.bounds(symbols)
        if low is not None:
            yield x > low if self.open_low else x >= low
        if high is not None:
            yield x < high if self.open_high else x <= high

    @property
    def functions(self) -> list[Callable[..., Any]]:
        return [bound for bound in (self.low, self.high) if callable(bound)]


Domain: TypeAlias = Mapping[str, Range]
Instance: TypeAlias = Mapping[str, Any]
"""An ``int`` for each integer symbol, and a ``Fraction`` for each real one."""


def reals(
    *, gt: Any = None, ge: Any = None, lt: Any = None, le: Any = None, tex: str = ""
) -> Range:
    """The reals that are > ``gt`` or ≥ ``ge``, and < ``lt`` or ≤ ``le``. ``tex`` is the name."""
    return _range(gt, ge, lt, le, False, tex)


def integers(
    *, gt: Any = None, ge: Any = None, lt: Any = None, le: Any = None, tex: str = ""
) -> Range:
    """Like ``reals``, for integers."""
    return _range(gt, ge, lt, le, True, tex)


def _range(gt: Any, ge: Any, lt: Any, le: Any, integer: bool, tex: str) -> Range:
    if (gt is not None and ge is not None) or (lt is not None and le is not None):
        raise InputError("a range takes one bound on each side; make the other a hypothesis")
    low, high = _bound(ge if gt is None else gt), _bound(le if lt is None else lt)
    return Range(low, high, gt is not None, lt is not None, integer, tex)


def _bound(given: Any) -> Any:
    """A float is read when it is used, so a rounded one stops its own step and no other."""
    if is_float(given):
        return lambda: given
    return given if given is None or callable(given) else Real(given)


def _applied(bound: Callable[..., Any], symbols: Mapping[str, Any]) -> Any:
    value = bound(**{k: symbols[k] for k in _parameters(bound) if k in symbols})
    if value is None:
        raise InputError("a function that bounds a range returned None")
    return value if isinstance(value, Formula) else Real(value)


@cache
def _parameters(bound: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(bound).parameters)


@dataclass(frozen=True)
class Scalar:
    """For all symbols within their ranges that meet the hypotheses, the conclusions hold.

    The bounds of a symbol mention only the symbols before it in ``ranges``.
    """

    ranges: Domain
    hypotheses: list[Relation]
    conclusions: list[Relation]

    @cached_property
    def symbols(self) -> dict[str, Formula]:
        sorts: Any = "real", "integer"
        return {name: variable(name, x.tex, sorts[x.integer]) for name, x in self.ranges.items()}

    @cached_property
    def conditions(self) -> list[Relation]:
        """What the ranges say, and then the hypotheses."""
        limits = (x.conditions(self.symbols[name], {}) for name, x in self.ranges.items())
        return [*(limit for each in limits for limit in each), *self.hypotheses]

    @cached_property
    def formula(self) -> Proposition:
        return build("implies", build("and", *self.conditions), build("and", *self.conclusions))
