"""From the handover to t_ref, θ(s,a₁) gains at most 1/2. One potential serves for both stages."""

from ..lemma02_visitation_lower import step_size
from ..lemma03_visitation_upper import lemma3
from ..lemma08_q_functions import lemma8_i
from ..lemma10_nonnegative_values import nonnegative
from .reference_time import *

x, k, q, lead = real("x"), real("k", r"\kappa"), real("q", r"\pi"), real("lead", "A")
WAITING = STEP.narrowed(assume(between(0, t, T(s))))


@define("y^{(#1)}(#2, #3)", t, s, a)
def y(t: Any, s: Any, a: Any) -> Any:
    return exp(-theta(t, s, a))


@define("h^{(#1)}(#2)", t, s, opaque=True)
def h(t: Any, s: Any) -> Any:
    """One step takes about hA from y, whatever the action's probability is."""
    return kappa(t, s) / Z(t, s)


@WAITING.lemma
def step_bounds() -> Stating:
    """Until the crossing a step is of order w, and all values lie between 0 and 1."""
    yield "κ", [between(0, d(t, s) / (1 - gamma), 14 * c_m * (1 - gamma)), kappa(t, s) <= 14 * w]
    yield "Q", [between(0, Q(t, s, action), 1) for action in ACTIONS]
    yield "A", forall(a, between(0, a, 2), between(-1, A(t, s, a), 1))
    p = yield proof
    p.have("κ", lemma3["(30a)"], step_size["ceiling"])
    gates = nonnegative(s=[bar(s - 1), bar(s - 2)])
    values = p.have("Q", lemma8_i, gates, at_most_one["Q"](a=ACTIONS))
    p.have("A", values, nonnegative, at_most_one["V"])


@lemma
def nearly_tangent() -> Stating:
    """A short move of x changes exp(−x) by nearly its tangent."""
    yield assume(between(0, k, 1), between(0, q, 1), between(-1, lead, 1))
    after, weight, move = exp(-(x + k * q * lead)), k * q * exp(-x), k * q * lead
    yield between(exp(-x) - weight * lead, after, exp(-x) - weight * (lead - k * lead**2))
    p = yield proof
    parabola = p.calculus(forall(q, between(-1, q, 1), exp(q) <= 1 + q + q**2))
    p.qed(p.calculus(after == exp(-x) * exp(-move)), parabola(q=-move), exp_sign(x=-move))


@WAITING.lemma
def reciprocal_step() -> Stating:
    """The factor π of the gradient cancels in y = exp(−θ)."""
    now, after, lead, k = y(t, s, a), y(t + 1, s, a), A(t, s, a), kappa(t, s)
    yield assume(between(0, a, 2))
    yield "h", [0 < h(t, s), h(t, s) <= 14 * w * now]
    yield "step", between(now - h(t, s) * lead, after, now - h(t, s) * (lead - k * lead**2))
    p = yield proof
    p.know(normaliser, step_bounds["κ"], step_size["range"])
    inverse = p.calculus(exp(theta(t, s, a)) * now == 1)
    weight = p.have(h(t, s) == k * pi(t, s, a) * now, inverse, h(t, s), softmax)
    p.have("h", weight)
    moved = p.have(theta(t + 1, s, a) == theta(t, s, a) + k * pi(t, s, a) * lead, update, step_size)
    tangent = nearly_tangent(x=theta(t, s, a), k=k, q=pi(t, s, a), lead=lead)
    p.qed(p.use(tangent, step_bounds), weight, moved)


def potential(t: Any) -> Any:
    return p_ * y(t, s, a1) + 16 * (y(t, s, a0) - y(t, s, a2))


