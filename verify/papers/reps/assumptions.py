"""Assumptions 1–3, their constants β and ρ, and generators of MDPs that meet them.

The appendix cites the assumptions without stating them, so they are reconstructed from its proofs:
rewards lie in [0, 1]; q(s,a) ≥ β > 0; every policy visits every state with frequency at least
ρ > 0. Every bound is strongest at the largest β and ρ that will do, so those are the ones used.
"""

from dataclasses import replace
from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Number, log, minimum
from verify.arithmetic.strategies import distributions, magnitudes, rationals, vectors
from verify.claims import Hypotheses, Instance
from verify.mdp import MDP
from verify.mdp.generators import KINDS, mdps
from verify.solvers.optimal import least_visitation
from verify.solvers.reps import flat

RECONSTRUCTED = (
    "Assumptions 1–3 are reconstructed from the proofs that use them. β and ρ are the largest"
    " constants that they allow, and |A| is the largest number of actions of a state."
)
"""The ``reading`` of a claim that rests on the assumptions."""
STANDING = (
    "The lemma names Assumptions 2 and 3 only. Its proof also uses ‖r‖∞ ≤ 1, and with larger"
    " rewards it is false. We take Assumption 1 to stand throughout the paper, whose main text we"
    " have not read."
)
"""The ``reading`` of Lemmas 4 and 21."""


def beta(M: MDP) -> Number:
    """The least q(s,a)."""
    return minimum(flat(M.q))


rho = least_visitation


def actions(M: MDP) -> int:
    """|A|."""
    return max(M.shape)


def dual_radius(M: MDP, eta: Number) -> Number:
    """D of (7), the bound of Lemma 5 on ‖v*‖∞."""
    return (1 + log(M.S * actions(M) / (beta(M) * rho(M))) / eta) / (1 - M.gamma)


ASSUMPTION_1: Hypotheses = {
    "Assumption 1 (0 ≤ r ≤ 1)": lambda M: [c for r in flat(M.r) for c in (r >= 0, r <= 1)]
}
ASSUMPTION_2: Hypotheses = {"Assumption 2 (q ≥ β > 0)": lambda M: beta(M) > 0}
ASSUMPTION_3: Hypotheses = {"Assumption 3 (every visitation ≥ ρ > 0)": lambda M: rho(M) > 0}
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


def etas() -> st.SearchStrategy[Fraction]:
    """η from 10⁻²⁴ to 10²⁴; half the draws lie between 10⁻² and 10³."""
    return magnitudes(-2, 3) | magnitudes(-24, 24)


def with_eta(M: MDP) -> st.SearchStrategy[Instance]:
    """η alone, whatever M is."""
    return st.fixed_dictionaries({"eta": etas()})


@st.composite
def dual_points(draw: st.DrawFn, M: MDP) -> Instance:
    """η, and a v on the scale of the rewards, of the values, or of 1/η."""
    eta = draw(etas())
    size = draw(st.sampled_from([1, 1 / (1 - M.gamma), 1 / eta])) * draw(magnitudes(-3, 3))
    return {"eta": eta, "v": tuple(size * x for x in draw(vectors(rationals(-1, 1), M.S)))}
