"""Lemma 15: the sample mean of the next value concentrates."""

from verify.logic.library.elementary import exp_sign
from verify.papers.reps.theory.batches import *

from .instances.simulation import COIN_TOSSES, on_streams
from .lemma14_counts import SAMPLES, N_t, deviation, in_band

UNCHECKED = (defines("29", "the accuracy ε that is asked of an estimate of W"),)
LATE = lnln(2 * t) + confidence(delta) <= t * beta / 6


@define("x_{#1}", t, delta)
def _x(t: Any, delta: Any) -> Any:
    return (lnln(2 * t) + log(R("10.4") / delta)) / (t * beta)


x_t = _x(t, delta)


@confident.theorem(
    "reps.lemma15",
    title="The sample mean of the next value concentrates",
    lead=SAMPLES,
    lapses=(
        Lapse(
            r"""The proof takes $N_t \ge tq/4$ from Lemma 14 at times with $\ln\ln(2t)$ in the
            condition, but our copy of that lemma has $\ln(2t)$, and its proof needs that.""",
            r"""Ville's inequality for one exponential martingale gives $N_t \ge tq/4$ at all those
            times, with probability at least $1 - \delta$.""",
            cause=causes.LOST_SYMBOLS,
        ),
    ),
    foil=Foil("0.4 for 8", C=R("0.4")),
    **on_streams(LATE, 2, COIN_TOSSES),
)
def lemma15(C: Any = 8) -> Stating:
    near = abs(ahead(v, i) - W_hat(t, v, i, omega)) <= C * sup(v) * (sqrt(x_t) + x_t)
    event = at_all_times(T, LATE, [N_t > 0, near])
    yield for_all_pairs(2, event)
    p = yield proof
    with pair_by_pair(p, 2, event) as goal:
        often, summed = p.use(one_line(rate=R(1, 4))), p.use(errors)
        with given_events(p, goal, often, summed) as both:
            enough = p.use(inside_lines(x=t * q(i), n=N_t), both.supposed, A2)
            p.use(on_the_events, p.have(N_t >= t * q(i) / 4, enough), both.supposed)
    p.defined(rates)


@confident.theorem(
    "reps.lemma15.step2",
    step_of="reps.lemma15",
    title="The counts are in their band from the earlier time on",
    lead=SAMPLES,
    foil=Foil("a band of ±10% for one of ±75%", width=R("0.1")),
    **on_streams(LATE, 2, COIN_TOSSES),
)
def earlier_band(width: Any = R(3, 4)) -> Stating:
    event = at_all_times(T, LATE, in_band(width))
    yield for_all_pairs(2, event)
    p = yield proof
    with pair_by_pair(p, 2, event) as goal:
        lines = [p.use(one_line(rate=rate)) for rate in (R(1, 4), R(7, 4))]
        with given_events(p, goal, *lines) as both:
            p.use(inside_lines(x=t * q(i), n=N_t), both.supposed, A2)
    p.defined(levels)


x, y, z, n, size, rate = map(real, ("x", "y", "z", "n", "size", "rate"))


def line(rate: Any, n: Any, mean: Any) -> Proposition:
    """The supermartingale rate^N exp(−mean (rate − 1)) is at most 1/δ, in logarithms."""
    return n * log(rate) + (1 - rate) * mean <= log(1 / delta)


@confident.lemma
def one_line() -> Stating:
    yield assume(is_pair(i), rate > 0)
    yield likely(delta, at_all_times(T, line(rate, N_t, t * q(i))))
    p = yield proof

    def step(k: Any) -> Formula:
        return log(rate) * visit(i, k)

    with p.show(forall(k, exp(step(k)) == cases(pair_of(k) == i, rate, 1))) as shape:
        p.qed(p.calculus([exp(log(rate)) == rate, exp(0 * rate) == 1], rate > 0))
    mean = p.use(mean_on_a_pair(f=lambda k: exp(step(k)), g=lambda s: rate, b=1), shape)
    row, cost = p.have(over_states(P(i, s) * rate) == rate, mdp["P"]), (rate - 1) * q(i)
    small = p.have(sample_mean(lambda k: exp(step(k))) <= exp(cost), mean, row, exp_sign(x=cost))
    ville = probability.compensated(Y=lambda t, h, k: step(k), V=lambda t, h: cost)
    with given_events(p, "", p.use(samples(ville), small)):
        whole = p.have(samples(sample_sum(t, step)) == log(rate) * N_t, N_t)
        p.qed(whole, p.have(total(j, 1, t, cost) == t * cost))


