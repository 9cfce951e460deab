"""The classical inequalities for finite sums over low ≤ i ≤ high."""

from typing import Any

from verify.logic import *
from verify.logic.library.elementary import exp_of_sum, exp_sign, log_increases, log_of_exp
from verify.logic.library.sums import c, f, high, i, low

g, w = sequence("g"), sequence("w")
phi, slope, x = family("phi", r"\phi(#1)", ["real"]), real("slope"), real("x")
inside = between(low, i, high)


def _sum(term: Any) -> Formula:
    return total(i, low, high, term)


@lemma
def triangle() -> Stating:
    """The size of a sum is at most the sum of the sizes."""
    yield abs(_sum(f)) <= _sum(abs(f(i)))
    p = yield proof
    p.qed(p.termwise(_sum(f) <= _sum(abs(f(i)))), p.termwise(-_sum(f) <= _sum(abs(f(i)))))


@lemma
def hoelder() -> Stating:
    """Hölder's inequality, for the norms ℓ1 and ℓ∞."""
    yield assume(forall(i, inside, abs(g(i)) <= c))
    yield abs(_sum(f(i) * g(i))) <= c * _sum(abs(f(i)))
    p = yield proof
    bound = p.termwise(_sum(abs(f(i) * g(i))) <= c * _sum(abs(f(i))))
    p.qed(bound, triangle(f=lambda i: f(i) * g(i)))


@lemma
def average_between() -> Stating:
    """An average keeps any bound that all its terms have."""
    yield assume(forall(i, inside, w(i) >= 0), _sum(w) == 1)
    yield "below", implies(forall(i, inside, f(i) <= c), _sum(w(i) * f(i)) <= c)
    yield "above", implies(forall(i, inside, f(i) >= c), _sum(w(i) * f(i)) >= c)
    p = yield proof
    with p.show("below"):
        p.termwise(_sum(w(i) * f(i)) <= c * _sum(w))
    with p.show("above"):
        p.termwise(_sum(w(i) * f(i)) >= c * _sum(w))


@lemma
def cauchy_schwarz() -> Stating:
    """Cauchy–Schwarz with weights; take w = 1 for the plain form."""
    yield assume(forall(i, inside, w(i) >= 0))
    yield _sum(w(i) * f(i) * g(i)) ** 2 <= _sum(w(i) * f(i) ** 2) * _sum(w(i) * g(i) ** 2)
    p = yield proof
    a, b, last = _sum(w(i) * f(i) ** 2), _sum(w(i) * f(i) * g(i)), _sum(w(i) * g(i) ** 2)
    with p.show(forall(x, a * x**2 - 2 * b * x + last >= 0)) as square:
        p.termwise(x**2 * a - 2 * x * b + last >= 0)
    p.qed(p.termwise(a >= 0), square(x=[b / a, (last + 1) / (2 * b)]))


@lemma
def jensen() -> Stating:
    """A function that lies above a line through its value at the mean, as a convex one does."""
    mean = _sum(w(i) * f(i))
    yield assume(forall(i, inside, w(i) >= 0), _sum(w) == 1)
    yield assume("tangent", forall(i, inside, phi(f(i)) >= phi(mean) + slope * (f(i) - mean)))
    yield _sum(w(i) * phi(f(i))) >= phi(mean)
    p = yield proof
    line = (phi(mean) - slope * mean) * _sum(w) + slope * mean
    p.termwise(_sum(w(i) * phi(f(i))) >= line, p["tangent"])


@lemma
def jensen_for_exp() -> Stating:
    """The average of exp is at least exp of the average."""
    mean, average = _sum(w(i) * f(i)), _sum(w(i) * exp(f(i)))
    yield assume(forall(i, inside, w(i) >= 0), _sum(w) == 1)
    yield "exp", average >= exp(mean)
    yield "log", log(average) >= mean
    p = yield proof
    tangent = exp_sign(x=f(i) - mean), exp_of_sum(x=mean, y=f(i) - mean)
    convex = p.use(jensen(phi=exp, slope=exp(mean)), tangent)
    p.defined(convex)
    p.qed(convex, log_increases(x=exp(mean), y=average), log_of_exp(x=mean))
