"""Lemma 10: the rate of projected SGD, with a simpler schedule."""

from verify.modelling import tex
from verify.papers.reps.theory.batches import *
from verify.solvers.reps import SimpleSchedule

from .instances.sgd_runs import ALGORITHM, LEAD, READING, WITNESS_10, large_etas, on_runs
from .lemma19_sgd_rate.descent import POOL, covers, descent, gaps_within, in_each_step, large_enough
from .lemma19_sgd_rate.many_states import lemma10_bound, lemma10_end, second_order_constant
from .lemma19_sgd_rate.run import batch, running
from .theory.kl_facts import D

lemma10 = lemma10_end.varied(
    id="reps.lemma10",
    step_of="",
    title="The rate of projected SGD, with a simpler schedule",
    statement=lambda: (
        rf"""Under Assumptions 1–3, let ${tex(eta)} \ge 4/{tex(beta)}$ and
    $\tau_t = 1/(16|S|\eta\sqrt t)$, with the ${tex(D)}$ of Lemma 5. {ALGORITHM} At step $t$ use
    $$n(t) \ge \frac{{525\,t\,(\ln\frac{{100|S||A|t^2}}{{\delta}} + 1)^3}}{{\beta|S|^2}}$$
    samples, which may be reused. With probability at least $1 - 3\delta$, for all
    $t \ge 64|S|^2\eta^2D^2/\beta$, the average $\bar v_t$ of the iterates satisfies
    $$J_D(\bar v_t) \le {tex(J_D(v_star))} +
    \tilde O\Bigl(\frac{{D^2|S|\eta}}{{\sqrt t}}\Bigr).$$"""
    ),
    reading=f"""{READING} The Õ hides the factor 72 (5 + 4√(ln ln 2t + ln(5.2/δ))) of the last line
    of the proof. The sample that gives each gradient is fresh.""",
    uses=("reps.lemma19",),
    erratum=Erratum(
        WITNESS_10,
        r"""Take $|S| = 10^5$ absorbing states with one action, of which half pay 1, with $\mu$ and
        $q$ uniform. With probability at least $1/2 - \delta$, a gap near $1/4$ remains at a time
        when the bound is of order $1/|S|$, up to logarithms. That is so for every large $|S|$, so
        no constant and no power of a logarithm in the $\tilde O$ covers it.""",
        r"The fault is the step. With $\tau_t = 1/(2\eta\sqrt t)$ the printed bound holds.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    lapses=(
        Lapse(
            r"""Lemma 19 needs $\xi_t \le \beta$ at every step. Here $\xi_t = 8|S|\eta D/\sqrt t$
            exceeds 1 at the early steps, whose batches are too small for Lemma 18.""",
            r"""The steps with $\xi_t \ge 1$ have a gap of at most $4D$ each, which the bound
            absorbs. For the others the proof of Lemma 18 needs only $\xi_t < 1$.""",
            cause=causes.EARLY_STEPS,
        ),
        Lapse(
            r"""Reused samples make $v_t$ depend on the batch, but Lemma 18 is for a fixed $v$.""",
            r"""The error of $\hat W$ is linear in $v$, so a union bound over the corners of the box
            covers every $v$. That takes a batch $1 + |S|/8$ times as large.""",
            cause=causes.REUSED_SAMPLES,
        ),
        Lapse(
            r"""The first batches can miss a pair, and its $\hat W$ is then $0/0$. With $10^4$
            states, one action, $q$ uniform and $\delta = 1/10$, the first has 264 samples.""",
            r"""Put $\hat W = 0$ there. An accurate batch has every pair, and the early steps are
            bounded whatever their estimates are.""",
            cause=causes.EARLY_STEPS,
        ),
    ),
)


_LARGE = assume({"η ≥ 4/β": eta >= 4 / beta})
_K, _C = log(100 * S * actions * t**2 / delta) + 1, 8 * S * eta * D
_BATCH = batch(t, v) >= 525 * t * _K**3 / (beta * S**2)
_SIZES = [eta * D >= 4, _C >= 8 * eta * D, _C >= 8 * S, beta * _C >= 32]
large_eta = running.narrowed(CONFIDENT, _LARGE)
run = on_runs(large_eta, SimpleSchedule, large_etas, Fraction(9)).narrowed(
    lead=f"{LEAD} Each batch is fresh, and no lower bound on $t$ is needed.",
    reading=f"""{READING} The lemma also lets a batch be reused. Then v_t depends on it, and Lemma
    18, which is for a fixed v, says nothing. Our argument for every v at once needs a batch
    1 + |S|/8 times as large, so the repair keeps the printed size and takes fresh batches.""",
)


