"""Lemma 19: the crossings come in the order of the chain."""

from verify.arithmetic import R, Real, log
from verify.claims import Conclusions, Foil, Lapse, claim
from verify.claims.proving import step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between
from verify.mdp import HardMDP, Table
from verify.mdp.hard import bar
from verify.papers.pg.causes import (
    LEAST_SIZE,
)
from verify.papers.pg.instances.stage_policies import ANY_POLICY, ON_M
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.symbols import H, s
from verify.papers.pg.model.times import T, handover, scaled
from verify.papers.pg.ranges import PRINTED, tau
from verify.papers.pg.runs import GROUP, TIMES, states


@theorem(
    "pg.lemma19",
    title="The crossings come in the order of the chain",
    setting=RUN,
    reading="The lemma states no hypothesis. It stands inside a proof that assumes (28).",
    given=states(2),
    lapses=(
        Lapse(
            "For (164a) at s = 2 the proof invokes (31b), without its bound on |S|.",
            "The first adjoint state passes τ₂ once a₁ leads there and the first buffer has"
            " finished. By (114), (100) and (101), which need no such bound, that is before"
            " t₂(τ₂).",
            cause=LEAST_SIZE,
        ),
    ),
    foil=Foil("each time exceeds the next by 1%", ratio=R("1.01")),
    equations=("164a", "164b"),
    method=TIMES,
    group=GROUP,
)
def lemma19(ratio: Real | int = 1) -> Stating:
    yield from (EQ28, assume({"2 ≤ s ≤ H": between(2, s, H)}))
    yield "(164a)", T(s) >= scaled(ratio, handover(s))
    yield "(164b)", handover(s) >= scaled(ratio, T(s - 1))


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


@step(
    "pg.lemma19.step2",
    step_of="pg.lemma19",
    title="The first adjoint state passes τ₂ early, at any size",
    lead=r"""The first left side bounds $V(\bar 1)$ once $a_1$ is the likelier action and leads by
    $0.1$. The second line compares that time with (101), in units of $|S|/\eta$.""",
    reading="This step is not in the paper.",
    over=PRINTED,
)
def first_handover(gamma: Real, c_m: Real, c_b1: Real, c_b2: Real) -> Conclusions:
    yield "the value", gamma * tau(gamma, 1) + R(1, 20) >= tau(gamma, 2)
    yield "the time", 9972 * c_b1 / (c_m * gamma**4) <= log(3) / (1 + 8 * c_m / c_b2)
