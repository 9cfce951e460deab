"""Natural policy gradient improves at every step, and converges at the rate 1/T."""

from verify.logic.library.elementary import exp_increases, exp_sign
from verify.logic.library.sums import sum_of_constant
from verify.theories.mdp.gradients import *

n, k, j = real("n"), integer("k"), integer("j")


def _level(theta: Vector) -> Vector:
    return STATES.entries(lambda s: log(partition(theta, s)))


@with_gradients.lemma
def log_partition_convex() -> Stating:
    """The logarithm of the partition function lies above its tangents, whose slope is softmax."""
    yield _level(moved) - _level(theta) >= mean(softmax(theta), moved - theta)
    p = yield proof
    now, rise = softmax(theta), (_level(moved) - _level(theta))(s)
    old, new = (x(s, a) - _level(x)(s) for x in (theta, moved))
    tangent = exp_sign(x=new - old), exp_of_sum(x=old, y=new - old)
    with p.show(""):
        line = (1 - rise) * marginal(now)(s) + mean(now, moved - theta)(s)
        with p.each_term(marginal(softmax(moved))(s) >= line):
            above = p.have(exp(new) >= exp(old) * (1 + new - old), tangent)
            p.qed(above, softmax_is["log"](theta=[theta, moved]))


@with_gradients.lemma
def log_partition_monotone() -> Stating:
    """The logarithm of the partition function keeps order, and passes a constant through."""
    yield assume("order", theta <= moved + c)
    yield _level(theta) <= _level(moved) + c
    p = yield proof
    with p.show(""):
        most = mean(softmax(theta), moved - theta)(s) >= -c * marginal(softmax(theta))(s)
        p.qed(p.termwise(most, p["order"]), log_partition_convex)


@with_gradients.lemma
def log_partition_range() -> Stating:
    """It is at least each parameter of its state, and within log n of a bound on n of them."""
    yield assume(is_action(s, a), actions(s) <= n)
    yield assume("bound", forall(k, is_action(s, k), theta(s, k) <= c))
    yield between(theta(s, a), log(partition(theta, s)), c + log(n))
    p = yield proof
    Z, weights = partition(theta, s), over_actions(s, lambda a: exp(theta(s, a)))
    one = at_least_a_term(f=lambda a: exp(theta(s, a)), k=a, **each_action(s))
    p.know(p.have(n >= 1, p.hypotheses))
    p.calculus(theta(s, a) <= log(Z), p.have(exp(theta(s, a)) <= Z, p.use(one), Z))
    each = p["bound"], exp_increases(x=theta(s, k), y=c)
    p.termwise(weights <= over_actions(s, lambda a: exp(c)), each, over=k)
    most = p.have(Z <= n * exp(c), Z, sum_of_constant(c=exp(c), **each_action(s)))
    p.calculus(log(Z) <= c + log(n), most, Z > 0, n >= 1)


def _surprise(theta: Vector) -> Vector:
    """The cross-entropy from π* to a softmax policy."""
    return _level(theta) - mean(pi_star, theta)


@with_gradients.lemma
def _natural_step() -> Stating:
    """A step lowers no value. The gap, less γ times its next mean under π*, is paid for by two
    terms that telescope."""
    now, new, size = softmax(theta), softmax(moved), eta / (1 - gamma)
    gap, rise = V_star - V(now), _level(moved) - _level(theta)
    paid = (_surprise(theta) - _surprise(moved)) / size + V(new) - V(now)
    yield from (assume(eta > 0), assume("step", moved == theta + size * A(now)))
    yield "improves", V(new) >= V(now)
    yield "regret", gap <= gamma * after(pi_star, gap) + paid
    p = yield proof
    with p.show(rise >= 0) as rises:
        moves = p.termwise(mean(now, moved - theta)(s) == size * mean(now, A(now))(s), p["step"])
        p.qed(log_partition_convex, moves, own_means["A"](pi=now))
    with p.show(rise <= size * mean(new, A(now))) as below:
        moves = p.termwise(mean(new, theta - moved)(s) == -size * mean(new, A(now))(s), p["step"])
        p.qed(log_partition_convex(theta=moved, moved=theta), moves)
    backed, gain = mean_advantage(pi=now, other=new), p.have(mean(new, A(now)) >= 0, rises, below)
    better = p.have(
        "improves", p.use(value_at_least(pi=new, rewards=r, v=V(now), c=0), gain, backed)
    )
    more = p.use(policy_monotone(pi=new, v=V(now), w=V(new), c=0), better), own_means["Q"](pi=new)
    with p.show("regret"):
        best, moving = mean(pi_star, A(now))(s), (mean(pi_star, moved) - mean(pi_star, theta))(s)
        residual = bellman_residual(pi=pi_star, rewards=r, v=V(now), c=1), greedy_is_optimal
        later = after(pi_star, 1 * (V(pi_star) - V(now)))(s)
        same = p.termwise(after(pi_star, gap)(s) == later, greedy_is_optimal(s=s2), over=s2)
        p.calc(
            gap(s) - gamma * after(pi_star, gap)(s),
            (prev == best, residual, same, mean_advantage(pi=now, other=pi_star)),
            (prev == moving / size, p.termwise(moving == size * best, p["step"])),
            (prev <= paid(s), below, more, backed),
        )


