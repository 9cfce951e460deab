"""Bounds on a sum of martingale differences that hold at all times at once.

A difference ``Y(t, h, k)`` is what draw t adds if its outcome is k, after the history h. So nothing
has to be shown measurable.
"""

from functools import partial

from verify.logic import *
from verify.logic.library.elementary import exp_increases, exp_of_sum

from .branching import LAWS
from .events import delta, given_events, of_history
from .expectation import c, tree
from .martingales import *
from .martingales import Y
from .moments import *
from .symbols import *
from .symbols import T, h, i, k, n, t

__all__ = [
    "azuma",
    "azuma_line",
    "bennett_line",
    "bernstein_line",
    "compensated",
    "freedman",
    "subsample",
]

least, width = family("least", "a_{#1}(#2)", 2), family("width", "c_{#1}(#2)", 2)
V, f = family("V", "V_{#1}(#2)", 2), family("f", "f(#1)", 1)
chosen, mu = family("chosen", r"#1 \in I", 1, "truth"), real("mu")
lam, u, v = real("lam", r"\lambda"), real("u"), real("v")
_level, _law = log(1 / delta), {"w": lambda k: chance(t, h, k), "n": K}
_S, _W = summed(t, Y), summed(t, lambda t, h, k: V(t, h))
_C = summed(t, lambda t, h, k: width(t, h) ** 2)
_mean = next_mean(t, h, lambda k: Y(t, h, k))
_square = next_mean(t, h, lambda k: Y(t, h, k) ** 2)
_moment = next_mean(t, h, lambda k: exp(lam * Y(t, h, k)))
_within = between(least(t, h), Y(t, h, k), least(t, h) + width(t, h))

_CONFIDENT = assume(T >= 0, delta > 0, delta < 1)
_CENTRED = assume("(mean)", at_each_draw(T, _mean <= 0))
_RANGED = assume("(range)", at_each_draw(T, forall(k, is_outcome(k), _within)))
_BOUNDED = assume("(range)", at_each_draw(T, forall(k, is_outcome(k), Y(t, h, k) <= c)))
_SPREAD = assume("(variance)", at_each_draw(T, _square <= V(t, h)))


def _net(t: Formula, h: Formula, k: Formula) -> Formula:
    return Y(t, h, k) - V(t, h)


def _scaled(t: Formula, h: Formula, k: Formula) -> Formula:
    return lam * Y(t, h, k)


@tree.lemma
def compensated() -> Stating:
    """If V bounds each log-moment of Y, the sum of Y seldom runs far ahead of the sum of V."""
    moment = next_mean(t, h, lambda k: exp(Y(t, h, k)))
    yield assume(T >= 0, delta > 0)
    yield assume("(moment)", at_each_draw(T, moment <= exp(V(t, h))))
    yield with_probability(T, 1 - delta, at_all_times(T, _S < _W + _level))
    p = yield proof
    fair = next_mean(t, h, lambda k: exp(_net(t, h, k)))
    with p.show(at_each_draw(T, fair <= 1)) as small:
        factor = exp_of_sum(x=V(t, h), y=_net(t, h, k))
        p.qed(p.termwise(moment == exp(V(t, h)) * fair, factor, over=k), p["(moment)"])
    odds = p.calculus(exp(-_level) == delta, delta > 0)
    likely = p.use(chernoff(Y=_net, ell=_level), small)
    with given_events(p, "", likely, by=[odds]) as event:
        p.qed(event.supposed, p.termwise(summed(t, _net) == _S - _W))


@tree.lemma
def azuma_line() -> Stating:
    """Differences in intervals of lengths c stay below a line in the sum of the c²."""
    yield from (assume(T >= 0, delta > 0, lam > 0), _CENTRED, _RANGED)
    yield with_probability(T, 1 - delta, at_all_times(T, _S < lam * _C / 8 + _level / lam))
    p = yield proof
    cost, mean = (lam * width(t, h)) ** 2 / 8, next_mean(t, h, lambda k: _scaled(t, h, k))
    with p.show(at_each_draw(T, _moment <= exp(cost))) as small:
        wide = p.have(width(t, h) >= 0, p["(range)"](k=0), p["some outcome"])
        scaled = hoeffding_lemma(a=lam * least(t, h), c=lam * width(t, h))
        bound = p.use(scaled(f=lambda k: _scaled(t, h, k), **_law), wide, p["(range)"], LAWS)
        p.qed(bound, p.have(mean <= 0, p["(mean)"]), exp_increases(x=mean + cost, y=cost))
    likely = p.use(compensated(Y=_scaled, V=lambda t, h: (lam * width(t, h)) ** 2 / 8), small)
    with given_events(p, "", likely) as event:
        p.qed(p.have(lam * _S < lam**2 * _C / 8 + _level, event.supposed))


@tree.lemma
def azuma() -> Stating:
    """The Azuma–Hoeffding inequality, at all times at which the c² sum to at most v."""
    yield from (_CONFIDENT, assume(v > 0), _CENTRED, _RANGED)
    radius = sqrt(v * _level / 2)
    yield with_probability(T, 1 - delta, at_all_times(T, _C <= v, _S < radius))
    p = yield proof
    p.defined(level := p.calculus(_level > 0, delta > 0, delta < 1))
    root = p.have([radius > 0, 2 * radius**2 == v * _level], level)
    best = 4 * radius / v
    halves = p.have([best > 0, best * v / 8 == radius / 2, _level / best == radius / 2], root)
    with given_events(p, "", p.use(azuma_line(lam=best), halves, p.hypotheses)) as event:
        p.qed(event.supposed, halves)


