"""The statement of Lemma 1."""

from verify.arithmetic import R, Real, dot, minus, squared_norm
from verify.claims import Conclusions, Foil, Lapse, claim
from verify.papers.reps import causes
from verify.papers.reps.instances.conjugate_pairs import (
    FAMILIES,
    SMOOTH,
    TIGHT_POINTS,
    StronglyConvex,
    conjugate_points,
)
from verify.papers.reps.norms import DUAL
from verify.solvers.reps import Vector


@claim(
    "reps.lemma1",
    title="The conjugate of a strongly convex function is smooth",
    statement=r"""Let $F$ be $\beta$-strongly convex on a closed convex set $\mathcal D$ in a norm
    $\|\cdot\|$, and let $F^*(u) = \max_{x \in \mathcal D} \langle u, x\rangle - F(x)$. Then $F^*$
    is $1/\beta$-smooth in the dual norm: $$F^*(u) - F^*(w) - \langle \nabla F^*(w), u - w\rangle
    \le \frac{\|u - w\|_*^2}{2\beta}.$$""",
    given=conjugate_points(),
    hypotheses={"β > 0": lambda F: F.beta > 0},
    edges=TIGHT_POINTS,
    foil=Foil("0.999/β for 1/β", factor=R("0.999")),
    reading=SMOOTH,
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
def lemma1(F: StronglyConvex, u: Vector, w: Vector, factor: Real | int = 1) -> Conclusions:
    remainder = F.conjugate(u) - F.conjugate(w) - dot(F.maximiser(w), minus(u, w))
    yield (
        type(F).__name__,
        remainder <= factor * squared_norm(minus(u, w), DUAL[F.p]) / (2 * F.beta),
    )
