"""What one climb tries to make small.

No one measure suits every bound. In V ≥ V* − ε the ratio of the sides tends to 1 as ε → 0, which
leads nowhere, while the gap as a share of ε leads to the worst case. So each climb draws a clause,
and a way to measure its gap.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum
from random import Random
from typing import Any

from flint import arb

from verify.arithmetic import Comparison
from verify.claims.judging import Line, Outcome
from verify.claims.slack import gap, margin


class Tier(IntEnum):
    """Kinds of outcome, from the most promising."""

    FALSE = 0
    SCALED = 1
    UNSCALED = 2
    EQUAL = 3
    SILENT = 4
    UNMET = 5
    NOTHING = 6


Cost = tuple[Tier, float]
NOTHING: Cost = Tier.NOTHING, 0.0
_CONDITION = 1e4
"""What one more condition of the hypotheses is worth, against the logarithm of a gap."""


@dataclass(frozen=True)
class Aim:
    label: str | None = None
    """The clause, or None for all."""
    line: int | None = None
    """One comparison of the clause, counted from either end, or None for the nearest to failing."""
    unit: str = "side"
    """The gap is a share of the lesser ``side``, of a side's ``last`` term, of the ``rest`` of
    that side, or of ``one``."""
    side: int = 0
    level: bool = False
    """Whether to walk along exact equalities. Otherwise they are a plateau, and no summit."""

    @staticmethod
    def random(random: Random, lines: list[Line]) -> Aim:
        """An aim for a claim that has drawn these conclusions."""
        if not lines:
            return Aim()
        label = random.choice(list(dict.fromkeys(line.label for line in lines)))
        own = [line.comparison for line in lines if line.label == label]
        k = random.randrange(len(own))
        line = random.choice((None, k, k - len(own))) if len(own) > 1 else None
        sums = [n for n, x in enumerate((own[k].lhs, own[k].rhs)) if _term(x) is not None]
        unit = random.choices(("side", "one", "last", "rest"), (5, 0.5, 4 * bool(sums), bool(sums)))
        return Aim(label, line, unit[0], random.choice(sums or [0]), random.random() < 0.1)

    def cost(self, outcome: Outcome) -> Cost:
        if outcome.status == "false":
            return Tier.FALSE, -math.log(margin(outcome.lines[0].comparison) + 1e-300)
        if outcome.status == "unmet":
            missed = margin(outcome.lines[0].comparison) if outcome.lines else 0
            if missed >= 1:
                missed += math.log1p(min(float(gap(outcome.lines[0].comparison)), 1e300))
            return Tier.UNMET, _log(missed) - _CONDITION * outcome.passed
        if outcome.status == "undecided":
            return NOTHING
        own = [x.comparison for x in outcome.lines if self.label in (None, x.label)]
        if self.line is not None and -len(own) <= self.line < len(own):
            own = [own[self.line]]
        return min(map(self._cost, own), default=(Tier.SILENT, 0.0))

    def _cost(self, comparison: Comparison) -> Cost:
        width = gap(comparison)
        lhs, rhs = arb(comparison.lhs.value), arb(comparison.rhs.value)
        if width.is_zero():
            walk = self.level and comparison.relation != "=" and lhs * rhs > 0
            return (Tier.SCALED, -1e3) if walk else (Tier.EQUAL, 0.0)
        unit = arb(self.unit == "one")
        if self.unit in ("last", "rest"):
            side = (comparison.lhs, comparison.rhs)[self.side]
            if (term := _term(side)) is not None:
                unit = abs(arb(term))
                if self.unit == "rest":
                    # Whether the term was added or taken away, this is at least the rest.
                    unit = abs(side.ball) + unit
        elif self.unit == "side" and lhs * rhs > 0:
            unit = abs(lhs).min(abs(rhs))
        if unit > 0:
            return Tier.SCALED, float((width / unit.mid()).log())
        return Tier.UNSCALED, float(width.log())


def progress(old: Cost, new: Cost) -> bool:
    """Whether a gain is worth more patience. Creeping up on an equality is not."""
    if new[0] != old[0]:
        return new[0] < old[0]
    if new[0] in (Tier.SCALED, Tier.UNSCALED):
        return _eased(new[1]) < _eased(old[1]) - 0.02
    return new[1] < old[1] - 0.02


def _eased(size: float) -> float:
    return size if size > 30 else math.log(math.exp(size) + 1e-3)


def _log(x: float) -> float:
    return math.log(x + 1e-300)


def _term(side: Any) -> Any:
    return getattr(side, "term", None)
