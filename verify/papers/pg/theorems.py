"""Theorems 1 and 2, and the induction (43), (44) along the chain that proves them.

With L = C₁|S|/η and the base B = C₂(1−γ)⁴|S|, the crossing times obey t_s ≥ L B^(q−1), where
q = 1.5^⌊(s−1)/2⌋.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from verify.arithmetic import Number, R, Real, convert, exp, log, maximum, rational
from verify.claims import Conclusions, Erratum, Foil, Hypotheses, Instance, Lapse, Measured, claim
from verify.mdp import HardMDP
from verify.papers.pg.final_stage import assumption_37
from verify.papers.pg.intermediate_stage import TIMES, assumption_35a, assumption_143, delay
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    ASSUMPTION_28_TIGHT,
    CONVERGED,
    FIXED,
    GROUP,
    Level,
    crossing,
    handover,
    states,
    trajectory,
)


def C_1(M: HardMDP) -> Real:
    return log(3) / (1 + 17 * M.c_m / M.c_b1)


def C_2(M: HardMDP) -> Real:
    return M.c_p**2 * M.c_m * C_1(M) / 10**20


def c_3(M: HardMDP) -> Real:
    """The constant of (42). The first term secures (37), and the second (35b)."""
    return maximum(
        37 * (6300 * exp(1) / M.c_p) ** 4 / (C_1(M) * M.c_m), (450 / C_1(M)) ** 2 / C_2(M)
    )


def bound_43(M: HardMDP, eta: Real, s: int, growth: Real = R(3, 2)) -> Real:
    """The right side of (43)."""
    base = C_2(M) * (1 - M.gamma) ** 4 * M.N
    return C_1(M) * M.N / eta * base ** (growth ** ((s - 1) // 2) - 1)


def bound_41(M: HardMDP, eta: Real, s: int, lag: int = 0) -> Real:
    """The right side of (41), with ⌊(s − lag)/2⌋ in its exponent."""
    c_1, c_2 = C_1(M) / C_2(M), C_2(M) ** 3
    return c_1 * M.N ** R(2, 3) / eta * (c_2 * M.N) ** (R(3, 2) ** ((s - lag) // 2) / 3)


ASSUMPTION_42: Hypotheses = {"(42)": lambda M: c_3(M) / (1 - M.gamma) ** 6 <= M.N}

_CONSTANTS = r"""$C_1 = \log 3/(1 + 17c_{\mathrm m}/c_{\mathrm b,1})$ and
    $C_2 = 10^{-20} c_{\mathrm p}^2 c_{\mathrm m} C_1$"""
_C_3 = r"""$$c_3 = \max\Bigl\{\frac{37(6300e/c_{\mathrm p})^4}{C_1 c_{\mathrm m}},\
    \frac{(450/C_1)^2}{C_2}\Bigr\}.$$"""
_LARGE = r" If $|\mathcal S| \ge c_3(1-\gamma)^{-6}$, then for $1 \le s \le H$,"
_UNIVERSAL = (
    "The constants are those of the proof. They depend on c_p, c_m and c_b1, and are universal once"
    " these are fixed."
)


def _crossing_times() -> Mapping[str, Real]:
    run = trajectory(**FIXED["flagship"])
    place = "γ = 0.99, H = 18, |S| = 10^100"
    return {f"t_{s}(τ_{s}) at {place}": run.time(crossing(s)) for s in (1, 2, 3, 4, 9, 18)}


@claim(
    "pg.eq43",
    title="The crossing times grow doubly exponentially along the chain",
    statement=f"Assume (28). Let {_CONSTANTS}, and {_C_3}{_LARGE}"
    r""" $$t_s(\tau_s) \ge C_1\frac{|\mathcal S|}{\eta}
    \bigl(C_2(1-\gamma)^4|\mathcal S|\bigr)^{1.5^{\lfloor (s-1)/2\rfloor} - 1}.$$""",
    reading=_UNIVERSAL,
    given=states(1),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_42},
    uses=("pg.lemma4", "pg.lemma7", "pg.remark5"),
    lapses=(
        Lapse(
            "The induction supplies (35a) through (44), but never verifies (35b).",
            "By the second term of c_3, (43) at s = 3 exceeds Lemma 4’s bound on t_2(γ⁴ − 1/4).",
        ),
    ),
    foil=Foil("1.6 for 1.5", growth=R("1.6")),
    figures=_crossing_times,
    equations=("42",),
    method=TIMES,
    group=GROUP,
)
def eq43(M: HardMDP, eta: Real, s: int, growth: Real = R(3, 2)) -> Conclusions:
    label = "(43), buffers" if s <= 2 else "(43), primary states"
    yield label, trajectory(M, eta).time(crossing(s)) >= bound_43(M, eta, s, growth)


@claim(
    "pg.eq44",
    title="A state crosses long after its optimal action first looks good",
    statement=r"""Assume (28) and (42). For $3 \le s \le H$,
    $$t_s(\tau_s) > t_{\overline{s-1}}(\tau_s)
    + \frac{2444(s+1)}{c_{\mathrm m}\gamma\eta(1-\gamma)^2}.$$""",
    reading="The c_3 of (42) is that of pg.eq43.",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_42},
    uses=("pg.eq43",),
    foil=Foil("the margin grows as |S|^(3/2)", power=R(3, 2)),
    method=TIMES,
    group=GROUP,
)
def eq44(M: HardMDP, eta: Real, s: int, power: Real = R(0)) -> Conclusions:
    margin = 2 * (s + 1) * delay(M, eta) * M.N**power
    yield "(44)", trajectory(M, eta).gap(handover(s), crossing(s)) > margin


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
        rf"{_LARGE} $$t_s(0.5) \ge c_1\frac{{|\mathcal S|^{{2/3}}}}{{\eta}}(c_2|\mathcal S|)"
        rf"^{{\frac13\cdot 1.5^{{\lfloor {floor}\rfloor}}}}.$$"
    )


@claim(
    "pg.theorem2",
    title="The time for each state to reach the value 1/2",
    statement="Assume (28). There are universal constants $c_1, c_2, c_3 > 0$ with this property."
    + _statement_41("s/2"),
    reading=f"{_UNIVERSAL} The n of (41) is η. No range is printed for s. We take 1 ≤ s ≤ H, since"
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
        " ⌊(s−1)/2⌋ of (43) has become ⌊s/2⌋. For odd s the two agree. For even s ≥ 4 the printed"
        " bound does not follow from (42) and (43), but we have no counterexample.",
        "The theorem holds with ⌊(s−1)/2⌋. Its proof also needs (28′). Theorem 1 survives.",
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
    statement=f"Assume (28′). Let {_CONSTANTS}, $c_1 = C_1/C_2$, $c_2 = C_2^3$ and {_C_3}"
    + _statement_41("(s-1)/2"),
    hypotheses={**ASSUMPTION_28_TIGHT, **ASSUMPTION_42},
    conclusions=_theorem2,
    foil=Foil("⌊s/2⌋ for ⌊(s−1)/2⌋, as printed", lag=0),
    figures=_census,
    method=TIMES,
)


def construction(gamma: Number, N: int) -> HardMDP:
    """The MDP with N states that proves Theorem 1."""
    g = Real(gamma).fraction()
    H, m = max(3, math.floor(1 / (20 * (1 - g)))), math.floor((1 - g) * N / 2)
    return HardMDP(g, H, N, m, m // 79776, 8 * m, Fraction(1, 2017))


def _case(gamma: str, digits: int, share: str) -> Instance:
    """|S| is 10^digits (1−γ)⁻⁶, rounded up, and η is a share of its bound."""
    epsilon = 1 - rational(gamma)
    N = math.ceil(10**digits / epsilon**6)
    return {"gamma": 1 - epsilon, "N": N, "eta": rational(share) * epsilon**2 / 5}


@claim(
    "pg.theorem1",
    title="Softmax PG can take doubly exponential time in the horizon",
    statement=r"""Run softmax PG with exact gradients, from the uniform policy and with a uniform
    initial distribution. There are universal constants $c_1, c_2, c_3 > 0$ such that, for
    $0.96 < \gamma < 1$ and $|\mathcal S| \ge c_3(1-\gamma)^{-6}$, some MDP on $\mathcal S$ needs at
    least $$\frac{c_1}{\eta}\,|\mathcal S|^{2^{c_2/(1-\gamma)}}$$ iterations to reach
    $\|V^\star - V^{(t)}\|_\infty \le 0.15$.""",
    reading="The n of (1) is η. The constants are those of the mended proof: c_1 = 8·10⁻⁷,"
    " c_2 = 1/520 and c_3 = 10⁵¹.",
    given=[
        _case("0.960001", 51, "0.999"),
        _case("0.97", 120, "1e-6"),
        _case("59/60", 51, "0.999"),
        _case("0.98999", 51, "0.999"),
        _case("0.99", 100, "1e-3"),
        _case("0.995", 51, "0.999"),
    ],
    hypotheses={
        "0.96 < γ < 1": lambda gamma: [R("0.96") < gamma, gamma < 1],
        "|S| ≥ c_3/(1−γ)⁶": lambda gamma, N: 10**51 / (1 - gamma) ** 6 <= N,
    },
    uses=("pg.lemma1", "pg.eq43"),
    lapses=(
        Lapse(
            "The theorem puts no bound on η, but its proof assumes η < (1−γ)²/5, through (28).",
            "State that hypothesis.",
        ),
        Lapse(
            "It is derived from Theorem 2, whose repair needs (28′), and so γ ≥ 59/60.",
            "For smaller γ take H = 3. Then Lemma 7 is used only at s = 3, where (28) is enough.",
        ),
    ),
    foil=Foil("c_2 = 1/75", c_2=R(1, 75)),
    equations=("1",),
    method=f"{TIMES} Every instance has η < (1−γ)²/5; nothing is checked for larger steps.",
    group=GROUP,
)
def theorem1(gamma: Real, N: int, eta: Real, c_2: Real = R(1, 520)) -> Conclusions:
    c_1 = R("8e-7")
    T = trajectory(construction(gamma, N), eta).time(CONVERGED)
    yield "(1)", c_1 / eta * N ** (2 ** (c_2 / (1 - gamma))) <= T
    best = (1 - gamma) * log(log(eta * T / c_1) / log(N)) / log(2)
    yield Measured("c_2", best, largest=False)
