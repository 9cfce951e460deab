"""What a search has seen of one claim."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from verify.arithmetic import Evidence, Real, precision
from verify.claims.evaluation import DOUBLINGS, Checked, Grown, Inquiry, Outcome, judge
from verify.claims.instances import encode, identity, quantities
from verify.claims.parameters import accepts
from verify.claims.record import Claim, Instance
from verify.claims.results import Case, Slack
from verify.claims.slack import KINDS, Empty, looseness, slack_text
from verify.search.corpus import packed
from verify.search.tape import Tape
from verify.search.witnesses import finding

_RECENT = 200
"""How many outcomes are kept, so that a repeated instance is not judged again."""


class Tightest(NamedTuple):
    order: tuple[int, float]
    line: Checked
    instance: Instance
    tape: Tape | None
    digits: int


def _numbers(data: Any) -> list[Any]:
    if not isinstance(data, dict | tuple):
        return [data]
    return [
        x for each in (data.values() if isinstance(data, dict) else data) for x in _numbers(each)
    ]


class Tally:
    """Judges instances of one claim, and keeps count."""

    def __init__(self, claim: Claim, digits: int) -> None:
        self.claim, self.digits = claim, digits
        self.evaluations = self.tried = self.met = self.ties = self.unsettled = 0
        self.evidence = Evidence.EXACT
        self.unmet: Counter[str] = Counter()
        self.why_unmet: dict[str, str] = {}
        self.measured: dict[str, dict[str, Any]] = {}
        self.empty: dict[str, bool] = {}
        self.counterexample: tuple[Instance, Outcome] | None = None
        self.doubt: tuple[str, Case] | None = None
        self.possible: tuple[str, Case] | None = None
        """A failure on a prefix of endless sequences, which may not be able to go on."""
        self.reached: set[str] = set()
        self.inquiry = Inquiry(claim)
        self._judge = partial(judge, claim, digits=digits, inquiry=self.inquiry)
        self.tightest: dict[str, Tightest] = {}
        self.strictest: dict[str, Tightest] = {}
        """The tightest cases that are no equalities."""
        self._best: dict[str, Any] = {}
        self._ranges: dict[str, tuple[Any, Any, Any]] = {}
        self._seen: set[bytes] = set()
        self._recent: dict[bytes, Outcome] = {}

    def visit(self, instance: Instance, tape: Tape | None = None) -> Outcome:
        """Judge an instance in full. One that no precision settles leaves the claim in doubt."""
        return self._count(instance, tape, scout=False)

    def look(self, instance: Instance, tape: Tape) -> Outcome:
        """Judge an instance of a climb, which seeks out the places where precision runs short."""
        return self._count(instance, tape, scout=True)

    def probe(self, instance: Instance, tape: Tape | None = None) -> Outcome:
        """Judge an instance at the least precision that will do, and count nothing."""
        outcome = self._judge(instance, scout=True)
        if outcome.status == "undecided" and not outcome.error:
            return self._judge(instance)
        return outcome

    def _count(self, instance: Instance, tape: Tape | None, scout: bool) -> Outcome:
        self.evaluations += 1
        key = identity(instance)
        if key in self._recent:
            return self._recent[key]
        if key in self._seen and not scout:
            return Outcome("unmet", "it was judged before")
        outcome = self.probe(instance) if scout else self._judge(instance)
        if outcome.lost and not (scout or self.doubt or self._may_leave_out(instance)):
            again = self._judge(instance, digits=self.digits << DOUBLINGS + 1)
            outcome = outcome if again.status == "undecided" else again
        if scout and outcome.ties and outcome.digits == self.digits and outcome.status == "true":
            # Such a tie is too wide to count, and too near to be worth more digits.
            return outcome
        if key not in self._seen or outcome.status == "false":
            with precision(outcome.digits or self.digits):
                self._record(outcome, instance, tape, scout)
        if key and not (scout and outcome.status == "undecided"):
            self._seen.add(key)
            self._recent[key] = outcome
            if len(self._recent) > _RECENT:
                del self._recent[next(iter(self._recent))]
        return outcome

    def _record(self, outcome: Outcome, instance: Instance, tape: Tape | None, scout: bool) -> None:
        self.tried += 1
        if outcome.status == "unmet":
            name = outcome.reason.partition(" fails")[0]
            self.unmet[name] += 1
            self.why_unmet.setdefault(name, outcome.reason)
        elif outcome.possible:
            self.possible = self.possible or (outcome.reason, finding(instance, outcome.lines[0]))
        elif outcome.status == "undecided":
            if not outcome.error and (scout or self._may_leave_out(instance)):
                self.unsettled += 1
            else:
                self.doubt = self.doubt or (outcome.reason, Case(encode(instance)))
        else:
            self.met += 1
            self._span(instance)
        if outcome.status == "false":
            self.counterexample = self.counterexample or (instance, outcome)
        elif outcome.status == "true":
            self.evidence = max(self.evidence, outcome.evidence)
            self.ties += outcome.ties
            self.reached |= outcome.reached
            self._measure(outcome)
            for line in outcome.lines:
                order = looseness(line.comparison)
                for cases in (self.tightest, self.strictest)[: 1 + (order[1] > 0)]:
                    if not (known := cases.get(line.label)) or order < known.order:
                        cases[line.label] = Tightest(order, line, instance, tape, outcome.digits)

    def _may_leave_out(self, instance: Instance) -> bool:
        """Default draws go to scales at which no precision tells 1 − exp(−x) from 1."""
        if not isinstance(instance, Grown):
            return False
        sizes = (abs(x) for x in _numbers(instance) if x)
        return any(not 0.01 <= x <= 100 for x in sizes) or self.inquiry.proved

    def _span(self, instance: Instance) -> None:
        for name, x in quantities(instance).items():
            least, most, last = self._ranges.get(name) or (x, x, None)
            if x is not last:  # fractions are slow to compare
                self._ranges[name] = min(least, x), max(most, x), x

    def _measure(self, outcome: Outcome) -> None:
        for item in outcome.measured:
            if isinstance(item, Empty):
                self.empty[item.name] = self.empty.get(item.name, True) and item.value
                continue
            value = Real(item.value)
            signed = value.ball.mid() * (1 if item.largest else -1)
            if item.name not in self._best or signed > self._best[item.name]:
                self._best[item.name] = signed
                whole = value.is_rational and value.value.q == 1
                text = str(value) if whole else value.ball.mid().str(6, radius=False)
                self.measured[item.name] = {"value": text, "largest": item.largest}

    @property
    def main(self) -> str:
        """The label of the main clause."""
        return self.claim.main or next(iter(self.tightest), "")

    @property
    def searched(self) -> dict[str, list[str]]:
        """The ranges of the symbols that the claim reads."""
        functions = [self.claim.conclusions, *self.claim.hypotheses.values()]
        return {
            name: [str(encode(x)) for x in ends[:2]]
            for name, ends in sorted(self._ranges.items())
            if accepts(functions, name.removeprefix("len(").rstrip(")").partition(".")[0])
        }

    @property
    def slacks(self) -> dict[str, Slack]:
        """The slack of each clause, the main one first."""
        labels = sorted(self.tightest, key=lambda label: label != self.main)
        return {label: self._slack(label) for label in labels}

    def _slack(self, label: str) -> Slack:
        (kind, distance), line, instance, tape, digits = self.tightest[label]
        with precision(digits):
            case = replace(finding(instance, line), draws=packed(tape) if tape else "")
            slack = Slack(KINDS[kind], slack_text(line.comparison), distance, case)
            other = self.strictest.get(label)
            if distance or not other or other.order[0]:
                return slack
            draws = packed(other.tape) if other.tape else ""
            return replace(slack, strict=slack_text(other.line.comparison), strict_draws=draws)
