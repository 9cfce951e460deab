"""The statement of Lemma 2. The primal points lie in ℝⁿ, and the dual points in ℝᵐ."""

from typing import Any

from verify import arithmetic
from verify.arithmetic import R, Real, minus
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import (
    Stating,
    assume,
    between,
    define,
    entries,
    family,
    forall,
    integer,
    total,
    vector,
)
from verify.papers.reps import causes
from verify.papers.reps.convexity import dual, inner, on_lists, s, theta
from verify.papers.reps.instances.conjugate_pairs import (
    FAMILIES,
    SMOOTH,
    TIGHT_PROGRAMMES,
    Programme,
    programme_points,
)
from verify.papers.reps.lemma01_conjugate_smoothness.statement import (
    AS_IN_LEMMA_1,
    beta,
    conjugate,
    conjugated,
    maximiser,
    u,
    w,
)
from verify.papers.reps.norms import DUAL
from verify.solvers.reps import Vector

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
    return maximiser(r - prices(v))


row_norms = entries(k, dual(row(k)))


@define(r"\|E\|_{\cdot,*}")
def _mixed() -> Any:
    return norm_m(row_norms)


mixed = _mixed()


@define("g_D(#1)", v)
def g_D(v: Any) -> Any:
    return over_rows(v(k) * rhs(k)) + conjugate(r - prices(v))


@define(r"\nabla g_D(#1)_{#2}", v, k)
def partial_derivative(v: Any, k: Any) -> Any:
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


def programme(LP: Programme, u: Vector, w: Vector) -> dict[Any, Any]:
    p, points = LP.F.p, [u, [x / 3 for x in u]]
    norms = {norm_m: lambda v: arithmetic.norm(v, p), dual_m: lambda v: arithmetic.norm(v, DUAL[p])}
    return {
        **conjugated(LP.F, *(minus(LP.r, LP.prices(v)) for v in (u, w))),
        **on_lists(len(u), norms),
        **{m: len(u), row: LP.E, r: LP.r, rhs: LP.b, f: points, g: points},
    }


@theorem(
    "reps.lemma2",
    title="The dual of a regularised linear programme is smooth",
    lead=r"""$g_D$ is the dual of maximising $\langle r, \lambda\rangle - F(\lambda)$ subject to
    $E\lambda = b$, where $E$ has the $m$ rows $E_k$.""",
    given=programme_points(),
    bind=programme,
    edges=TIGHT_PROGRAMMES,
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    reading=f"""One norm serves both ℝᵐ and ℝⁿ, so it is read as an ℓp norm. The hypotheses list
    what is used of that. The proof needs a norm that grows with the size of each entry, and for
    other norms the bound can fail. {SMOOTH}""",
    lapses=(
        Lapse(
            "The lemma allows any norm, and its proof needs one that grows with each entry's size.",
            "Take an ℓp norm.",
            cause=causes.READ_HYPOTHESES,
        ),
    ),
    method=FAMILIES,
    cost=4,
)
def lemma2(factor: Real | int = 1) -> Stating:
    yield from (AS_IN_LEMMA_1, LIKE_LP)
    remainder = g_D(u) - g_D(w) - over_rows(partial_derivative(w, k) * (u(k) - w(k)))
    yield "smooth", remainder <= factor * mixed**2 / (2 * beta) * dual_m(u - w) ** 2
    yield "convex", remainder >= 0
