"""Exact rationals, mpmath numbers and enclosures, and three-valued comparison."""

# ruff: noqa: F401

from verify.arithmetic.conversion import DIGITS, convert, floating, like
from verify.arithmetic.derivatives import derivative, gradient, hessian
from verify.arithmetic.elementary import (
    ceil,
    exp,
    expm1,
    floor,
    log,
    log1p,
    maximum,
    minimum,
    sqrt,
)
from verify.arithmetic.errors import InputError, Undecided
from verify.arithmetic.linear import linear_solve as solve
from verify.arithmetic.number import Number
from verify.arithmetic.powers import checked_roots
from verify.arithmetic.rationals import exact, rational
from verify.arithmetic.real import (
    Comparison,
    Evidence,
    Real,
    chain,
    equal,
    precision,
    working_digits,
)
from verify.arithmetic.tails import binomial_tail
from verify.arithmetic.vectors import (
    Vector,
    dot,
    entropy,
    flat,
    kl,
    logsumexp,
    minus,
    norm,
    plus,
    scaled,
    softmax,
    squared_norm,
    total_variation,
)

R = Real
"""Short for ``Real``, for the constants of a claim: ``R(1, 4)``, ``R("0.72")``."""
