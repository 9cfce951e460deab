"""Algorithm 4: accelerated gradient descent, and its rate."""

import math
from itertools import islice

from verify.arithmetic import Vector, squared_norm
from verify.logic.kernel.language import as_definition
from verify.logic.kernel.terms import substitute
from verify.logic.statements import name_of
from verify.papers.reps.theory.convexity import *
from verify.solvers.accelerated import Geometry, accelerated_descent

from .instances.huber import HINGE, Huber, hinge, huber_problems
from .instances.norms import Norm
from .theory import convexity

t, T, u = integer("t"), integer("T"), vector("u")
alpha, radius = real("alpha"), real("radius", "D")
x, y, z = (family(name, f"{name}_{{#1}}", 1, "vector") for name in "xyz")
size = family("size", r"\|#1\|^2", ["vector"])


@define(r"#1 \in \mathcal D", a)
def in_box(a: Any) -> Any:
    """No entry exceeds the radius."""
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
    p = yield proof
    numerator = 4 * alpha * squared(u - x(0))
    looser = p.have(numerator / (T * (T + 1)) <= numerator / T**2, p.termwise(numerator >= 0))
    p.qed(p.use(sharper_rate), looser)


def _sharper_rate(C: Real | int = 4) -> Stating:
    yield from running()
    yield h(y(T)) - h(u) <= C * alpha * squared(u - x(0)) / (T * (T + 1))
    p = yield proof
    with p.induction(forall(t, t >= 0, [in_box(y(t)), in_box(z(t))]), p["the start"]) as boxed:
        p.qed(p["the gradient step"], p["the mirror step"], p["u lies in the box"])

    def gap(t: Any) -> Any:
        return h(y(t)) - h(u)

    first = squared(u - x(0))
    start = p.termwise(distance(0) == first, p["the start"])
    potential = t * (t + 1) * gap(t) + 4 * alpha * distance(t)
    with p.induction(forall(t, t >= 0, potential <= 4 * alpha * first), start) as bounded:
        round_ = p.use(one_round, boxed(t=[t, t + 1]), p.hypotheses)
        fall = distance(t) - distance(t + 1)
        falls = p.use(potential_falls(old=gap(t), new=gap(t + 1), goal=fall), round_)
        p.qed(falls, bounded.hypothesis)
    p.qed(bounded(t=T), p.termwise(distance(T) >= 0))


sharper_rate = algorithm4.repaired(
    _sharper_rate,
    title="Remark: the rate holds with T(T + 1) for T²",
    edges=(HINGE, hinge("1/2000", 124)),
    foil=Foil("3.8 for 4", C=R("3.8")),
)


@define(r"\tau_{#1}", t, opaque=True)
def tau(t: Any) -> Any:
    """The weight of the mirror point in the coupling."""
    return 2 / (t + 2)


@define(r"(\tau_{#1}/\eta_{#1})", t, opaque=True)
def weight(t: Any) -> Any:
    """The weight of the distance in the potential."""
    return 4 * alpha / ((t + 1) * (t + 2))


def distance(t: Any) -> Any:
    return squared(u - z(t))


old, new, slope, goal, half_step, share, ratio = map(
    real, ("old", "new", "slope", "goal", "half_step", "share", "ratio")
)


@lemma
def three_points() -> Stating:
    """The mirror step, in one entry."""
    yield assume(new == clipped(old - half_step * slope, radius), abs(goal) <= radius)
    yield assume(share == 2 * ratio * half_step, ratio >= 0)
    squares = (goal - old) ** 2 - (goal - new) ** 2 - (new - old) ** 2
    yield share * slope * (new - goal) <= ratio * squares
    p = yield proof
    obtuse = p.use(clipping(point=old - half_step * slope, nearest=new, other=goal))
    p.qed(
        p.have(2 * half_step * slope * (new - goal) <= squares, obtuse),
        share == 2 * ratio * half_step,
        ratio >= 0,
    )


