"""The proofs of the steps in ``steps_phases``."""

from verify.arithmetic import R, exp, expm1, maximum
from verify.logic import Derivation, Stating, assume, implies, lemma, proof, real
from verify.logic.library.elementary import exp_increases, exp_sign
from verify.papers.pg.lemma08_q_functions.statement import lemma8_i, lemma8_ii
from verify.papers.pg.lemma17_finishing_time.proof_any_lead import FLOOR, beside_rivals, least_pull
from verify.papers.pg.lemma17_finishing_time.steps_phases import (
    ADJOINT,
    LEAD,
    PRIMARY,
    change,
    eq154,
    eq156,
    eq157,
    eq159,
    eq162,
    exponent,
    g0,
    g1,
    g2,
    ratio,
    y0,
    y1,
)
from verify.papers.pg.model.axioms import bellman, policy
from verify.papers.pg.model.constants import UNIT, high, ladder, signs, thresholds, within_28
from verify.papers.pg.model.facts import (
    Q0,
    Q1,
    Q2,
    advantages,
    at_most_one,
    ceilings,
    gradients,
    visited,
    x0,
    x1,
    x2,
)
from verify.papers.pg.model.parameters import eta, gamma, p_, tau
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import a0, a1, a2, bar, s
from verify.papers.pg.model.symbols import ANY, A, Q, V, gradient, pi

x, z, c = map(real, "xzc")


@lemma
def quadratic() -> Stating:
    """A ratio x whose logarithm moves by z."""
    yield assume(0 < x, x <= 1, 0 < c, c <= R(1, 2))
    yield "grows", implies(z >= c * x, x * expm1(z) >= c * x**2)
    yield "fades", implies(z <= -c * x, x * expm1(z) <= -R("0.72") * c * x**2)


@proof(quadratic)
def _(p: Derivation) -> None:
    p.have("grows", exp_sign(x=z))
    y = c * x
    small = p.have([0 < y, y <= R(1, 2)])
    chord = p.use(below_chord(z=y), small)
    p.have("fades", chord, exp_increases(x=z, y=-y))


@lemma
def below_chord() -> Stating:
    yield assume(0 < z, z <= R(1, 2))
    yield exp(-z) <= 1 - R("0.72") * z


@proof(below_chord)
def _(p: Derivation) -> None:
    p.calculus(exp(-z) <= 1 - R("0.72") * z, 0 < z, z <= R(1, 2))


@proof(eq154)
def _(p: Derivation) -> None:
    p.know(visited["positive"])
    p.have("(149)", lemma8_ii)
    p.have("(152)", ceilings["actions"])
    with p.show("(153)") as ordered:
        rest = p.have(maximum(Q0, Q2) <= high, ceilings["actions"])
        p.qed(rest, ladder, beside_rivals["below"](top=high), policy["sums"])
    with p.show("(154)"):
        signed = p.have([A(ANY, s, a1) > 0, A(ANY, s, a0) < 0, A(ANY, s, a2) < 0], ordered)
        p.qed([p.have(goal, signed, g) for g, goal in ((g0, g0 < 0), (g1, g1 > 0), (g2, g2 < 0))])


@lemma(POLICY)
def ahead() -> Stating:
    yield from PRIMARY
    yield "(148)", Q1 >= gamma ** (2 * s) - gamma / 4
    yield "rivals", [Q0 <= high, Q2 <= high]
    yield "(154)", [g1 > 0, g0 < 0, g2 < 0]


@proof(ahead)
def _(p: Derivation) -> None:
    p.know(within_28)
    power = p.calculus(gamma * gamma ** (2 * s - 1) == gamma ** (2 * s), UNIT)
    p.have("(148)", power, p["the state below has finished"], lemma8_i["(47b)"])
    p.have("rivals", ceilings["actions"])
    p.have("(154)", eq154["(154)"], p["π > 0"], p["V(s) ≥ τ_s"])


@proof(eq156)
def _(p: Derivation) -> None:
    p.know(least_pull["range"](s=s), policy["sums"], p.use(ahead))
    shares = p.have([x1 <= R(1, 2), maximum(x0, x2) >= R(1, 3)], policy["sums"])
    gain = p.have(
        "the advantage",
        shares,
        ahead["(148)"],
        ahead["rivals"],
        beside_rivals["below"](top=high),
        p["(iii)"],
    )
    pull = p.have(x1 * A(ANY, s, a1) >= x1 / 16, gain, p["(iii)"])
    p.have("(155)", pull, least_pull["up"](a=a1, x=x1 * A(ANY, s, a1)))
    steep = p.have(g1 >= FLOOR / 16 * x1, pull, least_pull["up"](a=a1, x=x1 / 16))
    hat = x1 / maximum(x0, x2)
    rescaled = p.have("(156)", steep, p.have(hat <= 3 * x1, shares))
    for top, likeliest in (a0, x0 >= x2), (a2, x2 >= x0):
        pair, rate = (s, a1, top), eta * FLOOR / 48
        with p.show(implies(likeliest, change(*pair) >= rate * ratio(*pair) ** 2)):
            own = p.have(g1 >= FLOOR / 48 * ratio(*pair), rescaled, p.have(hat == ratio(*pair)))
            moved = p.have(exponent(*pair) >= rate * ratio(*pair), own)
            p.qed(moved, p.use(quadratic(x=ratio(*pair), z=exponent(*pair), c=rate)))


