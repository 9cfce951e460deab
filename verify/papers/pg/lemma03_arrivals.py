"""The printed proof of Lemma 3, (77)–(84): arrivals after k steps decay as (5/6)^k."""

from verify.papers.pg.theory import *

from .instances.waiting import ON_POLICIES, at_start, waiting, with_arrivals
from .lemma12_unlikely_actions import cautious
from .theory.arrivals import P, arrives, chances, chances_flow, discounted_visits, j

DECAY, own_start, boost = R(5, 6), (1 - gamma) / N, c_m * (1 - gamma) ** 2
fed = c_m * (1 - gamma)
"""The share of all states that one set of boosters holds."""
START, FLOWS = chances_flow["start"], chances_flow["step"]
_HALVED = Foil("1 for the factor 2", C=1)
_UNNUMBERED = "Our copy has lost this number, which we give to the display in its place."
AT_THE_LEVEL = assume({"(76) at s": cautious(ANY, s)})


def waits(level: Formula | int) -> Any:
    """The orderings (76), at every level from this one to H."""
    return assume({"(76) from s to H": forall(k, between(level, k, H), cautious(ANY, k))})


@POLICY_28.lemma
def shares() -> Stating:
    """The constants of (12) and (13) count states, and no probability exceeds 1."""
    yield [m >= 2, fed == m / N, c_m / c_b1 == m / n1, c_m / c_b2 == m / n2]
    yield [m * own_start == boost, 0 < own_start, own_start <= boost, 0 < 1 / N, 1 / N <= fed]
    yield "π", forall([s, a], is_key(s), is_action(s, a), between(0, pi(ANY, s, a), 1))
    p = yield proof
    p.have("π", policy["sums"], policy["signs"](a=ACTIONS))
    p.have("", p.have(m >= 2, sizes, depth["buffers"]), c_m, c_b1, c_b2)


_NOTATION = Setting(POLICY.name, notation=(arrives, discounted_visits), extends=POLICY_28)
STEP = _NOTATION.narrowed(
    facts=[chances["exist"], chances["range"], START, shares, visited["positive"]],
    step_of="pg.lemma3",
    bind=with_arrivals,
    method=ON_POLICIES,
    cost=4,
)
AT_PRIMARY = STEP.narrowed(
    assume(between(3, s, H)), AT_THE_LEVEL, given=waiting(3), edges=[at_start(3)]
)
AT_ANY_LEVEL = STEP.narrowed(assume(between(2, s, H)), given=waiting(2), edges=[at_start(2)])
FROM_2 = STEP.narrowed(waits(2), given=waiting(2, 2), edges=[at_start(2)])


@AT_ANY_LEVEL.narrowed(AT_THE_LEVEL).lemma
def rarely_entered() -> Stating:
    """Under (76), the ways into a level are taken with a chance of at most 1/2, 1/3 and 1/2."""
    yield pi(ANY, bar(s), a1) <= R(1, 2)
    yield implies(s + 1 <= H, pi(ANY, s + 1, a1) <= R(1, 3))
    yield implies(s + 2 <= H, between(0, p_ * pi(ANY, s + 2, a2), R(1, 2)))
    p = yield proof
    p.qed(AT_THE_LEVEL, policy["sums"](s=[bar(s), s + 1, s + 2]))


@AT_PRIMARY.theorem(
    "pg.eq77", title="Arrivals at a primary state", foil=_HALVED, reading=_UNNUMBERED
)
def eq77(C: Real | int = 2) -> Stating:
    r"""Here $P_k(s)$ is the chance of being at $s$ after $k$ steps from $\mu$."""
    yield "k = 1", chain(P(1, s), (m + R(1, 2)) / N, C * fed)
    yield "k ≥ 2", forall(j, j >= 2, P(j, s) <= P(j - 1, bar(s)) / 2)
    p = yield proof
    p.have("k = 1", p.use(rarely_entered), FLOWS(j=1), START(s=bar(s)))
    p.have("k ≥ 2", p.use(rarely_entered), FLOWS)


