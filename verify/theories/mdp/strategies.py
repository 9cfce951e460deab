"""How the variables of each kind are drawn, given the MDP."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import plus, scaled
from verify.arithmetic.strategies import magnitudes, rationals
from verify.mdp import MDP, companions
from verify.mdp.generators import logits as logits
from verify.mdp.generators import policies as policies
from verify.solvers.optimal import optimal

_SCALES = st.just(Fraction(1)) | magnitudes(-6, 6)


def states(M: MDP) -> st.SearchStrategy[int]:
    return st.integers(0, M.S - 1)


def pairs(M: MDP) -> st.SearchStrategy[int]:
    return st.integers(0, len(M.pairs) - 1)


def values(M: MDP) -> st.SearchStrategy[Any]:
    """Vectors at any distance from 0, or from V*, near which bounds on errors are tight."""

    def placed(near_optimum: bool, scale: Fraction, error: Any) -> Any:
        return plus(optimal(M).V, scaled(scale, error)) if near_optimum else scaled(scale, error)

    return st.builds(placed, st.booleans(), _SCALES, companions.state_vectors(M))


def tables(M: MDP) -> st.SearchStrategy[Any]:
    """Tables of any size, half of which have no negative entry."""
    entries = companions.tables(M) | companions.tables(M, rationals(0, 1))
    return st.builds(scaled, _SCALES, entries)


def transitions(M: MDP) -> st.SearchStrategy[Any]:
    """Transitions at any distance from the MDP's own."""
    return companions.nearby(M).map(lambda other: other.P)
