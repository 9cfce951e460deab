"""What one climb tries to make small.

No one measure suits every bound. In V ≥ V* − ε the ratio of the sides tends to 1 as ε → 0, which
leads nowhere, while the gap as a share of ε leads to the worst case. So each climb draws a clause,
and a way to measure its gap.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from random import Random
from typing import Any

from flint import arb

from verify.arithmetic import Comparison
from verify.claims.evaluation import Checked, Outcome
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
TERMS = {"last": 0, "less": -1, "more": 1}
SATURATED = -8
_FAR = 1e3
_CONDITION = 1e4
"""What one more condition of the hypotheses is worth, against the logarithm of a gap."""


@dataclass(frozen=True)
class Aim:
    label: str | None = None
    """The clause, or None for all."""
    line: int | None = None
    """One comparison of the clause, counted from either end, or None for the nearest to failing."""
    unit: str = "side"
    """The gap is a share of the lesser ``side``, of ``one``, or of the ``last`` term of a side that
    is a sum. That side's first term is the side ``less`` the last, or for a difference ``more``."""
    side: int = 0
    level: bool = False
    """Whether to walk along exact equalities. Otherwise they are a plateau, and no summit."""

    @staticmethod
    def random(random: Random, lines: list[Checked]) -> Aim:
        """An aim for a claim that has drawn these conclusions."""
        if not lines:
            return Aim()
        # An identity offers nothing to climb, and is tested on the way to the other clauses.
        lines = [line for line in lines if line.comparison.relation != "="] or lines
        label = random.choice(list(dict.fromkeys(line.label for line in lines)))
        own = [line.comparison for line in lines if line.label == label]
        k = random.randrange(len(own))
        line = random.choice((None, k, k - len(own))) if len(own) > 1 else None
        sums = [n for n, x in enumerate((own[k].lhs, own[k].rhs)) if _term(x) is not None]
        units = {"side": 6, "one": 0.4} | ({"last": 2.5, "less": 0.4, "more": 0.4} if sums else {})
        (unit,) = random.choices(list(units), list(units.values()))
        side = random.choice(sums) if unit in TERMS else 0
        return Aim(label, line, unit, side, random.random() < 0.1)

    @property
    def kind(self) -> tuple[str | None, str, int]:
        """Aims of one kind have costs that can be compared."""
        return self.label, self.unit, self.side

    def among(self, labels: Sequence[str]) -> list[int]:
        """The places of the lines that it aims at."""
        own = [k for k, label in enumerate(labels) if self.label in (None, label)]
        return (
            own if self.line is None or not -len(own) <= self.line < len(own) else [own[self.line]]
        )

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
        lines = outcome.lines
        own = [lines[k].comparison for k in self.among([line.label for line in lines])]
        return min(map(self._cost, own), default=(Tier.SILENT, 0.0))

    def _cost(self, comparison: Comparison) -> Cost:
        width = gap(comparison)
        lhs, rhs = arb(comparison.lhs.value), arb(comparison.rhs.value)
        if width.is_zero():
            walk = self.level and comparison.relation != "=" and lhs * rhs > 0
            return (Tier.SCALED, -1e3) if walk else (Tier.EQUAL, 0.0)
        side = (comparison.lhs, comparison.rhs)[self.side]
        if self.unit in TERMS and (term := _term(side)) is not None:
            # With the term alone on its side, the other side would be this much.
            unit = abs(arb(term + TERMS[self.unit] * side.value))
            if not (lesser := (unit - width).mid()) > unit / 10**30:
                return Tier.UNSCALED, float((width / unit.mid()).log()) if unit > 0 else _FAR
        elif self.unit == "one":
            lesser = arb(1)
        elif lhs * rhs > 0:
            lesser = abs(lhs).min(abs(rhs)).mid()
        else:
            return Tier.UNSCALED, float(width.log())
        return Tier.SCALED, float((width / lesser).log())


def progress(old: Cost, new: Cost) -> bool:
    """Whether a gain is worth more patience. Creeping up on an equality is not."""
    if new[0] != old[0]:
        return new[0] < old[0]
    if new[0] in (Tier.SCALED, Tier.UNSCALED):
        return _eased(new[1]) < _eased(old[1]) - 0.02 - 0.05 * min(max(new[1], 0), 4)
    return new[1] < old[1] - 0.02


def saturated(cost: Cost) -> bool:
    """Whether the sides are all but equal. A real error is passed long before that."""
    return cost[0] == Tier.SCALED and cost[1] < SATURATED


def _eased(size: float) -> float:
    return size if size > 30 else math.log(math.exp(size) + 1e-3)


def _log(x: float) -> float:
    return math.log(x + 1e-300)


def _term(side: Any) -> Any:
    return getattr(side, "term", None)
