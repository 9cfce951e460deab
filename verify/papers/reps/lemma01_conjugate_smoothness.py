"""Lemma 1: the conjugate of a strongly convex function is smooth."""

from verify.arithmetic import Vector
from verify.logic.library.completeness import crossing, intermediate_value
from verify.papers.reps.theory.convexity import *

from .instances.conjugate_pairs import (
    FAMILIES,
    SMOOTH,
    TIGHT_POINTS,
    StronglyConvex,
    conjugate_points,
    mean_point,
)
from .instances.norms import dual_pair
from .instances.witnesses import Only
from .theory.convexity import c

u, w, beta = vector("u"), vector("w"), real("beta")
height = family("F", "F(#1)", ["vector"])
slope = family("slope", r"\nabla F(#1)", ["vector"], "vector")
maximiser = family("maximiser", r"\nabla F^*(#1)", ["vector"], "vector")


def payoff(price: Any, point: Any) -> Any:
    return inner(price, point) - height(point)


@define("F^*(#1)", u)
def conjugate(u: Any) -> Any:
    """The conjugate of F."""
    return payoff(u, maximiser(u))


STRONGLY_CONVEX = assume(
    {
        "‖·‖ is a norm": scales(norm),
        "‖·‖_* is its dual": is_dual(dual, of=norm),
        "𝒟 is convex": is_convex_set(),
        "β > 0": beta > 0,
        "F is β-strongly convex": on(
            member, above_tangent(height, slope, a, b) >= beta / 2 * norm(b - a) ** 2
        ),
        "∇F* is the maximiser": forall(
            c, [member(maximiser(c)), forall(a, member(a), payoff(c, a) <= conjugate(c))]
        ),
    }
)
AS_IN_LEMMA_1 = as_in("Lemma 1", STRONGLY_CONVEX)


def conjugated(F: StronglyConvex, u: Vector, w: Vector) -> dict[Any, Any]:
    functions = {height: F, slope: F.slope, maximiser: F.maximiser, member: F.admits}
    values = sampled(F.maximiser(u), F.maximiser(w)) | on_lists(len(u), functions)
    return values | dual_pair(norm, dual, F.p, u) | {beta: F.beta}


@theorem(
    "reps.lemma1",
    title="The conjugate of a strongly convex function is smooth",
    given=conjugate_points(),
    bind=conjugated,
    edges=TIGHT_POINTS,
    foil=Foil("0.999/β for 1/β", factor=R("0.999")),
    reading=f"""∇F*(u) names the point that attains the maximum in F*(u). The two bounds together
    show that it is the gradient. {SMOOTH}""",
    cost=2,
    method=FAMILIES,
    lapses=(
        Lapse(
            "With its signs and its square restored, the mean-value argument bounds the remainder"
            " by ‖u − w‖²/β, which is twice what 1/β-smoothness asks.",
            "Integrate the gradient along the segment from w to u; that gives the factor 1/2.",
            cause=causes.MEAN_VALUE,
        ),
    ),
)
def lemma1(factor: Real | int = 1) -> Stating:
    yield STRONGLY_CONVEX
    remainder = above_tangent(conjugate, maximiser, w, u)
    yield "smooth", remainder <= factor * dual(u - w) ** 2 / (2 * beta)
    yield "convex", remainder >= 0
    p = yield proof
    top = top_of_parabola(slope=dual(u - w), move=norm(x - y), curvature=beta)
    p.have("smooth", _remainder(p, u, w), p["‖·‖_* is its dual"](c=u - w, d=x - y), top)
    p.use(conjugate_is_convex)


@lemma
def conjugate_is_convex() -> Stating:
    """F* lies above its tangents."""
    yield STRONGLY_CONVEX
    yield above_tangent(conjugate, maximiser, w, u) >= 0
    p = yield proof
    regrouped = p.termwise(inner(y, u - w) == inner(u, y) - inner(w, y))
    p.qed(regrouped, p["∇F* is the maximiser"](c=[u, w], a=y))


point = vector("point", "x")

x, y = maximiser(u), maximiser(w)


def _scaled(p: Derivation, multiple: Any, factor: Any, of: Any) -> Any:
    entries = p.have(each_entry(multiple(s) == factor * of(s)))
    rule = p["‖·‖ is a norm"](c=of, d=multiple, theta=factor)
    return p.have(norm(multiple) == abs(factor) * norm(of), entries, rule)


