"""Hard MDPs and policies at which a statement is tight."""

from fractions import Fraction

from verify.mdp import hard
from verify.modelling import Instance

from ..regime import instance
from .generators import hard_mdp, leaning

WITH_37: Instance = {**instance("0.999", 3, 10**60), "s": 3}
"""A run that meets (28) and (37), for witnesses in the proof of Lemma 7."""

SECOND_BUFFER_FIRST = {"M": hard_mdp("99/100", 3, "1/6", n1=3), "eta": Fraction(1)}

NO_FLOOR = Fraction(1, 10**30)


def fed_by_boosters_alone(m: int) -> Instance:
    M = hard_mdp("1/64", 3, 1, m=m)
    return {"M": M, "pi": leaning(M, rows={hard.bar(s): (1, 0) for s in (1, 2, 3)})}
