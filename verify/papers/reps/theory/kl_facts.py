"""What the results on the KL regulariser share: the radius D, and bounds on log(λ/q)."""

from verify.papers.reps.theory import *


@named("D", opaque=True)
def D() -> Any:
    """The radius of Lemma 5."""
    return (1 + log(S * actions / (beta * rho)) / eta) / (1 - gamma)


@finite_mdp.lemma
def sizes() -> Stating:
    """β and ρ are at most 1, and so the radius is positive."""
    yield from (ETA, A2, A3)
    yield (small := [beta <= 1, rho <= 1, (odds := S * actions / (beta * rho)) >= 1])
    yield D > 0
    p = yield proof
    p.know(large := p.have(small, p.use(facts.small_beta), p.use(facts.small_rho)))
    p.have(D > 0, D, large, log_increases(x=1, y=odds))


def log_ratio(lam: Any) -> Any:
    """The table log(λ/q)."""
    return entries(i, log(lam(i) / q(i)))


def kl_cost(lam: Any) -> Any:
    """F is the mean of this table under λ."""
    return (log_ratio(lam) - 1) / eta


def net_reward(pi: Any) -> Any:
    """The reward less the marginal penalty, which is the slope of J_P."""
    return entries(i, r(i) - log_ratio(visitation(pi))(i) / eta)


def mean_log_within(pi: Any, factor: Any = 1) -> Proposition:
    mean = policy_mean(pi, log_ratio(visitation(pi)))
    return forall(s, is_state(s), between(log(rho), mean, factor * log(1 / beta)))


@kl_dual.lemma
def penalty() -> Stating:
    """The regulariser of a table with no zeros."""
    yield assume(positive := forall(i, is_pair(i), lam(i) > 0))
    yield F(lam) == (mean := over_pairs(lam(i) * kl_cost(lam)(i)))
    p = yield proof
    split = p.termwise(mean == (kl(lam, q) - over_pairs(lam)) / eta, positive)
    p.qed(split, p.use(model.regulariser, positive))


@lemma
def entropy_tangent() -> Stating:
    """Bounds on one term of a relative entropy."""
    x, y = map(real, "xy")
    yield assume(x > 0, y > 0)
    yield between(x - y, x * (log(x) - log(y)), x - y + (x - y) ** 2 / y)
    p = yield proof
    lower = p.have(log(y) - log(x) <= y / x - 1, log_tangent(x=y / x), log_of_product(x=y, y=x))
    upper = p.have(log(x) - log(y) <= x / y - 1, log_tangent(x=x / y), log_of_product)
    p.qed(lower, upper)


@finite_mdp.lemma
def largest_log() -> Stating:
    """No logarithm of a visitation over q exceeds log(1/β)."""
    yield from (A2, assume(is_policy(pi)))
    d = visitation(pi)
    yield forall(i, is_pair(i), d(i) > 0, log_ratio(d)(i) <= log(1 / beta))
    p = yield proof
    p.defined(A2)
    small = p.use(facts.marginals["whole"](lam=d), mass := p.use(facts.unit_mass))
    with p.show(""):
        ratio = p.have([d(i) / q(i) > 0, d(i) / q(i) <= 1 / beta], small, mass, A2)
        p.qed(ratio, log_increases(x=d(i) / q(i), y=1 / beta))


@finite_mdp.lemma
def mean_log() -> Stating:
    """The mean of that logarithm in a state is bounded on both sides."""
    yield from (A2, A3, assume(is_policy(pi), positive := forall(i, is_pair(i), pi(i) > 0)))
    yield mean_log_within(pi)
    p = yield proof
    d, often, largest = visitation(pi), p.use(facts.visited), p.use(largest_log)
    p.defined(often, positive, A2)
    with p.show(""):
        average, one = policy_mean(pi, log_ratio(d)), marginal(pi, s)
        upper = p.termwise(average <= log(1 / beta) * one, largest, often, positive, over=i)
        with p.each_term(average >= (log(rho) + 1) * one - marginal(q, s), i) as lower:
            signs = p.have([pi(i) > 0, q(i) > 0, d(i) > 0], often, positive, A2)
            split = log_of_product(x=d(i), y=q(i)), log_of_product(x=rho, y=pi(i))
            least, rising = log(rho) + log(pi(i)) - log(q(i)), log_increases(x=rho * pi(i), y=d(i))
            logs = p.have(log_ratio(d)(i) >= least, signs, often, split, rising)
            p.qed(signs, logs, entropy_tangent(x=pi(i), y=q(i)))
        p.qed(upper, lower, p.use(facts.weighed), is_policy(pi))


@finite_mdp.lemma
def mean_net_reward() -> Stating:
    """Then so is the mean of the reward less the marginal penalty."""
    yield from (*REGULAR, assume(is_policy(pi)), assume("logs", mean_log_within(pi)))
    yield assume("positive", forall(i, is_pair(i), visitation(pi)(i) > 0))
    mean, both = policy_mean(pi, net_reward(pi)), log(1 / (beta * rho))
    yield forall(s, is_state(s), abs(mean) <= 1 + both / eta)
    p = yield proof
    small = p.have([beta <= 1, rho <= 1], p.use(sizes))
    logs = p.calculus([log(1 / beta) <= both, -log(rho) <= both], beta > 0, rho > 0, small)
    paid = p.use(facts.mean_bound(f=r, bound=1), A1)
    p.defined(A2, p["positive"])
    with p.show(""):
        parts = policy_mean(pi, r) - policy_mean(pi, log_ratio(visitation(pi))) / eta
        p.qed(paid, p.termwise(mean == parts), logs, p["logs"])
