"""What is drawn beside an MDP: points of the dual, tables, policies and parameters."""

from verify import flat
from verify.arithmetic import convert
from verify.papers.reps.theory import *
from verify.solvers import reps
from verify.solvers.reps import KL

from ..theory.run import ENCLOSED
from . import edges
from .perturbations import EPSILONS, error_shares
from .runs import hundredths


def moderate_alphas() -> st.SearchStrategy[Fraction]:
    """c and c′ grow as α → 1, and with them the T that is demanded."""
    return st.just(Fraction(2)) | rationals("5/4", 2)


@st.composite
def two_points(draw: st.DrawFn, n: int, unit: Number) -> tuple[Any, Any]:
    """Two distinct points, from 10⁻⁶ to 100 units apart, and up to 100 units from the origin."""
    size, distance = unit * draw(magnitudes(-3, 2)), unit * draw(magnitudes(-6, 2))
    start, step = draw(vectors(rationals(-1, 1), n)), draw(vectors(rationals(-1, 1), n))
    step = step if any(step) else (Fraction(1), *step[1:])
    w = tuple(size * a for a in start)
    return tuple(a + distance * b for a, b in zip(w, step)), w


def point_and_policy(M: MDP) -> st.SearchStrategy[Instance]:
    return st.builds(lambda rest, pi: {**rest, "pi": pi}, dual_points(M), policies(M))


@st.composite
def dual_pairs(draw: st.DrawFn, M: MDP) -> Instance:
    """η, and two dual vectors on the scale 1/η on which J_D bends, or on the rewards' scale."""
    eta = draw(etas())
    u, w = draw(two_points(M.S, draw(st.sampled_from([1 / eta, Fraction(1)]))))
    return {"eta": eta, "u": u, "w": w}


@st.composite
def dual_points_near_optimum(draw: st.DrawFn, M: MDP) -> Instance:
    """The same, or a v near the minimiser of least norm, where the bound is smallest."""
    drawn = draw(dual_points(M))
    if draw(st.booleans()) or min(flat(M.q)) <= 0:
        return drawn
    eta, shrink = drawn["eta"], draw(magnitudes(-9, 0))
    best = convert(reps.optimum(M, KL(eta), 30).v, lambda x: Real(x).fraction())
    centre = (max(best) + min(best)) / 2
    return {"eta": eta, "v": tuple(x - centre + shrink * y for x, y in zip(best, drawn["v"]))}


@st.composite
def two_distributions(draw: st.DrawFn) -> Instance:
    """η, α, q, and distributions λ and w that may be near each other."""
    n, step = draw(st.integers(2, 4)), draw(magnitudes(-6, 0))
    q, x, far = draw(distributions(n, positive=True)), *(draw(distributions(n)) for _ in "xy")
    y = tuple(a + step * (b - a) for a, b in zip(x, far))
    return {**draw(parameters()), "q": q, "lam": x, "w": y}


def dual_points_and_policies(M: MDP) -> st.SearchStrategy[Instance]:
    """η, α, a dual vector v, and a policy for the states to which λ^v gives no mass."""
    points = with_alpha(dual_points(M))
    return st.builds(lambda point, pi: {**point, "otherwise": pi}, points, policies(M))


WITH_PARAMETERS = About("M", regular_mdps(), lambda M: parameters())


def estimates(M: MDP) -> st.SearchStrategy[Instance]:
    @st.composite
    def draws(draw: st.DrawFn) -> Instance:
        eta, n = draw(magnitudes(-4, 4)), len(M.pairs)
        size = draw(magnitudes(-1, 3))
        v = tuple(size * x for x in draw(vectors(rationals(-1, 1), M.S)))
        epsilon = draw(EPSILONS) / max(eta, Fraction(1))
        return edges.estimated(M, eta, v, epsilon, draw(error_shares(n)), draw(error_shares(n)))

    return draws()


def with_steps(_: MDP) -> st.SearchStrategy[Instance]:
    return st.builds(
        lambda drawn, T: {**drawn, "T": T}, parameters(), st.integers(ENCLOSED + 1, 2000)
    )


@st.composite
def arguments(draw: st.DrawFn) -> Instance:
    """η, α, q, an argument u on the scale 1/η, and a distribution λ to compete with λ(u)."""
    n, drawn = draw(st.integers(1, 4)), draw(parameters())
    size = draw(magnitudes(-2, 2)) / drawn["eta"]
    u = tuple(size * x for x in draw(vectors(rationals(-1, 1), n)))
    q, lam = draw(distributions(n, positive=True)), draw(distributions(n))
    return {**drawn, "q": q, "u": u, "lam": lam}


