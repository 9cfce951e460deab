"""Lemma 6: until a₁ looks good at s, θ(s,a₁) does not rise and θ(s,a₂) stays non-negative."""

from verify.arithmetic import Real
from verify.claims import Conclusions, Foil, Lapse, claim
from verify.mdp import HardMDP
from verify.mdp.hard import a1, a2
from verify.papers.pg.assumptions import ASSUMPTION_35
from verify.papers.pg.causes import LEAST_SIZE
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    GROUP,
    SAMPLED,
    crossing,
    handover,
    states,
    trajectory,
)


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
        *("pg.lemma5", "pg.lemma8.i", "pg.lemma8.iii", "pg.lemma10", "pg.lemma19"),
        *("pg.eq27", "pg.eq102"),
    ),
    lapses=(
        Lapse(
            "The proof invokes (144c), which at s = 3 rests on (31b) and its bound on |S|.",
            "Order the two ends of the stage by (27), (102) and (164b), in place of (144c). That"
            " needs no bound on |S|, nor (35), nor (28′).",
            cause=LEAST_SIZE,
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
    for x in run.between(crossing(s - 2), handover(s)):
        yield "(36), each step of θ(s,a₁)", x.A[s][a1] <= 0, x.place
    ends = last.theta[s][a1] <= first.theta[s][a1] - fall
    if ends.truth is not None:
        yield "(36), θ(s,a₁)", ends
    yield "(36), θ(s,a₂)", last.theta[s][a2] >= 0
    yield "the stage runs forward", run.gap(crossing(s - 2), handover(s)) >= 0
