"""Appendix F.5: from t_ref, π̂(a₁|s) grows by O(π̂²) in a step, so it needs 1/π̂ steps."""

from ..instances.runs import WITH_37
from ..lemma08_q_functions import lemma8_ii
from ..lemma11_recursions import lemma11_iv
from ..lemma14_two_action_step import odds_step
from ..regime import instance
from .drift import drift, step_bounds
from .head_start import lemma5_sharpened
from .reference_time import *
from .stage2 import linear_bounds

_FINAL_STAGE, g1, g2 = [t0 <= t, t < T(s)], gradient(t, s, a1), gradient(t, s, a2)
_CONSEQUENCE = (
    "With 1−γ for (1−γ)², the printed argument falls short of (38c) by a factor 1−γ. A sharper form"
    " of Lemma 5 wins it back, so Lemma 7 and both theorems survive."
)


def gap(t: Any, action: Any, other: Any) -> Any:
    return theta(t, s, action) - theta(t, s, other)


def ratio(t: Any, action: Any = a1, other: Any = a2) -> Any:
    return exp(gap(t, action, other))


@STEP.theorem(
    "pg.eq211",
    title="θ(s,a₁) rises no faster than π(a₁|s)",
    reading="Where the same bound first appears, before (184), it has a stray factor η.",
    foil=Foil("1/3 for 14", C=R(1, 3)),
)
def eq211(C: Real | int = 14) -> Stating:
    yield "(211)", forall(t, _FINAL_STAGE, g1 <= C * c_m * (1 - gamma) * pi(t, s, a1))
    p = yield proof
    p.qed(crossing["handover"], step_bounds["κ"], step_bounds["A"](a=a1), g1)


@LATE.theorem(
    "pg.eq220",
    title="π̂(a₁|s) grows at most quadratically",
    erratum=Erratum(
        WITH_37,
        "The two gradient bounds that it is drawn from have one factor 1−γ, and (220) has two. The"
        " advantage of a₁ is of order 1 here, not 1−γ.",
        _CONSEQUENCE,
        cause=FACTOR_220,
    ),
    lapses=Lapse(
        "The third line of (220) takes a maximum with 0, and is joined to the second by “=”.",
        "Write ≤, which is the direction that is needed.",
        cause=EQUALS_SIGN,
    ),
)
def eq220() -> Stating:
    r"""While $a_2$ is the likeliest action, the left side is what one step adds to
    $\hat\pi(a_1 \mid s)$."""
    x, likeliest = pi_hat(t, s, a1), [theta(t, s, a2) >= theta(t, s, a) for a in (a0, a1)]
    bounded = x * expm1(eta * (g1 - g2)) <= 56 * c_m * eta * (1 - gamma) ** 2 * x**2
    yield "(220)", forall(t, [ref <= t, t < T(s)], likeliest, bounded)


@eq220.repairing(setting=STEP, foil=Foil("0.9 for 56", C=R("0.9")))
def eq220_repaired(C: Real | int = 56) -> Stating:
    x, move, most = ratio(t), eta * (g1 - g2), 28 * w * pi(t, s, a1)
    bounded = x * expm1(move) <= C * c_m * eta * (1 - gamma) * x**2
    yield "(220)", forall(t, _FINAL_STAGE, Q(t, s, a2) >= Q(t, s, a0), bounded)
    p = yield proof
    with p.show("(220)"):
        short = p.have(move <= most, eq211, eq221, w)
        chord = p.use(linear_bounds(w=most)), exp_increases(x=move, y=most)
        p.qed(p.have(exp(move) - 1 <= 56 * w * x, short, chord, odds(a=a1, b=a2)), w)


@STEP.theorem(
    "pg.eq221",
    title="θ(s,a₂) falls no faster than π(a₁|s)",
    reading="This is the display between (220) and (222), whose number our copy has lost. Its first"
    " line for θ(s,a₂) lacks the factor π(a₂|s), which does not affect the bound. The condition on"
    " Q is what it uses of (195).",
    foil=Foil("1/3 for 14", C=R(1, 3)),
)
def eq221(C: Real | int = 14) -> Stating:
    slow = g2 >= -C * c_m * (1 - gamma) * pi(t, s, a1)
    yield "(221)", forall(t, _FINAL_STAGE, Q(t, s, a2) >= Q(t, s, a0), slow)
    p = yield proof
    p.know(crossing["handover"])
    with p.show("(221)"):
        lead = p.have(A(t, s, a2) >= -pi(t, s, a1), advantages["a2"], step_bounds["Q"])
        p.qed(lead, step_bounds["κ"], g2)


