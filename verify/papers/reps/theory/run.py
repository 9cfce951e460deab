"""The iterates of Algorithm 4 on the dual, with either regulariser."""

from collections.abc import Callable
from functools import cache
from itertools import islice

from verify.papers.reps.theory import *
from verify.solvers.accelerated import Iterate
from verify.solvers.reps import KL, Regulariser, Tsallis, descent

from ..algorithm4_accelerated_descent import equations_of
from ..instances.runs import GROUP, domain_radius, exactly, temptations
from . import kl_facts, tsallis
from .convexity import b

t, T = integer("t"), integer("T")
coupled = family("coupled", "x_{#1}", 1, "vector", fixed=True)
"""Algorithm 4's x, at which the gradient is taken."""
iterate = family("iterate", "v_{#1}", 1, "vector", fixed=True)
"""Algorithm 4's y."""
mirrored = family("mirrored", "z_{#1}", 1, "vector", fixed=True)
"""Algorithm 4's z, the point of the mirror step."""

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
    """The smoothness that the run on the KL dual takes."""
    return maximum(S + 1, (1 + gamma) ** 2) * eta


kl_smoothness = _kl_smoothness()


def kl_run(M: MDP, eta: Number) -> dict[Any, Any]:
    return iterates(M, KL(eta))


KL_RUN = Setting("accelerated REPS with the KL regulariser", kl_run, extends=KL_REPS)


def tsallis_run(M: MDP, eta: Number, alpha: Real) -> dict[Any, Any]:
    return iterates(M, Tsallis(eta, alpha)) | own_symbols(M, Tsallis(eta, alpha))


TSALLIS_RUN = Setting("accelerated REPS with the Tsallis regulariser", tsallis_run, extends=TSALLIS)


KL_ALGORITHM = on_the_dual(lambda d: sup(d) ** 2, kl_smoothness, kl_facts.D)


@KL_RUN.axiom(
    "reps.axiom.run",
    title="Algorithm 4 on the KL dual",
    lead=r"It starts from 0, keeps to Lemma 5's box, and takes its gradient step in $\ell_\infty$.",
    method="""On three states with different rewards. With two, or with states that are alike, the
    step must rank equal numbers, and enclosures cannot.""",
    given=About(
        "M",
        temptations().filter(lambda M: len(set(M.r)) == 3),
        lambda M: st.fixed_dictionaries({"eta": st.integers(1, 60).map(Fraction)}),
    ),
    cost=8,
)
def kl_steps() -> Stating:
    yield from REGULAR
    yield from run_equations(KL_ALGORITHM)


TSALLIS_ALGORITHM = on_the_dual(squared, tsallis_smoothness, tsallis.D)


@TSALLIS_RUN.axiom(
    "reps.axiom.tsallis_run",
    title="Algorithm 4 on the Tsallis dual",
    lead=r"It starts from 0, keeps to Lemma 22's box, and takes its gradient step in $\ell_2$.",
    given=About(
        "M",
        temptations(),
        lambda M: with_alpha(st.fixed_dictionaries({"eta": st.integers(1, 60).map(Fraction)})),
    ),
    cost=8,
)
def tsallis_steps() -> Stating:
    yield from STANDARD
    yield from run_equations(TSALLIS_ALGORITHM)


CHANGED_INDEX = r"Run Algorithm 4 with its gradient at $x_{t+1}$, where our copy has $x_t$."
"""It opens each statement about a run."""
REPAIRED_RUN = "Algorithm 4 starts from v = 0, and its index is changed as stated."
FLOAT_RUN = """The run is in float64. The iterate that it reaches is then taken as an exact point,
    and what is said of that point is certified with enclosures."""
LEAST_RUN = f"""Each test takes the least T that the statement allows. {FLOAT_RUN} The generator
    keeps an instance only if its start falls short and its run fits the budget. So the MDPs have
    two or three states, two actions, and moderate γ, β and ρ."""
EPSILON_OPTIMAL = "As in the proof, π is ε-optimal if ⟨λ^π, r⟩ ≥ ⟨λ*, r⟩ − ε, for the best λ*."
RAISED = """The run takes the smoothness max(|S| + 1, (1 + γ)²)η. That exceeds the paper's
    (|S| + 1)η only with one or two states, where Lemma 3 is repaired."""
TSALLIS_READING = f"""{REPAIRED_RUN} Where an iterate gives a state no mass, its policy there is
    q(a|s). {RECONSTRUCTED}"""


_RUNS: dict[str, Any] = {"lead": CHANGED_INDEX, "method": LEAST_RUN, "cost": 3, "group": GROUP}
kl_descent = Setting(KL_RUN.name, extends=KL_RUN, facts=[mdp], fields=_RUNS)
tsallis_descent = Setting(TSALLIS_RUN.name, extends=TSALLIS_RUN, facts=[mdp], fields=_RUNS)