@MENDED.lemma
def potential_rises() -> Stating:
    """Before t_ref, what a₂ gains on a₀ outweighs whatever a₁ gains."""
    yield from (assume(t0 <= t, t < ref), potential(t + 1) >= potential(t))
    p = yield proof
    p.know(p.have(between(0, t, T(s)), reference["range"]))
    lead, A1, A2 = Q(t, s, a2) - Q(t, s, a0), A(t, s, a1), A(t, s, a2)
    bend = kappa(t, s) * A2**2
    ahead = p.have([lead >= p_ / 8, pi(t, s, a1) <= lead], at_handover, reference["before"])
    near = p.have(between(-2 * lead, A2, 2 * lead), ahead, step_bounds["Q"], advantages["a2"])
    second = p.have(bend <= lead / 2, near, step_bounds["A"](a=a2), step_bounds["κ"])
    rate, step = 16 * (lead - bend) - p_ * A1, reciprocal_step["step"]
    gain = p.have(rate >= 0, ahead, second, p.have(p_ * A1 <= p_, step_bounds["A"](a=a1)))
    optimal = p.have(p_ * y(t + 1, s, a1) >= p_ * (y(t, s, a1) - h(t, s) * A1), step(a=a1))
    gains = p.have(h(t, s) * rate >= 0, gain, reciprocal_step["h"](a=a1))
    falls = p.have(y(t + 1, s, a2) <= y(t, s, a2) - h(t, s) * (A2 - bend), step(a=a2))
    rises = p.have(y(t + 1, s, a0) >= y(t, s, a0) - h(t, s) * A(t, s, a0), step(a=a0))
    p.qed(gains, optimal, falls, rises)


@MENDED.lemma
def drift_from() -> Stating:
    """Up to t_ref θ(s,a₁) gains at most 1/2, from any time when it is low and θ(s,a₂) ≥ 0."""
    phi, start = theta(u, s, a1), y(u, s, a1)
    yield assume(t0 <= u, theta(u, s, a2) >= 0, x >= (6300 * exp(1) / p_) ** 4)
    yield assume("low", phi <= -log(1 + x) / 2 + R(1, 2))
    yield forall(t, between(u, t, ref), theta(t, s, a1) <= phi + R(1, 2))
    p = yield proof
    with p.induction(forall(t, between(u, t, ref), potential(t) >= potential(u))) as rising:
        p.qed(rising.hypothesis, potential_rises)
    deep = p.calculus(p_ * start >= 1600, RANGES, x >= (6300 * exp(1) / p_) ** 4, p["low"])
    common = p.calculus(y(u, s, a2) <= 1, theta(u, s, a2) >= 0)
    with p.show(forall(t, u < t, t <= ref, y(t, s, a1) >= R(2, 3) * start)) as kept:
        last, now, gap = t - 1, y(t - 1, s, a1), theta(t - 1, s, a1) - theta(t - 1, s, a0)
        p.know(p.have(between(0, last, T(s)), reference["range"]))
        p.have(exp(gap) < c, reference["before"](t=last), odds(t=last, a=a1, b=a0))
        rare = p.have(y(last, s, a0) <= c * now, p.calculus(y(last, s, a0) == exp(gap) * now))
        before = p.have(p_ * now >= R("0.98") * p_ * start, rising(t=last), rare, deep, common)
        step = reciprocal_step(t=last, a=a1), step_bounds["A"](t=last, a=a1)
        p.qed(before, p.have(y(t, s, a1) >= R(8, 9) * now, step))
    half = p.calculus(exp(-phi - R(1, 2)) <= R(2, 3) * start)
    p.qed(kept, half, exp_increases(x=-phi - R(1, 2), y=-theta(t, s, a1)))


@STEP.step("pg.eq192", title="a₂ overtakes a₀ before the reference time")
def eq192(gamma: Real, c_p: Real, phi: Real) -> Stating:
    r"""If $t_{\mathrm{ref}}$ came first, the left side would bound $\theta(s,a_0)$ there."""
    yield phi + R(1, 2) - log(c_p * (1 - gamma) / 16128) < 0


@MENDED.lemma
def drift() -> Stating:
    """From the handover to t_ref θ(s,a₁) gains at most 1/2, and by then a₂ is the likeliest."""
    phi = theta(t0, s, a1)
    yield "gain", forall(t, between(t0, t, ref), theta(t, s, a1) <= phi + R(1, 2))
    yield "a₂ leads", [phi + R(1, 2) < 0, theta(ref, s, a0) < 0, theta(ref, s, a2) > 0]
    yield "π̂", pi_hat(ref, s, a1) == exp(theta(ref, s, a1) - theta(ref, s, a2))
    p = yield proof
    gain = p.have("gain", p.use(drift_from(u=t0, x=X(s)), large_X["(37)"], at_handover))
    low = p.use(eq192(X=X(s), phi=phi), large_X["(37)"], at_handover["(176)"])
    there = gain(t=ref), reference["range"], reference["(38a)"], centred["three"](t=ref)
    leads = p.have("a₂ leads", there, low, p.calculus(log(c) < 0, RANGES))
    p.have("π̂", leads, there, theta_max(ref, s), pi_hat(ref, s, a1))