def _error(k: Any) -> Formula:
    return visit(i, k) * (ahead(v, i) - v(next_of(k)))


_SUM = samples(sample_sum(t, _error))
_SCALE = cases(sup(v) > 0, sup(v), 1)
_EQ30 = abs(_SUM) <= reach(t, q(i) * _SCALE**2, 2 * _SCALE, delta / 2)


@confident.lemma
def errors() -> Stating:
    yield assume(is_pair(i))
    yield likely(delta, at_all_times(T, _EQ30))
    p = yield proof
    signs = p.have([q(i) > 0, _SCALE > 0, between(0, sup(v), _SCALE)], A2, facts.sup_bounds["sign"])
    mean = p.have(over_states(P(i, s) * (ahead(v, i) - v(s))) == 0, mdp["P"])
    spread = increments["variance"], next_variance(v, i)
    small = p.have(q(i) * next_variance(v, i) <= q(i) * _SCALE**2, spread, signs)
    scales = {"c": 2 * _SCALE, "m": q(i) * _SCALE**2, "delta": delta / 2}
    one = deviation(f=_error, g=lambda s: ahead(v, i) - v(s), b=0, **scales)
    p.use(one, signs, mean, small, next_variance(v, i), increments["size"])
    p.defined(levels, signs)


@confident.lemma
def rates() -> Stating:
    yield assume(t >= 1)
    yield [log(2 * t) > 0, x_t > 0, ell(delta / 2) <= R("1.4") * t * beta * x_t]
    p = yield proof
    level = lnln(2 * t) + log(R("10.4") / delta)
    logs = p.have(
        [log(2 * t) > 0, level > 0, ell(delta / 2) <= R("1.4") * level], halved, logarithms
    )
    p.qed(logs, A2)
    p.defined(logs)


@confident.lemma
def on_the_events() -> Stating:
    yield assume(t >= 1, is_pair(i))
    yield assume("(count)", N_t >= t * q(i) / 4)
    yield assume("(30)", _EQ30)
    estimate, norm, mean = W_hat(t, v, i, omega), sup(v), t * q(i)
    yield [N_t > 0, abs(ahead(v, i) - estimate) <= 8 * norm * (sqrt(x_t) + x_t)]
    p = yield proof
    rate, rare = p.use(rates), p.have([beta > 0, beta <= q(i)], A2)
    seen = p.have([mean > 0, N_t > 0, norm >= 0], p["(count)"], rare, facts.sup_bounds["sign"])
    eq30 = abs(_SUM) <= norm * mean * (R("1.72") * sqrt(x_t) + R("1.15") * x_t)
    with p.show(implies(norm == 0, eq30)) as trivial:
        ends = next_of(samples(probability.draw(j, omega)))
        each = increments["size"](s=ends), probability.remainder_range(k=ends.args[1], n=S)
        p.qed(p.termwise(_SUM == 0, each, mdp["sizes"], over=j))
    with p.show(implies(norm > 0, eq30)) as summed:
        own = p.have(ell(delta / 2) <= R("1.4") * mean * x_t, rate, rare)
        scaled = _in_units(x=q(i), z=x_t, size=_SCALE, delta=delta / 2)
        p.qed(p.use(scaled, own, rate, rare), p["(30)"])
    values = samples(sample_sum(t, lambda k: visit(i, k) * v(next_of(k))))
    parts = p.have(_SUM == N_t * ahead(v, i) - values, N_t)
    error = p.have(ahead(v, i) - estimate == _SUM / N_t, parts, estimate, seen)
    divided = quotient(x=mean, y=_SUM, n=N_t, z=x_t, size=norm)
    p.qed(p.use(divided, trivial, summed, seen, rate, p["(count)"]), error, seen)
    p.defined(rate, rare)


