"""One round of SGD at a given point: its batch is seldom inaccurate, and its noise is centred.

The steps are c/√t, and the weights are to have an accuracy of at most b/√t. A step is early if
t ≤ b², and nothing is asked of its batch.
"""

from functools import partial

from verify.papers.reps.theory.batches import *

from ..corollary5_sampled_weights import accurate, enough, one_batch
from ..lemma18_plug_in_gradient import largest_norm, moments, uncorrelated
from ..theory.kl_facts import D
from .box import IN_THE_BOX, in_the_box
from .run import X, batch, last_of, n, noise_terms, pool, running, tau, weights_of
from .sums import risk

U = 32 * D / beta
"""A bound on each term of the martingale."""
accuracy = sequence("accuracy", r"\xi_{#1}")
NEAR = assume("(near)", xi > 0, xi <= 1, accurate(v, w, xi))
_SHORT = assume(tau > 0, 20 * tau <= D * beta)


BIAS = forall(t, t >= 1, [accuracy(t) > 0, accuracy(t) <= 1, accuracy(t) <= b / sqrt(t)])
ROOM = assume("(room)", c > 0, b > 0, 2 * eta * c <= 1, 20 * c <= D * beta * b, BIAS)
scheduled = running.narrowed(CONFIDENT, ROOM)


@scheduled.lemma
def late_step() -> Stating:
    """A step that is not early is short."""
    yield assume(n > b**2)
    yield [n >= 1, c / sqrt(n) > 0, 20 * (c / sqrt(n)) <= D * beta, 2 * eta * (c / sqrt(n)) <= 1]
    p = yield proof
    root = p.have([n >= 1, sqrt(n) >= 1, sqrt(n) > b], p.have(n > 0, n > b**2), n > b**2, ROOM)
    p.qed(root, ROOM, p.have(D * beta > 0, A2))


@running.lemma
def bounded() -> Stating:
    """With accurate weights and a short step, a term is at most U in size."""
    yield from (IN_THE_BOX, NEAR, _SHORT, assume(between(0, k, N * S - 1)))
    yield abs(X(tau, v, w, k)) <= U
    p = yield proof
    error, away = estimate(w, pair_of(k), next_of(k)) - mean(w), v - v_star
    found, rare = p.use(moments["noise"], NEAR), p.have([beta > 0, beta <= 1], A2)
    size = p.have(l1(error) <= 8 / beta, found(j=pair_of(k), s2=next_of(k)), a_sample, rare)
    square = p.use(largest_norm(u=error, bound=8 / beta), size)
    push = p.have(l1(error) * sup(away) <= U / 2, size, p.use(in_the_box["ℓ∞"]), rare)
    centred = p.have(abs(squared(error) - 8 / beta) <= 64 / beta**2, square, rare)
    small = p.have(abs(5 * tau * (squared(error) - 8 / beta)) <= U / 2, centred, rare, _SHORT)
    p.qed(X(tau, v, w, k), push, small, facts.pairing(x=error, y=away))


@running.lemma
def centred() -> Stating:
    """With accurate weights, the mean of a term is not positive."""
    yield from (NEAR, _SHORT)
    yield sample_mean(lambda k: X(tau, v, w, k)) <= 0
    p = yield proof
    error, variance = estimate(w, j, s2) - mean(w), spread(w, mean(w))
    term, drift = noise_terms(tau, v, w, j, s2), expected(inner(error, v - v_star))
    parts = 5 * tau * expected(squared(error)) - 40 * tau / beta * expected(1) - drift
    small = p.have(variance <= 8 / beta, p.use(moments["variance"], NEAR), mdp["γ"], NEAR, A2)
    own, cell = sample_mean(lambda k: X(tau, v, w, k)), partial(noise_terms, tau, v, w)
    p.termwise(own == sample_mean(lambda k: cell(pair_of(k), next_of(k))), X(tau, v, w, k))
    split = p.termwise(expected(term) == parts, over=[j, s2])
    p.calc(
        own,
        (prev == parts, over_samples(cell=cell), split),
        (prev <= 0, uncorrelated(u=v - v_star), mean_of_one, variance, small),
    )


