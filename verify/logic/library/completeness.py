"""What the completeness of the reals gives: intermediate values, and cluster points.

Each is a term, so that a definition can name it.
"""

from collections.abc import Callable
from typing import Any

from verify.logic import *
from verify.logic.kernel.language import as_definition
from verify.logic.kernel.terms import substitute, unfolded
from verify.logic.library.limits import least_upper_bound

b, c, y, low, high, slope, radius = map(real, ("b", "c", "y", "low", "high", "slope", "radius"))
delta, epsilon = real("delta"), real("epsilon")
j, k, m, n = map(integer, "jkmn")
a, v, x = map(vector, "avx")
f, h = family("f", "f(#1)", ["real"]), family("h", "h(#1)", ["vector"])
holds = family("holds", r"\Phi(#1)", ["real"], "truth")
good = family("good", r"#2 \in G_{#1}", ["real", "vector"], "truth")


@define(r"\sup_n \min(#1(n), #2)", x, high, opaque=True)
def _capped(x: Vector, high: Formula) -> Formula:
    return supremum(n, minimum(x(n), high))


def _grid(m: Formula, n: Formula) -> Formula:
    return low + m / (abs(n) + 1)


def _last(n: Formula) -> Formula:
    """The last point of the grid n at which the condition holds."""
    size = Formula("ceil", abs((high - low) * (abs(n) + 1)))
    return greatest(m, 0, size, cases(holds(_grid(m, n)), _grid(m, n), low))


_FRONTIER = _capped(entries(n, _last(n)), high)


def frontier(condition: Callable[..., Any], start: Term, end: Term) -> Formula:
    """The supremum of the numbers that meet a condition. It holds at ``start``, and not past
    ``end``, and below any number at which it holds."""
    return substitute(_FRONTIER, {holds: as_definition(holds, condition), low: start, high: end})


@lemma
def frontiers_exist() -> Stating:
    """A sequence that is cut off at some height has a supremum."""
    yield forall([x, high], has_value(_capped(x, high)))
    p = yield proof
    with p.show(""):
        p.use(least_upper_bound(f=lambda n: minimum(x(n), high), c=high))


_complete = Setting("the real numbers", facts=[frontiers_exist])


@_complete.lemma
def _capped_is() -> Stating:
    yield assume("bound", forall(n, n >= 0, minimum(x(n), high) <= c))
    yield "least", _capped(x, high) <= c
    yield "above", forall(n, n >= 0, minimum(x(n), high) <= _capped(x, high))
    p = yield proof
    p.qed(p.use(least_upper_bound(f=lambda n: minimum(x(n), high)), p["bound"]), _capped(x, high))


@_complete.lemma
def frontier_is() -> Stating:
    """A condition that holds below any number at which it holds has a frontier."""
    yield assume("closed", forall([b, c], b <= c, holds(c), holds(b)))
    yield from (assume(holds(low)), assume("bounded", forall(c, holds(c), c <= high)))
    yield "range", _FRONTIER <= high
    yield "below", forall(c, c < _FRONTIER, holds(c))
    yield "above", forall(c, holds(c), c <= _FRONTIER)
    p = yield proof
    lasts = entries(n, _last(n))
    top = p.use(_capped_is(x=lasts, c=high))
    with p.show(forall(c, ~holds(c), _FRONTIER <= c)) as least:
        with p.show(forall(n, n >= 0, _last(n) <= c)) as each:
            size, term = _last(n).args[3], _last(n).args[1]
            at, attains = p.choose(m, [between(0, m, size), term == _last(n)], _last(n))
            p.qed(attains, p["closed"](b=c, c=[_grid(at, n), low]), holds(low))
        p.use(_capped_is["least"](x=lasts), each)
    p.have("below", least)
    with p.show("above"):
        inside = p.have(c <= high, p["bounded"])
        start = p.have(_last(0 * n) >= low, p.meaning(_last(0 * n))(m=0))
        begun = p.have(low <= _FRONTIER, start, top(n=0 * n), p["bounded"](c=low))
        with p.show(~(c > _FRONTIER)):
            fine = Formula("ceil", 1 / (c - _FRONTIER))
            at = Formula("floor", (c - low) * (abs(fine) + 1))
            near = p.use(_rounded(y=_FRONTIER, n=fine, m=at), begun, inside)
            met = p.have(holds(_grid(at, fine)), near, p["closed"](b=_grid(at, fine)))
            p.qed(near, met, inside, p.meaning(_last(fine))(m=at), top(n=fine))


