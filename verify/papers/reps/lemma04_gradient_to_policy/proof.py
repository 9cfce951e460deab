"""The proof of Lemma 4. J_P is concave, and that spares it the paper's z."""

from verify.arithmetic import log
from verify.arithmetic.formula import Formula
from verify.logic import Derivation, Stating, assume, between, forall, lemma, proof
from verify.papers.reps.duality.statement import candidates, weak
from verify.papers.reps.lemma04_gradient_to_policy.statement import c, epsilon, lemma4
from verify.papers.reps.lemma04_gradient_to_policy.steps_bounds import step1, step2_repaired
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.hypotheses import DEFINED
from verify.papers.reps.model.logarithms import (
    bregman,
    mean,
    mean_log,
    mean_net_reward,
    net_reward,
    visited,
)
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import (
    J_D,
    J_P,
    beta,
    candidate,
    eta,
    follows,
    gamma,
    gradient,
    i,
    induced,
    is_pair,
    is_policy,
    l1,
    lam,
    marginal,
    optimum,
    over_pairs,
    over_states,
    pi_eta,
    q,
    r,
    reward,
    rho,
    s,
    sup,
    v,
    visitation,
    w,
)


@proof(step1)
def _(p: Derivation) -> None:
    p.qed(p.use(facts.small_beta), p.use(facts.small_rho))


@lemma(KL_REPS)
def every_action() -> Stating:
    """The policy of a dual point takes every action."""
    yield from DEFINED
    yield "policy", [is_policy(induced(v)), follows(candidate(v), induced(v))]
    yield "positive", forall(i, is_pair(i), induced(v)(i) > 0)


@proof(every_action)
def _(p: Derivation) -> None:
    shape = p.use(candidates)
    own = p.use(facts.own_policy(lam=candidate(v)), shape)
    p.have("positive", own, shape)


@proof(step2_repaired)
def _(p: Derivation) -> None:
    own = p.use(every_action)
    p.defined(own, p.use(visited(policy=induced(v))), p["Assumption 2"])
    p.use(mean_log(policy=induced(v)), own)


@lemma(KL_REPS)
def concave() -> Stating:
    """J_P lies below its tangent at λ."""
    yield from (*DEFINED, assume(forall(i, is_pair(i), [lam(i) > 0, w(i) > 0])))
    slope = r(i) - log(lam(i) / q(i)) / eta
    yield J_P(w) - J_P(lam) <= over_pairs(w(i) * slope) - over_pairs(lam(i) * slope)


@proof(concave)
def _(p: Derivation) -> None:
    positive, slope = p.hypotheses[-1], r(i) - log(lam(i) / q(i)) / eta
    p.defined(positive, p["Assumption 2"])
    tangent = over_pairs(log(lam(i) / q(i)) / eta * (w(i) - lam(i)))
    rise = over_pairs((w(i) - lam(i)) * slope)
    sums = [
        p.termwise(rise == over_pairs(w(i) * slope) - over_pairs(lam(i) * slope)),
        p.termwise(rise + tangent == over_pairs((w(i) - lam(i)) * r(i))),
        p.termwise(over_pairs((w(i) - lam(i)) * r(i)) == reward(w) - reward(lam)),
    ]
    p.qed(sums, p.use(bregman), J_P(w), J_P(lam))


@proof(lemma4)
def _(p: Derivation) -> None:
    p.know(mdp)
    own, guess = induced(v), candidate(v)
    true, bound = visitation(own), 1 + log(1 / (beta * rho)) / eta

    def g(s: Formula) -> Formula:
        return mean(own, net_reward, s)

    policy, splits = p.use(every_action), p.use(axioms.flow["actions"](policy=own))
    positive = p.have(forall(i, is_pair(i), true(i) > 0), policy, p.use(visited(policy=own)))
    tangent = p.use(concave(lam=true, w=guess), positive, p.use(candidates["positive"]))
    means = [
        p.use(facts.averaged(lam=x, policy=own, f=lambda i: net_reward(own, i)), policy, splits)
        for x in (guess, true)
    ]
    weighted = [over_states(marginal(x, s) * g(s)) for x in (guess, true)]
    moved = over_states((marginal(guess, s) - marginal(true, s)) * g(s))
    by_state = p.termwise(moved == weighted[0] - weighted[1])
    small = p.use(mean_net_reward(policy=own), positive, p.use(step2_repaired))
    gap = p.use(facts.policy_loss(policy=own, g=g, bound=bound), tangent, means, by_state, small)
    p.use(axioms.attained["policy"])
    ceiling = p.have(optimum <= J_D(v), p.use(weak(policy=pi_eta)), optimum)
    sizes = p.use(facts.small_beta), p.use(facts.small_rho)
    ranges = [beta > 0, p.have(beta <= 1, sizes), rho > 0, p.have(rho <= 1, sizes)]
    logs = p.calculus(between(0, log(1 / (beta * rho)), log(1 / (rho**3 * beta))), ranges)
    generous = p.have(between(0, bound / (1 - gamma), (1 + c) / (1 - gamma)), logs, c)
    signs = facts.norms["signs"](v=gradient(v)), facts.sup_bounds["sign"]
    allowed = epsilon * ((1 + c) / (1 - gamma) + sup(v))
    p.qed(
        gap,
        ceiling,
        p.have(
            l1(gradient(v)) * (bound / (1 - gamma) + sup(v)) <= allowed,
            generous,
            signs,
            p.hypotheses[-1],
        ),
    )
