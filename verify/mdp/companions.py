"""Hypothesis strategies for what goes with a given MDP: tables, values, and a second MDP."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import InputError, Number, Vector, exact, plus, scaled
from verify.arithmetic.lanes import laned
from verify.arithmetic.strategies import distributions, rationals, vectors
from verify.mdp.model import MDP, Model, Table

Numbers = st.SearchStrategy[Fraction]


def tables(M: Model, entries: Numbers | None = None) -> st.SearchStrategy[Table]:
    """Tables ``x[s][a]`` in the shape of ``M``. Entries lie in [−1, 1] unless they are given."""
    entry = rationals(-1, 1) if entries is None else entries
    return st.tuples(*[vectors(entry, n) for n in M.shape])


def state_vectors(M: Model, entries: Numbers | None = None) -> st.SearchStrategy[Vector]:
    """Vectors ``v[s]``. Entries lie in [−1, 1] unless they are given."""
    return vectors(rationals(-1, 1) if entries is None else entries, len(M.shape))


def nearby(
    M: MDP, *, within: object = 1, rewards: tuple[object, object] | None = None
) -> st.SearchStrategy[MDP]:
    """MDPs like ``M``, each of whose rows of P is ``within`` of M's in total variation.

    The rewards are M's, unless ``rewards`` gives a range. Then each moves toward a point of that
    range by at most the share ``within`` of the way.
    """
    if not 0 <= (reach := exact(within)) <= 1:
        raise InputError(f"within is {reach}, but it must lie in [0, 1]")
    return _near(M, reach, rewards)


@st.composite
def _near(draw: st.DrawFn, M: MDP, reach: Fraction, rewards: tuple[object, object] | None) -> MDP:
    share = reach * draw(rationals(0, 1))

    def moved(row: Sequence[tuple[int, Number]]) -> tuple[tuple[int, Number], ...]:
        mixed: list[Number] = [share * p for p in draw(distributions(M.S))]
        for t, p in row:
            mixed[t] += (1 - share) * p
        return tuple((t, p) for t, p in enumerate(mixed) if laned(p) or p)

    other = replace(M, successors=tuple(tuple(map(moved, rows)) for rows in M.successors))
    if rewards is None:
        return other
    step, targets = reach * draw(rationals(0, 1)), draw(tables(M, rationals(*rewards)))
    return replace(other, r=plus(scaled(1 - step, M.r), scaled(step, targets)))
