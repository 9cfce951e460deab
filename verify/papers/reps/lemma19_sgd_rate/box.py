"""The dual on the box of Lemma 5: its gradient, its gaps, and the distances in it."""

from verify.papers.reps.theory import *

from ..duality import closed_forms
from ..kl_candidate import candidates, convex
from ..lemma05_dual_bound import lemma5
from ..lemma18_plug_in_gradient import outflow, source
from ..theory.kl_facts import D

IN_THE_BOX = assume("(box)", sup(v) <= D)


def gap(v: Any) -> Formula:
    return J_D(v) - J_D(v_star)


@kl_regular.lemma
def wide() -> Stating:
    """The box has a radius of at least 1, and with several states of at least 1/η."""
    yield [D >= 1, implies(S >= 2, eta * D >= 1)]
    p = yield proof
    odds, small = S * actions / (beta * rho), [p.use(facts.small_beta), p.use(facts.small_rho)]
    product = p.have([beta * rho > 0, beta * rho <= 1, implies(S >= 2, 2 * beta * rho <= 1)], small)
    large = p.have([odds >= 1, implies(S >= 2, odds >= 4)], product, p.have(S * actions >= S))
    logs = log_increases(x=[1, 4], y=odds), p.calculus([log(1) == 0, log(4) >= 1]), large
    p.qed(p.have([D >= 1, eta * D >= log(odds)], D, p.have(log(odds) >= 0, logs)), logs)


@kl_dual.lemma
def bounded_gradient() -> Stating:
    """The gradient bounds the gap. It is a difference of distributions, and 0 with one state."""
    size, lam = l1(gradient(v)), candidate(v)
    yield "gap", gap(v) <= size * sup(v - v_star)
    yield "norm", [size <= 2, implies(S == 1, size == 0)]
    p = yield proof
    turned = p.termwise(inner(gradient(v), v_star - v) == -inner(gradient(v), v - v_star))
    p.have("gap", p.use(convex(u=v_star, w=v)), turned, facts.pairing(x=gradient(v), y=v - v_star))
    unit = p.use(model.dual["gradient"]), p.use(candidates["distribution"])
    last, terms = unit[0](s=S - 1), [residual(lam, s), abs(gradient(v)(s))]
    sums = [total(s, 0, top, x) for top in (S - 1, S - 1 - 1) for x in terms]
    alone = p.have(implies(S == 1, size == 0), sums, facts.net_flow(lam=lam), last, unit[1])
    parts = p.termwise(size <= (1 - gamma) * over_states(mu) + l1(gradient(v) - source))
    p.have("norm", alone, parts, p.use(outflow(lam=lam, u=gradient(v)), unit), unit)


@kl_regular.lemma
def in_the_box() -> Stating:
    """How far a point of the box can be from the optimum, and how large its gap."""
    away = v - v_star
    yield IN_THE_BOX
    yield "ℓ∞", between(0, sup(away), 2 * D)
    yield "ℓ2", between(0, squared(away), 4 * S * D**2)
    yield "gap", between(0, gap(v), 4 * D)
    p = yield proof
    ends = IN_THE_BOX, p.use(lemma5), sup(v), sup(v_star)
    far = p.have("ℓ∞", p.use(facts.sup_at_most(v=away, bound=2 * D), ends))
    p.have("ℓ2", p.have(sup(away) ** 2 <= 4 * D**2, far), facts.norms(x=away))
    slope = p.have(l1(gradient(v)) * sup(away) <= 4 * D, far, bounded_gradient["norm"])
    p.have("gap", bounded_gradient["gap"], slope, p.use(closed_forms["minimiser"]))
