"""The search for a counterexample, steered toward the least slack, and its tally."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from hypothesis import target
from hypothesis.strategies import SearchStrategy

from verify.arithmetic import Evidence, Real, precision
from verify.claims.instances import encode
from verify.claims.judging import Line, Outcome, judge
from verify.claims.record import About, Budget, Claim, Instance
from verify.claims.results import Finding, Slack
from verify.claims.sampling import Counterexample, Enough, explore
from verify.claims.slack import KINDS, looseness, slack_text

_SHRINKS = 600
_BATCH = 1000
"""Hypothesis remembers every draw of a run, so a long search restarts after this many."""


class Search:
    """Judges instances of one claim, and keeps count."""

    def __init__(self, claim: Claim, digits: int) -> None:
        self.claim, self.digits = claim, digits
        self.tried = self.met = self.ties = 0
        self.evidence = Evidence.EXACT
        self.unmet: Counter[str] = Counter()
        self.why_unmet: dict[str, str] = {}
        self.slacks: dict[str, Slack] = {}
        self.measured: dict[str, dict[str, Any]] = {}
        self.counterexample: Finding | None = None
        self.doubt: tuple[str, Finding] | None = None
        self._best: dict[str, Any] = {}
        self._scores: dict[int, dict[str, float] | None] = {}

    def run(self, generator: Any, budget: Budget, *, shrink: bool = True) -> None:
        """Draw ``budget.examples`` instances, or stop at a counterexample and shrink it."""
        if callable(generator) and not isinstance(generator, SearchStrategy):
            generator = generator(budget)
        if isinstance(generator, About):
            generator = generator.subjects.flatmap(generator.on)
        if not isinstance(generator, SearchStrategy):
            self.visit_all(generator)
            return
        shrinks = _SHRINKS // self.claim.cost if shrink else 0

        def visit(instance: Instance) -> None:
            nonlocal shrinks
            scores = self.visit(instance)
            if self.counterexample and (shrinks := shrinks - 1) < 0:
                raise Enough
            if scores is None:
                raise Counterexample
            for label, score in scores.items():
                target(score, label=label)

        examples = math.ceil(budget.examples / self.claim.cost)
        for done in range(0, examples, _BATCH):
            if not self.counterexample:
                explore(generator, visit, min(_BATCH, examples - done), budget.seed * 2**32 + done)

    def visit_all(self, instances: Iterable[Instance]) -> None:
        for instance in instances:
            if self.counterexample:
                return
            self.visit(instance)

    def visit(self, instance: Instance) -> dict[str, float] | None:
        """Judge an instance once. Gives a score to steer by for each label, or None if false."""
        encoded = encode(instance)
        key = hash(json.dumps(encoded))
        if key not in self._scores:
            outcome = judge(self.claim, instance, self.digits)
            with precision(outcome.digits or self.digits):
                self._scores[key] = self._record(outcome, encoded)
        return self._scores[key]

    def _record(self, outcome: Outcome, encoded: dict[str, Any]) -> dict[str, float] | None:
        if not self.counterexample:
            self.tried += 1
            self.met += outcome.status in ("true", "false")
        if outcome.status == "false":
            found = _finding(outcome.lines[0], encoded)
            if not self.counterexample or _size(found) <= _size(self.counterexample):
                self.counterexample, self.evidence = found, outcome.evidence
            return None
        if self.counterexample:
            return {}
        if outcome.status == "unmet":
            name = outcome.reason.partition(" fails")[0]
            self.unmet[name] += 1
            self.why_unmet.setdefault(name, outcome.reason)
        elif outcome.status == "undecided":
            self.doubt = self.doubt or (outcome.reason, Finding(encoded))
        else:
            self.evidence = max(self.evidence, outcome.evidence)
            self.ties += outcome.ties
            for item in outcome.measured:
                self._measure(item.name, Real(item.value), item.largest)
            return self._tighten(outcome.lines, encoded)
        return {}

    def _measure(self, name: str, value: Real, largest: bool) -> None:
        signed = value.ball.mid() * (1 if largest else -1)
        if name not in self._best or signed > self._best[name]:
            self._best[name] = signed
            whole = value.is_rational and value.value.q == 1
            text = str(value) if whole else value.ball.mid().str(6, radius=False)
            self.measured[name] = {"value": text, "largest": largest}

    def _tighten(self, lines: list[Line], encoded: dict[str, Any]) -> dict[str, float]:
        tightest: dict[str, tuple[tuple[int, float], Line]] = {}
        for line in lines:
            order = looseness(line.comparison)
            if line.label not in tightest or order < tightest[line.label][0]:
                tightest[line.label] = order, line
        scores = {}
        for label, ((kind, distance), line) in tightest.items():
            distance = min(distance, 1e300)
            slack = Slack(KINDS[kind], "", distance, Finding({}))
            if label not in self.slacks or slack.order < self.slacks[label].order:
                value, case = slack_text(line.comparison), _finding(line, encoded)
                self.slacks[label] = replace(slack, value=value, case=case)
            if slack.kind != "identity":
                scores[f"{label} {slack.kind}"] = -distance
        return scores


def _finding(line: Line, encoded: dict[str, Any]) -> Finding:
    return Finding(encoded, line.label, line.place, str(line.comparison))


def _size(finding: Finding) -> int:
    return len(json.dumps(finding.instance))
