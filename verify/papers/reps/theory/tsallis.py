"""The Tsallis regulariser: its constants, its convexity, and duality. It opens Section I."""

from verify.logic.library.powers import bend, power_bends, power_rises, root_undone
from verify.papers.reps.theory import *

from .duals import modulus
from .facts import apart

x, y = map(real, "xy")
tsallis_smoothness = eta * S * actions / alpha


def marginal_cost(mass: Any, weight: Any) -> Formula:
    return scaled(alpha * power(mass / weight) - 1)


@define(r"\nabla F(#1)_{#2}", lam, i, opaque=True)
def slope(lam: Any, i: Any) -> Any:
    """An entry of the regulariser's gradient."""
    return marginal_cost(lam(i), q(i))


@named("c'", opaque=True)
def c_prime() -> Any:
    """The constant of Lemma 22."""
    return 2 / (eta * (alpha - 1) * power(beta))


@named("c", opaque=True)
def c() -> Any:
    """The constant of Lemma 21."""
    return (maximum(alpha - 1, 2 / power(rho)) + 2) / (eta * (alpha - 1) * power(beta))


@named("D", opaque=True)
def D() -> Any:
    """The radius of Lemma 22."""
    return (1 + c_prime) / (1 - gamma)


reach = (2 + c + c_prime) / (1 - gamma)


def meets(lam: Any, gain: Any) -> Any:
    """The first-order conditions: no pair gains more than its cost, and one with mass no less."""
    at = [gain(i) <= slope(lam, i), implies(lam(i) > 0, gain(i) == slope(lam, i))]
    return forall(i, is_pair(i), at)


ALPHA = reals(gt=1, le=2)
"""The range of α, for a scalar step."""
SCALARS = {
    "eta": reals(gt=0),
    "alpha": ALPHA,
    "epsilon": reals(gt=0),
    "beta": reals(gt=0, le=1),
    "S": integers(ge=2, tex="|S|"),
    "A": integers(ge=1, tex="|A|"),
    "D": reals(gt=0),
    "share": reals(gt=0, le=R(1, 2), tex=r"\kappa"),
}
scalars = TSALLIS.narrowed(over=SCALARS)


def above_tangent(lam: Any, w: Any) -> Formula:
    """How far F at w lies above its tangent at λ."""
    return F(w) - F(lam) - over_pairs(slope(lam, i) * (w(i) - lam(i)))


@define(r"B_{#3}(#2, #1)", lam, w, i, opaque=True)
def excess(lam: Any, w: Any, i: Any) -> Any:
    """One pair's share of ``above_tangent``."""
    old, new = (x(i) * cost(x(i), q(i)) for x in (lam, w))
    return new - old - slope(lam, i) * (w(i) - lam(i))


def blend(x: Any, y: Any, weight: Any) -> Formula:
    return (alpha - 1) * weight + (2 - alpha) * (2 * x + y) / 3


def gain(lam: Any, u: Any) -> Formula:
    """What the conjugate maximises."""
    return over_pairs(lam(i) * u(i)) - F(lam)


@tsallis_dual.lemma
def excesses() -> Stating:
    """Each pair's excess is at least its squared move, over a blend of its masses."""
    yield assume(is_mass(lam), is_mass(w))
    omega, own = blend(lam(i), w(i), q(i)), excess(lam, w, i)
    yield "sum", above_tangent(lam, w) == over_pairs(own)
    yield "each", forall(i, is_pair(i), [omega > 0, own * omega >= modulus * (w(i) - lam(i)) ** 2])
    p = yield proof
    old, new = (over_pairs(each(i) * cost(each(i), q(i))) for each in (lam, w))
    parts = new - old - over_pairs(slope(lam, i) * (w(i) - lam(i))) == over_pairs(own)
    penalties = [p.use(model.tsallis_regulariser(lam=each)) for each in (lam, w)]
    p.have("sum", penalties, p.termwise(parts, own))
    with p.show("each"):
        x, y, z, e = lam(i), w(i), q(i), alpha - 1
        a, b, ranges = x / z, y / z, (p.have([x >= 0, y >= 0, z > 0]), eta > 0, p["1 < α ≤ 2"])
        bent, unit = bend(a, b, e) * (e + (1 - e) * (2 * a + b) / 3), scaled(z**2)
        least, square = e * (1 + e) * (b - a) ** 2 / 2, modulus * (y - x) ** 2
        left = p.have(own * omega == unit * bent, own, slope(lam, i), ranges)
        sides = left, p.have(square == unit * least), p.use(power_bends(x=a, y=b, e=e), ranges)
        case = multiplied(k=unit, a=bent, b=least, x=own * omega, y=square)
        p.qed(p.use(case, sides, p.have(unit >= 0)), p.have(omega > 0, ranges))


@tsallis_dual.lemma
def strongly_convex() -> Stating:
    """The counterpart of Pinsker's inequality."""
    yield assume(is_distribution(lam), is_distribution(w))
    yield above_tangent(lam, w) >= modulus * (d := apart(lam, w)) ** 2
    p = yield proof
    pairs, omega, own = p.use(excesses), blend(lam(i), w(i), q(i)), excess(lam, w, i)
    mixed = p.termwise(over_pairs(omega) == blend(over_pairs(lam), over_pairs(w), over_pairs(q)))
    unit = p.have(over_pairs(omega) == 1, mixed, mdp["q"], is_distribution(lam), is_distribution(w))
    line = 2 * modulus * d * d - modulus * d**2 * over_pairs(omega)
    with p.each_term(over_pairs(own) >= line, i):
        move = abs(w(i) - lam(i))
        top = convexity.top_of_parabola(slope=move, move=d, curvature=omega)
        p.qed(p.use(top, pairs), p.have(own >= modulus * move**2 / omega, pairs))
    p.qed(unit, pairs)