@lemma
def inside_lines() -> Stating:
    yield from (RANGES, assume(lnln(2 * t) + confidence(delta) <= x / 6))
    yield implies(line(R(1, 4), n, x), n >= x / 4)
    yield implies(line(R(7, 4), n, x), n <= 7 * x / 4)
    p = yield proof
    odds = p.calculus(log(1 / delta) <= confidence(delta) - 1, delta > 0)
    rates = p.calculus([log(R(1, 4)) >= R("-1.4"), log(R(1, 4)) <= -1, log(R(7, 4)) >= R("0.55")])
    p.qed(p.have([x > 0, log(1 / delta) <= x / 6], odds, logarithms, p.hypotheses), rates)


@lemma
def halved() -> Stating:
    yield assume(delta > 0)
    yield confidence(delta / 2) == log(R("10.4") / delta)
    yield log(R("10.4") / delta) <= confidence(delta) + log(2)
    yield log(R("10.4") / delta) >= confidence(delta) + R(1, 2)
    p = yield proof
    p.calculus(p.statement.conclusions[""], delta > 0)


@lemma
def quotient() -> Stating:
    """y is the sum, n the count, and z is x_t."""
    yield assume(x > 0, n >= x / 4, z >= 0, size >= 0)
    yield assume(abs(y) <= size * x * (R("1.72") * sqrt(z) + R("1.15") * z))
    yield abs(y / n) <= 8 * size * (sqrt(z) + z)
    p = yield proof
    root = p.have(size * (sqrt(z) + z) >= 0)
    less = p.have(abs(y) <= 2 * x * (size * (sqrt(z) + z)), p.hypotheses)
    p.qed(root, less, p.hypotheses)
    p.defined(p.hypotheses)


@lemma
def _in_units() -> Stating:
    """x is q, and z is x_t."""
    yield from (RANGES, assume(x > 0, z > 0, size > 0, ell(delta) <= R("1.4") * t * x * z))
    bound = size * t * x * (R("1.72") * sqrt(z) + R("1.15") * z)
    yield reach(t, x * size**2, 2 * size, delta) <= bound
    p = yield proof
    root = R("1.19") * size * t * x * sqrt(z)
    signs = p.have([sqrt(z) > 0, t * x * size**2 > 0, root > 0])
    under = p.have(t * (x * size**2) * ell(delta) <= root**2, signs, p.hypotheses)
    found = p.use(reach_at_most(m=x * size**2, c=2 * size, b=root), signs, under)
    linear = p.have(size * ell(delta) <= R("1.4") * size * t * x * z, p.hypotheses)
    p.qed(found, linear, signs, p.have(size * t * x * z > 0))
    p.defined(levels, signs)


@define(r"\sigma^2_{#2}(#1)", v, i, opaque=True)
def next_variance(v: Any, i: Any) -> Any:
    return over_states(P(i, s) * (ahead(v, i) - v(s)) ** 2)


_UNPAID = {"M": dense("1/2", [[["1/2", "1/2"]]] * 2, [[0], [0]]), "v": (Fraction(1), Fraction(-1))}


def _size() -> Any:
    return forall([i, s], is_pair(i), is_state(s), abs(ahead(v, i) - v(s)) <= 2 * sup(v))


@ANY_MDP.theorem(
    "reps.lemma15.step1",
    step_of="reps.lemma15",
    title="The variance of one sample's error",
    lead=r"""The increment $X$ is $(Pv)_i - v_s$ if the sample goes from the pair $i$ to $s$, and 0
    if it starts elsewhere. So $\mathbb EX^2 = q_i\sigma^2_i(v)$.""",
    edges=[COIN_TOSSES],
    cost=3,
    erratum=Erratum(
        _UNPAID,
        r"""The second link is false for $q_{s,a} < 3/4$, and the first can fail for
        $q_{s,a} > 3/4$. The two ends are in the right order all the same.""",
        "None: the proof uses only the two ends.",
        severity="slip",
    ),
)
def variance() -> Stating:
    middle = 4 * sup(v) ** 2 * q(i) * (1 - q(i))
    links = between(q(i) * next_variance(v, i), middle, q(i) * sup(v) ** 2)
    yield "variance", forall(i, is_pair(i), links)
    yield "size", _size()


