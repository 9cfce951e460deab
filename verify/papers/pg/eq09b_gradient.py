"""(9b): the gradient of V(μ) under the softmax parameterisation.

As a function of one parameter x = θ(s,a), V(μ) is a ratio of two affine functions of eˣ, and so
equals α + β σ(x − x₀) with σ the logistic function. Its range gives |β| ≤ 2‖r‖∞/(1 − γ), and
|σ‴| ≤ 1/8, so a central difference of step h is within h²‖r‖∞ / (24(1 − γ)) of the derivative.
"""

from verify import MDP, About, Number, dot, mdps, symbolically
from verify.arithmetic import convert
from verify.mdp import Table
from verify.mdp.model import dense
from verify.papers.pg.theory import *
from verify.solvers import policy_gradient
from verify.solvers.policy_gradient import softmax_policy
from verify.theories import mdp

from .instances.any_mdp import DIFFERENCE, moved, symbolic_mdp, with_entries, with_weights


@claim(
    "pg.eq9b.numeric",
    title="The softmax policy gradient, against a central difference",
    statement=r"""For every MDP, every $\theta$ and every state-action pair,
    $$\frac{\partial V^{\pi_\theta}(\mu)}{\partial \theta(s,a)} = \frac{1}{1-\gamma}\,
    d_\mu^{\pi_\theta}(s)\, \pi_\theta(a \mid s)\, A^{\pi_\theta}(s,a).$$""",
    given=About("M", mdps(), with_entries),
    edges=[
        {
            "M": dense("1/2", [[[1], [1]]], [[1, -1]]),
            "theta": ((Fraction(0), Fraction(0)),),
            "entries": ((0, 0),),
            "h": DIFFERENCE,
        }
    ],
    foil=Foil("25 for 24 in the bound on the central difference's error", C=25),
    method="The formula is compared with a central difference of step h = 10⁻²⁰, whose error is "
    "at most h²‖r‖∞/(24(1 − γ)). The slack is that of this bound, which a bandit attains.",
)
def eq9b_numeric(
    M: MDP, theta: Table, entries: tuple[tuple[int, int], ...], h: Real, C: int = 24
) -> Conclusions:
    def V(theta: Table) -> Number:
        return dot(M.mu, M.evaluate(softmax_policy(theta)).V)

    formula = policy_gradient.gradient(M, M.evaluate(softmax_policy(theta)))
    truncation = h**2 * maximum(abs(r) for row in M.r for r in row) / (C * (1 - M.gamma))
    for s, a in entries:
        difference = (V(moved(theta, s, a, h)) - V(moved(theta, s, a, -h))) / (2 * h)
        yield "(9b)", abs(difference - formula[s][a]) <= truncation, f"s = {s}, a = {a}"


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
    given=mdps(states=(2, 2), actions=(2, 2)).flatmap(with_weights),
    hypotheses={"two states, two actions": lambda M: M.shape == (2, 2)},
    proof=symbolically(symbolic_mdp, "2 states and 2 actions, with every entry a symbol"),
    method="The variables are w = exp θ, in which V(μ) is a rational function.",
    cost=8,
)
def eq9b_symbolic(M: MDP, w: Table) -> Conclusions:
    formula = policy_gradient.gradient(M, M.evaluate(_normalised(w)))
    for s, a in M.pairs:
        yield "(9b)", equal(_derivative(M, w, s, a), formula[s][a]), f"s = {s}, a = {a}"


logits = mdp.parameters("theta")


def _differentiated(M: MDP, w: Table) -> dict[Any, Any]:
    """The gradient is sympy's derivative, so that the formula is not compared with itself."""
    slopes = [_derivative(M, w, s, a) for s, a in M.pairs]
    theta = [[log(x) for x in row] for row in w]
    return mdp.discounted.defaults["bind"](M) | {logits: theta, mdp.gradient: lambda _: slopes}


@mdp.discounted.theorem(
    "pg.eq9b",
    title="The softmax policy gradient",
    lead=r"Here $J(\theta)$ is $V^{\pi_\theta}(\mu)$, and $\nabla J$ has its partial derivatives.",
    bind=_differentiated,
    given=mdps(states=(1, 2), actions=(1, 2)).flatmap(with_weights),
    foil=Foil("1.001 times the formula", factor=R("1.001")),
    method="The variables are w = exp θ, in which V(μ) is a rational function. Computer algebra"
    " differentiates it.",
    cost=16,
)
def eq9b(factor: Real | int = 1) -> Stating:
    now, s = mdp.softmax(logits), mdp.s
    formula = factor * mdp.d(now)(s) * now(s, a) * mdp.A(now)(s, a) / (1 - mdp.gamma)
    yield "(9b)", mdp.for_all_actions(mdp.gradient(logits)(s, a) == formula)
    p = yield proof
    p.qed(mdp.policy_gradient)
