"""Values without the MDP's discount: over H steps, and on average over an endless run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from verify.arithmetic import InputError, Number, Vector, dot, like, maximum, minus, solve
from verify.arithmetic.elementary import nested
from verify.arithmetic.rationals import whole
from verify.mdp import MDP, Table
from verify.solvers.optimal import deterministic_policy, greedy


@dataclass(frozen=True)
class Stages:
    """For each step h = 0…H − 1: the policy ``pi[h]``, ``Q[h]`` and the advantage ``A[h]``.

    ``V[h]`` is the reward still to come at step h, and ``d[h]`` is the distribution of the state
    then, from μ. Both go on to h = H, where V is 0.
    """

    pi: Sequence[Table]
    V: Sequence[Vector]
    Q: Sequence[Table]
    A: Sequence[Table]
    d: Sequence[Vector]


def finite_horizon(
    M: MDP, H: Number, pi: Table | Sequence[Table] | None = None, *, gamma: Number = 1
) -> Stages:
    """The values of H steps of ``pi``, which is one policy or a policy to each step.

    Without ``pi`` they are the optimal values, with a policy that attains them as far as the
    working precision can tell. M's discount plays no part; pass ``gamma=M.gamma`` to use it.
    """
    H = whole(H, "the horizon")
    given: Any = pi
    if given is not None and len(given) and not nested(given[0][0]):
        given = [given] * H
    if given is not None and len(given) != H:
        raise InputError(f"the horizon is {H}, but there are {len(given)} policies")
    zero = like(M.gamma, 0)
    model = replace(M, gamma=zero + gamma)
    V: list[Vector] = [(zero,) * M.S]
    Q: list[Table] = []
    for h in reversed(range(H)):
        Q.append(model.backup(V[-1]))
        if given is None:
            V.append(tuple(map(maximum, Q[-1])))
        else:
            M.require_policy(given[h])
            V.append(tuple(map(dot, given[h], Q[-1])))
    V, Q = V[::-1], Q[::-1]
    policies = [deterministic_policy(M, greedy(q)) for q in Q] if given is None else given
    d = [M.mu]
    for policy in policies:
        following = [zero] * M.S
        for s, a in M.pairs:
            for t, p in M.successors[s][a]:
                following[t] += d[-1][s] * policy[s][a] * p
        d.append(tuple(following))
    A = [tuple(tuple(x - v for x in row) for row, v in zip(q, values)) for q, values in zip(Q, V)]
    return Stages(tuple(policies), tuple(V), tuple(Q), tuple(A), tuple(d))


@dataclass(frozen=True)
class Average:
    """``gain[s]`` is the reward per step in the long run from s, and ``bias[s]`` the total by which
    rewards exceed it. ``limit[s]`` is the long-run distribution of the state, from s."""

    gain: Vector
    bias: Vector
    limit: Table


def gain_and_bias(M: MDP, pi: Table) -> Average:
    """g = P*r and h = (I − P + P*)⁻¹(r − g), where P* is the Cesàro limit of the powers of P_π.

    The chain may be periodic, and may have several recurrent classes.
    """
    P, states = M.transitions(pi), range(M.S)
    r = [dot(rewards, chances) for rewards, chances in zip(M.r, pi)]
    classes = _recurrent_classes(P)
    recurrent = set().union(*classes)
    # A recurrent state's row is that of the identity, which fixes its chance of ending in a class.
    leaving = [[(s == t) - P[s][t] * (s not in recurrent) for t in states] for s in states]
    limit = [[like(M.gamma, 0)] * M.S for _ in states]
    for members in classes:
        balance = [[(s == t) - P[s][t] for s in members] for t in members[1:]]
        one = like(M.gamma, 1)
        stationary = solve([[one] * len(members), *balance], [1] + [0] * len(balance))
        for s, chance in enumerate(solve(leaving, [int(s in members) for s in states])):
            for t, share in zip(members, stationary):
                limit[s][t] = chance * share
    gain = tuple(dot(row, r) for row in limit)
    bias = solve(
        [[(s == t) - P[s][t] + limit[s][t] for t in states] for s in states], minus(r, gain)
    )
    return Average(gain, tuple(bias), tuple(map(tuple, limit)))


def _recurrent_classes(P: Table) -> list[list[int]]:
    import numpy as np
    from scipy.sparse.csgraph import connected_components

    possible = np.array([[bool(p != 0) for p in row] for row in P])
    count, labels = connected_components(possible, connection="strong")
    closed = [labels == k for k in range(count) if not possible[labels == k][:, labels != k].any()]
    return [np.flatnonzero(members).tolist() for members in closed]
