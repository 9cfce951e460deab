"""What Lemmas 19 and 10 share: the rate of SGD for any steps c/√t and any accuracy up to b/√t.

A step is early if t ≤ b². Nothing is asked of its batch, and the proof uses only that it stays in
the box.
"""

from functools import partial

from verify.logic import any_of
from verify.papers.reps.theory.batches import *
from verify.theories import mdp as theory
from verify.theories.convex import box, box_projection
from verify.theories.probability import at_each_draw, draw, past, summed, with_probability

from ..corollary5_sampled_weights import accurate, enough, one_batch, true_weights
from ..kl_candidate import convex
from ..lemma03_dual_smoothness import lemma3_repaired
from ..lemma05_dual_bound import lemma5
from ..lemma09_biased_step import lemma9
from ..lemma13_bernstein import bounded_steps
from ..lemma18_plug_in_gradient import largest_norm, moments, uncorrelated
from ..theory.kl_facts import D
from ..theory.objectives import dual_function
from . import run
from .many_states import largest
from .run import IN_THE_BOX, batch, gap, last_of, n, point, pool, rounds, running, tau, weights_of
from .sums import RISE, RISES, absorbed_repaired, harmonic, telescope_repaired

_RISK, _ODDS = delta / (2 * t**2), R("83.2") * S * actions * t**2 / delta
U = 32 * D / beta
"""A bound on each term of the martingale."""
_PRICE = c * (28 + 40 / beta) + 4 * D * b
"""A step costs this over √t, besides its noise and the fall in the distance."""
accuracy, most = sequence("accuracy", r"\xi_{#1}"), sequence("most", "m_{#1}")
factor = real("factor", r"\kappa")


def _short(tau: Any, xi: Any) -> list[Proposition]:
    """What a late step has: a short length τ, and an accuracy ξ of at most 1."""
    return [tau > 0, 20 * tau <= D * beta, 2 * eta * tau <= 1, xi > 0, xi <= 1]


_STEPS = [c == 1 / (2 * eta), factor == 1], [c == D / (2 * b), factor == S]
"""The long step and the printed one, each with the factor that it puts on the bound."""
_SIZES = assume("(sizes)", eta * D >= 1, b >= eta * D, beta * b >= 17)
_STEP = assume("(step)", any_of(*_STEPS))
_ROOM = assume("(room)", c > 0, b > 0)
_LATE = assume("(late)", forall(t, t >= 1, t > b**2, _short(c / sqrt(t), b / sqrt(t))))
scheduled = running.narrowed(CONFIDENT, _ROOM, _LATE)


def in_each_step(*clauses: Any) -> Proposition:
    """At each step t ≤ T, and each point v of the box."""
    return forall([t, v], between(1, t, T), sup(v) <= D, *clauses)


def large_enough(xi: Any) -> Proposition:
    """Condition (35), at step t."""
    return enough(_ODDS, 280, batch(t, v), xi)


def covers(b: Any, most: Any) -> Proposition:
    """At all times ``most`` is at least the maximum in the bound of Lemma 19, and at least b/2."""
    return forall(t, t >= 1, [largest(S, eta, D, beta, L(t, delta)) <= most, b <= 2 * most])


def gaps_within(cost: Any, c: Any, bound: Any) -> Proposition:
    """But for a chance of ``cost``, the gap of the average keeps the bound at all times t."""
    event = at_all_times(T, gap(run.average(c, t, omega)) <= bound)
    return rounds(with_probability(T, 1 - cost, event))


POOL = assume("(pool)", in_each_step(between(1, batch(t, v), pool)))
_ASKED = [accuracy(t) > 0, accuracy(t) <= b / sqrt(t), large_enough(accuracy(t))]
_EQ35 = assume("(35)", in_each_step(t > b**2, _ASKED))


@running.lemma
def descent() -> Stating:
    """If the later batches meet (35), the gap of the average is likely to fall as 1/√t."""
    yield from (CONFIDENT, _SIZES, _STEP, assume(T >= 0, covers(b, most(t))), POOL, _EQ35)
    yield gaps_within(2 * delta, c, factor * 36 * D / sqrt(t) * most(t))
    p = yield proof
    short = p.have([c > 0, b > 0, 2 * eta * c <= 1, 20 * c <= D * beta * b], _SIZES, _STEP, A2)
    with p.show(_LATE.parts["(late)"]) as late:
        p.qed(p.have([sqrt(t) >= 1, sqrt(t) > b], short), short, p.have(D * beta > 0, A2))
    chance = samples(probability.Pr(pool + 1, _fine(t, h, omega))) >= 1 - _RISK
    steps = samples(probability.E(pool + 1, _Y(t, h, omega))) <= 0, forall(k, abs(_Y(t, h, k)) <= U)
    with p.show(rounds(at_each_draw(T, chance, *steps))) as each:
        p.qed(p.use(one_round(v=point(c, t, h)), run.stays["box"], POOL, _EQ35, short, late))
    accurate_all = p.use(rounds(probability.draw_by_draw(good=_fine, risk=entries(t, _RISK))), each)
    quiet = p.use(rounds(bounded_steps(Y=_Y, c=U)), each, p.have(U > 0, A2))
    shares = p.termwise(total(t, 1, T, _RISK) <= total(t, 1, T, -delta / (t + 1) - -delta / t))
    risks = shares, telescoping(f=lambda t: -delta / t, low=1, high=T), p.have(delta / (T + 1) > 0)
    with given_events(p, "", accurate_all, quiet, by=risks) as both:
        small = p.use(_within(a=sqrt(L(t, delta)), m=most(t)), _SIZES, _STEP, covers(b, most(t)))
        p.use(along_a_run(T=t, W=factor * 36 * D * most(t)), small, short, both.supposed(t=[t, n]))


