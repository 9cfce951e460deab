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
C, odds, risk = real("C"), real("odds", "Q"), real("risk", r"\delta'")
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
    lapses=Lapse(
        r"""The corollary is said to follow from Corollaries 3 and 4 and Lemma 14. Combined in
        the direct way they give $111 \cdot 16\,\xi/240 = 7.4\,\xi$, or about half that with the
        first bound of Corollary 3.""",
        r"Bound $\hat B/B$ directly, keeping the errors in $A$ and in $q$ apart.",
        cause=causes.CONSTANT_OF_COROLLARY5,
    ),
    foil=Foil("ξ/160 for ξ in the first bound", share=R(1, 160)),
)
def corollary5(share: Any = 1) -> Stating:
    near = [abs(B_t(i) - B(v, i)) <= share * xi * B(v, i), B_t(i) <= B(v, i) * (1 + xi / beta)]
    yield ACCURACY
    yield "B̂", for_all_pairs(4, at_all_times(T, enough(R("10.4") / delta, 480), near))
    yield "B", forall(i, is_pair(i), B(v, i) <= 1 / beta)
    p = yield proof
    case = one_batch(C=480, odds=R("10.4") / delta, risk=4 * S * actions * delta)
    with given_events(p, "B̂", p.use(case)):
        p.qed(p.have(near[0]), true_weights["range"], p.have(xi <= xi / beta, A2))
    p.have("B", true_weights["range"])


@weighted.lemma
def one_batch() -> Stating:
    """The corollary for any C ≥ 280, and for ξ = 1 too."""
    yield from (_RELAXED, assume(odds == R("10.4") / delta, risk == 4 * S * actions * delta))
    yield likely(risk, at_all_times(T, enough(odds, C), accurate(v, B_t, xi)))
    p = yield proof
    old, new, q_hat = (entries(i, x) for x in (eta * A(v, i), eta * A_hat(t, v, i, omega), N_t / t))
    (a, b), before, after = _shares(xi), mass(old, q, N), mass(new, q_hat, N)
    low, high, small = exp(-a), exp(a), p.have([b > 0, b < 1])
    ends = p.use(combined), exp_of_sum(x=[2 * a, -2 * a], y=[a, -a]), small
    less = p.have([low / (high * (1 + b)) >= 1 - xi, high / (low * (1 - b)) <= 1 + xi], ends)
    with given_events(p, "", p.use(lemma14_ii(epsilon=xi / sqrt(120))), p.use(corollary3)) as both:
        errors = [abs(q_hat(j) - q(j)) <= b * q(j), abs(new(j) - old(j)) <= a]
        near = p.have(forall(j, is_pair(j), errors), p.use(_sample_size), both.supposed(i=j))
        order = exp_increases(x=old(j) - a, y=new(j)), exp_increases(x=new(j), y=old(j) + a)
        each = forall(j, is_pair(j), between(low * exp(old(j)), exp(new(j)), high * exp(old(j))))
        factors = p.have(each, near, order, exp_of_sum(x=old(j), y=[a, -a]))
        case = distorted(n=N, C=old, C_hat=new, b=q, b_hat=q_hat, low=low, high=high, epsilon=b)
        found = p.use(case, factors, near, small, A2)
        sums = p.termwise(before == over_pairs(q(i) * exp(old(i)))), Z(v), Z_hat(t, v, omega)
        whole = p.termwise(t * after == over_pairs(N_t * exp(new(i))))
        ratio = p.have(B_t(i) == exp(new(i)) / after, B_t, whole, sums, found)
        p.qed(ratio, p.have(B(v, i) == exp(old(i)) / before, B(v, i), sums), found, less)


def _shares(xi: Any) -> tuple[Any, Any]:
    """How far ηÂ may lie from ηA, and by what share q̂ from q."""
    return 16 * xi / sqrt(120 * 280), R("3.69") * xi / sqrt(120)


@weighted.lemma
def _sample_size() -> Stating:
    """With so many samples Lemma 14 and Corollary 3 apply, and the bound of the second is small."""
    u, A, scale, rate = lnln(2 * t), log(R("10.4") / delta), eta * gamma * sup(v), beta * xi**2
    yield from (_RELAXED, assume("(late)", t >= 1, enough(R("10.4") / delta, C)))
    yield [later(xi / sqrt(120)), LATE, bound := 16 * scale * sqrt(x_t) <= _shares(xi)[0]]
    p = yield proof
    spread, least, logs = maximum(C * scale**2, 1), 120 * (A + 1) / rate, p.use(rates)
    signs = p.have([rate > 0, rate <= beta, beta <= 1, scale >= 0, spread >= 280 * scale**2], A2)
    plain = p.have([least >= 360, least <= t / u], p.have(least >= 360, signs, logs), p["(late)"])
    p.defined(large := p.have(u >= 1, plain, logarithms["t"]), logs, signs)
    cleared = p.have(120 * (u * (A + 1)) * spread <= t * rate, large, signs, p["(late)"])
    once = p.have(120 * u * (A + 1) <= t * beta, cleared, large, signs, logs)
    linked = p.use(enough_samples(u=u, A=A, y=t * beta), once, large, logs)
    summed = p.have(120 * (u + A) * spread <= t * rate, cleared, linked)
    small = p.have(120 * 280 * (scale * sqrt(x_t)) ** 2 <= xi**2, summed, signs, logs)
    root = p.have(scale * sqrt(x_t) * sqrt(120 * 280) <= xi, small)
    share = beta * (xi / sqrt(120)) ** 2
    sooner = p.have((1 + confidence(delta)) / share <= (A + 1) / share, p.have(share > 0), logs)
    applies = p.have(later(xi / sqrt(120)), sooner, p.have((A + 1) / share == least), plain)
    p.qed(applies, p.have(LATE, linked, logs), p.have(bound, root))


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


steps = scalars.narrowed(step_of="reps.corollary5")


@steps.step(
    "reps.corollary5.step1",
    title="The sample size is enough for Corollary 3",
    over={"u": reals(ge=1), "A": reals(ge=2), "y": reals(ge=lambda u, A: 120 * u * (A + 1))},
)
def enough_samples(u: Real, A: Real, y: Real) -> Conclusions:
    r"""Write $u = \ln\ln(2t)$, $A = \ln(10.4/\delta)$ and $y = t\beta$."""
    yield chain(u + A, u * (A + 1), y / 6)


@steps.step(
    "reps.corollary5.step2",
    title="The errors in A and q come to at most ξ",
    reading="This step is ours; the paper gives no calculation.",
    over={"xi": reals(gt=0, le=1)},
)
def combined(xi: Real) -> Conclusions:
    r"""Even with 280 for 480, $\eta|\hat A - A| \le 16\xi/\sqrt{120 \cdot 280}$ and
    $|\hat q - q| \le 3.69\,\xi q/\sqrt{120}$. These are the extremes of $\hat B/B$."""
    a, b = _shares(xi)
    yield exp(2 * a) / (1 - b) <= 1 + xi
    yield exp(-2 * a) / (1 + b) >= 1 - xi
