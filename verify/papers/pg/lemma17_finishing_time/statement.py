"""Lemma 17: a state that has crossed comes within 1/4 of optimal in O(1/(η(1−γ)²)) steps."""

from verify.arithmetic import R, Real, maximum
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, implies
from verify.papers.pg.causes import DEPTH
from verify.papers.pg.model.hypotheses import EQ28, EQ28_TIGHT
from verify.papers.pg.model.parameters import H
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import s
from verify.papers.pg.model.times import D, T, finish, finish_bar, handover, scaled
from verify.papers.pg.runs import GROUP, TIMES, states


@theorem(
    "pg.lemma17",
    title="A state that has crossed finishes quickly",
    setting=RUN,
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
    group=GROUP,
)
def lemma17(share: Real | int = 1, tight: bool = False) -> Stating:
    yield from (EQ28_TIGHT if tight else EQ28, assume({"1 ≤ s ≤ H": between(1, s, H)}))
    wait = scaled(share, D)
    yield "(141)", implies(s >= 3, finish(s) - maximum(finish_bar(s - 1), T(s)) <= wait)
    yield "(142)", finish_bar(s) - maximum(finish(s), handover(s + 1)) <= wait


lemma17_repaired = lemma17.repaired(constants={"tight": True})
