"""Natural policy gradient improves at every step, and converges at the rate 1/T."""

from verify.logic import *
from verify.logic.library.elementary import exp_increases, exp_of_sum, exp_sign
from verify.logic.library.sums import at_least_a_term, sum_of_constant
from verify.logic.vectors import norm
from verify.theories.mdp.definitions import *
from verify.theories.mdp.gradients import moved, softmax_is, with_gradients
from verify.theories.mdp.model import *
from verify.theories.mdp.operators import marginal_at_least, maximum_principle, one_step
from verify.theories.mdp.optimality import (
    bellman_optimality,
    best_action_is_best,
    greedy_attains,
    greedy_takes_best,
    optimal,
    policy_monotone,
)
from verify.theories.mdp.values import mean_advantage, own_means, value_at_least

n, k = real("n"), integer("k")


@lemma
def _tangent() -> Stating:
    u, z, U, Z = map(real, "uzUZ")
    yield assume(U > 0, Z > 0)
    yield exp(z) / Z >= exp(u) / U * (1 + z - u - log(Z) + log(U))
    p = yield proof
    here, there = (
        p.calculus(exp(u - log(U)) == exp(u) / U, U > 0),
        p.calculus(exp(z - log(Z)) == exp(z) / Z, Z > 0),
    )
    line = (
        exp_sign(x=z - log(Z) - (u - log(U))),
        exp_of_sum(x=u - log(U), y=z - log(Z) - (u - log(U))),
    )
    p.qed(
        here,
        there,
        p.have(exp(z - log(Z)) >= exp(u - log(U)) * (1 + z - u - log(Z) + log(U)), line),
    )


def _level(theta: Vector) -> Vector:
    return STATES.entries(lambda s: log(partition(theta, s)))


@with_gradients.lemma
def log_partition_convex() -> Stating:
    """The logarithm of the partition function lies above its tangents, whose slope is softmax."""
    yield _level(moved) - _level(theta) >= mean(softmax(theta), moved - theta)
    p = yield proof
    with p.show(""):
        now, rise = softmax(theta), (_level(moved) - _level(theta))(s)
        ends = {"U": partition(theta, s), "Z": partition(moved, s)}
        line = (1 - rise) * marginal(now)(s) + mean(now, moved - theta)(s)
        above = _tangent(u=theta(s, a), z=moved(s, a), **ends)
        p.termwise(
            marginal(softmax(moved))(s) >= line, above, softmax_is["share"](theta=[theta, moved])
        )


@with_gradients.lemma
def log_partition_monotone() -> Stating:
    """The logarithm of the partition function keeps order, and passes a constant through."""
    yield assume("order", theta <= moved + c)
    yield _level(theta) <= _level(moved) + c
    p = yield proof
    with p.show(""):
        now = softmax(theta)
        most = p.termwise(mean(now, moved - theta)(s) >= -c * marginal(now)(s), p["order"])
        p.qed(most, log_partition_convex)


@with_gradients.lemma
def log_partition_range() -> Stating:
    """It is at least each parameter of its state, and within log n of a bound on n of them."""
    yield assume(is_action(s, a), actions(s) <= n)
    yield assume("bound", forall(k, is_action(s, k), theta(s, k) <= c))
    yield between(theta(s, a), log(partition(theta, s)), c + log(n))
    p = yield proof
    Z, weights = partition(theta, s), over_actions(s, lambda a: exp(theta(s, a)))
    one = at_least_a_term(f=lambda a: exp(theta(s, a)), k=a, low=0, high=actions(s) - 1)
    p.know(p.have(n >= 1, p.hypotheses))
    least = p.have(exp(theta(s, a)) <= Z, p.use(one), Z)
    with p.each_term(weights <= over_actions(s, lambda a: exp(c)), k):
        p.qed(p["bound"], exp_increases(x=theta(s, k), y=c))
    most = p.have(Z <= n * exp(c), Z, sum_of_constant(c=exp(c), low=0, high=actions(s) - 1))
    p.calculus(theta(s, a) <= log(Z), least)
    p.calculus(log(Z) <= c + log(n), most, Z > 0, n >= 1)


_STEP = assume("step", moved == theta + eta / (1 - gamma) * A(softmax(theta)))


@with_gradients.lemma
def _natural_step() -> Stating:
    """A step gains at least what it adds to the logarithm of the partition function."""
    now, new, size = softmax(theta), softmax(moved), eta / (1 - gamma)
    rise = _level(moved) - _level(theta)
    yield from (assume(eta > 0), _STEP)
    yield "improves", V(new) >= V(now)
    yield "gains", rise <= size * (V(new) - V(now))
    p = yield proof
    p.know(p.have(size > 0))
    with p.show([rise >= 0]) as rises:
        moves = p.termwise(mean(now, moved - theta)(s) == size * mean(now, A(now))(s), p["step"])
        p.qed(log_partition_convex, moves, own_means["A"](pi=now))
    with p.show(rise <= size * mean(new, A(now))) as below:
        moves = p.termwise(mean(new, theta - moved)(s) == -size * mean(new, A(now))(s), p["step"])
        p.qed(log_partition_convex(theta=moved, moved=theta), moves)
    backed = mean_advantage(pi=now, other=new)
    gain = p.have(mean(new, A(now)) >= 0, rises, below)
    better = p.use(value_at_least(pi=new, rewards=r, v=V(now), c=0), gain, backed)
    p.have("improves", better)
    more = p.use(policy_monotone(pi=new, v=V(now), w=V(new), c=0), better)
    most = p.have(mean(new, A(now)) <= V(new) - V(now), more, backed, own_means["Q"](pi=new))
    p.have("gains", below, most)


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
    run = {"theta": natural_pg(theta, eta, t), "moved": natural_pg(theta, eta, t + 1)}
    p.use(_natural_step["improves"](**run), natural_pg_step)


