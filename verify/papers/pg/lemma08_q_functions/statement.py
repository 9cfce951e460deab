"""Lemma 8: what every policy's Q-function looks like on the hard MDP.

(51) is in ``statement_51``, since it speaks of whole runs.
"""

from fractions import Fraction

from verify.arithmetic import R, Real, minimum
from verify.arithmetic.formula import Formula
from verify.claims import Foil, Instance, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, cases, define, forall, iff, implies, total
from verify.mdp import HardMDP, hard
from verify.papers.pg.causes import OPTIMUM_IN_LEMMA_8
from verify.papers.pg.definitions import ALIKE
from verify.papers.pg.generators import hard_mdp, hard_mdps, leaning, least_root, with_policy
from verify.papers.pg.model.axioms import STEPS
from verify.papers.pg.model.hypotheses import HARD_MDP, SHORT_CHAIN, short_chain
from verify.papers.pg.model.parameters import H, gamma, p_, r, tau
from verify.papers.pg.model.settings import ASCENT, POLICY
from verify.papers.pg.model.states import ACTIONS, a, a0, a1, bar, is_action, is_key, s
from verify.papers.pg.model.symbols import ANY, Q, V, gradient, pi, t, theta

WITH_PRIMARY_STATES = hard_mdps(depths=(3, 6))
NO_ZEROS = assume({"π > 0": forall([s, a], is_key(s), is_action(s, a), pi(ANY, s, a) > 0)})

NEAR_ONE = hard_mdp(Fraction(999_999, 10**6) ** 6, 3, "1/6")
LEAST_GAMMA = hard_mdp(least_root(3, Fraction(1, 2)) ** 6, 3, "1/6")


def edge(M: HardMDP, rows: dict[int, tuple[object, ...]], doubt: object = 0) -> Instance:
    """``M`` with the policy that takes a₁ everywhere but in ``rows``."""
    return {"M": M, "pi": leaning(M, doubt, rows)}


@theorem(
    "pg.lemma8.i",
    title="Q-values of a primary state",
    setting=POLICY,
    given=with_policy(WITH_PRIMARY_STATES),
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
    equations=("47a", "47b", "47c", "63"),
)
def lemma8_i(largest_c_p: Real = R(1, 6)) -> Stating:
    yield from (HARD_MDP, short_chain(largest_c_p=largest_c_p))
    Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)
    low, high = gamma ** R(3, 2) * tau(s - 1), gamma ** R(1, 2) * tau(s)
    primary = between(3, s, H)
    yield (
        "(47a)",
        forall(s, primary, [low <= Q0, Q0 == r(s) + gamma**2 * p_ * tau(s - 2), Q0 <= high]),
    )
    yield "(47b)", forall(s, primary, Q1 == gamma * V(ANY, bar(s - 1)))
    yield "(47c)", forall(s, primary, [Q2 == r(s) + gamma * p_ * V(ANY, bar(s - 2)), Q2 <= high])
    yield "(63)", forall(s, primary, implies(V(ANY, bar(s - 2)) >= 0, Q2 >= low))


_BARELY = Fraction(5001, 10**4) * (1 - NEAR_ONE.gamma)
BARELY_ACROSS = edge(NEAR_ONE, {3: (0, _BARELY, 1 - _BARELY)})


@theorem(
    "pg.lemma8.ii",
    title="To reach its threshold, a state must sometimes take a₁",
    setting=POLICY,
    given=with_policy(WITH_PRIMARY_STATES),
    edges=[BARELY_ACROSS],
    foil=Foil("(1 − γ)/1.999 for (1 − γ)/2", C=R("1.999")),
    equations=("48",),
)
def lemma8_ii(C: Real | int = 2) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    crossed = V(ANY, s) >= tau(s)
    yield "(48)", forall(s, between(3, s, H), implies(crossed, pi(ANY, s, a1) >= (1 - gamma) / C))


@theorem(
    "pg.lemma8.iii",
    title="An adjoint state follows its primary state across the threshold",
    setting=POLICY,
    given=with_policy(hard_mdps()),
    edges=[edge(LEAST_GAMMA, {1: (1, 0), hard.bar(1): (1, 0)})],
    foil=Foil("(50) also where π(a₁|s̄) = 0", least=-1),
    reading=ALIKE,
    equations=("49", "50"),
)
def lemma8_iii(least: Real | int = 0) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    values = [Q(ANY, bar(s), a0) == gamma * tau(s), Q(ANY, bar(s), a1) == gamma * V(ANY, s)]
    together = iff(V(ANY, s) >= tau(s), V(ANY, bar(s)) >= gamma * tau(s))
    yield "(50)", forall(s, between(1, s, H), implies(pi(ANY, bar(s), a1) > least, together))
    yield "(49)", forall(s, between(1, s, H), values)


