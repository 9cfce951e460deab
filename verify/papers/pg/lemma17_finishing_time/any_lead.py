"""A state that is worth more than its other actions soon settles on a₁.

Let a₁ lead the other actions by L. Then φ = 1/(1 − π₁) − 1/π₁ grows at a pace proportional to L,
and the distance that it has to go is proportional to L too. So the time does not depend on the
lead, and no margin is needed.
"""

import operator

from verify.papers.pg.theory import *

from ..lemma02_visitation_lower import lemma2

x, y, c, k, L = map(real, "xyckL")
n, epsilon = real("n"), real("epsilon")
low, top = real("low", r"\underline{q}"), real("top", r"\overline{q}")
FLOOR = c_m * gamma * (1 - gamma)
"""The least that d/(1−γ) can be at a primary or an adjoint state, by Lemma 2."""
RATE = eta * FLOOR
_ROW = any_of(is_primary(s), between(-H, s, -1))
RIVAL = [is_action(s, b), b != a1]


def _phi(x: Formula) -> Formula:
    return 1 / (1 - x) - 1 / x


def _x(when: Formula) -> Formula:
    return pi(when, s, a1)


@lemma
def steady_pace() -> Stating:
    """If the odds of x grow by the factor 1 + cx(1 − x), then φ(x) grows by c/3."""
    yield assume(0 < x, x < 1, 0 < y, y < 1, 0 < c, c <= 1)
    yield assume((1 - y) * x * (1 + c * x * (1 - x)) <= (1 - x) * y)
    yield _phi(y) >= _phi(x) + c / 3
    p = yield proof
    rest = p.have(1 / (1 - y) - 1 / (1 - x) >= c * x**2)
    own = p.have(1 / x - 1 / y >= R(4, 5) * c * (1 - x) ** 2)
    p.qed(rest, own, p.have(c * x**2 + R(4, 5) * c * (1 - x) ** 2 >= c / 3))


@POLICY.lemma
def beside_rivals() -> Stating:
    """A value, where a₁ is set against a bound on the other actions."""
    yield assume(is_key(s))
    for label, bound, within in ("below", top, operator.le), ("above", low, operator.ge):
        rivals = [within(Q(t, s, a0), bound), implies(s >= 3, within(Q(t, s, a2), bound))]
        mixed = _x(t) * Q(t, s, a1) + (1 - _x(t)) * bound
        yield label, implies(rivals, within(V(t, s), mixed))
    p = yield proof
    for label in "below", "above":
        p.have(label, value, policy["sums"], policy["signs"](a=ACTIONS))


@RUN.lemma
def odds_grow() -> Stating:
    """If θ(a₁) gains y and no other parameter gains, the odds of a₁ grow by the factor 1 + y."""
    yield assume(is_key(s), theta(t + 1, s, a1) >= theta(t, s, a1) + y)
    yield assume({"rivals": forall(b, *RIVAL, theta(t + 1, s, b) <= theta(t, s, b))})
    yield (1 - _x(t + 1)) * _x(t) * (1 + y) <= (1 - _x(t)) * _x(t + 1)
    p = yield proof
    p.know(positive)
    shrinks = pi(t + 1, s, b) * _x(t) * (1 + y) <= pi(t, s, b) * _x(t + 1)
    with p.show(forall(b, *RIVAL, shrinks)) as each:
        old, new = (theta(when, s, b) - theta(when, s, a1) for when in (t, t + 1))
        factor = p.have(
            exp(old - new) >= 1 + y,
            exp_sign(x=old - new),
            p["rivals"],
            p[theta(t + 1, s, a1) >= theta(t, s, a1) + y],
        )
        split = p.calculus(exp(old) == exp(new) * exp(old - new))
        less = p.have(exp(new) * (1 + y) <= exp(old), factor, split)
        p.qed(less, odds(t=[t, t + 1], a=b, b=a1))
    p.qed(each(b=[a0, a2]), policy["sums"](t=[t, t + 1]))


@POLICY_28.lemma
def least_pull() -> Stating:
    """(9b) and Lemma 2."""
    yield assume(_ROW)
    pull, g = pi(ANY, s, a) * A(ANY, s, a), gradient(ANY, s, a)
    yield "range", [0 < FLOOR, 0 < eta * FLOOR, eta * FLOOR <= 1]
    yield "up", forall([a, x], 0 <= x, x <= pull, g >= FLOOR * x)
    yield "down", forall([a, x], 0 <= x, pull <= -x, g <= -FLOOR * x)
    p = yield proof
    p.know(within_28["η"])
    p.have("range")
    boosted = [lemma2["(29a)"], lemma2["(29b)"](s=-s)]
    visits = p.have(d(ANY, s) >= c_m * gamma * (1 - gamma) ** 2, boosted)
    weight = p.have([d(ANY, s) / (1 - gamma) >= FLOOR, FLOOR > 0], visits)
    for label in "up", "down":
        p.have(label, weight, gradient(ANY, s, a))


