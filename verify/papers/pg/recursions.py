"""Lemma 11: sequences that obey x_t ≈ x_{t−1} ± c x_{t−1}²."""

from collections.abc import Sequence
from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real
from verify.arithmetic.strategies import magnitudes, rationals
from verify.claims import Conclusions, Foil, Instance, claim


@st.composite
def falling_sequences(draw: st.DrawFn) -> Instance:
    c_u = draw(magnitudes(-6, 6))
    x = [draw(rationals(0, 1, open_low=True, open_high=True)) / c_u]
    for _ in range(draw(st.integers(1, 6))):
        share = draw(st.just(Fraction(1)) | rationals(0, 1, open_low=True))
        x.append(share * (x[-1] - c_u * x[-1] ** 2))
    return {"x": tuple(x), "c_u": c_u}


@claim(
    "pg.lemma11.ii",
    title="A sequence that falls quadratically is O(1/t)",
    statement=r"""Let $x_t > 0$ and $c_u > 0$. If $x_t \le x_{t-1} - c_u x_{t-1}^2$ for all $t > 0$,
    then $$x_t \le \frac{1}{c_u t + 1/x_0} \quad\text{for all } t \ge 0.$$""",
    given=falling_sequences(),
    hypotheses={
        "x_t > 0": lambda x: [x_t > 0 for x_t in x],
        "c_u > 0": lambda c_u: c_u > 0,
        "(56a)": lambda x, c_u: [x[t] <= x[t - 1] - c_u * x[t - 1] ** 2 for t in range(1, len(x))],
    },
    foil=Foil("1.01 c_u for c_u in the bound", factor=R("1.01")),
    equations=("56a", "56b"),
)
def lemma11_ii(x: Sequence[Real], c_u: Real, factor: Real | int = 1) -> Conclusions:
    for t in range(len(x)):
        yield "(56b)", x[t] <= 1 / (factor * c_u * t + 1 / x[0]), f"t = {t}"
