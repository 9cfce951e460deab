"""And and or, over comparisons that may be true, false or unknown."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from verify.arithmetic import Real, Undecided
from verify.arithmetic.lanes import confined, holding, in_round

Check: TypeAlias = tuple[Any, str]
"""A comparison, and the values of the bound variables at which it was made."""


def all_hold(comparisons: Iterable[Any]) -> bool:
    """One comparison that is plainly false settles it, whatever others cannot be told."""
    doubt = None
    for comparison in comparisons:
        try:
            if not comparison:
                return False
        except Undecided as error:
            doubt = error
    if doubt:
        raise doubt
    return True


def until_false(checks: Iterable[Check]) -> list[Check]:
    found = []
    for check in checks:
        found.append(check)
        if check[0].fails:
            break
    return found


def one_of(options: Iterable[Iterable[Check]], place: str) -> Sequence[Check]:
    """The checks of an option that holds; or else of one that may; or else of the first.

    An option that breaks off is neither true nor false, however true its first checks are.
    """
    if in_round():
        return _one_in_each_lane(options, place)
    doubtful, false, broken = None, None, None
    for option in options:
        found: list[Check] = []
        try:
            for check in option:
                found.append(check)
                if check[0].truth is False:
                    false = false or found
                    break
            else:
                if all(comparison.truth for comparison, _ in found):
                    return found
                doubtful = doubtful or found
        except Undecided as error:
            broken = broken or error
    if broken and not doubtful:
        raise broken
    return doubtful or false or [(Real(0) > 0, place)]


def _one_in_each_lane(options: Iterable[Iterable[Check]], place: str) -> list[Check]:
    """Each lane gets the checks of its first true option, or else those of the last."""
    found: list[Check] = []
    last, left = [(Real(0) > 0, place)], holding([])
    for option in options:
        last = until_false(option)
        served = left & holding(comparison for comparison, _ in last)
        found += [(confined(c, served), where) for c, where in last if served.any()]
        if not (left := left & ~served).any():
            return found
    return found + [(confined(c, left), where) for c, where in last]
