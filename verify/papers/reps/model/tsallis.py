"""The model with the Tsallis regulariser: its symbols, its setting, its axioms and premises."""

from dataclasses import replace
from typing import Any

from verify.arithmetic import Number, Real, Vector, convert, flat, maximum
from verify.arithmetic.formula import Formula
from verify.claims import About
from verify.claims.theorems import axiom
from verify.logic import (
    Setting,
    Stating,
    assume,
    cited,
    constant,
    define,
    entries,
    family,
    forall,
    implies,
    vector,
)
from verify.logic.evaluation import Valuation
from verify.mdp import MDP, Table
from verify.mdp.generators import mdps
from verify.mdp.model import dense
from verify.papers.reps.model.axioms import points
from verify.papers.reps.model.hypotheses import A3, DEFINED, REGULAR
from verify.papers.reps.model.settings import REGULARISED, listed, regularised
from verify.papers.reps.model.symbols import (
    A,
    F,
    beta,
    candidate,
    eta,
    gamma,
    i,
    is_mass,
    is_pair,
    lam,
    over_pairs,
    pi_eta,
    q,
    rho,
    v,
    v_star,
    visitation,
)
from verify.papers.reps.tsallis_constants import with_alpha
from verify.solvers.reps import Tsallis

alpha = constant("alpha")
x_star = family("x_star", "x_*(#1)", ["vector"], fixed=True)
"""The level at which the positive parts in λ(u) sum to 1."""
tilt = family("tilt", r"\lambda(#1)", ["vector"], "vector", fixed=True)
gains = vector("gains", "u")
"""A vector over the pairs. An instance's ``u`` may be one over the states."""

RANGE = assume({"1 < α ≤ 2": [alpha > 1, alpha <= 2]})
POSED = (*DEFINED, RANGE)
"""What it takes for the Tsallis J_P and J_D to be defined."""
STANDARD = (*REGULAR, RANGE)


def power(ratio: Any) -> Formula:
    return ratio ** (alpha - 1)


def scaled(term: Any) -> Formula:
    return term / (eta * (alpha - 1))


def cost(mass: Any, weight: Any) -> Formula:
    """F is the mean of this under λ, at the entries of λ and q."""
    return scaled(power(mass / weight) - 1)


def marginal_cost(mass: Any, weight: Any) -> Formula:
    return scaled(alpha * power(mass / weight) - 1)


@define(r"\nabla F(#1)_{#2}", lam, i, opaque=True)
def slope(lam: Any, i: Any) -> Any:
    return marginal_cost(lam(i), q(i))


def poured(height: Any, i: Any) -> Formula:
    """The mass of a pair at which u + x* is ``height``."""
    return q(i) * (eta * (alpha - 1) / alpha * maximum(height, 0)) ** (1 / (alpha - 1))


def advantages(v: Any) -> Any:
    return entries(i, A(v, i))


@define("c'", opaque=True)
def _c_prime() -> Any:
    return 2 / (eta * (alpha - 1) * power(beta))


@define("c", opaque=True)
def _c() -> Any:
    return (maximum(alpha - 1, 2 / power(rho)) + 2) / (eta * (alpha - 1) * power(beta))


c, c_prime = _c(), _c_prime()


@define("D", opaque=True)
def _radius() -> Any:
    return (1 + c_prime) / (1 - gamma)


D = _radius()


def with_tsallis(M: MDP, eta: Real, alpha: Real, pi: Table | None = None) -> dict[Any, Any]:
    return regularised(M, Tsallis(eta, alpha), pi) | own_symbols(M, Tsallis(eta, alpha))


def own_symbols(M: MDP, F: Tsallis) -> dict[Any, Any]:
    """Those that the KL regulariser lacks."""

    def level(u: Any) -> Number:
        return 1 / (F.eta * (F.alpha - 1)) - F.level(listed(u, len(M.pairs)), flat(M.q))

    def maximiser(u: Any) -> Vector:
        return F.maximiser(listed(u, len(M.pairs)), flat(M.q))

    return {alpha: F.alpha, x_star: level, tilt: maximiser, gains: flat(M.r)}


def one_state(eta: Real, alpha: Real, q: Vector) -> dict[Any, Any]:
    """Any distribution q is that of an MDP. So this serves a statement about F alone."""
    M = convert(dense("1/2", [[[1]] * len(q)], [[0] * len(q)]), Real)
    return with_tsallis(replace(M, q=(tuple(q),)), eta, alpha)


def measured(term: Any, M: MDP, eta: Any, alpha: Any) -> Real:
    """The value of a term. It is for generators, tables and figures."""
    return Real(Valuation(with_tsallis(*convert((M, eta, alpha), Real)), {}).value(term))


TSALLIS = Setting("REPS with the Tsallis regulariser", with_tsallis, (alpha,), extends=REGULARISED)
_TESTED: dict[str, Any] = {
    "setting": TSALLIS,
    "given": About("M", mdps(ragged=True), lambda M: with_alpha(points(M))),
    "cost": 8,
}


@axiom("reps.axiom.tsallis", title="The Tsallis regulariser", **_TESTED)
def regulariser() -> Stating:
    yield from (*POSED, assume(is_mass(lam)))
    yield F(lam) == over_pairs(lam(i) * cost(lam(i), q(i)))


@axiom(
    "reps.axiom.tsallis_candidate",
    title="The Tsallis candidate",
    lead=r"Here $x_*(u)$ is the level at which $\lambda(u)$ sums to 1.",
    **_TESTED,
)
def tilted() -> Stating:
    yield from POSED
    yield "λ(u)", forall(i, is_pair(i), tilt(gains)(i) == poured(gains(i) + x_star(gains), i))
    yield "candidate", forall(i, is_pair(i), candidate(v)(i) == tilt(advantages(v))(i))


@cited("the intermediate value theorem (at some level, λ(u) sums to 1)", TSALLIS)
def filled() -> Stating:
    yield from POSED
    yield over_pairs(tilt(gains)) == 1


def meets(lam: Any, gain: Any) -> Any:
    """The first-order conditions: no pair gains more than its cost, and one with mass no less."""
    at = [gain(i) <= slope(lam, i), implies(lam(i) > 0, gain(i) == slope(lam, i))]
    return forall(i, is_pair(i), at)


@cited("the paper's (45) and (46) (a dual optimum exists, with no gap)", TSALLIS)
def multipliers() -> Stating:
    yield from (*POSED, A3)
    yield meets(visitation(pi_eta), lambda i: A(v_star, i))
