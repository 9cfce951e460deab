"""One step of softmax PG from any θ: on any MDP, and on the hard one."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify import MDP, HardMDP, R, Real, hard_mdp, logits, magnitudes, mdps, rationals
from verify.mdp import Model, Table, dense, hard
from verify.modelling import Instance, convert, floating, rational
from verify.solvers.policy_gradient import gradient, softmax_policy

from .generators import about, hard_mdps, on

_H, _ZERO = Fraction(1, 10**20), Fraction(0)
_BANDIT = dense("1/2", [[[1], [1]]], [[1, -1]])
BANDIT = {"M": _BANDIT, "theta": ((_ZERO, _ZERO),), "entries": ((0, 0),), "h": _H}


def _entries(M: MDP) -> st.SearchStrategy[Any]:
    movable = [(s, a) for s, a in M.pairs if M.shape[s] > 1] or M.pairs
    return st.lists(st.sampled_from(movable), min_size=1, max_size=4, unique=True).map(tuple)


DIFFERENCES = about(mdps(), theta=logits, entries=_entries, h=lambda _: st.just(_H))
"""θ, a few of the entries that can be differentiated in, and the step h of a difference."""


def moved(theta: Table, s: int, a: int, by: Real) -> Table:
    rows = [list(row) for row in theta]
    rows[s][a] += by
    return rows


def small_steps(M: Model) -> st.SearchStrategy[Fraction]:
    """η in (0, (1 − γ)²/5), up to either end."""
    shares = rationals(0, 1, open_low=True, open_high=True)
    return shares.map(lambda share: (1 - share) * (1 - rational(M.gamma)) ** 2 / 5)


SMALL_P_MODELS = hard_mdps(depths=(3, 5), floor=Fraction(1, 10**4))
MODELS = hard_mdps(depths=(3, 5)) | hard_mdps(depths=(3, 4), floor=Fraction(1, 10**4), c_p=None)
SMALL = hard_mdp(Fraction(9999, 10000), 3, Fraction(1, 6))
"""Thirteen states, for instances that can be followed with a pencil."""
UNEVEN = hard_mdp(Fraction(9, 10) ** 6, 4, "3/2", m=2, n1=3, n2=5, padding=1)
"""Small enough to be written out, and no two of its sizes are the same."""

SMALL_STEPS = on(hard_mdps(c_p=None), theta=logits, eta=small_steps)
FIRST_STEPS = on(hard_mdps(floor=Fraction(1, 10**6), c_p=None), eta=small_steps)
_SHORT = hard_mdps(depths=(2, 3), sizes=(1, 2)) | hard_mdps(depths=(2, 4))
STARTS = on(_SHORT, theta=logits, eta=lambda _: magnitudes(-12, 2))
"""A small hard MDP, any θ on it, and any step size."""
TWINS = on(hard_mdps(depths=(2, 3), sizes=(2,)), theta=logits, eta=lambda _: st.just(Fraction(3)))


def centred(instance: Instance) -> Instance:
    """Shifting a state's parameters alike changes no policy."""
    theta = tuple(tuple(x - sum(row) / len(row) for x in row) for row in instance["theta"])
    return {**instance, "theta": theta}


def one_step(
    rows: dict[int, tuple[object, ...]], eta: object, *, M: HardMDP = SMALL, s: int = 3, t: int = 0
) -> Instance:
    """A step at the state s, from θ = 0 apart from ``rows``."""
    theta = [(Fraction(0),) * n for n in M.shape]
    for row, entries in rows.items():
        theta[row] = tuple(R(x).fraction() for x in entries)
    return {"M": M, "eta": rational(eta), "theta": tuple(theta), "s": s, "t": t}


@st.composite
def two_action_steps(draw: st.DrawFn, *, rising: bool, longest: int = 1) -> Instance:
    """A row s with two actions, and an η that moves its log-odds by up to about ``longest``."""
    M = draw(MODELS)
    theta = list(draw(logits(M)))
    s = draw(st.sampled_from([1, 2] * rising + [hard.bar(k) for k in range(1, M.H + 1)]))
    if draw(st.integers(0, 3)):
        lead = draw(rationals(0, 6))
        theta[s] = (lead, -lead)
    rough, start = convert((M, theta), floating())
    speed = abs(gradient(rough, rough.evaluate(softmax_policy(start)))[s][hard.a1])
    # Where the gradient is lost in rounding, any η will do.
    eta = longest * draw(rationals(0, 1, open_low=True)) / Fraction(f"{2 * float(speed) or 1:.6e}")
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s, "t": 0}


@st.composite
def primary_steps(draw: st.DrawFn) -> Instance:
    """A step of at most (1 − γ)/6, often with the states below s learnt, so that a₁ is best."""
    M = draw(MODELS)
    s = draw(st.integers(3, M.H))
    theta = list(draw(logits(M)))
    if draw(st.booleans()):
        for row in range(1 - s, s):
            theta[row] = tuple(Fraction(9 * (a == hard.a1)) for a in range(M.shape[row]))
    theta[s] = tuple(x / 10 for x in theta[s])
    eta = (1 - M.gamma) / 6 * draw(rationals(0, 1, open_low=True))
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s, "t": 0}


@st.composite
def trailing(draw: st.DrawFn, last: int, adjoint: bool = False, models: Any = MODELS) -> Instance:
    """A step of at most (1 − γ)/2, from a θ under which action ``last`` is least likely at s."""
    M = draw(models)
    s = draw(st.integers(1 if adjoint else 3, M.H))
    row = hard.bar(s) if adjoint else s
    theta = list(draw(logits(M)))
    lag = draw(st.just(Fraction(0)) | rationals(0, 3))
    theta[row] = tuple(min(theta[row]) - lag if a == last else x for a, x in enumerate(theta[row]))
    eta = (1 - M.gamma) / 2 * draw(rationals(0, 1, open_low=True))
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s, "t": 1}
