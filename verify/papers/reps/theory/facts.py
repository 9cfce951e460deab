"""What holds on any MDP. The general theories give what does not speak of the paper's tables."""

from . import model
from .standing import *

f, g, bound = sequence("f"), sequence("g"), real("bound")
mean_ahead = tabular(theory.ahead_within_norm)
norms, pairing = convexity.norms_compared(n=S), convexity.hoelder(n=S)


def apart(lam: Any, w: Any) -> Formula:
    """The distance of two tables in ℓ1."""
    return over_pairs(abs(w(i) - lam(i)))


@finite_mdp.lemma
def sup_at_most() -> Stating:
    """A bound in every state is a bound in ℓ∞."""
    yield assume(forall(s, is_state(s), abs(v(s)) <= bound))
    yield sup(v) <= bound


@finite_mdp.lemma
def regrouped() -> Stating:
    """A sum over the pairs may be taken state by state."""
    yield over_states(over_actions(s, f)) == over_pairs(f)
    p = yield proof
    x = entries(i, f)
    same = over_states(over_actions(s, f)) == over_states(theory.marginal(x))
    p.qed(p.termwise(same, model.by_actions(x)), tabular(theory.sum_by_states)(x=x))


@finite_mdp.lemma
def by_state() -> Stating:
    """A factor that depends on the state alone leaves the sum over the actions."""
    yield over_pairs(g(state(i)) * f(i)) == over_states(g(s) * over_actions(s, f))
    p = yield proof
    weighed = entries(i, g(state(i)) * f(i))
    grouped = over_states(marginal(weighed, s)) == over_states(g(s) * over_actions(s, f))
    p.qed(p.termwise(grouped, over=[s, i]), regrouped(f=weighed))


@finite_mdp.lemma
def mass_kept() -> Stating:
    """All the mass of a table arrives somewhere."""
    yield over_states(over_pairs(P(i, s) * f(i))) == over_pairs(f)
    p = yield proof
    p.have(over_states(over_pairs(P(i, s) * f(i))) == over_pairs(f(i) * over_states(P(i, s))))
    p.termwise(over_pairs(f(i) * over_states(P(i, s))) == over_pairs(f), mdp["P"])


@finite_mdp.lemma
def marginals() -> Stating:
    """A pair has at most the mass of its state, and a state at most the whole."""
    yield assume(is_mass(lam))
    yield "pairs", forall(i, is_pair(i), between(0, lam(i), marginal(lam, state(i))))
    yield "states", forall(s, is_state(s), between(0, marginal(lam, s), over_pairs(lam)))
    yield "whole", forall(i, is_pair(i), lam(i) <= over_pairs(lam))
    p = yield proof
    with p.show("pairs") as pairs:
        own = entries(j, cases(state(j) == state(i), lam(j), 0))
        p.use(at_least_a_term(f=own, k=i, low=0, high=N - 1))
    with p.show("states") as states:
        p.qed(p.termwise(marginal(lam, s) >= 0), p.termwise(marginal(lam, s) <= over_pairs(lam)))
    p.have("whole", pairs, states(s=state(i)))


@finite_mdp.lemma
def prices() -> Stating:
    """What a table gains at the prices v is its reward, and the price of its unbalanced flow."""
    gain, priced = over_pairs(lam(i) * A(v, i)), over_states(residual(lam, s) * v(s))
    whole = (1 - gamma) * at_start(v) + gain
    yield "any", whole == reward(lam) + priced
    yield "balanced", implies(is_balanced(lam), whole == reward(lam))
    p = yield proof
    here, there = over_pairs(v(state(i)) * lam(i)), over_pairs(lam(i) * ahead(v, i))
    by_pairs = p.termwise(gain == reward(lam) + gamma * there - here, A(v, i))
    moved = gamma * over_states(inflow(lam, s) * v(s)) - over_states(v(s) * marginal(lam, s))
    by_states = p.termwise(priced == (1 - gamma) * at_start(v) + moved, residual(lam, s))
    turned = p.have(there == over_states(inflow(lam, s) * v(s)))
    found = p.have("any", by_pairs, by_states, turned, by_state(g=v, f=lam))
    with p.show("balanced"):
        p.qed(found, p.termwise(priced == 0))


