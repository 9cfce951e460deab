"""The ℓp norms that Lemmas 1, 2, 11 and 12 are tested in, and their duals."""

from typing import Any, Literal, TypeAlias

from verify import Real, norm
from verify.arithmetic import Vector

from ..theory.convexity import c, d, on_lists, unit

Norm: TypeAlias = Literal["1", "2", "∞"]
NORMS: tuple[Norm, ...] = ("1", "2", "∞")
DUAL: dict[Norm, Norm] = {"1": "∞", "2": "2", "∞": "1"}


def steepest(g: Vector, p: Norm) -> Vector:
    """A point of the unit ball of ℓp at which ⟨g, ·⟩ is largest."""
    if p == "2":
        return [x / norm(g, p) for x in g] if any(x != 0 for x in g) else g
    largest = max(range(len(g)), key=lambda i: abs(g[i])) if p == "1" else None
    # Either sign will do where an entry cannot be told from 0.
    signs = [1 if (Real(x) > 0).truth else -1 for x in g]
    return [sign * int(largest in (None, i)) for i, sign in enumerate(signs)]


def dual_pair(of_points: Any, of_slopes: Any, p: Norm, point: Vector) -> dict[Any, Any]:
    """For a bind: ℓp and its dual. Their laws are tested at an exact point and at a third of it."""
    points = [point, [x / 3 for x in point]]
    functions = {
        of_points: lambda v: norm(v, p),
        of_slopes: lambda v: norm(v, DUAL[p]),
        unit: lambda v: steepest(v, p),
    }
    return on_lists(len(point), functions) | {c: points, d: points}
