"""The hard MDP (10)–(20) state by state, as an ordinary ``MDP``.

It is transcribed from the paper, and takes nothing from the lumped model but its seven parameters,
so each checks the other. States come in the order of the partition (10), and then the padding.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from verify.arithmetic import InputError, Number, Real, like
from verify.mdp.hard import HardMDP, bar
from verify.mdp.model import MDP, Table

MAX_STATES = 100_000

_Action: TypeAlias = tuple[Number, Mapping[int, Number]]
"""A reward, and the probability of each next state."""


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
    """Every state of ``M``, in its number type. Fractions become ``Real``s, which have roots."""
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
    padding = block("padding", M.N - len(names))

    zero, one = like(gamma, 0), like(gamma, 1)
    actions: dict[int, list[_Action]] = {state: [(zero, {state: one})] for state in padding}
    for row, choices in _actions(gamma, M.c_p, M.H, copies).items():
        actions |= dict.fromkeys(copies[row], choices)
    for row, states in boosters.items():
        actions |= {state: [(zero, _evenly(copies[row], one))] for state in states}  # (20)

    table = [actions[state] for state in range(M.N)]
    pairs = sum(map(len, table))
    mdp = MDP(
        gamma,
        tuple(tuple(_support(P) for _, P in choices) for choices in table),
        tuple(tuple(reward for reward, _ in choices) for choices in table),
        (one / M.N,) * M.N,
        tuple((one / pairs,) * len(choices) for choices in table),
        tuple(names),
    )
    return WrittenOut(mdp, copies, boosters)


def _actions(
    gamma: Number, c_p: Number, H: int, copies: Mapping[int, range]
) -> dict[int, list[_Action]]:
    zero, one = like(gamma, 0), like(gamma, 1)
    p = (1 - gamma) * c_p  # (14b)

    def tau(s: int) -> Number:
        return gamma ** (Fraction(2, 3) * s) / 2  # (14a)

    def to(row: int, probability: Number = one) -> dict[int, Number]:
        return _evenly(copies[row], probability)

    actions: dict[int, list[_Action]] = {
        0: [(zero, to(0))],  # (15)
        1: [(-(gamma**2), to(0)), (gamma**2, to(0))],  # (18a), (18b)
        2: [(-(gamma**4), to(0)), (gamma**4, to(0))],  # (18c), (18d)
    }
    for s in range(3, H + 1):
        r_s = gamma ** (Fraction(2, 3) * s + Fraction(5, 6)) / 2  # (14c)
        actions[s] = [
            (r_s + gamma**2 * p * tau(s - 2), to(0)),  # (16a)
            (zero, to(bar(s - 1))),  # (16b)
            (r_s, to(0, 1 - p) | to(bar(s - 2), p)),  # (16c), (16d)
        ]
    for s in range(1, H + 1):
        actions[bar(s)] = [(gamma * tau(s), to(0)), (zero, to(s))]  # (17), (19)
    return actions


def _evenly(states: range, probability: Number) -> dict[int, Number]:
    return dict.fromkeys(states, probability / len(states))


def _support(P: Mapping[int, Any]) -> tuple[tuple[int, Number], ...]:
    return tuple((state, probability) for state, probability in P.items() if probability)


def _name(row: int) -> str:
    return str(row) if row >= 0 else f"adjoint {-row}"
