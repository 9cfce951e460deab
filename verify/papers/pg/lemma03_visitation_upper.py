"""Lemma 3: until V(s) reaches τ_s, few paths arrive at s."""

from verify import HardMDP, Number
from verify.mdp import Table, hard
from verify.papers.pg.theory import *

from .eq27_crossing_order import in_order
from .instances.waiting import CAUTIOUS, ON_POLICIES, at_start, waiting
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


DECAY = Fraction(5, 6)
_STEP = {"step_of": "pg.lemma3", "hypotheses": CAUTIOUS, "method": ON_POLICIES, "cost": 4}
_HALVED = Foil("1 for the factor 2", C=1)
_UNNUMBERED = "Our copy has lost this number, which we give to the display in its place."


def arrivals(M: HardMDP, pi: Table) -> list[list[Real]]:
    """``P[k][row]`` for k = 0…2H + 1, from the uniform μ; in a buffer's row, for one copy."""
    P = [[R(1, M.N)] * len(M.shape)]
    for k in range(2 * M.H + 1):
        last, boost = P[-1], R(M.m if k == 0 else 0, M.N)
        new = [boost] * len(M.shape)
        for s in range(1, M.H + 1):
            new[s] = (boost + last[-s] * pi[-s][hard.a1]) / {1: M.n1, 2: M.n2}.get(s, 1)
            if s >= 3:
                new[hard.bar(s - 1)] += last[s] * pi[s][hard.a1]
                new[hard.bar(s - 2)] += last[s] * pi[s][hard.a2] * M.p
        P.append(new)
    return P


def _boost(M: HardMDP) -> Number:
    """c_m (1 − γ), the share of all states that one booster set holds."""
    return M.c_m * (1 - M.gamma)


@claim(
    "pg.eq77",
    title="Arrivals at a primary state",
    statement=r"""Under (76), $P_1(s) \le (|\hat S_s| + 1/2)/|S| \le 2c_m(1-\gamma)$, and
    $P_k(s) \le \frac12 P_{k-1}(\bar s)$ for $k \ge 2$.""",
    given=waiting(3),
    foil=_HALVED,
    edges=[at_start(3)],
    reading=_UNNUMBERED,
    **_STEP,
)
def eq77(M: HardMDP, pi: Table, s: int, C: Number = 2) -> Conclusions:
    P = arrivals(M, pi)
    yield "k = 1", chain(P[1][s], (M.m + R(1, 2)) / M.N, C * _boost(M))
    yield "k ≥ 2", [P[k][s] <= P[k - 1][hard.bar(s)] / 2 for k in range(2, len(P))]


@claim(
    "pg.eq78",
    title="Arrivals at an adjoint state",
    statement=r"""Under (76), and for $2 \le s \le H$,
    $P_1(\bar s) \le (|\hat S_{\bar s}| + 1/3 + 1/2)/|S| \le 2c_m(1-\gamma)$, and
    $P_k(\bar s) \le \frac13 P_{k-1}(s+1) + \frac12 P_{k-1}(s+2)$ for $k \ge 2$, where a state
    beyond $H$ counts as 0.""",
    given=waiting(2),
    foil=_HALVED,
    edges=[at_start(2)],
    equations=("78a", "78b", "78c"),
    **_STEP,
)
def eq78(M: HardMDP, pi: Table, s: int, C: Number = 2) -> Conclusions:
    P = arrivals(M, pi)
    yield "(78b)", chain(P[1][hard.bar(s)], (M.m + R(1, 3) + R(1, 2)) / M.N, C * _boost(M))
    for k in range(2, len(P)):
        above = [P[k - 1][j] if j <= M.H else R(0) for j in (s + 1, s + 2)]
        yield "(78c)", P[k][hard.bar(s)] <= above[0] / 3 + above[1] / 2, f"k = {k}"