def _recovery(rate: Any) -> Any:
    return T(s) - t_ref(s) >= (1 / pi_hat(t_ref(s), s, a1) - 2 / (1 - gamma)) / rate


@LATE.theorem(
    "pg.eq222",
    title="The time to recover",
    erratum=Erratum(
        {**instance("0.999999", 3, 10**80), "s": 3},
        "It inherits the extra factor 1−γ of (220). The bound has other slack, so only a long"
        " horizon shows the error.",
        _CONSEQUENCE,
        cause=FACTOR_220,
    ),
    method=TIMES,
)
def eq222() -> Stating:
    yield "(222)", _recovery(56 * c_m * eta * (1 - gamma) ** 2)


@eq222.repairing(setting=MENDED, reading=IN_FORCE, foil=Foil("10⁻⁴ for 56", C=R("1e-4")))
def eq222_repaired(C: Real | int = 56) -> Stating:
    yield "(222)", _recovery(C * c_m * eta * (1 - gamma))
    p = yield proof
    p.know(drift["π̂"], times := p.have([0 <= t0, between(t0, ref, T(s))], reference["range"]))
    recurrence = ratio(t + 1) <= ratio(t) + 56 * w * ratio(t) ** 2
    steps = odds_step["θ"](a=a1, b=a2), eq220_repaired, at_handover["(195)"], times, w
    slow = p.have(forall(t, ref <= t, t < T(s), recurrence), steps)
    recursion = lemma11_iv(x=lambda i: ratio(ref + i), c_plus=56 * w, t_0=T(s) - ref)
    wait = p.use(recursion, slow(t=ref + t - 1), times)
    crossed = lemma8_ii(t=T(s)), crossing["T"], odds(t=T(s), a=a1, b=a2)
    long = p.have(T(s) - ref >= (1 / ratio(ref) - 2 / (1 - gamma)) / (56 * w), wait, crossed)
    p.qed(long, drift["π̂"], w)


@MENDED.theorem(
    "pg.eq223",
    title="At the reference time, a₁ is buried",
    reading=f"{IN_FORCE} The sharpened form is not in the paper.",
    foil=Foil("the power 1.6 for 3/2", power=R("1.6")),
    method=TIMES,
)
def eq223(power: Real = R(3, 2)) -> Stating:
    rare = pi_hat(t_ref(s), s, a1)
    yield "(223)", rare <= 16128 * exp(3) / (p_ * X(s) ** power)
    yield "sharpened", rare <= 16128 * exp(3) / (c_p * X(s) ** power)
    p = yield proof
    p.know(large_X["X"])
    gain = drift["gain"](t=ref), at_handover["(36)"], lemma5_sharpened["θ(s,a₁)"]
    lag, level = gap(ref, a1, a2), 3 - R(3, 2) * log(1 + X(s)) + log(1 - gamma) - log(c)
    below = p.have(lag <= level, gain, reference, centred["three"](t=ref))
    bound = 16128 * exp(3) / (c_p * X(s) ** R(3, 2))
    value = p.calculus(exp(level) <= bound, UNIT, c_p > 0, X(s) >= 320)
    p.have("(223)", p.have("sharpened", below, value, drift["π̂"], exp_increases(x=lag, y=level)))


@STEP.step("pg.lemma7.step6", title="The constant of (38c)")
def constant_38c(gamma: Real, c_p: Real, X: Real) -> Stating:
    """The sharpened (223) is put into the repaired (222), and both sides are multiplied by its
    denominator. The constant $10^{-10}$ survives."""
    inverse = c_p * X ** R(3, 2) / (16128 * exp(3))
    wanted = 56 * R("1e-10") * c_p * (35 * X / gamma) ** R(3, 2)
    yield chain(wanted, inverse / 2, inverse - 2 / (1 - gamma))
