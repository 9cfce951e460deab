"""Lemma 12: until V(s) reaches τ_s, the actions that look worse stay less likely."""

from verify.arithmetic import R
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, between, forall
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1, a2, bar, s
from verify.papers.pg.model.symbols import pi, t
from verify.papers.pg.model.times import T, finish_bar
from verify.papers.pg.runs import GROUP, SAMPLED, pool


@theorem(
    "pg.lemma12",
    title="Actions that look worse stay less likely",
    setting=RUN,
    given=pool,
    foil=Foil("until s̄ is within 1/4 of its optimum", late=True),
    reading="The lemma opens with 2 ≤ s ≤ H and gives (76c) for 1 ≤ s ≤ H − 2. We include s = 1.",
    lapses=(
        Lapse(
            "For s = 1, (76c) needs V(1̄) ≤ γτ₁, and the proof cites (72), which starts at s = 2.",
            "(71) holds for s = 1, and V(1̄) is an average of the two Q-values that it compares.",
            severity="slip",
        ),
    ),
    equations=("76a", "76b", "76c"),
    method=SAMPLED,
    group=GROUP,
)
def lemma12(late: bool = False) -> Stating:
    yield EQ28
    waiting = [0 <= t, t < (finish_bar(s) if late else T(s))]
    x0, x1 = (pi(t, bar(s), action) for action in (a0, a1))
    yield "(76a)", forall([s, t], between(2, s, H), waiting, [x1 <= x0, x1 <= R(1, 2)])
    x0, x1, x2 = (pi(t, s + 1, action) for action in (a0, a1, a2))
    least = [x1 <= x0, x1 <= x2, x1 <= R(1, 3)]
    yield "(76b)", forall([s, t], between(2, s, H - 1), waiting, least)
    x0, x2 = (pi(t, s + 2, action) for action in (a0, a2))
    yield "(76c)", forall([s, t], between(1, s, H - 2), waiting, [x2 <= x0, x2 <= R(1, 2)])
