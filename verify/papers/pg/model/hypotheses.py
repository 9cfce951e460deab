"""The standing hypotheses: that the MDP exists, those of Lemma 8, (28), (35), (37) and (143)."""

from collections.abc import Mapping

from verify.modelling import Assumption

from .times import *

HARD_MDP = assume(
    "the hard MDP (10)–(20)",
    {
        "0 < γ < 1": [0 < gamma, gamma < 1],
        "H ≥ 2": H >= 2,
        "0 < p ≤ 1": [0 < c_p, p_ <= 1],
        "the partition (10) fits": [minimum(m, n1, n2) >= 1, N >= 2 * H - 1 + n1 + n2 + 2 * H * m],
    },
)
"""What (10)–(20) need in order to describe an MDP at all. Every result assumes it."""
WELL_FORMED = all_of(*reversed([*HARD_MDP.parts.values()]))
"""The same, as a conclusion. In this order no two of its parts print as one chain."""


def short_chain(floor: Any = R(1, 2), largest_c_p: Any = R(1, 6)) -> Assumption:
    """The hypotheses of Lemma 8."""
    return assume({"γ^(2H) ≥ 1/2": gamma ** (2 * H) >= floor, "c_p ≤ 1/6": c_p <= largest_c_p})


SHORT_CHAIN = short_chain()
HALF, SMALL_LEAK = (assume({name: x}) for name, x in SHORT_CHAIN.parts.items())
FORWARD = assume({"η > 0": 0 < eta})


LOW_GAMMA, C_H, C_H_TIGHT = R("0.96"), R("0.19"), R(1, 20)
B1, LEAST_B2, MOST_B2, C_P = R(1, 79776), 8, 15, R(1, 2016)
"""The bounds of (28), on γ, c_h, c_b1/c_m, c_b2/c_m and c_p."""


def longest_step(gamma: Any) -> Any:
    """The bound of (28) on η."""
    return (1 - gamma) ** 2 / 5


_28 = {
    **HARD_MDP.parts,
    "H ≥ 3 (our addition)": H >= 3,
    "0.96 < γ": LOW_GAMMA < gamma,
    "c_m < 1": c_m < 1,
    "c_h < 0.19": c_h < C_H,
    "0 < η < (1−γ)²/5": [0 < eta, eta < longest_step(gamma)],
    "c_b1/c_m ≤ 1/79776": c_b1 / c_m <= B1,
    "8 ≤ c_b2/c_m ≤ 15": [LEAST_B2 <= c_b2 / c_m, c_b2 / c_m <= MOST_B2],
    "c_p < 1/2016": c_p < C_P,
}

EQ28 = assume("(28)", _28)
EQ28_TIGHT = assume("(28′)", _28 | {"c_h ≤ 1/20": c_h <= C_H_TIGHT})
MANY_BOOSTERS = N >= 320 * gamma**3 / (c_m * (1 - gamma) ** 2)
"""The size that (31b) asks for."""
EQ143, EQ143_WITH_MARGIN = T(3) > finish(2), T(3) > finish(2) + D
"""(143), which is also (35b), and (143′)."""


def eq35a(s: Any) -> Proposition:
    """(35a), in which 2444s/(c_m γ η (1−γ)²) is 2sD. It is (44) at s − 1."""
    return T(s - 1) > handover(s - 1) + 2 * s * D


def eq37(s: Any) -> Any:
    pace, e = c_m * gamma / 35 * eta * (1 - gamma) ** 2, Formula("exp", 1)
    return T(s - 2) >= (6300 * e / (c_p * (1 - gamma))) ** 4 / pace


def beyond_3(hypotheses: Mapping[str, Proposition]) -> Assumption:
    """Hypotheses that the first primary state does without."""
    return assume({f"{name}, if s > 3": implies(s > 3, x) for name, x in hypotheses.items()})


NO_ZEROS = assume({"π > 0": forall([s, a], is_key(s), is_action(s, a), pi(ANY, s, a) > 0)})
SMALL_ETA = assume({"η > 0": 0 < eta, "η < (1 − γ)²/5": eta < longest_step(gamma)})
