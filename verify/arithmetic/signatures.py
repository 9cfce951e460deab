"""For the type checker: a function of a ``Real`` is a ``Real``, and of a formula a formula."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Protocol, overload

from verify.arithmetic.formula import Formula
from verify.arithmetic.number import Number
from verify.arithmetic.real import Real


class Elementary(Protocol):
    """The type of ``exp``, ``log`` and ``sqrt``."""

    @overload
    def __call__(self, x: Formula) -> Formula: ...
    @overload
    def __call__(self, x: Real | int | Fraction) -> Real: ...
    @overload
    def __call__(self, x: Number) -> Number: ...


class Extreme(Protocol):
    """The type of ``maximum`` and ``minimum``."""

    @overload
    def __call__(self, first: Formula, /, *others: Formula | Number) -> Formula: ...
    @overload
    def __call__(self, first: Number, second: Formula, /, *others: Formula | Number) -> Formula: ...
    @overload
    def __call__(self, first: Real, /, *others: Number) -> Real: ...
    @overload
    def __call__(self, first: Number, second: Real, /, *others: Number) -> Real: ...
    @overload
    def __call__(self, terms: Iterable[Real], /) -> Real: ...
    @overload
    def __call__(self, terms: Iterable[Number], /) -> Number: ...
    @overload
    def __call__(self, *terms: Number) -> Number: ...
