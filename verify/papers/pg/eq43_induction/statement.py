"""(43) and (44): the induction along the chain that proves Theorems 2 and 1.

With L = C₁|S|/η and the base B = C₂(1−γ)⁴|S|, the crossing times obey t_s ≥ L B^(q−1), where
q = 1.5^⌊(s−1)/2⌋.
"""

from collections.abc import Mapping
from typing import Any

from verify.arithmetic import R, Real, exp, floor, log, maximum
from verify.arithmetic.formula import Formula
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, define
from verify.papers.pg.assumptions import beyond_3
from verify.papers.pg.causes import UNSTATED_35
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H, N, c_b1, c_h, c_m, c_p, eta, gamma
from verify.papers.pg.model.settings import RUN, measure
from verify.papers.pg.model.states import s
from verify.papers.pg.model.times import D, T, handover
from verify.papers.pg.runs import FIXED, GROUP, TIMES, states


@define("C_1", opaque=True)
def _C_1() -> Any:
    return log(3) / (1 + 17 * c_m / c_b1)


@define("C_2", opaque=True)
def _C_2() -> Any:
    return c_p**2 * c_m * _C_1() / 10**20


@define("c_3", opaque=True)
def _c_3() -> Any:
    """The constant of (42). The first term secures (37), and the second (35b)."""
    return maximum(37 * (6300 * exp(1) / c_p) ** 4 / (_C_1() * c_m), (450 / _C_1()) ** 2 / _C_2())


C_1, C_2, c_3 = _C_1(), _C_2(), _c_3()
EQ42 = assume("(42)", N >= c_3 / (1 - gamma) ** 6)


def bound_43(s: Any, growth: Real = R(3, 2)) -> Formula:
    """The right side of (43)."""
    return C_1 * N / eta * (C_2 * (1 - gamma) ** 4 * N) ** (growth ** floor((s - 1) / 2) - 1)


def standing(least: int, tight: bool) -> Stating:
    """The hypotheses at a state s. The repair, which is ``tight``, adds (28′) beyond s = 3."""
    yield from (EQ28, EQ42, assume({f"{least} ≤ s ≤ H": between(least, s, H)}))
    if tight:
        yield beyond_3({"c_h ≤ 1/20": c_h <= R(1, 20)})


UNIVERSAL = (
    "The constants are those of the proof. They depend on c_p, c_m and c_b1, and are universal once"
    " these are fixed."
)


def _crossing_times() -> Mapping[str, Real]:
    place = "γ = 0.99, H = 18, |S| = 10^100"
    return {
        f"t_{k}(τ_{k}) at {place}": measure(T(k), **FIXED["flagship"]) for k in (1, 2, 3, 4, 9, 18)
    }


@theorem(
    "pg.eq43",
    title="The crossing times grow doubly exponentially along the chain",
    setting=RUN,
    reading=UNIVERSAL,
    given=states(1),
    lapses=(
        Lapse(
            "The induction supplies (35a) through (44), but never verifies (35b).",
            "By the second term of c_3, (43) at s = 3 exceeds Lemma 4’s bound on t_2(γ⁴ − 1/4).",
            cause=UNSTATED_35,
        ),
    ),
    foil=Foil("1.6 for 1.5", growth=R("1.6")),
    figures=_crossing_times,
    equations=("42",),
    method=TIMES,
    group=GROUP,
)
def eq43(growth: Real = R(3, 2), tight: bool = False) -> Stating:
    yield from standing(1, tight)
    yield "(43)", T(s) >= bound_43(s, growth)


@theorem(
    "pg.eq44",
    title="A state crosses long after its optimal action first looks good",
    setting=RUN,
    reading="The c_3 of (42) is that of pg.eq43.",
    given=states(3),
    foil=Foil("the margin grows as |S|^(3/2)", power=R(3, 2)),
    method=TIMES,
    group=GROUP,
)
def eq44(power: Real | int = 0, tight: bool = False) -> Stating:
    yield from standing(3, tight)
    margin = 2 * (s + 1) * D
    yield "(44)", T(s) > handover(s) + (margin * N**power if power else margin)


eq43_repaired = eq43.repaired(constants={"tight": True})
eq44_repaired = eq44.repaired(constants={"tight": True})
