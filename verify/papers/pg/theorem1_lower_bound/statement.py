"""Theorem 1: softmax PG can take doubly exponential time in the horizon."""

import math
from fractions import Fraction

from verify.arithmetic import Number, R, Real, log, rational
from verify.claims import Conclusions, Foil, Instance, Lapse, Measured, claim
from verify.mdp import HardMDP
from verify.papers.pg.causes import DEPTH, STEP_SIZE
from verify.papers.pg.runs import CONVERGED, GROUP, TIMES, trajectory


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
    title="The lower bound for any step size (tried only for η < (1−γ)²/5)",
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
    uses=("pg.lemma1", "pg.eq10", "pg.eq43"),
    lapses=(
        Lapse(
            "The theorem puts no bound on η, but its proof assumes η < (1−γ)²/5, through (28)."
            " For larger steps it is neither proved nor tested.",
            cause=STEP_SIZE,
        ),
        Lapse(
            "It is derived from Theorem 2, whose repair needs (28′), and so γ ≥ 59/60.",
            "For smaller γ take H = 3. Then Lemma 7 is used only at s = 3, where (28) is enough.",
            cause=DEPTH,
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


theorem1_repaired = theorem1.repaired(
    title="Softmax PG can take doubly exponential time in the horizon",
    statement=theorem1.text.replace(
        "initial distribution.",
        r"initial distribution, and with a step size $0 < \eta < (1-\gamma)^2/5$.",
    ),
    hypotheses={
        **theorem1.hypotheses,
        "0 < η < (1−γ)²/5": lambda gamma, eta: [eta > 0, eta < (1 - gamma) ** 2 / 5],
    },
    uses=("pg.lemma1", "pg.eq10", "pg.eq43.repaired"),
    method=f"{TIMES} The MDP is padded to |S| states, and has H = max(3, ⌊1/(20(1−γ))⌋).",
)
