"""The record of a proof as it is replayed: its lines, the solver's goals, and what went wrong."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from verify.arithmetic import Evidence
from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.rules import DoesNotFollow, Sequent
from verify.logic.kernel.scalar import Decision, Scalar
from verify.logic.kernel.terms import sort
from verify.logic.printing.tex import tex
from verify.logic.statements import Citation, Statement
from verify.logic.tactics.context import Fact

_PLUMBING = (str(Path(__file__).parent), contextlib.__file__)
UNPROVED = "a line that does not follow"


@dataclass(frozen=True)
class Line:
    """One line of a proof. ``by`` names its rule, earlier lines, hypotheses and lemmas."""

    depth: int
    name: str
    formula: Proposition
    by: tuple[str, ...]
    place: str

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
    lines: list[Line] = field(default_factory=list)
    cited: dict[Any, None] = field(default_factory=dict)
    goals: dict[str, None] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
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
        self.lines.append(Line(self._depth, fact.name, fact.formula, by, self.place()))
        self._current = self.lines[-1], ""

    def is_line(self, fact: Any) -> bool:
        return isinstance(fact, Fact) and fact in self._numbers

    def fold(self, fact: Fact, cites: Sequence[Any]) -> None:
        """Show a block that has just ended as one line, which cites all that it did."""
        k = self._numbers[fact]
        self.lines[k:] = [replace(self.lines[k], by=(*self.lines[k].by, *self.cite(cites)))]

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
        outside = frame and Path(frame.f_code.co_filename) != Path(_PLUMBING[0]).with_name(
            "replay.py"
        )
        return f"{frame.f_code.co_filename}:{frame.f_lineno}" if outside else self.home

    def settle(self, goal: Proposition, facts: Sequence[Sequent], needed: bool) -> Sequent | None:
        """Ask z3. A needed goal that fails is noted and taken, so that later lines are heard."""
        if not self.live:
            return rules.postulate(goal, UNPROVED) if needed else None
        try:
            theorem, script = rules.follows(goal, facts)
        except DoesNotFollow as refusal:
            return self._fail(goal, facts, refusal) if needed else None
        self.goals[script] = None
        return theorem

    def analysis(self, scalar: Scalar, *, needed: bool = True) -> Any:
        """Ask the scalar prover, likewise."""
        try:
            if refused := self._refusals.get(scalar.content()):
                raise refused
            theorem, finding = rules.analysis(scalar)
        except DoesNotFollow as refusal:
            self._refusals[scalar.content()] = refusal
            return self._fail(rules.scalar_formula(scalar), [], refusal) if needed else None
        self.evidence = max(self.evidence, finding.evidence)
        self.goals |= {script: None for _, script in finding.goals()}
        return theorem

    def _fail(self, goal: Proposition, facts: Sequence[Sequent], refusal: DoesNotFollow) -> Sequent:
        line, what = self._current
        subject = ", ".join(filter(None, [f"line {line.name}" if line else "", what]))
        text = [f"{line.place if line else self.home}: {subject} does not follow."]
        text += [f"Goal: ${tex(goal)}$."]
        text += [f"Cited: {', '.join(line.by)}."] if line and line.by else []
        shown = ";\n".join(dict.fromkeys(f"  ${tex(fact.formula)}$" for fact in facts))
        text += [f"Facts:\n{shown}."] * bool(facts)
        self.failures.append("\n".join([*text, _why(refusal.evidence)]))
        return rules.postulate(goal, UNPROVED)


def _why(evidence: Any) -> str:
    if isinstance(evidence, Decision):
        return f"The scalar prover: {evidence.method}."
    if evidence.model is None:
        return "z3 could not tell within its budget. Take a smaller step, or cite less."
    values = (f"${tex(x)}$ = {value}" for x, value in evidence.model if _is_shown(x))
    return f"The facts allow this countermodel: {', '.join(values)}."


def _is_shown(x: Node) -> bool:
    return sort(x) in ("integer", "real") and x.op != "/"
