"""Short namesakes of the toolkit, which a script uses where a claim's body calls the toolkit.

They follow the textbook definitions and share no code with the toolkit, so a script that
reproduces a counterexample is a second opinion on it.
"""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from verify.arithmetic.standalone import Line, R, ceil, dot, exp, floor, log, maximum, solve, sqrt


class MDP:
    """A discounted MDP with transitions P[s][a][t], rewards r[s][a] and start distribution mu."""

    def __init__(self, gamma: R, P: Any, r: Any, mu: Any, q: Any) -> None:
        self.gamma, self.P, self.r, self.mu, self.q = gamma, P, r, mu, q
        self.S, self.shape = len(r), tuple(map(len, r))
        self.pairs = [(s, a) for s in range(self.S) for a in range(len(r[s]))]
        self.successors = [[[x for x in enumerate(p) if x[1]] for p in rows] for rows in P]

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


def optimal(M: MDP) -> Any:
    """Policy iteration."""
    choice = [0] * M.S
    while True:
        found = M.evaluate([[R(int(a == c)) for a in range(n)] for c, n in zip(choice, M.shape)])
        better = [(s, a) for s, a in M.pairs if a != choice[s] and found.A[s][a] > 0]
        if not better:
            return SimpleNamespace(V=found.V, Q=found.Q, actions=tuple(choice), evaluation=found)
        choice[better[0][0]] = better[0][1]


def uniform_policy(M: MDP) -> Any:
    return [[R(1, n)] * n for n in M.shape]


def soft_backup(M: MDP, v: Any, tau: R) -> Any:
    return [tau * logsumexp([q / tau for q in row]) for row in M.backup(v)]


def soft_evaluate(M: MDP, pi: Any, tau: R) -> Any:
    """The policy also earns tau times its entropy at every step."""
    r = [[x + tau * entropy(p) for x in row] for row, p in zip(M.r, pi)]
    found = MDP(M.gamma, M.P, r, M.mu, M.q).evaluate(pi)
    found.Q = M.backup(found.V)
    found.A = [[x - v for x in row] for row, v in zip(found.Q, found.V)]
    return found


def finite_horizon(M: MDP, H: Any, pi: Any = None, *, gamma: Any = 1) -> Any:
    """Backward induction, for one policy, a policy to each step, or else the best."""
    H, model = floor(H), MDP(R(gamma), M.P, M.r, M.mu, M.q)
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


def binomial_tail(n: Any, p: R, k: Any) -> R:
    """P(X >= k), for X successes in n trials."""
    n, p = floor(n), R(p)
    counts = range(max(ceil(k), 0), n + 1)
    return R(sum(math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in counts))


def term(x: Any, *indices: Any) -> R:
    """A term of a sequence or a table."""
    for i in map(floor, indices):
        if not 0 <= i < len(x):
            sys.exit(f"The instance has no term at {i}.")
        x = x[i]
    return R(x)


class Fields(dict[str, Any]):
    """Values that can be read as x["name"] or as x.name."""

    def __init__(self, values: Any) -> None:
        super().__init__(values)
        self.__dict__ = self


def each(items: Any, label: str = "") -> Iterator[tuple[str, Any]]:
    """Every comparison in what a function gave, with the label before it."""
    if not hasattr(items, "__iter__"):
        yield label, items
        return
    for item in items:
        if isinstance(item, str):
            label = item
        elif item is not None:
            yield from each(item, label)


def Measured(*_: Any, **__: Any) -> None:
    """A measurement asserts nothing."""


Empty = Measured


def equal(a: Any, b: Any) -> Line:
    return R(a) == b


def chain(*terms: Any) -> list[Line]:
    return [R(a) <= b for a, b in itertools.pairwise(terms)]


def expm1(x: R) -> R:
    return exp(x) - 1


def log1p(x: R) -> R:
    return log(1 + x)


def flat(x: Any) -> list[R]:
    """The entries of a vector or a table."""
    return [e for row in x for e in flat(row)] if hasattr(x, "__iter__") else [R(x)]


def plus(*terms: Any) -> Any:
    return [plus(*x) for x in zip(*terms)] if hasattr(terms[0], "__iter__") else sum(terms)


def scaled(c: Any, x: Any) -> Any:
    return [scaled(c, a) for a in x] if hasattr(x, "__iter__") else c * x


def minus(x: Any, y: Any) -> Any:
    return plus(x, scaled(-1, y))


def norm(x: Any, p: Any = 2) -> R:
    sizes = [abs(a) for a in flat(x)]
    if str(p) == "inf":
        return maximum(sizes)
    return sqrt(dot(sizes, sizes)) if p == 2 else R(sum(a**p for a in sizes)) ** R(1, p)


def squared_norm(x: Any, p: Any = 2) -> R:
    return dot(x, x) if p == 2 else norm(x, p) ** 2


def logsumexp(x: Any) -> R:
    return log(sum(exp(a) for a in flat(x)))


def entropy(p: Any) -> R:
    return -R(sum(a * log(a) for a in flat(p) if a))


def kl(p: Any, q: Any) -> R:
    return R(sum(a * log(a / b) for a, b in zip(flat(p), flat(q), strict=True) if a))


def total_variation(p: Any, q: Any) -> R:
    return R(sum(abs(a - b) for a, b in zip(flat(p), flat(q), strict=True))) / 2
