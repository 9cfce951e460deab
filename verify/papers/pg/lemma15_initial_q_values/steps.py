"""Appendix D.3.1: the proof of Lemma 15. A waiting adjoint state nears its threshold like 1/t."""

from fractions import Fraction

from verify.arithmetic import Number, R, Real, chain, equal
from verify.claims import Conclusions, Erratum, Foil, Hypotheses, claim
from verify.claims.proving import reals, step
from verify.mdp import Evaluation, HardMDP, Table
from verify.mdp.hard import a0, a1, a2, bar
from verify.papers.pg.causes import FACTOR_140
from verify.papers.pg.instances.one_step import after, logits_of
from verify.papers.pg.instances.waiting_policies import (
    NOT_NEGATIVE,
    ON_POLICIES,
    WAITING,
    at_start,
    below,
    cautious,
    hesitant,
    waiting,
)
from verify.papers.pg.lemma15_initial_q_values.statement import margin, shortfall
from verify.papers.pg.ranges import PRINTED, p, r, tau
from verify.papers.pg.runs import ON_RUNS, crossing, trajectory
from verify.solvers.policy_gradient import gradient

_STEP = {"step_of": "pg.lemma15", "method": ON_POLICIES, "cost": 4}
INITIAL: Hypotheses = {
    **NOT_NEGATIVE,
    "s − 2 and s − 1 wait": lambda M, pi, s: below(M, pi, s - 2, s - 1),
}
_HELD_BACK: Hypotheses = {**WAITING, "(76) from s to H": cautious}
_SETTING = r"""Assume (28), $V \ge 0$, $V(s) < \tau_s$ and (76) from $s$ upward, as is so for
    $t < t_s(\tau_s)$. Write $x = \pi(a_1|\bar s)$ and $G = \gamma\tau_s - Q(\bar s,a_1)$"""


@claim(
    "pg.lemma15.step1",
    title="The order of the three Q-values",
    statement=r"""If $V \ge 0$, $V(s-2) < \tau_{s-2}$ and $V(s-1) < \tau_{s-1}$, then
    $Q(s,a_0) > Q(s,a_2) \ge r_s$, and
    $Q(s,a_2) - Q(s,a_1) \ge (\gamma^{3/2} - \gamma^2)\tau_{s-1} > 0$.""",
    given=waiting(1, -2, lag=2),
    hypotheses=INITIAL,
    foil=Foil("1.01 times the margin", C=R("1.01")),
    edges=[hesitant(3)],
    **_STEP,
)
def order_of_values(M: HardMDP, pi: Table, s: int, C: Number = 1) -> Conclusions:
    Q = M.evaluate(pi).Q[s]
    yield "a₀ over a₂", [Q[a0] > Q[a2], Q[a2] >= M.r[s]]
    yield "a₂ over a₁", [Q[a2] - Q[a1] >= C * margin(M, s), margin(M, s) > 0]


@step(
    "pg.eq137",
    step_of="pg.lemma15",
    title="The lead of a₀ is the shortfall of an adjoint state",
    lead=r"Here $x$ and $Q$ are the probability and value of $a_1$ at the adjoint state of $s-2$.",
    over=PRINTED | {"x": reals(ge=0, le=1), "Q": reals()},
    uses=("pg.lemma8.i", "pg.lemma8.iii"),
    equations=("138",),
)
def eq137(gamma: Real, s: Real, c_p: Real, x: Real, Q: Real) -> Conclusions:
    threshold = gamma * tau(gamma, s - 2)
    V = (1 - x) * threshold + x * Q
    Q0, Q2 = (
        r(gamma, s) + gamma * p(gamma, c_p) * threshold,
        r(gamma, s) + gamma * p(gamma, c_p) * V,
    )
    yield "(137)", equal(Q0 - Q2, gamma * p(gamma, c_p) * (threshold - V))
    yield "(138)", equal(V - threshold, x * (Q - threshold))


def _lag(M: HardMDP, e: Evaluation, s: int) -> Real:
    """G = γτ_s − Q(s̄, a₁)."""
    return M.gamma * M.tau[s] - e.Q[bar(s)][a1]


