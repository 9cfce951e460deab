"""The induction steps of Lemma 11 (A.5). In each, ``x`` is one term and ``y`` the next."""

from verify.arithmetic import R, Real, chain, equal
from verify.claims import Conclusions
from verify.claims.proving import reals, step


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
def slow_fall(c: Real, x: Real, y: Real) -> Conclusions:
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
def quick_fall(c: Real, x: Real, y: Real) -> Conclusions:
    yield chain(1 / x, 1 / y - c * x / y, 1 / y - c)


@step(
    "pg.lemma11.iii.step1",
    step_of="pg.lemma11.iii",
    title="The rising recursion keeps the order of two sequences",
    over={"c": reals(gt=0), "v": reals(gt=0), "u": reals(gt=0, le=lambda v: v)},
)
def order_is_kept(c: Real, u: Real, v: Real) -> Conclusions:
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
def eq68(c: Real, c_x: Real, x: Real) -> Conclusions:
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
def eq69(c: Real, x: Real) -> Conclusions:
    y = x + c * x**2
    yield equal(1 / x, 1 / y + c * x / y)
    yield 1 / y + c * x / y <= 1 / y + c
