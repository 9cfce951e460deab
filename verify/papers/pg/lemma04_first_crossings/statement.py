"""Lemma 4: the buffers take about |S|/η steps to learn, and S₁ and 1̄ finish before S₂."""

from itertools import pairwise

from verify.arithmetic import Comparison, Number, R, Real, log
from verify.claims import Conclusions, Foil, Lapse, Measured, claim, omits
from verify.mdp import HardMDP
from verify.mdp.hard import bar
from verify.papers.pg.causes import LAST_STEP
from verify.papers.pg.runs import ASSUMPTION_28, GROUP, Level, crossing, pool, trajectory

UNCHECKED = (
    omits(
        "32",
        "It restates (31a) in orders of magnitude, with c_b1/c_m held fixed. (28) bounds that "
        "ratio only above, and t₁(τ₁) is proportional to it.",
    ),
)

ESTIMATED = "The crossing times are estimated from the flow."


def enough_boosters(M: HardMDP) -> Comparison:
    return M.N >= 320 * M.gamma**3 / (M.c_m * (1 - M.gamma) ** 2)


ENOUGH_BOOSTERS = {**ASSUMPTION_28, "|S| ≥ 320γ³/(c_m(1−γ)²)": enough_boosters}


@claim(
    "pg.lemma4.a",
    title="The buffers cross in order, after about |S|/η steps",
    statement=r"""Assume (28) and $|S| \ge 1/(1-\gamma)^2$. Then
    $$\begin{aligned} \frac{\log 3}{1 + 17 c_m/c_{b,1}} \frac{|S|}{\eta}
    &\le t_1(\tau_1) \le t_1(\gamma^2 - 1/4) \\ &\le t_2(\tau_2) \le t_2(\gamma^4 - 1/4)
    \le \frac{15 c_{b,2}}{c_m} \frac{|S|}{\eta}. \end{aligned}$$""",
    given=pool,
    hypotheses={**ASSUMPTION_28, "|S| ≥ 1/(1−γ)²": lambda M: M.N >= 1 / (1 - M.gamma) ** 2},
    foil=Foil("0.29 for 15", C=R("0.29")),
    lapses=(
        Lapse(
            "Step 4 applies (99), which is for t < t₁(γ² − 1/4), at a time that may equal it.",
            "Apply it one step earlier. The argument gives away a factor 2, since it passes log 7 "
            "where (99) allows only half of that, and this covers the step.",
            cause=LAST_STEP,
        ),
        Lapse(
            "Step 5 refutes t₂(τ₂) ≤ |S| log 3/(2ηγ⁴(1 + 8c_m/c_b2)), which gives half of (101).",
            "The factor 2 is a misprint: the display that follows holds without it.",
            severity="slip",
        ),
    ),
    uses=("pg.lemma2", "pg.lemma3", "pg.lemma8.iv", "pg.lemma8.vii"),
    equations=("31a",),
    method=ESTIMATED,
    group=GROUP,
)
def lemma4_a(M: HardMDP, eta: Real, C: Number = 15) -> Conclusions:
    run = trajectory(M, eta)
    events = [crossing(s, level) for s in (1, 2) for level in (Level.TAU, Level.HIGH)]
    first, last = run.time(events[0]), run.time(events[-1])
    yield "lower bound", log(3) / (1 + 17 * M.c_m / M.c_b1) * M.N / eta <= first
    yield "order", [run.gap(a, b) >= 0 for a, b in pairwise(events)]
    yield "upper bound", last <= C * M.c_b2 / M.c_m * M.N / eta
    yield Measured("best constant for 15", last * M.c_m * eta / (M.c_b2 * M.N))


@claim(
    "pg.lemma4.b",
    title="The first adjoint state is learnt before the second buffer crosses",
    statement=r"""Assume (28) and $|S| \ge 320\gamma^3/(c_m (1-\gamma)^2)$. Then
    $$t_2(\tau_2) > t_{\bar 1}(\gamma^3 - 1/4).$$""",
    given=pool,
    hypotheses=ENOUGH_BOOSTERS,
    foil=Foil("40,000 times the right side", C=40_000),
    uses=(
        "pg.eq100",
        "pg.eq101",
        "pg.eq102",
        "pg.eq103",
        "pg.lemma2",
        "pg.lemma3",
        "pg.lemma8.iii",
        "pg.lemma9",
        "pg.lemma10",
        "pg.lemma11.i",
        "pg.lemma11.ii",
        "pg.lemma11.iii",
        "pg.lemma14",
    ),
    equations=("31b",),
    method=ESTIMATED,
    group=GROUP,
)
def lemma4_b(M: HardMDP, eta: Real, C: Number = 1) -> Conclusions:
    run = trajectory(M, eta)
    yield "(31b)", run.time(crossing(2)) > C * run.time(crossing(bar(1), Level.HIGH_BAR))
