"""The setting of the theory, and how a history is made of its draws."""

from verify.logic import *

from .instances import bind_tree, trees
from .pairs import floor_of_quotient
from .symbols import *
from .symbols import NOTATION, h, i, j, k, n, t

__all__ = [
    "draw_is_outcome",
    "extension",
    "mass_of_extension",
    "mass_sign",
    "past_is_history",
    "past_of_past",
    "some_history",
    "whole_past",
]

LAWS = assume(
    "a tree of histories",
    {
        "some outcome": K >= 1,
        "chances ≥ 0": forall([*NODE, k], is_outcome(k), chance(*NODE, k) >= 0),
        "chances sum to 1": forall(NODE, total(k, 0, K - 1, chance(*NODE, k)) == 1),
    },
)
_bare = Setting(
    "a finite tree of histories", bind_tree, notation=NOTATION, hypotheses=[LAWS], draws=trees
)


@_bare.lemma
def some_history() -> Stating:
    """There is a history of each length."""
    yield histories(t) >= 1
    p = yield proof
    with p.induction(forall(n, n >= 0, histories(n) >= 1), histories(0)) as each:
        p.qed(each.hypothesis, histories(n + 1), histories(n), p["some outcome"])
    p.qed(each(n=t), histories(t))


_counted = _bare.narrowed(facts=[some_history])


@_counted.lemma
def past_is_history() -> Stating:
    """The first t draws are a history of t draws."""
    yield is_history(t, past(t, h))
    p = yield proof
    p.qed(p.have([past(t, h) >= 0, past(t, h) < histories(t)], past(t, h)))


@_counted.lemma
def draw_is_outcome() -> Stating:
    """Each draw is one of the outcomes."""
    yield is_outcome(draw(t, h))
    p = yield proof
    size, share = histories(t - 1), past(t, h) / histories(t - 1)
    more = p.have(histories(t) <= K * size, histories(t), size, p["some outcome"])
    p.qed(p.have([share >= 0, share < K], more, past_is_history), draw(t, h))


@_counted.lemma
def whole_past() -> Stating:
    """A history of t draws is its own first t draws."""
    yield assume(is_history(t, h))
    yield past(t, h) == h
    p = yield proof
    p.qed(p.use(floor_of_quotient(n=histories(t), j=0), p.hypotheses), past(t, h))


@_counted.lemma
def _periodic() -> Stating:
    """Adding a multiple of the number of histories changes no earlier draw."""
    yield assume(0 <= i, i <= t)
    yield past(i, h + j * histories(t)) == past(i, h)
    p = yield proof
    size, own = histories(i), past(i, h)
    with p.show(forall(k, past(i, h + k * size) == own)) as first:
        moved = floor_of_quotient(h=h + k * size, n=size, j=floor(h / size) + k)
        p.qed(p.use(moved, past_is_history(t=i), own), past(i, h + k * size), own)
    same = forall(k, past(i, h + k * histories(n)) == past(i, h))
    with p.induction(forall(n, n >= i, same), first) as each:
        longer = histories(n + 1), histories(n)
        p.qed(each.hypothesis(k=k * K), p.have(k * longer[0] == (k * K) * longer[1], longer))
    p.qed(each(n=t, k=j))


@_counted.lemma
def past_of_past() -> Stating:
    """The first t draws settle all that came before."""
    yield assume(0 <= i, i <= t)
    yield "past", past(i, past(t, h)) == past(i, h)
    yield "draw", draw(i, past(t, h)) == draw(i, h)
    p = yield proof
    same = p.have("past", _periodic(j=-floor(h / histories(t))), past(t, h))
    p.have("draw", same, draw(i, past(t, h)), draw(i, h))


@_counted.lemma
def extension() -> Stating:
    """What an extended history is made of."""
    longer = extended(t, h, k)
    yield assume(t >= 1, is_history(t - 1, h), is_outcome(k))
    yield "history", is_history(t, longer)
    yield "past", past(t - 1, longer) == h
    yield "draw", draw(t, longer) == k
    same = [past(i, longer) == past(i, h), draw(i, longer) == draw(i, h)]
    yield "before", forall(i, i >= 0, i < t, same)
    p = yield proof
    size = histories(t - 1)
    inside = p.have("history", longer, histories(t), size, p.hypotheses)
    before = p.have("past", longer, _periodic(i=t - 1, t=t - 1, j=k), whole_past(t=t - 1))
    p.have("before", before, past_of_past(t=t - 1, h=longer))
    last = p.use(floor_of_quotient(h=longer, n=size, j=k), longer, p.hypotheses)
    p.have("draw", last, draw(t, longer), whole_past(h=longer), inside)


_drawn = _counted.narrowed(facts=[past_is_history, draw_is_outcome])


@_drawn.lemma
def mass_sign() -> Stating:
    """No history has a negative probability."""
    yield "defined", has_value(path_chance(t, h))
    yield "sign", path_chance(t, h) >= 0
    p = yield proof
    p.defined(p.have("defined"))
    with p.induction(forall(n, n >= 0, path_chance(n, h) >= 0), path_chance(0, h)) as each:
        sign = p["chances ≥ 0"](t=n + 1, h=past(n, h), k=draw(n + 1, h))
        p.qed(path_chance(n + 1, h), path_chance(n, h), sign, each.hypothesis)
    p.have("sign", each(n=t), path_chance(t, h))


@_counted.lemma
def mass_of_extension() -> Stating:
    """The probability of a history is that of its past, times the chance of its last draw."""
    longer = extended(t, h, k)
    yield assume(t >= 1, is_history(t - 1, h), is_outcome(k))
    yield path_chance(t, longer) == path_chance(t - 1, h) * chance(t, h, k)
    p = yield proof
    p.know(mass_sign["defined"])
    same = forall(n, between(0, n, t - 1), path_chance(n, longer) == path_chance(n, h))
    with p.induction(same, path_chance(0, longer), path_chance(0, h)) as each:
        steps = [path_chance(m, g) for m in (n, n + 1) for g in (h, longer)]
        p.qed(each.hypothesis, steps, extension["before"](i=[n, n + 1]))
    p.qed(each(n=t - 1), path_chance(t, longer), path_chance(t - 1, longer), extension)


weighted = _drawn.narrowed(facts=[mass_sign])
