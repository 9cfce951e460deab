"""Lemma 1: in the hard MDP it is optimal to take a₁ everywhere."""

from fractions import Fraction

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, claim
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a0, a1, bar
from verify.papers.pg.definitions import IS_POLICY, WELL_FORMED
from verify.papers.pg.generators import hard_mdp, hard_mdps, leaning, least_root, with_policy
from verify.solvers.optimal import optimal

TWO_THIRDS = Fraction(2, 3)
LEMMA_1 = {**WELL_FORMED, "γ^(2H) ≥ 2/3": lambda M, floor=TWO_THIRDS: M.gamma ** (2 * M.H) >= floor}

_CONCLUSION = r"""Then $V^\star(0) = 0$ and, for $1 \le s \le H$,
    $$V^\star(s) = Q^\star(s, a_1) = \gamma^{2s}, \qquad
    V^\star(\bar s) = Q^\star(\bar s, a_1) = \gamma^{2s+1},$$
    and $a_1$ is the optimal action in every state that is not absorbing. Moreover
    $Q^\pi(s,a) \ge -\gamma^2$ for every policy, state and action."""

_SMALL_C_P = Fraction(1, 2017)
_TOO_DEEP = hard_mdp(least_root(3, Fraction(35, 100)) ** 6, 3, _SMALL_C_P)
_SHALLOW = hard_mdp(least_root(3, TWO_THIRDS) ** 6, 3, 5)
_JUST_PAST = hard_mdp(_SHALLOW.gamma, 3, "5.1")


def optimal_values(M: HardMDP) -> Conclusions:
    """(22), and that no other action is as good as a₁, against policy iteration."""
    best = optimal(M)
    gamma, V, Q = M.gamma, best.V, best.Q
    yield "(22a)", V[0] == 0, "s = 0"
    yield "(59)", [Q[1][a0] == -(gamma**2), Q[1][a1] == gamma**2]
    for s in range(1, M.H + 1):
        at = f"s = {s}"
        yield "(22a)", [V[s] == gamma ** (2 * s), Q[s][a1] == gamma ** (2 * s)], at
        yield "(22b)", [x == gamma ** (2 * s + 1) for x in (V[bar(s)], Q[bar(s)][a1])], at
        for row in s, bar(s):
            yield "a₁ is optimal", [q < Q[row][a1] for a, q in enumerate(Q[row]) if a != a1], at


@claim(
    "pg.lemma1",
    title="Optimal values of the hard MDP",
    statement=r"In the hard MDP, where $c_p < 1/2016$, let $\gamma^{2H} \ge 2/3$ and $H \ge 2$. "
    + _CONCLUSION,
    given=with_policy(hard_mdps(floor=TWO_THIRDS, c_p=_SMALL_C_P)),
    hypotheses={**LEMMA_1, **IS_POLICY, "c_p < 1/2016": lambda M: M.c_p < R(1, 2016)},
    edges=[{"M": _TOO_DEEP, "pi": leaning(_TOO_DEEP)}],
    foil=Foil("γ^(2H) ≥ 0.35 for γ^(2H) ≥ 2/3", floor=R("0.35")),
    reading="The construction fixes $c_p$ after (14), as the small constant of (28). Our copy gives"
    " the range of (22b) as $1 < s < H$; the proof covers $1 \\le s \\le H$.",
    equations=("22a", "22b", "59a", "59b", "60"),
)
def lemma1(M: HardMDP, pi: Table) -> Conclusions:
    yield from optimal_values(M)
    yield "Q ≥ −γ²", [q >= -(M.gamma**2) for row in M.evaluate(pi).Q for q in row]


def _largest_c_p() -> dict[str, Real]:
    """Q*(3,a₂) = r₃ + pγ⁴ meets γ⁶ here, at the least γ that H = 3 allows."""
    gamma = R(TWO_THIRDS) ** R(1, 6)
    return {"largest c_p at H = 3": (gamma**6 - gamma ** R(17, 6) / 2) / ((1 - gamma) * gamma**4)}


lemma1_repaired = lemma1.repaired(
    title="A remark: Lemma 1 holds for every c_p up to 5",
    reading="This remark is ours. The lemma needs no repair.",
    statement=r"In the hard MDP, let $\gamma^{2H} \ge 2/3$, $H \ge 2$ and $c_p \le 5$. "
    + _CONCLUSION,
    given=with_policy(hard_mdps(floor=TWO_THIRDS, c_p=Fraction(5))),
    hypotheses={**LEMMA_1, **IS_POLICY, "c_p ≤ 5": lambda M, C=5: M.c_p <= C},
    edges=[{"M": M, "pi": leaning(M)} for M in (_SHALLOW, _JUST_PAST)],
    foil=Foil("c_p ≤ 5.1 for c_p ≤ 5", C=R("5.1")),
    figures=_largest_c_p,
)
