"""Lemma 14: every pair is sampled about as often as it should be."""

from verify.papers.reps.theory.batches import *

from .instances.simulation import COIN_TOSSES, FAR_TAIL, on_streams
from .lemma13_bernstein import steady

LATE = log(2 * t) + confidence(delta) <= t * beta / 6
N_t, g = count(t, i, omega), sequence("g")


def in_band(width: Any) -> Proposition:
    return between((1 - width) * t * q(i), N_t, (1 + width) * t * q(i))


@on_streams(confident, LATE, 2, COIN_TOSSES, FAR_TAIL).theorem(
    "reps.lemma14.i",
    title="Every pair is sampled about as often as it should be",
    reading="""Our copy has ln(2t) where the proof and Lemma 15 have ln ln(2t). It is kept, and
    reps.lemma15.step2 proves the other reading.""",
    foil=Foil("a band of ±45% for one of ±75%", width=R("0.45")),
)
def lemma14_i(width: Any = R(3, 4)) -> Stating:
    event = at_all_times(T, LATE, in_band(width))
    yield for_all_pairs(2, event)
    p = yield proof
    with pair_by_pair(p, event, counted):
        mean, level, signs = t * q(i), ell(delta), p.have(t * q(i) >= t * beta, A2)
        root = p.have(sqrt(mean * level) == level * sqrt(mean / level), signs, A2)
        young = split_repaired(z=mean / level), root, signs, reach(t, q(i), 1, delta)
        half = p.have(abs(N_t - mean) <= mean / 2 + R(3, 2) * level, young, N_t)
        p.qed(half, three_quarters(x=mean, y=log(2 * t), A=confidence(delta)), signs)


def later(epsilon: Any = epsilon) -> Proposition:
    return t / lnln(2 * t) >= (1 + confidence(delta)) / (beta * epsilon**2)


@on_streams(confident, later(), 2, COIN_TOSSES, FAR_TAIL).theorem(
    "reps.lemma14.ii",
    title="The frequencies have a small relative error",
    foil=Foil("0.75 for 3.69", C=R("0.75")),
)
def lemma14_ii(C: Any = R("3.69")) -> Stating:
    event = at_all_times(T, later(), abs(N_t / t - q(i)) <= C * epsilon * q(i))
    yield assume(epsilon > 0, epsilon < 1)
    yield for_all_pairs(2, event)
    p = yield proof
    with pair_by_pair(p, event, counted):
        mean, level, share, logs = t * q(i), ell(delta), beta * epsilon**2, p.use(logarithms["t"])
        signs = p.have([share > 0, share <= 1, epsilon * mean > 0, beta <= q(i)], A2)
        # The printed product needs t ≥ 3, and the condition allows t = 2.
        late = p.have([t >= 2, lnln(2 * t) * (1 + confidence(delta)) <= t * share], signs, logs)
        small = p.have(between(0, level, R("2.89") * (t * share)), late, logs)
        own = p.have(between(0, level, R("2.89") * epsilon**2 * mean), small, signs)
        root = p.have(sqrt(mean * level) <= R("1.7") * epsilon * mean, own, signs)
        linear = p.have(level <= R("2.89") * epsilon * mean, own, signs), reach(t, q(i), 1, delta)
        p.have(abs(N_t - mean) <= R("3.69") * epsilon * mean, root, linear, signs, N_t)


@sampled.lemma
def from_a_pair() -> Stating:
    """The mean of what is g at the next state if a sample starts at the pair i, and else 0."""
    yield assume(is_pair(i))
    yield sample_mean(lambda k: visit(i, k) * g(next_of(k))) == q(i) * over_states(P(i, s) * g(s))
    p = yield proof
    own, row = indicator(j == i), q(j) * over_states(P(j, s) * g(s))
    with p.each_term(expected(own * g(s2)) == over_pairs(cases(j == i, row, 0), j), j) as rows:
        p.termwise(q(j) * over_states(P(j, s2) * (own * g(s2)), s2) == own * row)
    single = single_term(f=entries(j, row), k=i, low=0, high=N - 1)
    p.qed(over_samples(cell=lambda j, s: indicator(j == i) * g(s)), rows, single)


