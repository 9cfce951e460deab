"""A generator of instances, written one symbol at a time."""

from collections.abc import Callable, Mapping
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import InputError
from verify.claims.parameters import call
from verify.claims.record import About, Instance
from verify.search.hypothesis_internals import composed

Source = st.SearchStrategy[Any] | Callable[..., st.SearchStrategy[Any]]


def drawn(**symbols: Source) -> About | st.SearchStrategy[Instance]:
    """Instances whose symbols are drawn in order: ``drawn(M=mdps(), pi=policies)``.

    Each comes from a Hypothesis strategy, or from a function that names earlier symbols and gives
    one. If the first symbol is ``M``, then ``--mdp`` can put a file in its place.
    """
    for name, source in symbols.items():
        if not isinstance(source, st.SearchStrategy) and not callable(source):
            raise InputError(f"{name} needs a strategy; for one value, write st.just({source!r})")
    if next(iter(symbols), "") != "M":
        return composed(_in_order, symbols, {})
    subjects = _strategy("M", symbols.pop("M"), {})
    return About("M", subjects, lambda M: composed(_in_order, symbols, {"M": M}))


def _in_order(draw: st.DrawFn, sources: Mapping[str, Source], known: Instance) -> Instance:
    values: dict[str, Any] = {}
    for name, source in sources.items():
        values[name] = draw(_strategy(name, source, {**known, **values}))
    return values


def _strategy(name: str, source: Source, known: Instance) -> st.SearchStrategy[Any]:
    if isinstance(source, st.SearchStrategy):
        return source
    try:
        strategy = call(source, known)
    except TypeError as error:
        before = ", ".join(known) or "nothing"
        raise InputError(f"cannot draw {name} after {before}: {error}") from None
    if not isinstance(strategy, st.SearchStrategy):
        raise InputError(f"the function for {name} must give a strategy")
    return strategy