@AT_ANY_LEVEL.theorem(
    "pg.eq78", title="Arrivals at an adjoint state", foil=_HALVED, equations=("78a", "78b", "78c")
)
def eq78(C: Real | int = 2) -> Stating:
    above = [cases(s + n <= H, P(j - 1, s + n), 0) for n in (1, 2)]
    yield AT_THE_LEVEL
    yield "(78b)", chain(P(1, bar(s)), (m + R(1, 3) + R(1, 2)) / N, C * fed)
    yield "(78c)", forall(j, j >= 2, P(j, bar(s)) <= above[0] / 3 + above[1] / 2)
    p = yield proof
    most = P(j, bar(s)) <= cases(j == 1, m / N, 0) + above[0] / 3 + above[1] / 2
    each = p.have(forall(j, j >= 1, most), p.use(rarely_entered), FLOWS(s=bar(s)))
    p.have("(78b)", each(j=1), START(s=[s + 1, s + 2]))
    p.have("(78c)", each)


@AT_PRIMARY.theorem(
    "pg.lemma3.step1",
    title="The first two terms at a primary state",
    erratum=Erratum(
        at_start(3),
        "Every booster of s moves to it at once, so P₁(s) exceeds c_m(1 − γ), far above 1/|S|.",
        "Only the outer bound is used, and (77) gives it. Lemma 3 stands.",
        severity="slip",
    ),
    edges=(),
    uses=("pg.eq77",),
)
def first_terms() -> Stating:
    yield chain(maximum(P(0, s), P(1, s)), 1 / N, 2 * fed)


@first_terms.repairing(foil=_HALVED)
def first_terms_repaired(C: Real | int = 2) -> Stating:
    yield maximum(P(0, s), P(1, s)) <= C * fed
    p = yield proof
    p.use(eq77["k = 1"])


@AT_ANY_LEVEL.theorem(
    "pg.eq79",
    title="Arrivals decay geometrically",
    foil=_HALVED,
    uses=("pg.lemma3.step1",),
    equations=("79a", "79b"),
)
def eq79(C: Real | int = 2) -> Stating:
    bound, levels = DECAY ** (j - 1) * C * fed, between(s, k, H)
    yield waits(s)
    yield "(79a)", forall([j, k], j >= 1, levels, k >= 3, P(j, k) <= bound)
    yield "(79b)", forall([j, k], j >= 1, levels, P(j, bar(k)) <= bound)
    p = yield proof
    both = forall(k, levels, [implies(k >= 3, P(j, k) <= bound), P(j, bar(k)) <= bound])
    first = waits(s), first_terms_repaired(s=k), eq78["(78b)"](s=k)
    with p.induction(forall(j, j >= 1, both), first) as each:
        power = p.calculus([DECAY**j == DECAY * DECAY ** (j - 1), DECAY ** (j - 1) > 0])
        smaller = p.have([DECAY**j * 2 * fed == DECAY * bound, bound >= 0], power)
        level = waits(s), eq77(s=k, j=j + 1), eq78(s=k, j=j + 1)
        p.qed(level, smaller, each.hypothesis(k=[k, k + 1, k + 2]))


@AT_ANY_LEVEL.lemma
def seldom_visited() -> Stating:
    """Under (76), a level passes on at most 1/3 + 1/2 of the visits of the two above it."""
    gate, passed = d(ANY, bar(k)) <= 7 * boost, d(ANY, bar(k)) * pi(ANY, bar(k), a1)
    few = [gate, passed <= R(7, 2) * boost, implies(k >= 3, d(ANY, k) <= 6 * boost)]
    yield from (waits(s), forall(k, between(s, k, H), few))
    p = yield proof
    with p.strong_induction("", H - k) as upper:
        rare, above = p.use(rarely_entered(s=k), waits(s)), upper.hypothesis(k=[k + 1, k + 2])
        walk, leak = d(ANY, k + 1) * pi(ANY, k + 1, a1), p_ * d(ANY, k + 2) * pi(ANY, k + 2, a2)
        held = p.have([implies(k + n <= H, d(ANY, k + n) <= 6 * boost) for n in (1, 2)], above)
        walking = p.have(implies(k + 1 <= H, between(0, walk, 2 * boost)), rare, held)
        leaking = p.have(implies(k + 2 <= H, between(0, leak, 3 * boost)), rare, held)
        entered = p.have(gate, flow["adjoint"](s=k), walking, leaking, shares[""])
        half = p.have(between(0, passed, R(7, 2) * boost), entered, rare)
        p.qed(entered, half, flow["primary"](s=k))


