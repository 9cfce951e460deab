"""Bounds on a sum of martingale differences that hold at all times at once.

A difference ``Y(t, h, k)`` is what draw t adds if its outcome is k, after the history h. So nothing
has to be shown measurable.
"""

from functools import partial

from verify.logic import *
from verify.logic.library.elementary import exp_increases

from .branching import LAWS
from .events import c, delta, given_events, of_history
from .expectation import tree
from .martingales import V, Y, at_all_times, at_each_draw, chernoff, summed
from .moments import *
from .symbols import *
from .symbols import T, h, k, n, t

__all__ = ["azuma", "bernstein_line", "freedman", "subsample"]

least, width = family("least", "a_{#1}(#2)", 2), family("width", "c_{#1}(#2)", 2)
f, chosen = family("f", "f(#1)", 1), family("chosen", r"#1 \in I", 1, "truth")
mu, u, v = real("mu"), real("u"), real("v")
_level, _law = log(1 / delta), entries(k, chance(t, h, k))
_S, _W = summed(t, Y), summed(t, lambda t, h, k: V(t, h))
_C = summed(t, lambda t, h, k: width(t, h) ** 2)
_mean = next_mean(t, h, lambda k: Y(t, h, k))
_square = next_mean(t, h, lambda k: Y(t, h, k) ** 2)
_within = between(least(t, h), Y(t, h, k), least(t, h) + width(t, h))

_CONFIDENT = assume(T >= 0, delta > 0, delta < 1)
_CENTRED = assume("(mean)", at_each_draw(T, _mean <= 0))
_RANGED = assume("(range)", at_each_draw(T, forall(k, is_outcome(k), _within)))
_BOUNDED = assume("(range)", at_each_draw(T, forall(k, is_outcome(k), Y(t, h, k) <= c)))
_SPREAD = assume("(variance)", at_each_draw(T, _square <= V(t, h)))


def _moment(lam: Formula) -> Formula:
    return next_mean(t, h, lambda k: exp(lam * Y(t, h, k)))


@tree.lemma
def azuma() -> Stating:
    """The Azuma–Hoeffding inequality, at all times at which the c² sum to at most v."""
    yield from (_CONFIDENT, assume(v > 0), _CENTRED, _RANGED)
    radius = sqrt(v * _level / 2)
    yield with_probability(T, 1 - delta, at_all_times(T, _C <= v, _S < radius))
    p = yield proof
    p.defined(level := p.calculus(_level > 0, delta > 0, delta < 1))
    root = p.have([radius > 0, 2 * radius**2 == v * _level], level)
    lam = 4 * radius / v
    sign = p.have(lam > 0, root)
    cost, mean = lam**2 / 8 * width(t, h) ** 2, next_mean(t, h, lambda k: lam * Y(t, h, k))
    with p.show(at_each_draw(T, _moment(lam) <= exp(cost))) as small:
        wide = p.have(width(t, h) >= 0, p["(range)"](k=0), p["some outcome"])
        case = hoeffding_lemma(w=_law, n=K, a=lam * least(t, h), c=lam * width(t, h))
        bound = p.use(case(f=lambda k: lam * Y(t, h, k)), wide, sign, p["(range)"], LAWS)
        less = p.have(mean <= 0, p.termwise(mean == lam * _mean), sign, p["(mean)"])
        p.qed(bound, less, exp_increases(x=mean + (lam * width(t, h)) ** 2 / 8, y=cost))
    line = chernoff(lam=lam, c=lam**2 / 8, V=lambda t, h: width(t, h) ** 2)
    with given_events(p, "", p.use(line, small)) as event:
        best = p.have(lam**2 / 8 * v + _level == lam * radius, root)
        p.qed(event.supposed, best, p.have(lam**2 / 8 * _C <= lam**2 / 8 * v), sign)


def _chosen_error(sign: int, t: Formula, h: Formula, k: Formula) -> Formula:
    return sign * indicator(chosen(t)) * (f(k) - mu)


