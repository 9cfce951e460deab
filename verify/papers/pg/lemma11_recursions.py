"""Lemma 11: sequences that obey x_t ≈ x_{t−1} ± c x_{t−1}², and so 1/x_t ≈ 1/x_{t−1} ∓ c."""

from verify.papers.pg.theory import *

from .instances.sequences import recursions

x, t_0 = sequence("x"), integer("t_0")
c_l, c_u, c_x, c_minus, c_plus = map(real, ("c_l", "c_u", "c_x", "c_minus", "c_plus"))


@theorem(
    "pg.lemma11.i",
    title="A sequence that falls at most quadratically is Ω(1/t)",
    given=recursions("c_l", sign=-1, side=1, top=Fraction(1, 2)),
    edges=[{"x": (Fraction(1, 2), Fraction(1, 4)), "c_l": Fraction(1)}],
    reading="Our copy has both $c_1$ and $c_l$; they are one constant.",
    equations=("55a", "55b"),
)
def lemma11_i() -> Stating:
    yield assume(c_l > 0, c_l * x(0) <= R(1, 2))
    yield assume({"x falls": forall(t, t > 0, (0 < x(t)) & (x(t) <= x(t - 1)))})
    yield assume("(55a)", forall(t, t > 0, x(t) >= x(t - 1) - c_l * x(t - 1) ** 2))
    yield "(55b)", forall(t, t >= 0, x(t) >= 1 / (2 * c_l * t + 1 / x(0)))
    p = yield proof
    p.know(p.have(x(0) > 0, p["x falls"](t=1)))
    with p.induction(forall(t, t >= 0, x(t) <= x(0))) as below_start:
        p.qed(p["x falls"](t=t + 1))
    with p.induction(forall(t, t >= 0, 1 / x(t) <= 2 * c_l * t + 1 / x(0))):
        step = slow_fall(c=c_l, x=x(t), y=x(t + 1))
        p.use(step, below_start, p["x falls"](t=t + 1), p["(55a)"](t=t + 1))


@theorem(
    "pg.lemma11.ii",
    title="A sequence that falls at least quadratically is O(1/t)",
    given=recursions("c_u", sign=-1, side=-1, top=1),
    equations=("56a", "56b"),
)
def lemma11_ii() -> Stating:
    yield assume(c_u > 0, forall(t, t >= 0, x(t) > 0))
    yield assume("(56a)", forall(t, t > 0, x(t) <= x(t - 1) - c_u * x(t - 1) ** 2))
    yield "(56b)", forall(t, t >= 0, x(t) <= 1 / (c_u * t + 1 / x(0)))
    p = yield proof
    with p.induction(forall(t, t >= 0, 1 / x(t) >= c_u * t + 1 / x(0))):
        p.use(quick_fall(c=c_u, x=x(t), y=x(t + 1)), p["(56a)"](t=t + 1))


@theorem(
    "pg.lemma11.iii",
    title="A sequence that rises at least quadratically soon passes any level",
    given=recursions("c_minus", sign=1, side=1, top=10),
    edges=[{"x": (10**6, 10**6 + 10**12), "t_0": 1, "c_minus": 1, "c_x": 10**6 + 1}],
    equations=("57a", "57b"),
)
def lemma11_iii() -> Stating:
    yield assume(c_minus > 0, c_x > 0, t_0 >= 0, x(t_0) >= c_x)
    yield assume({"x is below c_x": forall(t, 0 <= t, t < t_0, (0 < x(t)) & (x(t) < c_x))})
    yield assume("(57a)", forall(t, 0 < t, t <= t_0, x(t) >= x(t - 1) + c_minus * x(t - 1) ** 2))
    yield "(57b)", t_0 <= (1 + c_minus * c_x) / (c_minus * x(0))
    p = yield proof
    fall = c_minus / (1 + c_minus * c_x)
    p.know(p.have(forall(t, between(0, t, t_0), x(t) > 0)))
    with p.induction(forall(t, between(0, t, t_0), 1 / x(t) <= 1 / x(0) - fall * t)) as reciprocal:
        extremal = prev <= 1 / (x(t) + c_minus * x(t) ** 2), p["(57a)"](t=t + 1)
        p.calc(1 / x(t + 1), extremal, (prev <= 1 / x(t) - fall, eq68(c=c_minus, x=x(t))))
    p.have(fall * t_0 <= 1 / x(0), reciprocal(t=t_0))


