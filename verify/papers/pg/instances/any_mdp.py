"""Instances for the statements about any MDP."""

from collections.abc import Iterator
from fractions import Fraction

from hypothesis import strategies as st

from verify import MDP, HardMDP, logits, magnitudes, policies, rationals
from verify.arithmetic import convert, rational
from verify.claims import Instance
from verify.logic import Real
from verify.mdp import Table
from verify.mdp.written_out import write_out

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


def with_a_move(M: MDP) -> st.SearchStrategy[Instance]:
    def at(pair: tuple[int, int]) -> st.SearchStrategy[Instance]:
        s, a = map(st.just, pair)
        return st.fixed_dictionaries({"theta": logits(M), "s": s, "a": a, "h": rationals(-3, 3)})

    return st.sampled_from(M.pairs).flatmap(at)


def two_copies(M: HardMDP) -> st.SearchStrategy[Instance]:
    """The first and last state of S₁, with a θ that treats the copies of a state alike."""
    written = write_out(M)
    first, *_, last = written.copies[1]
    twins = {"M": st.just(convert(written.mdp, rational)), "s": st.just(first), "k": st.just(last)}
    theta = logits(M).map(lambda lumped: written.spread(lumped, Fraction(0)))
    return st.fixed_dictionaries({**twins, "theta": theta, "eta": magnitudes(-3, 3)})
