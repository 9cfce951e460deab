"""Gymnasium's environments, from their transition tables."""

import difflib
import warnings
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from verify.arithmetic import InputError, rational
from verify.mdp.model import MDP
from verify.mdp.validation import Action, Note, assemble, checked_discount

_USUAL = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker")
"""The wrappers that ``gymnasium.make`` adds. A discounted MDP has no use for a time limit."""
_WATCHING = (
    "RecordEpisodeStatistics", "RecordVideo", "RenderCollection", "HumanRendering", "Autoreset",
    "FlattenObservation", "DtypeObservation", "TimeAwareObservation", "FrameStackObservation",
)  # fmt: skip
"""Other wrappers of Gymnasium's that leave an episode as it is, and its states in plain view."""


def read_gym(source: Any, gamma: Any, own_start: bool, note: Note) -> MDP:
    """``source`` is a name or an environment. A terminating transition leads to an added absorbing
    state, listed last."""
    environment = _made(source) if isinstance(source, str) else source
    table = _table(environment, note)
    checked_discount(gamma)
    end = len(table)

    def read(a: int, outcomes: Any) -> Action:
        moves = ((end if done else int(t), rational(p), rational(r)) for p, t, r, done in outcomes)
        return Action(str(a), transitions=[*moves])

    actions = [[read(*item) for item in sorted(table[s].items())] for s in range(end)]
    states = [str(s) for s in range(end)]
    if any(t == end for row in actions for action in row for t, _, _ in action.transitions):
        states.append("terminal")
        actions.append([Action("stay", transitions=[(end, Fraction(1), 0)])])
    mu = None
    if own_start:
        start = getattr(environment.unwrapped, "initial_state_distrib", None)
        if start is None:
            raise InputError("this environment publishes no start distribution")
        mu = [*map(rational, start), *[Fraction(0)] * (len(states) - end)]
    return assemble(gamma, states, actions, mu, None, note)


def _made(name: str) -> Any:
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
        return environment


def _table(environment: Any, note: Note) -> Any:
    """``P[s][a]``, provided that it tells all that the environment does."""
    core = environment.unwrapped
    table = getattr(core, "P", None)
    if not isinstance(table, Mapping) or not all(isinstance(x, Mapping) for x in table.values()):
        raise InputError("this environment publishes no transition table")
    targets = (t for row in table.values() for outcomes in row.values() for _, t, _, _ in outcomes)
    if set(table) != set(range(len(table))) or not all(t in table for t in targets):
        raise InputError(f"the states of its table are not numbered 0 to {len(table) - 1}")
    if getattr(core, "fickle_passenger", False):
        raise InputError("a fickle passenger is no part of the table; leave that option out")
    steps = ["toy_text" in base.__module__ for base in type(core).__mro__ if "step" in vars(base)]
    if any(steps) and not steps[0]:
        raise InputError("it inherits its table, but has a step of its own, which may differ")
    while environment is not core:
        kind, name = type(environment), type(environment).__name__
        known = kind.__module__.startswith("gymnasium.") and name in (*_USUAL, *_WATCHING)
        if not known and _intercepts(kind):
            raise InputError(
                f"the wrapper {name} may change rewards, moves or observations, and the table "
                "knows nothing of it; pass env.unwrapped for the MDP without it"
            )
        if name not in _USUAL:
            note(f"the table is that of the environment without its wrapper {name}")
        environment = environment.env
    return table


def _intercepts(wrapper: type) -> bool:
    """Whether a wrapper does anything but pass on a step and a reset."""
    own = (base for base in wrapper.__mro__ if base.__name__ not in ("Wrapper", "Env"))
    return any(vars(base).keys() & {"step", "reset"} for base in own)
