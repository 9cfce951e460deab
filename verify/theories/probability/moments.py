"""Bounds on the exponential moment of one draw, whose outcome k has the weight w(k)."""

from typing import Any

from verify.logic import *
from verify.logic.library.elementary import exp_of_sum, exp_sign

__all__ = ["bernstein_lemma", "hoeffding_lemma"]

w, f = sequence("w"), sequence("f")
k, n = integer("k"), integer("n")
a, c, q, u, x = map(real, "acqux")
_inside = between(0, k, n - 1)
_WEIGHTS = assume("(weights)", forall(k, _inside, w(k) >= 0), total(k, 0, n - 1, w) == 1)


def _mean(term: Any) -> Formula:
    return total(k, 0, n - 1, w(k) * term)


@lemma
def hoeffding_lemma() -> Stating:
    """Hoeffding's lemma, for a quantity that stays in an interval of length c."""
    yield _WEIGHTS
    yield assume("(range)", c >= 0, forall(k, _inside, between(a, f(k), a + c)))
    yield _mean(exp(f(k))) <= exp(_mean(f(k)) + c**2 / 8)
    p = yield proof
    share, whole = cases(c > 0, (f(k) - a) / c, 0), total(k, 0, n - 1, w)
    parts = p.have(forall(k, _inside, [between(0, share, 1), c * share == f(k) - a]), p["(range)"])
    mean, given = _mean(share), [parts, p["(weights)"]]
    inside = p.termwise(mean >= 0, given), p.termwise(mean <= whole, given)
    scaled, rest = p.termwise(c * mean == _mean(f(k)) - a * whole, parts), c * mean + c**2 / 8
    ranges, line = [q >= 0, q <= 1, x >= 0], 1 - q + q * exp(x)
    above = p.calculus(forall([q, x], *ranges, exp(q * x) <= line))
    below = p.calculus(forall([q, x], *ranges, line <= exp(q * x + x**2 / 8)))
    chord = above(q=share, x=c), exp_of_sum(x=a, y=c * share)
    with p.each_term(_mean(exp(f(k))) <= exp(a) * whole + exp(a) * (exp(c) - 1) * mean, k) as near:
        p.qed(p.have(exp(f(k)) <= exp(a) * (1 - share + share * exp(c)), chord, parts), given)
    p.calc(
        _mean(exp(f(k))),
        (prev <= exp(a) * exp(rest), near, inside, p["(weights)"], below(q=mean, x=c)),
        (prev == exp(_mean(f(k)) + c**2 / 8), exp_of_sum(x=a, y=rest), scaled, p["(weights)"]),
    )


@lemma
def bernstein_lemma() -> Stating:
    """Bernstein's bound, for a quantity that is at most 3(1 − u)."""
    yield _WEIGHTS
    yield assume("(range)", u > 0, u <= 1, forall(k, _inside, f(k) <= 3 * (1 - u)))
    exponent = _mean(f(k)) + _mean(f(k) ** 2) / (2 * u)
    yield _mean(exp(f(k))) <= exp(exponent)
    p = yield proof
    above = p.calculus(forall(x, x > 0, (1 - x / 3) * (exp(x) - 1 - x) <= x**2 / 2))
    below = p.calculus(forall(x, x <= 0, exp(x) - 1 - x <= x**2 / 2))
    with p.each_term(_mean(exp(f(k))) <= total(k, 0, n - 1, w) + exponent, k) as each:
        series = above(x=f(k)), below(x=f(k)), exp_sign(x=f(k)), p["(range)"]
        p.qed(p.have(exp(f(k)) <= 1 + f(k) + f(k) ** 2 / (2 * u), series), p["(weights)"])
    p.qed(each, p["(weights)"], exp_sign(x=exponent))
