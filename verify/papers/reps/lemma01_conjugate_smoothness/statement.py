"""The statement of Lemma 1."""

from typing import Any

from verify.arithmetic import R, Real
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, define, family, forall, lemma, real, vector
from verify.papers.reps import causes
from verify.papers.reps.convexity import (
    a,
    above_tangent,
    as_in,
    b,
    c,
    dual,
    inner,
    is_convex_set,
    is_dual,
    member,
    norm,
    on,
    on_lists,
    sampled,
    scales,
)
from verify.papers.reps.instances.conjugate_pairs import (
    FAMILIES,
    SMOOTH,
    TIGHT_POINTS,
    StronglyConvex,
    conjugate_points,
)
from verify.papers.reps.norms import dual_pair
from verify.solvers.reps import Vector

u, w, beta = vector("u"), vector("w"), real("beta")
height = family("F", "F(#1)", ["vector"])
slope = family("slope", r"\nabla F(#1)", ["vector"], "vector")
maximiser = family("maximiser", r"\nabla F^*(#1)", ["vector"], "vector")


def payoff(price: Any, point: Any) -> Any:
    return inner(price, point) - height(point)


@define("F^*(#1)", u)
def conjugate(u: Any) -> Any:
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
    return {
        **sampled(F.maximiser(u), F.maximiser(w)),
        **on_lists(len(u), functions),
        **dual_pair(norm, dual, F.p, u),
        beta: F.beta,
    }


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


@lemma
def lipschitz() -> Stating:
    yield STRONGLY_CONVEX
    yield norm(maximiser(u) - maximiser(w)) <= dual(u - w) / beta
