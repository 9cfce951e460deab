"""The minimiser of the Tsallis dual, by a primal-dual interior-point method.

The dual has a kink wherever a mass reaches zero, and a Newton method can zigzag across one without
end. This method stays clear of them. It keeps λ > 0 and a slack s > 0, and takes Newton steps on

    Eλ = (1 − γ)μ,      A^v + s = ∇F(λ),      λ s = κ,

while κ falls to 0, where these are (45) and (46).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb

from verify.arithmetic import Real, Undecided, working_digits
from verify.arithmetic.real import wrap
from verify.mdp import MDP
from verify.solvers.reps.flows import Balls, Flows, balls, mid, moved
from verify.solvers.reps.objectives import flat
from verify.solvers.reps.regularisers import Tsallis, Vector

_STEPS_PER_DIGIT = 8
_SMALL = 40
"""Up to this many states, an LU factorisation at full precision costs little."""
_REFINEMENTS = 3


@dataclass(frozen=True)
class _Point:
    """A point, or a direction."""

    lam: Balls
    slack: Balls
    v: Balls

    def moved(self, length: arb, d: _Point) -> _Point:
        parts = (self.lam, d.lam), (self.slack, d.slack), (self.v, d.v)
        return _Point(*(moved(x, length, dx) for x, dx in parts))

    def room(self, d: _Point) -> arb:
        """The longest step along d, up to 2, that keeps λ and s from turning negative."""
        pairs = zip(self.lam + self.slack, d.lam + d.slack)
        return min([arb(2), *mid(-x / dx for x, dx in pairs if dx < 0)])

    @property
    def products(self) -> Balls:
        return mid(x * s for x, s in zip(self.lam, self.slack))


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


class _System(Flows):
    """The three equations."""

    def __init__(self, M: MDP, F: Tsallis) -> None:
        super().__init__(M)
        self.F, self.q = F, flat(M.q)
        # The start lies beyond every solution: λ* ≤ 1, and this slack is of the size of v*.
        ones = [arb(1)] * len(M.pairs)
        slack = 2 * (max(map(abs, self.r)) + max(self._apply(F.slope, ones))) / self.horizon
        self.start = _Point(ones, [slack.mid()] * len(ones), [arb(0)] * M.S)

    def imbalance(self, v: Balls) -> arb:
        """‖gradient‖∞ at v."""
        lam = self._apply(self.F.mass, self.advantage(self.r, v))
        return max(map(abs, self.residual(self.source, lam)))

    def directions(self, p: _Point) -> tuple[_Point, _Point]:
        """Newton's step toward κ = 0, and what each unit of κ adds to it."""
        curvature = self._apply(self.F.curvature, p.lam)
        W = mid(1 / (1 / c + s / x) for c, s, x in zip(curvature, p.slack, p.lam))
        solve = self.solver(W, _REFINEMENTS if self.M.S > _SMALL else 0)

        def direction(push: Balls, residual: Balls, change: Balls) -> _Point:
            dv = solve([-x for x in self.residual(residual, [w * x for w, x in zip(W, push)])])
            dlam = mid(w * x for w, x in zip(W, self.advantage(push, dv)))
            dslack = mid((c - s * dx) / x for c, s, dx, x in zip(change, p.slack, dlam, p.lam))
            return _Point(dlam, dslack, dv)

        gain = moved(self.advantage(self.r, p.v), -1, self._apply(self.F.slope, p.lam))
        return (
            direction(gain, self.residual(self.source, p.lam), [-x for x in p.products]),
            direction([1 / x for x in p.lam], [arb(0)] * len(p.v), [arb(1)] * len(p.lam)),
        )

    def _apply(self, method: Callable[[Vector, Vector], Vector], x: Balls) -> Balls:
        return balls(method([wrap(entry) for entry in x], self.q))
