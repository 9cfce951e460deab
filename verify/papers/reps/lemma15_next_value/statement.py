"""The statement of Lemma 15."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from verify.arithmetic import Number, R, Real, log, minimum, norm, sqrt
from verify.claims import Conclusions, Foil, Lapse, claim, defines
from verify.claims.proving.events import on_event
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTION_2, beta
from verify.papers.reps.batches import VILLE
from verify.papers.reps.concentration import CONFIDENCE, first_time, lnln
from verify.papers.reps.instances.samples import SAMPLED, coin_tosses, sampled_mdps, size
from verify.papers.reps.lemma14_counts.statement import COUNTED, SAMPLES, band_failure
from verify.papers.reps.lemma15_next_value.on_event import between_lines, next_value
from verify.papers.reps.simulation import METHOD, Errors, Streams, failure
from verify.solvers.reps import Vector

UNCHECKED = (defines("29", "the accuracy ε that is asked of an estimate of W"),)


def value_streams(M: MDP, delta: Real, seed: int) -> Streams:
    least, confidence = beta(M), log(R("5.2") / delta)
    first = first_time(lambda t: lnln(2 * t) + confidence <= t * least / 6)
    return Streams(M, first, 2 * size(M) * delta, seed)


def x_t(M: MDP, delta: Real, t: int) -> Number:
    return (lnln(2 * t) + log(R("10.4") / delta)) / (t * beta(M))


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
        return C * norm(v, math.inf) * (sqrt(x_t(M, delta, t)) + x_t(M, delta, t))

    errors = Errors(abs(streams.value_errors(v)), streams.at_each_time(bound))
    yield "failure probability", failure(errors) <= 2 * size(M) * delta
    yield errors.measured("W")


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
