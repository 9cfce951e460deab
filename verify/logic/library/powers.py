"""Real powers of a number that may be zero, and how far a power lies above its tangent."""

from typing import Any

from verify.logic import *

x, y, e, a, b, m = map(real, "xyeabm")


@lemma
def power_sign() -> Stating:
    """A positive power of x ≥ 0 is not negative, and that of 0 is 0."""
    yield assume(x >= 0, e > 0)
    yield [x**e >= 0, implies(x == 0, x**e == 0)]
    p = yield proof
    p.calculus(implies(x == 0, x**e == 0), x >= 0, x <= 0, e > 0)


@lemma
def power_rises() -> Stating:
    """A positive power keeps order."""
    yield assume(x >= 0, e > 0)
    yield [implies(x <= y, x**e <= y**e), implies(x < y, x**e < y**e)]


@lemma
def power_of_product() -> Stating:
    """The power of a product is the product of the powers."""
    yield assume(x >= 0, y >= 0, e > 0)
    yield (x * y) ** e == x**e * y**e
    p = yield proof
    positive = p.calculus(implies(x > 0, y > 0, (x * y) ** e == x**e * y**e), x > 0, y > 0, e > 0)
    p.qed(positive, power_sign(x=[x, y, x * y]))


@lemma
def root_undone() -> Stating:
    """The powers e and 1/e undo each other."""
    yield assume(x >= 0, e > 0)
    yield [x ** (1 / e) >= 0, (x ** (1 / e)) ** e == x, (x**e) ** (1 / e) == x]
    p = yield proof
    p.defined(power_sign(e=[e, 1 / e]))
    p.calculus("", p.hypotheses)


def bend(x: Any, y: Any, e: Any = e) -> Formula:
    """How far y^(1 + e) lies above its tangent at x."""
    return y * y**e - x * x**e - (1 + e) * x**e * (y - x)


def _taylor(x: Any, k: Any) -> Formula:
    """The cubic that agrees with x^k at 1."""
    return 1 + k * (x - 1) * (1 + (k - 1) * (x - 1) / 2 * (1 + (k - 2) * (x - 1) / 3))


@lemma
def _bends_at_one() -> Stating:
    """Each power lies on one side of its cubic, since its fourth derivative has one sign."""
    yield assume(x >= 0, y >= 0, 2 * x + y == 3, e > 0, e <= 1)
    yield bend(x, y) >= e * (1 + e) * (y - x) ** 2 / 2
    p = yield proof
    near, far = (z * z**e - _taylor(z, 1 + e) for z in (x, y))
    with p.show(forall(a, a >= 0, a * a**e >= _taylor(a, 1 + e))) as convex:
        above = p.calculus(a ** (1 + e) >= _taylor(a, 1 + e), a >= 0, e > 0, e <= 1)
        p.qed(above, p.calculus(a ** (1 + e) == a * a**e, a >= 0, e > 0))
    concave = p.calculus(x**e <= _taylor(x, e), x >= 0, e > 0, e <= 1)
    parts = [far, (2 + 3 * e) * near, 3 * (1 + e) * (_taylor(x, e) - x**e)]
    signs = [p.have(part >= 0, convex(a=[x, y]), concave) for part in parts]
    p.qed(signs, p.have(bend(x, y) - e * (1 + e) * (y - x) ** 2 / 2 == sum(parts)))


@lemma
def product_rises() -> Stating:
    """Inequalities between numbers that are not negative may be multiplied."""
    yield assume(x >= 0, x <= y, a >= 0, a <= b)
    yield x * a <= y * b


@lemma
def multiplied() -> Stating:
    """An inequality, times a factor, with each side in whatever form is wanted."""
    k = real("k")
    yield assume(k >= 0, a >= b, x == k * a, y == k * b)
    yield x >= y


def _bends(m: Any) -> Any:
    return bend(x, y) * (e + (1 - e) * m) >= e * (1 + e) * (y - x) ** 2 / 2


@lemma
def _scaled() -> Stating:
    yield assume(a >= 0, b >= 0, 2 * a + b == 3, m > 0, x == m * a, y == m * b, e > 0, e <= 1)
    yield _bends(m)
    p = yield proof
    p.know(p.have([x >= 0, y >= 0], p.hypotheses))
    least, factor = e * (1 + e) * (b - a) ** 2 / 2, m * m**e * (e + (1 - e) * m)
    powers = [p.have(z**e == m**e * c**e, power_of_product(x=m, y=c)) for z, c in ((x, a), (y, b))]
    scaled = p.have(bend(x, y) == m * m**e * bend(a, b), powers)
    mean = p.calculus(m ** (1 - e) <= e + (1 - e) * m, m > 0, e > 0, e <= 1)
    large = p.have(factor >= m**2, mean, p.calculus(m**e * m ** (1 - e) == m, m > 0))
    unit, sign = p.use(_bends_at_one(x=a, y=b)), p.have(least >= 0)
    both = p.use(product_rises(x=least, y=bend(a, b), a=m**2, b=factor), unit, sign, large)
    left = p.have(bend(x, y) * (e + (1 - e) * m) == bend(a, b) * factor, scaled)
    p.qed(both, left, p.have(e * (1 + e) * (y - x) ** 2 / 2 == least * m**2))


@lemma
def power_bends() -> Stating:
    """How far a power lies above its tangent: exact at e = 1, and Pinsker's bound as e → 0."""
    yield assume(x >= 0, y >= 0, e > 0, e <= 1)
    yield _bends((2 * x + y) / 3)
    p = yield proof
    mean = (2 * x + y) / 3
    with p.show(implies(mean > 0, _bends(mean))) as positive:
        p.use(_scaled(a=x / mean, b=y / mean, m=mean))
    p.qed(positive, p.have(implies(mean <= 0, _bends(mean))))


@lemma
def power_slope() -> Stating:
    """Below a bound, a power of at least 1 rises with a bounded slope."""
    yield assume(x >= 0, x <= y, y <= b, b >= 1, e >= 1)
    yield between(0, y**e - x**e, e * b**e * (y - x))
    p = yield proof
    with p.show(implies(y > 0, y**e - x**e <= e * b**e * (y - x))) as positive:
        tangent = p.calculus(forall(a, a >= 0, a**e >= 1 + e * (a - 1)), a >= 0, e >= 1)
        ratio = p.have(x**e == (x / y) ** e * y**e, power_of_product(x=x / y))
        rate = p.calculus([y**e / y > 0, y**e / y <= b**e], y > 0, y <= b, b >= 1, e >= 1)
        run = e * (y - x)
        chord = (prev <= y**e / y * run, tangent(a=x / y), ratio, rate)
        p.calc(y**e - x**e, chord, (prev <= b**e * run, rate))
    p.qed(positive, power_rises)


@lemma
def power_above_one() -> Stating:
    """A positive power of a number above 1 is above 1."""
    yield assume(x > 1, e > 0)
    yield x**e > 1
