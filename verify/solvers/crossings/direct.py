"""The times of events on the hard MDP by direct iteration, for softmax PG and natural PG.

Every step is taken, and every iterate is tested, so each time is an integer. The arithmetic is
float64, in the cancellation-free form of ``chain`` and ``field``; a float64 comparison decides each
crossing. Rounding moves a crossing at t by about 10⁻¹⁵ t^1.5 steps, so the integer is that of exact
arithmetic unless the threshold is met that close to an iterate.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from verify.mdp import HardMDP
from verify.solvers.crossings.chain import Chain
from verify.solvers.crossings.events import Event
from verify.solvers.crossings.field import Field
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
    field, watch = Field(Chain(M, eta)), Watch(M, events)
    blocks = field.iterates(_BLOCK, float(eta / (1 - M.gamma)) if natural else 0.0)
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