@RUN_28.lemma
def slow_rate() -> Stating:
    yield "rate", [0 < RATE, RATE <= 1, D * RATE * (1 - gamma) == 1222]
    yield "D", D > 0
    p = yield proof
    p.know(within_28["η"])
    p.qed(D)


@RUN_28.lemma
def one_step() -> Stating:
    """A lead of L adds γwL/3 to φ(π₁) in one step."""
    yield assume(_ROW, t >= 0, 0 < L, L <= 1, Q(t, s, a1) >= top + L, V(t, s) >= top)
    yield assume({"rivals": forall(b, *RIVAL, Q(t, s, b) <= top)})
    yield _phi(_x(t + 1)) >= _phi(_x(t)) + RATE * L / 3
    p = yield proof
    key, rivals = p.have(is_key(s)), p["rivals"]
    fading = p.have(
        forall(b, *RIVAL, theta(t + 1, s, b) <= theta(t, s, b)),
        rivals,
        update(a=b),
        gradient_sign(a=b),
    )
    ahead = p.have(A(t, s, a1) >= (1 - _x(t)) * L, beside_rivals["below"], rivals(b=[a0, a2]))
    spread = L * _x(t) * (1 - _x(t))
    pulled = p.have([0 < spread, spread <= _x(t) * A(t, s, a1)], ahead)
    steep = p.have(gradient(t, s, a1) >= FLOOR * spread, pulled, least_pull["up"](a=a1, x=spread))
    gain = RATE * spread
    rising = p.have(theta(t + 1, s, a1) >= theta(t, s, a1) + gain, steep, update(a=a1))
    grown = p.use(odds_grow(y=gain), key, rising, fading)
    small = p.have([0 < RATE * L, RATE * L <= 1], slow_rate)
    p.use(steady_pace(x=_x(t), y=_x(t + 1), c=RATE * L), grown, small)


@lemma
def lead_cancels() -> Stating:
    """How many steps φ can take from x to y, at the pace kL/3."""
    yield assume(0 < x, x < 1, 0 < y, y < 1, 0 < k, 0 < L, 0 < epsilon)
    yield assume(x * L >= epsilon / 15, (1 - y) * L >= epsilon / 16)
    yield assume(_phi(y) >= _phi(x) + n * k * L / 3)
    yield n * k * epsilon <= 93
    p = yield proof
    start = p.have([1 / x <= 15 * L / epsilon, 1 / (1 - x) > 0])
    end = p.have([1 / (1 - y) <= 16 * L / epsilon, 1 / y > 0])
    p.qed(p.have(n * k * L / 3 <= 31 * L / epsilon, start, end))


@RUN_28.lemma
def soon_finished() -> Stating:
    """A state that is above its other actions comes within (1−γ)/4 of Q(a₁) in D steps."""
    yield assume(_ROW, u >= 0, top >= 0, top - low <= (1 - gamma) / 5)
    yield assume({"rivals": forall([t, b], t >= u, *RIVAL, between(low, Q(t, s, b), top))})
    yield assume(V(u, s) >= top + (1 - gamma) / 15, Q(u, s, a1) >= level + (1 - gamma) / 4)
    yield forall(t, t >= u, V(t, s) < level, t + 1 - u <= D)
    p = yield proof
    lead, rivals = Q(u, s, a1) - top, p["rivals"]
    p.have(is_key(s))
    start = p.have(
        _x(u) * lead >= (1 - gamma) / 15, beside_rivals["below"](t=u), rivals(t=u, b=[a0, a2])
    )
    size = p.have([lead >= (1 - gamma) / 15, lead <= 1], start, at_most_one["Q"](t=u, a=a1))
    pace = RATE * lead / 3
    with p.induction(forall(t, t >= u, _phi(_x(t)) >= _phi(_x(u)) + (t - u) * pace)) as linear:
        step = p.use(one_step(L=lead), size, rivals, monotone["V"], monotone["Q"](a=a1))
        p.qed(linear.hypothesis, step)
    with p.show(""):
        mixed = p.have(
            V(t, s) >= Q(u, s, a1) - (1 - _x(t)) * (Q(u, s, a1) - low),
            beside_rivals["above"],
            rivals(b=[a0, a2]),
            monotone["Q"](a=a1),
        )
        end = p.have((1 - _x(t)) * lead >= (1 - gamma) / 16, mixed, size)
        short = p.use(
            lead_cancels(x=_x(u), y=_x(t), n=t - u, k=RATE, L=lead, epsilon=1 - gamma),
            start,
            end,
            size,
            linear,
        )
        p.qed(short, slow_rate)
