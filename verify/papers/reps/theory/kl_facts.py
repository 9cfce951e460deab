"""What the results on the KL regulariser share: the radius D, and bounds on log(λ/q)."""

from collections.abc import Callable

from . import facts, model
from .facts import PAIRS
from .objectives import *
from .standing import KL_REPS, finite_mdp, mdp


@define("D", opaque=True)
def _radius() -> Any:
    """The radius of Lemma 5."""
    return (1 + log(S * actions / (beta * rho)) / eta) / (1 - gamma)


D = _radius()

x, y = real("x"), real("y")


def log_ratio(pi: Any, i: Any) -> Formula:
    return log(visitation(pi)(i) / q(i))


def kl_net_reward(pi: Any, i: Any) -> Formula:
    """The reward less the marginal penalty, which is the slope of J_P."""
    return r(i) - log_ratio(pi, i) / eta


def policy_mean(pi: Any, term: Callable[[Any, Any], Formula], s: Any = s) -> Formula:
    """The average of ``term(pi, i)`` over the actions of a state."""
    return over_actions(s, lambda i: pi(i) * term(pi, i))


def mean_log_within(pi: Any, factor: Any = 1) -> Any:
    return between(log(rho), policy_mean(pi, log_ratio), factor * log(1 / beta))


@lemma
def entropy_tangent() -> Stating:
    """Bounds on one term of a relative entropy."""
    yield assume(x > 0, y > 0)
    yield between(x - y, x * (log(x) - log(y)), x - y + (x - y) ** 2 / y)
    p = yield proof
    lower = p.have(log(y) - log(x) <= y / x - 1, log_tangent(x=y / x), log_of_product(x=y, y=x))
    upper = p.have(log(x) - log(y) <= x / y - 1, log_tangent(x=x / y), log_of_product)
    p.qed(lower, upper)


@finite_mdp.lemma
def largest_log() -> Stating:
    """No logarithm exceeds log(1/β)."""
    yield from (A2, assume(is_policy(pi)))
    yield forall(i, is_pair(i), visitation(pi)(i) > 0, log_ratio(pi, i) <= log(1 / beta))
    p = yield proof
    d, mass = visitation(pi), p.use(facts.unit_mass)
    p.defined(A2)
    with p.show(""):
        small = p.use(at_least_a_term(f=d, k=i, **PAIRS), mass)
        ratio = p.have([d(i) / q(i) > 0, d(i) / q(i) <= 1 / beta], small, mass, A2)
        p.qed(ratio, log_increases(x=d(i) / q(i), y=1 / beta))


@finite_mdp.lemma
def visited() -> Stating:
    """A pair is visited if its action is taken."""
    yield from (A3, assume(is_policy(pi)))
    yield forall(i, is_pair(i), visitation(pi)(i) >= rho * pi(i))
    yield forall(i, is_pair(i), iff(visitation(pi)(i) > 0, pi(i) > 0))
    p = yield proof
    often = p["Assumption 3"](any_policy=pi, s=state(i))
    p.qed(p.use(model.flow["actions"]), often, mdp["states"], is_policy(pi))


@finite_mdp.lemma
def mean_log() -> Stating:
    """The mean logarithm in a state is bounded on both sides."""
    yield from (A2, A3, assume(is_policy(pi), forall(i, is_pair(i), pi(i) > 0)))
    yield forall(s, is_state(s), mean_log_within(pi))
    p = yield proof
    d, often, positive = visitation(pi), p.use(visited), forall(i, is_pair(i), pi(i) > 0)
    largest, weighed = p.use(largest_log), p.use(facts.weighed)
    p.defined(often, positive, A2)
    with p.show(""):
        average, one = policy_mean(pi, log_ratio), marginal(pi, s)
        upper = p.termwise(average <= log(1 / beta) * one, largest, often, positive, over=i)
        with p.each_term(average >= (log(rho) + 1) * one - marginal(q, s), i) as lower:
            signs = p.have([pi(i) > 0, q(i) > 0, d(i) > 0], often, positive, A2)
            quotient = log_of_product["quotient"](x=d(i), y=q(i))
            product = log_of_product["product"](x=rho, y=pi(i))
            least = log(rho) + log(pi(i)) - log(q(i))
            rising = log_increases(x=rho * pi(i), y=d(i))
            logs = p.have(log_ratio(pi, i) >= least, signs, often, quotient, product, rising)
            p.qed(signs, logs, entropy_tangent(x=pi(i), y=q(i)))
        p.qed(upper, lower, weighed, is_policy(pi))


@finite_mdp.lemma
def mean_net_reward() -> Stating:
    """So is the mean of the reward less the marginal penalty."""
    yield from (*REGULAR, assume(is_policy(pi)))
    yield assume("positive", forall(i, is_pair(i), visitation(pi)(i) > 0))
    yield assume("logs", forall(s, is_state(s), mean_log_within(pi)))
    yield forall(
        s, is_state(s), abs(policy_mean(pi, kl_net_reward)) <= 1 + log(1 / (beta * rho)) / eta
    )
    p = yield proof
    small = p.use(facts.small_beta), p.use(facts.small_rho)
    ranges = [beta > 0, p.have(beta <= 1, small), rho > 0, p.have(rho <= 1, small)]
    both = log(1 / (beta * rho))
    logs = p.calculus([log(1 / beta) <= both, -log(rho) <= both], ranges)
    p.defined(A2, p["positive"])
    with p.show(""):
        earned = over_actions(s, lambda i: pi(i) * r(i))
        paid = p.use(facts.mean_bound(f=r, bound=1), A1)
        split = p.termwise(
            policy_mean(pi, kl_net_reward) == earned - policy_mean(pi, log_ratio) / eta
        )
        p.qed(paid, split, logs, p["logs"])


@KL_REPS.lemma
def bregman() -> Stating:
    """F lies above its tangent at λ, by an amount of the second order."""
    positive = forall(i, is_pair(i), [lam(i) > 0, w(i) > 0])
    yield from (*DEFINED, assume(positive))
    above = F(w) - F(lam) - over_pairs(log(lam(i) / q(i)) / eta * (w(i) - lam(i)))
    yield between(0, above, over_pairs((w(i) - lam(i)) ** 2 / lam(i)) / eta)
    p = yield proof

    def entropy(x: Any) -> Formula:
        return over_pairs(x(i) * (log(x(i) / q(i)) - 1))

    def penalty(x: Any) -> Any:
        split = p.termwise(entropy(x) == kl(x, q) - over_pairs(x), positive)
        return p.have(F(x) == entropy(x) / eta, split, p.use(model.regulariser(lam=x), positive))

    p.defined(positive, A2)
    gap = over_pairs(w(i) * (log(w(i)) - log(lam(i))) - w(i) + lam(i))
    tangent = over_pairs(log(lam(i) / q(i)) / eta * (w(i) - lam(i)))
    rise = over_pairs(w(i) * (log(w(i) / q(i)) - 1) - lam(i) * (log(lam(i) / q(i)) - 1))
    logs = log_of_product["quotient"](x=[lam(i), w(i)], y=q(i)), positive, A2
    sums = (
        p.termwise(rise == entropy(w) - entropy(lam)),
        p.termwise(gap == rise - eta * tangent, logs),
    )
    above = p.have(F(w) - F(lam) - tangent == gap / eta, sums, penalty(w), penalty(lam))
    pointwise = entropy_tangent(x=w(i), y=lam(i)), positive
    square = over_pairs((w(i) - lam(i)) ** 2 / lam(i))
    p.qed(above, p.termwise(gap >= 0, pointwise), p.termwise(gap <= square, pointwise))
