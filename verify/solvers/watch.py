"""Which events of a run have come: one margin to an event, which turns from negative to not."""

import math
from collections.abc import Sequence

import numpy as np

from verify.arithmetic import Number, convert, floating
from verify.mdp import HardMDP
from verify.mdp.hard import bar
from verify.solvers.events import ACCURACY, C_REF, Event, handover
from verify.solvers.field import PRIMARY, Vector, baselines, position


def optimal_values(M: HardMDP) -> Sequence[Number]:
    """V* by row, in one pass up the chain, whether or not Lemma 1 applies."""
    gamma, V = M.gamma, [M.gamma * 0] * len(M.shape)
    for s in range(1, M.H + 1):
        if s <= 2:
            V[s] = gamma ** (2 * s)
        else:
            V[s] = max(gamma * V[bar(s - 1)], M.r[s] + gamma * M.p * V[bar(s - 2)])
        V[bar(s)] = gamma * max(M.tau[s], V[s])
    return V


class Watch:
    """Watches ``events``. A level at or above V* is never reached, and is not waited for."""

    def __init__(self, M: HardMDP, events: Sequence[Event]) -> None:
        M = convert(M, floating())
        n, base, best = 2 * M.H, baselines(M), optimal_values(M)
        rows = [row for s in range(1, M.H + 1) for row in (s, bar(s))]
        self._best = np.array([float(best[row] - x) for row, x in zip(rows, base)])
        log_c_ref = float(M.p.context.log(M.p * C_REF))

        def reading(event: Event) -> tuple[int, float]:
            """An index into (X, lead of a₁, u, w, −‖V* − V‖∞), and the value to be reached."""
            j = position(event.row)
            if event.kind == "crossing":
                return j, float(event.level.of(M, abs(event.row)) - base[j])
            return {
                "lead": (n + j, math.ulp(0)),
                "ref": (2 * n + j, log_c_ref),
                "tran": (3 * n + event.row - 3, 0.0),
                "converged": (-1, -float(ACCURACY)),
            }[event.kind]

        def possible(event: Event) -> bool:
            if event.kind == "crossing":
                return event.level.of(M, abs(event.row)) < best[event.row]
            return (
                event.kind == "converged" or M.gamma ** (2 * abs(event.row)) > M.tau[abs(event.row)]
            )

        self.events = [event for event in events if possible(event)]
        self._index, self._threshold = map(np.array, zip(*map(reading, self.events)))
        self.armed = np.array([event.kind not in ("ref", "tran") for event in self.events])
        self.awaited = {event for event in self.events if event.kind != "tran"}

    def margins(self, logits: Vector, X: Vector) -> Vector:
        """The margin of each armed event, and −∞ for the others."""
        n = len(X)
        lead = logits[:n].copy()
        lead[PRIMARY] -= np.maximum(logits[n:], 0)
        readings = np.concatenate([X, lead, logits, [(X - self._best).min()]])
        return np.where(self.armed, readings[self._index] - self._threshold, -np.inf)

    def collect(self, logits: Vector, X: Vector, *, due: bool = False) -> list[Event]:
        """Take the events that have come; if one is ``due``, the nearest, however it rounds."""
        come: list[Event] = []
        while True:
            margins = self.margins(logits, X)
            nearest = margins.argmax()
            if margins[nearest] < 0 and (come or not due):
                return come
            event = self.events[nearest]
            come.append(event)
            self.armed[nearest] = False
            self.awaited.discard(event)
            if event == handover(s := 1 - event.row):
                self.armed |= [e.kind in ("ref", "tran") and e.row == s for e in self.events]
