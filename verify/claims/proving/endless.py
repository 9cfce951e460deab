"""The last terms of an instance, where a hypothesis speaks of endless sequences.

Such a hypothesis is not tested at the last index if it looks ahead: a(t+1) ≤ a(t) − b(t) says
nothing there of b(t). So a failure in the last terms counts only if the sequences can go on.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import islice, product
from typing import Any

from verify.arithmetic import Real
from verify.logic.kernel.terms import free_in
from verify.logic.quantifiers import is_sampled
from verify.logic.statements import Statement

Symbols = Mapping[str, Any]

_NEXT: list[Callable[[Any, Any], Any]] = [
    lambda before, last: last,
    lambda before, last: 0 * last,
    lambda before, last: 2 * last - before,
    lambda before, last: last * last / before,
    lambda before, last: last * Fraction(1, 2),
    lambda before, last: last * Fraction(1, 10**30),
    lambda before, last: last + 10**30,
    lambda before, last: last - 10**30,
]
_TRIES = 512


def endless(statement: Statement, symbols: Symbols) -> list[str]:
    """The sequences that a hypothesis with no last case speaks of."""
    spoken_of = free_in(filter(is_sampled, statement.hypotheses.values()))
    named = (name for name, x in statement.variables.items() if x in spoken_of)
    return [k for k in named if isinstance(symbols.get(k), tuple | list) and symbols[k]]


def shortened(symbols: Symbols, names: list[str]) -> Symbols:
    return {**symbols, **{name: symbols[name][:-1] for name in names}}


def continuations(symbols: Symbols, names: list[str]) -> Iterator[Symbols]:
    """The instance with one more term of each sequence, guessed in a few ways."""
    for longer in islice(product(*(_continued(symbols[name]) for name in names)), _TRIES):
        yield {**symbols, **dict(zip(names, longer))}


def _continued(terms: Any) -> Iterator[tuple[Any, ...]]:
    for rule in _NEXT:
        with contextlib.suppress(ArithmeticError, TypeError, ValueError):
            yield (*terms, _guess(rule, terms[-2:][0], terms[-1]))


def _guess(rule: Callable[[Any, Any], Any], before: Any, last: Any) -> Any:
    if isinstance(last, tuple | list):
        return tuple(_guess(rule, x, y) for x, y in zip(before, last, strict=True))
    if isinstance(last, int):  # it may be an index
        return type(last)(rule(Fraction(before), Fraction(last)))
    return rule(Real(before), Real(last))
