"""Boundaries that hold at all times, and the probability that a count crosses one."""

import math
from collections.abc import Callable

from verify import Number, exit_probability
from verify.papers.reps.theory import *

CONFIDENCE: Hypotheses = {"0 < δ < 1": lambda delta: [delta > 0, delta < 1]}


def lnln(x: Number) -> Any:
    return log(log(x))


def rounded_down(x: Real) -> int:
    return -ceil(-x)


def first_time(applies: Callable[[int], Any]) -> int:
    """The least t ≥ 3 that meets a condition which, from t = 3 on, stays true once it is true."""
    fails, holds = 2, 3
    while not applies(holds):
        fails, holds = holds, holds * holds
    while holds - fails > 1:
        middle = math.isqrt(fails * holds) if holds > 4 * fails else (fails + holds) // 2
        fails, holds = (fails, middle) if applies(middle) else (middle, holds)
    return holds


def boundary(W: Real, m: Real, c: Number, delta: Real, k: Real = R("1.44")) -> Real:
    """The right side of Lemma 13."""
    ell = R(7, 5) * lnln(2 * maximum(W / m, 1)) + log(R(26, 5) / delta)
    return k * sqrt(maximum(W, m) * ell) + R(41, 100) * c * ell


def walk_exit(p: Real, horizon: int, height: Callable[[int], Real]) -> Real:
    """The probability that (N_t − tp)/(1 − p), a martingale with steps of at most 1, ever exceeds
    ``height(t)`` up to the horizon. N_t counts successes of probability p.
    """
    bands = {t: (0, rounded_down(t * p + (1 - p) * height(t))) for t in range(1, horizon + 1)}
    return exit_probability(p.fraction(), bands)


def deltas() -> st.SearchStrategy[Fraction]:
    return rationals(0, 1, open_low=True, open_high=True) | magnitudes(-30, -1)


SAMPLING = {"t": integers(ge=1), "q": reals(gt=0, le=1), "delta": reals(gt=0, lt=1)}
DEDUCTION = "What is checked is the deduction from Lemma 13, not the probability of the event."
