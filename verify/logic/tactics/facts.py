"""What a line of a proof gives, and what a block knows."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from verify.arithmetic.formula import Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.language import FALSE
from verify.logic.kernel.rules import Sequent
from verify.logic.statements import Citable


@dataclass(eq=False)
class Fact(Citable):
    """A line of a proof, a hypothesis, or a definition. Later lines cite it."""

    name: str
    formula: Proposition
    theorem: Sequent | None = None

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
class Frame:
    """The variables that a block fixes, what it supposes, and what it has come to know."""

    names: dict[str, Any] = field(default_factory=dict)
    supposed: list[Sequent] = field(default_factory=list)
    standing: list[Sequent] = field(default_factory=list)
    shown: dict[Proposition, Sequent] = field(default_factory=dict)
    inductive: list[Sequent] = field(default_factory=list)
    """The hypothesis of the induction that this block is, if it is one."""
    lines: list[Fact] = field(default_factory=list)

    def record(self, theorem: Sequent) -> Sequent:
        self.shown[theorem.formula] = theorem
        for k in range(len(theorem.formula.args)) if theorem.formula.op == "and" else ():
            self.record(rules.conjunct(theorem, k))
        return theorem
