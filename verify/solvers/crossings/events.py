"""The moments in a run on the hard MDP that the paper names. Each is a first time.

A row is s for a primary or buffer state and ``bar(s)`` for an adjoint one.
"""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Literal

from verify.arithmetic import Number
from verify.mdp import HardMDP
from verify.mdp.hard import bar

C_REF = Fraction(1, 16128)
"""c_ref / c_p in (173), as (38a) fixes it."""

ACCURACY = Fraction(15, 100)
"""The bound on ‖V* − V‖∞ in Theorem 1."""


class Level(Enum):
    """A threshold for the value of s or of s̄."""

    TAU = "τ_s"
    GAMMA_TAU = "γτ_s"
    NEXT_TAU = "τ_{s+1}"
    HIGH = "γ^{2s} − 1/4"
    HIGH_BAR = "γ^{2s+1} − 1/4"
    HALF = "1/2"

    def of(self, M: HardMDP, s: int) -> Number:
        """Its value at the index s."""
        if self in (Level.HIGH, Level.HIGH_BAR):
            return M.gamma ** (2 * s + (self is Level.HIGH_BAR)) - Fraction(1, 4)
        if self is Level.GAMMA_TAU:
            return M.gamma * M.tau[s]
        return M.tau[0 if self is Level.HALF else s + (self is Level.NEXT_TAU)]


@dataclass(frozen=True)
class Event:
    """Build one with the functions below, so that events equal by definition compare equal."""

    kind: Literal["start", "crossing", "lead", "ref", "tran", "converged"]
    row: int = 0
    level: Level = Level.TAU


START = Event("start")
"""t = 0."""

CONVERGED = Event("converged")
"""The first t with ‖V* − V‖∞ ≤ 0.15."""


def crossing(row: int, level: Level = Level.TAU) -> Event:
    """The first t with V(row) ≥ level, (24). The level's index is that of the row."""
    if row < 0 and level is Level.GAMMA_TAU:
        return Event("crossing", -row)  # V(s̄) − γτ_s = γ π(a₁|s̄) (V(s) − τ_s)
    return Event("crossing", row, level)


def handover(s: int) -> Event:
    """The first t at which the adjoint state of s − 1 is worth τ_s, for 2 ≤ s ≤ H + 1."""
    return crossing(bar(s - 1), Level.NEXT_TAU)


def lead(row: int) -> Event:
    """The first t at which a₁ is strictly the likeliest action. t′ of (109) is that of 1̄."""
    return Event("lead", row)


def t_ref(s: int) -> Event:
    """The first t from ``handover(s)`` on with c_ref (1 − γ) π(a₀|s) ≤ π(a₁|s), (173)."""
    return Event("ref", s)


def t_tran(s: int) -> Event:
    """The first t from ``handover(s)`` on with θ(s,a₂) ≥ θ(s,a₀), (177). It may never come."""
    return Event("tran", s)


def named_events(H: int) -> list[Event]:
    """Every event, once."""
    primary, adjoint = range(3, H + 1), [bar(s) for s in range(1, H + 1)]
    events = [crossing(row, level) for row in (1, 2, *primary, *adjoint) for level in Level]
    events += [lead(row) for row in (*primary, *adjoint)]
    events += [event(s) for s in primary for event in (t_ref, t_tran)]
    return [*dict.fromkeys(events), CONVERGED]
