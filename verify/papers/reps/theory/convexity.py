"""The words of convex analysis in ℝⁿ, for the lemmas that speak of no MDP.

A vector's entries are numbered from 0 to n − 1. Nothing says that two vectors with the same entries
are one, so each fact about a norm is stated by way of entries.
"""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from verify.theories.convex import first_order, top_of_parabola

from .language import *
from .settings import listed

__all__ = [
    "Any", "Conclusions", "Derivation", "Erratum", "Foil", "Formula", "Fraction", "Instance",
    "Lapse", "Proposition", "R", "Real", "Setting", "Stating", "a", "above_tangent", "as_in",
    "assume", "at_least_a_term", "b", "bend", "between", "causes", "chain", "claim", "clipped",
    "clipping", "define", "defines", "dual", "each_entry", "entries", "exchange", "exists", "exp",
    "family", "first_order", "forall", "grad", "greatest", "h", "hoelder", "implies", "inner",
    "integer", "integers", "is_convex", "is_convex_set", "is_dual", "is_smooth", "l1", "lemma",
    "maximum", "member", "mixture", "n", "norm", "obtuse", "on", "on_lists", "prev", "proof",
    "rationals", "real", "reals", "s", "sampled", "scales", "sqrt", "squared", "st", "step",
    "sum_of_constant", "summed", "sup", "theorem", "theta", "top_of_parabola", "total", "unit",
    "vector", "vectors",
]  # fmt: skip

Domain: TypeAlias = Callable[[Any], Any]

n, s, theta = integer("n"), integer("s"), real("theta")
a, b = vector("a"), vector("b")
c, d = vector("c"), vector("d")
"""Bound variables. An instance offers the points at which they are tested."""

h = family("h", "h(#1)", ["vector"])
grad = family("grad", r"\nabla h(#1)", ["vector"], "vector")
member = family("member", r"#1 \in \mathcal D", ["vector"], "truth")
norm, dual = family("norm", r"\|#1\|", ["vector"]), family("dual", r"\|#1\|_*", ["vector"])
unit = family("unit", "e(#1)", ["vector"], "vector")


def summed(term: Any) -> Formula:
    return total(s, 0, n - 1, term)


def each_entry(condition: Any) -> Proposition:
    return forall(s, between(0, s, n - 1), condition)


@define(r"\langle #1, #2\rangle", a, b)
def inner(a: Any, b: Any) -> Any:
    return summed(a(s) * b(s))


@define(r"\|#1\|_2^2", a)
def squared(a: Any) -> Any:
    return summed(a(s) ** 2)


@define(r"\|#1\|_1", a)
def l1(a: Any) -> Any:
    return summed(abs(a(s)))


@define(r"\|#1\|_\infty", a)
def sup(a: Any) -> Any:
    return greatest(s, 0, n - 1, abs(a(s)))


def clipped(x: Any, radius: Any) -> Any:
    return maximum(-radius, minimum(radius, x))


def above_tangent(f: Any, slope: Any, at: Any, point: Any) -> Formula:
    """How far f at the point lies above its tangent."""
    return f(point) - f(at) - inner(slope(at), point - at)


def on(domain: Domain | None, claim: Any) -> Proposition:
    """It holds for all a and b of the domain, or of ℝⁿ."""
    return forall([a, b], *([domain(a), domain(b)] if domain else []), claim)


def is_convex(f: Any, slope: Any, domain: Domain | None = None) -> Proposition:
    return on(domain, above_tangent(f, slope, a, b) >= 0)


def is_smooth(f: Any, slope: Any, alpha: Any, size: Any, domain: Domain | None = None) -> Any:
    """``size`` gives the square of the norm."""
    return on(domain, above_tangent(f, slope, a, b) <= alpha / 2 * size(b - a))


def is_convex_set() -> Proposition:
    ends = member(a), member(b), between(0, theta, 1)
    return forall([a, b, theta], *ends, member(a + theta * (b - a)))


def scales(length: Any) -> Proposition:
    """All that the proofs ask of a norm by itself."""
    multiple = forall(s, between(0, s, n - 1), d(s) == theta * c(s))
    return forall(c, length(c) >= 0) & forall(
        [c, d, theta], multiple, length(d) == abs(theta) * length(c)
    )


def is_dual(outer: Any, of: Any) -> Proposition:
    """outer(c) is the largest ⟨c, d⟩ over the other norm's unit ball, and e(c) attains it."""
    attained = [outer(c) >= 0, of(unit(c)) <= 1, inner(c, unit(c)) == outer(c)]
    return forall([c, d], abs(inner(c, d)) <= outer(c) * of(d)) & forall(c, attained)


def as_in(lemma: str, *assumptions: Assumption) -> Assumption:
    """Hypotheses that another statement writes out, and that this one need only name."""
    parts = {name: part for each in assumptions for name, part in each.parts.items()}
    return assume(f"the hypotheses of {lemma}", parts)


def sampled(*points: Any) -> dict[Any, Any]:
    """For a bind: the dimension, and the points at which "for all vectors" is tested."""
    return {n: len(points[0]), a: points, b: points, theta: [R(1, 3)]}


def on_lists(length: int, functions: Mapping[Any, Any]) -> dict[Any, Any]:
    """For a bind: each function, made to take a vector of the language."""
    return {k: lambda v, f=f: f(listed(v, length)) for k, f in functions.items()}


radius, one, other = real("radius", "D"), real("one"), real("other")


@lemma
def mixture() -> Stating:
    yield assume(abs(one) <= radius, abs(other) <= radius, between(0, theta, 1))
    yield abs(one + theta * (other - one)) <= radius


@lemma
def clipping() -> Stating:
    """Seen from the nearest point of an interval, the interval lies away from the point."""
    point, nearest = real("point"), real("nearest")
    yield assume(nearest == clipped(point, radius), abs(other) <= radius)
    yield (point - nearest) * (other - nearest) <= 0


point, nearest, seen = vector("point"), vector("nearest"), vector("seen")


@lemma
def obtuse() -> Stating:
    """The same for the projection on any convex set."""
    yield assume("convex", is_convex_set())
    yield assume("members", member(nearest), member(seen))
    yield assume("nearest", forall(a, member(a), squared(nearest - point) <= squared(a - point)))
    yield inner(point - nearest, seen - nearest) <= 0
    p = yield proof
    angle, length = inner(point - nearest, seen - nearest), squared(seen - nearest)
    claim = theta * (2 * angle) <= theta**2 * length
    with p.show(forall(theta, theta > 0, theta <= 1, claim)) as along:
        trial = nearest + theta * (seen - nearest)
        inside = p.have(member(trial), p["convex"](a=nearest, b=seen), p["members"])
        further = squared(trial - point) - squared(nearest - point)
        expanded = p.termwise(further == theta**2 * length - 2 * theta * angle)
        p.qed(expanded, inside, p["nearest"](a=trial))
    p.use(first_order(slope=2 * angle, curvature=length), along)
