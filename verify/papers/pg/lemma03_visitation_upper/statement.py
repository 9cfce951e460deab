"""Lemma 3: until V(s) reaches τ_s, few paths arrive at s."""

from verify.arithmetic import R, Real, minimum
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, between, forall
from verify.papers.pg.causes import LAST_STEP
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H, N, c_b1, c_b2, c_m, gamma
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import bar, s
from verify.papers.pg.model.symbols import d, t
from verify.papers.pg.model.times import T
from verify.papers.pg.runs import GROUP, SAMPLED, pool


@theorem(
    "pg.lemma3",
    title="Visitation stays within a constant of its floor",
    setting=RUN,
    given=pool,
    foil=Foil("1.75 for 14", C=R("1.75")),
    lapses=(
        Lapse(
            "The lemma includes the crossing time itself, and its proof stops one step before.",
            "The step into t_s(τ_s) is driven by the Q-values one step earlier, so the induction "
            "in Lemma 12 gives (76) at t_s(τ_s) too. The rest of the proof uses nothing else.",
            cause=LAST_STEP,
        ),
    ),
    main="(30a)",
    equations=("30a", "30b", "30c", "30d", "30e"),
    method=SAMPLED,
    group=GROUP,
)
def lemma3(C: Real | int = 14) -> Stating:
    yield EQ28
    few, start = C * c_m * (1 - gamma) ** 2, (1 - gamma) / N
    yield "(30a)", forall([s, t], between(3, s, H), between(0, t, T(s)), d(t, s) <= few)
    yield "(30b)", forall([s, t], between(2, s, H), between(0, t, T(s)), d(t, bar(s)) <= few)
    yield "(30c)", forall(t, between(0, t, T(2)), d(t, 2) <= start * (1 + 8 * c_m / c_b2))
    yield "(30d)", forall(t, between(0, t, T(2)), d(t, bar(1)) <= few)
    early = between(0, t, minimum(T(1), T(2)))
    yield "(30e)", forall(t, early, d(t, 1) <= start * (1 + 17 * c_m / c_b1))
