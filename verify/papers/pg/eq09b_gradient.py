"""(9b): the gradient of V(μ) under the softmax parameterisation.

As a function of one parameter x = θ(s,a), V(μ) is a ratio of two affine functions of eˣ, and so
equals α + β σ(x − x₀) with σ the logistic function. Its range gives |β| ≤ 2‖r‖∞/(1 − γ), and
|σ‴| ≤ 1/8, so a central difference of step h is within h²‖r‖∞ / (24(1 − γ)) of the derivative.
"""

from collections.abc import Iterator
from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, convert, dot, equal, maximum
from verify.claims import About, Conclusions, Foil, Instance, claim
from verify.claims.proving import symbolically
from verify.mdp import MDP, Table
from verify.mdp.generators import logits, mdps, policies
from verify.mdp.model import dense
from verify.solvers.policy_gradient import gradient, softmax_policy

_STEP = Fraction(1, 10**20)


def with_entries(M: MDP) -> st.SearchStrategy[Instance]:
    """θ, the step h, and a few of the entries that can be differentiated in."""
    movable = [(s, a) for s, a in M.pairs if M.shape[s] > 1] or M.pairs
    entries = st.lists(st.sampled_from(movable), min_size=1, max_size=4, unique=True).map(tuple)
    return st.fixed_dictionaries({"theta": logits(M), "entries": entries, "h": st.just(_STEP)})


def moved(theta: Table, s: int, a: int, by: Real) -> Table:
    rows = [list(row) for row in theta]
    rows[s][a] += by
    return rows


@claim(
    "pg.eq9b",
    title="The softmax policy gradient",
    statement=r"""For every MDP, every $\theta$ and every state-action pair,
    $$\frac{\partial V^{\pi_\theta}(\mu)}{\partial \theta(s,a)} = \frac{1}{1-\gamma}\,
    d_\mu^{\pi_\theta}(s)\, \pi_\theta(a \mid s)\, A^{\pi_\theta}(s,a).$$""",
    given=About("M", mdps(), with_entries),
    edges=[
        {
            "M": dense("1/2", [[[1], [1]]], [[1, -1]]),
            "theta": ((Fraction(0), Fraction(0)),),
            "entries": ((0, 0),),
            "h": _STEP,
        }
    ],
    foil=Foil("25 for 24 in the bound on the central difference's error", C=25),
    method="The formula is compared with a central difference of step h = 10⁻²⁰, whose error is "
    "at most h²‖r‖∞/(24(1 − γ)). The slack is that of this bound, which a bandit attains.",
)
def eq9b(
    M: MDP, theta: Table, entries: tuple[tuple[int, int], ...], h: Real, C: int = 24
) -> Conclusions:
    def V(theta: Table) -> Number:
        return dot(M.mu, M.evaluate(softmax_policy(theta)).V)

    formula = gradient(M, M.evaluate(softmax_policy(theta)))
    truncation = h**2 * maximum(abs(r) for row in M.r for r in row) / (C * (1 - M.gamma))
    for s, a in entries:
        difference = (V(moved(theta, s, a, h)) - V(moved(theta, s, a, -h))) / (2 * h)
        yield "(9b)", abs(difference - formula[s][a]) <= truncation, f"s = {s}, a = {a}"


def _symbolic_mdp() -> Iterator[Instance]:
    import sympy

    def table(name: str) -> Table:
        return tuple(sympy.symbols(f"{name}{s}_:2", real=True) for s in range(2))

    gamma, m = sympy.symbols("gamma m", positive=True)
    successors = tuple(tuple(((0, p), (1, 1 - p)) for p in row) for row in table("P"))
    yield {"M": MDP(gamma, successors, table("r"), (m, 1 - m), ()), "w": table("w")}


def _with_weights(M: MDP) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"M": st.just(M), "w": policies(M, positive=True)})


def _normalised(w: Table) -> Table:
    return [[x / sum(row) for x in row] for row in w]


def _derivative(M: MDP, w: Table, s: int, a: int) -> Number:
    """∂V(μ)/∂θ(s,a) = w ∂V(μ)/∂w at w = exp θ(s,a), by sympy's own differentiation."""
    import sympy

    x = sympy.Dummy()
    rows = [list(row) for row in convert(w, sympy.sympify)]
    at, rows[s][a] = rows[s][a], x
    model = convert(M, sympy.sympify)
    slope = (x * sympy.diff(dot(model.mu, model.evaluate(_normalised(rows)).V), x)).xreplace(
        {x: at}
    )
    return R(slope) if slope.is_Rational else slope


@claim(
    "pg.eq9b.symbolic",
    title="The softmax policy gradient, on a symbolic MDP",
    statement=r"""The formula (9b) holds on every MDP with two states and two actions in each,
    whatever $\gamma$, $P$, $r$, $\mu$ and $\theta$ are.""",
    given=mdps(states=(2, 2), actions=(2, 2)).flatmap(_with_weights),
    hypotheses={"two states, two actions": lambda M: M.shape == (2, 2)},
    proof=symbolically(_symbolic_mdp, "2 states and 2 actions, with every entry a symbol"),
    method="The variables are w = exp θ, in which V(μ) is a rational function.",
    cost=8,
)
def eq9b_symbolic(M: MDP, w: Table) -> Conclusions:
    formula = gradient(M, M.evaluate(_normalised(w)))
    for s, a in M.pairs:
        yield "(9b)", equal(_derivative(M, w, s, a), formula[s][a]), f"s = {s}, a = {a}"
