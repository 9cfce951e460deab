"""The projection on a convex set, and its formulas for a box and a ball."""

from .norms import *


@euclidean.lemma
def projection_obtuse() -> Stating:
    """Seen from the projection of x, the set lies away from x."""
    yield assume(convex_set(C), has_projection(C), C(y))
    near = C.nearest(x)
    yield [C(near), dot(x - near, y - near) <= 0]
    p = yield proof
    angle, length = dot(x - near, y - near), squared(y - near)
    inside = p.have(C(near), p[has_projection(C)](a=x))
    with p.show(slight(2 * angle, length)) as along:
        trial = near + theta * (y - near)
        further = squared(trial - x) - squared(near - x)
        p.have(C(trial), p[convex_set(C)](a=near, b=y), inside)
        least = p.have(further >= 0, p[has_projection(C)](a=x, b=trial))
        p.qed(least, p.termwise(further == theta**2 * length - 2 * theta * angle))
    p.use(first_order(slope=2 * angle, curvature=length), along)


@euclidean.lemma
def projection_nears() -> Stating:
    """Projecting brings a point nearer to every point of the set."""
    yield assume(convex_set(C), has_projection(C), C(y))
    yield squared(C.nearest(x) - y) <= squared(x - y)
    p = yield proof
    near = C.nearest(x)
    sides = p.termwise(squared(near - y) <= squared(x - y) + 2 * dot(x - near, y - near))
    p.qed(sides, p.use(projection_obtuse))


@euclidean.lemma
def box_projection() -> Stating:
    """A box is convex, and clipping each entry projects on it."""
    yield assume(r >= 0)
    yield "convex", convex_set(box(r))
    yield "projection", has_projection(box(r))
    p = yield proof
    with p.show(
        forall([a, b], abs(b) <= r, squared(onto_box(a, r) - a) <= squared(b - a))
    ) as least:
        p.termwise(least.goal)
    p.have("projection", least)


@euclidean.lemma
def ball_projection() -> Stating:
    """A ball is convex, and shrinking a point projects on it."""
    yield assume(r > 0)
    yield "convex", convex_set(ball(r))
    yield "projection", has_projection(ball(r))
    p = yield proof
    with p.show("convex"):
        mixed = a + theta * (b - a)
        ends = p.have([squared(a) <= r**2, squared(b) <= r**2])
        chord = p.termwise(squared(mixed) <= (1 - theta) * squared(a) + theta * squared(b))
        p.have(squared(mixed) <= r**2, ends, chord)
    near, share = onto_ball(a, r), r / maximum(r, norm(a))
    with p.show(forall(a, norm(near) <= r)) as inside:
        p.have(squared(near) <= r**2, p.termwise(squared(near) == share**2 * squared(a)))
    with p.show(forall([a, b], norm(b) <= r, squared(near - a) <= squared(b - a))) as least:
        along = p.have(dot(a, b) <= r * norm(a), cauchy_schwarz["roots"](x=a, y=b))
        angle = (1 - share) * (dot(a, b) - share * squared(a))
        sides = p.termwise(squared(b - a) == squared(near - a) + squared(near - b) - 2 * angle)
        p.qed(p.have(angle <= 0, along), sides)
    p.have("projection", least, inside)
