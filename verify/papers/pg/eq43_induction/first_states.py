"""(45) and (46): where the induction starts."""

from typing import Any

from verify.arithmetic import R, Real, maximum, sqrt
from verify.claims import Foil
from verify.claims.theorems import theorem
from verify.logic import Stating
from verify.papers.pg.eq43_induction.statement import C_1, EQ42
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import N, c_m, c_p, eta, gamma
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.times import T, finish_bar, handover, scaled
from verify.papers.pg.runs import GROUP, TIMES, pool

_ON_RUNS: dict[str, Any] = {
    "step_of": "pg.eq43",
    "setting": RUN,
    "given": pool,
    "method": TIMES,
    "group": GROUP,
}


@theorem(
    "pg.eq45",
    title="The induction starts at the buffers",
    foil=Foil("25 C₁ for C₁", factor=25),
    **_ON_RUNS,
)
def eq45(factor: Real | int = 1) -> Stating:
    yield from (EQ28, EQ42)
    yield "(45)", [T(2) >= T(1), T(1) >= scaled(factor, C_1) * N / eta]


@theorem(
    "pg.eq46",
    title="The first primary state",
    reading="Both states in the maximum are adjoint; our copy has lost the overlines.",
    foil=Foil("the power 1.6 for 3/2", power=R("1.6")),
    **_ON_RUNS,
)
def eq46(power: Real = R(3, 2)) -> Stating:
    yield from (EQ28, EQ42)
    wait = c_p * sqrt(c_m * eta) * (1 - gamma) ** 2 * T(1) ** power / 10**10
    least = 9776 / (c_m * gamma * eta * (1 - gamma) ** 2)
    yield "(46)", [T(3) - maximum(finish_bar(1), handover(3)) >= wait, wait >= least]
