"""The ℓp norms that Lemmas 1, 2, 11 and 12 are tested in, and their duals."""

from typing import Literal, TypeAlias

Norm: TypeAlias = Literal["1", "2", "∞"]
NORMS: tuple[Norm, ...] = ("1", "2", "∞")
DUAL: dict[Norm, Norm] = {"1": "∞", "2": "2", "∞": "1"}
