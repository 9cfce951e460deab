"""Lemma 15: the sample mean of the next value concentrates."""

from verify.logic.library.elementary import exp_sign
from verify.papers.reps.theory.batches import *

from .instances.simulation import COIN_TOSSES, FAR_TAIL, on_streams
from .lemma14_counts import N_t, deviation, from_a_pair, in_band

UNCHECKED = (defines("29", "the accuracy ε that is asked of an estimate of W"),)
LATE = lnln(2 * t) + confidence(delta) <= t * beta / 6


@define("x_{#1}", t, delta)
def _x(t: Any, delta: Any) -> Any:
    return (lnln(2 * t) + log(R("10.4") / delta)) / (t * beta)


x_t = _x(t, delta)
late = on_streams(confident, LATE, 2, COIN_TOSSES)


@late.theorem(
    "reps.lemma15",
    title="The sample mean of the next value concentrates",
    lapses=Lapse(
        r"""The proof takes $N_t \ge tq/4$ from Lemma 14 at times with $\ln\ln(2t)$ in the
        condition, but our copy of that lemma has $\ln(2t)$, and its proof needs that.""",
        r"""Ville's inequality for one exponential martingale gives $N_t \ge tq/4$ at all those
        times, with probability at least $1 - \delta$.""",
        cause=causes.LOST_SYMBOLS,
    ),
    foil=Foil("0.4 for 8", C=R("0.4")),
)
def lemma15(C: Any = 8) -> Stating:
    error = abs(ahead(v, i) - W_hat(t, v, i, omega))
    event = at_all_times(T, LATE, [N_t > 0, error <= C * sup(v) * (sqrt(x_t) + x_t)])
    yield for_all_pairs(2, event)
    p = yield proof
    with pair_by_pair(p, event, band["below"], errors):
        x, u, odds, rate = t * q(i), lnln(2 * t), log(R("10.4") / delta), p.use(rates)
        seen, level = p.have([t * beta > 0, t * beta <= x, N_t >= x / 4], A2), u + odds
        signs = p.have([u >= 0, level > 0], logarithms["t"], rate), seen
        eq30 = eq30_repaired(x=x, u=u, A=odds), _REACH, rate, signs
        small = p.calc(
            _REACH / N_t,
            (prev <= 4 / x * _bracket(x, level), p.have(_REACH <= _bracket(x, level), eq30), signs),
            (prev <= 8 * (sqrt(level / x) + level / x), eight_repaired(x=x, L=level), signs),
            (prev <= 8 * (sqrt(x_t) + x_t), p.have(between(0, level / x, x_t), signs)),
        )
        p.qed(p.have(error <= sup(v) * (_REACH / N_t), W_hat(t, v, i, omega), seen), small, seen)
    p.defined(rates)


@on_streams(confident, LATE, 2, COIN_TOSSES, FAR_TAIL).theorem(
    "reps.lemma15.step2",
    step_of="reps.lemma15",
    title="The counts are in their band from the earlier time on",
    foil=Foil("a band of ±47% for one of ±75%", width=R("0.47")),
)
def earlier_band(width: Any = R(3, 4)) -> Stating:
    event = at_all_times(T, LATE, in_band(width))
    yield for_all_pairs(2, event)
    p = yield proof
    with pair_by_pair(p, event, band["below"], band["above"]):
        p.qed()


@confident.lemma
def band() -> Stating:
    """The supermartingale exp(λN − ctq) stays below 1/δ, and so a late count in its band."""
    yield assume(is_pair(i))
    yield "below", likely(delta, at_all_times(T, LATE, N_t >= t * q(i) / 4))
    yield "above", likely(delta, at_all_times(T, LATE, N_t <= 7 * t * q(i) / 4))
    p = yield proof
    odds, X = p.calculus(log(1 / delta) <= confidence(delta) - 1, delta > 0), visit(i, k) * 1
    line = probability.chernoff(Y=lambda t, h, k: visit(i, k) * 1, V=lambda t, h: q(i))
    row = p.termwise(over_states(P(i, s) * 1) == over_states(P(i, s))), mdp["P"]
    for side, lam, c in ("below", R(-1), R("-0.6")), ("above", R(1, 2), R("0.7")):
        moment, seen = (sample_mean(entries(k, x)) for x in (exp(lam * X), X))
        ends = p.calculus(exp(lam) <= 1 + c), exp_sign(x=lam * X), a_sample
        chord = p.termwise(moment <= MASS + c * seen, ends), exp_sign(x=c * q(i))
        means = from_a_pair(g=lambda s: 1), mean_of_one, row
        with given_events(p, side, p.use(samples(line(lam=lam, c=c)), chord, means)):
            late = p.have([t * q(i) > 0, log(1 / delta) <= t * q(i) / 6], odds, A2)
            p.qed(N_t, p.termwise(total(j, 1, t, q(i)) == t * q(i)), late)


