"""The proof of (38c): from t_ref, π̂(a₁|s) grows by O(π̂²) in a step, so it needs 1/π̂ steps."""

from verify.papers.pg.theory import *

from ..instances.edges import WITH_37
from ..lemma03_visitation_upper import lemma3
from ..lemma08_q_functions import lemma8_ii
from ..lemma11_recursions import lemma11_iv
from ..regime import instance
from .drift import drift, small, step_bounds
from .head_start import lemma5_sharpened
from .setup import (
    DEEP,
    IN_FORCE,
    LATE,
    MENDED,
    STEP,
    X,
    at_handover,
    c,
    large_X,
    lead_of_a2,
    reference,
)
from .stage2 import linear_bounds

_FINAL_STAGE = [handover(s) <= t, t < T(s)]


@STEP.theorem(
    "pg.eq211",
    title="θ(s,a₁) rises no faster than π(a₁|s)",
    reading="Where the same bound first appears, before (184), it has a stray factor η.",
    foil=Foil("1/3 for 14", C=R(1, 3)),
)
def eq211(C: Real | int = 14) -> Stating:
    yield (
        "(211)",
        forall(t, _FINAL_STAGE, gradient(t, s, a1) <= C * c_m * (1 - gamma) * pi(t, s, a1)),
    )
    p = yield proof
    p.know(crossing)
    with p.show("(211)"):
        weight = p.have(between(0, d(t, s) / (1 - gamma), 14 * c_m * (1 - gamma)), lemma3["(30a)"])
        share = p.have(pi(t, s, a1) * A(t, s, a1) <= pi(t, s, a1), step_bounds["A"](a=a1))
        p.qed(weight, share, gradient(t, s, a1))


@STEP.theorem(
    "pg.eq221",
    title="θ(s,a₂) falls no faster than π(a₁|s)",
    reading="This is the display between (220) and (222), whose number our copy has lost. Its first"
    " line for θ(s,a₂) lacks the factor π(a₂|s), which does not affect the bound. The condition on"
    " Q is what it uses of (195).",
    foil=Foil("1/3 for 14", C=R(1, 3)),
)
def eq221(C: Real | int = 14) -> Stating:
    slow = gradient(t, s, a2) >= -C * c_m * (1 - gamma) * pi(t, s, a1)
    yield "(221)", forall(t, _FINAL_STAGE, Q(t, s, a2) >= Q(t, s, a0), slow)
    p = yield proof
    p.know(crossing)
    with p.show("(221)"):
        weight = p.have(between(0, d(t, s) / (1 - gamma), 14 * c_m * (1 - gamma)), lemma3["(30a)"])
        lead = p.have(A(t, s, a2) >= -pi(t, s, a1), advantages["a2"], step_bounds["Q"])
        share = p.have(pi(t, s, a2) * A(t, s, a2) >= -pi(t, s, a1), lead)
        p.qed(weight, share, gradient(t, s, a2))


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


@STEP.step(
    "pg.lemma7.step6",
    title="The constant of (38c)",
    lead="The sharpened (223) is put into the repaired (222), and both sides are multiplied by its"
    " denominator. The constant $10^{-10}$ survives.",
    over=DEEP,
)
def constant_38c(gamma: Real, c_p: Real, X: Real) -> Stating:
    inverse = c_p * X ** R(3, 2) / (16128 * exp(3))
    wanted = 56 * R("1e-10") * c_p * (35 * X / gamma) ** R(3, 2)
    yield chain(wanted, inverse / 2, inverse - 2 / (1 - gamma))


_CONSEQUENCE = (
    "With 1−γ for (1−γ)², the printed argument falls short of (38c) by a factor 1−γ. A sharper form"
    " of Lemma 5 wins it back, so Lemma 7 and both theorems survive."
)


def _gain(x: Any) -> Any:
    """What one step adds to x = exp(θ₁ − θ₂)."""
    return x * expm1(eta * (gradient(t, s, a1) - gradient(t, s, a2)))


