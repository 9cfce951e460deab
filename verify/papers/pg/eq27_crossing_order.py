"""(27): the states cross their thresholds in order."""

from fractions import Fraction
from itertools import pairwise

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, claim, defines, omits
from verify.claims.proving import step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, between, forall, lemma, proof
from verify.mdp import HardMDP
from verify.papers.pg.generators import hard_mdp
from verify.papers.pg.instances.short_runs import (
    ITERATED,
    ON_THE_FLOW,
    RUN_UNDER_28,
    SLOW,
)
from verify.papers.pg.model import crossings
from verify.papers.pg.model.hypotheses import ANY_RUN
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.symbols import H, s
from verify.papers.pg.model.times import T
from verify.papers.pg.ranges import PRINTED
from verify.papers.pg.remark5_later_states import k, remark5_repaired
from verify.papers.pg.runs import crossing, trajectory

UNCHECKED = (
    defines("24", "the crossing time t_s(τ)"),
    defines("25", "the crossing times of the buffers"),
    omits("26", "it restates the definition (24)"),
    defines("28", "the ranges of γ, η and the constants"),
)
_SECOND_BUFFER_FIRST = {"M": hard_mdp("99/100", 3, "1/6", n1=3), "eta": Fraction(1)}


_IN_ORDER = r"Then $$t_2(\tau_2) \le t_3(\tau_3) \le \dots \le t_H(\tau_H).$$"


@theorem(
    "pg.eq27",
    title="The states cross in order",
    edges=[SLOW, _SECOND_BUFFER_FIRST],
    foil=Foil("the chain begins with t₁(τ₁)", least=1),
    reading="(27) names no hypotheses; it has those of Lemma 8, from which Remark 5 derives it.",
    **ITERATED,
)
def eq27(least: int = 2) -> Stating:
    yield from ANY_RUN
    yield "(27)", forall(s, between(least, s, H - 1), T(s) <= T(s + 1))


@proof(eq27)
def _(p: Derivation) -> None:
    p.defined(crossings.crossing["T"])
    with p.show("(27)"):
        p.qed(in_order(k=s + 1))


@lemma(RUN)
def in_order() -> Stating:
    """(27), between any two states."""
    yield from ANY_RUN
    yield forall([s, k], 2 <= s, s <= k, k <= H, T(s) <= T(k))


@proof(in_order)
def _(p: Derivation) -> None:
    p.defined(crossings.crossing["T"])
    with p.show(""):
        p.qed(remark5_repaired(t=T(k)), crossings.crossing["T"](s=k, t=T(k)))


@claim(
    "pg.eq27.flow",
    title="The states cross in order, under (28)",
    statement=RUN_UNDER_28 + _IN_ORDER,
    foil=Foil("each time is at least twice the one before", growth=1),
    method="Estimated from the flow. Each difference of times is a sum of the legs between them.",
    uses=("pg.remark5",),
    **ON_THE_FLOW,
)
def eq27_flow(M: HardMDP, eta: Real, growth: int = 0) -> Conclusions:
    run = trajectory(M, eta)
    for state, following in pairwise(range(2, M.H + 1)):
        wait = run.gap(crossing(state), crossing(following))
        yield "(27)", wait >= growth * run.time(crossing(state)), f"s = {state}"


@step(
    "pg.eq27.step1",
    step_of="pg.eq27",
    title="Assumption (28) implies the hypotheses of Lemmas 1 and 8",
    lead="The paper uses both lemmas under (28) without comment.",
    over=PRINTED,
)
def within_the_lemmas(gamma: Real, H: Real, c_p: Real) -> Conclusions:
    yield "γ", gamma ** (2 * H) >= R(2, 3)
    yield "c_p", c_p <= R(1, 6)
