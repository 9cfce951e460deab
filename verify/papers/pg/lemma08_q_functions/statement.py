"""Lemma 8: what every policy's Q-function looks like on the hard MDP.

Part (iv) is in ``steps_bellman`` with the other identities, and (51) in ``statement_51``.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

from hypothesis import strategies as st

from verify.arithmetic import R, Real, chain, minimum, sqrt
from verify.arithmetic.strategies import magnitudes
from verify.claims import Conclusions, Foil, Instance, Lapse, Measured, claim
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a0, a1, a2, bar
from verify.mdp.written_out import look_ahead, row_actions
from verify.papers.pg.causes import OPTIMUM_IN_LEMMA_8
from verify.papers.pg.definitions import ALIKE, IS_POLICY, LEMMA_8
from verify.papers.pg.generators import (
    hard_mdp,
    hard_mdps,
    leaning,
    least_root,
    with_logits,
    with_policy,
)
from verify.solvers.policy_gradient import gradient, softmax_pg, softmax_policy

SETTING = r"In the hard MDP let $\gamma^{2H} \ge 1/2$ and $0 < c_p \le 1/6$, and take any policy. "
ANY_POLICY = {**LEMMA_8, **IS_POLICY}
WITH_PRIMARY_STATES = hard_mdps(depths=(3, 6))

NEAR_ONE = hard_mdp(Fraction(999_999, 10**6) ** 6, 3, "1/6")
LEAST_GAMMA = hard_mdp(least_root(3, Fraction(1, 2)) ** 6, 3, "1/6")


def edge(M: HardMDP, rows: dict[int, tuple[object, ...]], doubt: object = 0) -> Instance:
    """``M`` with the policy that takes a₁ everywhere but in ``rows``."""
    return {"M": M, "pi": leaning(M, doubt, rows)}


def values(M: HardMDP, pi: Table) -> tuple[Sequence[Real], Table]:
    """V, and Q as one step ahead through (15)–(19): the lumped model's own Q assumes this lemma."""
    V = M.evaluate(pi).V
    rows = (*range(M.H + 1), *range(-M.H, 0))
    return V, [look_ahead(M.gamma, row_actions(M.gamma, M.c_p, row), V) for row in rows]


@claim(
    "pg.lemma8.i",
    title="Q-values of a primary state",
    statement=SETTING
    + r"""For $3 \le s \le H$,
    $$\begin{aligned}
    \gamma^{3/2}\tau_{s-1} \le Q^\pi(s,a_0) &= r_s + \gamma^2 p\,\tau_{s-2}
    \le \gamma^{1/2}\tau_s, \\
    Q^\pi(s,a_1) &= \gamma V^\pi(\overline{s-1}), \\
    Q^\pi(s,a_2) &= r_s + \gamma p\, V^\pi(\overline{s-2}) \le \gamma^{1/2}\tau_s.
    \end{aligned}$$
    If $V^\pi(\overline{s-2}) \ge 0$, then also $Q^\pi(s,a_2) \ge \gamma^{3/2}\tau_{s-1}$.""",
    given=with_policy(WITH_PRIMARY_STATES),
    hypotheses=ANY_POLICY,
    edges=[edge(NEAR_ONE, {}), edge(hard_mdp(NEAR_ONE.gamma, 3, "0.167"), {})],
    foil=Foil("c_p ≤ 0.167 for c_p ≤ 1/6", largest_c_p=R("0.167")),
    lapses=(
        Lapse(
            r"""The proofs of parts (i) and (ii) take $V^\star$ from (60), which Lemma 1 gives only
            for $\gamma^{2H} \ge 2/3$; here $\gamma^{2H}$ may be as low as $1/2$.""",
            r"""They need only $V^\pi(s) \le \gamma^{2s}$ and $V^\pi(\bar s) \le \gamma^{2s+1}$.
            These follow by induction on $s$ together with (47), since
            $\tau_s < 1/2 \le \gamma^{2s}$.""",
            cause=OPTIMUM_IN_LEMMA_8,
        ),
    ),
    reading=ALIKE,
    uses=("pg.eq21",),
    equations=("47a", "47b", "47c", "63"),
)
def lemma8_i(M: HardMDP, pi: Table) -> Conclusions:
    gamma, p, tau, r = M.gamma, M.p, M.tau, M.r
    V, Q = values(M, pi)
    for s in range(3, M.H + 1):
        at = f"s = {s}"
        low, high = gamma ** R(3, 2) * tau[s - 1], sqrt(gamma) * tau[s]
        yield "(47a)", Q[s][a0] == r[s] + gamma**2 * p * tau[s - 2], at
        yield "(47a)", chain(low, Q[s][a0], high), at
        yield "(47b)", Q[s][a1] == gamma * V[bar(s - 1)], at
        yield "(47c)", [Q[s][a2] == r[s] + gamma * p * V[bar(s - 2)], Q[s][a2] <= high], at
        if V[bar(s - 2)] >= 0:
            yield "(63)", Q[s][a2] >= low, at


