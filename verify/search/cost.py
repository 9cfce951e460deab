"""What an evaluation costs, counted in function calls, so that no budget depends on a clock."""

import contextlib
import gc
import sys
from collections.abc import Callable
from inspect import CO_GENERATOR
from typing import Any

from verify.claims.evaluation import Outcome

_LONG = 1500
"""Rationals of this many bits double the cost of an operation."""


class _Enough(BaseException):
    """Stops work that is known to cost more than can be paid."""


def calls(work: Callable[[], Any], most: float, *, libraries: bool = True) -> int:
    """How many functions ``work`` calls, up to about ``most``. Its caches must be warm.

    Without ``libraries``, calls made inside Hypothesis and Python's own modules are left out. What
    those cost depends on Hypothesis's caches, and so on what the process did before.
    """
    count = 0

    def tick(frame: Any, event: str, argument: Any) -> None:
        nonlocal count
        if event == "call" or event == "c_call":
            caller = frame.f_back if event == "call" else frame
            if libraries or (_is_own(frame) and _is_own(caller)):
                count += 2 if event == "call" else 1
                if count > 2 * most and event == "call" and _can_stop(frame):
                    raise _Enough

    previous, collecting = sys.getprofile(), gc.isenabled()
    gc.disable()
    sys.setprofile(tick)
    try:
        with contextlib.suppress(_Enough):
            work()
    finally:
        # A profiler written in C cannot be put back.
        sys.setprofile(previous if callable(previous) else None)
        if collecting:
            gc.enable()
    return count // 2


def _can_stop(frame: Any) -> bool:
    """A generator may be running only to be closed, and then nothing can leave it."""
    return _is_own(frame) and not frame.f_code.co_flags & CO_GENERATOR


def _is_own(frame: Any) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package not in sys.stdlib_module_names and "hypothesis" not in package


def weight(outcome: Outcome) -> float:
    """How much dearer than usual each call was, to judge by the length of the last numbers."""
    if not outcome.lines:
        return 1
    last = outcome.lines[-1].comparison
    bits = max(x.value.height_bits() if x.is_rational else 0 for x in (last.lhs, last.rhs))
    return 1 + (bits / _LONG) ** 1.3
