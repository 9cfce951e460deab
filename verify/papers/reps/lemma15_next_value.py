"""Lemma 15: the sample mean of the next value concentrates."""

import math
from collections.abc import Sequence

from verify import Number, norm
from verify.arithmetic import Vector
from verify.claims.proving.events import on_event
from verify.papers.reps.theory import *

from .instances import samples
from .instances.batches import batches
from .instances.samples import SAMPLED, coin_tosses, sampled_mdps
from .instances.simulation import METHOD, Errors, Streams, failure
from .lemma14_counts import COUNTED, SAMPLES, band_failure, in_band, two_per_pair
from .theory.batches import (
    BATCH,
    RANGES,
    VILLE,
    W_hat,
    by_time,
    confidence,
    count,
    counts,
    delta,
    ell,
    from_one,
    line,
    logarithms,
    next_variance,
    stitched,
    t,
    union_bound,
    values_event,
)
from .theory.concentration import CONFIDENCE, DEDUCTION, SAMPLING, first_time, lnln

UNCHECKED = (defines("29", "the accuracy ε that is asked of an estimate of W"),)


def value_streams(M: MDP, delta: Real, seed: int) -> Streams:
    least, confidence = least_q(M), log(R("5.2") / delta)
    first = first_time(lambda t: lnln(2 * t) + confidence <= t * least / 6)
    return Streams(M, first, 2 * samples.size(M) * delta, seed)


def x_at(M: MDP, delta: Real, t: int) -> Number:
    return (lnln(2 * t) + log(R("10.4") / delta)) / (t * least_q(M))


VALUE_STREAMS: dict[str, Any] = {
    "given": sampled_mdps(2, weighted=False),
    "hypotheses": {**ASSUMPTION_2, **CONFIDENCE},
    "method": METHOD,
    "edges": [coin_tosses(Fraction(1, 800))],
    "cost": 3,
}
TIMES = r"""Let $\delta \in (0, 1)$ and $x_t = (\ln\ln(2t) + \ln\frac{10.4}{\delta})/(t\beta)$.
    With probability at least $1 - 2|S||A|\delta$, for all $(s,a)$ and all $t$ with
    $\ln\ln(2t) + \ln\frac{5.2}{\delta} \le \frac{t\beta}{6}$,"""


def late() -> Any:
    return lnln(2 * t) + confidence(delta) <= t * beta / 6


@define("x_t")
def x_t() -> Any:
    return (lnln(2 * t) + log(R("10.4") / delta)) / (t * beta)


def chances() -> Any:
    return over_pairs(delta + 2 * (delta / 2)) <= 2 * S * actions * delta


ON_EVENT: dict[str, Any] = {
    "lead": BATCH
    + r""" For each pair, Ville's inequality gives the line at a cost of $\delta$. Lemma 13, with
    the boundary $\mathcal B$, gives each sign of the sum at a cost of $\delta/2$.""",
    "setting": ANY_MDP,
    "given": batches(late),
    "cost": 8,
}


@theorem(
    "reps.lemma15.on_event",
    step_of="reps.lemma15",
    title="On the event, the sample mean of the next value is near its expectation",
    **ON_EVENT,
)
def next_value() -> Stating:
    yield from (A2, RANGES, assume("(late)", late()), *values_event(delta))
    bound = 8 * sup(v) * (sqrt(x_t()) + x_t())
    yield "bound", forall(i, is_pair(i), abs(ahead(v, i) - W_hat(i)) <= bound)
    yield "seen", forall(i, is_pair(i), count(i) > 0)
    yield "chances", chances()
    p = yield proof
    L, z, norm = lnln(2 * t) + log(R("10.4") / delta), x_t(), sup(v)
    p.know(p["Assumption 2"], facts.sup_bounds["sign"])
    level = p.have([L > 0, ell(delta / 2) <= R("1.4") * L], halved, logarithms)
    rate = p.have([z > 0, L == t * beta * z], level)
    with p.show(forall(i, is_pair(i), [count(i) >= t * q(i) / 4, t * q(i) > 0])) as often:
        p.qed(
            p.use(inside_lines(x=t * q(i), n=count(i)), p["(late)"]), p["(line)"], p["Assumption 2"]
        )
    seen = p.have("seen", often)
    with p.show("bound"):
        mean, moved = t * q(i), over_states(counts(i, s) * v(s))
        summed = count(i) * ahead(v, i) - moved
        eq30 = abs(summed) <= norm * mean * (R("1.72") * sqrt(z) + R("1.15") * z)
        with p.show(implies(norm == 0, eq30)) as trivial:
            p.qed(p.termwise(moved == 0, facts.sup_bounds), facts.mean_ahead)
        with p.show(implies(norm > 0, eq30), name="(30)") as summed_bound:
            own = p.have(ell(delta / 2) <= R("1.4") * mean * z, level, rate)
            boundary = _in_units(x=q(i), y=t * q(i) * next_variance(v, i), z=z, size=norm)
            small = p.use(boundary(delta=delta / 2), own, increments["variance"], rate)
            p.qed(small, p["(sums)"])
        divided = quotient(x=mean, y=summed, n=count(i), z=z, size=norm)
        error = p.have(ahead(v, i) - W_hat(i) == summed / count(i), seen)
        p.qed(p.use(divided, trivial, summed_bound, often, rate), error)
    p.have("chances", union_bound(c=delta + 2 * (delta / 2)))
    p.defined(seen, rate, logarithms, mdp["sizes"])


