"""Theorem 2: the time for each state to reach the value 1/2."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, floor, log
from verify.arithmetic.formula import Formula, tracing
from verify.claims import Erratum, Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, define
from verify.mdp import HardMDP
from verify.papers.pg.assumptions import eq35a, eq37, eq143
from verify.papers.pg.causes import EXPONENT_41
from verify.papers.pg.eq43_induction.statement import C_1, C_2, EQ42, UNIVERSAL, standing
from verify.papers.pg.model.parameters import N, eta
from verify.papers.pg.model.settings import RUN, flow, measure
from verify.papers.pg.model.states import s
from verify.papers.pg.model.times import time
from verify.papers.pg.runs import FIXED, GROUP, TIMES, states


@define("c_1")
def c_1() -> Any:
    return C_1 / C_2


@define("c_2")
def c_2() -> Any:
    return C_2**3


def bound_41(s: Any) -> Formula:
    """The right side of (41) as printed. The repair has it at s − 1."""
    return c_1() * N ** R(2, 3) / eta * (c_2() * N) ** (R(1, 3) * R(3, 2) ** floor(s / 2))


def _enclosed_at_buffers(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """The flow, but for a buffer's crossing time, which is enclosed.

    A buffer's value is γ^(2s) v, with v = tanh(w/2) and w = θ(a₁) − θ(a₀). One step raises w by
    η γ^(2s) (1 − v²) d/(1−γ), and |S| d/(1−γ) lies between 1 and |S|/(1−γ).
    """
    model = flow(M, eta)

    def crossing(s: int, level: Fraction) -> Any:
        if s > 2:
            return model[time](s, level)
        v = level / M.gamma ** (2 * s)
        slowest = eta * M.gamma ** (2 * s) * (1 - v**2) / M.N
        return Real.between(0, 1 + log((1 + v) / (1 - v)) / slowest)

    return model | {time: crossing}


@theorem(
    "pg.theorem2",
    title="The time for each state to reach the value 1/2",
    setting=RUN,
    bind=_enclosed_at_buffers,
    reading="The paper prints (41) with some universal c_1, c_2 and c_3, and names none."
    f" {UNIVERSAL} The n of (41) is η. No range is printed for s. We take"
    " 1 ≤ s ≤ H, since the proof derives (41) from (43), and proves that from s = 1 on.",
    given=states(1),
    erratum=Erratum(
        {
            "M": HardMDP(
                Fraction("0.99"), 3, 10**200, 10**197, 10**192, 10**198, Fraction(1, 2500)
            ),
            "eta": Fraction(1, 10**5),
            "s": 2,
        },
        "At s = 2 the bound grows as |S|^(7/6), but a buffer reaches the value 1/2 in O(|S|/η)"
        " steps. So any choice of constants fails for a large enough |S|. The exponent"
        " ⌊(s−1)/2⌋ of (43) has become ⌊s/2⌋. For odd s the two agree.",
        "The theorem holds with ⌊(s−1)/2⌋. Beyond s = 3 its proof also needs c_h ≤ 1/20. Theorem 1"
        " survives.",
        cause=EXPONENT_41,
    ),
    lapses=(
        Lapse(
            "For even s ≥ 4 the printed bound does not follow from (42) and (43). We have no"
            " counterexample there.",
            cause=EXPONENT_41,
        ),
    ),
    equations=("41",),
    method="The time is enclosed by a bound on each step at a buffer, with no use of the flow.",
    group=GROUP,
)
def theorem2() -> Stating:
    yield from standing(1, tight=False)
    yield "(41)", time(s, R(1, 2)) >= bound_41(s)


def _census() -> Mapping[str, Real]:
    """How many pairs of a fixed instance and a state s ≥ 4 meet each hypothesis."""
    pairs = [{**run, "s": k} for run in FIXED.values() for k in range(4, run["M"].H + 1)]
    with tracing():
        conditions = {
            "in all": s >= 4,
            "with (35)": eq35a(s) & eq143(),
            "with (37)": eq37(s),
            "with (42)": EQ42.parts["(42)"],
            "where (41) exceeds |S|/η": bound_41(s - 1) > N / eta,
        }
    return {
        f"fixed cases with s ≥ 4 {name}": R(sum(measure(x, **pair) for pair in pairs))
        for name, x in conditions.items()
    }


def _theorem2(lag: Real | int = 1) -> Stating:
    yield from standing(1, tight=True)
    yield "(41)", time(s, R(1, 2)) >= bound_41(s - lag)


theorem2_repaired = theorem2.repaired(
    _theorem2,
    bind=flow,
    reading=f"{UNIVERSAL} The bound grows with s only once c_2|S| > 1, which takes |S| > 10⁹⁸.",
    foil=Foil("⌊s/2⌋ for ⌊(s−1)/2⌋, as printed", lag=0),
    figures=_census,
    method=TIMES,
)