@tsallis_dual.lemma
def pours() -> Stating:
    """λ(u) is a distribution. It meets the first-order conditions, and so beats any other."""
    yield assume("same", forall(i, is_pair(i), lam(i) == tilt(gains)(i)))
    room, shift = modulus * apart(lam, w) ** 2, x_star(gains) - scaled(1)
    yield "distribution", is_distribution(lam)
    yield "conditions", meets(lam, lambda i: gains(i) + shift)
    yield "best", implies(is_distribution(w), gain(lam, gains) - gain(w, gains) >= room)
    p = yield proof
    depth = maximum(gains(i) + x_star(gains), 0)
    height, formula = eta * (alpha - 1) / alpha * depth, (p["same"], model.tsallis_tilted["λ(u)"])
    with p.show(forall(i, is_pair(i), [lam(i) >= 0, power(lam(i) / q(i)) == height])) as ratios:
        undone = p.use(root_undone(x=height, e=alpha - 1))
        p.have([lam(i) / q(i) == height ** (1 / (alpha - 1)), lam(i) >= 0], formula, undone)
        p.qed(undone)
    same = p.termwise(over_pairs(lam) == over_pairs(tilt(gains)), p["same"])
    p.know(unit := p.have("distribution", ratios, same, model.filled))
    with p.show("conditions") as met:
        level = p.have(slope(lam, i) == depth - scaled(1), ratios, slope(lam, i))
        p.qed(level, p.have(implies(lam(i) > 0, depth > 0), ratios))
    with p.show("best") as best:
        gained = over_pairs(w(i) * gains(i)) - over_pairs(lam(i) * gains(i))
        tangent, lost = over_pairs(slope(lam, i) * (w(i) - lam(i))), over_pairs(lam) - over_pairs(w)
        linear = p.termwise(gained <= tangent + shift * lost, met, unit, best.supposed)
        p.qed(linear, p.use(strongly_convex), unit)


@tsallis_dual.lemma
def candidates() -> Stating:
    """The candidate is λ(u) at the advantages."""
    yield "distribution", is_distribution(own := candidate(v))
    yield "conditions", meets(own, lambda i: A(v, i) + x_star(advantages(v)) - scaled(1))
    p = yield proof
    p.use(pours(lam=own, gains=advantages(v), w=q), model.tsallis_tilted["candidate"](gains=u))


@tsallis_dual.lemma
def attains() -> Stating:
    """The facts of duality hold of the Tsallis regulariser."""
    yield duals.maximal
    p = yield proof
    with p.show(forall([v, w], is_distribution(w), duals.with_room(w, v))):
        own, formula = candidate(v), model.tsallis_tilted["candidate"](gains=u)
        best = p.use(pours["best"](lam=own, gains=advantages(v)), formula)
        p.qed(best, J_D(v), J_L(own, v), J_L(w, v))
    with p.show(""):
        p.qed(candidates["distribution"])


@TSALLIS.narrowed(A2, RANGE, facts=KNOWN).lemma
def powers() -> Stating:
    """The sizes of the powers of a table whose entries are at most 1."""
    yield assume(forall(i, is_pair(i), between(0, lam(i), 1)))
    ratio = lam(i) / q(i)
    yield "β", 1 / power(beta) >= 1
    yield "ratios", forall(i, is_pair(i), between(0, power(ratio), 1 / power(beta)))
    p = yield proof
    p.know(p.have(forall(i, is_pair(i), q(i) > 0), A2))
    p.calculus("β", beta > 0, p.have(beta <= 1, p.use(facts.small_beta)), p["1 < α ≤ 2"])
    inverse = p.calculus(power(1 / beta) == 1 / power(beta), beta > 0, p["1 < α ≤ 2"])
    with p.show("ratios"):
        laws = power_sign(x=ratio, e=alpha - 1), power_rises(x=ratio, y=1 / beta, e=alpha - 1)
        p.qed(p.have(between(0, ratio, 1 / beta), A2), inverse, laws)


@tsallis_dual.lemma
def constants() -> Stating:
    """The constant of Lemma 21 is at least that of Lemma 22."""
    yield A3
    yield [c >= c_prime, c_prime > 0, D > 0, 2 * D <= reach]
    p = yield proof
    p.qed(p.have([c >= c_prime, c_prime > 0], c, c_prime), D)


@TSALLIS.lemma
def power_tangent() -> Stating:
    """The power α − 1 of a mass over its weight lies below its tangents."""
    yield from (RANGE, assume(x > 0, y >= 0, (z := real("z")) > 0))
    yield power(y / z) <= power(x / z) * (line := 1 + (alpha - 1) * (y / x - 1))
    p = yield proof
    ranges = x > 0, y >= 0, z > 0, p["1 < α ≤ 2"]
    below, sign = p.calculus(power(y / x) <= line, ranges), p.calculus(power(x / z) >= 0, ranges)
    p.qed(below, sign, p.calculus(power(y / z) == power(y / x) * power(x / z), ranges))