def _terms(root: Any) -> Formula:
    """√t times the bound, where ``root`` is √L."""
    return 2 * S * D**2 / c + c * (56 + 80 / beta) + D * (8 * b + R("70.4") * root / beta + 4)


@running.lemma
def _within() -> Stating:
    """With a for √L, the terms are within the bound, for any m from its maximum on."""
    yield from (_SIZES, _STEP, assume(a >= 1, b <= 2 * m))
    yield assume("(m)", (S + 1) * eta * D <= m, (18 + 16 * a) / beta <= m)
    yield _terms(a) <= factor * 36 * D * m
    p = yield proof
    signs = p.have([beta > 0, beta <= 1, D >= 1, b >= 1, S >= 1], _SIZES, A2)
    parts = p.have([34 / beta <= m, a / beta <= m / 16, m >= 34], p["(m)"], signs)
    rest = p.use(absorbed_repaired(y=a / beta, C=b, x=1 / beta), parts, signs, b <= 2 * m)
    short, sizes = p.have(2 * c <= D, _STEP, _SIZES, signs), [signs, parts, b <= 2 * m]
    paid = p.have(c * (56 + 80 / beta) <= D * (28 + 40 / beta), short, signs)
    first = p.have(2 * S * D**2 / c <= D * (factor * 36 - 25) * m, _STEP, p["(m)"], sizes)
    p.qed(first, paid, rest, signs)
    p.defined(_STEP, signs)


def _noise(tau: Any, v: Any, w: Any, j: Any, s2: Any) -> Formula:
    error = estimate(w, j, s2) - mean(w)
    return 5 * tau * (squared(error) - 8 / beta) - inner(error, v - v_star)


@define("X(#1, #2, #3, #4)", tau, v, w, k, opaque=True)
def X(tau: Any, v: Any, w: Any, k: Any) -> Any:
    """The terms of Lemma 9 that hold the noise, less a bound on their mean."""
    return _noise(tau, v, w, pair_of(k), next_of(k))


@define(r"\|#1 - v_\star\|_2^2", v, opaque=True)
def _distance(v: Any) -> Any:
    return squared(v - v_star)


_GOOD = assume("(good)", *_short(tau, xi), accurate(v, w, xi))
good_step = running.narrowed(IN_THE_BOX, _GOOD)


@good_step.lemma
def one_step() -> Stating:
    """Lemma 9 for a short step with accurate weights."""
    after, bias = run.moved(tau, v, w, k), mean(w) - gradient(v)
    fall = (_distance(v) - _distance(after)) / (2 * tau)
    yield gap(after) <= fall + tau * (28 + 40 / beta) + 4 * D * xi + X(tau, v, w, k)
    p = yield proof
    a, b, noise = vector("a"), vector("b"), estimate(w, pair_of(k), next_of(k)) - mean(w)
    curved, smooth = remainder(b, a), lemma3_repaired["quadratic bound"](u=b, w=a)
    with p.show(forall([a, b], between(0, curved, 4 * eta / 2 * squared(b - a)))) as shape:
        p.qed(p.use(convex(u=b, w=a)), smooth, facts.norms["ℓ∞ and ℓ2"](x=b - a))
    case = lemma9(n=S, f=dual_function, C=box(D, theory.STATES), L=4 * eta, noise=noise, bias=bias)
    boxed = IN_THE_BOX, p.use(lemma5), sup(v), sup(v_star), box_projection(n=S, r=D)
    descends = p.use(case(x=v, x_next=after, x_star=v_star), boxed, shape, after, name="Lemma 9")
    biased = p.have(l1(bias) <= 2 * xi, p.use(moments["bias"], _GOOD), mdp["γ"], _GOOD)
    small = p.use(run.bounded_gradient["norm"]), biased, _GOOD
    paid = [p.use(largest_norm(u=x, bound=2), small) for x in (gradient(v), bias)]
    pull = p.have(l1(bias) * sup(v - v_star) <= 4 * D * xi, biased, p.use(run.in_the_box["ℓ∞"]))
    p.qed(descends, paid, pull, X(tau, v, w, k), _distance(v), _distance(after))


