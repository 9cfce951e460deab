"""Values of a strategy outside any search."""

import contextlib
from random import Random
from typing import Any

from hypothesis.strategies import SearchStrategy

from verify.search.hypothesis_internals import drawing
from verify.search.tape import Rejected, Source, Style


def sample(strategy: SearchStrategy[Any], size: int, seed: int) -> list[Any]:
    """Values that depend on the seed alone: a pool of costly instances for claims to share."""
    strategy.validate()
    random, drawn = Random(seed), []
    for _ in range(50 * size):
        with contextlib.suppress(Rejected), drawing(strategy, Source(random, Style())) as value:
            drawn.append(value)
        if len(drawn) == size:
            break
    return drawn
