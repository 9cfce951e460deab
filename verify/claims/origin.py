"""Where a claim is stated, and a module's memory of the claims that it has stated.

Python lets a second ``def lemma`` take the place of the first in silence. The memory is what keeps
the first claim among those that are checked.
"""

import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from verify.claims.source import is_library

MEMORY = "__stated_claims__"
"""The global under which a module keeps, by origin, each claim that has had a name in it."""

_MACHINERY = ("verify.claims.", "verify.logic.", "verify.search.", "dataclasses")


@dataclass(frozen=True, eq=False)
class Call:
    """A call in an author's code that was under way when a claim was built."""

    code: CodeType
    instruction: int
    variables: dict[str, Any]
    """What the caller's variables held at the time."""
    module: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Origin:
    """The place that states a claim. Copies of the claim that keep its id share this object."""

    id: str
    file: str
    line: int
    calls: tuple[Call, ...] = field(default=(), repr=False)
    """The calls that state the claim, from the innermost out."""
    generators: list[tuple[Any, tuple[Call, ...]]] = field(default_factory=list, repr=False)
    """Each ``given`` of the claim and of those that it comes from, with the calls that gave it."""

    def calls_giving(self, given: Any) -> tuple[Call, ...]:
        return next((calls for known, calls in self.generators if known is given), ())

    def __str__(self) -> str:
        path, here = Path(self.file), Path.cwd()
        return f"{path.relative_to(here) if path.is_relative_to(here) else path}:{self.line}"


def locate(claim: Any) -> None:
    """Give a claim that is being built its origin, unless it is a copy that has one."""
    frame = _stating_frame()
    if claim.origin is None or claim.origin.id != claim.id:
        inherited = list(claim.origin.generators) if claim.origin else []
        place = frame.f_code.co_filename, frame.f_lineno
        claim.__dict__["origin"] = Origin(claim.id, *place, tuple(_calls(frame)), inherited)
        if not claim.origin.calls_giving(claim.given):
            claim.origin.generators.append((claim.given, claim.origin.calls))
    elif not is_library(frame.f_code.co_filename) and not claim.origin.calls_giving(claim.given):
        claim.origin.generators.append((claim.given, tuple(_calls(frame))))
    if _is_top_level(frame):
        _remember(claim, frame)
    elif frame.f_back and _is_top_level(frame.f_back):
        _remember(claim, frame.f_back)


def _stating_frame() -> FrameType:
    frame = sys._getframe(1)
    while frame.f_back and not _is_top_level(frame) and _is_machinery(frame):
        frame = frame.f_back
    return frame


def _calls(frame: FrameType | None) -> Iterator[Call]:
    while frame:
        if _is_top_level(frame) or not is_library(frame.f_code.co_filename):
            yield Call(frame.f_code, frame.f_lasti, dict(frame.f_locals), frame.f_globals)
        frame = None if _is_top_level(frame) else frame.f_back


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
