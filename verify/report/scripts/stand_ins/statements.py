"""What a body reads from an instance, and the forms in which it gives its comparisons."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterator
from typing import Any

from verify.arithmetic.standalone import Inequality, R, floor


def term(x: Any, *indices: Any) -> R:
    """A term of a sequence or a table."""
    for i in map(floor, indices):
        if i not in (x if isinstance(x, dict) else range(len(x))):
            sys.exit(f"The instance has no term at {i}.")
        x = x[i]
    return R(x)


def each(given: Any, label: str = "") -> Iterator[tuple[str, Any]]:
    """Every comparison in what a function gave, after the labels and places that go with it."""
    if isinstance(given, Inequality | bool):
        yield label, given
    elif isinstance(given, dict):
        for key, item in given.items():
            yield from each(item, f"{label}{key}: ")
    elif isinstance(given, tuple | list) and given and isinstance(given[0], str):
        own, *items = given
        place = f" at {items.pop()}" if len(items) > 1 and is_place(items[-1]) else ""
        yield from each(items, f"{label}{own}{place}: ")
    else:
        for item in with_return_value(given):
            yield from each(item, label)


def is_place(x: Any) -> bool:
    if isinstance(x, tuple | list | dict):
        return all(map(is_place, x.items() if isinstance(x, dict) else x))
    return isinstance(x, str) or not (isinstance(x, Inequality | bool) or hasattr(x, "__iter__"))


def with_return_value(items: Any) -> Iterator[Any]:
    if (last := (yield from items)) is not None:
        yield last


def Measured(*_: Any, **__: Any) -> Iterator[Inequality]:
    """A measurement asserts nothing."""
    return iter(())


Empty = Measured


def equal(a: Any, b: Any) -> Inequality:
    return R(a) == b


def chain(*terms: Any) -> list[Inequality]:
    return [R(a) <= b for a, b in itertools.pairwise(terms)]
