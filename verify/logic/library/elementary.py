"""The laws of exp, log and powers, which z3 does not know."""

from verify.arithmetic import exp, log
from verify.logic import Derivation, Stating, assume, iff, implies, lemma, proof, real

x, y, b = map(real, "xyb")


def _by_calculus(p: Derivation) -> None:
    for conclusion in p.statement.conclusions.values():
        p.calculus(conclusion, p.hypotheses)


@lemma
def exp_of_sum() -> Stating:
    yield exp(x + y) == exp(x) * exp(y)


@lemma
def log_tangent() -> Stating:
    yield assume(x > 0)
    yield log(x) <= x - 1


@lemma
def exp_of_log() -> Stating:
    yield assume(x > 0)
    yield exp(log(x)) == x


@lemma
def log_of_exp() -> Stating:
    yield log(exp(x)) == x


@lemma
def log_of_product() -> Stating:
    yield assume(x > 0, y > 0)
    yield "product", log(x * y) == log(x) + log(y)
    yield "quotient", log(x / y) == log(x) - log(y)


@lemma
def power_of_sum() -> Stating:
    yield assume(b > 0)
    yield b ** (x + y) == b**x * b**y


for _law in (
    exp_of_sum,
    log_tangent,
    exp_of_log,
    log_of_exp,
    log_of_product,
    power_of_sum,
):
    proof(_law)(_by_calculus)


@lemma
def exp_increases() -> Stating:
    yield [iff(x <= y, exp(x) <= exp(y)), iff(x < y, exp(x) < exp(y))]


@proof(exp_increases)
def _(p: Derivation) -> None:
    with p.show(implies(x < y, exp(x) < exp(y))) as rising:
        p.calculus(exp(x) < exp(y), y > x)
    with p.show(implies(y < x, exp(y) < exp(x))) as falling:
        p.calculus(exp(y) < exp(x), x > y)
    p.qed(rising, falling)


@lemma
def log_increases() -> Stating:
    yield assume(x > 0, y > 0)
    yield [iff(x <= y, log(x) <= log(y)), iff(x < y, log(x) < log(y))]


@proof(log_increases)
def _(p: Derivation) -> None:
    p.qed(exp_increases(x=log(x), y=log(y)), exp_of_log(x=[x, y]))


@lemma
def exp_sign() -> Stating:
    yield implies(x <= 0, exp(x) <= 1)
    yield exp(x) >= 1 + x


@proof(exp_sign)
def _(p: Derivation) -> None:
    with p.show(implies(x <= 0, exp(x) <= 1)) as falling:
        p.calculus(exp(x) <= 1, x <= 0)
    p.qed(falling, p.calculus(exp(x) >= 1 + x))


@lemma
def below_log() -> Stating:
    yield implies(y > 0, exp(x) <= y, x <= log(y))


@proof(below_log)
def _(p: Derivation) -> None:
    with p.show(""):
        ratio = p.calculus(y * exp(x - log(y)) == exp(x), y > 0)
        p.qed(ratio, exp_sign(x=x - log(y)))
