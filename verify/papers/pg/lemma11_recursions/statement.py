"""Lemma 11: sequences that obey x_t ≈ x_{t−1} ± c x_{t−1}², and so 1/x_t ≈ 1/x_{t−1} ∓ c.

Each part is proved by its induction step. The generators draw the extremal sequence, for which the
recursion is an equality, as often as they draw one with room to spare.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real
from verify.arithmetic.strategies import magnitudes, rationals
from verify.claims import Conclusions, Hypotheses, Instance, claim
from verify.claims.proving import by_steps
from verify.papers.pg.lemma11_recursions import steps

_LENGTHS = st.integers(1, 4) | st.integers(1, 30)
_INSIDE = rationals(0, 1, open_low=True, open_high=True)
_ROOM = st.just(Fraction(0)) | rationals(0, 1, open_high=True)
_POSITIVE: Hypotheses = {"x_t > 0": lambda x: [x_t > 0 for x_t in x]}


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


@claim(
    "pg.lemma11.i",
    title="A sequence that falls at most quadratically is Ω(1/t)",
    statement=r"""Let $0 < x_t \le x_{t-1}$ for all $t > 0$, and let $c_l > 0$ have
    $c_l x_0 \le 1/2$. If $x_t \ge x_{t-1} - c_l x_{t-1}^2$ for all $t > 0$, then
    $$x_t \ge \frac{1}{2 c_l t + 1/x_0} \quad\text{for all } t \ge 0.$$""",
    given=slowly_falling(),
    hypotheses={
        **_POSITIVE,
        "x_t ≤ x_(t−1)": lambda x: [x[t] <= x[t - 1] for t in range(1, len(x))],
        "0 < c_l x_0 ≤ 1/2": lambda x, c_l: [c_l > 0, c_l * x[0] <= R(1, 2)],
        "(55a)": lambda x, c_l: [x[t] >= x[t - 1] - c_l * x[t - 1] ** 2 for t in range(1, len(x))],
    },
    edges=[{"x": (Fraction(1, 2), Fraction(1, 4)), "c_l": Fraction(1)}],
    proof=by_steps("Induction on t: 1/x_t rises by at most 2c_l at each step.", steps.slow_fall),
    reading="Our copy has both $c_1$ and $c_l$; they are one constant.",
    equations=("55a", "55b"),
)
def lemma11_i(x: Sequence[Real], c_l: Real) -> Conclusions:
    for t in range(len(x)):
        yield "(55b)" if t else "t = 0", x[t] >= 1 / (2 * c_l * t + 1 / x[0]), f"t = {t}"


@claim(
    "pg.lemma11.ii",
    title="A sequence that falls at least quadratically is O(1/t)",
    statement=r"""Let $x_t > 0$ and $c_u > 0$. If $x_t \le x_{t-1} - c_u x_{t-1}^2$ for all $t > 0$,
    then $$x_t \le \frac{1}{c_u t + 1/x_0} \quad\text{for all } t \ge 0.$$""",
    given=quickly_falling(),
    hypotheses={
        **_POSITIVE,
        "c_u > 0": lambda c_u: c_u > 0,
        "(56a)": lambda x, c_u: [x[t] <= x[t - 1] - c_u * x[t - 1] ** 2 for t in range(1, len(x))],
    },
    proof=by_steps("Induction on t: 1/x_t rises by at least c_u at each step.", steps.quick_fall),
    equations=("56a", "56b"),
)
def lemma11_ii(x: Sequence[Real], c_u: Real) -> Conclusions:
    for t in range(len(x)):
        yield "(56b)" if t else "t = 0", x[t] <= 1 / (c_u * t + 1 / x[0]), f"t = {t}"


@claim(
    "pg.lemma11.iii",
    title="A sequence that rises at least quadratically soon passes any level",
    statement=r"""Let $0 < x_t < c_x$ for all $t < t_0$, and $x_{t_0} \ge c_x > 0$. If $c_- > 0$ and
    $x_t \ge x_{t-1} + c_- x_{t-1}^2$ for $0 < t \le t_0$, then
    $$t_0 \le \frac{1 + c_- c_x}{c_- x_0}.$$""",
    given=quickly_rising(),
    hypotheses={
        **_POSITIVE,
        "c_− > 0 and c_x > 0": lambda c_minus, c_x: [c_minus > 0, c_x > 0],
        "x first reaches c_x at t_0": lambda x, t_0, c_x: [
            *(x[t] < c_x for t in range(t_0)),
            x[t_0] >= c_x,
        ],
        "(57a)": lambda x, t_0, c_minus: [
            x[t] >= x[t - 1] + c_minus * x[t - 1] ** 2 for t in range(1, t_0 + 1)
        ],
    },
    edges=[
        {
            "x": (Fraction(10**6), Fraction(10**6 + 10**12)),
            "t_0": 1,
            "c_minus": Fraction(1),
            "c_x": Fraction(10**6 + 1),
        }
    ],
    proof=by_steps(
        "Induction on t: the extremal sequence y_t stays below x_t, and 1/y_t, which is positive, "
        "falls by at least c_−/(1 + c_− c_x) at each step.",
        steps.order_is_kept,
        steps.eq68,
    ),
    equations=("57a", "57b"),
)
def lemma11_iii(x: Sequence[Real], t_0: int, c_minus: Real, c_x: Real) -> Conclusions:
    yield "(57b)", R(t_0) <= (1 + c_minus * c_x) / (c_minus * x[0])


@claim(
    "pg.lemma11.iv",
    title="A sequence that rises at most quadratically needs time to grow",
    statement=r"""Let $x_t > 0$ and $c_+ > 0$. If $x_t \le x_{t-1} + c_+ x_{t-1}^2$ for
    $0 < t \le t_0$, then $$t_0 \ge \frac{1/x_0 - 1/x_{t_0}}{c_+}.$$""",
    given=slowly_rising(),
    hypotheses={
        **_POSITIVE,
        "c_+ > 0": lambda c_plus: c_plus > 0,
        "(58a)": lambda x, t_0, c_plus: [
            x[t] <= x[t - 1] + c_plus * x[t - 1] ** 2 for t in range(1, t_0 + 1)
        ],
    },
    proof=by_steps(
        "Induction on t: the extremal sequence z_t stays above x_t, and 1/z_t falls by at most c_+ "
        "at each step.",
        steps.order_is_kept,
        steps.eq69,
    ),
    reading="(58a) allows $x_t = 0$, but the lemma opens by taking the sequence to be positive.",
    uses=("pg.lemma11.iii.step1",),
    equations=("58a", "58b"),
)
def lemma11_iv(x: Sequence[Real], t_0: int, c_plus: Real) -> Conclusions:
    yield "(58b)" if t_0 else "t_0 = 0", R(t_0) >= (1 / x[0] - 1 / x[t_0]) / c_plus
