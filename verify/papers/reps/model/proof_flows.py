"""The proofs of the facts about visitations, values and the Lagrangian."""

from verify.arithmetic.formula import Formula
from verify.logic import Derivation, forall, implies, proof
from verify.logic.library.sums import at_least_a_term, sum_of_constant
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import flow, mdp
from verify.papers.reps.model.facts import PAIRS, STATES, bound, f, marginals
from verify.papers.reps.model.symbols import (
    J_L,
    J_P,
    P,
    ahead,
    beta,
    candidate,
    first_pair,
    gamma,
    gradient,
    i,
    inflow,
    inner,
    is_mass,
    is_pair,
    is_state,
    lam,
    marginal,
    mu,
    over_actions,
    over_pairs,
    over_states,
    pi,
    policy_of,
    q,
    residual,
    rewards,
    rho,
    s,
    state,
    sup,
    u,
    v,
    value,
    visitation,
)


@proof(facts.net_flow)
def _(p: Derivation) -> None:
    net = over_states(gamma * inflow(lam, s) - marginal(lam, s))
    summed = over_states(residual(lam, s)) == (1 - gamma) * over_states(mu) + net
    split = net == gamma * over_states(inflow(lam, s)) - over_states(marginal(lam, s))
    lines = p.termwise(summed, residual(lam, s)), p.termwise(split)
    p.qed(lines, facts.mass_kept(f=lam), facts.regrouped(f=lam), mdp["μ"])


@proof(facts.unit_mass)
def _(p: Derivation) -> None:
    d = visitation(pi)
    none = p.termwise(over_states(residual(d, s)) == 0, p.use(flow["balance"]))
    p.qed(p.use(flow["signs"]), p.have(over_pairs(d) == 1, none, facts.net_flow(lam=d), mdp["γ"]))


@proof(facts.weighed)
def _(p: Derivation) -> None:
    pairs = p.use(marginals["pairs"](lam=q), mdp["q"])
    states = p.use(marginals["states"](lam=q), mdp["q"])
    with p.show(""):
        one = first_pair(s)
        p.qed(mdp["actions"], pairs(i=one), states, mdp["q"](i=one), p["Assumption 2"](i=one))


@proof(facts.own_policy)
def _(p: Derivation) -> None:
    p.know(mdp)
    own = policy_of(lam)
    shares, sums, weighed = p.use(axioms.policy), p.use(marginals), p.use(facts.weighed)
    signs = p.have(is_mass(own), shares, weighed(s=state(i)), mdp["states"], p.hypotheses)
    with p.show(forall(s, is_state(s), marginal(own, s) == 1)) as unit:
        mass, weight = marginal(lam, s), marginal(q, s)
        with p.show(implies(mass > 0, marginal(own, s) == 1)) as visited:
            p.termwise(marginal(own, s) == mass / mass, shares, over=i)
        with p.show(implies(mass <= 0, marginal(own, s) == 1)) as unvisited:
            p.qed(p.termwise(marginal(own, s) == weight / weight, shares, over=i), weighed)
        p.qed(visited, unvisited)
    p.have("policy", signs, unit)
    p.have("follows", shares, sums(s=state(i)), mdp["states"], p.hypotheses)


@proof(facts.small_beta)
def _(p: Derivation) -> None:
    each = p.termwise(over_pairs(beta) <= over_pairs(q), p["Assumption 2"])
    p.qed(each, sum_of_constant(c=beta, **PAIRS), mdp["sizes"], mdp["q"])


@proof(facts.small_rho)
def _(p: Derivation) -> None:
    some = policy_of(q)
    p.use(facts.own_policy["policy"](lam=q), mdp["q"])
    visited = p["Assumption 3"](any_policy=some)
    each = p.termwise(over_states(rho) <= over_states(marginal(visitation(some), s)), visited)
    mass = p.use(facts.unit_mass(policy=some)), facts.regrouped(f=visitation(some))
    p.qed(each, mass, sum_of_constant(c=rho, **STATES), mdp["sizes"])


@proof(facts.mean_bound)
def _(p: Derivation) -> None:
    p.know(mdp)
    mean = over_actions(s, lambda i: pi(i) * f(i))
    sides = [p.termwise(x <= bound * marginal(pi, s), p.hypotheses, over=i) for x in (mean, -mean)]
    p.qed(sides, p.hypotheses)


@proof(facts.bellman_bound)
def _(p: Derivation) -> None:
    p.know(mdp)
    with p.show(forall(s, is_state(s), abs(v(s)) <= bound + gamma * sup(v))) as each:
        now = over_actions(s, lambda i: pi(i) * f(i))
        later = over_actions(s, lambda i: pi(i) * ahead(v, i))
        backup = over_actions(s, lambda i: pi(i) * (f(i) + gamma * ahead(v, i)))
        split = p.termwise(backup == now + gamma * later)
        small = p.use(facts.mean_bound(f=lambda i: ahead(v, i), bound=sup(v)), facts.mean_ahead)
        p.qed(split, small, p.hypotheses[1])
    p.use(facts.maximum_principle, each)


@proof(facts.value_bound)
def _(p: Derivation) -> None:
    V = value(pi, rewards)
    p.know(mdp)
    p.use(facts.bellman_bound(v=V, f=rewards), p.use(axioms.bellman), p.hypotheses[1])


@proof(facts.comparison)
def _(p: Derivation) -> None:
    p.know(mdp)
    d = visitation(pi)
    balance, splits = p.use(flow["balance"]), p.use(flow["actions"])

    def gap(s: Formula) -> Formula:
        return abs(marginal(lam, s) - marginal(d, s))

    def share(i: Formula) -> Formula:
        return gap(state(i)) * pi(i)

    apart = p.have(forall(i, is_pair(i), abs(lam(i) - d(i)) <= share(i)), splits, p.hypotheses)
    arriving, unbalanced = over_pairs(P(i, s) * share(i)), over_states(abs(residual(lam, s)))
    with p.each_term(over_states(gap) <= unbalanced + gamma * over_states(arriving)) as each:
        into = inflow(lam, s) - inflow(d, s)
        sides = [p.termwise(x <= arriving, apart, over=i) for x in (into, -into)]
        p.qed(sides, balance, residual(lam, s), residual(d, s))
    whole = p.termwise(over_states(gap(s) * marginal(pi, s)) == over_states(gap), p.hypotheses[0])
    distance = p.have(
        "distance", each, whole, facts.mass_kept(f=share), facts.by_state(g=gap, f=pi)
    )
    with p.show("unique") as unique:
        none = p.termwise(unbalanced == 0, unique.supposed)
        one = p.use(at_least_a_term(f=gap, k=state(i), **STATES), mdp["states"])
        p.qed(apart, p.have(gap(state(i)) == 0, distance, none, one))


@proof(facts.lagrangian)
def _(p: Derivation) -> None:
    priced = p.have("any", J_L(lam, v), J_P(lam), facts.prices)
    with p.show("balanced") as balanced:
        p.qed(priced, p.termwise(over_states(residual(lam, s) * v(s)) == 0, balanced.supposed))


@proof(facts.linear_in_prices)
def _(p: Derivation) -> None:
    dual, slope = p.use(axioms.dual), gradient(v)
    here, there = (over_states(residual(candidate(v), s) * x(s)) for x in (v, u))
    priced = facts.lagrangian["any"](lam=candidate(v), v=[v, u])
    p.have("value", dual, priced, p.termwise(here == inner(slope, v), dual))
    p.have("tangent", dual, priced, p.termwise(there - here == inner(slope, u - v), dual))
