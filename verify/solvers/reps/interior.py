"""The minimiser of the Tsallis dual, by a primal-dual interior-point method.

The dual has a kink wherever a mass reaches zero, and a Newton method can zigzag across one without
end. This method stays clear of them. It keeps λ > 0 and a slack s > 0, and takes Newton steps on

    Eλ = (1 − γ)μ,      A^v + s = ∇F(λ),      λ s = κ,

while κ falls to 0, where these are (45) and (46).

Numbers are the midpoints of Arb balls. Nothing here is certified.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from flint import arb, arb_mat

from verify.arithmetic import Real, Undecided, working_digits
from verify.arithmetic.real import wrap
from verify.mdp import MDP
from verify.solvers.reps.objectives import columns, flat
from verify.solvers.reps.regularisers import Tsallis, Vector

_STEPS_PER_DIGIT = 8
_SMALL = 40
"""Up to this many states, an LU factorisation at full precision costs little."""
_FLOAT_CONDITION = 1e11
_REFINEMENTS = 3

_Sparse: TypeAlias = list[dict[int, arb]]
"""A matrix, as the nonzero entries of each row."""


@dataclass(frozen=True)
class _Point:
    """A point, or a direction."""

    lam: list[arb]
    slack: list[arb]
    v: list[arb]

    def moved(self, length: arb, d: _Point) -> _Point:
        parts = zip((self.lam, self.slack, self.v), (d.lam, d.slack, d.v))
        return _Point(*(_mid(x + length * dx for x, dx in zip(*part)) for part in parts))

    def room(self, d: _Point) -> arb:
        """The longest step along d, up to 2, that keeps λ and s from turning negative."""
        pairs = zip(self.lam + self.slack, d.lam + d.slack)
        return min([arb(2), *_mid(-x / dx for x, dx in pairs if dx < 0)])

    @property
    def products(self) -> list[arb]:
        return _mid(x * s for x, s in zip(self.lam, self.slack))


def interior_minimiser(M: MDP, F: Tsallis, tolerance: Real) -> list[Real]:
    """A v whose flows balance to within ``tolerance``. Every state of M must be reachable."""
    system = _System(M, F)
    point = system.start
    scale = point.slack[0]
    for _ in range(_STEPS_PER_DIGIT * working_digits()):
        kappa = (sum(point.products, arb(0)) / len(point.lam)).mid()
        progress = (kappa / scale).sqrt().mid()
        if progress < 1e-5 and system.imbalance(point.v) <= tolerance.ball:
            return [wrap(x) for x in point.v]
        bold, centring = system.directions(point)
        # Mehrotra's rule: the longer the step toward κ = 0, the lower the κ that is aimed at.
        blocked = 1 - min(point.room(bold), arb(1))
        share = max((blocked * blocked).mid(), min(progress, arb(0.01)))
        d = bold.moved(share * kappa, centring)
        point = point.moved(min(arb(1), (point.room(d) * (1 - min(share, arb(0.1)))).mid()), d)
    raise Undecided("the interior-point method for the Tsallis dual did not converge")


class _System:
    """The three equations."""

    def __init__(self, M: MDP, F: Tsallis) -> None:
        self.F, self.q, self.r = F, flat(M.q), _mid(Real(x).ball for x in flat(M.r))
        self.source = _mid(Real((1 - M.gamma) * m).ball for m in M.mu)
        self.transposed = [{t: Real(e).ball for t, e in x.items()} for x in columns(M)]
        self.E: _Sparse = [{} for _ in range(M.S)]
        for i, column in enumerate(self.transposed):
            for t, e in column.items():
                self.E[t][i] = e
        # The start lies beyond every solution: λ* ≤ 1, and this slack is of the size of v*.
        ones = [arb(1)] * len(M.pairs)
        largest = max(map(abs, self.r)) + max(self._apply(F.slope, ones))
        slack = (2 * largest / Real(1 - M.gamma).ball).mid()
        self.start = _Point(ones, [slack] * len(ones), [arb(0)] * M.S)

    def imbalance(self, v: list[arb]) -> arb:
        """‖gradient‖∞ at v."""
        return max(map(abs, self._residual(self._apply(self.F.mass, self._advantage(v)))))

    def directions(self, p: _Point) -> tuple[_Point, _Point]:
        """Newton's step toward κ = 0, and what each unit of κ adds to it."""
        curvature = self._apply(self.F.curvature, p.lam)
        W = _mid(1 / (1 / c + s / x) for c, s, x in zip(curvature, p.slack, p.lam))
        hessian: _Sparse = [{} for _ in p.v]
        for w, column in zip(W, self.transposed):
            for t, e in column.items():
                for s, f in column.items():
                    hessian[t][s] = hessian[t].get(s, 0) + w * e * f
        solve = _solver(hessian)

        def direction(push: list[arb], residual: list[arb], change: list[arb]) -> _Point:
            pushed = _times(self.E, [w * x for w, x in zip(W, push)])
            dv = solve([x - y for x, y in zip(pushed, residual)])
            dlam = _mid(w * (x - y) for w, x, y in zip(W, push, _times(self.transposed, dv)))
            dslack = _mid((c - s * dx) / x for c, s, dx, x in zip(change, p.slack, dlam, p.lam))
            return _Point(dlam, dslack, dv)

        gain = [A - g for A, g in zip(self._advantage(p.v), self._apply(self.F.slope, p.lam))]
        return (
            direction(gain, self._residual(p.lam), [-x for x in p.products]),
            direction([1 / x for x in p.lam], [arb(0)] * len(p.v), [arb(1)] * len(p.lam)),
        )

    def _apply(self, method: Callable[[Vector, Vector], Vector], x: list[arb]) -> list[arb]:
        return _mid(Real(y).ball for y in method([wrap(entry) for entry in x], self.q))

    def _advantage(self, v: list[arb]) -> list[arb]:
        return _mid(r - x for r, x in zip(self.r, _times(self.transposed, v)))

    def _residual(self, lam: list[arb]) -> list[arb]:
        return _mid(b - x for b, x in zip(self.source, _times(self.E, lam)))


def _solver(A: _Sparse) -> Callable[[list[arb]], list[arb]]:
    """b ↦ A⁻¹b for a positive definite A. A large one is inverted in float64 if that will do."""
    import numpy as np

    n = len(A)
    if n > _SMALL:
        scale = _mid(1 / row[t].sqrt() for t, row in enumerate(A))
        rough = np.zeros((n, n))
        for t, row in enumerate(A):
            rough[t, list(row)] = [float(scale[t] * e * scale[s]) for s, e in row.items()]

        def refined(b: list[arb]) -> list[arb]:
            x = [arb(0)] * n
            for _ in range(_REFINEMENTS):
                left = _mid(c * (y - z) for c, y, z in zip(scale, b, _times(A, x)))
                size = max(map(abs, left))
                if size.is_zero():
                    break
                step = (inverse @ [float(y / size) for y in left]).tolist()
                x = _mid(y + size * c * z for y, c, z in zip(x, scale, step))
            return x

        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            inverse = np.linalg.inv(rough)
            if np.abs(inverse).sum(axis=1).max() < _FLOAT_CONDITION:
                return refined
    matrix = arb_mat([[row.get(s, 0) for s in range(n)] for row in A])
    return lambda b: matrix.solve(arb_mat(n, 1, b), algorithm="approx").entries()


def _times(A: _Sparse, x: list[arb]) -> list[arb]:
    return [sum([e * x[i] for i, e in row.items()], arb(0)) for row in A]


def _mid(x: Iterable[arb]) -> list[arb]:
    return [entry.mid() for entry in x]
