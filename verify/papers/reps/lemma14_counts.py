"""Lemma 14: every pair is sampled about as often as it should be."""

import math
from collections.abc import Callable, Sequence

from verify import exit_probability
from verify.claims.proving.events import on_event
from verify.papers.reps.theory import *

from .instances.batches import batches
from .theory.batches import (
    BATCH,
    RANGES,
    VILLE,
    by_time,
    confidence,
    count,
    counts_event,
    delta,
    ell,
    from_one,
    logarithms,
    stitched,
    t,
    union_bound,
)
from .theory.concentration import CONFIDENCE, DEDUCTION, SAMPLING, boundary, first_time, lnln

_SPAN = 300
_EVENT = "the event that Lemma 13 gives for the martingales ±(N − tq) of each pair"


def band_failure(q: Sequence[Real], applies: Callable[[int], Any], width: Real) -> Real:
    """The probability that some |N_t(s,a) − tq| exceeds width · tq, at a time that applies.

    It lies between the largest probability for one pair and the sum over all pairs.
    """
    first = first_time(applies)
    times = [t for t in (1, 2) if applies(t)] + list(range(first, first + _SPAN + 1))

    def exits(p: Fraction) -> Real:
        low, high = p * (1 - width.fraction()), p * (1 + width.fraction())
        return exit_probability(p, {t: (math.ceil(t * low), math.floor(t * high)) for t in times})

    each = {p: exits(p) for p in {x.fraction() for x in q}}
    return Real.between(maximum(each.values()), sum(each[x.fraction()] for x in q))


@st.composite
def frequencies(draw: st.DrawFn) -> Instance:
    shares = draw(st.lists(st.integers(1, 3), min_size=1, max_size=4))
    q = tuple(Fraction(x, sum(shares)) for x in shares)
    allowed = draw(rationals(0, 1, open_low=True) | magnitudes(-6, 0))
    epsilon = draw(rationals("1/4", 1, open_high=True))
    return {"q": q, "delta": allowed / (2 * len(q)), "epsilon": epsilon}


def _uniform(pairs: int, delta: str, epsilon: str) -> Instance:
    q = (Fraction(1, pairs),) * pairs
    return {"q": q, "delta": Fraction(delta), "epsilon": Fraction(epsilon)}


COUNTED: dict[str, Any] = {
    "given": frequencies(),
    "hypotheses": {
        **CONFIDENCE,
        "q is a distribution, and q ≥ β > 0": lambda q: [sum(q) == 1, minimum(q) > 0],
    },
    "method": f"""The probability of a failure by {_SPAN} steps after the first time that applies is
    enclosed, for each pair, from the binomial law; β is at least 1/10, and any ε at least 1/4.
    Nothing is sampled, so there is no false alarm.""",
    "edges": [_uniform(4, "1e-20", "1/2"), _uniform(4, "1/100", "1/4"), _uniform(2, "1/5", "0.99")],
    "cost": 4,
}
SAMPLES = r"""Draw pairs independently from $q \ge \beta$, let $N_t(s,a)$ count $(s,a)$ among the
    first $t$, and let $\delta \in (0, 1)$."""
_ON_EVENT: dict[str, Any] = {
    "lead": BATCH + r" Lemma 13, with the boundary $\mathcal B$, costs $\delta$ for each sign.",
    "setting": ANY_MDP,
    "cost": 8,
}


def two_per_pair() -> Any:
    return over_pairs(2 * delta) <= 2 * S * actions * delta


def in_band(n: Any) -> Any:
    return between(t * q(i) / 4, n, 7 * t * q(i) / 4)


def _late() -> Any:
    return log(2 * t) + confidence(delta) <= t * beta / 6


@theorem(
    "reps.lemma14.i.on_event",
    step_of="reps.lemma14.i",
    title="On the event of Lemma 13, the counts are in their band",
    given=batches(_late),
    **_ON_EVENT,
)
def band() -> Stating:
    yield from (A2, RANGES, assume("(late)", _late()), counts_event(delta))
    yield "bound", forall(i, is_pair(i), in_band(count(i)))
    yield "chances", two_per_pair()
    p = yield proof
    p.know(logarithms)
    with p.show("bound"):
        mean, level = t * q(i), ell(delta)
        late = p.have(6 * (log(2 * t) + confidence(delta)) <= mean, p["(late)"], p["Assumption 2"])
        signs = p.have([q(i) > 0, mean > 0, level > 0], p["Assumption 2"], logarithms)
        eq28 = p.have(
            abs(count(i) - mean) <= R("1.44") * sqrt(mean * level) + R("0.41") * level,
            eq28_repaired(q=q(i)),
            signs,
            p["(counts)"],
            name="(28)",
        )
        with p.show(forall([x, y], x > 0, y > 0, _young())) as young:
            p.qed()
        room = three_quarters(x=mean, y=log(2 * t), A=confidence(delta))
        p.qed(eq28, young(x=mean, y=level), signs, late, room, logarithms)
    p.have("chances", union_bound(c=2 * delta))