@claim(
    "pg.lemma3.step1",
    title="The first two terms at a primary state",
    statement=r"Under (76), $\max\{P_0(s), P_1(s)\} \le 1/|S| \le 2c_m(1-\gamma)$.",
    given=waiting(3),
    erratum=Erratum(
        at_start(3),
        "Every booster of s moves to it at once, so P₁(s) exceeds c_m(1 − γ), far above 1/|S|.",
        "Only the outer bound is used, and (77) gives it. Lemma 3 stands.",
        severity="slip",
    ),
    uses=("pg.eq77",),
    **_STEP,
)
def first_terms(M: HardMDP, pi: Table, s: int) -> Conclusions:
    P = arrivals(M, pi)
    return chain(maximum(P[0][s], P[1][s]), R(1, M.N), 2 * _boost(M))


def _outer_bound(M: HardMDP, pi: Table, s: int, C: Number = 2) -> Conclusions:
    P = arrivals(M, pi)
    yield maximum(P[0][s], P[1][s]) <= C * _boost(M)


first_terms_repaired = first_terms.repaired(
    conclusions=_outer_bound, statement=first_terms.text.replace(r"\le 1/|S| ", ""), foil=_HALVED
)


@claim(
    "pg.eq79",
    title="Arrivals decay geometrically",
    statement=r"""If (76) holds from $s \ge 2$ upward, then at every primary and adjoint state from
    there on, $P_k \le (5/6)^{k-1}\, 2c_m(1-\gamma)$ for $k \ge 1$.""",
    given=waiting(2),
    foil=_HALVED,
    edges=[at_start(2)],
    uses=("pg.eq77", "pg.eq78", "pg.lemma3.step1"),
    equations=("79a", "79b"),
    **_STEP,
)
def eq79(M: HardMDP, pi: Table, s: int, C: Number = 2) -> Conclusions:
    for k, P in enumerate(arrivals(M, pi)[1:], 1):
        bound = DECAY ** (k - 1) * C * _boost(M)
        yield "(79a)", maximum(P[max(s, 3) : M.H + 1]) <= bound, f"k = {k}"
        yield "(79b)", maximum(P[hard.bar(j)] for j in range(s, M.H + 1)) <= bound, f"k = {k}"


@claim(
    "pg.eq80",
    title="The geometric series gives 14",
    statement=r"""If (76) holds from $s$ upward, then at $\bar s$, and at $s$ if $s \ge 3$,
    $$d = (1-\gamma)\sum_k \gamma^k P_k \le \Big(2 + \frac{2}{1 - 5/6}\Big) c_m(1-\gamma)^2
    = 14 c_m (1-\gamma)^2.$$""",
    given=waiting(2),
    foil=Foil("1.75 for 14", C=R("1.75")),
    edges=[at_start(3, "largest")],
    uses=("pg.eq79",),
    equations=("80a", "80b"),
    **_STEP,
)
def eq80(M: HardMDP, pi: Table, s: int, C: Number = 2 + 2 / (1 - DECAY)) -> Conclusions:
    P, d = arrivals(M, pi), M.evaluate(pi).d
    for label, row in [("(80b)", hard.bar(s)), ("(80a)", s)][: 1 + (s >= 3)]:
        series = (1 - M.gamma) * sum(M.gamma**k * P_k[row] for k, P_k in enumerate(P))
        yield "the series", d[row] == series
        yield label, series <= C * _boost(M) * (1 - M.gamma)


@claim(
    "pg.eq81",
    title="Arrivals in the second buffer",
    statement=r"""If (76) holds from 2 upward, then
    $P_1(2) \le (|\hat S_2| + 1)/(|S_2||S|) \le 2c_m/(c_{b,2}|S|)$, and
    $P_k(2) \le P_{k-1}(\bar 2)/(2|S_2|)$ for $k \ge 2$.""",
    given=waiting(2, 2),
    foil=_HALVED,
    edges=[at_start(2)],
    reading=_UNNUMBERED,
    **_STEP,
)
def eq81(M: HardMDP, pi: Table, C: Number = 2) -> Conclusions:
    P = arrivals(M, pi)
    yield "k = 1", chain(P[1][2], R(M.m + 1, M.n2 * M.N), C * M.c_m / (M.c_b2 * M.N))
    yield "k ≥ 2", [P[k][2] <= P[k - 1][hard.bar(2)] / (2 * M.n2) for k in range(2, len(P))]


