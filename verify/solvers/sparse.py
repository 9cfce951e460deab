"""Certified values of large exact MDPs, at about the cost of uncertified ones.

A linear system is solved in float64, and the answer refined with residuals taken in integers. The
Bellman operators contract by γ, so for any vector v

    ‖v − V^π‖∞ ≤ ‖T^π v − v‖∞ / (1 − γ)    and    ‖v − V*‖∞ ≤ ‖T* v − v‖∞ / (1 − γ).

The last residual is therefore the certificate, and nothing rests on the floating-point solves.
Numbers are in fixed point: the integer n stands for n · unit.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from verify.arithmetic import DIGITS, InputError, Number, convert, floating, rational
from verify.mdp import MDP, Evaluation, Table

Integers: TypeAlias = Any
"""A numpy array of Python integers."""

_DENSE = 200
_DIRECT = 2000
_FLOAT_BITS = 60
MAX_DENSE_STATES = 1000
"""Where γ is too near 1 for float64, a dense solve in high precision takes its place."""

_ROUNDING = 4
"""A Bellman residual is off by less than this many units: one each for the reward, the discounted
sum, the weights of the policy and their product."""


@dataclass(frozen=True)
class Certified:
    """Exact numbers, each within ``radius`` of the true value of its state."""

    V: Sequence[Fraction]
    radius: Fraction
    actions: tuple[int, ...] = ()
    """For optimal values, the first best action of each state."""


class SparseMDP:
    """An exact MDP, prepared for solves to ``digits`` digits. It is a ``Model`` over mpmath."""

    def __init__(self, M: MDP, digits: int = DIGITS) -> None:
        self.M, self.shape = M, M.shape
        self._discount = rational(M.gamma)
        self._mpf = floating(digits)
        self.gamma = self._mpf(M.gamma)
        rows = [[(t, rational(p)) for t, p in row] for choices in M.successors for row in choices]
        rewards = [rational(r) for row in M.r for r in row]

        self._first = np.cumsum([0, *M.shape])
        self._state = np.repeat(np.arange(M.S), M.shape)
        self._starts = np.cumsum([0, *map(len, rows)])
        self._targets = np.array([t for row in rows for t, _ in row])
        common = [math.lcm(*(p.denominator for _, p in row)) for row in rows]
        self._numerators = np.array(
            [p.numerator * (c // p.denominator) for row, c in zip(rows, common) for _, p in row],
            object,
        )
        self._divisors = np.array(common, object) * self._discount.denominator
        chances = self._numerators / np.repeat(np.array(common, object), np.diff(self._starts))
        self._P = sparse.csr_array(
            (chances.astype(float), self._targets, self._starts), (len(rows), M.S)
        )

        # Enough bits that the least reward is still known to `digits` digits after two divisions
        # by 1 − γ: one turns a residual into an error, the other a near-tie into a loss.
        sizes = [r.numerator.bit_length() - r.denominator.bit_length() for r in rewards if r]
        self._horizon = math.ceil(1 / (1 - self._discount))
        self._scale = math.ceil(digits * math.log2(10)) + 2 * self._horizon.bit_length() + 32
        self._scale += max(0, -min(sizes, default=0))
        self._r = np.array([(r.numerator << self._scale) // r.denominator for r in rewards], object)
        self._weight_bits = (_largest(self._r) * self._horizon * max(M.shape)).bit_length() + 8
        self._weight_bits = max(self._weight_bits, self._scale)

    def values(self, pi: Table) -> Certified:
        """V^π, for a policy of exact rationals."""
        return self._certified(*self._values(pi))

    def optimum(self, watch: Callable[[Fraction], None] = lambda bound: None) -> Certified:
        """V*, by policy iteration: first in float64, then at full precision.

        After each round ``watch`` hears a bound on ‖V* − V‖∞, which in float64 is an estimate.
        """
        actions = self._scout(watch)
        while True:
            pi = [[int(a == b) for a in range(n)] for n, b in zip(self.shape, actions.tolist())]
            v, error = self._values(pi)
            Q = self._backup(v)
            best = np.maximum.reduceat(Q, self._first[:-1])
            # A gain above the error of v is real, so the iteration cannot cycle among ties.
            doubt = 2 * (error + _ROUNDING) * (self._horizon + 1)
            gains = best - Q[self._first[:-1] + actions] > doubt
            watch(self._radius(_largest(best - v)))
            if not gains.any():
                chosen = self._first_where(Q >= best[self._state] - doubt)
                return self._certified(v, _largest(best - v), tuple(chosen.tolist()))
            actions = np.where(gains, self._first_where(Q == best[self._state]), actions)

    def evaluate(self, pi: Table) -> Evaluation:
        """V, Q and d as mpmath numbers, for a policy of any number type."""
        v, _ = self._values(pi)
        Q = self._floating(self._backup(v))
        table = tuple(tuple(Q[i:j]) for i, j in pairwise(self._first))
        return Evaluation(pi, self._floating(v), table, lambda: self._visitation(pi))

    def _backup(self, v: Integers) -> Integers:
        """r + γPv for every state-action pair, rounded down."""
        sums = np.add.reduceat(self._numerators * v[self._targets], self._starts[:-1])
        return self._r + sums * self._discount.numerator // self._divisors

    def _values(self, pi: Table) -> tuple[Integers, int]:
        """v, and the norm of its Bellman residual."""
        weights, P = self._chain(pi)

        def residual(v: Integers) -> Integers:
            mixed = np.add.reduceat(weights * self._backup(v), self._first[:-1])
            return (mixed >> self._weight_bits) - v

        v, error = _refine(residual, P, float(self.M.gamma), 2**8)
        if error > 2**16:
            v = _fixed(self._dense(pi).V, self._scale)
            error = _largest(residual(v))
        return v, error

    def _visitation(self, pi: Table) -> Sequence[Number]:
        weights, P = self._chain(pi)
        gamma = self._discount
        inflow = _fixed([(1 - gamma) * m for m in self.M.mu], self._scale)
        counts = np.diff(self._starts)

        def residual(d: Integers) -> Integers:
            leaving = np.repeat(d[self._state] * weights >> self._weight_bits, counts)
            moved = (
                leaving * self._numerators * gamma.numerator // np.repeat(self._divisors, counts)
            )
            total = inflow - d
            np.add.at(total, self._targets, moved)
            return total

        rounding = 2**8 + 2 * len(self._targets)
        d, error = _refine(residual, P.T, float(gamma), rounding)
        if error > 2**8 * rounding:
            return [self._mpf(x) for x in self._dense(pi).d]
        # What is below the error of the solve is no visitation at all: the state is unreachable.
        return self._floating(np.where(d > self.M.S * (error + rounding) * self._horizon, d, 0))

    def _dense(self, pi: Table) -> Evaluation:
        if self.M.S > MAX_DENSE_STATES:
            raise InputError(
                f"gamma is too near 1 for an MDP of over {MAX_DENSE_STATES:,} states; "
                "keep it at or below 1 − 1e-12"
            )
        number = floating((self._weight_bits + self._horizon.bit_length()) // 3)
        return convert(self.M, number).evaluate([[number(p) for p in row] for row in pi])

    def _chain(self, pi: Table) -> tuple[Integers, sparse.csr_array]:
        """π in fixed point, and P_π in float64."""
        weights = _fixed([p for row in pi for p in row], self._weight_bits)
        rough = (weights / (1 << self._weight_bits)).astype(float)
        mixing = sparse.csr_array((rough, np.arange(len(rough)), self._first))
        return weights, mixing @ self._P

    def _scout(self, watch: Callable[[Fraction], None]) -> np.ndarray:
        """Actions that float64 takes for optimal."""
        gamma = min(float(self.M.gamma), 1 - 1e-9)
        r = (self._r / (_largest(self._r) or 1)).astype(float)
        Q, actions = r, np.zeros(self.M.S, int)
        for round in range(self.M.S + 100):
            best = np.maximum.reduceat(Q, self._first[:-1])
            advantage = best - Q[self._first[:-1] + actions]
            gains = advantage > 1e-13 * np.abs(best).max()
            if round and not gains.any():
                break
            if round:
                watch(Fraction(advantage.max()) * self._radius(_largest(self._r)))
            actions = np.where(gains, self._first_where(Q == best[self._state]), actions)
            chosen = self._first[:-1] + actions
            Q = r + gamma * (self._P @ _rough_solver(self._P[chosen], gamma)(r[chosen]))
            # A few sweeps cost less than a solve, and carry value many states further.
            for _ in range(20 if round % 2 else 0):
                Q = r + gamma * (self._P @ np.maximum.reduceat(Q, self._first[:-1]))
        return actions

    def _first_where(self, mask: np.ndarray) -> np.ndarray:
        """In each state, the first action that ``mask`` marks."""
        pairs = np.where(mask, np.arange(len(mask)), len(mask))
        return np.minimum.reduceat(pairs, self._first[:-1]) - self._first[:-1]

    def _floating(self, x: Integers) -> list[Number]:
        mpf: Any = type(self.gamma)
        return [mpf((n, -self._scale)) for n in x.tolist()]

    def _certified(self, v: Integers, residual: int, actions: tuple[int, ...] = ()) -> Certified:
        V = [Fraction(n, 1 << self._scale) for n in v.tolist()]
        return Certified(V, self._radius(residual), actions)

    def _radius(self, residual: int) -> Fraction:
        return Fraction(residual + _ROUNDING, 1 << self._scale) / (1 - self._discount)


def _rough_solver(P: Any, gamma: float) -> Callable[[Any], Any]:
    """b ↦ (I − γP)⁻¹ b in float64. It gives NaN where the matrix is singular in float64."""
    S = P.shape[0]
    with suppress(np.linalg.LinAlgError, RuntimeError):
        if S <= _DENSE:
            return np.linalg.inv(np.eye(S) - gamma * P.toarray()).__matmul__
        matrix = sparse.csc_array(sparse.identity(S) - gamma * P)
        # A large chain that mixes fast fills its LU factors in, and is easy for a Krylov method.
        # One that mixes slowly has the structure that keeps them sparse.
        krylov = partial(linalg.gmres, matrix, rtol=1e-7, restart=50, maxiter=4)
        if S > _DIRECT and krylov(np.cos(np.arange(S)))[1] == 0:
            return lambda b: krylov(b)[0]
        return linalg.splu(matrix).solve
    return lambda b: np.full(S, np.nan)


def _refine(
    residual: Callable[[Integers], Integers], P: Any, gamma: float, tolerance: int
) -> tuple[Integers, int]:
    """Solve (I − γP) x = b until ‖residual(x)‖∞ ≤ tolerance, or stalls. Gives x and that norm."""
    rough, x = _rough_solver(P, gamma), np.zeros(P.shape[0], object)
    r = residual(x)
    size = _largest(r)
    best, stalls = (x, size), 0
    while size > tolerance and stalls < 3:
        shift = max(0, size.bit_length() - _FLOAT_BITS)
        with np.errstate(all="ignore"):
            step = rough((r >> shift).astype(float))
        if not np.isfinite(step).all():
            break
        x = x + (np.array([int(entry) for entry in step.tolist()], object) << shift)
        r = residual(x)
        size = _largest(r)
        best, stalls = ((x, size), 0) if 4 * size <= best[1] else (best, stalls + 1)
    return (x, size) if size <= best[1] else best


def _fixed(numbers: Sequence[Any], bits: int) -> Integers:
    def scaled(x: Any) -> int:
        is_mpf = hasattr(x, "context")
        return int(x.context.ldexp(x, bits)) if is_mpf else (x.numerator << bits) // x.denominator

    return np.array([*map(scaled, numbers)], object)


def _largest(x: Integers) -> int:
    """‖x‖∞."""
    return max(x.max(), -x.min())
