"""The record of a proof as it is replayed: its lines, and what went wrong."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from verify.arithmetic import Evidence
from verify.arithmetic.formula import Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.language import FALSE
from verify.logic.kernel.rules import DoesNotFollow, Sequent
from verify.logic.kernel.scalar import Scalar
from verify.logic.statements import Citable, Lemma, Statement, citation
from verify.logic.tactics.failures import Failure, Stuck, explanation

Line = TypeVar("Line", bound="Fact")
_PLUMBING = (str(Path(__file__).parent), contextlib.__file__)
_CALLERS = ("verify.logic.replay", "verify.claims.")


@dataclass(eq=False)
class Fact(Citable):
    """A line of a proof, a hypothesis, or a definition. Later lines cite it."""

    name: str
    formula: Proposition
    theorem: Sequent | None = None
    place: str = ""
    """Where it is written, if it is a line. A line has also its depth among the blocks, its rule,
    and what it cites: facts of this proof, lemmas and claims."""
    depth: int = 0
    rule: str = ""
    sources: Sequence[Any] = ()

    @staticmethod
    def of(theorem: Sequent, name: str = "") -> Fact:
        return Fact(name, theorem.formula, theorem)


@dataclass(eq=False)
class Block(Fact):
    """A fact whose proof takes lines of its own. After them it is cited like any other."""

    goal: Proposition = FALSE
    """What is left to show, once the variables are fixed and the conditions supposed."""
    hypothesis: Any = None
    """The hypothesis of an induction."""
    supposed: Any = None
    """The conditions, which every line may use. Cite this to take a "for all" at other values."""


@dataclass
class Transcript:
    """Unless it is ``live`` no prover is asked, and a proof only tells its lines and citations."""

    live: bool
    theorem_of: Callable[[Any], tuple[Statement, Sequent]]
    name_of: Callable[[Any], str]
    home: str
    """Where the proof begins."""
    library: Callable[[], Iterable[tuple[Lemma, Sequent]]]
    lines: list[Fact] = field(default_factory=list)
    cited: dict[Any, str] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    evidence: Evidence = Evidence.EXACT
    _refusals: dict[Any, DoesNotFollow] = field(default_factory=dict)
    _depth: int = 0
    current: tuple[Fact | None, str] = (None, "")
    """The line, and the part of it, that the next goals belong to."""

    def cite(self, cites: Sequence[Any]) -> list[Any]:
        sources = [citation(x).source for x in cites]
        self.cited |= {x: self.name_of(x) for x in sources if not isinstance(x, Fact)}
        return sources

    def begin(self, line: Line, cites: Sequence[Any] = (), rule: str = "") -> Line:
        line.name, line.place = line.name or str(len(self.lines) + 1), self._place()
        line.depth, line.rule, line.sources = self._depth, rule, self.cite(cites)
        self.lines.append(line)
        self.current = line, ""
        return line

    @contextlib.contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1

    def _place(self) -> str:
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_filename.startswith(_PLUMBING):
            frame = frame.f_back
        outside = frame and not frame.f_globals.get("__name__", "").startswith(_CALLERS)
        return f"{frame.f_code.co_filename}:{frame.f_lineno}" if outside else self.home

    def settle(self, goal: Proposition, facts: Sequence[Sequent]) -> Sequent | DoesNotFollow:
        """Ask z3."""
        if among := next((x for x in facts if x.formula is goal), None):
            return among
        try:
            return rules.follows(goal, facts)
        except DoesNotFollow as refusal:
            return refusal

    def analysis(self, scalar: Scalar, brief: bool) -> Sequent | DoesNotFollow:
        """Ask the scalar prover."""
        if refused := self._refusals.get(key := (scalar.formula, brief)):
            return refused
        try:
            theorem = rules.analysis(scalar, brief=brief)
        except DoesNotFollow as refusal:
            return self._refusals.setdefault(key, refusal)
        self.evidence = max(self.evidence, theorem.step[1].evidence)
        return theorem

    def fail(self, stuck: Stuck, goal: Proposition, closers: Iterable[str]) -> Sequent:
        """Note a goal that does not follow. It is then taken, so that later lines are heard."""
        line, what = self.current
        subject = ", ".join(filter(None, [f"line {line.name}" if line else "", what])) or "the goal"
        heading = f"{line.place if line else self.home}: {subject} does not follow."
        self.failures.append(explanation(heading, stuck, closers))
        return rules.postulate(goal, "a line that does not follow")
