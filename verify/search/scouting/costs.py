"""``Aim.cost`` for all the lanes of a round."""

from functools import lru_cache
from typing import Any

import numpy as np

from verify.search.aims import EQUAL, SCALED, SILENT, TERMS, UNMET, UNSCALED, Aim
from verify.search.scouting.layout import Array
from verify.search.scouting.rounds import Sighting

_among = lru_cache(1024)(Aim.among)


def costs(sighting: Sighting, aims: list[Aim]) -> Array:
    """Each aim has an equal block of the lanes. A lane that dropped out costs infinity."""
    met = _met(sighting, aims) if sighting.lines else SILENT
    found = np.where(sighting.alive, met, UNMET + sighting.unmet)
    return np.where(np.isnan(found), np.inf, found)


def _met(sighting: Sighting, aims: list[Aim]) -> Array:
    lines = sighting.lines
    gap, doubt, lhs, rhs, *terms = sighting.table.reshape(6, len(lines), len(aims), -1)
    relation = np.array([line.comparison.relation for line in lines])[:, None, None]
    strict = np.array([line.comparison.strict for line in lines])[:, None, None]
    gap = np.where(relation == "=", -abs(gap), np.where(relation == "≠", abs(gap), gap))
    small = np.minimum(abs(lhs), abs(rhs)) * (lhs * rhs > 0)
    margin = np.fmax.reduce((-gap - doubt) / np.where(small > doubt, small + doubt, abs(gap)))

    def each(values: list[Any]) -> Array:
        return np.array(values)[:, None]

    # The doubt widens a gap, so that no climb is drawn into the rounding.
    width, right = gap + doubt, each([aim.side == 1 for aim in aims])
    factor = each([TERMS.get(aim.unit, np.nan) for aim in aims])
    unit = abs(np.where(right, terms[1], terms[0]) + factor * np.where(right, rhs, lhs))
    plain = np.isnan(unit)
    lesser = np.where(plain, small, unit - width) - doubt
    lesser = np.where(each([aim.unit == "one" for aim in aims]), 1, lesser)
    size = np.log(width / np.where(lesser > 0, lesser, np.where(plain, 1, unit)))
    found = size.clip(-999, 999) + np.where(lesser > 0, SCALED, UNSCALED)
    level = strict | (each([aim.level for aim in aims]) & (relation != "=") & (small > 0))
    found = np.where(gap <= doubt, np.where(level, SCALED - 1e3, EQUAL), found)
    found = np.where(each([aim.drift for aim in aims]) & (abs(lhs) <= doubt), EQUAL, found)

    aimed, labels = np.zeros((len(lines), len(aims), 1), bool), tuple(x.label for x in lines)
    for k, aim in enumerate(aims):
        aimed[_among(aim, labels), k] = True
    nearest = np.where(aimed, found, SILENT).min(0)
    return np.where(margin > 0, -np.log(margin).clip(-999, 999), nearest).ravel()