@theorem(
    "pg.lemma11.iv",
    title="A sequence that rises at most quadratically needs time to grow",
    reading="(58a) allows $x_t = 0$, but the lemma opens by taking the sequence to be positive.",
    given=recursions("c_plus", sign=1, side=-1, top=10),
    equations=("58a", "58b"),
)
def lemma11_iv() -> Stating:
    yield assume(c_plus > 0, t_0 >= 0, forall(t, between(0, t, t_0), x(t) > 0))
    yield assume("(58a)", forall(t, 0 < t, t <= t_0, x(t) <= x(t - 1) + c_plus * x(t - 1) ** 2))
    yield "(58b)", t_0 >= (1 / x(0) - 1 / x(t_0)) / c_plus
    p = yield proof
    with p.induction(forall(t, between(0, t, t_0), 1 / x(t) >= 1 / x(0) - c_plus * t)) as slow:
        extremal = prev >= 1 / (x(t) + c_plus * x(t) ** 2), p["(58a)"](t=t + 1)
        p.calc(1 / x(t + 1), extremal, (prev >= 1 / x(t) - c_plus, eq69(c=c_plus, x=x(t))))
    p.qed(slow(t=t_0))


@step(
    "pg.lemma11.i.step1",
    step_of="pg.lemma11.i",
    title="The reciprocal rises by at most 2c",
    over={
        "c": reals(gt=0, tex="c_l"),
        "x": reals(gt=0, le=lambda c: 1 / (2 * c), tex="x_{t-1}"),
        "y": reals(ge=lambda c, x: x - c * x**2, le=lambda x: x, tex="x_t"),
    },
)
def slow_fall(c: Real, x: Real, y: Real) -> Stating:
    yield "the ratio", [y / x >= 1 - c * x, 1 - c * x >= R(1, 2)]
    yield "the reciprocal", [1 / x >= 1 / y - c * x / y, 1 / y - c * x / y >= 1 / y - 2 * c]


@step(
    "pg.lemma11.ii.step1",
    step_of="pg.lemma11.ii",
    title="The reciprocal rises by at least c",
    lead="The next term can be positive only if $c_u x_{t-1} < 1$.",
    over={
        "c": reals(gt=0, tex="c_u"),
        "x": reals(gt=0, lt=lambda c: 1 / c, tex="x_{t-1}"),
        "y": reals(gt=0, le=lambda c, x: x - c * x**2, tex="x_t"),
    },
)
def quick_fall(c: Real, x: Real, y: Real) -> Stating:
    yield chain(1 / x, 1 / y - c * x / y, 1 / y - c)


@step(
    "pg.lemma11.iii.step1",
    step_of="pg.lemma11.iii",
    title="The rising recursion keeps the order of two sequences",
    over={"c": reals(gt=0), "v": reals(gt=0), "u": reals(gt=0, le=lambda v: v)},
)
def order_is_kept(c: Real, u: Real, v: Real) -> Stating:
    yield u + c * u**2 <= v + c * v**2


@step(
    "pg.eq68",
    step_of="pg.lemma11.iii",
    title="Below c_x, the reciprocal falls by a fixed amount",
    lead="The next term is $y_t = y_{t-1} + c_- y_{t-1}^2$.",
    over={
        "c": reals(gt=0, tex="c_-"),
        "c_x": reals(gt=0, tex="c_x"),
        "x": reals(gt=0, lt=lambda c_x: c_x, tex="y_{t-1}"),
    },
)
def eq68(c: Real, c_x: Real, x: Real) -> Stating:
    y = x + c * x**2
    yield "the ratio", [equal(y / x, 1 + c * x), 1 + c * x <= 1 + c * c_x]
    yield "the reciprocal", equal(1 / x, 1 / y + c * x / y)
    yield "the reciprocal", 1 / y + c * x / y >= 1 / y + c / (1 + c * c_x)


@step(
    "pg.eq69",
    step_of="pg.lemma11.iv",
    title="The reciprocal falls by at most c",
    lead="The next term is $z_t = z_{t-1} + c_+ z_{t-1}^2$.",
    over={"c": reals(gt=0, tex="c_+"), "x": reals(gt=0, tex="z_{t-1}")},
    reading="Our copy has $c_t$ for $c_+$ in (69).",
)
def eq69(c: Real, x: Real) -> Stating:
    y = x + c * x**2
    yield equal(1 / x, 1 / y + c * x / y)
    yield 1 / y + c * x / y <= 1 / y + c
