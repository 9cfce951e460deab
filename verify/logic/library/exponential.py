"""The order of the exponential, for lines that z3 finishes."""

from verify.arithmetic import exp, log
from verify.logic import Derivation, Stating, implies, lemma, proof, real

x, y = real("x"), real("y")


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
def exp_rises() -> Stating:
    yield implies(x <= y, exp(x) <= exp(y))


@proof(exp_rises)
def _(p: Derivation) -> None:
    p.qed(p.calculus(exp(x) == exp(y) * exp(x - y)), exp_sign(x=x - y))


@lemma
def below_log() -> Stating:
    yield implies(y > 0, exp(x) <= y, x <= log(y))


@proof(below_log)
def _(p: Derivation) -> None:
    with p.show(""):
        ratio = p.calculus(y * exp(x - log(y)) == exp(x), y > 0)
        p.qed(ratio, exp_sign(x=x - log(y)))
