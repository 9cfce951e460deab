"""The printed proof of Lemma 3, (77)–(84): arrivals after k steps decay as (5/6)^k."""

from verify.papers.pg.theory import *

from .instances.waiting import ON_POLICIES, at_start, waiting, with_arrivals
from .lemma03_visitation_upper import boost, boosted, own_start, rarely, seldom_visited, waits
from .lemma12_unlikely_actions import cautious
from .theory.arrivals import (
    P,
    arrives,
    chances,
    chances_exist,
    chances_flow,
    discounted_visits,
    j,
    visitation_is_a_series,
)

DECAY = R(5, 6)
fed = c_m * (1 - gamma)
"""The share of all states that one set of boosters holds."""

_HALVED = Foil("1 for the factor 2", C=1)
_UNNUMBERED = "Our copy has lost this number, which we give to the display in its place."
AT_THE_LEVEL = assume({"(76) at s": cautious(ANY, s)})


@POLICY_28.lemma
def shares() -> Stating:
    """The constants of (12) and (13), as numbers of states."""
    yield [
        fed == m / N,
        m >= 2,
        0 < 1 / N,
        1 / N <= fed,
        c_m / c_b1 == m / n1,
        c_m / c_b2 == m / n2,
    ]
    p = yield proof
    many = p.have(m >= 79776 * n1, sizes["m"], sizes["n1"], depth["buffers"])
    p.know(p.have(m >= 2, many), p.have(fed == m / N, c_m))
    p.qed(p.have(c_m / c_b1 == m / n1, c_m, c_b1), p.have(c_m / c_b2 == m / n2, c_m, c_b2))


STEP = Setting(POLICY.name, notation=(arrives, discounted_visits), extends=POLICY_28).narrowed(
    facts=[chances_exist, chances_flow["start"], shares, policy["signs"]],
    step_of="pg.lemma3",
    bind=with_arrivals,
    method=ON_POLICIES,
    cost=4,
)
FROM_2 = STEP.narrowed(waits(2), given=waiting(2, 2), edges=[at_start(2)])


@STEP.theorem(
    "pg.eq77",
    title="Arrivals at a primary state",
    lead="Here $P_k(s)$ is the chance of being at $s$ after $k$ steps from $\\mu$.",
    given=waiting(3),
    foil=_HALVED,
    edges=[at_start(3)],
    reading=_UNNUMBERED,
)
def eq77(C: Real | int = 2) -> Stating:
    yield from (assume(between(3, s, H)), AT_THE_LEVEL)
    yield "k = 1", chain(P(1, s), (m + R(1, 2)) / N, C * fed)
    yield "k ≥ 2", forall(j, j >= 2, P(j, s) <= P(j - 1, bar(s)) / 2)
    p = yield proof
    rare = p.use(rarely, AT_THE_LEVEL)
    p.have("k = 1", rare, chances["primary"](j=1), chances_flow["start"](s=bar(s)))
    p.have("k ≥ 2", rare, chances["primary"])


@STEP.theorem(
    "pg.eq78",
    title="Arrivals at an adjoint state",
    given=waiting(2),
    foil=_HALVED,
    edges=[at_start(2)],
    equations=("78a", "78b", "78c"),
)
def eq78(C: Real | int = 2) -> Stating:
    above = [cases(s + n <= H, P(j - 1, s + n), 0) for n in (1, 2)]
    yield from (assume(between(2, s, H)), AT_THE_LEVEL)
    yield "(78b)", chain(P(1, bar(s)), (m + R(1, 3) + R(1, 2)) / N, C * fed)
    yield "(78c)", forall(j, j >= 2, P(j, bar(s)) <= above[0] / 3 + above[1] / 2)
    p = yield proof
    rare = p.use(rarely, AT_THE_LEVEL)
    most = P(j, bar(s)) <= cases(j == 1, m / N, 0) + above[0] / 3 + above[1] / 2
    with p.show(forall(j, j >= 1, most)) as each:
        walk = p.have(
            implies(s + 1 <= H, P(j - 1, s + 1) * pi(ANY, s + 1, a1) <= above[0] / 3), rare
        )
        leak = p.have(
            implies(s + 2 <= H, p_ * P(j - 1, s + 2) * pi(ANY, s + 2, a2) <= above[1] / 2), rare
        )
        p.qed(walk, leak, chances["adjoint"])
    p.have("(78b)", each(j=1), chances_flow["start"](s=[s + 1, s + 2]))
    p.have("(78c)", each)


@STEP.theorem(
    "pg.lemma3.step1",
    title="The first two terms at a primary state",
    given=waiting(3),
    erratum=Erratum(
        at_start(3),
        "Every booster of s moves to it at once, so P₁(s) exceeds c_m(1 − γ), far above 1/|S|.",
        "Only the outer bound is used, and (77) gives it. Lemma 3 stands.",
        severity="slip",
    ),
    uses=("pg.eq77",),
)
def first_terms() -> Stating:
    yield from (assume(between(3, s, H)), AT_THE_LEVEL)
    yield chain(maximum(P(0, s), P(1, s)), 1 / N, 2 * fed)


