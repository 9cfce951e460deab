"""What Lemmas 19 and 10 share: the rate of SGD for any steps c/√t and any accuracy up to b/√t.

A step is early if t ≤ b². Of an early step the proof uses only that it stays in the box.
"""

from verify.papers.reps.theory.batches import *
from verify.theories.probability import at_each_draw, past, summed, with_probability

from ..corollary5_sampled_weights import accurate
from ..duality import convex
from ..lemma03_dual_smoothness import lemma3_repaired
from ..lemma05_dual_bound import lemma5
from ..lemma09_biased_step import lemma9_on_a_box
from ..lemma13_bernstein import bounded_steps
from ..lemma18_plug_in_gradient import largest_norm, mean, moments
from ..theory import convexity
from ..theory.kl_facts import D
from .box import bounded_gradient, gap, in_the_box
from .eq36 import risk, risks
from .noise import (
    IN_THE_BOX,
    NEAR,
    SMALL,
    U,
    X,
    each_batch,
    kept,
    large_enough,
    noise,
    noisy,
    one_round,
)
from .run import (
    adapted,
    average,
    batch,
    last_of,
    moved,
    one_more,
    point,
    pool,
    round_at,
    rounds,
    stays,
    tau,
    weights_of,
)
from .sums import by_parts

n, accuracy = integer("n"), sequence("accuracy", r"\xi_{#1}")
ROOM = assume("(room)", c > 0, b > 0, 2 * eta * c <= 1, 20 * c <= D * beta * b)
_BIAS = assume("(bias)", forall(t, t > b**2, [accuracy(t) > 0, accuracy(t) <= b / sqrt(t)]))
_PRICE = c * (28 + 40 / beta) + 4 * D * b
"""A step costs this over √t, besides its noise and the fall in the distance."""


def in_each_step(*clauses: Any) -> Proposition:
    """At each step t ≤ T, and each point v of the box."""
    return forall([t, v], between(1, t, T), sup(v) <= D, *clauses)


POOL = assume("(pool)", in_each_step(between(1, batch(t, v), pool)))


def gaps_within(cost: Any, c: Any, bound: Any) -> Proposition:
    """But for a chance of ``cost``, the gap of the average keeps the bound at all times t."""
    event = at_all_times(T, gap(average(c, t, omega)) <= bound)
    return rounds(with_probability(T, 1 - cost, event))


def terms(c: Any, b: Any, root: Any) -> Formula:
    """√t times the bound, where ``root`` is √L."""
    return 2 * S * D**2 / c + c * (56 + 80 / beta) + D * (8 * b + R("70.4") * root / beta + 4)


def _fine(t: Any, h: Any, k: Any) -> Proposition:
    here = point(c, t, h)
    return implies(t > b**2, accurate(here, weights_of(t, here, k), accuracy(t)))


def _own(t: Any, h: Any, k: Any) -> Formula:
    here = point(c, t, h)
    return kept(c / sqrt(t), accuracy(t), here, weights_of(t, here, k), last_of(k))


def _Y(t: Any, h: Any, k: Any) -> Formula:
    return cases(t > b**2, _own(t, h, k), 0)


@noisy.lemma
def descent() -> Stating:
    yield from (CONFIDENT, assume(T >= 0), ROOM, _BIAS, POOL)
    yield assume("(35)", in_each_step(t > b**2, large_enough(t, accuracy(t))))
    yield gaps_within(2 * delta, c, terms(c, b, sqrt(L(t, delta))) / sqrt(t))
    p = yield proof
    here = point(c, t, h)

    def over_a_round(term: Any) -> Formula:
        return samples(probability.E(pool + 1, term(t, h, omega)))

    chance = over_a_round(lambda t, h, k: indicator(_fine(t, h, k)))
    with p.show(rounds(at_each_draw(T, chance >= 1 - risk(t)))) as batches:
        with p.show(implies(t > b**2, chance >= 1 - risk(t))) as late:
            given = p.use(_late), p.use(stays), p["(pool)"](v=here), p["(35)"](v=here)
            often = p.use(each_batch(n=t, v=here, xi=accuracy(t)), given)
            near = indicator(accurate(here, weights_of(t, here, omega), accuracy(t)))
            p.qed(often, p.termwise(chance == samples(probability.E(pool + 1, near))))
        with p.show(implies(t <= b**2, chance == 1)) as early:
            p.qed(p.termwise(chance == samples(probability.E(pool + 1, 1))))
        p.qed(late, early, p.have(risk(t) > 0))

    steps = [over_a_round(_Y) <= 0, forall(k, abs(_Y(t, h, k)) <= U)]
    with p.show(rounds(at_each_draw(T, steps))) as martingale:
        with p.show(implies(t > b**2, steps)) as late:
            values = {"n": t, "v": here, "xi": accuracy(t), "tau": c / sqrt(t)}
            found = p.use(one_round(**values), p.use(_late), p.use(stays))
            p.have(steps[0], found, p.termwise(over_a_round(_Y) == over_a_round(_own)))
            p.have(steps[1], found(h=k))
        with p.show(implies(t <= b**2, steps)) as early:
            p.qed(p.termwise(over_a_round(_Y) == 0), p.have(U > 0, A2))
        p.qed(late, early)

    accurate_all = p.use(rounds(probability.draw_by_draw(good=_fine, risk=risk)), batches)
    quiet = p.use(rounds(bounded_steps(Y=_Y, c=U)), martingale, p.have(U > 0, A2))
    with given_events(p, "", accurate_all, quiet, by=[risks]) as both:
        p.use(along_a_run(T=t), both.supposed(t=[t, n]))
    p.defined(levels)


