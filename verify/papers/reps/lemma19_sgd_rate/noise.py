"""One round of SGD at a given point: its batch is seldom inaccurate, and its noise is centred."""

from verify.papers.reps.theory.batches import *

from ..corollary5_sampled_weights import accurate, enough, one_batch
from ..lemma18_plug_in_gradient import estimate, largest_norm, mean, mean_at, moments, spread
from ..theory.kl_facts import D
from .box import in_the_box
from .eq36 import risk
from .run import batch, last_of, n, pool, running, tau, weights_of

U = 32 * D / beta
"""A bound on each term of the martingale."""
IN_THE_BOX, SMALL = assume("(box)", sup(v) <= D), assume(xi > 0, xi <= 1)
NEAR = assume("(near)", accurate(v, w, xi))
_SHORT = assume(tau > 0, 20 * tau <= D * beta)


def noise(w: Any, k: Any) -> Any:
    return estimate(w, pair_of(k), next_of(k)) - mean(w)


@define("X(#1, #2, #3, #4)", tau, v, w, k, opaque=True)
def X(tau: Any, v: Any, w: Any, k: Any) -> Any:
    """The terms of Lemma 9 that hold the noise, less a bound on their mean."""
    return 5 * tau * (squared(noise(w, k)) - 8 / beta) - inner(noise(w, k), v - v_star)


@running.lemma
def _exists() -> Stating:
    yield has_value(X(tau, v, w, k))


noisy = running.narrowed(facts=[_exists])


@noisy.lemma
def bounded() -> Stating:
    yield from (IN_THE_BOX, SMALL, NEAR, _SHORT, assume(between(0, k, N * S - 1)))
    yield abs(X(tau, v, w, k)) <= U
    p = yield proof
    error, away, found = noise(w, k), v - v_star, p.use(moments["noise"], NEAR)
    rare, signs = p.have([beta > 0, beta <= 1], facts.small_beta, A2), facts.norms["signs"](v=error)
    size = p.have(l1(error) <= 8 / beta, found(j=pair_of(k), s2=next_of(k)), a_sample, rare)
    square = p.use(largest_norm(u=error, bound=8 / beta), size)
    push = p.have(l1(error) * sup(away) <= U / 2, size, p.use(in_the_box["ℓ∞"]), signs, rare)
    centred = p.have(abs(squared(error) - 8 / beta) <= 64 / beta**2, square, signs, rare)
    small = p.have(abs(5 * tau * (squared(error) - 8 / beta)) <= U / 2, centred, rare, _SHORT)
    p.qed(X(tau, v, w, k), push, small, facts.pairing(u=error, v=away))


@noisy.lemma
def centred() -> Stating:
    yield from (SMALL, NEAR, _SHORT)
    yield sample_mean(lambda k: X(tau, v, w, k)) <= 0
    p = yield proof
    whole, unit = total(k, 0, N * S - 1, weight), samples.lemma["chances sum to 1"]

    def along(k: Any, s: Any) -> Formula:
        return weight(k) * (noise(w, k)(s) * (v - v_star)(s))

    with p.each_term(over_states(total(k, 0, N * S - 1, along(k, s))) == 0, s) as level:
        entry = sample_mean(lambda k: estimate(w, pair_of(k), next_of(k))(s))
        parts = (v - v_star)(s) * (entry - mean_at(w, s) * whole)
        same = over_samples(cell=lambda j, s2: estimate(w, j, s2)(s)), mean_at(w, s)
        p.qed(p.termwise(total(k, 0, N * S - 1, along(k, s)) == parts), same, unit(t=0, h=0))
    drift = total(k, 0, N * S - 1, over_states(along(k, s)))
    still = p.have(
        drift == 0, level, exchange(h=along, low=0, high=N * S - 1, low_2=0, high_2=S - 1)
    )
    second = sample_mean(lambda k: squared(noise(w, k)))
    same = (
        over_samples(cell=lambda j, s2: squared(estimate(w, j, s2) - mean(w))),
        spread(w, mean(w)),
    )
    factor = p.have((1 + gamma**2) * (1 + xi) * (1 + xi) <= 8, mdp["γ"], SMALL)
    small = p.have(second <= 8 / beta, same, p.use(moments["variance"], NEAR), factor, A2)
    parts = 5 * tau * second - 40 * tau / beta * whole - drift
    with p.each_term(sample_mean(lambda k: X(tau, v, w, k)) == parts, k) as split:
        pulled = weight(k) * inner(noise(w, k), v - v_star) == over_states(along(k, s))
        p.qed(p.termwise(pulled, over=s), X(tau, v, w, k))
    p.qed(split, still, small, unit(t=0, h=0))


def kept(tau: Any, xi: Any, v: Any, w: Any, k: Any) -> Formula:
    """X if the weights are accurate, which is known before the last sample, and else 0."""
    return cases(accurate(v, w, xi), X(tau, v, w, k), 0)


@noisy.lemma
def one_round() -> Stating:
    def term(k: Any) -> Formula:
        return kept(tau, xi, v, weights_of(n, v, k), last_of(k))

    yield from (IN_THE_BOX, SMALL, _SHORT)
    yield "size", forall(h, abs(term(h)) <= U)
    yield "mean", samples(probability.E(pool + 1, term(omega))) <= 0
    p = yield proof
    with p.show("size"):
        p.qed(bounded(w=weights_of(n, v, h), k=last_of(h)), p.have(U > 0, A2), p.hypotheses)

    def later(t: Any, h: Any, k: Any) -> Formula:
        return kept(tau, xi, v, B_hat(batch(n, v), v, h), k)

    weights, given = B_hat(batch(n, v), v, omega), sample_mean(lambda k: later(0, omega, k))
    with p.each_term(samples(probability.E(pool, given)) <= 0, omega) as each:
        near = accurate(v, weights, xi)
        with p.show(implies(near, given <= 0)) as good:
            same = p.termwise(given == sample_mean(lambda k: X(tau, v, weights, k)), near)
            p.qed(same, p.use(centred(w=weights)))
        with p.show(implies(~near, given <= 0)) as bad:
            p.termwise(given == 0)
        p.qed(p.have(given <= 0, good, bad))
    p.have("mean", each, p.use(samples(probability.one_draw(Y=later, t=pool + 1, T=pool + 1))))


def large_enough(t: Any, xi: Any) -> Proposition:
    """Condition (35)."""
    return enough(R("83.2") * S * actions * t**2 / delta, 280, batch(t, v), xi)


@noisy.lemma
def each_batch() -> Stating:
    """Corollary 5 for the batch of step n."""
    yield from (CONFIDENT, SMALL, assume(n >= 1, between(1, batch(n, v), pool)))
    yield assume("(35)", large_enough(n, xi))
    yield likely(risk(n), accurate(v, weights_of(n, v, omega), xi), draws=pool + 1)
    p = yield proof
    near = accurate(v, B_hat(batch(n, v), v, omega), xi)
    odds = R("41.6") * S * actions / risk(n), R("83.2") * S * actions * n**2 / delta
    small = p.have([risk(n) > 0, risk(n) < 1, odds[0] == odds[1]])
    logs = p.have(log(odds[0]) == log(odds[1]), small)
    always = p.use(one_batch(T=pool, delta=risk(n), C=280), small)
    with given_events(p, early := likely(risk(n), near, draws=pool), always) as event:
        p.qed(event.supposed(t=batch(n, v)), logs, p["(35)"], p.hypotheses)
    known = probability.earlier_horizon(t=pool, T=pool + 1, X=of_history(indicator(near)))
    p.qed(early, p.use(samples(known)))
