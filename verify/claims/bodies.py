"""The one reader of what a body or a hypothesis gives. All of it is understood, or it is refused.

Comparisons may be nested to any depth in lists, tuples, arrays and generators, whose return value
counts too. A tuple that begins with text is labelled by it, and may end with a place, such as a
state's number. A dict labels its values by its keys.
"""

import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from types import GeneratorType
from typing import Any, TypeAlias

from verify.arithmetic import Comparison, InputError, Real
from verify.arithmetic.formula import TRACING
from verify.claims.neighbours import return_to
from verify.claims.parameters import call
from verify.claims.python_slips import dropped, ordered
from verify.claims.record import Measured
from verify.logic.statements import Assumption

Labelled: TypeAlias = tuple[str, Any, str]
"""A label, a relation and a place."""


class Unreadable(InputError):
    """A body or a hypothesis gave what is no statement, or dropped one."""

    place: tuple[str, int] | None = None
    """The file and line that gave it, where they are known."""


def statements(given: Any, label: str = "", place: str = "") -> Iterator[Measured | Labelled]:
    """Flatten what a function gave, whatever the number type. The caller examines each relation."""
    if type(given) is Comparison or isinstance(given, bool):
        yield label, given, place
    elif type(given) is tuple and [*map(type, given)] == [str, Comparison, str]:
        yield _joined(label, given[0]), given[1], _joined(place, given[2])
    elif isinstance(given, GeneratorType):
        yield from _generated(given, label, place)
    elif isinstance(given, Measured):
        yield given
    elif isinstance(given, tuple | list) and given and isinstance(given[0], str):
        yield from _labelled(given, label, place)
    elif type(given) is list:
        for item in given:
            if type(item) is Comparison:
                yield label, item, place
            else:
                yield from statements(item, label, place)
    elif given is None:
        raise Unreadable("None is no statement; is a `return` or a `yield` missing?")
    elif isinstance(given, Assumption) and not TRACING.get():
        raise Unreadable("assume(…) belongs in a @theorem; here, pass it in `hypotheses=`")
    elif isinstance(given, str | bytes):
        raise Unreadable(f"the text {given!r} is no statement; a label comes first, in a tuple")
    elif isinstance(given, Mapping):
        for key, value in given.items():
            if isinstance(key, str):
                yield from statements(value, _joined(label, key), place)
            elif _is_place(key):
                yield from statements(value, label, _joined(place, str(key)))
            else:
                raise Unreadable(f"a key is a label or a place, not {key!r}")
    elif hasattr(given, "dtype") and hasattr(given, "tolist"):
        yield from statements(given.tolist(), label, place)
    elif hasattr(given, "to_numpy"):
        # A table of pandas would give its columns' names to a loop.
        yield from statements(given.to_numpy(), label, place)
    elif isinstance(given, Iterable):
        for item in given:
            yield from statements(item, label, place)
    elif isinstance(given, Real | numbers.Number):
        raise Unreadable(f"the number {given} is no statement; compare it with something")
    else:
        yield label, given, place


def read(function: Callable[..., Any], symbols: Mapping[str, Any]) -> Iterator[Measured | Labelled]:
    """The statements of a body or a hypothesis on these symbols."""
    if code := getattr(function, "__code__", None):
        return_to(code.co_filename)
    found = dropped(function)
    for names, place in ordered(function):
        if all(isinstance(symbols.get(name), tuple | list) for name in names):
            why = "Python compares two lists at their first difference only; compare each entry"
            found = why, place
    if found:
        error = Unreadable(found[0])
        error.place = found[1]
        raise error
    return statements(call(function, symbols))


def conclusions(
    body: Callable[..., Any], symbols: Mapping[str, Any]
) -> Iterator[Measured | Labelled]:
    """What a body gives on numbers of type ``Real``: comparisons, and measured quantities."""
    for item in read(body, symbols):
        if not isinstance(item, Measured) and not isinstance(item[1], Comparison):
            raise Unreadable(
                f"a conclusion is a {type(item[1]).__name__}; compare numbers of type Real, "
                "as in R(t) <= T"
            )
        yield item


def conditions(
    name: str, hypothesis: Callable[..., Any], symbols: Mapping[str, Any]
) -> Iterator[Labelled]:
    """What the hypothesis ``name`` gives on numbers of type ``Real``: comparisons and bools."""
    try:
        for item in read(hypothesis, symbols):
            if isinstance(item, Measured) or not isinstance(item[1], Comparison | bool):
                kind = type(item if isinstance(item, Measured) else item[1]).__name__
                raise Unreadable(f"a {kind} is neither a comparison nor a bool")
            yield item
    except Unreadable as error:
        error.args = (f"in the hypothesis {name!r}, {error}",)
        raise


def _labelled(given: Any, label: str, place: str) -> Iterator[Measured | Labelled]:
    own, *items = given
    if not items:
        raise Unreadable(f"the label {own!r} has no comparison")
    if len(items) > 1 and _is_place(items[-1]):
        place = _joined(place, str(items.pop()))
    for item in items:
        yield from statements(item, _joined(label, own), place)


def _generated(given: Any, label: str, place: str) -> Iterator[Measured | Labelled]:
    while True:
        try:
            item = next(given)
        except StopIteration as end:
            if end.value is not None:
                yield from statements(end.value, label, place)
            return
        try:
            yield from statements(item, label, place)
        except Unreadable as error:
            error.place = error.place or (given.gi_code.co_filename, given.gi_frame.f_lineno)
            raise


def _is_place(item: Any) -> bool:
    """Whether it is plain data, which can hold no statement."""
    if isinstance(item, Mapping):
        return all(map(_is_place, item.items()))
    if isinstance(item, tuple | list):
        return all(map(_is_place, item))
    return isinstance(item, str | Real | numbers.Number | Enum) and not isinstance(item, bool)


def _joined(outer: str, inner: str) -> str:
    return f"{outer}, {inner}" if outer and inner else outer or inner