@lemma
def room_to_spare() -> Stating:
    """Any other point falls short of the maximum by the square of its distance."""
    yield from (STRONGLY_CONVEX, assume(member(point)))
    yield conjugate(w) - payoff(w, point) >= beta / 2 * norm(point - y) ** 2
    p = yield proof
    best, gap = p["∇F* is the maximiser"], conjugate(w) - payoff(w, point)
    room, attained = beta / 2 * norm(point - y) ** 2, p.have(member(y), best(c=w))
    claim = theta * (room - gap) <= theta**2 * room
    with p.show(forall(theta, theta > 0, theta <= 1, claim)) as along:
        mid = y + theta * (point - y)
        inside = p.have(member(mid), p["𝒟 is convex"](a=y, b=point), attained)
        ends = []
        for end, share in (y, -theta), (point, 1 - theta):
            rise = height(end) - height(mid) - share * inner(slope(mid), point - y)
            linear = inner(slope(mid), end - mid) == share * inner(slope(mid), point - y)
            convex = p["F is β-strongly convex"](a=mid, b=end), inside, attained
            shares = p.termwise(linear), _scaled(p, end - mid, share, point - y)
            ends.append(p.have(rise >= share**2 * room, convex, shares))
        chord = (1 - theta) * height(y) + theta * height(point)
        sags = p.have(height(mid) <= chord - theta * (1 - theta) * room, ends)
        mixed = p.termwise(inner(w, mid) == (1 - theta) * inner(w, y) + theta * inner(w, point))
        p.qed(sags, mixed, inside, best(c=w, a=mid))
    p.use(first_order(slope=room - gap, curvature=room), along)


def _remainder(p: Derivation, u: Any, w: Any) -> Any:
    """F* lies above its tangent by at most ⟨u − w, x − y⟩, less the room to spare."""
    x, y = maximiser(u), maximiser(w)
    spare = p.use(room_to_spare(w=w, point=x), p["∇F* is the maximiser"](c=u))
    terms = inner(u, x) - inner(w, x) - inner(y, u - w)
    rest = inner(u - w, x - y) - beta / 2 * norm(x - y) ** 2
    regrouped = p.termwise(terms == inner(u - w, x - y))
    return p.have(above_tangent(conjugate, maximiser, w, u) <= rest, spare, regrouped)


@lemma
def lipschitz() -> Stating:
    """The gradient of the conjugate is Lipschitz."""
    yield STRONGLY_CONVEX
    yield norm(maximiser(u) - maximiser(w)) <= dual(u - w) / beta
    p = yield proof
    best = p["∇F* is the maximiser"](c=[u, w])
    spare = p.use(room_to_spare(point=x), best), p.use(room_to_spare(w=u, point=y), best)
    work = inner(u - w, x - y)
    regrouped = p.termwise(inner(w, y) - inner(w, x) + inner(u, x) - inner(u, y) == work)
    added = p.have(beta * norm(x - y) ** 2 <= work, spare, regrouped, _scaled(p, y - x, -1, x - y))
    p.qed(added, p["‖·‖_* is its dual"](c=u - w, d=x - y))


LEMMA1_STEP: dict[str, Any] = {
    "step_of": "reps.lemma1",
    "given": conjugate_points(),
    "edges": TIGHT_POINTS,
    "method": FAMILIES,
    "cost": 2,
}
_BISECTED: dict[str, Any] = LEMMA1_STEP | {"method": "The product is monotone, so t is bisected."}
_ON_PARABOLA = TIGHT_POINTS[1]
TIGHTER = Foil("0.999 times the last bound", factor=R("0.999"))


t, tau, epsilon = real("t"), real("tau"), real("epsilon")
z = w + t * (u - w)
curve = inner(slope(x) - slope(y), x - y)

_TURN = inner(slope(a + tau * (b - a)) - slope(a), b - a)
CONTINUOUS = assume(
    {
        "∇F is continuous along segments": on(
            member, forall(epsilon, epsilon > 0, exists(tau, tau > 0, tau <= 1, _TURN <= epsilon))
        )
    }
)
_DIFFERENTIABLE = """The step takes F to be differentiable. The gradient of a differentiable convex
    function is continuous along segments, and that is what is used."""


def _with_a_short_step(F: StronglyConvex, u: Vector, w: Vector) -> dict[Any, Any]:
    return conjugated(F, u, w) | {epsilon: [R(1, 1000)], tau: [F.short_step(u, w)]}


@theorem(
    "reps.eq8",
    title="The two optimality conditions, added",
    main="(8)",
    bind=_with_a_short_step,
    reading=_DIFFERENTIABLE,
    foil=Foil("0.999 times the right side, which is negative", factor=R("0.999")),
    **LEMMA1_STEP,
)
def eq8(factor: Real | int = 1) -> Stating:
    yield from (AS_IN_LEMMA_1, CONTINUOUS)
    yield "optimality", forall(a, member(a), inner(slope(x) - u, a - x) >= 0)
    yield "(8)", inner(slope(x) - slope(y), y - x) >= factor * inner(y - x, u - w)
    p = yield proof
    with p.show("optimality"):
        p.use(optimality(point=a))
    best = p["∇F* is the maximiser"](c=[u, w])
    both = p.use(optimality(point=y), best), p.use(optimality(u=w, point=x), best)
    added = inner(slope(x) - u, y - x) + inner(slope(y) - w, x - y)
    p.have(
        "(8)", both, p.termwise(inner(slope(x) - slope(y), y - x) - inner(y - x, u - w) == added)
    )


