"""All that the proofs take for granted: the equations of the hard MDP, softmax, and the update.

Each is tested on the solvers. They speak of the discrete iterates, and never of the flow.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from verify.papers.pg.model import *

from ..instances.generators import leaning, with_policy
from ..instances.steps import AXIOM_MODELS, STARTS, UNEVEN
from ..instances.written import METHOD, iterates, one_policy, optimum
from .readings import ALIKE
from .settings import ASCENT, POLICY, RUN

EVALUATED = POLICY.narrowed(
    given=with_policy(AXIOM_MODELS),
    edges=[{"M": UNEVEN, "pi": leaning(UNEVEN, "1/5")}],
    bind=one_policy,
    method=METHOD,
    cost=8,
)


@EVALUATED.axiom("pg.axiom.policy", title="A policy is a distribution over actions")
def policy() -> Stating:
    x0, x1, x2 = (pi(ANY, s, action) for action in (a0, a1, a2))
    yield "signs", forall([s, a], is_key(s), is_action(s, a), pi(ANY, s, a) >= 0)
    yield "sums", forall(s, is_primary(s), x0 + x1 + x2 == 1)
    yield "sums", forall(s, has_two_actions(s), x0 + x1 == 1)


@EVALUATED.axiom("pg.axiom.value", title="A value is the average of the Q-values")
def value() -> Stating:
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


@EVALUATED.axiom(
    "pg.axiom.bellman",
    title="The Bellman equations",
    lead="A Q-value is the reward, and γ times the next value. The absorbing state is worth 0.",
    reading=ALIKE,
)
def bellman() -> Stating:
    yield from _look_ahead(partial(V, ANY), partial(Q, ANY))


@EVALUATED.axiom(
    "pg.axiom.optimality",
    title="The Bellman optimality equations",
    lead="The optimal values meet the Bellman equations, and each is its largest Q-value.",
    bind=optimum,
)
def optimality() -> Stating:
    yield from _look_ahead(V_star, Q_star)
    x0, x1, x2 = (Q_star(s, action) for action in (a0, a1, a2))
    yield "best", forall(s, is_primary(s), V_star(s) == maximum(x0, x1, x2))
    yield "best", forall(s, has_two_actions(s), V_star(s) == maximum(x0, x1))


@EVALUATED.axiom(
    "pg.axiom.flow",
    title="The flow equations",
    lead="A state's visitation is its share of the start, and γ times what flows into it. A booster"
    " has no more than its share of the start.",
    reading=ALIKE,
)
def flow() -> Stating:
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


STEPPED = ASCENT.narrowed(
    given=STARTS,
    edges=[{"M": UNEVEN, "theta": leaning(UNEVEN, "1/5"), "eta": Fraction(3)}],
    bind=iterates,
    method=METHOD,
    cost=20,
)


@STEPPED.axiom("pg.axiom.softmax", title="The softmax policy (7)")
def softmax() -> Stating:
    weight = exp(theta(t, s, a)) / Z(t, s)
    yield forall([t, s, a], is_key(s), is_action(s, a), pi(t, s, a) == weight)


@STEPPED.axiom("pg.axiom.update", title="The update (9a), (9b)")
def update() -> Stating:
    moved = theta(t + 1, s, a) == theta(t, s, a) + eta * gradient(t, s, a)
    yield forall([t, s, a], t >= 0, is_key(s), is_action(s, a), moved)


@RUN.axiom(
    "pg.axiom.start",
    title="The run starts from the uniform policy",
    given=STARTS.map(lambda x: {"M": x["M"], "eta": x["eta"]}),
    bind=iterates,
    cost=20,
)
def start() -> Stating:
    yield forall([s, a], is_key(s), is_action(s, a), theta(0, s, a) == 0)
