"""(51) of Lemma 8 (iii): a state and its adjoint cross at the same step."""

from verify.arithmetic import R, Real
from verify.claims import Foil
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, between, forall, proof
from verify.papers.pg.instances.short_runs import ITERATED, ON_THE_FLOW, SLOW
from verify.papers.pg.lemma08_q_functions.statement import lemma8_iii
from verify.papers.pg.model import crossings
from verify.papers.pg.model.constants import within_28
from verify.papers.pg.model.hypotheses import ANY_RUN, EQ28
from verify.papers.pg.model.iterates import positive
from verify.papers.pg.model.parameters import H, gamma, tau
from verify.papers.pg.model.settings import OFF_EVENTS
from verify.papers.pg.model.states import a1, bar, s
from verify.papers.pg.model.symbols import V, pi, t
from verify.papers.pg.model.times import T, time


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


@theorem(
    "pg.lemma8.iii.flow",
    title="A state and its adjoint cross at the same step, under (28)",
    lead="This is (51), with the adjoint's crossing time spelt out.",
    foil=Foil("γ^0.999 τ_s for γτ_s", power=R("0.999")),
    **ON_THE_FLOW | OFF_EVENTS,
)
def eq51_flow(power: Real | None = None) -> Stating:
    yield EQ28
    gate = (gamma if power is None else gamma**power) * tau(s)
    yield "before", forall([s, t], between(1, s, H), 0 <= t, t < T(s), V(t, bar(s)) < gate)
    yield "after", forall([s, t], between(1, s, H), T(s) <= t, V(t, bar(s)) >= gate)


@proof(eq51_flow)
def _(p: Derivation) -> None:
    p.know(within_28, crossings.crossing["T"])
    p.qed(eq51["(51)"], crossings.crossing["gate"])
