"""Dense linear systems on every number type."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import arb, arb_mat, ctx, fmpq_mat

from verify.arithmetic.conversion import Number, like
from verify.arithmetic.dual import Dual, innermost, parts
from verify.arithmetic.errors import InputError, Undecided
from verify.arithmetic.real import Evidence, Real, wrap


def solve(A: Sequence[Sequence[Number]], b: Sequence[Number]) -> list[Number]:
    """The x with A x = b: exact on rationals, enclosed on balls, rounded on floating numbers.

    Entries may be plain integers. Raises ``Undecided`` where A cannot be told from singular.
    """
    if len(A) != len(b) or any(len(row) != len(b) for row in A):
        raise InputError(f"A must be {len(b)} by {len(b)}, since b has {len(b)} entries")
    entries = [x for row in (*A, b) for x in row]
    kinds = {type(x): x for x in entries}
    if Dual in kinds:
        return _solve_duals(A, b, innermost(entries))
    model = next((x for x in kinds.values() if not isinstance(x, int | Fraction)), None)
    try:
        if Real in kinds or model is None:
            x = _reals(entries, b)
            return x if Real in kinds or Fraction not in kinds else [a.fraction() for a in x]
        if hasattr(model, "free_symbols"):
            import sympy

            return list(sympy.Matrix(A).LUsolve(sympy.Matrix(b)))
        if hasattr(model, "context"):
            return _solve_mpmath(entries, len(b), model)
        return _solve_floats(A, b) if isinstance(model, float) else [*_reals(entries, b)]
    except ZeroDivisionError:
        raise Undecided("a matrix is singular at the working precision") from None


def _solve_duals(A: Sequence[Sequence[Number]], b: Sequence[Number], tag: int) -> list[Number]:
    """Differentiating A x = b gives A x′ = b′ − A′ x."""
    rows = [[parts(a, tag) for a in row] for row in A]
    values, slopes = zip(*(parts(entry, tag) for entry in b))
    matrix = [[a for a, _ in row] for row in rows]
    x = solve(matrix, values)
    rest = [db - sum(da * y for (_, da), y in zip(row, x)) for db, row in zip(slopes, rows)]
    return [Dual(y, dy, tag) for y, dy in zip(x, solve(matrix, rest))]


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
        sign, mantissa, exponent, _ = (x if hasattr(x, "_mpf_") else like(model, x))._mpf_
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
