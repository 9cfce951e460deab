"""The paper's stages on the run: how long the first lasts, and how a₀ fades in the second."""

from verify.papers.pg.theory import *

from ..lemma03_visitation_upper import lemma3
from ..lemma11_recursions import lemma11_iii, quick_fall
from .drift import drift, drift_from
from .setup import IN_FORCE, MENDED, X, at_handover, c, hat, large_X, lead_of_a2, reference
from .stage1 import eq190, eq191, eq197_repaired, eq200
from .stage2 import eq216

t0, turn, ref = handover(s), t_tran(s), t_ref(s)
phi = theta(t0, s, a1)


@define("wp", opaque=True)
def _rate() -> Any:
    return c_p * c_m * eta * (1 - gamma) ** 2


rate = _rate()


def gap(t: Any, action: Any, other: Any) -> Any:
    return theta(t, s, action) - theta(t, s, other)


def ratio(t: Any, action: Any, other: Any) -> Any:
    return exp(gap(t, action, other))


@MENDED.lemma
def in_stages() -> Stating:
    """Before t_ref, the iterate meets the hypotheses of the estimates of a single step."""
    yield assume(t0 <= t, t < ref)
    yield "late", [t >= 0, V(t, bar(s - 1)) >= tau(s), V(t, s) < tau(s)]
    yield "rare", [d(t, s) <= 14 * c_m * (1 - gamma) ** 2, pi(t, s, a1) < c * pi(t, s, a0)]
    yield "(195)", Q(t, s, a2) - Q(t, s, a0) >= p_ / 8
    move = exp(eta * (gradient(t, s, a) - gradient(t, s, b)))
    actions = [between(0, a, 2), between(0, b, 2)]
    yield "step", forall([a, b], actions, ratio(t + 1, a, b) == ratio(t, a, b) * move)
    p = yield proof
    times = p.have([0 <= t, t < T(s)], reference["range"])
    p.have("late", times, crossing["handover"], crossing["T"])
    p.have("rare", times, lemma3["(30a)"], ref)
    p.have("(195)", lead_of_a2)
    with p.show("step"):
        lead, move = gap(t, a, b), eta * (gradient(t, s, a) - gradient(t, s, b))
        p.qed(p.calculus(exp(lead + move) == exp(lead) * exp(move)), times, update(a=[a, b]))


@MENDED.lemma
def transition_comes() -> Stating:
    """By t_ref, a₂ has overtaken a₀."""
    yield has_value(turn)
    p = yield proof
    p.have(reached(turn), reference["range"], drift["a₂ leads"], witness=ref)


STAGES = MENDED.narrowed(facts=[transition_comes])


@STAGES.lemma
def transition() -> Stating:
    yield "range", [reached(turn), 0 <= t0, between(t0, turn, ref)]
    yield "there", theta(turn, s, a2) >= theta(turn, s, a0)
    yield "before", forall(t, t0 <= t, t < turn, theta(t, s, a2) < theta(t, s, a0))
    p = yield proof
    by_then = p.have(
        [0 <= t0, t0 <= ref, theta(ref, s, a2) >= theta(ref, s, a0)],
        reference["range"],
        drift["a₂ leads"],
    )
    finite, least = p.have(reached(turn), by_then, witness=ref), p.meaning(turn)
    p.have("before", by_then, least)
    p.qed(finite, by_then, least(t=ref))


@STAGES.lemma
def overtaking() -> Stating:
    """(190) on the run, and that θ(s,a₂) rises."""
    yield assume(t0 <= t, t < turn, theta(t, s, a2) >= 0)
    y = ratio(t, a2, a0)
    yield [theta(t + 1, s, a2) >= 0, y < 1, ratio(t + 1, a2, a0) >= y + rate / 150 * y**2]
    p = yield proof
    p.know(p.have(t < ref, transition["range"]), large_X["X"])
    behind = p.have(pi(t, s, a2) < pi(t, s, a0), transition["before"], order(a=a0, b=a2))
    stage, y = [behind, in_stages["late"], in_stages["rare"], in_stages["(195)"]], ratio(t, a2, a0)
    rare = p.have(pi(t, s, a1) < pi(t, s, a0), in_stages["rare"])
    same = p.have([hat(a2, t) == y, y < 1], behind, rare, hat(a2, t), odds(a=a2, b=a0))
    lag, level = gap(t, a1, a2), R(1, 2) - log(1 + X(s)) / 2
    low = p.have(lag <= level, drift["gain"], at_handover["(176)"])
    value = p.calculus(exp(level) == exp(R(1, 2)) / sqrt(1 + X(s)), X(s) >= 320)
    rarer = p.have(
        exp(lag) <= gamma * c_p / 1050,
        low,
        value,
        exp_increases(x=lag, y=level),
        p.use(eq200(X=X(s)), large_X["(37)"]),
    )
    rarer = p.have(
        pi(t, s, a1) <= gamma * c_p / 1050 * pi(t, s, a2), rarer, odds(a=a1, b=a2), name="(200)"
    )
    rises = p.have(gradient(t, s, a2) >= 0, same, p.use(eq197_repaired, stage))
    kept = p.have(theta(t + 1, s, a2) >= 0, rises, update(a=a2), in_stages["late"])
    p.qed(same, p.use(eq190["(190)"], stage, rarer), rate, in_stages["step"](a=a2, b=a0), kept)


