"""Hard MDPs and policies at which a statement is tight."""

from fractions import Fraction

from verify import HardMDP
from verify.claims import Instance
from verify.mdp import hard

from ..regime import instance
from .generators import hard_mdp, hard_mdps, leaning, least_root

WITH_37: Instance = {**instance("0.999", 3, 10**60), "s": 3}
"""A run that meets (28) and (37), for witnesses in the proof of Lemma 7."""

SECOND_BUFFER_FIRST = {"M": hard_mdp("99/100", 3, "1/6", n1=3), "eta": Fraction(1)}

NO_FLOOR = Fraction(1, 10**30)


def fed_by_boosters_alone(m: int) -> Instance:
    M = hard_mdp("1/64", 3, 1, m=m)
    return {"M": M, "pi": leaning(M, rows={hard.bar(s): (1, 0) for s in (1, 2, 3)})}


WITH_PRIMARY_STATES = hard_mdps(depths=(3, 6))

NEAR_ONE = hard_mdp(Fraction(999_999, 10**6) ** 6, 3, "1/6")

LEAST_GAMMA = hard_mdp(least_root(3, Fraction(1, 2)) ** 6, 3, "1/6")


def edge(M: HardMDP, rows: dict[int, tuple[object, ...]], doubt: object = 0) -> Instance:
    """``M`` with the policy that takes a₁ everywhere but in ``rows``."""
    return {"M": M, "pi": leaning(M, doubt, rows)}


_BARELY = Fraction(5001, 10**4) * (1 - NEAR_ONE.gamma)

BARELY_ACROSS = edge(NEAR_ONE, {3: (0, _BARELY, 1 - _BARELY)})

NARROWEST_GAP = edge(LEAST_GAMMA, {1: ("1/2", "1/2"), 2: (1, 0), hard.bar(2): (1, 0)})

TWO_THIRDS = Fraction(2, 3)

SMALL_C_P = Fraction(1, 2017)

TOO_DEEP = hard_mdp(least_root(3, Fraction(35, 100)) ** 6, 3, SMALL_C_P)

SHALLOW = hard_mdp(least_root(3, TWO_THIRDS) ** 6, 3, 5)

JUST_PAST = hard_mdp(SHALLOW.gamma, 3, "5.1")
