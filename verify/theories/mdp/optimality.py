"""The optimality operator, its fixed point V*, and the greedy policy that attains it."""

from verify.logic.library.limits import below_all_powers, geometric_convergence, limit, next_power
from verify.theories.mdp.flows import *


@with_flows.lemma
def best_action_is_best() -> Stating:
    """The optimality operator gives the worth of the best action."""
    best = best_action(v, s)
    yield "exists", forall(v, [has_value(T(v)), has_value(greedy(v)), forall(s, has_value(best))])
    yield "bound", forall(v, for_all_actions(backup(v)(s, a) <= T(v)(s)))
    yield "attained", forall([v, s], [is_action(s, best), backup(v)(s, best) == T(v)(s)])
    p = yield proof
    top = greatest(a, 0, actions(s) - 1, backup(v)(s, a))
    found = p.have(forall([v, s], has_value(best)), best, p["sizes"])
    p.defined(p.have("exists", found(s=[s, state(i)]), p["numbering"], p["sizes"]))
    p.have("bound", T(v), top)
    p.have("attained", T(v), best, p["sizes"])


_chosen = with_flows.narrowed(facts=[best_action_is_best["exists"]])


@_chosen.lemma
def greedy_takes_best() -> Stating:
    """The greedy policy takes the best action, and no other."""
    yield mean(greedy(v), x) == STATES.entries(lambda s: x(s, best_action(v, s)))
    p = yield proof
    with p.show(""):
        only = over_actions(s, lambda a: cases(a == best_action(v, s), x(s, a), 0))
        one = single_term(f=lambda a: x(s, a), k=best_action(v, s), **each_action(s))
        same = p.termwise(mean(greedy(v), x)(s) == only, greedy(v), p["pairs"])
        p.qed(same, one, best_action_is_best["attained"])


@_chosen.lemma
def greedy_is_policy() -> Stating:
    """The greedy policy is a policy."""
    yield forall(v, is_policy(greedy(v)))
    p = yield proof
    ones = PAIRS.entries(lambda i: 1)
    with p.show(forall(v, marginal(greedy(v)) == 1)) as whole:
        same = p.termwise(marginal(greedy(v))(s) == mean(greedy(v), ones)(s))
        p.qed(same, greedy_takes_best(x=ones))
    p.qed(whole, greedy(v))


@_chosen.lemma
def value_iteration_exists() -> Stating:
    """Each round of value iteration has a value."""
    yield forall([v, t], has_value(value_iteration(v, t)))


with_greedy = _chosen.narrowed(facts=[greedy_is_policy, value_iteration_exists])


@with_greedy.lemma
def greedy_attains() -> Stating:
    """The greedy policy's backup is that of the optimality operator."""
    yield T_pi(greedy(v), v) == T(v)
    p = yield proof
    p.qed(greedy_takes_best(x=backup(v)), best_action_is_best["attained"])


@with_greedy.lemma
def backup_at_most() -> Stating:
    """No policy's backup is above that of the optimality operator."""
    yield T_pi(pi, v) <= T(v)
    p = yield proof
    p.use(mean_at_most(x=backup(v), v=T(v)), best_action_is_best["bound"])


@with_greedy.lemma
def policy_monotone() -> Stating:
    """A policy's Bellman operator keeps order, and discounts a constant."""
    yield assume("order", v <= w + c)
    yield T_pi(pi, v) <= T_pi(pi, w) + gamma * c
    p = yield proof
    p.use(mean_monotone(x=backup(v), y=backup(w), c=gamma * c), p.use(ahead_monotone, p["order"]))


@with_greedy.lemma
def monotone() -> Stating:
    """The optimality operator keeps order, and discounts a constant."""
    yield assume("order", v <= w + c)
    yield T(v) <= T(w) + gamma * c
    p = yield proof
    same = p.use(policy_monotone(pi=greedy(v)), p["order"])
    p.qed(same, greedy_attains, backup_at_most(v=w, pi=greedy(v)))


