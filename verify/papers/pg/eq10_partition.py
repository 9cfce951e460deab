"""(10)–(13): the sets into which the states of the hard MDP are divided, and their sizes."""

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.proving import step
from verify.mdp import HardMDP
from verify.papers.pg.causes import PARTITION
from verify.papers.pg.ranges import PRINTED
from verify.papers.pg.regime import ASSUMPTION_28, ROUND, instance, regimes

_SETS = "Assume (28). The sets of the partition (10), with the sizes (11)–(13), hold"


@claim(
    "pg.eq10",
    title="The named sets make up the state space",
    statement=_SETS + r" all $|\mathcal S|$ states.",
    given=regimes(7, 40),
    hypotheses=ASSUMPTION_28,
    erratum=Erratum(
        ROUND,
        "The boosters make up a share 2c_h c_m < 0.38 of the states, and the buffers less than"
        " 0.601. So no constants that meet (28) fill the state space; the witness is one example.",
        "Nothing changes once the rest is filled with absorbing states that pay nothing.",
        cause=PARTITION,
    ),
)
def eq10(M: HardMDP) -> Conclusions:
    yield "(10)", R(M.least_N) == M.N


def _room_to_spare(M: HardMDP, share: Real = R("0.99")) -> Conclusions:
    yield "(10)", R(M.least_N) < share * M.N


eq10_repaired = eq10.repaired(
    title="The named sets leave room for padding",
    statement=_SETS + r" fewer than $0.99|\mathcal S|$ states. We take the others to be absorbing,"
    " unrewarded and unreachable.",
    conclusions=_room_to_spare,
    edges=[ROUND, instance("0.9621", 5, 10**12, b2=15)],
    foil=Foil("0.94 for 0.99", share=R("0.94")),
)


@step(
    "pg.eq10.step1",
    step_of="pg.eq10",
    title="The share of the named sets",
    lead="The left side bounds that share, since a booster set has at least $79776$ states.",
    reading="This step is not in the paper.",
    over=PRINTED,
)
def share_named(gamma: Real, H: Real, c_m: Real, c_b1: Real, c_b2: Real) -> Conclusions:
    yield (2 * H * c_m * (1 + R(1, 79776)) + c_b1 + c_b2) * (1 - gamma) < R("0.99")
