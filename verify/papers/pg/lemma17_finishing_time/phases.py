"""Appendix E.2: the two phases of the printed proof of Lemma 17, for any policy.

First a₁ takes the lead, as its rescaled probability grows by cπ̂² in each step. Then the other
actions fade in the same way.
"""

from verify.papers.pg.theory import *

from ..instances.stages import ADJOINT_LEADING, ADJOINT_RISING, LEADING, POLICIES_UNDER_28, RISING
from ..lemma08_q_functions import adjoint_value, ceilings, lemma8_i, lemma8_ii
from .any_lead import FLOOR, RATE, beside_rivals, least_pull, slow_rate

x0, x1, x2 = (pi(ANY, s, action) for action in ACTIONS)
Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)
g0, g1, g2 = (gradient(ANY, s, action) for action in ACTIONS)
y0, y1 = pi(ANY, bar(s), a0), pi(ANY, bar(s), a1)
_CROSSED = [between(3, s, H), V(ANY, s) >= tau(s), x0 > 0, x1 > 0, x2 > 0]
LEAD = gamma ** (2 * s) - gamma / 4 - high
"""The lower bound (151) on Q(s,a₁) − Q(s,a₂)."""
STEP = POLICY_8.narrowed(step_of="pg.lemma17", given=POLICIES_UNDER_28)


def _lead_of_a2(level: Formula) -> Stating:
    lead = gamma * p_ * (V(ANY, bar(s - 2)) - level)
    crossed = [between(3, s, H), V(ANY, s - 2) >= tau(s - 2)]
    yield "(150), the identity", forall(s, *crossed, Q2 - Q0 == lead)
    yield "(150), the sign", forall(s, *crossed, lead >= 0)


@STEP.theorem(
    "pg.eq150",
    title="After state s − 2 has crossed, a₂ is at least as good as a₀",
    erratum=Erratum(
        {"M": ROUND["M"], "pi": leaning(ROUND["M"], Fraction(1, 10))},
        "A factor γ is missing from τ_{s−2}. (195) and Lemma 8 (vi) have it.",
        "Harmless: the sign, which is all that is used, is right.",
        severity="slip",
    ),
)
def eq150() -> Stating:
    yield from _lead_of_a2(tau(s - 2))


@eq150.repairing(
    foil=stronger("γ² for γ", POLICY, lambda: _lead_of_a2(gamma**2 * tau(s - 2))), cost=3
)
def eq150_repaired() -> Stating:
    yield from _lead_of_a2(gamma * tau(s - 2))
    p = yield proof
    p.have("(150), the identity", bellman["primary"])
    p.have("(150), the sign", adjoint_value(s=s - 2), policy["signs"](s=bar(s - 2), a=a1))


@STEP.theorem(
    "pg.eq154",
    title="Above its threshold, a state moves towards a₁",
    foil=stronger("π(a₁|s) ≥ 1/2", POLICY, lambda: forall(s, *_CROSSED, x1 >= R(1, 2))),
    equations=("149", "152", "153"),
)
def eq154() -> Stating:
    rest = maximum(Q0, Q2)
    yield "(149)", forall(s, *_CROSSED, x1 >= (1 - gamma) / 2)
    yield "(152)", forall(s, *_CROSSED, V(ANY, s) - rest > tau(s) - high)
    yield "(153)", forall(s, *_CROSSED, [Q1 > V(ANY, s), V(ANY, s) > rest])
    yield "(154)", forall(s, *_CROSSED, [g1 > 0, maximum(g0, g2) < 0])
    p = yield proof
    p.know(visited["positive"])
    p.have("(149)", lemma8_ii)
    p.have("(152)", ceilings["actions"])
    below = ceilings["actions"], ladder, beside_rivals["below"](top=high), policy["sums"]
    p.have("(154)", p.have("(153)", below), g0, g1, g2)


def ratio(row: Any, action: Any, likeliest: Any) -> Any:
    """The rescaled policy (119)."""
    return pi(ANY, row, action) / pi(ANY, row, likeliest)


def change(row: Any, action: Any, likeliest: Any) -> Any:
    """What one step adds to that ratio."""
    lead = gradient(ANY, row, action) - gradient(ANY, row, likeliest)
    return ratio(row, action, likeliest) * expm1(eta * lead)


PHASE = POLICY_28.narrowed(
    facts=[slow_rate["rate"]],
    cost=2,
    step_of="pg.lemma17",
    lead=r"The ratio of an action's probability to the largest is $\hat\pi$. The left side of"
    " the recursion is what one step adds to that ratio.",
)


