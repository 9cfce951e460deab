"""Calling a body, a hypothesis or a bound with the symbols that it names."""

import difflib
import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from verify.arithmetic import InputError


def call(function: Callable[..., Any], symbols: Mapping[str, Any]) -> Any:
    """Call ``function`` with the symbols that it names, or with all if it takes ``**symbols``."""
    named, takes_all = _signature(function)
    return function(**(symbols if takes_all else {k: symbols[k] for k in named if k in symbols}))


def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    """The symbols and constants that a body or a hypothesis names."""
    return _signature(function)[0]


def accepts(functions: Iterable[Callable[..., Any]], name: str) -> bool:
    """Whether a symbol of this name would reach any of the functions."""
    return any(takes_all or name in named for named, takes_all in map(_signature, functions))


def require_named(keys: Iterable[str], functions: list[Callable[..., Any]], who: str) -> None:
    """Refuse a constant that would reach none of the functions."""
    for key in keys:
        if not accepts(functions, key):
            known = sorted({name for function in functions for name in parameters(function)})
            nearest = ", ".join(difflib.get_close_matches(key, known, n=4, cutoff=0)) or "none"
            raise InputError(
                f"{who} {key!r}, which is no parameter of the body or of a hypothesis; "
                f"nearest: {nearest}"
            )


@lru_cache(8192)
def _signature(function: Callable[..., Any]) -> tuple[tuple[str, ...], bool]:
    found = inspect.signature(function).parameters.values()
    named = tuple(p.name for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
    return named, any(p.kind == p.VAR_KEYWORD for p in found)