def _ends(share: Any = 1) -> Stating:
    ends = q(i) * next_variance(v, i) <= share * q(i) * sup(v) ** 2
    yield "variance", forall(i, is_pair(i), ends)
    yield "size", _size()
    p = yield proof
    p.know(mdp)
    with p.show("variance"):
        mean, mass = ahead(v, i), over_states(P(i, s))
        spread = over_states(P(i, s) * (mean - v(s)) ** 2)
        expanded = (mean**2 + sup(v) ** 2) * mass - 2 * mean * over_states(P(i, s) * v(s))
        with p.each_term(spread <= expanded, s) as termwise:
            p.qed(p.have(v(s) ** 2 <= sup(v) ** 2, facts.sup_bounds))
        p.qed(p.have(next_variance(v, i) <= sup(v) ** 2, termwise, next_variance(v, i)))
    with p.show("size"):
        p.qed(facts.mean_ahead, facts.sup_bounds)


increments = variance.repaired(
    _ends, foil=Foil("0.99 times the bound on the variance", share=R("0.99"))
)


@step(
    "reps.eq30",
    step_of="reps.lemma15",
    title="The deduction of (30) from Lemma 13",
    lead=r"""On the left is the bound of Lemma 13 over $\|v\|_\infty$, with $c = 2\|v\|_\infty$ and
    $\delta/2$ for each sign; on the right is the bracket of (30).""",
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
    u, A = lnln(2 * t), log(R("10.4") / delta)
    ell, misprinted = R("1.4") * u + A, R("1.4") * u + log(R("10.2") / delta)
    printed = R("1.44") * sqrt(q * t * (u + A)) + R("0.81") * misprinted
    yield "(30)", R("1.44") * sqrt(q * t * ell) + R("0.82") * ell <= printed


def _eq30(x: Real, u: Real, A: Real) -> Conclusions:
    ell, L = R("1.4") * u + A, u + A
    bound = R("1.71") * sqrt(x * L) + R("1.15") * L
    yield "(30)", R("1.44") * sqrt(x * ell) + R("0.82") * ell <= bound


eq30_repaired = eq30.repaired(
    lead=r"Write $x = tq$, $u = \ln\ln(2t)$ and $A = \ln(10.4/\delta)$, with $t \ge 2$.",
    over={"x": reals(gt=0), "u": reals(ge=0), "A": reals(ge=2)},
    conclusions=_eq30,
)


@step(
    "reps.lemma15.step3",
    step_of="reps.lemma15",
    title="The constants come to less than 8",
    lead=r"Write $u = \ln\ln(2t)$ and $A = \ln(10.4/\delta)$, and divide by $\|v\|_\infty$.",
    over=SAMPLING,
    erratum=Erratum(
        {"t": 10**4, "q": Fraction(1, 100), "delta": Fraction(1, 100)},
        r"Under the root, $t\ln(10.4/\delta)$ lacks the factor $q_{s,a}$ that it has in (30).",
        "None.",
        severity="slip",
    ),
)
def eight(t: Real, q: Real, delta: Real) -> Conclusions:
    u, A = lnln(2 * t), log(R("10.4") / delta)
    bracket = R("1.44") * sqrt(t * q * u + t * A) + R("0.81") * (R("1.4") * u + A)
    yield 4 / (t * q) * bracket <= 8 * (sqrt((u + A) / (t * q)) + (u + A) / (t * q))


def _eight(x: Real, L: Real) -> Conclusions:
    yield 4 / x * (R("1.71") * sqrt(x * L) + R("1.15") * L) <= 8 * (sqrt(L / x) + L / x)


eight_repaired = eight.repaired(
    lead=r"Write $x = tq$ and $L = \ln\ln(2t) + \ln(10.4/\delta)$, and use the repaired (30).",
    over={"x": reals(gt=0), "L": reals(gt=0)},
    conclusions=_eight,
)


def _next_error(q: Real, N: Real, xi: Real) -> Real:
    """The next sample misses the pair, or joins its N samples with an error of mean 0."""
    return (1 - q) * xi + q * N * xi / (N + 1)


@step(
    "reps.lemma15.step4",
    step_of="reps.lemma15",
    title="The conditional mean of the running mean's error",
    lead=r"""After $t - 1$ samples, let a pair have the count $N$ and the error
    $\xi = \hat W - W$. The left side is $\mathbb E[\xi(t) \mid \mathcal F_{t-1}]$.""",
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
    yield equal(_next_error(q, N, xi), 0)


def _kept_share(q: Real, N: Real, xi: Real) -> Conclusions:
    yield equal(_next_error(q, N, xi), (1 - q / (N + 1)) * xi)


running_mean_repaired = running_mean.repaired(conclusions=_kept_share)