@confident.lemma
def deviation() -> Stating:
    """Lemma 13 for both signs of what a pair's samples collect of g, whose mean there is b."""
    mean, square = over_states(P(i, s) * g(s)), over_states(P(i, s) * g(s) ** 2)
    yield assume("(moments)", is_pair(i), mean == b, square <= 1, c > 0, abs(b) <= c)
    yield assume("(size)", forall(s, is_state(s), [abs(g(s)) <= c, abs(g(s) - b) <= c]))
    excess = collected(t, g) - t * q(i) * b
    yield likely(2 * delta, at_all_times(T, abs(excess) <= reach(t, q(i), c, delta)))
    p = yield proof
    X, m, share = visit(i, k) * g(next_of(k)), q(i) * b, p.use(facts.marginals["whole"](lam=q))
    one, two = sample_mean(entries(k, X)), sample_mean(lambda k: visit(i, k) * g(next_of(k)) ** 2)
    known = from_a_pair(g=[g, lambda s: g(s) ** 2]), mean_of_one, p["(moments)"], A2, share
    sides, signed = [], [entries(k, X - m), entries(k, m - X)]
    for sign, f in zip((1, -1), signed):
        centred = p.termwise(sample_mean(f) == sign * (one - m * MASS))
        spread = p.termwise(sample_mean(entries(k, f(k) ** 2)) == two - 2 * m * one + m**2 * MASS)
        bound = samples(steady(Y=lambda t, h, k, f=f: f(k), m=q(i)))
        sides.append(p.use(bound, centred, spread, known, a_sample, p["(size)"](s=next_of(k))))
    with given_events(p, "", *sides):
        sums = (samples(sample_sum(t, f)) == x for f, x in zip(signed, (excess, -excess)))
        p.qed(list(map(p.termwise, sums)))


counted = deviation(g=lambda s: 1, b=1, c=1)
"""The count of a pair stays near its mean: (28), as repaired."""


steps, part_i, part_ii = (scalars.narrowed(step_of=f"reps.lemma14{x}") for x in ("", ".i", ".ii"))
_EQ28 = {"t": 1000, "q": Fraction(1, 100), "delta": Fraction(1, 100)}


@steps.step(
    "reps.eq28",
    title="The deduction of (28) from Lemma 13",
    statement=r"""Take $c = 1$, $m = q$ and $W_t = tq(1 - q)$, and let $u = \ln\ln(2t)$ and
    $A = \ln(5.2/\delta)$. The bound of Lemma 13 is then at most
    $$1.44\sqrt{qt(u + A)} + 0.41(1.4u + A).$$""",
    over=SAMPLING,
    reading=DEDUCTION,
    proof=None,
    erratum=Erratum(
        _EQ28,
        r"""Under the root, $\ln\ln(2t)$ has lost the factor 1.4 that it has in Lemma 13. So (28)
        does not follow from that lemma.""",
        "Only the deduction is refuted. Both parts of Lemma 14 survive.",
        cause=causes.FACTOR_UNDER_THE_ROOT,
    ),
)
def eq28(t: Real, q: Real, delta: Real) -> Conclusions:
    u, A = lnln(2 * t), log(R("5.2") / delta)
    printed = R("1.44") * sqrt(q * t * (u + A)) + R("0.41") * (R("1.4") * u + A)
    yield "(28)", boundary(t * q * (1 - q), q, 1, delta) <= printed


@steps.theorem(
    "reps.eq28.repaired",
    title=eq28.title,
    reading=DEDUCTION,
    given=eq28.given,
    edges=[_EQ28],
    foil=Foil("1.39 for 1.4 under the root", s=R("1.39")),
)
def eq28_repaired(s: Any = R("1.4")) -> Stating:
    r"""$\mathcal B$ is the bound of Lemma 13, here at $W_t = tq(1 - q)$, $m = q$ and $c = 1$."""
    q = real("q")
    yield from (RANGES, assume(q > 0))
    root = sqrt(t * q * (s * lnln(2 * t) + confidence(delta)))
    bound = R("1.44") * root + R("0.41") * ell(delta)
    yield "(28)", stitched(t * q * (1 - q), q, 1, delta) <= bound
    p = yield proof
    W = t * q * (1 - q)
    z, size = maximum(W / q, 1), p.have(between(q, maximum(W, q), t * q))
    own, signs = ell(delta, z), p.use(levels(a=z), early := p.have([z >= 1, z <= t]))
    rising = log_increases(x=2 * z, y=2 * t), log_increases(x=log(2 * z), y=log(2 * t))
    less = p.have([own > 0, own <= ell(delta)], early, signs, rising, levels(a=t))
    under = p.have(between(0, maximum(W, q) * own, t * q * ell(delta)), less, size)
    p.qed(p.have(sqrt(maximum(W, q) * own) <= root, under), less, stitched(W, q, 1, delta))
    p.defined(signs, less, under, levels(a=t))


