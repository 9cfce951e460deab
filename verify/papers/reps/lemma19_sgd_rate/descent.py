"""What Lemmas 19 and 10 share: the rate of SGD for any steps c/√t and any accuracy up to b/√t.

Of an early step the proof uses only that it stays in the box.
"""

from verify.logic import any_of
from verify.papers.reps.theory.batches import *
from verify.theories import mdp as theory
from verify.theories.convex import box, box_projection
from verify.theories.probability import at_each_draw, past, summed, with_probability

from ..corollary5_sampled_weights import accurate
from ..kl_candidate import convex
from ..lemma03_dual_smoothness import lemma3_repaired
from ..lemma05_dual_bound import lemma5
from ..lemma09_biased_step import lemma9
from ..lemma13_bernstein import bounded_steps
from ..lemma18_plug_in_gradient import largest_norm, moments
from ..theory.kl_facts import D
from ..theory.objectives import dual_function
from . import noise, run
from .box import IN_THE_BOX, bounded_gradient, gap, in_the_box
from .many_states import largest
from .noise import BIAS, NEAR, ROOM, U, accuracy, is_fine, kept, large_enough, scheduled
from .run import X, batch, last_of, n, point, pool, rounds, running, tau, weights_of
from .sums import absorbed_repaired, by_parts, risk, risks

_PRICE = c * (28 + 40 / beta) + 4 * D * b
"""A step costs this over √t, besides its noise and the fall in the distance."""


def in_each_step(*clauses: Any) -> Proposition:
    """At each step t ≤ T, and each point v of the box."""
    return forall([t, v], between(1, t, T), sup(v) <= D, *clauses)


POOL = assume("(pool)", in_each_step(between(1, batch(t, v), pool)))


def gaps_within(cost: Any, c: Any, bound: Any) -> Proposition:
    """But for a chance of ``cost``, the gap of the average keeps the bound at all times t."""
    event = at_all_times(T, gap(run.average(c, t, omega)) <= bound)
    return rounds(with_probability(T, 1 - cost, event))


def terms(c: Any, b: Any, root: Any) -> Formula:
    """√t times the bound, where ``root`` is √L."""
    return 2 * S * D**2 / c + c * (56 + 80 / beta) + D * (8 * b + R("70.4") * root / beta + 4)


def _fine(t: Any, h: Any, k: Any) -> Proposition:
    return is_fine(t, point(c, t, h), weights_of(t, point(c, t, h), k))


def _Y(t: Any, h: Any, k: Any) -> Formula:
    return kept(t, point(c, t, h), weights_of(t, point(c, t, h), k), last_of(k))


def covers(b: Any, most: Any) -> Proposition:
    """At all times ``most`` is at least the maximum in the bound of Lemma 19, and at least b/2."""
    return forall(t, t >= 1, [largest(S, eta, D, beta, L(t, delta)) <= most, b <= 2 * most])


factor, most = real("factor", r"\kappa"), sequence("most", "m_{#1}")
_STEPS = (1 / (2 * eta), 1), (D / (2 * b), S)
"""The long step and the printed one, each with the factor that it puts on the bound."""
_SIZES = assume("(sizes)", eta * D >= 1, b >= eta * D, beta * b >= 17)
_STEP = assume("(step)", any_of(*([c == step, factor == cost] for step, cost in _STEPS)))


@running.lemma
def descent() -> Stating:
    """If the later batches meet (35), the gap of the average is likely to fall as 1/√t."""
    yield from (CONFIDENT, _SIZES, _STEP, assume(T >= 0, BIAS, covers(b, most(t))), POOL)
    yield assume("(35)", in_each_step(t > b**2, large_enough(t, accuracy(t))))
    yield gaps_within(2 * delta, c, factor * 36 * D / sqrt(t) * most(t))
    p = yield proof
    room = p.have(ROOM.parts["(room)"], _SIZES, _STEP, BIAS, A2)
    here, chance = point(c, t, h), samples(probability.Pr(pool + 1, _fine(t, h, omega)))
    with p.show(rounds(at_each_draw(T, chance >= 1 - risk(t)))) as batches:
        p.use(
            noise.each_batch(n=t, v=here),
            p.use(run.stays),
            p["(pool)"](v=here),
            p["(35)"](v=here),
            room,
        )
    steps = samples(probability.E(pool + 1, _Y(t, h, omega))) <= 0, forall(k, abs(_Y(t, h, k)) <= U)
    with p.show(rounds(at_each_draw(T, *steps))) as martingale:
        p.qed(p.use(noise.one_round(n=t, v=here), p.use(run.stays), room))
    accurate_all = p.use(rounds(probability.draw_by_draw(good=_fine, risk=risk)), batches)
    quiet = p.use(rounds(bounded_steps(Y=_Y, c=U)), martingale, p.have(U > 0, A2))
    with given_events(p, "", accurate_all, quiet, by=[risks]) as both:
        given = _SIZES, _STEP, covers(b, most(t)), levels
        small = p.use(_within(a=sqrt(L(t, delta)), m=most(t)), given)
        p.use(along_a_run(T=t, W=factor * 36 * D * most(t)), small, both.supposed(t=[t, n]))


