"""Appendix E.3: the steps of the proof of Lemma 18."""

from typing import Any

from verify.arithmetic import R, Real, maximum
from verify.claims import Conclusions, Erratum, Foil
from verify.claims.proving import step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, implies
from verify.papers.pg.assumptions import eq143
from verify.papers.pg.causes import DEPTH
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import s
from verify.papers.pg.model.times import D, T, finish, finish_bar, handover, scaled
from verify.papers.pg.ranges import LONG_CHAIN, PRINTED, TIGHTENED, tau
from verify.papers.pg.runs import GROUP, TIMES, pool, states

_STEP: dict[str, Any] = {
    "step_of": "pg.lemma18",
    "setting": RUN,
    "given": states(3),
    "method": TIMES,
    "group": GROUP,
}
PRIMARY = (EQ28, assume({"3 ≤ s ≤ H": between(3, s, H)}))


def wait(s: Any) -> Any:
    """g_s, the time from the crossing of s to its finish."""
    return finish(s) - T(s)


def wait_below(s: Any) -> Any:
    """ḡ_{s−1}, the same at the adjoint of s − 1."""
    return finish_bar(s - 1) - handover(s)


@theorem(
    "pg.eq166",
    title="A primary state waits little longer than the adjoint state below it",
    reading="The last identity of (166) is pg.lemma18.step1.",
    foil=Foil("no D", C=0),
    equations=("165",),
    **_STEP,
)
def eq166(C: Real | int = 1222) -> Stating:
    yield from PRIMARY
    delay = scaled(R(1, 1222) * C, D)
    yield "(165)", wait(s) <= maximum(finish_bar(s - 1) - T(s), 0) + delay
    yield "(166)", wait(s) <= maximum(wait_below(s), 0) + delay


@theorem(
    "pg.eq167",
    title="An adjoint state waits little longer than its own state",
    reading="The last identity of (167) is pg.lemma18.step1.",
    foil=Foil("no D", C=0),
    **_STEP,
)
def eq167(C: Real | int = 1222) -> Stating:
    yield from PRIMARY
    yield "(167)", wait_below(s) <= maximum(wait(s - 1), 0) + scaled(R(1, 1222) * C, D)


@theorem(
    "pg.eq170",
    title="The wait of a primary state",
    foil=Foil("1/2 for 1222", C=R(1, 2)),
    equations=("168", "169"),
    main="(170)",
    **_STEP,
)
def eq170(C: Real | int = 1222) -> Stating:
    yield from (*PRIMARY, assume({"(143)": eq143()}))
    delay = scaled(R(1, 1222) * C, D)
    yield "(169)", wait(3) <= 2 * delay
    yield "(168)", implies(s >= 4, wait(s) <= wait(3) + 2 * (s - 3) * delay)
    yield "(170)", wait(s) <= (2 * s - 4) * delay


@theorem(
    "pg.eq171", title="The wait of an adjoint state", foil=Foil("0.7 for 1222", C=R("0.7")), **_STEP
)
def eq171(C: Real | int = 1222) -> Stating:
    yield from (*PRIMARY, assume({"(143)": eq143()}))
    yield "(171)", wait_below(s) <= (2 * s - 3) * scaled(R(1, 1222) * C, D)


@theorem(
    "pg.eq172",
    title="The first adjoint state finishes early",
    foil=Foil("the last time is 1.5 times the one before", factor=R(3, 2)),
    **_STEP | {"given": pool},
)
def eq172(factor: int = 1) -> Stating:
    yield EQ28
    yield "(172), first", finish_bar(1) <= T(2)
    yield "(172), second", scaled(factor, T(2)) <= handover(3)


@step(
    "pg.lemma18.step1",
    step_of="pg.lemma18",
    title="A state crosses before it finishes",
    lead="The identities that end (166) and (167) need each level to be above its threshold.",
    over=PRINTED,
    erratum=Erratum(
        LONG_CHAIN,
        "At the top of a long chain a state is within 1/4 of optimal before it reaches τ_s.",
        "Harmless: the recursion works as well with the maxima kept. The step holds under (28′).",
        cause=DEPTH,
    ),
)
def levels(gamma: Real, s: Real) -> Conclusions:
    yield "(166)", gamma ** (2 * s - 1) - R(1, 4) >= tau(gamma, s)
    yield "(167)", gamma ** (2 * s - 2) - R(1, 4) >= tau(gamma, s - 1)


levels_repaired = levels.repaired(over=TIGHTENED)
