"""The minimiser of the dual, by a damped Newton method along a path of rewards.

The flow constraints already force Σλ = 1, so the simplex can be dropped from the dual. That leaves
a sum over pairs, whose minimiser is the v* that (15) normalises. With λ = mass(r − Eᵀv),

    gradient = (1 − γ)μ − Eλ,    Hessian = E diag(curvature(λ)) Eᵀ.

For large η the Newton method converges only within about 1/η of the answer. So the rewards move
from r₀ = ∇F(λ₀), for which a known visitation λ₀ and v = 0 are optimal, along r₀ + t(r − r₀). The
minimiser soon becomes linear in t, and the steps in t then grow by powers of ten.

Numbers are the midpoints of Arb balls, whose exponents have no limit: a state that is visited with
frequency exp(−10²⁴) is balanced as accurately as any other. Nothing here is certified.
"""

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb, arb_mat

from verify.arithmetic import Real, Undecided, convert, floating, working_digits
from verify.arithmetic.real import wrap
from verify.mdp import MDP
from verify.solvers.reps.objectives import flat, policy
from verify.solvers.reps.regularisers import Regulariser, Vector

_PATH_TOLERANCE = 1e-8
_PATH_STEPS = 500
_CORRECTIONS = 14
_LINE_TRIALS = 60
_FLOAT_CONDITION = 1e11
"""Up to this condition number a float64 solve still gains several digits at each step."""


@dataclass(frozen=True)
class _Point:
    v: list[arb]
    lam: list[arb]
    gradient: list[arb]
    outflow: list[arb]

    @property
    def has_zeros(self) -> bool:
        return any(x.is_zero() for x in self.lam)

    def imbalance(self) -> arb:
        """The gradient, relative to each state's own flow unless some flows are exactly zero."""
        if self.has_zeros:
            return max(abs(g) for g in self.gradient)
        return max((abs(g) / x).mid() for g, x in zip(self.gradient, self.outflow))


def minimiser(M: MDP, F: Regulariser, tolerance: Real) -> list[Real]:
    """A v whose flows balance to within ``tolerance``. Every state of M must be reachable."""
    dual = _Dual(M, F)
    r, r0 = _midpoints(flat(M.r)), dual.apply(dual.F.slope, _first_visitation(M))
    change = [(x - y).mid() for x, y in zip(r, r0)]
    # The first step moves no log λ by more than about 8.
    step = (8 / (8 + F.eta.ball * max(map(abs, change)))).mid()
    t, v, velocity = arb(0), [arb(0)] * M.S, [arb(0)] * M.S
    for _ in range(_PATH_STEPS):
        ahead = (t + step).mid() if t + 2 * step < 1 else arb(1)
        step = (ahead - t).mid()
        rewards = [(x + ahead * dx).mid() for x, dx in zip(r0, change)] if ahead < 1 else r
        point = dual.at(_moved(v, step, velocity), rewards)
        found, count = dual.descend(point, rewards, dual.horizon * _PATH_TOLERANCE, _CORRECTIONS)
        growth = (step / t).mid() if t > 0 else arb(1)
        if found is None:
            step = (step / max(arb(3), growth.sqrt().mid())).mid()
            continue
        if ahead == 1:
            final, _ = dual.descend(found, r, tolerance.ball.mid(), 4 * working_digits())
            if final is None:
                break
            return [wrap(x) for x in final.v]
        t, v, velocity = ahead, found.v, [((x - y) / step).mid() for x, y in zip(found.v, v)]
        boost = max(arb(4), growth) if count <= 2 else 2 if count <= 6 else 1
        step = t * min((growth * boost).mid(), arb(10**6))
    raise Undecided("the Newton method for the REPS dual did not converge")


