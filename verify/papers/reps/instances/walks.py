"""Random walks, whose chance of crossing a boundary is enclosed."""

from collections.abc import Callable

from verify import exit_probability
from verify.papers.reps.theory.language import *


def walk_exit(p: Real, horizon: int, height: Callable[[int], Real]) -> Real:
    """The probability that (N_t − tp)/(1 − p), a martingale with steps of at most 1, ever exceeds
    ``height(t)`` up to the horizon. N_t counts successes of probability p.
    """
    bands = {t: (0, -ceil(-t * p - (1 - p) * height(t))) for t in range(1, horizon + 1)}
    return exit_probability(p.fraction(), bands)


@st.composite
def _walks(draw: st.DrawFn) -> Instance:
    p = draw(rationals(0, 1, open_low=True, open_high=True) | magnitudes(-4, -1))
    c = draw(magnitudes(-2, 2))
    delta = draw(rationals(0, 1, open_low=True, open_high=True) | magnitudes(-30, -1))
    m = c**2 * p / (1 - p) * draw(magnitudes(-1, 3))
    return {"p": p, "c": c, "m": m, "delta": delta, "horizon": 200}


def _walk(p: str, m: int, delta: str) -> Instance:
    scales = {"c": Fraction(1), "m": Fraction(m)}
    return {"p": Fraction(p), **scales, "delta": Fraction(delta), "horizon": 1500}


WALKS: dict[str, Any] = {
    "method": """The probability of crossing by the horizon (200 steps; 1,500 on the edge instances)
    is enclosed, with a bound on its rounding error. Nothing is sampled, so no alarm is false.""",
    "given": _walks(),
    "hypotheses": {
        "0 < δ < 1": lambda delta: [delta > 0, delta < 1],
        "c > 0, m > 0": lambda c, m: [c > 0, m > 0],
        "0 < p < 1": lambda p: [p > 0, p < 1],
    },
    "edges": [_walk("1/4", 300, "1e-30"), _walk("1/2", 30, "9/10")],
    "cost": 3,
}
ONE_TOSS = {
    "laws": (((Fraction(1, 2), Fraction(1, 2)),),),
    **{"T": 1, "Y": (((1, -1),),) * 2, "V": ((1,),) * 2},
    **{"c": Fraction(1), "m": Fraction(1), "delta": Fraction(2, 5)},
}
"""A tree in which one fair coin adds ±1."""
