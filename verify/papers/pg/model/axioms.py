"""All that the proofs take for granted: the equations of the hard MDP, softmax, and the update.

Each is tested on the solvers. They speak of the discrete iterates, and never of the flow.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import exp, maximum
from verify.arithmetic.formula import Formula
from verify.arithmetic.strategies import magnitudes
from verify.claims.theorems import axiom
from verify.logic import Stating, between, cases, forall
from verify.papers.pg.definitions import ALIKE
from verify.papers.pg.generators import hard_mdp, hard_mdps, leaning, with_logits, with_policy
from verify.papers.pg.model import written
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.parameters import H, N, eta, gamma, m, n1, n2, p_, r, tau
from verify.papers.pg.model.settings import ASCENT, POLICY, RUN
from verify.papers.pg.model.states import (
    a,
    a0,
    a1,
    a2,
    bar,
    has_two_actions,
    is_action,
    is_key,
    is_primary,
    s,
)
from verify.papers.pg.model.symbols import ANY, Q, Q_star, V, V_star, Z, d, gradient, pi, t, theta

_MODELS = hard_mdps(depths=(2, 4), c_p=None, sizes=(1, 2, 3)) | hard_mdps()
_UNEVEN = hard_mdp(Fraction(9, 10) ** 6, 4, "3/2", m=2, n1=3, n2=5, padding=1)
"""Small enough to be written out, and no two of its sizes are the same."""
_ANY_POLICY: dict[str, Any] = {
    "setting": POLICY,
    "given": with_policy(_MODELS),
    "edges": [{"M": _UNEVEN, "pi": leaning(_UNEVEN, "1/5")}],
    "bind": written.one_policy,
    "method": written.METHOD,
    "cost": 8,
}
STEPS = st.builds(
    lambda start, eta: {**start, "eta": eta},
    with_logits(hard_mdps(depths=(2, 3), sizes=(1, 2)) | hard_mdps(depths=(2, 4))),
    magnitudes(-12, 2),
)
"""A small hard MDP, any θ on it, and any step size."""
_ANY_STEP = _ANY_POLICY | {
    "setting": ASCENT,
    "given": STEPS,
    "edges": [{"M": _UNEVEN, "theta": leaning(_UNEVEN, "1/5"), "eta": Fraction(3)}],
    "bind": written.iterates,
    "cost": 20,
}


@axiom("pg.axiom.policy", title="A policy is a distribution over actions", **_ANY_POLICY)
def policy() -> Stating:
    yield HARD_MDP
    x0, x1, x2 = (pi(ANY, s, action) for action in (a0, a1, a2))
    yield "signs", forall([s, a], is_key(s), is_action(s, a), pi(ANY, s, a) >= 0)
    yield "sums", forall(s, is_primary(s), x0 + x1 + x2 == 1)
    yield "sums", forall(s, has_two_actions(s), x0 + x1 == 1)


@axiom("pg.axiom.value", title="A value is the average of the Q-values", **_ANY_POLICY)
def value() -> Stating:
    yield HARD_MDP
    x0, x1, x2 = (pi(ANY, s, action) * Q(ANY, s, action) for action in (a0, a1, a2))
    yield forall(s, is_primary(s), V(ANY, s) == x0 + x1 + x2)
    yield forall(s, has_two_actions(s), V(ANY, s) == x0 + x1)


def _look_ahead(V: Callable[..., Formula], Q: Callable[..., Formula]) -> Stating:
    """One step through (15)–(19)."""
    yield HARD_MDP
    primary = [
        Q(s, a0) == r(s) + gamma**2 * p_ * tau(s - 2),
        Q(s, a1) == gamma * V(bar(s - 1)),
        Q(s, a2) == r(s) + gamma * p_ * V(bar(s - 2)),
    ]
    adjoint = [Q(bar(s), a0) == gamma * tau(s), Q(bar(s), a1) == gamma * V(s)]
    buffer = [Q(s, a0) == -(gamma ** (2 * s)), Q(s, a1) == gamma ** (2 * s)]
    yield "primary", forall(s, between(3, s, H), primary)
    yield "adjoint", forall(s, between(1, s, H), adjoint)
    yield "buffer", forall(s, between(1, s, 2), buffer)
    yield "absorbing", V(0) == 0


@axiom(
    "pg.axiom.bellman",
    title="The Bellman equations",
    lead="A Q-value is the reward, and γ times the next value. The absorbing state is worth 0.",
    reading=ALIKE,
    **_ANY_POLICY,
)
def bellman() -> Stating:
    yield from _look_ahead(partial(V, ANY), partial(Q, ANY))


@axiom(
    "pg.axiom.optimality",
    title="The Bellman optimality equations",
    lead="The optimal values meet the Bellman equations, and each is its largest Q-value.",
    **_ANY_POLICY | {"bind": written.optimum},
)
def optimality() -> Stating:
    yield from _look_ahead(V_star, Q_star)
    x0, x1, x2 = (Q_star(s, action) for action in (a0, a1, a2))
    yield "best", forall(s, is_primary(s), V_star(s) == maximum(x0, x1, x2))
    yield "best", forall(s, has_two_actions(s), V_star(s) == maximum(x0, x1))


@axiom(
    "pg.axiom.flow",
    title="The flow equations",
    lead="A state's visitation is its share of the start, and γ times what flows into it. A booster"
    " has no more than its share of the start.",
    reading=ALIKE,
    **_ANY_POLICY,
)
def flow() -> Stating:
    yield HARD_MDP
    start = (1 - gamma) / N
    inflow = gamma * (m * start + d(ANY, bar(s)) * pi(ANY, bar(s), a1))
    walking = cases(between(3, s + 1, H), d(ANY, s + 1) * pi(ANY, s + 1, a1), 0)
    leaking = cases(s + 2 <= H, p_ * d(ANY, s + 2) * pi(ANY, s + 2, a2), 0)
    copies = cases(s == 1, n1, n2)
    yield "primary", forall(s, between(3, s, H), d(ANY, s) == start + inflow)
    yield "buffer", forall(s, between(1, s, 2), d(ANY, s) == start + inflow / copies)
    yield (
        "adjoint",
        forall(
            s, between(1, s, H), d(ANY, bar(s)) == start + gamma * (m * start + walking + leaking)
        ),
    )


@axiom("pg.axiom.softmax", title="The softmax policy (7)", **_ANY_STEP)
def softmax() -> Stating:
    yield HARD_MDP
    weight = exp(theta(t, s, a)) / Z(t, s)
    yield forall([t, s, a], is_key(s), is_action(s, a), pi(t, s, a) == weight)


@axiom("pg.axiom.update", title="The update (9a), (9b)", **_ANY_STEP)
def update() -> Stating:
    yield HARD_MDP
    moved = theta(t + 1, s, a) == theta(t, s, a) + eta * gradient(t, s, a)
    yield forall([t, s, a], t >= 0, is_key(s), is_action(s, a), moved)


@axiom(
    "pg.axiom.start",
    title="The run starts from the uniform policy",
    setting=RUN,
    given=STEPS.map(lambda x: {"M": x["M"], "eta": x["eta"]}),
    bind=written.iterates,
    cost=20,
)
def start() -> Stating:
    yield HARD_MDP
    yield forall([s, a], is_key(s), is_action(s, a), theta(0, s, a) == 0)
