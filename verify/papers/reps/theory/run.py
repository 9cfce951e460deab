"""The iterates of Algorithm 4 on the dual, with either regulariser."""

from collections.abc import Callable
from functools import cache
from itertools import islice

from verify import Number
from verify.papers.reps.theory import *
from verify.solvers.accelerated import Iterate
from verify.solvers.reps import KL, Regulariser, Tsallis, descent

from ..algorithm4_accelerated_descent import equations_of
from ..instances.runs import domain_radius, exactly
from .convexity import b

t, T = integer("t"), integer("T")
coupled = family("coupled", "x_{#1}", 1, "vector", fixed=True)
iterate = family("iterate", "v_{#1}", 1, "vector", fixed=True)
"""Algorithm 4's y."""
mirrored = family("mirrored", "z_{#1}", 1, "vector", fixed=True)

ENCLOSED = 2
"""So many steps are taken in enclosures, and on them the run's equations are tested."""


def iterates(M: MDP, F: Regulariser) -> dict[Any, Any]:
    """``regularised``, and the run. A later iterate is that of the compiled loop, in float64."""

    @cache
    def first() -> list[Iterate]:
        # The ℓ∞ step ranks the distances to the box's faces, which at 0 are equal only if exact.
        radius = domain_radius(M, F)
        radius = None if radius is None else Real(radius.lower.fraction())
        return list(islice(descent(M, F, radius), ENCLOSED + 1))

    @cache
    def y(t: int) -> Any:
        if t <= ENCLOSED:
            return first()[t].y
        from verify.solvers.reps.compiled import compiled_descent

        [point] = compiled_descent(M, F, domain_radius(M, F), [t])
        return [exactly(entry) for entry in point]

    run = {coupled: lambda t: first()[t].x, iterate: y, mirrored: lambda t: first()[t].z}
    return (
        regularised(M, F)
        | run
        | {t: range(ENCLOSED), b: [[0] * M.S, [(-1) ** k for k in range(M.S)]]}
    )


def on_the_dual(size: Callable[[Any], Any], alpha: Any, radius: Any) -> dict[str, Any]:
    """The values of Algorithm 4's symbols. ``size`` gives the square of its norm."""
    run = {"x": coupled, "y": iterate, "z": mirrored, "h": J_D, "grad": gradient}
    return run | {"n": S, "size": size, "alpha": alpha, "radius": radius}


def run_equations(algorithm: dict[str, Any]) -> Stating:
    """The conclusions of the axiom that defines a run."""
    yield "from 0", forall(s, is_state(s), coupled(0)(s) == 0)
    yield from equations_of(**algorithm).items()


@define(r"\alpha", opaque=True)
def _kl_smoothness() -> Any:
    return maximum(S + 1, (1 + gamma) ** 2) * eta


kl_smoothness = _kl_smoothness()
RAISED = """The run takes the smoothness max(|S| + 1, (1 + γ)²)η. That exceeds the paper's
    (|S| + 1)η only with one or two states, where Lemma 3 is repaired."""


def kl_run(M: MDP, eta: Real) -> dict[Any, Any]:
    return iterates(M, KL(eta))


KL_RUN = Setting("accelerated REPS with the KL regulariser", kl_run, extends=KL_REPS, facts=[mdp])


def tsallis_run(M: MDP, eta: Number, alpha: Real) -> dict[Any, Any]:
    return iterates(M, Tsallis(eta, alpha)) | own_symbols(M, Tsallis(eta, alpha))


TSALLIS_RUN = Setting(
    "accelerated REPS with the Tsallis regulariser", tsallis_run, extends=TSALLIS, facts=[mdp]
)
