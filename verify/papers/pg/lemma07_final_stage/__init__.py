"""Lemma 7: state s needs about t_{s−2}(τ_{s−2})^{3/2} steps to cross its threshold.

The proof runs through ``reference_time`` (F.1), ``drift``, ``head_start`` and ``recovery`` (F.5).
The paper's longer route to t_ref is ``stage1`` (F.2), ``stage2`` (F.3) and ``stages_on_the_run``.
"""

from .drift import drift
from .recovery import constant_38c, eq222_repaired, eq223
from .reference_time import *


def eq38(t: Formula, power: Real = R(3, 2)) -> list[Proposition]:
    """The range of t_ref, and (38a), (38b) and (38c), at the time t."""
    wait = c_p * sqrt(c_m * eta) * (1 - gamma) ** 2 * T(s - 2) ** power / 10**10
    return [
        all_of(handover(s) <= t, t < T(s)),
        theta(t, s, a0) <= theta(t, s, a1) - log(c_p / 16128 * (1 - gamma)),
        theta(t, s, a1) <= -R(1, 2) * log(1 + PACE * T(s - 2)) + 1,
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
    yield "(38a)–(38c)", exists(some_ref, *eq38(some_ref, power))


@lemma7.repaired
def lemma7_repaired(power: Real = R(3, 2)) -> Stating:
    yield from (EQ37, ADDED)
    inside, eq38a, eq38b, eq38c = eq38(ref, power)
    yield "(38a)–(38c)", exists(some_ref, *eq38(some_ref, power))
    # At the paper's own choice of the time, each of these two has a slack of its own.
    yield "the depth at the time (173)", eq38b
    yield "the wait from the time (173)", eq38c
    p = yield proof
    p.know(large_X["X"], reference["exists"])
    rare, wait = pi_hat(ref, s, a1), eq38c.args[1]
    far = p.have(1 / rare >= c_p * X(s) ** R(3, 2) / (16128 * exp(3)), eq223["sharpened"], rare)
    wanted = 56 * R("1e-10") * c_p * (35 * X(s) / gamma) ** R(3, 2)
    constant = p.use(constant_38c(X=X(s)), large_X["(37)"])
    written = 56 * R("1e-10") * c_p * (35 * (PACE * T(s - 2)) / gamma) ** R(3, 2)
    signs, rate = [*UNIT, c_p > 0, c_m > 0, eta > 0, T(s - 2) > 0], 56 * c_m * eta * (1 - gamma)
    same = p.have(wanted == rate * wait, p.calculus(written == rate * wait, signs), X(s))
    long = p.have(eq38c, far, constant, same, eq222_repaired)
    p.have(inside, long, p.calculus(wait > 0, signs), reference["range"])
    p.have(eq38b, drift["gain"](t=ref), reference["range"], at_handover["(176)"], X(s))
    p.have("(38a)–(38c)", p.have(eq38a, reference["(38a)"]), witness=ref)


UNCHECKED = (
    omits("39", "It is (38c) without its constant."),
    omits("40", "It is (223) without its constants."),
    defines("173", "the time t_ref"),
    defines("174", "the case in which t_ref comes after the handover"),
    defines("177", "the time t_tran"),
    defines("178", "the times before t_ref, in terms of θ"),
    defines("179", "Stage I, in terms of θ"),
    defines("183", "a bound on the length of Stage I, assumed for the induction"),
    defines("189", "a supposition, to be contradicted"),
    defines("203", "the times before t_ref, in terms of θ"),
    defines("208", "the time at which θ(s,a₁) is largest"),
    omits("210", "It is the update (9a), summed over the stage."),
)
