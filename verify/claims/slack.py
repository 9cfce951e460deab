"""How near a true comparison came to failing, and whether it said anything."""

import math
from typing import Any

from flint import arb

from verify.arithmetic import Comparison, precision
from verify.claims.record import Measured

KINDS = _, MARGIN, IDENTITY = ("ratio", "margin", "identity")
_FAR, _ZERO = 1e300, arb(0)


class Empty(Measured):
    """``yield Empty(bound >= 1)`` says when a clause's bound is too weak to mean anything."""

    def __init__(self, when: Any, label: str = "") -> None:
        super().__init__(label, bool(when.truth if isinstance(when, Comparison) else when))


def gap(comparison: Comparison) -> arb:
    """The distance between the sides, or 0 where they cannot be told apart."""
    difference = arb(comparison.rhs.value - comparison.lhs.value)
    size = abs(difference)
    return size.mid() if size > 0 else _ZERO


def looseness(comparison: Comparison) -> tuple[int, float]:
    """A sort key, least for the tightest: the kind's place in ``KINDS``, and a distance.

    Sides of one sign give a ratio, the lesser magnitude over the greater, so 1 is equality and the
    distance is −log of it. Other sides give a margin, their difference.
    """
    if comparison.relation == "=":
        return 2, 0.0
    lhs, rhs, width = arb(comparison.lhs.value), arb(comparison.rhs.value), gap(comparison)
    if lhs * rhs > 0:
        excess = width / abs(lhs).min(abs(rhs)).mid()
        size = float(excess)
        return 0, math.log1p(size) if size < _FAR else min(float(excess.log()), _FAR)
    return 1, min(float(width), _FAR)


def margin(comparison: Comparison) -> float:
    """The distance between the sides, as a share of the larger: how plainly a false one fails."""
    larger = abs(comparison.lhs.ball).max(abs(comparison.rhs.ball)).mid()
    return float(gap(comparison) / larger) if larger > 0 else 0.0


def slack_text(comparison: Comparison) -> str:
    """The ratio or the margin, to six digits."""
    kind, _ = looseness(comparison)
    if KINDS[kind] == IDENTITY:
        return "0"
    with precision(30):
        low, high = _ordered(comparison)
        value = high - low if KINDS[kind] == MARGIN else low / high if low > 0 else high / low
        return "0" if value.contains(0) else value.mid().str(6, radius=False)


def _ordered(comparison: Comparison) -> tuple[arb, arb]:
    lhs, rhs = comparison.lhs.ball, comparison.rhs.ball
    return (lhs, rhs) if lhs.mid() <= rhs.mid() else (rhs, lhs)
