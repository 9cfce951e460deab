"""What holds on any MDP, and with either regulariser."""

from verify.theories import convex

from . import model
from .objectives import *
from .standing import any_dual, finite_mdp, mdp, tabular

f, g, bound = sequence("f"), sequence("g"), real("bound")
STATES, PAIRS = {"low": 0, "high": S - 1}, {"low": 0, "high": N - 1}
"""The ends of a sum, for a lemma of the library."""


@finite_mdp.lemma
def sup_bounds() -> Stating:
    yield "sign", sup(v) >= 0
    yield "entries", forall(s, is_state(s), abs(v(s)) <= sup(v))
    p = yield proof
    p.have("sign", p.meaning(sup(v))(s=0))
    p.have("entries", sup(v))


@finite_mdp.lemma
def sup_at_most() -> Stating:
    yield assume(forall(s, is_state(s), abs(v(s)) <= bound))
    yield sup(v) <= bound
    p = yield proof
    p.use(convex.sup_at_most(x=v, c=bound, n=S), p[forall(s, is_state(s), abs(v(s)) <= bound)](s=i))


@finite_mdp.lemma
def norms() -> Stating:
    yield "signs", [l1(v) >= 0, squared(v) >= 0]
    yield "ℓ1", l1(v) ** 2 <= S * squared(v)
    yield "ℓ2", [sup(v) ** 2 <= squared(v), squared(v) <= S * sup(v) ** 2]
    p = yield proof
    p.have("signs", p.termwise(l1(v) >= 0), p.termwise(squared(v) >= 0))
    same = p.termwise(squared(v) == inner(v, v))
    p.qed(same, convex.norms_compared(x=v, n=S))


@finite_mdp.lemma
def pairing() -> Stating:
    yield abs(inner(u, v)) <= l1(u) * sup(v)
    p = yield proof
    p.use(convex.hoelder(x=u, y=v, n=S))


@finite_mdp.lemma
def mean_ahead() -> Stating:
    yield forall(i, is_pair(i), abs(ahead(v, i)) <= sup(v))
    p = yield proof
    with p.show(""):
        row = sup(v) * over_states(P(i, s))
        sides = [p.termwise(x <= row, sup_bounds, over=s) for x in (ahead(v, i), -ahead(v, i))]
        p.qed(sides, mdp["P"])


@finite_mdp.lemma
def maximum_principle() -> Stating:
    yield assume(forall(s, is_state(s), abs(v(s)) <= bound + gamma * sup(v)))
    yield sup(v) <= bound / (1 - gamma)
    p = yield proof
    p.use(sup_at_most(bound=bound + gamma * sup(v)), p.hypotheses)


@finite_mdp.lemma
def by_state() -> Stating:
    yield over_pairs(g(state(i)) * f(i)) == over_states(g(s) * over_actions(s, f))
    p = yield proof
    weighed = entries(i, g(state(i)) * f(i))
    grouped = over_states(marginal(weighed, s)) == over_states(g(s) * over_actions(s, f))
    p.qed(p.termwise(grouped, over=[s, i]), regrouped(f=weighed))


@finite_mdp.lemma
def transposed() -> Stating:
    yield over_pairs(lam(i) * ahead(v, i)) == over_states(inflow(lam, s) * v(s))


@finite_mdp.lemma
def mass_kept() -> Stating:
    yield over_states(over_pairs(P(i, s) * f(i))) == over_pairs(f)
    p = yield proof
    p.have(over_states(over_pairs(P(i, s) * f(i))) == over_pairs(f(i) * over_states(P(i, s))))
    p.termwise(over_pairs(f(i) * over_states(P(i, s))) == over_pairs(f), mdp["P"])


@finite_mdp.lemma
def regrouped() -> Stating:
    yield over_states(over_actions(s, f)) == over_pairs(f)
    p = yield proof
    x = entries(i, f)
    same = over_states(over_actions(s, f)) == over_states(theory.marginal(x))
    each = p.termwise(same, tabular(theory.sum_over_a_state)(x=x))
    p.qed(each, tabular(theory.sum_by_states)(x=x))