def is_fine(t: Any, v: Any, w: Any) -> Proposition:
    """Step t is early, or its weights w are accurate."""
    return implies(t > b**2, accurate(v, w, accuracy(t)))


def kept(t: Any, v: Any, w: Any, k: Any) -> Formula:
    """X at a late step with accurate weights, which is known before the last sample, and else 0."""
    return cases(t > b**2, cases(accurate(v, w, accuracy(t)), X(c / sqrt(t), v, w, k), 0), 0)


@scheduled.lemma
def one_round() -> Stating:
    """What a round adds to the martingale is bounded, and its mean is not positive."""
    term = kept(n, v, weights_of(n, v, omega), last_of(omega))
    yield IN_THE_BOX
    yield "size", forall(omega, abs(term) <= U)
    yield "mean", samples(probability.E(pool + 1, term)) <= 0
    p = yield proof
    p.know(p.have(U > 0, A2))
    step, known = c / sqrt(n), [late_step, p["(room)"](t=n), IN_THE_BOX]
    drawn = weights_of(n, v, omega)
    with p.show("size"), p.show(implies(n > b**2, accurate(v, drawn, accuracy(n)), abs(term) <= U)):
        p.qed(p.use(bounded(w=drawn, k=last_of(omega), tau=step, xi=accuracy(n)), known))
    weights = B_hat(batch(n, v), v, omega)
    later = of_history(kept(n, v, weights, k), k)
    given, near = sample_mean(lambda k: later(k, omega)), accurate(v, weights, accuracy(n))
    with p.each_term(samples(probability.E(pool, given)) <= 0, omega) as each:
        with p.show(implies(n > b**2, near, given <= 0)) as good:
            same = p.termwise(given == sample_mean(lambda k: X(c / sqrt(n), v, weights, k)), near)
            p.qed(same, p.use(centred(w=weights, tau=step, xi=accuracy(n)), known))
        with p.show(implies((n <= b**2) | ~near, given <= 0)) as bad:
            p.termwise(given == 0)
        p.qed(p.have(given <= 0, good, bad))
    last = probability.one_draw(Y=lambda t, h, k: later(k, h), t=pool + 1, T=pool + 1)
    p.have("mean", each, p.use(samples(last)))


def large_enough(t: Any, xi: Any) -> Proposition:
    """Condition (35)."""
    return enough(R("83.2") * S * actions * t**2 / delta, 280, batch(t, v), xi)


@scheduled.lemma
def each_batch() -> Stating:
    """Corollary 5 for the batch of step n."""
    yield assume(n >= 1, between(1, batch(n, v), pool))
    yield assume("(35)", implies(n > b**2, large_enough(n, accuracy(n))))
    yield likely(risk(n), is_fine(n, v, weights_of(n, v, omega)), draws=pool + 1)
    p = yield proof
    near = is_fine(n, v, B_hat(batch(n, v), v, omega))
    odds = R("41.6") * S * actions / risk(n), R("83.2") * S * actions * n**2 / delta
    small = p.have([risk(n) > 0, risk(n) < 1, odds[0] == odds[1]])
    logs, case = p.have(log(odds[0]) == log(odds[1]), small), one_batch(T=pool, C=280)
    always = p.use(case(delta=risk(n), xi=accuracy(n)), small, p["(room)"](t=n))
    with given_events(p, early := likely(risk(n), near, draws=pool), always) as event:
        p.qed(event.supposed(t=batch(n, v)), logs, p["(35)"], between(1, batch(n, v), pool))
    known = probability.earlier_horizon(t=pool, T=pool + 1, X=of_history(indicator(near)))
    p.qed(early, p.use(samples(known)))