def _policy(t: Term) -> Vector:
    return softmax(natural_pg(theta, eta, t))


@with_gradients.lemma
def natural_pg_step() -> Stating:
    """A step of natural PG adds a multiple of the advantages to the parameters."""
    yield assume(t >= 0)
    now, new = natural_pg(theta, eta, t), natural_pg(theta, eta, t + 1)
    yield new == now + eta / (1 - gamma) * A(softmax(now))
    p = yield proof
    p.qed(new, now)


@with_gradients.lemma
def natural_pg_improves() -> Stating:
    """No step of natural PG lowers the value of any state."""
    yield assume(eta > 0, t >= 0)
    yield V(_policy(t + 1)) >= V(_policy(t))
    p = yield proof
    now, new = natural_pg(theta, eta, t), natural_pg(theta, eta, t + 1)
    p.use(_natural_step["improves"](theta=now, moved=new), natural_pg_step)


@with_gradients.lemma
def _surprise_range() -> Stating:
    yield "sign", _surprise(theta) >= 0
    yield "start", implies(n > 0, softmax(theta) >= 1 / n, _surprise(theta) <= log(n))
    p = yield proof
    best, here = best_action(V_star, s), _surprise(theta)(s)
    taken = best_action_is_best["attained"](v=V_star), p["pairs"](a=best)
    facts = taken, greedy_takes_best(v=V_star, x=theta), softmax_is["log"](a=best)
    chance = p.have(forall(s, exp(-here) == softmax(theta)(pair(s, best))), facts)
    one = p.use(marginal_at_least["pairs"](lam=softmax(theta)))
    p.have("sign", chance, one(i=pair(s, best)), taken, exp_sign(x=-here))
    with p.show("start") as start:
        large = p.have(exp(-here) >= 1 / n, chance, taken, start.supposed(i=pair(s, best)))
        p.qed(large, p.calculus(exp(-log(n)) == 1 / n, n > 0), exp_increases(x=-log(n), y=-here))


@with_gradients.lemma
def natural_pg_rate() -> Stating:
    """From a policy that gives each action a chance of 1/n, natural PG converges as 1/t in ℓ∞."""
    first = norm(V_star - V(softmax(theta)), "inf")
    yield assume(eta > 0, t >= 1, n > 0)
    yield assume("start", softmax(theta) >= 1 / n)
    yield norm(V_star - V(_policy(t)), "inf") <= (log(n) / eta + first / (1 - gamma)) / t
    p = yield proof
    size, most = eta / (1 - gamma), log(n) / (eta / (1 - gamma)) + first
    p.know(p.have(size > 0))

    def gap(k: Term) -> Vector:
        return V_star - V(_policy(k))

    def regret(k: Formula | int) -> Vector:
        return STATES.entries(lambda s: total(j, 0, k - 1, gap(j)(s)))

    def store(k: Term) -> Vector:
        return _surprise(natural_pg(theta, eta, k)) / size + gap(k)

    with p.induction(forall(k, k >= 0, k * gap(k) <= regret(k))) as last:
        p.qed(last.hypothesis, natural_pg_improves(t=k), regret(k + 1)(s))
    paid = forall(k, k >= 0, regret(k) <= gamma * after(pi_star, regret(k)) + store(0) - store(k))
    with p.show(after(pi_star, regret(0)) == 0) as none:
        p.termwise(after(pi_star, regret(0))(s) == 0, regret(0)(s2), over=s2)
    with p.induction(paid, none, regret(0)(s)) as summed:
        now, new = natural_pg(theta, eta, k), natural_pg(theta, eta, k + 1)
        step = p.use(_natural_step["regret"](theta=now, moved=new), natural_pg_step(t=k))
        longer = (after(pi_star, regret(k)) + after(pi_star, gap(k)))(s)
        split = p.termwise(after(pi_star, regret(k + 1))(s) == longer, regret(k + 1)(s2), over=s2)
        p.qed(summed.hypothesis, step, split, regret(k + 1)(s))
    begun = natural_pg(theta, eta, 0)
    likely = p.have(softmax(begun) >= 1 / n, begun, p["start"])
    surprised = p.use(_surprise_range["start"](theta=begun)), likely, p.have(gap(0) <= first, begun)
    start = p.have(store(0) <= most, surprised)
    below = optimal(pi=_policy(t))
    left = p.have(store(t) >= 0, _surprise_range["sign"](theta=natural_pg(theta, eta, t)), below)
    whole = p.use(maximum_principle(pi=pi_star, v=regret(t), c=most), summed(k=t), start, left)
    p.qed(p.have(abs(gap(t)) <= most / (1 - gamma) / t, whole, last(k=t), below))
