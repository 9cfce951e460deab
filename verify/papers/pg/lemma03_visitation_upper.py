"""Lemma 3: until V(s) reaches τ_s, few paths arrive at s."""

from verify.logic.statements import Assumption
from verify.papers.pg.theory import *

from .eq27_crossing_order import in_order
from .lemma12_unlikely_actions import cautious, stays_cautious

own_start, boost = (1 - gamma) / N, c_m * (1 - gamma) ** 2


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
    p.have("(30a)", few_visits)
    p.have("(30b)", few_visits)
    with p.show("(30d)") as first_gate:
        third = p.have(d(t, 3) <= 14 * boost, few_visits(s=3), in_order(s=2, k=3))
        rare = p.have(between(0, p_ * pi(t, 3, a2), R(1, 2)))
        leak = p.have(between(0, p_ * d(t, 3) * pi(t, 3, a2), 7 * boost), third, rare)
        p.qed(leak, flow["adjoint"](s=1), boosted)
    for label, i, copies, c_b, K, gate in (
        ("(30c)", 2, n2, c_b2, 8, few_visits(s=2)),
        ("(30e)", 1, n1, c_b1, 17, first_gate),
    ):
        with p.show(label):
            sent = d(t, bar(i)) * pi(t, bar(i), a1)
            most = p.have(between(0, sent, (K - 1) * boost), gate)
            total = p.have(gamma * (m * own_start + sent) <= K * boost, most, boosted)
            shared = p.have(d(t, i) <= own_start + K * boost / copies, total, flow["buffer"](s=i))
            p.qed(shared, p.have(boost / copies == own_start * c_m / c_b, c_b))


@POLICY.lemma
def boosted() -> Stating:
    yield [m * own_start == boost, 0 < own_start, own_start <= boost]
    p = yield proof
    p.know(signs)
    p.qed(p.have(m * own_start == boost, c_m), p.have([0 < own_start, own_start <= m * own_start]))


def waits(level: Formula | int) -> Assumption:
    """The orderings (76), at every level from this one to H."""
    return assume({"(76) from s to H": forall(k, between(level, k, H), cautious(ANY, k))})


@POLICY.lemma
def rarely() -> Stating:
    """Under (76), the ways into a level are taken with a chance of at most 1/2, 1/3 and 1/2."""
    yield assume(between(2, s, H))
    yield assume("(76)", cautious(ANY, s))
    yield between(0, pi(ANY, bar(s), a1), R(1, 2))
    yield implies(s + 1 <= H, between(0, pi(ANY, s + 1, a1), R(1, 3)))
    yield implies(s + 2 <= H, between(0, p_ * pi(ANY, s + 2, a2), R(1, 2)))
    p = yield proof
    p.know(signs, policy["signs"])
    half = p.have(
        implies(s + 2 <= H, pi(ANY, s + 2, a2) <= R(1, 2)), p["(76)"], policy["sums"](s=s + 2)
    )
    p.qed(half, p["(76)"], policy["sums"](s=[bar(s), s + 1]))


@POLICY.lemma
def seldom_visited() -> Stating:
    """Under (76), a level passes on at most 1/3 + 1/2 of what the two above it hold."""
    gate, passed = d(ANY, bar(k)) <= 7 * boost, d(ANY, bar(k)) * pi(ANY, bar(k), a1)
    few = [gate, passed <= R(7, 2) * boost, implies(k >= 3, d(ANY, k) <= 6 * boost)]
    yield from (assume(s >= 2), waits(s))
    yield forall(k, between(s, k, H), few)
    p = yield proof
    p.know(signs, visited["positive"])
    with p.strong_induction("", H - k) as upper:
        rare, above = p.use(rarely(s=k), waits(s)), upper.hypothesis(k=[k + 1, k + 2])
        walking, leaking = (
            d(ANY, k + 1) * pi(ANY, k + 1, a1),
            p_ * d(ANY, k + 2) * pi(ANY, k + 2, a2),
        )
        held = p.have([implies(k + n <= H, d(ANY, k + n) <= 6 * boost) for n in (1, 2)], above)
        walk = p.have(implies(k + 1 <= H, between(0, walking, 2 * boost)), rare, held)
        leak = p.have(implies(k + 2 <= H, between(0, leaking, 3 * boost)), rare, held)
        entered = p.have(gate, flow["adjoint"](s=k), walk, leak, boosted)
        half = p.have(between(0, passed, R(7, 2) * boost), entered, rare)
        p.qed(entered, half, flow["primary"](s=k), boosted)


@RUN_28.lemma
def few_visits() -> Stating:
    yield assume(between(2, s, H), between(0, t, T(s)))
    yield [d(t, bar(s)) <= 14 * boost, d(t, bar(s)) * pi(t, bar(s), a1) <= 7 * boost]
    yield implies(s >= 3, d(t, s) <= 14 * boost)
    p = yield proof
    waiting = p.have(forall(k, between(s, k, H), cautious(t, k)), stays_cautious(s=k), in_order)
    p.qed(p.use(seldom_visited, waiting)(k=s), boosted)
