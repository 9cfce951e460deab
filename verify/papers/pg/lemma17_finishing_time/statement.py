"""Lemma 17: a state that has crossed comes within 1/4 of optimal in O(1/(η(1−γ)²)) steps."""

from verify.arithmetic import Real
from verify.claims import Conclusions, Foil, Lapse, Measured, claim
from verify.mdp import HardMDP
from verify.mdp.hard import bar
from verify.papers.pg.causes import DEPTH
from verify.papers.pg.definitions import delay, finish
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    ASSUMPTION_28_TIGHT,
    GROUP,
    TIMES,
    crossing,
    handover,
    states,
    trajectory,
)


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
    lapses=(
        Lapse(
            "The proof needs margins that (28) does not give when c_h is near its bound. We can"
            " complete it only for c_h ≤ 1/20.",
            cause=DEPTH,
        ),
        Lapse(
            "Lemma 16 is applied to a₀ and a₂, and at adjoint states. It is stated for a₁ at a"
            " primary state.",
            "Its proof uses only that no parameter moves by more than 1/3 in a step, and so covers"
            " every action and state.",
            severity="slip",
        ),
    ),
    foil=Foil("2 for 1222", C=2),
    main="(141)",
    equations=("141", "142"),
    method=TIMES,
    group=GROUP,
)
def lemma17(M: HardMDP, eta: Real, s: int, C: int = 1222) -> Conclusions:
    run = trajectory(M, eta)
    waits = {}
    if s >= 3:
        waits["(141)"] = run.gap(run.later(finish(bar(s - 1)), crossing(s)), finish(s))
    waits["(142)"] = run.gap(run.later(finish(s), handover(s + 1)), finish(bar(s)))
    for label, wait in waits.items():
        yield label, wait <= delay(M, eta, C)
        yield Measured("c_0 c_m γ", wait / delay(M, eta, 1))


lemma17_repaired = lemma17.repaired(
    statement=lemma17.text.replace("(28)", "(28′)"), hypotheses=ASSUMPTION_28_TIGHT
)
