"""Corollary 5: enough samples give the weights B to a relative error ξ."""

from verify.logic.library.elementary import exp_increases, exp_of_sum
from verify.papers.reps.theory.batches import *

from .corollary3_advantage import corollary3
from .instances.simulation import COIN_TOSSES, RARE_JUMP, on_streams
from .kl_candidate import candidates
from .lemma14_counts import N_t, later, lemma14_ii
from .lemma15_next_value import LATE, rates, x_t
from .lemma17_normalisation import distorted, mass

ACCURACY = assume({"0 < ξ < 1": [xi > 0, xi < 1]})
C, x, y = map(real, "Cxy")
_RELAXED = assume(xi > 0, xi <= 1, C >= 280)
"""The paper has C = 480, and later 280."""
B_t = B_hat(t, v, omega)
weighted = kl_sampled.narrowed(facts=[candidates["Z"]])


def enough(odds: Any, C: Any, n: Any = t, xi: Any = xi) -> Proposition:
    """That n samples are enough for the accuracy ξ at v."""
    spread = maximum(C * (eta * gamma * sup(v)) ** 2, 1)
    return n / lnln(2 * n) >= 120 * (log(odds) + 1) / (beta * xi**2) * spread


@define(r"|#2 - B(#1)| \le #3 B(#1)", v, w, xi)
def accurate(v: Any, w: Any, xi: Any) -> Any:
    """Each weight is within a share ξ of the true one."""
    return forall(i, is_pair(i), abs(w(i) - B(v, i)) <= xi * B(v, i))


@on_streams(weighted, enough(R("10.4") / delta, 480), 4, RARE_JUMP, COIN_TOSSES).theorem(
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
    foil=Foil("ξ/160 for ξ in the first bound", share=R(1, 160)),
)
def corollary5(share: Any = 1) -> Stating:
    near = [abs(B_t(i) - B(v, i)) <= share * xi * B(v, i), B_t(i) <= B(v, i) * (1 + xi / beta)]
    yield ACCURACY
    yield "B̂", for_all_pairs(4, at_all_times(T, enough(R("10.4") / delta, 480), near))
    yield "B", forall(i, is_pair(i), B(v, i) <= 1 / beta)
    p = yield proof
    true, larger = p.use(true_weights), p.have(xi <= xi / beta, A2)
    with given_events(p, "B̂", p.use(relative(C=480))):
        p.qed(p.have(near[0]), true, larger)
    p.have("B", true)
    p.defined(logarithms)


@weighted.lemma
def relative() -> Stating:
    """The corollary for any C ≥ 280, and for ξ = 1 too."""
    yield _RELAXED
    event = at_all_times(T, enough(R("10.4") / delta, C), accurate(v, B_t, xi))
    yield likely(4 * S * actions * delta, event)
    p = yield proof
    with given_events(p, "", p.use(lemma14_ii(epsilon=xi / sqrt(120))), p.use(corollary3)) as both:
        p.qed(p.use(plug_in, p.use(errors, both.supposed)))
    p.defined(logarithms)


@weighted.lemma
def one_batch() -> Stating:
    """The corollary with δ/(4|S||A|) for δ."""
    odds = R("41.6") * S * actions / delta
    yield _RELAXED
    yield likely(delta, at_all_times(T, enough(odds, C), accurate(v, B_t, xi)))
    p = yield proof
    share, sizes = delta / (4 * S * actions), mdp["sizes"]
    small = p.have([share > 0, share < 1, 4 * S * actions * share == delta, odds > 0], sizes)
    with given_events(p, "", p.use(relative(delta=share), small), by=[small]):
        p.qed(p.have(R("10.4") / share == odds, sizes))
    p.defined(logarithms, small)


_ERROR = A(v, i) - A_hat(t, v, i, omega)


def _shares(xi: Any) -> tuple[Any, Any]:
    """How far ηÂ may lie from ηA, and by what share q̂ from q."""
    return 16 * xi / sqrt(120 * 280), R("3.69") * xi / sqrt(120)


def _errors() -> Proposition:
    a, b = _shares(xi)
    return forall(i, is_pair(i), [abs(N_t / t - q(i)) <= b * q(i), abs(eta * _ERROR) <= a])


