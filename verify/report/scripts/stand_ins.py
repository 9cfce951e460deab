"""Short namesakes of the toolkit, which a script uses where a claim's body calls the toolkit.

They follow the textbook definitions and share no code with the toolkit, so a script that
reproduces a counterexample is a second opinion on it. A script copies only those that it needs.
"""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Any

from mpmath import iv

from verify.arithmetic.standalone import (
    Inequality,
    R,
    ceil,
    dot,
    exp,
    floor,
    log,
    maximum,
    minimum,
    softmax,
    solve,
)


def term(x: Any, *indices: Any) -> R:
    """A term of a sequence or a table."""
    for i in map(floor, indices):
        if i not in (x if isinstance(x, dict) else range(len(x))):
            sys.exit(f"The instance has no term at {i}.")
        x = x[i]
    return R(x)


def span(low: Any, high: Any = None) -> Iterator[R]:
    """Integers that cover a range, which may have no end."""
    first = floor(low)
    return map(R, itertools.count(first) if high is None else range(first, floor(high) + 1))


def each(given: Any, label: str = "") -> Iterator[tuple[str, Any]]:
    """Every comparison in what a function gave, after the labels and places that go with it."""
    if isinstance(given, Inequality | bool):
        yield label, given
    elif isinstance(given, dict):
        for key, item in given.items():
            yield from each(item, f"{label}{key}: ")
    elif isinstance(given, tuple | list) and given and isinstance(given[0], str):
        own, *items = given
        place = f" at {items.pop()}" if len(items) > 1 and is_place(items[-1]) else ""
        yield from each(items, f"{label}{own}{place}: ")
    else:
        for item in with_return_value(given):
            yield from each(item, label)


def is_place(x: Any) -> bool:
    if isinstance(x, tuple | list | dict):
        return all(map(is_place, x.items() if isinstance(x, dict) else x))
    return isinstance(x, str) or not (isinstance(x, Inequality | bool) or hasattr(x, "__iter__"))


def with_return_value(items: Any) -> Iterator[Any]:
    if (last := (yield from items)) is not None:
        yield last


def Measured(*_: Any, **__: Any) -> Iterator[Inequality]:
    """A measurement asserts nothing."""
    return iter(())


Empty = Measured


def equal(a: Any, b: Any) -> Inequality:
    return R(a) == b


def chain(*terms: Any) -> list[Inequality]:
    return [R(a) <= b for a, b in itertools.pairwise(terms)]


def precision(_: int) -> Any:
    """The script has one precision throughout."""
    return nullcontext()


def binomial_tail(n: Any, p: R, k: Any) -> R:
    """P(X >= k), for X successes in n trials."""
    n, p = floor(n), R(p)
    counts = range(max(ceil(k), 0), n + 1)
    return R(sum(math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in counts))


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
    if str(p) in ("inf", "∞"):
        return maximum(map(abs, flat(x)))
    return R(sum(a * a if p == 2 else abs(a) ** p for a in flat(x))) ** R(1, p)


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


def parts(x: Any, tag: int) -> tuple[Any, Any]:
    return (x.at, x.slope) if getattr(x, "tag", None) == tag else (R(x), R(0))


def rule(op: Callable[..., Any]) -> tuple[Any, Any]:
    """An operation on a + da e and b + db e, and its mirror image."""

    def apply(a: Any, b: Any) -> Any:
        tag = max(getattr(a, "tag", -1), getattr(b, "tag", -1))
        at, slope = op(*parts(a, tag), *parts(b, tag))
        return type(a if hasattr(a, "tag") else b)(at, slope, tag)

    return apply, lambda b, a: apply(a, b)


class Dual:
    """at + slope e, where e^2 = 0, so that f(x + e) = f(x) + f'(x) e. Each e has its own tag.

    A finite difference would be shorter, but has no certain error.
    """

    tags = itertools.count()

    def __init__(self, at: Any, slope: Any, tag: int) -> None:
        self.at, self.slope, self.tag = at, slope, tag

    def interval(self) -> Any:
        """For comparisons. At a tie the function may have no derivative, so none is decided."""
        return iv.mpf([-1, 1]) if 0 in self.at.interval() else self.at.interval()

    def exp(self) -> Dual:
        return Dual(exp(self.at), exp(self.at) * self.slope, self.tag)

    def log(self) -> Dual:
        return Dual(log(self.at), self.slope / self.at, self.tag)

    def __pow__(self, n: Any) -> Any:
        if getattr(getattr(R(n), "x", None), "denominator", None) != 1:
            return exp(n * log(self))
        return Dual(self.at**n, n * self.at ** (n - 1) * self.slope, self.tag) if n else R(1)

    __add__, __radd__ = rule(lambda a, da, b, db: (a + b, da + db))
    __sub__, __rsub__ = rule(lambda a, da, b, db: (a - b, da - db))
    __mul__, __rmul__ = rule(lambda a, da, b, db: (a * b, da * b + a * db))
    __truediv__, __rtruediv__ = rule(lambda a, da, b, db: (a / b, (da - a / b * db) / b))
    __rpow__: Any = lambda b, a: exp(b * log(a))
    __neg__: Any = lambda a: 0 - a
    __abs__: Any = lambda a: a if a > 0 else -a
    __lt__, __le__, __gt__, __ge__ = R.__lt__, R.__le__, R.__gt__, R.__ge__
    __eq__, __ne__, __bool__ = R.__eq__, R.__ne__, R.__bool__


def entrywise(f: Callable[[Any], Any], x: Any) -> Any:
    return [entrywise(f, a) for a in x] if hasattr(x, "__iter__") else f(x)


def derivative(f: Callable[[Any], Any], x: Any, order: int = 1) -> Any:
    if order == 0:
        return f(R(x))
    tag = next(Dual.tags)
    return entrywise(lambda y: parts(y, tag)[1], derivative(f, Dual(R(x), R(1), tag), order - 1))


def partials(f: Callable[[Any], Any], x: Any) -> list[Any]:
    """The derivative of f in each entry of a vector or a table."""

    def along(k: int, t: Any) -> Any:
        places = itertools.count()
        return f(entrywise(lambda a: t if next(places) == k else R(a), x))

    return [derivative(partial(along, k), a) for k, a in enumerate(flat(x))]


def gradient(f: Callable[[Any], Any], x: Any) -> Any:
    slopes = iter(partials(f, x := list(x)))
    return entrywise(lambda _: next(slopes), x)


def hessian(f: Callable[[Any], Any], x: Any) -> Any:
    return partials(lambda y: partials(f, y), list(x))
