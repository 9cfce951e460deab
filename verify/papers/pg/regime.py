"""Hard MDPs ``M`` and step sizes ``eta`` that meet assumption (28)."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify import HardMDP, InputError, magnitudes, rationals
from verify.logic import R, Real
from verify.modelling import Instance, Valuation, convert, rational

from . import model
from .model.hypotheses import C_H, EQ28, LEAST_B2, LOW_GAMMA, MOST_B2, longest_step

B1, C_P = model.B1.fraction(), model.C_P.fraction()
NEARLY = Fraction(999, 1000)
USUAL_DEPTH, USUAL_C_P = 20, NEARLY * C_P

ROUND: Instance = {
    "M": HardMDP(Fraction("0.99"), 3, 10**8, 10**5, 1, 10**6, Fraction(1, 2500)),
    "eta": Fraction(1, 10**5),
}
"""An instance of (28) in round numbers, for witnesses."""


def parameters_of(M: HardMDP, eta: Real | None = None) -> dict[Any, Any]:
    """The values that an MDP, and a step size if there is one, give to their symbols."""
    names = "gamma", "c_p", "H", "N", "m", "n1", "n2"
    found = {getattr(model, name): getattr(M, name) for name in names}
    return found if eta is None else found | {model.eta: eta}


def instance(
    gamma: object,
    H: int,
    N: int,
    *,
    c_m: object = NEARLY,
    b1: object = B1,
    b2: object = 8,
    c_p: object = NEARLY,
    eta: object = NEARLY,
) -> Instance:
    """``M`` and ``eta``, with sizes rounded down to integers.

    ``b1`` and ``b2`` are c_b1/c_m and c_b2/c_m; ``c_p`` and ``eta`` are shares of their bounds.
    """
    g = rational(gamma)
    m = math.floor(rational(c_m) * (1 - g) * N)
    n1, n2 = max(1, math.floor(rational(b1) * m)), math.floor(rational(b2) * m)
    M = HardMDP(g, H, N, m, n1, n2, rational(c_p) * C_P)
    return {"M": M, "eta": rational(eta) * longest_step(g)}


_REPORTED_AS = {
    **dict.fromkeys(["0 < γ < 1", "0.96 < γ"], "0.96 < γ < 1"),
    **dict.fromkeys(["H ≥ 2", "H ≥ 3 (our addition)"], "the partition (10) fits"),
    **dict.fromkeys(["0 < p ≤ 1", "c_p < 1/2016"], "0 < c_p < 1/2016"),
}
"""``verify crossings`` names each parameter's range once."""


def unmet(M: HardMDP, eta: Fraction) -> list[str]:
    """The parts of (28) that fail."""
    valuation = Valuation(parameters_of(convert(M, Real), Real(eta)), {})
    failed = (name for name, part in EQ28.parts.items() if not valuation.holds(part))
    return list(dict.fromkeys(_REPORTED_AS.get(name, name) for name in failed))


def completed(
    gamma: Fraction,
    N: int,
    H: int | None = None,
    m: int | None = None,
    buffers: Sequence[int] | None = None,
    c_p: Fraction | None = None,
    eta: Fraction | None = None,
) -> tuple[HardMDP, Fraction]:
    """The MDP and step size, with what is not given chosen to meet (28) as far as it can be met."""
    if not 0 < gamma < 1:
        raise InputError("γ must lie strictly between 0 and 1; (28) asks for 0.96 < γ")
    if H is None:
        room = (N + 1 - sum(buffers or (1, 8 * (m or 1)))) // (2 + 2 * (m or 1))
        H = max(3, min(math.ceil(C_H.fraction() / (1 - gamma)) - 1, USUAL_DEPTH, room))
    spare = N - (2 * H - 1) - sum(buffers or ())
    if m is None:
        most = math.ceil((1 - gamma) * N) - 1
        m = min(most, max(math.floor(NEARLY * (1 - gamma) * N), B1.denominator))
        m = min(m, buffers[1] // 8) if buffers else m
        m = max(1, min(m, spare // (2 * H) if buffers else (spare - 1) // (2 * H + 8 + B1)))
    if buffers is None:
        n1 = max(1, math.floor(B1 * m))
        buffers = n1, max(1, min(8 * m, spare - 2 * H * m - n1))
    M = HardMDP(gamma, H, N, m, buffers[0], buffers[1], USUAL_C_P if c_p is None else c_p)
    if M.least_N > N:
        need = M.least_N if M.least_N < 10**15 else R(M.least_N).text(6)
        raise InputError(
            f"these sizes need {need} states; raise --states, or lower --depth, --boosters or"
            " --buffers"
        )
    return M, NEARLY * longest_step(gamma) if eta is None else eta


@st.composite
def regimes(draw: st.DrawFn, max_H: int = 18, max_digits: int = 300) -> Instance:
    """``M`` and ``eta`` across (28), with H ≤ ``max_H`` and N up to about 10^``max_digits``."""
    share = rationals(0, 1, open_low=True, open_high=True).filter(lambda x: x >= Fraction(1, 10**6))
    H = draw(st.integers(3, max_H))
    gamma = 1 - draw(share) * min(1 - LOW_GAMMA.fraction(), C_H.fraction() / H)
    c_m = draw(share)
    least = math.ceil(1 / (B1 * c_m * (1 - gamma)))
    spare = max(0, max_digits - len(str(least)))
    N = least * 10 ** draw(st.integers(0, min(spare, 12)) | st.integers(0, spare))
    b1 = B1 * draw(st.just(1) | magnitudes(-6, 0))
    b2 = draw(rationals(LEAST_B2, MOST_B2))
    return instance(gamma, H, N, c_m=c_m, b1=b1, b2=b2, c_p=draw(share), eta=draw(share))
