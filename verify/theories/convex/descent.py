"""One step of gradient descent, from x to y."""

from verify.logic import *
from verify.logic.vectors import dot
from verify.theories.convex.functions import cocoercive
from verify.theories.convex.norms import entries_within_length
from verify.theories.convex.projections import projection_nears
from verify.theories.convex.properties import convex, convex_set, has_projection, minimises, smooth
from verify.theories.convex.signs import euclidean
from verify.theories.convex.symbols import function, region
from verify.theories.convex.vectors import point, squared

f, C, L, eta = function("f"), region("C"), real("L"), real("eta")
x, y, u, g, x_star = *map(point, "xyug"), point("x_star", r"x^\star")
grad = f.gradient


@euclidean.lemma
def step_descends() -> Stating:
    """The descent lemma: a short gradient step lowers a smooth function."""
    yield assume(smooth(f, L), y == x - eta * grad(x))
    yield f(y) <= f(x) - eta * (1 - L * eta / 2) * squared(grad(x))
    p = yield proof
    bound = dot(grad(x), y - x) + L / 2 * squared(y - x)
    p.qed(
        p.termwise(bound == -eta * (1 - L * eta / 2) * squared(grad(x))), p[smooth(f, L)](a=x, b=y)
    )


@euclidean.lemma
def minimiser_is_stationary() -> Stating:
    """The gradient of a smooth function vanishes at a minimiser."""
    yield assume(L > 0, smooth(f, L), minimises(f, x_star))
    yield grad(x_star) == 0
    p = yield proof
    lower = x_star - grad(x_star) / L
    descends = p.use(step_descends(x=x_star, y=lower, eta=1 / L))
    flat = p.have(squared(grad(x_star)) == 0, descends, p[minimises(f, x_star)](a=lower))
    p.qed(flat, entries_within_length(x=grad(x_star)))


@euclidean.lemma
def convex_step_descends() -> Stating:
    """With convexity a step of 1/L gains by both gradients, and the new one is the shorter."""
    yield assume(convex(f), L > 0, smooth(f, L), y == x - grad(x) / L)
    old, new = squared(grad(x)), squared(grad(y))
    yield "value", f(y) <= f(x) - (old + new) / (2 * L)
    yield "gradient", new <= old
    p = yield proof
    back = dot(grad(y), x - y) + squared(grad(x) - grad(y)) / (2 * L)
    value = p.have("value", p.use(cocoercive(x=y, y=x)), p.termwise(back == (old + new) / (2 * L)))
    forth = dot(grad(x), y - x) + squared(grad(y) - grad(x)) / (2 * L)
    p.have("gradient", value, p.use(cocoercive), p.termwise(forth >= -old / L))


@euclidean.lemma
def gap_at_most() -> Stating:
    """The gap of a convex, smooth function, by its gradient and the way to a minimiser."""
    yield assume(convex(f), L > 0, smooth(f, L), minimises(f, x_star))
    yield f(x) - f(x_star) <= dot(grad(x), x - x_star) - squared(grad(x)) / (2 * L)
    p = yield proof
    flat = p.termwise(
        squared(grad(x_star) - grad(x)) == squared(grad(x)), p.use(minimiser_is_stationary)
    )
    p.qed(
        flat,
        p.use(cocoercive(y=x_star)),
        p.termwise(dot(grad(x), x - x_star) == -dot(grad(x), x_star - x)),
    )


@euclidean.lemma
def step_nears_minimiser() -> Stating:
    """A step of 1/L pays for the gap at its start with the distance that it closes."""
    yield assume(convex(f), L > 0, smooth(f, L), minimises(f, x_star), y == x - grad(x) / L)
    closed = L / 2 * (squared(x - x_star) - squared(y - x_star))
    yield f(x) - f(x_star) <= closed
    p = yield proof
    p.qed(
        p.use(gap_at_most),
        p.termwise(closed == dot(grad(x), x - x_star) - squared(grad(x)) / (2 * L)),
    )


@euclidean.lemma
def projected_step() -> Stating:
    """The regret of a projected step along any g, against any point of the set."""
    yield assume(convex_set(C), has_projection(C), C(u), y == C.nearest(x - eta * g))
    yield 2 * eta * dot(g, x - u) <= squared(x - u) - squared(y - u) + eta**2 * squared(g)
    p = yield proof
    free = x - eta * g
    same = p.termwise(squared(y - u) == squared(C.nearest(free) - u))
    expanded = p.termwise(
        squared(free - u) == squared(x - u) - 2 * eta * dot(g, x - u) + eta**2 * squared(g)
    )
    p.qed(same, expanded, p.use(projection_nears(x=free, y=u)))
