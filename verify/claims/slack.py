"""How near a true comparison came to failing."""

from flint import arb

from verify.arithmetic import Comparison, precision

KINDS = _, MARGIN, IDENTITY = ("ratio", "margin", "identity")


def looseness(comparison: Comparison) -> tuple[int, float]:
    """A sort key, least for the tightest: the kind's place in ``KINDS``, and a distance.

    Sides of one sign give a ratio, the lesser magnitude over the greater, so 1 is equality and the
    distance is −log of it. Other sides give a margin, their difference.
    """
    if comparison.relation == "=":
        return 2, 0.0
    low, high = _ordered(comparison)
    if low > 0 or high < 0:
        return 0, abs(float((low / high).mid().log()))
    return 1, max(0.0, float(high - low))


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
