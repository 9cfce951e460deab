"""The equations of the model, from its definitions and the general theory of MDPs.

On an instance the symbols are the solvers, so the test of an equation is a test of those.
"""

from verify.logic.library.completeness import intermediate_value
from verify.logic.library.powers import power_above_one, power_slope

from .standing import *

_mdp, _any, _kl, _tsallis = (
    x.narrowed(cost=8) for x in (finite_mdp, any_dual, kl_dual, tsallis_dual)
)


def by_actions(table: Any) -> Any:
    """The sum over a state's pairs is the theory's sum over its actions."""
    return tabular(theory.sum_over_a_state)(x=table)


@finite_mdp.lemma
def same_visitation() -> Stating:
    """A policy is one of the general theory, and has the same visitation there."""
    yield assume(is_policy(pi))
    yield "policy", theory.is_policy(pi)
    yield "pairs", forall(i, visitation(pi)(i) == theory.visitation(pi)(i))
    p = yield proof
    p.defined(tabular(theory.visitation_exists["exists"]))
    p.have("pairs", p.have("policy", by_actions(pi), is_policy(pi)), visitation(pi)(i))


@_mdp.theorem("reps.model.flow", title="The flow equation")
def flow() -> Stating:
    yield assume(is_policy(pi))
    yield "signs", is_mass(visitation(pi))
    yield "actions", follows(visitation(pi), pi)
    yield "balance", is_balanced(visitation(pi))
    p = yield proof
    own, same = theory.visitation(pi), p.use(same_visitation)
    flows = p.use(tabular(theory.pair_flow)(pi=pi))
    states = p.use(tabular(theory.visitation_weighs)["marginal"](pi=pi, x=r))
    mass = marginal(visitation(pi), s)
    with p.show(forall(s, is_state(s), mass == theory.marginal(own)(s))) as masses:
        p.qed(p.termwise(mass == marginal(own, s), same, over=i), by_actions(own))
    p.have("signs", same, flows)
    p.have("actions", same, masses(s=state(i)), states(s=state(i)))
    with p.show("balance"):
        arriving = p.termwise(inflow(visitation(pi), s) == inflow(own, s), same, over=i)
        p.qed(arriving, masses, flows, residual(visitation(pi), s))


@_mdp.theorem("reps.model.bellman", title="The Bellman equation")
def bellman() -> Stating:
    yield assume(is_policy(pi))
    V = value(pi, rewards)
    backup = policy_backup(pi, rewards, V)
    yield forall(s, is_state(s), V(s) == backup)
    p = yield proof
    p.use(same_visitation["policy"])
    own = theory.value(pi, rewards)
    same = p.have(forall(s, V(s) == own(s)), V(s))
    with p.show(forall(i, ahead(V, i) == ahead(own, i))) as later:
        p.termwise(ahead(V, i) == ahead(own, i), same, over=s)
    table = entries(i, pi(i) * (rewards(i) + gamma * ahead(own, i)))
    with p.show(""):
        backed = p.termwise(backup == marginal(table, s), later, over=i), by_actions(table)
        p.qed(backed, same, tabular(theory.bellman)["actions"](pi=pi))


@_mdp.theorem("reps.model.policy", title="The policy of a table")
def policy() -> Stating:
    mass, weight = marginal(lam, state(i)), marginal(q, state(i))
    share = cases(mass > 0, lam(i) / mass, q(i) / weight)
    yield forall(i, is_pair(i), weight > 0, policy_of(lam)(i) == share)
    p = yield proof
    p.qed(policy_of(lam)(i))


@_mdp.theorem("reps.model.best", title="A best policy")
def best() -> Stating:
    yield assume(is_policy(pi))
    yield "policy", is_policy(pi_best)
    yield "best", reward(visitation(pi)) <= reward(visitation(pi_best))
    p = yield proof
    greedy = tabular(theory.greedy_is_policy)(v=theory.V_star)
    p.have("policy", by_actions(pi_best), greedy, theory.is_policy(pi_best))
    earned = []
    for each in pi, pi_best:
        same, own = p.use(same_visitation(policy=each)), theory.visitation(each)
        earned.append(p.termwise(reward(visitation(each)) == reward(own), same))
        earned.append(p.use(tabular(theory.value_by_visitation)(pi=each, rewards=r)))
    ordered = tabular(theory.optimal)(pi=pi), tabular(theory.greedy_is_optimal)
    p.qed(earned, p.termwise(at_start(theory.V(pi)) <= at_start(theory.V(pi_best)), ordered))


