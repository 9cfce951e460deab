"""The last lines of the proofs of Lemmas 19 and 10, which need their lost factor |S|.

Take |S| absorbing states with one action, of which half pay 1, with μ and q uniform. A step of SGD
moves v by about τ_t in ℓ1, and v⋆ is about |S|/2 away. So with probability at least 1/2 − δ, and
with large enough batches, the average keeps ‖v‖₁ ≤ 5 Σ τ_t. By convexity its gap is then at least

    J_D(0) − J_D(v⋆) − ‖∇J_D(0)‖∞ · 5 Σ τ_t,

and for δ < 1/8 a bound that is to hold with probability 1 − 3δ cannot lie below that.
"""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify import magnitudes, rationals
from verify.claims import Hypotheses, Instance
from verify.logic import R, Real, exp, log, sqrt

from .mdps import POSITIVE_ETA


def radius(S: int, eta: Real, gamma: Real) -> Real:
    """D of Lemma 5, where β = ρ = 1/|S|."""
    return (1 + 3 * log(S) / eta) / (1 - gamma)


def gap_within(S: int, eta: Real, gamma: Real, reach: Real) -> Real:
    """A lower bound on the gap at every v with ‖v‖₁ ≤ ``reach``."""
    odds = exp(-eta)
    at_zero = R(1, 2) + log((1 + odds) / 2) / eta
    return at_zero - (1 - gamma) * (1 - odds) / ((1 + odds) * S) * reach


def gap_of_a_run(S: int, eta: Real, gamma: Real, tau_1: Real, T: int) -> Real:
    return gap_within(S, eta, gamma, reach=5 * 2 * tau_1 * sqrt(T))


@st.composite
def _families(draw: st.DrawFn) -> Instance:
    S = 2 * int(draw(magnitudes(0, 6)))
    eta = 4 * S * draw(magnitudes(0, 3))
    # Both schedules cross the box after about |S|⁴η² steps; Lemma 10 starts at 64|S|³η²D².
    T = int(eta**2 * S**3 * (S + 10**4) * draw(magnitudes(-2, 1)))
    delta = draw(rationals(0, "1/8", open_low=True, open_high=True))
    return {"S": S, "eta": eta, "gamma": draw(rationals(0, "1/2")), "delta": delta, "T": T}


def many_states(S: int, eta: int, T: int) -> Instance:
    fixed = {"gamma": Fraction(1, 100), "delta": Fraction(1, 10)}
    return {"S": S, "eta": Fraction(eta), "T": T, **fixed}


FAMILY: Hypotheses = {
    **POSITIVE_ETA,
    "|S| is even": lambda S: S >= 2 and S % 2 == 0,
    "0 ≤ γ < 1": lambda gamma: [gamma >= 0, gamma < 1],
    "0 < δ < 1/8": lambda delta: [delta > 0, 8 * delta < 1],
}
ON_THE_FAMILY: dict[str, Any] = {
    "given": _families(),
    "method": """No run is made. The gap that a run keeps with probability at least 1/2 − δ has a
    closed form, which the book derives, and it is enclosed. So there is no false alarm. This is a
    necessary condition on one family of MDPs.""",
    "cost": 4,
}


def family_statement(lemma: int, bound: str) -> str:
    return rf"""Take $|S|$ absorbing states with one action, of which half pay 1, with $\mu$ and $q$
    uniform, and the $D$ of Lemma 5. Let $\delta < 1/8$ and
    $L_T = \ln\ln(2T) + \ln\frac{{5.2}}{{\delta}}$. Under the schedule of Lemma {lemma}, and with
    its probability, the gap of $\bar v_T$ is at most $${bound}.$$"""
