"""The primal, the dual and what links them, for any regulariser F.

J_P(λ) = ⟨λ, r⟩ − F(λ),   maximised over λ ≥ 0 with Eλ = (1 − γ)μ,
(Eλ)(s) = Σ_a λ(s,a) − γ Σ P(s|s′,a) λ(s′,a),
A^v(s,a) = r(s,a) + γ Σ P(s′|s,a) v(s′) − v(s),
J_L(λ, v) = (1 − γ)⟨μ, v⟩ + ⟨λ, A^v⟩ − F(λ),
J_D(v) = (1 − γ)⟨μ, v⟩ + F*(A^v),   the maximum of J_L over distributions λ.
"""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from verify.arithmetic import InputError, Number, dot, flat
from verify.mdp import MDP, Table
from verify.solvers.reps.regularisers import Regulariser, Vector

T = TypeVar("T")


def tabulated(M: MDP, vector: Iterable[T]) -> tuple[tuple[T, ...], ...]:
    """The inverse of ``flat``."""
    entries = iter(vector)
    return tuple(tuple(islice(entries, n)) for n in M.shape)


def advantage(M: MDP, v: Vector) -> Table:
    """A^v."""
    return tuple(tuple(x - v_s for x in row) for row, v_s in zip(M.backup(v), v, strict=True))


def columns(M: MDP) -> list[dict[int, Number]]:
    """The matrix E: for each pair, the entries of its column that may not be zero."""
    found = [{t: -M.gamma * p for t, p in M.successors[s][a]} for s, a in M.pairs]
    return [column | {s: column.get(s, 0) + 1} for (s, _), column in zip(M.pairs, found)]


def flow_residual(M: MDP, lam: Table) -> list[Number]:
    """(1 − γ)μ − Eλ, which is zero just when λ is the visitation of a policy."""
    inflow: list[Number] = [0] * M.S
    for s, a in M.pairs:
        for t, p in M.successors[s][a]:
            inflow[t] += lam[s][a] * p
    return [(1 - M.gamma) * m + M.gamma * x - sum(row) for m, x, row in zip(M.mu, inflow, lam)]


def primal(M: MDP, F: Regulariser, lam: Table) -> Number:
    """J_P(λ)."""
    return dot(flat(lam), flat(M.r)) - F.value(flat(lam), flat(M.q))


def dual(M: MDP, F: Regulariser, v: Vector) -> Number:
    """J_D(v). Adding a constant to v leaves it unchanged."""
    return (1 - M.gamma) * dot(M.mu, v) + F.conjugate(flat(advantage(M, v)), flat(M.q))


def candidate(M: MDP, F: Regulariser, v: Vector) -> Table:
    """λ^v, the distribution that maximises J_L(·, v). It is a visitation only at the optimum."""
    return tabulated(M, F.maximiser(flat(advantage(M, v)), flat(M.q)))


def gradient(M: MDP, F: Regulariser, v: Vector) -> list[Number]:
    """∇J_D(v) = (1 − γ)μ − Eλ^v."""
    return flow_residual(M, candidate(M, F, v))


def policy(M: MDP, lam: Table) -> Table:
    """π(a|s) ∝ λ(s,a). Where λ gives a state no mass, it is q(a|s)."""
    rows = (row if sum(row) != 0 else q for row, q in zip(lam, M.q))
    return tuple(tuple(x / total for x in row) for row in rows for total in [sum(row)])


def policy_value(M: MDP, F: Regulariser, pi: Table) -> Number:
    """J_P(λ^π), at the true visitation of π."""
    return primal(M, F, M.evaluate(pi).visitation)


def require_positive_q(M: MDP) -> None:
    for s, a in M.pairs:
        if not M.q[s][a] > 0:
            raise InputError(f"REPS needs q > 0, but q is {M.q[s][a]} at state {s}, action {a}")
