"""The laws of exp, log and powers, which z3 does not know."""

from verify.logic import *

x, y, b = map(real, "xyb")


@lemma
def exp_of_sum() -> Stating:
    """exp turns a sum into a product."""
    yield exp(x + y) == exp(x) * exp(y)


@lemma
def log_tangent() -> Stating:
    """log lies below its tangent at 1."""
    yield assume(x > 0)
    yield log(x) <= x - 1


@lemma
def exp_of_log() -> Stating:
    """exp undoes log."""
    yield assume(x > 0)
    yield exp(log(x)) == x


@lemma
def log_of_exp() -> Stating:
    """log undoes exp."""
    yield log(exp(x)) == x


@lemma
def log_of_product() -> Stating:
    """log turns products into sums, and quotients into differences."""
    yield assume(x > 0, y > 0)
    yield "product", log(x * y) == log(x) + log(y)
    yield "quotient", log(x / y) == log(x) - log(y)


@lemma
def power_of_sum() -> Stating:
    """Exponents add when powers of one base are multiplied."""
    yield assume(b > 0)
    yield b ** (x + y) == b**x * b**y


@lemma
def exp_increases() -> Stating:
    """exp keeps order."""
    yield [iff(x <= y, exp(x) <= exp(y)), iff(x < y, exp(x) < exp(y))]


@lemma
def log_increases() -> Stating:
    """log keeps order."""
    yield assume(x > 0, y > 0)
    yield [iff(x <= y, log(x) <= log(y)), iff(x < y, log(x) < log(y))]


@lemma
def exp_sign() -> Stating:
    """exp is at most 1 to the left of 0, and lies above its tangent there."""
    yield implies(x <= 0, exp(x) <= 1)
    yield exp(x) >= 1 + x


@lemma
def below_log() -> Stating:
    """A bound on exp(x) is a bound on x."""
    yield implies(y > 0, exp(x) <= y, x <= log(y))
    p = yield proof
    p.qed(exp_increases(y=log(y)), exp_of_log(x=y))
