"""One claim on one instance, at a precision that doubles until every comparison is settled."""

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from verify.arithmetic import Comparison, Evidence, Real, Undecided, convert, precision
from verify.claims.record import Claim, Instance, Measured

DOUBLINGS = 3
"""Precision rises to 2³ times the starting digits. There an overlap narrower than half as many
digits is a tie, if equality would do; any other is undecided."""


@dataclass(frozen=True)
class Line:
    """One comparison that a claim made."""

    label: str
    comparison: Comparison
    place: str = ""


@dataclass
class Outcome:
    """``lines`` holds every conclusion of a true outcome, or the failing one of a false one."""

    status: Literal["true", "false", "unmet", "undecided"]
    reason: str = ""
    lines: list[Line] = field(default_factory=list)
    measured: list[Measured] = field(default_factory=list)
    evidence: Evidence = Evidence.EXACT
    ties: int = 0
    digits: int = 0


def judge(claim: Claim, instance: Instance, digits: int) -> Outcome:
    """Check the hypotheses, then the conclusions. An exception leaves the instance undecided."""
    reason = ""
    for doubling in range(DOUBLINGS + 1):
        working = digits << doubling
        try:
            with precision(working):
                symbols = convert({**instance, **claim.constants}, Real)
                outcome = _attempt(claim, symbols, working // 2 if doubling == DOUBLINGS else None)
                outcome.digits = working
                return outcome
        except Undecided as unknown:
            reason = f"at {working} digits, {unknown}"
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            return Outcome("undecided", f"{type(error).__name__} at {place}: {error}")
    return Outcome("undecided", reason)


def call(function: Callable[..., Any], symbols: Mapping[str, Any]) -> Any:
    """Call ``function`` with the symbols that it names as parameters."""
    return function(**{name: symbols[name] for name in parameters(function) if name in symbols})


@cache
def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    """The symbols and constants that a body or a hypothesis names."""
    return tuple(inspect.signature(function).parameters)


def statements(conclusions: Any) -> Iterator[Measured | tuple[str, Any, str]]:
    """Flatten what a body yields into (label, relation, place), whatever the number type."""
    for item in _each(conclusions):
        if isinstance(item, Measured):
            yield item
            continue
        labelled = isinstance(item, tuple) and item and isinstance(item[0], str)
        label, relations, *place = item if labelled else ("", item)
        for relation in _each(relations):
            yield label, relation, str(place[0]) if place else ""


def _each(items: Any) -> Any:
    return items if hasattr(items, "__iter__") else [items]


def _attempt(claim: Claim, symbols: Mapping[str, Any], tie_digits: int | None) -> Outcome:
    outcome = Outcome("true")

    def settle(comparison: Comparison) -> bool:
        outcome.evidence = max(outcome.evidence, comparison.evidence)
        if comparison.truth is None and tie_digits and comparison.ties(tie_digits):
            outcome.ties += 1
            return True
        return bool(comparison)

    for name, hypothesis in claim.hypotheses.items():
        for condition in _each(call(hypothesis, symbols)):
            if isinstance(condition, Comparison):
                if not settle(condition):
                    return Outcome("unmet", f"{name} fails: {condition} is false")
            elif not condition:
                return Outcome("unmet", f"{name} fails")
    hypotheses_tie, granted = outcome.ties > 0, outcome.evidence

    unknown: Undecided | None = None
    for item in statements(call(claim.conclusions, symbols)):
        if isinstance(item, Measured):
            outcome.measured.append(item)
            continue
        line = Line(*item)
        if not isinstance(line.comparison, Comparison):
            kind = type(line.comparison).__name__
            raise TypeError(
                f"a conclusion is a {kind}; compare numbers of type Real, as in R(t) <= T"
            )
        try:
            if settle(line.comparison):
                outcome.lines.append(line)
                continue
        except Undecided as error:
            # A later conclusion may yet be plainly false, and that settles the instance.
            unknown = unknown or Undecided(f"{error} {line.label} {line.place}".strip())
            continue
        if hypotheses_tie:
            raise Undecided(f"{line.comparison} is false, but a hypothesis is only a tie")
        return Outcome("false", lines=[line], evidence=max(granted, line.comparison.evidence))
    if unknown:
        raise unknown
    return outcome if outcome.lines else Outcome("unmet", "the claim drew no conclusion")
