"""Lemmas 12 and 3: until V(s) reaches τ_s, the policy avoids a₁ and few paths arrive at s."""

from collections.abc import Callable

from verify.arithmetic import Number, R, Real
from verify.claims import Conclusions, Foil, Lapse, Measured, claim
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1, a2, bar
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    GROUP,
    SAMPLED,
    Level,
    crossing,
    pool,
    trajectory,
)
from verify.solvers.crossings.events import Event


@claim(
    "pg.lemma12",
    title="Actions that look worse stay less likely",
    statement=r"""Assume (28), and let $t < t_s(\tau_s)$. If $2 \le s \le H$, then
    $$\pi^{(t)}(a_1|\bar s) \le \pi^{(t)}(a_0|\bar s), \qquad \pi^{(t)}(a_1|\bar s) \le 1/2.$$
    If $2 \le s \le H-1$, then $a_1$ is the least likely action at $s+1$, and
    $\pi^{(t)}(a_1|s+1) \le 1/3$. If $1 \le s \le H-2$, then
    $$\pi^{(t)}(a_2|s+2) \le \pi^{(t)}(a_0|s+2), \qquad \pi^{(t)}(a_2|s+2) \le 1/2.$$""",
    given=pool,
    hypotheses=ASSUMPTION_28,
    foil=Foil(
        "until s̄ is within 1/4 of its optimum", until=lambda s: crossing(bar(s), Level.HIGH_BAR)
    ),
    reading="The lemma opens with 2 ≤ s ≤ H and gives (76c) for 1 ≤ s ≤ H − 2. We include s = 1.",
    lapses=(
        Lapse(
            "For s = 1, (76c) needs V(1̄) ≤ γτ₁, and the proof cites (72), which starts at s = 2.",
            "(71) holds for s = 1, and V(1̄) is an average of the two Q-values that it compares.",
        ),
    ),
    uses=("pg.lemma8.iii", "pg.lemma10", "pg.lemma13", "pg.remark5"),
    equations=("76a", "76b", "76c"),
    method=SAMPLED,
    group=GROUP,
)
def lemma12(M: HardMDP, eta: Real, until: Callable[[int], Event] = crossing) -> Conclusions:
    run = trajectory(M, eta)
    for s in range(1, M.H + 1):
        for x in run.before(until(s)):
            place = f"s = {s}, {x.place}"
            if s >= 2:
                yield "(76a)", [x.dtheta(bar(s), a1, a0) <= 0, x.pi[bar(s)][a1] <= R(1, 2)], place
            if 2 <= s <= M.H - 1:
                order = [x.dtheta(s + 1, a1, a) <= 0 for a in (a0, a2)]
                yield "(76b)", [*order, x.pi[s + 1][a1] <= R(1, 3)], place
            if s <= M.H - 2:
                yield "(76c)", [x.dtheta(s + 2, a2, a0) <= 0, x.pi[s + 2][a2] <= R(1, 2)], place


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
        ),
    ),
    uses=("pg.lemma12", "pg.remark5"),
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
