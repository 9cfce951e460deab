"""The boundary of Lemma 13, and the logarithms in it."""

from verify.papers.reps.theory.language import *

t, T, h, k = map(integer, "tThk")
W, m, c, a, b, delta = map(real, ("W", "m", "c", "a", "b", "delta"))
CONFIDENT = assume({"0 < δ < 1": [delta > 0, delta < 1]})
RANGES = assume({"t ≥ 1": t >= 1, **CONFIDENT.parts})
scalars = Setting("a few numbers")
SAMPLING = {"t": integers(ge=1), "q": reals(gt=0, le=1), "delta": reals(gt=0, lt=1)}
DEDUCTION = "What is checked is the deduction from Lemma 13, not the probability of the event."


def lnln(x: Any) -> Any:
    return log(log(x))


def confidence(delta: Any) -> Any:
    return log(R("5.2") / delta)


def ell(delta: Any, t: Any = t) -> Any:
    """The logarithm of Lemma 13 when W = tm."""
    return R("1.4") * lnln(2 * t) + confidence(delta)


def boundary(W: Any, m: Any, c: Any, delta: Any, k: Any = R("1.44")) -> Any:
    level = ell(delta, maximum(W / m, 1))
    return k * sqrt(maximum(W, m) * level) + R("0.41") * c * level


@define(r"\mathcal B(#1, #2, #3, #4)", W, m, c, delta, opaque=True)
def stitched(W: Any, m: Any, c: Any, delta: Any) -> Any:
    """The right side of Lemma 13."""
    return boundary(W, m, c, delta)


@define(r"\mathcal B_{#1}(#2, #3, #4)", t, m, c, delta, opaque=True)
def reach(t: Any, m: Any, c: Any, delta: Any) -> Any:
    """The same when W = tm."""
    return R("1.44") * sqrt(t * m * ell(delta, t)) + R("0.41") * c * ell(delta, t)


@define("L_{#1}(#2)", t, delta, opaque=True)
def L(t: Any, delta: Any) -> Any:
    """The logarithm in the rates of SGD."""
    return lnln(2 * t) + confidence(delta)


@lemma
def levels() -> Stating:
    """The logarithms of the boundary have values, from their least argument on."""
    yield from (CONFIDENT, assume(a >= 1))
    yield [confidence(delta) >= R("1.64"), log(2 * a) >= R(1, 2), lnln(2 * a) >= R("-0.37")]
    p = yield proof
    p.defined(p.calculus("", a >= 1, delta > 0, delta < 1))


@lemma
def logarithms() -> Stating:
    """Bounds on ln ln 2t, with the first times apart, and on L."""
    u = lnln(2 * t)
    early = [implies(t <= 1, u < 0), implies(t >= 2, t <= 2, between(R("0.326"), u, R("0.327")))]
    yield RANGES
    yield "t", (bounds := [*early, implies(t >= 3, u >= R(1, 2)), implies(t >= 8, u >= 1)])
    yield "L", [u != 0, L(t, delta) >= 1, ell(delta) <= R("1.4") * L(t, delta)]
    p = yield proof
    p.defined(signs := p.use(levels(a=t)))
    p.qed(signs, [p.calculus(case) for case in bounds], L(t, delta))


LEVELS = [levels(delta=delta), logarithms["L"](delta=delta)]
"""The facts of a setting that has a confidence δ."""
