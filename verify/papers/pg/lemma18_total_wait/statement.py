"""Lemma 18: along the chain, the waits of Lemma 17 add up to O(s/(η(1−γ)²)) steps."""

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, Lapse, claim
from verify.mdp import HardMDP
from verify.mdp.hard import bar
from verify.papers.pg.assumptions import assumption_35a, assumption_143
from verify.papers.pg.causes import UNSTATED_SIZE
from verify.papers.pg.definitions import C_0, delay, finish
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
