"""MDPs from nested lists and numpy arrays, of any number type, Fractions or strings."""

import warnings
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from verify.arithmetic import InputError
from verify.mdp.model import MDP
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
    A float is read from its shortest text, so 0.1 is 1/10. ``note`` hears of rescaled rows.
    """
    if layout not in LAYOUTS:
        raise InputError(f"the layout is {layout!r}; it must be 'ass' or 'sas'")
    checked_discount(gamma)
    P, r = _items(P, "P"), _items(r, "r")
    if layout == "ass":
        P = _swapped(P, "P")
        if len(r) and _nested(r[0]) and len(r[0]) and _nested(r[0][0]):
            r = _swapped(r, "r")
    S = len(P)
    within_limits(states=S)
    if len(r) != S:
        raise InputError(f"P has {S} states, but r has {len(r)}")
    within_limits(transitions=sum(_count(rows) for rows in P))
    actions = [_actions(s, S, _items(P[s], f"P of state {s}"), r[s]) for s in range(S)]
    start = None if mu is None else _numbers(mu, "mu")
    reference = None
    if q is not None:
        reference = [_numbers(row, f"q[{s}]") for s, row in enumerate(_items(q, "q"))]
        for s, row in enumerate(reference[:S]):
            if len(row) == len(P[s]):
                reference[s] = [row[int(action.name)] for action in actions[s]]
    return assemble(gamma, [str(s) for s in range(S)], actions, start, reference, note)


def _actions(s: int, S: int, rows: Any, rewards: Any) -> list[Action]:
    rewards = rewards if _nested(rewards) else [rewards] * len(rows)
    if len(rewards) != len(rows):
        raise InputError(f"state {s} has {len(rows)} actions in P, but {len(rewards)} in r")
    actions = []
    for a, (row, reward) in enumerate(zip(rows, rewards)):
        place = f"state {s}, action {a}"
        if not _nested(reward) and _text(reward) in ("-inf", "-infinity"):
            continue
        for name, entries in ("P", _items(row, f"P of {place}")), ("r", reward):
            if _nested(entries) and len(entries) != S:
                raise InputError(f"{name} of {place} has {len(entries)} entries for {S} states")
        action = Action(str(a))
        if not _nested(reward):
            action.reward = _number(reward, f"the reward of {place}")
        for t in _support(row):
            there = f"{place}, next state {t}"
            earned = _number(reward[t], f"the reward of {there}") if _nested(reward) else 0
            action.transitions.append((t, _number(row[t], f"P of {there}"), earned))
        actions.append(action)
    return actions


def _support(row: Any) -> list[int]:
    """Where a row may be other than zero, found without converting every entry."""
    if hasattr(row, "nonzero") and row.dtype.kind in "biuf" and row.ndim == 1:
        return row.nonzero()[0].tolist()
    return [t for t, p in enumerate(row) if type(p) not in (int, str) or p not in (0, "0", "0.0")]


def _count(rows: Any) -> int:
    return sum(len(_support(row)) for row in rows if _nested(row)) if _nested(rows) else 0


def _swapped(array: Any, name: str) -> list[Any]:
    blocks = [_items(block, f"{name} of action {a}") for a, block in enumerate(array)]
    if len({len(block) for block in blocks}) > 1:
        raise InputError(f"the actions of {name} differ in their number of states")
    return list(zip(*blocks))


def _nested(x: Any) -> bool:
    if isinstance(x, str | bytes | Mapping) or getattr(x, "ndim", 1) == 0:
        return False
    return hasattr(x, "__len__") and hasattr(x, "__getitem__")


def _items(x: Any, name: str) -> Any:
    if hasattr(x, "toarray"):
        x = x.toarray()
    if not _nested(x):
        raise InputError(f"{name} must be a list")
    return x


def _numbers(x: Any, name: str) -> list[Fraction]:
    return [_number(item, f"{name}[{k}]") for k, item in enumerate(_items(x, name))]


def _number(x: Any, place: str) -> Fraction:
    return number(int(x) if getattr(x, "dtype", None) == "bool" else x, place)


def _text(x: Any) -> str:
    return "" if isinstance(x, int | Fraction) else str(x).strip().lower()
