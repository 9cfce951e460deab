"""The visitation of a policy: the flow equation, its one solution, and what it weighs."""

from verify.logic.library.limits import series_sign
from verify.theories.mdp.values import *


@with_values.lemma
def mass_kept() -> Stating:
    """A step of a policy's chain keeps the total mass."""
    yield over_states(pushed(pi, v)) == over_states(v)
    p = yield proof
    leaving = over_states(lambda s: v(s) * over_states(lambda s2: moves(pi, s, s2)))
    p.qed(p.have(over_states(pushed(pi, v)) == leaving), p.termwise(leaving == over_states(v)))


@with_values.lemma
def occupancy_is_distribution() -> Stating:
    """At each time, the state has a distribution."""
    now = occupancy(pi, t)
    yield forall(t, t >= 0, [now >= 0, now <= 1, over_states(now) == 1])
    p = yield proof
    later, goal = occupancy(pi, t + 1), forall(t, t >= 0, [now >= 0, over_states(now) == 1])
    with p.induction(goal, occupancy(pi, 0), p["μ"]) as each:
        with p.show(pushed(pi, now) >= 0) as signs:
            p.termwise(pushed(pi, now)(s) >= 0, each.hypothesis(s=s2), over=s2)
        whole = p.termwise(over_states(later) == over_states(pushed(pi, now)), later, now)
        p.qed(signs, later, now, whole, mass_kept(v=now), each.hypothesis)
    with p.show(forall(t, t >= 0, now <= 1)) as small:
        p.qed(p.use(at_least_a_term(f=now, k=s, **EACH_STATE), each(s=i)), each)
    p.qed(each, small)


_CHANCES = entries(t, occupancy(pi, t)(s))


@with_values.lemma
def visitation_exists() -> Stating:
    """The discounted sum of the chances of a state converges, and is not negative."""
    yield "exists", forall(pi, has_value(d(pi)))
    yield "sign", forall(pi, d(pi) >= 0)
    p = yield proof
    with p.show("exists") as converges:
        p.use(series_converges(q=gamma, x=_CHANCES, c=1), occupancy_is_distribution)
    p.defined(converges)
    with p.show("sign"):
        p.qed(p.use(series_sign(q=gamma, x=_CHANCES, c=1), occupancy_is_distribution), d(pi))


with_flows = with_values.narrowed(facts=[visitation_exists])


def _balanced(v: Vector) -> Proposition:
    return v == (1 - gamma) * mu + gamma * pushed(pi, v)


@with_flows.lemma
def flow() -> Stating:
    """The flow equation: d is μ with chance 1 − γ, and otherwise one step on from d."""
    yield _balanced(d(pi))
    p = yield proof
    now, later, scaled = occupancy(pi, t), occupancy(pi, t + 1), d(pi) / (1 - gamma)
    steps = p.have(forall(t, t >= 0, later == pushed(pi, now)), later, now)
    sums = p.have(forall(s, scaled(s) == series(gamma, _CHANCES)), d(pi))
    chain = {"K": lambda s, s2: moves(pi, s2, s), "z": lambda t, s: occupancy(pi, t)(s)}
    neumann = neumann_series(f=scaled, q=gamma, c=1, **chain, **EACH_STATE)
    solved = p.use(neumann, occupancy_is_distribution, steps, sums)
    with p.show(""):
        linear = p.termwise(pushed(pi, d(pi))(s) == (1 - gamma) * pushed(pi, scaled)(s))
        p.qed(solved, linear, occupancy(pi, 0))


@with_flows.lemma
def visitation_sums_to_one() -> Stating:
    """The visitation of the states is a distribution."""
    yield over_states(d(pi)) == 1
    p = yield proof
    arriving = (1 - gamma) * over_states(mu) + gamma * over_states(pushed(pi, d(pi)))
    p.qed(p.termwise(over_states(d(pi)) == arriving, flow), mass_kept(v=d(pi)))


@with_flows.lemma
def visitation_at_least() -> Stating:
    """A state is visited at least as often as the process starts there."""
    yield d(pi) >= (1 - gamma) * mu
    p = yield proof
    with p.show(""):
        p.qed(flow, p.termwise(pushed(pi, d(pi))(s) >= 0, over=s2))


