"""What the results on the Tsallis regulariser share: its convexity, and duality."""

from . import duals, facts, model
from .objectives import *
from .standing import TSALLIS, finite_mdp, mdp, tsallis_dual
from .tsallis import c, c_prime, marginal_cost, meets, slope


def apart(lam: Any, w: Any) -> Formula:
    """The distance in ℓ1."""
    return over_pairs(abs(w(i) - lam(i)))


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
    yield assume(is_mass(lam), is_mass(w))
    omega, least = blend(lam(i), w(i), q(i)), alpha / (2 * eta) * (w(i) - lam(i)) ** 2
    yield "sum", above_tangent(lam, w) == over_pairs(excess(lam, w, i))
    yield "each", forall(i, is_pair(i), [omega > 0, excess(lam, w, i) * omega >= least])
    p = yield proof
    penalties = [p.use(model.tsallis_regulariser(lam=each)) for each in (lam, w)]
    whole = [over_pairs(each(i) * cost(each(i), q(i))) for each in (lam, w)]
    tangent = over_pairs(slope(lam, i) * (w(i) - lam(i)))
    parts = whole[1] - whole[0] - tangent == over_pairs(excess(lam, w, i))
    p.have("sum", penalties, p.termwise(parts, excess(lam, w, i), slope(lam, i)))
    with p.show("each"):
        ranges = p.have([lam(i) >= 0, w(i) >= 0, q(i) > 0])
        bent = p.use(_pair_bends(x=lam(i), y=w(i), z=q(i)), ranges)
        omega, own = blend(lam(i), w(i), q(i)), pair_excess(lam(i), w(i), q(i))
        same = p.have(excess(lam, w, i) * omega == own * omega, excess(lam, w, i))
        p.qed(bent, same, p.have(omega > 0, ranges))


@tsallis_dual.lemma
def strongly_convex() -> Stating:
    """The counterpart of Pinsker's inequality."""
    yield assume(is_distribution(lam), is_distribution(w))
    yield above_tangent(lam, w) >= alpha / (2 * eta) * apart(lam, w) ** 2
    p = yield proof
    pairs, d, modulus = p.use(excesses), apart(lam, w), alpha / (2 * eta)
    omega, whole = blend(lam(i), w(i), q(i)), over_pairs(excess(lam, w, i))
    mixed = (alpha - 1) * over_pairs(q) + (2 - alpha) * (2 * over_pairs(lam) + over_pairs(w)) / 3
    unit = p.have(
        over_pairs(omega) == 1,
        p.termwise(over_pairs(omega) == mixed),
        mdp["q"],
        is_distribution(lam),
        is_distribution(w),
    )
    with p.each_term(
        whole >= 2 * modulus * d * d - modulus * d**2 * over_pairs(omega), i
    ) as summed:
        p.use(_above_line(x=excess(lam, w, i), y=w(i) - lam(i), z=omega, k=modulus, d=d), pairs)
    p.qed(summed, unit, pairs)


@tsallis_dual.lemma
def suffices() -> Stating:
    """A distribution that meets the first-order conditions is the best, with room to spare."""
    yield assume(is_distribution(lam), is_distribution(w))
    yield assume("conditions", meets(lam, lambda i: facts.f(i) - level))
    yield gain(lam, facts.f) - gain(w, facts.f) >= alpha / (2 * eta) * apart(lam, w) ** 2
    p = yield proof
    tangent = over_pairs(slope(lam, i) * (w(i) - lam(i)))
    gained = over_pairs(w(i) * facts.f(i)) - over_pairs(lam(i) * facts.f(i))
    moved = level * over_pairs(w) - level * over_pairs(lam)
    linear = p.termwise(
        gained <= tangent + moved, p["conditions"], is_distribution(lam), is_distribution(w)
    )
    p.qed(linear, p.use(strongly_convex), is_distribution(lam), is_distribution(w))


@tsallis_dual.lemma
def pours() -> Stating:
    yield assume("formula", forall(i, is_pair(i), lam(i) == poured(facts.f(i), i)))
    yield "signs", is_mass(lam)
    yield "conditions", meets(lam, lambda i: facts.f(i) - scaled(1))
    p = yield proof
    height = eta * (alpha - 1) / alpha * maximum(facts.f(i), 0)
    root = height ** (1 / (alpha - 1))
    with p.show(forall(i, is_pair(i), [lam(i) >= 0, power(lam(i) / q(i)) == height])) as ratios:
        undone = p.use(root_undone(x=height, e=alpha - 1))
        p.qed(undone, p.have([lam(i) / q(i) == root, lam(i) >= 0], p["formula"], undone))
    p.know(p.have("signs", ratios))
    with p.show("conditions"):
        level = p.have(slope(lam, i) == maximum(facts.f(i), 0) - scaled(1), ratios, slope(lam, i))
        wet = p.have(implies(lam(i) > 0, facts.f(i) > 0), ratios)
        p.qed(level, wet)


