"""The hypotheses (35), (37) and (143) on the crossing times of a run. (28) is in ``model``."""

from collections.abc import Mapping
from typing import Any

from verify.arithmetic import exp
from verify.arithmetic.formula import Proposition
from verify.claims import Instance
from verify.logic import assume, implies
from verify.logic.statements import Assumption
from verify.papers.pg.model import times
from verify.papers.pg.model.parameters import N, c_m, c_p, eta, gamma
from verify.papers.pg.model.states import s
from verify.papers.pg.model.times import D, T
from verify.papers.pg.regime import instance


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


WITH_37: Instance = {**instance("0.999", 3, 10**60), "s": 3}
"""A run that meets (28) and (37), for witnesses in the proof of Lemma 7."""
