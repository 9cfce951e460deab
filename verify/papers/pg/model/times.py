"""The moments of a run that the paper names. Each is a first time, and an integer once reached."""

from .symbols import *

level = real("level", r"\tau")

some_ref = integer("t_ref", r"t_{\mathrm{ref}}")
"""The time that Lemma 7 asserts to exist."""


@define("t_{#1}(#2)", s, level, opaque=True)
def time(s: Any, level: Any) -> Any:
    """The first t at which the row s is worth ``level``, (24)."""
    return first(t, V(t, s) >= level)


def _index(factor: int, s: Any, shift: int) -> Any:
    """factor·s + shift as the paper would print it, so that (s − 1) − 1 is s − 2."""
    if getattr(s, "op", "") in ("+", "-") and type(s.args[1]) is int:
        s, shift = s.args[0], shift + factor * (s.args[1] if s.op == "+" else -s.args[1])
    s = s if factor == 1 else factor * s
    return s + shift if shift > 0 else s - -shift if shift else s


def T(s: Any) -> Any:
    """When the state s crosses its threshold."""
    return time(s, tau(s))


def handover(s: Any) -> Any:
    """When the adjoint of s − 1 is worth τ_s, and so a₁ begins to look good at s."""
    return time(bar(_index(1, s, -1)), tau(s))


def finish(s: Any) -> Any:
    """When the state s is within 1/4 of its optimal value."""
    return time(s, gamma ** _index(2, s, 0) - R(1, 4))


def finish_bar(s: Any) -> Any:
    """When the adjoint of s is."""
    return time(bar(s), gamma ** _index(2, s, 1) - R(1, 4))


@define(r"t_{\mathrm{ref}}(#1)", s, opaque=True)
def t_ref(s: Any) -> Any:
    """When a₁ is no longer negligible beside a₀, (173). Its range is left open above."""
    caught_up = c_p / 16128 * (1 - gamma) * pi(t, s, a0) <= pi(t, s, a1)
    return first(t, [t >= handover(s), caught_up])


@define(r"t_{\mathrm{tran}}(#1)", s, opaque=True)
def t_tran(s: Any) -> Any:
    """When a₂ overtakes a₀, (177). It may never come."""
    return first(t, [t >= handover(s), theta(t, s, a2) >= theta(t, s, a0)])


@define("t'", opaque=True)
def _t_prime() -> Any:
    """When a₁ takes the lead at 1̄, (109)."""
    return first(t, pi(t, bar(1), a0) < R(1, 2))


@define("D", opaque=True)
def _delay() -> Any:
    """The longest wait that Lemma 17 allows."""
    return 1222 / (c_m * gamma * eta * (1 - gamma) ** 2)


t_prime, D = _t_prime(), _delay()
