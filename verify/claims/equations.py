"""The numbered equations of a paper, and those that no claim checks."""

from __future__ import annotations

import re
import string
from dataclasses import dataclass
from typing import Literal

from verify.arithmetic import InputError

_MOST = 10_000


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


def numbers(listed: str) -> list[str]:
    """The equations that a text lists: "8-10 9a-c A.1" gives 8, 9a, 9b, 9c, 10 and A.1."""
    parts: dict[str, list[str]] = {}
    for word in listed.replace(",", " ").replace("–", "-").split():
        if run := re.fullmatch(r"(.*?)(\d+)-(?:\1)?(\d+)", word):
            first, last = int(run[2]), int(run[3])
            if not 0 <= last - first < _MOST:
                raise InputError(f"{word!r} is no range of 1 to {_MOST} equations")
            for n in range(first, last + 1):
                parts.setdefault(f"{run[1]}{n}", [""])
        elif run := re.fullmatch(r"(.*\d)a-([b-z])", word):
            parts[run[1]] = list(string.ascii_lowercase.partition(run[2])[0] + run[2])
        elif re.fullmatch(r"[\w.]+", word):
            parts.setdefault(word, [""])
        else:
            raise InputError(f"{word!r} is no equation: write 7, 1-20, 9a-c or A.1-4")
    return [number + letter for number, letters in parts.items() for letter in letters]