@finite_mdp.lemma
def net_flow() -> Stating:
    """The unbalanced flows add up to the mass that a table lacks."""
    yield (whole := over_states(residual(lam, s))) == (1 - gamma) * (1 - over_pairs(lam))
    p = yield proof
    net = gamma * over_states(inflow(lam, s)) - over_states(marginal(lam, s))
    p.termwise(whole == (1 - gamma) * over_states(mu) + net, residual(lam, s))
    p.qed(mass_kept(f=lam), regrouped(f=lam), mdp["μ"])


@finite_mdp.lemma
def unit_mass() -> Stating:
    """A visitation is a distribution, so no pair and no state has more than 1."""
    yield assume(is_policy(pi))
    yield [is_distribution(d := visitation(pi)), forall(i, is_pair(i), d(i) <= 1)]
    yield forall(s, is_state(s), between(0, marginal(d, s), 1))
    p = yield proof
    p.termwise(over_pairs(d) == over_pairs(theory.visitation(pi)), p.use(model.same_visitation))
    p.know(p.have(over_pairs(d) == 1, tabular(theory.pair_flow["sum"])(pi=pi)))
    p.qed(signs := p.use(model.flow["signs"]), p.use(marginals(lam=d), signs))


@finite_mdp.lemma
def visited() -> Stating:
    """A pair is visited if its action is taken."""
    yield from (A3, assume(is_policy(pi)))
    yield forall(i, is_pair(i), visitation(pi)(i) >= rho * pi(i))
    yield forall(i, is_pair(i), iff(visitation(pi)(i) > 0, pi(i) > 0))
    p = yield proof
    often = p["Assumption 3"](any_policy=pi, s=state(i))
    p.qed(p.use(model.flow["actions"]), often, mdp["states"], is_policy(pi))


@finite_mdp.lemma
def small_beta() -> Stating:
    """Under q the mass of a state lies in [β, 1], and β is at most one over the number of pairs."""
    yield A2
    yield "states", forall(s, is_state(s), between(beta, marginal(q, s), 1))
    yield [N * beta <= 1, S * beta <= 1, beta <= 1]
    p = yield proof
    sums, one = p.use(marginals(lam=q), mdp["q"]), first_pair(s)
    p.have("states", mdp["actions"], sums(i=one), mdp["q"](i=one), p["Assumption 2"](i=one))
    p.qed(p.termwise(N * beta <= over_pairs(q), A2), mdp["sizes"], mdp["q"])


@finite_mdp.lemma
def own_policy() -> Stating:
    """The policy of a table is a policy, and the table follows it."""
    yield from (A2, assume(is_mass(lam)))
    yield "policy", is_policy(own := policy_of(lam))
    yield "follows", follows(lam, own)
    p = yield proof
    sums, heavy = p.use(marginals), p.use(small_beta["states"])
    shares, held = (model.policy, heavy(s=state(i))), marginal(lam, s)
    with p.show(forall(s, is_state(s), marginal(own, s) == 1)) as unit:
        for side, mass in (held > 0, held), (held <= 0, marginal(q, s)):
            with p.show(implies(side, marginal(own, s) == 1)):
                p.qed(p.termwise(marginal(own, s) == mass / mass, shares, over=i), heavy)
    p.have("policy", unit, shares, sums(s=state(i)))
    p.have("follows", shares, sums(s=state(i)))


@finite_mdp.lemma
def small_rho() -> Stating:
    """ρ is at most one over the number of states."""
    yield from (A2, A3)
    yield [S * rho <= 1, rho <= 1]
    p = yield proof
    p.use(own_policy["policy"](lam=q), mdp["q"])
    often = p["Assumption 3"](any_policy=policy_of(q))
    each = p.termwise(S * rho <= over_states(marginal(reference, s)), often)
    p.qed(each, p.use(unit_mass(policy=policy_of(q))), regrouped(f=reference), mdp["sizes"])


