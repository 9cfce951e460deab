"""Hypothesis strategies for MDPs, policies and softmax parameters, all in exact rationals.

A row of P is a main successor, a leak from it to a second, a leak from that to a third, and so on.
A successor may be named relative to its state, so states that draw alike form a chain or traps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count, islice
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import InputError, exact
from verify.arithmetic.lanes import filed, laned
from verify.arithmetic.scales import Arm, Scale, Steps, arm, between
from verify.arithmetic.strategies import Picker, distribution, picked
from verify.mdp.model import MDP, Model, Table, uniform

KINDS = ("dense", "sparse", "deterministic", "absorbing")

_ZERO, _HALF, _ONE = Fraction(0), Fraction(1, 2), Fraction(1)
_DISCOUNT = Scale((arm(_ZERO, _HALF, False), arm(_ONE, _HALF, False)), joints=(0.18,))
_LEAK = Scale(between(0, 1).arms, rare=True, joints=(0.7,))
_SPREAD = between(0, 1, True)
_UNEVEN_MU, _UNEVEN_Q = Steps(0, 1), Steps(0, 1, rare=True)
_LOGIT_KNOTS = ((0.08, -6), (0.16, -2), (0.35, -0.5), (0.8, 1), (0.95, 1.4771212547196624))
_LOGIT = Scale(tuple(Arm(_ZERO, sign, Fraction(30), _LOGIT_KNOTS) for sign in (-1, 1)))
_RELATIVE = 6
"""Successors that are not a state's number: itself, the next, the last, the one before, the next
around a cycle, and all alike."""
_MOST_LANED = 2
"""The leaks of a row in lanes, where one that is 0 cannot end the row."""
_FEW_STATES = 8
"""With more states, successors are mostly relative, which keeps the rows sparse in lanes."""


def mdps(
    *,
    states: tuple[int, int] = (1, 4),
    actions: tuple[int, int] = (1, 3),
    rewards: tuple[int, int] = (-1, 1),
    gamma: st.SearchStrategy[Fraction] | None = None,
    kinds: Sequence[str] = KINDS,
    ragged: bool = True,
) -> st.SearchStrategy[MDP]:
    """MDPs whose sizes and rewards lie in the given ranges, ends included.

    With ``ragged``, states may differ in their number of actions. μ may have zeros; q has none.
    """
    low, high = map(exact, rewards)
    models = _mdps(tuple(states), tuple(actions), low, high, gamma is None, tuple(kinds), ragged)
    if gamma is None:
        return models
    return st.tuples(gamma, models).map(lambda pair: _discounted(*pair))


def _discounted(gamma: Any, M: MDP) -> MDP:
    return replace(M, gamma=gamma if laned(gamma) else exact(gamma))


@dataclass(frozen=True, eq=False)
class _Family:
    """The axes from which MDPs are picked."""

    states: Steps
    actions: Steps
    ragged: bool
    kinds: tuple[str, ...]
    kind: Steps
    target: Steps
    reward: Scale | Fraction
    discounted: bool


@cache
def _mdps(
    states: tuple[int, int],
    actions: tuple[int, int],
    low: Fraction,
    high: Fraction,
    discounted: bool,
    kinds: tuple[str, ...],
    ragged: bool,
) -> st.SearchStrategy[MDP]:
    if not (1 <= states[0] <= states[1] and 1 <= actions[0] <= actions[1] and low <= high):
        ranges = f"{states} states, {actions} actions and rewards from {low} to {high}"
        raise InputError(f"no MDP has {ranges}; give each range as (least, most)")
    if not kinds or not set(kinds) <= set(KINDS):
        raise InputError(f"the kinds of MDP are {', '.join(KINDS)}, and not {kinds}")
    if "sparse" in kinds:
        # Sparse rows are often deterministic, and are free to spring a leak.
        kinds = ("sparse",) * 5 + tuple(k for k in kinds if k in ("absorbing", "dense"))
    sizes = Steps(*states, size=True), Steps(*actions, size=True)
    reward = between(low, high) if low < high else low
    target, kind = _targets(max(states[1], 4)), Steps(0, len(kinds) - 1)
    return picked(_mdp, _Family(*sizes, ragged, kinds, kind, target, reward, discounted))


def _mdp(picker: Picker, family: _Family) -> MDP:
    pick = picker.pick
    S, kind = pick(family.states, "S"), family.kinds[pick(family.kind, "kind")]
    A = 0 if family.ragged else pick(family.actions, "A")
    gamma = pick(_DISCOUNT, "gamma") if family.discounted else _HALF
    spread = pick(_SPREAD, "spread") if kind == "dense" else 0
    P, r = zip(*[picker.part((s,), _state, family, kind, S, s, A, spread) for s in range(S)])
    mu, q = uniform(shape := tuple(map(len, r)))
    if pick(_UNEVEN_MU, "uneven mu"):
        mu = picker.part(("mu",), distribution, S, False, "mu")
    if pick(_UNEVEN_Q, "uneven q"):
        entries = iter(picker.part(("q",), distribution, sum(shape), True, "q"))
        q = tuple([tuple(islice(entries, n)) for n in shape])
    return MDP(gamma, P, r, mu, q)


def _state(
    picker: Picker, family: _Family, kind: str, S: int, s: int, A: int, spread: Any
) -> tuple[Any, ...]:
    """The successors and the rewards of one state."""
    actions = range(A or picker.pick(family.actions, s, "A"))
    rows = [picker.part((s, a), _action, family, kind, S, s, a, spread) for a in actions]
    return tuple(zip(*rows))


@cache
def _targets(most: int) -> Steps:
    """One axis for the MDPs of a claim, so that the search can copy rows between them."""
    return Steps(0, _RELATIVE + most - 1, usual=_RELATIVE + (most if most <= _FEW_STATES else -1))


def _action(
    picker: Picker, family: _Family, kind: str, S: int, s: int, a: int, spread: Any
) -> tuple[tuple[tuple[int, Fraction], ...], Any]:
    """The successors and the reward of one action."""
    pick, target, reward = picker.pick, family.target, family.reward
    reward = pick(reward, s, a, "r") if type(reward) is Scale else reward
    if S == 1 or (kind == "absorbing" and s == 0):
        return ((s, _ONE),), reward
    places = _places(S, s, target.count, kind == "deterministic")
    row: dict[int | None, Any] = {None: spread} if kind == "dense" else {}
    left, to = _ONE - spread if row else _ONE, pick(target, s, a, "to")
    lanes = laned(to)
    for k in count(1):
        last = kind == "deterministic" or k == S or (lanes and k > _MOST_LANED)
        leak = 0 if last else pick(_LEAK, s, a, k, "leak")
        last = last or not (laned(leak) or leak)
        onward = 0 if last else leak if left is _ONE else left * leak
        for t, p in filed(left if last else left - onward, to, places).items():
            row[t] = row[t] + p if t in row else p
        if last:
            break
        left, to = onward, pick(target, s, a, k, "to")
    if None in row:
        share = row.pop(None) / S
        row = {t: row[t] + share if t in row else share for t in range(S)}
    return tuple([(t, row[t]) for t in sorted(row) if lanes or row[t]]), reward  # type: ignore[type-var, misc]


@cache
def _places(S: int, s: int, targets: int, single: bool) -> tuple[int | None, ...]:
    """The state that each target names, or None for all alike."""
    relative = (s, min(s + 1, S - 1), S - 1, max(s - 1, 0), (s + 1) % S, 0 if single else None)
    return (*relative, *(t % S for t in range(targets - _RELATIVE)))


def policies(M: Model, *, positive: bool = False) -> st.SearchStrategy[Table]:
    """Policies from uniform to near-deterministic; deterministic too, unless ``positive``."""
    return _tables(distribution, tuple(M.shape), positive)


def logits(M: Model) -> st.SearchStrategy[Table]:
    """Softmax parameters θ(s,a), from 0 to ±30, where a policy is all but deterministic."""
    return _tables(_logits, tuple(M.shape))


def _logits(picker: Picker, n: int, s: int) -> tuple[Fraction, ...]:
    return tuple([picker.pick(_LOGIT, s, a) for a in range(n)])


@lru_cache(4096)
def _tables(
    row: Callable[..., Any], shape: tuple[int, ...], *more: Any
) -> st.SearchStrategy[Table]:
    return picked(_table, row, shape, more)


def _table(picker: Picker, row: Callable[..., Any], shape: tuple[int, ...], more: Any) -> Table:
    return tuple([picker.part((s,), row, n, *more, s) for s, n in enumerate(shape)])
