"""All that the proofs take for granted: the model's definitions, and that optima exist.

Each definition is tested on the solvers.
"""

from dataclasses import replace
from fractions import Fraction

from hypothesis import strategies as st

from verify import (
    MDP,
    Number,
    distributions,
    flat,
    least_visitation,
    log,
    magnitudes,
    mdps,
    minimum,
    policies,
    rationals,
    vectors,
)
from verify.claims import Hypotheses, Instance
from verify.mdp.generators import KINDS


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


def most_actions(M: MDP) -> int:
    """|A|."""
    return max(M.shape)


def dual_radius(M: MDP, eta: Number) -> Number:
    """D of (7), the bound of Lemma 5 on ‖v*‖∞."""
    return (1 + log(M.S * most_actions(M) / (least_q(M) * least_visitation(M))) / eta) / (
        1 - M.gamma
    )


ASSUMPTION_1: Hypotheses = {
    "Assumption 1 (0 ≤ r ≤ 1)": lambda M: [c for r in flat(M.r) for c in (r >= 0, r <= 1)]
}
ASSUMPTION_2: Hypotheses = {"Assumption 2 (q ≥ β > 0)": lambda M: least_q(M) > 0}
ASSUMPTION_3: Hypotheses = {
    "Assumption 3 (every visitation ≥ ρ > 0)": lambda M: least_visitation(M) > 0
}
ASSUMPTIONS: Hypotheses = {**ASSUMPTION_1, **ASSUMPTION_2, **ASSUMPTION_3}
POSITIVE_ETA: Hypotheses = {"η > 0": lambda eta: eta > 0}


@st.composite
def regular_mdps(
    draw: st.DrawFn,
    *,
    states: tuple[int, int] = (1, 4),
    actions: tuple[int, int] = (1, 3),
    rewards: tuple[int, int] = (0, 1),
    gamma: st.SearchStrategy[Fraction] | None = None,
    ragged: bool = False,
) -> MDP:
    """MDPs that meet the assumptions, with β down to 10⁻¹³ and ρ down to 10⁻²⁵.

    Either μ or every row of P has no zeros, and that makes ρ positive.
    """
    kind = draw(st.sampled_from(KINDS))
    M = draw(
        mdps(
            states=states,
            actions=actions,
            rewards=rewards,
            gamma=gamma,
            kinds=[kind],
            ragged=ragged,
        )
    )
    if all(M.mu) or (kind == "dense" and M.gamma > 0):
        return M
    return replace(M, mu=draw(distributions(M.S, positive=True)))


def with_eta(M: MDP) -> st.SearchStrategy[Instance]:
    """η alone, whatever M is."""
    return st.fixed_dictionaries({"eta": etas()})


def tsallis_radius(M: MDP, eta: Number, alpha: Number) -> Number:
    """D of (43), the bound of Lemma 22 on ‖v*‖∞."""
    return (1 + 2 / (eta * (alpha - 1) * least_q(M) ** (alpha - 1))) / (1 - M.gamma)


def alphas() -> st.SearchStrategy[Fraction]:
    """α in (1, 2], to within 10⁻¹² of 1. At α = 2, a third of the draws, the algebra is exact."""
    return st.just(Fraction(2)) | st.just(Fraction(3, 2)) | rationals(1, 2, open_low=True)


def with_alpha(
    instances: st.SearchStrategy[Instance], values: st.SearchStrategy[Fraction] | None = None
) -> st.SearchStrategy[Instance]:
    """The same instances, with an α."""
    values = alphas() if values is None else values
    return st.builds(lambda instance, alpha: {**instance, "alpha": alpha}, instances, values)


def parameters() -> st.SearchStrategy[Instance]:
    """η and α."""
    return st.fixed_dictionaries({"eta": etas(), "alpha": alphas()})
