"""The recovery of a₁ after t_ref, and with it the proof of Lemma 7."""

from typing import Any

from verify.arithmetic import R, exp, log
from verify.logic import Derivation, Stating, between, forall, lemma, proof
from verify.logic.library.elementary import exp_increases
from verify.papers.pg.lemma03_visitation_upper.statement import lemma3
from verify.papers.pg.lemma07_final_stage.errata_38c import eq220_repaired, eq222_repaired
from verify.papers.pg.lemma07_final_stage.notation import X, c, repaired
from verify.papers.pg.lemma07_final_stage.proof_38b import drift
from verify.papers.pg.lemma07_final_stage.proof_initial_stage import lemma5_sharpened
from verify.papers.pg.lemma07_final_stage.proof_one_step import small, step_bounds
from verify.papers.pg.lemma07_final_stage.proof_setup import (
    at_handover,
    large_X,
    lead_of_a2,
    reference,
)
from verify.papers.pg.lemma07_final_stage.statement import eq38, lemma7_repaired
from verify.papers.pg.lemma07_final_stage.steps_38c import constant_38c, eq211, eq221, eq223
from verify.papers.pg.lemma07_final_stage.steps_stage2 import linear_bounds
from verify.papers.pg.lemma08_q_functions.statement import lemma8_ii
from verify.papers.pg.lemma11_recursions.statement import lemma11_iv
from verify.papers.pg.model.axioms import update
from verify.papers.pg.model.constants import UNIT
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.facts import advantages
from verify.papers.pg.model.iterates import centred, odds
from verify.papers.pg.model.known import TIMES, UNDER_28
from verify.papers.pg.model.parameters import c_m, c_p, eta, gamma
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a1, a2, s
from verify.papers.pg.model.step_size import w
from verify.papers.pg.model.symbols import A, d, gradient, pi, pi_hat, t, theta, theta_max
from verify.papers.pg.model.times import T, handover, t_ref

ref = t_ref(s)


def x(t: Any) -> Any:
    return exp(theta(t, s, a1) - theta(t, s, a2))


@proof(eq211)
def _(p: Derivation) -> None:
    p.know(UNDER_28, TIMES)
    with p.show("(211)"):
        weight = p.have(between(0, d(t, s) / (1 - gamma), 14 * c_m * (1 - gamma)), lemma3["(30a)"])
        share = p.have(pi(t, s, a1) * A(t, s, a1) <= pi(t, s, a1), step_bounds["A"](a=a1))
        p.qed(weight, share, gradient(t, s, a1))


@proof(eq221)
def _(p: Derivation) -> None:
    p.know(UNDER_28, TIMES)
    with p.show("(221)"):
        weight = p.have(between(0, d(t, s) / (1 - gamma), 14 * c_m * (1 - gamma)), lemma3["(30a)"])
        lead = p.have(A(t, s, a2) >= -pi(t, s, a1), advantages["a2"], step_bounds["Q"])
        share = p.have(pi(t, s, a2) * A(t, s, a2) >= -pi(t, s, a1), lead)
        p.qed(weight, share, gradient(t, s, a2))


@proof(eq220_repaired)
def _(p: Derivation) -> None:
    p.know(UNDER_28, TIMES, small)
    with p.show("(220)"):
        move, most = eta * (gradient(t, s, a1) - gradient(t, s, a2)), 28 * w * pi(t, s, a1)
        short = p.have(move <= most, eq211, eq221, w)
        linear = p.use(linear_bounds(w=most), small)
        rare = p.have(pi(t, s, a1) <= x(t), odds(a=a1, b=a2))
        factor = p.have(
            exp(move) - 1 <= 56 * w * x(t), short, linear, rare, exp_increases(x=move, y=most)
        )
        p.qed(factor, w)


@lemma(RUN)
def at_reference() -> Stating:
    """By t_ref, a₂ has become the likeliest action."""
    yield from repaired()
    yield pi_hat(ref, s, a1) == x(ref)


@proof(at_reference)
def _(p: Derivation) -> None:
    p.know(UNDER_28, TIMES, large_X["X"], reference["range"])
    negative = p.have(theta(ref, s, a1) < 0, drift(t=ref), reference["range"])
    top = p.have(
        theta_max(ref, s) == theta(ref, s, a2), negative, drift["a₂ leads"], theta_max(ref, s)
    )
    p.qed(top, pi_hat(ref, s, a1))


