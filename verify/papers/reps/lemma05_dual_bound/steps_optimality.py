"""The optimality conditions (13) and (15)."""

from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, flat, log
from verify.arithmetic.strategies import magnitudes
from verify.claims import About, Foil, Instance
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, define, forall
from verify.mdp import MDP
from verify.mdp.generators import mdps, policies
from verify.papers.reps.assumptions import dual_points
from verify.papers.reps.model.hypotheses import DEFINED
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import (
    J_L,
    A,
    P,
    Z,
    candidate,
    eta,
    gamma,
    i,
    is_pair,
    lam,
    over_pairs,
    over_states,
    q,
    r,
    s,
    state,
    v,
    w,
)

ANY_V = """v* is the shifted minimiser. The identity is checked for that shift of every v, with the
candidate λ^v for λ*."""


@st.composite
def _two_tables(draw: st.DrawFn, M: MDP) -> Instance:
    lam, far = (flat(draw(policies(M, positive=True))) for _ in range(2))
    share = draw(magnitudes(-9, 0))
    near = tuple(x + share * (y - x) for x, y in zip(lam, far))
    return {**draw(dual_points(M)), "lam": tuple(lam), "w": near}


@theorem(
    "reps.eq13",
    step_of="reps.lemma5",
    title="The Lagrangian's derivative in λ",
    lead=r"""The derivative of $J_L$ in $\lambda_i$ is $A^v_i - \frac1\eta\log(\lambda_i/q_i)$: with
    these slopes the remainder is of the second order.""",
    setting=KL_REPS,
    given=About("M", mdps(), _two_tables),
    foil=Foil("1.001 times the logarithm", factor=R("1.001")),
    cost=4,
)
def eq13(factor: Real | int = 1) -> Stating:
    yield from DEFINED
    yield assume({"λ > 0 and w > 0": forall(i, is_pair(i), [lam(i) > 0, w(i) > 0])})
    slope = A(v, i) - factor * log(lam(i) / q(i)) / eta
    below = J_L(lam, v) + over_pairs(slope * (w(i) - lam(i))) - J_L(w, v)
    yield between(0, below, over_pairs((w(i) - lam(i)) ** 2 / lam(i)) / eta)


@define(r"\nu", opaque=True)
def _shift() -> Any:
    return log(Z(v)) / (eta * (1 - gamma))


shift = _shift()


@theorem(
    "reps.eq15",
    step_of="reps.lemma5",
    title="The optimality condition at each pair",
    lead=r"At a minimiser, $v + \nu$ is the paper's $v^*$, and $\lambda^v$ is its $\lambda^*$.",
    setting=KL_REPS,
    given=About("M", mdps(), dual_points),
    foil=Foil("1.001 times the logarithm", factor=R("1.001")),
    reading=ANY_V,
    equations=("17",),
    cost=4,
)
def eq15(factor: Real | int = 1) -> Stating:
    yield from DEFINED
    later = over_states(P(i, s) * (v(s) + shift))
    right = r(i) - factor * log(candidate(v)(i) / q(i)) / eta + gamma * later
    yield "(15)", forall(i, is_pair(i), v(state(i)) + shift == right)
