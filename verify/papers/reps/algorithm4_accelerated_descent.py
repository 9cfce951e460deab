"""Algorithm 4: accelerated gradient descent, and its rate."""

import math
from itertools import islice
from typing import Any

from verify import squared_norm
from verify.solvers.accelerated import Geometry, accelerated_descent
from verify.theories.convex import *
from verify.theories.convex.instances import listed

from . import causes
from .instances.huber import HINGE, hinge, huber_problems

t, T, alpha, radius = integer("t"), integer("T"), real("alpha"), real("radius", "D")
h, (a, b, u), (x, y, z) = function("h"), map(point, "abu"), map(point_sequence, "xyz")
size, inside = family("size", r"\|#1\|^2", ["vector"]), box(radius)


def equations(
    h: Any, size: Any, alpha: Any, radius: Any, x: Any, y: Any, z: Any, stale: bool = False
) -> dict[str, Proposition]:
    """The run on a box. If ``stale``, both steps work from x_t, as our copy of the listing has."""
    at, b = x(t) if stale else x(t + 1), points_of(h.space)("b")
    new, any_other = (dot(h.gradient(at), v - at) + alpha / 2 * size(v - at) for v in (y(t + 1), b))
    best = forall(b, abs(b) <= radius, new <= any_other)
    mirrored = onto_box(z(t) - (t + 1) / (4 * alpha) * h.gradient(at), radius)
    return {
        "the start": all_of(abs(x(0)) <= radius, y(0) == x(0), z(0) == x(0)),
        "the coupling": forall(t, t >= 0, x(t + 1) == y(t) + 2 / (t + 2) * (z(t) - y(t))),
        "the gradient step": forall(t, t >= 0, [abs(y(t + 1)) <= radius, best]),
        "the mirror step": forall(t, t >= 0, z(t + 1) == mirrored),
    }


def running(stale: bool = False) -> Stating:
    bend = above_tangent(h, a, b) <= alpha / 2 * size(b - a)
    yield assume(
        {
            "α > 0": alpha > 0,
            "the norm is at most ℓ2": forall(a, size(a) <= squared(a)),
            "h is convex": convex(h, on=inside),
            "h is α-smooth": forall([a, b], inside(a), inside(b), bend),
            **equations(h, size, alpha, radius, x, y, z, stale),
            "u lies in the box": inside(u),
            "T ≥ 1": T >= 1,
        }
    )


def _run(h: Any, p: Any, alpha: Real, x_0: Any, u: Any, T: int, stale: bool = False) -> Any:
    geometry = Geometry(alpha, 2 if p == 2 else math.inf, R(1))
    run = list(islice(accelerated_descent(h.gradient, x_0, geometry, printed=stale), T + 1))
    return {
        **dict.fromkeys((a, b), (u, run[-1].x, run[-1].y)),
        **{x: [i.x for i in run], y: [i.y for i in run], z: [i.z for i in run]},
        **{n: len(u), radius: 1, t: sorted({0, T - 1})},
        size: lambda v: squared_norm(listed(v, len(u)), p),
    }


@euclidean.theorem(
    "reps.algorithm4",
    title="Reconstructed rate: accelerated gradient descent converges as 1/T²",
    given=huber_problems(),
    bind=_run,
    reading="""The appendix announces a guarantee and then gives none, so the rate is reconstructed
    from the proof of Lemma 24. The listing uses η₀ but does not set it; we take 1/(2α). Where
    our copy has x_t in the two steps, we read x_{t+1}.""",
    method="Exact iterates, on sums of Huber functions of up to three variables.",
    edges=(HINGE,),
    foil=Foil("both steps with the gradient at x_t", stale=True),
    lapses=Lapse(
        r"""In our copy the listing computes $x_{t+1}$ and then takes both steps with the gradient
        at $x_t$. On a Huber function that method misses the rate that we reconstruct, although a
        larger constant might serve.""",
        r"Take the gradient at $x_{t+1}$. That is linear coupling, which has the rate.",
        cause=causes.STALE_GRADIENT,
    ),
    cost=2,
)
def algorithm4(stale: bool = False) -> Stating:
    r"""(The rate is reconstructed.) The distance is that of $w = \|\cdot\|_2^2$, and $\|\cdot\|$
    may be $\ell_2$ or $\ell_\infty$."""
    yield from running(stale)
    yield h(y(T)) - h(u) <= (top := 4 * alpha * squared(u - x(0))) / T**2
    p = yield proof
    p.calc(h(y(T)) - h(u), (prev <= top / (T * (T + 1)), p.use(sharper_rate)), prev <= top / T**2)


