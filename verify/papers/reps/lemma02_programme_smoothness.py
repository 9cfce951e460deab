"""Lemma 2: the dual of a regularised linear programme is smooth."""

from verify import arithmetic, minus
from verify.arithmetic import Vector
from verify.papers.reps.theory.convexity import *

from . import lemma01_conjugate_smoothness as first
from .instances import conjugate_pairs as pairs
from .instances.norms import DUAL
from .lemma01_conjugate_smoothness import STRONGLY_CONVEX, beta, conjugate, lemma1, maximiser, u, w

m, k, v, r, rhs = integer("m"), integer("k"), vector("v"), vector("r"), vector("rhs", "b")
f, g = vector("f"), vector("g")
row = family("row", "E_{#1}", 1, "vector")
norm_m = family("norm_m", r"\|#1\|", ["vector"])
dual_m = family("dual_m", r"\|#1\|_*", ["vector"])


def over_rows(term: Any) -> Any:
    return total(k, 0, m - 1, term)


def each_row(claim: Any) -> Any:
    return forall(k, between(0, k, m - 1), claim)


def prices(v: Any) -> Any:
    """Eᵀv."""
    return entries(s, over_rows(row(k)(s) * v(k)))


@define(r"\lambda^{#1}", v)
def candidate(v: Any) -> Any:
    """The primal point of a dual point."""
    return maximiser(r - prices(v))


row_norms = entries(k, dual(row(k)))


@define(r"\|E\|_{\cdot,*}")
def _mixed() -> Any:
    """The norm of the vector of the rows' dual norms."""
    return norm_m(row_norms)


mixed = _mixed()


@define("g_D(#1)", v)
def g_D(v: Any) -> Any:
    """The dual of the programme."""
    return over_rows(v(k) * rhs(k)) + conjugate(r - prices(v))


@define(r"\nabla g_D(#1)_{#2}", v, k)
def partial_derivative(v: Any, k: Any) -> Any:
    """An entry of its gradient."""
    return rhs(k) - inner(row(k), candidate(v))


_DOMINATED = [theta >= 0, each_row(abs(g(k)) <= theta * abs(f(k)))]
LIKE_LP = assume(
    {
        "Hölder's inequality": forall([f, g], over_rows(abs(f(k) * g(k))) <= norm_m(f) * dual_m(g)),
        "the norm grows with each entry": forall(
            [f, g, theta], *_DOMINATED, norm_m(g) <= theta * norm_m(f)
        )
        & forall(f, norm_m(f) >= 0),
    }
)


def programme(LP: pairs.Programme, u: Vector, w: Vector) -> dict[Any, Any]:
    p, points = LP.F.p, [u, [x / 3 for x in u]]
    norms = {norm_m: lambda v: arithmetic.norm(v, p), dual_m: lambda v: arithmetic.norm(v, DUAL[p])}
    return {
        **first.conjugated(LP.F, *(minus(LP.r, LP.prices(v)) for v in (u, w))),
        **on_lists(len(u), norms),
        **{m: len(u), row: LP.E, r: LP.r, rhs: LP.b, f: points, g: points},
    }


def _between_parabolas(factor: Real | int) -> Stating:
    yield from (first.AS_IN_LEMMA_1, LIKE_LP)
    remainder = g_D(u) - g_D(w) - over_rows(partial_derivative(w, k) * (u(k) - w(k)))
    yield "smooth", remainder <= factor * mixed**2 / (2 * beta) * dual_m(u - w) ** 2
    yield "convex", remainder >= 0


@theorem(
    "reps.lemma2",
    title="The dual of a regularised linear programme is smooth",
    lead=r"""$g_D$ is the dual of maximising $\langle r, \lambda\rangle - F(\lambda)$ subject to
    $E\lambda = b$, where $E$ has the $m$ rows $E_k$.""",
    given=pairs.programme_points(),
    bind=programme,
    edges=pairs.TIGHT_PROGRAMMES,
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    reading=f"""One norm serves both ℝᵐ and ℝⁿ, so it is read as an ℓp norm. The hypotheses list
    what is used of that. The proof needs a norm that grows with the size of each entry, and for
    other norms the bound can fail. {pairs.SMOOTH}""",
    lapses=(
        Lapse(
            "The lemma allows any norm, and its proof needs one that grows with each entry's size.",
            "Take an ℓp norm.",
            cause=causes.READ_HYPOTHESES,
        ),
    ),
    method=pairs.FAMILIES,
    cost=4,
)
def lemma2(factor: Real | int = 1) -> Stating:
    yield from _between_parabolas(factor)
    p = yield proof
    p.use(remainder_bounds)


@lemma
def remainder_bounds() -> Stating:
    """Lemma 2's bounds, which also show that the gradient is as its proof says."""
    yield from _between_parabolas(1)
    p = yield proof
    y = candidate(w)
    linear = over_rows(partial_derivative(w, k) * (u(k) - w(k)))
    flows = over_rows((w(k) - u(k)) * inner(row(k), y))
    split = p.termwise(linear == over_rows(u(k) * rhs(k)) - over_rows(w(k) * rhs(k)) + flows)
    turned = p.termwise(inner(y, pushed) == inner(pushed, y))
    above = above_tangent(conjugate, maximiser, ARGUMENTS["w"], ARGUMENTS["u"])
    same = p.have(g_D(u) - g_D(w) - linear == above, split, transposed(point=y), turned)
    square = p.have(dual(pushed) ** 2 <= (mixed * dual_m(u - w)) ** 2, p.use(stretch))
    p.qed(same, square, p.use(lemma1(**ARGUMENTS)))


