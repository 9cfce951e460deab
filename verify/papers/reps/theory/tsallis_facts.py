"""What the results on the Tsallis regulariser share: its convexity, and duality."""

from verify.logic.library.powers import bend, power_bends, power_rises, root_undone

from . import duals, facts, model
from .duals import modulus
from .facts import apart
from .objectives import *
from .standing import TSALLIS, mdp, tsallis_dual
from .tsallis import D, c, c_prime, marginal_cost, meets, reach, slope

x, y, z, k = map(real, "xyzk")


def above_tangent(lam: Any, w: Any) -> Formula:
    """How far F at w lies above its tangent at λ."""
    return F(w) - F(lam) - over_pairs(slope(lam, i) * (w(i) - lam(i)))


def pair_excess(x: Any, y: Any, weight: Any) -> Formula:
    return y * cost(y, weight) - x * cost(x, weight) - marginal_cost(x, weight) * (y - x)


@define(r"B_{#3}(#2, #1)", lam, w, i, opaque=True)
def excess(lam: Any, w: Any, i: Any) -> Any:
    """One pair's share of ``above_tangent``."""
    return pair_excess(lam(i), w(i), q(i))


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
    p.have("sum", penalties, p.termwise(parts, own, slope(lam, i)))
    with p.show("each"):
        ranges = p.have([lam(i) >= 0, w(i) >= 0, q(i) > 0])
        same = p.have(own * omega == pair_excess(lam(i), w(i), q(i)) * omega, own)
        p.qed(p.use(pair_bends(x=lam(i), y=w(i), z=q(i)), ranges), same, p.have(omega > 0, ranges))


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
        p.use(above_a_line(x=own, y=w(i) - lam(i), z=omega, k=modulus, d=d), pairs)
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
    """The candidate is λ(u) at the advantages, so it maximises the Lagrangian."""
    own, shift = candidate(v), x_star(advantages(v)) - scaled(1)
    yield "distribution", is_distribution(own)
    yield "conditions", meets(own, lambda i: A(v, i) + shift)
    yield "best", implies(is_distribution(w), duals.with_room(w, v))
    p = yield proof
    poured = p.use(pours(lam=own, gains=advantages(v)), model.tsallis_tilted["candidate"](gains=u))
    p.know(poured)
    p.have("best", poured, J_D(v), J_L(own, v), J_L(w, v))


@tsallis_dual.lemma
def attains() -> Stating:
    """The facts of duality hold of the Tsallis regulariser."""
    yield duals.maximal
    p = yield proof
    with p.show(forall([v, w], is_distribution(w), duals.with_room(w, v))):
        p.qed(p.use(candidates["best"]))
    with p.show(""):
        p.qed(candidates["distribution"](w=q))


@tsallis_dual.lemma
def powers() -> Stating:
    """The sizes of the powers of a table whose entries are at most 1."""
    yield assume(forall(i, is_pair(i), between(0, lam(i), 1)))
    ratio = lam(i) / q(i)
    yield "β", 1 / power(beta) >= 1
    yield "ratios", forall(i, is_pair(i), between(0, power(ratio), 1 / power(beta)))
    p = yield proof
    p.calculus("β", beta > 0, p.have(beta <= 1, p.use(facts.small_beta)), p["1 < α ≤ 2"])
    inverse = p.calculus(power(1 / beta) == 1 / power(beta), beta > 0, p["1 < α ≤ 2"])
    with p.show("ratios"):
        laws = power_sign(x=ratio, e=alpha - 1), power_rises(x=ratio, y=1 / beta, e=alpha - 1)
        p.qed(p.have(between(0, ratio, 1 / beta)), inverse, laws)


@tsallis_dual.lemma
def constants() -> Stating:
    """The constant of Lemma 21 is at least that of Lemma 22."""
    yield A3
    yield [c >= c_prime, c_prime > 0, D > 0, 2 * D <= reach]
    p = yield proof
    p.qed(p.have([c >= c_prime, c_prime > 0], c, c_prime), D)


@TSALLIS.lemma
def pair_bends() -> Stating:
    """The bound of ``excesses``, for masses x and y and the weight z."""
    yield from (ETA, RANGE, assume(x >= 0, y >= 0, z > 0))
    yield (left := pair_excess(x, y, z) * blend(x, y, z)) >= (right := modulus * (y - x) ** 2)
    p = yield proof
    a, b, e, ranges = x / z, y / z, alpha - 1, (eta > 0, p["1 < α ≤ 2"], x >= 0, y >= 0, z > 0)
    bent, least = bend(a, b, e) * (e + (1 - e) * (2 * a + b) / 3), e * (1 + e) * (b - a) ** 2 / 2
    unit, factor = p.use(power_bends(x=a, y=b, e=e)), scaled(z**2)
    sides = p.calculus(left == factor * bent, ranges), p.calculus(right == factor * least, ranges)
    p.use(multiplied(k=factor, a=bent, b=least, x=left, y=right), unit, sides, p.have(factor >= 0))


@lemma
def above_a_line() -> Stating:
    """The parabola ky²/z lies above its tangents."""
    yield assume(z > 0, k > 0, x * z >= k * y**2)
    yield x >= k * (2 * real("d") * abs(y) - real("d") ** 2 * z)
