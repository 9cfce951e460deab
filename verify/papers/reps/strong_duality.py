"""Strong duality, where the dual may have no minimiser."""

from verify.logic.library.completeness import nearly_least
from verify.papers.reps.theory import *

from .instances import binds
from .kl_candidate import attains, candidates, every_action
from .lemma03_dual_smoothness import lemma3_repaired
from .theory.convexity import a
from .theory.objectives import origin

x, y, z, d, theta, delta = map(real, ("x", "y", "z", "d", "theta", "delta"))


@kl_dual.theorem(
    "reps.duality.strong",
    title="Strong duality",
    lead=r"So $\sup J_P = \inf J_D$, even where some states cannot be reached.",
    given=About("M", mdps(), with_eta),
    bind=binds.closing_the_gap,
    foil=Foil("a negative gap", sign=-1),
    reading=MAIN_TEXT,
    method="""ε is 10⁻⁴⁰. The Newton method finds π and v, and both objectives are then enclosed. No
    other π and v are tried.""",
    cost=2,
)
def strong(sign: int = 1) -> Stating:
    yield assume(epsilon > 0)
    gap = J_D(v) - J_P(visitation(any_pi))
    yield exists([any_pi, v], is_policy(any_pi), gap <= sign * epsilon)
    p = yield proof
    width = epsilon * eta / (3 * N)
    rate = over_pairs(_rate(i, width))
    small = (1 - gamma) * epsilon / (3 * (rate + 1))
    signs = p.have([width > 0, rate >= 0, small > 0], p.termwise(rate >= 0))
    tolerance = minimum(small**2 / S, epsilon / 3)
    some = p.use(nearly_stationary(theta=tolerance), signs)
    point, flat = p.choose(v, _stationary(v, tolerance), some)
    slope, own = l1(gradient(point)), induced(point)
    square = p.have(slope**2 <= small**2, flat, facts.norms["ℓ1"](v=gradient(point)))
    short = p.have(slope <= small, square, signs)
    near = p.use(_continuous(v=point, theta=width, d=small / (1 - gamma)), short, signs)
    parts = p.have(
        [N * width / eta == epsilon / 3, small / (1 - gamma) * rate <= epsilon / 3], signs
    )
    priced = facts.linear_in_prices["value"](v=point)
    closed = p.have(J_D(point) - J_P(visitation(own)) <= epsilon, near, parts, flat, priced)
    policy = p.use(every_action["policy"](v=point))
    gap = J_D(v) - J_P(visitation(own))
    p.have(exists(v, is_policy(own), gap <= sign * epsilon), closed, policy, witness=point)
    p.qed(witness=own)


def _stationary(v: Any, tolerance: Any) -> list[Proposition]:
    return [squared(gradient(v)) <= tolerance, inner(gradient(v), v) <= tolerance]


@kl_dual.lemma
def nearly_stationary() -> Stating:
    """Some point has a small gradient, which is worth little at its prices.

    It is one at which the dual, with a small penalty on the square of the point, is nearly least.
    """
    yield assume(theta > 0)
    yield exists(v, _stationary(v, theta))
    p = yield proof
    room = J_D(origin) - optimum
    below = duals.below_the_dual, attains
    scale = 16 * eta + 16 + 8 * room
    weight = minimum(1, theta / scale)
    sign = p.have(room >= 0, duals.below_the_dual(v=origin), attains)
    signs = p.have([weight > 0, weight <= 1, scale * weight <= theta], sign)
    with p.show(forall(v, optimum <= _penalised(v, weight))) as bounded:
        p.qed(below, facts.norms["signs"], signs)
    least = nearly_least(h=lambda v: _penalised(v, weight), low=optimum, epsilon=weight**2)
    some = p.use(least, bounded(v=a), signs)
    point, near = p.choose(v, _nearly_least(v, weight), some)
    small = p.use(_penalty_flattens(v=point, delta=weight), near, signs)
    p.qed(small, signs, witness=point)


def _penalised(v: Any, weight: Any) -> Formula:
    return J_D(v) + weight * squared(v)


def _nearly_least(v: Any, weight: Any) -> Proposition:
    return forall(a, _penalised(v, weight) <= _penalised(a, weight) + weight**2)


