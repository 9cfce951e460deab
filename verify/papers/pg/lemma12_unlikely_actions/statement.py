"""Lemma 12: until V(s) reaches τ_s, the actions that look worse stay less likely."""

from collections.abc import Callable

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, Lapse, claim
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1, a2, bar
from verify.papers.pg.runs import ASSUMPTION_28, GROUP, SAMPLED, Level, crossing, pool, trajectory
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
            severity="slip",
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
