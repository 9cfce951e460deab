"""Weak duality, the gradient of the dual, and the optimum in closed form."""

from verify.papers.reps.theory import *

from .dual_optimum import balances, optimal
from .instances import draws, edges
from .kl_candidate import attains, convex


@kl_dual.theorem(
    "reps.duality.weak",
    title="Weak duality",
    given=About("M", mdps(), lambda M: with_more(dual_points(M), pi=policies(M))),
    edges=(edges.BANDIT_POLICY,),
    foil=Foil("J_D with 0.999/η for its constant 1/η", lower=R("0.001")),
    reading=MAIN_TEXT,
    cost=2,
)
def weak(lower: Real | int = 0) -> Stating:
    yield assume(is_policy(pi))
    yield J_P(visitation(pi)) <= (J_D(v) - lower / eta if lower else J_D(v))
    p = yield proof
    p.use(duals.weak, attains)


@kl_dual.theorem(
    "reps.duality.gradient",
    title="The dual's gradient is the flow that the candidate fails to balance",
    given=About("M", mdps(), draws.dual_pairs),
    foil=Foil("1.001 times the right side", factor=R("1.001")),
    cost=3,
)
def dual_gradient(factor: Real | int = 1) -> Stating:
    """The remainder is of the second order, and so this vector is the gradient."""
    unbalanced = (1 - gamma) * mu(s) + gamma * inflow(candidate(w), s) - marginal(candidate(w), s)
    yield "formula", forall(s, is_state(s), gradient(w)(s) == factor * unbalanced)
    yield "remainder", between(0, remainder(u, w), 2 * eta * sup(u - w) ** 2)
    p = yield proof
    p.have("formula", p.use(model.dual["gradient"](v=w)), residual(candidate(w), s))
    smooth = p.use(duals.smooth["value"](level=0, bound=sup(u - w)), attains, sup(u - w))
    p.have("remainder", convex, smooth)


@kl_dual.theorem(
    "reps.duality.closed_forms",
    title="The optimal visitation and policy, from the dual optimum",
    given=About("M", regular_mdps(ragged=True, rewards=(-1, 1)), dual_points),
    edges=({"M": edges.BANDIT_POLICY["M"], "eta": Fraction(1)},),
    foil=Foil("1.001η for η", factor=R("1.001")),
    reading=MAIN_TEXT,
    cost=4,
)
def closed_forms(factor: Real | int = 1) -> Stating:
    r"""The multipliers $v^*$ of the programme minimise $J_D$. Their policy, which is proportional
    to $q_i\, e^{\eta A^{v^*}_i}$ in each state, is optimal."""
    yield A3
    best = visitation(induced(v_star))
    yield "λ*", forall(i, is_pair(i), best(i) == q(i) * exp(factor * eta * A(v_star, i)))
    yield "Z", Z(v_star) == 1
    yield "J_P = J_D", [J_P(best) == J_D(v_star), J_D(v_star) == optimum]
    yield "minimiser", J_D(v_star) <= J_D(v)
    p = yield proof
    found, whole = p.use(optimal, p.use(attains)), Z(minimiser)
    weights = [over_pairs(q(i) * exp(eta * A(x, i))) for x in (v_star, minimiser)]
    with p.each_term(weights[0] == weights[1] / whole, i) as scaled:
        lowered = exp(eta * (A(minimiser, i) - log(whole) / eta))
        p.calculus(lowered == exp(eta * A(minimiser, i)) / whole, whole > 0, eta > 0)
        p.qed(found, multiplier(minimiser))
    unit = p.have("Z", scaled, Z(v_star), whole)
    p.use(balances(v=v_star), found, duals.below_the_dual(v=minimiser))
    p.qed(p.use(duals.stationary(v=v_star)), unit, model.tilted(v=v_star), duals.below_the_dual)
