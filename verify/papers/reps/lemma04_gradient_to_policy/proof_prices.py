"""The part of the proof of Lemma 4 which shows that J_L(λ̃, v̄) = J_P(λ^π̃)."""

from typing import Any

from verify.arithmetic import log
from verify.arithmetic.formula import Formula
from verify.logic import Derivation, Stating, assume, entries, forall, lemma, proof
from verify.logic.library.elementary import log_of_product
from verify.papers.reps.duality.statement import candidates, every_action, weak
from verify.papers.reps.lemma04_gradient_to_policy.prices import (
    guess,
    own,
    phi,
    r_bar,
    true,
    v_bar,
    z,
)
from verify.papers.reps.lemma04_gradient_to_policy.steps import eq9, eq11, eq12, net_gain
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.hypotheses import A3, DEFINED
from verify.papers.reps.model.logarithms import visited
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import (
    J_L,
    A,
    ahead,
    at_start,
    eta,
    first_pair,
    follows,
    gamma,
    gradient,
    i,
    is_pair,
    is_policy,
    is_state,
    j,
    kl,
    lam,
    marginal,
    optimum,
    over_actions,
    over_pairs,
    over_states,
    pi_eta,
    q,
    rho,
    s,
    state,
    v,
)


@lemma(KL_REPS)
def both_positive() -> Stating:
    """λ̃ and λ^π̃ have no zeros, and split each state's mass alike."""
    yield from (*DEFINED, A3)
    yield [is_policy(own), follows(guess, own), follows(true, own)]
    yield forall(i, is_pair(i), [is_state(state(i)), q(i) > 0, guess(i) > 0, true(i) > 0])
    yield forall(s, is_state(s), [marginal(guess, s) > 0, marginal(guess, s) <= 1])
    yield forall(s, is_state(s), [marginal(true, s) >= rho, phi(s) >= rho])


@proof(both_positive)
def _(p: Derivation) -> None:
    shape, policy = p.use(candidates), p.use(every_action)
    sums, splits = p.use(facts.marginals(lam=guess), shape), p.use(axioms.flow(policy=own), policy)
    positive = p.have(forall(i, is_pair(i), true(i) > 0), policy, p.use(visited(policy=own)))
    one = first_pair(s)
    with p.show(
        forall(s, is_state(s), [marginal(guess, s) > 0, marginal(guess, s) <= 1])
    ) as masses:
        p.qed(sums(i=one), shape(i=one), mdp["actions"])
    p.defined(masses)
    often = p["Assumption 3"](any_policy=own)
    p.qed(shape, policy, splits, positive, masses, often, mdp["states"], p["Assumption 2"])


def grounded(p: Derivation) -> Any:
    """What every step about v̄ needs, if only to be defined."""
    fact = p.use(both_positive)
    p.know(mdp)
    p.defined(fact, fact(s=state(i)), fact(s=state(j), i=j), mdp["sizes"])
    return fact


@proof(eq9)
def _(p: Derivation) -> None:
    grounded(p)
    linear = p.use(facts.linear_in_prices["tangent"](u=v_bar))
    near = p.have("Hölder", linear, facts.pairing(u=gradient(v), v=v_bar - v))
    p.use(axioms.attained["policy"])
    p.have("(9)", near, p.use(weak(policy=pi_eta)), optimum)


@lemma(KL_REPS)
def gain_at_prices() -> Stating:
    """It is used for λ̃, and for λ^π̃."""
    yield from (*DEFINED, A3, assume(follows(lam, own), forall(i, is_pair(i), lam(i) > 0)))
    share = log(marginal(true, s) / marginal(lam, s)) / eta - z(s)
    yield "by state", net_gain(lam) == over_states(marginal(lam, s) * share)
    yield "J_L", J_L(lam, v_bar) == (1 - gamma) * at_start(v_bar) + net_gain(lam)


@proof(gain_at_prices)
def _(p: Derivation) -> None:
    def net(i: Formula) -> Formula:
        return A(v_bar, i) - (log(lam(i) / q(i)) - 1) / eta

    shape, splits, positive = grounded(p), *p.hypotheses[-2:]
    mass, ratio = marginal(lam, s), marginal(true, s) / marginal(lam, s)
    sums = p.use(facts.marginals["pairs"], positive)
    masses = p.have(
        forall(s, is_state(s), mass > 0),
        *(x(i=first_pair(s)) for x in (sums, positive)),
        mdp["actions"],
    )
    p.defined(masses, positive)
    share, mean = log(ratio) / eta - z(s), over_actions(s, lambda i: own(i) * net(i))
    bellman = p.use(axioms.bellman(policy=own, rewards=entries(i, r_bar(i))), shape)
    with p.show(forall(s, is_state(s), mean == share)) as means:
        with p.show(
            forall(
                i, is_pair(i), state(i) == s, log(true(i) / q(i)) == log(ratio) + log(lam(i) / q(i))
            )
        ) as logs:
            signs = p.have([ratio > 0, lam(i) / q(i) > 0], shape, masses, positive)
            scaled = p.have(true(i) / q(i) == ratio * (lam(i) / q(i)), shape, splits, masses)
            p.qed(signs, scaled, log_of_product["product"](x=ratio, y=lam(i) / q(i)))
        backup = over_actions(s, lambda i: own(i) * (r_bar(i) + gamma * ahead(v_bar, i)))
        split = mean == backup + (share - v_bar(s)) * marginal(own, s)
        p.qed(p.termwise(split, logs, A(v_bar, i), over=i), bellman, shape)
    each = p.termwise(over_states(mass * mean) == over_states(mass * share), means)
    p.have("by state", each, p.use(facts.averaged(policy=own, f=net)))
    entropy = over_pairs(lam(i) * (log(lam(i) / q(i)) - 1))
    penalty = p.termwise(entropy == kl(lam, q) - over_pairs(lam), positive)
    gain = p.termwise(net_gain(lam) == over_pairs(lam(i) * A(v_bar, i)) - entropy / eta)
    p.have("J_L", penalty, gain, p.use(axioms.regulariser, positive), J_L(lam, v_bar))


@proof(eq11)
def _(p: Derivation) -> None:
    gain = p.use(gain_at_prices["by state"](lam=guess), grounded(p))
    share = log(phi(s)) / eta
    p.qed(
        gain,
        p.termwise(
            over_states(marginal(guess, s) * (share - z(s)))
            == over_states(marginal(guess, s) * (share - 1 * z(s)))
        ),
    )


@proof(eq12)
def _(p: Derivation) -> None:
    shape, mass = grounded(p), marginal(true, s)
    gain = p.use(gain_at_prices(lam=true), shape)
    shares = over_states(mass * (log(mass / mass) / eta - z(s)))
    cancel = p.termwise(
        shares == -over_states(mass * z(s)), shape, log_of_product["quotient"](x=mass, y=mass)
    )
    balance = p.use(axioms.flow["balance"](policy=own), shape)
    p.qed(gain, cancel, balance, facts.lagrangian["balanced"](lam=true, v=v_bar))