_BARELY = Fraction(5001, 10**4) * (1 - NEAR_ONE.gamma)
BARELY_ACROSS = edge(NEAR_ONE, {3: (0, _BARELY, 1 - _BARELY)})


@claim(
    "pg.lemma8.ii",
    title="To reach its threshold, a state must sometimes take a₁",
    statement=SETTING
    + r"""If $V^\pi(s) \ge \tau_s$ for some $3 \le s \le H$, then
    $$\pi(a_1 \mid s) \ge \frac{1-\gamma}{2}.$$""",
    given=with_policy(WITH_PRIMARY_STATES),
    hypotheses=ANY_POLICY,
    edges=[BARELY_ACROSS],
    foil=Foil("(1 − γ)/1.999 for (1 − γ)/2", C=R("1.999")),
    uses=("pg.lemma8.i",),
    equations=("48",),
)
def lemma8_ii(M: HardMDP, pi: Table, C: Real | int = 2) -> Conclusions:
    V = M.evaluate(pi).V
    for s in range(3, M.H + 1):
        if V[s] >= M.tau[s]:
            yield "(48)", pi[s][a1] >= (1 - M.gamma) / C, f"s = {s}"


@claim(
    "pg.lemma8.iii",
    title="An adjoint state follows its primary state across the threshold",
    statement=SETTING
    + r"""For $1 \le s \le H$,
    $$Q^\pi(\bar s, a_0) = \gamma\tau_s, \qquad Q^\pi(\bar s, a_1) = \gamma V^\pi(s).$$
    If $\pi(a_1 \mid \bar s) > 0$, then $V^\pi(\bar s) \ge \gamma\tau_s$ exactly when
    $V^\pi(s) \ge \tau_s$.""",
    given=with_policy(hard_mdps()),
    hypotheses=ANY_POLICY,
    edges=[edge(LEAST_GAMMA, {1: (1, 0), bar(1): (1, 0)})],
    foil=Foil("(50) also where π(a₁|s̄) = 0", also_at_zero=True),
    reading=ALIKE,
    uses=("pg.eq21",),
    equations=("49", "50"),
)
def lemma8_iii(M: HardMDP, pi: Table, also_at_zero: bool = False) -> Conclusions:
    gamma, tau = M.gamma, M.tau
    V, Q = values(M, pi)
    for s in range(1, M.H + 1):
        at = f"s = {s}"
        yield "(49)", [Q[bar(s)][a0] == gamma * tau[s], Q[bar(s)][a1] == gamma * V[s]], at
        if pi[bar(s)][a1] > 0 or also_at_zero:
            if V[s] >= tau[s]:
                yield "(50), if", V[bar(s)] >= gamma * tau[s], at
            else:
                yield "(50), only if", V[bar(s)] < gamma * tau[s], at


@claim(
    "pg.lemma8.v",
    title="A state cannot get ahead of the one before it",
    statement=SETTING
    + r"""Suppose that $\pi(a \mid s) > 0$ throughout. For $3 \le s \le H$, if
    $V^\pi(s) \ge \gamma^{1/2}\tau_s$ then $V^\pi(s-1) \ge \tau_{s-1}$.""",
    given=with_policy(WITH_PRIMARY_STATES, positive=True),
    hypotheses={**ANY_POLICY, "π > 0": lambda pi: [x > 0 for row in pi for x in row]},
    edges=[edge(NEAR_ONE, {2: ("1/2", "1/2"), 3: ("1e-12", "1e-12", "0.999999999998")}, "1e-12")],
    foil=Foil("γ^0.501 for γ^(1/2)", power=R("0.501")),
    method="Each state is checked in the form that has a slack: as printed if V(s) is at least "
    "γ^(1/2) τ_s, and by the contrapositive if V(s − 1) is below τ_(s−1).",
    lapses=(
        Lapse(
            r"""The proof takes $Q^\pi(s,a_0)$ and $Q^\pi(s,a_2)$ to be strictly below
            $\gamma^{1/2}\tau_s$ by (47a) and (47c), which are not strict.""",
            r"Both are strict for $\gamma < 1$, by the calculation that proves them.",
            severity="slip",
        ),
    ),
    uses=("pg.lemma8.i", "pg.lemma8.iii"),
)
def lemma8_v(M: HardMDP, pi: Table, power: Real | Fraction = Fraction(1, 2)) -> Conclusions:
    V, tau = M.evaluate(pi).V, M.tau
    for s in range(3, M.H + 1):
        if V[s] >= M.gamma**power * tau[s]:
            yield "as printed", V[s - 1] >= tau[s - 1], f"s = {s}"
        if V[s - 1] < tau[s - 1]:
            yield "contrapositive", V[s] < M.gamma**power * tau[s], f"s = {s}"


