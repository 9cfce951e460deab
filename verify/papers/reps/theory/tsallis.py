"""The constants and the slopes of the Tsallis regulariser."""

from .objectives import *

tsallis_smoothness = eta * S * actions / alpha
POSED = (*DEFINED, RANGE)
"""What it takes for the Tsallis J_P and J_D to be defined."""
STANDARD = (*REGULAR, RANGE)


def marginal_cost(mass: Any, weight: Any) -> Formula:
    return scaled(alpha * power(mass / weight) - 1)


@define(r"\nabla F(#1)_{#2}", lam, i, opaque=True)
def slope(lam: Any, i: Any) -> Any:
    """An entry of the regulariser's gradient."""
    return marginal_cost(lam(i), q(i))


@named("c'", opaque=True)
def c_prime() -> Any:
    """The constant of Lemma 22."""
    return 2 / (eta * (alpha - 1) * power(beta))


@named("c", opaque=True)
def c() -> Any:
    """The constant of Lemma 21."""
    return (maximum(alpha - 1, 2 / power(rho)) + 2) / (eta * (alpha - 1) * power(beta))


@named("D", opaque=True)
def D() -> Any:
    """The radius of Lemma 22."""
    return (1 + c_prime) / (1 - gamma)


reach = (2 + c + c_prime) / (1 - gamma)


def meets(lam: Any, gain: Any) -> Any:
    """The first-order conditions: no pair gains more than its cost, and one with mass no less."""
    at = [gain(i) <= slope(lam, i), implies(lam(i) > 0, gain(i) == slope(lam, i))]
    return forall(i, is_pair(i), at)


ALPHA = reals(gt=1, le=2)
"""The range of α, for a scalar step."""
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