def _outer_bound(C: Real | int = 2) -> Stating:
    yield from (assume(between(3, s, H)), AT_THE_LEVEL)
    yield maximum(P(0, s), P(1, s)) <= C * fed
    p = yield proof
    p.qed(p.use(eq77["k = 1"]))


first_terms_repaired = first_terms.repaired(_outer_bound, foil=_HALVED)


@STEP.theorem(
    "pg.eq79",
    title="Arrivals decay geometrically",
    given=waiting(2),
    foil=_HALVED,
    edges=[at_start(2)],
    uses=("pg.lemma3.step1",),
    equations=("79a", "79b"),
)
def eq79(C: Real | int = 2) -> Stating:
    bound, levels = DECAY ** (j - 1) * C * fed, between(s, k, H)
    yield from (assume(between(2, s, H)), waits(s))
    yield "(79a)", forall([j, k], j >= 1, levels, k >= 3, P(j, k) <= bound)
    yield "(79b)", forall([j, k], j >= 1, levels, P(j, bar(k)) <= bound)
    p = yield proof
    both = forall(k, levels, [implies(k >= 3, P(j, k) <= bound), P(j, bar(k)) <= bound])
    level = [p["(76) from s to H"], eq77(s=k, j=j + 1), eq78(s=k, j=j + 1)]
    first = [p["(76) from s to H"], eq77["k = 1"](s=k), eq78["(78b)"](s=k)]
    with p.induction(forall(j, j >= 1, both), first) as each:
        power = p.calculus([DECAY**j == DECAY * DECAY ** (j - 1), DECAY ** (j - 1) > 0])
        smaller = p.have([DECAY**j * 2 * fed == DECAY * bound, bound >= 0], power)
        p.qed(level, smaller, each.hypothesis(k=[k, k + 1, k + 2]))
    p.qed(each)


@STEP.theorem(
    "pg.eq80",
    title="The geometric series gives 14",
    lead="The constant is $2 + 2/(1 - 5/6)$.",
    given=waiting(2),
    foil=Foil("1.75 for 14", C=R("1.75")),
    edges=[at_start(3, "largest")],
    uses=("pg.eq79",),
    equations=("80a", "80b"),
)
def eq80(C: Real | int = 14) -> Stating:
    def summed(row: Formula) -> list[Proposition]:
        series = discounted_visits(ANY, row)
        return [d(ANY, row) == series, series <= C * boost]

    yield from (assume(between(2, s, H)), waits(s))
    yield "(80b)", summed(bar(s))
    yield "(80a)", implies(s >= 3, summed(s))
    p = yield proof
    p.know(*(p.use(visitation_is_a_series(s=row)) for row in (s, bar(s))))
    p.qed(p.use(seldom_visited)(k=s), boosted)


@STEP.lemma
def into_a_buffer() -> Stating:
    """At the first step a buffer gets its boosters' share of the start, and at most one more."""
    copies = cases(s == 1, n1, n2)
    yield assume(between(1, s, 2))
    yield chain(P(1, s), (m + 1) / (copies * N), 2 * fed / copies)
    p = yield proof
    taken = p.have(
        pi(ANY, bar(s), a1) <= 1, policy["sums"](s=bar(s)), policy["signs"](s=bar(s), a=a0)
    )
    sent = p.have(P(0, bar(s)) * pi(ANY, bar(s), a1) <= 1 / N, taken)
    p.know(p.have(copies >= 1))
    entered = p.have(P(1, s) * copies <= (m + 1) / N, sent, chances["buffer"](j=1))
    p.have(P(1, s) <= (m + 1) / (copies * N), entered)
    p.have((m + 1) / (copies * N) <= 2 * fed / copies, p.have((m + 1) / N <= 2 * fed))


@FROM_2.theorem("pg.eq81", title="Arrivals in the second buffer", foil=_HALVED, reading=_UNNUMBERED)
def eq81(C: Real | int = 2) -> Stating:
    yield "k = 1", chain(P(1, 2), (m + 1) / (n2 * N), C * c_m / (c_b2 * N))
    yield "k ≥ 2", forall(j, j >= 2, P(j, 2) <= P(j - 1, bar(2)) / (2 * n2))
    p = yield proof
    rare = p.use(rarely(s=2), p["(76) from s to H"](k=2))
    p.have("k = 1", into_a_buffer(s=2), p.have(C * c_m / (c_b2 * N) == 2 * fed / n2))
    p.have("k ≥ 2", rare, chances["buffer"](s=2))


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