@finite_mdp.lemma
def marginals() -> Stating:
    yield assume(is_mass(lam))
    yield "sum", over_states(marginal(lam, s)) == over_pairs(lam)
    yield "pairs", forall(i, is_pair(i), lam(i) <= marginal(lam, state(i)))
    yield (
        "states",
        forall(s, is_state(s), [marginal(lam, s) >= 0, marginal(lam, s) <= over_pairs(lam)]),
    )
    p = yield proof
    p.have("sum", regrouped(f=lam))
    with p.show("pairs"):
        own = at_least_a_term(f=lambda j: cases(state(j) == state(i), lam(j), 0), k=i, **PAIRS)
        p.use(own)
    with p.show("states"):
        p.qed(p.termwise(marginal(lam, s) >= 0), p.termwise(marginal(lam, s) <= over_pairs(lam)))


@finite_mdp.lemma
def averaged() -> Stating:
    yield assume(follows(lam, pi))
    mean = over_actions(s, lambda i: pi(i) * f(i))
    yield over_pairs(lam(i) * f(i)) == over_states(marginal(lam, s) * mean)
    p = yield proof
    split = over_pairs(marginal(lam, state(i)) * (pi(i) * f(i)))
    each = p.termwise(over_pairs(lam(i) * f(i)) == split, p.hypotheses)
    p.qed(each, by_state(g=lambda s: marginal(lam, s), f=lambda i: pi(i) * f(i)))


@finite_mdp.lemma
def prices() -> Stating:
    gain = over_pairs(lam(i) * A(v, i))
    yield (1 - gamma) * at_start(v) + gain == reward(lam) + over_states(residual(lam, s) * v(s))
    p = yield proof
    here, there = over_pairs(v(state(i)) * lam(i)), over_pairs(lam(i) * ahead(v, i))
    change = over_pairs(lam(i) * (A(v, i) - r(i)))
    split = p.termwise(gain == reward(lam) + change)
    by_pairs = p.termwise(change == gamma * there - here, A(v, i))
    net = over_states((residual(lam, s) - (1 - gamma) * mu(s)) * v(s))
    priced = p.termwise(over_states(residual(lam, s) * v(s)) == (1 - gamma) * at_start(v) + net)
    moved = gamma * over_states(inflow(lam, s) * v(s)) - over_states(v(s) * marginal(lam, s))
    by_states = p.termwise(net == moved, residual(lam, s))
    p.qed(split, by_pairs, priced, by_states, transposed, by_state(g=v, f=lam))


@finite_mdp.lemma
def net_flow() -> Stating:
    yield over_states(residual(lam, s)) == (1 - gamma) * (1 - over_pairs(lam))
    p = yield proof
    net = over_states(gamma * inflow(lam, s) - marginal(lam, s))
    summed = over_states(residual(lam, s)) == (1 - gamma) * over_states(mu) + net
    split = net == gamma * over_states(inflow(lam, s)) - over_states(marginal(lam, s))
    lines = p.termwise(summed, residual(lam, s)), p.termwise(split)
    p.qed(lines, mass_kept(f=lam), regrouped(f=lam), mdp["μ"])


@finite_mdp.lemma
def unit_mass() -> Stating:
    yield assume(is_policy(pi))
    yield is_distribution(visitation(pi))
    p = yield proof
    d = visitation(pi)
    none = p.termwise(over_states(residual(d, s)) == 0, p.use(model.flow["balance"]))
    p.qed(p.use(model.flow["signs"]), p.have(over_pairs(d) == 1, none, net_flow(lam=d), mdp["γ"]))