@AT_ANY_LEVEL.theorem(
    "pg.eq80",
    title="The geometric series gives 14",
    lead="The constant is $2 + 2/(1 - 5/6)$.",
    foil=Foil("1.75 for 14", C=R("1.75")),
    edges=[at_start(3, "largest")],
    uses=("pg.eq79",),
    equations=("80a", "80b"),
)
def eq80(C: Real | int = 14) -> Stating:
    def summed(row: Formula) -> list[Proposition]:
        series = discounted_visits(ANY, row)
        return [d(ANY, row) == series, series <= C * boost]

    yield waits(s)
    yield "(80b)", summed(bar(s))
    yield "(80a)", implies(s >= 3, summed(s))
    p = yield proof
    p.know(chances["series"](t=ANY, s=[s, bar(s)]))
    p.qed(p.use(seldom_visited)(k=s))


@STEP.lemma
def into_a_buffer() -> Stating:
    """At the first step a buffer gets its boosters' share of the start, and at most one more."""
    copies = cases(s == 1, n1, n2)
    yield assume(between(1, s, 2))
    yield chain(P(1, s), (m + 1) / (copies * N), 2 * fed / copies)
    p = yield proof
    entered = p.have(P(1, s) * copies <= (m + 1) / N, FLOWS(j=1), START(s=bar(s)))
    p.qed(entered, p.have((m + 1) / N <= 2 * fed, shares))


@FROM_2.theorem("pg.eq81", title="Arrivals in the second buffer", foil=_HALVED, reading=_UNNUMBERED)
def eq81(C: Real | int = 2) -> Stating:
    yield "k = 1", chain(P(1, 2), (m + 1) / (n2 * N), C * c_m / (c_b2 * N))
    yield "k ≥ 2", forall(j, j >= 2, P(j, 2) <= P(j - 1, bar(2)) / (2 * n2))
    p = yield proof
    p.have("k = 1", into_a_buffer(s=2), p.have(C * c_m / (c_b2 * N) == 2 * fed / n2, c_b2))
    p.have("k ≥ 2", p.use(rarely_entered(s=2), waits(2)), FLOWS(s=2))


def _later_in_2(share: Real | int, C: Real | int = 1) -> Proposition:
    bound = C * c_m / (c_b2 * N) * DECAY ** (j - 2)
    return forall(j, j >= 2, chain(P(j, 2), P(j - 1, bar(2)) / (share * n2), bound))


@FROM_2.theorem(
    "pg.eq82",
    title="Later arrivals in the second buffer",
    erratum=Erratum(
        at_start(2),
        "The middle term has lost the factor 1/2 of the display before it. Without that factor it "
        "exceeds the last term at k = 2.",
        "The two ends of the chain are in order, and (30c) stands.",
        severity="slip",
    ),
    edges=(),
    uses=("pg.eq79", "pg.eq81"),
)
def eq82() -> Stating:
    yield "(82)", _later_in_2(1)


@eq82.repairing(foil=Foil("half the last term", C=R(1, 2)))
def eq82_repaired(C: Real | int = 1) -> Stating:
    yield "(82)", _later_in_2(2, C)
    p = yield proof
    decayed, same = p.use(eq79["(79b)"](s=2)), p.have(c_m / (c_b2 * N) == fed / n2, c_b2)
    with p.show("(82)"):
        gate = p.have(P(j - 1, bar(2)) <= DECAY ** (j - 2) * 2 * fed, decayed(j=j - 1, k=2))
        p.qed(gate, same, eq81["k ≥ 2"])


def _later_in_bar_1(leak: Formula | int, C: Real | int = 2) -> Stating:
    chosen = pi(ANY, 3, a2) * P(j - 1, 3)
    yield waits(3)
    yield "equality", forall(j, j >= 2, P(j, bar(1)) == leak * chosen)
    yield "bound", forall(j, j >= 2, chosen <= DECAY ** (j - 2) * C * fed)


