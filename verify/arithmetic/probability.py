"""Failure probabilities to set against a δ: enclosed where they can be, estimated elsewhere.

An estimate is a Clopper–Pearson interval, each of whose ends errs with probability ``RISK``. A
true claim could also be left undecided, by an interval that reaches past its δ. With ``trials(δ)``
trials that too has a probability below ``RISK``, provided that the true rate is at most δ/200.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from verify.arithmetic import Comparison, Evidence, InputError, Number, Real, ceil, exact
from verify.arithmetic.rationals import whole

RISK = 1e-14
_GRID = 10**9


def trials(delta: Real) -> int:
    """How many trials it takes to show that a rare failure is rarer than δ."""
    return ceil(64 / delta)


def failure_rate(certain: int, possible: int, trials: int) -> Real:
    """The Clopper–Pearson interval, when from ``certain`` to ``possible`` of the trials failed."""
    from scipy.special import betainccinv, betaincinv

    low = betaincinv(certain, trials - certain + 1, RISK) if certain else 0
    high = betainccinv(possible + 1, trials - possible, RISK) if possible < trials else 1
    ends = Real(math.floor(low * _GRID), _GRID), Real(math.ceil(high * _GRID), _GRID)
    return Real.between(*ends, Evidence.STATISTICAL)


def simulated(event: Callable[[Any], Any], runs: int, *, seed: int = 0) -> Real:
    """A confidence interval for the probability of ``event``, from ``runs`` seeded trials.

    ``event(rng)`` draws from a numpy ``Generator``, and gives a bool or a comparison. One that
    cannot be decided widens the interval. Each end errs with probability 10⁻¹⁴, and a verdict that
    rests on it is marked ``statistical``. To show that a rare event is rarer than δ takes about
    64/δ runs.
    """
    import numpy as np

    runs = whole(runs, "runs", 1)
    rng, certain, possible = np.random.default_rng(seed), 0, 0
    for _ in range(runs):
        outcome = event(rng)
        if not isinstance(outcome, Comparison | bool | np.bool_):
            raise InputError(f"an event is a bool or a comparison, not a {type(outcome).__name__}")
        truth = outcome.truth if isinstance(outcome, Comparison) else bool(outcome)
        certain += truth is True
        possible += truth is not False
    return failure_rate(certain, possible, runs)


def exit_probability(p: Number, bands: Mapping[int, tuple[int, int]]) -> Real:
    """Enclose the probability that, at some t in ``bands``, N_t lies outside ``bands[t]``.

    N_t counts the successes in t independent trials of probability p, and a band includes its
    ends. The law of N_t is carried forward, and the mass that leaves a band is set aside.
    """
    import numpy as np

    if not 0 <= (p := exact(p)) <= 1:
        raise InputError(f"p is {p}, but a probability lies in [0, 1]")
    horizon, trial = max(bands), np.array([1 - p, p], float)
    law, least, lost = np.ones(1), 0, 0.0
    for t in range(1, horizon + 1):
        law = np.convolve(law, trial)
        if t in bands:
            low, high = bands[t]
            start, stop = max(low - least, 0), max(high + 1 - least, 0)
            if start >= min(stop, len(law)):
                return Real(1)
            lost += math.fsum([*law[:start], *law[stop:]])
            law, least = law[start:stop], least + start
    # Nothing is subtracted, so relative errors only add up: a share of the mass meets at most four
    # roundings of 2⁻⁵³ in a step, and one in ``fsum``. Underflow costs 2⁻¹⁰²² an operation at most.
    rounding, underflow = Real(5 * horizon, 2**52), Real(8 * horizon**2, 2**1022)
    value = Real(Fraction(lost))
    return Real.between(value * (1 - rounding) - underflow, value * (1 + rounding) + underflow)