@claim(
    "pg.eq82",
    title="Later arrivals in the second buffer",
    statement=r"""If (76) holds from 2 upward, then for $k \ge 2$
    $$P_k(2) \le \frac{P_{k-1}(\bar 2)}{|S_2|} \le \frac{c_m}{c_{b,2}|S|} (5/6)^{k-2}.$$""",
    given=waiting(2, 2),
    erratum=Erratum(
        at_start(2),
        "The middle term has lost the factor 1/2 of the display before it. Without that factor it "
        "exceeds the last term at k = 2.",
        "The two ends of the chain are in order, and (30c) stands.",
        severity="slip",
    ),
    uses=("pg.eq79", "pg.eq81"),
    **_STEP,
)
def eq82(M: HardMDP, pi: Table, share: Number = 1, C: Number = 1) -> Conclusions:
    P = arrivals(M, pi)
    for k in range(2, len(P)):
        bound = C * M.c_m / (M.c_b2 * M.N) * DECAY ** (k - 2)
        yield "(82)", chain(P[k][2], share * P[k - 1][hard.bar(2)] / M.n2, bound), f"k = {k}"


eq82_repaired = eq82.repaired(
    statement=eq82.text.replace("{|S_2|}", "{2|S_2|}"),
    constants={"share": Fraction(1, 2)},
    foil=Foil("half the last term", C=R(1, 2)),
)


@claim(
    "pg.eq83",
    title="Arrivals at the first adjoint state",
    statement=r"""If (76) holds from 3 upward, then for $k \ge 2$
    $$P_k(\bar 1) = \pi(a_2|3)\, P_{k-1}(3) \le (5/6)^{k-2}\, 2c_m(1-\gamma).$$""",
    given=waiting(3, 3),
    erratum=Erratum(
        at_start(3),
        "Action a₂ leads from 3 to 1̄ only with probability p, and the equality omits that factor.",
        "Since p ≤ 1 the upper bound is right, and (30d) and (30e) stand.",
        severity="slip",
    ),
    uses=("pg.eq79",),
    **_STEP,
)
def eq83(M: HardMDP, pi: Table, with_p: bool = False, C: Number = 2) -> Conclusions:
    P = arrivals(M, pi)
    for k in range(2, len(P)):
        chosen = pi[3][hard.a2] * P[k - 1][3]
        yield "equality", P[k][hard.bar(1)] == (M.p if with_p else 1) * chosen, f"k = {k}"
        yield "bound", chosen <= DECAY ** (k - 2) * C * _boost(M), f"k = {k}"


eq83_repaired = eq83.repaired(
    statement=eq83.text.replace(r"= \pi(a_2|3)\, P_{k-1}(3)", r"= p\,\pi(a_2|3)\, P_{k-1}(3)"),
    constants={"with_p": True},
    foil=Foil("0.95 for the factor 2", C=R("0.95")),
)


@claim(
    "pg.eq84",
    title="Arrivals in the first buffer",
    statement=r"""If (76) holds from 2 upward, then $P_1(1) \le 2c_m/(c_{b,1}|S|)$, and for
    $k \ge 2$
    $$P_k(1) \le \frac{P_{k-1}(\bar 1)}{|S_1|} \le \frac{2c_m}{c_{b,1}|S|} (5/6)^{k-3}.$$""",
    given=waiting(2, 2),
    foil=_HALVED,
    edges=[at_start(2)],
    reading=_UNNUMBERED,
    uses=("pg.eq83",),
    **_STEP,
)
def eq84(M: HardMDP, pi: Table, C: Number = 2) -> Conclusions:
    P, bound = arrivals(M, pi), C * M.c_m / (M.c_b1 * M.N)
    yield "k = 1", chain(P[1][1], R(M.m + 1, M.n1 * M.N), bound)
    for k in range(2, len(P)):
        yield (
            "k ≥ 2",
            chain(P[k][1], P[k - 1][hard.bar(1)] / M.n1, bound * DECAY ** (k - 3)),
            f"k = {k}",
        )


