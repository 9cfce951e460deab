"""The radius of a Tsallis run, the range of α, and generators for the claims of Section I."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Number, R
from verify.arithmetic.strategies import rationals
from verify.claims import Instance
from verify.claims.proving import integers, reals
from verify.mdp import MDP
from verify.papers.reps.assumptions import beta, etas

ALPHA = reals(gt=1, le=2)
"""The range of α, for a scalar step."""


def tsallis_radius(M: MDP, eta: Number, alpha: Number) -> Number:
    """D of (43), the bound of Lemma 22 on ‖v*‖∞."""
    return (1 + 2 / (eta * (alpha - 1) * beta(M) ** (alpha - 1))) / (1 - M.gamma)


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


SCALARS = {
    "eta": reals(gt=0),
    "alpha": ALPHA,
    "epsilon": reals(gt=0),
    "beta": reals(gt=0, le=1),
    "S": integers(ge=2, tex="|S|"),
    "A": integers(ge=1, tex="|A|"),
    "D": reals(gt=0),
    "share": reals(gt=0, le=R(1, 2), tex=r"\kappa"),
}
