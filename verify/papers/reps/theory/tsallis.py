"""The model with the Tsallis regulariser: its constants, and its symbols on an instance."""

from collections.abc import Mapping

from verify import Number, flat
from verify.arithmetic import Vector, convert
from verify.logic.evaluation import Valuation
from verify.solvers.reps import Tsallis

from .objectives import *
from .settings import listed, regularised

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


@define("c'", opaque=True)
def _c_prime() -> Any:
    """The constant of Lemma 22."""
    return 2 / (eta * (alpha - 1) * power(beta))


@define("c", opaque=True)
def _c() -> Any:
    """The constant of Lemma 21."""
    return (maximum(alpha - 1, 2 / power(rho)) + 2) / (eta * (alpha - 1) * power(beta))


c, c_prime = _c(), _c_prime()


@define("D", opaque=True)
def _radius() -> Any:
    """The radius of Lemma 22."""
    return (1 + c_prime) / (1 - gamma)


D, reach = _radius(), (2 + c + c_prime) / (1 - gamma)


def own_symbols(M: MDP, F: Tsallis) -> dict[Any, Any]:
    """Those that the KL regulariser lacks."""

    def level(u: Any) -> Number:
        return 1 / (F.eta * (F.alpha - 1)) - F.level(listed(u, len(M.pairs)), flat(M.q))

    def maximiser(u: Any) -> Vector:
        return F.maximiser(listed(u, len(M.pairs)), flat(M.q))

    return {x_star: level, tilt: maximiser, gains: flat(M.r)}


def with_tsallis(M: MDP, eta: Real, alpha: Real, pi: Table | None = None) -> dict[Any, Any]:
    return regularised(M, Tsallis(eta, alpha), pi) | own_symbols(M, Tsallis(eta, alpha))


def measured(
    term: Any, M: MDP, eta: Any, alpha: Any, values: Mapping[Any, Any] | None = None
) -> Real:
    """The value of a term. It is for generators, tables and figures."""
    model = with_tsallis(*convert((M, eta, alpha), Real))
    return Real(Valuation(model, dict(values or {})).value(term))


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
