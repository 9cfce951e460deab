"""Lemmas 6, 17, 18 and 19: from the crossing of state s − 2 until a₁ looks good at state s.

The crossings come in the order of the chain (Lemma 19), and a state that has crossed comes within
1/4 of its optimal value in O(s/(η(1−γ)²)) steps (Lemmas 17 and 18). Meanwhile θ(s,a₁) does not
rise and θ(s,a₂) stays non-negative (Lemma 6).
"""

from verify.arithmetic import Comparison, R, Real
from verify.claims import Conclusions, Foil, Hypotheses, Lapse, Measured, claim
from verify.mdp import HardMDP
from verify.mdp.hard import a1, a2, bar
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    GROUP,
    SAMPLED,
    Level,
    crossing,
    handover,
    states,
    trajectory,
)
from verify.solvers.crossings.events import Event

TIMES = "The times are estimated from the flow."
C_0 = r"$c_0 = 1222/(c_{\mathrm m}\gamma)$"


def finish(row: int) -> Event:
    """The first t at which the row is within 1/4 of its optimal value."""
    return crossing(row, Level.HIGH if row > 0 else Level.HIGH_BAR)


def delay(M: HardMDP, eta: Real, C: Real | int = 1222) -> Real:
    """c₀/(η(1−γ)²), where c₀ = C/(c_m γ)."""
    return C / (M.c_m * M.gamma * eta * (1 - M.gamma) ** 2)


def assumption_143(M: HardMDP, eta: Real) -> Comparison:
    """(143), which is also (35b)."""
    return trajectory(M, eta).gap(finish(2), crossing(3)) > 0


def assumption_35a(M: HardMDP, eta: Real, s: int) -> Comparison:
    return trajectory(M, eta).gap(handover(s - 1), crossing(s - 1)) > 2 * s * delay(M, eta)


ASSUMPTION_143: Hypotheses = {"(143)": assumption_143}
ASSUMPTION_35: Hypotheses = {
    "(35a), unless s = 3": lambda M, eta, s: s == 3 or assumption_35a(M, eta, s),
    "(35b), unless s = 3": lambda M, eta, s: s == 3 or assumption_143(M, eta),
}

UNSTATED_SIZE = Lapse(
    "The proof invokes (31b), which needs |S| ≥ 320γ³/(c_m(1−γ)²). The statement does not assume"
    " this, and (28) does not imply it when γ > 0.996.",
    "Assume it. The theorems do, through (42).",
)


@claim(
    "pg.lemma19",
    title="The crossings come in the order of the chain",
    statement=r"""Assume (28). For $2 \le s \le H$,
    $$t_s(\tau_s) \ge t_{\overline{s-1}}(\tau_s) \ge t_{s-1}(\tau_{s-1}).$$""",
    reading="The lemma states no hypothesis. It stands inside a proof that assumes (28).",
    given=states(2),
    hypotheses=ASSUMPTION_28,
    uses=("pg.lemma4", "pg.lemma8.i", "pg.lemma8.iii"),
    lapses=(UNSTATED_SIZE,),
    foil=Foil("each time exceeds the next by 1%", extra=R(1, 100)),
    equations=("164a", "164b"),
    method=TIMES,
    group=GROUP,
)
def lemma19(M: HardMDP, eta: Real, s: int, extra: Real | int = 0) -> Conclusions:
    run = trajectory(M, eta)
    yield "(164a)", run.gap(handover(s), crossing(s)) >= extra * run.time(handover(s))
    yield "(164b)", run.gap(crossing(s - 1), handover(s)) >= extra * run.time(crossing(s - 1))


@claim(
    "pg.lemma17",
    title="A state that has crossed finishes quickly",
    statement=r"""Assume (28). There is a constant $0 < c_0 \le 1222/(c_{\mathrm m}\gamma)$ such
    that, for $3 \le s \le H$,
    $$\begin{aligned} t_s(\gamma^{2s} - \tfrac14) \le{}&
    \max\{t_{\overline{s-1}}(\gamma^{2s-1} - \tfrac14),\ t_s(\tau_s)\} \\
    &+ \frac{c_0}{\eta(1-\gamma)^2}, \end{aligned}$$ and, for $1 \le s \le H$,
    $$\begin{aligned} t_{\bar s}(\gamma^{2s+1} - \tfrac14) \le{}&
    \max\{t_s(\gamma^{2s} - \tfrac14),\ t_{\bar s}(\tau_{s+1})\} \\
    &+ \frac{c_0}{\eta(1-\gamma)^2}. \end{aligned}$$""",
    reading="At s = H, τ_{s+1} is given by the formula (14a). The n of (142) is η.",
    given=states(1),
    hypotheses=ASSUMPTION_28,
    uses=(
        *("pg.lemma2", "pg.lemma8.i", "pg.lemma8.ii", "pg.lemma8.iii", "pg.lemma9", "pg.lemma10"),
        *("pg.lemma11.ii", "pg.lemma11.iii", "pg.lemma16", "pg.remark5"),
    ),
    foil=Foil("2 for 1222", C=2),
    equations=("141", "142"),
    method=TIMES,
    group=GROUP,
)
def lemma17(M: HardMDP, eta: Real, s: int, C: int = 1222) -> Conclusions:
    run = trajectory(M, eta)
    waits = {"(142)": run.gap(run.later(finish(s), handover(s + 1)), finish(bar(s)))}
    if s >= 3:
        waits["(141)"] = run.gap(run.later(finish(bar(s - 1)), crossing(s)), finish(s))
    for label, wait in waits.items():
        yield label, wait <= delay(M, eta, C)
        yield Measured("c_0 c_m γ", wait / delay(M, eta, 1))


