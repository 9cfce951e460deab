"""What is in force at a line of a proof, and the quantifier-free facts that its citations give."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.language import FALSE, implies
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import BINDERS, build, free, fresh, substitute, unfolded
from verify.logic.statements import citation, name_of
from verify.logic.tactics import citations
from verify.logic.tactics.citations import pieces
from verify.logic.tactics.matching import bears_on, is_opaque, is_quantified, matches, terms_of
from verify.logic.tactics.routine import elementary_facts
from verify.logic.tactics.transcript import Fact, Transcript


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
    goal: Proposition = FALSE

    def record(self, theorem: Sequent) -> Sequent:
        self.shown |= citations.with_conjuncts(theorem)
        return theorem


class Context:
    """The blocks around a line. The ``log`` has the provers, and the theorems of lemmas."""

    def __init__(self, names: dict[str, Any], log: Transcript) -> None:
        self.frames, self.log = [Frame(names)], log
        self.hypotheses: list[Fact] = []
        self.known: list[Any] = []
        self.frames[0].record(rules.conjoin([]))
        self._constant_conditions: dict[Proposition, Sequent | None] = {}

    @property
    def names(self) -> Mapping[str, Any]:
        return ChainMap(*(frame.names for frame in reversed(self.frames)))

    @contextmanager
    def frame(self) -> Iterator[Frame]:
        self.frames.append(Frame())
        try:
            yield self.frames[-1]
        finally:
            self.frames.pop()

    def shown(self, formula: Proposition) -> Sequent | None:
        return next((s.shown[formula] for s in self.frames if formula in s.shown), None)

    def know(self, cites: Iterable[Any]) -> None:
        """Let every later line of this block use these, wherever they speak of its terms."""
        for cite in cites:
            self.known.append(cite)
            for theorem in self.theorems(cite, by_name=False):
                self.frames[-1].standing += pieces(theorem, self._granted)
        conditions = self._constant_conditions.items()
        self._constant_conditions = {x: theorem for x, theorem in conditions if theorem}

    def fix(self, x: Node, goal: Node) -> Any:
        """The variable for this block, primed if something in force speaks of it."""
        fixed = [value for frame in self.frames for value in frame.names.values()]
        fixed += [x.formula for x in self._supposed()]
        taken = free(goal).union(*(free(v) for v in fixed if isinstance(v, Node)))
        self.frames[-1].names[name_of(x)] = new = fresh(x, taken)
        return new

    def suppose(self, condition: Proposition) -> None:
        self.frames[-1].supposed.append(self.frames[-1].record(rules.assume(condition)))

    def _supposed(self) -> list[Fact]:
        return [Fact.of(x) for frame in self.frames for x in frame.supposed]

    def open(
        self, goal: Proposition, opaque: bool = False
    ) -> tuple[Proposition, Callable[[Sequent], Sequent]]:
        """Fix the goal's variables and suppose its conditions, in the current frame.

        Gives what is left to show, and the way from a theorem of that to one of the goal. If the
        goal is an ``opaque`` name, that is looked into as well.
        """
        if goal.op == "forall":
            x = self.fix(goal.args[0], goal)
            rest, close = self.open(substitute(goal.args[1], {goal.args[0]: x}), opaque)
            return rest, lambda theorem: rules.generalise(close(theorem), goal, x)
        if goal.op == "implies":
            self.suppose(goal.args[0])
            rest, close = self.open(goal.args[1], opaque)
            return rest, lambda theorem: rules.discharge(close(theorem), goal.args[0])
        if (opaque and is_opaque(goal)) or (goal.op == "defined" and is_quantified(goal)):
            rest, close = self.open(unfolded(goal))
            return rest, lambda theorem: rules.restate(close(theorem), goal)
        return goal, lambda theorem: theorem

    def closed(self, goal: Proposition) -> Proposition:
        """The goal under what the blocks around it fix and suppose."""
        for frame in reversed(self.frames[1:]):
            goal = implies(*(x.formula for x in frame.supposed), goal)
            for x in reversed(frame.names.values()):
                goal = build("forall", x, goal) if getattr(x, "op", "") == "symbol" else goal
        return goal

    def facts(
        self,
        cites: Sequence[Any],
        goal: Proposition,
        others: Sequence[Sequent] | None = None,
        *,
        namesakes: bool = True,
    ) -> list[Sequent]:
        """Each citation at the values given, or else at its variables' namesakes or matches.

        Given the ``others`` that the line has, a variable takes both its namesake and its matches.
        """
        found: dict[Proposition, Sequent] = {}
        present = terms_around(goal, others or ())
        names, whole = self.names if namesakes else {}, list[Sequent]()
        for cite in cites:
            values = citation(cite).values

            def pick(general: Node, values: Mapping[str, Any] = values) -> Iterable[Any]:
                x = general.args[0]
                name = name_of(x).rstrip("′")
                if name in values:
                    return citations.listed(values[name])
                if citations.takes(x, names.get(name)):
                    return [names[name], *(() if others is None else matches(general, present))]
                return matches(general, present)

            for theorem in self.theorems(cite):
                found |= {x.formula: x for x in pieces(theorem, self._granted, pick)}
                whole += [theorem] * (not values and is_quantified(theorem.formula))
        # A "for all" that is a condition of one fact may be the whole of another.
        if any(x.op == "forall" for x in terms_of([goal, *found])):
            found |= {x.formula: x for theorem in whole for x in pieces(theorem, self._granted)}
        return list(found.values())

    def theorems(self, cite: Any, *, by_name: bool = True) -> Iterable[Sequent]:
        """What a citation says, with its free variables given values or else quantified."""
        cite = citation(cite)
        if isinstance(cite.source, Fact):
            if not cite.source.theorem or cite.clause is not None:
                raise InputError("a block is cited only after its end, and a line has no clauses")
            citations.require_names(cite, cite.source.formula, {})
            return [cite.source.theorem]
        return citations.instances(cite, *self.log.theorem_of(cite.source), self.names, by_name)

    def _granted(self, condition: Proposition) -> Sequent | None:
        """A condition that was shown, or one on a model's constants that standing facts give."""
        if (known := self.shown(condition)) or free(condition) or is_quantified(condition):
            return known
        if any(x.op in BINDERS or len(x.args) > 1 for x in terms_of([condition]) if x.op != "**"):
            return None
        if condition not in self._constant_conditions:
            self._constant_conditions[condition] = None
            self._constant_conditions[condition] = self._attempt(condition, [], frames=1)
        return self._constant_conditions[condition]

    def _attempt(
        self, goal: Proposition, facts: list[Sequent], frames: int | None = None
    ) -> Sequent | None:
        """The goal, if z3 has it from these facts and the standing ones of the first ``frames``."""
        found = self.log.settle(goal, self._with_standing(goal, facts, frames))
        return found if isinstance(found, Sequent) else None

    def _with_standing(
        self, goal: Proposition, facts: Sequence[Sequent], frames: int | None = None
    ) -> list[Sequent]:
        standing = [*elementary_facts(), *(x for s in self.frames[:frames] for x in s.standing)]
        return [*facts, *self._bearing(standing, terms_around(goal, facts))]

    def _bearing(self, standing: Sequence[Sequent], present: dict[Node, None]) -> list[Sequent]:
        """The standing facts about these terms, and then those about the conditions of those."""
        found: dict[Proposition, Sequent] = {}
        for _ in range(2):
            found |= {
                piece.formula: piece
                for theorem in standing
                if is_quantified(theorem.formula)
                for piece in self._instances(theorem, present)
                if bears_on(piece.formula, present)
            }
            before, present = present, present | terms_of(found)
            if len(before) == len(present):
                break
        plain = (x for x in standing if not is_quantified(x.formula))
        return [*found.values(), *(x for x in plain if bears_on(x.formula, present))]

    def _instances(self, theorem: Sequent, present: dict[Node, None]) -> Iterator[Sequent]:
        """The pieces at the matches of each variable, with no effort spent on conditions."""
        return pieces(theorem, self.shown, lambda general: matches(general, present))


def terms_around(goal: Proposition, facts: Iterable[Sequent]) -> dict[Node, None]:
    return terms_of([goal, *(x.formula for x in facts)])
