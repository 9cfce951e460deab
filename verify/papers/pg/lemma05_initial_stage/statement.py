"""Lemma 5: until V(s − 2) reaches τ_{s−2}, state s unlearns its optimal action."""

from verify.arithmetic import R, Real, log
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, between, forall
from verify.papers.pg.causes import LAST_STEP
from verify.papers.pg.lemma15_initial_q_values.statement import NO_SIZE
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H, c_m, eta, gamma
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1, a2, s
from verify.papers.pg.model.symbols import t, theta
from verify.papers.pg.model.times import T
from verify.papers.pg.runs import GROUP, SAMPLED, pool


@theorem(
    "pg.lemma5",
    title="The optimal action's parameter falls like −½ log t",
    setting=RUN,
    given=pool,
    foil=Foil("3 for 35", C=3),
    lapses=(
        NO_SIZE,
        Lapse(
            "The lemma includes t = t_{s−2}(τ_{s−2}), and (123) and (125) stop one step before.",
            "The step into that time is driven by the iterate before it, for which (122) and "
            "(134a) hold, so both orderings last one step more.",
            cause=LAST_STEP,
        ),
    ),
    equations=("33", "34"),
    method=SAMPLED,
    group=GROUP,
)
def lemma5(C: Real | int = 35) -> Stating:
    yield EQ28
    stage = [between(3, s, H), between(0, t, T(s - 2))]
    depth = log(1 + c_m * gamma / C * eta * (1 - gamma) ** 2 * t)
    yield "(33)", forall([s, t], *stage, theta(t, s, a1) <= -R(1, 2) * depth)
    ordered = [theta(t, s, a0) >= theta(t, s, a2), theta(t, s, a2) >= 0]
    yield "(34)", forall([s, t], *stage, ordered)
