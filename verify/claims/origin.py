"""Where a claim is stated, and a module's memory of the claims that it has stated.

Python lets a second ``def lemma`` take the place of the first in silence. The memory is what keeps
the first claim among those that are checked.
"""

import inspect
import sys
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

MEMORY = "__stated_claims__"
"""The global under which a module keeps, by origin, each claim that has had a name in it."""

_MACHINERY = ("verify.claims.", "verify.logic.", "verify.search.", "dataclasses")


@dataclass(frozen=True, eq=False)
class Origin:
    """The place that states a claim. Copies of the claim that keep its id share this object."""

    id: str
    file: str
    line: int

    def __str__(self) -> str:
        path, here = Path(self.file), Path.cwd()
        return f"{path.relative_to(here) if path.is_relative_to(here) else path}:{self.line}"


def locate(claim: Any) -> None:
    """Give a claim that is being built its origin, unless it is a copy that has one."""
    frame = _stating_frame()
    if claim.origin is None or claim.origin.id != claim.id:
        claim.__dict__["origin"] = Origin(claim.id, frame.f_code.co_filename, frame.f_lineno)
    if _is_top_level(frame):
        _remember(claim, frame)
    elif frame.f_back and _is_top_level(frame.f_back):
        _remember(claim, frame.f_back)


def _stating_frame() -> FrameType:
    frame = sys._getframe(1)
    while frame.f_back and not _is_top_level(frame) and _is_machinery(frame):
        frame = frame.f_back
    return frame


def _is_top_level(frame: FrameType) -> bool:
    return not frame.f_code.co_flags & inspect.CO_OPTIMIZED


def _is_machinery(frame: FrameType) -> bool:
    builds = frame.f_code.co_name in ("__init__", "__post_init__")
    return builds or str(frame.f_globals.get("__name__")).startswith(_MACHINERY)


def _remember(claim: Any, frame: FrameType) -> None:
    """Note the claims that have a name so far, since this one may be about to take it."""
    space = frame.f_globals
    memory = space.setdefault(MEMORY, {})
    memory.setdefault(claim.origin, None)
    for name, value in list(space.items()):
        if hasattr(type(value), "foiled") and value.origin in memory:
            memory[value.origin] = name, value
    body = inspect.unwrap(claim.conclusions)
    named = inspect.isfunction(body) and body.__globals__ is space and "<" not in body.__qualname__
    # A decorator runs on the first line of its function, where no other call can.
    if named and body.__code__.co_firstlineno == frame.f_lineno:
        memory[claim.origin] = body.__qualname__.partition(".")[0], claim
