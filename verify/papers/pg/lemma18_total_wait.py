"""Lemma 18: along the chain, the waits of Lemma 17 add up to O(s/(η(1−γ)²)) steps."""

from verify.papers.pg.theory import *

from .lemma04_first_crossings.any_size import lemma4_any_size
from .lemma17_finishing_time import lemma17
from .lemma17_finishing_time.any_lead import slow_rate
from .lemma19_crossing_order import lemma19
from .ranges import LONG_CHAIN


@PRIMARY.theorem(
    "pg.lemma18",
    title="The waits along the chain add up",
    reading="Both states in (144c) are adjoint, as in its proof; our copy has lost the overlines."
    " D is c₀/(η(1−γ)²), with the largest c₀ that Lemma 17 allows.",
    lapses=(
        Lapse(
            "(144c) at s = 3 is (31b), which needs |S| ≥ 320γ³/(c_m(1−γ)²). The lemma does not"
            " assume this, and (28) does not imply it when γ > 0.996.",
            "(31b) holds without that bound, since the first buffer goes on rising past γ² − 1/4.",
            cause=LEAST_SIZE,
        ),
        Lapse(
            "At s = 3, (171) applies (170) to state 2, for which it is not proved: a buffer takes"
            " linear time to finish. So (144b) is unproved at s = 3, and with it (144c) at s = 4.",
            cause=BUFFER_WAIT,
        ),
    ),
    foil=Foil("1/3 for 1222 in the bounds", share=R(1, 3 * 1222)),
    main="(144a)",
    equations=("143", "144a", "144b", "144c"),
    method=TIMES,
)
def lemma18(share: Real | int = 1) -> Stating:
    r"""The condition on $t_3(\tau_3)$ is (143)."""
    wait = 2 * s * (share * D)
    yield "(144a)", implies(EQ143, finish(s) - T(s) <= wait)
    yield "(144b)", implies(EQ143, finish_bar(s - 1) - handover(s) <= wait)
    yield "(144c)", implies(EQ143, eq35a(s), finish_bar(s - 2) <= handover(s))
    yield "(144c) at s = 3", implies(s == 3, finish_bar(1) <= handover(3))


@lemma18.repaired
def lemma18_repaired(share: Real | int = 1) -> Stating:
    wait = 2 * s * (share * D)
    yield "(144a)", implies(EQ143, finish(s) - T(s) <= wait)
    yield "(144b)", implies(s >= 4, EQ143, finish_bar(s - 1) - handover(s) <= wait)
    margin = implies(s == 4, EQ143_WITH_MARGIN)
    yield "(144c)", implies(s >= 4, EQ143, margin, eq35a(s), finish_bar(s - 2) <= handover(s))
    yield "(144c) at s = 3", implies(s == 3, finish_bar(1) <= handover(3))
    p = yield proof
    p.know(FACTS)
    p.have("(144a)", eq170["(170)"])
    p.have("(144b)", eq171_repaired)
    p.have("(144c)", lemma17["(142)"](s=2), eq171_repaired(s=s - 1), lemma19["(164b)"](s=[3, s]))
    p.have("(144c) at s = 3", eq172)


def wait(s: Any) -> Any:
    """g_s, the time from the crossing of s to its finish."""
    return finish(s) - T(s)


def wait_below(s: Any) -> Any:
    """ḡ_{s−1}, the same at the adjoint of s − 1."""
    return finish_bar(s - 1) - handover(s)


@PRIMARY.lemma
def all_reached() -> Stating:
    """Each time that the lemma and its steps name is reached."""
    times = finish(s - 1), handover(s - 1), finish_bar(s - 2), finish_bar(s - 1)
    yield [reached(x) for x in times]
    p = yield proof
    p.qed(times_come(s=[s - 2, s - 1]))


FACTS = slow_rate["D"], all_reached
STEP = PRIMARY.narrowed(facts=FACTS, step_of="pg.lemma18", method=TIMES, over=PRINTED)


@STEP.theorem(
    "pg.eq166",
    title="A primary state waits little longer than the adjoint state below it",
    reading="The last identity of (166) is pg.lemma18.step1.",
    foil=Foil("no D", share=0),
    equations=("165",),
)
def eq166(share: Real | int = 1) -> Stating:
    delay = share * D
    yield "(165)", wait(s) <= maximum(finish_bar(s - 1) - T(s), 0) + delay
    yield "(166)", wait(s) <= maximum(wait_below(s), 0) + delay
    p = yield proof
    p.have("(166)", p.have("(165)", lemma17["(141)"]), lemma19["(164a)"])