@with_flows.lemma
def visitation_within() -> Stating:
    """A mean over the visited states keeps within any bounds on its terms."""
    yield assume("bound", abs(v) <= c)
    yield abs(dot(d(pi), v)) <= c
    p = yield proof
    sides = [p.termwise(k * dot(d(pi), v) <= c * over_states(d(pi)), p["bound"]) for k in (1, -1)]
    p.qed(sides, visitation_sums_to_one)


@with_flows.lemma
def _weighs() -> Stating:
    """A solution of the flow equation weighs any vector less γ times its next mean as μ does it."""
    yield assume("flow", _balanced(w))
    yield "any", forall(v, (1 - gamma) * dot(mu, v) == dot(w, v) - gamma * dot(w, after(pi, v)))
    yield "value", (1 - gamma) * dot(mu, value(pi, rewards)) == dot(w, mean(pi, rewards))
    p = yield proof
    with p.show("any") as weighed:
        arriving = (1 - gamma) * dot(mu, v) + gamma * dot(pushed(pi, w), v)
        p.qed(p.termwise(dot(w, v) == arriving, p["flow"]), transposed["states"])
    own = value(pi, rewards)
    earned = dot(w, own) == dot(w, mean(pi, rewards)) + gamma * dot(w, after(pi, own))
    p.have("value", weighed(v=own), p.termwise(earned, bellman["chain"]))


@with_flows.lemma
def value_gap() -> Stating:
    """From μ, a value exceeds any vector by the visited mean of that vector's Bellman residual."""
    residual = mean(pi, rewards + gamma * ahead(v)) - v
    yield dot(mu, value(pi, rewards) - v) == dot(d(pi), residual) / (1 - gamma)
    p = yield proof
    gap = 1 * (value(pi, rewards) - v)
    split = dot(d(pi), residual) == dot(d(pi), gap) - gamma * dot(d(pi), after(pi, gap))
    same = p.termwise(dot(mu, gap) == dot(mu, value(pi, rewards) - v))
    p.qed(
        p.use(_weighs["any"](w=d(pi)), flow)(v=gap), p.termwise(split, bellman_residual(c=1)), same
    )


@with_flows.lemma
def performance_difference() -> Stating:
    """Two policies differ in value by the advantages of one, as the other meets them."""
    yield dot(mu, V(other) - V(pi)) == dot(d(other), mean(other, A(pi))) / (1 - gamma)
    p = yield proof
    residual = T_pi(other, V(pi)) - V(pi)
    p.termwise(dot(d(other), mean(other, A(pi))) == dot(d(other), residual), mean_advantage)
    p.use(value_gap(pi=other, rewards=r, v=V(pi)))


@with_flows.lemma
def flow_unique() -> Stating:
    """The flow equation has no other solution."""
    yield assume("flow", _balanced(v))
    yield v == d(pi)
    p = yield proof
    there, hit = PAIRS.entries(lambda i: cases(state(i) == s, 1, 0)), cases(s2 == s, 1, 0)
    with p.show(""):
        for mass in v, d(pi):
            only = total(s2, 0, S - 1, cases(s2 == s, mass(s2), 0))
            with p.each_term(dot(mass, mean(pi, there)) == only, s2) as picked:
                p.termwise(mean(pi, there)(s2) == hit * marginal(pi)(s2))
            earned = p.use(_weighs["value"](w=mass, rewards=there), p["flow"], flow)
            one = single_term(f=mass, k=s, **EACH_STATE)
            p.have(mass(s) == (1 - gamma) * dot(mu, value(pi, there)), picked, earned, one)


