"""Textbook results on Markov decision processes, each proved for every finite one."""

from verify import Paper
from verify.theories.mdp import *

gallery = Paper("gallery", "Gallery")

v, w, run = state_vector("v"), state_vector("w"), state_sequence("run", "v_{#1}")
pi, other, theta = policy("pi"), policy("other", r"\pi'"), parameters("theta")
P_hat, eta, tau = transitions("P_hat", r"\hat P"), real("eta"), real("tau")
k, n, t = map(integer, "knt")
few = forall(s, actions(s) <= n)


def sup(x):
    return norm(x, "inf")


# fmt: off


@discounted.theorem("gallery.greedy", foil=Foil("1.99 for 2", c=R("1.99")))
def greedy_bound(c=2):
    error = sup(v - V_star)
    yield sup(V_star - V(greedy(v))) <= c * gamma * error / (1 - gamma)
    p = yield proof
    chosen = p.use(policy_monotone(pi=greedy(v), w=V_star, c=error))
    best = p.use(monotone(v=V_star, w=v, c=error))
    loss = p.use(value_at_least(pi=greedy(v), rewards=r, v=V_star, c=2 * gamma * error),
                 chosen, best, greedy_attains, bellman_optimality)
    p.qed(loss, optimal(pi=greedy(v)))


@discounted.theorem("gallery.residual", foil=Foil("1.99 for 2", c=R("1.99")))
def residual_bound(c=2):
    residual = sup(T(v) - v)
    yield sup(V_star - V(greedy(v))) <= c * gamma * residual / (1 - gamma)
    p = yield proof
    up = p.use(monotone(v=T(v), w=v, c=residual))
    down = p.use(policy_monotone(pi=greedy(v), w=T(v), c=residual))
    best = p.use(optimum_at_most(v=T(v), c=gamma * residual), up)
    own = p.use(value_at_least(pi=greedy(v), rewards=r, v=T(v), c=gamma * residual),
                down, greedy_attains)
    p.qed(best, own, optimal(pi=greedy(v)))


@discounted.theorem("gallery.performance_difference", foil=Foil("1% more", c=R("1.01")))
def by_advantages(c=1):
    yield dot(mu, V(other) - V(pi)) == c * dot(visitation(other), A(pi)) / (1 - gamma)
    p = yield proof
    p.qed(performance_difference, visitation_weighs["weighs"](pi=other, x=A(pi)))


@discounted.theorem("gallery.visitation_shift", foil=Foil("0.99 times the bound", c=R("0.99")))
def visitation_shift(c=1):
    moved, apart = d(other) - d(pi), marginal(abs(other - pi))
    yield norm(moved, 1) <= c * gamma * dot(d(pi), apart) / (1 - gamma)
    p = yield proof
    change, both = visitation(other) - visitation(pi), [pi, other]
    flows = p.have(moved == gamma * inflow(change), pair_flow["flow"](pi=both),
                   visitation_weighs["marginal"](pi=both))
    by_state = marginal(abs(change))
    with p.each_term(over_states(by_state) <= norm(moved, 1) + dot(d(pi), apart), s) as parts:
        p.termwise(by_state(s) <= abs(moved(s)) * marginal(other)(s) + d(pi)(s) * apart(s))
    p.qed(p.termwise(norm(moved, 1) == gamma * norm(inflow(change), 1), flows),
          inflow_within_norm(x=change), sum_by_states(x=abs(change)), parts)


@discounted.theorem("gallery.shaping", foil=Foil("0.99γ for γ", c=R("0.99")))
def shaping(c=1):
    shaped = PAIRS.entries(lambda i: r(i) + c * gamma * ahead(v)(i) - v(state(i)))
    yield value(pi, shaped) == V(pi) - v
    p = yield proof
    backed = mean(pi, shaped + gamma * ahead(V(pi) - v))
    with p.show(backed == V(pi) - v) as solves:
        linear = p.have(ahead(V(pi) - v) == ahead(V(pi)) - ahead(v))
        p.termwise(backed(s) == mean(pi, Q(pi))(s) - v(s) * marginal(pi)(s), linear)
        p.qed(own_means["Q"])
    p.use(value_unique(rewards=shaped, v=V(pi) - v), solves)