@claim(
    "pg.eq139",
    title="The gradient at a waiting adjoint state",
    statement=_SETTING
    + r""". Then $$-28c_m(1-\gamma) \le \frac{\partial V(\mu)}{\partial\theta(\bar s,a_1)}
    \le -\frac{c_m\gamma}{2}(1-\gamma)\, x G < 0.$$""",
    given=waiting(1),
    hypotheses=_HELD_BACK,
    foil=Foil("0.5001 for 1/2", C=R("0.5001")),
    edges=[at_start(3)],
    uses=("pg.eq105", "pg.lemma2", "pg.lemma3"),
    **_STEP,
)
def eq139(M: HardMDP, pi: Table, s: int, C: Number = Fraction(1, 2)) -> Conclusions:
    e, unit = M.evaluate(pi), M.c_m * (1 - M.gamma)
    g = gradient(M, e)[bar(s)][a1]
    yield "(139)", g < 0
    yield "its size", chain(-28 * unit, g, -C * M.gamma * unit * pi[bar(s)][a1] * _lag(M, e, s))


@claim(
    "pg.eq140",
    title="One step at a waiting adjoint state",
    statement=_SETTING
    + r""", and $x'$ for $x$ after one step. Then
    $$x' - x \le -\frac{c_m\gamma}{2}\eta(1-\gamma)\, x^2 G.$$""",
    given=waiting(1),
    hypotheses=_HELD_BACK,
    erratum=Erratum(
        at_start(4, "low γ"),
        "(116) carries a factor 1/2, so it gives this bound only with 1/4 for 1/2. With 1/2 the "
        "bound is false, narrowly, at t = 0 and s = H when the booster sets are large.",
        "With x x′ for x² it is true, and gives (136) directly, with the printed constant. "
        "Lemmas 15 and 5 stand as they are stated.",
        cause=FACTOR_140,
    ),
    uses=("pg.eq118", "pg.eq139"),
    **_STEP,
)
def eq140(M: HardMDP, eta: Real, pi: Table, s: int) -> Conclusions:
    x, new = pi[bar(s)][a1], after(M, eta, logits_of(pi)).pi[bar(s)][a1]
    c = M.c_m * M.gamma / 2 * eta * (1 - M.gamma)
    yield "(140)", new - x <= -c * x**2 * _lag(M, M.evaluate(pi), s)


def _reciprocal_step(M: HardMDP, eta: Real, pi: Table, s: int, C: Number = 1) -> Conclusions:
    now, then = M.evaluate(pi), after(M, eta, logits_of(pi))
    x, new = pi[bar(s)][a1], then.pi[bar(s)][a1]
    c = C * M.c_m * M.gamma / 2 * eta * (1 - M.gamma)
    yield "(140)", new - x <= -c * x * new * _lag(M, now, s)
    y, next_y = x * _lag(M, now, s), new * _lag(M, then, s)
    yield "the recursion", next_y <= y / (1 + c * y)


eq140_repaired = eq140.repaired(
    statement=eq140.text.replace("x^2", r"x\,x'")
    + r""" So one step takes $y = \gamma\tau_s - V(\bar s) = xG$ to at most
    $y/(1 + \frac{c_m\gamma}{2}\eta(1-\gamma)y)$.""",
    conclusions=_reciprocal_step,
    foil=Foil("1.0001 times the constant", C=R("1.0001")),
    uses=("pg.eq139", "pg.lemma9"),
)


@claim(
    "pg.eq136",
    step_of="pg.lemma15",
    title="A waiting adjoint state is within O(1/t) of its threshold",
    statement=r"""Assume (28), and let $1 \le s \le H$ and $t < t_s(\tau_s)$. Then
    $$\gamma\tau_s - V^{(t)}(\bar s)
    \le \frac{1}{\frac{c_m\gamma}{2}\eta(1-\gamma)t + \frac{1}{\gamma\tau_s}}.$$""",
    foil=Foil("2.1 c_m γ for c_m γ/2", rate=R("2.1")),
    reading="Our copy has γτ in the last fraction. The end of the proof shows that it is γτ_s.",
    uses=("pg.eq137", "pg.eq140"),
    **ON_RUNS,
)
def eq136(M: HardMDP, eta: Real, rate: Number = Fraction(1, 2)) -> Conclusions:
    run = trajectory(M, eta)
    for s in range(1, M.H + 1):
        for x in run.before(crossing(s)):
            bound = shortfall(M, eta, s, x.t, rate)
            yield "(136)", -x.excess[bar(s)] <= bound, f"s = {s}, {x.place}"