@PHASE.lemma
def by_its_square() -> Stating:
    """A ratio whose logarithm moves in proportion to it moves by its square."""
    c, x, lead = real("c"), ratio(s, a, b), gradient(ANY, s, a) - gradient(ANY, s, b)
    yield assume(0 < pi(ANY, s, a), pi(ANY, s, a) <= pi(ANY, s, b), c >= 2)
    yield "grows", implies(lead >= FLOOR / c * x, change(s, a, b) >= RATE / c * x**2)
    yield "fades", implies(lead <= -FLOOR / c * x, change(s, a, b) <= -R("0.72") * RATE / c * x**2)
    p = yield proof
    z, least, y = eta * lead, RATE / c * x, real("y")
    size = p.have([0 < x, x <= 1, 0 < least, least <= R(1, 2)])
    p.have("grows", size, exp_sign(x=z))
    chord = p.calculus(forall(y, 0 < y, y <= R(1, 2), exp(-y) <= 1 - R("0.72") * y))
    p.have("fades", size, chord(y=least), exp_increases(x=z, y=-least))


CROSSED = PHASE.narrowed(
    assume({"3 ≤ s ≤ H": between(3, s, H), "π > 0": [x0 > 0, x1 > 0, x2 > 0]}),
    assume({"the state below has finished": V(ANY, bar(s - 1)) >= gamma ** (2 * s - 1) - R(1, 4)}),
    assume({"V(s) ≥ τ_s": V(ANY, s) >= tau(s)}),
)


@CROSSED.lemma
def a1_is_best() -> Stating:
    """Once the state below has finished, a₁ leads, and only its parameter rises."""
    yield [Q1 >= gamma ** (2 * s) - gamma / 4, Q0 <= high, Q2 <= high, g1 > 0, g0 < 0, g2 < 0]
    p = yield proof
    power = p.calculus(gamma * gamma ** (2 * s - 1) == gamma ** (2 * s), UNIT)
    p.qed(power, lemma8_i["(47b)"], ceilings["actions"], eq154["(154)"])


@CROSSED.theorem(
    "pg.eq156",
    title="At a primary state, π̂(a₁) grows quadratically",
    given=RISING,
    foil=Foil("12 for 48", C=12),
    equations=("148", "155"),
)
def eq156(C: int = 48) -> Stating:
    yield assume({"(iii)": LEAD / 2 >= R(1, 16), "a₁ is not the likeliest": x1 < maximum(x0, x2)})
    yield "(148)", Q1 >= gamma ** (2 * s) - gamma / 4
    yield "(155)", g1 >= FLOOR * x1 * A(ANY, s, a1)
    yield "the advantage", A(ANY, s, a1) >= LEAD / 2
    yield "(156)", chain(FLOOR / C * (x1 / maximum(x0, x2)), FLOOR / 16 * x1, g1)
    for top, likeliest in (a0, x0 >= x2), (a2, x2 >= x0):
        grows = change(s, a1, top) >= eta * FLOOR / C * ratio(s, a1, top) ** 2
        yield "the recursion", implies(likeliest, grows)
    p = yield proof
    p.know(policy["sums"], p.use(a1_is_best))
    behind = a1_is_best, beside_rivals["below"](top=high), policy["sums"], p["(iii)"]
    pull = p.have(x1 * A(ANY, s, a1) >= x1 / 16, p.have("the advantage", behind), p["(iii)"])
    p.have("(155)", pull, least_pull(a=a1, x=x1 * A(ANY, s, a1)))
    steep = p.have("(156)", pull, least_pull(a=a1, x=x1 / 16), policy["sums"])
    for top, likeliest in (a0, x0 >= x2), (a2, x2 >= x0):
        hat = ratio(s, a1, top)
        with p.show(implies(likeliest, change(s, a1, top) >= RATE / 48 * hat**2)):
            own = p.have(g1 >= FLOOR / 48 * hat, steep, p.have(x1 / maximum(x0, x2) == hat))
            p.qed(own, p.use(by_its_square["grows"](a=a1, b=top, c=48)))


