"""The proofs of Lemmas 19, 18 and 6: the order of the crossings, and the waits between them."""

from verify.arithmetic import R, Real, maximum, minimum
from verify.claims import Conclusions, Foil, claim
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a0, a1, a2, bar
from verify.papers.pg.intermediate_stage import ASSUMPTION_143, C_0, TIMES, delay, finish
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    GROUP,
    crossing,
    handover,
    pool,
    states,
    trajectory,
)
from verify.papers.pg.stage_policies import ANY_POLICY, ON_M
from verify.solvers.policy_gradient import gradient

_WAITS = (
    rf"Assume (28), and let $D = c_0/(\eta(1-\gamma)^2)$ with {C_0}. Write"
    r" $g_s = t_s(\gamma^{2s} - \frac14) - t_s(\tau_s)$ and"
    r" $\bar g_s = t_{\bar s}(\gamma^{2s+1} - \frac14) - t_{\bar s}(\tau_{s+1})$."
)
_NOT_NEGATIVE = {"V ≥ 0 (Lemma 10)": lambda pi: [pi[s][a1] >= pi[s][a0] for s in (1, 2)]}


@claim(
    "pg.lemma19.step1",
    step_of="pg.lemma19",
    title="A threshold is reached only after the one below it",
    statement=r"""Assume (28). For any policy and $3 \le s \le H$, $V(s) \ge \tau_s$ implies
    $V(\overline{s-1}) > \tau_s/\gamma$. For $2 \le s \le H$, $V(s-1) \le \tau_{s-1}$ implies
    $V(\overline{s-1}) \le \gamma\tau_{s-1} < \tau_s$.""",
    given=ANY_POLICY,
    hypotheses=ON_M,
    foil=Foil("0.999 γτ_{s−1} for γτ_{s−1}", share=R("0.999")),
)
def thresholds(M: HardMDP, pi: Table, share: Real | int = 1) -> Conclusions:
    V = M.evaluate(pi).V
    for s in range(2, M.H + 1):
        if s >= 3 and V[s] >= M.tau[s]:
            yield "for (164a)", V[bar(s - 1)] > M.tau[s] / M.gamma, f"s = {s}"
        if V[s - 1] <= M.tau[s - 1]:
            cap = share * M.gamma * M.tau[s - 1]
            yield "for (164b)", [V[bar(s - 1)] <= cap, cap < M.tau[s]], f"s = {s}"


def _wait(M: HardMDP, eta: Real, row: int) -> Real:
    """g_s in the row of s, and ḡ_s in the row of s̄."""
    return trajectory(M, eta).gap(crossing(row) if row > 0 else handover(1 - row), finish(row))


@claim(
    "pg.eq166",
    step_of="pg.lemma18",
    title="A primary state waits little longer than the adjoint state below it",
    statement=_WAITS + r" For $3 \le s \le H$, $$g_s \le \max\{\bar g_{s-1}, 0\} + D.$$",
    reading="The last identity of (166) is pg.lemma18.step1.",
    given=states(3),
    hypotheses=ASSUMPTION_28,
    foil=Foil("no D", C=0),
    equations=("165",),
    method=TIMES,
    group=GROUP,
)
def eq166(M: HardMDP, eta: Real, s: int, C: Real | int = 1222) -> Conclusions:
    overlap = trajectory(M, eta).gap(crossing(s), finish(bar(s - 1)))
    yield "(165)", _wait(M, eta, s) <= maximum(overlap, 0) + delay(M, eta, C)
    yield "(166)", _wait(M, eta, s) <= maximum(_wait(M, eta, bar(s - 1)), 0) + delay(M, eta, C)


@claim(
    "pg.eq167",
    step_of="pg.lemma18",
    title="An adjoint state waits little longer than its own state",
    statement=_WAITS + r" For $3 \le s \le H$, $$\bar g_{s-1} \le \max\{g_{s-1}, 0\} + D.$$",
    reading="The last identity of (167) is pg.lemma18.step1.",
    given=states(3),
    hypotheses=ASSUMPTION_28,
    foil=Foil("no D", C=0),
    method=TIMES,
    group=GROUP,
)
def eq167(M: HardMDP, eta: Real, s: int, C: Real | int = 1222) -> Conclusions:
    yield "(167)", _wait(M, eta, bar(s - 1)) <= maximum(_wait(M, eta, s - 1), 0) + delay(M, eta, C)


