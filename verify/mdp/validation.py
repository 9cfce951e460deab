"""From transitions as a user gave them to an MDP that is known to be sound, or to a clear error."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Context
from fractions import Fraction
from itertools import islice
from typing import Any

from verify.arithmetic import InputError, rational
from verify.arithmetic.rationals import MAX_DIGITS
from verify.mdp.model import MDP, uniform

MAX_STATES = 100_000
MAX_TRANSITIONS = 5_000_000
TOLERANCE = Fraction(1, 10**6)
"""Saved floats seldom sum to exactly 1. A distribution this close to it is rescaled."""

Note = Callable[[str], None]


@dataclass
class Action:
    """Its expected reward is ``reward`` plus the mean of the rewards on its transitions."""

    name: str
    place: str = ""
    reward: Fraction = Fraction(0)
    transitions: list[tuple[int, Fraction, Fraction | int]] = field(default_factory=list)
    """(next state, probability, reward). A next state may repeat."""


def number(value: Any, place: str) -> Fraction:
    """``value`` as a rational, or an error that names its ``place``."""
    try:
        return rational(value)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def within_limits(states: int = 0, transitions: int = 0) -> None:
    for count, limit, what in (
        (states, MAX_STATES, "states"),
        (transitions, MAX_TRANSITIONS, "transitions"),
    ):
        if count > limit:
            raise InputError(f"{count:,} {what} are past the limit of {limit:,}")


def assemble(
    gamma: Any,
    states: Sequence[str],
    actions: Sequence[Sequence[Action]],
    mu: Sequence[Fraction] | None,
    q: Sequence[Sequence[Fraction]] | None,
    note: Note,
) -> MDP:
    """Check everything, and build the exact MDP. μ and q are uniform unless given."""
    discount = checked_discount(gamma)
    if not states:
        raise InputError("there are no states")
    within_limits(states=len(states))
    rescaled: list[str] = []
    successors, rewards = [], []
    for state, choices in zip(states, actions):
        if not choices:
            raise InputError(f"state {state!r} has no action; give it one that stays in place")
        rows = [_row(state, action, rescaled) for action in choices]
        successors.append(tuple(row for row, _ in rows))
        rewards.append(tuple(reward for _, reward in rows))

    shape = tuple(map(len, actions))
    if mu is not None and len(mu) != len(states):
        raise InputError(f"mu has {len(mu)} entries, but there are {len(states)} states")
    if q is not None and tuple(map(len, q)) != shape:
        raise InputError("q must have one entry q[s][a] to each state and action")
    start, reference = uniform(shape)
    start = tuple(_distribution(mu, "mu", rescaled)) if mu else start
    if q:
        weights = iter(_distribution([x for row in q for x in row], "q", rescaled))
        reference = tuple(tuple(islice(weights, n)) for n in shape)
    if rescaled:
        note(f"rescaled {len(rescaled)} distribution(s) to sum to exactly 1; first, {rescaled[0]}")
    names = tuple(tuple(action.name for action in choices) for choices in actions)
    return MDP(discount, tuple(successors), tuple(rewards), start, reference, tuple(states), names)


def checked_discount(gamma: Any) -> Fraction:
    if gamma is None:
        raise InputError("it gives no discount gamma; pass one, as in --gamma 0.99")
    discount = number(gamma, "gamma")
    if not 0 <= discount < 1:
        raise InputError(f"gamma is {_shown(discount)}, but a discount must lie in [0, 1)")
    return discount


def _row(
    state: str, action: Action, rescaled: list[str]
) -> tuple[tuple[tuple[int, Fraction], ...], Fraction]:
    place = f"{action.place}state {state!r}, action {action.name!r}"
    probabilities = _distribution([p for _, p, _ in action.transitions], place, rescaled)
    row: dict[int, Fraction] = {}
    reward = action.reward
    for (target, _, earned), p in zip(action.transitions, probabilities):
        if p:
            row[target] = row[target] + p if target in row else p
            if earned:
                reward += p * earned
    return tuple(sorted(row.items())), reward


def _distribution(
    weights: Sequence[Fraction], place: str, rescaled: list[str]
) -> Sequence[Fraction]:
    common = 1
    for weight in weights:
        if weight.numerator < 0:
            raise InputError(f"{place}: the probability {_shown(weight)} is negative")
        common = math.lcm(common, weight.denominator)
        if common.bit_length() > 34 * MAX_DIGITS:
            limit = f"{10 * MAX_DIGITS:,} digits"
            raise InputError(f"{place}: the common denominator is past the limit of {limit}")
    numerators = [w.numerator * (common // w.denominator) for w in weights]
    total = sum(numerators)
    if total == common:
        return weights
    if abs(total - common) > TOLERANCE * common:
        raise InputError(
            f"{place}: the probabilities sum to {_shown(Fraction(total, common))}, not 1; "
            "look for a missing or misspelt row, or write rounded values as fractions such as 1/3"
        )
    rescaled.append(place)
    return [Fraction(n, total) for n in numerators]


def _shown(x: Fraction) -> str:
    if x.denominator == 1 and abs(x) < 10**9:
        return str(x)
    return f"{Context(prec=15).divide(x.numerator, x.denominator).normalize():g}"
