"""Strong duality, where the dual may have no minimiser."""

from verify.logic.library.completeness import nearly_least
from verify.papers.reps.theory.kl_facts import *

from .instances import binds, draws
from .kl_candidate import attains, candidates, every_action

x, y, z, d, theta, delta = map(real, ("x", "y", "z", "d", "theta", "delta"))


@kl_dual.theorem(
    "reps.duality.strong",
    title="Strong duality",
    given=draws.beside(mdps(), eta=etas()),
    bind=binds.closing_the_gap,
    foil=Foil("a negative gap", sign=-1),
    reading=MAIN_TEXT,
    method="""ε is 10⁻⁴⁰. The Newton method finds π and v, and both objectives are then enclosed. No
    other π and v are tried.""",
    cost=2,
)
def strong(sign: int = 1) -> Stating:
    r"""So $\sup J_P = \inf J_D$, even where some states cannot be reached."""
    yield assume(epsilon > 0)
    gap = J_D(v) - J_P(visitation(any_pi))
    yield exists([any_pi, v], is_policy(any_pi), gap <= sign * epsilon)
    p = yield proof
    width = epsilon * eta / (3 * N)
    rate = over_pairs(_rate(i, width))
    small = (1 - gamma) * epsilon / (3 * (rate + 1))
    signs = p.have([width > 0, rate >= 0, small > 0], p.termwise(rate >= 0))
    tolerance, far = minimum(small**2 / S, epsilon / 3), small / (1 - gamma)
    point, flat = p.choose(v, _stationary(v, tolerance), nearly_stationary(theta=tolerance), signs)
    slope, own = l1(gradient(point)), induced(point)
    square = p.have(slope**2 <= small**2, flat, facts.norms["ℓ2 and ℓ1"](x=gradient(point)))
    short = p.have(slope <= small, square, signs)
    near = p.use(nearly_balanced(v=point, theta=width, d=far), short, signs)
    parts = p.have([N * width / eta == epsilon / 3, far * rate <= epsilon / 3], signs)
    closed = near, parts, flat, duals.lagrangian["value"](v=point), every_action["policy"](v=point)
    gap = J_D(v) - J_P(visitation(own))
    p.have(exists(v, is_policy(own), gap <= sign * epsilon), closed, witness=point)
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
    below = duals.below_the_dual(v=[origin, a]), p.use(attains)
    scale = 16 * eta + 16 + 8 * (J_D(origin) - optimum)
    weight = minimum(1, theta / scale)
    signs = p.have([weight > 0, weight <= 1, scale * weight <= theta], below)
    least = nearly_least(h=lambda v: _penalised(v, weight), low=optimum, epsilon=weight**2)
    point, near = p.choose(v, _nearly_least(v, weight), p.use(least, below, signs))
    p.qed(p.use(penalty_flattens(v=point, delta=weight), near, signs), signs, witness=point)


def _penalised(v: Any, weight: Any) -> Formula:
    return J_D(v) + weight * squared(v)


def _nearly_least(v: Any, weight: Any) -> Proposition:
    return forall(a, _penalised(v, weight) <= _penalised(a, weight) + weight**2)


