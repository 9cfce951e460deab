"""(43) and (44): the induction along the chain that proves Theorems 2 and 1.

With L = C₁|S|/η and the base B = C₂(1−γ)⁴|S|, the crossing times obey t_s ≥ L B^(q−1), where
q = 1.5^⌊(s−1)/2⌋.
"""

from collections.abc import Mapping

from verify.arithmetic import R, Real, exp, log, maximum
from verify.claims import Conclusions, Foil, Hypotheses, Lapse, claim
from verify.mdp import HardMDP
from verify.papers.pg.assumptions import SHORT_BEYOND_3
from verify.papers.pg.causes import UNSTATED_35
from verify.papers.pg.definitions import delay
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    FIXED,
    GROUP,
    TIMES,
    crossing,
    handover,
    states,
    trajectory,
)


def C_1(M: HardMDP) -> Real:
    return log(3) / (1 + 17 * M.c_m / M.c_b1)


def C_2(M: HardMDP) -> Real:
    return M.c_p**2 * M.c_m * C_1(M) / 10**20


def c_3(M: HardMDP) -> Real:
    """The constant of (42). The first term secures (37), and the second (35b)."""
    return maximum(
        37 * (6300 * exp(1) / M.c_p) ** 4 / (C_1(M) * M.c_m), (450 / C_1(M)) ** 2 / C_2(M)
    )


def bound_43(M: HardMDP, eta: Real, s: int, growth: Real = R(3, 2)) -> Real:
    """The right side of (43)."""
    base = C_2(M) * (1 - M.gamma) ** 4 * M.N
    return C_1(M) * M.N / eta * base ** (growth ** ((s - 1) // 2) - 1)


ASSUMPTION_42: Hypotheses = {"(42)": lambda M: c_3(M) / (1 - M.gamma) ** 6 <= M.N}

CONSTANTS_TEXT = r"""$C_1 = \log 3/(1 + 17c_{\mathrm m}/c_{\mathrm b,1})$ and
    $C_2 = 10^{-20} c_{\mathrm p}^2 c_{\mathrm m} C_1$"""
C_3_TEXT = r"""$$c_3 = \max\Bigl\{\frac{37(6300e/c_{\mathrm p})^4}{C_1 c_{\mathrm m}},\
    \frac{(450/C_1)^2}{C_2}\Bigr\}.$$"""
LARGE_TEXT = r" If $|\mathcal S| \ge c_3(1-\gamma)^{-6}$, then for $1 \le s \le H$,"
UNIVERSAL = (
    "The constants are those of the proof. They depend on c_p, c_m and c_b1, and are universal once"
    " these are fixed."
)


def _crossing_times() -> Mapping[str, Real]:
    run = trajectory(**FIXED["flagship"])
    place = "γ = 0.99, H = 18, |S| = 10^100"
    return {f"t_{s}(τ_{s}) at {place}": run.time(crossing(s)) for s in (1, 2, 3, 4, 9, 18)}


@claim(
    "pg.eq43",
    title="The crossing times grow doubly exponentially along the chain",
    statement=f"Assume (28). Let {CONSTANTS_TEXT}, and {C_3_TEXT}{LARGE_TEXT}"
    r""" $$t_s(\tau_s) \ge C_1\frac{|\mathcal S|}{\eta}
    \bigl(C_2(1-\gamma)^4|\mathcal S|\bigr)^{1.5^{\lfloor (s-1)/2\rfloor} - 1}.$$""",
    reading=UNIVERSAL,
    given=states(1),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_42},
    uses=("pg.lemma4", "pg.lemma7", "pg.remark5"),
    lapses=(
        Lapse(
            "The induction supplies (35a) through (44), but never verifies (35b).",
            "By the second term of c_3, (43) at s = 3 exceeds Lemma 4’s bound on t_2(γ⁴ − 1/4).",
            cause=UNSTATED_35,
        ),
    ),
    foil=Foil("1.6 for 1.5", growth=R("1.6")),
    figures=_crossing_times,
    main="(43), primary states",
    equations=("42",),
    method=TIMES,
    group=GROUP,
)
def eq43(M: HardMDP, eta: Real, s: int, growth: Real = R(3, 2)) -> Conclusions:
    label = "(43), buffers" if s <= 2 else "(43), primary states"
    yield label, trajectory(M, eta).time(crossing(s)) >= bound_43(M, eta, s, growth)


@claim(
    "pg.eq44",
    title="A state crosses long after its optimal action first looks good",
    statement=r"""Assume (28) and (42). For $3 \le s \le H$,
    $$t_s(\tau_s) > t_{\overline{s-1}}(\tau_s)
    + \frac{2444(s+1)}{c_{\mathrm m}\gamma\eta(1-\gamma)^2}.$$""",
    reading="The c_3 of (42) is that of pg.eq43.",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_42},
    uses=("pg.eq43",),
    foil=Foil("the margin grows as |S|^(3/2)", power=R(3, 2)),
    method=TIMES,
    group=GROUP,
)
def eq44(M: HardMDP, eta: Real, s: int, power: Real = R(0)) -> Conclusions:
    margin = 2 * (s + 1) * delay(M, eta) * M.N**power
    yield "(44)", trajectory(M, eta).gap(handover(s), crossing(s)) > margin


_IF_BEYOND_3 = r" If $s > 3$, assume also $c_{\mathrm h} \le 1/20$."

eq43_repaired = eq43.repaired(
    statement=eq43.text.replace("Assume (28).", "Assume (28)." + _IF_BEYOND_3),
    hypotheses={**eq43.hypotheses, **SHORT_BEYOND_3},
    uses=("pg.lemma4", "pg.lemma7.repaired", "pg.remark5"),
)

eq44_repaired = eq44.repaired(
    statement=eq44.text.replace("and (42).", "and (42)." + _IF_BEYOND_3),
    hypotheses=eq43_repaired.hypotheses,
    uses=("pg.eq43.repaired",),
)
