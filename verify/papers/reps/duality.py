"""The candidate of a dual point, weak and strong duality, and the optimum in closed form."""

from verify.arithmetic import Vector
from verify.papers.reps.theory import *
from verify.solvers.reps import KL, dual, enclose, policy_value

from .entropy_conjugate import conjugate
from .instances import draws, edges


@kl_dual.lemma
def candidates() -> Stating:
    """The candidate is a distribution with no zeros."""
    yield "Z", Z(v) > 0
    yield "positive", forall(i, is_pair(i), candidate(v)(i) > 0)
    yield "distribution", is_distribution(candidate(v))
    p = yield proof
    formula = p.use(axioms.tilted)
    weights = positive_sum(f=lambda i: q(i) * exp(eta * A(v, i)), **PAIRS)
    weighty = p.have("Z", p.use(weights, A2, mdp["sizes"]), Z(v))
    positive = p.have("positive", formula, weighty, A2)
    whole = over_pairs(q(i) * exp(eta * A(v, i)))
    summed = p.termwise(over_pairs(candidate(v)) == whole / Z(v), formula)
    p.have("distribution", positive, summed, weighty, Z(v))


@kl_dual.lemma
def every_action() -> Stating:
    """The policy of a dual point takes every action."""
    yield "policy", [is_policy(induced(v)), follows(candidate(v), induced(v))]
    yield "positive", forall(i, is_pair(i), induced(v)(i) > 0)
    p = yield proof
    shape = p.use(candidates)
    own = p.use(facts.own_policy(lam=candidate(v)), shape)
    p.have("positive", own, shape)


@kl_dual.lemma
def tilted_lagrangian() -> Stating:
    """The Lagrangian falls short of its maximum by a divergence."""
    yield assume(is_distribution(lam))
    ceiling = (1 - gamma) * at_start(v) + (1 + log(Z(v))) / eta
    yield J_L(lam, v) == ceiling - kl(lam, candidate(v)) / eta
    p = yield proof
    p.know(p.use(candidates["Z"]))
    formula, whole = p.use(axioms.tilted), over_pairs(q(i) * exp(eta * A(v, i)))
    at_advantage = conjugate["identity"](u=entries(i, A(v, i)), q=q, n=N)
    identity = p.use(at_advantage, A2, is_distribution(lam))
    tilted = entries(j, q(j) * exp(eta * A(v, j)) / whole)
    same = p.termwise(kl(lam, tilted) == kl(lam, candidate(v)), formula, Z(v), A2)
    penalty = p.use(axioms.regulariser, is_distribution(lam))
    p.defined(p.use(candidates["positive"]))
    p.qed(identity, same, penalty, Z(v), J_L(lam, v))


@kl_dual.lemma
def closed_dual() -> Stating:
    """The dual in closed form."""
    yield J_D(v) == (1 - gamma) * at_start(v) + (1 + log(Z(v))) / eta
    p = yield proof
    own, shape = candidate(v), p.use(candidates)
    none = p.termwise(kl(own, own) == 0, log_of_product["quotient"](x=own(i), y=own(i)))
    p.defined(shape, Z(v))
    p.qed(none, p.use(tilted_lagrangian(lam=own), shape), p.use(axioms.dual["value"]))


@kl_dual.lemma
def maximises() -> Stating:
    """The candidate maximises the Lagrangian, with room to spare."""
    yield assume(is_distribution(lam))
    yield J_D(v) - J_L(lam, v) >= over_pairs(abs(lam(i) - candidate(v)(i))) ** 2 / (2 * eta)
    p = yield proof
    far = p.use(pinsker(f=lam, g=candidate(v), **PAIRS), p.use(candidates), is_distribution(lam))
    p.qed(far, p.use(tilted_lagrangian), p.use(closed_dual))


@kl_dual.lemma
def convex() -> Stating:
    """The dual is convex."""
    yield remainder(u, w) >= 0
    p = yield proof
    below = p.use(maximises(lam=candidate(w), v=u), p.use(candidates["distribution"](v=w)))
    p.qed(below, p.use(facts.linear_in_prices["tangent"](v=w)))


@kl_dual.lemma
def same_value() -> Stating:
    """Tables with the same entries have the same value."""
    yield assume(is_mass(lam), forall(i, is_pair(i), lam(i) == w(i)))
    yield J_P(lam) == J_P(w)
    p = yield proof
    same = forall(i, is_pair(i), lam(i) == w(i))
    p.have(is_mass(w), same, is_mass(lam))
    penalties = [p.use(axioms.regulariser(lam=x)) for x in (lam, w)]
    sums: list[Any] = [lambda x: kl(x, q), over_pairs, reward]
    p.qed([p.termwise(f(lam) == f(w), same) for f in sums], penalties, J_P(lam), J_P(w))


