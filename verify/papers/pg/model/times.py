"""The moments of a run that the paper names. Each is a first time, and an integer once reached."""

from typing import Any

from verify.arithmetic import R
from verify.logic import define, first, real
from verify.papers.pg.model.symbols import V, bar, c_m, eta, gamma, s, t, tau

level = real("level", r"\tau")


@define("t_{#1}(#2)", s, level, opaque=True)
def time(s: Any, level: Any) -> Any:
    """The first t at which the row s is worth ``level``, (24)."""
    return first(t, V(t, s) >= level)


def T(s: Any) -> Any:
    """When the state s crosses its threshold."""
    return time(s, tau(s))


def handover(s: Any) -> Any:
    """When the adjoint of s − 1 is worth τ_s, and so a₁ begins to look good at s."""
    return time(bar(s - 1), tau(s))


def finish(s: Any) -> Any:
    """When the state s is within 1/4 of its optimal value."""
    return time(s, gamma ** (2 * s) - R(1, 4))


def finish_bar(s: Any) -> Any:
    """When the adjoint of s is."""
    return time(bar(s), gamma ** (2 * s + 1) - R(1, 4))


@define("D", opaque=True)
def _delay() -> Any:
    return 1222 / (c_m * gamma * eta * (1 - gamma) ** 2)


D = _delay()
