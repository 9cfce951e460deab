"""Lemma 10: the rate of projected SGD, with a simpler schedule."""

from verify import Claim, Number
from verify.papers.reps.theory.batches import *
from verify.solvers.reps.sgd import SimpleSchedule

from .instances.many_states import (
    FAMILY,
    ON_THE_FAMILY,
    family_statement,
    gap_of_a_run,
    many_states,
    radius,
)
from .instances.sgd_runs import ALGORITHM, READING, large_etas, on_runs
from .lemma19_sgd_rate.descent import POOL, descent, gaps_within, in_each_step, terms
from .lemma19_sgd_rate.noise import large_enough, noisy
from .lemma19_sgd_rate.rate import LEAD, second_order_constant
from .lemma19_sgd_rate.run import batch
from .theory.kl_facts import D

WITNESS = many_states(10**5, 4 * 10**5, 25 * 10**29)
_FAMILY: Hypotheses = {
    **FAMILY,
    "η ≥ 4/β": lambda S, eta: eta >= 4 * S,
    "T ≥ 64|S|²η²D²/β": lambda S, eta, gamma, T: (
        T >= 64 * S**3 * (eta * radius(S, eta, gamma)) ** 2
    ),
}


def lemma10_bound(S: Any, eta: Any, D: Any, t: Any, level: Any) -> Any:
    """The last line of the proof, where ``level`` is L_t."""
    return 72 * D**2 * S * eta / sqrt(t) * (5 + 4 * sqrt(level))


def _on_many_states(
    S: int, eta: Real, gamma: Real, delta: Real, T: int, power: int = 0, share: Number = 1
) -> Conclusions:
    bound = lemma10_bound(S, eta, radius(S, eta, gamma), T, lnln(2 * T) + confidence(delta))
    gap = gap_of_a_run(S, eta, gamma, 1 / (16 * S * eta), T)
    yield "the gap that remains, and the bound", gap <= share * S**power * bound