@tsallis_dual.lemma
def candidates() -> Stating:
    yield "distribution", is_distribution(candidate(v))
    yield "conditions", meets(candidate(v), lambda i: A(v, i) + x_star(advantages(v)) - scaled(1))
    p = yield proof
    formula, own = p.use(model.tsallis_tilted(gains=advantages(v))), tilt(advantages(v))
    shape = p.use(pours(lam=candidate(v), f=lambda i: A(v, i) + x_star(advantages(v))), formula)
    p.know(shape)
    same = p.termwise(over_pairs(candidate(v)) == over_pairs(own), formula)
    p.have("distribution", shape, same, p.use(model.filled(gains=advantages(v))))
    p.have("conditions", shape)


@tsallis_dual.lemma
def maximises() -> Stating:
    yield assume(is_distribution(w))
    yield J_D(v) - J_L(w, v) >= alpha / (2 * eta) * apart(candidate(v), w) ** 2
    p = yield proof
    own, nu = candidate(v), scaled(1) - x_star(advantages(v))
    best = p.use(suffices(lam=own, f=lambda i: A(v, i), level=nu), p.use(candidates))
    p.qed(best, p.use(model.dual["value"]), J_L(own, v), J_L(w, v))


@tsallis_dual.lemma
def attains() -> Stating:
    """So the facts of duality hold of the Tsallis regulariser."""
    yield duals.maximal
    p = yield proof
    with p.show(""):
        with p.show(forall([v, w], is_distribution(w), J_L(w, v) <= J_D(v))):
            p.use(maximises)
        p.qed(candidates["distribution"])


@tsallis_dual.lemma
def powers() -> Stating:
    """The sizes of the powers of a table whose entries are at most 1."""
    yield assume(forall(i, is_pair(i), between(0, lam(i), 1)))
    yield "β", 1 / power(beta) >= 1
    yield "ratios", forall(i, is_pair(i), between(0, power(lam(i) / q(i)), 1 / power(beta)))
    p = yield proof
    small = p.have(beta <= 1, p.use(facts.small_beta))
    p.calculus("β", beta > 0, small, p["1 < α ≤ 2"])
    inverse = p.calculus(power(1 / beta) == 1 / power(beta), beta > 0, p["1 < α ≤ 2"])
    with p.show("ratios"):
        ratio = lam(i) / q(i)
        bounded = p.have(between(0, ratio, 1 / beta))
        p.qed(
            bounded,
            inverse,
            power_sign(x=ratio, e=alpha - 1),
            power_rises(x=ratio, y=1 / beta, e=alpha - 1),
        )


@tsallis_dual.lemma
def constants() -> Stating:
    yield A3
    yield [c >= c_prime, c_prime > 0]
    p = yield proof
    p.qed(c, c_prime)


@finite_mdp.lemma
def shares() -> Stating:
    yield assume(is_distribution(lam))
    yield "pairs", forall(i, is_pair(i), between(0, lam(i), 1))
    yield "states", forall(s, is_state(s), between(0, marginal(lam, s), 1))
    p = yield proof
    sums = p.use(facts.marginals, p.hypotheses)
    states = p.have("states", sums, p.hypotheses)
    p.have("pairs", sums, states(s=state(i)), mdp["states"], p.hypotheses)


x, y, z, k = map(real, "xyzk")


@TSALLIS.lemma
def _pair_bends() -> Stating:
    yield from (ETA, RANGE, assume(x >= 0, y >= 0, z > 0))
    yield pair_excess(x, y, z) * blend(x, y, z) >= alpha / (2 * eta) * (y - x) ** 2
    p = yield proof
    a, b, e = x / z, y / z, alpha - 1
    bent, mean = bend(a, b, e), e + (1 - e) * (2 * a + b) / 3
    factor, least = scaled(z**2), e * (1 + e) * (b - a) ** 2 / 2
    unit, ranges = (
        p.use(power_bends(x=a, y=b, e=e)),
        (eta > 0, p["1 < α ≤ 2"], x >= 0, y >= 0, z > 0),
    )
    left = p.calculus(pair_excess(x, y, z) * blend(x, y, z) == factor * (bent * mean), ranges)
    right = p.calculus(alpha / (2 * eta) * (y - x) ** 2 == factor * least, ranges)
    sides = {"x": left.formula.args[0], "y": right.formula.args[0]}
    p.use(
        multiplied(k=factor, a=bent * mean, b=least, **sides),
        unit,
        left,
        right,
        p.have(factor >= 0),
    )


@lemma
def _above_line() -> Stating:
    d = real("d")
    yield assume(z > 0, k > 0, x * z >= k * y**2)
    yield x >= k * (2 * d * abs(y) - d**2 * z)
