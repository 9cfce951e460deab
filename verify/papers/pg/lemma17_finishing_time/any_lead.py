"""A state that is worth more than its other actions soon settles on a₁.

Let a₁ lead the other actions by L. Then φ = 1/(1 − π₁) − 1/π₁ grows at a pace proportional to L,
and the distance that it has to go is proportional to L too. So the time does not depend on the
lead, and no margin is needed.
"""

from verify.papers.pg.theory import *

from ..lemma02_visitation_lower import lemma2
from ..lemma14_two_action_step import odds_step

x, y, c, L, best = map(real, ("x", "y", "c", "L", "best"))
low, top, F = real("low", r"\underline{q}"), real("top", r"\overline{q}"), integer("F")
FLOOR = c_m * gamma * (1 - gamma)
"""The least that d/(1−γ) can be at a primary or an adjoint state, by Lemma 2."""
RATE = eta * FLOOR
_ROW = any_of(is_primary(s), between(-H, s, -1))
RIVAL = [is_action(s, b), b != a1]
x1, next_x1 = pi(t, s, a1), pi(t + 1, s, a1)


def _phi(x: Formula) -> Formula:
    return 1 / (1 - x) - 1 / x


@lemma
def steady_pace() -> Stating:
    """If the odds of x grow by the factor 1 + cx(1 − x), then φ(x) grows by c/3."""
    yield assume(0 < x, x < 1, 0 < y, y < 1, 0 < c, c <= 1)
    yield assume("odds", (1 - y) * x * (1 + c * x * (1 - x)) <= (1 - x) * y)
    yield _phi(y) >= _phi(x) + c / 3
    p = yield proof
    rest = p.have(1 / (1 - y) - 1 / (1 - x) >= c * x**2, p["odds"])
    own = p.have(1 / x - 1 / y >= R(4, 5) * c * (1 - x) ** 2, p["odds"])
    p.qed(rest, own, p.have(c * x**2 + R(4, 5) * c * (1 - x) ** 2 >= c / 3))


@POLICY.lemma
def beside_rivals() -> Stating:
    """A value, where a₁ is set against a bound on the other actions."""
    others = [Q(t, s, a0), cases(s >= 3, Q(t, s, a2), Q(t, s, a0))]
    rest = V(t, s) - x1 * Q(t, s, a1)
    yield assume(is_key(s))
    yield "below", implies([each <= top for each in others], rest <= (1 - x1) * top)
    yield "above", implies([each >= low for each in others], rest >= (1 - x1) * low)
    p = yield proof
    p.qed(value, policy["sums"], policy["signs"](a=ACTIONS))


@POLICY_28.lemma
def slow_rate() -> Stating:
    """One step is short, the leak is small, and D is many steps."""
    yield "w", [0 < w, w <= (1 - gamma) / 3125, w <= R(1, 78125), 0 < p_, p_ <= R(1, 50400)]
    yield "rate", [0 < FLOOR, 0 < RATE, RATE <= 1]
    yield "D", D > 0
    yield "steps", D * RATE * (1 - gamma) == 1222
    p = yield proof
    p.qed(w, D, p["0 < η < (1−γ)²/5"])


@POLICY_28.lemma
def least_pull() -> Stating:
    """By (9b) and Lemma 2, a gradient is no smaller in size than c_m γ(1 − γ) times πA."""
    pull, g = pi(ANY, s, a) * A(ANY, s, a), gradient(ANY, s, a)
    yield assume(_ROW, x >= 0)
    yield [implies(x <= pull, g >= FLOOR * x), implies(pull <= -x, g <= -FLOOR * x)]
    p = yield proof
    p.qed(lemma2["(29a)"], lemma2["(29b)"](s=-s), g)


@RUN_28.lemma
def one_step() -> Stating:
    """A lead of L adds γwL/3 to φ(π₁) in one step."""
    yield assume(_ROW, t >= 0, 0 < L, Q(t, s, a1) >= top + L, V(t, s) >= top, 0 < c, c <= 1)
    yield assume({"c": c == RATE * L, "rivals": forall(b, *RIVAL, Q(t, s, b) <= top)})
    yield _phi(next_x1) >= _phi(x1) + c / 3
    p = yield proof
    spread, growth, g = L * x1 * (1 - x1), 1 + c * x1 * (1 - x1), gradient(t, s, a1)
    ahead = p.have(A(t, s, a1) >= (1 - x1) * L, beside_rivals["below"], p["rivals"](b=[a0, a2]))
    pull = p.use(least_pull(a=a1, x=spread)), p.have(spread <= x1 * A(t, s, a1), ahead)
    steep = p.have(1 + eta * g >= growth, pull, p["c"])
    with p.show(forall(b, *RIVAL, pi(t + 1, s, b) * x1 * growth <= pi(t, s, b) * next_x1)) as each:
        move = eta * (g - gradient(t, s, b))
        apart = p.have(move >= eta * g, p["rivals"], gradient_sign(a=b))
        p.qed(p.have(exp(move) >= growth, steep, apart, exp_sign(x=move)), odds_step["π"](a=a1))
    p.use(steady_pace(x=x1, y=next_x1), each(b=[a0, a2]), policy["sums"](t=[t, t + 1]))


@RUN_28.lemma
def soon_finished() -> Stating:
    """A state that is above its other actions comes within (1−γ)/4 of Q(a₁) in D steps."""
    yield assume(_ROW, u >= 0, top >= 0, top - low <= (1 - gamma) / 5)
    yield assume({"rivals": forall([t, b], t >= u, *RIVAL, between(low, Q(t, s, b), top))})
    yield assume({"not yet": forall(t, u <= t, t < F, V(t, s) < best - R(1, 4))})
    yield assume(V(u, s) >= top + (1 - gamma) / 15, Q(u, s, a1) >= best - gamma / 4)
    yield F - u <= D
    p = yield proof
    lead, first, rivals = Q(u, s, a1) - top, pi(u, s, a1), p["rivals"](b=[a0, a2])
    start = p.have(first * lead >= (1 - gamma) / 15, beside_rivals["below"](t=u), rivals(t=u))
    size = p.have(between((1 - gamma) / 15, lead, 1), start, at_most_one["Q"](t=u, a=a1))
    pace = RATE * lead / 3
    short = p.have([0 < RATE * lead, RATE * lead <= 1], size, slow_rate["rate"])
    with p.induction(forall(t, t >= u, _phi(x1) >= _phi(first) + (t - u) * pace)) as linear:
        step = p.use(one_step(L=lead, c=RATE * lead), short, size, p["rivals"], monotone(a=a1))
        p.qed(linear.hypothesis, step)
    with p.show(forall(t, u <= t, t < F, t + 1 - u <= D)) as short:
        worth = beside_rivals["above"], rivals, monotone["Q"](a=a1), p["not yet"]
        end = p.have((1 - x1) * lead >= (1 - gamma) / 16, worth, size)
        begun = p.have(_phi(first) >= -15 * lead / (1 - gamma), start)
        ended = p.have(_phi(x1) <= 16 * lead / (1 - gamma), end)
        steps = p.have((t - u) * pace <= 31 * lead / (1 - gamma), begun, ended, linear)
        p.qed(steps, size, slow_rate["steps"], slow_rate["rate"])
    p.qed(short(t=F - 1), slow_rate["D"])