@claim(
    "pg.lemma18",
    title="The waits along the chain add up",
    statement=rf"""Assume (28) and $t_3(\tau_3) > t_2(\gamma^4 - \frac14)$, and let {C_0}."""
    r""" For $3 \le s \le H$,
    $$t_s(\gamma^{2s} - \tfrac14) - t_s(\tau_s) \le \frac{2sc_0}{\eta(1-\gamma)^2},$$
    $$t_{\overline{s-1}}(\gamma^{2s-1} - \tfrac14) - t_{\overline{s-1}}(\tau_s)
    \le \frac{2sc_0}{\eta(1-\gamma)^2}.$$ If also
    $t_{s-1}(\tau_{s-1}) > t_{\overline{s-2}}(\tau_{s-1}) + 2sc_0/(\eta(1-\gamma)^2)$, then
    $$t_{\overline{s-2}}(\gamma^{2s-3} - \tfrac14) \le t_{\overline{s-1}}(\tau_s).$$
    For $s = 3$ this last inequality needs only (28).""",
    reading="Both states in (144c) are adjoint, as in its proof; our copy has lost the overlines.",
    given=states(3),
    hypotheses=ASSUMPTION_28,
    uses=("pg.lemma4", "pg.lemma8.iii", "pg.lemma17", "pg.lemma19"),
    lapses=(
        UNSTATED_SIZE,
        Lapse(
            "At s = 3, (171) applies (170) to state 2, for which it is not proved: a buffer takes"
            " linear time to finish. So (144b) is unproved at s = 3, and with it (144c) at s = 4.",
            "State (144b) for s ≥ 4, and ask in (143) that t_3(τ_3) exceed t_2(γ⁴ − 1/4) by"
            " c_0/(η(1−γ)²). That gives (144c) at s = 4 directly. The theorems have the margin."
            " (144b) at s = 3 stays unproved, and nothing else uses it.",
        ),
    ),
    foil=Foil("1/4 for 1222 in the bounds", C=R(1, 4)),
    equations=("143", "144a", "144b", "144c"),
    method=TIMES,
    group=GROUP,
)
def lemma18(M: HardMDP, eta: Real, s: int, C: Real | int = 1222) -> Conclusions:
    run = trajectory(M, eta)
    assumed = assumption_143(M, eta)
    if assumed:
        yield "(144a)", run.gap(crossing(s), finish(s)) <= 2 * s * delay(M, eta, C)
        yield "(144b)", run.gap(handover(s), finish(bar(s - 1))) <= 2 * s * delay(M, eta, C)
    if s == 3 or (assumed and assumption_35a(M, eta, s)):
        yield "(144c)", run.gap(finish(bar(s - 2)), handover(s)) >= 0


@claim(
    "pg.lemma6",
    title="The optimal action stays rare until it looks good",
    statement=r"""Assume (28), and let $3 \le s \le H$. If $s > 3$, assume also
    $$t_{s-1}(\tau_{s-1}) > t_{\overline{s-2}}(\tau_{s-1})
    + \frac{2444 s}{c_{\mathrm m}\gamma\eta(1-\gamma)^2}$$ and
    $t_3(\tau_3) > t_2(\gamma^4 - \frac14)$. Then, at $t = t_{\overline{s-1}}(\tau_s)$,
    $$\theta^{(t)}(s,a_1) \le \theta^{(t_{s-2}(\tau_{s-2}))}(s,a_1), \qquad
    \theta^{(t)}(s,a_2) \ge 0.$$""",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_35},
    uses=(
        *("pg.lemma5", "pg.lemma8.i", "pg.lemma8.iii", "pg.lemma10", "pg.lemma18"),
        *("pg.eq27", "pg.eq102"),
    ),
    lapses=(
        Lapse(
            UNSTATED_SIZE.flaw,
            "Order the two ends of the stage by (27), (102) and (164b), in place of (144c). That"
            " needs no bound on |S|, nor (35), nor (28′).",
        ),
    ),
    foil=Foil("θ(s,a₁) falls by at least 1", fall=1),
    equations=("35a", "35b", "36"),
    method=f"{SAMPLED} The fall of θ(s,a₁) is often far below the error of θ itself, so the sign of"
    " each sampled step is checked, and the two ends are compared where the estimates part them.",
    group=GROUP,
)
def lemma6(M: HardMDP, eta: Real, s: int, fall: int = 0) -> Conclusions:
    run = trajectory(M, eta)
    first, last = run.at(crossing(s - 2)), run.at(handover(s))
    yield "the stage runs forward", run.gap(crossing(s - 2), handover(s)) >= 0
    for x in run.between(crossing(s - 2), handover(s)):
        yield "(36), each step of θ(s,a₁)", x.A[s][a1] <= 0, x.place
    ends = last.theta[s][a1] <= first.theta[s][a1] - fall
    if ends.truth is not None:
        yield "(36), θ(s,a₁)", ends
    yield "(36), θ(s,a₂)", last.theta[s][a2] >= 0
