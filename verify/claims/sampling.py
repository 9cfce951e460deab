"""Hypothesis, driven so that one seed always gives the same instances."""

import contextlib
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants
from hypothesis.strategies import SearchStrategy


class Enough(BaseException):
    """Ends a search from inside. Hypothesis lets it through, as it does Ctrl-C."""


class Counterexample(Exception):
    """Tells Hypothesis that an instance is worth shrinking."""


def explore(
    strategy: SearchStrategy[Any], visit: Callable[[Any], None], examples: int, seed: int
) -> None:
    """Visit drawn values. ``visit`` may call ``target``, and raise either exception above."""

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.target, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def search(value: Any) -> None:
        visit(value)

    ended = (Enough, Counterexample, hypothesis.errors.Unsatisfiable)
    with _no_mined_constants(), contextlib.suppress(*ended), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Generating overly large repr")
        search()


def sample(strategy: SearchStrategy[Any], size: int, seed: int) -> list[Any]:
    """Values that depend on the seed alone: a pool of costly instances for claims to share."""
    drawn: list[Any] = []
    # Hypothesis begins with its simplest values, so the pool is taken from the end of a longer run.
    explore(strategy, drawn.append, 10 * size + 20, seed)
    return drawn[::-7][:size]


@contextlib.contextmanager
def _no_mined_constants() -> Iterator[None]:
    """Hypothesis also draws literals that it finds in whatever local modules are imported. That
    would make a verdict depend on the front end, the worker and the way the package was installed.
    """
    mining, nothing = providers._get_local_constants, Constants()
    providers._get_local_constants = lambda: nothing
    providers.CONSTANTS_CACHE.cache.clear()
    try:
        yield
    finally:
        providers._get_local_constants = mining
        providers.CONSTANTS_CACHE.cache.clear()