@kl_dual.lemma
def _penalty_flattens() -> Stating:
    yield from (assume(delta > 0, delta <= 1), assume("least", _nearly_least(v, delta)))
    yield _stationary(v, (16 * eta + 16 + 8 * (J_D(origin) - optimum)) * delta)
    p = yield proof
    g, room, L = gradient(v), J_D(origin) - optimum, 4 * eta + 2 * delta
    slope = g + 2 * delta * v
    moved = v - slope / L
    rough = p.have((1 + gamma) ** 2 * eta <= 4 * eta), facts.norms["ℓ2"](v=moved - v)
    smooth = lemma3_repaired["quadratic bound"](u=moved, w=v)
    above = p.have(remainder(moved, v) <= 2 * eta * squared(moved - v), smooth, rough)
    change = inner(g, moved - v) + 2 * eta * squared(moved - v)
    change += delta * squared(moved) - delta * squared(v)
    fall = p.termwise(change == -squared(slope) / (2 * L))
    gain = p.have(squared(slope) / (2 * L) <= delta**2, above, fall, p["least"](a=moved))
    flat = p.have(squared(slope) <= (8 * eta + 4) * delta**2, gain)
    ends = p["least"](a=origin), duals.below_the_dual(v=[v, origin]), attains
    near = p.have(
        [delta * squared(v) <= room + 1, room >= 0], ends, p.termwise(squared(origin) == 0)
    )
    p.qed(
        p.termwise(squared(g) <= 2 * squared(slope) + 8 * delta**2 * squared(v)),
        p.have(8 * delta**2 * squared(v) <= 8 * delta * (room + 1), near),
        p.termwise(8 * delta * inner(g, v) <= squared(slope)),
        flat,
        near,
    )


def _rate(i: Any, width: Any) -> Formula:
    return abs(r(i)) + (2 + 1 / width + abs(log(q(i)))) / eta


@kl_dual.lemma
def _continuous() -> Stating:
    """A candidate that nearly balances is worth little more than its policy."""
    guess, true = candidate(v), visitation(induced(v))
    yield assume(theta > 0, l1(gradient(v)) <= (1 - gamma) * d)
    yield J_P(guess) - J_P(true) <= N * theta / eta + d * over_pairs(_rate(i, theta))
    p = yield proof
    own, shape, policy = induced(v), p.use(candidates), p.use(every_action)
    unit, flow = p.use(facts.unit_mass(policy=own)), p.use(model.flow(policy=own))
    apart = entries(s, abs(marginal(guess, s) - marginal(true, s)))
    same = p.termwise(l1(gradient(v)) == over_states(abs(residual(guess, s))), model.dual)
    near = p.have(over_states(apart) <= d, p.use(facts.comparison(lam=guess, policy=own)), same)

    def worth(lam: Any) -> Formula:
        return reward(lam) - kl(lam, q) / eta + over_pairs(lam) / eta

    bound = over_pairs(theta / eta) + d * over_pairs(_rate(i, theta))
    with p.each_term(worth(guess) - worth(true) <= bound, i) as each:
        one = p.use(at_least_a_term(f=apart, k=state(i), **STATES))
        share = p.use(facts.marginals["pairs"](lam=own)), p[is_policy(own)](s=state(i))
        scaled = p.have(abs(guess(i) - true(i)) == apart(state(i)) * own(i), policy, flow)
        close = p.have(abs(guess(i) - true(i)) <= d, scaled, one, near, p.have(own(i) <= 1, share))
        sizes = [p.use(at_least_a_term(f=f, k=i, **PAIRS), shape, unit) for f in (guess, true)]
        entropy = p.use(_entropy_moves(x=guess(i), y=true(i), z=q(i)), close, sizes, shape, unit)
        p.qed(entropy, close, shape, p.have((guess(i) - true(i)) * r(i) <= d * abs(r(i)), close))
    values = J_P(guess), J_P(true), F(guess), F(true)
    p.qed(each, values, sum_of_constant(c=theta / eta, **PAIRS))


@lemma
def _entropy_moves() -> Stating:
    yield assume(x > 0, x <= 1, y >= 0, y <= 1, z > 0, theta > 0, abs(x - y) <= d)
    rise = cases(y > 0, y * log(y / z), 0) - x * log(x / z)
    yield rise <= theta + d * (1 + 1 / theta + abs(log(z)))
    p = yield proof
    own, ranges = cases(y > 0, y * log(y), 0) - x * log(x), (x > 0, theta > 0)
    with p.show(implies(y > x, own <= d)) as up:
        tangent = p.calculus(x * (log(y) - log(x)) <= y - x, x > 0, p.have(y > 0))
        p.qed(tangent, log_tangent(x=y))
    with p.show(implies(y <= x, own <= theta + d / theta)) as down:
        steep = p.calculus(-log(x) <= theta / x + 1 / theta, ranges)
        p.calc(
            own,
            (prev <= (x - y) * -log(x), log_increases(x=y, y=x)),
            (prev <= (x - y) * (theta / x + 1 / theta), steep),
            prev <= theta + d / theta,
        )
    split = p.have(rise == own + (x - y) * log(z), log_of_product["quotient"](x=[x, y], y=z))
    p.qed(split, up, down, p.have((x - y) * log(z) <= d * abs(log(z))))
