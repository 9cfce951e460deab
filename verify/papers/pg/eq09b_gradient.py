"""(9b): the gradient of V(μ) under the softmax parameterisation.

As a function of one parameter x = θ(s,a), V(μ) is a ratio of two affine functions of eˣ, and so
equals α + β σ(x − x₀) with σ the logistic function. Its range gives |β| ≤ 2‖r‖∞/(1 − γ), and
|σ‴| ≤ 1/8, so a central difference of step h is within h²‖r‖∞ / (24(1 − γ)) of the derivative.
"""

from collections.abc import Callable

from verify import MDP, About, Number, dot, mdps, symbolically
from verify.arithmetic import convert
from verify.logic.library.sums import single_term
from verify.mdp import Table
from verify.mdp.model import dense
from verify.papers.pg.theory import *
from verify.solvers import policy_gradient
from verify.solvers.policy_gradient import softmax_policy

from .instances.any_mdp import (
    DIFFERENCE,
    moved,
    symbolic_mdp,
    with_a_move,
    with_entries,
    with_weights,
)
from .theory import any_mdp
from .theory.any_mdp import (
    DISCOUNTED,
    SOFTMAX,
    actions,
    balanced,
    distribution,
    is_state,
    kernel,
    mu,
    offers,
    performance_difference,
    softmax_policies,
    sum_actions,
    sum_states,
    tilted,
)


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
            "h": DIFFERENCE,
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


h = real("h")


def _before_and_after(M: MDP, theta: Table, s: int, a: int, h: Real) -> dict[Any, Any]:
    return softmax_policies(M, [theta, moved(theta, s, a, h)])


@SOFTMAX.theorem(
    "pg.eq9b.difference",
    title="The exact effect of one parameter, on any MDP",
    lead=r"The parameters $\theta^{(1)}$ are $\theta^{(0)}$, with $h$ added at one pair $(s, a)$.",
    bind=_before_and_after,
    given=About("M", mdps(), with_a_move),
    foil=Foil("the visitation before the move", visiting=0),
    cost=4,
)
def eq9b_difference(visiting: int = 1) -> Stating:
    nudged = theta(1, any_mdp.k, b) == theta(0, any_mdp.k, b) + cases(
        (any_mdp.k == s) & (b == a), h, 0
    )
    yield from (DISCOUNTED, assume(is_state(s), offers(s, a)))
    yield assume(
        {
            "one parameter moves": forall(
                [any_mdp.k, b], is_state(any_mdp.k), offers(any_mdp.k, b), nudged
            )
        }
    )
    slope = d(visiting, s) * pi(0, s, a) * A(0, s, a) / (1 - gamma)
    change = sum_states(any_mdp.k, mu(any_mdp.k) * (V(1, any_mdp.k) - V(0, any_mdp.k)))
    yield change == slope * ((exp(h) - 1) / (1 + pi(0, s, a) * (exp(h) - 1)))
    p = yield proof

    def gain(state: Formula) -> Formula:
        return sum_actions(state, pi(1, state, b) * A(0, state, b))

    moves = p["one parameter moves"]
    here = p.use(one_state, moves(k=s))
    p.know(here)
    only = sum_states(any_mdp.k, cases(any_mdp.k == s, d(1, any_mdp.k) * gain(any_mdp.k), 0))
    with p.show(
        forall(any_mdp.k, is_state(any_mdp.k), any_mdp.k != s, gain(any_mdp.k) == 0)
    ) as elsewhere:
        still = p.use(one_state(s=any_mdp.k, a=0, h=0), moves, kernel["actions"](s=any_mdp.k))
        p.qed(still, exp_sign(x=0))
    local = p.termwise(sum_states(any_mdp.k, d(1, any_mdp.k) * gain(any_mdp.k)) == only, elsewhere)
    single = single_term(f=lambda k: d(1, k) * gain(k), k=s, low=0, high=N - 1)
    p.qed(performance_difference(t=0, u=1), local, single, here)


@SOFTMAX.lemma
def one_state() -> Stating:
    """The gain at a state, one of whose parameters moves by h."""
    nudged = theta(1, s, b) == theta(0, s, b) + cases(b == a, h, 0)
    yield from (DISCOUNTED, assume(is_state(s), offers(s, a), forall(b, offers(s, b), nudged)))
    extra = pi(0, s, a) * (exp(h) - 1)
    yield [
        1 + extra > 0,
        sum_actions(s, pi(1, s, b) * A(0, s, b)) == extra * A(0, s, a) / (1 + extra),
    ]
    p = yield proof
    factor, extra = any_mdp.normaliser(0, s) / any_mdp.normaliser(1, s), pi(0, s, a) * (exp(h) - 1)
    with p.show(
        forall(b, offers(s, b), pi(1, s, b) == factor * (pi(0, s, b) + cases(b == a, extra, 0)))
    ) as new:
        move = cases(b == a, h, 0)
        p.qed(
            p.use(tilted(t=0, u=1, a=b, x=move)),
            p.have(exp(move) == cases(b == a, exp(h), 1), exp_sign(x=move)),
        )

    def average(f: Callable[[Any], Any]) -> Any:
        after, before = (sum_actions(s, pi(when, s, b) * f(b)) for when in (1, 0))
        only = sum_actions(s, cases(b == a, f(b), 0))
        split = p.termwise(after == factor * before + factor * extra * only, new)
        single = single_term(f=f, k=a, low=0, high=actions(s) - 1)
        return p.have(after == factor * (before + extra * f(a)), split, single)

    leads = average(lambda b: A(0, s, b))
    after, before = (sum_actions(s, pi(when, s, b)) for when in (1, 0))
    only = sum_actions(s, cases(b == a, 1, 0))
    split = p.termwise(after == factor * before + factor * extra * only, new)
    mass = p.have(
        factor * (1 + extra) == 1,
        split,
        single_term(f=lambda b: 1, k=a, low=0, high=actions(s) - 1),
        distribution["sums"](t=[0, 1]),
    )
    p.know(p.have(1 + extra > 0, mass, distribution["Z"](t=[0, 1])))
    p.qed(leads, mass, balanced(t=0))
