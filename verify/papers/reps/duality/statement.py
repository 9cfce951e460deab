"""The dual's gradient, weak and strong duality, and the optimum in closed form."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real, exp, log
from verify.claims import About, Conclusions, Foil, Instance, claim
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, forall, lemma
from verify.mdp import MDP, Table
from verify.mdp.generators import mdps, policies
from verify.mdp.model import dense
from verify.papers.reps.assumptions import (
    ASSUMPTION_2,
    POSITIVE_ETA,
    dual_points,
    regular_mdps,
    with_eta,
)
from verify.papers.reps.duality.conjugate import MAIN_TEXT
from verify.papers.reps.lemma03_dual_smoothness.statement import dual_pairs, remainder
from verify.papers.reps.model.hypotheses import A3, DEFINED
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import (
    J_D,
    J_L,
    J_P,
    A,
    Z,
    at_start,
    candidate,
    eta,
    follows,
    gamma,
    gradient,
    i,
    induced,
    inflow,
    is_balanced,
    is_distribution,
    is_mass,
    is_pair,
    is_policy,
    is_state,
    kl,
    lam,
    marginal,
    mu,
    optimum,
    over_pairs,
    pi,
    pi_eta,
    q,
    s,
    sup,
    u,
    v,
    v_star,
    visitation,
    w,
)
from verify.solvers.reps import KL, Vector, dual, enclose, policy_value


@lemma(KL_REPS)
def candidates() -> Stating:
    yield from DEFINED
    yield "Z", Z(v) > 0
    yield "positive", forall(i, is_pair(i), candidate(v)(i) > 0)
    yield "distribution", is_distribution(candidate(v))


@lemma(KL_REPS)
def every_action() -> Stating:
    """The policy of a dual point takes every action."""
    yield from DEFINED
    yield "policy", [is_policy(induced(v)), follows(candidate(v), induced(v))]
    yield "positive", forall(i, is_pair(i), induced(v)(i) > 0)


@lemma(KL_REPS)
def tilted_lagrangian() -> Stating:
    yield from (*DEFINED, assume(is_distribution(lam)))
    ceiling = (1 - gamma) * at_start(v) + (1 + log(Z(v))) / eta
    yield J_L(lam, v) == ceiling - kl(lam, candidate(v)) / eta


@lemma(KL_REPS)
def closed_dual() -> Stating:
    yield from DEFINED
    yield J_D(v) == (1 - gamma) * at_start(v) + (1 + log(Z(v))) / eta


@lemma(KL_REPS)
def maximises() -> Stating:
    """The candidate maximises the Lagrangian, with room to spare."""
    yield from (*DEFINED, assume(is_distribution(lam)))
    yield J_D(v) - J_L(lam, v) >= over_pairs(abs(lam(i) - candidate(v)(i))) ** 2 / (2 * eta)


@lemma(KL_REPS)
def convex() -> Stating:
    yield from DEFINED
    yield remainder(u, w) >= 0


@lemma(KL_REPS)
def same_value() -> Stating:
    yield from (*DEFINED, assume(is_mass(lam), forall(i, is_pair(i), lam(i) == w(i))))
    yield J_P(lam) == J_P(w)


@lemma(KL_REPS)
def stationary() -> Stating:
    yield from (*DEFINED, assume(is_balanced(candidate(v))))
    yield "visitation", forall(i, is_pair(i), visitation(induced(v))(i) == candidate(v)(i))
    yield "value", J_P(visitation(induced(v))) == J_D(v)


@lemma(KL_REPS)
def at_optimum() -> Stating:
    yield from (*DEFINED, A3)
    yield "Z", Z(v_star) == 1
    yield "candidate", forall(i, is_pair(i), candidate(v_star)(i) == visitation(pi_eta)(i))
    yield "balanced", is_balanced(candidate(v_star))


@theorem(
    "reps.duality.gradient",
    title="The dual's gradient is the flow that the candidate fails to balance",
    lead="The remainder is of the second order, and so this vector is the gradient.",
    setting=KL_REPS,
    given=About("M", mdps(), dual_pairs),
    foil=Foil("1.001 times the right side", factor=R("1.001")),
    cost=3,
)
def dual_gradient(factor: Real | int = 1) -> Stating:
    yield from DEFINED
    unbalanced = (1 - gamma) * mu(s) + gamma * inflow(candidate(w), s) - marginal(candidate(w), s)
    yield "formula", forall(s, is_state(s), gradient(w)(s) == factor * unbalanced)
    yield "remainder", between(0, remainder(u, w), 2 * eta * sup(u - w) ** 2)


def _with_policy(M: MDP) -> st.SearchStrategy[Instance]:
    return st.builds(lambda rest, pi: {**rest, "pi": pi}, dual_points(M), policies(M))


_BANDIT = {
    "M": dense("1/2", [[[1], [1]]], [[1, 0]]),
    "eta": Fraction(1),
    "v": (Fraction(0),),
    "pi": ((Fraction(73, 100), Fraction(27, 100)),),
}


def _lowered(M: MDP, eta: Real, v: Vector, pi: Table) -> Conclusions:
    yield policy_value(M, KL(eta), pi) <= dual(M, KL(eta), v) - R("0.001") / eta


@theorem(
    "reps.duality.weak",
    title="Weak duality",
    setting=KL_REPS,
    given=About("M", mdps(), _with_policy),
    edges=(_BANDIT,),
    foil=Foil("J_D with 0.999/η for its constant 1/η", _lowered),
    reading=MAIN_TEXT,
    cost=2,
)
def weak() -> Stating:
    yield from (*DEFINED, assume(is_policy(pi)))
    yield J_P(visitation(pi)) <= J_D(v)


_EPSILON = R(1, 10**40)


@claim(
    "reps.duality.strong",
    title="Strong duality",
    statement=r"""For every $\epsilon > 0$ there are a policy $\pi$ and a vector $v$ with
    $J_D(v) - J_P(\lambda^\pi) \le \epsilon$. So $\max J_P = \inf J_D$, even where some states
    cannot be reached.""",
    given=About("M", mdps(), with_eta),
    hypotheses={**POSITIVE_ETA, **ASSUMPTION_2},
    foil=Foil("a negative gap", epsilon=-_EPSILON),
    reading=MAIN_TEXT,
    method="ε is 10⁻⁴⁰. The Newton method finds π and v, and both objectives are then enclosed.",
    uses=("reps.duality.weak", "reps.duality.closed_forms"),
    cost=2,
)
def strong(M: MDP, eta: Real, epsilon: Real = _EPSILON) -> Conclusions:
    F = KL(eta)
    found = enclose(M, F)
    yield dual(M, F, found.point) - policy_value(M, F, found.pi) <= epsilon


@theorem(
    "reps.duality.closed_forms",
    title="The optimal visitation and policy, from the dual optimum",
    lead=r"""The multipliers $v^*$ of the programme minimise $J_D$. Their policy, which is
    proportional to $q_i\, e^{\eta A^{v^*}_i}$ in each state, is optimal.""",
    setting=KL_REPS,
    given=About("M", regular_mdps(ragged=True, rewards=(-1, 1)), dual_points),
    edges=({"M": _BANDIT["M"], "eta": Fraction(1)},),
    foil=Foil("1.001η for η", factor=R("1.001")),
    reading=MAIN_TEXT,
    cost=4,
)
def closed_forms(factor: Real | int = 1) -> Stating:
    yield from (*DEFINED, A3)
    best = visitation(induced(v_star))
    yield "λ*", forall(i, is_pair(i), best(i) == q(i) * exp(factor * eta * A(v_star, i)))
    yield "Z", Z(v_star) == 1
    yield "J_P = J_D", [J_P(best) == J_D(v_star), J_D(v_star) == optimum]
    yield "minimiser", J_D(v_star) <= J_D(v)
