"""The minimiser of the KL dual, by a damped Newton method along a path of problems.

The flow constraints already force Σλ = 1, so the simplex can be dropped from the dual. That leaves
a sum over pairs, whose minimiser is the v* that (15) normalises. In x = ηv, with the logits
θ = log q + ηr and λ = exp(θ − Eᵀx),

    gradient = (1 − γ)μ − Eλ,    Hessian = E diag(λ) Eᵀ.

For large η the Newton method converges only near the answer. So the logits move along a segment,
from θ₀ = log λ₀, for which a known visitation λ₀ and x = 0 are optimal. The minimiser soon becomes
linear in the distance t travelled, and the steps in t then grow by powers of ten.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

from flint import arb

from verify.arithmetic import Real, Undecided, convert, floating, working_digits
from verify.arithmetic.real import wrap
from verify.mdp import MDP
from verify.solvers.reps.flows import FLOAT_FLOOR, Balls, Flows, balls, moved
from verify.solvers.reps.objectives import flat, policy
from verify.solvers.reps.regularisers import KL

_PATH_TOLERANCE = 1e-8
_PATH_STEPS = 1000
_CORRECTIONS = 14
_LINE_TRIALS = 60
_SMALL = 4
"""Up to this many states a solve at full precision is as quick as one in float64."""


@dataclass(frozen=True)
class _Point:
    x: Balls
    lam: Balls
    gradient: Balls
    outflow: Balls

    def balanced(self, tolerance: arb) -> bool:
        """Whether the gradient is small beside each state's own flow."""
        return all(abs(g) <= tolerance * out for g, out in zip(self.gradient, self.outflow))


def minimiser(M: MDP, F: KL, tolerance: Real) -> list[Real]:
    """A v whose flows balance to within ``tolerance``. Every state of M must be reachable."""
    dual, scale = _Dual(M), Real(F.eta).ball.mid()
    target = [q.log() + scale * r for q, r in zip(balls(flat(M.q)), dual.r)]
    start = [x.log() for x in dual.first_visitation()]
    change = moved(target, -1, start)
    # The first step moves no logit by more than about 8.
    step = (8 / (8 + max(map(abs, change)))).mid()
    t, x, velocity = arb(0), [arb(0)] * M.S, [arb(0)] * M.S
    for _ in range(_PATH_STEPS):
        ahead = (t + step).mid() if t + 2 * step < 1 else arb(1)
        step = (ahead - t).mid()
        theta = moved(start, ahead, change)
        point = dual.at(moved(x, step, velocity), theta)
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


class _Dual(Flows):
    """The dual without its simplex constraint, for any logits."""

    def first_visitation(self) -> Balls:
        """The visitation of the policy q(a|s), with every entry right to a few digits."""
        # Rewards play no part, and may be past the range of a float.
        exact = replace(self.M, r=self.M.q), policy(self.M, self.M.q)
        if self.horizon > 1e-8:
            M, pi = convert(exact, float)
            if min(lam := flat(M.evaluate(pi).visitation)) > FLOAT_FLOOR:
                return [arb(float(x)) for x in lam]
        M, pi = convert(exact, floating(working_digits()))
        return balls(flat(M.evaluate(pi).visitation))

    def at(self, x: Balls, theta: Balls) -> _Point:
        lam = [logit.exp().mid() for logit in self.advantage(theta, x)]
        return _Point(x, lam, self.residual(self.source, lam), self.outflow(lam))

    def descend(
        self, point: _Point, theta: Balls, tolerance: arb, limit: int
    ) -> tuple[_Point | None, int]:
        """The minimiser, or None if ``limit`` steps do not reach it, and the steps taken."""
        with suppress(ZeroDivisionError):
            for count in range(limit + 1):
                if point.balanced(tolerance):
                    return point, count
                if not all(x.is_finite() and x > 0 for x in point.outflow):
                    break
                solve = self.solver(point.lam, rounds=int(self.M.S > _SMALL))
                direction = solve([-g for g in point.gradient])
                if not (better := self._line_search(point, direction, theta)):
                    break
                point = better
        return None, limit

    def _line_search(self, point: _Point, direction: Balls, theta: Balls) -> _Point | None:
        """The full step if it is a mild one, or else a point where the dual has stopped falling."""
        trial = self.at(moved(point.x, 1, direction), theta)
        changes = zip(trial.lam, point.lam, self.M.pairs)
        if all(2 * abs(new - old) <= point.outflow[s] for new, old, (s, _) in changes):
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
            trial = self.at(moved(point.x, length, direction), theta)
        return best
