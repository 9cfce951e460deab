"""Bounds on log(λ/q) for the visitation λ of a policy, which Lemmas 4 and 5 share."""

from collections.abc import Callable
from typing import Any

from verify.arithmetic import log
from verify.arithmetic.formula import Formula
from verify.logic import Derivation, Stating, assume, between, forall, iff, lemma, proof, real
from verify.logic.library.elementary import log_increases, log_of_product, log_tangent
from verify.logic.library.sums import at_least_a_term
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import PAIRS
from verify.papers.reps.model.hypotheses import A2, A3, DEFINED, REGULAR
from verify.papers.reps.model.settings import ANY_MDP, KL_REPS
from verify.papers.reps.model.symbols import (
    F,
    beta,
    eta,
    i,
    is_pair,
    is_policy,
    is_state,
    kl,
    lam,
    marginal,
    over_actions,
    over_pairs,
    pi,
    q,
    r,
    rho,
    s,
    state,
    visitation,
    w,
)

x, y = real("x"), real("y")


def log_ratio(pi: Any, i: Any) -> Formula:
    return log(visitation(pi)(i) / q(i))


def net_reward(pi: Any, i: Any) -> Formula:
    """The reward less the marginal penalty, which is the slope of J_P."""
    return r(i) - log_ratio(pi, i) / eta


def mean(pi: Any, term: Callable[[Any, Any], Formula], s: Any = s) -> Formula:
    """The average of ``term(pi, i)`` over the actions of a state."""
    return over_actions(s, lambda i: pi(i) * term(pi, i))


def mean_log_within(pi: Any, factor: Any = 1) -> Any:
    return between(log(rho), mean(pi, log_ratio), factor * log(1 / beta))


@lemma
def entropy_tangent() -> Stating:
    yield assume(x > 0, y > 0)
    yield between(x - y, x * (log(x) - log(y)), x - y + (x - y) ** 2 / y)


@proof(entropy_tangent)
def _(p: Derivation) -> None:
    lower = p.have(log(y) - log(x) <= y / x - 1, log_tangent(x=y / x), log_of_product(x=y, y=x))
    upper = p.have(log(x) - log(y) <= x / y - 1, log_tangent(x=x / y), log_of_product)
    p.qed(lower, upper)


@lemma(ANY_MDP)
def largest_log() -> Stating:
    yield from (A2, assume(is_policy(pi)))
    yield forall(i, is_pair(i), visitation(pi)(i) > 0, log_ratio(pi, i) <= log(1 / beta))


@proof(largest_log)
def _(p: Derivation) -> None:
    d, mass = visitation(pi), p.use(facts.unit_mass)
    p.defined(p["Assumption 2"])
    with p.show(""):
        small = p.use(at_least_a_term(f=d, k=i, **PAIRS), mass)
        ratio = p.have([d(i) / q(i) > 0, d(i) / q(i) <= 1 / beta], small, mass, p["Assumption 2"])
        p.qed(ratio, log_increases(x=d(i) / q(i), y=1 / beta))


@lemma(ANY_MDP)
def visited() -> Stating:
    yield from (A3, assume(is_policy(pi)))
    yield forall(i, is_pair(i), visitation(pi)(i) >= rho * pi(i))
    yield forall(i, is_pair(i), iff(visitation(pi)(i) > 0, pi(i) > 0))


@proof(visited)
def _(p: Derivation) -> None:
    often = p["Assumption 3"](any_policy=pi, s=state(i))
    p.qed(p.use(axioms.flow["actions"]), often, mdp["states"], p.hypotheses[1])


@lemma(ANY_MDP)
def mean_log() -> Stating:
    yield from (A2, A3, assume(is_policy(pi), forall(i, is_pair(i), pi(i) > 0)))
    yield forall(s, is_state(s), mean_log_within(pi))


