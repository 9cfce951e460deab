"""The steps in the proof of Lemma 1."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, chain, dot, minus, norm
from verify.arithmetic.strategies import rationals
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, real
from verify.papers.reps import causes, convexity
from verify.papers.reps.convexity import dual, inner
from verify.papers.reps.instances.conjugate_pairs import (
    FAMILIES,
    TIGHT_POINTS,
    StronglyConvex,
    conjugate_points,
)
from verify.papers.reps.lemma01_conjugate_smoothness.statement import (
    AS_IN_LEMMA_1,
    beta,
    conjugated,
    maximiser,
    u,
    w,
)
from verify.papers.reps.norms import DUAL
from verify.solvers.reps import Vector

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
    moved, pushed = norm(minus(x, y), F.p), norm(minus(u, w), DUAL[F.p])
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
_AT_U = {**_ON_PARABOLA, "t": Fraction(1)}


def _links(direction: Any, last: Any) -> Stating:
    yield from (AS_IN_LEMMA_1, assume(between(0, t, 1)))
    moved, distance = maximiser(z) - maximiser(w), dual(u - w)
    yield chain(
        inner(moved, direction),
        convexity.norm(moved) * distance,
        dual(z - w) * distance / beta,
        last / beta,
    )


@theorem(
    "reps.lemma1.step3",
    title="The remainder of the mean value theorem",
    bind=conjugated,
    erratum=Erratum(
        _AT_U,
        r"""The last term has lost its square. At $z = u$ the last link says
        $\|w - u\|_*^2 \le \|w - u\|_*$, which fails at any distance above 1.""",
        "Lemma 1 is not affected.",
        cause=causes.LOST_SYMBOLS,
    ),
    **LEMMA1_STEP
    | {
        "given": st.builds(lambda rest, t: {**rest, "t": t}, conjugate_points(), rationals(0, 1)),
        "edges": (),
    },
)
def lemma1_step3() -> Stating:
    yield from _links(w - u, dual(u - w))


def _with_square(factor: Real | int = 1) -> Stating:
    yield from _links(u - w, factor * dual(u - w) ** 2)


lemma1_step3_repaired = lemma1_step3.repaired(_with_square, foil=TIGHTER)
