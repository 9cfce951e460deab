"""Dense linear systems on every number type."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import sub
from typing import Any

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from verify.arithmetic.conversion import like
from verify.arithmetic.dual import Dual, innermost, parts
from verify.arithmetic.errors import InputError, Undecided
from verify.arithmetic.lanes import Lanes, pivot
from verify.arithmetic.number import Number
from verify.arithmetic.real import Evidence, Real, wrap

_SINGULAR = "a matrix is singular at the working precision"


def linear_solve(A: Sequence[Sequence[Number]], b: Sequence[Number]) -> list[Number]:
    """The x with A x = b: exact on rationals, enclosed on balls, rounded on floating numbers.

    Entries may be plain integers. Raises ``Undecided`` where A cannot be told from singular.
    """
    if len(A) != len(b) or any(len(row) != len(b) for row in A):
        raise InputError(f"A must be {len(b)} by {len(b)}, since b has {len(b)} entries")
    entries = [x for row in (*A, b) for x in row]
    kinds = {type(x): x for x in entries}
    if Dual in kinds:
        return _solve_duals(A, b, innermost(entries))
    if Lanes in kinds:
        return _solve_lanes(A, b)
    model = next((x for x in kinds.values() if not isinstance(x, int | Fraction)), None)
    try:
        if Real in kinds or model is None:
            x = _reals(A, b)
            return [a if Real in kinds or Fraction not in kinds else a.fraction() for a in x]
        if hasattr(model, "free_symbols"):
            import sympy

            return list(sympy.Matrix(A).LUsolve(sympy.Matrix(b)))
        if hasattr(model, "context"):
            return _solve_mpmath(entries, len(b), model)
        return _solve_floats(A, b) if isinstance(model, float) else [*_reals(A, b)]
    except ZeroDivisionError:
        raise Undecided(_SINGULAR) from None


def _solve_duals(A: Sequence[Sequence[Number]], b: Sequence[Number], tag: int) -> list[Number]:
    """Differentiating A x = b gives A x′ = b′ − A′ x."""
    rows = [[parts(a, tag) for a in row] for row in A]
    values, slopes = zip(*(parts(entry, tag) for entry in b))
    matrix = [[a for a, _ in row] for row in rows]
    x = linear_solve(matrix, values)
    rest = [db - sum(da * y for (_, da), y in zip(row, x)) for db, row in zip(slopes, rows)]
    return [Dual(y, dy, tag) for y, dy in zip(x, linear_solve(matrix, rest))]


def _solve_lanes(A: Sequence[Sequence[Number]], b: Sequence[Number]) -> list[Number]:
    """Elimination, which passes over each entry that is the integer 0."""
    rows = [
        {k: x for k, x in enumerate((*row, y)) if type(x) is not int or x} for row, y in zip(A, b)
    ]
    n, reduced = len(rows), []
    for k in range(n):
        row = rows.pop(pivot([row.get(k, 0) for row in rows]))
        scale = 1 / Real(row.pop(k, 0))
        reduced.append(row := {j: x * scale for j, x in row.items()})
        for other in rows:
            if (factor := other.pop(k, None)) is not None:
                other |= {j: other.get(j, 0) - factor * x for j, x in row.items()}
    solution: dict[int, Number] = {}
    for k, row in reversed(list(enumerate(reduced))):
        known = row.pop(n, Real(0))
        solution[k] = reduce(sub, [x * solution[j] for j, x in row.items()], known)
    return [solution[k] for k in range(n)]


def _solve_floats(A: Sequence[Sequence[Number]], b: Sequence[Number]) -> list[Number]:
    import numpy as np

    try:
        return np.linalg.solve(np.array(A, float), np.array(b, float)).tolist()
    except np.linalg.LinAlgError:
        raise ZeroDivisionError from None


def _solve_mpmath(entries: list[Number], n: int, model: Any) -> list[Number]:
    # Arb's floating-point LU at the numbers' own precision is many times faster than mpmath's.
    def ball(x: Any) -> arb:
        if isinstance(x, int):
            return arb(x)
        x = x if hasattr(x, "_mpf_") else like(model, x)
        sign, mantissa, exponent, _ = x._mpf_
        return arb((int(-mantissa if sign else mantissa), int(exponent)))

    with ctx.workprec(model.context.prec + 10):
        balls = [ball(x) for x in entries]
        x = arb_mat(n, n, balls[:-n]).solve(arb_mat(n, 1, balls[-n:]), algorithm="approx")
    return [like(model, wrap(entry)) for entry in x.entries()]


def wrapped(values: Sequence[Any], evidence: Evidence) -> tuple[Real, ...]:
    """python-flint's values as ``Real``s. What stayed rational owes nothing to an enclosure."""
    exact = Evidence.EXACT if evidence is Evidence.INTERVAL else evidence
    return tuple([wrap(x, exact if type(x) is fmpq else evidence) for x in values])


def solve_bare(A: Sequence[Sequence[Any]], b: Sequence[Any], evidence: Evidence) -> list[Real]:
    """``linear_solve``, where the entries are integers and python-flint's values."""
    entries = [x for row in A for x in row]
    if arb in map(type, b) or arb in map(type, entries):
        # Arb skips the entries that are multiplied by zero, undefined or not.
        if not all(x.is_finite() for x in (*entries, *b) if type(x) is arb):
            raise Undecided("an entry of a linear system is undefined or unbounded")
        matrix: Any = arb_mat
    else:
        matrix = fmpq_mat
    try:
        solution = matrix(len(b), len(b), entries).solve(matrix(len(b), 1, b))
    except ZeroDivisionError:
        raise Undecided(_SINGULAR) from None
    return [wrap(x, evidence) for x in solution.entries()]


def _reals(A: Sequence[Sequence[Number]], b: Sequence[Number]) -> list[Real]:
    rows = [[x if type(x) is Real else Real(x) for x in row] for row in (*A, b)]
    evidence = max((x.evidence for row in rows for x in row), default=Evidence.EXACT)
    *matrix, right = [[x.value for x in row] for row in rows]
    return solve_bare(matrix, right, evidence)
