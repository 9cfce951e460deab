"""MDPs and their solvers."""

from __future__ import annotations

from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

from mpmath import iv

from verify.arithmetic.standalone import R, dot, floor, minimum, softmax, solve
from verify.report.scripts.stand_ins.numbers import entropy, logsumexp, minus, norm, scaled


@dataclass(eq=False)
class MDP:
    """A discounted MDP with transitions P[s][a][t], rewards r[s][a] and start distribution mu."""

    gamma: R
    successors: Any  # for each s and a, the pairs (t, P[s][a][t])
    r: Any
    mu: Any
    q: Any

    def __post_init__(self) -> None:
        self.S, self.shape = len(self.r), tuple(map(len, self.r))
        self.pairs = [(s, a) for s in range(self.S) for a in range(self.shape[s])]
        self.P = [
            [[R(sum(p for u, p in row if u == t)) for t in range(self.S)] for row in rows]
            for rows in self.successors
        ]

    def backup(self, V: Any) -> Any:
        return [[x + self.gamma * dot(p, V) for x, p in zip(*row)] for row in zip(self.r, self.P)]

    def transitions(self, pi: Any) -> Any:
        return [[dot(x, column) for column in zip(*rows)] for x, rows in zip(pi, self.P)]

    def evaluate(self, pi: Any) -> Any:
        """V = (I - gamma P_pi)^-1 r_pi, and d = (1 - gamma) (I - gamma P_pi^T)^-1 mu."""
        states, gamma, P_pi = range(self.S), self.gamma, self.transitions(pi)
        matrix = [[int(s == t) - gamma * P_pi[s][t] for t in states] for s in states]
        V = solve(matrix, [dot(pi[s], self.r[s]) for s in states])
        d = solve(zip(*matrix), [(1 - gamma) * x for x in self.mu])
        Q = self.backup(V)
        A = [[x - V[s] for x in Q[s]] for s in states]
        visitation = [[d[s] * x for x in pi[s]] for s in states]
        return SimpleNamespace(pi=pi, V=V, Q=Q, A=A, d=d, visitation=visitation)


def make_mdp(P: Any, r: Any, gamma: Any, *, mu: Any = None, q: Any = None) -> MDP:
    """Unless they are given, mu and the reference distribution q[s][a] are uniform."""
    successors = [[[(t, R(p)) for t, p in enumerate(row) if R(p)] for row in rows] for rows in P]
    mu = mu or [R(1, len(r))] * len(r)
    q = q or [[R(1, sum(map(len, r)))] * len(row) for row in r]
    r, q = ([list(map(R, row)) for row in table] for table in (r, q))
    return MDP(R(gamma), successors, r, list(map(R, mu)), q)


def optimal(M: MDP, start: Any = None) -> Any:
    """Policy iteration."""
    choice = list(start or [0] * M.S)
    while True:
        found = M.evaluate([[R(int(a == c)) for a in range(n)] for c, n in zip(choice, M.shape)])
        better = [(s, a) for s, a in M.pairs if a != choice[s] and found.A[s][a] > 0]
        if not better:
            return SimpleNamespace(V=found.V, Q=found.Q, actions=tuple(choice), evaluation=found)
        choice[better[0][0]] = better[0][1]


def least_visitation(M: MDP) -> R:
    """The least d(s) of any state and policy: the optimum when each visit to s costs 1."""
    costs = ([[R(-int(s == t))] * M.shape[t] for t in range(M.S)] for s in range(M.S))
    return minimum((M.gamma - 1) * dot(M.mu, optimal(replace(M, r=r)).V) for r in costs)


def uniform_policy(M: MDP) -> Any:
    return [[R(1, n)] * n for n in M.shape]


def soft_backup(M: MDP, v: Any, tau: R) -> Any:
    return [tau * logsumexp([q / tau for q in row]) for row in M.backup(v)]


def soft_evaluate(M: MDP, pi: Any, tau: R) -> Any:
    """The policy also earns tau times its entropy at every step."""
    r = [[x + tau * entropy(p) for x in row] for row, p in zip(M.r, pi)]
    found = replace(M, r=r).evaluate(pi)
    found.Q = M.backup(found.V)
    found.A = [[x - v for x in row] for row, v in zip(found.Q, found.V)]
    return found


def soft_optimal(M: MDP, tau: R) -> Any:
    """Soft policy iteration finds v. The soft backup T contracts by gamma, so the optimum lies
    within max |Tv - v| / (1 - gamma) of v, however v was found."""
    better = [R(0)] * M.S
    for _ in range(500):
        v, pi = better, softmax(scaled(1 / R(tau), M.backup(better)))
        radius = norm(minus(soft_backup(M, v, tau), v), "inf") / (1 - M.gamma)
        if (radius < R(10) ** (-iv.dps // 2)).truth:
            break
        better = [R(x.interval().mid) for x in soft_evaluate(M, pi, tau).V]
    V = [x + radius * R(iv.mpf([-1, 1])) for x in v]
    return SimpleNamespace(V=V, Q=M.backup(V), pi=softmax(scaled(1 / R(tau), M.backup(V))))


def finite_horizon(M: MDP, H: Any, pi: Any = None, *, gamma: Any = 1) -> Any:
    """Backward induction, for one policy, a policy to each step, or else the best."""
    H, model = floor(H), replace(M, gamma=R(gamma))
    given = pi if pi and hasattr(pi[0][0], "__iter__") else [pi] * H
    found = SimpleNamespace(pi=[], V=[[R(0)] * M.S], Q=[], A=[], d=[M.mu])
    for policy in reversed(given):
        Q = model.backup(found.V[0])
        policy = policy or [[R(int(a == q.index(max(q)))) for a in range(len(q))] for q in Q]
        V = list(map(dot, policy, Q))
        A = [[x - v for x in row] for row, v in zip(Q, V)]
        for stages, stage in zip((found.pi, found.V, found.Q, found.A), (policy, V, Q, A)):
            stages.insert(0, stage)
    for policy in found.pi:
        found.d.append([dot(found.d[-1], column) for column in zip(*M.transitions(policy))])
    return found


def gain_and_bias(M: MDP, pi: Any) -> Any:
    """g = L r and h = (I - P + L)^-1 (r - g), where L[s] is the long-run distribution from s."""
    P, states, r = M.transitions(pi), range(M.S), list(map(dot, pi, M.r))
    reach = [{t for t in states if t == s or P[s][t]} for s in states]
    for t in states:
        reach = [seen | reach[t] if t in seen else seen for seen in reach]
    recurrent = [s for s in states if all(s in reach[t] for t in reach[s])]
    leaving = [[int(s == t) - P[s][t] * int(s not in recurrent) for t in states] for s in states]
    L = [[R(0)] * M.S for _ in states]
    for members in (sorted(reach[s]) for s in recurrent if s == min(reach[s])):
        balance = [[int(s == t) - P[s][t] for s in members] for t in members[1:]]
        stationary = solve([[1] * len(members), *balance], [1] + [0] * len(balance))
        for s, chance in enumerate(solve(leaving, [int(s in members) for s in states])):
            for t, share in zip(members, stationary):
                L[s][t] = chance * share
    gain = [dot(row, r) for row in L]
    matrix = [[int(s == t) - P[s][t] + L[s][t] for t in states] for s in states]
    return SimpleNamespace(gain=gain, bias=solve(matrix, minus(r, gain)), limit=L)