@claim(
    "reps.lemma14.i",
    title="Every pair is sampled about as often as it should be",
    statement=SAMPLES
    + r""" With probability at least $1 - 2|S||A|\delta$, for all $(s,a)$ and all $t$ with
    $\ln(2t) + \ln\frac{5.2}{\delta} \le \frac{t\beta}{6}$,
    $$\frac{t q_{s,a}}{4} \le N_t(s,a) \le \frac{7 t q_{s,a}}{4}.$$""",
    reading="""Our copy has ln(2t) where the proof and Lemma 15 have ln ln(2t). It is kept, and
    reps.lemma15.step2 checks the other reading.""",
    uses=("reps.lemma13",),
    proof=on_event(band, VILLE, _EVENT),
    foil=Foil("a band of ±45% for one of ±75%", width=R("0.45")),
    **COUNTED,
)
def lemma14_i(q: Sequence[Real], delta: Real, width: Real = R(3, 4)) -> Conclusions:
    beta = minimum(q)
    failure = band_failure(q, lambda t: log(2 * t) + log(R("5.2") / delta) <= t * beta / 6, width)
    yield "failure probability", failure <= 2 * len(q) * delta


def _later() -> Any:
    return t / lnln(2 * t) >= (1 + confidence(delta)) / (beta * epsilon**2)


@theorem(
    "reps.lemma14.ii.on_event",
    step_of="reps.lemma14.ii",
    title="On the event of Lemma 13, the frequencies have a small relative error",
    given=batches(_later, epsilon=rationals("1/100", 1, open_high=True)),
    **_ON_EVENT,
)
def relative_error() -> Stating:
    yield from (A2, RANGES, assume(epsilon > 0, epsilon < 1))
    yield from (assume("(late)", _later()), counts_event(delta))
    yield "bound", forall(i, is_pair(i), abs(count(i) / t - q(i)) <= R("3.69") * epsilon * q(i))
    yield "chances", two_per_pair()
    p = yield proof
    share = p.have(
        [beta * epsilon**2 > 0, beta * epsilon**2 <= 1], facts.small_beta, p["Assumption 2"]
    )
    product = _product(x=lnln(2 * t), y=confidence(delta), z=beta * epsilon**2)
    small = p.use(product, share, logarithms, p["(late)"])
    with p.show("bound"):
        mean, level = t * q(i), ell(delta)
        rare = p.have([q(i) >= beta, beta > 0], p["Assumption 2"])
        own = p.have(level <= R("2.89") * epsilon**2 * mean, small, rare)
        root = by_time(W=mean * (1 - q(i)), m=q(i), c=1, b=R("1.7") * epsilon * mean)
        near = p.have(
            abs(count(i) - mean) <= R("3.69") * epsilon * mean,
            p.use(root, own, rare),
            p.have(level <= R("2.89") * epsilon * mean, own, rare),
            p.have(epsilon * mean > 0, rare),
            p["(counts)"],
        )
        p.qed(near)
    p.have("chances", union_bound(c=2 * delta))


@claim(
    "reps.lemma14.ii",
    title="The frequencies have a small relative error",
    statement=SAMPLES
    + r""" Let $\epsilon \in (0, 1)$ and $\hat q = N_t/t$. With probability at least
    $1 - 2|S||A|\delta$, for all $(s,a)$ and all $t$ with
    $\frac{t}{\ln\ln(2t)} \ge \frac{1 + \ln(5.2/\delta)}{\beta\epsilon^2}$,
    $$|\hat q_{s,a} - q_{s,a}| \le 3.69\,\epsilon\, q_{s,a}.$$""",
    uses=("reps.lemma13",),
    proof=on_event(relative_error, VILLE, _EVENT),
    foil=Foil("0.9 for 3.69", C=R("0.9")),
    **COUNTED
    | {
        "hypotheses": COUNTED["hypotheses"]
        | {"0 < ε < 1": lambda epsilon: [epsilon > 0, epsilon < 1]}
    },
)
def lemma14_ii(q: Sequence[Real], delta: Real, epsilon: Real, C: Real = R("3.69")) -> Conclusions:
    needed = (1 + log(R("5.2") / delta)) / (minimum(q) * epsilon**2)
    failure = band_failure(q, lambda t: t / lnln(2 * t) >= needed, C * epsilon)
    yield "failure probability", failure <= 2 * len(q) * delta


_EQ28 = {"t": 1000, "q": Fraction(1, 100), "delta": Fraction(1, 100)}


