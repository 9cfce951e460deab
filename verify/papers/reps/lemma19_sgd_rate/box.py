"""The dual on the box of Lemma 5: its gradient, its gaps, and the distances in it."""

from verify.papers.reps.theory import *

from ..duality import candidates, closed_forms, convex
from ..lemma05_dual_bound import lemma5
from ..theory.kl_facts import D

bound = real("bound")
G = (S + 1) * eta * D


def gap(v: Any) -> Formula:
    return J_D(v) - J_D(v_star)


@KL_REPS.lemma
def wide() -> Stating:
    yield from REGULAR
    yield [D >= 1, implies(S >= 2, eta * D >= 1)]
    p = yield proof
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
    p = yield proof
    with p.show(implies(bound >= 4, log(bound) >= 1)) as large:
        p.calculus(large.goal, bound >= 4)
    p.qed(large, p.calculus(log(bound) >= 0, bound >= 1))


@ANY_MDP.lemma
def total_flow() -> Stating:
    yield assume(is_mass(lam))
    yield over_states(abs(residual(lam, s))) <= 1 - gamma + (1 + gamma) * over_pairs(lam)
    p = yield proof
    p.know(mdp)
    into, out = over_states(inflow(lam, s)), over_states(marginal(lam, s))
    parts = (1 - gamma) * over_states(mu) + gamma * into + out
    with p.each_term(over_states(abs(residual(lam, s))) <= parts, s) as each:
        signs = p.termwise(inflow(lam, s) >= 0), p.termwise(marginal(lam, s) >= 0)
        p.qed(residual(lam, s), signs)
    p.qed(each, facts.mass_kept(f=lam), facts.regrouped(f=lam))


@KL_REPS.lemma
def bounded_gradient() -> Stating:
    """It is a difference of two distributions."""
    yield from DEFINED
    yield [l1(gradient(v)) <= 2, implies(S == 1, l1(gradient(v)) == 0)]
    p = yield proof
    p.know(mdp)
    flow, unit = residual(candidate(v), s), p.use(candidates["distribution"])
    same = p.termwise(l1(gradient(v)) == over_states(abs(flow)), p.use(model.dual["gradient"]))
    with p.show(implies(S == 1, l1(gradient(v)) == 0)) as alone:
        only = residual(candidate(v), 0)
        whole = p.termwise(over_states(flow) == over_states(cases(s == 0, only, 0)))
        single = single_term(f=lambda s: only, k=0, **STATES)
        zero = p.have(only == 0, whole, single, facts.net_flow(lam=candidate(v)), unit)
        p.qed(same, p.termwise(over_states(abs(flow)) == 0, zero))
    p.qed(same, alone, p.use(total_flow(lam=candidate(v)), unit), unit)


@KL_REPS.lemma
def gradient_within() -> Stating:
    yield from REGULAR
    yield l1(gradient(v)) <= G
    p = yield proof
    p.know(mdp)
    p.qed(p.use(bounded_gradient), p.use(wide))


@KL_REPS.lemma
def in_the_box() -> Stating:
    yield from (*REGULAR, assume(sup(v) <= D))
    yield "ℓ∞", between(0, sup(v - v_star), 2 * D)
    yield "ℓ2", between(0, squared(v - v_star), 4 * S * D**2)
    yield "gap", between(0, gap(v), 4 * D)
    p = yield proof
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


@KL_REPS.lemma
def gap_at_most() -> Stating:
    yield from DEFINED
    yield gap(v) <= l1(gradient(v)) * sup(v - v_star)
    p = yield proof
    p.know(mdp)
    turned = p.termwise(inner(gradient(v), v_star - v) == -inner(gradient(v), v - v_star))
    p.qed(p.use(convex(u=v_star, w=v)), turned, facts.pairing(u=gradient(v), v=v - v_star))