_REACH = reach(t, q(i), 2, delta / 2)


@confident.lemma
def errors() -> Stating:
    """The errors of the samples from a pair nearly cancel: (30), as repaired."""
    unit, mean, spread = cases(sup(v) > 0, 1 / sup(v), 0), ahead(v, i), next_variance(v, i)
    yield assume(is_pair(i))
    yield likely(delta, at_all_times(T, abs(N_t * mean - collected(t, v)) <= sup(v) * _REACH))
    p = yield proof
    g, squares = entries(s, unit * (mean - v(s))), over_states(P(i, s) * (mean - v(s)) ** 2)
    signs = p.have([q(i) > 0, between(0, unit * sup(v), 1)], A2)
    centred = p.termwise(over_states(P(i, s) * g(s)) == unit * (mean * over_states(P(i, s)) - mean))
    same = p.termwise(over_states(P(i, s) * g(s) ** 2) == unit**2 * squares), spread
    small = p.have(unit**2 * spread <= 1, signs, increments["variance"])
    each = forall(s, is_state(s), [abs(g(s)) <= 2, sup(v) * g(s) == mean - v(s)])
    size, one = p.have(each, increments["size"], signs), deviation(g=g, b=0, c=2, delta=delta / 2)
    with given_events(p, "", p.use(one, centred, mdp["P"], size, same, small)):
        parts = sup(v) * collected(t, g) == mean * collected(t, lambda s: 1) - collected(t, v)
        drawn = samples(probability.draw(j, omega))
        p.qed(p.termwise(parts, size(s=next_of(drawn)), a_sample(k=drawn), over=j), N_t)
    p.defined(levels(a=t, delta=delta / 2))


@confident.lemma
def rates() -> Stating:
    """Halving δ adds ln 2 to the logarithm, and the rate x_t is positive."""
    odds = log(R("10.4") / delta)
    yield assume(t >= 1)
    yield (halved := [confidence(delta / 2) == odds, odds == confidence(delta) + log(2)])
    yield [odds >= 2, log(2) > 0, x_t > 0]
    p = yield proof
    p.qed(p.calculus([*halved, log(2) >= R(1, 2)], delta > 0), A2)


def _bracket(x: Any, L: Any) -> Any:
    """The right side of (30), as repaired."""
    return R("1.71") * sqrt(x * L) + R("1.15") * L


@define(r"\sigma^2_{#2}(#1)", v, i, opaque=True)
def next_variance(v: Any, i: Any) -> Any:
    """The variance of the next value."""
    return over_states(P(i, s) * (ahead(v, i) - v(s)) ** 2)


steps = finite_mdp.narrowed(step_of="reps.lemma15")
_UNPAID = {"M": dense("1/2", [[["1/2", "1/2"]]] * 2, [[0], [0]]), "v": (Fraction(1), Fraction(-1))}
_SIZE = forall([i, s], is_pair(i), is_state(s), abs(ahead(v, i) - v(s)) <= 2 * sup(v))


@steps.theorem(
    "reps.lemma15.step1",
    title="The variance of one sample's error",
    edges=[COIN_TOSSES],
    cost=3,
    erratum=Erratum(
        _UNPAID,
        r"""In the bound on $\mathbb EX^2$ the second link is false for $q_{s,a} < 3/4$, and the
        first can fail for $q_{s,a} > 3/4$. The two ends are in the right order all the same.""",
        "None: the proof uses only the two ends.",
        severity="slip",
    ),
)
def variance() -> Stating:
    r"""The increment $X$ is $(Pv)_i - v_s$ if the sample goes from the pair $i$ to $s$, and 0
    if it starts elsewhere. So $\mathbb EX^2 = q_i\sigma^2_i(v)$."""
    middle = 4 * sup(v) ** 2 * q(i) * (1 - q(i))
    links = between(q(i) * next_variance(v, i), middle, q(i) * sup(v) ** 2)
    yield "variance", forall(i, is_pair(i), links)
    yield "size", _SIZE


@variance.repairing(foil=Foil("0.99 times the bound on the variance", share=R("0.99")))
def increments(share: Any = 1) -> Stating:
    ends = q(i) * next_variance(v, i) <= share * q(i) * sup(v) ** 2
    yield "variance", forall(i, is_pair(i), ends)
    yield "size", _SIZE
    p = yield proof
    with p.show("variance"):
        mean, spread = ahead(v, i), next_variance(v, i)
        expanded = (mean**2 + sup(v) ** 2) * over_states(P(i, s)) - 2 * mean * mean
        with p.each_term(over_states(P(i, s) * (mean - v(s)) ** 2) <= expanded, s) as termwise:
            p.have(v(s) ** 2 <= sup(v) ** 2, sup(v))
        p.have(spread <= sup(v) ** 2, termwise, spread)
    p.have("size", facts.mean_ahead, sup(v))


