"""Lemma 18: along the chain, the waits of Lemma 17 add up to O(s/(η(1−γ)²)) steps."""

from verify.arithmetic import R, Real
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, implies
from verify.papers.pg.assumptions import eq35a, eq143, eq143_with_margin, many_boosters
from verify.papers.pg.causes import BUFFER_WAIT, LEAST_SIZE
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import s
from verify.papers.pg.model.times import D, T, finish, finish_bar, handover, scaled
from verify.papers.pg.runs import GROUP, TIMES, states


@theorem(
    "pg.lemma18",
    title="The waits along the chain add up",
    setting=RUN,
    reading="Both states in (144c) are adjoint, as in its proof; our copy has lost the overlines."
    " D is c₀/(η(1−γ)²), with the largest c₀ that Lemma 17 allows.",
    given=states(3),
    lapses=(
        Lapse(
            "(144c) at s = 3 is (31b), which needs |S| ≥ 320γ³/(c_m(1−γ)²). The lemma does not"
            " assume this, and (28) does not imply it when γ > 0.996.",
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
    group=GROUP,
)
def lemma18(share: Real | int = 1) -> Stating:
    yield from (EQ28, assume({"3 ≤ s ≤ H": between(3, s, H)}))
    wait = 2 * s * scaled(share, D)
    yield "(144a)", implies(eq143(), finish(s) - T(s) <= wait)
    yield "(144b)", implies(eq143(), finish_bar(s - 1) - handover(s) <= wait)
    yield "(144c)", implies(eq143(), eq35a(s), finish_bar(s - 2) <= handover(s))
    yield "(144c) at s = 3", implies(s == 3, finish_bar(1) <= handover(3))


@lemma18.repaired
def lemma18_repaired(share: Real | int = 1) -> Stating:
    yield from (EQ28, assume({"3 ≤ s ≤ H": between(3, s, H)}))
    wait = 2 * s * scaled(share, D)
    yield "(144a)", implies(eq143(), finish(s) - T(s) <= wait)
    yield "(144b)", implies(s >= 4, eq143(), finish_bar(s - 1) - handover(s) <= wait)
    margin = implies(s == 4, eq143_with_margin())
    yield "(144c)", implies(s >= 4, eq143(), margin, eq35a(s), finish_bar(s - 2) <= handover(s))
    yield "(144c) at s = 3", implies(s == 3, many_boosters(), finish_bar(1) <= handover(3))
