"""Appendix A.4: the inequalities in the proof of Lemma 8."""

from fractions import Fraction

from verify.arithmetic import R, Real, chain, equal, sqrt
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.proving import reals, step
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a1, bar
from verify.papers.pg.definitions import LEMMA_8
from verify.papers.pg.generators import hard_mdp, hard_mdps, least_root, with_policy
from verify.papers.pg.lemma01_optimal_values.statement import optimal_values
from verify.papers.pg.lemma08_q_functions.statement import (
    ANY_POLICY,
    BARELY_ACROSS,
    NEAR_ONE,
    WITH_PRIMARY_STATES,
    edge,
    values,
)
from verify.papers.pg.ranges import ANY_PRIMARY, C_P_TEX, SHALLOW, SHALLOW_IS_IMPLIED, p, r, tau

_SMALL_C_P = ANY_PRIMARY | {"c_p": reals(gt=0, le=R(1, 6), tex=C_P_TEX)}
_HALF = {"γ^(2s) ≥ 1/2": lambda gamma, s: gamma ** (2 * s) >= R(1, 2)}


@step(
    "pg.lemma8.i.step1",
    step_of="pg.lemma8.i",
    title="Q(s,a₀) in powers of γ",
    over=_SMALL_C_P,
    hypotheses=_HALF,
    erratum=Erratum(
        {"gamma": Fraction(99, 100) ** 6, "s": 3, "c_p": Fraction(1, 6)},
        r"The second term has lost the factor $1/2$ of $\tau_{s-2}$.",
        consequence="Part (i) survives: the next line of the proof has the factor back.",
        kind="slip",
        severity="slip",
    ),
)
def exit_in_powers(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    yield equal(
        r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2),
        gamma ** (2 * s / 3 + R(5, 6)) / 2 + c_p * (1 - gamma) * gamma ** (2 * s / 3 + R(2, 3)),
    )


def _with_the_half(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    yield equal(
        r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2),
        gamma ** (2 * s / 3 + R(5, 6)) / 2 + c_p * (1 - gamma) * gamma ** (2 * s / 3 + R(2, 3)) / 2,
    )


exit_in_powers_repaired = exit_in_powers.repaired(conclusions=_with_the_half)


@step(
    "pg.lemma8.i.step2",
    step_of="pg.lemma8.i",
    title="The two bounds on Q(s,a₀)",
    over=_SMALL_C_P,
)
def bounds_on_a0(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    Q0 = r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2)
    yield "the reason", gamma ** R(1, 3) + (1 - gamma) / 6 * gamma ** R(1, 6) <= 1
    yield "(47a)", equal(gamma ** R(3, 2) * tau(gamma, s - 1), r(gamma, s))
    yield "(47a)", chain(r(gamma, s), Q0, sqrt(gamma) * tau(gamma, s))


bounds_by_optimum = claim(
    "pg.lemma8.i.step3",
    step_of="pg.lemma8.i",
    title="The optimal values, under the weaker hypotheses of Lemma 8",
    statement=r"""In the hard MDP let $\gamma^{2H} \ge 1/2$ and $0 < c_p \le 1/6$. Then (60) still
    holds: $V^\star(s) = \gamma^{2s}$ and $V^\star(\bar s) = \gamma^{2s+1}$ for $1 \le s \le H$.""",
    given=hard_mdps().map(lambda M: {"M": M}),
    hypotheses=LEMMA_8,
    edges=[{"M": hard_mdp(least_root(3, Fraction(35, 100)) ** 6, 3, "1/6")}],
    foil=Foil("γ^(2H) ≥ 0.35 for γ^(2H) ≥ 1/2", floor=R("0.35")),
    cost=2,
)(optimal_values)


