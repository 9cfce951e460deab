"""Gradient descent: its iterates, and what one step from x to y gains."""

from .functions import *
from .projections import *


@functools.cache
def _iterate(f: Any, on: Any) -> Any:
    x, start = map(points_of(f.space), ("x", "x_0"))

    @define("x_{#3}", eta, start, t, opaque=True)
    def iterate(eta: Formula, start: Vector, t: Formula) -> Vector:
        """The point after t gradient steps of size η."""
        moved = x - eta * f.gradient(x)
        return recursion(k, x, on.nearest(moved) if on else moved, start, t)

    return iterate


def gradient_descent(f: Any, eta: Term, start: Vector, on: Any = None) -> Callable[[Term], Vector]:
    """t ↦ xₜ, where xₜ₊₁ is xₜ − η∇f(xₜ), projected ``on`` a set if one is given."""
    return lambda t: _iterate(f, on)(eta, start, t)


@euclidean.lemma
def step_descends() -> Stating:
    """The descent lemma: a short gradient step lowers a smooth function."""
    yield assume(smooth(f, L), y == x - eta * grad(x))
    yield f(y) <= f(x) - eta * (1 - L * eta / 2) * squared(grad(x))
    p = yield proof
    bound = dot(grad(x), y - x) + L / 2 * squared(y - x)
    gain = p.termwise(bound == -eta * (1 - L * eta / 2) * squared(grad(x)))
    p.qed(gain, p[smooth(f, L)](a=x, b=y))


@euclidean.lemma
def minimiser_is_stationary() -> Stating:
    """The gradient of a smooth function vanishes at a minimiser."""
    yield assume(L > 0, smooth(f, L), minimises(f, x_star))
    yield grad(x_star) == 0
    p = yield proof
    g = grad(x_star)
    lower = x_star - g / L
    descends = p.use(step_descends(x=x_star, y=lower, eta=1 / L))
    flat = p.have(squared(grad(x_star)) == 0, descends, p[minimises(f, x_star)](a=lower))
    with p.show(""):
        p.qed(flat, p.use(at_least_a_term(f=g * g, k=COORDINATES.index, **ENDS)))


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
    still = p.use(minimiser_is_stationary)
    flat = p.termwise(squared(grad(x_star) - grad(x)) == squared(grad(x)), still)
    turned = p.termwise(dot(grad(x), x - x_star) == -dot(grad(x), x_star - x))
    p.qed(flat, turned, p.use(cocoercive(y=x_star)))


@euclidean.lemma
def step_nears_minimiser() -> Stating:
    """A step of 1/L pays for the gap at its start with the distance that it closes."""
    yield assume(convex(f), L > 0, smooth(f, L), minimises(f, x_star), y == x - grad(x) / L)
    closed = L / 2 * (squared(x - x_star) - squared(y - x_star))
    yield f(x) - f(x_star) <= closed
    p = yield proof
    p.termwise(closed == dot(grad(x), x - x_star) - squared(grad(x)) / (2 * L))
    p.use(gap_at_most)


@euclidean.lemma
def projected_step() -> Stating:
    """The regret of a projected step along any g, against any point of the set."""
    yield assume(convex_set(C), has_projection(C), C(u), y == C.nearest(x - eta * g))
    yield 2 * eta * dot(g, x - u) <= squared(x - u) - squared(y - u) + eta**2 * squared(g)
    p = yield proof
    free = x - eta * g
    same = p.termwise(squared(y - u) == squared(C.nearest(free) - u))
    moved = squared(x - u) - 2 * eta * dot(g, x - u) + eta**2 * squared(g)
    p.qed(same, p.termwise(squared(free - u) == moved), p.use(projection_nears(x=free, y=u)))