@step(
    "reps.eq28",
    step_of="reps.lemma14",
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


@theorem(
    "reps.eq28.repaired",
    step_of="reps.lemma14",
    title=eq28.title,
    lead=r"$\mathcal B$ is the bound of Lemma 13, here at $W_t = tq(1 - q)$, $m = q$ and $c = 1$.",
    reading=DEDUCTION,
    given=eq28.given,
    edges=[_EQ28],
    foil=Foil("1.39 for 1.4 under the root", s=R("1.39")),
)
def eq28_repaired(s: Any = R("1.4")) -> Stating:
    q = real("q")
    yield from (RANGES, assume(q > 0))
    root = sqrt(t * q * (s * lnln(2 * t) + confidence(delta)))
    bound = R("1.44") * root + R("0.41") * ell(delta)
    yield "(28)", stitched(t * q * (1 - q), q, 1, delta) <= bound
    p = yield proof
    signs = p.have([ell(delta) > 0, t * q * ell(delta) > 0], logarithms)
    p.qed(p.use(by_time(W=t * q * (1 - q), m=q, c=1, b=sqrt(t * q * ell(delta))), signs))
    p.defined(signs, logarithms, from_one(a=maximum(t * q * (1 - q) / q, 1)))


@step(
    "reps.lemma14.step1",
    step_of="reps.lemma14.i",
    title="The deviation is split between the mean and the logarithms",
    lead="Link (i) of (28).",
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
    u, A = lnln(2 * t), log(R("5.2") / delta)
    deviation = R("1.44") * sqrt(q * t * (u + A)) + R("0.41") * (R("1.4") * u + A)
    yield deviation <= t * q / 2 + R(3, 2) * (u + A)


def _split(z: Real) -> Conclusions:
    yield R("1.44") * sqrt(z) + R("0.41") <= z / 2 + R(3, 2)


split_repaired = split.repaired(
    lead=r"""Put $\ell = 1.4\ln\ln(2t) + \ln(5.2/\delta)$ for each logarithm, divide by it, and
    write $z = tq/\ell$.""",
    over={"z": reals(gt=0)},
    conclusions=_split,
)


@step(
    "reps.lemma14.step2",
    step_of="reps.lemma14.i",
    title="Late enough, the deviation is at most three quarters of the mean",
    lead=r"Write $x = tq$, $y = \ln(2t)$ and $A = \ln(5.2/\delta)$.",
    over={"y": reals(ge=R(1, 2)), "A": reals(gt=0), "x": reals(ge=lambda y, A: 6 * (y + A))},
)
def three_quarters(x: Real, y: Real, A: Real) -> Conclusions:
    yield x / 2 - R(3, 2) * (R("1.4") * log(y) + A) >= x / 4


@step(
    "reps.lemma14.step3",
    step_of="reps.lemma14.ii",
    title="The logarithms become a product",
    lead=r"""Write $x = tq$, $u = \ln\ln(2t)$ and $A = \ln(5.2/\delta)$, with $t \ge 3$. The factor
    1.4 of the repaired (28) is carried along.""",
    over={
        "u": reals(ge=R(1, 2)),
        "A": reals(ge=1),
        "x": reals(ge=lambda u, A: u * (1 + A)),
    },
)
def product(x: Real, u: Real, A: Real) -> Conclusions:
    ell, y = R("1.4") * u + A, u * (1 + A)
    yield chain(
        R("1.44") * sqrt(x * ell) + R("0.41") * ell,
        R("2.88") * sqrt(x * y) + R("0.81") * y,
        R("3.69") * sqrt(x * y),
    )


@step(
    "reps.lemma14.step4",
    step_of="reps.lemma14.ii",
    title="The deviation is a share ε of the mean",
    lead=r"Write $y = \ln\ln(2t)\,(1 + \ln(5.2/\delta))$.",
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
    yield sqrt(q * t * y) <= q * epsilon


def _share_of_mean(t: Real, q: Real, epsilon: Real, y: Real) -> Conclusions:
    yield sqrt(q * t * y) <= t * q * epsilon


share_of_mean_repaired = share_of_mean.repaired(conclusions=_share_of_mean)

x, y, z = real("x"), real("y"), real("z")


def _young() -> Any:
    return R("1.44") * sqrt(x * y) + R("0.41") * y <= x / 2 + R(3, 2) * y


@lemma
def _product() -> Stating:
    """x is lnln 2t, y is ln(5.2/δ), and z is βε²."""
    yield assume(t >= 1, y >= R("1.64"), z > 0, z <= 1, t / x >= (1 + y) / z)
    yield assume(implies(t == 1, x < 0), implies(t >= 3, x >= R(1, 2)))
    yield assume(implies(t == 2, between(R("0.326"), x, R("0.327"))))
    yield R("1.4") * x + y <= R("2.89") * t * z
    p = yield proof
    p.qed(p.have([t >= 2, x * (1 + y) <= t * z], p.hypotheses), p.hypotheses)