@proof(mean_log)
def _(p: Derivation) -> None:
    d, often, positive = visitation(pi), p.use(visited), p.hypotheses[-1]
    largest, weighed = p.use(largest_log), p.use(facts.weighed)
    p.defined(often, positive, p["Assumption 2"])
    with p.show(""):
        average, one = mean(pi, log_ratio), marginal(pi, s)
        upper = p.termwise(average <= log(1 / beta) * one, largest, often, positive, over=i)
        with p.each_term(average >= (log(rho) + 1) * one - marginal(q, s), i) as lower:
            signs = p.have([pi(i) > 0, q(i) > 0, d(i) > 0], often, positive, p["Assumption 2"])
            quotient = log_of_product["quotient"](x=d(i), y=q(i))
            product = log_of_product["product"](x=rho, y=pi(i))
            least = log(rho) + log(pi(i)) - log(q(i))
            rising = log_increases(x=rho * pi(i), y=d(i))
            logs = p.have(log_ratio(pi, i) >= least, signs, often, quotient, product, rising)
            p.qed(signs, logs, entropy_tangent(x=pi(i), y=q(i)))
        p.qed(upper, lower, weighed, p.hypotheses[2])


@lemma(ANY_MDP)
def mean_net_reward() -> Stating:
    yield from (*REGULAR, assume(is_policy(pi), forall(i, is_pair(i), visitation(pi)(i) > 0)))
    yield assume(forall(s, is_state(s), mean_log_within(pi)))
    yield forall(s, is_state(s), abs(mean(pi, net_reward)) <= 1 + log(1 / (beta * rho)) / eta)


@proof(mean_net_reward)
def _(p: Derivation) -> None:
    small = p.use(facts.small_beta), p.use(facts.small_rho)
    ranges = [beta > 0, p.have(beta <= 1, small), rho > 0, p.have(rho <= 1, small)]
    both = log(1 / (beta * rho))
    logs = p.calculus([log(1 / beta) <= both, -log(rho) <= both], ranges)
    p.defined(p["Assumption 2"], p.hypotheses[-2])
    with p.show(""):
        earned = over_actions(s, lambda i: pi(i) * r(i))
        paid = p.use(facts.mean_bound(f=r, bound=1), p["Assumption 1"])
        split = p.termwise(mean(pi, net_reward) == earned - mean(pi, log_ratio) / eta)
        p.qed(paid, split, logs, p.hypotheses[-1])


@lemma(KL_REPS)
def bregman() -> Stating:
    """F lies above its tangent at λ, by an amount of the second order."""
    yield from (*DEFINED, assume(forall(i, is_pair(i), [lam(i) > 0, w(i) > 0])))
    above = F(w) - F(lam) - over_pairs(log(lam(i) / q(i)) / eta * (w(i) - lam(i)))
    yield between(0, above, over_pairs((w(i) - lam(i)) ** 2 / lam(i)) / eta)


@proof(bregman)
def _(p: Derivation) -> None:
    def entropy(x: Any) -> Formula:
        return over_pairs(x(i) * (log(x(i) / q(i)) - 1))

    def penalty(x: Any) -> Any:
        split = p.termwise(entropy(x) == kl(x, q) - over_pairs(x), positive)
        return p.have(F(x) == entropy(x) / eta, split, p.use(axioms.regulariser(lam=x), positive))

    positive = p.hypotheses[-1]
    p.defined(positive, p["Assumption 2"])
    gap = over_pairs(w(i) * (log(w(i)) - log(lam(i))) - w(i) + lam(i))
    tangent = over_pairs(log(lam(i) / q(i)) / eta * (w(i) - lam(i)))
    rise = over_pairs(w(i) * (log(w(i) / q(i)) - 1) - lam(i) * (log(lam(i) / q(i)) - 1))
    logs = log_of_product["quotient"](x=[lam(i), w(i)], y=q(i)), positive, p["Assumption 2"]
    sums = (
        p.termwise(rise == entropy(w) - entropy(lam)),
        p.termwise(gap == rise - eta * tangent, logs),
    )
    above = p.have(F(w) - F(lam) - tangent == gap / eta, sums, penalty(w), penalty(lam))
    pointwise = entropy_tangent(x=w(i), y=lam(i)), positive
    square = over_pairs((w(i) - lam(i)) ** 2 / lam(i))
    p.qed(above, p.termwise(gap >= 0, pointwise), p.termwise(gap <= square, pointwise))