def _surprise(theta: Vector) -> Vector:
    """The cross-entropy from π* to a softmax policy."""
    return _level(theta) - mean(pi_star, theta)


@with_gradients.lemma
def _surprise_range() -> Stating:
    yield "sign", _surprise(theta) >= 0
    yield "start", implies(n > 0, softmax(theta) >= 1 / n, _surprise(theta) <= log(n))
    p = yield proof
    best = best_action(V_star, s)
    taken = p.have(forall(s, is_action(s, best)), best_action_is_best["attained"](v=V_star))
    with p.show(forall(s, exp(-_surprise(theta)(s)) == softmax(theta)(s, best))) as chance:
        Z, u = partition(theta, s), mean(pi_star, theta)(s)
        quotient = p.calculus(exp(u - log(Z)) == exp(u) / Z, Z > 0)
        p.qed(quotient, taken, greedy_takes_best(v=V_star, x=theta), softmax_is["share"](a=best))
    with p.show("sign"):
        one = p.use(marginal_at_least["pairs"](lam=softmax(theta)))
        small = p.have(
            softmax(theta)(s, best) <= 1, one(i=pair(s, best)), taken, p["pairs"](a=best)
        )
        p.qed(chance, small, exp_sign(x=-_surprise(theta)(s)))
    with p.show("start") as start:
        large = p.have(
            exp(-_surprise(theta)(s)) >= 1 / n,
            chance,
            taken,
            start.supposed(i=pair(s, best)),
            p["pairs"](a=best),
        )
        p.qed(
            large,
            p.calculus(exp(-log(n)) == 1 / n, n > 0),
            exp_increases(x=-log(n), y=-_surprise(theta)(s)),
        )


@with_gradients.lemma
def _natural_regret() -> Stating:
    """The gap, less γ times its next mean under π*, is paid for by two terms that telescope."""
    now, new, size = softmax(theta), softmax(moved), eta / (1 - gamma)
    gap = V_star - V(now)
    paid = (_surprise(theta) - _surprise(moved)) / size + V(new) - V(now)
    yield from (assume(eta > 0), _STEP)
    yield gap <= gamma * after(pi_star, gap) + paid
    p = yield proof
    gains = p.use(_natural_step["gains"], p["step"])
    p.know(p.have(size > 0))
    with p.show(""):
        best = mean(pi_star, A(now))(s)
        split = p.termwise(
            after(pi_star, gap)(s) == (after(pi_star, V_star) - after(pi_star, V(now)))(s)
        )
        steps = (
            one_step(pi=pi_star, x=r, v=[V_star, V(now)]),
            greedy_attains(v=V_star),
            bellman_optimality,
        )
        moves = (mean(pi_star, moved) - mean(pi_star, theta))(s)
        p.calc(
            gap(s) - gamma * after(pi_star, gap)(s),
            (prev == best, split, steps, mean_advantage(pi=now, other=pi_star)),
            (prev == moves / size, p.termwise(moves == size * best, p["step"])),
            (prev <= paid(s), gains),
        )


@with_gradients.lemma
def natural_pg_rate() -> Stating:
    """From a policy that gives each action a chance of 1/n, natural PG converges as 1/t in ℓ∞."""
    first = norm(V_star - V(softmax(theta)), "inf")
    yield assume(eta > 0, t >= 1, n > 0)
    yield assume("start", softmax(theta) >= 1 / n)
    yield norm(V_star - V(_policy(t)), "inf") <= (log(n) / eta + first / (1 - gamma)) / t
    p = yield proof
    size = eta / (1 - gamma)
    p.know(p.have(size > 0))

    def gap(k: Term) -> Vector:
        return V_star - V(_policy(k))

    def regret(k: Formula) -> Vector:
        return STATES.entries(lambda s: total(integer("j"), 0, k - 1, lambda j: gap(j)(s)))

    def store(k: Term) -> Vector:
        return _surprise(natural_pg(theta, eta, k)) / size + gap(k)

    with p.induction(forall(k, k >= 0, k * gap(k) <= regret(k))) as last:
        p.qed(last.hypothesis, natural_pg_improves(t=k), regret(k + 1)(s))
    paid = forall(k, k >= 0, regret(k) <= gamma * after(pi_star, regret(k)) + store(0) - store(k))
    nothing = STATES.entries(lambda s: total(integer("j"), 0, -1, lambda j: gap(j)(s)))
    with p.show(after(pi_star, nothing) == 0) as none:
        p.termwise(after(pi_star, nothing)(s) == 0, nothing(s2), over=s2)
    with p.induction(paid, none, nothing(s)) as summed:
        run = {"theta": natural_pg(theta, eta, k), "moved": natural_pg(theta, eta, k + 1)}
        step = p.use(_natural_regret(**run), natural_pg_step(t=k))
        longer = after(pi_star, regret(k)) + after(pi_star, gap(k))
        split = p.termwise(
            after(pi_star, regret(k + 1))(s) == longer(s), regret(k + 1)(s2), over=s2
        )
        p.qed(summed.hypothesis, step, split, regret(k + 1)(s))
    most = log(n) / size + first
    with p.show(store(0) <= most) as start:
        p.qed(natural_pg(theta, eta, 0), p.use(_surprise_range["start"]), p["start"])
    left = p.have(
        store(t) >= 0,
        _surprise_range["sign"](theta=natural_pg(theta, eta, t)),
        optimal(pi=_policy(t)),
    )
    whole = p.use(maximum_principle(pi=pi_star, v=regret(t), c=most), summed(k=t), start, left)
    bound = p.have(gap(t) <= most / (1 - gamma) / t, whole, last(k=t))
    p.qed(bound, optimal(pi=_policy(t)))
