"""The iterates of first-order methods, by recursion."""

import functools
from collections.abc import Callable
from typing import Any

from verify.logic import *
from verify.logic.kernel.terms import Definition
from verify.theories.convex.vectors import points_of

_k, _t, _eta = integer("k"), integer("t"), real("eta")


@functools.cache
def _iterate(f: Any, on: Any) -> Definition:
    x, start = map(points_of(f.space), ("x", "x_0"))

    @define("x_{#3}", _eta, start, _t, opaque=True)
    def iterate(eta: Formula, start: Vector, t: Formula) -> Vector:
        """The point after t gradient steps of size η."""
        moved = x - eta * f.gradient(x)
        return recursion(_k, x, on.nearest(moved) if on else moved, start, t)

    return iterate


def gradient_descent(f: Any, eta: Term, start: Vector, on: Any = None) -> Callable[[Term], Vector]:
    """t ↦ xₜ, where xₜ₊₁ is xₜ − η∇f(xₜ), projected ``on`` a set if one is given."""
    return lambda t: _iterate(f, on)(eta, start, t)
