"""Facts about intervals, convex sets and projections, which several proofs share."""

from verify.logic import Derivation, Stating, assume, between, forall, lemma, proof, real, vector
from verify.papers.reps.convexity import (
    a,
    clipped,
    inner,
    is_convex_set,
    member,
    squared,
    theta,
)

radius, one, other = real("radius", "D"), real("one"), real("other")
linear, quadratic = real("linear"), real("quadratic")


@lemma
def mixture() -> Stating:
    yield assume(abs(one) <= radius, abs(other) <= radius, between(0, theta, 1))
    yield abs(one + theta * (other - one)) <= radius


@proof(mixture)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)


@lemma
def clipping() -> Stating:
    """Seen from the nearest point of an interval, the interval lies away from the point."""
    point, nearest = real("point"), real("nearest")
    yield assume(nearest == clipped(point, radius), abs(other) <= radius)
    yield (point - nearest) * (other - nearest) <= 0


@proof(clipping)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)


@lemma
def first_order() -> Stating:
    """What a limit θ → 0 would show."""
    yield assume(forall(theta, theta > 0, theta <= 1, theta * linear <= theta**2 * quadratic))
    yield linear <= 0


@proof(first_order)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses[0](theta=[1, linear / (2 * quadratic)]))


point, nearest, seen = vector("point"), vector("nearest"), vector("seen")


@lemma
def obtuse() -> Stating:
    """The same for the projection on any convex set."""
    yield assume("convex", is_convex_set())
    yield assume("members", member(nearest), member(seen))
    yield assume("nearest", forall(a, member(a), squared(nearest - point) <= squared(a - point)))
    yield inner(point - nearest, seen - nearest) <= 0


@proof(obtuse)
def _(p: Derivation) -> None:
    angle, length = inner(point - nearest, seen - nearest), squared(seen - nearest)
    claim = theta * (2 * angle) <= theta**2 * length
    with p.show(forall(theta, theta > 0, theta <= 1, claim)) as along:
        trial = nearest + theta * (seen - nearest)
        inside = p.have(member(trial), p["convex"](a=nearest, b=seen), p["members"])
        further = squared(trial - point) - squared(nearest - point)
        expanded = p.termwise(further == theta**2 * length - 2 * theta * angle)
        p.qed(expanded, inside, p["nearest"](a=trial))
    p.use(first_order(linear=2 * angle, quadratic=length), along)


@lemma
def highest() -> Stating:
    """The top of a parabola."""
    slope, move, curvature = real("slope"), real("move"), real("curvature")
    yield assume(curvature > 0)
    yield slope * move - curvature / 2 * move**2 <= slope**2 / (2 * curvature)


@proof(highest)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)