@proof(eq157)
def _(p: Derivation) -> None:
    p.know(within_28, signs, thresholds["range"], least_pull["range"](s=s), p.use(ahead))
    third = p.have([x1 >= R(1, 3), x0 <= 1], policy["sums"])
    gate = p.have(V(ANY, bar(s - 2)) - gamma * tau(s - 2) <= 1, at_most_one["V"](s=bar(s - 2)))
    leak = p.have(
        x0 * (Q2 - Q0) <= gamma * p_, third, p.have(Q2 - Q0 <= gamma * p_, gate, bellman["primary"])
    )
    lead = p.have([Q2 - Q1 <= -LEAD, LEAD > 0], p["the bound −1/24"], p.have(gamma * p_ > 0))
    worse = p.have(x1 * (Q2 - Q1) <= -LEAD / 3, lead, third)
    behind = p.have("the advantage", leak, worse, advantages["a2"], p["(150)"])
    for action in a0, a2:
        pair, rate = (s, action, a1), eta * FLOOR / 72
        hat, lag = ratio(*pair), A(ANY, s, action)
        size = p.have(
            [0 < hat, hat <= 1, hat <= 3 * pi(ANY, s, action)], third, p["a₁ is the likeliest"]
        )
        pull = p.have(
            pi(ANY, s, action) * lag <= -hat / 72,
            size,
            p.have(lag <= -R(1, 24), behind, p["the bound −1/24"]),
        )
        own = p.have(
            gradient(ANY, s, action) <= -FLOOR / 72 * hat,
            size,
            pull,
            least_pull["down"](a=action, x=hat / 72),
        )
        moved = p.have(exponent(*pair) <= -rate * hat, own)
        fades = p.use(quadratic(x=hat, z=exponent(*pair), c=rate), size)
        p.have(change(*pair) <= -eta * FLOOR / 100 * hat**2, moved, fades)


@lemma(POLICY)
def adjoint_pull() -> Stating:
    yield from ADJOINT
    up, down = gradient(ANY, bar(s), a1), gradient(ANY, bar(s), a0)
    yield [up >= FLOOR * y0 * y1 / 8, down == -up, y0 + y1 == 1]


@proof(adjoint_pull)
def _(p: Derivation) -> None:
    p.defined(signs)
    lead = Q(ANY, bar(s), a1) - Q(ANY, bar(s), a0)
    eighth = p.have(lead >= R(1, 8), bellman["adjoint"], p["(160)"], p["V(s) ≥ γ^(2s) − 1/4"])
    pull = p.have(y1 * A(ANY, bar(s), a1) >= y0 * y1 / 8, eighth, advantages["two"](s=bar(s)))
    up = p.have(
        gradient(ANY, bar(s), a1) >= FLOOR * y0 * y1 / 8,
        pull,
        least_pull["up"](s=bar(s), a=a1, x=y0 * y1 / 8),
    )
    p.qed(up, gradients["two"](s=bar(s)), policy["sums"](s=bar(s)))


@proof(eq159)
def _(p: Derivation) -> None:
    p.know(signs, p.have([0 < eta * FLOOR, eta * FLOOR <= 1], least_pull["range"](s=bar(s))))
    pull, pair, rate = p.use(adjoint_pull), (bar(s), a1, a0), eta * FLOOR / 48
    own = p.have("(159)", pull)
    size = p.have([0 < y1 / y0, y1 / y0 <= 1, y1 / y0 <= 2 * y1], pull)
    gap = gradient(ANY, bar(s), a1) - gradient(ANY, bar(s), a0)
    moved = p.have(
        exponent(*pair) >= rate * (y1 / y0), p.have(gap >= FLOOR / 48 * (y1 / y0), own, size, pull)
    )
    p.qed(moved, p.use(quadratic(x=y1 / y0, z=exponent(*pair), c=rate), size))


@proof(eq162)
def _(p: Derivation) -> None:
    p.know(signs, p.have([0 < eta * FLOOR, eta * FLOOR <= 1], least_pull["range"](s=bar(s))))
    pull, pair, rate = p.use(adjoint_pull), (bar(s), a0, a1), eta * FLOOR / 48
    size = p.have([0 < y0 / y1, y0 / y1 <= 1, y0 / y1 <= 4 * y0 * y1], pull)
    own = p.have("the gradient", pull, size)
    moved = p.have(exponent(*pair) <= -rate * (y0 / y1), own, size, pull)
    p.qed(moved, p.use(quadratic(x=y0 / y1, z=exponent(*pair), c=rate), size))
