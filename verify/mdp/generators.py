"""Hypothesis strategies for MDPs, policies and softmax parameters, all in exact rationals."""

from collections.abc import Sequence
from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic.strategies import distributions, rationals
from verify.mdp.model import MDP, Model, Table, dense

KINDS = ("dense", "sparse", "deterministic", "absorbing")


def discounts() -> st.SearchStrategy[Fraction]:
    """γ in (0, 1), to within 10⁻¹² of either end."""
    common = [Fraction(1, 2), Fraction(9, 10), Fraction(99, 100), 1 - Fraction(1, 10**12)]
    return st.sampled_from(common) | rationals(0, 1, open_low=True, open_high=True)


@st.composite
def mdps(
    draw: st.DrawFn,
    *,
    states: tuple[int, int] = (1, 4),
    actions: tuple[int, int] = (1, 3),
    rewards: tuple[int, int] = (-1, 1),
    gamma: st.SearchStrategy[Fraction] | None = None,
    kinds: Sequence[str] = KINDS,
    ragged: bool = True,
) -> MDP:
    """MDPs whose sizes and rewards lie in the given ranges, ends included.

    With ``ragged``, states may differ in their number of actions. μ may have zeros; q has none.
    """
    S, kind = draw(st.integers(*states)), draw(st.sampled_from(kinds))
    counts = st.integers(*actions)
    shape = [draw(counts) for _ in range(S)] if ragged else [draw(counts)] * S
    vertices = [tuple(int(t == s) for t in range(S)) for s in range(S)]
    rows = (
        st.sampled_from(vertices)
        if kind == "deterministic"
        else distributions(S, positive=kind == "dense")
    )
    P = [
        [vertices[s] if kind == "absorbing" and s == 0 else draw(rows) for _ in range(n)]
        for s, n in enumerate(shape)
    ]
    r = [[draw(rationals(*rewards)) for _ in range(n)] for n in shape]
    mu = draw(st.none() | distributions(S))
    flat = draw(st.none() | distributions(sum(shape), positive=True))
    entries = iter(flat or ())
    q = flat and [[next(entries) for _ in range(n)] for n in shape]
    return dense(draw(discounts() if gamma is None else gamma), P, r, mu, q)


def policies(M: Model, *, positive: bool = False) -> st.SearchStrategy[Table]:
    """Policies from uniform to near-deterministic; deterministic too, unless ``positive``."""
    return st.tuples(*[distributions(n, positive=positive) for n in M.shape])


def logits(M: Model) -> st.SearchStrategy[Table]:
    """Softmax parameters θ(s,a), from 0 to ±30, where a policy is all but deterministic."""
    entry = st.integers(-200, 200).map(lambda k: Fraction(k * abs(k) * 30, 200**2))
    return st.tuples(*[st.tuples(*[entry] * n) for n in M.shape])
