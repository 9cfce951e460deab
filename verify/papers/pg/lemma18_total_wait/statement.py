"""Lemma 18: along the chain, the waits of Lemma 17 add up to O(s/(η(1−γ)²)) steps."""

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, Lapse, claim
from verify.mdp import HardMDP
from verify.mdp.hard import bar
from verify.papers.pg.assumptions import (
    assumption_35a,
    assumption_143,
    assumption_143_with_margin,
)
from verify.papers.pg.causes import BUFFER_WAIT, LEAST_SIZE
from verify.papers.pg.definitions import C_0, delay, finish
from verify.papers.pg.lemma04_first_crossings.statement import enough_boosters
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    GROUP,
    TIMES,
    crossing,
    handover,
    states,
    trajectory,
)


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
        Lapse(
            "(144c) at s = 3 is (31b), which needs |S| ≥ 320γ³/(c_m(1−γ)²). The lemma does not"
            " assume this, and (28) does not imply it when γ > 0.996.",
            cause=LEAST_SIZE,
        ),
        Lapse(
            "At s = 3, (171) applies (170) to state 2, for which it is not proved: a buffer takes"
            " linear time to finish. So (144b) is unproved at s = 3, and with it (144c) at s = 4.",
            cause=BUFFER_WAIT,
        ),
    ),
    foil=Foil("1/4 for 1222 in the bounds", C=R(1, 4)),
    main="(144a)",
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


def _lemma18(M: HardMDP, eta: Real, s: int, C: Real | int = 1222) -> Conclusions:
    run, allowed = trajectory(M, eta), 2 * s * delay(M, eta, C)
    assumed = M.c_h <= R(1, 20) and assumption_143_with_margin(M, eta)
    if assumed:
        yield "(144a)", run.gap(crossing(s), finish(s)) <= allowed
    if assumed and s >= 4:
        yield "(144b)", run.gap(handover(s), finish(bar(s - 1))) <= allowed
    if enough_boosters(M) if s == 3 else assumed and assumption_35a(M, eta, s):
        yield "(144c)", run.gap(finish(bar(s - 2)), handover(s)) >= 0


lemma18_repaired = lemma18.repaired(
    statement=rf"Let {C_0} and $D = c_0/(\eta(1-\gamma)^2)$."
    r""" Assume (28′) and $t_3(\tau_3) > t_2(\gamma^4 - \frac14) + D$, which we call (143′). Then
    $$t_s(\gamma^{2s} - \tfrac14) - t_s(\tau_s) \le 2sD \qquad (3 \le s \le H),$$
    $$t_{\overline{s-1}}(\gamma^{2s-1} - \tfrac14) - t_{\overline{s-1}}(\tau_s) \le 2sD
    \qquad (4 \le s \le H).$$ If also $s \ge 4$ and
    $t_{s-1}(\tau_{s-1}) > t_{\overline{s-2}}(\tau_{s-1}) + 2sD$, then
    $$t_{\overline{s-2}}(\gamma^{2s-3} - \tfrac14) \le t_{\overline{s-1}}(\tau_s).$$
    For $s = 3$ this last inequality needs only (28) and
    $|\mathcal S| \ge 320\gamma^3/(c_{\mathrm m}(1-\gamma)^2)$.""",
    conclusions=_lemma18,
    uses=("pg.lemma4", "pg.lemma8.iii", "pg.lemma17.repaired", "pg.lemma19"),
)
