"""The projection on a convex set, and its formulas for a box and a ball."""

from verify.logic import *
from verify.logic.vectors import dot, norm
from verify.theories.convex.norms import cauchy_schwarz
from verify.theories.convex.parabolas import first_order
from verify.theories.convex.properties import convex_set, has_projection
from verify.theories.convex.signs import euclidean
from verify.theories.convex.symbols import ball, box, region
from verify.theories.convex.vectors import onto_ball, onto_box, point, squared

x, y, z, a, b = map(point, "xyzab")
r, theta, C = real("r"), real("theta"), region("C")


@euclidean.lemma
def projection_obtuse() -> Stating:
    """Seen from the projection of x, the set lies away from x."""
    yield assume(convex_set(C), has_projection(C), C(y))
    near = C.nearest(x)
    yield [C(near), dot(x - near, y - near) <= 0]
    p = yield proof
    angle, length = dot(x - near, y - near), squared(y - near)
    inside = p.have(C(near), p[has_projection(C)](a=x))
    with p.show(
        forall(theta, theta > 0, theta <= 1, theta * (2 * angle) <= theta**2 * length)
    ) as along:
        trial = near + theta * (y - near)
        p.have(C(trial), p[convex_set(C)](a=near, b=y), inside)
        further = p.have(
            squared(near - x) <= squared(trial - x), p[has_projection(C)](a=x, b=trial)
        )
        p.qed(
            further,
            p.termwise(
                squared(trial - x) - squared(near - x) == theta**2 * length - 2 * theta * angle
            ),
        )
    p.use(first_order(slope=2 * angle, curvature=length), along)


@euclidean.lemma
def obtuse_pythagoras() -> Stating:
    """The side opposite an obtuse angle is at least as long as Pythagoras says."""
    yield assume(dot(x - z, y - z) <= 0)
    yield squared(z - y) + squared(z - x) <= squared(x - y)
    p = yield proof
    p.termwise(squared(x - y) == squared(z - y) + squared(z - x) - 2 * dot(x - z, y - z))


@euclidean.lemma
def projection_nears() -> Stating:
    """Projecting brings a point nearer to every point of the set."""
    yield assume(convex_set(C), has_projection(C), C(y))
    yield squared(C.nearest(x) - y) <= squared(x - y)
    p = yield proof
    p.use(obtuse_pythagoras(z=C.nearest(x)), p.use(projection_obtuse))


@euclidean.lemma
def projection_nonexpansive() -> Stating:
    """Projecting two points brings them no further apart."""
    yield assume(convex_set(C), has_projection(C))
    u, v = C.nearest(x), C.nearest(y)
    yield squared(u - v) <= squared(x - y)
    p = yield proof
    angles = [
        p.use(projection_obtuse(x=w, y=other), has_projection(C)) for w, other in ((x, v), (y, u))
    ]
    p.qed(
        angles,
        p.termwise(
            squared(u - v) - squared(x - y) <= 2 * dot(x - u, v - u) + 2 * dot(y - v, u - v)
        ),
    )


@euclidean.lemma
def box_obtuse() -> Stating:
    """Clipping each entry lands in the box, and from there the box lies away from x."""
    yield assume(abs(y) <= r)
    yield dot(x - onto_box(x, r), y - onto_box(x, r)) <= 0
    p = yield proof
    p.termwise("", abs(y) <= r)


@euclidean.lemma
def box_projection() -> Stating:
    """A box is convex, and clipping each entry projects on it."""
    yield assume(r >= 0)
    yield "convex", convex_set(box(r))
    yield "projection", has_projection(box(r))
    p = yield proof
    p.have("convex")
    with p.show(
        forall([a, b], abs(b) <= r, squared(onto_box(a, r) - a) <= squared(b - a))
    ) as least:
        p.termwise(least.goal)
    p.have("projection", least)


@euclidean.lemma
def ball_obtuse() -> Stating:
    """Shrinking x lands in the ball, and from there the ball lies away from x."""
    yield assume(r > 0)
    near, share = onto_ball(x, r), r / maximum(r, norm(x))
    yield "inside", norm(near) <= r
    yield "obtuse", implies(norm(y) <= r, dot(x - near, y - near) <= 0)
    p = yield proof
    p.have(squared(near) <= r**2, p.termwise(squared(near) == share**2 * squared(x)))
    p.have("inside")
    with p.show("obtuse"):
        along = p.have(dot(x, y) <= r * norm(x), cauchy_schwarz["roots"])
        angle = (1 - share) * (dot(x, y) - share * squared(x))
        p.qed(p.have(angle <= 0, along), p.termwise(dot(x - near, y - near) == angle))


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
    near = onto_ball(a, r)
    with p.show(forall([a, b], norm(b) <= r, squared(near - a) <= squared(b - a))) as least:
        sides = p.use(obtuse_pythagoras(x=a, y=b, z=near), ball_obtuse(x=a, y=b))
        p.qed(sides, p.termwise(squared(a - b) == squared(b - a)))
    p.have("projection", least, ball_obtuse["inside"](x=a))
