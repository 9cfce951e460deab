"""Costly values that the claims of a group share, kept only until a round of their search ends."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

_MOST = 64
_clears: list[Callable[[], None]] = []


def shared(function: Callable[..., T]) -> Callable[..., T]:
    """Cache the latest results of ``function`` until ``forget`` is called."""
    cached = lru_cache(_MOST)(function)
    _clears.append(cached.cache_clear)
    return cached


def forget() -> None:
    for clear in _clears:
        clear()
