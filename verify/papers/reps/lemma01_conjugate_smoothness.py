"""Lemma 1: the conjugate of a strongly convex function is smooth."""

from fractions import Fraction
from typing import Any

from verify import rationals
from verify.logic.library.completeness import crossing, intermediate_value
from verify.theories.convex import *

from . import causes
from .instances import conjugate_pairs as pairs
from .instances.binds import Only
from .theory import SMOOTH, with_more

F, D, N, beta = function("F"), region("D", r"\mathcal D"), any_norm("N"), real("beta")
a, b, u, v, w = map(point, "abuvw")
maximiser = family("maximiser", r"\nabla F^*(#1)", ["vector"], "vector", space=COORDINATES)
x, y, slope = maximiser(u), maximiser(w), F.gradient


@define("F^*(#1)", u)
def conjugate(u: Vector) -> Formula:
    """The conjugate of F."""
    return payoff(F, u, maximiser(u))


BEST = "∇F* is the maximiser"
STRONGLY_CONVEX = {
    "‖·‖ is a norm": is_norm(N),
    "𝒟 is convex": convex_set(D),
    "β > 0": beta > 0,
    "F is β-strongly convex": strongly_convex(F, beta, N, D),
    BEST: forall(v, [D(maximiser(v)), forall(a, D(a), payoff(F, v, a) <= conjugate(v))]),
}


def conjugated(F: Any, D: Any, N: Any, u: Any, w: Any) -> dict[Any, Any]:
    """What is said of all points is tested at the two arguments, and at their maximisers."""
    ends = [pairs.best_point(F, D, price) for price in (u, w)]
    functions = {maximiser: lambda price: pairs.best_point(F, D, price)}
    return functions | {n: N.n, beta: F.convexity(N.p), a: ends, b: ends, v: [u, w]}


drawn = euclidean.narrowed(given=pairs.conjugate_points(), edges=pairs.TIGHT_POINTS)
two_prices = drawn.narrowed(bind=conjugated, method=pairs.FAMILIES, cost=2)
curved = two_prices.narrowed(assume("the hypotheses of Lemma 1", STRONGLY_CONVEX))


@two_prices.theorem(
    "reps.lemma1",
    title="The conjugate of a strongly convex function is smooth",
    foil=Foil("0.999/β for 1/β", factor=R("0.999")),
    reading=f"""∇F*(u) names the point that attains the maximum in F*(u). The two bounds together
    show that it is the gradient. {SMOOTH}""",
    lapses=Lapse(
        "With its signs and its square restored, the mean-value argument bounds the remainder by"
        " ‖u − w‖²/β, which is twice what 1/β-smoothness asks.",
        "Integrate the gradient along the segment from w to u; that gives the factor 1/2.",
        cause=causes.MEAN_VALUE,
    ),
)
def lemma1(factor: Real | int = 1) -> Stating:
    yield assume(STRONGLY_CONVEX)
    remainder = conjugate(u) - conjugate(w) - dot(y, u - w)
    yield "smooth", remainder <= factor * N.dual(u - w) ** 2 / (2 * beta)
    yield "convex", remainder >= 0
    p = yield proof
    p.use(conjugate_smooth(f=F, C=D, m=beta, x=x, y=y), p[BEST](v=[u, w]))


@curved.lemma
def gradient_of_conjugate() -> Stating:
    """The gradient of F* is monotone, and 1/β-Lipschitz."""
    yield "tangents", between(dot(y, u - w), conjugate(u) - conjugate(w), dot(x, u - w))
    yield "Lipschitz", N(x - y) <= N.dual(u - w) / beta
    p = yield proof
    split = [p.termwise(dot(end, u - w) == dot(u, end) - dot(w, end)) for end in (x, y)]
    p.have("tangents", split, p[BEST](v=[u, w], a=[x, y]))
    p.use(maximiser_lipschitz(f=F, C=D, m=beta, x=x, y=y), p[BEST](v=[u, w]))


t, tau, epsilon = real("t"), real("tau"), real("epsilon")
z, turn = w + t * (u - w), dot(slope(a + tau * (b - a)) - slope(a), b - a)
_SLOWLY = forall(epsilon, epsilon > 0, exists(tau, tau > 0, tau <= 1, turn <= epsilon))
CONTINUOUS = assume({"∇F is continuous along segments": forall([a, b], D(a), D(b), _SLOWLY)})
TIGHTER = Foil("0.999 times the last bound", factor=R("0.999"))


