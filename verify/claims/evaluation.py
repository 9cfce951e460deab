"""One claim on one instance, at a precision that doubles until every comparison is settled."""

import traceback
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from verify.arithmetic import (
    Comparison,
    Evidence,
    InputError,
    Undecided,
    checked_roots,
    precision,
    working_digits,
)
from verify.arithmetic.comparison import BRANCHES
from verify.claims.bodies import Unreadable, conclusions, conditions
from verify.claims.instances import as_reals
from verify.claims.record import Claim, Instance, Measured
from verify.claims.source import is_library
from verify.logic.computing import Beyond
from verify.logic.evaluation import Unfound

DOUBLINGS = 3
"""Precision rises to 2³ times the starting digits. There an overlap narrower than half as many
digits is a tie, if equality would do; any other is undecided."""


GROWN = "_grown"
"""A symbol that a formula's test is given, if the instance is ``Grown``."""
SHARED = "_shared"
"""A symbol in which the parts of a formula keep what they have computed of one instance."""
_INQUIRIES = 40
"""How many failures of each kind one search puts to z3, and gets no counterexample."""
_POSSIBLE = (
    "a possible counterexample: it meets the hypotheses as far as they were tested, "
    "but they could not be shown to hold over the whole of their endless ranges"
)


class Grown(dict[str, Any]):
    """An instance that was drawn for a formula, with just the terms that the formula read."""


class Reached(Measured):
    """Says that the part of a statement with this name was evaluated."""


class Suspicion(NamedTuple):
    """A failure, where conditions were tested on only a part of their ranges."""

    late: bool
    """Whether it lies in the last terms, on which a hypothesis that looks ahead is silent."""
    settle: Callable[[], bool | None]
    """Whether the instance can go on for ever and meet the conditions. None is "cannot tell"."""


class Inquiry:
    """Settles the suspicions of one search, which can afford only so many."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self._spent = claim, Counter[bool]()
        self.unasked = 0
        """How many failures in the last terms were left out, since the budget was spent."""

    @cached_property
    def proved(self) -> bool:
        """Whether the kernel has checked a proof of the claim's formula."""
        claim = self.claim
        proof = claim.proof(claim) if hasattr(claim, "lemma") and claim.proof else None
        return bool(proof and proof.proved and proof.whole)

    def counts(self, symbols: Mapping[str, Any]) -> bool | None:
        """Whether a false conclusion makes this a counterexample, or None if it may."""
        suspect = getattr(self.claim.conclusions, "suspicion", None)
        if not suspect or not (found := suspect(self.claim.hypotheses.values(), symbols)):
            return True
        spent = self._spent[found.late]
        if spent >= _INQUIRIES * (1 if found.late else 5) or (spent > 1 and self.proved):
            self.unasked += found.late and not self.proved
            return False if found.late or self.proved else None
        answer = found.settle()
        self._spent[found.late] += {True: 0, False: 1, None: 5}[answer]
        return False if answer is None and self.proved else answer


class Checked(NamedTuple):
    """One comparison that a claim made."""

    label: str
    comparison: Comparison
    place: str = ""


@dataclass(slots=True)
class Outcome:
    """``lines`` holds every conclusion of a true outcome, the failing one of a false one, or the
    comparison of a hypothesis that an unmet one misses."""

    status: Literal["true", "false", "unmet", "undecided"]
    reason: str = ""
    lines: list[Checked] = field(default_factory=list)
    measured: list[Measured] = field(default_factory=list)
    evidence: Evidence = Evidence.EXACT
    ties: int = 0
    digits: int = 0
    branches: int = 0
    """How often the claim branched on a comparison."""
    passed: int = 0
    """How many conditions of the hypotheses held before one was unmet."""
    error: bool = False
    """Whether an exception, and not a want of precision, left it undecided."""
    reached: set[str] = field(default_factory=set)
    """The parts of a formula that were evaluated."""
    possible: bool = False
    """Whether it is undecided since the failure in ``lines`` may be owed to a finite prefix."""

    @property
    def lost(self) -> bool:
        """Whether its enclosures lost all their digits, as they do over a long recursion."""
        unknown = self.status == "undecided" and not self.error
        return unknown and any(sign in self.reason for sign in ("unbounded", "singular", " ± "))


class _OpenEquation(Undecided):
    """Only the last precision can pass an equation of enclosures, so none between is tried."""


