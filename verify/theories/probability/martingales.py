"""Sums along a history, supermartingales, and Ville's inequality."""

from collections.abc import Callable
from typing import Any

from verify.logic import *
from verify.logic.library.elementary import exp_increases, exp_of_log, exp_of_sum

from .branching import *
from .events import *
from .events import c, delta, risk
from .expectation import *
from .symbols import *
from .symbols import T, h, i, k, n, t

__all__ = [
    "at_all_times",
    "at_each_draw",
    "chernoff",
    "draw_by_draw",
    "is_supermartingale",
    "one_draw",
    "summed",
    "supermartingale_mean",
    "ville",
]

M, V = family("M", "M_{#1}(#2)", 2), family("V", "V_{#1}(#2)", 2)
Y, good = family("Y", "Y_{#1}(#2, #3)", 3), family("good", "G_{#1}(#2, #3)", 3, "truth")
lam = real("lam", r"\lambda")


def at_each_draw(T: Formula | int, *clauses: Any) -> Proposition:
    """The clauses hold at each draw t ≤ T, after each history h of the draws before."""
    return forall([t, h], between(1, t, T), is_history(t - 1, h), clauses)


def at_all_times(T: Formula | int, *clauses: Any) -> Proposition:
    """At each time 1 ≤ t ≤ T at which all but the last clause hold, the last does."""
    return forall(t, between(1, t, T), *clauses)


def summed(t: Formula | int, step: Callable[..., Any], history: Formula | int = omega) -> Formula:
    """The sum of ``step(i, h, k)`` over the draws i ≤ t, where h came before and k was drawn."""
    return total(i, 1, t, lambda i: step(i, past(i - 1, history), draw(i, history)))


def is_supermartingale(T: Formula | int, M: Callable[..., Any]) -> Proposition:
    """Up to time T, no draw raises the mean of ``M(t, h)``, where h is a history of t draws."""
    return at_each_draw(T, next_mean(t, h, lambda k: M(t, extended(t, h, k))) <= M(t - 1, h))


@tree.lemma
def one_draw() -> Stating:
    """The expectation of what draw t adds is that of its mean after the draws before."""
    yield assume(between(1, t, T))
    added = Y(t, past(t - 1, omega), draw(t, omega))
    yield E(T, added) == E(t - 1, next_mean(t, omega, lambda k: Y(t, omega, k)))
    p = yield proof
    early, settled = of_history(added), past_of_past(i=[t - 1, t], h=omega)
    same = p.termwise(E(T, added) == E(T, early(past(t, omega))), settled, over=omega)
    onward = E(t - 1, next_mean(t, omega, lambda k: early(extended(t, omega, k))))
    plain = E(t - 1, next_mean(t, omega, lambda k: Y(t, omega, k)))
    last = p.termwise(onward == plain, extension(h=omega), over=[omega, k])
    p.qed(same, last, earlier_horizon(X=early), last_draw(T=t, X=early))


@tree.lemma
def draw_by_draw() -> Stating:
    """If after any past draw t fails with chance at most δₜ, none does with 1 − Σ δₜ."""
    fine = next_mean(t, h, lambda k: indicator(good(t, h, k)))
    yield assume("(each)", at_each_draw(T, fine >= 1 - risk(t)))
    always = at_all_times(T, good(t, past(t - 1, omega), draw(t, omega)))
    yield with_probability(T, 1 - total(t, 1, T, risk), always)
    p = yield proof
    went = of_history(good(t, past(t - 1, omega), draw(t, omega)), t)
    with p.show(at_all_times(T, with_probability(T, 1 - risk(t), went(t, omega)))) as each:
        mean = E(t - 1, next_mean(t, omega, lambda k: indicator(good(t, omega, k))))
        large = p.termwise(mean >= (1 - risk(t)) * E(t - 1, 1), p["(each)"](h=omega), over=omega)
        p.qed(large, one_draw(Y=lambda t, h, k: indicator(good(t, h, k))))
    p.use(union_bound(G=went, low=1, high=T), each)


@tree.lemma
def supermartingale_mean() -> Stating:
    """The expectation of a supermartingale is at most its start."""
    yield assume(T >= 0)
    yield assume("(falls)", is_supermartingale(T, M))
    yield E(T, M(T, omega)) <= M(0, 0)
    p = yield proof
    goal = forall(n, between(0, n, T), E(n, M(n, omega)) <= M(0, 0))
    with p.induction(goal, no_draw(T=0, X=lambda h: M(0, h))) as each:
        onward = next_mean(n + 1, omega, lambda k: M(n + 1, extended(n + 1, omega, k)))
        falls = p["(falls)"](t=n + 1, h=omega)
        less = p.termwise(E(n, onward) <= E(n, M(n, omega)), falls, over=omega)
        p.qed(each.hypothesis, less, last_draw(T=n + 1, X=lambda h: M(n + 1, h)))
    p.qed(each(n=T))


