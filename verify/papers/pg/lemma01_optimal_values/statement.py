"""Lemma 1: in the hard MDP it is optimal to take a₁ everywhere."""

from fractions import Fraction

from verify.arithmetic import R, Real
from verify.arithmetic.formula import Proposition
from verify.claims import Foil
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, forall
from verify.papers.pg.definitions import KEY_STATES
from verify.papers.pg.generators import hard_mdp, hard_mdps, leaning, least_root, with_policy
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.parameters import H, c_p, gamma
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import a, a1, bar, is_action, is_key, s
from verify.papers.pg.model.symbols import ANY, Q, Q_star, V_star

TWO_THIRDS = Fraction(2, 3)
_SMALL_C_P = Fraction(1, 2017)
_TOO_DEEP = hard_mdp(least_root(3, Fraction(35, 100)) ** 6, 3, _SMALL_C_P)
_SHALLOW = hard_mdp(least_root(3, TWO_THIRDS) ** 6, 3, 5)
_JUST_PAST = hard_mdp(_SHALLOW.gamma, 3, "5.1")


def optimal_values() -> Stating:
    """(22), and that no other action is as good as a₁."""
    yield "(22a)", V_star(0) == 0
    for label, row, best in ("(22a)", s, gamma ** (2 * s)), ("(22b)", bar(s), gamma ** (2 * s + 1)):
        yield (
            label,
            forall(s, between(1, s, H), [V_star(row) == Q_star(row, a1), Q_star(row, a1) == best]),
        )
    worse = Q_star(s, a) < Q_star(s, a1)
    yield "the optimal action", forall([s, a], is_key(s), is_action(s, a), a != a1, worse)


def _lemma1(floor: Real, small_c_p: dict[str, Proposition]) -> Stating:
    yield from (HARD_MDP, assume({"γ^(2H) ≥ 2/3": gamma ** (2 * H) >= floor} | small_c_p))
    yield from optimal_values()
    yield "Q ≥ −γ²", forall([s, a], is_key(s), is_action(s, a), Q(ANY, s, a) >= -(gamma**2))


@theorem(
    "pg.lemma1",
    title="Optimal values of the hard MDP",
    setting=POLICY,
    given=with_policy(hard_mdps(floor=TWO_THIRDS, c_p=_SMALL_C_P)),
    edges=[{"M": _TOO_DEEP, "pi": leaning(_TOO_DEEP)}],
    foil=Foil("γ^(2H) ≥ 0.35 for γ^(2H) ≥ 2/3", floor=R("0.35")),
    reading="The construction fixes $c_p$ after (14), as the small constant of (28). Our copy gives"
    " the range of (22b) as $1 < s < H$; the proof covers $1 \\le s \\le H$. " + KEY_STATES,
    equations=("22a", "22b", "59a", "59b", "60"),
)
def lemma1(floor: Real = R(2, 3)) -> Stating:
    return _lemma1(floor, {"c_p < 1/2016": c_p < R(1, 2016)})


def _largest_c_p() -> dict[str, Real]:
    """Q*(3,a₂) = r₃ + pγ⁴ meets γ⁶ here, at the least γ that H = 3 allows."""
    gamma = R(TWO_THIRDS) ** R(1, 6)
    return {"largest c_p at H = 3": (gamma**6 - gamma ** R(17, 6) / 2) / ((1 - gamma) * gamma**4)}


@theorem(
    "pg.lemma1.step5",
    step_of="pg.lemma1",
    title="A remark: Lemma 1 holds for every c_p up to 5",
    setting=POLICY,
    reading="This remark is ours.",
    given=with_policy(hard_mdps(floor=TWO_THIRDS, c_p=Fraction(5))),
    edges=[{"M": M, "pi": leaning(M)} for M in (_SHALLOW, _JUST_PAST)],
    foil=Foil("c_p ≤ 5.1 for c_p ≤ 5", C=R("5.1")),
    figures=_largest_c_p,
)
def up_to_five(C: Real | int = 5) -> Stating:
    return _lemma1(R(2, 3), {"c_p ≤ 5": c_p <= C})
