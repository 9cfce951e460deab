"""Lemma 6: until a₁ looks good at s, θ(s,a₁) does not rise and θ(s,a₂) stays non-negative."""

from verify.arithmetic import R, Real
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between
from verify.papers.pg.assumptions import beyond_3, eq35a, eq143
from verify.papers.pg.causes import LEAST_SIZE
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a1, a2, s
from verify.papers.pg.model.symbols import theta
from verify.papers.pg.model.times import T, handover
from verify.papers.pg.runs import GROUP, SAMPLED, states


@theorem(
    "pg.lemma6",
    title="The optimal action stays rare until it looks good",
    setting=RUN,
    given=states(3),
    lapses=(
        Lapse(
            "The proof invokes (144c), which at s = 3 rests on (31b) and its bound on |S|.",
            "Order the two ends of the stage by (27), (102) and (164b), in place of (144c). That"
            " needs no bound on |S|, nor (35), nor (28′).",
            cause=LEAST_SIZE,
        ),
    ),
    foil=Foil("θ(s,a₁) falls by at least 1.4·10⁻⁶", fall=R("1.4e-6")),
    equations=("35a", "35b", "36"),
    method=f"{SAMPLED} The fall of θ(s,a₁) is often far below the error of θ itself, so the sign of"
    " each sampled step is checked, and the two ends are compared where the estimates part them.",
    group=GROUP,
)
def lemma6(fall: Real | int = 0) -> Stating:
    yield from (EQ28, assume({"3 ≤ s ≤ H": between(3, s, H)}))
    yield beyond_3({"(35a)": eq35a(s), "(35b)": eq143()})
    before = theta(T(s - 2), s, a1)
    yield "(36), θ(s,a₁)", theta(handover(s), s, a1) <= (before - fall if fall else before)
    yield "(36), θ(s,a₂)", theta(handover(s), s, a2) >= 0
