"""Sequences for Lemma 11: the extremal one, for which the recursion is an equality, as often as
one with room to spare."""

import math
from collections.abc import Callable
from fractions import Fraction

from hypothesis import strategies as st

from verify import magnitudes, rationals
from verify.claims import Instance

_LENGTHS = st.integers(1, 4) | st.integers(1, 30)

_INSIDE = rationals(0, 1, open_low=True, open_high=True)

_ROOM = st.just(Fraction(0)) | rationals(0, 1, open_high=True)


def _short(x: Fraction, rounding: Callable[[Fraction], int]) -> Fraction:
    """Exact terms double in length at each step, so long ones are cut, on the permitted side."""
    if x.denominator.bit_length() < 400:
        return x
    scale = Fraction(2) ** (200 + x.denominator.bit_length() - x.numerator.bit_length())
    return rounding(x * scale) / scale


@st.composite
def slowly_falling(draw: st.DrawFn) -> Instance:
    c_l, room = draw(magnitudes(-6, 6)), draw(_ROOM)
    x = [draw(rationals(0, "1/2", open_low=True)) / c_l]
    for _ in range(draw(_LENGTHS)):
        x.append(min(x[-1], _short(x[-1] - (1 - room) * c_l * x[-1] ** 2, math.ceil)))
    return {"x": tuple(x), "c_l": c_l}


@st.composite
def quickly_falling(draw: st.DrawFn) -> Instance:
    c_u, room = draw(magnitudes(-6, 6)), draw(_ROOM)
    x = [draw(_INSIDE) / c_u]
    for _ in range(draw(_LENGTHS)):
        x.append(_short((1 - room) * (x[-1] - c_u * x[-1] ** 2), math.floor))
    return {"x": tuple(x), "c_u": c_u}


def _rising(
    x_0: Fraction, c: Fraction, length: int, next_term: Callable[[Fraction], Fraction]
) -> list[Fraction]:
    """The terms square at each step once c x > 1, so the sequence ends soon after that."""
    x = [x_0]
    while len(x) <= length and c * x[-1] < 10**12:
        x.append(next_term(x[-1]))
    return x


@st.composite
def quickly_rising(draw: st.DrawFn) -> Instance:
    c, room = draw(magnitudes(-6, 6)), draw(_ROOM)
    start, length = draw(magnitudes(-2, 6)) / c, draw(st.just(0) | _LENGTHS)
    x = _rising(start, c, length, lambda y: _short((1 + room) * (y + c * y**2), math.ceil))
    below = x[-2] if len(x) > 1 else 0
    c_x = below + draw(rationals(0, 1, open_low=True)) * (x[-1] - below)
    return {"x": tuple(x), "t_0": len(x) - 1, "c_minus": c, "c_x": c_x}


@st.composite
def slowly_rising(draw: st.DrawFn) -> Instance:
    c, room = draw(magnitudes(-6, 6)), draw(_ROOM)
    start, length = draw(magnitudes(-12, 3)) / c, draw(_LENGTHS | st.just(0))
    x = _rising(start, c, length, lambda y: _short((1 - room) * (y + c * y**2), math.floor))
    return {"x": tuple(x), "t_0": len(x) - 1, "c_plus": c}