@finite_mdp.lemma
def mean_bound() -> Stating:
    """A mean over the actions is no larger than its terms."""
    yield assume(is_policy(pi), forall(i, is_pair(i), abs(f(i)) <= bound))
    yield forall(s, is_state(s), abs(mean := policy_mean(pi, f)) <= bound)
    p = yield proof
    with p.show(""):
        most = bound * marginal(pi, s)
        p.qed([p.termwise(x <= most, p.hypotheses, over=i) for x in (mean, -mean)], is_policy(pi))


@finite_mdp.lemma
def bellman_on_average() -> Stating:
    """An equation for each action that a policy takes gives its Bellman equation."""
    each = forall(i, is_pair(i), pi(i) > 0, v(state(i)) == f(i) + gamma * ahead(v, i))
    yield assume(is_policy(pi), each)
    yield forall(s, is_state(s), v(s) == policy_backup(pi, f, v))
    p = yield proof
    with p.show(""):
        p.termwise(policy_backup(pi, f, v) == v(s) * marginal(pi, s), each, is_policy(pi), over=i)
        p.qed(is_policy(pi))


@finite_mdp.lemma
def bellman_bound() -> Stating:
    """The solution of a Bellman equation is at most its largest mean reward, over 1 − γ."""
    solves = [v(s) == policy_backup(pi, f, v), abs(policy_mean(pi, f)) <= bound]
    yield assume(is_policy(pi), each := forall(s, is_state(s), solves))
    yield (1 - gamma) * sup(v) <= bound
    p = yield proof
    later = p.use(mean_bound(f=lambda i: ahead(v, i), bound=sup(v)), mean_ahead)
    with p.show(forall(s, is_state(s), abs(v(s)) <= bound + gamma * sup(v))) as near:
        parts = policy_mean(pi, f) + gamma * policy_mean(pi, lambda i: ahead(v, i))
        p.qed(p.termwise(policy_backup(pi, f, v) == parts), later, each)
    p.use(sup_at_most(v=v, bound=bound + gamma * sup(v)), near)


@finite_mdp.lemma
def stretch() -> Stating:
    """E stretches ℓ1 by at most 1 + γ: by γ in what arrives, and by 1 in what leaves."""
    leaving, change = marginal(lam, s) - marginal(w, s), residual(lam, s) - residual(w, s)
    yield "arriving", (arriving := over_states(abs(change + leaving))) <= gamma * apart(w, lam)
    yield "all", over_states(abs(change)) <= (1 + gamma) * apart(w, lam)
    p = yield proof
    moved = entries(i, lam(i) - w(i))
    with p.each_term(arriving == gamma * l1(theory.inflow(moved)), s) as same:
        split = p.termwise(inflow(moved, s) == inflow(lam, s) - inflow(w, s))
        p.qed(split, residual(lam, s), residual(w, s))
    short = p.have("arriving", same, tabular(theory.inflow_within_norm)(x=moved))
    left = marginal(abs(moved), s)
    with p.each_term(over_states(abs(change)) <= arriving + over_states(left)) as each:
        p.qed([p.termwise(x <= left, over=i) for x in (leaving, -leaving)])
    p.qed(each, short, regrouped(f=abs(moved)))


@finite_mdp.lemma
def comparison() -> Stating:
    """A table whose flows nearly balance is nearly the visitation of its policy."""
    yield assume(is_policy(pi), follows(lam, pi))
    d, unbalanced = visitation(pi), over_states(abs(residual(lam, s)))
    yield forall(i, is_pair(i), (1 - gamma) * abs(lam(i) - d(i)) <= unbalanced)
    p = yield proof
    leaving, known = marginal(lam, s) - marginal(d, s), (p.use(model.flow), p.hypotheses)
    gap = entries(s, abs(leaving))
    arriving = over_states(abs(residual(lam, s) - residual(d, s) + leaving))
    shared = p.termwise(apart(d, lam) == over_pairs(gap(state(i)) * pi(i)), known)
    each = p.termwise(over_states(gap(s) * marginal(pi, s)) <= unbalanced + arriving, known)
    summed = shared, each, by_state(g=gap, f=pi), stretch["arriving"](w=d)
    one = at_least_a_term(f=lambda i: abs(lam(i) - d(i)), k=i, low=0, high=N - 1)
    with p.show(""):
        p.qed(p.have((1 - gamma) * apart(d, lam) <= unbalanced, summed), p.use(one))