@weighted.lemma
def errors() -> Stating:
    """The errors of q̂ and of Â, on the events of Lemma 14 and Corollary 3."""
    error = xi / sqrt(120)
    counted = abs(N_t / t - q(i)) <= R("3.69") * error * q(i)
    advantage = abs(_ERROR) <= 16 * gamma * sup(v) * sqrt(x_t)
    yield from (_RELAXED, assume(t >= 1), assume("(late)", enough(R("10.4") / delta, C)))
    yield assume("Lemma 14", forall(i, is_pair(i), later(error), counted))
    yield assume("Corollary 3", forall(i, is_pair(i), LATE, advantage))
    yield _errors()
    p = yield proof
    u, odds, scale, rate = lnln(2 * t), log(R("10.4") / delta), eta * gamma * sup(v), beta * xi**2
    share, logs = p.have([rate > 0, rate <= beta, beta <= 1, scale >= 0], A2), p.use(rates)
    square = p.have(forall(x, x > 0, x * (beta * (xi / sqrt(x)) ** 2) == rate))
    case = _sample_size(a=u, y=odds, x=rate, b=scale, m=confidence(delta), W=beta * error**2)
    p.have([implies(t == 1, u < 0), implies(t >= 2, u >= R("0.3"))], logarithms)
    size = p.use(case, share, square(x=120), logs, logarithms, p["(late)"])
    second = p.have(LATE, enough_samples(u=u, A=odds, y=t * beta), size, share, logs)
    small = p.have(120 * 280 * scale**2 * x_t <= xi**2, size, A2)
    signs = p.have([x_t > 0, scale >= 0], share, logs)
    root = p.have(scale * sqrt(x_t) * sqrt(120 * 280) <= xi, small, signs)
    with p.show(""):
        near = p.have(abs(eta * _ERROR) <= 16 * (scale * sqrt(x_t)), p["Corollary 3"], second)
        p.qed(near, root, p.have(counted, p["Lemma 14"], size))


@weighted.lemma
def plug_in() -> Stating:
    """Such errors leave the weights within a share ξ."""
    yield from (assume(t >= 1, xi > 0, xi <= 1), assume("(errors)", _errors()))
    yield accurate(v, B_t, xi)
    p = yield proof
    true, hat = entries(i, eta * A(v, i)), entries(i, eta * A_hat(t, v, i, omega))
    (a, b), q_hat = _shares(xi), entries(i, N_t / t)
    low, high, whole = exp(-a), exp(a), Z_hat(t, v, omega)
    twice = p.calculus(forall(x, exp(2 * x) == exp(x) / exp(-x)))
    ends = p.use(combined), twice(x=[a, -a]), p.have([b > 0, b < 1])
    less = p.have([low / (high * (1 + b)) >= 1 - xi, high / (low * (1 - b)) <= 1 + xi], ends)
    old, new = true(i), hat(i)
    order = exp_increases(x=old - a, y=new), exp_increases(x=new, y=old + a)
    near = order, exp_of_sum(x=old, y=[a, -a]), p["(errors)"], ends[2], A2
    case = distorted(n=N, C=true, C_hat=hat, b=q, b_hat=q_hat, low=low, high=high, epsilon=b)
    found, before, after = p.use(case, near), mass(true, q, N), mass(hat, q_hat, N)
    sums = [p.termwise(before == over_pairs(q(i) * exp(true(i)))), Z(v), whole]
    sums += [p.termwise(t * after == over_pairs(N_t * exp(hat(i))))]
    with p.show(""):
        ratio = p.have(B_t(i) == exp(hat(i)) / after, B_t, sums, found)
        own = p.have([B(v, i) == exp(true(i)) / before, B(v, i) > 0], B(v, i), sums)
        bounds = between(low / (high * (1 + b)) * B(v, i), B_t(i), high / (low * (1 - b)) * B(v, i))
        p.qed(p.have(bounds, ratio, own, found), less, p.have(B(v, i) > 0, own))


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
    p.have("range", same, p.use(facts.marginals["whole"](lam=candidate(v))), B(v, i))


@lemma
def _sample_size() -> Stating:
    """What the sample size gives, where a is ln ln 2t, y is ln(10.4/δ), x is βξ² and b is ηγ‖v‖."""
    spread, least = maximum(C * b**2, 1), 120 * (y + 1) / x
    yield assume(t >= 1, y >= 2, x > 0, x <= 1, b >= 0, C >= 280, t / a >= least * spread)
    yield assume(implies(t == 1, a < 0), implies(t >= 2, a >= R("0.3")), implies(t >= 8, a >= 1))
    yield assume(m <= y, 120 * W == x)
    yield t / a >= (1 + m) / W
    yield [a >= 1, 120 * a * (y + 1) <= t * x, 120 * 280 * b**2 * (a + y) <= t * x]
    p = yield proof
    rate = p.have([least >= 360, spread >= 280 * b**2], p.hypotheses)
    plain = p.have(t / a >= least, rate, p.hypotheses)
    p.defined(large := p.have(a >= 1, plain, rate, p.hypotheses))
    cleared = p.have(120 * a * (y + 1) * spread <= t * x, large, p.hypotheses)
    sooner = p.have((1 + m) / W <= least, m <= y, 120 * W == x)
    p.qed(p.have(120 * (a + y) * spread <= t * x, cleared, large), cleared, rate, plain, sooner)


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
