"""Independent draws from one law, and their sample means."""

from collections.abc import Callable
from typing import Any

from verify.logic import *
from verify.logic.library.sums import sum_of_constant

from .concentration import azuma, f, freedman, v
from .events import c, delta, given_events
from .expectation import tree
from .instances import trees
from .martingales import at_all_times, summed
from .symbols import *
from .symbols import T, h, i, k, n, t

__all__ = [
    "bernstein",
    "draw_mean",
    "drawn_from",
    "hoeffding",
    "independent",
    "same_mean",
    "sample_sum",
]

a, _equal_terms = real("a"), sum_of_constant(low=1, high=t)
_OfOutcome = Callable[[Formula], Term]
_SAME = forall([*NODE, k], is_outcome(k), chance(*NODE, k) == law(k))
independent = Setting(
    "independent draws",
    extends=tree,
    hypotheses=[assume("independent draws", {"one law": _SAME})],
    draws=lambda lemma: trees(lemma, same=True),
)
"""A tree in which every draw has the same ``law``, whatever came before."""


def drawn_from(outcomes: Formula | int, weight: _OfOutcome) -> dict[Any, Any]:
    """The values of an interpretation whose draws are k with the probability ``weight(k)``."""
    return {K: outcomes, law: weight, chance: lambda t, h, k: weight(k)}


def draw_mean(f: _OfOutcome) -> Formula:
    """The mean of ``f(k)`` over one draw k."""
    return total(k, 0, K - 1, lambda k: law(k) * f(k))


def sample_sum(t: Formula | int, f: _OfOutcome, history: Formula | int = omega) -> Formula:
    """The sum of ``f(k)`` over the outcomes k of the first t draws."""
    return summed(t, lambda i, h, k: f(k), history)


def _centred(t: Formula | int, h: Formula | int, k: Formula) -> Formula:
    return f(k) - draw_mean(f)


_EXCESS = sample_sum(t, f) - t * draw_mean(f)
_NET = summed(t, _centred) == sample_sum(t, f) - total(i, 1, t, draw_mean(f))


@independent.lemma
def same_mean() -> Stating:
    """No history changes the mean of the next draw."""
    yield next_mean(t, h, f) == draw_mean(f)
    p = yield proof
    p.termwise("", p["one law"], over=k)


@independent.lemma
def centring() -> Stating:
    """A draw less its mean is a martingale difference."""
    mean, whole = draw_mean(f), total(k, 0, K - 1, chance(t, h, k))
    yield (net := next_mean(t, h, lambda k: f(k) - mean)) == 0
    p = yield proof
    p.qed(p.termwise(net == next_mean(t, h, f) - mean * whole), same_mean, p["chances sum to 1"])


@independent.lemma
def hoeffding() -> Stating:
    """Hoeffding's inequality, for the sums of the first t ≤ n draws at once."""
    yield assume(between(1, n, T), delta > 0, delta < 1, c > 0)
    yield assume("(range)", forall(k, is_outcome(k), between(a, f(k), a + c)))
    radius = sqrt(n * c**2 * log(1 / delta) / 2)
    yield with_probability(T, 1 - delta, at_all_times(n, _EXCESS < radius))
    p = yield proof
    bound = azuma(Y=_centred, least=lambda t, h: a - draw_mean(f), width=lambda t, h: c, v=n * c**2)
    with given_events(p, "", p.use(bound, centring, p["(range)"])) as event:
        p.qed(event.supposed, p.termwise(_NET), _equal_terms(c=[c**2, draw_mean(f)]))
    p.defined(p.calculus(log(1 / delta) > 0, delta > 0, delta < 1))


@independent.lemma
def bernstein() -> Stating:
    """Bernstein's inequality, for the sums of the first t ≤ n draws at once."""
    yield assume(between(1, n, T), delta > 0, delta < 1, c > 0, v > 0)
    yield assume("(range)", forall(k, is_outcome(k), f(k) - draw_mean(f) <= c))
    yield assume("(variance)", draw_mean(lambda k: (f(k) - draw_mean(f)) ** 2) <= v)
    radius = sqrt(2 * (n * v) * log(1 / delta)) + c * log(1 / delta) / 3
    yield with_probability(T, 1 - delta, at_all_times(n, _EXCESS < radius))
    p = yield proof
    bound = freedman(Y=_centred, V=lambda t, h: v, v=n * v)
    spread = same_mean(f=lambda k: (f(k) - draw_mean(f)) ** 2), p["(variance)"]
    with given_events(p, "", p.use(bound, centring, p["(range)"], spread)) as event:
        p.qed(event.supposed, p.termwise(_NET), _equal_terms(c=[v, draw_mean(f)]))
    p.defined(p.calculus(log(1 / delta) > 0, delta > 0, delta < 1))
