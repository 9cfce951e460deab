"""MDPs from nested lists and arrays, dense or sparse, of any number type, Fractions or strings."""

import warnings
from fractions import Fraction
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.lanes import in_round, laned
from verify.mdp.containers import Rows, is_nested, support
from verify.mdp.model import MDP, dense
from verify.mdp.validation import Action, Note, assemble, checked_discount, number, within_limits

LAYOUTS = ("ass", "sas")


def make_mdp(
    P: Any,
    r: Any,
    gamma: Any,
    *,
    mu: Any = None,
    q: Any = None,
    layout: str = "sas",
    note: Note = warnings.warn,
) -> MDP:
    """The exact MDP with transitions ``P[s][a][s′]`` and rewards ``r[s][a]``.

    With ``layout="ass"`` the transitions are ``P[a][s][s′]``. Rewards may also be one to a state,
    or one to a transition in the layout of P. A reward of −inf marks an action that a state lacks.
    A float is read from its shortest text, so 0.1 is 1/10; a ``Real`` or an mpmath number keeps
    every digit. Any array may be numpy's, scipy.sparse's or pandas'. ``note`` hears of rescaled
    rows.
    """
    if layout not in LAYOUTS:
        raise InputError(f"the layout is {layout!r}; it must be 'ass' or 'sas'")
    if in_round() and layout == "sas" and _has_lanes(gamma, P, r, mu, q):
        return dense(gamma, P, r, mu, q)  # what lanes propose is checked when it is drawn exactly
    checked_discount(gamma)
    rows = Rows()
    P = _blocks(rows, rows.of(P, "P"), "P", layout)
    S = len(P)
    within_limits(states=S)
    r = rows.vector(r, "r") if S > 1 else rows.of(r, "r")
    if layout == "ass" and _depth(rows, r) > 2:
        r = _blocks(rows, r, "r", layout)
    if len(r) != S:
        hint = f"; is P in the layout {'sas' if layout == 'ass' else 'ass'!r}?"
        swapped = S and len(P[0]) == len(r)
        raise InputError(f"P has {S} states, but r has {len(r)}{hint if swapped else ''}")
    within_limits(transitions=sum(_count(rows, row) for block in P for row in block))
    actions = [_actions(rows, s, S, P[s], r[s]) for s in range(S)]
    start = None if mu is None else _numbers(rows, mu, "mu")
    reference = None
    if q is not None:
        reference = [_numbers(rows, row, f"q[{s}]") for s, row in enumerate(rows.of(q, "q"))]
        for s, row in enumerate(reference[:S]):
            if len(row) == len(P[s]):
                reference[s] = [row[int(action.name)] for action in actions[s]]
    return assemble(gamma, [str(s) for s in range(S)], actions, start, reference, note)


def _has_lanes(*data: Any) -> bool:
    return any(_has_lanes(*x) if isinstance(x, list | tuple) else laned(x) for x in data)


def from_discrete_dp(model: Any, gamma: Any, note: Note) -> MDP:
    """QuantEcon's ``DiscreteDP``, whose arrays are by state and action, or by listed pairs."""
    gamma = model.beta if gamma is None else gamma
    if model.s_indices is None:
        return make_mdp(model.Q, model.R, gamma, note=note)
    checked_discount(gamma)
    rows, S = Rows(), model.num_states
    within_limits(states=S)
    Q = rows.of(model.Q, "Q")
    within_limits(transitions=sum(_count(rows, row) for row in Q))
    actions: list[list[Action]] = [[] for _ in range(S)]
    for s, a, row, reward in zip(model.s_indices, model.a_indices, Q, model.R, strict=True):
        if not _lacking(reward):
            actions[s].append(_action(rows, s, a, S, row, reward))
    return assemble(gamma, [str(s) for s in range(S)], actions, None, None, note)


def _actions(rows: Rows, s: int, S: int, block: Any, rewards: Any) -> list[Action]:
    rewards = rows.of(rewards, "r") if is_nested(rewards) else [rewards] * len(block)
    if len(rewards) != len(block):
        raise InputError(f"state {s} has {len(block)} actions in P, but {len(rewards)} in r")
    pairs = enumerate(zip(block, rewards))
    return [_action(rows, s, a, S, row, x) for a, (row, x) in pairs if not _lacking(x)]


def _action(rows: Rows, s: int, a: int, S: int, row: Any, reward: Any) -> Action:
    place, varies = f"state {s}, action {a}", is_nested(reward)
    row, reward = rows.vector(row, f"P of {place}"), rows.vector(reward, "r") if varies else reward
    for name, entries in ("P", row), ("r", reward if varies else row):
        if len(entries) != S:
            raise InputError(f"{name} of {place} has {len(entries)} entries for {S} states")
    action = Action(str(a))
    if not varies:
        action.reward = _number(reward, f"the reward of {place}")
    for t in support(row):
        there = f"{place}, next state {t}"
        earned = _number(reward[t], f"the reward of {there}") if varies else 0
        action.transitions.append((t, _number(row[t], f"P of {there}"), earned))
    return action


def _lacking(reward: Any) -> bool:
    if is_nested(reward) or isinstance(reward, int | Fraction):
        return False
    return str(reward).strip().lower() in ("-inf", "-infinity")


def _count(rows: Rows, row: Any) -> int:
    return len(support(rows.vector(row, "P"))) if is_nested(row) else 0


def _depth(rows: Rows, x: Any) -> int:
    """The number of axes, up to 3, along the first entries."""
    for depth in range(3):
        if not is_nested(x) or not len(x := rows.of(x, "r")):
            return depth
        x = x[0]
    return 3


def _blocks(rows: Rows, array: Any, name: str, layout: str) -> list[Any]:
    """For each state, a row to each action."""
    axis = "action" if layout == "ass" else "state"
    within_limits(**{"states" if layout == "sas" else "transitions": len(array)})
    blocks = [rows.of(block, f"{name} of {axis} {k}") for k, block in enumerate(array)]
    if layout == "sas":
        return blocks
    if len({len(block) for block in blocks}) > 1:
        raise InputError(f"the actions of {name} differ in their number of states")
    return list(zip(*blocks))


def _numbers(rows: Rows, x: Any, name: str) -> list[Fraction]:
    return [_number(item, f"{name}[{k}]") for k, item in enumerate(rows.vector(x, name))]


def _number(x: Any, place: str) -> Fraction:
    return number(int(x) if getattr(x, "dtype", None) == "bool" else x, place)
