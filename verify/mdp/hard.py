"""The hard MDP (10)–(20) of Li, Wei, Chi, Gu and Chen, with copies of a state lumped into one.

Rows are indexed as in the paper. Row 0 is the absorbing state, rows 1 and 2 stand for one state of
the buffers S₁ and S₂, rows 3…H are the primary states, and row ``bar(s)`` = −s is the adjoint state
s̄, so a table is a sequence of 2H + 1 rows. Boosters have one action and need no row. States that
the partition leaves over are absorbing, unrewarded and unreachable.

The rows form a chain: values come from one pass up it and visitation from one pass down, at a cost
of O(H) whatever N = |S| is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from verify.arithmetic import InputError, Number, dot, exact
from verify.mdp.model import Evaluation, Table

a0, a1, a2 = 0, 1, 2


def bar(s: int) -> int:
    """The row of the adjoint state s̄."""
    return -s


@dataclass(frozen=True)
class HardMDP:
    """N states in all, m in each of the 2H booster sets, and n1 and n2 in the two buffers.

    The constants c_h, c_m, c_b1 and c_b2 of (11)–(13) are derived from these integers.
    """

    gamma: Number
    H: int
    N: int
    m: int
    n1: int
    n2: int
    c_p: Number

    @property
    def least_N(self) -> int:
        """The number of states that the partition (10) names."""
        return 1 + (self.H - 2) + self.H + self.n1 + self.n2 + 2 * self.H * self.m

    @property
    def c_h(self) -> Number:
        return self.H * (1 - self.gamma)  # (11)

    @property
    def c_b1(self) -> Number:
        return self.n1 / ((1 - self.gamma) * self.N)  # (12)

    @property
    def c_b2(self) -> Number:
        return self.n2 / ((1 - self.gamma) * self.N)  # (12)

    @property
    def c_m(self) -> Number:
        return self.m / ((1 - self.gamma) * self.N)  # (13)

    @cached_property
    def p(self) -> Number:
        return self.c_p * (1 - self.gamma)  # (14b)

    @cached_property
    def tau(self) -> Sequence[Number]:
        """τ_s of (14a), for s = 0…H + 1."""
        return [self.gamma ** Fraction(2 * s, 3) / 2 for s in range(self.H + 2)]

    @cached_property
    def r(self) -> Sequence[Number]:
        """r_s of (14c), for s = 0…H + 1."""
        return [self.gamma ** Fraction(4 * s + 5, 6) / 2 for s in range(self.H + 2)]

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The number of actions of each row."""
        return (1, 2, 2, *[3] * (self.H - 2), *[2] * self.H)

    def evaluate(self, pi: Table) -> Evaluation:
        """Evaluate a policy that treats copies alike. ``d[1]`` and ``d[2]`` are for one copy."""
        gamma, p, tau, r = self.gamma, self.p, self.tau, self.r
        zero = gamma * 0
        V = [zero] * len(self.shape)
        Q: list[tuple[Number, ...]] = [(zero,)] * len(self.shape)
        for s in range(1, self.H + 1):
            if s <= 2:
                Q[s] = (-(gamma ** (2 * s)), gamma ** (2 * s))  # (18)
            else:
                Q[s] = (  # (16)
                    r[s] + gamma * gamma * p * tau[s - 2],
                    gamma * V[bar(s - 1)],
                    r[s] + gamma * p * V[bar(s - 2)],
                )
            V[s] = dot(pi[s], Q[s])
            Q[bar(s)] = (gamma * tau[s], gamma * V[s])  # (17), (19)
            V[bar(s)] = dot(pi[bar(s)], Q[bar(s)])
        return Evaluation(pi, V, Q, lambda: self._visitation(pi))

    def _visitation(self, pi: Table) -> Sequence[Number]:
        gamma, H = self.gamma, self.H
        start = (1 - gamma) / self.N
        boost = gamma * self.m * start  # (20)
        d = [start] * len(self.shape)
        for s in range(H, 0, -1):
            d[bar(s)] = start + boost
            if 3 <= s + 1 <= H:
                d[bar(s)] += gamma * d[s + 1] * pi[s + 1][a1]
            if s + 2 <= H:
                d[bar(s)] += gamma * self.p * d[s + 2] * pi[s + 2][a2]
            copies = {1: self.n1, 2: self.n2}.get(s, 1)
            d[s] = start + (boost + gamma * d[bar(s)] * pi[bar(s)][a1]) / copies
        elsewhere = sum(d[3:]) + self.n1 * d[1] + self.n2 * d[2] + 2 * H * self.m * start
        d[0] = 1 - elsewhere - (self.N - self.least_N) * start / (1 - gamma)
        return d


def hard_mdp(
    gamma: object, H: int, c_p: object, *, m: int = 1, n1: int = 1, n2: int = 1, padding: int = 0
) -> HardMDP:
    """The exact hard MDP with a chain of length H, where p = c_p(1 − γ).

    Each booster set has m states, and the buffers have n1 and n2. There are ``padding`` states
    beyond those that the partition (10) names.
    """
    M = HardMDP(exact(gamma), H, 0, m, n1, n2, exact(c_p))
    if not (0 < M.gamma < 1 and 0 <= M.p <= 1):
        raise InputError("the hard MDP needs 0 < γ < 1, and 0 ≤ c_p(1 − γ) ≤ 1")
    if H < 2 or min(m, n1, n2) < 1 or padding < 0:
        raise InputError("the hard MDP needs H ≥ 2, m, n1 and n2 ≥ 1, and padding ≥ 0")
    return replace(M, N=M.least_N + padding)
