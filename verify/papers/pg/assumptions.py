"""The hypotheses (35), (37) and (143) on the crossing times of a run. (28) is in ``regime``."""

from verify.arithmetic import Comparison, R, Real, exp
from verify.claims import Hypotheses, Instance
from verify.mdp import HardMDP
from verify.papers.pg.definitions import delay, finish
from verify.papers.pg.regime import instance
from verify.papers.pg.runs import crossing, handover, trajectory


def assumption_143(M: HardMDP, eta: Real) -> Comparison:
    """(143), which is also (35b)."""
    return trajectory(M, eta).gap(finish(2), crossing(3)) > 0


def assumption_143_with_margin(M: HardMDP, eta: Real) -> Comparison:
    """(143′): t_3(τ_3) exceeds t_2(γ⁴ − 1/4) by more than c₀/(η(1−γ)²)."""
    return trajectory(M, eta).gap(finish(2), crossing(3)) > delay(M, eta)


def assumption_35a(M: HardMDP, eta: Real, s: int) -> Comparison:
    return trajectory(M, eta).gap(handover(s - 1), crossing(s - 1)) > 2 * s * delay(M, eta)


ASSUMPTION_143: Hypotheses = {"(143)": assumption_143}
ASSUMPTION_35: Hypotheses = {
    "(35a), unless s = 3": lambda M, eta, s: s == 3 or assumption_35a(M, eta, s),
    "(35b), unless s = 3": lambda M, eta, s: s == 3 or assumption_143(M, eta),
}


def burial(M: HardMDP, eta: Real, s: int) -> Real:
    """X = c_m γ η (1−γ)² t_{s−2}(τ_{s−2})/35, so that Lemma 5 gives θ(s,a₁) ≤ −½ log(1 + X)."""
    T = trajectory(M, eta).time(crossing(s - 2))
    return M.c_m * M.gamma / 35 * eta * (1 - M.gamma) ** 2 * T


def assumption_37(M: HardMDP, eta: Real, s: int) -> Comparison:
    return burial(M, eta, s) >= (6300 * exp(1) / M.p) ** 4


ASSUMPTION_37: Hypotheses = {"(37)": assumption_37}
WITH_37: Instance = {**instance("0.999", 3, 10**60), "s": 3}
"""A run that meets (28) and (37), for witnesses in the proof of Lemma 7."""


SHORT_BEYOND_3: Hypotheses = {"c_h ≤ 1/20, unless s ≤ 3": lambda M, s: s <= 3 or M.c_h <= R(1, 20)}
"""What (28′) adds to (28). The first primary state does without it."""
