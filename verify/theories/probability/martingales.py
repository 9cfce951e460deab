"""Sums along a history, supermartingales, and Ville's inequality."""

from collections.abc import Callable
from typing import Any

from verify.logic import *
from verify.logic.library.elementary import exp_increases, exp_of_sum

from .branching import *
from .events import *
from .events import risk
from .expectation import *
from .expectation import c
from .symbols import *
from .symbols import T, h, i, k, n, t

__all__ = [
    "at_all_times",
    "at_each_draw",
    "chernoff",
    "draw_by_draw",
    "is_supermartingale",
    "one_draw",
    "sum_of_extension",
    "sum_of_past",
    "summed",
    "supermartingale_mean",
    "ville",
]

M = family("M", "M_{#1}(#2)", 2)
Y, good = family("Y", "Y_{#1}(#2, #3)", 3), family("good", "G_{#1}(#2, #3)", 3, "truth")
ell = real("ell", r"\ell")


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
    before = p.have(implies(_below(t, longer), _below(t - 1, h)), before_extension)
    with p.show(implies(_below(t, longer), M(t, longer) < c)) as last:
        p.qed(last.supposed(i=t), now)
    grows = implies(_below(t - 1, h), M(t, longer) < c, _below(t, longer))
    p.qed(before, last, p.have(grows, before_extension, now))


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
def sum_of_extension() -> Stating:
    """One more draw adds one term to a sum along the history."""
    longer = extended(t, h, k)
    yield assume(t >= 1, is_history(t - 1, h), is_outcome(k))
    yield summed(t, Y, longer) == summed(t - 1, Y, h) + Y(t, h, k)
    p = yield proof
    unchanged = before_extension(i=[i - 1, i])
    same = p.termwise(summed(t - 1, Y, longer) == summed(t - 1, Y, h), unchanged, over=i)
    p.qed(same, summed(t, Y, longer), extension)


@tree.lemma
def sum_of_past() -> Stating:
    """The first t draws settle a sum up to time t."""
    yield summed(t, Y, past(t, h)) == summed(t, Y, h)
    p = yield proof
    p.termwise("", past_of_past(i=[i - 1, i]), over=i)


def _wealth(t: Formula | int, h: Formula | int) -> Formula:
    return exp(summed(t, Y, h))


@tree.lemma
def chernoff() -> Stating:
    """If each exp(Y) has a conditional mean of at most 1, the sums of Y seldom reach a level."""
    yield assume(T >= 0)
    yield assume("(moment)", at_each_draw(T, next_mean(t, h, lambda k: exp(Y(t, h, k))) <= 1))
    yield with_probability(T, 1 - exp(-ell), at_all_times(T, summed(t, Y) < ell))
    p = yield proof
    with p.show(is_supermartingale(T, _wealth)) as falls:
        onward = next_mean(t, h, lambda k: _wealth(t, extended(t, h, k)))
        factor = _wealth(t - 1, h) * next_mean(t, h, lambda k: exp(Y(t, h, k)))
        product = exp_of_sum(x=summed(t - 1, Y, h), y=Y(t, h, k))
        p.qed(p.termwise(onward == factor, sum_of_extension, product, over=k), p["(moment)"])
    bounded = p.use(ville(M=_wealth, c=exp(ell)), falls)
    start = p.have(
        _wealth(0, 0) / exp(ell) == exp(-ell), summed(0, Y, 0), exp_of_sum(x=ell, y=-ell)
    )
    with given_events(p, "", bounded, by=[start]) as event:
        p.qed(event.supposed, sum_of_past(h=omega), exp_increases(x=summed(t, Y), y=ell))
