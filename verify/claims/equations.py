"""Accounting for the numbered equations of a paper that no claim checks."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Unchecked:
    """A numbered equation that is a definition, or is left out for a stated reason."""

    number: str
    kind: Literal["definition", "left out"]
    note: str


def defines(number: str, what: str) -> Unchecked:
    """Equation ``number`` defines or assumes ``what``, and so asserts nothing."""
    return Unchecked(number, "definition", what)


def omits(number: str, reason: str) -> Unchecked:
    """No claim checks equation ``number``, for ``reason``."""
    return Unchecked(number, "left out", reason)
