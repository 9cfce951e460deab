"""A softmax policy on the hard MDP, evaluated without cancellation.

On a plateau, Q-values differ by 10⁻¹⁰⁰⁰ or less, so each difference has a closed form of its own.
With the excess X(s) = V(s) − τ_s and X(s̄) = V(s̄) − γτ_s,

    Q(s̄,a₁) − Q(s̄,a₀) = γ X(s),                     X(s̄) = γ π(a₁|s̄) X(s),
    Q(s,a₁) − Q(s,a₀) = γ²τ_{s−1} − Q(s,a₀) + γ X(bar(s − 1)),
    Q(s,a₂) − Q(s,a₀) = γ p X(bar(s − 2)),

and A(s,a) = Σ_b π(b|s) (Q(s,a) − Q(s,b)).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from verify.arithmetic import R, Real, Vector, dot, exp, expm1, maximum, precision
from verify.mdp import Evaluation, HardMDP, Table
from verify.mdp.hard import a0, a1, a2, bar

_ZERO, _ONE = R(0), R(1)


def _kept(compute: Callable[[Any], Any]) -> Any:
    """A property computed once, to the snapshot's own digits, whoever asks first."""

    @wraps(compute)
    def at_own_digits(self: Any) -> Any:
        with precision(self.digits):
            return compute(self)

    return cached_property(at_own_digits)


def _difference(row: Vector, a: int, b: int) -> Real:
    return R(_ZERO if a == b else row[a] - row[b])


@dataclass(eq=False, repr=False)
class Snapshot:
    """The policy with θ(s,a) − θ(s,a₀) = ``logits[s][a]``. Every table is indexed by row."""

    M: HardMDP
    eta: Real
    logits: Table
    digits: int

    def dtheta(self, s: int, a: int, b: int) -> Real:
        """θ(s,a) − θ(s,b). Its sign is that of π(a|s) − π(b|s)."""
        return _difference(self.logits[s], a, b)

    def dQ(self, s: int, a: int, b: int) -> Real:
        """Q(s,a) − Q(s,b)."""
        return _difference(self._chain[0][s], a, b)

    @_kept
    def theta(self) -> Table:
        """θ, whose rows sum to zero."""
        return [
            [sum(_difference(row, a, b) for b in range(n)) / n for a in range(n)]
            for row, n in zip(self.logits, self.M.shape)
        ]

    @_kept
    def pi(self) -> Table:
        """π(a|s), each entry to full relative accuracy."""
        return [
            [
                1 / sum([exp(y - x) for b, y in enumerate(row) if b != a], _ONE)
                for a, x in enumerate(row)
            ]
            for row in self.logits
        ]

    @_kept
    def pi_hat(self) -> Table:
        """The rescaled policy π̂(a|s) = exp(θ(s,a) − max θ(s,·)) of (119)."""
        return [
            [exp(-maximum(_difference(row, b, a) for b in range(n))) for a in range(n)]
            for row, n in zip(self.logits, self.M.shape)
        ]

    @_kept
    def _chain(self) -> tuple[Table, Sequence[Real], Sequence[Real]]:
        """Q(s,·) − Q(s,a₀), the excess and V, in one pass up the chain."""
        gamma, p, pi = R(self.M.gamma), self.M.p, self.pi
        tau, r = self.M.tau, self.M.r
        gain: list[tuple[Real, ...]] = [(_ZERO,)] * len(pi)
        X, V = [_ZERO] * len(pi), [_ZERO] * len(pi)
        for s in range(1, self.M.H + 1):
            if s <= 2:
                gain[s] = (_ZERO, 2 * gamma ** (2 * s))
                V[s] = -expm1(-self.logits[s][a1]) * pi[s][a1] * gamma ** (2 * s)
            else:
                Q0 = r[s] + gamma**2 * p * tau[s - 2]
                to_a1 = gamma**2 * tau[s - 1] - Q0 + gamma * X[bar(s - 1)]
                gain[s] = (_ZERO, to_a1, gamma * p * X[bar(s - 2)])
                V[s] = Q0 + pi[s][a1] * gain[s][a1] + pi[s][a2] * gain[s][a2]
            X[s] = V[s] - tau[s]
            gain[bar(s)] = (_ZERO, gamma * X[s])
            X[bar(s)] = pi[bar(s)][a1] * gamma * X[s]
            V[bar(s)] = gamma * tau[s] + X[bar(s)]
        return gain, X, V

    @property
    def excess(self) -> Sequence[Real]:
        """V(s) − τ_s in row s, and V(s̄) − γτ_s in row s̄."""
        return self._chain[1]

    @property
    def V(self) -> Sequence[Real]:
        return self._chain[2]

    @_kept
    def _evaluation(self) -> Evaluation:
        return self.M.evaluate(self.pi)

    @property
    def Q(self) -> Table:
        return self._evaluation.Q

    @_kept
    def d(self) -> Sequence[Real]:
        """The discounted visitation; in a buffer's row, that of one copy."""
        return self._evaluation.d

    @_kept
    def A(self) -> Table:
        def advantage(pi: Vector, Q: Vector, a: int) -> Real:
            return R(sum([p * (Q[a] - Q[b]) for b, p in enumerate(pi) if b != a]))

        rows = zip(self.pi, self._chain[0])
        return [[advantage(pi, Q, a) for a in range(len(Q))] for pi, Q in rows]

    @_kept
    def gradient(self) -> Table:
        """∂V(μ)/∂θ(s,a) of (9b). The next iterate is θ + η times this."""
        weights = [d / (1 - self.M.gamma) for d in self.d]
        return [
            [weight * p * A for p, A in zip(pi, advantages)]
            for weight, pi, advantages in zip(weights, self.pi, self.A)
        ]

    def pi_change(self, s: int, a: int) -> Real:
        """π^(t+1)(a|s) − π^(t)(a|s), to full relative accuracy."""
        step = [self.eta * g for g in self.gradient[s]]
        weights = [p * exp(x) for p, x in zip(self.pi[s], step)]
        ahead = [expm1(_difference(step, a, b)) for b in range(len(step))]
        return self.pi[s][a] * dot(weights, ahead) / sum(weights)

    @_kept
    def next_logits(self) -> Table:
        """The logits after one step of softmax PG."""
        return [
            [x + self.eta * _difference(g, a, a0) for a, x in enumerate(row)]
            for row, g in zip(self.logits, self.gradient)
        ]
