"""(27): the states cross their thresholds in order, and in finite time."""

from verify.papers.pg.theory import *

from .instances.runs import SECOND_BUFFER_FIRST
from .remark5_later_states import remark5_repaired


@ITERATED.theorem(
    "pg.eq27",
    title="The states cross in order",
    edges=[SLOW, SECOND_BUFFER_FIRST],
    foil=Foil("the chain begins with t₁(τ₁)", least=1),
    reading="(27) names no hypotheses; it has those of Lemma 8, from which Remark 5 derives it.",
)
def eq27(least: int = 2) -> Stating:
    yield "(27)", forall(s, between(least, s, H - 1), T(s) <= T(s + 1))
    p = yield proof
    p.defined(crossing["T"])
    p.have("(27)", in_order(k=s + 1))


@RUN_8.lemma
def in_order() -> Stating:
    """(27), between any two states."""
    yield forall([s, k], 2 <= s, s <= k, k <= H, T(s) <= T(k))
    p = yield proof
    p.defined(crossing["T"])
    p.qed(remark5_repaired(t=T(k)), crossing["T"](s=k, t=T(k)))


@RUN_28.theorem(
    "pg.eq27.flow",
    title="The states cross in order, under (28)",
    foil=stronger(
        "each time is at least twice the one before",
        RUN,
        lambda: forall(s, between(2, s, H - 1), 2 * T(s) <= T(s + 1)),
    ),
    method="Estimated from the flow, as the sum of the legs between two times.",
)
def eq27_flow() -> Stating:
    yield "(27)", forall(s, between(2, s, H - 1), T(s) <= T(s + 1))
    p = yield proof
    p.know(crossing["T"])
    p.qed(eq27)


@ITERATED.theorem(
    "pg.eq27.finite",
    title="Every level below the optimum is reached",
    edges=[SLOW],
    # These levels lie below every threshold, and a run is computed until all of those are crossed.
    bind=lambda M, eta: binds.enclosed(M, eta) | {level: [R(1, 100), R(1, 10), R(1, 3)]},
)
def finite() -> Stating:
    """The paper takes this from the known convergence of softmax PG; the proof here is ours."""
    for label, row, power in ("states", s, 2 * s), ("adjoints", bar(s), 2 * s + 1):
        below = level < gamma**power
        yield label, forall([s, level], between(1, s, H), below, reached(time(row, level)))
    p = yield proof
    p.qed(below_optimum, p.calculus(gamma ** (2 * s + 1) == gamma * gamma ** (2 * s), UNIT))


@step(
    "pg.eq27.step1",
    step_of="pg.eq27",
    title="Assumption (28) implies the hypotheses of Lemmas 1 and 8",
    lead="The paper uses both lemmas under (28) without comment.",
    over=PRINTED,
)
def within_the_lemmas(gamma: Real, H: Real, c_p: Real) -> Stating:
    yield "γ", gamma ** (2 * H) >= R(2, 3)
    yield "c_p", c_p <= R(1, 6)


UNCHECKED = (
    defines("24", "the crossing time t_s(τ)"),
    defines("25", "the crossing times of the buffers"),
    omits("26", "it restates the definition (24)"),
    defines("28", "the ranges of γ, η and the constants"),
)