@proof(eq222_repaired)
def _(p: Derivation) -> None:
    p.know(UNDER_28, small)
    times = p.have([0 <= handover(s), between(handover(s), ref, T(s))], reference["range"])
    with p.show(forall(t, ref <= t, t < T(s), x(t + 1) <= x(t) + 56 * w * x(t) ** 2)) as slow:
        move = eta * (gradient(t, s, a1) - gradient(t, s, a2))
        split = p.calculus(exp(theta(t, s, a1) - theta(t, s, a2) + move) == x(t) * exp(move))
        after = p.have(x(t + 1) == x(t) * exp(move), split, times, update(a=[a1, a2]))
        gain = p.have(
            x(t) * (exp(move) - 1) <= 56 * w * x(t) ** 2, eq220_repaired, lead_of_a2, times, w
        )
        p.qed(after, gain)
    recursion = lemma11_iv(x=lambda i: x(ref + i), c_plus=56 * w, t_0=T(s) - ref)
    with p.show(
        forall(
            t,
            0 < t,
            t <= T(s) - ref,
            x(ref + t) <= x(ref + (t - 1)) + 56 * w * x(ref + (t - 1)) ** 2,
        )
    ) as shifted:
        p.qed(slow(t=ref + t - 1))
    wait = p.use(recursion, shifted, times)
    likely = p.have(
        x(T(s)) >= (1 - gamma) / 2, lemma8_ii(t=T(s)), crossing["T"], odds(t=T(s), a=a1, b=a2)
    )
    end = p.have(1 / x(T(s)) <= 2 / (1 - gamma), likely)
    wait = p.have(T(s) - ref >= (1 / x(ref) - 2 / (1 - gamma)) / (56 * w), wait, end)
    p.qed(wait, at_reference, w)
    p.defined(TIMES, reference["range"], at_reference)


@proof(eq223)
def _(p: Derivation) -> None:
    p.know(UNDER_28, large_X["X"])
    low = p.have(
        theta(ref, s, a1) <= -log(1 + X(s)) / 2 + log(1 - gamma) / 3 + 1,
        drift["gain"](t=ref),
        reference["range"],
        at_handover["(36)"],
        lemma5_sharpened["θ(s,a₁)"],
    )
    level = 3 - R(3, 2) * log(1 + X(s)) + log(1 - gamma) - log(c)
    gap = theta(ref, s, a1) - theta(ref, s, a2)
    below = p.have(gap <= level, low, reference, centred["three"](t=ref))
    bound = 16128 * exp(3) / (c_p * X(s) ** R(3, 2))
    value = p.calculus(exp(level) <= bound, UNIT, c_p > 0, X(s) >= 320)
    sharp = p.have("sharpened", below, value, at_reference, exp_increases(x=gap, y=level))
    p.have("(223)", sharp)
    p.defined(TIMES, reference["range"])


@proof(lemma7_repaired)
def _(p: Derivation) -> None:
    p.know(UNDER_28, small, large_X["X"])
    inside, eq38a, _, eq38c = eq38(ref)
    rare, inverse = pi_hat(ref, s, a1), c_p * X(s) ** R(3, 2) / (16128 * exp(3))
    far = p.have(1 / rare >= inverse, eq223["sharpened"], at_reference)
    wanted = 56 * R("1e-10") * c_p * (35 * X(s) / gamma) ** R(3, 2)
    room = p.have(
        wanted <= 1 / rare - 2 / (1 - gamma), far, p.use(constant_38c(X=X(s)), large_X["(37)"])
    )
    rate, wait = 56 * c_m * eta * (1 - gamma), eq38c.args[1]
    written = c_m * gamma / 35 * eta * (1 - gamma) ** 2 * T(s - 2)
    powers = p.calculus(
        56 * R("1e-10") * c_p * (35 * written / gamma) ** R(3, 2) == rate * wait,
        UNIT,
        c_p > 0,
        c_m > 0,
        eta > 0,
        T(s - 2) > 0,
    )
    same = p.have(wanted == rate * wait, powers, X(s))
    long = p.have("(38c)", room, same, eq222_repaired)
    positive = p.calculus(wait > 0, UNIT, c_p > 0, c_m > 0, eta > 0, T(s - 2) > 0)
    p.have(inside, reference["range"], long, positive)
    p.have(eq38a, reference["(38a)"], name="(38a)")
    p.have("(38b)", drift["gain"](t=ref), reference["range"], at_handover["(176)"], X(s))
    p.have("(38)", witness=ref)
    p.defined(TIMES, reference["range"])