@unit_rewards.theorem("gallery.simulation", foil=Foil("0.9 times the bound", c=R("0.9")))
def simulation_bound(c=1):
    apart = PAIRS.entries(lambda i: over_states(lambda s: abs(P_hat(i, s) - P(i, s))) / 2)
    yield sup(under(P_hat, V)(pi) - V(pi)) <= c * gamma * sup(apart) / (1 - gamma) ** 2
    p = yield proof
    middle, error = 1 / (2 - 2 * gamma), under(P_hat, ahead)(V(pi)) - ahead(V(pi))
    centred = p.have(abs(V(pi) - middle) <= middle, unit_values)
    with p.show(abs(error) <= sup(apart) / (1 - gamma)) as small:
        mass = over_states(lambda s: P_hat(i, s)) - over_states(lambda s: P(i, s))
        p.qed([p.termwise(sign * (error(i) - middle * mass) <= 2 * middle * apart(i), centred)
               for sign in (1, -1)])
    p.qed(simulation, p.have(sup(error) <= sup(apart) / (1 - gamma), small))


@discounted.theorem("gallery.value_iteration", foil=Foil("0.99γ for γ", c=R("0.99")))
def value_iteration_rate(c=1):
    yield assume(t >= 0)
    yield sup(value_iteration(v, t) - V_star) <= (c * gamma) ** t * sup(v - V_star)
    p = yield proof
    now, later = value_iteration(v, k), value_iteration(v, k + 1)
    goal = forall(k, k >= 0, sup(now - V_star) <= gamma**k * sup(v - V_star))
    with p.induction(goal, value_iteration(v, 0)) as each:
        p.have(sup(later - V_star) <= gamma * sup(now - V_star),
               contraction_to_optimum(v=now), later, now)
    p.qed(each(k=t))


@discounted.theorem("gallery.policy_iteration", foil=Foil("0.99γ for γ", c=R("0.99")))
def policy_iteration_rate(c=1):
    yield assume(t >= 0)
    yield sup(V_star - V(policy_iteration(pi, t))) <= (c * gamma) ** t * sup(V_star - V(pi))
    p = yield proof
    now, later = policy_iteration(pi, k), policy_iteration(pi, k + 1)
    gap = sup(V_star - V(now))
    goal = forall(k, k >= 0, gap <= gamma**k * sup(V_star - V(pi)))
    with p.induction(goal, policy_iteration(pi, 0)) as each:
        backed = p.use(monotone(v=V_star, w=V(now), c=gap))
        better = p.have(T(V(now)) <= V(later), policy_improvement(pi=now), later, now)
        p.have(sup(V_star - V(later)) <= gamma * gap,
               backed, better, bellman_optimality, optimal(pi=later))
    p.qed(each(k=t))


@discounted.theorem("gallery.approximate_iteration", foil=Foil("0.99ε for ε", c=R("0.99")))
def approximate_iteration(c=1):
    epsilon = greatest(n, 0, t - 1, sup(run(n + 1) - T(run(n))))

    def bound(k, c=1):
        return gamma**k * sup(run(0) - V_star) + c * epsilon * (1 - gamma**k) / (1 - gamma)

    yield assume(t >= 1)
    yield sup(run(t) - V_star) <= bound(t, c)
    p = yield proof
    with p.induction(forall(k, between(0, k, t), sup(run(k) - V_star) <= bound(k))) as each:
        parts = sup(run(k + 1) - T(run(k))) + sup(T(run(k)) - V_star)
        p.calc(sup(run(k + 1) - V_star), prev <= parts,
               (prev <= epsilon + gamma * bound(k), p.meaning(epsilon)(n=k), each.hypothesis,
                contraction_to_optimum(v=run(k))),
               prev == bound(k + 1))
    p.qed(each(k=t))


@discounted.theorem("gallery.gradient_domination", foil=Foil("0.99 times the bound", c=R("0.99")))
def gradient_domination(c=1):
    mismatch, best = sup(d(pi_star) / d(pi)), greedy(V(pi))
    slope = dot(d(pi), mean(best, Q(pi)) - mean(pi, Q(pi))) / (1 - gamma)
    yield assume(mu > 0)
    yield dot(mu, V_star - V(pi)) <= c * mismatch * slope
    p = yield proof
    p.know(p.have(d(pi) > 0, visitation_at_least, p[mu > 0]))
    gain, best_gain = mean(pi_star, A(pi)), mean(best, Q(pi)) - mean(pi, Q(pi))
    most = p.have([gain <= best_gain, best_gain >= 0], mean_advantage(other=pi_star), own_means,
                  backup_at_most(pi=[pi, pi_star], v=V(pi)), greedy_attains(v=V(pi)))
    visits = p.have(d(pi_star) <= mismatch * d(pi))
    summed = p.termwise(dot(d(pi_star), gain) <= mismatch * dot(d(pi), best_gain), most, visits)
    p.qed(summed, optimality_gap)