@tree.lemma
def subsample() -> Stating:
    """Hoeffding's inequality for both signs, over n chosen draws that each have the mean μ."""
    yield from (_CONFIDENT, assume(n >= 1))
    yield assume("(count)", (count := total(t, 1, T, indicator(chosen(t)))) == n)
    yield assume("(range)", forall(k, is_outcome(k), between(0, f(k), 1)))
    yield assume("(mean)", at_each_draw(T, implies(chosen(t), next_mean(t, h, f) == mu)))
    average = (seen := total(t, 1, T, indicator(chosen(t)) * f(draw(t, omega)))) / n
    yield with_probability(T, 1 - delta, abs(average - mu) < sqrt(log(2 / delta) / (2 * n)))
    p = yield proof
    level, radius = log(1 / (delta / 2)), sqrt(log(2 / delta) / (2 * n))
    p.defined(odds := p.calculus([level == log(2 / delta), level > 0], delta > 0, delta < 1))
    scaled = p.have(sqrt(n * level / 2) == n * radius, odds)
    some, sides = p.have(T >= 1, count, p["(count)"]), []
    squares = p.termwise(total(t, 1, T, indicator(chosen(t)) ** 2) == count)
    for sign in 1, -1:
        error = partial(_chosen_error, sign)
        low = of_history(indicator(chosen(t)) * (min(sign, 0) - sign * mu), t)
        mean, whole = next_mean(t, h, partial(error, t, h)), total(k, 0, K - 1, chance(t, h, k))
        with p.show(at_each_draw(T, mean == 0)) as fair:
            parts = sign * indicator(chosen(t)) * (next_mean(t, h, f) - mu * whole)
            p.qed(p.termwise(mean == parts), p["(mean)"], p["chances sum to 1"])
        bound = azuma(Y=error, least=low, width=of_history(indicator(chosen(t)), t), v=n)
        goal = with_probability(T, 1 - delta / 2, sign * (average - mu) < radius)
        with given_events(p, goal, p.use(bound(delta=delta / 2), fair, p["(range)"])) as event:
            added = p.termwise(summed(T, error) == sign * (seen - mu * count))
            p.qed(event.supposed(t=T), added, some, squares, scaled, p["(count)"])
        sides.append(p[goal])
    with given_events(p, "", *sides):
        p.qed()


@tree.lemma
def bernstein_line() -> Stating:
    """Differences of at most c stay below a line in the sum of their variances, for any u > 0."""
    yield from (assume(T >= 0, delta > 0, c > 0, u > 0), _CENTRED, _BOUNDED, _SPREAD)
    yield with_probability(T, 1 - delta, at_all_times(T, _S < (c / 3 + u) * _level + _W / (2 * u)))
    p = yield proof
    lam = 1 / (c / 3 + u)
    signs = p.have([lam > 0, u * lam > 0, c * lam == 3 * (1 - u * lam), u * lam <= 1])
    rate, scaled = lam / (2 * u), entries(k, lam * Y(t, h, k))
    with p.show(at_each_draw(T, _moment(lam) <= exp(rate * V(t, h)))) as small:
        case = bernstein_lemma(w=_law, n=K, f=scaled, u=u * lam)
        bound = p.use(case, signs, p["(range)"], LAWS)
        mean = next_mean(t, h, scaled) + next_mean(t, h, lambda k: scaled(k) ** 2) / (2 * (u * lam))
        same = p.termwise(mean == lam * _mean + rate * _square, signs)
        less = p.have(mean <= rate * V(t, h), same, p["(mean)"], p["(variance)"], signs)
        p.qed(bound, less, exp_increases(x=mean, y=rate * V(t, h)))
    with given_events(p, "", p.use(chernoff(lam=lam, c=rate), small)) as event:
        p.qed(event.supposed)


@tree.lemma
def freedman() -> Stating:
    """Freedman's inequality: Bernstein's, at all times at which the variances sum to at most v."""
    yield from (_CONFIDENT, assume(c > 0, v > 0), _CENTRED, _BOUNDED, _SPREAD)
    radius = sqrt(2 * v * _level)
    yield with_probability(T, 1 - delta, at_all_times(T, _W <= v, _S < radius + c * _level / 3))
    p = yield proof
    p.defined(level := p.calculus(_level > 0, delta > 0, delta < 1))
    root, best = p.have([radius > 0, radius**2 == 2 * v * _level], level), v / radius
    with given_events(p, "", p.use(bernstein_line(u=best), root, p.hypotheses)) as event:
        halves = p.have(best * _level == radius / 2, root), p.have(_W / best <= radius, root)
        p.qed(event.supposed, halves, root)
