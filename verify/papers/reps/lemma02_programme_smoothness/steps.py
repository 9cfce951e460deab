"""The steps in the proof of Lemma 2."""

from typing import Any

from verify.arithmetic import Real, chain, equal
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.theorems import theorem
from verify.logic import Stating, define, entries
from verify.papers.reps.convexity import as_in, dual, inner, norm
from verify.papers.reps.duality import partial
from verify.papers.reps.instances.conjugate_pairs import (
    TIGHT_PROGRAMMES,
    Programme,
    programme_points,
)
from verify.papers.reps.lemma01_conjugate_smoothness.statement import STRONGLY_CONVEX, beta, u, w
from verify.papers.reps.lemma01_conjugate_smoothness.steps import LEMMA1_STEP, TIGHTER
from verify.papers.reps.lemma02_programme_smoothness.statement import (
    LIKE_LP,
    candidate,
    dual_m,
    k,
    mixed,
    norm_m,
    prices,
    programme,
    r,
    row,
)
from verify.solvers.reps import Vector

_LEMMA2: dict[str, Any] = LEMMA1_STEP | {
    "step_of": "reps.lemma2",
    "given": programme_points(),
    "edges": TIGHT_PROGRAMMES,
}

_GRADIENT = r"""The dual $g_D(v) = \langle v, b\rangle + F^*(r - E^\top v)$ has the gradient
    $b %s E\,\nabla F^*(r - E^\top v)$."""


@claim(
    "reps.lemma2.step1",
    title="The gradient of the dual of a regularised programme",
    statement=_GRADIENT % "+",
    erratum=Erratum(
        TIGHT_PROGRAMMES[1],
        r"The chain rule brings a minus sign out of $r - E^\top v$.",
        "None: only the norm of a difference of two gradients is used.",
        severity="slip",
    ),
    **_LEMMA2,
)
def lemma2_step1(LP: Programme, u: Vector, sign: int = 1) -> Conclusions:
    for i, (b, flow) in enumerate(zip(LP.b, LP.image(LP.candidate(u)))):
        yield "∇g_D", equal(partial(LP.dual, u, i), b + sign * flow), f"i = {i}"


lemma2_step1_repaired = lemma2_step1.repaired(
    statement=_GRADIENT % "-", constants={"sign": -1}, foil=Foil("the printed sign", sign=1), cost=3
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
    foil=TIGHTER,
    **_LEMMA2,
)
def lemma2_step2(factor: Real | int = 1) -> Stating:
    yield as_in("Lemma 2", STRONGLY_CONVEX, LIKE_LP)
    yield chain(
        norm_m(image),
        mixed * norm(moved),
        mixed * dual(_pushed()) / beta,
        factor * mixed**2 * dual_m(u - w) / beta,
    )
