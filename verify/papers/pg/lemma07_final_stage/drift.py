"""From the handover to t_ref, θ(s,a₁) gains at most 1/2. One potential serves for both stages."""

from verify.papers.pg.theory import *

from ..lemma03_visitation_upper import lemma3
from ..lemma08_q_functions import lemma8_i
from ..lemma10_nonnegative_values import nonnegative
from .setup import (
    DEEP,
    MENDED,
    RANGES,
    STEP,
    X,
    at_handover,
    c,
    h,
    large_X,
    lead_of_a2,
    reference,
    y,
)

x, k, q, lead = real("x"), real("k", r"\kappa"), real("q", r"\pi"), real("lead", "A")


@RUN_28.lemma
def small() -> Stating:
    yield [0 < w, w <= (1 - gamma) / 3125, w <= R(1, 78125), 0 < p_, p_ <= R(1, 50400)]
    p = yield proof
    step = p.have(eta <= R(1, 3125), p["0 < η < (1−γ)²/5"])
    p.qed(w, p.have([0 < c_m * eta, c_m * eta <= R(1, 3125)], step))


WAITING = STEP.narrowed(assume(between(0, t, T(s))))


@WAITING.lemma
def step_bounds() -> Stating:
    each = between(0, a, 2)
    yield "κ", [0 < kappa(t, s), kappa(t, s) <= 14 * w]
    yield "Q", [between(0, Q(t, s, action), 1) for action in ACTIONS]
    yield "A", forall(a, each, between(-1, A(t, s, a), 1))
    moved = theta(t, s, a) + kappa(t, s) * pi(t, s, a) * A(t, s, a)
    yield "θ", forall(a, each, theta(t + 1, s, a) == moved)
    p = yield proof
    p.know(VALUES)
    p.have("κ", kappa(t, s), w, lemma3["(30a)"])
    gates = nonnegative(s=[bar(s - 1), bar(s - 2)])
    low = p.have(gamma ** R(3, 2) * tau(s - 1) > 0)
    values = p.have("Q", lemma8_i, gates, low, at_most_one["Q"](a=ACTIONS))
    p.have("A", values)
    p.have("θ", update, gradient(t, s, a), kappa(t, s))


@lemma
def parabola() -> Stating:
    yield assume(between(-1, x, 1))
    yield exp(x) <= 1 + x + x**2


@lemma
def nearly_tangent() -> Stating:
    yield assume(between(0, k, 1), between(0, q, 1), between(-1, lead, 1))
    after, weight = exp(-(x + k * q * lead)), k * q * exp(-x)
    yield between(exp(-x) - weight * lead, after, exp(-x) - weight * (lead - k * lead**2))
    p = yield proof
    move = k * q * lead
    split = p.calculus(exp(-(x + move)) == exp(-x) * exp(-move))
    short = p.have(between(-1, move, 1))
    second = p.use(parabola(x=-move), short)
    square = p.have(move**2 <= k * q * k * lead**2)
    above = p.have(exp(-move) <= 1 - k * q * (lead - k * lead**2), second, square)
    p.qed(split, above, exp_sign(x=-move))


@WAITING.lemma
def reciprocal_step() -> Stating:
    """The factor π of the gradient cancels in y = exp(−θ)."""
    each, now, after = between(0, a, 2), y(t, s, a), y(t + 1, s, a)
    yield "h", forall(a, each, [0 < h(t, s), h(t, s) <= 14 * w * now])
    yield "below", forall(a, each, after >= now - h(t, s) * A(t, s, a))
    second = A(t, s, a) - kappa(t, s) * A(t, s, a) ** 2
    yield "above", forall(a, each, after <= now - h(t, s) * second)
    p = yield proof
    p.know(normaliser, small, step_bounds["κ"])
    each, now = between(0, a, 2), y(t, s, a)
    with p.show(forall(a, each, h(t, s) == kappa(t, s) * pi(t, s, a) * now)) as weight:
        p.qed(p.calculus(exp(theta(t, s, a)) * now == 1), h(t, s), softmax)
    p.have("h", weight)
    for label in "below", "above":
        with p.show(label):
            values = {"x": theta(t, s, a), "k": kappa(t, s), "q": pi(t, s, a), "lead": A(t, s, a)}
            p.qed(
                p.use(nearly_tangent(**values), step_bounds["A"], small), weight, step_bounds["θ"]
            )


def potential(t: Any) -> Any:
    return p_ * y(t, s, a1) + 16 * (y(t, s, a0) - y(t, s, a2))