_LEMMA2: dict[str, Any] = first.LEMMA1_STEP | {
    "step_of": "reps.lemma2",
    "given": pairs.programme_points(),
    "edges": pairs.TIGHT_PROGRAMMES,
}
_SQUARES = pairs.TIGHT_PROGRAMMES[2]


def _has_gradient(sign: Any) -> Stating:
    yield as_in("Lemma 2", STRONGLY_CONVEX, LIKE_LP)
    slope = rhs(k) + sign * inner(row(k), candidate(w))
    remainder = g_D(u) - g_D(w) - over_rows(slope * (u(k) - w(k)))
    yield "∇g_D", between(0, remainder, mixed**2 / (2 * beta) * dual_m(u - w) ** 2)


@theorem(
    "reps.lemma2.step1",
    title="The gradient of the dual of a regularised programme",
    lead="The remainder is of the second order, and so this vector is the gradient.",
    bind=programme,
    erratum=Erratum(
        {**_SQUARES, "u": _SQUARES["w"], "w": _SQUARES["u"]},
        r"The chain rule brings a minus sign out of $r - E^\top v$.",
        "None: only the norm of a difference of two gradients is used.",
        severity="slip",
    ),
    **_LEMMA2,
)
def lemma2_step1() -> Stating:
    yield from _has_gradient(1)


def _with_its_sign(sign: int = -1) -> Stating:
    yield from _has_gradient(sign)
    p = yield proof
    slopes = rhs(k) + sign * inner(row(k), candidate(w)), partial_derivative(w, k)
    here, there = (over_rows(slope * (u(k) - w(k))) for slope in slopes)
    p.qed(p.use(remainder_bounds), p.termwise(here == there))


lemma2_step1_repaired = lemma2_step1.repaired(
    _with_its_sign, foil=Foil("the printed sign", sign=1), cost=3
)


moved, pushed = candidate(u) - candidate(w), (r - prices(u)) - (r - prices(w))
image = entries(k, inner(row(k), moved))


@define(r"E^\top (w - u)")
def _pushed() -> Any:
    return pushed


@theorem(
    "reps.lemma2.step2",
    title="The gradient of the dual is Lipschitz",
    bind=programme,
    foil=first.TIGHTER,
    **_LEMMA2,
)
def lemma2_step2(factor: Real | int = 1) -> Stating:
    yield as_in("Lemma 2", STRONGLY_CONVEX, LIKE_LP)
    last = factor * mixed**2 * dual_m(u - w) / beta
    yield chain(norm_m(image), mixed * norm(moved), mixed * dual(_pushed()) / beta, last)
    p = yield proof
    sign = p.have(norm(moved) >= 0, p["‖·‖ is a norm"](c=moved))
    paired = p["‖·‖_* is its dual"](c=row(k), d=moved)
    each = p.have(each_row(abs(image(k)) <= norm(moved) * abs(row_norms(k))), paired)
    grows = p["the norm grows with each entry"](f=row_norms, g=image, theta=norm(moved))
    outward = p.have([norm_m(image) <= mixed * norm(moved), mixed >= 0], grows, each, sign)
    p.qed(outward, p.use(first.lipschitz(**ARGUMENTS)), p.use(stretch))


point = vector("point", "x")
ARGUMENTS = {"u": r - prices(u), "w": r - prices(w)}
"""Where Lemma 1 is used."""


@lemma
def transposed() -> Stating:
    """The transpose moves across an inner product."""
    yield inner(pushed, point) == over_rows((w(k) - u(k)) * inner(row(k), point))
    p = yield proof

    def term(s: Any, k: Any) -> Any:
        return (w(k) - u(k)) * row(k)(s) * point(s)

    with p.each_term(inner(pushed, point) == summed(over_rows(term(s, k))), s) as by_columns:
        p.termwise(point(s) * prices(w)(s) - point(s) * prices(u)(s) == over_rows(term(s, k)))
    by_rows = over_rows(summed(term(s, k))) == over_rows((w(k) - u(k)) * inner(row(k), point))
    swapped = exchange(h=term, low=0, high=n - 1, low_2=0, high_2=m - 1)
    p.qed(by_columns, swapped, p.termwise(by_rows, over=[k, s]))


@lemma
def stretch() -> Stating:
    """The transpose stretches by at most the mixed norm."""
    yield from (STRONGLY_CONVEX, LIKE_LP)
    yield between(0, dual(pushed), mixed * dual_m(u - w))
    p = yield proof
    duality, e = p["‖·‖_* is its dual"], unit(pushed)
    along = over_rows((w(k) - u(k)) * inner(row(k), e))
    top = [dual(pushed) == along, dual(pushed) >= 0, norm(e) <= 1]
    attained = p.have(top, duality(c=pushed), transposed(point=e))
    with p.each_term(along <= over_rows(abs(row_norms(k) * (u - w)(k))), k) as rows:
        p.qed(p.have(abs(inner(row(k), e)) <= dual(row(k)), duality(c=row(k), d=e), attained))
    p.qed(attained, rows, p["Hölder's inequality"](f=row_norms, g=u - w))