@claim(
    "pg.eq170",
    step_of="pg.lemma18",
    title="The wait of a primary state",
    statement=_WAITS
    + r""" Under (143), $g_3 \le 2D$; for $4 \le s \le H$, $g_s \le g_3 + 2(s-3)D$; and so
    $$g_s \le (2s-4)D.$$""",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_143},
    foil=Foil("1/2 for 1222", C=R(1, 2)),
    equations=("168", "169"),
    method=TIMES,
    group=GROUP,
)
def eq170(M: HardMDP, eta: Real, s: int, C: Real | int = 1222) -> Conclusions:
    g, D = _wait(M, eta, s), delay(M, eta, C)
    if s == 3:
        yield "(169)", g <= 2 * D
    else:
        yield "(168)", g <= _wait(M, eta, 3) + 2 * (s - 3) * D
    yield "(170)", g <= (2 * s - 4) * D


@claim(
    "pg.eq171",
    step_of="pg.lemma18",
    title="The wait of an adjoint state",
    statement=_WAITS + r" Under (143), for $3 \le s \le H$, $$\bar g_{s-1} \le (2s-3)D.$$",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_143},
    foil=Foil("1/2 for 1222", C=R(1, 2)),
    method=TIMES,
    group=GROUP,
)
def eq171(M: HardMDP, eta: Real, s: int, C: Real | int = 1222) -> Conclusions:
    yield "(171)", _wait(M, eta, bar(s - 1)) <= (2 * s - 3) * delay(M, eta, C)


@claim(
    "pg.eq172",
    step_of="pg.lemma18",
    title="The first adjoint state finishes early",
    statement=r"""Assume (28). Then
    $$t_{\bar 1}(\gamma^3 - \tfrac14) \le t_2(\tau_2) \le t_{\bar 2}(\tau_3).$$""",
    given=pool,
    hypotheses=ASSUMPTION_28,
    foil=Foil("the last time is ten times the one before", factor=10),
    method=TIMES,
    group=GROUP,
)
def eq172(M: HardMDP, eta: Real, factor: int = 1) -> Conclusions:
    time = trajectory(M, eta).time
    yield "(172), first", time(finish(bar(1))) <= time(crossing(2))
    yield "(172), second", factor * time(crossing(2)) <= time(handover(3))


@claim(
    "pg.eq145",
    step_of="pg.lemma6",
    title="Before the handover, a₁ is the worst action",
    statement=r"""Assume (28), and that no value is negative. If $V(\overline{s-1}) < \tau_s$, then
    $$Q(s,a_1) \le \gamma\tau_s \le \min\{Q(s,a_0), Q(s,a_2)\},$$ and the gradient at
    $\theta(s,a_1)$ is not positive.""",
    reading="Our copy has “t ≤ t_{s−1}(τ_s) ≤ t_{s−1}(τ_{s−1})”, the reverse of (164b). We take the"
    " range that the proof goes on to use: t before the adjoint state of s − 1 reaches τ_s.",
    given=ANY_POLICY,
    hypotheses={**ON_M, **_NOT_NEGATIVE},
    foil=Foil("γ^(1/2) τ_s for γτ_s", k=R(1, 2)),
    equations=("146",),
)
def eq145(M: HardMDP, pi: Table, k: Real | int = 1) -> Conclusions:
    e = M.evaluate(pi)
    for s in range(3, M.H + 1):
        if e.V[bar(s - 1)] < M.tau[s]:
            Q, level = e.Q[s], M.gamma**k * M.tau[s]
            yield "(145)", [Q[a1] <= level, level <= minimum(Q[a0], Q[a2])], f"s = {s}"
            yield "(146)", gradient(M, e)[s][a1] <= 0, f"s = {s}"


@claim(
    "pg.eq147",
    step_of="pg.lemma6",
    title="In the intermediate stage, a₂ is the best action",
    statement=r"""Assume (28), and that no value is negative. If $V(s-2) > \tau_{s-2}$ and
    $V(\overline{s-1}) < \tau_s$, then $Q(s,a_2) > Q(s,a_0)$, and the gradient at $\theta(s,a_2)$ is
    not negative.""",
    given=ANY_POLICY,
    hypotheses={**ON_M, **_NOT_NEGATIVE},
    foil=Foil("V(s−2) > 0.9 τ_{s−2} is enough", share=R("0.9")),
)
def eq147(M: HardMDP, pi: Table, share: Real | int = 1) -> Conclusions:
    e = M.evaluate(pi)
    for s in range(3, M.H + 1):
        if e.V[s - 2] > share * M.tau[s - 2] and e.V[bar(s - 1)] < M.tau[s]:
            yield "a₂ leads a₀", e.Q[s][a2] > e.Q[s][a0], f"s = {s}"
            yield "(147)", gradient(M, e)[s][a2] >= 0, f"s = {s}"
