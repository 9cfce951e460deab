"""What Lemmas 4 and 21 share: prices v̄ at which the Lagrangian is the value of a policy.

v̄ is the policy's value for the rewards z + r − f, where F is the mean of the costs f under its
visitation, and z shifts the rewards of each state.
"""

from verify.papers.reps.theory import *

from .theory.facts import bound, f, g

v_bar, true = value(pi, rewards), visitation(pi)
SHIFTED = assume(is_policy(pi), forall(i, is_pair(i), rewards(i) == g(state(i)) + r(i) - f(i)))
MASS = reals(gt=0, le=1, tex=r"\lambda^{\tilde\pi}_s")
TIGHTER = Foil("0.99 times the bound", factor=R("0.99"))


def linearised(u: Any, number: str, factor: Real | int, attains: Any) -> Stating:
    """Equations (9) and (39), with their proof."""
    moved, error = J_L(candidate(v), u), factor * l1(gradient(v)) * sup(u - v)
    yield "linear", moved == J_D(v) + inner(gradient(v), u - v)
    yield "Hölder", J_D(v) - moved <= error
    yield number, optimum - moved <= error
    p = yield proof
    linear = p.have("linear", duals.lagrangian["tangent"](u=u))
    near = p.have("Hölder", linear, facts.pairing(x=gradient(v), y=u - v))
    p.have(number, near, duals.below_the_dual, attains)


@finite_mdp.lemma
def gain_at_prices() -> Stating:
    """For a table that follows π, the Bellman equation of v̄ gives the gain in each state."""
    spared = policy_mean(pi, lambda i: r(i) - rewards(i) - f(i))
    yield assume(is_policy(pi), follows(lam, pi), each := forall(s, is_state(s), spared == g(s)))
    net = entries(i, A(v_bar, i) - f(i))
    yield over_pairs(lam(i) * net(i)) == over_states(marginal(lam, s) * g(s))
    p = yield proof
    mean, parts = policy_mean(pi, net), policy_backup(pi, rewards, v_bar) + spared
    with p.each_term(over_states(marginal(lam, s) * mean) == over_states(marginal(lam, s) * g(s))):
        split = p.termwise(mean == parts - v_bar(s) * marginal(pi, s), A(v_bar, i), over=i)
        p.have(mean == g(s), split, p.use(model.bellman), each, is_policy(pi))
    followed = over_pairs(marginal(lam, state(i)) * (pi(i) * net(i)))
    p.termwise(over_pairs(lam(i) * net(i)) == followed, follows(lam, pi))
    p.qed(facts.by_state(g=lambda s: marginal(lam, s), f=lambda i: pi(i) * net(i)))


@any_dual.lemma
def value_at_start() -> Stating:
    """At the start, v̄ is worth what the policy earns, and the mean of z."""
    yield from (SHIFTED, assume(penalty := F(true) == over_pairs(true(i) * f(i))))
    shift = over_states(marginal(true, s) * g(s))
    yield (1 - gamma) * at_start(v_bar) == J_P(true) + shift
    p = yield proof
    spared, flow = policy_mean(pi, lambda i: r(i) - rewards(i) - f(i)), p.use(model.flow)
    with p.show(forall(s, is_state(s), spared == -g(s))) as means:
        p.qed(p.termwise(spared == -g(s) * marginal(pi, s), SHIFTED, over=i), is_policy(pi))
    gain = p.use(gain_at_prices(lam=true, g=lambda s: -g(s)), means, flow)
    gained, paid = over_pairs(true(i) * A(v_bar, i)), over_pairs(true(i) * f(i))
    split = p.termwise(over_pairs(true(i) * (A(v_bar, i) - f(i))) == gained - paid), penalty
    turned = p.termwise(over_states(marginal(true, s) * -g(s)) == -shift)
    p.qed(gain, split, turned, flow, facts.prices["balanced"](lam=true, v=v_bar), J_P(true))


@finite_mdp.lemma
def size_of_prices() -> Stating:
    """v̄ is bounded by its mean rewards, those by the rewards, and those by their parts."""
    yield from (SHIFTED, assume(costs := forall(i, is_pair(i), abs(f(i)) <= bound)))
    means, largest = max_over_states(abs(policy_mean(pi, rewards))), max_over_pairs(abs(rewards(i)))
    shift, paid = max_over_states(abs(g(s))), max_over_pairs(abs(r(i)))
    yield chain((1 - gamma) * sup(v_bar), means, largest, shift + paid + bound)
    p = yield proof
    p.use(facts.bellman_bound(v=v_bar, f=rewards, bound=means), p.use(model.bellman), means)
    p.have(means <= largest, p.use(facts.mean_bound(f=rewards, bound=largest), largest), means)
    parts = SHIFTED, costs, p.meaning(shift)(s=state(i)), paid
    each = p.have(forall(i, is_pair(i), abs(rewards(i)) <= shift + paid + bound), parts)
    p.qed(each, largest)
