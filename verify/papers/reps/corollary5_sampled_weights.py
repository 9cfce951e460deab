"""Corollary 5: enough samples give the weights B to a relative error ξ."""

from verify.papers.reps.theory.batches import *

from .corollary3_advantage import corollary3
from .duality import candidates
from .instances.simulation import COIN_TOSSES, RARE_JUMP, on_streams
from .lemma14_counts import SAMPLES, N_t, later, lemma14_ii
from .lemma15_next_value import LATE, halved, x_t

C, x, y, z, e = map(real, "Cxyzu")
ACCURACY = assume({"0 < ξ < 1": [xi > 0, xi < 1]})
_RELAXED = assume(xi > 0, xi <= 1, C >= 280)
"""The paper has C = 480, and later 280."""
B_t = B_hat(t, v, omega)


def enough(odds: Any, C: Any, n: Any = t, xi: Any = xi) -> Proposition:
    """That n samples are enough for the accuracy ξ at v."""
    spread = maximum(C * (eta * gamma * sup(v)) ** 2, 1)
    return n / lnln(2 * n) >= 120 * (log(odds) + 1) / (beta * xi**2) * spread


@define(r"|#2 - B(#1)| \le #3 B(#1)", v, w, xi)
def accurate(v: Any, w: Any, xi: Any) -> Any:
    return forall(i, is_pair(i), abs(w(i) - B(v, i)) <= xi * B(v, i))


@kl_sampled.theorem(
    "reps.corollary5",
    title="Enough samples give the weights to a relative error ξ",
    lead=SAMPLES,
    reading="The last link of each printed chain is B ≤ 1/β, which does not depend on the samples.",
    lapses=(
        Lapse(
            r"""The corollary is said to follow from Corollaries 3 and 4 and Lemma 14. Combined in
            the direct way they give $111 \cdot 16\,\xi/240 = 7.4\,\xi$, or about half that with the
            first bound of Corollary 3.""",
            r"Bound $\hat B/B$ directly, keeping the errors in $A$ and in $q$ apart.",
            cause=causes.CONSTANT_OF_COROLLARY5,
        ),
    ),
    foil=Foil("ξ/1,000 for ξ in the first bound", share=R(1, 1000)),
    **on_streams(enough(R("10.4") / delta, 480), 4, RARE_JUMP, COIN_TOSSES),
)
def corollary5(share: Any = 1) -> Stating:
    near = [abs(B_t(i) - B(v, i)) <= share * xi * B(v, i), B_t(i) <= B(v, i) * (1 + xi / beta)]
    yield ACCURACY
    yield "B̂", for_all_pairs(4, at_all_times(T, enough(R("10.4") / delta, 480), near))
    yield "B", forall(i, is_pair(i), B(v, i) <= 1 / beta)
    p = yield proof
    true = p.use(true_weights)
    larger = p.have(xi <= xi / beta, facts.small_beta, A2)
    with given_events(p, "B̂", p.use(relative(C=480))):
        p.qed(p.have(near[0]), true, larger)
    p.have("B", true)
    p.defined(logarithms, candidates["Z"])


@kl_sampled.lemma
def relative() -> Stating:
    yield _RELAXED
    event = at_all_times(T, enough(R("10.4") / delta, C), accurate(v, B_t, xi))
    yield likely(4 * S * actions * delta, event)
    p = yield proof
    with given_events(p, "", p.use(lemma14_ii(epsilon=xi / 10)), p.use(corollary3)) as both:
        p.qed(p.use(plug_in, p.use(errors, both.supposed)))
    p.defined(logarithms, candidates["Z"])


@kl_sampled.lemma
def one_batch() -> Stating:
    """The corollary with δ/(4|S||A|) for δ."""
    odds = R("41.6") * S * actions / delta
    yield _RELAXED
    yield likely(delta, at_all_times(T, enough(odds, C), accurate(v, B_t, xi)))
    p = yield proof
    share, sizes = delta / (4 * S * actions), mdp["sizes"]
    small = p.have([share > 0, share < 1, 4 * S * actions * share == delta, odds > 0], sizes)
    logs = p.have(log(R("10.4") / share) == log(odds), p.have(R("10.4") / share == odds, sizes))
    with given_events(p, "", p.use(relative(delta=share), small), by=[small]):
        p.qed(logs)
    p.defined(logarithms, small, candidates["Z"])


_ERROR = A(v, i) - A_hat(t, v, i, omega)
_COUNTS = forall(i, is_pair(i), abs(N_t - t * q(i)) <= R("0.37") * xi * (t * q(i)))
_ADVANTAGES = forall(i, is_pair(i), abs(eta * _ERROR) <= R("0.09") * xi)


