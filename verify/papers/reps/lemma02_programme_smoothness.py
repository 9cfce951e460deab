"""Lemma 2: the dual of a regularised linear programme is smooth."""

from typing import Any

from verify.arithmetic import R, Real, chain, dot, equal, minus, norm, sqrt, squared_norm
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.papers.reps.duality import partial
from verify.papers.reps.instances.conjugate_pairs import (
    FAMILIES,
    SMOOTH,
    TIGHT_PROGRAMMES,
    Programme,
    mixed_squared,
    programme_points,
)
from verify.papers.reps.lemma01_conjugate_smoothness.steps import LEMMA1_STEP, TIGHTER
from verify.papers.reps.norms import DUAL
from verify.solvers.reps import Vector


@claim(
    "reps.lemma2",
    title="The dual of a regularised linear programme is smooth",
    statement=r"""Let $F$ be $\beta$-strongly convex in an $\ell_p$ norm $\|\cdot\|$. The dual
    $g_D(v) = \langle v, b\rangle + F^*(r - E^\top v)$ of maximising $\langle r, \lambda\rangle -
    F(\lambda)$ subject to $E\lambda = b$ is $\|E\|_{\cdot,*}^2/\beta$-smooth in the dual norm.
    Here $\|E\|_{\cdot,*}$ is the norm of the vector that lists the dual norms of the rows of
    $E$.""",
    given=programme_points(),
    hypotheses={"β > 0": lambda LP: LP.F.beta > 0},
    edges=TIGHT_PROGRAMMES,
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    reading=f"""One norm serves both ℝᵐ and ℝⁿ, so it is read as an ℓp norm. The proof needs a norm
    that grows with the size of each entry, and for other norms the bound can fail. {SMOOTH}""",
    method=FAMILIES,
    uses=("reps.lemma1",),
)
def lemma2(LP: Programme, u: Vector, w: Vector, factor: Real | int = 1) -> Conclusions:
    p = LP.F.p
    alpha = factor * mixed_squared(LP.E, p) / LP.F.beta
    remainder = LP.dual(u) - LP.dual(w) - dot(LP.gradient(w), minus(u, w))
    yield f"ℓ{p}", remainder <= alpha / 2 * squared_norm(minus(u, w), DUAL[p])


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
        kind="slip",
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


@claim(
    "reps.lemma2.step2",
    title="The gradient of the dual is Lipschitz",
    statement=r"""In an $\ell_p$ norm, with $\lambda_i = \nabla F^*(r - E^\top v_i)$,
    $$\begin{aligned} \|E(\lambda_1 - \lambda_2)\| &\le \|E\|_{\cdot,*} \|\lambda_1 - \lambda_2\| \\
    &\le \tfrac1\beta \|E\|_{\cdot,*} \|E^\top (v_1 - v_2)\|_* \\
    &\le \tfrac1\beta \|E\|_{\cdot,*}^2 \|v_1 - v_2\|_*. \end{aligned}$$""",
    foil=TIGHTER,
    uses=("reps.lemma1.step1",),
    **_LEMMA2,
)
def lemma2_step2(LP: Programme, u: Vector, w: Vector, factor: Real | int = 1) -> Conclusions:
    p, beta = LP.F.p, LP.F.beta
    size, moved = sqrt(mixed_squared(LP.E, p)), minus(LP.candidate(u), LP.candidate(w))
    yield from chain(
        norm(LP.image(moved), p),
        size * norm(moved, p),
        size * norm(LP.prices(minus(u, w)), DUAL[p]) / beta,
        factor * size**2 * norm(minus(u, w), DUAL[p]) / beta,
    )