@running.lemma
def _within() -> Stating:
    """With a for √L, the terms are within the bound, for any m from its maximum on."""
    yield from (_SIZES, _STEP, assume(a >= 1, b <= 2 * m))
    yield assume("(m)", (S + 1) * eta * D <= m, (18 + 16 * a) / beta <= m)
    yield terms(c, b, a) <= factor * 36 * D * m
    p = yield proof
    signs = p.have([beta > 0, beta <= 1, D >= 1, b >= 1, S >= 1], _SIZES, A2)
    parts = p.have([34 / beta <= m, a / beta <= m / 16, m >= 34], p["(m)"], signs)
    rest = p.use(absorbed_repaired(y=a / beta, C=b, x=1 / beta), parts, signs, b <= 2 * m)
    short, sizes = p.have(2 * c <= D, _STEP, _SIZES, signs), [signs, parts, b <= 2 * m]
    paid = p.have(c * (56 + 80 / beta) <= D * (28 + 40 / beta), short, signs)
    first = p.have(2 * S * D**2 / c <= D * (factor * 36 - 25) * m, _STEP, p["(m)"], sizes)
    p.qed(first, paid, rest, signs)
    p.defined(_STEP, signs)


@kl_dual.lemma
def curvature() -> Stating:
    """The dual is convex, and 4η-smooth in ℓ2."""
    a, b = vector("a"), vector("b")
    yield forall([a, b], between(0, remainder(b, a), 4 * eta / 2 * squared(b - a)))
    p = yield proof
    with p.show(""):
        smooth = lemma3_repaired["quadratic bound"](u=b, w=a), p.have((1 + gamma) ** 2 <= 4)
        rough = p.have(remainder(b, a) <= 2 * eta * sup(b - a) ** 2, smooth)
        p.qed(p.use(convex(u=b, w=a)), rough, facts.norms["ℓ∞ and ℓ2"](x=b - a))


def _distance(v: Any) -> Formula:
    return squared(v - v_star)


@running.lemma
def one_step() -> Stating:
    """Lemma 9 with accurate weights."""
    after, bias = run.moved(tau, v, w, k), mean(w) - gradient(v)
    yield from (IN_THE_BOX, NEAR, assume(tau > 0, 2 * eta * tau <= 1))
    fall = (_distance(v) - _distance(after)) / (2 * tau)
    yield gap(after) <= fall + tau * (28 + 40 / beta) + 4 * D * xi + X(tau, v, w, k)
    p = yield proof
    case = lemma9(n=S, f=dual_function, C=box(D, theory.STATES), L=4 * eta)
    case = case(
        x=v,
        x_next=after,
        x_star=v_star,
        noise=estimate(w, pair_of(k), next_of(k)) - mean(w),
        bias=bias,
    )
    boxed = IN_THE_BOX, p.use(lemma5), sup(v), sup(v_star), box_projection(n=S, r=D)
    descends = p.use(case, boxed, p.use(curvature), after, name="Lemma 9")
    biased = p.have(l1(bias) <= 2 * xi, p.use(moments["bias"], NEAR), mdp["γ"], NEAR)
    small = p.use(bounded_gradient), biased, NEAR
    squares = [p.use(largest_norm(u=x, bound=2), small) for x in (gradient(v), bias)]
    paid = p.have(tau * (2 * squared(gradient(v)) + 5 * squared(bias)) <= 28 * tau, squares)
    pull = p.have(l1(bias) * sup(v - v_star) <= 4 * D * xi, biased, p.use(in_the_box["ℓ∞"]))
    p.qed(descends, paid, pull, X(tau, v, w, k))


def _at(t: Any) -> Any:
    return point(c, t, omega)


def _drawn(t: Any) -> tuple[Any, ...]:
    return t, rounds(past(t - 1, omega)), run.round_at(t, omega)


_FALL = 1 / (2 * c) * sqrt(t) * (_distance(_at(t)) - _distance(_at(t + 1)))
_BOUND = gap(_at(t + 1)) <= cases(t > b**2, _FALL, 0) + _PRICE / sqrt(t) + _Y(*_drawn(t))


