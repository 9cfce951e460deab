"""The times of events on the hard MDP by direct iteration, for softmax PG and natural PG.

Every step is taken, and every iterate is tested, so each time is an integer. The arithmetic is
float64, in the cancellation-free form of ``chain`` and ``field``; a float64 comparison decides each
crossing. Rounding moves a crossing at t by about 10⁻¹⁵ t^1.5 steps, so the integer is that of exact
arithmetic unless the threshold is met that close to an iterate.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import exp, inf, tanh

import numpy as np

from verify.mdp import HardMDP
from verify.solvers.crossings.chain import Chain, Vector
from verify.solvers.crossings.events import Event
from verify.solvers.crossings.watch import Watch

_BLOCK = 1000


def iterate(
    M: HardMDP,
    eta: Fraction,
    events: Sequence[Event],
    limit: int,
    *,
    natural: bool = False,
    report: Callable[[int], None] = lambda t: None,
) -> dict[Event, int | None]:
    """The time of each event that can come; None for one still awaited after ``limit`` steps."""
    chain, watch = Chain(M, eta), Watch(M, events)
    blocks = _blocks(chain, float(eta / (1 - M.gamma)) if natural else None)
    times: dict[Event, int | None] = {}
    for start, (logits, X) in zip(range(0, limit + 1, _BLOCK), blocks):
        k, end = 0, min(_BLOCK, limit + 1 - start)
        while watch.awaited:
            hits = np.flatnonzero((watch.margins(logits[k:end], X[k:end]) >= 0).any(axis=1))
            if not len(hits):
                break
            k += int(hits[0])
            times |= dict.fromkeys(watch.collect(logits[k], X[k]), start + k)
        if not watch.awaited:
            break
        report(start + end)
    return times | dict.fromkeys(watch.awaited)


def _blocks(chain: Chain, natural_rate: float | None) -> Iterator[tuple[Vector, Vector]]:
    """The logits and the excess of a thousand iterates at a time, one to a line.

    A buffer is a primary state whose a₂ has the logit −∞. Plain floats beat numpy on so few rows.
    """
    gamma, gamma_p, H = chain.gamma, chain.gamma * chain.p, chain.rows // 2
    rates = np.exp(chain.log_rate)
    columns = chain.base, chain.gain, chain.link, 1 / chain.inflow, rates
    constants = list(zip(*(column[::2].tolist() for column in columns)))
    rate_bar = float(rates[1])
    state = [(0.0, 0.0, -inf if s < 2 else 0.0) for s in range(H)]
    while True:
        record: list[float] = []
        for _ in range(_BLOCK):
            below = two_below = 0.0
            levels = []
            for (u, u_bar, w), (base, gain, link, share, rate) in zip(state, constants):
                top = u if u > w else w
                top = top if top > 0 else 0.0
                e0, e1, e2 = exp(-top), exp(u - top), exp(w - top)
                Z = e0 + e1 + e2
                pi0, pi1, pi2 = e0 / Z, e1 / Z, e2 / Z
                G1, G2 = gain + link * below, gamma_p * two_below
                X = base + pi1 * G1 + pi2 * G2
                odds = exp(-abs(u_bar))
                likelier = 1 / (1 + odds)
                onward = gamma * (likelier if u_bar > 0 else odds * likelier)
                two_below, below = below, onward * X
                record += u, u_bar, w, X, below
                if natural_rate is None:
                    g1, g2 = rate * pi1 * G1, rate * pi2 * G2
                    du = (2 * pi0 + pi2) * g1 + (pi0 - pi1) * g2
                    dw = (2 * pi0 + pi1) * g2 - tanh(w / 2) * (pi0 + pi2) * g1
                    du_bar = 2 * rate_bar * odds * likelier * likelier * gamma * X
                    flows = onward * share, link * pi1, gamma_p * pi2
                else:
                    du, dw = natural_rate * G1, natural_rate * G2
                    du_bar, flows = natural_rate * gamma * X, (0.0, 0.0, 0.0)
                levels.append((u, u_bar, w, du, du_bar, dw, flows))
            state, arriving, next_arriving = [], 0.0, 0.0
            for u, u_bar, w, du, du_bar, dw, (down, by_a1, by_a2) in reversed(levels):
                d_bar = 1 + arriving
                d = 1 + down * d_bar
                arriving, next_arriving = next_arriving + by_a1 * d, by_a2 * d
                state.append((u + d * du, u_bar + d_bar * du_bar, w + d * dw))
            state.reverse()
        block = np.array(record).reshape(_BLOCK, H, 5)
        logits = np.hstack([block[:, :, :2].reshape(_BLOCK, -1), block[:, 2:, 2]])
        yield logits, block[:, :, 3:].reshape(_BLOCK, -1)