@discounted.theorem("gallery.lojasiewicz", foil=Foil("0.99 times the bound", c=R("0.99")))
def lojasiewicz(c=1):
    now, best = softmax(theta), best_action(V_star, s)
    weight = d(now)(s) * now(s, best)
    ratio, slope = sup(d(pi_star) / entries(s, weight)), over_states(abs(gradient(theta)(s, best)))
    yield assume(mu > 0)
    yield dot(mu, V_star - V(now)) <= c * ratio * slope
    p = yield proof
    taken = p.have(forall(s, is_action(s, best)), best_action_is_best["attained"](v=V_star))
    p.know(taken, p.have(forall(s, weight > 0), visitation_at_least(pi=now), p[mu > 0], taken,
                         p["pairs"](a=best)))
    with p.each_term(dot(d(pi_star), mean(pi_star, A(now))) / (1 - gamma) <= ratio * slope) as each:
        visits = p.have(d(pi_star)(s) <= ratio * weight, ratio)
        p.qed(visits, policy_gradient(a=best), greedy_takes_best(v=V_star, x=A(now)))
    p.qed(each, optimality_gap(pi=now))


@unit_rewards.theorem("gallery.natural_pg", foil=Foil("0.3 times the bound", c=R("0.3")))
def natural_rate(c=1):
    last = softmax(natural_pg(zeros, eta, t))
    yield assume(eta > 0, t >= 1, few)
    yield sup(V_star - V(last)) <= c * (log(n) / (eta * t) + 1 / ((1 - gamma) ** 2 * t))
    p = yield proof
    p.know(p.have(n >= 1, p[few](s=0), p["sizes"](s=0)))
    with p.show(softmax(zeros) >= 1 / n) as uniform:
        p.qed(softmax_uniform(s=state(i), a=action(i)), p["numbering"], p[few](s=state(i)))
    first = p.have(sup(V_star - V(softmax(zeros))) <= 1 / (1 - gamma),
                   unit_values(pi=[pi_star, softmax(zeros)]), greedy_is_optimal)
    p.qed(p.use(natural_pg_rate(theta=zeros), uniform), first)


@define(r"T_{#2}#1", v, tau)
def soft(v, tau):
    """The Bellman operator with a soft maximum, at the temperature τ."""
    return STATES.entries(lambda s: tau * log(partition(backup(v) / tau, s)))


@discounted.theorem("gallery.soft_contraction", foil=Foil("0.99γ for γ", c=R("0.99")))
def soft_contraction(c=1):
    yield assume(tau > 0)
    yield sup(soft(v, tau) - soft(w, tau)) <= c * gamma * sup(v - w)
    p = yield proof
    for x, y in (v, w), (w, v):
        low, high, most = backup(y) / tau, backup(x) / tau, gamma * sup(v - w) / tau
        below = p.use(ahead_monotone(v=x, w=y, c=sup(v - w)))
        level = p.use(log_partition_monotone(theta=high, moved=low, c=most), below)
        p.have(soft(x, tau) <= soft(y, tau) + gamma * sup(v - w), level)


@discounted.theorem("gallery.soft_bias", foil=Foil("0.99 log n for log n", c=R("0.99")))
def soft_bias(c=1):
    residual = sup(soft(v, tau) - v)
    yield assume(tau > 0, few)
    yield sup(v - V_star) <= (residual + c * tau * log(n)) / (1 - gamma)
    p = yield proof
    p.know(p.have(n >= 1, p[few](s=0), p["sizes"](s=0)))
    with p.show(abs(T(v) - soft(v, tau)) <= tau * log(n)) as near:
        best, top = best_action(v, s), T(v)(s) / tau
        p.qed(p.use(log_partition_range(theta=backup(v) / tau, a=best, c=top),
                    best_action_is_best, p[few]), best_action_is_best["attained"])
    p.qed(optimum_near, p.have(sup(T(v) - v) <= residual + tau * log(n), near))
