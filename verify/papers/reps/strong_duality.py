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
    stationary = [squared(gradient(v)) <= tolerance, inner(gradient(v), v) <= tolerance]
    point, flat = p.choose(v, stationary, nearly_stationary(theta=tolerance), signs)
    slope, own = l1(gradient(point)), induced(point)
    square = p.have(slope**2 <= small**2, flat, facts.norms["ℓ2 and ℓ1"](x=gradient(point)))
    short = p.have(slope <= small, square, signs)
    near = p.use(nearly_balanced(v=point, theta=width, d=far), short, signs)
    parts = p.have([N * width / eta == epsilon / 3, far * rate <= epsilon / 3], signs)
    closed = near, parts, flat, duals.lagrangian["value"](v=point), every_action["policy"](v=point)
    gap = J_D(v) - J_P(visitation(own))
    p.have(exists(v, is_policy(own), gap <= sign * epsilon), closed, witness=point)
    p.qed(witness=own)


@kl_dual.lemma
def nearly_stationary() -> Stating:
    """Some point has a small gradient, which is worth little at its prices. It is one at which the
    dual, with a small penalty on its square, is nearly least, so that no step gains much."""
    yield assume(theta > 0)
    yield exists(v, squared(gradient(v)) <= theta, inner(gradient(v), v) <= theta)
    p = yield proof
    below, room = (duals.below_the_dual(v=[origin, a]), p.use(attains)), J_D(origin) - optimum
    small = [delta > 0, delta <= 1, (16 * eta + 16 + 8 * room) * delta <= theta]
    p.have(exists(delta, small), below, witness=minimum(1, theta / (16 * eta + 16 + 8 * room)))
    k, signs = p.choose(delta, small)
    penalised = define("", v)(lambda v: J_D(v) + k * squared(v))
    some = p.use(nearly_least(h=penalised, low=optimum, epsilon=k**2), below, signs)
    x, least = p.choose(v, forall(a, penalised(v) <= penalised(a) + k**2), some)
    g, L = gradient(x), 4 * eta + 2 * k
    slope = g + 2 * k * x
    moved = x - slope / L
    smooth = p.use(duals.between_parabolas["ℓ2"](L=4 * eta))(a=x, b=moved)
    change = inner(g, moved - x) + 2 * eta * squared(moved - x) + k * (squared(moved) - squared(x))
    fall = p.termwise(change == -squared(slope) / (2 * L), signs)
    gain = p.have(squared(slope) / (2 * L) <= k**2, smooth, fall, least(a=moved))
    flat = p.have(squared(slope) <= (8 * eta + 4) * k**2, gain, signs)
    near = p.have(k * squared(x) <= room + 1, least(a=origin), duals.below_the_dual(v=x), signs)
    short = p.termwise(squared(g) <= 2 * squared(slope) + 8 * k**2 * squared(x))
    cheap = p.termwise(8 * k * inner(g, x) <= squared(slope))
    p.qed(short, cheap, flat, near, signs, below, witness=x)


def _rate(i: Any, width: Any) -> Formula:
    return abs(r(i)) + (1 + 2 / width + width + abs(log(q(i)))) / eta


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
    unit = p.use(facts.unit_mass(policy=own)), p.use(facts.marginals["whole"](lam=guess), shape)
    more, less = (reward(x) - kl(x, q) / eta + over_pairs(x) / eta for x in (guess, true))
    with p.each_term(more - less <= bound, i) as each:
        close = p.have(abs(guess(i) - true(i)) <= d, near)
        entropy = p.use(entropy_moves(x=guess(i), y=true(i), z=q(i)), close, shape, unit)
        p.qed(entropy, close, shape, p.have((guess(i) - true(i)) * r(i) <= d * abs(r(i)), close))
    p.qed(each, J_P(guess), J_P(true), F(guess), F(true))


@lemma
def entropy_moves() -> Stating:
    """A term of the relative entropy is uniformly continuous, even at 0."""
    yield assume(x > 0, x <= 1, y >= 0, y <= 1, z > 0, theta > 0, abs(x - y) <= d)
    rise = cases(y > 0, y * log(y / z), 0) - x * log(x / z)
    yield rise <= theta + d * (2 / theta + theta + abs(log(z)))
    p = yield proof
    m, quotient = x + theta, log_of_product["quotient"]
    tangents = log_tangent(x=[m, 1 / m]), quotient(x=1, y=[1, m])
    size = p.have(between(-1 / theta, log(m), theta), tangents)
    upper = quotient(x=y, y=m), log_tangent(x=y / m)
    new = p.have(cases(y > 0, y * (log(y) - log(m)), 0) <= d / theta, upper)
    old = p.have(x * (log(m) - log(x)) <= theta, entropy_tangent(y=m))
    moved = p.have((y - x) * (log(m) - log(z)) <= d * (1 / theta + theta + abs(log(z))), size)
    p.qed(new, old, moved, quotient(x=[x, y], y=z))