@CROSSED.theorem(
    "pg.eq157",
    title="At a primary state, the other actions fade",
    given=LEADING,
    foil=Foil("16 for 72", C=16),
    lapses=Lapse(
        "The display before (157) has π(a₂|s) in its second line, where the first has π(a₀|s).",
        "Write π(a₀|s). The next line bounds either by 1.",
        severity="slip",
    ),
)
def eq157(C: int = 72) -> Stating:
    behind = -LEAD / 3 + gamma * p_
    yield assume({"the bound −1/24": behind <= -R(1, 24), "(150)": Q2 >= Q0})
    yield assume({"a₁ is the likeliest": x1 >= maximum(x0, x2)})
    for a in a0, a2:
        yield "the advantage", A(ANY, s, a) <= behind
        yield "(157)", gradient(ANY, s, a) <= -FLOOR / C * ratio(s, a, a1)
        yield "the recursion", change(s, a, a1) <= -eta * FLOOR / 100 * ratio(s, a, a1) ** 2
    p = yield proof
    p.know(p.use(a1_is_best))
    third = p.have([x1 >= R(1, 3), x0 <= 1], policy["sums"])
    close = p.have(Q2 - Q0 <= gamma * p_, bellman["primary"], at_most_one["V"](s=bar(s - 2)))
    lead = p.have([Q2 - Q1 <= -LEAD, LEAD > 0], p["the bound −1/24"])
    trails = p.have("the advantage", close, lead, third, advantages["a2"], p["(150)"])
    for a in a0, a2:
        hat, pull = ratio(s, a, a1), (least_pull(a=a, x=ratio(s, a, a1) / 72), p["the bound −1/24"])
        own = p.have(gradient(ANY, s, a) <= -FLOOR / 72 * hat, trails, third, pull)
        fades = p.use(by_its_square["fades"](a=a, b=a1, c=72), p["a₁ is the likeliest"])
        p.have(change(s, a, a1) <= -eta * FLOOR / 100 * hat**2, own, fades)


ADJOINT = PHASE.narrowed(
    assume({"1 ≤ s ≤ H": between(1, s, H), "π > 0": [y0 > 0, y1 > 0]}),
    assume({"V(s) ≥ γ^(2s) − 1/4": V(ANY, s) >= gamma ** (2 * s) - R(1, 4)}),
    assume({"(160)": gamma * (gamma ** (2 * s) - R(1, 4) - tau(s)) >= R(1, 8)}),
)


@ADJOINT.lemma
def adjoint_pull() -> Stating:
    """By (160), the two parameters of the adjoint state move apart in proportion to π₀π₁."""
    up, down = gradient(ANY, bar(s), a1), gradient(ANY, bar(s), a0)
    yield [up >= FLOOR * y0 * y1 / 8, down == -up, y0 + y1 == 1]
    p = yield proof
    lead = Q(ANY, bar(s), a1) - Q(ANY, bar(s), a0)
    eighth = p.have(lead >= R(1, 8), bellman["adjoint"], p["(160)"], p["V(s) ≥ γ^(2s) − 1/4"])
    pull = advantages["two"](s=bar(s)), least_pull(s=bar(s), a=a1, x=y0 * y1 / 8)
    p.qed(p.have(up >= FLOOR * y0 * y1 / 8, eighth, pull), gradients(s=bar(s)), policy(s=bar(s)))


@ADJOINT.theorem(
    "pg.eq159",
    title="At an adjoint state, π̂(a₁) grows quadratically",
    given=ADJOINT_RISING,
    foil=Foil("6 for 16", C=6),
)
def eq159(C: int = 16) -> Stating:
    yield assume({"a₀ is the likelier": y1 < y0})
    yield "(159)", gradient(ANY, bar(s), a1) >= FLOOR / C * y1
    yield "the recursion", change(bar(s), a1, a0) >= eta * FLOOR / 48 * (y1 / y0) ** 2
    p = yield proof
    pull = p.use(adjoint_pull)
    gap = gradient(ANY, bar(s), a1) - gradient(ANY, bar(s), a0)
    moved = p.have(gap >= FLOOR / 48 * (y1 / y0), p.have("(159)", pull), pull)
    p.have("the recursion", moved, p.use(by_its_square["grows"](s=bar(s), a=a1, b=a0, c=48)))


@ADJOINT.theorem(
    "pg.eq162",
    title="At an adjoint state, a₀ fades",
    given=ADJOINT_LEADING,
    foil=Foil("6 for 70", C=6),
)
def eq162(C: int = 70) -> Stating:
    yield assume({"a₁ is the likelier": y1 >= y0})
    yield "the gradient", gradient(ANY, bar(s), a0) <= -FLOOR / 48 * (y0 / y1)
    yield "(162)", change(bar(s), a0, a1) <= -eta * FLOOR / C * (y0 / y1) ** 2
    p = yield proof
    pull, fades = p.use(adjoint_pull), p.use(by_its_square["fades"](s=bar(s), a=a0, b=a1, c=48))
    p.have("(162)", p.have("the gradient", pull), pull, fades)
