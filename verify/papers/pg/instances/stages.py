"""One primary or adjoint state under one policy, at each stage of Lemmas 7 and 17.

Most lines in the proofs of these lemmas concern a single iterate, of which they know only a few
inequalities. They are checked here on any policy that meets those, whether or not a run visits it.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify import HardMDP, rationals
from verify.mdp.hard import a0, a1, bar
from verify.modelling import Instance, convert
from verify.solvers.crossings.events import C_REF, Level

from ..regime import regimes
from .generators import leaning, with_policy

_GRID, _DOUBT = 10**12, Fraction(1, 10**12)
_REGIMES, _SHARES = regimes(7, 12), rationals(0, 1, open_low=True, open_high=True)
Floors = Sequence[tuple[int, int, Level]]
"""Each is a sign, a lag and a level, for the row sign·(s − lag)."""
Weights = Callable[[st.DrawFn, HardMDP], Sequence[Fraction]]


@st.composite
def moments(draw: st.DrawFn, floors: Floors, weights: Weights, adjoint: bool = False) -> Instance:
    """A policy that is proportional to ``weights`` at the primary state s, or at its adjoint.

    The rows of ``floors`` are worth anything from their levels to their most. The others play a₁,
    or up from some state a₀, which makes the visitation of s large or small.
    """
    run = draw(_REGIMES)
    M = run["M"]
    s = draw(st.integers(1 if adjoint else 3, M.H))
    row = bar(s) if adjoint else s
    policy = list(leaning(M, _DOUBT))
    stop = draw(st.integers(s, M.H))
    for idle in (bar(stop), *([stop + 1] if 3 <= stop + 1 <= M.H else [])):
        rest = M.shape[idle] - 1
        policy[idle] = (1 - rest * _DOUBT, *[_DOUBT] * rest)
    rough = convert(M, float)
    for lower, level in ((sign * (s - lag), level) for sign, lag, level in floors):
        Q = rough.evaluate(convert(policy, float)).Q[lower]
        share = (level.of(rough, abs(lower)) - Q[a0]) / (Q[a1] - Q[a0])
        least = min(max((int(share * _GRID) + 1000) * _DOUBT, _DOUBT), 1 - 3 * _DOUBT)
        pi_1 = least + draw(st.just(0) | _SHARES) * (1 - 3 * _DOUBT - least)
        policy[lower] = _normalised((1 - pi_1, pi_1, _DOUBT)[: M.shape[lower]])
    policy[row] = _normalised(weights(draw, M))
    return {"M": M, "eta": run["eta"], "pi": tuple(policy), "s": s}


def _normalised(weights: Sequence[Fraction]) -> tuple[Fraction, ...]:
    return tuple(Fraction(w) / sum(weights) for w in weights)


def _rising(draw: st.DrawFn, M: HardMDP) -> Sequence[Fraction]:
    weights = (Fraction(1), draw(rationals("1/20", 1, open_high=True)), draw(_SHARES))
    return weights if draw(st.booleans()) else weights[::-1]


def _overtaking(draw: st.DrawFn, M: HardMDP) -> Sequence[Any]:
    y = draw(_SHARES)
    return Fraction(1), draw(_SHARES) * min(C_REF * M.p, y * M.gamma * M.c_p / 1050), y


def _fading(draw: st.DrawFn, M: HardMDP) -> Sequence[Any]:
    z = draw(rationals(0, 1, open_low=True))
    return z, draw(_SHARES) * C_REF * M.p * z, Fraction(1)


_FINISHED_BELOW, _FINISHED = [(-1, 1, Level.HIGH_BAR)], [(1, 0, Level.HIGH)]
_HANDED_OVER = [(-1, 2, Level.HIGH_BAR), (-1, 1, Level.NEXT_TAU)]
RISING = moments(_FINISHED_BELOW, _rising)
LEADING = moments(_FINISHED_BELOW, lambda draw, _: (draw(_SHARES), Fraction(1), draw(_SHARES)))
ADJOINT_RISING = moments(_FINISHED, lambda draw, _: (Fraction(1), draw(_SHARES)), adjoint=True)
ADJOINT_LEADING = moments(_FINISHED, lambda draw, _: (draw(_SHARES), Fraction(1)), adjoint=True)
OVERTAKING = moments(_HANDED_OVER, _overtaking)
FADING = moments(_HANDED_OVER, _fading)

POLICIES_UNDER_28 = with_policy(_REGIMES.map(lambda run: run["M"]), positive=True)
"""``M``, which meets (28), and a policy ``pi`` with no zeros."""
