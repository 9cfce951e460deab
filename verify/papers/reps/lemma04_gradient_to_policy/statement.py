"""The statement of Lemma 4."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, convert, flat, log, norm
from verify.arithmetic.strategies import magnitudes
from verify.claims import About, Foil, Instance, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, define, real
from verify.mdp import MDP
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import RECONSTRUCTED, STANDING, dual_points, regular_mdps
from verify.papers.reps.model.hypotheses import REGULAR, SEVERAL_STATES
from verify.papers.reps.model.settings import KL_REPS, with_kl
from verify.papers.reps.model.symbols import (
    J_P,
    beta,
    eta,
    gamma,
    gradient,
    induced,
    l1,
    optimum,
    rho,
    sup,
    v,
    visitation,
)
from verify.solvers import reps
from verify.solvers.reps import KL, Vector


@st.composite
def dual_points_near_optimum(draw: st.DrawFn, M: MDP) -> Instance:
    """The same, or a v near the minimiser of least norm, where the bound is smallest."""
    drawn = draw(dual_points(M))
    if draw(st.booleans()) or min(flat(M.q)) <= 0:
        return drawn
    eta, shrink = drawn["eta"], draw(magnitudes(-9, 0))
    best = convert(reps.optimum(M, KL(eta), 30).v, lambda x: Real(x).fraction())
    centre = (max(best) + min(best)) / 2
    return {"eta": eta, "v": tuple(x - centre + shrink * y for x, y in zip(best, drawn["v"]))}


def lure(height: int) -> Instance:
    """The tightest instance known. State 0 is rarely visited, and ṽ = (height, −height).

    In state 1, an unrewarded action reaches state 0 just often enough to look the better one. The
    policy loses a whole reward at every step, while the gradient is about 1/height.
    """
    leak, rare = Fraction(1001, 1000 * height), Fraction(1, 10**9)
    P = [[[0, 1], [0, 1]], [[0, 1], [leak, 1 - leak]]]
    M = dense("1/2", P, [[1, 1], [1, 0]], mu=[rare, 1 - rare])
    return {"M": M, "eta": Fraction(10**6), "v": (Fraction(height), Fraction(-height))}


def apart(r: tuple[int, ...], eta: int, v: tuple[int, int] = (0, 0)) -> dict[str, Any]:
    """Two absorbing states with the same rewards ``r``, so that ρ = 1/2."""
    M = dense("1/2", [[[1, 0]] * len(r), [[0, 1]] * len(r)], [r, r])
    return {"M": M, "eta": Fraction(eta), "v": tuple(map(Fraction, v))}


@define("c", opaque=True)
def _c() -> Any:
    return (1 + log(1 / (rho**3 * beta))) / eta


c, epsilon = _c(), real("epsilon")


def _least_epsilon(M: MDP, eta: Real, v: Vector) -> dict[Any, Any]:
    slope = Real(norm(reps.gradient(M, KL(eta), v), 1))
    return with_kl(M, eta) | {epsilon: slope.upper}


@theorem(
    "reps.lemma4",
    title="A small dual gradient gives a nearly optimal policy",
    setting=KL_REPS,
    bind=_least_epsilon,
    given=About("M", regular_mdps(states=(2, 4)), dual_points_near_optimum),
    edges=(lure(10**4),),
    foil=Foil("0.99 times the loss allowed", factor=R("0.99")),
    reading=f"{STANDING} {RECONSTRUCTED}",
    lapses=(
        Lapse(
            "The proof uses ‖r‖∞ ≤ 1, which the lemma does not assume.",
            "Add Assumption 1.",
            cause=causes.READ_HYPOTHESES,
        ),
    ),
    method="ε is the least that will do. The optimum is enclosed by a certified gap.",
)
def lemma4(factor: Real | int = 1) -> Stating:
    yield from (*REGULAR, SEVERAL_STATES, assume(l1(gradient(v)) <= epsilon))
    loss = optimum - J_P(visitation(induced(v)))
    yield loss <= factor * epsilon * ((1 + c) / (1 - gamma) + sup(v))
