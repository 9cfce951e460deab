"""What the completeness of the reals gives: intermediate values, and cluster points.

Each is a term, so that a definition can name it.
"""

from collections.abc import Callable
from typing import Any

from verify.logic import *
from verify.logic.kernel.language import as_definition
from verify.logic.kernel.terms import substitute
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


def _grid(n: Formula) -> Vector:
    """The points of the grid n at which the condition holds, with ``low`` for the others."""
    point = low + m / (abs(n) + 1)
    return entries(m, cases(holds(point), point, low))


_TOPS = entries(n, _capped(_grid(n), high))
_FRONTIER = _capped(_TOPS, high)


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
    top = p.use(_capped_is(x=_TOPS, c=high))
    with p.show(forall(c, ~holds(c), _FRONTIER <= c)) as least:
        with p.show(forall(k, k >= 0, _TOPS(k) <= c)) as each:
            p.use(_capped_is["least"](x=_grid(k)), p["closed"](b=c, c=[_grid(k)(n), low]))
        p.use(_capped_is["least"](x=_TOPS), each(k=n))
    with p.show(forall([k, j], k >= 0, j >= 0, minimum(_grid(k)(j), high) <= _FRONTIER)) as above:
        p.qed(top(n=k), p.use(_capped_is(x=_grid(k), c=high))(n=j))
    with p.show("above"), p.show(~(c > _FRONTIER)):
        begun = p.have(low <= _FRONTIER, above(k=0, j=0), p["bounded"](c=low))
        fine: Any = ceil(1 / (c - _FRONTIER))
        at: Any = floor((c - low) * (abs(fine) + 1))
        point, wide = low + at / (abs(fine) + 1), p.have([fine > 0, (c - _FRONTIER) * fine >= 1])
        near = p.have([at >= 0, _FRONTIER < point, point <= c], begun, wide)
        p.qed(near, wide, above(k=fine, j=at), p["closed"](b=point), p["bounded"])
    p.qed(least, top)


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


def _approached(x: Any, k: Term) -> Proposition:
    return forall(delta, delta > 0, exists(v, _near(v, x, k, delta)))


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


@_complete.lemma
def _next_entry() -> Stating:
    yield from (_NESTED, assume(between(0, k, n - 1), epsilon > 0))
    yield assume("so far", _approached(x, k))
    at = _entry(x, k)
    goal = exists(v, _near(v, x, k, epsilon), abs(v(k) - at) <= epsilon)
    yield goal
    p = yield proof

    def reaching(c: Term, width: Term, *by: Any) -> Any:
        known = p.meaning(_reaches(x, k, c))(delta=width)
        return p.choose(v, [_near(v, x, k, width), v(k) >= c], known, *by)

    with p.show(forall([b, c], b <= c, _reaches(x, k, c), _reaches(x, k, b))) as closed:
        point, met = reaching(c, delta)
        p.qed(met, witness=point)
    with p.show(forall([v, delta], _near(v, x, k, delta), abs(v(k)) <= radius)) as boxed:
        p.qed(_near(v, x, k, delta), p["bounded"](epsilon=delta, j=k))
    with p.show(forall(c, _reaches(x, k, c), c <= radius)) as bounded:
        point, met = reaching(c, 1)
        p.qed(met, boxed(v=point, delta=1))
    with p.show(_reaches(x, k, -radius)):
        point, met = p.choose(v, _near(v, x, k, delta), p["so far"])
        p.qed(met, boxed(v=point), witness=point)
    ends = frontier_is(holds=lambda c: _reaches(x, k, c), low=-radius, high=radius)
    found = p.use(ends, closed, bounded)
    with p.show(implies(~goal, _reaches(x, k, at + epsilon))) as beyond:
        width = minimum(delta, epsilon)
        point, met = reaching(at - epsilon, width, found(c=at - epsilon))
        with p.show(forall(b, b >= width, _near(point, x, k, b))) as near:
            p.qed(met, _near(point, x, k, width), p["nested"](delta=width, epsilon=b, v=point))
        close = p.have(implies(point(k) <= at + epsilon, goal), met, near(b=epsilon), witness=point)
        p.qed(near(b=delta), close, witness=point)
    p.qed(beyond, found(c=at + epsilon))


@_complete.lemma
def bolzano_weierstrass() -> Stating:
    """Bounded sets of vectors, which shrink with ε and are never empty, have a cluster point."""
    yield from (_NESTED, assume(n >= 0, epsilon > 0))
    yield assume("filled", forall(delta, delta > 0, exists(v, good(delta, v))))
    yield exists(v, good(epsilon, v), _within(v, _cluster(n), n, epsilon))
    p = yield proof
    with p.show(_approached(_cluster(0), 0)) as start:
        point, met = p.choose(v, good(delta, v), p["filled"])
        p.qed(p.have(_near(point, _cluster(0), 0, delta), met), witness=point)
    with p.induction(forall(k, k >= 0, k <= n, _approached(_cluster(k), k)), start) as each:
        now, at = _cluster(k), _entry(_cluster(k), k)
        step = p.use(_next_entry(x=now, epsilon=delta), each.hypothesis)
        point, met = p.choose(v, [_near(v, now, k, delta), abs(v(k) - at) <= delta], step)
        kept = met, _near(point, now, k, delta), _cluster(k + 1)(j), now
        p.qed(p.have(_near(point, _cluster(k + 1), k + 1, delta), kept), witness=point)
    point, met = p.choose(v, _near(v, _cluster(n), n, epsilon), each(k=n, delta=epsilon))
    p.qed(met, _near(point, _cluster(n), n, epsilon), witness=point)