@with_greedy.lemma
def policy_contraction() -> Stating:
    """A policy's Bellman operator is a γ-contraction in ℓ∞."""
    apart = norm(v - w, "inf")
    yield norm(T_pi(pi, v) - T_pi(pi, w), "inf") <= gamma * apart
    p = yield proof
    p.qed(p.use(policy_monotone(c=apart)), p.use(policy_monotone(v=w, w=v, c=apart)))


@with_greedy.lemma
def contraction() -> Stating:
    """The optimality operator is a γ-contraction in ℓ∞."""
    apart = norm(v - w, "inf")
    yield norm(T(v) - T(w), "inf") <= gamma * apart
    p = yield proof
    p.qed(p.use(monotone(c=apart)), p.use(monotone(v=w, w=v, c=apart)))


def _round(t: Term) -> Vector:
    return value_iteration(0 * mu, t)


_FIRST_STEP = norm(_round(1) - _round(0), "inf")


@with_greedy.lemma
def value_iteration_converges() -> Stating:
    """Value iteration from 0 converges geometrically. Its limit is V*."""
    yield "exists", has_value(V_star)
    yield "near", forall(t, t >= 0, abs(_round(t) - V_star) <= _FIRST_STEP / (1 - gamma) * gamma**t)
    p = yield proof
    goal = forall(t, t >= 0, norm(_round(t + 1) - _round(t), "inf") <= _FIRST_STEP * gamma**t)
    with p.induction(goal) as steps:
        closer = contraction(v=_round(t + 1), w=_round(t))
        rounds = _round(t + 2), _round(t + 1), _round(t)
        p.qed(steps.hypothesis, closer, rounds, next_power(q=gamma, n=t))
    run = entries(t, _round(t)(s))
    near = forall(t, t >= 0, abs(run(t) - limit(run)) <= _FIRST_STEP / (1 - gamma) * gamma**t)
    with p.show(forall(s, [has_value(limit(run)), near])) as each:
        p.qed(p.use(geometric_convergence(x=run, q=gamma, c=_FIRST_STEP), steps(t=integer("n"))))
    p.defined(p.have("exists", each))
    p.have("near", each, V_star)


optimum_exists = value_iteration_converges["exists"]
with_optimum = with_greedy.narrowed(facts=[optimum_exists])


@with_optimum.lemma
def bellman_optimality() -> Stating:
    """Bellman's optimality equation."""
    yield V_star == T(V_star)
    p = yield proof
    rest, error = _FIRST_STEP / (1 - gamma), norm(V_star - T(V_star), "inf")
    converges = value_iteration_converges["near"]
    with p.show(forall(t, t >= 0, error <= 2 * gamma * rest * gamma**t)) as small:
        near = p.have(norm(_round(t) - V_star, "inf") <= rest * gamma**t, converges)
        closer = contraction(v=_round(t), w=V_star)
        moved = p.have(abs(T(_round(t)) - T(V_star)) <= gamma * rest * gamma**t, closer, near)
        later = converges(t=t + 1), _round(t + 1), _round(t), next_power(q=gamma, n=t)
        p.qed(moved, p.have(abs(T(_round(t)) - V_star) <= gamma * rest * gamma**t, later))
    p.use(below_all_powers(y=error, q=gamma, c=2 * gamma * rest), small)


@with_optimum.lemma
def optimal() -> Stating:
    """No policy is worth more than V* in any state."""
    yield V(pi) <= V_star
    p = yield proof
    p.use(value_at_most(rewards=r, v=V_star, c=0), backup_at_most(v=V_star), bellman_optimality)


@with_optimum.lemma
def greedy_is_optimal() -> Stating:
    """The policy that is greedy for V* is worth V*."""
    yield V(pi_star) == V_star
    p = yield proof
    attains = greedy_attains(v=V_star)
    p.use(value_unique(pi=pi_star, rewards=r, v=V_star), attains, bellman_optimality)


