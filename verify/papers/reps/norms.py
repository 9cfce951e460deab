"""Sums and differences of vectors, and their ℓp norms, whose squares keep ℓ2 rational."""

from typing import Literal, TypeAlias

from verify.arithmetic import Number, maximum
from verify.solvers.reps import Vector

Norm: TypeAlias = Literal["1", "2", "∞"]
NORMS: tuple[Norm, ...] = ("1", "2", "∞")
DUAL: dict[Norm, Norm] = {"1": "∞", "2": "2", "∞": "1"}


def squared(x: Vector, p: Norm = "2") -> Number:
    """‖x‖², in the ℓp norm."""
    if p == "2":
        return sum(a**2 for a in x)
    return (sum if p == "1" else maximum)([abs(a) for a in x]) ** 2


def minus(x: Vector, y: Vector) -> list[Number]:
    """x − y."""
    return [a - b for a, b in zip(x, y, strict=True)]


def plus(*terms: Vector) -> Vector:
    """The sum of the terms."""
    return [sum(entries) for entries in zip(*terms, strict=True)]