@kl_dual.lemma
def stationary() -> Stating:
    """A candidate whose flows balance is optimal."""
    yield assume(is_balanced(candidate(v)))
    yield "visitation", forall(i, is_pair(i), visitation(induced(v))(i) == candidate(v)(i))
    yield "value", J_P(visitation(induced(v))) == J_D(v)
    p = yield proof
    own = candidate(v)
    signs = p.have(is_mass(own), p.use(candidates["distribution"]))
    policy = p.use(facts.own_policy(lam=own), signs)
    unique = p.use(facts.comparison["unique"](lam=own, policy=induced(v)), policy)
    same = p.have("visitation", unique)
    value = p.use(same_value(lam=own, w=visitation(induced(v))), same)
    p.have("value", value, facts.lagrangian["balanced"](lam=own), p.use(axioms.dual["value"]))


@kl_dual.lemma
def at_optimum() -> Stating:
    """The candidate of the dual optimum is the best visitation."""
    yield A3
    yield "Z", Z(v_star) == 1
    yield "candidate", forall(i, is_pair(i), candidate(v_star)(i) == visitation(pi_eta)(i))
    yield "balanced", is_balanced(candidate(v_star))
    p = yield proof
    best, own, conditions = visitation(pi_eta), candidate(v_star), p.use(axioms.multipliers)
    p.use(axioms.attained["policy"])
    whole = over_pairs(q(i) * exp(eta * A(v_star, i)))
    summed = p.termwise(whole == over_pairs(best), conditions)
    p.defined(A2)
    unit = p.have("Z", summed, p.use(facts.unit_mass(policy=pi_eta)), Z(v_star))
    same = p.have("candidate", unit, conditions, p.use(axioms.tilted(v=v_star)))
    balance = p.use(axioms.flow["balance"](policy=pi_eta))
    with p.show("balanced"):
        sums = [p.termwise(f(own, s) == f(best, s), same, over=i) for f in (inflow, marginal)]
        p.qed(sums, balance, residual(own, s), residual(best, s))


def _lowered(M: MDP, eta: Real, v: Vector, pi: Table) -> Conclusions:
    yield policy_value(M, KL(eta), pi) <= dual(M, KL(eta), v) - R("0.001") / eta


@kl_dual.theorem(
    "reps.duality.weak",
    title="Weak duality",
    given=About("M", mdps(), draws.point_and_policy),
    edges=(edges.BANDIT_POLICY,),
    foil=Foil("J_D with 0.999/η for its constant 1/η", _lowered),
    reading=MAIN_TEXT,
    cost=2,
)
def weak() -> Stating:
    yield assume(is_policy(pi))
    yield J_P(visitation(pi)) <= J_D(v)
    p = yield proof
    d = visitation(pi)
    cancel = p.have(J_L(d, v) == J_P(d), facts.lagrangian["balanced"](lam=d), p.use(axioms.flow))
    p.qed(cancel, p.use(maximises(lam=d), p.use(facts.unit_mass)))


@kl_dual.lemma
def below_the_dual() -> Stating:
    """Weak duality, for the best policy."""
    yield optimum <= J_D(v)
    p = yield proof
    p.use(axioms.attained["policy"])
    p.qed(p.use(weak(policy=pi_eta)), optimum)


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


@kl_dual.theorem(
    "reps.duality.closed_forms",
    title="The optimal visitation and policy, from the dual optimum",
    lead=r"""The multipliers $v^*$ of the programme minimise $J_D$. Their policy, which is
    proportional to $q_i\, e^{\eta A^{v^*}_i}$ in each state, is optimal.""",
    given=About("M", regular_mdps(ragged=True, rewards=(-1, 1)), dual_points),
    edges=({"M": edges.BANDIT_POLICY["M"], "eta": Fraction(1)},),
    foil=Foil("1.001η for η", factor=R("1.001")),
    reading=MAIN_TEXT,
    cost=4,
)
def closed_forms(factor: Real | int = 1) -> Stating:
    yield A3
    best = visitation(induced(v_star))
    yield "λ*", forall(i, is_pair(i), best(i) == q(i) * exp(factor * eta * A(v_star, i)))
    yield "Z", Z(v_star) == 1
    yield "J_P = J_D", [J_P(best) == J_D(v_star), J_D(v_star) == optimum]
    yield "minimiser", J_D(v_star) <= J_D(v)
    p = yield proof
    own, best = candidate(v_star), visitation(pi_eta)
    optimal = p.use(at_optimum)
    reached = p.use(stationary(v=v_star), optimal)
    p.have("λ*", reached, optimal, p.use(axioms.multipliers))
    p.use(axioms.attained["policy"])
    signs = p.use(candidates["distribution"](v=v_star))
    value = p.use(same_value(lam=own, w=best), optimal, signs)
    cancel = facts.lagrangian["balanced"](lam=own, v=v_star), p.use(axioms.dual["value"](v=v_star))
    touches = p.have("J_P = J_D", reached, value, cancel, optimum)
    p.have("minimiser", touches, below_the_dual)