def judge(
    claim: Claim,
    instance: Instance,
    digits: int,
    *,
    scout: bool = False,
    inquiry: Inquiry | None = None,
) -> Outcome:
    """Check the hypotheses, then the conclusions. An exception leaves the instance undecided.

    A ``scout`` makes one attempt, at the starting precision. It steers a search, and is no verdict.
    """
    reason, last, doubling = "", 0 if scout else DOUBLINGS, 0
    while doubling <= last:
        working = digits << doubling
        tie_digits = working // 2 if doubling == last else 0
        try:
            with precision(working), checked_roots(tie_digits):
                symbols, start = symbols_of(claim, instance), next(BRANCHES)
                outcome = _attempt(inquiry or Inquiry(claim), symbols, tie_digits, scout)
                outcome.digits, outcome.branches = working, next(BRANCHES) - start - 1
                return outcome
        except (Beyond, Unfound) as lack:  # more digits would not help
            return Outcome("undecided", str(lack))
        except Undecided as unknown:
            reason = f"at {working} digits, {unknown}"
            doubling = max(doubling + 1, last if isinstance(unknown, _OpenEquation) else 0)
        except (Exception, SystemExit) as error:
            return Outcome("undecided", explain(error, claim), error=True)
    return Outcome("undecided", reason)


def explain(error: BaseException, claim: Claim) -> str:
    """An error in one line, at the last place in the code of the claim's author that it passed."""
    frames = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    stated = [(claim.origin.file, claim.origin.line)] if claim.origin else []
    own = [place for place in frames if place[0] in dict(stated) or not is_library(place[0])]
    if isinstance(error, Unreadable) and error.place:
        own.append(error.place)
    file, line = (own or stated or frames)[-1]
    return f"{type(error).__name__} at {Path(file).name}:{line}: {error}"


def symbols_of(claim: Claim, instance: Instance) -> dict[str, Any]:
    """What the body and the hypotheses are given."""
    symbols = {**instance, **claim.constants, **({GROWN: True} if type(instance) is Grown else {})}
    for name, value in symbols.items():
        try:
            symbols[name] = as_reals(value)
        except InputError as error:
            raise InputError(f"in the value of {name}, {error}") from None
    is_formula = hasattr(claim, "lemma") or hasattr(claim.conclusions, "suspicion")
    return {**symbols, SHARED: {}} if is_formula else symbols


def _attempt(inquiry: Inquiry, symbols: Mapping[str, Any], tie_digits: int, scout: bool) -> Outcome:
    claim, outcome = inquiry.claim, Outcome("true")

    def settle(comparison: Comparison) -> bool:
        if (evidence := comparison.evidence) > outcome.evidence:
            outcome.evidence = evidence
        if (truth := comparison.truth) is not None:
            return truth
        if tie_digits and comparison.ties(tie_digits):
            outcome.ties += 1
            return True
        return bool(comparison)

    for name, hypothesis in claim.hypotheses.items():
        for label, condition, place in conditions(name, hypothesis, symbols):
            if isinstance(condition, bool):
                if not condition:
                    return Outcome("unmet", f"{name} fails", passed=outcome.passed)
            elif not settle(condition):
                line = Checked(label or name, condition, place)
                reason = f"{name} fails" if scout else f"{name} fails: {condition} is false"
                return Outcome("unmet", reason, [line], passed=outcome.passed)
            outcome.passed += 1
    hypotheses_tie, granted = outcome.ties > 0, outcome.evidence

    unknown: Undecided | None = None
    for item in conclusions(claim.conclusions, symbols):
        if isinstance(item, Reached):
            outcome.reached.add(item.name)
            continue
        if isinstance(item, Measured):
            outcome.measured.append(item)
            continue
        line = Checked(*item)
        try:
            if settle(line.comparison):
                outcome.lines.append(line)
                continue
        except Undecided as error:
            # A later conclusion may yet be plainly false, and that settles the instance.
            close = line.comparison.ties(working_digits() // 2)
            kind = _OpenEquation if close and line.comparison.relation == "=" else Undecided
            unknown = unknown or kind(f"{error} {line.label} {line.place}".strip())
            continue
        if (counts := inquiry.counts(symbols)) is None:
            return Outcome("undecided", _POSSIBLE, [line], error=True, possible=True)
        if not counts:
            # What held before the sequences came to a dead end has been tested all the same.
            break
        if hypotheses_tie:
            raise Undecided(f"{line.comparison} is false, but a hypothesis is only a tie")
        return Outcome("false", lines=[line], evidence=max(granted, line.comparison.evidence))
    if unknown:
        raise unknown
    return outcome if outcome.lines else Outcome("unmet", "the claim drew no conclusion")