@noisy.lemma
def _late() -> Stating:
    yield from (ROOM, _BIAS, assume(t > b**2))
    yield [accuracy(t) > 0, accuracy(t) <= 1, accuracy(t) <= b / sqrt(t), t >= 1]
    yield [c / sqrt(t) > 0, 20 * (c / sqrt(t)) <= D * beta, 2 * eta * (c / sqrt(t)) <= 1]
    p = yield proof
    root = p.have([t >= 1, sqrt(t) >= 1, sqrt(t) > b], p.have(t > 0, t > b**2), t > b**2, ROOM)
    p.qed(root, ROOM, _BIAS, p.have(D * beta > 0, A2))


@kl_dual.lemma
def curvature() -> Stating:
    a, b = convexity.a, convexity.b
    yield forall([a, b], between(0, remainder(b, a), 4 * eta / 2 * squared(b - a)))
    p = yield proof
    with p.show(p.statement.conclusions[""]):
        constant = p.have((1 + gamma) ** 2 * eta <= 4 * eta, mdp["γ"])
        smooth = p.use(lemma3_repaired["quadratic bound"](u=b, w=a))
        rough = p.have(remainder(b, a) <= 2 * eta * sup(b - a) ** 2, smooth, constant)
        p.qed(p.use(convex(u=b, w=a)), rough, facts.norms["ℓ2"](v=b - a))


def _distance(v: Any) -> Formula:
    return squared(v - v_star)


@noisy.lemma
def one_step() -> Stating:
    """Lemma 9 with accurate weights."""
    after = moved(tau, v, w, k)
    yield from (IN_THE_BOX, SMALL, NEAR, assume(tau > 0, 2 * eta * tau <= 1))
    fall = (_distance(v) - _distance(after)) / (2 * tau)
    yield gap(after) <= fall + tau * (28 + 40 / beta) + 4 * D * xi + X(tau, v, w, k)
    p = yield proof
    bias = mean(w) - gradient(v)
    lemma9 = lemma9_on_a_box(
        **{"f": J_D, "grad": gradient, "n": S, "L": 4 * eta, "radius": D, "tau": tau},
        **{"x": v, "x_next": after, "x_star": v_star, "noise": noise(w, k), "bias": bias},
    )
    boxed = [
        p.have(forall(s, is_state(s), abs(x(s)) <= D), bound, facts.sup_bounds(v=x))
        for x, bound in ((v, IN_THE_BOX), (v_star, p.use(lemma5)))
    ]
    descends = p.use(lemma9, boxed, p.use(curvature), after, name="Lemma 9")
    biased = p.have(l1(bias) <= 2 * xi, p.use(moments["bias"], NEAR), mdp["γ"])
    slope = p.use(bounded_gradient)
    squares = [p.use(largest_norm(u=x, bound=2), slope, biased) for x in (gradient(v), bias)]
    paid = p.have(tau * (2 * squared(gradient(v)) + 5 * squared(bias)) <= 28 * tau, squares)
    far = p.use(in_the_box["ℓ∞"]), facts.norms["signs"](v=bias)
    pull = p.have(l1(bias) * sup(v - v_star) <= 4 * D * xi, biased, far)
    p.qed(descends, paid, pull, X(tau, v, w, k))


def _at(t: Any) -> Any:
    return point(c, t, omega)


def _drawn(t: Any) -> tuple[Any, ...]:
    return t, rounds(past(t - 1, omega)), round_at(t, omega)


def _each_step(p: Derivation, bound: Formula) -> None:
    """The gap after step t, whether it is late or early."""
    _, before, drawn = _drawn(t)
    here, root = point(c, t, before), p.have(sqrt(t) >= 1)
    with p.show(implies(t > b**2, gap(_at(t + 1)) <= bound)) as late:
        weights, sizes, same = (
            weights_of(t, here, drawn),
            p.use(_late, ROOM, _BIAS),
            p.use(adapted(h=omega)),
        )
        values = {"tau": c / sqrt(t), "v": here, "w": weights, "k": last_of(drawn)}
        near = p.have(accurate(here, weights, accuracy(t)), p["(batches)"](n=t))
        step = p.use(one_step(xi=accuracy(t), **values), sizes, near, p.use(stays(h=before)))
        after = p.have(_at(t + 1) == moved(*values.values()), one_more(h=omega), same)
        ends = [(here, _at(t)), (moved(*values.values()), _at(t + 1))]
        equal = [
            p.have([gap(x) == gap(y), _distance(x) == _distance(y)], same, after) for x, y in ends
        ]
        pull = p.have(4 * D * accuracy(t) <= 4 * D * b / sqrt(t), sizes)
        p.qed(step, equal, pull, p.have(_Y(*_drawn(t)) == X(*values.values()), near))
    with p.show(implies(t <= b**2, gap(_at(t + 1)) <= bound)) as early:
        signs = p.have([b / sqrt(t) >= 1, c * (28 + 40 / beta) / sqrt(t) >= 0], root, ROOM, A2)
        inside = p.use(in_the_box["gap"](v=_at(t + 1)), stays(t=t + 1, h=omega))
        p.qed(p.have(4 * D <= _PRICE / sqrt(t), signs), inside)
    p.qed(late, early)