@part_i.step(
    "reps.lemma14.step1",
    title="The deviation is split between the mean and the logarithms",
    over=SAMPLING,
    erratum=Erratum(
        {"t": 1000, "q": Fraction(3, 250), "delta": Fraction(1, 8)},
        r"""Young's inequality leaves $1.44^2/2 + 0.41 \cdot 1.4 > 1.6$ times $\ln\ln(2t)$, and the
        right side has only $1.5$. The link is printed for all $t$, and fails only early on.""",
        r"None: it holds wherever $\ln\ln(2t) + \ln(5.2/\delta) \le tq/6$, as when it is used.",
        severity="slip",
    ),
)
def split(t: Real, q: Real, delta: Real) -> Conclusions:
    """Link (i) of (28)."""
    u, A = lnln(2 * t), log(R("5.2") / delta)
    deviation = R("1.44") * sqrt(q * t * (u + A)) + R("0.41") * (R("1.4") * u + A)
    yield deviation <= t * q / 2 + R(3, 2) * (u + A)


@split.repairing(over={"z": reals(gt=0)})
def split_repaired(z: Real) -> Conclusions:
    r"""Put $\ell = 1.4\ln\ln(2t) + \ln(5.2/\delta)$ for each logarithm, divide by it, and
    write $z = tq/\ell$."""
    yield R("1.44") * sqrt(z) + R("0.41") <= z / 2 + R(3, 2)


@part_i.step(
    "reps.lemma14.step2",
    title="Late enough, the deviation is at most three quarters of the mean",
    over={"y": reals(ge=R(1, 2)), "A": reals(gt=0), "x": reals(ge=lambda y, A: 6 * (y + A))},
)
def three_quarters(x: Real, y: Real, A: Real) -> Conclusions:
    r"""Write $x = tq$, $y = \ln(2t)$ and $A = \ln(5.2/\delta)$."""
    yield x / 2 - R(3, 2) * (R("1.4") * log(y) + A) >= x / 4


@part_ii.step(
    "reps.lemma14.step3",
    title="The logarithms become a product",
    over={"u": reals(ge=R(1, 2)), "A": reals(ge=1), "x": reals(ge=lambda u, A: u * (1 + A))},
)
def product(x: Real, u: Real, A: Real) -> Conclusions:
    r"""Write $x = tq$, $u = \ln\ln(2t)$ and $A = \ln(5.2/\delta)$, with $t \ge 3$. The factor
    1.4 of the repaired (28) is carried along."""
    ell, y = R("1.4") * u + A, u * (1 + A)
    yield chain(
        R("1.44") * sqrt(x * ell) + R("0.41") * ell,
        R("2.88") * sqrt(x * y) + R("0.81") * y,
        R("3.69") * sqrt(x * y),
    )


@part_ii.step(
    "reps.lemma14.step4",
    title="The deviation is a share ε of the mean",
    over=SAMPLING
    | {"epsilon": reals(gt=0, lt=1), "y": reals(gt=0, le=lambda t, q, epsilon: t * q * epsilon**2)},
    erratum=Erratum(
        {"t": 1000, "q": Fraction(1, 4), "epsilon": Fraction(1, 4), "y": Fraction(15)},
        "The last line of the chain lacks a factor $t$.",
        "None: the statement divides by $t$.",
        cause=causes.LOST_SYMBOLS,
    ),
)
def share_of_mean(t: Real, q: Real, epsilon: Real, y: Real) -> Conclusions:
    r"""Write $y = \ln\ln(2t)\,(1 + \ln(5.2/\delta))$."""
    yield sqrt(q * t * y) <= q * epsilon


share_of_mean_repaired = share_of_mean.repaired(
    lambda t, q, epsilon, y: sqrt(q * t * y) <= t * q * epsilon
)
