"""What the results on the KL regulariser share: the radius D, and bounds on log(λ/q)."""

from verify.papers.reps.theory import *


@named("D", opaque=True)
def D() -> Any:
    """The radius of Lemma 5."""
    return (1 + log(S * actions / (beta * rho)) / eta) / (1 - gamma)


def dual_radius(M: MDP, eta: Number) -> Real:
    """D, on an instance."""
    return measure(D, M, eta)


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
    logs = log_tangent(x=[x / y, y / x]), log_of_product["quotient"](x=[x, y], y=[x, y])
    p.have(between(1 - y / x, log(x) - log(y), x / y - 1), logs)


@finite_mdp.lemma
def mean_of_logs() -> Stating:
    """In a state, the mean of log f is at most the logarithm of a bound on f. By Gibbs's
    inequality it is at least log ℓ, if f is at least ℓ times the policy's odds against q."""
    f, low, weight = facts.f, real("low", r"\ell"), marginal(q, s)
    ratios = [pi(i) > 0, f(i) > 0, f(i) <= 1 / beta, low * pi(i) * weight <= f(i) * q(i)]
    yield from (A2, assume(is_policy(pi), is_state(s), low > 0))
    yield assume(each := forall(i, is_pair(i), state(i) == s, ratios))
    yield between(log(low), mean := policy_mean(pi, lambda i: log(f(i))), log(1 / beta))
    p = yield proof
    p.defined(each)
    one, heavy = marginal(pi, s), p.have(weight > 0, facts.small_beta["states"], A2)
    upper = p.termwise(mean <= log(1 / beta) * one, each, log_increases(x=f(i), y=1 / beta), over=i)
    with p.each_term(mean >= (log(low) + 1) * one - weight / weight, i) as lower:
        gibbs = log_tangent(x=low / f(i)), log_of_product["quotient"](x=low, y=f(i)), each
        logs = p.have(implies(state(i) == s, log(f(i)) >= log(low) + 1 - low / f(i)), gibbs)
        odds = p.have(implies(state(i) == s, pi(i) * low / f(i) <= q(i) / weight), each, heavy)
        p.qed(logs, each, odds)
    p.qed(upper, lower, heavy, is_policy(pi))


@finite_mdp.lemma
def mean_log() -> Stating:
    """The mean of log(λ/q) in a state is bounded on both sides."""
    yield from (A2, A3, assume(is_policy(pi), positive := forall(i, is_pair(i), pi(i) > 0)))
    yield mean_log_within(pi)
    p = yield proof
    d, known = visitation(pi), (p.use(facts.visited), p.use(facts.unit_mass), positive, A2)
    p.defined(known)
    with p.show(""):
        p.use(mean_of_logs(f=lambda i: d(i) / q(i), low=rho), known, facts.small_beta["states"])
