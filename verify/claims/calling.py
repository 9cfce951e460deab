"""Calling a body, a hypothesis or a bound with the symbols that it names."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any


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


@lru_cache(8192)
def _signature(function: Callable[..., Any]) -> tuple[tuple[str, ...], bool]:
    found = inspect.signature(function).parameters.values()
    named = tuple(p.name for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
    return named, any(p.kind == p.VAR_KEYWORD for p in found)