def _below(last: Formula | int, history: Formula | int) -> Proposition:
    return forall(i, between(1, i, last), M(i, past(i, history)) < c)


def _stopped(t: Formula | int, h: Formula | int) -> Formula:
    return cases(_below(t, h), M(t, h), c)


@tree.lemma
def _still_below() -> Stating:
    """A longer history stays below c if its past does, and its last value is below c too."""
    longer = extended(t, h, k)
    yield assume(t >= 1, is_history(t - 1, h), is_outcome(k))
    yield iff(_below(t, longer), [_below(t - 1, h), M(t, longer) < c])
    p = yield proof
    now = p.have(past(t, longer) == longer, extension, whole_past(h=longer))
    before = p.have(implies(_below(t, longer), _below(t - 1, h)), extension)
    with p.show(implies(_below(t, longer), M(t, longer) < c)) as last:
        p.qed(last.supposed(i=t), now)
    grows = implies(_below(t - 1, h), M(t, longer) < c, _below(t, longer))
    p.qed(before, last, p.have(grows, extension, now))


@tree.lemma
def ville() -> Stating:
    """Ville's inequality: a supermartingale that is never negative seldom rises far."""
    yield assume(T >= 0, c > 0)
    yield assume("(falls)", is_supermartingale(T, M))
    yield assume("(sign)", surely(T, M(T, omega) >= 0))
    yield with_probability(T, 1 - M(0, 0) / c, at_all_times(T, M(t, past(t, omega)) < c))
    p = yield proof
    with p.show(is_supermartingale(T, _stopped)) as falls:
        onward = next_mean(t, h, lambda k: _stopped(t, extended(t, h, k)))
        free = next_mean(t, h, lambda k: M(t, extended(t, h, k)))
        with p.show(implies(_below(t - 1, h), onward <= M(t - 1, h))):
            p.qed(p.termwise(onward <= free, _still_below, over=k), p["(falls)"])
        with p.show(implies(~_below(t - 1, h), onward == c)):
            whole = total(k, 0, K - 1, chance(t, h, k))
            p.qed(p.termwise(onward == c * whole, _still_below, over=k), p["chances sum to 1"])
    mean, start = p.use(supermartingale_mean(M=_stopped), falls), p.have(_below(0, 0))
    crossed = p.termwise(c * Pr(T, ~_below(T, omega)) <= E(T, _stopped(T, omega)), p["(sign)"])
    p.qed(mean, start, crossed, complement["sum"](A=lambda h: _below(T, h)))


@tree.lemma
def chernoff() -> Stating:
    """If cV bounds each log-moment of λY, the sum of λY seldom runs far ahead of that of cV."""
    moment, level = next_mean(t, h, lambda k: exp(lam * Y(t, h, k))), log(1 / delta)
    yield assume(T >= 0, delta > 0)
    yield assume("(moment)", at_each_draw(T, moment <= exp(c * V(t, h))))
    gain, cost = lam * summed(t, Y), c * summed(t, lambda t, h, k: V(t, h))
    yield with_probability(T, 1 - delta, at_all_times(T, gain < cost + level))
    p = yield proof
    with p.show(is_supermartingale(T, _wealth)) as falls:
        longer, before, kept = extended(t, h, k), _lead(t - 1, h), extension(i=[i - 1, i])
        onward = next_mean(t, h, lambda k: _wealth(t, extended(t, h, k)))
        with p.each_term(exp(c * V(t, h)) * onward == exp(before) * moment, k) as product:
            same = p.termwise(_lead(t - 1, longer) == before, kept, over=i)
            new, paid, won = _lead(t, longer), c * V(t, h), lam * Y(t, h, k)
            laws = exp_of_sum(x=new, y=paid), exp_of_sum(x=before, y=won)
            p.qed(p.have(new + paid == before + won, same, new, extension), laws)
        p.qed(product, p["(moment)"])
    start = p.have(_wealth(0, 0) == 1, _lead(0, 0), exp_of_sum(x=0, y=0))
    with given_events(p, "", p.use(ville(M=_wealth, c=1 / delta), falls), by=[start]) as event:
        lead, settled = _lead(t, past(t, omega)), past_of_past(i=[i - 1, i], h=omega)
        parts = p.termwise(lead == gain - cost, settled, over=i)
        p.qed(event.supposed, parts, exp_increases(x=lead, y=level), exp_of_log(x=1 / delta))


def _lead(t: Formula | int, h: Formula | int) -> Formula:
    return summed(t, lambda t, h, k: lam * Y(t, h, k) - c * V(t, h), h)


def _wealth(t: Formula | int, h: Formula | int) -> Formula:
    return exp(_lead(t, h))
