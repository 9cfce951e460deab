"""Lemma 3: until V(s) reaches τ_s, few paths arrive at s."""

from verify.papers.pg.theory import *

from .eq27_crossing_order import in_order
from .lemma03_arrivals import eq80, own_start, remaining_series, shares
from .lemma12_unlikely_actions import cautious, stays_cautious


@RUN_28.theorem(
    "pg.lemma3",
    title="Visitation stays within a constant of its floor",
    foil=Foil("1.75 for 14", C=R("1.75")),
    lapses=Lapse(
        "The lemma includes the crossing time itself, and its proof stops one step before.",
        "The step into t_s(τ_s) is driven by the Q-values one step earlier, so the induction "
        "in Lemma 12 gives (76) at t_s(τ_s) too. The rest of the proof uses nothing else.",
        cause=LAST_STEP,
    ),
    main="(30a)",
    equations=("30a", "30b", "30c", "30d", "30e"),
)
def lemma3(C: Real | int = 14) -> Stating:
    few = C * c_m * (1 - gamma) ** 2
    yield "(30a)", forall([s, t], between(3, s, H), between(0, t, T(s)), d(t, s) <= few)
    yield "(30b)", forall([s, t], between(2, s, H), between(0, t, T(s)), d(t, bar(s)) <= few)
    yield "(30c)", forall(t, between(0, t, T(2)), d(t, 2) <= own_start * (1 + 8 * c_m / c_b2))
    yield "(30d)", forall(t, between(0, t, T(2)), d(t, bar(1)) <= few)
    early = between(0, t, minimum(T(1), T(2)))
    yield "(30e)", forall(t, early, d(t, 1) <= own_start * (1 + 17 * c_m / c_b1))
    p = yield proof
    careful = forall([s, t, k], 2 <= s, between(s, k, H), between(0, t, T(s)), cautious(t, k))
    waiting = p.have(careful, stays_cautious(s=k), in_order)
    for label in "(30a)", "(30b)":
        with p.show(label):
            p.use(eq80, waiting)
    for label in "(30c)", "(30d)", "(30e)":
        with p.show(label):
            p.qed(p.use(remaining_series[label], waiting(s=2)), shares[""])
