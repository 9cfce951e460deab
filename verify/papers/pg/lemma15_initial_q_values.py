"""Lemma 15: until V(s − 2) reaches τ_{s−2}, a₀ looks best at s, and a₁ worst."""

from verify.papers.pg.theory import *

from .instances.waiting import at_start, hesitant, stepping, waiting
from .lemma02_visitation_lower import step_size
from .lemma03_visitation_upper import lemma3
from .lemma04_first_crossings.buffers import in_line
from .lemma08_q_functions import adjoint_value, lead_of_a0
from .lemma10_nonnegative_values import nonnegative
from .lemma12_unlikely_actions import NOT_NEGATIVE, gate_below, stays_cautious
from .lemma14_two_action_step import exact_change

margin = (gamma ** R(3, 2) - gamma**2) * tau(s - 1)
"""By so much a₁ trails a₂ in (134b)."""


def closeness(level: Formula, rate: Real = R(1, 2)) -> Formula:
    """The reciprocal of the bound (136) on the shortfall of an adjoint state."""
    return rate * c_m * gamma * eta * (1 - gamma) * t + 1 / (gamma * tau(level))


@RUN_28.theorem(
    "pg.lemma15",
    title="At first a₀ looks best, a₂ nearly as good, and a₁ worst",
    foil=Foil("2.1 c_m γ for c_m γ/2", rate=R("2.1")),
    reading="No range is printed for s. We take 3 ≤ s ≤ H, as in Lemma 5.",
    lapses=NO_SIZE,
    main="(134c)",
    equations=("134a", "134b", "134c"),
)
def lemma15(rate: Real = R(1, 2)) -> Stating:
    stage = [between(3, s, H), all_of(0 <= t, t < T(s - 2))]
    Q0, Q1, Q2 = (Q(t, s, action) for action in (a0, a1, a2))
    lead = gamma * p_ / closeness(s - 2, rate)
    yield "(134a)", forall([s, t], *stage, [Q0 > Q2, Q2 > Q1])
    yield "(134b)", forall([s, t], *stage, Q2 - Q1 >= margin)
    yield "(134c)", forall([s, t], *stage, Q0 - Q2 <= lead)
    p = yield proof
    with p.show(forall([s, t], *stage, [Q0 > Q2, Q2 - Q1 >= margin, margin > 0])) as ordered:
        waits = crossing["T"](s=[s - 2, s - 1]), in_line(s=s - 2, k=s - 1)
        p.use(order_of_values, waits, nonnegative(s=bar(k)), positive(s=bar(s - 2), a=a1))
    p.have("(134c)", lead_of_a0, eq136["(136)"](s=s - 2))
    p.qed(ordered)


x, next_x = pi(t, bar(s), a1), pi(t + 1, bar(s), a1)
lag, shortfall = gamma * tau(s) - Q(t, bar(s), a1), gamma * tau(s) - V(t, bar(s))
later = gamma * tau(s) - V(t + 1, bar(s))


def held_back(t: Any) -> Stating:
    """The hypotheses that the state s waits at the time t, and that its adjoint mostly stops."""
    yield assume(between(1, s, H))
    yield assume({"V(s) < τ_s": V(t, s) < tau(s), "(76a)": pi(t, bar(s), a1) <= pi(t, bar(s), a0)})


@POLICY_28.theorem(
    "pg.lemma15.step1",
    step_of="pg.lemma15",
    title="The order of the three Q-values",
    given=waiting(1, -2, lag=2),
    foil=Foil("1.01 times the margin", C=R("1.01")),
    edges=[hesitant(3)],
    cost=4,
)
def order_of_values(C: Real | int = 1) -> Stating:
    yield assume(between(3, s, H))
    yield assume({"s − 2 and s − 1 wait": [V(ANY, s - j) < tau(s - j) for j in (2, 1)]})
    yield from (NOT_NEGATIVE, assume(pi(ANY, bar(s - 2), a1) > 0))
    Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)
    yield "a₀ over a₂", [Q0 > Q2, Q2 >= r(s)]
    yield "a₂ over a₁", [Q2 - Q1 >= C * margin, margin > 0]
    p = yield proof
    first = p.have("a₀ over a₂", adjoint_value(s=s - 2), bellman["primary"], p["V ≥ 0"](k=s - 2))
    p.have("a₂ over a₁", first, p.calculus(margin > 0, UNIT), gate_below(s=s - 1), thresholds["r"])


STEP = RUN_28.narrowed(facts=[small_unit], step_of="pg.lemma15", over=PRINTED)


@STEP.step(
    "pg.eq137",
    title="The lead of a₀ is the shortfall of an adjoint state",
    over={"x": reals(ge=0, le=1), "Q": reals()},
    uses=("pg.lemma8.i", "pg.lemma8.iii"),
    equations=("138",),
)
def eq137(gamma: Real, s: Real, c_p: Real, x: Real, Q: Real) -> Stating:
    """Here $x$ and $Q$ are the probability and value of $a_1$ at the adjoint state of $s-2$."""
    threshold, leak = gamma * ranges.tau(gamma, s - 2), gamma * ranges.p(gamma, c_p)
    V = (1 - x) * threshold + x * Q
    Q0, Q2 = ranges.r(gamma, s) + leak * threshold, ranges.r(gamma, s) + leak * V
    yield "(137)", equal(Q0 - Q2, leak * (threshold - V))
    yield "(138)", equal(V - threshold, x * (Q - threshold))


ANY_ITERATE = ASCENT_28.narrowed(facts=[small_unit], bind=binds.step_from_policy, cost=4)
ONE_STEP = ANY_ITERATE.narrowed(step_of="pg.lemma15", given=waiting(1).map(stepping))