@claim(
    "reps.lemma15",
    title="The sample mean of the next value concentrates",
    statement=rf"""{SAMPLED} Let $\hat W_{{s,a}}(t)$ be the mean of $v_{{s'}}$ over those of the
    first $t$ that start at $(s,a)$, and $W_{{s,a}}$ its expectation. {TIMES}
    $$|W_{{s,a}} - \hat W_{{s,a}}(t)| \le 8\|v\|_\infty (\sqrt{{x_t}} + x_t).$$""",
    uses=("reps.lemma13",),
    lapses=(
        Lapse(
            r"""The proof takes $N_t \ge tq/4$ from Lemma 14 at times with $\ln\ln(2t)$ in the
            condition, but our copy of that lemma has $\ln(2t)$, and its proof needs that.""",
            r"""Ville's inequality for one exponential martingale gives $N_t \ge tq/4$ at all those
            times, with probability at least $1 - \delta$.""",
            cause=causes.LOST_SYMBOLS,
        ),
    ),
    proof=on_event(
        next_value,
        VILLE,
        "the event that each count keeps to one line, and each sum of errors to Lemma 13",
    ),
    foil=Foil("0.8 for 8", C=R("0.8")),
    **VALUE_STREAMS,
)
def lemma15(M: MDP, v: Vector, delta: Real, seed: int, C: Number = 8) -> Conclusions:
    streams = value_streams(M, delta, seed)

    def bound(t: int) -> Number:
        return C * norm(v, math.inf) * (sqrt(x_at(M, delta, t)) + x_at(M, delta, t))

    errors = Errors(abs(streams.value_errors(v)), streams.at_each_time(bound))
    yield "failure probability", failure(errors) <= 2 * samples.size(M) * delta
    yield errors.measured("W")


@theorem(
    "reps.lemma15.band",
    step_of="reps.lemma15",
    title="Between two lines, the counts are in their band from the earlier time on",
    lead=BATCH + r" By Ville's inequality each line costs $\delta$.",
    setting=ANY_MDP,
    given=ON_EVENT["given"],
    cost=8,
)
def between_lines() -> Stating:
    yield from (A2, RANGES, assume("(late)", late()))
    lines = [line(rate, count(i), t * q(i), delta) for rate in (R(1, 4), R(7, 4))]
    yield assume("(lines)", forall(i, is_pair(i), lines))
    yield "bound", forall(i, is_pair(i), in_band(count(i)))
    yield "chances", two_per_pair()
    p = yield proof
    with p.show("bound"):
        inside = p.use(inside_lines(x=t * q(i), n=count(i)), p["(late)"], p["Assumption 2"])
        p.qed(inside, p["(lines)"])
    p.have("chances", union_bound(c=2 * delta))


@claim(
    "reps.lemma15.step2",
    step_of="reps.lemma15",
    title="The counts are in their band from the earlier time on",
    statement=SAMPLES
    + r""" With probability at least $1 - 2|S||A|\delta$, for all $(s,a)$ and all $t$ with
    $\ln\ln(2t) + \ln\frac{5.2}{\delta} \le \frac{t\beta}{6}$, the count $N_t(s,a)$ is within
    $3tq_{s,a}/4$ of its mean.""",
    proof=on_event(between_lines, VILLE, "the event that no count ever crosses its two lines"),
    foil=Foil("a band of ±49% for one of ±75%", width=R("0.49")),
    **COUNTED,
)
def earlier_band(q: Sequence[Real], delta: Real, width: Real = R(3, 4)) -> Conclusions:
    beta, A = minimum(q), log(R("5.2") / delta)
    failure = band_failure(q, lambda t: lnln(2 * t) + A <= t * beta / 6, width)
    yield "failure probability", failure <= 2 * len(q) * delta


_UNPAID = {"M": dense("1/2", [[["1/2", "1/2"]]] * 2, [[0], [0]]), "v": (Fraction(1), Fraction(-1))}


def _size() -> Any:
    return forall([i, s], is_pair(i), is_state(s), abs(ahead(v, i) - v(s)) <= 2 * sup(v))


@ANY_MDP.theorem(
    "reps.lemma15.step1",
    step_of="reps.lemma15",
    title="The variance of one sample's error",
    lead=r"""The increment $X$ is $(Pv)_i - v_s$ if the sample goes from the pair $i$ to $s$, and 0
    if it starts elsewhere. So $\mathbb EX^2 = q_i\sigma^2_i(v)$.""",
    given=sampled_mdps(2, weighted=False),
    edges=[coin_tosses(Fraction(1, 100))],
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

x, y, z, n, size = map(real, ("x", "y", "z", "n", "size"))


@lemma
def inside_lines() -> Stating:
    yield from (RANGES, assume(lnln(2 * t) + confidence(delta) <= x / 6))
    yield implies(line(R(1, 4), n, x, delta), n >= x / 4)
    yield implies(line(R(7, 4), n, x, delta), n <= 7 * x / 4)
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
    """x is q, y the variance process, and z is x_t."""
    yield from (RANGES, assume(x > 0, z > 0, size > 0, y <= t * x * size**2))
    yield assume(ell(delta) <= R("1.4") * t * x * z)
    bound = size * t * x * (R("1.72") * sqrt(z) + R("1.15") * z)
    yield stitched(y, x * size**2, 2 * size, delta) <= bound
    p = yield proof
    root = R("1.19") * size * t * x * sqrt(z)
    signs = p.have([sqrt(z) > 0, t * x * size**2 > 0, root > 0])
    under = p.have(t * (x * size**2) * ell(delta) <= root**2, signs, p.hypotheses)
    found = p.use(by_time(W=y, m=x * size**2, c=2 * size, b=root), signs, under, p.hypotheses)
    linear = p.have(size * ell(delta) <= R("1.4") * size * t * x * z, p.hypotheses)
    p.qed(found, linear, signs, p.have(size * t * x * z > 0))
    p.defined(logarithms, from_one(a=maximum(y / (x * size**2), 1)))