def _rate(c: Any, factor: Any) -> Stating:
    """The last line of the proof for the steps c/√t, with a further factor in its bound."""
    bound = factor * lemma10_bound(S, eta, D, t, L(t, delta))
    yield from (assume(T >= 0), POOL, assume("(batch)", in_each_step(_BATCH)))
    yield gaps_within(3 * delta, c, bound)
    p = yield proof
    with p.show(in_each_step(t > _C**2, large_enough(_C / sqrt(t)))) as eq35:
        p.use(_enough, p["(batch)"])
    sizes = p.have(_SIZES, p.have([eta >= 4, eta * beta >= 4, S * D >= 1], _LARGE))
    most = 2 * D * S * eta * (5 + 4 * sqrt(L(t, delta)))  # the paper's, for Lemma 19's maximum
    with p.show(covers(_C, most)) as large:
        p.qed(p.use(simplified(D=D, y=sqrt(L(t, delta))), sizes, _LARGE), sizes)
    rate = descent(c=c, b=_C, accuracy=lambda t: _C / sqrt(t), factor=factor, most=entries(t, most))
    with given_events(p, "", p.use(rate, sizes, large, eq35, POOL), by=[CONFIDENT]):
        p.qed(p.have(factor * 36 * D / sqrt(t) * most == bound))


@run.theorem(
    "reps.lemma10.repaired",
    title=lemma10.title,
    foil=Foil("a bound 45,000 times smaller", share=R(1, 45000)),
)
def lemma10_repaired(share: Any = 1) -> Stating:
    yield from _rate(1 / (2 * eta), share)


@run.theorem(
    "reps.lemma10.printed_step",
    step_of="reps.lemma10",
    title="The rate with the printed step",
    foil=Foil("a bound 100,000 times smaller", share=R(1, 100000)),
)
def with_printed_step(share: Any = 1) -> Stating:
    yield from _rate(1 / (16 * S * eta), share * S)


@large_eta.lemma
def _enough() -> Stating:
    """At a late step the batch meets (35)."""
    rate, odds = 525 * t / (beta * S**2), S * actions * t**2 / delta
    yield assume(t > _C**2, sup(v) <= D, _BATCH)
    yield large_enough(_C / sqrt(t))
    p = yield proof
    sizes = p.have(_SIZES, p.have([eta >= 4, eta * beta >= 4, S * D >= 1], _LARGE))
    late = p.have([t >= 1, t >= _C, t >= S**2], sizes, t > _C**2)
    within = p.have(between(525, rate, 525 * t**2), late, sizes, p.have(beta * t >= 1, late, sizes))
    pairs = p.have([odds >= t**2, odds >= 1], p.have(S * actions / delta >= 1, mdp["sizes"]), late)
    rising = p.calculus(forall(a, a >= 1, [log(R("83.2") * a) >= 0, log(100 * a) >= 4]))(a=odds)
    level: Any = log(fewer := R("83.2") * S * actions * t**2 / delta) + 1
    order = log_increases(x=[fewer, rate / 525], y=100 * odds)
    logs = p.have([between(0, level, _K), _K >= 5], rising, order, pairs)
    many = p.use(_iterated(a=rate, b=_K, m=batch(t, v)), within, logs, order, pairs, _BATCH)
    asked = p.use(eq38(w=gamma * sup(v), D=D), sup(v) <= D, sizes, late, _LARGE)
    plain = p.have((_C / sqrt(t)) ** 2 == _C**2 / t, late)
    unit = 120 / (beta * (_C / sqrt(t)) ** 2) * maximum(280 * (eta * gamma * sup(v)) ** 2, 1)
    less = p.have(between(0, unit, rate), asked, plain, late, sizes)
    p.qed(many, p.use(product_rises(x=unit, y=rate, a=level, b=_K), less, logs))
    p.defined(many, late, logs, pairs, sizes, plain)


@lemma
def _iterated() -> Stating:
    """Two more powers of the logarithm b cover ln ln 2m, for any batch m from ab³ on."""
    yield assume(a >= 525, b >= 5, log(a / 525) <= b, m >= a * b**3)
    yield [m >= 2, log(2 * m) > 0, lnln(2 * m) > 0, m / lnln(2 * m) >= a * b]
    p = yield proof
    share, least, size = m / (a * b**3), log(1050) + b + 3 * log(b), log(2 * m)
    large = p.have([m >= 2, share >= 1], p.hypotheses)
    p.defined(signs := p.calculus([size > 0, log(size) > 0, least >= 1], m >= 2, b >= 5))
    parts = p.calculus(size == least - b + log(a / 525) + log(share), a >= 525, b >= 5, m >= 2)
    once = p.have(size / least <= share, parts, log_tangent(x=share), large, signs, p.hypotheses)
    twice = log_tangent(x=size / least), log_of_product["quotient"](x=size, y=least), once, signs
    p.qed(p.have(log(size) <= share * b**2, twice, iterated_logarithm(K=b), large), signs, large)


