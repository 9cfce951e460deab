"""Dense linear systems on every number type."""

from collections.abc import Sequence
from typing import Any

from flint import arb, arb_mat, ctx, fmpq_mat

from verify.arithmetic.conversion import Number, like
from verify.arithmetic.errors import Undecided
from verify.arithmetic.real import Evidence, Real, wrap


def solve(A: Sequence[Sequence[Number]], b: Sequence[Number]) -> list[Number]:
    """The x with A x = b: exact on rationals, enclosed on balls, rounded on floating numbers.

    Entries may be plain integers. Raises ``Undecided`` where A cannot be told from singular.
    """
    entries = [x for row in (*A, b) for x in row]
    model = next((x for x in entries if not isinstance(x, int)), Real(0))
    try:
        if isinstance(model, float):
            return _solve_floats(A, b)
        if hasattr(model, "free_symbols"):
            import sympy

            return list(sympy.Matrix(A).LUsolve(sympy.Matrix(b)))
        if hasattr(model, "context"):
            return _solve_mpmath(entries, len(b), model)
        return [like(model, x) if type(model) is Real else x.fraction() for x in _reals(entries, b)]
    except ZeroDivisionError:
        raise Undecided("a matrix is singular at the working precision") from None


def _solve_floats(A: Sequence[Sequence[float]], b: Sequence[float]) -> list[float]:
    import numpy as np

    try:
        return np.linalg.solve(np.array(A, float), np.array(b, float)).tolist()
    except np.linalg.LinAlgError:
        raise ZeroDivisionError from None


def _solve_mpmath(entries: list[Number], n: int, model: Number) -> list[Number]:
    # Arb's floating-point LU at the numbers' own precision is many times faster than mpmath's.
    def ball(x: Number) -> arb:
        if isinstance(x, int):
            return arb(x)
        sign, mantissa, exponent, _ = x._mpf_
        return arb((int(-mantissa if sign else mantissa), int(exponent)))

    with ctx.workprec(model.context.prec + 10):
        balls = [ball(x) for x in entries]
        x = arb_mat(n, n, balls[:-n]).solve(arb_mat(n, 1, balls[-n:]), algorithm="approx")
    return [like(model, wrap(entry)) for entry in x.entries()]


def _reals(entries: list[Number], b: Sequence[Number]) -> list[Real]:
    n = len(b)
    reals = [x if type(x) is Real else Real(x) for x in entries]
    values = [x.value for x in reals]
    matrix: Any = fmpq_mat if all(x.is_rational for x in reals) else arb_mat
    solution = matrix(n, n, values[:-n]).solve(matrix(n, 1, values[-n:]))
    evidence = max((x.evidence for x in reals), default=Evidence.EXACT)
    return [wrap(x, evidence) for x in solution.entries()]