@noisy.lemma
def jensen() -> Stating:
    yield assume(T >= 1)
    yield T * gap(average(c, T, omega)) <= total(t, 1, T, gap(_at(t)))
    p = yield proof
    w = average(c, T, omega)

    def tangent(t: Any, s: Any) -> Any:
        return gradient(w)(s) * (_at(t)(s) - w(s))

    with p.each_term(over_states(total(t, 1, T, tangent(t, s))) == 0, s) as level:
        whole = p.have(total(t, 1, T, _at(t)(s)) == T * w(s), w)
        parts = gradient(w)(s) * total(t, 1, T, _at(t)(s)) - gradient(w)(s) * w(s) * T
        p.qed(p.termwise(total(t, 1, T, tangent(t, s)) == parts), whole)
    tangents = total(t, 1, T, inner(gradient(w), _at(t) - w))
    with p.each_term(gap(w) * T + tangents <= total(t, 1, T, gap(_at(t))), t) as above:
        p.use(convex(u=_at(t), w=w))
    p.qed(above, level, exchange(h=tangent, low=1, high=T, low_2=0, high_2=S - 1))


@noisy.lemma
def along_a_run() -> Stating:
    root = sqrt(L(T, delta))
    yield from (CONFIDENT, ROOM, _BIAS, assume(T >= 1))
    yield assume("(batches)", forall(n, between(1, n, T), _fine(*_drawn(n))))
    yield assume("(noise)", rounds(summed(T, _Y)) <= R("2.2") * U * root * sqrt(T))
    yield gap(average(c, T, omega)) <= terms(c, b, root) / sqrt(T)
    p = yield proof
    inside = [between(0, _distance(_at(t)), 4 * S * D**2), between(0, gap(_at(t)), 4 * D)]
    with p.show(forall(t, t >= 1, inside)) as boxed:
        p.use(in_the_box(v=_at(t)), stays(h=omega))
    values = {"a": 1 / (2 * c), "K": _PRICE, "W": 4 * S * D**2, "early": b**2}
    path = {"e": lambda t: gap(_at(t + 1)), "d": lambda t: _distance(_at(t))}
    fall = 1 / (2 * c) * sqrt(t) * (_distance(_at(t)) - _distance(_at(t + 1)))
    bound = cases(t > b**2, fall, 0) + _PRICE / sqrt(t) + _Y(*_drawn(t))
    with p.show(at_all_times(T, gap(_at(t + 1)) <= bound)) as each:
        _each_step(p, bound)
    signs = p.have([1 / (2 * c) >= 0, _PRICE >= 0], ROOM, A2)
    later = p.use(by_parts(Y=lambda t: _Y(*_drawn(t)), **values, **path), boxed, each, signs)
    after = gap(_at(t + 1))
    before, rises = total(t, 1, T, gap(_at(t))), total(t, 1, T, after - gap(_at(t)))
    shift = p.termwise(before == total(t, 1, T, after) - rises)
    ends = telescoping(f=lambda t: gap(_at(t)), low=1, high=T), boxed(t=[1, T + 1])
    shifted = p.have(before <= total(t, 1, T, after) + 4 * D, shift, ends)
    answer, noise = gap(average(c, T, omega)), R("2.2") * U * root
    slope = 1 / (2 * c) * (4 * S * D**2) + 2 * _PRICE
    parts = {"x": total(t, 1, T, after), "y": rounds(summed(T, _Y)), "b": slope, "c": noise}
    whole = _divided(a=answer, m=4 * D, W=terms(c, b, root), **parts)
    p.have(T * answer <= parts["x"] + 4 * D, shifted, p.use(jensen))
    p.have(parts["x"] <= slope * sqrt(T) + parts["y"], later)
    p.have(terms(c, b, root) == slope + noise + 4 * D)
    p.use(whole)
    p.defined(levels)


@lemma
def _divided() -> Stating:
    x, y = real("x"), real("y")
    yield assume(T >= 1, m >= 0, W == b + c + m, T * a <= x + m)
    yield assume(x <= b * sqrt(T) + y, y <= c * sqrt(T))
    yield a <= W / sqrt(T)
    p = yield proof
    p.qed(p.hypotheses, p.have(sqrt(T) >= 1))
