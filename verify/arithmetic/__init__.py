"""Exact rationals, mpmath numbers and enclosures, and three-valued comparison."""

from verify.arithmetic.conversion import DIGITS, Number, convert, floating, like
from verify.arithmetic.elementary import (
    ceil,
    dot,
    exp,
    expm1,
    floor,
    log,
    log1p,
    logsumexp,
    maximum,
    minimum,
    norm,
    softmax,
    sqrt,
)
from verify.arithmetic.errors import InputError, Undecided
from verify.arithmetic.linear import solve
from verify.arithmetic.rationals import rational
from verify.arithmetic.real import (
    Comparison,
    Evidence,
    Real,
    chain,
    equal,
    precision,
    working_digits,
)

R = Real
"""Short for ``Real``, for the constants of a claim: ``R(1, 4)``, ``R("0.72")``."""

__all__ = [
    "DIGITS",
    "Comparison",
    "Evidence",
    "InputError",
    "Number",
    "R",
    "Real",
    "Undecided",
    "ceil",
    "chain",
    "convert",
    "dot",
    "equal",
    "exp",
    "expm1",
    "floating",
    "floor",
    "like",
    "log",
    "log1p",
    "logsumexp",
    "maximum",
    "minimum",
    "norm",
    "precision",
    "rational",
    "softmax",
    "solve",
    "sqrt",
    "working_digits",
]
