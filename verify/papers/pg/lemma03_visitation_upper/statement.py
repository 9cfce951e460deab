"""Lemma 3: until V(s) reaches τ_s, few paths arrive at s."""

from verify.arithmetic import Number, R, Real
from verify.claims import Conclusions, Foil, Lapse, Measured, claim
from verify.mdp import HardMDP
from verify.mdp.hard import bar
from verify.papers.pg.causes import LAST_STEP
from verify.papers.pg.runs import ASSUMPTION_28, GROUP, SAMPLED, crossing, pool, trajectory


@claim(
    "pg.lemma3",
    title="Visitation stays within a constant of its floor",
    statement=r"""Assume (28). For $t \le t_s(\tau_s)$,
    $$d^{(t)}(s) \le 14 c_m (1-\gamma)^2 \quad (3 \le s \le H),$$
    $$d^{(t)}(\bar s) \le 14 c_m (1-\gamma)^2 \quad (2 \le s \le H).$$
    For $t \le t_2(\tau_2)$, $d^{(t)}(\bar 1) \le 14 c_m (1-\gamma)^2$ and
    $$d^{(t)}(2) \le \frac{1-\gamma}{|S|} \Big(1 + \frac{8 c_m}{c_{b,2}}\Big).$$
    For $t \le \min\{t_1(\tau_1), t_2(\tau_2)\}$,
    $$d^{(t)}(1) \le \frac{1-\gamma}{|S|} \Big(1 + \frac{17 c_m}{c_{b,1}}\Big).$$""",
    given=pool,
    hypotheses=ASSUMPTION_28,
    foil=Foil("1.75 for 14", C=R("1.75")),
    lapses=(
        Lapse(
            "The lemma includes the crossing time itself, and its proof stops one step before.",
            "The step into t_s(τ_s) is driven by the Q-values one step earlier, so the induction "
            "in Lemma 12 gives (76) at t_s(τ_s) too. The rest of the proof uses nothing else.",
            cause=LAST_STEP,
        ),
    ),
    uses=("pg.lemma12", "pg.remark5"),
    main="(30a)",
    equations=("30a", "30b", "30c", "30d", "30e"),
    method=SAMPLED,
    group=GROUP,
)
def lemma3(M: HardMDP, eta: Real, C: Number = 14) -> Conclusions:
    run = trajectory(M, eta)
    unit, start = M.c_m * (1 - M.gamma) ** 2, (1 - M.gamma) / M.N
    for s in range(2, M.H + 1):
        for x in run.through(crossing(s)):
            if s >= 3:
                yield "(30a)", x.d[s] <= C * unit, f"s = {s}, {x.place}"
                yield Measured("best constant in (30a)", x.d[s] / unit)
            yield "(30b)", x.d[bar(s)] <= C * unit, f"s = {s}, {x.place}"
    for x in run.through(crossing(2)):
        yield "(30c)", x.d[2] <= start * (1 + 8 * M.c_m / M.c_b2), x.place
        yield "(30d)", x.d[bar(1)] <= C * unit, x.place
    for x in run.through(run.earlier(crossing(1), crossing(2))):
        yield "(30e)", x.d[1] <= start * (1 + 17 * M.c_m / M.c_b1), x.place