@_any.theorem("reps.model.dual", title="The dual, and the vector that is used as its gradient")
def dual() -> Stating:
    """That the candidate maximises the Lagrangian, and that this vector is the gradient, are proved
    for each regulariser."""
    yield "value", J_D(v) == J_L(candidate(v), v)
    yield "gradient", forall(s, is_state(s), gradient(v)(s) == residual(candidate(v), s))
    p = yield proof
    p.qed(J_D(v), gradient(v)(s))


@_kl.theorem("reps.model.kl", title="The KL regulariser")
def regulariser() -> Stating:
    yield assume(is_mass(lam))
    yield F(lam) == (kl(lam, q) - over_pairs(lam)) / eta
    p = yield proof
    p.qed(F(lam))


@_kl.theorem("reps.model.candidate", title="The KL candidate")
def tilted() -> Stating:
    yield forall(i, is_pair(i), candidate(v)(i) == q(i) * exp(eta * A(v, i)) / Z(v))
    p = yield proof
    p.qed(candidate(v)(i))


@_tsallis.theorem("reps.model.tsallis", title="The Tsallis regulariser")
def tsallis_regulariser() -> Stating:
    yield assume(is_mass(lam))
    yield F(lam) == (penalty := over_pairs(lam(i) * cost(lam(i), q(i))))
    p = yield proof
    p.qed(F(lam), p.termwise(tsallis_penalty(lam) == penalty, is_mass(lam)))


@_tsallis.theorem("reps.model.tsallis_candidate", title="The Tsallis candidate")
def tsallis_tilted() -> Stating:
    yield "λ(u)", forall(i, is_pair(i), tilt(gains)(i) == poured(gains(i) + x_star(gains), i))
    yield "candidate", forall(i, is_pair(i), candidate(v)(i) == tilt(advantages(v))(i))
    p = yield proof
    p.qed(tilt(gains)(i), candidate(v)(i))


@_tsallis.theorem("reps.model.level", title="At its level, the Tsallis maximiser sums to 1")
def filled() -> Stating:
    yield over_pairs(tilt(gains)) == 1
    p = yield proof
    b, c, (low, high) = real("b"), real("c"), level_range(gains)
    rate, e = eta * (alpha - 1) / alpha, 1 / (alpha - 1)
    top = rate * (high + 1 - low) + 1
    slope, full = e * top**e * rate, volume(gains, c)

    def height(c: Any) -> Formula:
        return rate * maximum(gains(i) + c, 0)

    def spread(c: Any) -> Formula:
        return over_pairs(poured(gains(i) + c, i))

    within = p.have(forall(i, is_pair(i), abs(gains(i)) <= -low), low.args[0])
    signs = p.have([rate > 0, e >= 1, top > 1], within(i=0))
    steep = p.have(slope > 0, signs, power_above_one(x=top, e=e))
    rise = between(0, full - volume(gains, b), slope * (c - b))
    with p.show(forall([b, c], b <= c, c <= high + 1, rise)) as rises:
        most, more = slope * (c - b) * over_pairs(q), spread(c) - spread(b)
        gap = between(0, height(c) ** e - height(b) ** e, slope * (c - b))
        with p.show(forall(i, is_pair(i), gap)) as each:
            p.have([height(b) >= 0, between(height(b), height(c), top)], within, signs)
            p.qed(p.use(power_slope(x=height(b), y=height(c), b=top, e=e), signs), steep, signs)
        ends = [p.termwise(x, each, over=i) for x in (more >= 0, more <= most)]
        p.qed(ends, full, volume(gains, b), mdp["q"])
    with p.each_term(spread(low) == 0, i) as empty:
        p.qed(p.have(height(low) == 0, within), power_sign(x=height(low), e=e), signs)
    with p.show(forall(c, c > high, full > 1)) as past:
        with p.show(forall(i, is_pair(i), (more := poured(gains(i) + c, i) - q(i)) > 0)) as over:
            p.use(power_above_one(x=height(c), e=e), p.have(height(c) > 1, within), signs)
        split = p.termwise(over_pairs(more) == spread(c) - over_pairs(q))
        p.qed(p.use(positive_sum(f=entries(i, more), low=0, high=N - 1), over), split, full)
    case = intermediate_value(f=lambda c: volume(gains, c), y=1, low=low, high=high, slope=slope)
    found = p.use(case, rises, steep, past, empty, volume(gains, low))
    same = p.termwise(over_pairs(tilt(gains)) == spread(x_star(gains)), tilt(gains)(i))
    p.qed(found, same, x_star(gains), volume(gains, x_star(gains)))