class _Dual:
    """The dual without its simplex constraint, for any rewards."""

    def __init__(self, M: MDP, F: Regulariser) -> None:
        gamma = M.gamma.ball
        self.F = convert(F, lambda x: x if x.is_rational else wrap(x.ball.mid()))
        self.q = [wrap(x) for x in _midpoints(flat(M.q))]
        self.horizon = (1 - gamma).mid()
        self.source = [(self.horizon * m.value).mid() for m in M.mu]
        self.states = [s for s, _ in M.pairs]
        self.arrivals = [
            [(t, (gamma * p.value).mid()) for t, p in M.successors[s][a]] for s, a in M.pairs
        ]
        self.columns = []
        for s, arrivals in zip(self.states, self.arrivals):
            column = {t: -p for t, p in arrivals}
            column[s] = (column.get(s, 0) + arb(1)).mid()
            self.columns.append(list(column.items()))

    def apply(self, method: Callable[[Vector, Vector], Vector], x: list[arb]) -> list[arb]:
        return _midpoints(method([wrap(entry) for entry in x], self.q))

    def at(self, v: list[arb], r: list[arb]) -> _Point:
        u = [(x - sum([e * v[t] for t, e in column])).mid() for x, column in zip(r, self.columns)]
        lam = self.apply(self.F.mass, u)
        gradient, outflow = list(self.source), [arb(0)] * len(v)
        for x, s, column in zip(lam, self.states, self.columns):
            outflow[s] += x
            for t, e in column:
                gradient[t] -= e * x
        return _Point(v, lam, [g.mid() for g in gradient], outflow)

    def descend(
        self, point: _Point, r: list[arb], tolerance: arb, limit: int
    ) -> tuple[_Point | None, int]:
        """The minimiser, or None if ``limit`` steps do not reach it, and the steps taken."""
        for count in range(limit + 1):
            if not all(g.is_finite() for g in point.gradient):
                break
            if point.imbalance() <= tolerance:
                return point, count
            try:
                moved = self._line_search(point, self._direction(point), r)
            except ZeroDivisionError:
                break
            if moved is None:
                break
            point = moved
        return None, limit

    def _direction(self, point: _Point) -> list[arb]:
        weights = self.apply(self.F.curvature, point.lam)
        if point.has_zeros:
            # The Hessian may be singular. The remedy vanishes with the gradient.
            ridge = min(point.imbalance(), arb(1)) * self.horizon**2 * self.F.eta.ball / 10**6
            weights = [w + ridge for w in weights]
        return _newton_step(self.columns, weights, point.gradient)

    def _line_search(self, point: _Point, direction: list[arb], r: list[arb]) -> _Point | None:
        """The full step if it is a mild one, or else a point where the dual has stopped falling."""
        trial = self.at(_moved(point.v, arb(1), direction), r)
        change = [abs(x - y) for x, y in zip(trial.lam, point.lam)]
        if all(2 * x <= point.outflow[s] for x, s in zip(change, self.states)):
            return trial
        # Rounding errors in the states that have settled would drown the slope of the rarer ones.
        still = max(map(abs, direction)) / 10**9
        moving = [s for s, d in enumerate(direction) if abs(d) > still]

        def slope(p: _Point) -> arb:
            return sum(p.gradient[s] * direction[s] for s in moving).mid()

        flat_enough = (abs(slope(point)) / 3).mid()
        length, short, long, best = arb(1), None, None, None
        for _ in range(_LINE_TRIALS):
            rise = slope(trial)
            if -flat_enough / 2 <= rise <= flat_enough:
                return trial
            if rise < 0:
                short, best = length, trial
            else:
                long = length
            if long is None:
                length = 2 * length
            elif short is None:
                length = min(length / 2, length * length).mid()
            else:
                length = (short * long).sqrt().mid()
            trial = self.at(_moved(point.v, length, direction), r)
        return best


def _newton_step(
    columns: list[list[tuple[int, arb]]], weights: list[arb], gradient: list[arb]
) -> list[arb]:
    """Solve E W Eᵀ x = −gradient. With each row scaled to its own flow, float64 is often enough."""
    import numpy as np

    S = len(gradient)
    scale = [arb(0)] * S
    for w, column in zip(weights, columns):
        for t, e in column:
            scale[t] += abs(e) * w
    E, EW = np.zeros((2, S, len(columns)))
    for i, (w, column) in enumerate(zip(weights, columns)):
        for t, e in column:
            E[t, i], EW[t, i] = float(e), float(e * w / scale[t])
    right = [(-g / x).mid() for g, x in zip(gradient, scale)]
    try:
        inverse = np.linalg.inv(EW @ E.T)
    except np.linalg.LinAlgError:
        inverse = np.full((S, S), np.inf)
    if np.abs(inverse).max() * S < _FLOAT_CONDITION:
        size = max(map(abs, right))
        return [(size * x).mid() for x in (inverse @ [float(x / size) for x in right]).tolist()]
    hessian = [[arb(0)] * S for _ in range(S)]
    for w, column in zip(weights, columns):
        for t, e in column:
            row, share = hessian[t], e * w / scale[t]
            for s, f in column:
                row[s] += share * f
    return arb_mat(hessian).solve(arb_mat(S, 1, right), algorithm="approx").entries()


def _first_visitation(M: MDP) -> list[arb]:
    """The visitation of the policy q(a|s), with every entry right to a few digits."""
    if float(1 - M.gamma) > 1e-8 and min(map(float, flat(M.q))) > 1e-100:
        rough = convert(M, float)
        lam = flat(rough.evaluate(policy(rough, rough.q)).visitation)
        if min(lam) > 1e-200:
            return [arb(x) for x in lam]
    fine = convert(M, floating(working_digits()))
    return _midpoints([Real(x) for x in flat(fine.evaluate(policy(fine, fine.q)).visitation)])


def _moved(v: list[arb], length: arb, direction: list[arb]) -> list[arb]:
    return [(x + length * d).mid() for x, d in zip(v, direction)]


def _midpoints(x: Vector) -> list[arb]:
    return [Real(entry).ball.mid() for entry in x]