@step(
    "pg.lemma8.i.step4",
    step_of="pg.lemma8.i",
    title="The upper bound on Q(s,a₂)",
    over=_SMALL_C_P,
)
def bound_on_a2(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    root, third = gamma ** R(1, 3), (1 - gamma) / 3
    yield (
        "the reason",
        chain(root + third * gamma ** (4 * s / 3 - R(5, 2)), root + third * gamma ** R(3, 2), 1),
    )
    yield "(47c)", r(gamma, s) + p(gamma, c_p) * gamma ** (2 * s - 2) <= sqrt(gamma) * tau(gamma, s)


@claim(
    "pg.eq64",
    step_of="pg.lemma8.ii",
    title="A primary state's value, by the weight on a₁",
    statement=r"""Under the hypotheses of Lemma 8, for $3 \le s \le H$, $$V^\pi(s) \le
    \gamma^{2s}\pi(a_1 \mid s) + \gamma^{1/2}\tau_s\bigl(1 - \pi(a_1 \mid s)\bigr).$$""",
    given=with_policy(WITH_PRIMARY_STATES),
    hypotheses=ANY_POLICY,
    edges=[BARELY_ACROSS],
    foil=Foil("γ^0.501 for γ^(1/2)", power=R("0.501")),
    cost=2,
)
def eq64(M: HardMDP, pi: Table, power: Real | Fraction = Fraction(1, 2)) -> Conclusions:
    gamma, V = M.gamma, M.evaluate(pi).V
    for s in range(3, M.H + 1):
        bound = gamma ** (2 * s) * pi[s][a1] + gamma**power * M.tau[s] * (1 - pi[s][a1])
        yield "(64)", V[s] <= bound, f"s = {s}"


@step(
    "pg.eq65",
    step_of="pg.lemma8.ii",
    title="The least weight on a₁ that reaches τ_s",
    lead="The first inequality lets us divide. " + SHALLOW_IS_IMPLIED,
    over=SHALLOW,
    hypotheses=_HALF,
)
def eq65(gamma: Real, s: Real) -> Conclusions:
    root, tau_s, power = sqrt(gamma), tau(gamma, s), gamma ** (4 * s / 3)
    yield "the divisor", gamma ** (2 * s) > root * tau_s
    first = (tau_s - root * tau_s) / (gamma ** (2 * s) - root * tau_s)
    second, third = (1 - root) / (2 * power - root), (1 - root) / power
    fourth = (1 - gamma) / (power * (1 + root))
    yield "(65)", [equal(first, second), second >= third]
    yield "(65)", [equal(third, fourth), fourth >= (1 - gamma) / 2]


@claim(
    "pg.eq67",
    step_of="pg.lemma8.v",
    title="Below the threshold, the way to the previous state is worth little",
    statement=r"""Under the hypotheses of Lemma 8 (v), if $V^\pi(s-1) < \tau_{s-1}$ then
    $V^\pi(\overline{s-1}) < \gamma\tau_{s-1}$, and
    $$Q^\pi(s,a_1) < \gamma^2\tau_{s-1} = \gamma^{4/3}\tau_s.$$""",
    given=with_policy(WITH_PRIMARY_STATES, positive=True),
    hypotheses={**ANY_POLICY, "π > 0": lambda pi: [x > 0 for row in pi for x in row]},
    edges=[edge(NEAR_ONE, {2: ("1/2", "1/2"), bar(2): (1, 0)})],
    foil=Foil("the policy may have zeros", without=["π > 0"]),
    equations=("66",),
    cost=2,
)
def eq67(M: HardMDP, pi: Table) -> Conclusions:
    gamma, (V, Q) = M.gamma, values(M, pi)
    for s in range(3, M.H + 1):
        if V[s - 1] < M.tau[s - 1]:
            yield "(66)", V[bar(s - 1)] < gamma * M.tau[s - 1], f"s = {s}"
            yield "(67)", Q[s][a1] < gamma**2 * M.tau[s - 1], f"s = {s}"
            yield "(67)", gamma**2 * M.tau[s - 1] == gamma ** R(4, 3) * M.tau[s], f"s = {s}"


@step(
    "pg.lemma8.v.step1",
    step_of="pg.lemma8.v",
    title="The bounds on the exits are strict",
    lead=r"The left sides are $Q^\pi(s,a_0)$ and the largest $Q^\pi(s,a_2)$.",
    over=_SMALL_C_P,
)
def strict_bounds(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    high = sqrt(gamma) * tau(gamma, s)
    yield "a₀", r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2) < high
    yield "a₂", r(gamma, s) + p(gamma, c_p) * gamma ** (2 * s - 2) < high


@step(
    "pg.lemma8.vi.step2",
    step_of="pg.lemma8.vi",
    title="The gap between the exits and a₁",
    lead=SHALLOW_IS_IMPLIED,
    over=SHALLOW,
    hypotheses=_HALF,
)
def gap(gamma: Real, s: Real) -> Conclusions:
    before = tau(gamma, s - 1)
    closed_form = gamma ** R(3, 2) * (1 - gamma) * before / (1 + sqrt(gamma))
    yield "the reason", [gamma ** (2 * s / 3 + R(5, 6)) >= gamma**s, gamma**s >= R(1, 2)]
    yield "the gap", equal(gamma ** R(3, 2) * before - gamma**2 * before, closed_form)
    yield "the gap", closed_form >= (1 - gamma) / 8
