"""Lemma 11: where a smooth function is nearly least, it is nearly flat."""

from verify.arithmetic import Vector
from verify.papers.reps.theory.convexity import *
from verify.theories.convex import lp, sup_is_norm

from .instances.conjugate_pairs import SMOOTH
from .instances.norms import dual_pair
from .instances.smooth_functions import FUNCTIONS, Smooth, on_a_line, smooth_points
from .theory import convexity
from .theory.convexity import c, d

x, x_new = vector("x"), vector("x_new", "x'")
alpha, epsilon, least, D = real("alpha"), real("epsilon"), real("least"), real("D")

NORMS = assume({"‖·‖_* is a norm": scales(dual), "‖·‖ is its dual": is_dual(norm, of=dual)})
SMOOTHNESS = assume(
    {"α > 0": alpha > 0, "h is α-smooth": is_smooth(h, grad, alpha, lambda v: dual(v) ** 2)}
)
AS_IN_LEMMA_11 = as_in("Lemma 11 on the norms and on $h$", NORMS, SMOOTHNESS)


def _values(h: Smooth, x: Vector, x_star: Vector) -> dict[Any, Any]:
    functions = on_lists(len(x), {convexity.h: h.excess, grad: h.gradient})
    numbers = {alpha: h.alpha, epsilon: h.excess(x), D: 1}
    return sampled(x, x_star, h.minimiser) | functions | dual_pair(dual, norm, h.p, x) | numbers


def _with_step(h: Smooth, x: Vector, x_star: Vector) -> dict[Any, Any]:
    values, g = _values(h, x, x_star), h.gradient(x)
    # In ℓ2 the step is rational, and is kept so.
    move = g if h.p == "2" else [values[norm](g) * e for e in values[unit](g)]
    return values | {x_new: [p - m / h.alpha for p, m in zip(x, move)]}


smooth_function = Setting("a smooth function", _values, given=smooth_points()).narrowed(
    edges=(on_a_line("1"),), method=FUNCTIONS, cost=2
)


@smooth_function.theorem(
    "reps.lemma11",
    title="A nearly optimal point has a small gradient",
    foil=Foil("1.999 for 2", C=R("1.999")),
    reading=f"""x is ε-optimal over all of ℝⁿ, and the tests take the least ε that will do. The main
    text calls this Lemma 6. {SMOOTH}""",
)
def lemma11(C: Real | int = 2) -> Stating:
    yield from (NORMS, SMOOTHNESS)
    yield assume({"x is ε-optimal": forall(a, h(x) <= h(a) + epsilon)})
    yield norm(grad(x)) <= sqrt(C * alpha * epsilon)
    p = yield proof
    step = p.use(eq23(x_new=steepest), p.use(best_step))
    small = p.have(decrease <= epsilon, step, p["x is ε-optimal"](a=steepest))
    square = p.have(norm(g) ** 2 <= 2 * alpha * epsilon, small)
    p.defined(square)


UNCHECKED = (defines("22", "the gradient step x′"),)


def parabola(point: Any) -> Any:
    """What (22) minimises."""
    return inner(grad(x), point - x) + alpha / 2 * dual(point - x) ** 2


@smooth_function.theorem(
    "reps.eq23",
    step_of="reps.lemma11",
    title="A gradient step makes progress",
    reading="""The domain of (22) is read as that of h, all of ℝⁿ, as in the lemma itself. The
    equality needs a domain that leaves the step free.""",
    foil=Foil("1.001 times the decrease", factor=R("1.001")),
    bind=_with_step,
)
def eq23(factor: Real | int = 1) -> Stating:
    yield AS_IN_LEMMA_11
    yield assume("(22)", forall(a, parabola(x_new) <= parabola(a)))
    yield "smoothness", h(x_new) - h(x) <= factor * parabola(x_new)
    yield "the decrease", parabola(x_new) == -(norm(grad(x)) ** 2) / (2 * alpha)
    p = yield proof
    best = p.use(best_step)
    p.have("smoothness", p["h is α-smooth"](a=x, b=x_new))
    p.have("the decrease", best(a=x_new), p["(22)"](a=steepest))


def _flat(size: Any, slope: Any) -> Stating:
    yield assume(n >= 1, alpha > 0)
    yield assume("smooth", is_smooth(h, grad, alpha, size))
    yield assume("least", forall(a, least <= h(a)))
    yield slope <= 2 * alpha * (h(x) - least)


@lemma
def flat_in_l1() -> Stating:
    """The case of a function that is smooth in ℓ∞."""
    yield from _flat(lambda v: sup(v) ** 2, l1(grad(x)) ** 2)
    p = yield proof
    case = lemma11(norm=l1, dual=sup, unit=lp("inf").steepest, epsilon=h(x) - least)
    small = p.use(case, sup_is_norm(a=c, b=d), p["smooth"], p["least"])
    p.qed(small, p.termwise(l1(g) >= 0), p["least"](a=x))


@lemma
def flat_in_l2() -> Stating:
    """The case of a function that is smooth in ℓ2."""
    yield from _flat(squared, squared(grad(x)))
    p = yield proof
    moved = x - (1 / alpha) * g
    change = inner(g, moved - x) + alpha / 2 * squared(moved - x)
    gain = p.termwise(change == -squared(g) / (2 * alpha))
    p.qed(gain, p["smooth"](a=x, b=moved), p["least"](a=moved))


g = grad(x)
length = norm(g) / alpha
steepest = x - length * unit(g)
decrease = norm(g) ** 2 / (2 * alpha)


@lemma
def best_step() -> Stating:
    """The steepest step minimises (22)."""
    yield from (NORMS, SMOOTHNESS)
    yield "attained", parabola(steepest) <= -decrease
    yield "least", forall(a, parabola(a) >= -decrease)
    p = yield proof
    duality, scaling, step = p["‖·‖ is its dual"], p["‖·‖_* is a norm"], steepest - x
    along = p.termwise(inner(g, step) == -length * inner(g, unit(g)))
    gain = p.have(inner(g, step) == -2 * decrease, along, duality(c=g, d=step))
    multiple = p.have(each_entry(step(s) == -length * unit(g)(s)))
    scaled = scaling(c=unit(g), d=step, theta=-length)
    short = p.have(between(0, dual(step), length), multiple, scaled, duality(c=g, d=step))
    p.have("attained", gain, p.have(alpha / 2 * dual(step) ** 2 <= decrease, short))
    with p.show("least"):
        p.qed(
            duality(c=g, d=a - x), top_of_parabola(slope=norm(g), move=dual(a - x), curvature=alpha)
        )
