"""(51) of Lemma 8 (iii): a state and its adjoint cross at the same step."""

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, claim
from verify.mdp import HardMDP
from verify.mdp.hard import a1, bar
from verify.papers.pg import runs
from verify.papers.pg.instances.short_runs import (
    ITERATED,
    ON_THE_FLOW,
    RUN_UNDER_28,
    SHORT_RUN,
    SLOW,
    crossing_time,
    iterates,
)
from verify.papers.pg.runs import crossing, trajectory

_TOGETHER = r"""Then $\pi^{(t)}(a_1 \mid \bar s) > 0$ throughout, and
    $t_{\bar s}(\gamma\tau_s) = t_s(\tau_s)$ for $1 \le s \le H$."""


@claim(
    "pg.lemma8.iii.times",
    title="A state and its adjoint cross at the same step",
    statement=SHORT_RUN + _TOGETHER,
    edges=[SLOW],
    foil=Foil("γ^0.9 τ_s for γτ_s", power=R("0.9")),
    uses=("pg.lemma8.iii",),
    equations=("51",),
    **ITERATED,
)
def eq51(M: HardMDP, eta: Real, power: Real | int = 1) -> Conclusions:
    run = iterates(M, eta)
    for s in range(1, M.H + 1):
        t_s = crossing_time(run, s, M.tau[s])
        yield "π(a₁|s̄) > 0", [e.pi[bar(s)][a1] > 0 for e in run], f"s = {s}"
        yield "(51)", R(crossing_time(run, bar(s), M.gamma**power * M.tau[s])) == t_s, f"s = {s}"


@claim(
    "pg.lemma8.iii.flow",
    title="A state and its adjoint cross at the same step, under (28)",
    statement=RUN_UNDER_28 + _TOGETHER,
    foil=Foil("γ^0.999 τ_s for γτ_s", power=R("0.999")),
    method=runs.SAMPLED + " The flow takes V(s̄) − γτ_s from the identity behind (50), so this "
    "checks that its sign changes once, at t_s(τ_s).",
    uses=("pg.lemma8.iii",),
    **ON_THE_FLOW,
)
def eq51_flow(M: HardMDP, eta: Real, power: Real | int = 1) -> Conclusions:
    run = trajectory(M, eta)
    for s in range(1, M.H + 1):
        shift = (M.gamma**power - M.gamma) * M.tau[s] if power != 1 else R(0)
        for x in run.before(crossing(s)):
            yield "before", x.excess[bar(s)] < shift, f"s = {s}, {x.place}"
        for x in run.between(crossing(s), ends="()"):
            yield "after", x.excess[bar(s)] >= shift, f"s = {s}, {x.place}"