@lemma
def _rounded() -> Stating:
    size = abs(n) + 1
    yield assume(low <= y, y < c, c <= high, n >= 1 / (c - y))
    yield assume(m <= (c - low) * size, m > (c - low) * size - 1)
    yield [n >= 0, m >= 0, m <= abs((high - low) * size), y < _grid(m, n), _grid(m, n) <= c]


def crossing(function: Callable[..., Any], value: Term, start: Term, end: Term) -> Formula:
    """Where a function that does not decrease takes a value, between two ends."""
    return frontier(lambda c: function(c) <= value, start, end)


@_complete.lemma
def intermediate_value() -> Stating:
    """A function that rises with a bounded slope takes each value between two that it takes."""
    rise = between(0, f(c) - f(b), slope * (c - b))
    yield assume("rises", forall([b, c], b <= c, c <= high + 1, rise))
    yield from (assume(slope > 0, f(low) <= y), assume("past", forall(c, c > high, f(c) > y)))
    at = crossing(f, y, low, high)
    yield f(at) == y
    p = yield proof
    found = p.use(frontier_is(holds=lambda c: f(c) <= y), p["rises"], p["past"])
    after, before = at + minimum(1, (y - f(at)) / slope), at - (f(at) - y) / (2 * slope)
    p.have(f(at) >= y, found(c=after), p["rises"](b=at, c=after))
    p.have(f(at) <= y, found(c=before), p["rises"](b=before, c=at))


@lemma
def nearly_least() -> Stating:
    """A function that is bounded below comes within any ε of being least."""
    yield from (assume(epsilon > 0), assume("bound", forall(a, low <= h(a))))
    yield exists(v, forall(a, h(v) <= h(a) + epsilon))
    p = yield proof

    def reaches(k: Formula) -> Proposition:
        return exists(v, h(v) <= low + (k + 1) * epsilon)

    time, late = first(k, reaches), Formula("ceil", (h(x) - low) / epsilon)
    enough = p.have([late >= 0, h(x) <= low + (late + 1) * epsilon], p["bound"](a=x))
    met = p.meaning(time)(k=late), p.have(reaches(late), enough, witness=x), enough
    found, small = p.choose(v, h(v) <= low + (time + 1) * epsilon, met)
    with p.show(forall(a, h(found) <= h(a) + epsilon)) as least:
        sooner = p.have(implies(h(a) <= low + time * epsilon, reaches(time - 1)), witness=a)
        p.qed(sooner, small, met, p.meaning(time)(k=time - 1), p["bound"])
    p.qed(least, witness=found)


def _within(v: Any, x: Any, k: Formula, epsilon: Term) -> Proposition:
    return forall(j, between(0, j, k - 1), abs(v(j) - x(j)) <= epsilon)


@define(r"#1 \in G_{#4} \text{ is near } #2 \text{ before } #3", v, x, k, epsilon, opaque=True)
def _near(v: Vector, x: Vector, k: Formula, epsilon: Formula) -> list[Proposition]:
    return [good(epsilon, v), _within(v, x, k, epsilon)]


@define(r"\text{near } #1 \text{, entry } #2 \text{ reaches } #3", x, k, c, opaque=True)
def _reaches(x: Vector, k: Formula, c: Formula) -> Proposition:
    return forall(delta, delta > 0, exists(v, _near(v, x, k, delta), v(k) >= c))


def _entry(x: Any, k: Formula) -> Formula:
    return frontier(lambda c: _reaches(x, k, c), -radius, radius)


@define("x_{#1}", n, opaque=True)
def _cluster(n: Formula) -> Vector:
    """The entries are fixed in turn, each as large as those before it allow."""
    return recursion(k, x, entries(j, cases(j == k, _entry(x, k), x(j))), entries(j, 0), n)


def cluster_point(sets: Callable[..., Any], size: Term, bound: Term) -> Vector:
    """A cluster point, as ε falls to 0, of the v with ``sets(ε, v)``. They have ``size`` entries,
    none of which exceeds the ``bound``."""
    return substitute(_cluster(n), {good: as_definition(good, sets), n: size, radius: bound})


_NESTED = assume(
    {
        "nested": forall([delta, epsilon, v], delta <= epsilon, good(delta, v), good(epsilon, v)),
        "bounded": forall(
            [epsilon, v, j], good(epsilon, v), between(0, j, n - 1), abs(v(j)) <= radius
        ),
    }
)


