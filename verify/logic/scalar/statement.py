"""What the scalar prover is given: symbols, their ranges, and relations between formulas."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from verify.arithmetic import InputError, Real
from verify.arithmetic.formula import Formula, Relation


@dataclass(frozen=True)
class Range:
    """An interval of reals or integers. A bound is None, a number, or a function of symbols.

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
    low, high = (
        bound if bound is None or callable(bound) else Real(bound)
        for bound in (ge if gt is None else gt, le if lt is None else lt)
    )
    return Range(low, high, gt is not None, lt is not None, integer, tex)


def _applied(bound: Callable[..., Any], symbols: Mapping[str, Any]) -> Any:
    return bound(**{k: symbols[k] for k in inspect.signature(bound).parameters if k in symbols})


@dataclass(frozen=True)
class Scalar:
    """For all symbols within their bounds that meet the hypotheses, the conclusions hold."""

    ranges: Domain
    symbols: dict[str, Formula]
    bounds: dict[str, tuple[Any, Any]]
    hypotheses: list[Relation]
    conclusions: list[tuple[str, Relation]]
