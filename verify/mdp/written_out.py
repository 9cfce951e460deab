"""The hard MDP (10)–(20) state by state, as an ordinary ``MDP``.

It is transcribed from the paper, and takes nothing from the lumped model but its seven parameters,
so each checks the other. States come in the order of the partition (10), and then the padding.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from verify.arithmetic import InputError, Number, Real, like
from verify.mdp.hard import HardMDP, bar
from verify.mdp.model import MDP, Table
from verify.mdp.validation import MAX_STATES


class Action(NamedTuple):
    """A reward, and the probability of reaching each row; its copies share that evenly."""

    reward: Number
    reaches: Mapping[Any, Number]


def row_actions(gamma: Number, c_p: Number, row: int) -> tuple[Action, ...]:
    """The actions a₀, a₁ and a₂ of the states that a lumped row stands for."""

    def tau(s: int) -> Number:
        return gamma ** Fraction(2 * s, 3) / 2  # (14a)

    s, p = abs(row), (1 - gamma) * c_p  # (14b)
    if row == 0:
        return (Action(0, {0: 1}),)  # (15)
    if row < 0:
        return Action(gamma * tau(s), {0: 1}), Action(0, {s: 1})  # (17), (19)
    if row <= 2:
        prize = {1: gamma**2, 2: gamma**4}[s]
        return Action(-prize, {0: 1}), Action(prize, {0: 1})  # (18)
    r_s = gamma ** (Fraction(2 * s, 3) + Fraction(5, 6)) / 2  # (14c)
    return (  # (16)
        Action(r_s + gamma**2 * p * tau(s - 2), {0: 1}),
        Action(0, {bar(s - 1): 1}),
        Action(r_s, {0: 1 - p, bar(s - 2): p}),
    )


@dataclass(frozen=True)
class WrittenOut:
    """``copies[row]`` lists the states that a lumped row stands for, and ``boosters[row]`` the
    booster states that feed them."""

    mdp: MDP
    copies: Mapping[int, range]
    boosters: Mapping[int, range]

    def spread(self, table: Table, elsewhere: Number) -> Table:
        """A lumped table with a row for each state; boosters and padding get ``elsewhere``."""
        rows = {state: table[row] for row, states in self.copies.items() for state in states}
        return tuple(rows.get(state, (elsewhere,)) for state in range(self.mdp.S))


def write_out(M: HardMDP) -> WrittenOut:
    """Every state of ``M``, in its number type. Fractions become ``Real``, to have roots."""
    gamma = Real(M.gamma) if isinstance(M.gamma, Fraction) else M.gamma
    if not M.least_N <= M.N <= MAX_STATES:
        raise InputError(f"to be written out, N must lie in {M.least_N}…{MAX_STATES}, not {M.N}")
    levels = range(1, M.H + 1)
    adjoints = [bar(s) for s in levels]
    names: list[str] = []

    def block(name: str, size: int) -> range:
        names.extend([name] if size == 1 else [f"{name}.{k}" for k in range(size)])
        return range(len(names) - size, len(names))

    copies = {row: block(_name(row), 1) for row in (0, *levels[2:], *adjoints)}
    copies |= {1: block("1", M.n1), 2: block("2", M.n2)}
    boosters = {row: block(f"booster of {_name(row)}", M.m) for row in (*levels, *adjoints)}
    block("padding", M.N - len(names))

    one = like(gamma, 1)

    def spread(P: Mapping[int, Number]) -> tuple[tuple[int, Number], ...]:
        shares = {row: one * p / len(copies[row]) for row, p in P.items() if p}
        return tuple((state, share) for row, share in shares.items() for state in copies[row])

    r: list[tuple[Number, ...]] = [(one * 0,)] * M.N
    successors: list[Any] = [(((state, one),),) for state in range(M.N)]
    for row, states in copies.items():
        actions = row_actions(gamma, M.c_p, row)
        for state in states:
            r[state] = tuple(one * action.reward for action in actions)
            successors[state] = tuple(spread(action.reaches) for action in actions)
    for row, states in boosters.items():
        for state in states:
            successors[state] = (spread({row: 1}),)  # (20)

    pairs = sum(map(len, r))
    q = tuple((one / pairs,) * len(row) for row in r)
    mdp = MDP(gamma, tuple(successors), tuple(r), (one / M.N,) * M.N, q, tuple(names))
    return WrittenOut(mdp, copies, boosters)


def _name(row: int) -> str:
    return str(row) if row >= 0 else f"adjoint {-row}"
