"""The paper's stages on the run: how long the first lasts, and how a₀ fades in the second."""

from ..lemma03_visitation_upper import lemma3
from ..lemma11_recursions import lemma11_iii, quick_fall
from ..lemma14_two_action_step import odds_step
from .drift import drift, drift_from
from .recovery import gap, ratio
from .reference_time import *
from .stage1 import KNOWN, eq190, eq191, eq197_repaired, eq200, hat, in_force, x0, x1
from .stage2 import eq216


@define("wp", opaque=True)
def _rate() -> Any:
    return c_p * c_m * eta * (1 - gamma) ** 2


rate, turn, phi = _rate(), t_tran(s), theta(t0, s, a1)


@MENDED.lemma
def transition() -> Stating:
    """By t_ref, a₂ has overtaken a₀."""
    yield "exists", has_value(turn)
    yield "rate", rate > 0
    yield "range", [reached(turn), 0 <= t0, between(t0, turn, ref), gap(turn, a2, a0) >= 0]
    yield "before", forall(t, t0 <= t, t < turn, pi(t, s, a2) < pi(t, s, a0))
    p = yield proof
    by_then = p.have([between(0, t0, ref), gap(ref, a2, a0) >= 0], reference, drift["a₂ leads"])
    finite, least = p.have(reached(turn), by_then, witness=ref), p.meaning(turn)
    p.defined(p.have("exists", finite))
    p.qed(finite, by_then, least(t=[t, ref]), order(a=a0, b=a2), rate)


STAGES = MENDED.narrowed(facts=[transition["exists"], transition["rate"](s=s)])


@MENDED.lemma
def in_stages() -> Stating:
    """Before t_ref, the iterate meets the hypotheses of the estimates of a single step."""
    yield assume(t0 <= ANY, ANY < ref)
    yield [ANY >= 0, x1 < c * x0, x1 < x0, *KNOWN.values()]
    p = yield proof
    values = crossing["handover"], crossing["T"], lemma3["(30a)"], at_handover["(195)"]
    p.qed(reference["range"], values, reference["before"])


@STAGES.lemma
def first_stage() -> Stating:
    """(191): in Stage I θ(s,a₂) stays non-negative and (190) holds, so Lemma 11 (iii) applies."""
    yield turn - t0 <= (1 + rate / 150) / (rate / 150 * exp(phi))
    p = yield proof
    p.know(large_X["X"], times := p.have([between(0, t0, turn), turn <= ref], transition["range"]))
    never_negative = forall(t, between(t0, t, turn), theta(t, s, a2) >= 0)
    with p.induction(never_negative, at_handover["(36)"]) as positive:
        stage = transition["before"], p.use(in_stages, times)
        p.qed(positive.hypothesis, p.use(eq197_repaired, stage), in_force["π"], update(a=a2), stage)
    y, lag, level = ratio(t, a2, a0), gap(t, a1, a2), R(1, 2) - log(1 + X(s)) / 2
    value = p.calculus(exp(level) == exp(R(1, 2)) / sqrt(1 + X(s)), X(s) >= 320)
    small = value, p.use(eq200(X=X(s)), large_X["(37)"]), exp_increases(x=lag, y=level)
    faster = [y < 1, ratio(t + 1, a2, a0) >= y + rate / 150 * y**2]
    with p.show(forall(t, t0 <= t, t < turn, faster)) as overtaking:
        stage = transition["before"], p.use(in_stages, times)
        same = p.have([hat(t, s, a2) == y, y < 1], stage, hat(t, s, a2), odds(a=a2, b=a0))
        low = times, positive, drift["gain"], at_handover["(176)"]
        rare = p.have(exp(lag) <= gamma * c_p / 1050, low, small)
        grows = p.use(eq190["(190)"], stage, rare, odds(a=a1, b=a2))
        p.qed(same, grows, rate, p.use(odds_step["θ"](a=a2, b=a0), stage))
    passed = transition["range"], exp_sign(x=gap(turn, a2, a0))
    recursion = lemma11_iii(x=lambda i: ratio(t0 + i, a2, a0), c_minus=rate / 150, c_x=1)
    length = p.use(recursion(t_0=turn - t0), overtaking(t=[t0 + t, t0 + t - 1]), passed)
    lead = times, at_handover, centred["three"](t=t0), exp_increases(x=phi, y=gap(t0, a2, a0))
    p.qed(length, p.have(ratio(t0 + 0, a2, a0) >= exp(phi), lead))


@STAGES.theorem(
    "pg.eq206",
    title="On a run, θ(s,a₁) gains little before the reference time",
    reading=IN_FORCE,
    foil=Foil("1 for 288", C=1),
    equations=("182", "188", "193", "202", "207", "209", "217"),
    method=f"{SAMPLED} Where t_tran is the handover, (182) and (193) say nothing.",
)
def eq206(C: int = 288) -> Stating:
    pace = c_p * c_m * eta * (1 - gamma) ** 2
    first, second = [t0 <= t, t <= turn], [turn < t, t <= t_ref(s)]
    yield "(206)", forall(t, second, theta(t, s, a1) - theta(turn, s, a1) <= R(1, 2))
    yield "(182)", forall(t, first, theta(t, s, a1) - theta(t0, s, a1) <= R(1, 2))
    yield "the order of the stages", turn <= t_ref(s)
    yield "(193)", turn - t0 <= 225 / (pace * exp(theta(t0, s, a1)))
    yield "(202)", forall(t, second, theta(t, s, a2) >= theta(t, s, a0))
    yield "(207)", forall(t, second, pi_hat(t, s, a0) <= 1 / (1 + pace / C * (t - turn)))
    p = yield proof
    times = p.have([0 <= t0, t0 <= turn, turn <= ref], transition["range"])
    p.defined(p.have(forall(t, t > turn, 1 + pace / 288 * (t - turn) > 0), rate))
    p.have("(182)", times, drift["gain"])
    low = p.have([theta(turn, s, a1) <= phi + R(1, 2), phi + R(1, 2) < 0], times, drift(t=turn))
    above = p.have(theta(turn, s, a2) >= 0, low, transition["range"], centred["three"](t=turn))
    again = p.use(drift_from(u=turn, x=X(s)), large_X, times, above, low, at_handover["(176)"])
    p.have("(206)", again)
    p.have("(193)", first_stage, p.use(eq191(y=exp(phi)), low, exp_sign(x=phi)), rate)
    z, after = ratio(t, a0, a2), ratio(t + 1, a0, a2)
    fading = forall(t, between(turn, t, ref), [z <= 1, 1 / z >= 1 + rate / 224 * (t - turn)])
    with p.induction(fading, transition["range"], exp_sign(x=gap(turn, a0, a2))) as falling:
        stage = falling.hypothesis, odds(a=a0, b=a2), p.use(in_stages, times)
        moved = p.use(eq216["(216)"], stage), p.use(odds_step["θ"](a=a0, b=a2), stage)
        same = p.have(hat(t, s, a0) == z, stage, hat(t, s, a0))
        fades = p.have(after <= z - rate / 224 * z**2, same, moved, rate)
        p.qed(falling.hypothesis, fades, p.use(quick_fall(c=rate / 224, x=z, y=after), fades))
    p.have("(202)", falling, exp_sign(x=gap(t, a0, a2)))
    with p.show("(207)"):
        less = theta_max(t, s), exp_increases(x=theta(t, s, a0) - theta_max(t, s), y=gap(t, a0, a2))
        p.qed(less, p.have(z <= 1 / (1 + rate / 288 * (t - turn)), falling), pi_hat(t, s, a0), rate)
