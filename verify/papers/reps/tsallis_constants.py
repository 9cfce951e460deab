"""The constants of Section I, its range of α, and generators that its claims share."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Number, R, maximum
from verify.arithmetic.strategies import rationals
from verify.claims import Hypotheses, Instance
from verify.claims.proving import integers, reals
from verify.mdp import MDP
from verify.papers.reps.assumptions import POSITIVE_ETA, beta, etas, rho

ALPHA_RANGE: Hypotheses = {"1 < α ≤ 2": lambda alpha: [alpha > 1, alpha <= 2]}
PARAMETERS: Hypotheses = {**POSITIVE_ETA, **ALPHA_RANGE}
ALPHA = reals(gt=1, le=2)
"""The same range, for a scalar step."""

C_TEX = r"""c = \frac{\max(\alpha - 1,\, 2\rho^{1-\alpha}) + 2}{\eta(\alpha - 1)\beta^{\alpha-1}}"""
C_PRIME_TEX = r"c' = \frac{2}{\eta(\alpha - 1)\beta^{\alpha-1}}"


def c(M: MDP, eta: Number, alpha: Number) -> Number:
    """c of Lemma 21."""
    return (maximum(alpha - 1, 2 / rho(M) ** (alpha - 1)) + 2) * c_prime(M, eta, alpha) / 2


def c_prime(M: MDP, eta: Number, alpha: Number) -> Number:
    """c′ of Lemma 24."""
    return 2 / (eta * (alpha - 1) * beta(M) ** (alpha - 1))


def tsallis_radius(M: MDP, eta: Number, alpha: Number) -> Number:
    """D of (43), the bound of Lemma 22 on ‖v*‖∞."""
    return (1 + c_prime(M, eta, alpha)) / (1 - M.gamma)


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