@STEP.theorem(
    "pg.eq167",
    title="An adjoint state waits little longer than its own state",
    reading="The last identity of (167) is pg.lemma18.step1.",
    foil=Foil("no D", share=0),
)
def eq167(share: Real | int = 1) -> Stating:
    yield "(167)", wait_below(s) <= maximum(wait(s - 1), 0) + share * D
    p = yield proof
    p.qed(lemma17["(142)"](s=s - 1), lemma19["(164b)"])


@STEP.theorem(
    "pg.eq170",
    title="The wait of a primary state",
    foil=Foil("1/2 for 1222", share=R(1, 2 * 1222)),
    equations=("168", "169"),
    main="(170)",
)
def eq170(share: Real | int = 1) -> Stating:
    yield assume({"(143)": EQ143})
    delay = share * D
    yield "(169)", wait(3) <= 2 * delay
    yield "(168)", implies(s >= 4, wait(s) <= wait(3) + 2 * (s - 3) * delay)
    yield "(170)", wait(s) <= (2 * s - 4) * delay
    p = yield proof
    gate = p.have(finish_bar(2) <= T(3) + D, lemma17["(142)"](s=2), lemma19(s=3), p["(143)"])
    first = p.have("(169)", gate, lemma17["(141)"](s=3))
    levels = p.calculus(tau(3) <= gamma**6 - R(1, 4), R("0.96") < gamma, gamma < 1)
    later = p.have(wait(3) >= 0, levels, crossing["finish"](s=3), crossing["T"](s=3, t=finish(3)))
    with p.induction(forall(k, k >= 3, k <= H, wait(k) <= wait(3) + 2 * (k - 3) * D)) as chain:
        p.qed(chain.hypothesis, later, eq166["(166)"](s=k + 1), eq167(s=k + 1))
    p.qed(chain(k=s), first)


@STEP.theorem(
    "pg.eq171",
    title="The wait of an adjoint state",
    foil=Foil("0.7 for 1222", share=R("0.7") / 1222),
    lapses=Lapse(
        "At s = 3 it applies (170) to state 2, a buffer, for which that is not proved.",
        "State it for s ≥ 4. The case s = 3 stays open, with (144b).",
        cause=BUFFER_WAIT,
    ),
)
def eq171(share: Real | int = 1) -> Stating:
    yield assume({"(143)": EQ143})
    yield "(171)", wait_below(s) <= (2 * s - 3) * share * D


eq171_repaired = eq171.repaired(setting=STEP.narrowed(assume(s >= 4)))


@proof(eq171_repaired)
def _(p: Derivation) -> None:
    p.qed(eq167, eq170["(170)"](s=s - 1), p.have((2 * s - 6) * D >= 0))


@RUN_28.theorem(
    "pg.eq172",
    title="The first adjoint state finishes early",
    foil=stronger(
        "the last time is 1.5 times the one before", RUN, lambda: R(3, 2) * T(2) <= handover(3)
    ),
    step_of="pg.lemma18",
    method=TIMES,
)
def eq172() -> Stating:
    yield "(172), first", finish_bar(1) <= T(2)
    yield "(172), second", T(2) <= handover(3)
    p = yield proof
    p.qed(lemma4_any_size, lemma19["(164b)"](s=3))


@STEP.step(
    "pg.lemma18.step1",
    title="A state crosses before it finishes",
    erratum=Erratum(
        LONG_CHAIN,
        "At the top of a long chain a state is within 1/4 of optimal before it reaches τ_s.",
        "Harmless: the recursion works as well with the maxima kept. The step holds under (28′).",
        cause=DEPTH,
    ),
)
def levels(gamma: Real, s: Real) -> Stating:
    """The identities that end (166) and (167) need each level to be above its threshold."""
    yield "(166)", gamma ** (2 * s - 1) - R(1, 4) >= ranges.tau(gamma, s)
    yield "(167)", gamma ** (2 * s - 2) - R(1, 4) >= ranges.tau(gamma, s - 1)


levels_repaired = levels.repaired(over=TIGHTENED)
