"""Lemma 2: the dual of a regularised linear programme is smooth."""

from dataclasses import replace
from typing import Any

from verify.theories.convex import *

from . import causes
from . import lemma01_conjugate_smoothness as before
from .instances import conjugate_pairs as pairs
from .lemma01_conjugate_smoothness import N, beta, conjugate, lemma1, maximiser
from .theory import SMOOTH, named

m, theta, r, x = integer("m"), real("theta"), point("r"), point("x")
ROWS = Space.of("rows", m, "k", r"0 \le #1 < m")
(f, g, u, v, w), rhs, k = map(points_of(ROWS), "fguvw"), points_of(ROWS)("rhs", "b"), ROWS.index
E, M = point_sequence("E"), any_norm("M", space=ROWS)


def prices(v: Vector) -> Vector:
    """r − Eᵀv."""
    return COORDINATES.entries(lambda i: r(i) - ROWS.total(lambda k: E(k)(i) * v(k)))


def image(x: Vector) -> Vector:
    """Ex."""
    return ROWS.entries(lambda k: dot(E(k), x))


@define(r"\lambda^{#1}", v)
def candidate(v: Vector) -> Vector:
    """The primal point of a dual point."""
    return maximiser(prices(v))


@define("g_D(#1)", v)
def g_D(v: Vector) -> Formula:
    """The dual of the programme."""
    return dot(v, rhs) + conjugate(prices(v))


@define(r"\nabla g_D(#1)", v)
def gradient(v: Vector) -> Vector:
    """Its gradient."""
    return rhs - image(candidate(v))


row_norms = ROWS.entries(lambda k: N.dual(E(k)))


@named(r"\|E\|_{\cdot,*}")
def mixed() -> Formula:
    """The norm of the vector of the rows' dual norms."""
    return M(row_norms)


pushed = define(r"E^\top (w - u)")(lambda: prices(u) - prices(w))()

_GROWS = forall([f, g, theta], theta >= 0, abs(g) <= theta * abs(f), M(g) <= theta * M(f))
LIKE_LP = assume(
    {
        "Hölder's inequality": forall([f, g], norm(f * g, 1) <= M(f) * M.dual(g)),
        "the norm grows with each entry": [_GROWS, forall(f, M(f) >= 0)],
    }
)


def _programme(F: Any, D: Any, N: Any, E: Any, r: Any, u: Any, w: Any) -> dict[Any, Any]:
    at = ([x - sum(row[i] * y for row, y in zip(E, v)) for i, x in enumerate(r)] for v in (u, w))
    points = [u, [x / 3 for x in u]]
    rows = {m: len(u), M: replace(N, n=len(u)), f: points, g: points, theta: [R(1, 3)]}
    return before.conjugated(F, D, N, *at) | rows


_rows = Setting("a regularised programme", _programme, (), ROWS.notation, before.curved)
programme = _rows.narrowed(LIKE_LP, given=pairs.programme_points(), edges=pairs.TIGHT_PROGRAMMES)
steps, _SQUARES = programme.narrowed(step_of="reps.lemma2"), pairs.TIGHT_PROGRAMMES[2]


@programme.theorem(
    "reps.lemma2",
    title="The dual of a regularised linear programme is smooth",
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    reading=f"""One norm serves both ℝᵐ and ℝⁿ, so it is read as an ℓp norm. The hypotheses list
    what is used of that. The proof needs a norm that grows with the size of each entry, and for
    other norms the bound can fail. {SMOOTH}""",
    lapses=Lapse(
        "The lemma allows any norm, and its proof needs one that grows with each entry's size.",
        "Take an ℓp norm.",
        cause=causes.READ_HYPOTHESES,
    ),
    cost=4,
)
def lemma2(factor: Real | int = 1) -> Stating:
    r"""$g_D$ is the dual of maximising $\langle r, \lambda\rangle - F(\lambda)$ subject to
    $E\lambda = b$, where $E$ has the $m$ rows $E_k$."""
    remainder = g_D(u) - g_D(w) - dot(gradient(w), u - w)
    yield "smooth", remainder <= factor * mixed**2 / (2 * beta) * M.dual(u - w) ** 2
    yield "convex", remainder >= 0
    p = yield proof
    p.qed(step1_repaired, p.termwise(dot(gradient(w), u - w) == _linear(-1)))


def _linear(sign: int) -> Formula:
    return dot(rhs + sign * image(candidate(w)), u - w)


@steps.theorem(
    "reps.lemma2.step1",
    title="The gradient of the dual of a regularised programme",
    erratum=Erratum(
        {**_SQUARES, "u": _SQUARES["w"], "w": _SQUARES["u"]},
        r"""In $\nabla g_D(v) = b + E\nabla F^*(r - E^\top v)$ the plus should be a minus, which
        the chain rule brings out of $r - E^\top v$. The witness has $F(x) = \|x\|_2^2/2$.""",
        "None: only the norm of a difference of two gradients is used.",
        severity="slip",
    ),
)
def step1(sign: int = 1) -> Stating:
    """The remainder is of the second order, and so this vector is the gradient."""
    bound = mixed**2 / (2 * beta) * M.dual(u - w) ** 2
    yield "∇g_D", between(0, g_D(u) - g_D(w) - _linear(sign), bound)


step1_repaired = step1.repaired(
    constants={"sign": -1}, foil=Foil("the printed sign", sign=1), cost=3
)


@proof(step1_repaired)
def _(p: Derivation) -> None:
    y = candidate(w)
    split = p.termwise(_linear(-1) == dot(u, rhs) - dot(w, rhs) + dot(w - u, image(y)))
    turned = p.termwise(dot(y, pushed) == dot(pushed, y)), transposed(x=y)
    square = p.have(N.dual(pushed) ** 2 <= (mixed * M.dual(u - w)) ** 2, stretch)
    p.qed(split, turned, square, lemma1(u=prices(u), w=prices(w)))


@steps.theorem(
    "reps.lemma2.step2", title="The gradient of the dual is Lipschitz", foil=before.TIGHTER
)
def step2(factor: Real | int = 1) -> Stating:
    moved, last = candidate(u) - candidate(w), factor * mixed**2 * M.dual(u - w) / beta
    yield chain(M(image(moved)), mixed * N(moved), mixed * N.dual(pushed) / beta, last)
    p = yield proof
    sign = p.have(N(moved) >= 0, p[is_norm(N)](a=moved, b=[]))
    each = p.have(abs(image(moved)) <= N(moved) * abs(row_norms), p[is_norm(N)](a=E(k), b=moved))
    grows = p["the norm grows with each entry"](f=row_norms, g=image(moved), theta=N(moved))
    outward = p.have([M(image(moved)) <= mixed * N(moved), mixed >= 0], grows, each, sign)
    p.qed(outward, before.gradient_of_conjugate["Lipschitz"](u=prices(u), w=prices(w)), stretch)


@euclidean.lemma
def transposed() -> Stating:
    """The transpose moves across an inner product."""
    yield dot(pushed, x) == dot(w - u, image(x))


@programme.lemma
def stretch() -> Stating:
    """The transpose stretches by at most the mixed norm."""
    yield between(0, N.dual(pushed), mixed * M.dual(u - w))
    p = yield proof
    along = dot(w - u, image(e := N.steepest(pushed)))
    rows = p.termwise(along <= norm(row_norms * (u - w), 1), dual_bounds(u=E(k), x=pushed))
    hoelder = p["Hölder's inequality"](f=row_norms, g=u - w)
    p.qed(p[is_norm(N)](a=pushed, b=[]), transposed(x=e), rows, hoelder)
