"""The steps in the proof of Lemma 22."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, working_digits
from verify.arithmetic.formula import Formula
from verify.arithmetic.strategies import distributions, magnitudes
from verify.claims import About, Conclusions, Erratum, Foil, Instance, omits
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, forall
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.papers.reps import causes
from verify.papers.reps.assumptions import dual_points
from verify.papers.reps.lemma22_tsallis_dual_bound.statement import PAID, WITH_PARAMETERS
from verify.papers.reps.model.hypotheses import A3
from verify.papers.reps.model.settings import head
from verify.papers.reps.model.symbols import (
    J_D,
    J_L,
    A,
    ahead,
    eta,
    gamma,
    i,
    is_mass,
    is_pair,
    is_state,
    lam,
    optimum,
    over_actions,
    over_pairs,
    pi_eta,
    q,
    r,
    s,
    v,
    v_star,
    visitation,
    w,
)
from verify.papers.reps.model.tsallis import (
    POSED,
    TSALLIS,
    poured,
    power,
    scaled,
    slope,
    with_tsallis,
)
from verify.papers.reps.tsallis_constants import ALPHA, with_alpha
from verify.solvers import reps
from verify.solvers.reps import Tsallis, flat

UNCHECKED = (omits("50", "the number stands on an empty line after (49)"),)


@st.composite
def _tables(draw: st.DrawFn, M: MDP) -> Instance:
    """η, α, v, a table λ > 0, and a table w that may be near it."""
    n, step = len(M.pairs), draw(magnitudes(-6, 0))
    here, far = draw(distributions(n, positive=True)), draw(distributions(n))
    near = tuple(a + step * (b - a) for a, b in zip(here, far))
    return {**draw(with_alpha(dual_points(M))), "lam": here, "w": near}


@theorem(
    "reps.eq44",
    step_of="reps.lemma22",
    title="The derivative of the Tsallis Lagrangian",
    lead=r"""The remainder is of the second order, and so $\partial J_L/\partial\lambda = A^v -
    \nabla F(\lambda)$.""",
    setting=TSALLIS,
    given=About("M", mdps(), _tables),
    foil=Foil("1.001 times the derivative", factor=R("1.001")),
    cost=4,
)
def eq44(factor: Real | int = 1) -> Stating:
    yield from (*POSED, assume(forall(i, is_pair(i), lam(i) > 0), is_mass(w)))
    linear = factor * over_pairs((A(v, i) - slope(lam, i)) * (w(i) - lam(i)))
    square = over_pairs(power(lam(i) / q(i)) * (w(i) - lam(i)) ** 2 / lam(i)) / eta
    yield between(0, J_L(lam, v) + linear - J_L(w, v), square)


def net_reward(i: Any) -> Formula:
    return r(i) - slope(visitation(pi_eta), i)


def _finer(M: MDP, eta: Real, alpha: Real) -> dict[Any, Any]:
    """The enclosure of v* is wide enough to hold the error of the policy that comes with it."""
    best = reps.enclose(M, Tsallis(eta, alpha), 3 * working_digits() // 2)
    return with_tsallis(M, eta, alpha) | {
        head(v_star): lambda: best.v,
        head(pi_eta): lambda: flat(best.pi),
    }


@theorem(
    "reps.eq46",
    step_of="reps.lemma22",
    title="The optimality conditions are a Bellman equation",
    lead=r"""The multipliers $v^*$ have $A^{v^*} = \nabla F(\lambda^*)$ where $\lambda^* > 0$, and
    $A^{v^*} \le \nabla F(\lambda^*)$ elsewhere. Here those conditions are solved for
    $\lambda^*$.""",
    setting=TSALLIS,
    bind=_finer,
    given=WITH_PARAMETERS,
    equations=("45", "47", "48", "49"),
    edges=(PAID,),
    foil=Foil("1.001 A for A in the conditions", factor=R("1.001")),
    method="""The conditions define a λ from the enclosure of v*. It is compared with the visitation
    of the policy that the certified duality gap vouches for.""",
    cost=4,
)
def eq46(factor: Real | int = 1) -> Stating:
    yield from (*POSED, A3)
    solved = poured(factor * A(v_star, i) + scaled(1), i)
    backup = over_actions(s, lambda i: pi_eta(i) * (net_reward(i) + gamma * ahead(v_star, i)))
    yield "(45), (46)", forall(i, is_pair(i), visitation(pi_eta)(i) == solved)
    yield "(49)", forall(s, is_state(s), v_star(s) == backup)
    yield "minimiser", J_D(v_star) == optimum


_REWARD = {
    "r": reals(ge=0, le=1),
    "alpha": ALPHA,
    "k": reals(gt=0),
    "b": reals(ge=1),
    "y": reals(ge=0, le=lambda b: b),
}
_NAMES = r"""Write $k = 1/(\eta(\alpha - 1))$, $b = \beta^{1-\alpha}$ and
    $y = (\lambda^*/q)^{\alpha-1}$. The reward of the Bellman equation is bounded."""


@step(
    "reps.lemma22.step1",
    step_of="reps.lemma22",
    title="The size of the regularised reward",
    lead=_NAMES,
    over=_REWARD,
    erratum=Erratum(
        {"r": 0, "alpha": Fraction(2), "k": Fraction(1), "b": Fraction(4), "y": Fraction(18, 5)},
        r"The bound has lost the factor $\alpha$ of the left side.",
        r"Lemma 22 survives for $\alpha \le 2$, since the two terms in $k$ have opposite signs.",
        cause=causes.LOST_ALPHA,
    ),
)
def reward(r: Real, alpha: Real, k: Real, b: Real, y: Real) -> Conclusions:
    yield abs(r - alpha * k * y + k) <= 1 + k + k * b


def _reward(r: Real, alpha: Real, k: Real, b: Real, y: Real) -> Conclusions:
    yield abs(r - alpha * k * y + k) <= 1 + 2 * k * b


reward_repaired = reward.repaired(conclusions=_reward)