def _chosen_error(sign: int, t: Formula, h: Formula, k: Formula) -> Formula:
    return sign * indicator(chosen(t)) * (f(k) - mu)


@tree.lemma
def subsample() -> Stating:
    """Hoeffding's inequality for both signs, over n chosen draws that each have the mean μ."""
    yield from (_CONFIDENT, assume(n >= 1))
    yield assume("(count)", total(t, 1, T, indicator(chosen(t))) == n)
    yield assume("(range)", forall(k, is_outcome(k), between(0, f(k), 1)))
    yield assume("(mean)", at_each_draw(T, implies(chosen(t), next_mean(t, h, f) == mu)))
    average = total(t, 1, T, indicator(chosen(t)) * f(draw(t, omega))) / n
    yield with_probability(T, 1 - delta, abs(average - mu) < sqrt(log(2 / delta) / (2 * n)))
    p = yield proof
    level, radius = log(1 / (delta / 2)), sqrt(log(2 / delta) / (2 * n))
    odds = p.calculus([level == log(2 / delta), log(2 / delta) > 0], delta > 0, delta < 1)
    scaled = p.have(sqrt(n * level / 2) == n * radius, odds)
    count = total(t, 1, T, indicator(chosen(t)))
    some, sides = p.have(T >= 1, count, p["(count)"]), []
    squares = p.termwise(total(t, 1, T, indicator(chosen(t)) ** 2) == count)
    for sign in 1, -1:
        error = partial(_chosen_error, sign)
        low = of_history(indicator(chosen(t)) * (min(sign, 0) - sign * mu), t)
        centred = at_each_draw(T, next_mean(t, h, partial(error, t, h)) == 0)
        fair = p.have(centred, p["(mean)"], p["chances sum to 1"])
        bound = azuma(Y=error, least=low, width=of_history(indicator(chosen(t)), t), v=n)
        goal = with_probability(T, 1 - delta / 2, sign * (average - mu) < radius)
        with given_events(p, goal, p.use(bound(delta=delta / 2), fair, p["(range)"])) as event:
            whole = p.have(summed(T, error) == sign * n * (average - mu), p["(count)"])
            p.qed(event.supposed(t=T), whole, some, squares, scaled, p["(count)"])
        sides.append(p[goal])
    with given_events(p, "", *sides):
        p.qed()
    p.defined(odds)


@tree.lemma
def bennett_line() -> Stating:
    """Differences of at most c stay below a line in the sum of their conditional variances."""
    yield from (assume(T >= 0, delta > 0, c > 0, lam > 0), _CENTRED, _BOUNDED, _SPREAD)
    yield with_probability(T, 1 - delta, at_all_times(T, lam * _S - psi(c, lam) * _W < _level))
    p = yield proof
    cost, exponent = psi(c, lam) * V(t, h), lam * _mean + psi(c, lam) * _square
    with p.show(at_each_draw(T, _moment <= exp(cost))) as small:
        bound = p.use(bennett_lemma(f=lambda k: Y(t, h, k), **_law), p["(range)"], LAWS)
        less = p.have(exponent <= cost, p["(mean)"], p["(variance)"], psi_bounds["sign"])
        p.qed(bound, less, exp_increases(x=exponent, y=cost))
    likely = p.use(compensated(Y=_scaled, V=lambda t, h: psi(c, lam) * V(t, h)), small)
    with given_events(p, "", likely) as event:
        p.qed(event.supposed)


@tree.lemma
def bernstein_line() -> Stating:
    """Bennett's line in Bernstein's form, for any u > 0."""
    yield from (assume(T >= 0, delta > 0, c > 0, u > 0), _CENTRED, _BOUNDED, _SPREAD)
    yield with_probability(T, 1 - delta, at_all_times(T, _S < (c / 3 + u) * _level + _W / (2 * u)))
    p = yield proof
    slope = 1 / (c / 3 + u)
    signs = p.have([slope > 0, 1 - c * slope / 3 == u * slope])
    small = p.have(psi(c, slope) <= slope / (2 * u), psi_bounds["Bernstein"](lam=slope), signs)
    with given_events(p, "", p.use(bennett_line(lam=slope), p.hypotheses)) as event:
        before = past(i - 1, omega)
        with p.each_term(_W >= 0, i) as sign:
            square = next_mean(i, before, lambda k: Y(i, before, k) ** 2)
            positive = p.termwise(square >= 0, p["chances ≥ 0"](t=i, h=before))
            p.qed(positive, p["(variance)"](t=i, h=before))
        p.qed(p.have(slope * (_S - _W / (2 * u)) < _level, small, sign, event.supposed))


@tree.lemma
def freedman() -> Stating:
    """Freedman's inequality: Bernstein's, at all times at which the variances sum to at most v."""
    yield from (_CONFIDENT, assume(c > 0, v > 0), _CENTRED, _BOUNDED, _SPREAD)
    radius = sqrt(2 * v * _level)
    yield with_probability(T, 1 - delta, at_all_times(T, _W <= v, _S < radius + c * _level / 3))
    p = yield proof
    p.defined(level := p.calculus(_level > 0, delta > 0, delta < 1))
    root = p.have([radius > 0, radius**2 == 2 * v * _level], level)
    best = v / radius
    halves = p.have([best > 0, best * _level == radius / 2, v / (2 * best) == radius / 2], root)
    with given_events(p, "", p.use(bernstein_line(u=best), halves, p.hypotheses)) as event:
        p.qed(event.supposed, halves, p.have(_W / (2 * best) <= v / (2 * best), halves))
