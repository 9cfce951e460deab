"""The minimiser of the KL dual, by a damped Newton method along a path of problems.

The flow constraints already force Σλ = 1, so the simplex can be dropped from the dual. That leaves
a sum over pairs, whose minimiser is the v* that (15) normalises. In x = ηv, with the logits
θ = log q + ηr and λ = exp(θ − Eᵀx),

    gradient = (1 − γ)μ − Eλ,    Hessian = E diag(λ) Eᵀ.

For large η the Newton method converges only near the answer. So the logits move along a segment,
from θ₀ = log λ₀, for which a known visitation λ₀ and x = 0 are optimal. The minimiser soon becomes
linear in the distance t travelled, and the steps in t then grow by powers of ten.

Numbers are the midpoints of Arb balls, whose exponents have no limit: a state that is visited with
frequency exp(−10²⁴) is balanced as accurately as any other. Nothing here is certified.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from flint import arb, arb_mat

from verify.arithmetic import Real, Undecided, convert, floating, working_digits
from verify.arithmetic.real import wrap
from verify.mdp import MDP
from verify.solvers.reps.objectives import columns, flat, policy
from verify.solvers.reps.regularisers import KL, Vector

_PATH_TOLERANCE = 1e-8
_PATH_STEPS = 1000
_CORRECTIONS = 14
_LINE_TRIALS = 60
_FLOAT_CONDITION = 1e11
"""Up to this condition number a float64 solve still gains several digits at each step."""
_FLOAT_FLOOR = 1e-200


@dataclass(frozen=True)
class _Point:
    x: list[arb]
    lam: list[arb]
    gradient: list[arb]
    outflow: list[arb]

    def balanced(self, tolerance: arb) -> bool:
        """Whether the gradient is small beside each state's own flow."""
        return all(abs(g) <= tolerance * out for g, out in zip(self.gradient, self.outflow))


def minimiser(M: MDP, F: KL, tolerance: Real) -> list[Real]:
    """A v whose flows balance to within ``tolerance``. Every state of M must be reachable."""
    dual, scale = _Dual(M), Real(F.eta).ball.mid()
    target = [q.log() + scale * r for q, r in zip(_midpoints(flat(M.q)), _midpoints(flat(M.r)))]
    start = [x.log() for x in dual.first_visitation()]
    change = _moved(target, arb(-1), start)
    # The first step moves no logit by more than about 8.
    step = (8 / (8 + max(map(abs, change)))).mid()
    t, x, velocity = arb(0), [arb(0)] * M.S, [arb(0)] * M.S
    for _ in range(_PATH_STEPS):
        ahead = (t + step).mid() if t + 2 * step < 1 else arb(1)
        step = (ahead - t).mid()
        theta = _moved(start, ahead, change)
        point = dual.at(_moved(x, step, velocity), theta)
        found, count = dual.descend(point, theta, dual.horizon * _PATH_TOLERANCE, _CORRECTIONS)
        growth = (step / t).mid() if t > 0 else arb(1)
        if found is None:
            step = (step / max(arb(3), growth.sqrt().mid())).mid()
            continue
        if ahead == 1:
            final, _ = dual.descend(found, theta, tolerance.ball, working_digits())
            if final is None:
                break
            return [wrap((entry / scale).mid()) for entry in final.x]
        t, x, velocity = ahead, found.x, [(new - old) / step for new, old in zip(found.x, x)]
        boost = max(arb(4), growth) if count <= 2 else 2 if count <= 6 else 1
        step = t * min((growth * boost).mid(), arb(10**6))
    raise Undecided("the Newton method for the REPS dual did not converge")


