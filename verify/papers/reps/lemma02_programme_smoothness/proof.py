"""The proof of Lemma 2: Lemma 1, through a matrix."""

from typing import Any

from verify.logic import Derivation, Stating, between, lemma, proof, vector
from verify.logic.library.sums import exchange
from verify.papers.reps.convexity import above_tangent, dual, inner, n, norm, s, summed, unit
from verify.papers.reps.lemma01_conjugate_smoothness.statement import (
    STRONGLY_CONVEX,
    conjugate,
    lemma1,
    lipschitz,
    maximiser,
    u,
    w,
)
from verify.papers.reps.lemma02_programme_smoothness.statement import (
    LIKE_LP,
    candidate,
    dual_m,
    each_row,
    g_D,
    k,
    lemma2,
    m,
    mixed,
    norm_m,
    over_rows,
    partial_derivative,
    prices,
    r,
    rhs,
    row,
    row_norms,
)
from verify.papers.reps.lemma02_programme_smoothness.steps import image, lemma2_step2, moved, pushed

point = vector("point", "x")
ARGUMENTS = {"u": r - prices(u), "w": r - prices(w)}
"""Where Lemma 1 is used."""


@lemma
def transposed() -> Stating:
    yield inner(pushed, point) == over_rows((w(k) - u(k)) * inner(row(k), point))


@proof(transposed)
def _(p: Derivation) -> None:
    def term(s: Any, k: Any) -> Any:
        return (w(k) - u(k)) * row(k)(s) * point(s)

    with p.each_term(inner(pushed, point) == summed(over_rows(term(s, k))), s) as by_columns:
        p.termwise(point(s) * prices(w)(s) - point(s) * prices(u)(s) == over_rows(term(s, k)))
    by_rows = over_rows(summed(term(s, k))) == over_rows((w(k) - u(k)) * inner(row(k), point))
    swapped = exchange(h=term, low=0, high=n - 1, low_2=0, high_2=m - 1)
    p.qed(by_columns, swapped, p.termwise(by_rows, over=[k, s]))


@lemma
def stretch() -> Stating:
    yield from (STRONGLY_CONVEX, LIKE_LP)
    yield between(0, dual(pushed), mixed * dual_m(u - w))


@proof(stretch)
def _(p: Derivation) -> None:
    duality, e = p["‖·‖_* is its dual"], unit(pushed)
    along = over_rows((w(k) - u(k)) * inner(row(k), e))
    attained = p.have(
        [dual(pushed) == along, dual(pushed) >= 0, norm(e) <= 1],
        duality(c=pushed),
        transposed(point=e),
    )
    with p.each_term(along <= over_rows(abs(row_norms(k) * (u - w)(k))), k) as rows:
        p.qed(p.have(abs(inner(row(k), e)) <= dual(row(k)), duality(c=row(k), d=e), attained))
    p.qed(attained, rows, p["Hölder's inequality"](f=row_norms, g=u - w))


@proof(lemma2_step2)
def _(p: Derivation) -> None:
    sign = p.have(norm(moved) >= 0, p["‖·‖ is a norm"](c=moved))
    entries = p.have(
        each_row(abs(image(k)) <= norm(moved) * abs(row_norms(k))),
        p["‖·‖_* is its dual"](c=row(k), d=moved),
    )
    grows = p["the norm grows with each entry"](f=row_norms, g=image, theta=norm(moved))
    outward = p.have([norm_m(image) <= mixed * norm(moved), mixed >= 0], grows, entries, sign)
    p.qed(outward, p.use(lipschitz(**ARGUMENTS)), p.use(stretch))


@proof(lemma2)
def _(p: Derivation) -> None:
    y = candidate(w)
    linear = over_rows(partial_derivative(w, k) * (u(k) - w(k)))
    flows = over_rows((w(k) - u(k)) * inner(row(k), y))
    split = p.termwise(linear == over_rows(u(k) * rhs(k)) - over_rows(w(k) * rhs(k)) + flows)
    same = p.have(
        g_D(u) - g_D(w) - linear
        == above_tangent(conjugate, maximiser, ARGUMENTS["w"], ARGUMENTS["u"]),
        [split, transposed(point=y), p.termwise(inner(y, pushed) == inner(pushed, y))],
    )
    square = p.have(dual(pushed) ** 2 <= (mixed * dual_m(u - w)) ** 2, p.use(stretch))
    p.qed(same, square, p.use(lemma1(**ARGUMENTS)))
