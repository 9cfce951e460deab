"""Assumption (28) as a domain for scalar steps, and the tightened constants (28′) of the repairs.

A step that names s but not H ranges over every s that some admissible H allows. Take
``assumption28(least_s=1)`` for a step about the buffers too.
"""

from fractions import Fraction
from typing import Any

from verify import Number, Range, abbreviation
from verify.logic import R, integers, maximum, reals

from .model.hypotheses import B1, C_H, C_H_TIGHT, C_P, LEAST_B2, LOW_GAMMA, MOST_B2, longest_step
from .model.symbols import exit_reward, leak, threshold

tau = abbreviation(r"\tau_{<s>}")(threshold)
r = abbreviation("r_{<s>}")(exit_reward)
p = abbreviation("p")(leak)
C_P_TEX = r"c_{\mathrm{p}}"


def exits(gamma: Any, s: Any, c_p: Any) -> tuple[Any, Any]:
    """What a₀ is worth at the primary state s, and the most that a₂ can be."""
    stop = r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2)
    return stop, r(gamma, s) + p(gamma, c_p) * gamma ** (2 * s - 2)


def assumption28(
    *, c_h: Any = C_H, attained: bool = False, c_p: Any = C_P, c_b1: Any = B1, least_s: int = 3
) -> dict[str, Range]:
    """The ranges of (28), with the given bounds on c_h = H(1−γ), on c_p and on c_b1/c_m.

    The bound on c_h is strict unless it may be ``attained``. N is |S|.
    """
    c_h, c_b1 = R(c_h), R(c_b1)
    depth: dict[str, Any] = {"le" if attained else "lt": lambda gamma: c_h / (1 - gamma)}
    # H ≥ 3 bounds γ from below too, once c_h is small.
    least: dict[str, Any] = {"gt": LOW_GAMMA}
    if 1 - c_h / 3 > LOW_GAMMA:
        least = {"ge" if attained else "gt": 1 - c_h / 3}

    def least_H(s: Number | None = None) -> Number:
        return 3 if s is None else s if least_s >= 3 else maximum(3, s)

    return {
        "gamma": reals(**least, lt=1),
        "s": integers(ge=least_s, **depth),
        "H": integers(ge=least_H, **depth),
        "c_m": reals(gt=0, lt=1, tex=r"c_{\mathrm{m}}"),
        "c_p": reals(gt=0, lt=c_p, tex=C_P_TEX),
        "c_b1": reals(gt=0, le=lambda c_m: c_b1 * c_m, tex=r"c_{\mathrm{b},1}"),
        "c_b2": reals(
            ge=lambda c_m: LEAST_B2 * c_m, le=lambda c_m: MOST_B2 * c_m, tex=r"c_{\mathrm{b},2}"
        ),
        "eta": reals(gt=0, lt=longest_step),
        "N": integers(ge=1, tex=r"|\mathcal{S}|"),
    }


def tightened(least_s: int = 3) -> dict[str, Range]:
    """(28′), which is (28) with c_h ≤ 1/20."""
    return assumption28(c_h=C_H_TIGHT, attained=True, least_s=least_s)


PRINTED, TIGHTENED = assumption28(), tightened()
ANY_GAMMA = {"gamma": reals(gt=0, lt=1)}
SHALLOW = {
    "gamma": reals(gt="0.89", lt=1),
    "s": integers(ge=3, le=lambda gamma: R(7, 20) / (1 - gamma)),
}
"""γ^(2s) ≥ 1/2 implies both of these bounds, which make the range compact for the prover."""
SHALLOW_IS_IMPLIED = (
    r"The bounds $\gamma > 0.89$ and $s(1-\gamma) \le 7/20$ are implied by the rest."
)
LONG_CHAIN = {"gamma": Fraction(999, 1000), "s": 189}
"""The last state of a chain that is as long as (28) allows."""
