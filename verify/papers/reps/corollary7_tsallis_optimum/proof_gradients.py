"""A small gap means a small gradient; and two kinds of MDP on which no policy of a v loses."""

from typing import Any

from verify.logic import Derivation, Stating, assume, forall, implies, lemma, proof, total
from verify.logic.library.sums import at_least_a_term, sum_of_constant
from verify.papers.reps.convexity import a, b
from verify.papers.reps.corollary7_tsallis_optimum.statement import loss
from verify.papers.reps.corollary7_tsallis_optimum.steps import gap, small_gradient
from verify.papers.reps.lemma03_dual_smoothness.statement import remainder
from verify.papers.reps.lemma11_small_gap import statement as lemma11
from verify.papers.reps.lemma23_tsallis_smoothness.statement import lemma23, smoothness
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import PAIRS, STATES
from verify.papers.reps.model.hypotheses import A3
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import (
    J_D,
    J_P,
    S,
    actions,
    candidate,
    eta,
    follows,
    gamma,
    gradient,
    i,
    induced,
    is_balanced,
    is_mass,
    is_pair,
    is_policy,
    l1,
    lam,
    marginal,
    optimum,
    over_pairs,
    over_states,
    pi,
    pi_eta,
    q,
    residual,
    reward,
    s,
    squared,
    state,
    sup,
    v,
    v_star,
    visitation,
)
from verify.papers.reps.model.tsallis import POSED, TSALLIS, alpha, cost, regulariser
from verify.papers.reps.model.tsallis_facts import candidates, induces, strong, weak
from verify.papers.reps.tsallis_curvature import curvature


@lemma(TSALLIS)
def flat_in_l1() -> Stating:
    yield from (*POSED, A3)
    yield l1(gradient(v)) ** 2 <= 8 * eta / alpha * gap


def _flat(p: Derivation, case: Any, constant: Any, smooth: Any) -> None:
    """Lemma 11, for J_D."""
    with p.show(forall(a, J_D(v_star) <= J_D(a))) as least:
        p.qed(p.use(weak(v=a)), p.use(strong))
    at = {"n": S, "h": J_D, "grad": gradient, "x": v, "least": J_D(v_star)}
    p.qed(p.use(case(alpha=constant, **at), smooth, least))


@proof(flat_in_l1)
def _(p: Derivation) -> None:
    p.know(mdp)
    with p.show(forall([a, b], remainder(b, a) <= 4 * eta / alpha / 2 * sup(b - a) ** 2)) as smooth:
        p.qed(
            p.use(curvature["ℓ∞"](u=b, w=a)),
            p.have((1 + gamma) ** 2 * eta / alpha <= 4 * eta / alpha),
        )
    _flat(p, lemma11.flat_in_l1, 4 * eta / alpha, smooth)


@proof(small_gradient)
def _(p: Derivation) -> None:
    p.know(mdp)
    with p.show(forall([a, b], remainder(b, a) <= smoothness / 2 * squared(b - a))) as smooth:
        p.use(lemma23(u=b, w=a))
    _flat(p, lemma11.flat_in_l2, smoothness, smooth)


@lemma(TSALLIS)
def _same_value() -> Stating:
    yield from (*POSED, assume(is_policy(pi), is_mass(lam), follows(lam, pi), is_balanced(lam)))
    yield J_P(visitation(pi)) == J_P(lam)


@proof(_same_value)
def _(p: Derivation) -> None:
    true, unique = visitation(pi), p.use(facts.comparison["unique"])
    same = p.have(forall(i, is_pair(i), lam(i) == true(i)), unique, p.hypotheses[-1])
    penalties = [p.use(regulariser(lam=each), p.use(axioms.flow["signs"])) for each in (lam, true)]
    sums: list[Any] = [reward, lambda each: over_pairs(each(i) * cost(each(i), q(i)))]
    p.qed([p.termwise(f(lam) == f(true), same) for f in sums], penalties, J_P(lam), J_P(true))


@lemma(ANY_MDP)
def _one_action() -> Stating:
    yield assume(actions == 1, is_policy(pi))
    yield forall(i, is_pair(i), pi(i) == 1)


@proof(_one_action)
def _(p: Derivation) -> None:
    p.know(mdp)
    policy = p.hypotheses[-1]
    rows = p.termwise(over_states(marginal(pi, s)) == over_states(1), policy)
    unused = over_pairs(1 - pi(i))
    split = p.termwise(unused == over_pairs(1) - over_pairs(pi))
    counts = sum_of_constant(c=1, **STATES), sum_of_constant(c=1, **PAIRS)
    sums = p.use(facts.marginals(lam=pi))
    none = p.have(unused <= 0, rows, split, counts, sums, mdp["sizes"], p.hypotheses[0])
    small = p.have(forall(i, is_pair(i), pi(i) <= 1), sums, policy(s=state(i)))
    with p.show(""):
        p.qed(none, small, p.use(at_least_a_term(k=i, f=lambda i: 1 - pi(i), **PAIRS), small))


@lemma(TSALLIS)
def no_choice() -> Stating:
    """With one state every flow balances, and with one action there is one policy."""
    yield from (*POSED, assume((S == 1) | (actions == 1)))
    yield loss(v) <= 0


@proof(no_choice)
def _(p: Derivation) -> None:
    p.know(mdp)
    own, best = candidate(v), visitation(pi_eta)
    unit, policy = p.use(candidates["distribution"]), p.use(induces)
    with p.show(implies(S == 1, loss(v) <= 0)) as one_state:
        net = over_states(residual(own, s))
        none = p.have(net == 0, facts.net_flow(lam=own), unit)
        balanced = p.have(
            is_balanced(own), none, net, total(s, 0, S - 1 - 1, lambda s: residual(own, s))
        )
        value = p.use(_same_value(lam=own, policy=induced(v)), unit, policy, balanced)
        p.qed(
            value,
            balanced,
            facts.lagrangian["balanced"](lam=own),
            p.use(axioms.dual["value"]),
            p.use(weak),
        )
    with p.show(implies(actions == 1, loss(v) <= 0)) as one_action:
        chosen = p.use(axioms.attained["policy"])
        forced = [p.use(_one_action(policy=each), chosen, policy) for each in (pi_eta, induced(v))]
        flow = p.use(axioms.flow(policy=pi_eta))
        p.qed(p.use(_same_value(lam=best, policy=induced(v)), policy, flow, forced), optimum)
    p.qed(one_state, one_action, p.hypotheses[-1])
