"""The dual on the box of Lemma 5: its gradient, its gaps, and the distances in it."""

from verify.arithmetic import log
from verify.logic import Derivation, Stating, assume, between, cases, implies, lemma, proof, real
from verify.logic.library.sums import at_least_a_term, single_term
from verify.papers.reps.duality.statement import candidates, closed_forms, convex
from verify.papers.reps.lemma05_dual_bound.statement import D, lemma5
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import STATES
from verify.papers.reps.model.hypotheses import DEFINED, REGULAR
from verify.papers.reps.model.settings import ANY_MDP, KL_REPS
from verify.papers.reps.model.sgd import gap
from verify.papers.reps.model.symbols import (
    S,
    actions,
    beta,
    candidate,
    eta,
    gamma,
    gradient,
    inflow,
    inner,
    is_mass,
    l1,
    lam,
    marginal,
    mu,
    over_pairs,
    over_states,
    residual,
    rho,
    s,
    squared,
    sup,
    v,
    v_star,
)

bound = real("bound")
G = (S + 1) * eta * D


@lemma(KL_REPS)
def wide() -> Stating:
    yield from REGULAR
    yield [D >= 1, implies(S >= 2, eta * D >= 1)]


@proof(wide)
def _(p: Derivation) -> None:
    p.know(mdp)
    odds, small = S * actions / (beta * rho), [p.use(facts.small_beta), p.use(facts.small_rho)]
    product = p.have([beta * rho > 0, beta * rho <= 1, implies(S >= 2, 2 * beta * rho <= 1)], small)
    large = p.have([odds >= 1, implies(S >= 2, odds >= 4)], product, p.have(S * actions >= S))
    logarithm = p.use(_logarithm(bound=odds), large)
    p.qed(p.have([D >= 1, eta * D >= log(odds)], D, logarithm), logarithm, large)


@lemma
def _logarithm() -> Stating:
    yield assume(bound >= 1)
    yield [log(bound) >= 0, implies(bound >= 4, log(bound) >= 1)]


@proof(_logarithm)
def _(p: Derivation) -> None:
    with p.show(implies(bound >= 4, log(bound) >= 1)) as large:
        p.calculus(large.goal, bound >= 4)
    p.qed(large, p.calculus(log(bound) >= 0, bound >= 1))


@lemma(ANY_MDP)
def squared_at_most() -> Stating:
    yield assume(l1(v) <= bound)
    yield squared(v) <= bound**2


@proof(squared_at_most)
def _(p: Derivation) -> None:
    with p.each_term(squared(v) <= bound * l1(v), s) as each:
        p.qed(p.use(at_least_a_term(f=lambda s: abs(v(s)), k=s, **STATES)), p.hypotheses)
    p.qed(each, facts.norms["signs"])


@lemma(ANY_MDP)
def total_flow() -> Stating:
    yield assume(is_mass(lam))
    yield over_states(abs(residual(lam, s))) <= 1 - gamma + (1 + gamma) * over_pairs(lam)


@proof(total_flow)
def _(p: Derivation) -> None:
    p.know(mdp)
    into, out = over_states(inflow(lam, s)), over_states(marginal(lam, s))
    parts = (1 - gamma) * over_states(mu) + gamma * into + out
    with p.each_term(over_states(abs(residual(lam, s))) <= parts, s) as each:
        signs = p.termwise(inflow(lam, s) >= 0), p.termwise(marginal(lam, s) >= 0)
        p.qed(residual(lam, s), signs)
    p.qed(each, facts.mass_kept(f=lam), facts.regrouped(f=lam))


@lemma(KL_REPS)
def bounded_gradient() -> Stating:
    """It is a difference of two distributions."""
    yield from DEFINED
    yield [l1(gradient(v)) <= 2, implies(S == 1, l1(gradient(v)) == 0)]


@proof(bounded_gradient)
def _(p: Derivation) -> None:
    p.know(mdp)
    flow, unit = residual(candidate(v), s), p.use(candidates["distribution"])
    same = p.termwise(l1(gradient(v)) == over_states(abs(flow)), p.use(axioms.dual["gradient"]))
    with p.show(implies(S == 1, l1(gradient(v)) == 0)) as alone:
        only = residual(candidate(v), 0)
        whole = p.termwise(over_states(flow) == over_states(cases(s == 0, only, 0)))
        single = single_term(f=lambda s: only, k=0, **STATES)
        zero = p.have(only == 0, whole, single, facts.net_flow(lam=candidate(v)), unit)
        p.qed(same, p.termwise(over_states(abs(flow)) == 0, zero))
    p.qed(same, alone, p.use(total_flow(lam=candidate(v)), unit), unit)


@lemma(KL_REPS)
def gradient_within() -> Stating:
    yield from REGULAR
    yield l1(gradient(v)) <= G


@proof(gradient_within)
def _(p: Derivation) -> None:
    p.know(mdp)
    p.qed(p.use(bounded_gradient), p.use(wide))


@lemma(KL_REPS)
def in_the_box() -> Stating:
    yield from (*REGULAR, assume(sup(v) <= D))
    yield "ℓ∞", between(0, sup(v - v_star), 2 * D)
    yield "ℓ2", between(0, squared(v - v_star), 4 * S * D**2)
    yield "gap", between(0, gap(v), 4 * D)


@proof(in_the_box)
def _(p: Derivation) -> None:
    p.know(mdp)
    away = v - v_star
    ends = p.hypotheses[-1], p.use(lemma5), facts.sup_bounds(v=[v, v_star])
    near = p.use(facts.sup_at_most(v=away, bound=2 * D), ends)
    far = p.have("ℓ∞", near, facts.sup_bounds["sign"](v=away))
    square = p.have(sup(away) ** 2 <= 4 * D**2, far)
    p.have("ℓ2", square, facts.norms["ℓ2"](v=away), facts.norms["signs"](v=away))
    slope = p.have(l1(gradient(v)) * sup(away) <= 4 * D, far, p.use(bounded_gradient))
    least = p.use(closed_forms["minimiser"])
    p.have("gap", p.use(gap_at_most), slope, least)


@lemma(KL_REPS)
def gap_at_most() -> Stating:
    yield from DEFINED
    yield gap(v) <= l1(gradient(v)) * sup(v - v_star)


@proof(gap_at_most)
def _(p: Derivation) -> None:
    p.know(mdp)
    turned = p.termwise(inner(gradient(v), v_star - v) == -inner(gradient(v), v - v_star))
    p.qed(p.use(convex(u=v_star, w=v)), turned, facts.pairing(u=gradient(v), v=v - v_star))
