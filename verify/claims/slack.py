"""How near a true comparison came to failing, and whether it said anything."""

import math
from typing import Any

from flint import arb

from verify.arithmetic import Comparison, precision
from verify.claims.record import Measured

KINDS = _, MARGIN, IDENTITY = ("ratio", "margin", "identity")
_FAR, _ZERO, _APART = 1e300, arb(0), arb(0.001)


class Empty(Measured):
    """``yield Empty(bound >= 1)`` says when a clause's bound is too weak to mean anything."""

    def __init__(self, when: Any, label: str = "") -> None:
        super().__init__(label, bool(when.truth if isinstance(when, Comparison) else when))


def gap(comparison: Comparison) -> arb:
    """The distance between the sides, or 0 where they cannot be told apart."""
    size = abs(arb(comparison.rhs.value - comparison.lhs.value))
    return size.mid() if size > _ZERO else _ZERO


def looseness(comparison: Comparison) -> tuple[int, float]:
    """A sort key, least for the tightest: the kind's place in ``KINDS``, and a distance.

    Sides of one sign give a ratio, the lesser magnitude over the greater, so 1 is equality and the
    distance is −log of it. Other sides give a margin, their difference.
    """
    if comparison.relation == "=":
        return 2, 0.0
    lhs, rhs = arb(comparison.lhs.value), arb(comparison.rhs.value)
    if not lhs * rhs > _ZERO:
        return 1, min(float(gap(comparison)), _FAR)
    # Long rationals are slow to subtract, and only near equality is there any need to.
    if 1e-9 < (ratio := float(share := lhs / rhs)) < 1e9 and abs(share - 1) > _APART:
        return 0, abs(math.log(ratio))
    size = float(excess := gap(comparison) / abs(lhs).min(abs(rhs)).mid())
    return 0, math.log1p(size) if size < _FAR else min(float(excess.log()), _FAR)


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
        low, high = sorted((comparison.lhs.ball, comparison.rhs.ball), key=arb.mid)
        value = high - low if KINDS[kind] == MARGIN else low / high if low > 0 else high / low
        return "0" if value.contains(0) else value.mid().str(6, radius=False)
