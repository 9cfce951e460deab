"""A finite discounted MDP, and the evaluation of a policy on it.

States are 0, 1, …, and each has its own actions 0, 1, …. For a policy π, with P_π and r_π its
transition matrix and rewards,

    V = (I − γP_π)⁻¹ r_π,    Q(s,a) = r(s,a) + γ Σ P(s′|s,a) V(s′),    A = Q − V,
    d = (1 − γ)(I − γP_πᵀ)⁻¹ μ.
"""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import Any, Protocol, TypeAlias

from flint import fmpq

from verify.arithmetic import Evidence, InputError, Number, Vector, like, rational, solve
from verify.arithmetic.lanes import laned
from verify.arithmetic.linear import solve_bare, wrapped

MAX_DENSE = 25 * 10**6

Table: TypeAlias = Sequence[Sequence[Number]]
"""One number to each state and action, read as ``x[s][a]``: a policy, θ, Q, or λ."""


class Evaluation:
    """What a policy is worth: ``V[s]``, ``Q[s][a]``, ``A[s][a]`` and the visitation ``d[s]``."""

    def __init__(
        self,
        pi: Table,
        V: Vector,
        Q: Table | Callable[[], Table],
        d: Callable[[], Vector],
    ) -> None:
        self.pi, self.V, self._Q, self._d = pi, V, Q, d

    def __repr__(self) -> str:
        return f"<Evaluation: {len(self.V)} states>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Evaluation, (self.pi, self.V, self.Q, partial(list, self.d))

    @cached_property
    def Q(self) -> Table:
        """The value of each action, when the policy takes over after it."""
        return self._Q() if callable(self._Q) else self._Q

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


@dataclass(frozen=True, repr=False)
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

    # At one precision, a search may give a claim the same object again.
    reusable = True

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

    @cached_property
    def P(self) -> tuple[Table, ...]:
        """``P[s][a][s′]`` with its zeros, for an MDP of up to 25 million such entries."""
        if (size := self.S * sum(self.shape)) > MAX_DENSE:
            raise InputError(
                f"a dense P of {size:,} entries is past the limit of {MAX_DENSE:,}; "
                "M.successors[s][a] lists the transitions that can happen"
            )
        zero = like(self.gamma, 0)
        return tuple(
            tuple(tuple(row.get(t, zero) for t in range(self.S)) for row in map(dict, rows))
            for rows in self.successors
        )

    def backup(self, v: Vector) -> Table:
        """The table of ``r(s,a) + γ Σ P(s′|s,a) v(s′)``."""
        if len(v) != len(self.r):
            raise InputError(f"there are {self.S} states, but {len(v)} values")
        bare = (evidence := self._evidence_with(v)) is not None
        gamma, *ahead = _values([self.gamma, *v], bare)
        table = []
        for rewards, rows in zip(self.r, self.successors):
            line = _values(rewards, bare)
            for a, row in enumerate(rows):
                mean = 0
                for t, p in row:
                    mean += (p.value if bare else p) * ahead[t]  # type: ignore[attr-defined]
                line[a] = line[a] + gamma * mean
            table.append(tuple(line) if evidence is None else wrapped(line, evidence))
        return tuple(table)

    def transitions(self, pi: Table) -> Table:
        """The matrix ``P_π[s][s′]`` of the Markov chain that the policy makes."""
        self.require_policy(pi)
        matrix = [[like(self.gamma, 0)] * self.S for _ in range(self.S)]
        for s, a in self.pairs:
            for t, p in self.successors[s][a]:
                matrix[s][t] += pi[s][a] * p
        return tuple(map(tuple, matrix))

    def evaluate(self, pi: Table) -> Evaluation:
        """Evaluate the policy ``pi[s][a]`` in the number type of this MDP."""
        self.require_policy(pi)
        bare = (evidence := self._evidence_with(*pi)) is not None
        solver: Any = solve if evidence is None else partial(solve_bare, evidence=evidence)
        (gamma,), matrix, means = _values([self.gamma], bare), [], []
        for s, rows in enumerate(self.successors):
            line, mean = [0] * len(pi), 0
            line[s] = 1
            for row, r, chance in zip(rows, _values(self.r[s], bare), _values(pi[s], bare)):
                if type(chance) is not fmpq or chance:
                    mean, discounted = mean + r * chance, gamma * chance
                    for t, p in row:
                        line[t] -= discounted * (p.value if bare else p)  # type: ignore[attr-defined]
            matrix.append(line)
            means.append(mean)
        V = solver(matrix, means)

        def d() -> Vector:
            return solver(list(zip(*matrix)), [(1 - gamma) * m for m in _values(self.mu, bare)])

        return Evaluation(pi, V, partial(self.backup, V), d)

    def require_policy(self, pi: Table) -> None:
        """Raise ``InputError`` unless ``pi`` has an entry to each state and action."""
        if (shape := tuple(map(len, pi))) != self.shape:
            wanted, given = map(reprlib.repr, (self.shape, shape))
            raise InputError(f"the states have {wanted} actions, but the policy has {given}")

    def _evidence_with(self, *rows: Vector) -> Evidence | None:
        """The weakest evidence in these rows and in γ, P, r and μ, if all of them are ``Real``s.

        They are then computed on without their wrappers, which cost more than the arithmetic.
        """
        try:
            return max([self._evidence, *[x.evidence for row in rows for x in row]])  # type: ignore[attr-defined]
        except AttributeError:
            return None

    @cached_property
    def _evidence(self) -> Evidence:
        chances = (p for rows in self.successors for row in rows for _, p in row)
        numbers: Any = chain([self.gamma], self.mu, *self.r, chances)
        return max([x.evidence for x in numbers])

    def __repr__(self) -> str:
        return f"<MDP: {self.S} states, {sum(self.shape)} state-action pairs, γ = {self.gamma}>"

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _symbols(self) -> dict[str, Any]:
        """The MDP as a report writes it: P is dense, as in a JSON file."""
        P = [
            [[dict(row).get(t, 0) for t in range(self.S)] for row in rows] if self.S <= 12 else "…"
            for rows in self.successors
        ]
        return {"gamma": self.gamma, "P": P, "r": self.r, "mu": self.mu, "q": self.q}


def _values(numbers: Any, bare: bool) -> list[Any]:
    return [x.value for x in numbers] if bare else list(numbers)


def uniform_policy(M: Model) -> Table:
    """The policy under which the actions of a state are equally likely."""
    return tuple((like(M.gamma, Fraction(1, n)),) * n for n in M.shape)


@lru_cache(256)
def uniform(shape: tuple[int, ...]) -> tuple[Vector, Table]:
    """The uniform μ and q, for states that have so many actions."""
    share = Fraction(1, sum(shape))
    return (Fraction(1, len(shape)),) * len(shape), tuple([(share,) * n for n in shape])


def dense(gamma: Any, P: Any, r: Any, mu: Any = None, q: Any = None) -> MDP:
    """The exact MDP with ``P[s][a][s′]`` and ``r[s][a]``, taken on trust; μ and q are uniform."""
    even_mu, even_q = uniform(tuple(map(len, r)))
    return MDP(
        _number(gamma),
        tuple(
            tuple(
                tuple((t, p) for t, p in enumerate(map(_number, row)) if laned(p) or p)
                for row in rows
            )
            for rows in P
        ),
        _table(r),
        tuple(map(_number, mu)) if mu is not None else even_mu,
        _table(q) if q is not None else even_q,
    )


def _table(rows: Any) -> Table:
    return tuple(tuple(map(_number, row)) for row in rows)


def _number(x: Any) -> Number:
    return x if laned(x) else rational(x)