@theorem(
    "pg.lemma8.iv",
    title="Q-values of a buffer state",
    setting=POLICY,
    given=with_policy(hard_mdps()),
    equations=("52a", "52b"),
)
def lemma8_iv() -> Stating:
    yield HARD_MDP
    for label, i, prize in ("(52a)", 1, gamma**2), ("(52b)", 2, gamma**4):
        yield label, [Q(ANY, i, a0) == -prize, Q(ANY, i, a1) == prize]
        yield label, V(ANY, i) == -prize * pi(ANY, i, a0) + prize * pi(ANY, i, a1)


@theorem(
    "pg.lemma8.v",
    title="A state cannot get ahead of the one before it",
    setting=POLICY,
    given=with_policy(WITH_PRIMARY_STATES, positive=True),
    edges=[edge(NEAR_ONE, {2: ("1/2", "1/2"), 3: ("1e-12", "1e-12", "0.999999999998")}, "1e-12")],
    foil=Foil("γ^0.501 for γ^(1/2)", power=R("0.501")),
    lapses=(
        Lapse(
            r"""The proof takes $Q^\pi(s,a_0)$ and $Q^\pi(s,a_2)$ to be strictly below
            $\gamma^{1/2}\tau_s$ by (47a) and (47c), which are not strict.""",
            r"Both are strict for $\gamma < 1$, by the calculation that proves them.",
            severity="slip",
        ),
    ),
)
def lemma8_v(power: Real = R(1, 2)) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    yield NO_ZEROS
    ahead = V(ANY, s) >= gamma**power * tau(s)
    yield forall(s, between(3, s, H), implies(ahead, V(ANY, s - 1) >= tau(s - 1)))


NARROWEST_GAP = edge(LEAST_GAMMA, {1: ("1/2", "1/2"), 2: (1, 0), hard.bar(2): (1, 0)})


@theorem(
    "pg.lemma8.vi",
    title="Until the earlier states cross, a₀ looks best and a₁ worst",
    setting=POLICY,
    given=with_policy(WITH_PRIMARY_STATES),
    edges=[NARROWEST_GAP],
    foil=Foil("(1 − γ)/5.39 for (1 − γ)/8", C=R("5.39")),
    reading="The range of $s$ is not printed; the three actions exist for $3 \\le s \\le H$.",
)
def lemma8_vi(C: Real | int = 8) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)
    gate, primary = V(ANY, bar(s - 2)), between(3, s, H)
    early = [V(ANY, s - 1) <= tau(s - 1), gate >= 0]
    yield "a₁ trails", forall(s, primary, implies(early, minimum(Q0, Q2) - Q1 >= (1 - gamma) / C))
    earlier = [V(ANY, s - 2) < tau(s - 2), pi(ANY, bar(s - 2), a1) > 0]
    lead = gamma * p_ * (gamma * tau(s - 2) - gate)
    yield "a₀ leads a₂", forall(s, primary, implies(earlier, [Q0 - Q2 == lead, lead > 0]))


@define(r"|\mathcal{A}_{#1}|", s)
def _actions(s: Formula) -> Formula:
    return cases(s >= 3, 3, 2)


def sum_over_actions(row: Formula, term: Formula) -> Formula:
    """The sum of a term in a, over the actions of a key state."""
    return total(a, 0, _actions(row) - 1, term)


def _centred(instance: Instance) -> Instance:
    """Shifting a state's parameters alike changes no policy."""
    theta = tuple(tuple(x - sum(row) / len(row) for x in row) for row in instance["theta"])
    return {**instance, "theta": theta}


@theorem(
    "pg.lemma8.vii",
    title="The parameters of a state always sum to zero",
    setting=ASCENT,
    given=STEPS | STEPS.map(_centred),
    foil=Foil("the iterates may start from any θ", from_anywhere=True),
    reading=r"""The run may start from any $\theta$. The second identity is read with
    $\sum_a \theta^{(0)}(s,a) = 0$, which the proof assumes, and which holds at the start
    $\theta^{(0)} = 0$ that is used throughout the paper. The statement does not repeat it.""",
    method="The sums are of irrational numbers, so most are ties.",
    equations=("53",),
    cost=8,
)
def lemma8_vii(from_anywhere: bool = False) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    yield "gradient", forall([t, s], t >= 0, is_key(s), sum_over_actions(s, gradient(t, s, a)) == 0)
    start = [] if from_anywhere else [sum_over_actions(s, theta(0, s, a)) == 0]
    stays = forall(s, is_key(s), *start, sum_over_actions(s, theta(t, s, a)) == 0)
    yield "iterates", forall(t, t >= 0, stays)