TSALLIS_PAIRS = About("M", mdps(), lambda M: with_alpha(dual_pairs(M)))


@st.composite
def points_of_the_box(draw: st.DrawFn, M: MDP) -> Instance:
    """η, α, and a v no larger than 1/(1 − γ) or 1/η, and so within Lemma 22's radius."""
    drawn = draw(parameters())
    size = draw(st.sampled_from([1 / (1 - M.gamma), 1 / drawn["eta"]])) * draw(magnitudes(-3, 0))
    return {**drawn, "v": tuple(size * x for x in draw(vectors(rationals(-1, 1), M.S)))}


@st.composite
def entropy_pairs(draw: st.DrawFn) -> Instance:
    n = draw(st.integers(2, 5))
    y, q = draw(distributions(n, positive=True)), draw(distributions(n, positive=True))
    t = draw(magnitudes(-6, 0))
    x = tuple(a + t * (b - a) for a, b in zip(y, draw(distributions(n))))
    return {"n": n, "eta": draw(magnitudes(-6, 6)), "x": x, "y": y, "q": q}


def any_table(M: MDP) -> st.SearchStrategy[Instance]:
    return st.builds(
        lambda drawn, lam: {**drawn, "lam": lam}, parameters(), distributions(len(M.pairs))
    )


@st.composite
def tsallis_tables(draw: st.DrawFn, M: MDP) -> Instance:
    """η, α, v, a table λ > 0, and a table w that may be near it."""
    n, step = len(M.pairs), draw(magnitudes(-6, 0))
    here, far = draw(distributions(n, positive=True)), draw(distributions(n))
    near = tuple(a + step * (b - a) for a, b in zip(here, far))
    return {**draw(with_alpha(dual_points(M))), "lam": here, "w": near}


def with_policy(M: MDP) -> st.SearchStrategy[Instance]:
    """η, and any policy in the place of π_T."""
    return st.fixed_dictionaries({"eta": etas(), "pi": policies(M)})


@st.composite
def two_tables(draw: st.DrawFn, M: MDP) -> Instance:
    lam, far = (flat(draw(policies(M, positive=True))) for _ in range(2))
    share = draw(magnitudes(-9, 0))
    near = tuple(x + share * (y - x) for x, y in zip(lam, far))
    return {**draw(dual_points(M)), "lam": tuple(lam), "w": near}


@st.composite
def entropy_points(draw: st.DrawFn) -> Instance:
    n = draw(st.integers(1, 5))
    lam, q = draw(distributions(n, positive=True)), draw(distributions(n, positive=True))
    eta, u = draw(magnitudes(-6, 6)), draw(vectors(rationals(-2, 2), n))
    return {"n": n, "eta": eta, "u": u, "lam": lam, "q": q}


ANY_POLICY = About("M", regular_mdps(), with_policy)


def alone(models: st.SearchStrategy[MDP]) -> About:
    return About("M", models, lambda M: st.just({}))


POINTS_ON_SEVERAL_STATES = About("M", regular_mdps(states=(2, 4)), dual_points)


REWARD_TOLERANCES = st.fixed_dictionaries({"epsilon": hundredths(12, 28)})
TSALLIS_REWARD_TOLERANCES = st.fixed_dictionaries(
    {"alpha": moderate_alphas(), "epsilon": hundredths(12, 28)}
)
GAP_TOLERANCES = with_alpha(
    st.fixed_dictionaries({"eta": magnitudes(-1, 4), "epsilon": magnitudes(-4, -1)})
)
KL_RUNS = About(
    "M",
    regular_mdps(),
    lambda M: st.fixed_dictionaries({"eta": etas(), "T": st.integers(ENCLOSED + 1, 2000)}),
)


BOXED_POINTS = About(
    "M", regular_mdps(states=(2, 4), actions=(2, 3)) | regular_mdps(), points_of_the_box
)


def any_policy(models: st.SearchStrategy[MDP], positive: bool = False) -> About:
    return About(
        "M", models, lambda M: st.fixed_dictionaries({"pi": policies(M, positive=positive)})
    )


ESTIMATES = About("M", mdps(states=(1, 3), actions=(1, 2), rewards=(0, 1)), estimates)
