"""The flow constraints Eλ = (1 − γ)μ, and the linear algebra of a Newton step under them.

Numbers are the midpoints of Arb balls, whose exponents have no limit: a state that is visited with
frequency exp(−10²⁴) is balanced as accurately as any other. Nothing here is certified.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeAlias

from flint import arb, arb_mat

from verify.arithmetic import Number, Real
from verify.mdp import MDP
from verify.solvers.reps.objectives import columns, flat, tabulated

Balls: TypeAlias = list[arb]

FLOAT_FLOOR = 1e-200
_FLOAT_CONDITION = 1e11
"""Up to this condition number a float64 solve still gains several digits."""


class Flows:
    """E is kept by its sparse columns, and again in float64."""

    def __init__(self, M: MDP) -> None:
        import numpy as np

        self.M, self.horizon = M, Real(1 - M.gamma).ball.mid()
        self.r, self.source = balls(flat(M.r)), balls((1 - M.gamma) * m for m in M.mu)
        self.columns = [list(zip(x, balls(x.values()))) for x in columns(M)]
        self._E = np.zeros((M.S, len(M.pairs)))
        for i, column in enumerate(self.columns):
            self._E[[t for t, _ in column], i] = [float(e) for _, e in column]

    def advantage(self, r: Balls, v: Balls) -> Balls:
        """r − Eᵀv."""
        return mid(x - sum([e * v[t] for t, e in column]) for x, column in zip(r, self.columns))

    def residual(self, b: Balls, lam: Balls) -> Balls:
        """b − Eλ."""
        left = list(b)
        for mass, column in zip(lam, self.columns):
            for t, e in column:
                left[t] -= e * mass
        return mid(left)

    def outflow(self, lam: Balls) -> Balls:
        """The sum over each state's actions."""
        return [sum(row, arb(0)) for row in tabulated(self.M, lam)]

    def solver(self, W: Balls, rounds: int) -> Callable[[Balls], Balls]:
        """b ↦ (E diag(W) Eᵀ)⁻¹ b, by so many ``rounds`` of refinement in float64. With none, or
        if it is ill conditioned with each row scaled to its state's flow, at full precision."""
        import numpy as np

        S, flow = self.M.S, self.outflow(W)

        def refined(b: Balls) -> Balls:
            x, left = [arb(0)] * S, b
            for k in range(rounds):
                if k:
                    fall = self.advantage([arb(0)] * len(W), x)
                    left = self.residual(b, [-w * y for w, y in zip(W, fall)])
                right = mid(y / z for y, z in zip(left, flow))
                if (size := max(map(abs, right))) > 0:
                    x = moved(x, size, (inverse @ [float(y / size) for y in right]).tolist())
            return x

        if rounds:
            with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
                inverse = np.linalg.inv(scaled := self._shares(W, flow) @ self._E.T)
                if np.abs(inverse).max() * max(1, np.abs(scaled).max()) * S < _FLOAT_CONDITION:
                    return refined
        hessian = [[arb(0)] * S for _ in range(S)]
        for weight, column in zip(W, self.columns):
            for t, e in column:
                row, share = hessian[t], e * weight / flow[t]
                for s, f in column:
                    row[s] += share * f
        A = arb_mat(hessian)
        return lambda b: A.solve(
            arb_mat(S, 1, [x / y for x, y in zip(b, flow)]), algorithm="approx"
        ).entries()

    def _shares(self, W: Balls, flow: Balls) -> Any:
        """E diag(W), with each row over its state's flow. The flows themselves may underflow."""
        import numpy as np

        rounded = np.array(flow, float)
        if rounded.min() > FLOAT_FLOOR:
            return self._E * np.array(W, float) / rounded[:, None]
        shares = np.zeros(self._E.shape)
        for i, (weight, column) in enumerate(zip(W, self.columns)):
            for t, e in column:
                shares[t, i] = float(e * weight / flow[t])
        return shares


def mid(x: Iterable[arb]) -> Balls:
    return [entry.mid() for entry in x]


def balls(x: Iterable[Number]) -> Balls:
    return [Real(entry).ball.mid() for entry in x]


def moved(x: Balls, length: arb | int, direction: Balls) -> Balls:
    return [(a + length * d).mid() for a, d in zip(x, direction)]
