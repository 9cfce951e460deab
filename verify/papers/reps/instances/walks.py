"""Random walks, whose chance of crossing a boundary is enclosed."""

from flint import arb

from verify import exit_probability
from verify.modelling import wrap
from verify.theories.probability import *
from verify.theories.probability.instances import bind_tree

from ..theory.concentration import *

f = sequence("f", "f(#1)")


def _crossings(
    p: Real, c: Real, m: Real, delta: Real, T: int, factor: Real = R("1.44")
) -> dict[Any, Any]:
    """Each step is c with probability p. After N of those in t steps, the walk is at
    c(N − tp)/(1 − p), so the boundary is one on N."""

    def most(t: int) -> int:
        height = boundary(t * c**2 * p / (1 - p), m, c, delta, factor) / c
        return -ceil(-t * p - (1 - p) * height)

    def stays_below(*_: Any) -> Real:
        return 1 - exit_probability(p.fraction(), {t: (0, most(t)) for t in range(1, T + 1)})

    return bind_tree([[[1 - p, p]]]) | {f: [-c * p / (1 - p), c], E(T, 1).args[0]: stays_below}


@st.composite
def _walks(draw: st.DrawFn) -> Instance:
    p = draw(rationals(0, 1, open_low=True, open_high=True) | magnitudes(-4, -1))
    c = draw(magnitudes(-2, 2))
    delta = draw(rationals(0, 1, open_low=True, open_high=True) | magnitudes(-30, -1))
    m = c**2 * p / (1 - p) * draw(magnitudes(-1, 3))
    return {"p": p, "c": c, "m": m, "delta": delta, "T": 200}


def _walk(p: str, m: int, delta: str) -> Instance:
    scales = {"c": Fraction(1), "m": Fraction(m)}
    return {"p": Fraction(p), **scales, "delta": Fraction(delta), "T": 1500}


on_walks = independent.narrowed(
    method="""The steps take two values. The probability of crossing by the horizon (200 steps;
    1,500 on the edge instances) is enclosed, with a bound on its rounding error. Nothing is
    sampled, so no alarm is false.""",
    given=_walks(),
    bind=_crossings,
    edges=[_walk("1/4", 300, "1e-30"), _walk("1/2", 30, "9/10")],
    cost=3,
)


def tosses(T: int, p: Fraction, delta: Fraction) -> Instance:
    """A tree of T tosses, each of which adds 1 with probability p, and has the mean 0."""
    low, rows = -p / (1 - p), range(2 ** (T - 1))
    steps = {"Y": [[(low, 1) for _ in rows]] * (T + 1), "V": [[-low for _ in rows]] * (T + 1)}
    return {"laws": [[[1 - p, p]]], "T": T, "c": 1, "m": -T * low, "delta": delta} | steps


SIX_TOSSES = tosses(6, Fraction(1, 3), Fraction(1, 730))
"""All six add 1 with a probability just above δ."""


@define(r"\zeta_{#1}(1.4)", t)
def partial_zeta(t: Formula) -> Formula:
    """The first terms of ζ(1.4), which is their limit."""
    return total(k, 0, t, (k + 1) ** R("-1.4"))


def with_zeta() -> dict[Any, Any]:
    """Hurwitz's function is the rest of the series, however many terms are summed."""
    s = R("1.4").ball
    return {partial_zeta: lambda n: wrap(arb.zeta(s) - arb.zeta(s, n + 2))}
