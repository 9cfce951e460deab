"""The proofs of the duality identities."""

from typing import Any

from verify.arithmetic import exp
from verify.logic import Derivation, entries, proof
from verify.logic.library.elementary import log_of_product
from verify.logic.library.entropy import pinsker
from verify.logic.library.sums import positive_sum
from verify.papers.reps.duality import statement as duality
from verify.papers.reps.duality.conjugate import conjugate
from verify.papers.reps.duality.statement import candidates, maximises, weak
from verify.papers.reps.lemma03_dual_smoothness.statement import lemma3_repaired
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import PAIRS
from verify.papers.reps.model.symbols import (
    J_L,
    J_P,
    A,
    N,
    Z,
    candidate,
    eta,
    i,
    induced,
    inflow,
    is_mass,
    j,
    kl,
    lam,
    marginal,
    optimum,
    over_pairs,
    pi,
    pi_eta,
    q,
    residual,
    reward,
    s,
    u,
    v,
    v_star,
    visitation,
    w,
)


@proof(candidates)
def _(p: Derivation) -> None:
    p.know(mdp["sizes"])
    formula = p.use(axioms.tilted)
    weights = positive_sum(f=lambda i: q(i) * exp(eta * A(v, i)), **PAIRS)
    weighty = p.have("Z", p.use(weights, p["Assumption 2"], mdp["sizes"]), Z(v))
    positive = p.have("positive", formula, weighty, p["Assumption 2"])
    whole = over_pairs(q(i) * exp(eta * A(v, i)))
    summed = p.termwise(over_pairs(candidate(v)) == whole / Z(v), formula)
    p.have("distribution", positive, summed, weighty, Z(v))


@proof(duality.every_action)
def _(p: Derivation) -> None:
    shape = p.use(candidates)
    own = p.use(facts.own_policy(lam=candidate(v)), shape)
    p.have("positive", own, shape)


@proof(duality.tilted_lagrangian)
def _(p: Derivation) -> None:
    p.know(p.use(candidates["Z"]))
    formula, whole = p.use(axioms.tilted), over_pairs(q(i) * exp(eta * A(v, i)))
    at_advantage = conjugate["identity"](u=entries(i, A(v, i)), q=q, n=N)
    identity = p.use(at_advantage, p["Assumption 2"], p.hypotheses[-1])
    tilted = entries(j, q(j) * exp(eta * A(v, j)) / whole)
    same = p.termwise(kl(lam, tilted) == kl(lam, candidate(v)), formula, Z(v), p["Assumption 2"])
    penalty = p.use(axioms.regulariser, p.hypotheses[-1])
    p.defined(p.use(candidates["positive"]))
    p.qed(identity, same, penalty, Z(v), J_L(lam, v))


@proof(duality.closed_dual)
def _(p: Derivation) -> None:
    own, shape = candidate(v), p.use(candidates)
    none = p.termwise(kl(own, own) == 0, log_of_product["quotient"](x=own(i), y=own(i)))
    p.defined(shape, Z(v))
    p.qed(none, p.use(duality.tilted_lagrangian(lam=own), shape), p.use(axioms.dual["value"]))


@proof(maximises)
def _(p: Derivation) -> None:
    far = p.use(pinsker(f=lam, g=candidate(v), **PAIRS), p.use(candidates), p.hypotheses[-1])
    p.qed(far, p.use(duality.tilted_lagrangian), p.use(duality.closed_dual))


@proof(duality.convex)
def _(p: Derivation) -> None:
    below = p.use(maximises(lam=candidate(w), v=u), p.use(candidates["distribution"](v=w)))
    p.qed(below, p.use(facts.linear_in_prices["tangent"](v=w)))


@proof(duality.dual_gradient)
def _(p: Derivation) -> None:
    p.know(mdp)
    p.have("formula", p.use(axioms.dual["gradient"](v=w)), residual(candidate(w), s))
    p.have("remainder", p.use(duality.convex), p.use(lemma3_repaired["quadratic bound"]))


@proof(weak)
def _(p: Derivation) -> None:
    d = visitation(pi)
    cancel = p.have(J_L(d, v) == J_P(d), facts.lagrangian["balanced"](lam=d), p.use(axioms.flow))
    p.qed(cancel, p.use(maximises(lam=d), p.use(facts.unit_mass)))


@proof(duality.same_value)
def _(p: Derivation) -> None:
    same, signs = p.hypotheses[-1], p.hypotheses[-2]
    p.have(is_mass(w), same, signs)
    penalties = [p.use(axioms.regulariser(lam=x)) for x in (lam, w)]
    sums: list[Any] = [lambda x: kl(x, q), over_pairs, reward]
    p.qed([p.termwise(f(lam) == f(w), same) for f in sums], penalties, J_P(lam), J_P(w))


@proof(duality.stationary)
def _(p: Derivation) -> None:
    own = candidate(v)
    signs = p.have(is_mass(own), p.use(candidates["distribution"]))
    policy = p.use(facts.own_policy(lam=own), signs)
    unique = p.use(facts.comparison["unique"](lam=own, policy=induced(v)), policy)
    same = p.have("visitation", unique)
    value = p.use(duality.same_value(lam=own, w=visitation(induced(v))), same)
    p.have("value", value, facts.lagrangian["balanced"](lam=own), p.use(axioms.dual["value"]))


@proof(duality.at_optimum)
def _(p: Derivation) -> None:
    best, own, conditions = visitation(pi_eta), candidate(v_star), p.use(axioms.multipliers)
    p.use(axioms.attained["policy"])
    whole = over_pairs(q(i) * exp(eta * A(v_star, i)))
    summed = p.termwise(whole == over_pairs(best), conditions)
    p.defined(p["Assumption 2"])
    unit = p.have("Z", summed, p.use(facts.unit_mass(policy=pi_eta)), Z(v_star))
    same = p.have("candidate", unit, conditions, p.use(axioms.tilted(v=v_star)))
    balance = p.use(axioms.flow["balance"](policy=pi_eta))
    with p.show("balanced"):
        sums = [p.termwise(f(own, s) == f(best, s), same, over=i) for f in (inflow, marginal)]
        p.qed(sums, balance, residual(own, s), residual(best, s))


@proof(duality.closed_forms)
def _(p: Derivation) -> None:
    own, best = candidate(v_star), visitation(pi_eta)
    optimal = p.use(duality.at_optimum)
    reached = p.use(duality.stationary(v=v_star), optimal)
    p.have("λ*", reached, optimal, p.use(axioms.multipliers))
    p.use(axioms.attained["policy"])
    signs = p.use(candidates["distribution"](v=v_star))
    value = p.use(duality.same_value(lam=own, w=best), optimal, signs)
    cancel = facts.lagrangian["balanced"](lam=own, v=v_star), p.use(axioms.dual["value"](v=v_star))
    touches = p.have("J_P = J_D", reached, value, cancel, optimum)
    p.have("minimiser", touches, p.use(weak(policy=pi_eta)), optimum)
