"""Lemma 11: sequences that obey x_t ≈ x_{t−1} ± c x_{t−1}², and so 1/x_t ≈ 1/x_{t−1} ∓ c."""

from fractions import Fraction

from verify.arithmetic import R
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, forall, integer, real, sequence
from verify.papers.pg.lemma11_recursions import instances

x, t, t_0 = sequence("x"), integer("t"), integer("t_0")
c_l, c_u, c_x, c_minus, c_plus = map(real, ("c_l", "c_u", "c_x", "c_minus", "c_plus"))


@theorem(
    "pg.lemma11.i",
    title="A sequence that falls at most quadratically is Ω(1/t)",
    given=instances.slowly_falling(),
    edges=[{"x": (Fraction(1, 2), Fraction(1, 4)), "c_l": Fraction(1)}],
    reading="Our copy has both $c_1$ and $c_l$; they are one constant.",
    equations=("55a", "55b"),
)
def lemma11_i() -> Stating:
    yield assume(c_l > 0, c_l * x(0) <= R(1, 2))
    yield assume({"x falls": forall(t, t > 0, (0 < x(t)) & (x(t) <= x(t - 1)))})
    yield assume("(55a)", forall(t, t > 0, x(t) >= x(t - 1) - c_l * x(t - 1) ** 2))
    yield "(55b)", forall(t, t >= 0, x(t) >= 1 / (2 * c_l * t + 1 / x(0)))


@theorem(
    "pg.lemma11.ii",
    title="A sequence that falls at least quadratically is O(1/t)",
    given=instances.quickly_falling(),
    equations=("56a", "56b"),
)
def lemma11_ii() -> Stating:
    yield assume(c_u > 0, forall(t, t >= 0, x(t) > 0))
    yield assume("(56a)", forall(t, t > 0, x(t) <= x(t - 1) - c_u * x(t - 1) ** 2))
    yield "(56b)", forall(t, t >= 0, x(t) <= 1 / (c_u * t + 1 / x(0)))


@theorem(
    "pg.lemma11.iii",
    title="A sequence that rises at least quadratically soon passes any level",
    given=instances.quickly_rising(),
    edges=[
        {
            "x": (Fraction(10**6), Fraction(10**6 + 10**12)),
            "t_0": 1,
            "c_minus": Fraction(1),
            "c_x": Fraction(10**6 + 1),
        }
    ],
    equations=("57a", "57b"),
)
def lemma11_iii() -> Stating:
    yield assume(c_minus > 0, c_x > 0, t_0 >= 0, x(t_0) >= c_x)
    yield assume({"x is below c_x": forall(t, 0 <= t, t < t_0, (0 < x(t)) & (x(t) < c_x))})
    yield assume("(57a)", forall(t, 0 < t, t <= t_0, x(t) >= x(t - 1) + c_minus * x(t - 1) ** 2))
    yield "(57b)", t_0 <= (1 + c_minus * c_x) / (c_minus * x(0))


@theorem(
    "pg.lemma11.iv",
    title="A sequence that rises at most quadratically needs time to grow",
    given=instances.slowly_rising(),
    reading="(58a) allows $x_t = 0$, but the lemma opens by taking the sequence to be positive.",
    equations=("58a", "58b"),
)
def lemma11_iv() -> Stating:
    yield assume(c_plus > 0, t_0 >= 0, forall(t, between(0, t, t_0), x(t) > 0))
    yield assume("(58a)", forall(t, 0 < t, t <= t_0, x(t) <= x(t - 1) + c_plus * x(t - 1) ** 2))
    yield "(58b)", t_0 >= (1 / x(0) - 1 / x(t_0)) / c_plus