@kl_dual.lemma
def penalty_flattens() -> Stating:
    """Where the penalised dual is nearly least, a gradient step can gain little."""
    yield from (assume(delta > 0, delta <= 1), assume("least", _nearly_least(v, delta)))
    yield _stationary(v, (16 * eta + 16 + 8 * (J_D(origin) - optimum)) * delta)
    p = yield proof
    g, room, L = gradient(v), J_D(origin) - optimum, 4 * eta + 2 * delta
    slope = g + 2 * delta * v
    moved = v - slope / L
    smooth = p.use(duals.between_parabolas(L=4 * eta), attains)(a=v, b=moved)
    rough = smooth, facts.norms["ℓ∞ and ℓ2"](x=moved - v)
    above = p.have(remainder(moved, v) <= 2 * eta * squared(moved - v), rough)
    change = inner(g, moved - v) + 2 * eta * squared(moved - v)
    change += delta * squared(moved) - delta * squared(v)
    fall = p.termwise(change == -squared(slope) / (2 * L))
    gain = p.have(squared(slope) / (2 * L) <= delta**2, above, fall, p["least"](a=moved))
    flat = p.have(squared(slope) <= (8 * eta + 4) * delta**2, gain)
    ends = p["least"](a=origin), duals.below_the_dual(v=[v, origin]), attains
    near = p.have([delta * squared(v) <= room + 1, room >= 0], ends)
    short = p.termwise(squared(g) <= 2 * squared(slope) + 8 * delta**2 * squared(v))
    small = p.have(8 * delta**2 * squared(v) <= 8 * delta * (room + 1), near)
    p.qed(short, small, p.termwise(8 * delta * inner(g, v) <= squared(slope)), flat, near)


def _rate(i: Any, width: Any) -> Formula:
    return abs(r(i)) + (2 + 1 / width + abs(log(q(i)))) / eta


@kl_dual.lemma
def nearly_balanced() -> Stating:
    """A candidate that nearly balances is worth little more than its policy."""
    guess, true = candidate(v), visitation(induced(v))
    yield assume(theta > 0, l1(gradient(v)) <= (1 - gamma) * d)
    yield J_P(guess) - J_P(true) <= (bound := N * theta / eta + d * over_pairs(_rate(i, theta)))
    p = yield proof
    own, shape = induced(v), p.use(candidates)
    p.use(every_action)
    same = p.termwise(l1(gradient(v)) == over_states(abs(residual(guess, s))), model.dual)
    near = p.use(facts.comparison(lam=guess, policy=own)), same
    unit = p.use(facts.unit_mass(policy=own))
    small = [p.use(facts.marginals["whole"](lam=each), shape, unit) for each in (guess, true)]
    more, less = (reward(x) - kl(x, q) / eta + over_pairs(x) / eta for x in (guess, true))
    with p.each_term(more - less <= bound, i) as each:
        close = p.have(abs(guess(i) - true(i)) <= d, near)
        entropy = p.use(entropy_moves(x=guess(i), y=true(i), z=q(i)), close, small, shape, unit)
        p.qed(entropy, close, shape, p.have((guess(i) - true(i)) * r(i) <= d * abs(r(i)), close))
    p.qed(each, J_P(guess), J_P(true), F(guess), F(true))


@lemma
def entropy_moves() -> Stating:
    """A term of the relative entropy is uniformly continuous, even at 0."""
    yield assume(x > 0, x <= 1, y >= 0, y <= 1, z > 0, theta > 0, abs(x - y) <= d)
    rise = cases(y > 0, y * log(y / z), 0) - x * log(x / z)
    yield rise <= theta + d * (1 + 1 / theta + abs(log(z)))
    p = yield proof
    own = cases(y > 0, y * log(y), 0) - x * log(x)
    with p.show(implies(y > x, own <= d)) as up:
        p.qed(p.use(entropy_tangent), log_tangent(x=y))
    with p.show(implies(y <= x, own <= theta + d / theta)) as down:
        logs = (
            log_tangent(x=[theta / x, 1 / theta]),
            log_of_product["quotient"](x=[theta, 1], y=[x, theta, 1]),
        )
        steep = p.have(-log(x) <= theta / x + 1 / theta, logs)
        p.calc(
            own,
            (prev <= (x - y) * -log(x), log_increases(x=y, y=x)),
            (prev <= (x - y) * (theta / x + 1 / theta), steep),
            prev <= theta + d / theta,
        )
    split = p.have(rise == own + (x - y) * log(z), log_of_product["quotient"](x=[x, y], y=z))
    p.qed(split, up, down, p.have((x - y) * log(z) <= d * abs(log(z))))
