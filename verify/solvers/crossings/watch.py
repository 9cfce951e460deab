"""Which events of a run have come: one margin to an event, which turns from negative to not."""

import math
from collections.abc import Sequence

import numpy as np

from verify.arithmetic import convert, floating, log
from verify.mdp import HardMDP
from verify.mdp.hard import a1, bar
from verify.solvers.crossings.events import ACCURACY, C_REF, Event, handover
from verify.solvers.crossings.field import PRIMARY, Vector, position
from verify.solvers.optimal import optimal


class Watch:
    """Watches ``events``. One that the optimal policy would not bring about is not waited for."""

    def __init__(self, M: HardMDP, events: Sequence[Event]) -> None:
        M = convert(M, floating())
        n, best = 2 * M.H, optimal(M)
        rows = [row for s in range(1, M.H + 1) for row in (s, bar(s))]
        baseline = {row: M.tau[row] if row > 0 else M.gamma * M.tau[-row] for row in rows}
        self._best = np.array([float(best.V[row] - baseline[row]) for row in rows])

        def possible(event: Event) -> bool:
            if event.kind == "crossing":
                return event.level.of(M, abs(event.row)) < best.V[event.row]
            if event.kind in ("ref", "tran") and not possible(handover(event.row)):
                return False
            return event.kind == "converged" or best.actions[event.row] == a1

        def reading(event: Event) -> tuple[int, float]:
            """An index into (X, the lead of a₁, u, w, −‖V* − V‖∞), and the value to be reached."""
            j = position(event.row)
            if event.kind == "crossing":
                return j, float(event.level.of(M, abs(event.row)) - baseline[event.row])
            return {
                "lead": (n + j, math.ulp(0)),
                "ref": (2 * n + j, float(log(M.p * C_REF))),
                "tran": (3 * n + event.row - 3, 0.0),
                "converged": (-1, -float(ACCURACY)),
            }[event.kind]

        self._events = [event for event in events if possible(event)]
        readings = [reading(event) for event in self._events]
        self._index = np.array([index for index, _ in readings], int)
        self._threshold = np.array([threshold for _, threshold in readings])
        self._armed = np.array([e.kind not in ("ref", "tran") for e in self._events], bool)
        self.awaited = {event for event in self._events if event.kind != "tran"}

    def margins(self, logits: Vector, X: Vector) -> Vector:
        """The margin of each armed event, and −∞ for the others; for one iterate or a stack."""
        n = len(self._best)
        lead = logits[..., :n].copy()
        lead[..., PRIMARY] -= np.maximum(logits[..., n:], 0)
        worst = (X - self._best).min(axis=-1, keepdims=True)
        readings = np.concatenate([X, lead, logits, worst], axis=-1).take(self._index, axis=-1)
        return np.where(self._armed, readings - self._threshold, -np.inf)

    def collect(self, logits: Vector, X: Vector, due: int | None = None) -> list[Event]:
        """Take the events that have come, and the one at index ``due`` however it rounds."""
        come: list[Event] = []
        while self._armed.any():
            margins = self.margins(logits, X)
            if due is not None and not come:
                margins[due] = np.inf
            if margins[nearest := margins.argmax()] < 0:
                break
            come.append(event := self._events[nearest])
            self._armed[nearest] = False
            self.awaited.discard(event)
            if event == handover(s := 1 - event.row):
                self._armed |= [e.kind in ("ref", "tran") and e.row == s for e in self._events]
        return come
