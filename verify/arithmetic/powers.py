"""Powers of python-flint's rationals and balls: exact where they can be, and never a guess."""

from contextvars import ContextVar
from typing import Any

from flint import arb, fmpq

from verify.arithmetic.errors import Undecided

EXACT_BITS = 200_000
"""A rational power longer than this is enclosed instead: γ^(2s) with s = 10¹¹ has no exact form
that fits in memory."""

_TIE_DIGITS: ContextVar[int | None] = ContextVar("tie digits", default=None)


class checked_roots:
    """Inside the block, a root of an enclosure that may be negative raises ``Undecided``.

    With ``tie_digits``, an enclosure that reaches below zero by less than so many digits is a tie
    with zero. Outside any block, the root is that of the part which is not negative.
    """

    def __init__(self, tie_digits: int | None) -> None:
        self.digits = tie_digits or 0

    def __enter__(self) -> None:
        self.token = _TIE_DIGITS.set(self.digits)

    def __exit__(self, *_: object) -> None:
        _TIE_DIGITS.reset(self.token)


def power(x: Any, e: Any, estimated: bool = False) -> Any:
    """x to the power e. More digits do not narrow an ``estimated`` x, so its sign is not asked."""
    if type(e) is fmpq and type(x) is fmpq and abs(e.p) * x.height_bits() < EXACT_BITS * e.q:
        if x == 0 and e < 0:
            raise ZeroDivisionError("a negative power of zero")
        if e.q == 1:
            return x ** int(e.p)
        if x >= 0 and e.q < EXACT_BITS:
            root = fmpq(x.p.root(int(e.q)), x.q.root(int(e.q)))
            if root ** int(e.q) == x:
                return root ** int(e.p)
    x, exponent = arb(x), arb(e)
    if not (x.is_finite() and exponent.is_finite()):
        return arb.nan()  # Arb gives 1 for anything to the power 0.
    if not (x.contains(0) and e >= 0):
        return x**exponent
    # Arb takes powers through a logarithm, which has no value on a ball around zero.
    top = x.abs_upper() ** exponent
    if type(e) is fmpq and e.q == 1:
        if e == 0 or e.p % 2:
            return top if e == 0 else top.union(-top)
    elif not estimated and (digits := _TIE_DIGITS.get()) is not None:
        reach = fmpq(1, 10**digits) if digits else 0
        if not x >= -reach:
            raise Undecided(f"cannot tell whether {x.str(3)}, whose root is taken, is negative")
    return top.union(arb(0)).nonnegative_part()
