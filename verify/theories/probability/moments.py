"""Bounds on the exponential moment of one draw, whose outcome k has the weight w(k)."""

from typing import Any

from verify.logic import *
from verify.logic.library.elementary import exp_of_sum, exp_sign

w, f = sequence("w"), sequence("f")
k, n = integer("k"), integer("n")
a, c, q, x, y = map(real, "acqxy")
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
def _chord() -> Stating:
    yield assume(q >= 0, q <= 1, x >= 0)
    yield "above", exp(q * x) <= 1 - q + q * exp(x)
    yield "below", 1 - q + q * exp(x) <= exp(q * x + x**2 / 8)
    p = yield proof
    p.calculus("above", p.hypotheses)
    p.calculus("below", p.hypotheses)


@lemma
def _of_shares() -> Stating:
    yield _WEIGHTS
    yield assume("(range)", c >= 0, forall(k, _inside, between(0, f(k), 1)))
    yield _mean(exp(c * f(k))) <= exp(c * _mean(f(k)) + c**2 / 8)
    p = yield proof
    mean, whole, given = _mean(f(k)), total(k, 0, n - 1, w), [p["(weights)"], p["(range)"]]
    line = whole + (exp(c) - 1) * mean
    chord = p.termwise(_mean(exp(c * f(k))) <= line, given, _chord["above"](q=f(k), x=c))
    inside = p.termwise(mean >= 0, given), p.termwise(mean <= whole, given)
    p.qed(chord, inside, given, _chord["below"](q=mean, x=c))


@lemma
def hoeffding_lemma() -> Stating:
    """Hoeffding's lemma, for a quantity that stays in an interval of length c."""
    yield _WEIGHTS
    yield assume("(range)", c >= 0, forall(k, _inside, between(a, f(k), a + c)))
    yield _mean(exp(f(k))) <= exp(_mean(f(k)) + c**2 / 8)
    p = yield proof
    share, whole = cases(c > 0, (f(k) - a) / c, 0), total(k, 0, n - 1, w)
    with p.show(forall(k, _inside, [between(0, share, 1), c * share == f(k) - a])) as scaled:
        p.qed(p["(range)"])
    bound = p.use(_of_shares(f=lambda k: cases(c > 0, (f(k) - a) / c, 0)), scaled, p.hypotheses)
    factor = exp_of_sum(x=a, y=c * share)
    left = p.termwise(_mean(exp(f(k))) == exp(a) * _mean(exp(c * share)), scaled, factor)
    mean = p.termwise(c * _mean(share) == _mean(f(k)) - a * whole, scaled)
    rest = c * _mean(share) + c**2 / 8
    p.calc(
        _mean(exp(f(k))),
        (prev <= exp(a) * exp(rest), left, bound),
        (prev == exp(a + rest), exp_of_sum(x=a, y=rest)),
        (prev == exp(_mean(f(k)) + c**2 / 8), mean, p["(weights)"]),
    )


@lemma
def _parabola() -> Stating:
    yield assume(x > 0, y <= x)
    yield exp(y) - 1 - y <= y**2 * ((exp(x) - 1 - x) / x**2)
    p = yield proof
    ratio = (exp(x) - 1 - x) / x**2
    with p.show(implies(y > 0, (exp(y) - 1 - y) / y**2 <= ratio)) as rising:
        p.calculus(rising.goal, y > 0, x >= y)
    with p.show(implies(y <= 0, exp(y) - 1 - y <= y**2 / 2)) as negative:
        p.calculus(negative.goal, y <= 0)
    p.qed(rising, negative, p.calculus(ratio >= R(1, 2), x > 0))


@lemma
def below_parabola() -> Stating:
    """Up to c, the exponential lies below a parabola that touches it at 0."""
    yield assume(c > 0, lam > 0, y <= c)
    yield exp(lam * y) <= 1 + lam * y + psi(c, lam) * y**2
    p = yield proof
    bound = p.use(_parabola(x=c * lam, y=lam * y), p.hypotheses)
    ratio = (exp(c * lam) - 1 - c * lam) / (c * lam) ** 2
    p.qed(bound, p.have(psi(c, lam) == lam**2 * ratio, psi(c, lam)))


@lemma
def psi_bounds() -> Stating:
    """ψ is not negative, and has Bernstein's bound."""
    yield assume(c > 0, lam > 0)
    yield "sign", psi(c, lam) >= 0
    yield "Bernstein", (1 - c * lam / 3) * psi(c, lam) <= lam**2 / 2
    p = yield proof
    p.have("sign", psi(c, lam), exp_sign(x=c * lam))
    with p.show(forall(y, y > 0, (1 - y / 3) * (exp(y) - 1 - y) <= y**2 / 2)) as series:
        p.calculus(series.goal, y > 0)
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
