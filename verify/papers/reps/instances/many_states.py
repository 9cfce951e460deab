"""MDPs of many absorbing states, by their numbers alone."""

from fractions import Fraction

from hypothesis import strategies as st

from verify import magnitudes, rationals
from verify.modelling import Instance


@st.composite
def families(draw: st.DrawFn) -> Instance:
    S = 2 * int(draw(magnitudes(0, 6)))
    eta = 4 * S * draw(magnitudes(0, 3))
    # Both schedules cross the box after about |S|⁴η² steps; Lemma 10 starts at 64|S|³η²D².
    T = int(eta**2 * S**3 * (S + 10**4) * draw(magnitudes(-2, 1)))
    delta = draw(rationals(0, "1/8", open_low=True, open_high=True))
    return {"S": S, "eta": eta, "gamma": draw(rationals(0, "1/2")), "delta": delta, "T": T}


_FIXED = {"gamma": Fraction(1, 100), "delta": Fraction(1, 10)}
WITNESS_19 = {"S": 10**4, "eta": Fraction(1000), "T": 5 * 10**19, **_FIXED}
WITNESS_10 = {"S": 10**5, "eta": Fraction(4 * 10**5), "T": 25 * 10**29, **_FIXED}