@good_step.lemma
def one_term() -> Stating:
    """The term X of such a step is at most U in size, and its mean is not positive."""
    own = sample_mean(lambda k: X(tau, v, w, k))
    yield "size", forall(k, between(0, k, N * S - 1), abs(X(tau, v, w, k)) <= U)
    yield "mean", own <= 0
    p = yield proof
    found, away = p.use(moments, _GOOD), v - v_star
    with p.show("size"):
        error = estimate(w, pair_of(k), next_of(k)) - mean(w)
        size = p.have(l1(error) <= 8 / beta, found(j=pair_of(k), s2=next_of(k)), a_sample)
        push = p.have(l1(error) * sup(away) <= U / 2, size, p.use(run.in_the_box["ℓ∞"]))
        square = p.use(largest_norm(u=error, bound=8 / beta), size)
        small = p.have(abs(5 * tau * (squared(error) - 8 / beta)) <= U / 2, square, _GOOD)
        p.qed(X(tau, v, w, k), push, small, facts.pairing(x=error, y=away))
    error, cell = estimate(w, j, s2) - mean(w), partial(_noise, tau, v, w)
    parts = 5 * tau * expected(squared(error)) - 40 * tau / beta * expected(1)
    same = p.termwise(own == sample_mean(lambda k: cell(pair_of(k), next_of(k))), X(tau, v, w, k))
    split = p.termwise(expected(cell(j, s2)) == parts - expected(inner(error, away)), over=[j, s2])
    rest = p.have(spread(w, mean(w)) <= 8 / beta, found, _GOOD), spread(w, mean(w))
    p.have("mean", same, over_samples(cell=cell), split, uncorrelated(u=away), mean_of_one, rest)


def _is_fine(t: Any, v: Any, w: Any) -> Proposition:
    """Step t is early, or its weights w are accurate."""
    return implies(t > b**2, accurate(v, w, b / sqrt(t)))


def _kept(t: Any, v: Any, w: Any, k: Any) -> Formula:
    """X at a late step with accurate weights, which is known before the last sample, and else 0."""
    return cases([t > b**2, accurate(v, w, b / sqrt(t))], X(c / sqrt(t), v, w, k), 0)


def _fine(t: Any, h: Any, k: Any) -> Proposition:
    return _is_fine(t, point(c, t, h), weights_of(t, point(c, t, h), k))


def _Y(t: Any, h: Any, k: Any) -> Formula:
    return _kept(t, point(c, t, h), weights_of(t, point(c, t, h), k), last_of(k))


@scheduled.lemma
def one_round() -> Stating:
    """A round at v is likely to be fine. What it adds is bounded, and has no positive mean."""
    term = _kept(t, v, drawn := weights_of(t, v, omega), last_of(omega))
    yield assume("(35)", t >= 1, between(1, batch(t, v), pool), implies(t > b**2, _ASKED))
    yield IN_THE_BOX
    yield "batch", likely(_RISK, _is_fine(t, v, drawn), draws=pool + 1)
    yield "size", forall(omega, abs(term) <= U)
    yield "mean", samples(probability.E(pool + 1, term)) <= 0
    p = yield proof
    w, xi = B_hat(batch(t, v), v, omega), cases(t > b**2, accuracy(t), 1)
    case = one_batch(T=pool, C=280, xi=xi, odds=_ODDS, risk=_RISK, delta=_RISK / (4 * S * actions))
    always = p.use(case, p.have([_RISK > 0, _RISK < 1]), p["(35)"], _LATE, mdp["sizes"])
    with given_events(p, early := likely(_RISK, _is_fine(t, v, w), draws=pool), always) as event:
        p.qed(event.supposed(t=batch(t, v)), p["(35)"], true_weights["range"])
    known = probability.earlier_horizon(X=of_history(indicator(_is_fine(t, v, w))))
    p.have("batch", early, p.use(samples(known(t=pool, T=pool + 1))))
    size, centred = (one_term[x](tau=c / sqrt(t), xi=b / sqrt(t)) for x in ("size", "mean"))
    p.have("size", size(w=drawn, k=last_of(omega)), _LATE, p.have(U > 0, A2))
    later, own = of_history(_kept(t, v, w, k), k), entries(k, X(c / sqrt(t), v, w, k))
    given, good = sample_mean(lambda k: later(k, omega)), [t > b**2, accurate(v, w, b / sqrt(t))]
    with p.each_term(samples(probability.E(pool, given)) <= 0, omega) as each:
        same = p.termwise(given == indicator(*good) * sample_mean(own))
        p.have(given <= 0, same, centred(w=w), _LATE)
    last = probability.one_draw(Y=lambda t, h, k: later(k, h), t=pool + 1, T=pool + 1)
    p.have("mean", each, p.use(samples(last)))


