"""Gymnasium's toy-text environments, from their transition tables."""

import difflib
import warnings
from fractions import Fraction
from typing import Any

from verify.arithmetic import InputError, rational
from verify.mdp.model import MDP
from verify.mdp.validation import Action, Note, assemble, checked_discount


def read_gym(name: str, gamma: Any, note: Note) -> MDP:
    """A terminating transition leads to an added absorbing state, listed last. μ is uniform."""
    table = _table(name)
    checked_discount(gamma)
    end = len(table)
    actions = [
        [
            Action(
                str(a),
                transitions=[
                    (end if terminated else int(t), rational(p), rational(reward))
                    for p, t, reward, terminated in outcomes
                ],
            )
            for a, outcomes in sorted(table[s].items())
        ]
        for s in range(end)
    ]
    states = [str(s) for s in range(end)]
    if any(t == end for row in actions for action in row for t, _, _ in action.transitions):
        states.append("terminal")
        actions.append([Action("stay", transitions=[(end, Fraction(1), 0)])])
    return assemble(gamma, states, actions, None, None, note)


def _table(name: str) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise InputError("Gymnasium is not installed; it comes with the extra [gym]") from None
    # Only toy-text names reach `make`, which would import any module named before a colon.
    known = {k: v for k, v in gymnasium.registry.items() if "toy_text" in str(v.entry_point)}
    versions = [id for id, spec in known.items() if name in (id, spec.name)]
    if not versions:
        nearest = ", ".join(difflib.get_close_matches(name, known, n=3, cutoff=0))
        raise InputError(f"no such toy-text environment; nearest: {nearest}")
    with warnings.catch_warnings(action="ignore"), gymnasium.make(max(versions)) as environment:
        table = getattr(environment.unwrapped, "P", None)
    if table is None:
        raise InputError("this environment publishes no transition table")
    return table
