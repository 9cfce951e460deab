"""Vectors, divergences and tails."""

from __future__ import annotations

import math
from contextlib import nullcontext
from typing import Any

from verify.arithmetic.standalone import R, ceil, dot, exp, floor, log, maximum


def precision(_: int) -> Any:
    """The script has one precision throughout."""
    return nullcontext()


def binomial_tail(n: Any, p: R, k: Any) -> R:
    """P(X >= k), for X successes in n trials."""
    n, p = floor(n), R(p)
    counts = range(max(ceil(k), 0), n + 1)
    return R(sum(math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in counts))


def expm1(x: R) -> R:
    return exp(x) - 1


def log1p(x: R) -> R:
    return log(1 + x)


def flat(x: Any) -> list[R]:
    """The entries of a vector or a table."""
    return [e for row in x for e in flat(row)] if hasattr(x, "__iter__") else [R(x)]


def plus(*terms: Any) -> Any:
    return [plus(*x) for x in zip(*terms)] if hasattr(terms[0], "__iter__") else sum(terms)


def scaled(c: Any, x: Any) -> Any:
    return [scaled(c, a) for a in x] if hasattr(x, "__iter__") else c * x


def minus(x: Any, y: Any) -> Any:
    return plus(x, scaled(-1, y))


def norm(x: Any, p: Any = 2) -> R:
    if str(p) in ("inf", "∞"):
        return maximum(map(abs, flat(x)))
    return R(sum(a * a if p == 2 else abs(a) ** p for a in flat(x))) ** R(1, p)


def squared_norm(x: Any, p: Any = 2) -> R:
    return dot(x, x) if p == 2 else norm(x, p) ** 2


def logsumexp(x: Any) -> R:
    return log(sum(exp(a) for a in flat(x)))


def entropy(p: Any) -> R:
    return -R(sum(a * log(a) for a in flat(p) if a))


def kl(p: Any, q: Any) -> R:
    return R(sum(a * log(a / b) for a, b in zip(flat(p), flat(q), strict=True) if a))


def total_variation(p: Any, q: Any) -> R:
    return R(sum(abs(a - b) for a, b in zip(flat(p), flat(q), strict=True))) / 2
