"""MDPs that meet the paper's assumptions, with their parameters and their constants."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify import Number, distributions, flat, magnitudes, mdps, policies, rationals, vectors
from verify.logic import minimum
from verify.mdp import MDP
from verify.mdp.generators import KINDS
from verify.modelling import Instance


def etas() -> st.SearchStrategy[Fraction]:
    """η from 10⁻²⁴ to 10²⁴; half the draws lie between 10⁻² and 10³."""
    return magnitudes(-2, 3) | magnitudes(-24, 24)


@st.composite
def dual_points(draw: st.DrawFn, M: MDP) -> Instance:
    """η, and a v on the scale of the rewards, of the values, or of 1/η."""
    eta = draw(etas())
    size = draw(st.sampled_from([1, 1 / (1 - M.gamma), 1 / eta])) * draw(magnitudes(-3, 3))
    return {"eta": eta, "v": tuple(size * x for x in draw(vectors(rationals(-1, 1), M.S)))}


@st.composite
def points(draw: st.DrawFn, M: MDP) -> Instance:
    """η, v, a policy, and a table λ ≥ 0 that may give a state no mass."""
    weights = [draw(st.integers(0, 3)) for _ in range(M.S)]
    masses = [[weight * p for p in row] for weight, row in zip(weights, draw(policies(M)))]
    return {**draw(dual_points(M)), "pi": draw(policies(M)), "lam": tuple(flat(masses))}


def least_q(M: MDP) -> Number:
    """The least q(s,a)."""
    return minimum(flat(M.q))


@st.composite
def regular_mdps(draw: st.DrawFn, **shape: Any) -> MDP:
    """MDPs that meet the assumptions, with β down to 10⁻¹³ and ρ down to 10⁻²⁵.

    Either μ or every row of P has no zeros, and that makes ρ positive. ``shape`` is for ``mdps``.
    """
    kind = draw(st.sampled_from(KINDS))
    small: dict[str, Any] = {"states": (1, 4), "actions": (1, 3), "rewards": (0, 1)}
    M = draw(mdps(kinds=[kind], **small | shape))
    if all(M.mu) or (kind == "dense" and M.gamma > 0):
        return M
    return replace(M, mu=draw(distributions(M.S, positive=True)))


def alphas() -> st.SearchStrategy[Fraction]:
    """α in (1, 2], to within 10⁻¹² of 1. At α = 2, a third of the draws, the algebra is exact."""
    return st.just(Fraction(2)) | st.just(Fraction(3, 2)) | rationals(1, 2, open_low=True)


def with_more(instances: st.SearchStrategy[Instance], **more: Any) -> st.SearchStrategy[Instance]:
    """The same instances, with a further symbol from each of these strategies."""
    return st.builds(lambda instance, **drawn: {**instance, **drawn}, instances, **more)


def with_alpha(instances: st.SearchStrategy[Instance]) -> st.SearchStrategy[Instance]:
    return with_more(instances, alpha=alphas())


def parameters() -> st.SearchStrategy[Instance]:
    """η and α."""
    return st.fixed_dictionaries({"eta": etas(), "alpha": alphas()})
