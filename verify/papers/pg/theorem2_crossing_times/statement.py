"""Theorem 2: the time for each state to reach the value 1/2."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, convert, log
from verify.claims import Conclusions, Erratum, Foil, Lapse, Measured, claim
from verify.mdp import HardMDP
from verify.papers.pg.assumptions import assumption_35a, assumption_37, assumption_143
from verify.papers.pg.causes import EXPONENT_41
from verify.papers.pg.eq43_induction.statement import (
    ASSUMPTION_42,
    C_1,
    C_2,
    C_3_TEXT,
    CONSTANTS_TEXT,
    LARGE_TEXT,
    UNIVERSAL,
)
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    ASSUMPTION_28_TIGHT,
    FIXED,
    GROUP,
    TIMES,
    Level,
    crossing,
    states,
    trajectory,
)


def bound_41(M: HardMDP, eta: Real, s: int, lag: int = 0) -> Real:
    """The right side of (41), with ⌊(s − lag)/2⌋ in its exponent."""
    c_1, c_2 = C_1(M) / C_2(M), C_2(M) ** 3
    return c_1 * M.N ** R(2, 3) / eta * (c_2 * M.N) ** (R(3, 2) ** ((s - lag) // 2) / 3)


def half_time(M: HardMDP, eta: Real, s: int) -> Real:
    """t_s(0.5): for a buffer an enclosure, and for a primary state the flow's estimate.

    A buffer's value is γ^(2s) v, with v = tanh(w/2) and w = θ(a₁) − θ(a₀). One step raises w by
    η γ^(2s) (1 − v²) d/(1−γ), and |S| d/(1−γ) lies between 1 and |S|/(1−γ).
    """
    if s > 2:
        return trajectory(M, eta).time(crossing(s, Level.HALF))
    v = 1 / (2 * M.gamma ** (2 * s))
    slowest = eta * M.gamma ** (2 * s) * (1 - v**2) / M.N
    return Real.between(0, 1 + log((1 + v) / (1 - v)) / slowest)


def _statement_41(floor: str) -> str:
    return (
        rf"{LARGE_TEXT} $$t_s(0.5) \ge c_1\frac{{|\mathcal S|^{{2/3}}}}{{\eta}}(c_2|\mathcal S|)"
        rf"^{{\frac13\cdot 1.5^{{\lfloor {floor}\rfloor}}}}.$$"
    )


@claim(
    "pg.theorem2",
    title="The time for each state to reach the value 1/2",
    statement="Assume (28). There are universal constants $c_1, c_2, c_3 > 0$ with this property."
    + _statement_41("s/2"),
    reading=f"{UNIVERSAL} The n of (41) is η. No range is printed for s. We take 1 ≤ s ≤ H, since"
    " the proof derives (41) from (43), and proves that from s = 1 on.",
    given=states(1),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_42},
    uses=("pg.eq43",),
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
        "The theorem holds with ⌊(s−1)/2⌋. Its proof also needs (28′). Theorem 1 survives.",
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
def theorem2(M: HardMDP, eta: Real, s: int) -> Conclusions:
    yield "(41)", half_time(M, eta, s) >= bound_41(M, eta, s)


def _theorem2(M: HardMDP, eta: Real, s: int, lag: int = 1) -> Conclusions:
    bound = bound_41(M, eta, s, lag)
    yield "(41)", trajectory(M, eta).time(crossing(s, Level.HALF)) >= bound
    yield Measured("the power of |S| in η times the bound", log(eta * bound) / log(M.N))


def _census() -> Mapping[str, Real]:
    """How many pairs of a fixed instance and a state s ≥ 4 meet each hypothesis."""
    runs = [convert((run["M"], run["eta"]), Real) for run in FIXED.values()]
    pairs = [(M, eta, s) for M, eta in runs for s in range(4, M.H + 1)]
    met: dict[str, list[Any]] = {
        "in all": [True for _ in pairs],
        "with (35)": [assumption_35a(M, e, s) and assumption_143(M, e) for M, e, s in pairs],
        "with (37)": [assumption_37(*pair) for pair in pairs],
        "with (42)": [ASSUMPTION_42["(42)"](M) for M, _, _ in pairs],
        "where (41) exceeds |S|/η": [bound_41(M, e, s, 1) > M.N / e for M, e, s in pairs],
    }
    return {f"fixed cases with s ≥ 4 {k}": R(sum(map(bool, v))) for k, v in met.items()}


theorem2_repaired = theorem2.repaired(
    statement=f"Assume (28′). Let {CONSTANTS_TEXT}, $c_1 = C_1/C_2$, $c_2 = C_2^3$ and {C_3_TEXT}"
    + _statement_41("(s-1)/2"),
    hypotheses={**ASSUMPTION_28_TIGHT, **ASSUMPTION_42},
    conclusions=_theorem2,
    uses=("pg.eq43.repaired",),
    foil=Foil("⌊s/2⌋ for ⌊(s−1)/2⌋, as printed", lag=0),
    figures=_census,
    method=TIMES,
)