@scheduled.lemma
def each_step() -> Stating:
    """The gap after step t of a run, whether that is late or early."""
    yield from (assume(t >= 1), assume("(batch)", _fine(*_drawn(t))))
    yield _BOUND
    p = yield proof
    _, before, drawn = _drawn(t)
    here, root = point(c, t, before), p.have(sqrt(t) >= 1)
    with p.show(implies(t > b**2, _BOUND)) as late:
        weights, sizes = weights_of(t, here, drawn), [p.use(noise.late_step(n=t), ROOM), ROOM]
        values, same = (c / sqrt(t), here, weights, last_of(drawn)), p.use(run.adapted(h=omega))
        near = p.have(accurate(here, weights, accuracy(t)), p["(batch)"])
        case = one_step(tau=c / sqrt(t), v=here, w=weights, k=last_of(drawn), xi=accuracy(t))
        step = p.use(case, sizes, near, p.use(run.stays(h=before)))
        after = p.have(_at(t + 1) == run.moved(*values), run.one_more(h=omega), same)
        ends = (here, _at(t)), (run.moved(*values), _at(t + 1))
        equal = [p.have(f(x) == f(y), same, after) for x, y in ends for f in (gap, _distance)]
        pull = p.have(4 * D * accuracy(t) <= 4 * D * b / sqrt(t), ROOM)
        p.qed(step, equal, pull, p.have(_Y(*_drawn(t)) == X(*values), near))
    with p.show(implies(t <= b**2, _BOUND)) as early:
        signs = p.have([b / sqrt(t) >= 1, c * (28 + 40 / beta) / sqrt(t) >= 0], root, ROOM, A2)
        inside = p.use(in_the_box["gap"](v=_at(t + 1)), run.stays(t=t + 1, h=omega))
        p.qed(p.have(4 * D <= _PRICE / sqrt(t), signs), inside)
    p.qed(late, early)
    p.defined(ROOM)


@running.lemma
def jensen() -> Stating:
    """The gap of the average is at most the average of the gaps."""
    w = run.average(c, T, omega)
    yield assume(T >= 1)
    yield T * gap(w) <= total(t, 1, T, gap(_at(t)))
    p = yield proof
    slopes, here = total(t, 1, T, inner(gradient(w), _at(t))), inner(gradient(w), w)
    tangents = total(t, 1, T, gap(_at(t))) - slopes >= total(t, 1, T, gap(w) - here)
    above = p.termwise(tangents, convex(u=_at(t), w=w), over=t)
    mean = over_states(gradient(w)(s) * total(t, 1, T, _at(t)(s)))
    p.qed(above, p.termwise(T * here == mean, w, over=s), p.have(mean == slopes))


@scheduled.lemma
def along_a_run() -> Stating:
    """The rate on a run whose later batches are accurate, and whose noise cancels."""
    root, drift = sqrt(L(T, delta)), rounds(summed(T, _Y))
    yield assume(T >= 1, terms(c, b, root) <= W)
    yield assume("(batches)", forall(n, between(1, n, T), _fine(*_drawn(n))))
    yield assume("(noise)", drift <= R("2.2") * U * root * sqrt(T))
    yield gap(run.average(c, T, omega)) <= W / sqrt(T)
    p = yield proof
    inside = [between(0, _distance(_at(t)), 4 * S * D**2), between(0, gap(_at(t)), 4 * D)]
    with p.show(forall(t, t >= 1, inside)) as boxed:
        p.use(in_the_box(v=_at(t)), run.stays(h=omega))
    case = by_parts(e=lambda t: gap(_at(t + 1)), d=lambda t: _distance(_at(t)))
    case = case(a=1 / (2 * c), price=_PRICE, W=4 * S * D**2, early=b**2, X=lambda t: _Y(*_drawn(t)))
    signs = p.have([1 / (2 * c) >= 0, _PRICE >= 0], ROOM, A2)
    with p.show(at_all_times(T, _BOUND)) as each:
        p.use(each_step, p["(batches)"](n=t))
    later = p.use(case, boxed, each, signs)
    before, after = (total(t, 1, T, gap(_at(x))) for x in (t, t + 1))
    ends = telescoping(f=lambda t: gap(_at(t)), low=1, high=T), boxed(t=[1, T + 1])
    p.calc(
        T * gap(run.average(c, T, omega)),
        (prev <= before, p.use(jensen)),
        (prev <= after + 4 * D, ends),
        (prev <= (2 * S * D**2 / c + 2 * _PRICE) * sqrt(T) + drift + 4 * D, later, ROOM),
        (prev <= terms(c, b, root) * sqrt(T), p["(noise)"], p.have(D <= D * sqrt(T))),
        (prev <= W * sqrt(T), terms(c, b, root) <= W),
    )
    p.defined(levels, ROOM)