@steps.step(
    "reps.eq30",
    title="The deduction of (30) from Lemma 13",
    over=SAMPLING,
    reading=DEDUCTION,
    erratum=Erratum(
        {"t": 304, "q": Fraction(1, 4), "delta": Fraction(1, 100)},
        r"""As in (28), the factor 1.4 under the root is lost. Also $0.81$ stands for
        $2 \cdot 0.41$, and $10.2$ for $10.4$.""",
        "Only the deduction is refuted. Lemma 15 survives: its constant 8 has room.",
        cause=causes.FACTOR_UNDER_THE_ROOT,
    ),
)
def eq30(t: Real, q: Real, delta: Real) -> Conclusions:
    r"""On the left is the bound of Lemma 13 over $\|v\|_\infty$, with $c = 2\|v\|_\infty$ and
    $\delta/2$ for each sign; on the right is the bracket of (30)."""
    u, A = lnln(2 * t), log(R("10.4") / delta)
    ell, misprinted = R("1.4") * u + A, R("1.4") * u + log(R("10.2") / delta)
    printed = R("1.44") * sqrt(q * t * (u + A)) + R("0.81") * misprinted
    yield "(30)", R("1.44") * sqrt(q * t * ell) + R("0.82") * ell <= printed


@eq30.repairing(over={"x": reals(gt=0), "u": reals(ge=0), "A": reals(ge=2)})
def eq30_repaired(x: Real, u: Real, A: Real) -> Conclusions:
    r"""Write $x = tq$, $u = \ln\ln(2t)$ and $A = \ln(10.4/\delta)$, with $t \ge 2$."""
    ell = R("1.4") * u + A
    yield "(30)", R("1.44") * sqrt(x * ell) + R("0.82") * ell <= _bracket(x, u + A)


@steps.step(
    "reps.lemma15.step3",
    title="The constants come to less than 8",
    over=SAMPLING,
    erratum=Erratum(
        {"t": 10**4, "q": Fraction(1, 100), "delta": Fraction(1, 100)},
        r"Under the root, $t\ln(10.4/\delta)$ lacks the factor $q_{s,a}$ that it has in (30).",
        "None.",
        severity="slip",
    ),
)
def eight(t: Real, q: Real, delta: Real) -> Conclusions:
    r"""Write $u = \ln\ln(2t)$ and $A = \ln(10.4/\delta)$, and divide by $\|v\|_\infty$."""
    u, A = lnln(2 * t), log(R("10.4") / delta)
    bracket = R("1.44") * sqrt(t * q * u + t * A) + R("0.81") * (R("1.4") * u + A)
    yield 4 / (t * q) * bracket <= 8 * (sqrt((u + A) / (t * q)) + (u + A) / (t * q))


@eight.repairing(over={"x": reals(gt=0), "L": reals(gt=0)})
def eight_repaired(x: Real, L: Real) -> Conclusions:
    r"""Write $x = tq$ and $L = \ln\ln(2t) + \ln(10.4/\delta)$, and use the repaired (30)."""
    yield 4 / x * _bracket(x, L) <= 8 * (sqrt(L / x) + L / x)


def _next_error(q: Real, N: Real, xi: Real) -> Real:
    """The next sample misses the pair, or joins its N samples with an error of mean 0."""
    return (1 - q) * xi + q * N * xi / (N + 1)


@steps.step(
    "reps.lemma15.step4",
    title="The conditional mean of the running mean's error",
    over={"q": reals(gt=0, le=1), "N": integers(ge=1), "xi": reals()},
    reading="""This is said where Ŵ is defined, before the lemma. The past is read as including the
    first t − 1 samples, as it does in the lemma's proof.""",
    erratum=Erratum(
        {"q": Fraction(1, 2), "N": 1, "xi": Fraction(1)},
        """The error of a running mean is not a martingale difference: given the past, it keeps a
        share $1 - q/(N + 1)$ of its last value.""",
        "None: the proof uses the errors of single samples, which do have conditional mean 0.",
        severity="slip",
    ),
)
def running_mean(q: Real, N: Real, xi: Real) -> Conclusions:
    r"""After $t - 1$ samples, let a pair have the count $N$ and the error
    $\xi = \hat W - W$. The left side is $\mathbb E[\xi(t) \mid \mathcal F_{t-1}]$."""
    yield equal(_next_error(q, N, xi), 0)


running_mean_repaired = running_mean.repaired(
    lambda q, N, xi: _next_error(q, N, xi) == (1 - q / (N + 1)) * xi
)
