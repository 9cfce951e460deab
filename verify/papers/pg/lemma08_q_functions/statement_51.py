"""(51) of Lemma 8 (iii): a state and its adjoint cross at the same step."""

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, claim
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, between, forall, proof
from verify.mdp import HardMDP
from verify.papers.pg import runs
from verify.papers.pg.instances.short_runs import (
    ITERATED,
    ON_THE_FLOW,
    RUN_UNDER_28,
    SLOW,
)
from verify.papers.pg.lemma08_q_functions.statement import lemma8_iii
from verify.papers.pg.model import crossings
from verify.papers.pg.model.hypotheses import ANY_RUN
from verify.papers.pg.model.iterates import positive
from verify.papers.pg.model.symbols import H, a1, bar, gamma, pi, s, t, tau
from verify.papers.pg.model.times import T, time
from verify.papers.pg.runs import crossing, trajectory

_TOGETHER = r"""Then $\pi^{(t)}(a_1 \mid \bar s) > 0$ throughout, and
    $t_{\bar s}(\gamma\tau_s) = t_s(\tau_s)$ for $1 \le s \le H$."""


@theorem(
    "pg.lemma8.iii.times",
    title="A state and its adjoint cross at the same step",
    edges=[SLOW],
    foil=Foil("γ^0.9 τ_s for γτ_s", power=R("0.9")),
    equations=("51",),
    **ITERATED,
)
def eq51(power: Real | None = None) -> Stating:
    yield from ANY_RUN
    factor = gamma if power is None else gamma**power
    yield "(51)", forall(s, between(1, s, H), time(bar(s), factor * tau(s)) == T(s))
    yield "π(a₁|s̄) > 0", forall([t, s], t >= 0, between(1, s, H), pi(t, bar(s), a1) > 0)


@proof(eq51)
def _(p: Derivation) -> None:
    p.know(positive, crossings.crossing)
    p.have("π(a₁|s̄) > 0")
    with p.show("(51)"):
        times = [T(s), time(bar(s), gamma * tau(s))]
        p.qed(
            lemma8_iii["(50)"](t=times),
            crossings.crossing["T"](t=times),
            crossings.crossing["gate"](t=times),
        )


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
    for state in range(1, M.H + 1):
        shift = (M.gamma**power - M.gamma) * M.tau[state] if power != 1 else R(0)
        for x in run.before(crossing(state)):
            yield "before", x.excess[-state] < shift, f"s = {state}, {x.place}"
        for x in run.between(crossing(state), ends="()"):
            yield "after", x.excess[-state] >= shift, f"s = {state}, {x.place}"