@finite_mdp.lemma
def weighed() -> Stating:
    yield A2
    yield forall(s, is_state(s), [marginal(q, s) >= beta, marginal(q, s) <= 1])
    p = yield proof
    pairs = p.use(marginals["pairs"](lam=q), mdp["q"])
    states = p.use(marginals["states"](lam=q), mdp["q"])
    with p.show(""):
        one = first_pair(s)
        p.qed(mdp["actions"], pairs(i=one), states, mdp["q"](i=one), p["Assumption 2"](i=one))


@finite_mdp.lemma
def own_policy() -> Stating:
    yield from (A2, assume(is_mass(lam)))
    yield "policy", is_policy(policy_of(lam))
    yield "follows", follows(lam, policy_of(lam))
    p = yield proof
    own = policy_of(lam)
    sums, heavy = p.use(marginals), p.use(weighed)
    shares = model.policy, heavy(s=state(i))
    signs = p.have(is_mass(own), shares, mdp["states"], p.hypotheses)
    with p.show(forall(s, is_state(s), marginal(own, s) == 1)) as unit:
        mass, weight = marginal(lam, s), marginal(q, s)
        with p.show(implies(mass > 0, marginal(own, s) == 1)) as visited:
            p.termwise(marginal(own, s) == mass / mass, shares, over=i)
        with p.show(implies(mass <= 0, marginal(own, s) == 1)) as unvisited:
            p.qed(p.termwise(marginal(own, s) == weight / weight, shares, over=i), heavy)
        p.qed(visited, unvisited)
    p.have("policy", signs, unit)
    p.have("follows", shares, sums(s=state(i)), mdp["states"], p.hypotheses)


@finite_mdp.lemma
def small_beta() -> Stating:
    yield A2
    yield [N * beta <= 1, S * beta <= 1, beta <= 1]
    p = yield proof
    each = p.termwise(over_pairs(beta) <= over_pairs(q), A2)
    p.qed(each, sum_of_constant(c=beta, **PAIRS), mdp["sizes"], mdp["q"])


@finite_mdp.lemma
def small_rho() -> Stating:
    yield from (A2, A3)
    yield [S * rho <= 1, rho <= 1]
    p = yield proof
    some = policy_of(q)
    p.use(own_policy["policy"](lam=q), mdp["q"])
    visited = p["Assumption 3"](any_policy=some)
    each = p.termwise(over_states(rho) <= over_states(marginal(visitation(some), s)), visited)
    mass = p.use(unit_mass(policy=some)), regrouped(f=visitation(some))
    p.qed(each, mass, sum_of_constant(c=rho, **STATES), mdp["sizes"])


@finite_mdp.lemma
def mean_bound() -> Stating:
    yield assume(is_policy(pi), is_state(s), forall(i, is_pair(i), abs(f(i)) <= bound))
    yield abs(over_actions(s, lambda i: pi(i) * f(i))) <= bound
    p = yield proof
    mean = over_actions(s, lambda i: pi(i) * f(i))
    sides = [p.termwise(x <= bound * marginal(pi, s), p.hypotheses, over=i) for x in (mean, -mean)]
    p.qed(sides, p.hypotheses)


@finite_mdp.lemma
def bellman_bound() -> Stating:
    backup = over_actions(s, lambda i: pi(i) * (f(i) + gamma * ahead(v, i)))
    mean = over_actions(s, lambda i: pi(i) * f(i))
    yield assume(is_policy(pi), forall(s, is_state(s), [v(s) == backup, abs(mean) <= bound]))
    yield sup(v) <= bound / (1 - gamma)
    p = yield proof
    with p.show(forall(s, is_state(s), abs(v(s)) <= bound + gamma * sup(v))) as each:
        now = over_actions(s, lambda i: pi(i) * f(i))
        later = over_actions(s, lambda i: pi(i) * ahead(v, i))
        backup = over_actions(s, lambda i: pi(i) * (f(i) + gamma * ahead(v, i)))
        split = p.termwise(backup == now + gamma * later)
        small = p.use(mean_bound(f=lambda i: ahead(v, i), bound=sup(v)), mean_ahead)
        p.qed(split, small, p.hypotheses)
    p.use(maximum_principle, each)


