"""Variables that are more than one family, such as a function with its gradient.

On an instance the whole is one Python object. The kernel sees only families and definitions.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from verify.logic.kernel.terms import Definition, Family


@dataclass(frozen=True, eq=False, kw_only=True)
class Part(Family):
    """A family that comes with a ``whole``, and is the attribute ``role`` of what stands for it."""

    whole: Family
    role: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Decided(Definition):
    """A proposition about all points, which no sample could confirm.

    ``decide`` takes an instance's objects for the families that it is ``about``, and then the
    arguments. It is exact, and raises ``Undecided`` where it cannot tell.
    """

    about: tuple[Any, ...]
    decide: Callable[..., bool]


def with_parts(values: Mapping[str, Any], variables: Mapping[str, Any]) -> dict[str, Any]:
    """The values of a citation, with the parts that come with those given to wholes."""
    parts = {name: x for name, x in variables.items() if isinstance(x, Part)}
    found = {k: getattr(values.get(x.whole.name), x.role, None) for k, x in parts.items()}
    return {name: value for name, value in found.items() if value is not None} | dict(values)
