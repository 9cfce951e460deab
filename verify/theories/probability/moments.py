"""Bounds on the exponential moment of one draw, whose outcome k has the weight w(k)."""

from typing import Any

from verify.logic import *
from verify.logic.library.elementary import exp_of_sum, exp_sign

__all__ = ["below_parabola", "bennett_lemma", "hoeffding_lemma", "psi", "psi_bounds"]

w, f = sequence("w"), sequence("f")
k, n = integer("k"), integer("n")
a, c, q, x, y, z = map(real, "acqxyz")
lam = real("lam", r"\lambda")
_inside = between(0, k, n - 1)
_WEIGHTS = assume("(weights)", forall(k, _inside, w(k) >= 0), total(k, 0, n - 1, w) == 1)


def _mean(term: Any) -> Formula:
    return total(k, 0, n - 1, w(k) * term)


@define(r"\psi_{#1}(#2)", c, lam, opaque=True)
def psi(c: Formula, lam: Formula) -> Formula:
    """What a unit of variance adds to the exponent, for steps of at most c."""
    return (exp(c * lam) - 1 - c * lam) / c**2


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
def below_parabola() -> Stating:
    """Up to c, the exponential lies below a parabola that touches it at 0."""
    yield assume(c > 0, lam > 0, y <= c)
    yield exp(lam * y) <= 1 + lam * y + psi(c, lam) * y**2
    p = yield proof
    ratio = (exp(x) - 1 - x) / x**2
    rising = p.calculus(forall([x, z], z > 0, x >= z, (exp(z) - 1 - z) / z**2 <= ratio))
    negative = p.calculus(forall(z, z <= 0, exp(z) - 1 - z <= z**2 / 2))
    half, top = p.calculus(forall(x, x > 0, ratio >= R(1, 2))), c * lam
    scaled = p.have(psi(c, lam) == lam**2 * ((exp(top) - 1 - top) / top**2), psi(c, lam))
    p.qed(rising(x=top, z=lam * y), negative(z=lam * y), half(x=top), scaled)


@lemma
def psi_bounds() -> Stating:
    """ψ is not negative, and has Bernstein's bound."""
    yield assume(c > 0, lam > 0)
    yield "sign", psi(c, lam) >= 0
    yield "Bernstein", (1 - c * lam / 3) * psi(c, lam) <= lam**2 / 2
    p = yield proof
    p.have("sign", psi(c, lam), exp_sign(x=c * lam))
    series = p.calculus(forall(y, y > 0, (1 - y / 3) * (exp(y) - 1 - y) <= y**2 / 2))
    p.have("Bernstein", psi(c, lam), series(y=c * lam))


@lemma
def bennett_lemma() -> Stating:
    """Bennett's lemma, for a quantity that is at most c."""
    yield _WEIGHTS
    yield assume(c > 0, lam > 0)
    yield assume("(range)", forall(k, _inside, f(k) <= c))
    exponent = lam * _mean(f(k)) + psi(c, lam) * _mean(f(k) ** 2)
    yield _mean(exp(lam * f(k))) <= exp(exponent)
    p = yield proof
    given = p["(weights)"], p["(range)"], below_parabola(y=f(k))
    bound = p.termwise(_mean(exp(lam * f(k))) <= total(k, 0, n - 1, w) + exponent, given)
    p.qed(bound, p["(weights)"], exp_sign(x=exponent))