@lemma
def one_round() -> Stating:
    """A round shrinks the gap, up to the fall in the distance."""
    yield from running()
    yield assume(t >= 0, in_box(y(t)), in_box(z(t)), in_box(z(t + 1)))
    gained = weight(t) * (distance(t) - distance(t + 1))
    yield h(y(t + 1)) - h(u) <= (1 - tau(t)) * (h(y(t)) - h(u)) + gained
    p = yield proof
    at, share, ratio = x(t + 1), tau(t), weight(t)
    g, moved, trial = grad(at), z(t + 1) - z(t), y(t) + share * (z(t + 1) - y(t))
    sizes = p.have([between(0, share, 1), ratio >= 0], share, ratio)
    coupled = y(t)(s) + share * (z(t)(s) - y(t)(s))
    coupling = p.have(each_entry(at(s) == coupled), p["the coupling"], share)
    boxed = in_box(y(t)), in_box(z(t)), in_box(z(t + 1))
    inside = [
        p.have(in_box(point), mixture(one=y(t)(s), other=end(s), theta=share), sizes, boxed, by)
        for point, end, by in ((at, z(t), [coupling]), (trial, z(t + 1), []))
    ]

    stepped = p.have(in_box(y(t + 1)), p["the gradient step"])
    linear = p.termwise(inner(g, trial - at) == share * inner(g, moved), coupling)
    square = p.termwise(squared(trial - at) == share**2 * squared(moved), coupling)
    short = p.have(alpha / 2 * share**2 <= ratio, share, ratio), p.termwise(squared(moved) >= 0)
    shorter = p["the norm is at most ℓ2"](a=trial - at)
    bend = p.have(alpha / 2 * size(trial - at) <= ratio * squared(moved), shorter, square, short)
    descent = p.calc(
        h(y(t + 1)) - h(at),
        (prev <= parabola(at, y(t + 1)), p["h is α-smooth"](a=at, b=y(t + 1)), inside, stepped),
        (prev <= parabola(at, trial), p["the gradient step"](b=trial), inside),
        (prev <= share * inner(g, moved) + ratio * squared(moved), linear, bend),
        name="the gradient step",
    )

    half = (t + 1) / (4 * alpha)
    steps = p.have(share == 2 * ratio * half, share, ratio)
    squares = distance(t) - distance(t + 1) - squared(moved)
    reached = share * inner(g, z(t + 1) - u)
    with p.each_term(reached <= ratio * squares, name="the mirror step") as mirror:
        entry = three_points(old=z(t)(s), new=z(t + 1)(s), slope=g(s), goal=u(s), half_step=half)
        p.use(entry(share=share, ratio=ratio), p["the mirror step"], in_box(u), steps, sizes)
    tangents = (1 - share) * inner(g, y(t) - at) + share * inner(g, u - at)
    split = p.termwise(share * inner(g, moved) == reached + tangents, coupling)
    convex = [
        p.have(above_tangent(h, grad, at, end) >= 0, p["h is convex"](a=at, b=end), inside, known)
        for end, known in ((y(t), boxed[0]), (u, p["u lies in the box"]))
    ]
    mixed = p.have(h(at) + tangents <= (1 - share) * h(y(t)) + share * h(u), convex, sizes)
    p.qed(descent, mirror, split, mixed)


@lemma
def potential_falls() -> Stating:
    """``old`` and ``new`` are the gaps, and ``goal`` is the fall in the distance."""
    yield assume(t >= 0, alpha > 0, new <= (1 - tau(t)) * old + weight(t) * goal)
    yield (t + 1) * (t + 2) * new <= t * (t + 1) * old + 4 * alpha * goal
    p = yield proof
    kept = p.have((t + 1) * (t + 2) * (1 - tau(t)) == t * (t + 1), tau(t))
    paid = p.have((t + 1) * (t + 2) * weight(t) == 4 * alpha, weight(t))
    bound = (1 - tau(t)) * old + weight(t) * goal
    p.qed(p.have((t + 1) * (t + 2) * new <= (t + 1) * (t + 2) * bound), kept, paid)
