"""Appendix E.2: the two phases of the printed proof of Lemma 17, for any policy.

First a₁ takes the lead, as its rescaled probability grows by cπ̂² in each step. Then the other
actions fade in the same way.
"""

from typing import Any

from verify.arithmetic import R, Real, chain, expm1, maximum
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, forall, implies
from verify.papers.pg.instances import stage_policies as policies
from verify.papers.pg.instances.waiting_policies import OF_A_POLICY
from verify.papers.pg.lemma17_finishing_time.proof_any_lead import FLOOR
from verify.papers.pg.model.constants import high
from verify.papers.pg.model.facts import Q0, Q1, Q2, x0, x1, x2
from verify.papers.pg.model.hypotheses import EQ28, HARD_MDP, SHORT_CHAIN
from verify.papers.pg.model.parameters import H, eta, gamma, p_, tau
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import ACTIONS, a0, a1, a2, bar, s
from verify.papers.pg.model.symbols import ANY, A, V, gradient, pi

LEAD = gamma ** (2 * s) - gamma / 4 - high
"""The lower bound (151) on Q(s,a₁) − Q(s,a₂)."""
g0, g1, g2 = (gradient(ANY, s, action) for action in ACTIONS)
y0, y1 = pi(ANY, bar(s), a0), pi(ANY, bar(s), a1)

PRIMARY = (
    EQ28,
    assume(
        {
            "3 ≤ s ≤ H": between(3, s, H),
            "π > 0": [x0 > 0, x1 > 0, x2 > 0],
            "the state below has finished": V(ANY, bar(s - 1)) >= gamma ** (2 * s - 1) - R(1, 4),
            "V(s) ≥ τ_s": V(ANY, s) >= tau(s),
        }
    ),
)
ADJOINT = (
    EQ28,
    assume(
        {
            "1 ≤ s ≤ H": between(1, s, H),
            "π > 0": [y0 > 0, y1 > 0],
            "V(s) ≥ γ^(2s) − 1/4": V(ANY, s) >= gamma ** (2 * s) - R(1, 4),
            "(160)": gamma * (gamma ** (2 * s) - R(1, 4) - tau(s)) >= R(1, 8),
        }
    ),
)
_PHASE: dict[str, Any] = OF_A_POLICY | {
    "step_of": "pg.lemma17",
    "cost": 2,
    "lead": r"The ratio of an action's probability to the largest is $\hat\pi$. The left side of"
    " the recursion is what one step adds to that ratio.",
}


def ratio(row: Any, action: Any, likeliest: Any) -> Any:
    """The rescaled policy (119)."""
    return pi(ANY, row, action) / pi(ANY, row, likeliest)


def exponent(row: Any, action: Any, likeliest: Any) -> Any:
    """What one step adds to the logarithm of that ratio."""
    return eta * (gradient(ANY, row, action) - gradient(ANY, row, likeliest))


def change(*pair: Any) -> Any:
    return ratio(*pair) * expm1(exponent(*pair))


@theorem(
    "pg.eq154",
    step_of="pg.lemma17",
    title="Above its threshold, a state moves towards a₁",
    setting=POLICY,
    given=policies.ANY_POLICY,
    foil=Foil("π(a₁|s) ≥ 1/2", least=R(1, 2)),
    equations=("149", "152", "153"),
)
def eq154(least: Real | None = None) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    crossed = [between(3, s, H), V(ANY, s) >= tau(s), x0 > 0, x1 > 0, x2 > 0]
    rest = maximum(Q0, Q2)
    yield "(149)", forall(s, *crossed, x1 >= ((1 - gamma) / 2 if least is None else least))
    yield "(152)", forall(s, *crossed, V(ANY, s) - rest > tau(s) - high)
    yield "(153)", forall(s, *crossed, [Q1 > V(ANY, s), V(ANY, s) > rest])
    yield "(154)", forall(s, *crossed, [g1 > 0, maximum(g0, g2) < 0])


@theorem(
    "pg.eq156",
    title="At a primary state, π̂(a₁) grows quadratically",
    given=policies.RISING,
    foil=Foil("12 for 48", C=12),
    equations=("148", "155"),
    **_PHASE,
)
def eq156(C: int = 48) -> Stating:
    yield from PRIMARY
    yield assume({"(iii)": LEAD / 2 >= R(1, 16), "a₁ is not the likeliest": x1 < maximum(x0, x2)})
    yield "(148)", Q1 >= gamma ** (2 * s) - gamma / 4
    yield "(155)", g1 >= FLOOR * x1 * A(ANY, s, a1)
    yield "the advantage", A(ANY, s, a1) >= LEAD / 2
    yield "(156)", chain(FLOOR / C * (x1 / maximum(x0, x2)), FLOOR / 16 * x1, g1)
    for top, likeliest in (a0, x0 >= x2), (a2, x2 >= x0):
        grows = change(s, a1, top) >= eta * FLOOR / C * ratio(s, a1, top) ** 2
        yield "the recursion", implies(likeliest, grows)


@theorem(
    "pg.eq157",
    title="At a primary state, the other actions fade",
    given=policies.LEADING,
    foil=Foil("16 for 72", C=16),
    lapses=(
        Lapse(
            "The display before (157) has π(a₂|s) in its second line, where the first has π(a₀|s).",
            "Write π(a₀|s). The next line bounds either by 1.",
            severity="slip",
        ),
    ),
    **_PHASE,
)
def eq157(C: int = 72) -> Stating:
    behind = -LEAD / 3 + gamma * p_
    yield from PRIMARY
    yield assume({"the bound −1/24": behind <= -R(1, 24), "(150)": Q2 >= Q0})
    yield assume({"a₁ is the likeliest": x1 >= maximum(x0, x2)})
    for a in a0, a2:
        yield "the advantage", A(ANY, s, a) <= behind
        yield "(157)", gradient(ANY, s, a) <= -FLOOR / C * ratio(s, a, a1)
        yield "the recursion", change(s, a, a1) <= -eta * FLOOR / 100 * ratio(s, a, a1) ** 2


@theorem(
    "pg.eq159",
    title="At an adjoint state, π̂(a₁) grows quadratically",
    given=policies.ADJOINT_RISING,
    foil=Foil("6 for 16", C=6),
    **_PHASE,
)
def eq159(C: int = 16) -> Stating:
    yield from (*ADJOINT, assume({"a₀ is the likelier": y1 < y0}))
    yield "(159)", gradient(ANY, bar(s), a1) >= FLOOR / C * y1
    yield "the recursion", change(bar(s), a1, a0) >= eta * FLOOR / 48 * (y1 / y0) ** 2


@theorem(
    "pg.eq162",
    title="At an adjoint state, a₀ fades",
    given=policies.ADJOINT_LEADING,
    foil=Foil("6 for 70", C=6),
    **_PHASE,
)
def eq162(C: int = 70) -> Stating:
    yield from (*ADJOINT, assume({"a₁ is the likelier": y1 >= y0}))
    yield "the gradient", gradient(ANY, bar(s), a0) <= -FLOOR / 48 * (y0 / y1)
    yield "(162)", change(bar(s), a0, a1) <= -eta * FLOOR / C * (y0 / y1) ** 2