lemma10 = Claim(
    id="reps.lemma10",
    title="The rate of projected SGD, with a simpler schedule",
    statement=rf"""Under Assumptions 1–3, let $\eta \ge 4/\beta$ and
    $\tau_t = 1/(16|S|\eta\sqrt t)$, with the $D$ of Lemma 5. {ALGORITHM} At step $t$ use
    $$n(t) \ge \frac{{525\,t\,(\ln\frac{{100|S||A|t^2}}{{\delta}} + 1)^3}}{{\beta|S|^2}}$$
    samples, which may be reused. With probability at least $1 - 3\delta$, for all
    $t \ge 64|S|^2\eta^2D^2/\beta$, the average $\bar v_t$ of the iterates satisfies
    $$J_D(\bar v_t) \le J_D(v_\star) + \tilde O\Bigl(\frac{{D^2|S|\eta}}{{\sqrt t}}\Bigr).$$""",
    reading=f"""{READING} The Õ hides the factor 72 (5 + 4√(ln ln 2t + ln(5.2/δ))) of the last line
    of the proof. The sample that gives each gradient is fresh.""",
    uses=("reps.lemma19",),
    hypotheses=_FAMILY,
    conclusions=_on_many_states,
    erratum=Erratum(
        WITNESS,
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
    **ON_THE_FAMILY,
)


_LARGE = assume({"η ≥ 4/β": eta >= 4 / beta})
_K = log(100 * S * actions * t**2 / delta) + 1
_BATCH = batch(t, v) >= 525 * t * _K**3 / (beta * S**2)
_C = 8 * S * eta * D


@noisy.theorem(
    "reps.lemma10.repaired",
    title=lemma10.title,
    lead=f"{LEAD} Each batch is fresh, and no lower bound on $t$ is needed.",
    foil=Foil("a bound 1,000,000 times smaller", share=R(1, 10**6)),
    **on_runs(SimpleSchedule, large_etas, Fraction(9)),
)
def lemma10_repaired(share: Any = 1) -> Stating:
    c, bound = 1 / (2 * eta), lemma10_bound(S, eta, D, t, L(t, delta))
    yield from (CONFIDENT, _LARGE, assume(T >= 0), POOL, assume("(batch)", in_each_step(_BATCH)))
    yield gaps_within(3 * delta, c, share * bound)
    p = yield proof
    sizes, root = p.use(_sizes), sqrt(L(t, delta))
    with p.show(in_each_step(t > _C**2, large_enough(t, _C / sqrt(t)))) as eq35:
        p.use(_enough, p["(batch)"])
    accuracy = p.have(forall(t, t > _C**2, _C / sqrt(t) > 0), sizes)
    rate = descent(c=c, b=_C, accuracy=lambda t: _C / sqrt(t))
    with given_events(p, "", p.use(rate, sizes, accuracy, eq35, POOL), by=[CONFIDENT]):
        within = p.use(_total(a=root), p.use(levels))
        p.qed(p.have(terms(c, _C, root) / sqrt(t) <= bound, within))
    p.defined(levels)


@noisy.lemma
def _sizes() -> Stating:
    yield _LARGE
    yield [beta > 0, beta <= 1, eta >= 4, D >= 1, S >= 1, _C >= 8 * eta, beta * _C >= 32]
    yield 20 * (1 / (2 * eta)) <= D * beta * _C
    p = yield proof
    signs = p.have([beta > 0, beta <= 1, D >= 1, S >= 1], facts.small_beta, A2, mdp["sizes"])
    large = p.have([eta >= 4, eta * beta >= 4], signs, _LARGE)
    wide = p.have(_C >= 8 * eta, signs, large)
    p.qed(signs, large, wide, p.have(beta * _C >= 32, wide, large, signs))


@noisy.lemma
def _total() -> Stating:
    """a is √L."""
    unit = S * eta * D**2
    yield from (_LARGE, assume(a >= 0))
    yield terms(1 / (2 * eta), _C, a) <= 72 * unit * (5 + 4 * a)
    p = yield proof
    sizes = p.use(_sizes)
    small = p.have([unit >= eta * D, eta * D >= eta, 1 / beta <= eta / 4], sizes, _LARGE)
    price = p.have((28 + 40 / beta) / eta <= 17, small, sizes)
    noise = p.have(a * (D / beta) <= a * unit, p.have(D / beta <= unit, small, sizes))
    rest = p.have([D <= unit, unit >= 4, a * unit >= 0], small, sizes)
    p.qed(price, noise, rest, p.have(2 * S * D**2 / (1 / (2 * eta)) == 4 * unit))


@noisy.lemma
def _enough() -> Stating:
    """At a late step the batch meets (35)."""
    n, rate = batch(t, v), 525 * t / (beta * S**2)
    yield from (CONFIDENT, _LARGE, assume(t > _C**2, sup(v) <= D, _BATCH))
    yield large_enough(t, _C / sqrt(t))
    p = yield proof
    sizes = p.use(_sizes)
    odds: Any = log(R("83.2") * S * actions * t**2 / delta) + 1
    wide = p.have(_C >= 8 * S, sizes)
    late = p.have([t >= 1, t >= _C, t >= S**2], sizes, wide, t > _C**2)
    within = p.have(between(525, rate, 525 * t**2), late, sizes, p.have(beta * t >= 1, late, sizes))
    pairs = p.have(S * actions / delta >= 1, mdp["sizes"], CONFIDENT)
    logs = p.use(_logarithms(a=S * actions / delta, b=t), pairs, late)
    level = p.have([between(0, odds, _K), _K >= 5, log(1050 * t**2) <= _K + 2], logs)
    many = p.use(_iterated(a=rate, b=_K, m=n, W=1050 * t**2), within, level, _BATCH)
    speed = gamma * sup(v)
    slow = p.have(between(0, speed, D), mdp["γ"], facts.sup_bounds["sign"], sup(v) <= D)
    asked = p.use(eq38(S=S, eta=eta, D=D, beta=beta, t=t, w=speed), slow, sizes, late, _LARGE)
    spread = maximum(280 * (eta * gamma * sup(v)) ** 2, 1)
    plain = p.have(1 / (_C / sqrt(t)) ** 2 == t / _C**2, late, wide, sizes)
    unit = 120 / (beta * (_C / sqrt(t)) ** 2) * spread
    less = p.have(unit <= rate, asked, plain)
    p.qed(many, p.use(_products(a=unit, b=rate, m=odds, W=_K), less, level, within))
    p.defined(many, late, level, pairs, sizes)


@lemma
def _products() -> Stating:
    yield assume(a <= b, b >= 0, between(0, m, W))
    yield a * m <= b * W


@lemma
def _logarithms() -> Stating:
    yield assume(a >= 1, b >= 1)
    level: Any = log(100 * a * b**2) + 1
    smaller: Any = log(R("83.2") * a * b**2) + 1
    yield [between(0, smaller, level), level >= 5]
    yield log(1050 * b**2) <= level + 2
    p = yield proof
    p.calculus(p.statement.conclusions[""], a >= 1, b >= 1)


@lemma
def _iterated() -> Stating:
    """Two more powers of the logarithm b cover ln ln 2m, for any batch m from ab³ on."""
    yield assume(a >= 525, b >= 5, 2 * a <= W, log(W) <= b + 2, m >= a * b**3)
    yield [m >= 2, log(2 * m) > 0, lnln(2 * m) > 0, m / lnln(2 * m) >= a * b]
    p = yield proof
    share = m / (a * b)
    large = p.have([m >= 2, share >= b**2, share >= 2 * b + 2], p.hypotheses)
    signs = p.calculus([log(2 * m) > 0, lnln(2 * m) > 0], m >= 2)
    parts = p.calculus(log(2 * m) == log(2 * a) + log(b) + log(share), a >= 525, b >= 5, m >= 2)
    bounds = log_increases(x=2 * a, y=W), log_tangent(x=[b, share])
    once = p.have(log(2 * m) <= 2 * share, parts, bounds, large, p.hypotheses)
    twice = p.have(
        lnln(2 * m) <= share,
        once,
        signs,
        p.calculus(forall(c, c > 0, log(c) <= c / 2))(c=log(2 * m)),
    )
    p.qed(twice, signs, large)
    p.defined(signs)


_BOUND10 = r"\frac{72 D^2 |S|%s\eta}{\sqrt T}\bigl(5 + 4\sqrt{L_T}\bigr)"


lemma10_end = Claim(
    id="reps.lemma10.step5",
    step_of="reps.lemma10",
    title="The last line of the proof, on many states",
    statement=family_statement(10, _BOUND10 % ""),
    hypotheses=_FAMILY,
    conclusions=_on_many_states,
    erratum=Erratum(
        WITNESS,
        r"""As in Lemma 19, a gap near $1/4$ remains when the bound is of order $1/|S|$, up to
        logarithms. So no larger constant, and no power of a logarithm, mends it.""",
        "With its printed step, Lemma 10 needs a further factor of order $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    **ON_THE_FAMILY,
)
lemma10_end_repaired = lemma10_end.repaired(
    statement=family_statement(10, _BOUND10 % "^2"),
    constants={"power": 1},
    foil=Foil("|S|²/12,000 for |S|²", share=R(1, 12000)),
)

_LARGE_ETA = {
    "S": integers(ge=1, tex="|S|"),
    "beta": reals(gt=0, le=1),
    "eta": reals(ge=lambda beta: 4 / beta),
    "D": reals(ge=1),
}
_SMALL = {"S": 2, "beta": Fraction(1, 4), "eta": Fraction(16), "D": Fraction(3)}


@step(
    "reps.lemma10.step1",
    step_of="reps.lemma10",
    title="The constant c′ when η is large",
    lead=r"The left side is the $c'$ of Lemma 19.",
    over=_LARGE_ETA,
    erratum=Erratum(
        _SMALL,
        r"""The proof writes $c'$ as the maximum of its three terms, and then $\sqrt{c'}$ as
        $8|S|\eta D$. The first is a sum, and the second only a bound.""",
        r"None: the proof of Lemma 19 works with any upper bound in place of $c'$.",
        severity="slip",
    ),
)
def c_prime(S: Real, eta: Real, D: Real, beta: Real) -> Conclusions:
    yield equal(second_order_constant(S, eta, D, beta), (8 * S * eta * D) ** 2)


def _c_prime_bound(S: Real, eta: Real, D: Real, beta: Real) -> Conclusions:
    yield second_order_constant(S, eta, D, beta) <= (8 * S * eta * D) ** 2


c_prime_repaired = c_prime.repaired(conclusions=_c_prime_bound)


@step(
    "reps.lemma10.step2",
    step_of="reps.lemma10",
    title="Late enough, ξ is at most β",
    lead=r"Write $C = 8|S|\eta D$, so that $\xi_t = C/\sqrt t$.",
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
    yield C / sqrt(t) <= beta


late_repaired = late.repaired(
    over={**late.over, "t": reals(ge=lambda C, beta: C**2 / beta**2)}, edges=()
)


@step(
    "reps.eq38",
    step_of="reps.lemma10",
    title="The sample size that (35) asks for",
    lead=r"""Write $w = \gamma\|v_t\|_\infty$. This is the right side of (35) with
    $\xi_t = 8|S|\eta D/\sqrt t$, without its logarithm.""",
    over=_LARGE_ETA | {"t": integers(ge=1), "w": reals(ge=0, le=lambda D: D)},
)
def eq38(S: Real, eta: Real, D: Real, beta: Real, t: Real, w: Real) -> Conclusions:
    asked = 120 * t / (beta * (8 * S * eta * D) ** 2) * maximum(280 * eta**2 * w**2, 1)
    yield "(38)", asked <= 525 * t / (beta * S**2)


@step(
    "reps.lemma10.step3",
    step_of="reps.lemma10",
    title="Two more powers of the logarithm cover ln ln 2n",
    lead=r"""Write $K = \ln(100|S||A|t^2/\delta) + 1$. Once $t \ge 1/\beta$ the batch has
    $2n \le 1050\,e^K K^3$, so (38) follows from this.""",
    over={"K": reals(ge=5)},
)
def iterated_logarithm(K: Real) -> Conclusions:
    yield log(log(1050) + K + 3 * log(K)) <= K**2


@step(
    "reps.lemma10.step4",
    step_of="reps.lemma10",
    title="The bound of Lemma 19 when η is large",
    lead=r"Write $y = \sqrt{\ln\ln(2t) + \ln(5.2/\delta)}$, and divide by $36D/\sqrt t$.",
    reading="It is printed as an equality, and called an inequality in the next sentence.",
    over=_LARGE_ETA | {"y": reals(ge=R(1))},
)
def simplified(S: Real, eta: Real, D: Real, beta: Real, y: Real) -> Conclusions:
    yield maximum((S + 1) * eta * D, (18 + 16 * y) / beta, 16) <= 2 * D * S * eta * (5 + 4 * y)
