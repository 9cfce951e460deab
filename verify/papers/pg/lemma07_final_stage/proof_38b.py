"""From the handover to t_ref, θ(s,a₁) gains at most 1/2. One potential serves for both stages."""

from typing import Any

from verify.arithmetic import R, exp, log
from verify.logic import Derivation, Stating, assume, between, forall, lemma, proof
from verify.logic.library.elementary import exp_increases
from verify.papers.pg.lemma07_final_stage.notation import RANGES, X, c, h, repaired, y
from verify.papers.pg.lemma07_final_stage.proof_one_step import reciprocal_step, small, step_bounds
from verify.papers.pg.lemma07_final_stage.proof_setup import (
    at_handover,
    large_X,
    lead_of_a2,
    reference,
)
from verify.papers.pg.lemma07_final_stage.steps_stage1 import eq192
from verify.papers.pg.model.facts import advantages
from verify.papers.pg.model.iterates import centred
from verify.papers.pg.model.known import TIMES, UNDER_28
from verify.papers.pg.model.parameters import p_
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1, a2, s
from verify.papers.pg.model.step_size import kappa
from verify.papers.pg.model.symbols import A, Q, pi, t, theta, u
from verify.papers.pg.model.times import T, handover, t_ref


def potential(t: Any) -> Any:
    return p_ * y(t, s, a1) + 16 * (y(t, s, a0) - y(t, s, a2))


@lemma(RUN)
def potential_rises() -> Stating:
    yield from (*repaired(), assume(handover(s) <= t, t < t_ref(s)))
    yield potential(t + 1) >= potential(t)


@proof(potential_rises)
def _(p: Derivation) -> None:
    p.know(UNDER_28, small, p.have(between(0, t, T(s)), reference["range"]))
    lead, A1, A2 = Q(t, s, a2) - Q(t, s, a0), A(t, s, a1), A(t, s, a2)
    ahead = p.have(lead >= p_ / 8, lead_of_a2)
    rare = p.have(pi(t, s, a1) <= lead, ahead, reference["before"])
    near = p.have(between(-2 * lead, A2, 2 * lead), rare, step_bounds["Q"], advantages["a2"])
    square = p.have(A2**2 <= 2 * lead, near, step_bounds["A"](a=a2))
    second = p.have(kappa(t, s) * A2**2 <= lead / 2, square, step_bounds["κ"], small)
    first = p.have(p_ * A1 <= p_, step_bounds["A"](a=a1))
    rate = 16 * (lead - kappa(t, s) * A2**2) - p_ * A1
    gain = p.have(
        h(t, s) * rate >= 0, p.have(rate >= 0, ahead, first, second), reciprocal_step["h"](a=a1)
    )
    optimal = p.have(
        p_ * y(t + 1, s, a1) >= p_ * (y(t, s, a1) - h(t, s) * A1), reciprocal_step["below"](a=a1)
    )
    p.qed(gain, optimal, reciprocal_step["below"](a=a0), reciprocal_step["above"](a=a2))


@lemma(RUN)
def drift_from() -> Stating:
    """It may start at any time u at which θ(s,a₁) is low, and θ(s,a₂) is not negative."""
    yield from (*repaired(), assume(handover(s) <= u, theta(u, s, a2) >= 0))
    yield assume({"low": theta(u, s, a1) <= -log(1 + X(s)) / 2 + R(1, 2)})
    yield forall(t, between(u, t, t_ref(s)), theta(t, s, a1) <= theta(u, s, a1) + R(1, 2))


@proof(drift_from)
def _(p: Derivation) -> None:
    p.know(UNDER_28, small)
    times = p.have([0 <= u, t_ref(s) <= T(s)], reference["range"])
    with p.induction(forall(t, between(u, t, t_ref(s)), potential(t) >= potential(u))) as rising:
        p.qed(rising.hypothesis, potential_rises)
    start, phi = y(u, s, a1), theta(u, s, a1)
    late = p.have(X(s) >= (6300 * exp(1) / p_) ** 4, large_X["(37)"])
    deep = p.calculus(p_ * start >= 1600, RANGES, late, p["low"])
    common = p.calculus(y(u, s, a2) <= 1, theta(u, s, a2) >= 0)
    with p.show(forall(t, u < t, t <= t_ref(s), y(t, s, a1) >= R(2, 3) * start)) as kept:
        last, now = t - 1, y(t - 1, s, a1)
        p.know(p.have(between(0, last, T(s)), times))
        rare = reference["before"](t=last)
        scaled = p.have(p_ * now >= R("0.98") * p_ * start, rising(t=last), rare, deep, common)
        before = p.have(now >= R("0.98") * start, scaled)
        step = [reciprocal_step[x](t=last, a=a1) for x in ("h", "below")]
        short = p.have(h(last, s) <= now / 9, step, small)
        p.qed(
            before,
            p.have(y(t, s, a1) >= R(8, 9) * now, short, step, step_bounds["A"](t=last, a=a1)),
        )
    half = p.calculus(exp(-phi - R(1, 2)) <= R(2, 3) * start)
    with p.show(""):
        p.qed(kept, half, exp_increases(x=-phi - R(1, 2), y=-theta(t, s, a1)))
    p.defined(TIMES, reference["range"])


@lemma(RUN)
def drift() -> Stating:
    yield from repaired()
    phi, when = theta(handover(s), s, a1), t_ref(s)
    yield "gain", forall(t, between(handover(s), t, when), theta(t, s, a1) <= phi + R(1, 2))
    yield "a₂ leads", [phi + R(1, 2) < 0, theta(when, s, a0) < 0, theta(when, s, a2) > 0]


@proof(drift)
def _(p: Derivation) -> None:
    p.know(UNDER_28, TIMES, large_X["X"], reference["range"])
    gain = p.have("gain", p.use(drift_from(u=handover(s)), at_handover))
    low = p.use(eq192(X=X(s), phi=theta(handover(s), s, a1)), large_X["(37)"], at_handover["(176)"])
    negative = p.calculus(log(c) < 0, RANGES)
    p.have("a₂ leads", gain(t=t_ref(s)), low, negative, reference, centred["three"](t=t_ref(s)))
