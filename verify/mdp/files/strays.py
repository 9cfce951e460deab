"""Keys, arrays and columns that no reader knows, but that look like a misnamed μ or q.

Both are uniform unless they are given, so to pass over one would certify the wrong numbers.
"""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from verify.arithmetic import InputError
from verify.mdp.model import MDP
from verify.mdp.validation import TOLERANCE, number

_START = re.compile(
    r"[dpsx]0|(mu|μ|rho|ρ)?0?(init(ial)?|start(ing)?)?(mu|states?)?(dist(ribution)?|prob\w*)?"
)
_ORDINARY = re.compile(r"(states?)?(dist(ribution)?|prob\w*)?|0")
_REFERENCE = re.compile(r"q0|q?ref(erence)?(q|dist(ribution)?)?")


def plain(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name).casefold()


def names_start(name: str) -> bool:
    """Whether a name is one that people give to the initial distribution."""
    return bool(_START.fullmatch(plain(name)) and not _ORDINARY.fullmatch(plain(name)))


def refuse_strays(M: MDP, strays: Iterable[tuple[str, Any]], *, mu: Any, q: Any) -> None:
    """Refuse what, by its name or its shape, may be meant for a ``mu`` or ``q`` that is None."""
    for name, value in strays:
        rows = value if isinstance(value, list) else []
        if mu is None and (names_start(name) or _is_distribution(rows, M.S)):
            raise _stray(name, "mu", "initial")
        entries = [x for row in rows for x in row] if all(type(x) is list for x in rows) else []
        fits = len(rows) == M.S and _is_distribution(entries, len(entries))
        if q is None and (_REFERENCE.fullmatch(plain(name)) or fits):
            raise _stray(name, "q", "reference")


def _is_distribution(entries: list[Any], size: int) -> bool:
    try:
        masses = [number(x, "") for x in entries] if len(entries) == size > 1 else []
    except InputError:
        return False
    return all(x >= 0 for x in masses) and abs(sum(masses, Fraction(-1))) <= TOLERANCE


def _stray(name: str, known: str, role: str) -> InputError:
    return InputError(
        f"{name!r} is unknown, but looks like the {role} distribution; if it is, call it "
        f"{known!r}, and if not, remove it or give {known!r} too"
    )