@kl_sampled.lemma
def errors() -> Stating:
    """The errors of q̂ and of Â, on the events of Lemma 14 and Corollary 3."""
    counted = abs(N_t / t - q(i)) <= R("3.69") * (xi / 10) * q(i)
    advantage = abs(_ERROR) <= 16 * gamma * sup(v) * sqrt(x_t)
    yield from (_RELAXED, assume(t >= 1), assume("(late)", enough(R("10.4") / delta, C)))
    yield assume("(14)", forall(i, is_pair(i), later(xi / 10), counted))
    yield assume("(3)", forall(i, is_pair(i), LATE, advantage))
    yield "q", _COUNTS
    yield "A", _ADVANTAGES
    p = yield proof
    p.know(facts.sup_bounds["sign"])
    u, odds, scale = lnln(2 * t), log(R("10.4") / delta), eta * gamma * sup(v)
    rare = p.use(facts.small_beta)
    share = p.have([beta * xi**2 > 0, beta * xi**2 <= beta, beta <= 1, scale >= 0], rare)
    logs = p.use(logarithms), p.use(halved)
    size = p.use(_sample_size(u=u, y=odds, x=beta * xi**2, z=scale), share, logs, p["(late)"])
    tenth = (1 + confidence(delta)) / (beta * (xi / 10) ** 2)
    sooner = p.have(tenth <= 120 * (odds + 1) / (beta * xi**2), logs)
    in_time = p.have(later(xi / 10), sooner, size), p.have(LATE, size, share, logs)
    with p.show("q"):
        p.qed(p.have(counted, p["(14)"], in_time[0]), p.have(xi * q(i) > 0, A2))
    small = p.have([x_t > 0, 120 * 280 * scale**2 * x_t <= xi**2], size, logs)
    with p.show("A"):
        near = p.have(advantage, p["(3)"], in_time[1])
        p.use(_exponent(x=x_t, z=gamma * sup(v), y=eta, u=_ERROR), near, small)


@kl_sampled.lemma
def plug_in() -> Stating:
    yield from (assume(t >= 1, xi > 0, xi <= 1), assume("q", _COUNTS), assume("A", _ADVANTAGES))
    yield accurate(v, B_t, xi)
    p = yield proof
    p.know(p.use(candidates["Z"]))
    share, whole = R("0.37") * xi, Z_hat(t, v, omega)
    true, hat = exp(eta * A(v, i)), exp(eta * A_hat(t, v, i, omega))
    with p.show(forall(i, is_pair(i), between(LOW * true, hat, HIGH * true))) as tilted:
        p.use(_through_exp(x=eta * A(v, i), y=eta * A_hat(t, v, i, omega)), p["A"])
    low, high = LOW * (1 - share), HIGH * (1 + share)
    term = t * q(i) * true
    with p.show(forall(i, is_pair(i), between(low * term, N_t * hat, high * term))) as each:
        p.use(_term(x=true, y=hat, z=t * q(i), u=N_t), tilted, p["q"], A2)
    terms, estimate = over_pairs(q(i) * true), over_pairs(N_t * hat)
    ends = [
        p.termwise(x, each) for x in (low * t * terms <= estimate, estimate <= high * t * terms)
    ]
    summed = p.have(between(low * (t * Z(v)), whole, high * (t * Z(v))), ends, Z(v), whole)
    with p.show(""):
        ratio = p.use(_ratio(x=t * true, y=t * hat, z=t * Z(v), u=whole), summed, tilted)
        p.qed(ratio, B_t, p.have(B(v, i) == t * true / (t * Z(v)), B(v, i)))


@KL_REPS.lemma
def true_weights() -> Stating:
    yield from DEFINED
    yield "range", forall(i, is_pair(i), [B(v, i) > 0, B(v, i) <= 1 / beta])
    yield "candidate", forall(i, is_pair(i), q(i) * B(v, i) == candidate(v)(i))
    yield "sum", over_pairs(q(i) * B(v, i)) == 1
    p = yield proof
    p.know(p["Assumption 2"], p.use(candidates, p.hypotheses))
    with p.show("candidate") as same:
        p.qed(p.use(model.tilted, p.hypotheses), B(v, i))
    p.have("sum", p.termwise(over_pairs(q(i) * B(v, i)) == over_pairs(candidate(v)), same))
    with p.show("range"):
        p.qed(same, p.use(at_least_a_term(f=candidate(v), k=i, **PAIRS)), candidates)