@MENDED.lemma
def potential_rises() -> Stating:
    yield assume(handover(s) <= t, t < t_ref(s))
    yield potential(t + 1) >= potential(t)
    p = yield proof
    p.know(small, p.have(between(0, t, T(s)), reference["range"]))
    lead, A1, A2 = Q(t, s, a2) - Q(t, s, a0), A(t, s, a1), A(t, s, a2)
    ahead = p.have(lead >= p_ / 8, lead_of_a2)
    rare = p.have(pi(t, s, a1) <= lead, ahead, reference["before"])
    near = p.have(between(-2 * lead, A2, 2 * lead), rare, step_bounds["Q"], advantages["a2"])
    square = p.have(A2**2 <= 2 * lead, near, step_bounds["A"](a=a2))
    second = p.have(kappa(t, s) * A2**2 <= lead / 2, square, step_bounds["κ"], small)
    p.have(p_ * A1 <= p_, step_bounds["A"](a=a1))
    rate = 16 * (lead - kappa(t, s) * A2**2) - p_ * A1
    gain = p.have(h(t, s) * rate >= 0, p.have(rate >= 0, ahead, second), reciprocal_step["h"](a=a1))
    optimal = p.have(
        p_ * y(t + 1, s, a1) >= p_ * (y(t, s, a1) - h(t, s) * A1), reciprocal_step["below"](a=a1)
    )
    p.qed(gain, optimal, reciprocal_step["below"](a=a0), reciprocal_step["above"](a=a2))


@MENDED.lemma
def drift_from() -> Stating:
    """It may start at any time u at which θ(s,a₁) is low, and θ(s,a₂) is not negative."""
    yield assume(handover(s) <= u, theta(u, s, a2) >= 0)
    yield assume({"(37)′": x >= (6300 * exp(1) / p_) ** 4})
    yield assume({"low": theta(u, s, a1) <= -log(1 + x) / 2 + R(1, 2)})
    yield forall(t, between(u, t, t_ref(s)), theta(t, s, a1) <= theta(u, s, a1) + R(1, 2))
    p = yield proof
    p.know(small)
    times = p.have([0 <= u, t_ref(s) <= T(s)], reference["range"])
    with p.induction(forall(t, between(u, t, t_ref(s)), potential(t) >= potential(u))) as rising:
        p.qed(rising.hypothesis, potential_rises)
    start, phi = y(u, s, a1), theta(u, s, a1)
    deep = p.calculus(p_ * start >= 1600, RANGES, p["(37)′"], p["low"])
    common = p.calculus(y(u, s, a2) <= 1, theta(u, s, a2) >= 0)
    with p.show(forall(t, u < t, t <= t_ref(s), y(t, s, a1) >= R(2, 3) * start)) as kept:
        last, now = t - 1, y(t - 1, s, a1)
        p.know(p.have(between(0, last, T(s)), times))
        rare = reference["before"](t=last)
        scaled = p.have(p_ * now >= R("0.98") * p_ * start, rising(t=last), rare, deep, common)
        before = p.have(now >= R("0.98") * start, scaled)
        step = [reciprocal_step[x](t=last, a=a1) for x in ("h", "below")]
        p.have(h(last, s) <= now / 9, step, small)
        p.qed(before, p.have(y(t, s, a1) >= R(8, 9) * now, step, step_bounds["A"](t=last, a=a1)))
    half = p.calculus(exp(-phi - R(1, 2)) <= R(2, 3) * start)
    p.qed(kept, half, exp_increases(x=-phi - R(1, 2), y=-theta(t, s, a1)))


@MENDED.lemma
def drift() -> Stating:
    phi, when = theta(handover(s), s, a1), t_ref(s)
    yield "gain", forall(t, between(handover(s), t, when), theta(t, s, a1) <= phi + R(1, 2))
    yield "a₂ leads", [phi + R(1, 2) < 0, theta(when, s, a0) < 0, theta(when, s, a2) > 0]
    p = yield proof
    p.know(crossing, large_X["X"], reference["range"])
    gain = p.have("gain", p.use(drift_from(u=handover(s), x=X(s)), large_X["(37)"], at_handover))
    low = p.use(eq192(X=X(s), phi=theta(handover(s), s, a1)), large_X["(37)"], at_handover["(176)"])
    negative = p.calculus(log(c) < 0, RANGES)
    p.have("a₂ leads", gain(t=t_ref(s)), low, negative, reference, centred["three"](t=t_ref(s)))


VALUES = [nonnegative, at_most_one["V"]]
"""0 ≤ V ≤ 1 on the run."""


@STEP.step(
    "pg.eq192",
    title="a₂ overtakes a₀ before the reference time",
    lead="If $t_{\\mathrm{ref}}$ came first, the left side would bound $\\theta(s,a_0)$ there.",
    over=DEEP,
)
def eq192(gamma: Real, c_p: Real, phi: Real) -> Stating:
    yield phi + R(1, 2) - log(c_p * (1 - gamma) / 16128) < 0
