"""The states and actions of the hard MDP.

A state is a row: 1 and 2 stand for any state of a buffer, 3…H are primary, and ``bar(s)`` is the
adjoint of s.
"""

from collections.abc import Callable
from typing import Any

from verify.logic import all_of, any_of, between, cases, define, integer
from verify.papers.pg.model.parameters import H

s, a, b = map(integer, "sab")
a0, a1, a2 = (define(f"a_{k}")(lambda k=k: k)() for k in range(3))
ACTIONS = [a0, a1, a2]


@define(r"\overline{#1}", s)
def bar(s: Any) -> Any:
    return -s


@define(r"#1 \text{ a primary state}", s)
def is_primary(s: Any) -> Any:
    return between(3, s, H)


@define(r"#1 \text{ a buffer or adjoint state}", s)
def has_two_actions(s: Any) -> Any:
    return all_of(between(-H, s, 2), s != 0)


@define(r"#1 \text{ a key state}", s)
def is_key(s: Any) -> Any:
    """Every state that has a choice to make."""
    return all_of(between(-H, s, H), s != 0)


@define(r"#2 \in \mathcal{A}_{#1}", s, a)
def is_action(s: Any, a: Any) -> Any:
    return all_of(between(0, a, 2), any_of(a <= 1, s >= 3))


def over_actions(s: Any, term: Callable[[Any], Any]) -> Any:
    """The sum of a term over the actions of a key state."""
    return term(a0) + term(a1) + cases(s >= 3, term(a2), 0)
