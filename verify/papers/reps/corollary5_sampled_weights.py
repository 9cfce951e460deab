"""Corollary 5: enough samples give the weights B to a relative error ξ."""

from verify.papers.reps.theory.batches import *

from .corollary3_advantage import corollary3
from .duality import candidates
from .instances.simulation import COIN_TOSSES, RARE_JUMP, on_streams
from .lemma14_counts import N_t, later, lemma14_ii
from .lemma15_next_value import LATE, rates, x_t
from .lemma17_normalisation import distorted, mass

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
    """Each weight is within a share ξ of the true one."""
    return forall(i, is_pair(i), abs(w(i) - B(v, i)) <= xi * B(v, i))


@on_streams(kl_sampled, enough(R("10.4") / delta, 480), 4, RARE_JUMP, COIN_TOSSES).theorem(
    "reps.corollary5",
    title="Enough samples give the weights to a relative error ξ",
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
)
def corollary5(share: Any = 1) -> Stating:
    near = [abs(B_t(i) - B(v, i)) <= share * xi * B(v, i), B_t(i) <= B(v, i) * (1 + xi / beta)]
    yield ACCURACY
    yield "B̂", for_all_pairs(4, at_all_times(T, enough(R("10.4") / delta, 480), near))
    yield "B", forall(i, is_pair(i), B(v, i) <= 1 / beta)
    p = yield proof
    true = p.use(true_weights)
    larger = p.have(xi <= xi / beta, A2)
    with given_events(p, "B̂", p.use(relative(C=480))):
        p.qed(p.have(near[0]), true, larger)
    p.have("B", true)
    p.defined(logarithms, candidates["Z"])


@kl_sampled.lemma
def relative() -> Stating:
    """The corollary for any C ≥ 280, and for ξ = 1 too."""
    yield _RELAXED
    event = at_all_times(T, enough(R("10.4") / delta, C), accurate(v, B_t, xi))
    yield likely(4 * S * actions * delta, event)
    p = yield proof
    with given_events(p, "", p.use(lemma14_ii(epsilon=xi / sqrt(120))), p.use(corollary3)) as both:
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


def _shares(xi: Any) -> tuple[Any, Any]:
    """How far ηÂ may lie from ηA, and by what share q̂ from q."""
    return 16 * xi / sqrt(120 * 280), R("3.69") * xi / sqrt(120)


def _errors() -> Proposition:
    a, b = _shares(xi)
    return forall(i, is_pair(i), [abs(N_t / t - q(i)) <= b * q(i), abs(eta * _ERROR) <= a])


@kl_sampled.lemma
def errors() -> Stating:
    """The errors of q̂ and of Â, on the events of Lemma 14 and Corollary 3."""
    error = xi / sqrt(120)
    counted = abs(N_t / t - q(i)) <= R("3.69") * error * q(i)
    advantage = abs(_ERROR) <= 16 * gamma * sup(v) * sqrt(x_t)
    yield from (_RELAXED, assume(t >= 1), assume("(late)", enough(R("10.4") / delta, C)))
    yield assume("(14)", forall(i, is_pair(i), later(error), counted))
    yield assume("(3)", forall(i, is_pair(i), LATE, advantage))
    yield _errors()
    p = yield proof
    p.know(facts.sup_bounds["sign"])
    u, odds, scale, rate = lnln(2 * t), log(R("10.4") / delta), eta * gamma * sup(v), beta * xi**2
    share, logs = p.have([rate > 0, rate <= beta, scale >= 0], A2), p.use(rates)
    size = p.use(_sample_size(u=u, y=odds, x=rate, z=scale), share, logs, logarithms, p["(late)"])
    same = p.have(beta * error**2 == rate / 120)
    sooner = p.have((1 + confidence(delta)) / (rate / 120) <= 120 * (odds + 1) / rate, logs, share)
    first = p.have(later(error), same, sooner, size)
    second = p.have(LATE, enough_samples(u=u, A=odds, y=t * beta), size, share, logs)
    small = p.have(120 * 280 * scale**2 * x_t <= xi**2, size, A2)
    with p.show(""):
        near = p.have(advantage, p["(3)"], second)
        p.use(_exponent(x=x_t, z=gamma * sup(v), y=eta, u=_ERROR), near, small, logs)
        p.have(counted, p["(14)"], first)


