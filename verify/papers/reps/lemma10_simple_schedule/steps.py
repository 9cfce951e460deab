"""The steps in the proof of Lemma 10."""

from fractions import Fraction

from verify.arithmetic import R, Real, equal, log, maximum, sqrt
from verify.claims import Conclusions, Erratum
from verify.claims.proving import integers, reals, step
from verify.papers.reps import causes
from verify.papers.reps.sgd_runs import second_order_constant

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