@claim(
    "pg.lemma3.step2",
    title="The three remaining series",
    statement=r"""If (76) holds from 2 upward, then the discounted sums of the bounds (81) to (84)
    lie above $d(2)$, $d(\bar 1)$ and $d(1)$, and below the right sides of (30c), (30d) and
    (30e).""",
    given=waiting(2, 2),
    foil=Foil("16 for 17", C=16),
    edges=[at_start(2, "largest")],
    uses=("pg.eq81", "pg.eq82", "pg.eq83", "pg.eq84"),
    **_STEP,
)
def remaining_series(M: HardMDP, pi: Table, C: Number = 17) -> Conclusions:
    gamma, d, start = M.gamma, M.evaluate(pi).d, (1 - M.gamma) / M.N
    tail = gamma**2 / (1 - gamma * DECAY)
    b1, b2 = M.c_m / M.c_b1, M.c_m / M.c_b2
    yield "(30c)", chain(d[2] / start, 1 + (2 * gamma + tail) * b2, 1 + 8 * b2)
    series = 1 + gamma * (M.m + 1) + 2 * M.m / (1 - DECAY)
    yield "(30d)", chain(d[hard.bar(1)] / start, series, 14 * M.m)
    yield "(30e)", chain(d[1] / start, 1 + 2 * (gamma + tail / DECAY) * b1, 1 + C * b1)


walking, leaking = d(ANY, s + 1) * pi(ANY, s + 1, a1), p_ * d(ANY, s + 2) * pi(ANY, s + 2, a2)
through = d(ANY, bar(s)) * pi(ANY, bar(s), a1)


@POLICY.lemma
def boosted() -> Stating:
    yield [m * own_start == boost, 0 < own_start, own_start <= boost]
    p = yield proof
    p.know(signs)
    p.qed(p.have(m * own_start == boost, c_m), p.have([0 < own_start, own_start <= m * own_start]))


@POLICY.lemma
def inflow() -> Stating:
    """Under (76), a level passes on at most 1/3 + 1/2 of what the two above it hold."""
    yield assume(between(2, s, H))
    yield assume("(76)", cautious(ANY, s))
    few = [implies(s + j <= H, d(ANY, s + j) <= 14 * boost) for j in (1, 2)]
    yield assume({"few above": few})
    yield [d(ANY, bar(s)) <= 14 * boost, through <= 7 * boost]
    yield implies(s >= 3, d(ANY, s) <= 14 * boost)
    p = yield proof
    p.know(signs, policy["signs"], visited["positive"])
    with p.show(implies(s + 1 <= H, between(0, walking, R(14, 3) * boost))) as walk:
        rare = p.have(pi(ANY, s + 1, a1) <= R(1, 3), p["(76)"], policy["sums"](s=s + 1))
        p.qed(rare, p["few above"])
    with p.show(implies(s + 2 <= H, between(0, leaking, 7 * boost))) as leak:
        rare = p.have(pi(ANY, s + 2, a2) <= R(1, 2), p["(76)"], policy["sums"](s=s + 2))
        p.qed(p.have(d(ANY, s + 2) * pi(ANY, s + 2, a2) <= 7 * boost, rare, p["few above"]))
    gate = p.have(d(ANY, bar(s)) <= 14 * boost, flow["adjoint"], walk, leak, boosted)
    rare = p.have(pi(ANY, bar(s), a1) <= R(1, 2), p["(76)"], policy["sums"](s=bar(s)))
    half = p.have(between(0, through, 7 * boost), gate, rare)
    p.qed(gate, half, flow["primary"], boosted)


@RUN_28.lemma
def few_visits() -> Stating:
    yield assume(between(2, s, H), between(0, t, T(s)))
    yield [d(t, bar(s)) <= 14 * boost, d(t, bar(s)) * pi(t, bar(s), a1) <= 7 * boost]
    yield implies(s >= 3, d(t, s) <= 14 * boost)
    p = yield proof
    few = forall(k, between(s, k, H), k >= 3, d(t, k) <= 14 * boost)
    with p.strong_induction(few, H - k) as upper:
        waits = p.have(cautious(t, k), stays_cautious(s=k), in_order)
        p.use(inflow(s=k), waits, upper.hypothesis(k=[k + 1, k + 2]))
    p.qed(p.use(inflow, stays_cautious, upper(k=[s + 1, s + 2])))