def _with_a_short_step(F: Any, D: Any, N: Any, u: Any, w: Any) -> dict[Any, Any]:
    """Over this share of a segment the slope hardly turns. Entropy bends most at a small entry."""
    model = conjugated(F, D, N, u, w)
    least = minimum(map(minimum, model[a])) if isinstance(F, pairs.Entropy) else 1
    return model | {epsilon: [R(1, 1000)], tau: [Real(least).upper / 10**12]}


steps = curved.narrowed(step_of="reps.lemma1")
differentiable = steps.narrowed(
    CONTINUOUS,
    bind=_with_a_short_step,
    reading="""The step takes F to be differentiable. The gradient of a differentiable convex
    function is continuous along segments, and that is what is used.""",
)


@differentiable.theorem(
    "reps.eq8",
    title="The two optimality conditions, added",
    main="(8)",
    foil=Foil("0.999 times the right side, which is negative", factor=R("0.999")),
)
def eq8(factor: Real | int = 1) -> Stating:
    yield "optimality", forall(a, D(a), dot(slope(x) - u, a - x) >= 0)
    yield "(8)", dot(slope(x) - slope(y), y - x) >= factor * dot(y - x, u - w)
    p = yield proof
    loss = dot(slope(top := maximiser(v)) - v, b - top)
    with p.show(forall([v, b], D(b), ~(loss < 0))) as optimality:
        p.know(p.have(D(top), p[BEST](a=[])))
        near = p["∇F is continuous along segments"](a=top, epsilon=-loss / 2)
        slight = dot(slope(top + tau * (b - top)) - slope(top), b - top) <= -loss / 2
        share, short = p.choose(tau, [tau > 0, tau <= 1, slight], near)
        mid = top + share * (b - top)
        inside = p.have(D(mid), p["𝒟 is convex"](a=top, theta=share), short)
        lost = dot(v, top) - dot(v, mid) - dot(slope(mid), top - mid)
        p.have(lost >= 0, p["F is β-strongly convex"](a=mid, b=top), inside, p[BEST](a=mid))
        p.qed(p.termwise(lost == share * (loss + dot(slope(mid) - slope(top), b - top))), short)
    p.have("optimality", optimality(v=u, b=a))
    both = optimality(v=u, b=y), optimality(v=w, b=x), p[BEST](v=[u, w], a=[])
    added = dot(slope(x) - u, y - x) + dot(slope(y) - w, x - y)
    p.have("(8)", both, p.termwise(dot(slope(x) - slope(y), y - x) - dot(y - x, u - w) == added))


@differentiable.theorem(
    "reps.lemma1.step1",
    title="The gradient of the conjugate is Lipschitz",
    main="Lipschitz",
    foil=TIGHTER,
)
def step1(factor: Real | int = 1) -> Stating:
    moved, pushed, curve = N(x - y), N.dual(u - w), dot(slope(x) - slope(y), x - y)
    yield "the chain", chain(beta * moved**2, curve, dot(u - w, x - y), pushed * moved)
    yield "Lipschitz", moved <= factor * pushed / beta
    p = yield proof
    bent = p["F is β-strongly convex"](a=[x, y], b=[x, y]), p[BEST](v=[u, w], a=[])
    tangents = p.termwise(curve == -dot(slope(x), y - x) - dot(slope(y), x - y))
    turned = p.use(norm_scales["norm"](x=x - y, y=y - x, theta=-1))
    spare = dot(y - x, u - w) - dot(slope(x) - slope(y), y - x)
    added = p.termwise(curve - dot(u - w, x - y) == spare)
    p.have("the chain", bent, tangents, turned, added, eq8["(8)"], dual_bounds(u=u - w, x=x - y))
    p.have("Lipschitz", gradient_of_conjugate["Lipschitz"])


def _with_a_mean_point(F: Any, D: Any, N: Any, u: Any, w: Any, sign: int = -1) -> dict[Any, Any]:
    return conjugated(F, D, N, u, w) | {t: Only(lambda: pairs.mean_point(F, D, u, w, sign))}


def _mean_value(direction: Vector, reach: Any = 1) -> Proposition:
    met = conjugate(u) == conjugate(w) + dot(maximiser(z), direction)
    return exists(t, between(0, t, reach), met)


