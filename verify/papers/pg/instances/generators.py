"""Hard MDPs that need not meet (28), and policies and parameters on them.

The discount is γ = g⁶ with g rational, so that τ_s, r_s and γ^(1/2) are rational and a verdict is
exact. The symbols are ``M`` for the ``HardMDP``, and ``pi`` or ``theta`` for a table of its rows.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from flint import fmpz
from hypothesis import strategies as st

from verify import About, HardMDP, distributions, hard_mdp, rationals
from verify.logic import Real
from verify.mdp import Table
from verify.mdp.hard import a1
from verify.modelling import Instance, convert, rational

_GRID = 10**6
_SIZES = (1, 1, 1, 2, 3, 10, 1000, 10**6, 10**50)


@cache
def least_root(H: int, floor: Fraction) -> Fraction:
    """The least multiple g of 10⁻⁶ for which γ = g⁶ has γ^(2H) > ``floor``."""
    scaled = fmpz(_GRID) ** (12 * H) * floor.numerator // floor.denominator
    return Fraction(int(scaled.root(12 * H)) + 1, _GRID)


@st.composite
def hard_mdps(
    draw: st.DrawFn,
    *,
    depths: tuple[int, int] = (2, 6),
    floor: Fraction = Fraction(1, 2),
    c_p: Fraction | None = Fraction(1, 6),
    sizes: Sequence[int] = _SIZES,
) -> HardMDP:
    """H lies in ``depths``, γ^(2H) ≥ ``floor`` and 0 < c_p ≤ ``c_p``, each up to its edge.

    With ``c_p=None`` only p ≤ 1 bounds c_p. The buffers and boosters take their ``sizes``.
    """
    H = draw(st.integers(*depths))
    g = draw(rationals(least_root(H, floor), 1, open_high=True))
    gamma = g**6
    share = draw(st.just(Fraction(1)) | rationals(0, 1, open_low=True))
    m, n1, n2, spare = (draw(st.sampled_from(sizes)) for _ in range(4))
    top = 1 / (1 - gamma) if c_p is None else min(c_p, 1 / (1 - gamma))
    return hard_mdp(gamma, H, share * top, m=m, n1=n1, n2=n2, padding=spare - 1)


def leaning(M: HardMDP, doubt: object = 0, rows: Mapping[int, Sequence[object]] = {}) -> Table:
    """The policy that gives each action but a₁ probability ``doubt``, apart from ``rows``."""
    small = rational(doubt)
    pi = [(small, 1 - (n - 1) * small, small)[:n] if n > 1 else (Fraction(1),) for n in M.shape]
    for row, weights in rows.items():
        pi[row] = tuple(map(rational, weights))
    return tuple(pi)


def edge(M: HardMDP, rows: Mapping[int, Sequence[object]] = {}, doubt: object = 0) -> Instance:
    """``M`` with the policy that takes a₁ everywhere but in ``rows``."""
    return {"M": M, "pi": leaning(M, doubt, rows)}


@st.composite
def chain_policies(draw: st.DrawFn, M: HardMDP, *, positive: bool = False) -> Table:
    """Policies that have learnt a₁ up to some level, and are arbitrary above it.

    Under a policy that is arbitrary throughout, V(s) would seldom reach τ_s beyond the buffers.
    """
    level = draw(st.integers(0, M.H))
    doubts = [Fraction(1, 10**k) for k in (12, 6, 2)] + ([] if positive else [Fraction(0)])
    rows = {
        row: draw(distributions(M.shape[row], positive=positive))
        for row in range(-M.H, M.H + 1)
        if abs(row) > level or (row == -level and draw(st.booleans()))
    }
    return leaning(M, draw(st.sampled_from(doubts)), rows)


@st.composite
def threshold_policies(draw: st.DrawFn, M: HardMDP, *, positive: bool = False) -> Table:
    """Policies under which one state s is worth exactly τ_s, or a hair more or less, if it can."""
    pi = list(draw(chain_policies(M, positive=positive)))
    s = draw(st.integers(1, M.H))
    exact: Any = convert(M, Real)
    Q = [q.fraction() for q in exact.evaluate(convert(pi, Real)).Q[s]]
    others = list(draw(distributions(len(Q) - 1, positive=positive)))
    others.insert(a1, Fraction(0))
    without = sum(w * q for w, q in zip(others, Q))
    wanted = exact.tau[s].fraction() + Fraction(draw(st.sampled_from((0, -1, 1))), 10**30)
    if without < wanted < Q[a1]:
        share = (wanted - without) / (Q[a1] - without)
        pi[s] = tuple(share if a == a1 else (1 - share) * w for a, w in enumerate(others))
    return tuple(pi)


@st.composite
def with_policy(
    draw: st.DrawFn, models: st.SearchStrategy[HardMDP], *, positive: bool = False
) -> Instance:
    """``M`` and a policy ``pi`` on it, which has no zeros if ``positive``."""
    M = draw(models)
    kind = draw(st.sampled_from((chain_policies, threshold_policies)))
    return {"M": M, "pi": draw(kind(M, positive=positive))}


def about(models: st.SearchStrategy[Any], **parts: Callable[[Any], Any]) -> About:
    """``M``, and each other symbol from a strategy that is a function of it."""
    return About("M", models, lambda M: st.fixed_dictionaries({k: f(M) for k, f in parts.items()}))


def on(models: st.SearchStrategy[HardMDP], **parts: Callable[[Any], Any]) -> Any:
    """The same, where no MDP of the user's can stand in for ``M``."""
    return models.flatmap(about(models, **parts).on)