@finite_mdp.lemma
def value_bound() -> Stating:
    mean = over_actions(s, lambda i: pi(i) * rewards(i))
    yield assume(is_policy(pi), forall(s, is_state(s), abs(mean) <= bound))
    yield sup(value(pi, rewards)) <= bound / (1 - gamma)
    p = yield proof
    V = value(pi, rewards)
    p.use(bellman_bound(v=V, f=rewards), p.use(model.bellman), p.hypotheses)


@finite_mdp.lemma
def comparison() -> Stating:
    """A table whose flows nearly balance is nearly the visitation of its policy."""
    yield assume(is_policy(pi), follows(lam, pi))
    distance = over_states(abs(marginal(lam, s) - marginal(visitation(pi), s)))
    yield "distance", (1 - gamma) * distance <= over_states(abs(residual(lam, s)))
    yield "unique", implies(is_balanced(lam), forall(i, is_pair(i), lam(i) == visitation(pi)(i)))
    p = yield proof
    d = visitation(pi)
    balance, splits = p.use(model.flow["balance"]), p.use(model.flow["actions"])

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
    whole = p.termwise(over_states(gap(s) * marginal(pi, s)) == over_states(gap), is_policy(pi))
    near = p.have("distance", each, whole, mass_kept(f=share), by_state(g=gap, f=pi))
    with p.show("unique") as unique:
        none = p.termwise(unbalanced == 0, unique.supposed)
        one = p.use(at_least_a_term(f=gap, k=state(i), **STATES), mdp["states"])
        p.qed(apart, p.have(gap(state(i)) == 0, near, none, one))


@finite_mdp.lemma
def stretch() -> Stating:
    """E stretches ℓ1 by at most 1 + γ."""
    moved = over_states(abs(residual(lam, s) - residual(w, s)))
    yield moved <= (1 + gamma) * over_pairs(abs(lam(i) - w(i)))
    p = yield proof

    def gap(i: Formula) -> Formula:
        return abs(lam(i) - w(i))

    arriving, leaving = over_pairs(P(i, s) * gap(i)), over_actions(s, gap)
    with p.each_term(moved <= gamma * over_states(arriving) + over_states(leaving)) as each:
        into, out = inflow(lam, s) - inflow(w, s), marginal(lam, s) - marginal(w, s)
        inward = [p.termwise(x <= arriving, over=i) for x in (into, -into)]
        outward = [p.termwise(x <= leaving, over=i) for x in (out, -out)]
        p.qed(inward, outward, residual(lam, s), residual(w, s))
    p.qed(each, mass_kept(f=gap), regrouped(f=gap))


@any_dual.lemma
def lagrangian() -> Stating:
    yield "any", J_L(lam, v) == J_P(lam) + over_states(residual(lam, s) * v(s))
    yield "balanced", implies(is_balanced(lam), J_L(lam, v) == J_P(lam))
    p = yield proof
    priced = p.have("any", J_L(lam, v), J_P(lam), prices)
    with p.show("balanced") as balanced:
        p.qed(priced, p.termwise(over_states(residual(lam, s) * v(s)) == 0, balanced.supposed))


@any_dual.lemma
def linear_in_prices() -> Stating:
    yield "value", J_D(v) == J_P(candidate(v)) + inner(gradient(v), v)
    yield "tangent", J_L(candidate(v), u) == J_D(v) + inner(gradient(v), u - v)
    p = yield proof
    dual, slope = p.use(model.dual), gradient(v)
    here, there = (over_states(residual(candidate(v), s) * x(s)) for x in (v, u))
    priced = lagrangian["any"](lam=candidate(v), v=[v, u])
    p.have("value", dual, priced, p.termwise(here == inner(slope, v), dual))
    p.have("tangent", dual, priced, p.termwise(there - here == inner(slope, u - v), dual))
