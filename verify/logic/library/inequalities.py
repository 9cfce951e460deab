"""The classical inequalities for finite sums over low ≤ i ≤ high."""

from typing import Any

from verify.arithmetic import exp, log
from verify.arithmetic.formula import Formula
from verify.logic import (
    Derivation,
    Stating,
    assume,
    between,
    family,
    forall,
    implies,
    lemma,
    proof,
    real,
    sequence,
    total,
)
from verify.logic.library.elementary import exp_of_sum, exp_sign, log_increases, log_of_exp
from verify.logic.library.sums import c, f, high, i, low

g, w = sequence("g"), sequence("w")
phi, slope, x = family("phi", r"\phi(#1)", ["real"]), real("slope"), real("x")
inside = between(low, i, high)


def _sum(term: Any) -> Formula:
    return total(i, low, high, term)


@lemma
def triangle() -> Stating:
    yield abs(_sum(f)) <= _sum(abs(f(i)))


@proof(triangle)
def _(p: Derivation) -> None:
    p.qed(p.termwise(_sum(f) <= _sum(abs(f(i)))), p.termwise(-_sum(f) <= _sum(abs(f(i)))))


@lemma
def hoelder() -> Stating:
    """For the norms ℓ1 and ℓ∞."""
    yield assume(forall(i, inside, abs(g(i)) <= c))
    yield abs(_sum(f(i) * g(i))) <= c * _sum(abs(f(i)))


@proof(hoelder)
def _(p: Derivation) -> None:
    bound = p.termwise(_sum(abs(f(i) * g(i))) <= c * _sum(abs(f(i))))
    p.qed(bound, triangle(f=lambda i: f(i) * g(i)))


@lemma
def average_between() -> Stating:
    yield assume(forall(i, inside, w(i) >= 0), _sum(w) == 1)
    yield "below", implies(forall(i, inside, f(i) <= c), _sum(w(i) * f(i)) <= c)
    yield "above", implies(forall(i, inside, f(i) >= c), _sum(w(i) * f(i)) >= c)


@proof(average_between)
def _(p: Derivation) -> None:
    with p.show("below"):
        p.termwise(_sum(w(i) * f(i)) <= c * _sum(w))
    with p.show("above"):
        p.termwise(_sum(w(i) * f(i)) >= c * _sum(w))


@lemma
def _discriminant() -> Stating:
    a, b = real("a"), real("b")
    yield assume(a >= 0, forall(x, a * x**2 - 2 * b * x + c >= 0))
    yield b**2 <= a * c


@proof(_discriminant)
def _(p: Derivation) -> None:
    a, b = real("a"), real("b")
    p.qed(p.hypotheses[1](x=[b / a, (c + 1) / (2 * b)]))


@lemma
def cauchy_schwarz() -> Stating:
    """With weights; take w = 1 for the plain form."""
    yield assume(forall(i, inside, w(i) >= 0))
    yield _sum(w(i) * f(i) * g(i)) ** 2 <= _sum(w(i) * f(i) ** 2) * _sum(w(i) * g(i) ** 2)


@proof(cauchy_schwarz)
def _(p: Derivation) -> None:
    a, b, last = _sum(w(i) * f(i) ** 2), _sum(w(i) * f(i) * g(i)), _sum(w(i) * g(i) ** 2)
    with p.show(forall(x, a * x**2 - 2 * b * x + last >= 0)) as square:
        p.termwise(x**2 * a - 2 * x * b + last >= 0)
    p.use(_discriminant(a=a, b=b, c=last), square, p.termwise(a >= 0))


@lemma
def jensen() -> Stating:
    """A function that lies above a line through its value at the mean, as a convex one does."""
    mean = _sum(w(i) * f(i))
    yield assume(forall(i, inside, w(i) >= 0), _sum(w) == 1)
    yield assume(forall(i, inside, phi(f(i)) >= phi(mean) + slope * (f(i) - mean)))
    yield _sum(w(i) * phi(f(i))) >= phi(mean)


@proof(jensen)
def _(p: Derivation) -> None:
    mean = _sum(w(i) * f(i))
    line = (phi(mean) - slope * mean) * _sum(w) + slope * mean
    p.termwise(_sum(w(i) * phi(f(i))) >= line, p.hypotheses[2])


@lemma
def jensen_for_exp() -> Stating:
    mean, average = _sum(w(i) * f(i)), _sum(w(i) * exp(f(i)))
    yield assume(forall(i, inside, w(i) >= 0), _sum(w) == 1)
    yield "exp", average >= exp(mean)
    yield "log", log(average) >= mean


@proof(jensen_for_exp)
def _(p: Derivation) -> None:
    mean, average = _sum(w(i) * f(i)), _sum(w(i) * exp(f(i)))
    tangent = exp_sign(x=f(i) - mean), exp_of_sum(x=mean, y=f(i) - mean)
    convex = p.use(jensen(phi=exp, slope=exp(mean)), tangent)
    p.defined(convex)
    p.qed(convex, log_increases(x=exp(mean), y=average), log_of_exp(x=mean))
