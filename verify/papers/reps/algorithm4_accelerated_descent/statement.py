"""The equations of Algorithm 4, and its rate."""

import math
from itertools import islice
from typing import Any

from verify.arithmetic import R, Real, squared_norm
from verify.arithmetic.formula import Proposition
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, define, family, forall, integer, real, vector
from verify.logic.kernel.language import as_definition
from verify.logic.kernel.terms import substitute
from verify.logic.statements import name_of
from verify.papers.reps import causes, convexity
from verify.papers.reps.convexity import (
    a,
    b,
    clipped,
    each_entry,
    grad,
    h,
    inner,
    is_convex,
    is_smooth,
    n,
    on_lists,
    s,
    sampled,
    squared,
)
from verify.papers.reps.instances.huber import HINGE, Huber, hinge, huber_problems
from verify.papers.reps.norms import Norm
from verify.solvers.accelerated import Geometry, accelerated_descent
from verify.solvers.reps import Vector

t, T, u = integer("t"), integer("T"), vector("u")
alpha, radius = real("alpha"), real("radius", "D")
x, y, z = (family(name, f"{name}_{{#1}}", 1, "vector") for name in "xyz")
size = family("size", r"\|#1\|^2", ["vector"])


@define(r"#1 \in \mathcal D", a)
def in_box(a: Any) -> Any:
    return each_entry(abs(a(s)) <= radius)


def parabola(at: Any, point: Any) -> Any:
    """What the gradient step minimises."""
    return inner(grad(at), point - at) + alpha / 2 * size(point - at)


def equations(stale: bool = False) -> dict[str, Proposition]:
    """The run. If ``stale``, both steps work from x_t, as our copy of the listing has it."""
    at = x(t) if stale else x(t + 1)
    coupled = x(t + 1)(s) == y(t)(s) + 2 / (t + 2) * (z(t)(s) - y(t)(s))
    best = forall(b, in_box(b), parabola(at, y(t + 1)) <= parabola(at, b))
    mirrored = z(t + 1)(s) == clipped(z(t)(s) - (t + 1) / (4 * alpha) * grad(at)(s), radius)
    return {
        "the start": in_box(x(0)) & each_entry([y(0)(s) == x(0)(s), z(0)(s) == x(0)(s)]),
        "the coupling": forall(t, t >= 0, each_entry(coupled)),
        "the gradient step": forall(t, t >= 0, [in_box(y(t + 1)), best]),
        "the mirror step": forall(t, t >= 0, each_entry(mirrored)),
    }


def equations_of(**values: Any) -> dict[str, Proposition]:
    """The equations, at values of n, alpha, radius, x, y, z, grad and size."""
    numbers = {k: values[name_of(k)] for k in (n, alpha, radius)}
    functions = {k: as_definition(k, values[k.name]) for k in (x, y, z, grad, size)}
    return {name: substitute(each, numbers | functions) for name, each in equations().items()}


def running(stale: bool = False) -> Stating:
    yield assume(
        {
            "α > 0": alpha > 0,
            "the norm is at most ℓ2": forall(a, size(a) <= squared(a)),
            "h is convex": is_convex(h, grad, in_box),
            "h is α-smooth": is_smooth(h, grad, alpha, size, in_box),
            **equations(stale),
            "u lies in the box": in_box(u),
            "T ≥ 1": T >= 1,
        }
    )


def _huber_run(
    h: Huber, p: Norm, alpha: Real, x_0: Vector, u: Vector, T: int, stale: bool = False
) -> dict[Any, Any]:
    geometry = Geometry(alpha, 2 if p == "2" else math.inf, R(1))
    run = list(islice(accelerated_descent(h.gradient, x_0, geometry, printed=stale), T + 1))
    return {
        **sampled(u, run[-1].x, run[-1].y),
        **on_lists(len(u), {convexity.h: h, grad: h.gradient, size: lambda v: squared_norm(v, p)}),
        **{x: [i.x for i in run], y: [i.y for i in run], z: [i.z for i in run]},
        **{radius: 1, t: sorted({0, T - 1})},
    }


@theorem(
    "reps.algorithm4",
    title="Reconstructed rate: accelerated gradient descent converges as 1/T²",
    lead=r"""(The rate is reconstructed.) The distance is that of $w = \|\cdot\|_2^2$, and
    $\|\cdot\|$ may be $\ell_2$ or $\ell_\infty$.""",
    given=huber_problems(),
    bind=_huber_run,
    reading="""The appendix announces a guarantee and then gives none, so the rate is reconstructed
    from the proof of Lemma 24. The listing uses η₀ but does not set it; we take 1/(2α). Where
    our copy has x_t in the two steps, we read x_{t+1}.""",
    method="Exact iterates, on sums of Huber functions of up to three variables.",
    edges=(HINGE,),
    foil=Foil("both steps with the gradient at x_t", stale=True),
    lapses=(
        Lapse(
            r"""In our copy the listing computes $x_{t+1}$ and then takes both steps with the
            gradient at $x_t$. On a Huber function that method misses the rate that we reconstruct,
            although a larger constant might serve.""",
            r"Take the gradient at $x_{t+1}$. That is linear coupling, which has the rate.",
            cause=causes.STALE_GRADIENT,
        ),
    ),
    cost=2,
)
def algorithm4(stale: bool = False) -> Stating:
    yield from running(stale)
    yield h(y(T)) - h(u) <= 4 * alpha * squared(u - x(0)) / T**2


def _sharper_rate(C: Real | int = 4) -> Stating:
    yield from running()
    yield h(y(T)) - h(u) <= C * alpha * squared(u - x(0)) / (T * (T + 1))


sharper_rate = algorithm4.repaired(
    _sharper_rate,
    title="Remark: the rate holds with T(T + 1) for T²",
    edges=(HINGE, hinge("1/2000", 124)),
    foil=Foil("3.8 for 4", C=R("3.8")),
)
