"""The hypotheses (35), (37) and (143) on the crossing times of a run. (28) is in ``regime``."""

from collections.abc import Mapping
from typing import Any

from verify.arithmetic import Comparison, R, Real, exp
from verify.arithmetic.formula import Proposition
from verify.claims import Hypotheses, Instance
from verify.logic import assume, implies
from verify.logic.statements import Assumption
from verify.mdp import HardMDP
from verify.papers.pg.definitions import delay, finish
from verify.papers.pg.model import times
from verify.papers.pg.model.symbols import N, c_m, c_p, eta, gamma, s
from verify.papers.pg.model.times import D, T
from verify.papers.pg.regime import instance
from verify.papers.pg.runs import crossing, handover, trajectory


def many_boosters() -> Proposition:
    """The size that (31b) asks for."""
    return N >= 320 * gamma**3 / (c_m * (1 - gamma) ** 2)


def eq35a(s: Any) -> Proposition:
    """(35a), in which 2444s/(c_m γ η (1−γ)²) is 2sD. It is (44) at s − 1."""
    return T(s - 1) > times.handover(s - 1) + 2 * s * D


def eq143() -> Proposition:
    """(143), which is also (35b)."""
    return T(3) > times.finish(2)


def eq143_with_margin() -> Proposition:
    """(143′)."""
    return T(3) > times.finish(2) + D


def eq37(s: Any) -> Any:
    pace = c_m * gamma / 35 * eta * (1 - gamma) ** 2
    return T(s - 2) >= (6300 * exp(1) / (c_p * (1 - gamma))) ** 4 / pace


def beyond_3(hypotheses: Mapping[str, Proposition]) -> Assumption:
    """Hypotheses that the first primary state does without."""
    return assume({f"{name}, if s > 3": implies(s > 3, x) for name, x in hypotheses.items()})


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
    return R(M.c_m * M.gamma / 35 * eta * (1 - M.gamma) ** 2 * T)


def assumption_37(M: HardMDP, eta: Real, s: int) -> Comparison:
    return burial(M, eta, s) >= (6300 * exp(1) / M.p) ** 4


ASSUMPTION_37: Hypotheses = {"(37)": assumption_37}
WITH_37: Instance = {**instance("0.999", 3, 10**60), "s": 3}
"""A run that meets (28) and (37), for witnesses in the proof of Lemma 7."""


SHORT_BEYOND_3: Hypotheses = {"c_h ≤ 1/20, unless s ≤ 3": lambda M, s: s <= 3 or M.c_h <= R(1, 20)}
"""What (28′) adds to (28). The first primary state does without it."""
