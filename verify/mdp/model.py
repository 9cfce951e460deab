"""A finite discounted MDP, and the evaluation of a policy on it.

States are 0, 1, …, and each has its own actions 0, 1, …. For a policy π, with P_π and r_π its
transition matrix and rewards,

    V = (I − γP_π)⁻¹ r_π,    Q(s,a) = r(s,a) + γ Σ P(s′|s,a) V(s′),    A = Q − V,
    d = (1 − γ)(I − γP_πᵀ)⁻¹ μ.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Protocol, TypeAlias

from verify.arithmetic import Number, dot, like, rational, solve

Table: TypeAlias = Sequence[Sequence[Number]]
"""One number to each state and action, read as ``x[s][a]``: a policy, θ, Q, or λ."""


class Evaluation:
    """What a policy is worth: ``V[s]``, ``Q[s][a]``, ``A[s][a]`` and the visitation ``d[s]``."""

    def __init__(
        self, pi: Table, V: Sequence[Number], Q: Table, d: Callable[[], Sequence[Number]]
    ) -> None:
        self.pi, self.V, self.Q, self._d = pi, V, Q, d

    @cached_property
    def d(self) -> Sequence[Number]:
        """The discounted state visitation distribution from μ."""
        return self._d()

    @cached_property
    def A(self) -> Table:
        """The advantage Q − V."""
        return tuple(tuple(q - v for q in row) for row, v in zip(self.Q, self.V))

    @cached_property
    def visitation(self) -> Table:
        """The state-action visitation λ(s,a) = d(s) π(a|s)."""
        return tuple(tuple(d * p for p in row) for row, d in zip(self.pi, self.d))


class Model(Protocol):
    """What a policy-gradient solver needs of an MDP, written out or lumped."""

    @property
    def gamma(self) -> Number: ...

    @property
    def shape(self) -> tuple[int, ...]: ...

    def evaluate(self, pi: Table) -> Evaluation: ...


@dataclass(frozen=True)
class MDP:
    """``successors[s][a]`` lists the pairs ``(s′, P(s′|s,a))`` whose probability is positive.

    ``mu`` is the initial distribution, and ``q`` the reference distribution over state-action
    pairs that REPS uses. ``states`` and ``actions`` hold names, where a file gave any.
    """

    gamma: Number
    successors: tuple[tuple[tuple[tuple[int, Number], ...], ...], ...]
    r: Table
    mu: Sequence[Number]
    q: Table
    states: tuple[str, ...] = ()
    actions: tuple[tuple[str, ...], ...] = ()

    @property
    def S(self) -> int:
        """The number of states."""
        return len(self.r)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The number of actions of each state."""
        return tuple(map(len, self.r))

    @cached_property
    def pairs(self) -> tuple[tuple[int, int], ...]:
        """Every (s, a), in order."""
        return tuple((s, a) for s, n in enumerate(self.shape) for a in range(n))

    def backup(self, v: Sequence[Number]) -> Table:
        """The table of ``r(s,a) + γ Σ P(s′|s,a) v(s′)``."""
        return tuple(
            tuple(r + self.gamma * sum(p * v[t] for t, p in row) for r, row in zip(rewards, rows))
            for rewards, rows in zip(self.r, self.successors)
        )

    def evaluate(self, pi: Table) -> Evaluation:
        """Evaluate the policy ``pi[s][a]`` in the number type of this MDP."""
        matrix: list[list[Number]] = [[0] * self.S for _ in range(self.S)]
        for s, (rows, weights) in enumerate(zip(self.successors, pi, strict=True)):
            matrix[s][s] = 1
            for row, weight in zip(rows, weights, strict=True):
                discounted = self.gamma * weight
                for t, p in row:
                    matrix[s][t] -= discounted * p
        V = solve(matrix, [dot(r, weights) for r, weights in zip(self.r, pi)])

        def d() -> Sequence[Number]:
            return solve(list(zip(*matrix)), [(1 - self.gamma) * m for m in self.mu])

        return Evaluation(pi, V, self.backup(V), d)

    def _symbols(self) -> dict[str, Any]:
        """The MDP as a report writes it: P is dense, as in a JSON file."""
        P = [
            [[dict(row).get(t, 0) for t in range(self.S)] for row in rows] if self.S <= 12 else "…"
            for rows in self.successors
        ]
        return {"gamma": self.gamma, "P": P, "r": self.r, "mu": self.mu, "q": self.q}


def uniform_policy(M: Model) -> Table:
    """π(a|s) = 1/|A_s|."""
    return tuple((like(M.gamma, Fraction(1, n)),) * n for n in M.shape)


def dense(gamma: Any, P: Any, r: Any, mu: Any = None, q: Any = None) -> MDP:
    """The exact MDP with ``P[s][a][s′]`` and ``r[s][a]``, taken on trust; μ and q are uniform."""
    pairs = sum(map(len, r))
    return MDP(
        rational(gamma),
        tuple(
            tuple(tuple((t, p) for t, p in enumerate(map(rational, row)) if p) for row in rows)
            for rows in P
        ),
        _table(r),
        tuple(map(rational, mu)) if mu is not None else (Fraction(1, len(r)),) * len(r),
        _table(q) if q is not None else tuple((Fraction(1, pairs),) * len(row) for row in r),
    )


def _table(rows: Any) -> Table:
    return tuple(tuple(map(rational, row)) for row in rows)