@ONE_STEP.theorem(
    "pg.eq139",
    title="The gradient at a waiting adjoint state",
    foil=Foil("1.999 for 2", C=R("1.999")),
    edges=[stepping(at_start(3))],
    reading="The paper also bounds the gradient from below, in order to apply Lemma 14 (ii)."
    " That bound is in pg.eq136.",
)
def eq139(C: Real | int = 2) -> Stating:
    yield from (*held_back(t), assume(t >= 0))
    g = gradient(t, bar(s), a1)
    yield "(139)", g < 0
    yield "its size", eta * g <= -gamma * w / C * x * lag
    p = yield proof
    behind, rare = p.have(x * lag > 0, adjoint_step["lag"]), (p["(76a)"], policy["sums"](s=bar(s)))
    quick = p.have(kappa(t, bar(s)) * (1 - x) >= gamma * w / 2, rare, step_size["floor"](s=bar(s)))
    p.have("(139)", p.have("its size", behind, quick, adjoint_step["move"]), behind)


@ONE_STEP.theorem(
    "pg.eq140",
    title="One step at a waiting adjoint state",
    given=waiting(1),
    erratum=Erratum(
        at_start(4, "low γ"),
        "(116) carries a factor 1/2, so it gives this bound only with 1/4 for 1/2. With 1/2 the "
        "bound is false, narrowly, at t = 0 and s = H when the booster sets are large.",
        "With x x′ for x² it is true, and gives (136) directly, with the printed constant. "
        "Lemmas 15 and 5 stand as they are stated.",
        cause=FACTOR_140,
    ),
    reading="The step may start from any θ. That of the witness is the first step of the run.",
)
def eq140() -> Stating:
    yield from held_back(0)
    old, new = pi(0, bar(s), a1), pi(1, bar(s), a1)
    yield "(140)", new - old <= -gamma * w / 2 * old**2 * (gamma * tau(s) - Q(0, bar(s), a1))


@ONE_STEP.theorem(
    "pg.eq140.repaired",
    title=eq140.title,
    edges=[stepping(at_start(4, "low γ"))],
    foil=Foil("1.9998 for 2", C=R("1.9998")),
)
def eq140_repaired(C: Real | int = 2) -> Stating:
    yield from (*held_back(t), assume(t >= 0))
    yield "(140)", next_x - x <= -gamma * w / C * x * next_x * lag
    yield "the recursion", later * (1 + gamma * w / C * shortfall) <= shortfall
    p = yield proof
    z, sums = 2 * eta * gradient(t, bar(s), a1), policy["sums"](s=bar(s), t=[t, t + 1])
    step = exact_change(s=bar(s)), sums, p.calculus(exp(z) * (1 - z) <= 1)
    odds = p.have(next_x * (1 - x) * (1 - z) <= x * (1 - next_x), step)
    smaller = p.have("(140)", odds, eq139, p["(76a)"], sums)
    rises, same = monotone["Q"](s=bar(s), a=a1, u=t, t=t + 1), adjoint_step["(138)"](t=[t, t + 1])
    behind = p.have([lag > 0, later <= next_x * lag], adjoint_step["lag"], rises, same)
    p.have("the recursion", smaller, behind, same)


@STEP.theorem(
    "pg.eq136",
    title="A waiting adjoint state is within O(1/t) of its threshold",
    foil=Foil("2.1 c_m γ for c_m γ/2", rate=R("2.1")),
    reading="Our copy has γτ in the last fraction. The end of the proof shows that it is γτ_s.",
)
def eq136(rate: Real = R(1, 2)) -> Stating:
    waits = [between(1, s, H), 0 <= t, t < T(s)]
    yield "(136)", forall([s, t], waits, shortfall <= 1 / closeness(s, rate))
    yield "the gradient", forall([s, t], waits, eta * gradient(t, bar(s), a1) >= -28 * w)
    p = yield proof
    least = gamma * w / 2 * t + 1 / (gamma * tau(s))
    near = forall(t, t >= 0, forall(s, waits, shortfall * least <= 1))
    with p.induction(near, nonnegative(s=bar(s))) as each:
        below = p.have(V(t, s) < tau(s), crossing["T"])
        step = p.use(eq140_repaired["the recursion"], below, stays_cautious)
        behind = p.have(shortfall > 0, below, adjoint_value)
        p.qed(step, behind, each.hypothesis)
    p.have("(136)", each, p.have(closeness(s) == least, w))
    with p.show("the gradient"):
        seen = [lemma3["(30b)"], lemma3["(30d)"], in_line(k=2)]
        slow = p.have(kappa(t, bar(s)) <= 14 * w, seen, step_size["ceiling"](s=bar(s)))
        most = p.have((1 - x) * (x * lag) <= 1, adjoint_step["lag"], nonnegative)
        p.qed(slow, most, adjoint_step["move"], step_size["range"](s=bar(s)))


@ASCENT_28.lemma
def adjoint_step() -> Stating:
    """(138), and (9b) at an adjoint state."""
    yield assume(between(1, s, H))
    yield "lag", lag == gamma * (tau(s) - V(t, s))
    yield "(138)", shortfall == x * lag
    yield "move", eta * gradient(t, bar(s), a1) == -kappa(t, bar(s)) * (1 - x) * (x * lag)
    p = yield proof
    p.have("(138)", p.have("lag", bellman["adjoint"]), adjoint_value)
    two = [advantages["two"](s=bar(s)), policy["sums"](s=bar(s)), bellman["adjoint"]]
    trails = p.have(A(t, bar(s), a1) == -(1 - x) * lag, two)
    p.have("move", trails, step_size["move"](s=bar(s), a=a1))
