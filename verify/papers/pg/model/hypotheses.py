"""The standing hypotheses: that the MDP exists, those of Lemma 8, and assumption (28)."""

from typing import Any

from verify.arithmetic import R, minimum
from verify.logic import assume
from verify.logic.statements import Assumption
from verify.papers.pg.model.parameters import (
    H,
    N,
    c_b1,
    c_b2,
    c_h,
    c_m,
    c_p,
    eta,
    gamma,
    m,
    n1,
    n2,
    p_,
)

HARD_MDP = assume(
    "the hard MDP (10)–(20)",
    {
        "0 < γ < 1": [0 < gamma, gamma < 1],
        "H ≥ 2": H >= 2,
        "0 < p ≤ 1": [0 < c_p, p_ <= 1],
        "the partition (10) fits": [
            minimum(m, n1, n2) >= 1,
            N >= 2 * H - 1 + n1 + n2 + 2 * H * m,
        ],
    },
)
"""What (10)–(20) need in order to describe an MDP at all. Every axiom assumes it."""


def short_chain(floor: Any = R(1, 2), largest_c_p: Any = R(1, 6)) -> Assumption:
    """The hypotheses of Lemma 8."""
    return assume({"γ^(2H) ≥ 1/2": gamma ** (2 * H) >= floor, "c_p ≤ 1/6": c_p <= largest_c_p})


SHORT_CHAIN = short_chain()
HALF = assume({"γ^(2H) ≥ 1/2": SHORT_CHAIN.parts["γ^(2H) ≥ 1/2"]})
FORWARD = assume({"η > 0": 0 < eta})
ANY_RUN = (HARD_MDP, SHORT_CHAIN, FORWARD)
"""All that the order of the crossing times needs, and that they are finite."""

_28 = {
    **HARD_MDP.parts,
    "H ≥ 3 (our addition)": H >= 3,
    "0.96 < γ": R("0.96") < gamma,
    "c_m < 1": c_m < 1,
    "c_h < 0.19": c_h < R("0.19"),
    "0 < η < (1−γ)²/5": [0 < eta, eta < (1 - gamma) ** 2 / 5],
    "c_b1/c_m ≤ 1/79776": c_b1 / c_m <= R(1, 79776),
    "8 ≤ c_b2/c_m ≤ 15": [8 <= c_b2 / c_m, c_b2 / c_m <= 15],
    "c_p < 1/2016": c_p < R(1, 2016),
}
EQ28 = assume("(28)", _28)
EQ28_TIGHT = assume("(28′)", _28 | {"c_h ≤ 1/20": c_h <= R(1, 20)})