def _with_the_half(C: Real | int = 1) -> Stating:
    yield "(82)", _later_in_2(2, C)
    p = yield proof
    decayed = p.use(eq79["(79b)"](s=2))
    with p.show("(82)"):
        gate = p.have(P(j - 1, bar(2)) <= DECAY ** (j - 2) * 2 * fed, decayed(j=j - 1, k=2))
        same = p.have(c_m / (c_b2 * N) == fed / n2)
        p.qed(gate, same, eq81["k ≥ 2"])


eq82_repaired = eq82.repaired(_with_the_half, foil=Foil("half the last term", C=R(1, 2)))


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


def _with_the_leak(C: Real | int = 2) -> Stating:
    yield from _later_in_bar_1(p_, C)
    p = yield proof
    decayed = p.use(eq79["(79a)"](s=3))
    p.have("equality", chances["adjoint"](s=1))
    with p.show("bound"):
        taken = p.have(pi(ANY, 3, a2) <= 1, policy["sums"](s=3))
        p.qed(taken, p.have(P(j - 1, 3) <= DECAY ** (j - 2) * 2 * fed, decayed(j=j - 1, k=3)))


eq83_repaired = eq83.repaired(_with_the_leak, foil=Foil("0.95 for the factor 2", C=R("0.95")))


@FROM_2.theorem("pg.eq84", title="Arrivals in the first buffer", foil=_HALVED, reading=_UNNUMBERED)
def eq84(C: Real | int = 2) -> Stating:
    bound, gate = C * c_m / (c_b1 * N), P(j - 1, bar(1))
    yield "k = 1", chain(P(1, 1), (m + 1) / (n1 * N), bound)
    yield "k ≥ 2", forall(j, j >= 2, chain(P(j, 1), gate / n1, bound * DECAY ** (j - 3)))
    p = yield proof
    p.know(p.have(pi(ANY, bar(1), a1) <= 1, policy["sums"](s=bar(1))))
    same = p.have(bound == 2 * fed / n1)
    p.have("k = 1", into_a_buffer(s=1), same)
    later = p.use(eq83_repaired, waits(2))
    taken = p.have(
        between(0, p_ * pi(ANY, 3, a2), 1), policy["sums"](s=3), policy["signs"](s=3, a=ACTIONS)
    )
    first = p.have(
        P(1, bar(1)) <= 2 * fed, chances["adjoint"](j=1, s=1), taken, chances_flow["start"](s=3)
    )
    with p.show("k ≥ 2"):
        most = gate <= 2 * fed * DECAY ** (j - 3)
        with p.show(implies(j >= 3, most)) as decayed:
            chosen = pi(ANY, 3, a2) * P(j - 2, 3)
            p.qed(p.have(gate <= chosen, later(j=j - 1), p.have(chosen >= 0)), later(j=j - 1))
        with p.show(implies(j <= 2, most)) as begun:
            p.qed(p.have(gate <= 2 * fed, first), p.calculus(DECAY ** (j - 3) >= 1, j <= 2))
        p.qed(
            p.have(most, decayed, begun), same, p.have(P(j, 1) <= gate / n1, chances["buffer"](s=1))
        )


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
    p.know(visited["positive"], boosted)
    few, ranged = p.use(seldom_visited(s=2)), p.have(between(4, tail, 6))
    taken = p.have(
        between(0, p_ * pi(ANY, 3, a2), 1), policy["sums"](s=3), policy["signs"](s=3, a=ACTIONS)
    )
    leak = p.have(between(0, p_ * d(ANY, 3) * pi(ANY, 3, a2), 6 * boost), few(k=3), taken)
    gate = p.have(d(ANY, bar(1)) <= 8 * boost, leak, flow["adjoint"](s=1), boosted)
    p.have("(30d)", p.have(d(ANY, bar(1)) / own_start <= 8 * m, gate, boosted))
    for label, i, copies, ratio, K, fact in (
        ("(30c)", 2, n2, b2, 5, few(k=2)),
        ("(30e)", 1, n1, b1, 9, gate),
    ):
        sent = d(ANY, bar(i)) * pi(ANY, bar(i), a1)
        passed = p.have(
            between(0, sent, (K - 1) * boost),
            fact,
            policy["sums"](s=bar(i)),
            policy["signs"](s=bar(i), a=a0),
        )
        total = p.have(gamma * (m * own_start + sent) <= K * boost, passed, boosted)
        shared = p.have(
            d(ANY, i) <= own_start + K * m * own_start / copies, total, flow["buffer"](s=i), boosted
        )
        low = p.have(
            d(ANY, i) / own_start <= 1 + K * ratio,
            p.have(d(ANY, i) / own_start <= 1 + K * m / copies, shared),
        )
        p.have(label, low, ranged, p.have(ratio > 0))