@kl_sampled.lemma
def plug_in() -> Stating:
    """Such errors leave the weights within a share ξ."""
    yield from (assume(t >= 1, xi > 0, xi <= 1), assume("(errors)", _errors()))
    yield accurate(v, B_t, xi)
    p = yield proof
    p.know(p.use(candidates["Z"]))
    true, hat = entries(i, eta * A(v, i)), entries(i, eta * A_hat(t, v, i, omega))
    (a, b), q_hat = _shares(xi), entries(i, N_t / t)
    low, high, whole = exp(-a), exp(a), Z_hat(t, v, omega)
    ends = p.use(_extremes)
    near = _through_exp(x=true(i), y=hat(i), z=a), p["(errors)"], ends, A2
    case = distorted(n=N, C=true, C_hat=hat, b=q, b_hat=q_hat, low=low, high=high, epsilon=b)
    found = p.use(case, near)
    sums = p.have([mass(true, q, N) == Z(v), t * mass(hat, q_hat, N) == whole], Z(v), whole)
    with p.show(""):
        ratio = p.have(B_t(i) == exp(hat(i)) / mass(hat, q_hat, N), B_t, sums, found)
        own = p.have([B(v, i) == exp(true(i)) / mass(true, q, N), B(v, i) > 0], B(v, i), sums)
        bounds = between(low / (high * (1 + b)) * B(v, i), B_t(i), high / (low * (1 - b)) * B(v, i))
        p.qed(p.have(bounds, ratio, own, found), ends, p.have(B(v, i) > 0, own))


@kl_dual.lemma
def true_weights() -> Stating:
    """The weights are λ/q, and so at most 1/β."""
    yield "range", forall(i, is_pair(i), [B(v, i) > 0, B(v, i) <= 1 / beta])
    yield "candidate", forall(i, is_pair(i), q(i) * B(v, i) == candidate(v)(i))
    yield "sum", over_pairs(q(i) * B(v, i)) == 1
    p = yield proof
    p.know(A2, p.use(candidates))
    same = p.have("candidate", p.use(model.tilted), B(v, i))
    p.have("sum", p.termwise(over_pairs(q(i) * B(v, i)) == over_pairs(candidate(v)), same))
    with p.show("range"):
        p.qed(same, p.use(at_least_a_term(f=candidate(v), k=i, low=0, high=N - 1)), candidates)


@lemma
def _sample_size() -> Stating:
    """What the sample size gives, where u is ln ln 2t, y is ln(10.4/δ), x is βξ² and z is ηγ‖v‖."""
    yield assume(t >= 1, y >= 2, x > 0, x <= 1, z >= 0, C >= 280)
    yield assume(implies(t == 1, e < 0), implies(t >= 2, e >= R("0.3")), implies(t >= 8, e >= 1))
    yield assume(t / e >= 120 * (y + 1) / x * maximum(C * z**2, 1))
    yield [e >= 1, 120 * e * (y + 1) <= t * x, 120 * 280 * z**2 * (e + y) <= t * x]
    yield t / e >= 120 * (y + 1) / x
    p = yield proof
    spread = maximum(C * z**2, 1)
    rate = p.have([120 * (y + 1) / x >= 360, spread >= 280 * z**2], p.hypotheses)
    plain = p.have(t / e >= 120 * (y + 1) / x, rate, p.hypotheses)
    large = p.have(e >= 1, plain, rate, p.hypotheses)
    cleared = p.have(120 * e * (y + 1) * spread <= t * x, large, p.hypotheses)
    summed = p.have(120 * (e + y) * spread <= t * x, cleared, large)
    p.qed(summed, cleared, large, rate, plain)
    p.defined(large)


@lemma
def _exponent() -> Stating:
    """The error u of an advantage, times y = η, where x is x_t and z is γ‖v‖."""
    yield assume(x > 0, z >= 0, y > 0, xi > 0, abs(e) <= 16 * z * sqrt(x))
    yield assume(120 * 280 * (y * z) ** 2 * x <= xi**2)
    yield abs(y * e) <= _shares(xi)[0]
    p = yield proof
    p.qed(p.have(y * z * sqrt(x) <= xi / sqrt(120 * 280), p.hypotheses), p.hypotheses)


@lemma
def _through_exp() -> Stating:
    """An error of at most z in an exponent is a factor of at most exp z."""
    yield assume(abs(x - y) <= z)
    yield between(exp(-z) * exp(x), exp(y), exp(z) * exp(x))
    p = yield proof
    p.calculus("", p.have(y >= x - z, p.hypotheses), p.have(y <= x + z, p.hypotheses))


@lemma
def _extremes() -> Stating:
    """The factors that Lemma 17 leaves are within ξ of 1."""
    a, b = _shares(xi)
    yield assume(xi > 0, xi <= 1)
    yield [
        b > 0,
        b < 1,
        exp(-a) / (exp(a) * (1 + b)) >= 1 - xi,
        exp(a) / (exp(-a) * (1 - b)) <= 1 + xi,
    ]
    p = yield proof
    twice = p.calculus(forall(x, exp(2 * x) == exp(x) / exp(-x)))
    p.qed(p.use(combined), twice(x=[a, -a]), p.have([b > 0, b < 1]))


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
    over={"xi": reals(gt=0, le=1)},
)
def combined(xi: Real) -> Conclusions:
    a, b = _shares(xi)
    yield exp(2 * a) / (1 - b) <= 1 + xi
    yield exp(-2 * a) / (1 + b) >= 1 - xi