def _potential(t: Any) -> Formula:
    return t * (t + 1) * (h(y(t)) - h(u)) + 4 * alpha * squared(u - z(t))


@algorithm4.repairing(
    title="Remark: the rate holds with T(T + 1) for T²",
    edges=(HINGE, hinge("1/2000", 124)),
    foil=Foil("3.8 for 4", C=R("3.8")),
)
def sharper_rate(C: Real | int = 4) -> Stating:
    yield from running()
    yield h(y(T)) - h(u) <= C * alpha * squared(u - x(0)) / (T * (T + 1))
    p = yield proof
    with p.induction(forall(t, t >= 0, [inside(y(t)), inside(z(t))]), p["the start"]) as boxed:
        p.qed(p["the gradient step"], p["the mirror step"], p["u lies in the box"])
    start = p.termwise(squared(u - z(0)) == (far := squared(u - x(0))), p["the start"])
    with p.induction(forall(t, t >= 0, _potential(t) <= 4 * alpha * far), start) as low:
        p.use(potential_falls, boxed(t=[t, t + 1]), p.hypotheses)
    p.qed(low(t=T))


@euclidean.lemma
def potential_falls() -> Stating:
    """What a round fails to take off the gap, it takes off the distance."""
    yield from running()
    yield assume(t >= 0, inside(y(t)), inside(z(t)), inside(z(t + 1)))
    yield _potential(t + 1) <= _potential(t)
    p = yield proof
    at, both, tau = x(t + 1), (t + 1) * (t + 2), 2 / (t + 2)
    g, moved, coupling = h.gradient(at), z(t + 1) - z(t), p["the coupling"]
    trial = y(t) + tau * (z(t + 1) - y(t))
    ends = [inside(v) for v in (y(t), z(t), z(t + 1))]
    share = p.have(between(0, tau, 1))
    boxed = [p.have(inside(v), share, ends, coupling) for v in (at, trial)]
    stepped = p.have(inside(y(t + 1)), p["the gradient step"](b=[]))
    bound = dot(g, trial - at) + alpha / 2 * squared(trial - at)
    tried = p["the gradient step"](b=trial), p["the norm is at most ℓ2"](a=trial - at)
    smooth = p["h is α-smooth"](a=at, b=y(t + 1))
    descent = p.have(h(y(t + 1)) - h(at) <= bound, smooth, tried, boxed, stepped)
    linear, rest = 2 * (t + 1) * dot(g, moved), 4 * alpha * squared(moved)
    p.termwise(both * bound == linear + 2 * alpha * (t + 1) / (t + 2) * squared(moved), coupling)
    short = p.have(both * bound <= linear + rest, p.have((t + 1) / (t + 2) <= 1))

    free = z(t) - (t + 1) / (4 * alpha) * g
    obtuse = p.termwise(dot(free - z(t + 1), u - z(t + 1)) <= 0, p["the mirror step"], inside(u))
    fall = 4 * alpha * (squared(u - z(t)) - squared(u - z(t + 1)))
    tangents = t * (t + 1) * dot(g, y(t) - at) + 2 * (t + 1) * dot(g, u - at)
    angle = 8 * alpha * dot(free - z(t + 1), u - z(t + 1))
    split = p.termwise(linear + rest == fall + tangents + angle, coupling)
    below = p["h is convex"](a=at, b=[y(t), u]), boxed, ends, inside(u)
    p.calc(
        both * (h(y(t + 1)) - h(at)),
        (prev <= both * bound, descent),
        (prev <= fall + tangents, short, split, obtuse),
        (prev <= fall + t * (t + 1) * (h(y(t)) - h(at)) + 2 * (t + 1) * (h(u) - h(at)), below),
    )
