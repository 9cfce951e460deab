"""Theorem 1: softmax PG can take doubly exponential time in the horizon."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from verify.arithmetic import Number, R, Real, convert, floor, log, maximum, minimum, rational
from verify.arithmetic.formula import Proposition
from verify.claims import Foil, Instance, Lapse
from verify.claims.theorems import theorem
from verify.logic import Setting, Stating, assume, define, first, forall
from verify.mdp import HardMDP
from verify.papers.pg.causes import DEPTH, STEP_SIZE
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.parameters import H, N, c_p, eta, gamma, m, n1, n2
from verify.papers.pg.model.settings import RUN, flow
from verify.papers.pg.model.states import is_key, s
from verify.papers.pg.model.symbols import V, V_star, t
from verify.papers.pg.model.times import scaled
from verify.papers.pg.runs import GROUP, TIMES, trajectory
from verify.solvers.crossings.events import CONVERGED

LARGE = assume(
    {
        "0.96 < γ < 1": [R("0.96") < gamma, gamma < 1],
        "|S| ≥ c_3/(1−γ)⁶": N >= 10**51 / (1 - gamma) ** 6,
    }
)
SHORT_STEPS = assume({"0 < η < (1−γ)²/5": [0 < eta, eta < (1 - gamma) ** 2 / 5]})
CONSTRUCTION = assume(
    {
        "the depth": H == maximum(3, floor(1 / (20 * (1 - gamma)))),
        "the boosters": m == floor((1 - gamma) * N / 2),
        "the buffers": [n1 == floor(m / 79776), n2 == 8 * m],
        "the leak": c_p == R(1, 2017),
    }
)
"""The parameters of the MDP, as functions of γ and |S|. So these restrict neither."""


c_1, c_2 = define("c_1")(lambda: R("8e-7"))(), define("c_2")(lambda: R(1, 520))()


def accurate(t: Any) -> Proposition:
    """‖V* − V‖∞ ≤ 0.15 at the time t."""
    return forall(s, is_key(s), abs(V_star(s) - V(t, s)) <= R("0.15"))


@define("t_{0.15}", opaque=True)
def _t_accurate() -> Any:
    return first(t, accurate(t))


t_accurate = _t_accurate()


def construction(gamma: Number, N: int) -> HardMDP:
    """The MDP with N states that proves Theorem 1."""
    g = Real(gamma).fraction()
    H, m = max(3, math.floor(1 / (20 * (1 - g)))), math.floor((1 - g) * N / 2)
    return HardMDP(g, H, N, m, m // 79776, 8 * m, Fraction(1, 2017))


def _on_the_flow(gamma: Real, N: int, eta: Real) -> dict[Any, Any]:
    M = convert(construction(gamma, N), Real)
    return flow(M, eta) | {_t_accurate: lambda: trajectory(M, eta).time(CONVERGED)}


CONSTRUCTED = Setting("the run on the MDP of Theorem 1", _on_the_flow, extends=RUN)


def _case(gamma: str, digits: int, share: str) -> Instance:
    """|S| is 10^digits (1−γ)⁻⁶, rounded up, and η is a share of its bound."""
    epsilon = 1 - rational(gamma)
    N = math.ceil(10**digits / epsilon**6)
    return {"gamma": 1 - epsilon, "N": N, "eta": rational(share) * epsilon**2 / 5}


_CASES = [
    _case("0.960001", 51, "0.999"),
    _case("0.97", 120, "1e-6"),
    _case("59/60", 51, "0.999"),
    _case("0.98999", 51, "0.999"),
    _case("0.99", 100, "1e-3"),
    _case("0.995", 51, "0.999"),
]


_LONG_STEPS = [
    {**_case(gamma, 51, "1"), "eta": rational(eta)}
    for gamma, eta in (("0.97", "0.03"), ("0.97", "1"), ("0.99", "1"))
]


def _best_c_2() -> Mapping[str, Real]:
    def best(gamma: Real, N: int, eta: Real) -> Real:
        steps = trajectory(construction(gamma, N), eta).time(CONVERGED)
        return (1 - gamma) * log(log(eta * steps / R("8e-7")) / log(N)) / log(2)

    return {
        "the largest c_2 that the instances allow": minimum(
            best(**convert(x, Real)) for x in _CASES
        )
    }


@theorem(
    "pg.theorem1",
    title="The lower bound for any step size (open for η ≥ (1−γ)²/5)",
    setting=CONSTRUCTED,
    lead="Run softmax PG with exact gradients, from the uniform policy and with a uniform initial"
    " distribution, on the hard MDP with the sizes below, padded to $|\\mathcal S|$ states.",
    reading="The paper prints (1) for some MDP and some universal c_1, c_2 and c_3, and names none."
    " The MDP here is ours, and so are c_1 = 8·10⁻⁷, c_2 = 1/520 and c_3 = 10⁵¹, from the mended"
    " proof. The n of (1) is η. The norm is taken over the key states. Over all states it is no"
    " smaller, and so reaches 0.15 no sooner.",
    given=[*_CASES, *_LONG_STEPS],
    lapses=(
        Lapse(
            "The theorem puts no bound on η, but its proof assumes η < (1−γ)²/5, through (28)."
            " For larger steps it is unproved, though it held on three runs with η up to 1.",
            cause=STEP_SIZE,
        ),
        Lapse(
            "It is derived from Theorem 2, which beyond s = 3 needs (28′), and so γ ≥ 59/60.",
            "For smaller γ take H = 3. Then Lemma 7 is used only at s = 3, where (28) is enough.",
            cause=DEPTH,
        ),
    ),
    foil=Foil("c_2 = 1/75", ratio=R(520, 75)),
    equations=("1",),
    method=f"{TIMES} Three runs have long steps, up to η = 1; it cannot follow much longer ones.",
    group=GROUP,
)
def theorem1(ratio: Real | int = 1, short_steps: bool = False) -> Stating:
    yield from (LARGE, CONSTRUCTION, SHORT_STEPS if short_steps else assume({"η > 0": 0 < eta}))
    yield "(1)", t_accurate >= c_1 / eta * N ** (2 ** (scaled(ratio, c_2) / (1 - gamma)))
    yield "the MDP exists", list(HARD_MDP.parts.values())[::-1]


theorem1_repaired = theorem1.repaired(
    constants={"short_steps": True},
    title="Softmax PG can take doubly exponential time in the horizon",
    given=_CASES,
    figures=_best_c_2,
    method=TIMES,
)
