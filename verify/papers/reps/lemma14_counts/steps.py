"""The steps in the proof of Lemma 14."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, chain, log, maximum, sqrt
from verify.claims import Conclusions, Erratum, Foil
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, proof, real
from verify.papers.reps import causes
from verify.papers.reps.batches import (
    RANGES,
    by_time,
    confidence,
    delta,
    ell,
    from_one,
    logarithms,
    stitched,
    t,
)
from verify.papers.reps.concentration import DEDUCTION, SAMPLING, boundary, lnln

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


@proof(eq28_repaired)
def _(p: Derivation) -> None:
    q = real("q")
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
