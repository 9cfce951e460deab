"""The record of a proof as it is replayed: its lines, the solver's goals, and what went wrong."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from verify.arithmetic import Evidence
from verify.arithmetic.formula import Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.rules import DoesNotFollow, Sequent
from verify.logic.kernel.scalar import Scalar
from verify.logic.printing.tex import tex
from verify.logic.statements import Citation, Lemma, Statement
from verify.logic.tactics.facts import Fact
from verify.logic.tactics.failures import Failure, Stuck, explanation

_PLUMBING = (str(Path(__file__).parent), contextlib.__file__)
_CALLERS = ("verify.logic.replay", "verify.claims.")
UNPROVED = "a line that does not follow"


@dataclass(frozen=True)
class Line:
    """One line of a proof. ``by`` names its rule, and the lines, hypotheses and lemmas it cites."""

    depth: int
    name: str
    formula: Proposition
    by: tuple[str, ...]
    place: str
    sources: tuple[Any, ...] = ()
    """What it cites: facts of this proof, lemmas and claims."""

    @property
    def tex(self) -> str:
        return tex(self.formula)


@dataclass
class Transcript:
    """Unless it is ``live`` no prover is asked, and a proof only tells its lines and citations."""

    live: bool
    theorem_of: Callable[[Any], tuple[Statement, Sequent]]
    name_of: Callable[[Any], str]
    home: str
    """Where the proof begins."""
    library: Callable[[], Iterable[tuple[Lemma, Sequent]]]
    lines: list[Line] = field(default_factory=list)
    cited: dict[Any, None] = field(default_factory=dict)
    goals: dict[str, None] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    evidence: Evidence = Evidence.EXACT
    _numbers: dict[Fact, int] = field(default_factory=dict)
    _refusals: dict[Any, DoesNotFollow] = field(default_factory=dict)
    _depth: int = 0
    _current: tuple[Line | None, str] = (None, "")

    def cite(self, cites: Sequence[Any]) -> tuple[str, ...]:
        sources = [x.source if isinstance(x, Citation) else x for x in cites]
        names = [x.name if isinstance(x, Fact) else self.name_of(x) for x in sources]
        self.cited |= {x: None for x in sources if not isinstance(x, Fact)}
        return tuple(dict.fromkeys(names))

    def begin(self, fact: Fact, cites: Sequence[Any], rule: str) -> None:
        self._numbers[fact] = len(self.lines)
        fact.name = fact.name or str(len(self.lines) + 1)
        by = (*filter(None, [rule]), *self.cite(cites))
        sources = tuple(x.source if isinstance(x, Citation) else x for x in cites)
        self.lines.append(Line(self._depth, fact.name, fact.formula, by, self.place(), sources))
        self._current = self.lines[-1], ""

    def is_line(self, fact: Any) -> bool:
        return isinstance(fact, Fact) and fact in self._numbers

    def fold(self, fact: Fact, cites: Sequence[Any]) -> None:
        """Show a block that has just ended as one line, which cites all that it did."""
        k = self._numbers[fact]
        sources = tuple(x.source if isinstance(x, Citation) else x for x in cites)
        by = (*self.lines[k].by, *self.cite(cites))
        self.lines[k:] = [replace(self.lines[k], by=by, sources=sources)]

    @contextlib.contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1

    def turn_to(self, fact: Fact | None, what: str) -> None:
        """Say which part of which line the next goals belong to."""
        self._current = self.lines[self._numbers[fact]] if fact else None, what

    def place(self) -> str:
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_filename.startswith(_PLUMBING):
            frame = frame.f_back
        outside = frame and not frame.f_globals.get("__name__", "").startswith(_CALLERS)
        return f"{frame.f_code.co_filename}:{frame.f_lineno}" if outside else self.home

    def settle(self, goal: Proposition, facts: Sequence[Sequent]) -> Sequent | DoesNotFollow:
        """Ask z3."""
        if not self.live:
            return rules.postulate(goal, UNPROVED)
        if among := next((x for x in facts if x.formula is goal), None):
            return among
        try:
            theorem, script = rules.follows(goal, facts)
        except DoesNotFollow as refusal:
            return refusal
        self.goals[script] = None
        return theorem

    def analysis(self, scalar: Scalar, brief: bool) -> Sequent | DoesNotFollow:
        """Ask the scalar prover."""
        if refused := self._refusals.get(key := (scalar.formula, brief)):
            return refused
        try:
            theorem, decision = rules.analysis(scalar, brief=brief)
        except DoesNotFollow as refusal:
            return self._refusals.setdefault(key, refusal)
        self.evidence = max(self.evidence, decision.evidence)
        self.goals |= {script: None for _, script in decision.goals()}
        return theorem

    def fail(self, stuck: Stuck, goal: Proposition, closers: Iterable[str]) -> Sequent:
        """Note a goal that does not follow. It is then taken, so that later lines are heard."""
        line, what = self._current
        subject = ", ".join(filter(None, [f"line {line.name}" if line else "", what])) or "the goal"
        heading = f"{line.place if line else self.home}: {subject} does not follow."
        self.failures.append(explanation(heading, stuck, closers))
        return rules.postulate(goal, UNPROVED)
