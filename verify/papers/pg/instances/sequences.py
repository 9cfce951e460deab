"""Sequences that obey a recursion of Lemma 11."""

import math
from fractions import Fraction

from hypothesis import strategies as st

from verify import magnitudes, rationals
from verify.modelling import Instance


@st.composite
def recursions(draw: st.DrawFn, rate: str, sign: int, side: int, top: Fraction | int) -> Instance:
    """Each term lies on one ``side`` of x + sign·cx², and often at it. At first cx < ``top``."""
    c, y = draw(magnitudes(-9, 9)), [top * draw(rationals(0, 1, open_low=True, open_high=True))]
    steps = draw(st.integers(int(sign < 0), 50))
    while len(y) <= steps and y[-1] < 10**99:
        slack = draw(st.just(0) | magnitudes(-12, 1))
        term = y[-1] * (1 + sign * y[-1]) * Fraction(1 + slack) ** side
        if term.denominator > 10**99:  # each step doubles the digits
            term = Fraction(math.nextafter(term, side * math.inf))
        y.append(min(term, y[-1]) if sign < 0 else term)
    x = [each / c for each in y]
    level = x[-1] - draw(rationals(0, 1, open_high=True)) * (x[-1] - (x[-2] if x[1:] else 0))
    return {rate: c, "x": tuple(x)} | ({"t_0": len(x) - 1, "c_x": level} if sign > 0 else {})
