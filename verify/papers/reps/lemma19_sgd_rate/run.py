"""Algorithm 3, projected SGD on the KL dual with the steps c/√t, and the box in which it runs.

Each step draws a round: a pool of fresh samples and one more. The first n_t(v) of the pool give the
weights, and the last sample the gradient. A history h holds the rounds.
"""

from verify.papers.reps.theory.batches import *
from verify.theories.probability import draw, histories, past

from ..duality import closed_forms
from ..kl_candidate import candidates, convex
from ..lemma05_dual_bound import lemma5
from ..lemma18_plug_in_gradient import outflow, source
from ..theory.kl_facts import D

n, tau = integer("n"), real("tau")
pool = constant("pool", r"\bar n", "integer")
batch = family("batch", "n_{#1}(#2)", ["integer", "vector"], "integer", fixed=True)
IN_THE_BOX = assume("(box)", sup(v) <= D)

pooled = sampled.narrowed(assume(pool >= 0))
_ROUNDS = probability.drawn_from(
    samples(histories(pool + 1)), lambda k: samples(probability.path_chance(pool + 1, k))
)


@probability.independent.interpretation(pooled, _ROUNDS, tex={draw: "#2^{(#1)}"})
def rounds(p: Derivation) -> None:
    p.have("chances sum to 1", samples(probability.total_mass(T=pool + 1)))


def weights_of(t: Any, v: Any, k: Any) -> Any:
    """The weights that step t estimates at v, from the round k."""
    return B_hat(batch(t, v), v, samples(past)(pool, k))


def last_of(k: Any) -> Formula:
    return samples(draw)(pool + 1, k)


@define(r"\Pi(#2 - #1 \hat\nabla(#3; #4))", tau, v, w, k, opaque=True)
def moved(tau: Any, v: Any, w: Any, k: Any) -> Any:
    """One step from v, with the weights w and the sample k."""
    free = v(s) - tau * estimate(w, pair_of(k), next_of(k))(s)
    return entries(s, maximum(-D, minimum(D, free)))


def step_from(v: Any, c: Any, t: Any, h: Any) -> Any:
    drawn = rounds(draw(t, h))
    return moved(c / sqrt(t), v, weights_of(t, v, drawn), last_of(drawn))


@define("v_{#2}(#1; #3)", c, t, h, opaque=True)
def point(c: Any, t: Any, h: Any) -> Any:
    """The iterate, from v₁ = 0."""
    return probability.recursion(n, u, step_from(u, c, n + 1, h), entries(s, 0), t - 1)


@define(r"\bar v_{#2}(#1; #3)", c, t, h, opaque=True)
def average(c: Any, t: Any, h: Any) -> Any:
    """The average of the first t iterates."""
    return entries(s, total(n, 1, t, point(c, n, h)(s)) / t)


@kl_regular.lemma
def wide() -> Stating:
    """The box has a radius of at least 1, and with several states of at least 1/η."""
    yield [D >= 1, implies(S >= 2, eta * D >= 1)]
    p = yield proof
    odds, small = S * actions / (beta * rho), [p.use(facts.small_beta), p.use(facts.small_rho)]
    product = p.have([beta * rho > 0, beta * rho <= 1, implies(S >= 2, 2 * beta * rho <= 1)], small)
    large = p.have([odds >= 1, implies(S >= 2, odds >= 4)], product, p.have(S * actions >= S))
    p.qed(D, large, log_increases(x=[1, 4], y=odds), p.calculus([log(1) == 0, log(4) >= 1]))


_running = Setting(
    "projected SGD on the KL dual",
    extends=(pooled, kl_regular),
    notation=rounds.notation,
    facts=[*rounds.facts, candidates["Z"], wide, *LEVELS],
)


@_running.lemma
def run_exists() -> Stating:
    """The iterates and their average have values."""
    yield forall([c, t, h], has_value(point(c, t, h)))
    yield forall([c, t, h], t >= 1, has_value(average(c, t, h)))


running = _running.narrowed(facts=[run_exists])


@running.lemma
def stays() -> Stating:
    """Each iterate is a step from the one before, lies in the box, and is settled by its past."""
    here, before = point(c, t, h), rounds(past(t - 1, h))
    yield assume(t >= 1)
    yield "step", point(c, t + 1, h) == step_from(here, c, t, h)
    yield "box", sup(here) <= D
    yield "past", point(c, t, before) == here
    p = yield proof
    now, after = point(c, n, k), point(c, n + 1, k)
    onward = p.have(forall([n, k], n >= 1, after == step_from(now, c, n, k)), after, now)
    p.have("step", onward(n=t, k=h))
    step = step_from(point(c, t - 1, h), c, t - 1, h)
    first, inside = implies(t == 1, here == entries(s, 0)), forall(s, abs(step(s)) <= D)
    either = p.have(first, here), p.have(implies(t > 1, here == step), onward(n=t - 1, k=h))
    p.use(facts.sup_at_most(v=here, bound=D), either, p.have(inside, step))
    same = forall(n, between(1, n, t), point(c, n, before) == point(c, n, h))
    with p.induction(same, point(c, 1, before), point(c, 1, h)) as each:
        p.qed(onward(k=[h, before]), rounds(probability.past_of_past(i=n, t=t - 1)))
    p.have("past", each(n=t))


def gap(v: Any) -> Formula:
    return J_D(v) - J_D(v_star)


@kl_dual.lemma
def bounded_gradient() -> Stating:
    """The gradient bounds the gap. It is a difference of distributions, and 0 with one state."""
    size, lam = l1(gradient(v)), candidate(v)
    yield "gap", gap(v) <= size * sup(v - v_star)
    yield "norm", [size <= 2, implies(S == 1, size == 0)]
    p = yield proof
    turned = p.termwise(inner(gradient(v), v_star - v) == -inner(gradient(v), v - v_star))
    p.have("gap", p.use(convex(u=v_star, w=v)), turned, facts.pairing(x=gradient(v), y=v - v_star))
    unit = p.use(model.dual["gradient"]), p.use(candidates["distribution"])
    last, terms = unit[0](s=S - 1), [residual(lam, s), abs(gradient(v)(s))]
    sums = [total(s, 0, top, x) for top in (S - 1, S - 1 - 1) for x in terms]
    alone = p.have(implies(S == 1, size == 0), sums, facts.net_flow(lam=lam), last, unit[1])
    parts = p.termwise(size <= (1 - gamma) * over_states(mu) + l1(gradient(v) - source))
    p.have("norm", alone, parts, p.use(outflow(lam=lam, u=gradient(v)), unit), unit)


@kl_regular.lemma
def in_the_box() -> Stating:
    """How far a point of the box can be from the optimum, and how large its gap."""
    away = v - v_star
    yield IN_THE_BOX
    yield "ℓ∞", between(0, sup(away), 2 * D)
    yield "gap", between(0, gap(v), 4 * D)
    p = yield proof
    ends = IN_THE_BOX, p.use(lemma5), sup(v), sup(v_star)
    far = p.have("ℓ∞", p.use(facts.sup_at_most(v=away, bound=2 * D), ends))
    slope = p.have(l1(gradient(v)) * sup(away) <= 4 * D, far, bounded_gradient["norm"])
    p.have("gap", bounded_gradient["gap"], slope, p.use(closed_forms["minimiser"]))