steps = large_eta.narrowed(step_of="reps.lemma10")
_LARGE_ETA = {
    "S": integers(ge=1, tex="|S|"),
    "beta": reals(gt=0, le=1),
    "eta": reals(ge=lambda beta: 4 / beta),
    "D": reals(ge=1),
}


@steps.step(
    "reps.lemma10.step1",
    title="The constant c′ when η is large",
    over=_LARGE_ETA,
    erratum=Erratum(
        {"S": 2, "beta": Fraction(1, 4), "eta": Fraction(16), "D": Fraction(3)},
        r"""The proof writes $c'$ as the maximum of its three terms, and then $\sqrt{c'}$ as
        $8|S|\eta D$. The first is a sum, and the second only a bound.""",
        r"None: the proof of Lemma 19 works with any upper bound in place of $c'$.",
        severity="slip",
    ),
)
def c_prime(S: Real, eta: Real, D: Real, beta: Real) -> Conclusions:
    r"""The left side is the $c'$ of Lemma 19."""
    yield equal(second_order_constant(S, eta, D, beta), (8 * S * eta * D) ** 2)


c_prime_repaired = c_prime.repaired(
    lambda S, eta, D, beta: second_order_constant(S, eta, D, beta) <= (8 * S * eta * D) ** 2
)


@steps.step(
    "reps.lemma10.step2",
    title="Late enough, ξ is at most β",
    over={"C": reals(gt=0), "beta": reals(gt=0, le=1), "t": reals(ge=lambda C, beta: C**2 / beta)},
    erratum=Erratum(
        {"C": Fraction(768), "beta": Fraction(1, 4), "t": 4 * 768**2},
        r"The lemma's $t \ge 64|S|^2\eta^2D^2/\beta$ gives only $\xi_t \le \sqrt\beta$.",
        r"""Lemma 10 survives with its own threshold, since the bounds behind Lemma 18 need only
        $\xi_t < 1$.""",
        cause=causes.EARLY_STEPS,
    ),
)
def late(C: Real, beta: Real, t: Real) -> Conclusions:
    r"""Write $C = 8|S|\eta D$, so that $\xi_t = C/\sqrt t$."""
    yield C / sqrt(t) <= beta


late_repaired = late.repaired(
    over={**late.over, "t": reals(ge=lambda C, beta: C**2 / beta**2)}, edges=()
)


@steps.step(
    "reps.eq38",
    title="The sample size that (35) asks for",
    over=_LARGE_ETA | {"t": integers(ge=1), "w": reals(ge=0, le=lambda D: D)},
)
def eq38(S: Real, eta: Real, D: Real, beta: Real, t: Real, w: Real) -> Conclusions:
    r"""Write $w = \gamma\|v_t\|_\infty$. This is the right side of (35) with
    $\xi_t = 8|S|\eta D/\sqrt t$, without its logarithm."""
    asked = 120 * t / (beta * (8 * S * eta * D) ** 2) * maximum(280 * eta**2 * w**2, 1)
    yield "(38)", asked <= 525 * t / (beta * S**2)


@steps.step(
    "reps.lemma10.step3",
    title="Two more powers of the logarithm cover ln ln 2n",
    over={"K": reals(ge=5)},
)
def iterated_logarithm(K: Real) -> Conclusions:
    r"""Write $K = \ln(100|S||A|t^2/\delta) + 1$. Once $t \ge 1/\beta$ the batch has
    $2n \le 1050\,e^K K^3$, so (38) follows from this."""
    yield log(log(1050) + K + 3 * log(K)) <= K**2


@steps.step(
    "reps.lemma10.step4",
    title="The bound of Lemma 19 when η is large",
    reading="It is printed as an equality, and called an inequality in the next sentence.",
    over=_LARGE_ETA | {"y": reals(ge=R(1))},
)
def simplified(S: Real, eta: Real, D: Real, beta: Real, y: Real) -> Conclusions:
    r"""Write $y = \sqrt{\ln\ln(2t) + \ln(5.2/\delta)}$, and divide by $36D/\sqrt t$."""
    yield maximum((S + 1) * eta * D, (18 + 16 * y) / beta, 16) <= 2 * D * S * eta * (5 + 4 * y)