@lemma
def _sample_size() -> Stating:
    """u is lnln 2t, y is ln(10.4/δ), x is βξ², and z is ηγ‖v‖."""
    yield assume(t >= 1, y >= 2, x > 0, x <= 1, z >= 0, C >= 280)
    yield assume(implies(t == 1, e < 0), implies(t >= 2, e >= R("0.3")), implies(t >= 8, e >= 1))
    yield assume(t / e >= 120 * (y + 1) / x * maximum(C * z**2, 1))
    yield [e >= 1, 120 * (e + y) <= t * x, 120 * 280 * z**2 * (e + y) <= t * x]
    yield t / e >= 120 * (y + 1) / x
    p = yield proof
    spread = maximum(C * z**2, 1)
    rate = p.have([120 * (y + 1) / x >= 360, spread >= 280 * z**2], p.hypotheses)
    plain = p.have(t / e >= 120 * (y + 1) / x, rate, p.hypotheses)
    large = p.have(e >= 1, plain, rate, p.hypotheses)
    cleared = p.have(120 * e * (y + 1) * spread <= t * x, large, p.hypotheses)
    summed = p.have(120 * (e + y) * spread <= t * x, cleared, large)
    p.qed(summed, large, rate, plain)
    p.defined(large)


@lemma
def _exponent() -> Stating:
    """x is x_t, z is γ‖v‖, y is η and u the error of the advantage."""
    yield assume(x > 0, z >= 0, y > 0, xi > 0, abs(e) <= 16 * z * sqrt(x))
    yield assume(120 * 280 * (y * z) ** 2 * x <= xi**2)
    yield abs(y * e) <= R("0.09") * xi
    p = yield proof
    p.qed(p.have(16 * y * z * sqrt(x) <= R("0.09") * xi, p.hypotheses), p.hypotheses)


LOW, HIGH = 1 - R("0.09") * xi, 1 + xi / 10
"""Bounds on exp(±0.09 ξ)."""


@lemma
def _through_exp() -> Stating:
    yield assume(xi > 0, xi <= 1, abs(x - y) <= R("0.09") * xi)
    yield between(LOW * exp(x), exp(y), HIGH * exp(x))
    p = yield proof
    lines = [exp(e) >= 1 + e, exp(e) <= 1 + e + e**2]
    with p.show(forall(e, e >= -1, e <= 1, lines)) as near:
        p.calculus(lines, e >= -1, e <= 1)
    factor = p.have(between(LOW, exp(y - x), HIGH), near(u=y - x), p.hypotheses)
    p.qed(factor, p.calculus(exp(y) == exp(x) * exp(y - x)))


@lemma
def _term() -> Stating:
    yield assume(xi > 0, xi <= 1, x > 0, z > 0)
    yield assume(between(LOW * x, y, HIGH * x), abs(e - z) <= R("0.37") * xi * z)
    yield e * y >= LOW * (1 - R("0.37") * xi) * (z * x)
    yield e * y <= HIGH * (1 + R("0.37") * xi) * (z * x)
    p = yield proof
    p.qed(p.hypotheses)


@lemma
def _ratio() -> Stating:
    yield assume(xi > 0, xi <= 1, x > 0, z > 0, between(LOW * x, y, HIGH * x))
    yield assume(between(LOW * (1 - R("0.37") * xi) * z, e, HIGH * (1 + R("0.37") * xi) * z))
    yield [e > 0, y / e > 0, abs(y / e - x / z) <= xi * (x / z)]
    p = yield proof
    signs = p.have([e > 0, y > 0], p.hypotheses)
    above = p.have(HIGH * z <= (1 + xi) * e, p.hypotheses)
    below = p.have(LOW * z >= (1 - xi) * e, p.hypotheses)
    crossed = p.have(between((1 - xi) * e * x, y * z, (1 + xi) * e * x), above, below, p.hypotheses)
    p.qed(crossed, signs)
    p.defined(signs)


XI = {"xi": reals(gt=0, lt=1)}


@step(
    "reps.corollary5.step1",
    step_of="reps.corollary5",
    title="The sample size is enough for Corollary 3",
    lead=r"Write $u = \ln\ln(2t)$, $A = \ln(10.4/\delta)$ and $y = t\beta$.",
    over={"u": reals(ge=1), "A": reals(ge=2), "y": reals(ge=lambda u, A: 120 * u * (A + 1))},
)
def enough_samples(u: Real, A: Real, y: Real) -> Conclusions:
    yield chain(u + A, u * (A + 1), y / 6)


@step(
    "reps.corollary5.step2",
    step_of="reps.corollary5",
    title="The errors in A and q come to at most ξ",
    lead=r"""Even with 280 for 480, $\eta|\hat A - A| \le 16\xi/\sqrt{120 \cdot 280}$ and
    $|\hat q - q| \le 3.69\,\xi q/\sqrt{120}$. These are the extremes of $\hat B/B$.""",
    reading="This step is ours; the paper gives no calculation.",
    over=XI,
)
def combined(xi: Real) -> Conclusions:
    a, b = 16 * xi / sqrt(120 * 280), R("3.69") * xi / sqrt(120)
    yield exp(2 * a) / (1 - b) <= 1 + xi
    yield exp(-2 * a) / (1 + b) >= 1 - xi
