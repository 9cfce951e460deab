"""Lemma 17: a state that has crossed comes within 1/4 of optimal in O(1/(η(1−γ)²)) steps."""

from verify.papers.pg.theory import *

from ..lemma08_q_functions import lemma8_i, lemma8_iii
from ..lemma10_nonnegative_values import nonnegative
from .any_lead import soon_finished
from .margins import eq161


@RUN_28.theorem(
    "pg.lemma17",
    title="A state that has crossed finishes quickly",
    reading="At s = H, τ_{s+1} is given by the formula (14a). The n of (142) is η."
    " The lemma asserts some c₀ ≤ 1222/(c_m γ), and so the bounds with the largest: D is"
    " c₀/(η(1−γ)²) for that one.",
    given=states(1),
    lapses=(
        Lapse(
            "The proof needs margins that (28) does not give when c_h is near its bound.",
            "Keep the lead of a₁ as it is, in place of a constant below it. The pace and the"
            " distance to go are both proportional to it, so the lemma holds as printed.",
            cause=DEPTH,
        ),
        Lapse(
            "Lemma 16 is applied to a₀ and a₂, and at adjoint states. It is stated for a₁ at a"
            " primary state.",
            "Its proof uses only that no parameter moves by more than 1/3 in a step, and so covers"
            " every action and state.",
            severity="slip",
        ),
    ),
    foil=Foil("2 for 1222", share=R(2, 1222)),
    main="(141)",
    equations=("141", "142"),
    method=TIMES,
)
def lemma17(share: Real | int = 1) -> Stating:
    yield assume({"1 ≤ s ≤ H": between(1, s, H)})
    wait = share * D
    yield "(141)", implies(s >= 3, finish(s) - maximum(finish_bar(s - 1), T(s)) <= wait)
    yield "(142)", finish_bar(s) - maximum(finish(s), handover(s + 1)) <= wait
    p = yield proof
    p.defined(_NEIGHBOURS)
    with p.show("(141)"):
        start, low = maximum(finish_bar(s - 1), T(s)), gamma ** R(3, 2) * tau(s - 1)
        begun = crossing["T"](t=start), crossing["finish_bar"](s=s - 1, t=start)
        power = p.calculus(gamma * gamma ** (2 * s - 1) == gamma ** (2 * s), UNIT)
        best = Q(start, s, a1) >= gamma ** (2 * s) - gamma / 4
        walks = p.have([start >= 0, best], begun, power, lemma8_i["(47b)"](t=start), name="(148)")
        root = p.calculus(gamma ** R(1, 2) <= 1 - (1 - gamma) / 2, UNIT)
        above = p.have(V(start, s) >= high + (1 - gamma) / 15, begun, root, depth["τ"])
        close = p.calculus(high - low <= (1 - gamma) / 5, UNIT, s >= 3)
        soon = soon_finished(u=start, F=finish(s), low=low, top=high, best=gamma ** (2 * s))
        p.use(soon, walks, above, close, crossing["finish"], lemma8_i, nonnegative(s=bar(s - 2)))
    with p.show("(142)"):
        start, safe = maximum(finish(s), handover(s + 1)), gamma * tau(s)
        begun = crossing["finish"](t=start), crossing["handover"](s=s + 1, t=start)
        power = p.calculus(gamma * gamma ** (2 * s) == gamma ** (2 * s + 1), UNIT)
        best = Q(start, bar(s), a1) >= gamma ** (2 * s + 1) - gamma / 4
        walks = p.have([start >= 0, best], begun, power, lemma8_iii["(49)"](t=start))
        above = p.have(V(start, bar(s)) >= safe + (1 - gamma) / 15, begun, p.use(eq161, depth["s"]))
        soon = soon_finished(s=bar(s), u=start, F=finish_bar(s), low=safe, top=safe)
        p.use(soon(best=gamma ** (2 * s + 1)), walks, above, crossing["finish_bar"], lemma8_iii)


_NEIGHBOURS = crossing["finish_bar"](s=s - 1, t=[]), crossing["handover"](s=s + 1, t=[])
lemma17_repaired = lemma17.repaired(setting=RUN_28.narrowed(EQ28_TIGHT))


@proof(lemma17_repaired)
def _(p: Derivation) -> None:
    p.defined(_NEIGHBOURS)
    p.qed(p.use(lemma17))
