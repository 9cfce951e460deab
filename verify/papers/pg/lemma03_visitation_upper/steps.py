"""Appendix B.2.2 to B.2.5: the chance P_k(s) of being at s after k transitions, under (76).

No path has more than 2H transitions before it is absorbed, so every k is checked, and exactly.
"""

from fractions import Fraction

from verify.arithmetic import Number, R, Real, chain, maximum
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a1, a2, bar
from verify.papers.pg.instances.waiting_policies import CAUTIOUS, ON_POLICIES, at_start, waiting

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
            new[s] = (boost + last[bar(s)] * pi[bar(s)][a1]) / {1: M.n1, 2: M.n2}.get(s, 1)
            if s >= 3:
                new[bar(s - 1)] += last[s] * pi[s][a1]
                new[bar(s - 2)] += last[s] * pi[s][a2] * M.p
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
    yield "k ≥ 2", [P[k][s] <= P[k - 1][bar(s)] / 2 for k in range(2, len(P))]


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
    yield "(78b)", chain(P[1][bar(s)], (M.m + R(1, 3) + R(1, 2)) / M.N, C * _boost(M))
    for k in range(2, len(P)):
        above = [P[k - 1][j] if j <= M.H else R(0) for j in (s + 1, s + 2)]
        yield "(78c)", P[k][bar(s)] <= above[0] / 3 + above[1] / 2, f"k = {k}"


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
    statement=first_terms.text.replace(r"\le 1/|S| ", ""), conclusions=_outer_bound, foil=_HALVED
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
        yield "(79b)", maximum(P[bar(j)] for j in range(s, M.H + 1)) <= bound, f"k = {k}"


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
    for label, row in [("(80b)", bar(s)), ("(80a)", s)][: 1 + (s >= 3)]:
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
    yield "k ≥ 2", [P[k][2] <= P[k - 1][bar(2)] / (2 * M.n2) for k in range(2, len(P))]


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
        yield "(82)", chain(P[k][2], share * P[k - 1][bar(2)] / M.n2, bound), f"k = {k}"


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
        chosen = pi[3][a2] * P[k - 1][3]
        yield "equality", P[k][bar(1)] == (M.p if with_p else 1) * chosen, f"k = {k}"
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
        yield "k ≥ 2", chain(P[k][1], P[k - 1][bar(1)] / M.n1, bound * DECAY ** (k - 3)), f"k = {k}"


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
    yield "(30d)", chain(d[bar(1)] / start, series, 14 * M.m)
    yield "(30e)", chain(d[1] / start, 1 + 2 * (gamma + tail / DECAY) * b1, 1 + C * b1)
