"""Lemma 7: state s needs about t_{s−2}(τ_{s−2})^{3/2} steps to cross its threshold."""

from verify.papers.pg.theory import *

from .drift import drift, small
from .recovery import at_reference, constant_38c, eq222_repaired, eq223, ref
from .setup import ADDED, EQ37, X, at_handover, large_X, reference, reference_comes


def eq38(t: Formula, power: Real = R(3, 2)) -> list[Proposition]:
    """The range of t_ref, and (38a), (38b) and (38c), at the time t."""
    X = c_m * gamma / 35 * eta * (1 - gamma) ** 2 * T(s - 2)
    wait = c_p * sqrt(c_m * eta) * (1 - gamma) ** 2 * T(s - 2) ** power / 10**10
    return [
        all_of(handover(s) <= t, t < T(s)),
        theta(t, s, a0) <= theta(t, s, a1) - log(c_p / 16128 * (1 - gamma)),
        theta(t, s, a1) <= -R(1, 2) * log(1 + X) + 1,
        T(s) - t >= wait,
    ]


@PRIMARY.theorem(
    "pg.lemma7",
    title="A delay is raised to the power 3/2",
    lapses=(
        Lapse(
            "The proof invokes Lemma 6 and (144c), whose hypothesis (35) the lemma does not state.",
            cause=UNSTATED_35,
        ),
        Lapse(
            "For s > 3, (195) needs a margin that (28) does not give when c_h is near"
            " its bound. We can complete the proof only for c_h ≤ 1/20.",
            cause=DEPTH,
        ),
        Lapse(
            "At s = 3 the proof invokes (144c), and so (31b), without its bound on |S|.",
            "(37) implies that bound, since t₁(τ₁) is at most 15c_b1|S|/(c_m η) by (100).",
            cause=LEAST_SIZE,
        ),
        Lapse(
            "In F.4 our copy has 1−γ under the logarithm, where (176) and (38b) have (1−γ)².",
            "Read (1−γ)². The exponent may have been lost in our copy.",
            severity="reading",
        ),
        Lapse(
            "(175) concerns t_s(τ_s) itself, which lies outside the range of the minimum in (173).",
            "Take the minimum over the closed range. (222) and (223) then show t_ref < t_s(τ_s).",
            cause=LAST_STEP,
        ),
        Lapse(
            "(202) is asserted for all of Stage II, but (177) gives it only at the start. (206)"
            " stops one step short of t_ref, where (38b) needs it.",
            "(216) keeps (202) true. With 224 for 288, (214) leaves room for the last step.",
            cause=LAST_STEP,
        ),
        Lapse(
            "With (220) and (222) repaired, the argument gives (38c) only with (1−γ)³ for (1−γ)².",
            "Sharpen Lemma 5 to θ(s,a₂) ≥ (2/3) log(1/(1−γ)) at the end of the initial stage. Then"
            " (223) gains the missing factor, and (38c) follows with its printed constant.",
            cause=FACTOR_220,
        ),
    ),
    foil=Foil("the power 1.6 for 3/2", power=R("1.6")),
    equations=("37", "38a", "38b", "38c"),
    method="Estimated from the flow. For t_ref we take the first sampled time, from that of"
    " (173) on, at which (38a) holds by more than its error.",
)
def lemma7(power: Real = R(3, 2)) -> Stating:
    yield EQ37
    yield "(38)", exists(some_ref, *eq38(some_ref, power))


@lemma7.repaired
def lemma7_repaired(power: Real = R(3, 2)) -> Stating:
    yield from (EQ37, ADDED)
    # At the paper's own choice of the time, (173), each of these has a slack of its own.
    *_, eq38b, eq38c = eq38(t_ref(s), power)
    yield from (("(38c)", eq38c), ("(38b)", eq38b))
    yield "(38)", exists(some_ref, *eq38(some_ref, power))
    p = yield proof
    p.know(small, large_X["X"], reference_comes)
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


UNCHECKED = (
    omits("39", "It is (38c) without its constant."),
    omits("40", "It is (223) without its constants."),
    defines("173", "the time t_ref"),
    defines("177", "the time t_tran"),
)