@lemma
def optimality() -> Stating:
    """From the maximiser, no direction into the domain gains."""
    yield from (STRONGLY_CONVEX, CONTINUOUS, assume(member(point)))
    loss = inner(slope(x) - u, point - x)
    yield loss >= 0
    p = yield proof
    best = p["∇F* is the maximiser"]
    attained = p.have(member(x), best(c=u))
    with p.show(~(loss < 0)):
        near = p["∇F is continuous along segments"](a=x, b=point, epsilon=-loss / 2)
        turn = inner(slope(x + tau * (point - x)) - slope(x), point - x)
        share, short = p.choose(tau, [tau > 0, tau <= 1, turn <= -loss / 2], near, attained)
        mid = x + share * (point - x)
        inside = p.have(member(mid), p["𝒟 is convex"](a=x, b=point, theta=share), attained, short)
        convex = p["F is β-strongly convex"](a=mid, b=x), inside, attained
        lost = inner(u, x) - inner(u, mid) - inner(slope(mid), x - mid)
        along = share * loss + share * inner(slope(mid) - slope(x), point - x)
        p.qed(p.have(lost >= 0, convex, best(c=u, a=mid)), p.termwise(lost == along), short)


@theorem(
    "reps.lemma1.step1",
    title="The gradient of the conjugate is Lipschitz",
    main="Lipschitz",
    bind=_with_a_short_step,
    reading=_DIFFERENTIABLE,
    foil=TIGHTER,
    **LEMMA1_STEP,
)
def lemma1_step1(factor: Real | int = 1) -> Stating:
    yield from (AS_IN_LEMMA_1, CONTINUOUS)
    moved, pushed = norm(x - y), dual(u - w)
    yield "the chain", chain(beta * moved**2, curve, inner(u - w, x - y), pushed * moved)
    yield "Lipschitz", moved <= factor * pushed / beta
    p = yield proof
    convex = p["F is β-strongly convex"](a=[x, y], b=[x, y]), p["∇F* is the maximiser"](c=[u, w])
    tangents = p.termwise(curve == -inner(slope(x), y - x) - inner(slope(y), x - y))
    curved = p.have(beta * moved**2 <= curve, convex, tangents, _scaled(p, y - x, -1, x - y))
    added = inner(y - x, u - w) - inner(slope(x) - slope(y), y - x)
    turned = p.termwise(curve - inner(u - w, x - y) == added), p.use(eq8["(8)"])
    p.qed(curved, turned, p["‖·‖_* is its dual"](c=u - w, d=x - y), p.use(lipschitz))


def _with_a_mean_point(F: StronglyConvex, u: Vector, w: Vector, sign: int = -1) -> dict[Any, Any]:
    return conjugated(F, u, w) | {t: Only(mean_point(F, u, w, sign))}


def _mean_value(direction: Any, reach: Any = 1) -> Stating:
    yield AS_IN_LEMMA_1
    yield exists(
        t, between(0, t, reach), conjugate(u) == conjugate(w) + inner(maximiser(z), direction)
    )


@theorem(
    "reps.lemma1.step2",
    title="The mean value theorem for the conjugate",
    bind=_with_a_mean_point,
    erratum=Erratum(
        _ON_PARABOLA,
        r"""The increment is $u - w$, not $w - u$. For $F^*(u) = u^2/2$, $u = 3$ and $w = 1$, the
        function rises by 4, while $z(w - u)$ is negative on the whole segment.""",
        "The same sign runs through the chain that follows. Lemma 1 is not affected.",
        severity="slip",
    ),
    **_BISECTED,
)
def lemma1_step2() -> Stating:
    yield from _mean_value(w - u)


def _rate(t: Any) -> Formula:
    return inner(maximiser(w + t * (u - w)), u - w)


