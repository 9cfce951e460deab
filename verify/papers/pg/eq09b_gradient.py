"""(9b): the gradient of V(μ) under the softmax parameterisation.

As a function of one parameter x = θ(s,a), V(μ) is a ratio of two affine functions of eˣ, and so
equals α + β σ(x − x₀) with σ the logistic function. Its range gives |β| ≤ 2‖r‖∞/(1 − γ), and
|σ‴| ≤ 1/8, so a central difference of step h is within h²‖r‖∞ / (24(1 − γ)) of the derivative.
"""

from typing import Any

import verify
from verify import MDP, Number, claim, logits, mdps
from verify.mdp import Table
from verify.modelling import Conclusions
from verify.solvers import policy_gradient as solver
from verify.theories.mdp import *

from .instances.generators import about
from .instances.steps import BANDIT, DIFFERENCES, moved

theta = parameters("theta")


def _objective(M: MDP, theta: Table) -> Number:
    return verify.dot(M.mu, M.evaluate(solver.softmax_policy(theta)).V)


def _differentiated(M: MDP, theta: Table) -> dict[Any, Any]:
    """The gradient is a derivative, so that the formula is not compared with itself."""
    slopes = {gradient: lambda _: verify.flat(verify.gradient(lambda x: _objective(M, x), theta))}
    return discounted.defaults["bind"](M) | slopes


@discounted.theorem(
    "pg.eq9b",
    title="The softmax policy gradient",
    lead=r"Here $J(\theta)$ is $V^{\pi_\theta}(\mu)$, and $\nabla J$ has its partial derivatives.",
    bind=_differentiated,
    given=about(mdps(states=(1, 3), actions=(1, 3)), theta=logits),
    foil=Foil("1.001 times the formula", factor=R("1.001")),
    method="V(μ) is differentiated automatically, on dual numbers.",
    cost=16,
)
def eq9b(factor: Real | int = 1) -> Stating:
    now = softmax(theta)
    formula = factor * d(now)(s) * now(s, a) * A(now)(s, a) / (1 - gamma)
    yield "(9b)", for_all_actions(gradient(theta)(s, a) == formula)
    p = yield proof
    p.qed(policy_gradient)


@claim(
    "pg.eq9b.numeric",
    title="The softmax policy gradient, against a central difference",
    statement=r"""For every MDP, every $\theta$ and every state-action pair,
    $$\frac{\partial V^{\pi_\theta}(\mu)}{\partial \theta(s,a)} = \frac{1}{1-\gamma}\,
    d_\mu^{\pi_\theta}(s)\, \pi_\theta(a \mid s)\, A^{\pi_\theta}(s,a).$$""",
    given=DIFFERENCES,
    edges=[BANDIT],
    foil=Foil("25 for 24 in the bound on the central difference's error", C=25),
    method="The formula is compared with a central difference of step h = 10⁻²⁰, whose error is "
    "at most h²‖r‖∞/(24(1 − γ)). The slack is that of this bound, which a bandit attains.",
)
def eq9b_numeric(M: MDP, theta: Table, entries: Any, h: Real, C: int = 24) -> Conclusions:
    formula = solver.gradient(M, M.evaluate(solver.softmax_policy(theta)))
    truncation = h**2 * maximum(abs(r) for row in M.r for r in row) / (C * (1 - M.gamma))
    for s, a in entries:
        above, below = (_objective(M, moved(theta, s, a, by)) for by in (h, -h))
        error = (above - below) / (2 * h) - formula[s][a]
        yield "(9b)", abs(error) <= truncation, f"s = {s}, a = {a}"
