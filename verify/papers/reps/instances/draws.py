"""What is drawn beside an MDP: points of the dual, tables, policies and parameters."""

from verify.papers.reps.theory import *

from ..theory.run import ENCLOSED
from . import edges
from .perturbations import EPSILONS, error_shares
from .runs import hundredths


def _signed(draw: st.DrawFn, size: Number, n: int) -> Numbers:
    return tuple(size * x for x in draw(vectors(rationals(-1, 1), n)))


def _toward(here: Numbers, far: Numbers, share: Number) -> Numbers:
    return tuple(a + share * (b - a) for a, b in zip(here, far))


@st.composite
def two_points(draw: st.DrawFn, n: int, unit: Number) -> tuple[Numbers, Numbers]:
    """Two distinct points, from 10⁻⁶ to 100 units apart, and up to 100 units from the origin."""
    size, distance = unit * draw(magnitudes(-3, 2)), unit * draw(magnitudes(-6, 2))
    w, step = _signed(draw, size, n), _signed(draw, distance, n)
    return tuple(a + b for a, b in zip(w, step if any(step) else (distance, *step[1:]))), w


@st.composite
def dual_pairs(draw: st.DrawFn, M: MDP) -> Instance:
    """η, and two dual vectors on the scale 1/η on which J_D bends, or on the rewards' scale."""
    eta = draw(etas())
    u, w = draw(two_points(M.S, draw(st.sampled_from([1 / eta, Fraction(1)]))))
    return {"eta": eta, "u": u, "w": w}


@st.composite
def dual_points_near_optimum(draw: st.DrawFn, M: MDP) -> Instance:
    """Any dual point, or a v near the minimiser of least norm, where the bound is smallest."""
    drawn = draw(dual_points(M))
    if draw(st.booleans()) or min(flat(M.q)) <= 0:
        return drawn
    eta, shrink = drawn["eta"], draw(magnitudes(-9, 0))
    best = convert(reps.optimum(M, reps.KL(eta), 30).v, lambda x: Real(x).fraction())
    centre = (max(best) + min(best)) / 2
    return {"eta": eta, "v": tuple(x - centre + shrink * y for x, y in zip(best, drawn["v"]))}


def dual_points_and_policies(M: MDP) -> st.SearchStrategy[Instance]:
    """η, α, a dual vector v, and a policy for the states to which λ^v gives no mass."""
    return with_more(with_alpha(dual_points(M)), otherwise=policies(M))


@st.composite
def points_of_the_box(draw: st.DrawFn, M: MDP) -> Instance:
    """η, α, and a v no larger than 1/(1 − γ) or 1/η, and so within Lemma 22's radius."""
    drawn = draw(parameters())
    size = draw(st.sampled_from([1 / (1 - M.gamma), 1 / drawn["eta"]])) * draw(magnitudes(-3, 0))
    return {**drawn, "v": _signed(draw, size, M.S)}


@st.composite
def two_tables(draw: st.DrawFn, M: MDP, positive: bool = True) -> Instance:
    """η, v, a table λ > 0, and a table w that may be near it."""
    kinds: list[Any] = [partial(policies, M), partial(distributions, len(M.pairs))]
    kind = draw(st.sampled_from(kinds))
    lam, far = (tuple(flat(draw(kind(positive=x)))) for x in (True, positive))
    return {"lam": lam, "w": _toward(lam, far, draw(magnitudes(-9, 0))), **draw(dual_points(M))}


@st.composite
def two_distributions(draw: st.DrawFn) -> Instance:
    """η, α, q, and distributions λ and w that may be near each other."""
    n, step = draw(st.integers(2, 4)), draw(magnitudes(-6, 0))
    q, x, far = draw(distributions(n, positive=True)), *(draw(distributions(n)) for _ in "xy")
    return {**draw(parameters()), "q": q, "lam": x, "w": _toward(x, far, step)}


@st.composite
def arguments(draw: st.DrawFn) -> Instance:
    """η, α, q, an argument u on the scale 1/η, and a distribution λ to compete with λ(u)."""
    n, drawn = draw(st.integers(1, 4)), draw(parameters())
    u = _signed(draw, draw(magnitudes(-2, 2)) / drawn["eta"], n)
    q, lam = draw(distributions(n, positive=True)), draw(distributions(n))
    return {**drawn, "q": q, "u": u, "lam": lam}


@st.composite
def entropy_pairs(draw: st.DrawFn) -> Instance:
    """η, q, a distribution y > 0, and a distribution x that may be near it."""
    n = draw(st.integers(2, 5))
    y, q = draw(distributions(n, positive=True)), draw(distributions(n, positive=True))
    x = _toward(y, share=draw(magnitudes(-6, 0)), far=draw(distributions(n)))
    return {"n": n, "eta": draw(magnitudes(-6, 6)), "x": x, "y": y, "q": q}


@st.composite
def entropy_points(draw: st.DrawFn) -> Instance:
    """η, q, an argument u of the conjugate, and a distribution λ."""
    n = draw(st.integers(1, 5))
    lam, q = draw(distributions(n, positive=True)), draw(distributions(n, positive=True))
    return {"n": n, "eta": draw(magnitudes(-6, 6)), "u": _signed(draw, 2, n), "lam": lam, "q": q}


@st.composite
def _estimates(draw: st.DrawFn, M: MDP) -> Instance:
    eta, n = draw(magnitudes(-4, 4)), len(M.pairs)
    v = _signed(draw, draw(magnitudes(-1, 3)), M.S)
    epsilon = draw(EPSILONS) / max(eta, Fraction(1))
    return edges.estimated(M, eta, v, epsilon, draw(error_shares(n)), draw(error_shares(n)))


def beside(models: st.SearchStrategy[MDP], **symbols: Any) -> About:
    """An MDP, and symbols from these strategies. A function makes its strategy from the MDP."""

    def rest(M: MDP) -> st.SearchStrategy[Instance]:
        return st.fixed_dictionaries({k: x(M) if callable(x) else x for k, x in symbols.items()})

    return About("M", models, rest)


ESTIMATES = About("M", mdps(states=(1, 3), actions=(1, 2), rewards=(0, 1)), _estimates)
TSALLIS_PAIRS = About("M", mdps(), lambda M: with_alpha(dual_pairs(M)))
STEPS, TOLERANCES = st.integers(ENCLOSED + 1, 2000), hundredths(12, 28)
MODERATE_ALPHAS = st.just(Fraction(2)) | rationals("5/4", 2)
"""c and c′ grow as α → 1, and with them the T that is demanded."""
