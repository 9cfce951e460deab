"""The proof of Lemma 5."""

from verify.arithmetic import exp, log
from verify.arithmetic.formula import Formula
from verify.logic import Derivation, forall, proof
from verify.logic.library.elementary import log_increases, log_of_product
from verify.papers.reps.duality.statement import at_optimum, candidates
from verify.papers.reps.lemma05_dual_bound.statement import D, lemma5
from verify.papers.reps.lemma05_dual_bound.steps_optimality import eq13, eq15, shift
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.logarithms import (
    bregman,
    mean_log,
    mean_net_reward,
    net_reward,
    visited,
)
from verify.papers.reps.model.symbols import (
    J_L,
    A,
    P,
    S,
    Z,
    actions,
    ahead,
    beta,
    candidate,
    eta,
    gamma,
    i,
    is_pair,
    is_state,
    lam,
    marginal,
    over_actions,
    over_pairs,
    over_states,
    pi_eta,
    q,
    rho,
    s,
    state,
    v,
    v_star,
    visitation,
    w,
)


@proof(eq13)
def _(p: Derivation) -> None:
    p.defined(p["λ > 0 and w > 0"], p["Assumption 2"])
    slope = log(lam(i) / q(i)) / eta
    gain, tangent = (over_pairs(x * (w(i) - lam(i))) for x in (A(v, i), slope))
    linear = p.termwise(gain == over_pairs(w(i) * A(v, i)) - over_pairs(lam(i) * A(v, i)))
    net = p.termwise(
        over_pairs((A(v, i) - 1 * log(lam(i) / q(i)) / eta) * (w(i) - lam(i))) == gain - tangent
    )
    p.qed(linear, net, p.use(bregman), J_L(w, v), J_L(lam, v))


@proof(eq15)
def _(p: Derivation) -> None:
    p.know(mdp)
    shape, formula = p.use(candidates), p.use(axioms.tilted)
    p.defined(shape, Z(v), p["Assumption 2"])
    with p.show("(15)"):
        signs = p.have([q(i) > 0, Z(v) > 0], shape, p["Assumption 2"])
        tilted = q(i) * exp(eta * A(v, i)) / Z(v)
        tilting = p.calculus(log(tilted / q(i)) == eta * A(v, i) - log(Z(v)), signs)
        logs = p.have(log(candidate(v)(i) / q(i)) == eta * A(v, i) - log(Z(v)), tilting, formula)
        later = over_states(P(i, s) * (v(s) + shift))
        moved = p.termwise(later == ahead(v, i) + shift * over_states(P(i, s)))
        p.qed(logs, moved, mdp["P"], shift, A(v, i))


@proof(lemma5)
def _(p: Derivation) -> None:
    def net(i: Formula) -> Formula:
        return net_reward(pi_eta, i)

    p.know(mdp)
    best, bound = visitation(pi_eta), 1 + log(1 / (beta * rho)) / eta
    policy, optimal = p.use(axioms.attained["policy"]), p.use(at_optimum)
    positive = p.have(
        forall(i, is_pair(i), best(i) > 0), optimal, p.use(candidates["positive"](v=v_star))
    )
    level = log(Z(v_star)) / (eta * (1 - gamma))
    unshifted = p.have(level == 0, optimal, log_of_product["quotient"](x=1, y=1))
    conditions = p.use(eq15(v=v_star))
    with p.show(
        forall(i, is_pair(i), v_star(state(i)) == net(i) + gamma * ahead(v_star, i)), name="(17)"
    ) as pairs:
        later = over_states(P(i, s) * (v_star(s) + level))
        p.qed(p.termwise(later == ahead(v_star, i), unshifted), conditions, unshifted, optimal)
    backup = over_actions(s, lambda i: pi_eta(i) * (net(i) + gamma * ahead(v_star, i)))
    with p.show(forall(s, is_state(s), v_star(s) == backup), name="(18)") as bellman:
        p.qed(p.termwise(backup == v_star(s) * marginal(pi_eta, s), pairs, over=i), policy)
    logs = p.use(mean_log(policy=pi_eta), positive, p.use(visited(policy=pi_eta)))
    small = p.use(mean_net_reward(policy=pi_eta), positive, logs)
    size = p.use(facts.bellman_bound(policy=pi_eta, v=v_star, f=net, bound=bound), bellman, small)
    ratio = S * actions / (beta * rho)
    larger = p.have([1 / (beta * rho) > 0, 1 / (beta * rho) <= ratio], mdp["sizes"])
    p.defined(larger)
    p.qed(
        size,
        D,
        p.have(
            log(1 / (beta * rho)) <= log(ratio), larger, log_increases(x=1 / (beta * rho), y=ratio)
        ),
    )
