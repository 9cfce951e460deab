"""Lemma 5: until V(s − 2) reaches τ_{s−2}, state s unlearns its optimal action."""

from verify.arithmetic import Number, Real, expm1, log1p
from verify.claims import Conclusions, Foil, Lapse, Measured, claim
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1, a2
from verify.papers.pg.causes import LAST_STEP
from verify.papers.pg.lemma15_initial_q_values.statement import NO_SIZE
from verify.papers.pg.runs import ASSUMPTION_28, GROUP, SAMPLED, crossing, pool, trajectory


@claim(
    "pg.lemma5",
    title="The optimal action's parameter falls like −½ log t",
    statement=r"""Assume (28), and let $3 \le s \le H$ and $0 \le t \le t_{s-2}(\tau_{s-2})$. Then
    $$\theta^{(t)}(s,a_1) \le -\frac12 \log\Big(1 + \frac{c_m\gamma}{35}\eta(1-\gamma)^2 t\Big)$$
    and $\theta^{(t)}(s,a_0) \ge \theta^{(t)}(s,a_2) \ge 0$.""",
    given=pool,
    hypotheses=ASSUMPTION_28,
    foil=Foil("3 for 35", C=3),
    lapses=(
        NO_SIZE,
        Lapse(
            "The lemma includes t = t_{s−2}(τ_{s−2}), and (123) and (125) stop one step before.",
            "The step into that time is driven by the iterate before it, for which (122) and "
            "(134a) hold, so both orderings last one step more.",
            cause=LAST_STEP,
        ),
    ),
    uses=(
        "pg.eq102",
        "pg.lemma1",
        "pg.lemma2",
        "pg.lemma3",
        "pg.lemma8.vii",
        "pg.lemma10",
        "pg.lemma11.i",
        "pg.lemma11.ii",
        "pg.lemma12",
        "pg.lemma15",
        "pg.lemma16",
        "pg.remark5",
    ),
    equations=("33", "34"),
    method=SAMPLED,
    group=GROUP,
)
def lemma5(M: HardMDP, eta: Real, C: Number = 35) -> Conclusions:
    run = trajectory(M, eta)
    pace = M.c_m * M.gamma * eta * (1 - M.gamma) ** 2
    for s in range(3, M.H + 1):
        start, *later = run.through(crossing(s - 2))
        for x in later:
            place, theta = f"s = {s}, {x.place}", x.theta[s]
            yield "(33)", theta[a1] <= -log1p(pace / C * x.t) / 2, place
            yield "(34)", [x.dtheta(s, a0, a2) >= 0, theta[a2] >= 0], place
            yield Measured("best constant for 35", pace * x.t / expm1(-2 * theta[a1]))
        yield "t = 0", [start.theta[s][a] == 0 for a in (a0, a1, a2)]
