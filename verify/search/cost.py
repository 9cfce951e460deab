"""What an evaluation costs, counted in function calls, so that no budget depends on a clock."""

import gc
import sys
from collections.abc import Callable
from typing import Any

from verify.claims.evaluation import Outcome

_LONG = 1500
"""Rationals of this many bits double the cost of an operation."""


def calls(work: Callable[[], Any], *, libraries: bool = True) -> int:
    """How many functions ``work`` calls. Run it once before, to warm imports and caches.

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

    previous, collecting = sys.getprofile(), gc.isenabled()
    gc.disable()
    sys.setprofile(tick)
    try:
        work()
    finally:
        # A profiler written in C cannot be put back.
        sys.setprofile(previous if callable(previous) else None)
        if collecting:
            gc.enable()
    return count // 2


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