@MENDED.lemma
def fading() -> Stating:
    """(216) on the run."""
    yield assume(t0 <= t, t < ref, theta(t, s, a2) >= theta(t, s, a0))
    z = ratio(t, a0, a2)
    yield ratio(t + 1, a0, a2) <= z - rate / 224 * z**2
    p = yield proof
    ahead = p.have(pi(t, s, a2) >= pi(t, s, a0), order(a=a0, b=a2))
    stage = [ahead, in_stages["late"], in_stages["rare"], in_stages["(195)"]]
    rare = p.have(pi(t, s, a1) < pi(t, s, a0), in_stages["rare"])
    same = p.have(hat(a0, t) == ratio(t, a0, a2), ahead, rare, hat(a0, t), odds(a=a0, b=a2))
    p.qed(same, p.use(eq216["(216)"], stage), rate, in_stages["step"](a=a0, b=a2))


@STAGES.lemma
def first_stage() -> Stating:
    """(191), from Lemma 11 (iii)."""
    yield turn - t0 <= (1 + rate / 150) / (rate / 150 * exp(phi))
    p = yield proof

    def y(i: Any) -> Any:
        return ratio(t0 + i, a2, a0)

    p.know(p.have(rate > 0, rate))
    times, steps = p.have([0 <= t0, t0 <= turn], transition["range"]), turn - t0
    never_negative = forall(t, between(t0, t, turn), theta(t, s, a2) >= 0)
    with p.induction(never_negative, at_handover["(36)"]) as positive:
        p.qed(positive.hypothesis, overtaking)
    now, before = ([fact(t=i) for fact in (positive, overtaking)] for i in (t0 + t, t0 + t - 1))
    below = p.have(forall(t, 0 <= t, t < steps, y(t) < 1), now)
    eq57a = forall(t, 0 < t, t <= steps, y(t) >= y(t - 1) + rate / 150 * y(t - 1) ** 2)
    grows = p.have(eq57a, before)
    passed = p.have(y(steps) >= 1, transition["there"], exp_sign(x=gap(turn, a2, a0)))
    recursion = lemma11_iii(x=y, c_minus=rate / 150, c_x=1, t_0=steps)
    length = p.use(recursion, times, below, grows, passed)
    lead = p.have(phi <= gap(t0, a2, a0), times, at_handover["(36)"], centred["three"](t=t0))
    p.qed(length, p.have(y(0) >= exp(phi), lead, exp_increases(x=phi, y=gap(t0, a2, a0))))


@STAGES.lemma
def second_stage() -> Stating:
    """The induction of Lemma 11 (ii), which also keeps a₂ ahead of a₀."""
    yield forall(t, between(turn, t, ref), 1 / ratio(t, a0, a2) >= 1 + rate / 224 * (t - turn))
    p = yield proof
    p.know(p.have(rate > 0, rate))
    start = p.have(ratio(turn, a0, a2) <= 1, transition["there"], exp_sign(x=gap(turn, a0, a2)))
    with p.induction("", start) as falling:
        z, after = ratio(t, a0, a2), ratio(t + 1, a0, a2)
        ahead = p.have(
            gap(t, a0, a2) <= 0, p.have(z <= 1, falling.hypothesis), exp_sign(x=gap(t, a0, a2))
        )
        step = p.use(quick_fall(c=rate / 224, x=z, y=after), ahead, transition["range"], fading)
        p.qed(falling.hypothesis, step)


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
    p.know(p.have(rate > 0, rate))
    times = p.have([0 <= t0, between(t0, turn, ref)], transition["range"])
    p.have("the order of the stages", times)
    p.defined(p.have(forall(t, t > turn, 1 + pace / 288 * (t - turn) > 0), rate))
    p.have("(182)", times, drift["gain"])
    low = p.have([theta(turn, s, a1) <= phi + R(1, 2), phi + R(1, 2) < 0], times, drift(t=turn))
    there = [transition["there"], centred["three"](t=turn)]
    above = p.have(theta(turn, s, a2) >= 0, low, times, there)
    p.have(
        "(206)",
        p.use(drift_from(u=turn, x=X(s)), large_X["(37)"], times, above, low, at_handover["(176)"]),
    )
    p.have("(193)", first_stage, p.use(eq191(y=exp(phi)), low, exp_sign(x=phi)), rate)
    z, behind = ratio(t, a0, a2), gap(t, a0, a2)
    with p.show("(202)"):
        p.qed(p.have(z <= 1, second_stage), exp_sign(x=behind))
    with p.show("(207)"):
        top = theta(t, s, a0) - theta_max(t, s)
        less = p.have(
            pi_hat(t, s, a0) <= z, pi_hat(t, s, a0), theta_max(t, s), exp_increases(x=top, y=behind)
        )
        p.qed(less, p.have(z <= 1 / (1 + rate / 288 * (t - turn)), second_stage), rate)