@steps.theorem(
    "reps.lemma1.step2",
    title="The mean value theorem for the conjugate",
    bind=_with_a_mean_point,
    method="The product is monotone, so t is found between 0 and 1 by false position.",
    erratum=Erratum(
        pairs.ON_PARABOLA,
        r"""The increment is $u - w$, not $w - u$. For $F^*(u) = u^2/2$, $u = 3$ and $w = 1$, the
        function rises by 4, while $z(w - u)$ is negative on the whole segment.""",
        "The same sign runs through the chain that follows. Lemma 1 is not affected.",
        severity="slip",
    ),
)
def step2() -> Stating:
    yield _mean_value(w - u)


def _rate(t: Any) -> Formula:
    """The slope of F* along the segment."""
    return dot(maximiser(w + t * (u - w)), u - w)


@step2.repairing(
    bind=lambda F, D, N, u, w: _with_a_mean_point(F, D, N, u, w, 1),
    foil=Foil("z lies in the 95% of the segment nearest to w", reach=R("0.95")),
)
def step2_repaired(reach: Real | int = 1) -> Stating:
    yield (goal := _mean_value(u - w, reach))
    p = yield proof
    low, high, rise = real("b"), real("c"), conjugate(u) - conjugate(w)
    steepness = N.dual(u - w) ** 2 / beta + 1

    def extended(t: Any) -> Formula:
        return _rate(t) + maximum(t - 1, 0)

    ends = [p.use(slope_rises(u=w + k * (u - w), w=at, v=u - w, t=0)) for k, at in ((0, w), (1, u))]
    within = p.have(between(_rate(0), rise, _rate(1)), gradient_of_conjugate["tangents"], ends)
    gain = between(0, extended(high) - extended(low), steepness * (high - low))
    with p.show(forall([low, high], low <= high, [_rate(low) <= _rate(high), gain])) as rises:
        p.use(slope_rises(u=w + high * (u - w), w=w + low * (u - w), v=u - w, t=high - low))
    past = p.have(forall(high, high > 1, extended(high) > rise), rises(b=1), within)
    case = intermediate_value(f=extended, y=rise, low=0, high=1, slope=steepness)
    found, at = p.use(case, rises, past, within), crossing(extended, rise, 0, 1)
    for side, witness in (at < 0, 0), (at >= 0, at):
        p.have(implies(side, goal), found, within, past(c=at), rises(b=at, c=0), witness=witness)


@curved.lemma
def slope_rises() -> Stating:
    """In any direction v the slope of F* rises, and not too fast."""
    yield assume(t >= 0, u - w == t * v)
    yield between(0, more := dot(x, v) - dot(y, v), t * N.dual(v) ** 2 / beta)
    p = yield proof
    near = p.use(norm_scales["dual"](x=v, y=u - w, theta=t)), gradient_of_conjugate["Lipschitz"]
    short = p.have(N(x - y) <= t * N.dual(v) / beta, near)
    paired = p.termwise(more == dot(v, x - y)), p[is_norm(N)](a=v, b=x - y)
    small = p.have(abs(more) <= t * N.dual(v) ** 2 / beta, short, paired)
    apart = p.termwise(dot(x, u - w) - dot(y, u - w) == t * more, u - w == t * v)
    p.qed(small, apart, gradient_of_conjugate["tangents"])


def _links(direction: Vector, last: Formula) -> Stating:
    yield assume(between(0, t, 1))
    moved, distance = maximiser(z) - y, N.dual(u - w)
    middle = N(moved) * distance, N.dual(z - w) * distance / beta
    yield chain(dot(moved, direction), *middle, last / beta)


@steps.theorem(
    "reps.lemma1.step3",
    title="The remainder of the mean value theorem",
    given=with_more(pairs.conjugate_points(), t=rationals(0, 1)),
    edges=(),
    erratum=Erratum(
        {**pairs.ON_PARABOLA, "t": Fraction(1)},
        r"""The last term has lost its square. At $z = u$ the last link says
        $\|w - u\|_*^2 \le \|w - u\|_*$, which fails at any distance above 1.""",
        "Lemma 1 is not affected.",
        cause=causes.LOST_SYMBOLS,
    ),
)
def step3() -> Stating:
    yield from _links(w - u, N.dual(u - w))


@step3.repairing(foil=TIGHTER)
def step3_repaired(factor: Real | int = 1) -> Stating:
    yield from _links(u - w, factor * N.dual(u - w) ** 2)
    p = yield proof
    moved, nearer = maximiser(z) - y, p.use(norm_scales["dual"](x=u - w, y=z - w, theta=t))
    paired = p.termwise(dot(moved, u - w) == dot(u - w, moved)), p[is_norm(N)](a=u - w, b=moved)
    p.qed(paired, nearer, gradient_of_conjugate["Lipschitz"](u=z))