@with_flows.lemma
def sum_by_policy() -> Stating:
    """A table that splits each state's mass as a policy does weighs the policy's means."""
    yield assume("splits", for_all_actions(lam(s, a) == v(s) * pi(s, a)))
    yield "marginal", marginal(lam) == v
    yield "weighs", forall(x, dot(lam, x) == dot(v, mean(pi, x)))
    yield "inflow", forall(s2, inflow(lam)(s2) == pushed(pi, v)(s2))
    p = yield proof
    with p.show("marginal"):
        p.termwise(marginal(lam)(s) == v(s) * marginal(pi)(s), p["splits"])
    by_states = over_states(marginal(lam * x)) == dot(v, mean(pi, x))
    with p.show("weighs") as weighs:
        p.qed(p.termwise(by_states, p["splits"], over=[s, a]), sum_by_states(x=lam * x))
    with p.show("inflow"):
        into = PAIRS.entries(lambda i: P(i, s2))
        sent = p.termwise(dot(v, mean(pi, into)) == pushed(pi, v)(s2), moves(pi, s, s2), over=s)
        p.qed(p.termwise(inflow(lam)(s2) == dot(lam, into)), weighs(x=into), sent)


@with_flows.lemma
def visitation_weighs() -> Stating:
    """A mean over the visited pairs is one over the visited states, and the policy's actions."""
    yield "marginal", marginal(visitation(pi)) == d(pi)
    yield "weighs", dot(visitation(pi), x) == dot(d(pi), mean(pi, x))
    p = yield proof
    p.use(sum_by_policy(lam=visitation(pi), v=d(pi)))


@with_flows.lemma
def value_by_visitation() -> Stating:
    """From μ, the value is the mean reward of the visited pairs, over 1 − γ."""
    yield dot(mu, value(pi, rewards)) == dot(visitation(pi), rewards) / (1 - gamma)
    p = yield proof
    p.qed(p.use(_weighs["value"](w=d(pi)), flow), visitation_weighs["weighs"](x=rewards))


def _feasible(lam: Vector) -> Proposition:
    return marginal(lam) == (1 - gamma) * mu + gamma * inflow(lam)


@with_flows.lemma
def pair_flow() -> Stating:
    """The visitation of the pairs is a distribution whose flows balance."""
    yield "sign", visitation(pi) >= 0
    yield "sum", over_pairs(visitation(pi)) == 1
    yield "flow", _feasible(visitation(pi))
    p = yield proof
    states = p.use(visitation_weighs["marginal"](x=r))
    p.have("sign", p["numbering"])
    whole = p.termwise(over_states(marginal(visitation(pi))) == over_states(d(pi)), states)
    p.have("sum", whole, sum_by_states(x=visitation(pi)), visitation_sums_to_one)
    p.have("flow", states, flow, p.use(sum_by_policy["inflow"](lam=visitation(pi), v=d(pi))))


@with_flows.lemma
def policy_of_a_table() -> Stating:
    """A table of masses has a policy, which splits each state's mass as the table does."""
    own = policy_of(lam, pi)
    yield assume("mass", lam >= 0)
    yield "policy", is_policy(own)
    yield "splits", forall(i, lam(i) == marginal(lam)(state(i)) * own(i))
    p = yield proof
    p.know(p["mass"])
    p.defined(p.have(has_value(own)))
    mass, here = p.use(marginal_at_least, p["mass"]), marginal(lam)(s)
    with p.show(marginal(own) == 1) as whole:
        shares = cases(here > 0, 1 / here, 0) * here + cases(here > 0, 0, 1) * marginal(pi)(s)
        p.termwise(marginal(own)(s) == shares, own)
    p.have("policy", whole, p.have(own >= 0, own))
    p.have("splits", own, mass(s=state(i)), p["numbering"])


@with_flows.lemma
def pair_flow_unique() -> Stating:
    """A table whose flows balance, and which follows a policy, is that policy's visitation."""
    yield assume("splits", forall(i, lam(i) == marginal(lam)(state(i)) * pi(i)))
    yield assume("flow", _feasible(lam))
    yield lam == visitation(pi)
    p = yield proof
    arriving = p.use(
        sum_by_policy["inflow"](v=marginal(lam)), p["splits"](i=pair(s, a)), p["pairs"]
    )
    same = p.use(flow_unique(v=marginal(lam)), p["flow"], arriving)
    p.qed(same(s=state(i)), p["splits"], p["numbering"])