NARROWEST_GAP = edge(LEAST_GAMMA, {1: ("1/2", "1/2"), 2: (1, 0), bar(2): (1, 0)})


@claim(
    "pg.lemma8.vi",
    title="Until the earlier states cross, a₀ looks best and a₁ worst",
    statement=SETTING
    + r"""Let $3 \le s \le H$. If $V^\pi(s-2) < \tau_{s-2}$ and
    $\pi(a_1 \mid \overline{s-2}) > 0$, then
    $$Q^\pi(s,a_0) - Q^\pi(s,a_2) = \gamma p\,\bigl(\gamma\tau_{s-2} - V^\pi(\overline{s-2})\bigr)
    > 0.$$ If $V^\pi(s-1) \le \tau_{s-1}$ and $V^\pi(\overline{s-2}) \ge 0$, then
    $$\min\{Q^\pi(s,a_0), Q^\pi(s,a_2)\} - Q^\pi(s,a_1) \ge \frac{1-\gamma}{8}.$$""",
    given=with_policy(WITH_PRIMARY_STATES),
    hypotheses=ANY_POLICY,
    edges=[NARROWEST_GAP],
    foil=Foil("(1 − γ)/5.39 for (1 − γ)/8", C=R("5.39")),
    reading="The range of $s$ is not printed; the three actions exist for $3 \\le s \\le H$.",
    uses=("pg.lemma8.i", "pg.lemma8.iii"),
)
def lemma8_vi(M: HardMDP, pi: Table, C: Real | int = 8) -> Conclusions:
    gamma, p, tau = M.gamma, M.p, M.tau
    V, Q = values(M, pi)
    for s in range(3, M.H + 1):
        if V[s - 2] < tau[s - 2] and pi[bar(s - 2)][a1] > 0:
            lead = Q[s][a0] - Q[s][a2]
            closed_form = gamma * p * (gamma * tau[s - 2] - V[bar(s - 2)])
            yield "a₀ leads a₂", [lead == closed_form, lead > 0], f"s = {s}"
        if V[s - 1] <= tau[s - 1] and V[bar(s - 2)] >= 0:
            gap = minimum(Q[s][a0], Q[s][a2]) - Q[s][a1]
            yield "a₁ trails", gap >= (1 - gamma) / C, f"s = {s}"
            yield Measured("gap / (1 − γ)", gap / (1 - gamma), largest=False)


@st.composite
def with_logits_and_step(draw: st.DrawFn) -> Instance:
    return {**draw(with_logits(hard_mdps(depths=(2, 4)))), "eta": draw(magnitudes(-12, 2))}


@claim(
    "pg.lemma8.vii",
    title="The parameters of a state always sum to zero",
    statement=r"""In the hard MDP let $\gamma^{2H} \ge 1/2$ and $0 < c_p \le 1/6$. For every state
    $s$ and every $\theta$, and for the iterates of softmax PG from $\theta^{(0)} = 0$,
    $$\sum_a \frac{\partial V^{\pi_\theta}(\mu)}{\partial \theta(s,a)} = 0
    \qquad\text{and}\qquad \sum_a \theta^{(t)}(s,a) = 0.$$""",
    given=with_logits_and_step(),
    hypotheses=LEMMA_8,
    foil=Foil("the iterates may start from any θ", from_anywhere=True),
    reading=r"""The second identity is read with $\theta^{(0)} = 0$, the start used throughout the
    paper. The statement does not repeat it; the proof assumes $\sum_a \theta^{(0)}(s,a) = 0$.""",
    method="Three steps are taken. The sums are of irrational numbers, so most are ties.",
    uses=("pg.eq9b",),
    equations=("53",),
    cost=4,
)
def lemma8_vii(M: HardMDP, theta: Table, eta: Real, from_anywhere: bool = False) -> Conclusions:
    yield "gradient", [sum(row) == 0 for row in gradient(M, M.evaluate(softmax_policy(theta)))]
    for it in islice(softmax_pg(M, eta, theta if from_anywhere else None), 4):
        yield "iterates", [sum(row) == 0 for row in it.theta], f"t = {it.t}"
