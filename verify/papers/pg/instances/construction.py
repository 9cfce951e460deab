"""The MDPs of Theorem 1."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from verify import HardMDP, Number, R, Real, log, maximum, minimum
from verify.modelling import Instance, convert, rational
from verify.solvers.crossings.events import CONVERGED

from ..model import V_star
from .binds import flow
from .runs import trajectory


def construction(gamma: Number, N: int, padding: int = 1) -> HardMDP:
    """The MDP with N states that proves Theorem 1, with the sizes that suit N/``padding``."""
    g = Real(gamma).fraction()
    H, m = max(3, math.floor(1 / (20 * (1 - g)))), math.floor((1 - g) * (N // padding) / 2)
    return HardMDP(g, H, N, m, m // 79776, 8 * m, Fraction(1, 2017))


def on_the_flow(gap: Any, padding: Any = lambda gamma, eta: 1) -> Callable[..., dict[Any, Any]]:
    """The bind of that MDP's run, with ``gap`` for the error over all its states."""

    def bind(gamma: Real, N: int, eta: Real) -> dict[Any, Any]:
        M = convert(construction(gamma, N, padding(gamma, eta)), Real)
        run = flow(M, eta)

        def error(when: Any) -> Real:
            """A booster's error is γ times that of its row, and the padding has none."""
            if when.anchor.event == CONVERGED:  # the event is that the error falls to this level
                return R("0.15")
            return maximum(run[V_star](x) - when.anchor.sample.V[x] for x in range(-M.H, M.H + 1))

        return run | {gap: error, HardMDP: M.least_N <= N}

    return bind


def _case(gamma: str, digits: int, share: str = "0.999", eta: str = "") -> Instance:
    """|S| is 10^digits (1−γ)⁻⁶, rounded up. Unless it is given, η is a share of its bound."""
    epsilon = 1 - rational(gamma)
    step = rational(eta) if eta else rational(share) * epsilon**2 / 5
    return {"gamma": 1 - epsilon, "N": math.ceil(10**digits / epsilon**6), "eta": step}


CASES = [
    _case("0.960001", 51),
    _case("0.97", 120, "1e-6"),
    _case("59/60", 51),
    _case("0.98999", 51),
    _case("0.99", 100, "1e-3"),
    _case("0.995", 51),
]
LONG_STEPS = [_case(g, 51, eta=eta) for g, eta in (("0.97", "0.03"), ("0.97", "1"), ("0.99", "1"))]
PADDED = [CASES[0], _case("0.97", 59, eta="1"), _case("0.98999", 73, eta="1e6")]


def best_c_2() -> Mapping[str, Real]:
    def best(gamma: Real, N: int, eta: Real) -> Real:
        steps = trajectory(construction(gamma, N), eta).time(CONVERGED)
        return (1 - gamma) * log(log(eta * steps / R("8e-7")) / log(N)) / log(2)

    allowed = minimum(best(**convert(x, Real)) for x in CASES)
    return {"the largest c_2 that the instances allow": allowed}
