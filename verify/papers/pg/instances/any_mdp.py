"""Instances for the statements about any MDP."""

from collections.abc import Iterator
from fractions import Fraction

from hypothesis import strategies as st

from verify import MDP, logits, policies
from verify.claims import Instance
from verify.logic import Real
from verify.mdp import Table

DIFFERENCE = Fraction(1, 10**20)


def with_entries(M: MDP) -> st.SearchStrategy[Instance]:
    """θ, the step h, and a few of the entries that can be differentiated in."""
    movable = [(s, a) for s, a in M.pairs if M.shape[s] > 1] or M.pairs
    entries = st.lists(st.sampled_from(movable), min_size=1, max_size=4, unique=True).map(tuple)
    return st.fixed_dictionaries({"theta": logits(M), "entries": entries, "h": st.just(DIFFERENCE)})


def moved(theta: Table, s: int, a: int, by: Real) -> Table:
    rows = [list(row) for row in theta]
    rows[s][a] += by
    return rows


def symbolic_mdp() -> Iterator[Instance]:
    import sympy

    def table(name: str) -> Table:
        return tuple(sympy.symbols(f"{name}{s}_:2", real=True) for s in range(2))

    gamma, m = sympy.symbols("gamma m", positive=True)
    successors = tuple(tuple(((0, p), (1, 1 - p)) for p in row) for row in table("P"))
    yield {"M": MDP(gamma, successors, table("r"), (m, 1 - m), ()), "w": table("w")}


def with_weights(M: MDP) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"M": st.just(M), "w": policies(M, positive=True)})
