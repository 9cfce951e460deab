"""(27): the states cross their thresholds in order, and in finite time."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, defines, omits
from verify.claims.proving import step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, between, forall, lemma, proof, reached
from verify.mdp import HardMDP
from verify.papers.pg.generators import hard_mdp
from verify.papers.pg.instances.short_runs import ITERATED, ON_THE_FLOW, SLOW, enclosed
from verify.papers.pg.model import crossings
from verify.papers.pg.model.constants import within_28
from verify.papers.pg.model.hypotheses import ANY_RUN, EQ28
from verify.papers.pg.model.parameters import H, gamma
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import bar, s
from verify.papers.pg.model.times import T, level, time
from verify.papers.pg.ranges import PRINTED
from verify.papers.pg.remark5_later_states import k, remark5_repaired

UNCHECKED = (
    defines("24", "the crossing time t_s(τ)"),
    defines("25", "the crossing times of the buffers"),
    omits("26", "it restates the definition (24)"),
    defines("28", "the ranges of γ, η and the constants"),
)
_SECOND_BUFFER_FIRST = {"M": hard_mdp("99/100", 3, "1/6", n1=3), "eta": Fraction(1)}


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


@theorem(
    "pg.eq27.flow",
    title="The states cross in order, under (28)",
    foil=Foil("each time is at least twice the one before", growth=2),
    **ON_THE_FLOW
    | {"method": "Estimated from the flow, as the sum of the legs between two times."},
)
def eq27_flow(growth: int | None = None) -> Stating:
    yield EQ28
    earlier = T(s) if growth is None else growth * T(s)
    yield "(27)", forall(s, between(2, s, H - 1), earlier <= T(s + 1))


@proof(eq27_flow)
def _(p: Derivation) -> None:
    p.know(within_28, crossings.crossing["T"])
    p.qed(eq27)


def _with_levels(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """Levels below every threshold, since a run is computed until all of those are crossed."""
    return enclosed(M, eta) | {level: [R(1, 100), R(1, 10), R(1, 3)]}


@theorem(
    "pg.eq27.finite",
    title="Every level below the optimum is reached",
    lead="The paper takes this from the known convergence of softmax PG; the proof here is ours.",
    edges=[SLOW],
    **ITERATED | {"bind": _with_levels},
)
def finite() -> Stating:
    yield from ANY_RUN
    for label, row, best in (
        ("states", s, gamma ** (2 * s)),
        ("adjoints", bar(s), gamma ** (2 * s + 1)),
    ):
        yield label, forall([s, level], between(1, s, H), level < best, reached(time(row, level)))


@proof(finite)
def _(p: Derivation) -> None:
    p.qed(crossings.below_optimum)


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
