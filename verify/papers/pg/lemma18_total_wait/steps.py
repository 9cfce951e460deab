"""Appendix E.3: the proof of Lemma 18."""

from verify.arithmetic import R, Real, maximum
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.proving import step
from verify.mdp import HardMDP
from verify.mdp.hard import bar
from verify.papers.pg.assumptions import ASSUMPTION_143
from verify.papers.pg.causes import DEPTH
from verify.papers.pg.definitions import C_0, delay, finish
from verify.papers.pg.ranges import LONG_CHAIN, PRINTED, TIGHTENED, tau
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    GROUP,
    TIMES,
    crossing,
    handover,
    pool,
    states,
    trajectory,
)

_WAITS = (
    rf"Assume (28), and let $D = c_0/(\eta(1-\gamma)^2)$ with {C_0}. Write"
    r" $g_s = t_s(\gamma^{2s} - \frac14) - t_s(\tau_s)$ and"
    r" $\bar g_s = t_{\bar s}(\gamma^{2s+1} - \frac14) - t_{\bar s}(\tau_{s+1})$."
)


def _wait(M: HardMDP, eta: Real, row: int) -> Real:
    """g_s in the row of s, and ḡ_s in the row of s̄."""
    return trajectory(M, eta).gap(crossing(row) if row > 0 else handover(1 - row), finish(row))


@claim(
    "pg.eq166",
    step_of="pg.lemma18",
    title="A primary state waits little longer than the adjoint state below it",
    statement=_WAITS + r" For $3 \le s \le H$, $$g_s \le \max\{\bar g_{s-1}, 0\} + D.$$",
    reading="The last identity of (166) is pg.lemma18.step1.",
    given=states(3),
    hypotheses=ASSUMPTION_28,
    foil=Foil("no D", C=0),
    equations=("165",),
    method=TIMES,
    group=GROUP,
)
def eq166(M: HardMDP, eta: Real, s: int, C: Real | int = 1222) -> Conclusions:
    overlap = trajectory(M, eta).gap(crossing(s), finish(bar(s - 1)))
    yield "(165)", _wait(M, eta, s) <= maximum(overlap, 0) + delay(M, eta, C)
    yield "(166)", _wait(M, eta, s) <= maximum(_wait(M, eta, bar(s - 1)), 0) + delay(M, eta, C)


@claim(
    "pg.eq167",
    step_of="pg.lemma18",
    title="An adjoint state waits little longer than its own state",
    statement=_WAITS + r" For $3 \le s \le H$, $$\bar g_{s-1} \le \max\{g_{s-1}, 0\} + D.$$",
    reading="The last identity of (167) is pg.lemma18.step1.",
    given=states(3),
    hypotheses=ASSUMPTION_28,
    foil=Foil("no D", C=0),
    method=TIMES,
    group=GROUP,
)
def eq167(M: HardMDP, eta: Real, s: int, C: Real | int = 1222) -> Conclusions:
    yield "(167)", _wait(M, eta, bar(s - 1)) <= maximum(_wait(M, eta, s - 1), 0) + delay(M, eta, C)


@claim(
    "pg.eq170",
    step_of="pg.lemma18",
    title="The wait of a primary state",
    statement=_WAITS
    + r""" Under (143), $g_3 \le 2D$; for $4 \le s \le H$, $g_s \le g_3 + 2(s-3)D$; and so
    $$g_s \le (2s-4)D.$$""",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_143},
    foil=Foil("1/2 for 1222", C=R(1, 2)),
    equations=("168", "169"),
    method=TIMES,
    group=GROUP,
)
def eq170(M: HardMDP, eta: Real, s: int, C: Real | int = 1222) -> Conclusions:
    g, D = _wait(M, eta, s), delay(M, eta, C)
    if s == 3:
        yield "(169)", g <= 2 * D
    else:
        yield "(168)", g <= _wait(M, eta, 3) + 2 * (s - 3) * D
    yield "(170)", g <= (2 * s - 4) * D


@claim(
    "pg.eq171",
    step_of="pg.lemma18",
    title="The wait of an adjoint state",
    statement=_WAITS + r" Under (143), for $3 \le s \le H$, $$\bar g_{s-1} \le (2s-3)D.$$",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_143},
    foil=Foil("1/2 for 1222", C=R(1, 2)),
    method=TIMES,
    group=GROUP,
)
def eq171(M: HardMDP, eta: Real, s: int, C: Real | int = 1222) -> Conclusions:
    yield "(171)", _wait(M, eta, bar(s - 1)) <= (2 * s - 3) * delay(M, eta, C)


@claim(
    "pg.eq172",
    step_of="pg.lemma18",
    title="The first adjoint state finishes early",
    statement=r"""Assume (28). Then
    $$t_{\bar 1}(\gamma^3 - \tfrac14) \le t_2(\tau_2) \le t_{\bar 2}(\tau_3).$$""",
    given=pool,
    hypotheses=ASSUMPTION_28,
    foil=Foil("the last time is ten times the one before", factor=10),
    method=TIMES,
    group=GROUP,
)
def eq172(M: HardMDP, eta: Real, factor: int = 1) -> Conclusions:
    time = trajectory(M, eta).time
    yield "(172), first", time(finish(bar(1))) <= time(crossing(2))
    yield "(172), second", factor * time(crossing(2)) <= time(handover(3))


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
