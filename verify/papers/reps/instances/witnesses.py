"""Witnesses that a solver finds, for a statement which says that something exists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from verify.logic.evaluation import Points


@dataclass(frozen=True)
class Only(Points):
    """The one witness that is tried, found when it is asked for. If it fails, the test does."""

    find: Callable[[], Any]
    complete = True

    def within(self, lows: Sequence[Any], highs: Sequence[Any]) -> list[Any]:
        return [self.find()]