@LATE.theorem(
    "pg.eq220",
    title="π̂(a₁|s) grows at most quadratically",
    lead="While $a_2$ is the likeliest action, the left side is what one step adds to"
    " $\\hat\\pi(a_1 \\mid s)$.",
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
    x, likeliest = pi_hat(t, s, a1), [theta(t, s, a2) >= theta(t, s, a) for a in (a0, a1)]
    bounded = _gain(x) <= 56 * c_m * eta * (1 - gamma) ** 2 * x**2
    yield "(220)", forall(t, [t_ref(s) <= t, t < T(s)], likeliest, bounded)


def _eq220(C: Real | int = 56) -> Stating:
    ratio, ahead = exp(theta(t, s, a1) - theta(t, s, a2)), Q(t, s, a2) >= Q(t, s, a0)
    bounded = _gain(ratio) <= C * c_m * eta * (1 - gamma) * ratio**2
    yield "(220)", forall(t, [handover(s) <= t, t < T(s)], ahead, bounded)
    p = yield proof
    p.know(crossing, small)
    with p.show("(220)"):
        move, most = eta * (gradient(t, s, a1) - gradient(t, s, a2)), 28 * w * pi(t, s, a1)
        short = p.have(move <= most, eq211, eq221, w)
        p.use(linear_bounds(w=most), small)
        p.have(pi(t, s, a1) <= x(t), odds(a=a1, b=a2))
        factor = p.have(exp(move) - 1 <= 56 * w * x(t), short, exp_increases(x=move, y=most))
        p.qed(factor, w)


eq220_repaired = eq220.repaired(_eq220, setting=STEP, foil=Foil("0.9 for 56", C=R("0.9")))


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


def _eq222(C: Real | int = 56) -> Stating:
    yield "(222)", _recovery(C * c_m * eta * (1 - gamma))
    p = yield proof
    p.know(small)
    times = p.have([0 <= handover(s), between(handover(s), ref, T(s))], reference["range"])
    with p.show(forall(t, ref <= t, t < T(s), x(t + 1) <= x(t) + 56 * w * x(t) ** 2)) as slow:
        move = eta * (gradient(t, s, a1) - gradient(t, s, a2))
        split = p.calculus(exp(theta(t, s, a1) - theta(t, s, a2) + move) == x(t) * exp(move))
        p.have(x(t + 1) == x(t) * exp(move), split, times, update(a=[a1, a2]))
        p.have(x(t) * (exp(move) - 1) <= 56 * w * x(t) ** 2, eq220_repaired, lead_of_a2, times, w)
    recursion = lemma11_iv(x=lambda i: x(ref + i), c_plus=56 * w, t_0=T(s) - ref)
    shifted = p.have(
        forall(
            t,
            0 < t,
            t <= T(s) - ref,
            x(ref + t) <= x(ref + (t - 1)) + 56 * w * x(ref + (t - 1)) ** 2,
        ),
        slow(t=ref + t - 1),
    )
    wait = p.use(recursion, shifted, times)
    likely = p.have(
        x(T(s)) >= (1 - gamma) / 2, lemma8_ii(t=T(s)), crossing["T"], odds(t=T(s), a=a1, b=a2)
    )
    end = p.have(1 / x(T(s)) <= 2 / (1 - gamma), likely)
    wait = p.have(T(s) - ref >= (1 / x(ref) - 2 / (1 - gamma)) / (56 * w), wait, end)
    p.qed(wait, at_reference, w)
    p.defined(at_reference)


eq222_repaired = eq222.repaired(
    _eq222, setting=MENDED, reading=IN_FORCE, foil=Foil("10⁻⁴ for 56", C=R("1e-4"))
)
ref = t_ref(s)


def x(t: Any) -> Any:
    return exp(theta(t, s, a1) - theta(t, s, a2))


@MENDED.lemma
def at_reference() -> Stating:
    """By t_ref, a₂ has become the likeliest action."""
    yield pi_hat(ref, s, a1) == x(ref)
    p = yield proof
    p.know(crossing, large_X["X"], reference["range"])
    p.have(theta(ref, s, a1) < 0, drift(t=ref), reference["range"])
    top = p.have(theta_max(ref, s) == theta(ref, s, a2), drift["a₂ leads"], theta_max(ref, s))
    p.qed(top, pi_hat(ref, s, a1))
