"""Lemma 1: the conjugate of a strongly convex function is smooth."""

from verify import arithmetic, dot, minus
from verify.arithmetic import Vector
from verify.papers.reps.theory.convexity import *

from .instances.conjugate_pairs import (
    FAMILIES,
    SMOOTH,
    TIGHT_POINTS,
    StronglyConvex,
    conjugate_points,
)
from .instances.norms import DUAL, dual_pair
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
    top = highest(slope=dual(u - w), move=norm(x - y), curvature=beta)
    p.have("smooth", _remainder(p, u, w), p["‖·‖_* is its dual"](c=u - w, d=x - y), top)
    regrouped = p.termwise(inner(y, u - w) == inner(u, y) - inner(w, y))
    p.have("convex", regrouped, p["∇F* is the maximiser"](c=[u, w], a=y))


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
    p.use(first_order(linear=room - gap, quadratic=room), along)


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


_SETTING = r"""Let $F$ be $\beta$-strongly convex on $\mathcal D$, $x = \nabla F^*(u)$ and
    $y = \nabla F^*(w)$."""
LEMMA1_STEP: dict[str, Any] = {
    "step_of": "reps.lemma1",
    "given": conjugate_points(),
    "edges": TIGHT_POINTS,
    "method": FAMILIES,
    "cost": 2,
}
_ON_PARABOLA = TIGHT_POINTS[1]
TIGHTER = Foil("0.999 times the last bound", factor=R("0.999"))


@claim(
    "reps.eq8",
    title="The two optimality conditions, added",
    main="(8)",
    statement=_SETTING
    + r""" Then $\langle \nabla F(x) - u, z - x\rangle \ge 0$ for all $z \in \mathcal D$, likewise
    for $y$ and $w$, and so $$\langle \nabla F(x) - \nabla F(y), y - x\rangle \ge
    \langle y - x, u - w\rangle.$$""",
    foil=Foil("0.999 times the right side, which is negative", factor=R("0.999")),
    **LEMMA1_STEP,
)
def eq8(F: StronglyConvex, u: Vector, w: Vector, factor: Real | int = 1) -> Conclusions:
    x, y = F.maximiser(u), F.maximiser(w)
    pull = minus(u, F.slope(x))
    yield "optimality", F.support(pull) <= dot(pull, x)
    slopes = minus(F.slope(x), F.slope(y))
    yield "(8)", dot(slopes, minus(y, x)) >= factor * dot(minus(y, x), minus(u, w))


@claim(
    "reps.lemma1.step1",
    title="The gradient of the conjugate is Lipschitz",
    main="Lipschitz",
    statement=_SETTING
    + r""" Then $$\begin{aligned} \beta\|x - y\|^2 &\le \langle \nabla F(x) - \nabla F(y), x -
    y\rangle \\ &\le \langle u - w, x - y\rangle \le \|u - w\|_* \|x - y\|, \end{aligned}$$ and so
    $\|x - y\| \le \|u - w\|_*/\beta$.""",
    foil=TIGHTER,
    uses=("reps.eq8",),
    **LEMMA1_STEP,
)
def lemma1_step1(F: StronglyConvex, u: Vector, w: Vector, factor: Real | int = 1) -> Conclusions:
    x, y = F.maximiser(u), F.maximiser(w)
    moved, pushed = arithmetic.norm(minus(x, y), F.p), arithmetic.norm(minus(u, w), DUAL[F.p])
    bend, work = dot(minus(F.slope(x), F.slope(y)), minus(x, y)), dot(minus(u, w), minus(x, y))
    yield "the chain", chain(F.beta * moved**2, bend, work, pushed * moved)
    yield "Lipschitz", moved <= factor * pushed / F.beta


def _between(w: Vector, u: Vector, t: Number) -> Vector:
    return [a + t * (b - a) for a, b in zip(w, u)]


@claim(
    "reps.lemma1.step2",
    title="The mean value theorem for the conjugate",
    statement=r"""Some $z$ between $u$ and $w$ has
    $F^*(u) = F^*(w) + \langle \nabla F^*(z), w - u\rangle$.""",
    erratum=Erratum(
        _ON_PARABOLA,
        r"""The increment is $u - w$, not $w - u$. For $F^*(u) = u^2/2$, $u = 3$ and $w = 1$, the
        function rises by 4, while $z(w - u)$ is negative on the whole segment.""",
        "The same sign runs through the chain that follows. Lemma 1 is not affected.",
        severity="slip",
    ),
    **LEMMA1_STEP
    | {"method": "The product is monotone along the segment, so its two ends decide the matter."},
)
def lemma1_step2(
    F: StronglyConvex, u: Vector, w: Vector, sign: int = -1, reach: Real | int = 1
) -> Conclusions:
    ends = [sign * dot(F.maximiser(z), minus(u, w)) for z in (w, _between(w, u, reach))]
    low, high = ends[::sign]
    yield "z exists", chain(low, F.conjugate(u) - F.conjugate(w), high)


lemma1_step2_repaired = lemma1_step2.repaired(
    statement=r"""Some $z$ between $u$ and $w$ has
    $F^*(u) = F^*(w) + \langle \nabla F^*(z), u - w\rangle$.""",
    constants={"sign": 1},
    foil=Foil("z lies in the 95% of the segment nearest to w", reach=R("0.95")),
)

t = real("t")
z = w + t * (u - w)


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
