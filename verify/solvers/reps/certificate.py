"""The regularised optimum, with a certified duality gap.

For any v, with π the policy of λ = mass(A^v) and λ^π its true visitation, weak duality gives

    J_P(λ^π) ≤ J_P* ≤ J_D(v).

Both ends are enclosed. λ^π needs no linear solve: the state marginals of λ and λ^π differ by at
most ‖(1 − γ)μ − Eλ‖₁ / (1 − γ), since (I − γP_πᵀ)⁻¹ has norm 1/(1 − γ) on ℓ1.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from verify.arithmetic import (
    DIGITS,
    InputError,
    Number,
    Real,
    Undecided,
    convert,
    floating,
    maximum,
    minimum,
    norm,
    precision,
    sqrt,
    working_digits,
)
from verify.mdp import MDP, Table
from verify.solvers.reps.interior import interior_minimiser
from verify.solvers.reps.newton import minimiser
from verify.solvers.reps.objectives import (
    advantage,
    dual,
    flat,
    flow_residual,
    policy,
    primal,
    require_positive_q,
    tabulated,
)
from verify.solvers.reps.regularisers import Regulariser, Tsallis, Vector


@dataclass(frozen=True)
class Optimum:
    """The solution in mpmath numbers. ``objective`` is J_P, with its constant.

    ``gap`` bounds J_D(v) − J_P(λ^π) before v and π are rounded to the digits asked for, and
    ``radius`` bounds the distance of ``objective``, as rounded, from J_P*. ``v`` is normalised by
    (15). On a state that no policy reaches the dual has no minimiser: there ``lam`` is 0, and
    ``v`` is merely large enough to close the gap.
    """

    v: Vector
    lam: Table
    pi: Table
    objective: Number
    gap: Number
    radius: Number


@dataclass(frozen=True)
class Enclosure:
    """What is certain about the optimum: ``value`` encloses J_P*, and ``v`` encloses v*.

    ``point`` is a v of no width that all but minimises J_D. ``pi`` encloses its policy and
    ``visitation`` that policy's λ^π; ``lower`` encloses J_P(λ^π) and ``upper`` encloses J_D(v).
    """

    M: MDP
    F: Regulariser
    point: Vector
    pi: Table
    visitation: Table
    lower: Real
    upper: Real
    value: Real
    gap: Real
    digits: int

    @cached_property
    def v(self) -> list[Real]:
        """v* as (15) normalises it, to about half the digits. Every state must be visited.

        At a pair with λ* > 0, A^{v*} = ∇F(λ*). One such pair in each state makes a policy whose
        Bellman equation v* solves, so its residual at ``point``, over 1 − γ, bounds the error.
        """
        M, F = self.M, self.F
        with precision(self.digits):
            residuals = []
            for lam, q, A in zip(self.visitation, M.q, advantage(M, self.point)):
                a = max(range(len(lam)), key=lambda a: float(lam[a]))
                residuals.append(
                    A[a] - F.slope([self._optimal_mass(Real(lam[a]), Real(q[a]))], [q[a]])[0]
                )
            error = Real(norm(residuals, math.inf) / (1 - M.gamma)).upper
            return [Real.between(-error, error) + x for x in self.point]

    def _optimal_mass(self, x: Real, q: Real) -> Real:
        """The entry of λ* whose entry in λ^π is x: their Bregman divergence is within the gap."""
        reach = 2 * sqrt(abs(self.gap * self.F.curvature([x], [q])[0])).upper
        around = x + Real.between(-reach, reach)
        if around > 0 and reach**2 >= 2 * self.gap * self.F.curvature([around], [q])[0]:
            return around
        raise Undecided("the gap is too wide to enclose the dual optimum")


def optimum(M: MDP, F: Regulariser, digits: int = DIGITS) -> Optimum:
    """Maximise J_P to ``digits`` digits. M, and F, which is KL or Tsallis, hold exact numbers."""
    found = enclose(M, F, digits)
    number = floating(digits)
    with precision(found.digits):
        if not (found.gap <= Real(10) ** -digits).truth:
            raise Undecided(f"the duality gap of REPS did not close to {digits} digits")
        objective = number(found.value)
        # Rounding to nearest could lower a bound, so each is doubled first.
        gap, radius = 2 * found.gap, 2 * abs(found.value - Real(objective)).upper
    v, lam, pi = convert((tuple(found.point), found.visitation, found.pi), number)
    return Optimum(v, lam, pi, objective, number(gap), number(radius))


def enclose(M: MDP, F: Regulariser, digits: int | None = None) -> Enclosure:
    """Enclose the optimum to ``digits`` digits, by default the working ones."""
    digits = digits or working_digits()
    M, F = convert((M, F), Real)
    M, F = replace(M, gamma=Real(M.gamma)), replace(F, eta=Real(F.eta))
    if not F.eta > 0:
        raise InputError(f"REPS needs η > 0, not {F.eta}")
    require_positive_q(M)
    # Digits are lost in ηA^v, in the constant 1/η, and in each division by 1 − γ.
    horizon = _decades(1 - M.gamma)
    scale = _decades(F.eta) + _decades(1 + norm(flat(M.r), math.inf))
    if isinstance(F, Tsallis):
        # So they are in the power 1/(α − 1), and in values as large as 1/β^(α−1).
        scale += 2 * _decades(F.alpha - 1) + _decades(minimum(flat(M.q)))
    wanted = digits + 6 + _decades(Real(len(M.pairs))) + scale + 2 * horizon
    working = wanted + 12 + scale + horizon
    with precision(working):
        tolerance = Real(10) ** -wanted
        reached = _reachable(M)
        solver: Any = interior_minimiser if isinstance(F, Tsallis) else minimiser
        v = dict(zip(reached, solver(_restricted(M, reached), F, tolerance)))
        high = _negligible(M, F, list(v.values()), tolerance) if len(reached) < M.S else 0
        return _certified(M, F, [v.get(s, high) for s in range(M.S)], reached, working)


def _certified(M: MDP, F: Regulariser, v: Vector, reached: list[int], digits: int) -> Enclosure:
    mass = tabulated(M, F.mass(flat(advantage(M, v)), flat(M.q)))
    # Any table near λ will do. One of no width has a policy even where it is all but zero.
    mass = tuple(tuple(maximum(Real(x).upper, 0) for x in row) for row in mass)
    pi = policy(M, mass)
    visited = set(reached)
    lam = [row if s in visited else [Real(0)] * len(row) for s, row in enumerate(mass)]
    error = Real(norm(flow_residual(M, lam), 1) / (1 - M.gamma)).upper
    spread = Real.between(-error, error)
    visitation = tuple(
        tuple(x + spread * p if s in visited else x for x, p in zip(lam[s], pi[s]))
        for s in range(M.S)
    )
    lower, upper = Real(primal(M, F, visitation)), Real(dual(M, F, v))
    value, gap = Real.between(lower, upper), (upper - lower).upper
    return Enclosure(M, F, v, pi, visitation, lower, upper, value, gap, digits)


def _reachable(M: MDP) -> list[int]:
    """The states that some policy visits."""
    frontier = [s for s in range(M.S) if M.mu[s] > 0]
    seen = set(frontier)
    while frontier and M.gamma > 0:
        new = {t for row in M.successors[frontier.pop()] for t, _ in row} - seen
        seen |= new
        frontier += new
    return sorted(seen)


def _restricted(M: MDP, states: list[int]) -> MDP:
    """M on a closed set of states. q keeps its entries, and so may sum to less than 1."""
    if len(states) == M.S:
        return M
    index = {s: k for k, s in enumerate(states)}
    successors = tuple(
        tuple(tuple((index[t], p) for t, p in row if t in index) for row in M.successors[s])
        for s in states
    )
    r, q = (tuple(table[s] for s in states) for table in (M.r, M.q))
    return MDP(M.gamma, successors, r, tuple(M.mu[s] for s in states), q)


def _negligible(M: MDP, F: Regulariser, others: Vector, tolerance: Real) -> Real:
    """A value for every unreachable state that leaves each of their pairs a negligible mass."""
    q = flat(M.q)
    slopes = F.slope([tolerance * x for x in q], q)
    needed = maximum([r - x for r, x in zip(flat(M.r), slopes)]) / (1 - M.gamma)
    return Real(maximum(needed, *others)).upper


def _decades(x: Number) -> int:
    """About |log₁₀ x|."""
    return math.ceil(abs(float(Real(x).ball.log())) / math.log(10))