@STEP.theorem(
    "pg.eq83",
    title="Arrivals at the first adjoint state",
    given=waiting(3, 3),
    erratum=Erratum(
        at_start(3),
        "Action a₂ leads from 3 to 1̄ only with probability p, and the equality omits that factor.",
        "Since p ≤ 1 the upper bound is right, and (30d) and (30e) stand.",
        severity="slip",
    ),
    uses=("pg.eq79",),
)
def eq83() -> Stating:
    yield from _later_in_bar_1(1)


@eq83.repairing(foil=Foil("0.95 for the factor 2", C=R("0.95")))
def eq83_repaired(C: Real | int = 2) -> Stating:
    yield from _later_in_bar_1(p_, C)
    p = yield proof
    p.have("equality", FLOWS(s=bar(1)))
    p.have("bound", p.use(eq79["(79a)"](s=3))(j=j - 1, k=3))


@FROM_2.theorem("pg.eq84", title="Arrivals in the first buffer", foil=_HALVED, reading=_UNNUMBERED)
def eq84(C: Real | int = 2) -> Stating:
    bound, gate = C * c_m / (c_b1 * N), P(j - 1, bar(1))
    yield "k = 1", chain(P(1, 1), (m + 1) / (n1 * N), bound)
    yield "k ≥ 2", forall(j, j >= 2, chain(P(j, 1), gate / n1, bound * DECAY ** (j - 3)))
    p = yield proof
    same, later = p.have(bound == 2 * fed / n1, c_b1), p.use(eq83_repaired, waits(2))
    p.have("k = 1", into_a_buffer(s=1), same)
    first = p.have(P(1, bar(1)) <= 2 * fed, FLOWS(j=1, s=bar(1)), START(s=3), shares[""])
    with p.show("k ≥ 2"):
        most = gate <= 2 * fed * DECAY ** (j - 3)
        power = p.calculus(implies(j <= 2, DECAY ** (j - 3) >= 1), j <= 2)
        decayed = p.have(most, first, power, later(j=j - 1))
        p.qed(decayed, same, p.have(P(j, 1) <= gate / n1, FLOWS(s=1)))


@FROM_2.theorem(
    "pg.lemma3.step2",
    title="The three remaining series",
    lead="The middle terms are the discounted sums of the bounds (81) to (84).",
    foil=Foil("16 for 17", C=16),
    edges=[at_start(2, "largest")],
    uses=("pg.eq81", "pg.eq82", "pg.eq83", "pg.eq84"),
)
def remaining_series(C: Real | int = 17) -> Stating:
    tail, b1, b2 = gamma**2 / (1 - gamma * DECAY), c_m / c_b1, c_m / c_b2
    gated = 1 + gamma * (m + 1) + 2 * m / (1 - DECAY)
    yield "(30c)", chain(d(ANY, 2) / own_start, 1 + (2 * gamma + tail) * b2, 1 + 8 * b2)
    yield "(30d)", chain(d(ANY, bar(1)) / own_start, gated, 14 * m)
    yield "(30e)", chain(d(ANY, 1) / own_start, 1 + 2 * (gamma + tail / DECAY) * b1, 1 + C * b1)
    p = yield proof
    few, ranged = p.use(seldom_visited(s=2)), p.have(between(4, tail, 6))
    leak = p.have(between(0, p_ * d(ANY, 3) * pi(ANY, 3, a2), 6 * boost), few(k=3))
    gate = p.have(d(ANY, bar(1)) <= 8 * boost, leak, flow["adjoint"](s=1), shares[""])
    p.have("(30d)", p.have(d(ANY, bar(1)) / own_start <= 8 * m, gate, shares[""]), shares[""])
    for label, i, ratio, K in ("(30c)", 2, b2, 5), ("(30e)", 1, b1, 9):
        sent = d(ANY, bar(i)) * pi(ANY, bar(i), a1)
        passed = p.have(between(0, sent, (K - 1) * boost), few(k=2), gate)
        total = p.have(gamma * (m * own_start + sent) <= K * m * own_start, passed)
        shared = p.have(
            d(ANY, i) / own_start <= 1 + K * ratio, total, flow["buffer"](s=i), shares[""]
        )
        p.have(label, shared, ranged, p.have(ratio > 0))
