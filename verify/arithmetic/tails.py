"""Tails of the binomial distribution, for statements that hold "with probability 1 − δ"."""

import math
from fractions import Fraction

from flint import arb, ctx

from verify.arithmetic.conversion import like
from verify.arithmetic.elementary import ceil
from verify.arithmetic.errors import InputError
from verify.arithmetic.number import Number
from verify.arithmetic.rationals import Rounded, rational, whole
from verify.arithmetic.real import Evidence, Real, precision, wrap

EXACT_TRIALS = 500
MAX_TRIALS = 10**9


def binomial_tail(n: Number, p: Number, k: Number) -> Number:
    """P(X ≥ k), where X counts the successes in n ≤ 10⁹ independent trials of probability p.

    It is exact for a rational p and up to 500 trials, and enclosed otherwise. ``k`` need not be
    whole. For the other tail, P(X ≤ k) is ``binomial_tail(n, 1 - p, n - k)``.
    """
    if (n := whole(n, "n")) > MAX_TRIALS:
        raise InputError(f"{n:,} trials are past the limit of {MAX_TRIALS:,}")
    first = min(max(ceil(k), 0), n + 1)
    if isinstance(p, float) or hasattr(p, "_mpf_"):
        with precision(p.context.dps + 30 if hasattr(p, "context") else 45):
            tail = binomial_tail(n, rational(p), first)
        return Rounded(tail) if isinstance(p, float) else like(p, tail)
    p = Real(p) if isinstance(p, int | Fraction) else p
    if type(p) is Real:
        if p < 0 or p > 1:
            raise InputError(f"p is {p}, but a probability lies in [0, 1]")
        if first in (0, n + 1) or p == 0 or p == 1:
            return Real(int(first == 0 or (first <= n and bool(p == 1))))
        if n > EXACT_TRIALS:
            return wrap(_enclosed(n, p.ball, first), max(p.evidence, Evidence.INTERVAL))
    return sum((math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(first, n + 1)), 0 * p)


def _enclosed(n: int, p: arb, k: int) -> arb:
    """Sum from k away from the mean, until a geometric series bounds what is left."""
    upper = k > n * float(p)
    p, q, k = (p, 1 - p, k) if upper else (1 - p, p, n - k + 1)
    term = total = arb.bin_uiui(n, k) * p**k * q ** (n - k)
    odds, negligible = p / q, arb(2) ** -ctx.prec
    for j in range(k, n):
        ratio = odds * (n - j) / (j + 1)
        if ratio < 1 and (rest := term * ratio / (1 - ratio)) < total.abs_upper() * negligible:
            total += rest.union(arb(0))
            break
        term *= ratio
        total += term
    return total if upper else 1 - total
