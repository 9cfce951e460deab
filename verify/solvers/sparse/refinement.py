"""Iterative refinement for (I − γP) x = b, on vectors of integers."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

Integers: TypeAlias = Any
"""A numpy array of Python integers."""

_DENSE = 200
_DIRECT = 2000
_FLOAT_BITS = 60


def rough_solver(P: Any, gamma: float) -> Callable[[Any], Any]:
    """b ↦ (I − γP)⁻¹ b in float64. It gives NaN where the matrix is singular in float64."""
    S = P.shape[0]
    if S <= _DENSE:
        try:
            return np.linalg.inv(np.eye(S) - gamma * P.toarray()).__matmul__
        except np.linalg.LinAlgError:
            return _failed
    matrix = sparse.csc_array(sparse.identity(S) - gamma * P)
    if S > _DIRECT:
        # A large chain that mixes fast fills its LU factors in, and is easy for a Krylov method.
        # One that mixes slowly has the structure that keeps them sparse.
        def krylov(b: Any) -> Any:
            return linalg.gmres(matrix, b, rtol=1e-7, restart=50, maxiter=4)

        if krylov(np.cos(np.arange(S)))[1] == 0:
            return lambda b: krylov(b)[0]
    try:
        return linalg.splu(matrix).solve
    except RuntimeError:
        return _failed


def _failed(b: Any) -> Any:
    return np.full(len(b), np.nan)


def refine(
    residual: Callable[[Integers], Integers],
    rough: Callable[[Any], Any],
    x: Integers,
    tolerance: int,
) -> tuple[Integers, int]:
    """Improve x until ‖residual(x)‖∞ ≤ tolerance, or it stops falling. Gives x and that norm."""
    r = residual(x)
    size = largest(r)
    best, stalls = (x, size), 0
    while size > tolerance and stalls < 3:
        shift = max(0, size.bit_length() - _FLOAT_BITS)
        with np.errstate(all="ignore"):
            step = rough((r >> shift).astype(float))
        if not np.isfinite(step).all():
            break
        x = x + (np.array([int(entry) for entry in step.tolist()], object) << shift)
        r = residual(x)
        size = largest(r)
        best, stalls = ((x, size), 0) if 4 * size <= best[1] else (best, stalls + 1)
    return (x, size) if size <= best[1] else best


def largest(x: Integers) -> int:
    """‖x‖∞."""
    return max(x.max(), -x.min())
