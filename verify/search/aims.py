"""What one climb tries to make small.

No one measure suits every bound. In V ≥ V* − ε the ratio of the sides tends to 1 as ε → 0, which
leads nowhere, while the gap as a share of ε leads to the worst case. So each climb draws a clause,
and a way to measure its gap.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from flint import arb

from verify.arithmetic import Comparison
from verify.claims.evaluation import Checked, Outcome
from verify.claims.slack import KINDS, MARGIN, gap, looseness, margin

TIER = 1e4
SCALED, UNSCALED, EQUAL, SILENT, UNMET = (k * TIER for k in (1, 2, 3, 4, 100))
"""A cost is a logarithm plus one of these, by the kind of outcome: the gap is a ratio, or is none,
or is 0; the clause was not reached; a hypothesis is unmet. For a false one nothing is added."""
FALSE = TIER / 2
SATURATED = SCALED - 8
"""Below this the sides are all but equal. A real error is passed long before that."""
CONDITION = 100
"""What one more condition of the hypotheses is worth, against the logarithm of a gap."""
TERMS = {"last": 0, "less": -1, "more": 1}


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
    drift: bool = False
    """Whether to drift while the left side is exactly 0, as a loss is until a greedy choice flips.
    Shrinking the other side would then lead away from all that could make it flip."""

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
        sums = [n for n, x in enumerate((own[k].lhs, own[k].rhs)) if hasattr(x, "term")]
        units = {"side": 6, "one": 0.4} | ({"last": 2.5, "less": 0.4, "more": 0.4} if sums else {})
        (unit,) = random.choices(list(units), list(units.values()))
        side = random.choice(sums) if unit in TERMS else 0
        return Aim(label, line, unit, side, random.random() < 0.1, random.random() < 0.6)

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

    def cost(self, outcome: Outcome) -> float:
        lines = outcome.lines
        if outcome.status == "true":
            own = self.among([line.label for line in lines])
            cost = min([self._cost(lines[k].comparison) for k in own], default=SILENT)
            # On a plateau, an instance on which the body's loops go on for longer is the harder.
            return cost + 20 / (1 + outcome.branches) if cost == EQUAL else cost
        if outcome.status == "undecided":
            return math.inf
        missed = margin(lines[0].comparison) if lines else 0
        if outcome.status == "false":
            return -math.log(missed + 1e-300)
        if missed >= 1:
            missed += math.log1p(min(float(gap(lines[0].comparison)), 1e300))
        return UNMET + math.log(missed + 1e-40) - CONDITION * outcome.passed

    def _cost(self, comparison: Comparison) -> float:
        kind, distance = looseness(comparison)
        if not distance:
            return SCALED - 1e3 if self.level and kind == 0 else EQUAL
        if self.drift and comparison.lhs.value == 0:
            return EQUAL
        side = (comparison.lhs, comparison.rhs)[self.side]
        if self.unit in TERMS and hasattr(side, "term"):
            # With the term alone on its side, the other side would be this much.
            whole, width = (
                abs(arb(side.term + TERMS[self.unit] * side.value)).mid(),
                gap(comparison),
            )
            if (rest := (whole - width).mid()) > whole / 10**30:
                return SCALED + _log(width / rest)
            return UNSCALED + (_log(width / whole) if whole > 0 else 999)
        if self.unit == "one":
            return SCALED + _log(gap(comparison))
        if KINDS[kind] == MARGIN:
            return UNSCALED + math.log(distance)
        return SCALED + (math.log(math.expm1(distance)) if distance < 30 else min(distance, 999))


def progress(old: float, new: float) -> bool:
    """Whether a gain is worth more patience. Creeping up on an equality is not."""
    if not FALSE < new < EQUAL or old > new + 30:
        return new < old - 0.02
    size = min(max(new - round(new / TIER) * TIER, -30), 4)
    return math.expm1(old - new) > 0.02 + 0.06 * max(size, 0) + 2e-5 * math.exp(-size)


def saturated(cost: Any) -> Any:
    """For a cost, or for an array of them."""
    return (cost > FALSE) & (cost < SATURATED)


def _log(x: arb) -> float:
    return min(max(float(x.log()), -999), 999)