@with_optimum.lemma
def optimality_gap() -> Stating:
    """From μ, a policy falls short of V* by its advantages, as an optimal policy meets them."""
    yield dot(mu, V_star - V(pi)) == dot(d(pi_star), mean(pi_star, A(pi))) / (1 - gamma)
    p = yield proof
    same = p.termwise(dot(mu, V_star - V(pi)) == dot(mu, V(pi_star) - V(pi)), greedy_is_optimal)
    p.qed(same, performance_difference(other=pi_star))


@with_optimum.lemma
def optimum_at_most() -> Stating:
    """A vector that T raises by at most c is at most c/(1 − γ) below V*."""
    yield assume("step", T(v) <= v + c)
    yield V_star <= v + c / (1 - gamma)
    p = yield proof
    below = p.use(value_at_most(pi=pi_star, rewards=r), backup_at_most(pi=pi_star), p["step"])
    p.qed(below, greedy_is_optimal)


@with_optimum.lemma
def optimum_at_least() -> Stating:
    """A vector that T lowers by at most c is at most c/(1 − γ) above V*."""
    yield assume("step", T(v) >= v - c)
    yield V_star >= v - c / (1 - gamma)
    p = yield proof
    above = p.use(value_at_least(pi=greedy(v), rewards=r), greedy_attains, p["step"])
    p.qed(above, optimal(pi=greedy(v)))


@with_optimum.lemma
def optimum_near() -> Stating:
    """A vector that nearly solves the optimality equation is near V*."""
    residual = norm(T(v) - v, "inf")
    yield norm(v - V_star, "inf") <= residual / (1 - gamma)
    p = yield proof
    p.qed(p.use(optimum_at_most(c=residual)), p.use(optimum_at_least(c=residual)))


@with_optimum.lemma
def optimum_unique() -> Stating:
    """The optimality equation has no other solution."""
    yield assume("solves", T(v) == v)
    yield v == V_star
    p = yield proof
    p.qed(p.use(optimum_at_most(c=0), p["solves"]), p.use(optimum_at_least(c=0), p["solves"]))


@with_optimum.lemma
def contraction_to_optimum() -> Stating:
    """The optimality operator brings any vector nearer to V*, by the factor γ."""
    yield norm(T(v) - V_star, "inf") <= gamma * norm(v - V_star, "inf")
    p = yield proof
    near = p.have(abs(T(v) - T(V_star)) <= gamma * norm(v - V_star, "inf"), contraction(w=V_star))
    p.qed(near, bellman_optimality)


@with_optimum.lemma
def policy_improvement() -> Stating:
    """The greedy policy for a policy's values is worth at least one optimal backup of them."""
    better = greedy(V(pi))
    yield [V(pi) <= T(V(pi)), T(V(pi)) <= V(better)]
    p = yield proof
    rises = p.have(V(pi) <= T(V(pi)), own_means["Q"], backup_at_most(v=V(pi)))
    attains = greedy_attains(v=V(pi))
    above = p.use(value_at_least(pi=better, rewards=r, v=V(pi), c=0), rises, attains)
    backed = p.use(policy_monotone(pi=better, v=V(pi), w=V(better), c=0), above)
    p.qed(rises, backed, attains, bellman["actions"](pi=better, rewards=r))


@with_optimum.lemma
def policy_iteration_exists() -> Stating:
    """Each round of policy iteration gives a policy."""
    now = policy_iteration(pi, t)
    yield forall([pi, t], [has_value(now), is_policy(now)])
    p = yield proof
    with p.show(forall([pi, t], is_policy(now))) as policies:
        before = policy_iteration(pi, t - 1)
        p.qed(now, before, greedy_is_policy(v=V(before)))
    with p.show(forall([pi, t], has_value(now))):
        p.qed(policies(t=integer("k")), policy_iteration(pi, integer("k")))