def _at(t: Any) -> Any:
    return point(c, t, omega)


@running.lemma
def jensen() -> Stating:
    """The gap of the average is at most the average of the gaps."""
    w = run.average(c, T, omega)
    yield assume(T >= 1)
    yield T * gap(w) <= (gaps := total(t, 1, T, gap(_at(t))))
    p = yield proof
    slopes, here = total(t, 1, T, inner(gradient(w), _at(t))), inner(gradient(w), w)
    above = p.termwise(gaps - slopes >= total(t, 1, T, gap(w) - here), convex(u=_at(t), w=w))
    mean = over_states(gradient(w)(s) * total(t, 1, T, _at(t)(s)))
    p.qed(above, p.termwise(T * here == mean, w, over=s), p.have(mean == slopes))


@scheduled.lemma
def along_a_run() -> Stating:
    """The rate on a run whose later batches are accurate, and whose noise cancels."""
    root, drift = sqrt(L(T, delta)), rounds(summed(T, _Y))
    before, drawn = rounds(past(t - 1, omega)), rounds(draw(t, omega))
    yield assume(T >= 1, _terms(root) <= W)
    fine = of_history(_fine(t, before, drawn), t)(n, omega)
    yield assume("(batches)", forall(n, between(1, n, T), fine))
    yield assume("(noise)", drift <= R("1.85") * U * sqrt(T * ell(delta, T)))
    yield gap(run.average(c, T, omega)) <= W / sqrt(T)
    p = yield proof
    with p.show(forall(t, t >= 1, between(0, gap(_at(t)), 4 * D))) as boxed:
        p.use(run.in_the_box["gap"](v=_at(t)), p.use(run.stays["box"](h=omega)))
    # A path that waits at the first late iterate has no fall in its distance at an early step.
    first = floor(b**2) + 1
    now, then = _at(maximum(t, first)), _at(maximum(t + 1, first))
    falls = total(t, 1, T, (squared(now - v_star) - squared(then - v_star)) * sqrt(t)) / (2 * c)
    gaps, paid = total(t, 1, T, gap(_at(t + 1))), 2 * _PRICE * total(t, 1, T, RISE)
    fall = (_distance(now) - _distance(then)) / (2 * (c / sqrt(t)))
    bound = gap(_at(t + 1)) <= fall + _PRICE / sqrt(t) + _Y(t, before, drawn)
    with p.each_term(gaps <= falls + paid + drift, t) as each:
        v, batches, positive = point(c, t, before), p["(batches)"](n=t), p.have(sqrt(t) >= 1)
        with p.show(implies(t > b**2, bound)) as late:
            near = p.have(accurate(v, w := weights_of(t, v, drawn), b / sqrt(t)), batches)
            case = one_step(tau=c / sqrt(t), xi=b / sqrt(t), v=v, w=w, k=last_of(drawn))
            step = p.use(case, _LATE, near, run.stays["box"](h=before))
            p.qed(step, run.stays(h=omega), near, positive)
        early = p.have(implies(t <= b**2, 4 * D <= _PRICE / sqrt(t)), positive, _ROOM, A2)
        price = p.have(_PRICE / sqrt(t) <= 2 * _PRICE * RISE, harmonic, p.have(_PRICE > 0, _ROOM))
        p.qed(p.have(bound, late, early, boxed(t=t + 1)), price, _distance(now), _distance(then))
    case = telescope_repaired["bound"](n=S, D=D, path=lambda t: _at(maximum(t, first)))
    inside = run.stays["box"](t=maximum(t, first), h=omega), sup(now), p.use(lemma5), sup(v_star)
    far = p.use(case(v_star=v_star), inside), p.have(total(t, 1, T, RISE) == sqrt(T), RISES)
    own, moves = (total(t, 1, T, x) for x in (gap(_at(t)), gap(_at(t + 1)) - gap(_at(t))))
    ends = p.termwise(own == gaps - moves), telescoping(f=lambda t: gap(_at(t)), low=1, high=T)
    level = p.have(sqrt(T * ell(delta, T)) <= R("1.185") * root * sqrt(T))
    noise = p.have(drift + 4 * D <= (R("2.2") * U * root + 4 * D) * sqrt(T), level, p["(noise)"])
    p.calc(
        T * gap(run.average(c, T, omega)),
        (prev <= own, p.use(jensen)),
        (prev <= falls + paid + drift + 4 * D, ends, boxed(t=[1, T + 1]), each),
        (prev <= _terms(root) * sqrt(T), far, noise),
        (prev <= W * sqrt(T), _terms(root) <= W),
    )
