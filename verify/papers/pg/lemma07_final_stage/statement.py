"""Lemma 7: state s needs about t_{s−2}(τ_{s−2})^{3/2} steps to cross its threshold."""

from verify.arithmetic import Comparison, R, Real, log, sqrt
from verify.claims import Conclusions, Foil, Lapse, Measured, claim
from verify.claims.equations import defines, omits
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1
from verify.papers.pg.assumptions import (
    ASSUMPTION_37,
    SHORT_BEYOND_3,
    assumption_35a,
    assumption_143_with_margin,
    burial,
)
from verify.papers.pg.causes import DEPTH, FACTOR_220, LAST_STEP, LEAST_SIZE, UNSTATED_35
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    GROUP,
    Sample,
    crossing,
    handover,
    states,
    t_ref,
    trajectory,
)
from verify.solvers.crossings.events import C_REF

UNCHECKED = (
    omits("39", "It is (38c) without its constant."),
    omits("40", "It is (223) without its constants."),
    defines("173", "the time t_ref"),
    defines("177", "the time t_tran"),
)


_USES = (
    *("pg.lemma1", "pg.lemma2", "pg.lemma3", "pg.lemma5", "pg.lemma6", "pg.lemma8.i"),
    *("pg.lemma8.ii", "pg.lemma8.vii", "pg.lemma9", "pg.lemma10", "pg.lemma11"),
    *("pg.lemma15", "pg.lemma19", "pg.eq100", "pg.eq121", "pg.eq122"),
)


def eq38a(M: HardMDP, x: Sample, s: int) -> Comparison:
    return x.dtheta(s, a0, a1) <= -log(C_REF * M.p)


def reference(M: HardMDP, eta: Real, s: int) -> Sample:
    """The first sample from t_ref on at which (38a) is certain: at t_ref it may be an equality."""
    later = trajectory(M, eta).between(t_ref(s))
    return next((x for x in later if eq38a(M, x, s).truth), later[0])


@claim(
    "pg.lemma7",
    title="A delay is raised to the power 3/2",
    statement=r"""Assume (28). Let $3 \le s \le H$ and $T = t_{s-2}(\tau_{s-2})$, and assume
    $$X := \frac{c_{\mathrm m}\gamma}{35}\eta(1-\gamma)^2 T
    \ge \Bigl(\frac{6300e}{c_{\mathrm p}(1-\gamma)}\Bigr)^4.$$ Then at some time
    $t_{\mathrm{ref}}$ with $t_{\overline{s-1}}(\tau_s) \le t_{\mathrm{ref}} < t_s(\tau_s)$,
    $$\begin{aligned}
    \theta(s,a_0) &\le \theta(s,a_1) - \log\frac{c_{\mathrm p}(1-\gamma)}{16128}, \\
    \theta(s,a_1) &\le -\tfrac12\log(1 + X) + 1, \end{aligned}$$ and
    $$t_s(\tau_s) - t_{\mathrm{ref}}
    \ge 10^{-10} c_{\mathrm p}\sqrt{c_{\mathrm m}\eta}\,(1-\gamma)^2\, T^{3/2}.$$""",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_37},
    uses=(*_USES, "pg.lemma18"),
    lapses=(
        Lapse(
            "The proof invokes Lemma 6 and (144c), whose hypothesis (35) the lemma does not state.",
            cause=UNSTATED_35,
        ),
        Lapse(
            "For s > 3, (195) and Lemma 18 need margins that (28) does not give when c_h is near"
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
    main="(38c)",
    equations=("37", "38a", "38b", "38c"),
    method="Estimated from the flow. For t_ref we take the first sampled time, from that of"
    " (173) on, at which (38a) holds by more than its error.",
    group=GROUP,
)
def lemma7(M: HardMDP, eta: Real, s: int, power: Real = R(3, 2)) -> Conclusions:
    T = trajectory(M, eta).time(crossing(s - 2))
    x = reference(M, eta, s)
    remaining = -x.since(crossing(s))
    scale = M.c_p * sqrt(M.c_m * eta) * (1 - M.gamma) ** 2 * T**power
    yield "(38c)", remaining >= scale / 10**10
    yield "the range of t_ref", [x.since(handover(s)) >= 0, remaining > 0]
    yield "(38a)", eq38a(M, x, s)
    yield "(38b)", x.theta[s][a1] <= -log(1 + burial(M, eta, s)) / 2 + 1
    yield Measured("the constant of (38c)", remaining / scale, largest=False)


lemma7_repaired = lemma7.repaired(
    statement=lemma7.text.replace(
        " Then at some time",
        r""" If $s > 3$, assume also $c_{\mathrm h} \le 1/20$ and, with
    $D = 1222/(c_{\mathrm m}\gamma\eta(1-\gamma)^2)$, $$\begin{aligned}
    t_{s-1}(\tau_{s-1}) &> t_{\overline{s-2}}(\tau_{s-1}) + 2sD, \\
    t_3(\tau_3) &> t_2(\gamma^4 - \tfrac14) + D. \end{aligned}$$ Then at some time""",
    ),
    hypotheses={
        **lemma7.hypotheses,
        **SHORT_BEYOND_3,
        "(35a), unless s = 3": lambda M, eta, s: s == 3 or assumption_35a(M, eta, s),
        "(143′), unless s = 3": lambda M, eta, s: s == 3 or assumption_143_with_margin(M, eta),
    },
    uses=(*_USES, "pg.lemma18.repaired"),
)
