"""The ranges that a step needs, and instances that reach the edges of those ranges."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from verify.arithmetic import InputError
from verify.claims.parameters import parameters
from verify.logic.kernel.scalar.sampling import placed, shares
from verify.logic.kernel.scalar.statement import Domain, Instance, Range


def needed(
    over: Domain, functions: Iterable[Callable[..., Any]], constants: Iterable[str]
) -> dict[str, Range]:
    """The ranges that ``functions`` need, each after those on which its bounds depend."""
    wanted: set[str] = set()
    pending = list(functions)
    while pending:
        for name, parameter in inspect.signature(pending.pop()).parameters.items():
            if parameter.default is parameter.empty and name not in (*wanted, *constants):
                if name not in over:
                    raise InputError(f"the symbol {name} has no range")
                wanted.add(name)
                pending += over[name].functions
    ordered: dict[str, Range] = {}
    while waiting := [name for name in over if name in wanted and name not in ordered]:
        for name in waiting:
            if not any(set(parameters(f)) & set(waiting) for f in over[name].functions):
                ordered[name] = over[name]
                break
        else:
            raise InputError(f"the ranges of {', '.join(waiting)} depend on one another")
    return ordered


def instances(ranges: Domain, constants: Mapping[str, Any], seed: int) -> Iterator[Instance]:
    """The corners of the domain, then endless random points. An empty range gives an empty dict."""

    def bounds(name: str, symbols: Mapping[str, Any]) -> tuple[Any, Any]:
        return ranges[name].bounds({**constants, **symbols})

    return (placed(ranges, bounds, each) or {} for each in shares(len(ranges), seed))