def _with_its_sign(reach: Real | int = 1) -> Stating:
    yield from _mean_value(u - w, reach)
    p = yield proof
    low, high, rise = real("b"), real("c"), conjugate(u) - conjugate(w)
    steepness = dual(u - w) ** 2 / beta + 1

    def extended(t: Any) -> Formula:
        return _rate(t) + maximum(t - 1, 0)

    ends = [p.have(w + k * (u - w) == end) for k, end in ((0, w), (1, u))]
    turned = p.termwise(inner(x, w - u) == -inner(x, u - w))
    tangents = p.use(conjugate_is_convex), p.use(conjugate_is_convex(u=w, w=u)), turned
    same = [p.termwise(_rate(k) == inner(end, u - w), ends) for k, end in ((0, y), (1, x))]
    within = p.have(between(_rate(0), rise, _rate(1)), tangents, same)
    gain = between(0, extended(high) - extended(low), steepness * (high - low))
    rises = p.have(forall([low, high], low <= high, gain), _rates(t=low, tau=high))
    past = p.have(forall(high, high > 1, extended(high) > rise), _rates(t=1, tau=high), within)
    case = intermediate_value(f=extended, y=rise, low=0, high=1, slope=steepness)
    found, at = p.use(case, rises, past, within), crossing(extended, rise, 0, 1)
    inside = p.have(at <= 1, found, past(c=at))
    with p.show(implies(at < 0, _rate(0) == rise)) as early:
        p.qed(found, within, _rates(t=at, tau=0))
    for side, witness in (at < 0, 0), (at >= 0, at):
        p.have(implies(side, p.statement.conclusions[""]), found, inside, early, witness=witness)


lemma1_step2_repaired = lemma1_step2.repaired(
    _with_its_sign,
    bind=lambda F, u, w: _with_a_mean_point(F, u, w, 1),
    foil=Foil("z lies in the 95% of the segment nearest to w", reach=R("0.95")),
    cost=8,
)


@lemma
def _rates() -> Stating:
    """Along the segment the slope of F* rises, and not too fast."""
    yield from (STRONGLY_CONVEX, assume(t <= tau))
    more = _rate(tau) - _rate(t)
    yield between(0, more, (tau - t) * dual(u - w) ** 2 / beta)
    p = yield proof
    later, duality = w + tau * (u - w), p["‖·‖_* is its dual"]
    moved, e = maximiser(later) - maximiser(z), unit(later - z)
    with p.show(implies(t == tau, more == 0)) as still:
        p.termwise(more == 0, p.have(later == z))
    tangents = [
        p.use(conjugate_is_convex(u=one, w=other)) for one, other in ((z, later), (later, z))
    ]
    steps = inner(maximiser(later), z - later) + inner(maximiser(z), later - z)
    rising = p.have(more >= 0, still, tangents, p.termwise(steps == -(tau - t) * more))
    shorter = p.termwise(inner(later - z, e) == (tau - t) * inner(u - w, e))
    sizes = duality(c=[u - w, later - z], d=e)
    unit_gain = p.have(inner(u - w, e) <= dual(u - w), sizes)
    near = p.have(dual(later - z) <= (tau - t) * dual(u - w), shorter, sizes, unit_gain)
    short = p.have(
        norm(moved) <= (tau - t) * dual(u - w) / beta, near, p.use(lipschitz(u=later, w=z))
    )
    p.qed(rising, short, p.termwise(more == inner(u - w, moved)), duality(c=u - w, d=moved))


def _links(direction: Any, last: Any) -> Stating:
    yield from (AS_IN_LEMMA_1, assume(between(0, t, 1)))
    moved, distance = maximiser(z) - maximiser(w), dual(u - w)
    middle = norm(moved) * distance, dual(z - w) * distance / beta
    yield chain(inner(moved, direction), *middle, last / beta)


@theorem(
    "reps.lemma1.step3",
    title="The remainder of the mean value theorem",
    bind=conjugated,
    erratum=Erratum(
        {**_ON_PARABOLA, "t": Fraction(1)},
        r"""The last term has lost its square. At $z = u$ the last link says
        $\|w - u\|_*^2 \le \|w - u\|_*$, which fails at any distance above 1.""",
        "Lemma 1 is not affected.",
        cause=causes.LOST_SYMBOLS,
    ),
    step_of="reps.lemma1",
    given=st.builds(lambda rest, t: {**rest, "t": t}, conjugate_points(), rationals(0, 1)),
    method=FAMILIES,
    cost=2,
)
def lemma1_step3() -> Stating:
    yield from _links(w - u, dual(u - w))


def _with_square(factor: Real | int = 1) -> Stating:
    yield from _links(u - w, factor * dual(u - w) ** 2)
    p = yield proof
    duality, moved, e = p["‖·‖_* is its dual"], maximiser(z) - y, unit(z - w)
    turned = p.termwise(inner(moved, u - w) == inner(u - w, moved))
    shorter = p.termwise(inner(z - w, e) == t * inner(u - w, e))
    nearer = p.have(dual(z - w) <= dual(u - w), shorter, duality(c=[u - w, z - w], d=e))
    p.qed(turned, nearer, duality(c=u - w, d=moved), p.use(lipschitz(u=z)))


lemma1_step3_repaired = lemma1_step3.repaired(_with_square, foil=TIGHTER)