@lemma
def _looser() -> Stating:
    yield from (_NESTED, assume(delta <= epsilon, _near(v, x, k, delta)))
    yield _near(v, x, k, epsilon)
    p = yield proof
    with p.show(""):
        p.qed(_near(v, x, k, delta), p["nested"])


@_complete.lemma
def _next_entry() -> Stating:
    yield from (_NESTED, assume(between(0, k, n - 1), epsilon > 0))
    yield assume("so far", forall(delta, delta > 0, exists(v, _near(v, x, k, delta))))
    at = _entry(x, k)
    goal = exists(v, _near(v, x, k, epsilon), abs(v(k) - at) <= epsilon)
    yield goal
    p = yield proof

    def reaching(c: Term, width: Term, *by: Any) -> Any:
        known = p.meaning(_reaches(x, k, c))(delta=width)
        return p.choose(v, [_near(v, x, k, width), v(k) >= c], known, *by)

    def boxed(point: Any, width: Term) -> Any:
        return _near(point, x, k, width), p["bounded"](epsilon=width, v=point, j=k)

    def onward(c: Term) -> Proposition:
        return unfolded(_reaches(x, k, c))

    with p.show(forall([b, c], b <= c, _reaches(x, k, c), onward(b))) as closed:
        point, met = reaching(c, delta)
        p.qed(met, witness=point)
    with p.show(forall(c, _reaches(x, k, c), c <= radius)) as bounded:
        point, met = reaching(c, 1)
        p.qed(met, boxed(point, 1))
    with p.show(onward(-radius)):
        point, met = p.choose(v, _near(v, x, k, delta), p["so far"])
        p.qed(met, p.have(point(k) >= -radius, met, boxed(point, delta)), witness=point)
    ends = frontier_is(holds=lambda c: _reaches(x, k, c), low=-radius, high=radius)
    found = p.use(ends, closed, bounded)
    below = p.have(_reaches(x, k, at - epsilon), found(c=at - epsilon))
    with p.show(implies(~goal, onward(at + epsilon))) as further:
        width = minimum(delta, epsilon)
        point, met = reaching(at - epsilon, width, below)
        near = [p.use(_looser(v=point, delta=width, epsilon=e), met) for e in (delta, epsilon)]
        close = p.have(implies(point(k) <= at + epsilon, goal), met, near, witness=point)
        p.qed(near, p.have(point(k) >= at + epsilon, close), witness=point)
    beyond = p.have(implies(~goal, _reaches(x, k, at + epsilon)), further)
    p.qed(beyond, found(c=at + epsilon))


@_complete.lemma
def bolzano_weierstrass() -> Stating:
    """Bounded sets of vectors, which shrink with ε and are never empty, have a cluster point."""
    yield from (_NESTED, assume(n >= 0, epsilon > 0))
    yield assume("filled", forall(delta, delta > 0, exists(v, good(delta, v))))
    yield exists(v, good(epsilon, v), _within(v, _cluster(n), n, epsilon))
    p = yield proof

    def approached(k: Term) -> Proposition:
        return forall(delta, delta > 0, exists(v, _near(v, _cluster(k), k, delta)))

    with p.show(approached(0)) as start:
        point, met = p.choose(v, good(delta, v), p["filled"])
        with p.show(_near(point, _cluster(0), 0, delta)):
            p.qed(met)
        p.qed(witness=point)
    with p.induction(forall(k, k >= 0, k <= n, approached(k)), start) as each:
        now, at = _cluster(k), _entry(_cluster(k), k)
        step = p.use(_next_entry(x=now, epsilon=delta), each.hypothesis)
        point, met = p.choose(v, [_near(v, now, k, delta), abs(v(k) - at) <= delta], step)
        with p.show(_within(point, _cluster(k + 1), k + 1, delta)) as close:
            fixed = p.have(_cluster(k + 1)(j) == cases(j == k, at, now(j)), _cluster(k + 1)(j), now)
            p.qed(fixed, met, _near(point, now, k, delta))
        with p.show(_near(point, _cluster(k + 1), k + 1, delta)):
            p.qed(close, met, _near(point, now, k, delta))
        p.qed(witness=point)
    point, met = p.choose(v, _near(v, _cluster(n), n, epsilon), each(k=n, delta=epsilon))
    p.qed(met, _near(point, _cluster(n), n, epsilon), witness=point)