class _Dual:
    """The dual without its simplex constraint, for any logits. E is kept sparse, and in float64."""

    def __init__(self, M: MDP) -> None:
        import numpy as np

        self.M, self.horizon = M, Real(1 - M.gamma).ball.mid()
        self.source = [self.horizon * m for m in _midpoints(M.mu)]
        self.states = [s for s, _ in M.pairs]
        self.columns = [[(t, Real(e).ball) for t, e in x.items()] for x in columns(M)]
        self.E = np.zeros((M.S, len(M.pairs)))
        for i, column in enumerate(self.columns):
            self.E[[t for t, _ in column], i] = [float(e) for _, e in column]

    def first_visitation(self) -> list[arb]:
        """The visitation of the policy q(a|s), with every entry right to a few digits."""
        import numpy as np

        M = self.M
        if self.horizon > 1e-8:
            pi = np.zeros(self.E.T.shape)
            pi[range(len(M.pairs)), self.states] = list(map(float, flat(policy(M, M.q))))
            lam = pi @ np.linalg.solve(self.E @ pi, list(map(float, self.source)))
            if lam.min() > _FLOAT_FLOOR:
                return list(map(arb, lam.tolist()))
        M = convert(M, floating(working_digits()))
        return _midpoints(flat(M.evaluate(policy(M, M.q)).visitation))

    def at(self, x: list[arb], theta: list[arb]) -> _Point:
        lam, gradient, outflow = [], list(self.source), [arb(0)] * len(x)
        for logit, s, column in zip(theta, self.states, self.columns):
            for t, e in column:
                logit -= e * x[t]
            mass = logit.mid().exp().mid()
            lam.append(mass)
            outflow[s] += mass
            for t, e in column:
                gradient[t] -= e * mass
        return _Point(x, lam, [g.mid() for g in gradient], outflow)

    def descend(
        self, point: _Point, theta: list[arb], tolerance: arb, limit: int
    ) -> tuple[_Point | None, int]:
        """The minimiser, or None if ``limit`` steps do not reach it, and the steps taken."""
        with suppress(ZeroDivisionError):
            for count in range(limit + 1):
                if point.balanced(tolerance):
                    return point, count
                if not all(x.is_finite() and x > 0 for x in point.outflow):
                    break
                if not (moved := self._line_search(point, self._direction(point), theta)):
                    break
                point = moved
        return None, limit

    def _direction(self, point: _Point) -> list[arb]:
        """Newton's step. With each row scaled to its state's flow, float64 is often enough."""
        import numpy as np

        S = len(point.x)
        right = [(-g / out).mid() for g, out in zip(point.gradient, point.outflow)]
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            matrix = self._shares(point) @ self.E.T
            inverse = np.linalg.inv(matrix)
            if np.abs(inverse).max() * max(1, np.abs(matrix).max()) * S < _FLOAT_CONDITION:
                size = max(map(abs, right))
                step = inverse @ [float(x / size) for x in right]
                return [(size * x).mid() for x in step.tolist()]
        hessian = [[arb(0)] * S for _ in range(S)]
        for mass, column in zip(point.lam, self.columns):
            for t, e in column:
                row, share = hessian[t], e * mass / point.outflow[t]
                for s, f in column:
                    row[s] += share * f
        return arb_mat(hessian).solve(arb_mat(S, 1, right), algorithm="approx").entries()

    def _shares(self, point: _Point) -> Any:
        """E diag(λ), with each row over its state's flow. The flows themselves may underflow."""
        import numpy as np

        outflow = np.array(list(map(float, point.outflow)))
        if outflow.min() > _FLOAT_FLOOR:
            return self.E * list(map(float, point.lam)) / outflow[:, None]
        shares = np.zeros(self.E.shape)
        for i, (mass, column) in enumerate(zip(point.lam, self.columns)):
            for t, e in column:
                shares[t, i] = float(e * mass / point.outflow[t])
        return shares

    def _line_search(self, point: _Point, direction: list[arb], theta: list[arb]) -> _Point | None:
        """The full step if it is a mild one, or else a point where the dual has stopped falling."""
        trial = self.at(_moved(point.x, arb(1), direction), theta)
        changes = zip(trial.lam, point.lam, self.states)
        if all(2 * abs(new - old) <= point.outflow[s] for new, old, s in changes):
            return trial
        # Rounding errors in the states that have settled would drown the slope of the rarer ones.
        still = max(map(abs, direction)) / 10**9
        moving = [s for s, d in enumerate(direction) if abs(d) > still]

        def slope(p: _Point) -> arb:
            return sum((p.gradient[s] * direction[s] for s in moving), arb(0)).mid()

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
            trial = self.at(_moved(point.x, length, direction), theta)
        return best


def _moved(x: list[arb], length: arb, direction: list[arb]) -> list[arb]:
    return [(a + length * d).mid() for a, d in zip(x, direction)]


def _midpoints(x: Vector) -> list[arb]:
    return [Real(entry).ball.mid() for entry in x]
