"""What is in force at a line of a proof, and the quantifier-free facts that its citations give."""

from __future__ import annotations

import itertools
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Node, Proposition, Relation
from verify.logic.kernel import rules
from verify.logic.kernel.language import TRUE, all_of, as_definition
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import BINDERS, Family, free, fresh, substitute, unfolded, walk
from verify.logic.statements import Citable, Citation, Statement, name_of
from verify.logic.tactics.calculus import elementary_facts, for_all_values
from verify.logic.tactics.matching import (
    bears_on,
    consequence,
    fits,
    is_quantified,
    matches,
    terms_of,
)
from verify.logic.tactics.routine import routine_facts

Pick = Callable[[Node], Iterable[Any]]
"""Gives the values at which to take a "for all"."""


@dataclass(eq=False)
class Fact(Citable):
    """A line of a proof, a hypothesis, or a definition. Later lines cite it."""

    name: str
    formula: Proposition
    theorem: Sequent | None = None


@dataclass
class Scope:
    """The variables that a block fixes, what it supposes, and what it has come to know."""

    names: dict[str, Any] = field(default_factory=dict)
    supposed: list[Sequent] = field(default_factory=list)
    standing: list[Sequent] = field(default_factory=list)
    shown: dict[Proposition, Sequent] = field(default_factory=dict)
    inductive: list[Sequent] = field(default_factory=list)
    """The hypothesis of the induction that this block is, if it is one."""

    def record(self, theorem: Sequent) -> Sequent:
        self.shown[theorem.formula] = theorem
        for k in range(len(theorem.formula.args)) if theorem.formula.op == "and" else ():
            self.record(rules.conjunct(theorem, k))
        return theorem


class Context:
    """``source`` gives the statement and the theorem of a lemma. ``settle`` is the solver."""

    def __init__(
        self,
        names: dict[str, Any],
        source: Callable[[Any], tuple[Statement, Sequent]],
        settle: Callable[[Proposition, Sequence[Sequent], bool], Sequent | None],
    ) -> None:
        self.scopes = [Scope(names)]
        self._source, self._settle = source, settle
        self._constant_conditions: dict[Proposition, Sequent | None] = {}
        self._specialised: dict[tuple[Sequent, int], tuple[Sequent, Any]] = {}

    @property
    def names(self) -> Mapping[str, Any]:
        return ChainMap(*(scope.names for scope in reversed(self.scopes)))

    @contextmanager
    def scope(self) -> Iterator[Scope]:
        self.scopes.append(Scope())
        try:
            yield self.scopes[-1]
        finally:
            self.scopes.pop()

    def shown(self, formula: Proposition) -> Sequent | None:
        return next((s.shown[formula] for s in self.scopes if formula in s.shown), None)

    def know(self, cites: Iterable[Any]) -> None:
        """Let every later line of this block use these, wherever they speak of its terms."""
        for cite in cites:
            for theorem in self.theorems(cite, by_name=False):
                self.scopes[-1].standing += self._pieces(theorem, None)
        conditions = self._constant_conditions.items()
        self._constant_conditions = {x: theorem for x, theorem in conditions if theorem}

    def unused(self, x: Node, goal: Node) -> Any:
        """The variable, or a primed one if something in force speaks of it."""
        fixed = [value for scope in self.scopes for value in scope.names.values()]
        return fresh(x, free(goal).union(*(free(v) for v in fixed if isinstance(v, Node))))

    def open(self, goal: Proposition) -> tuple[Proposition, Callable[[Sequent], Sequent]]:
        """Fix the goal's variables and suppose its conditions, in the current scope.

        Gives what is left to show, and the way from a theorem of that to one of the goal.
        """
        scope = self.scopes[-1]
        if goal.op == "forall":
            x = scope.names[name_of(goal.args[0])] = self.unused(goal.args[0], goal)
            rest, close = self.open(substitute(goal.args[1], {goal.args[0]: x}))
            return rest, lambda theorem: rules.generalise(close(theorem), goal, x)
        if goal.op == "implies":
            scope.supposed.append(scope.record(rules.assume(goal.args[0])))
            rest, close = self.open(goal.args[1])
            return rest, lambda theorem: rules.discharge(close(theorem), goal.args[0])
        if goal.op == "defined" and is_quantified(goal):
            rest, close = self.open(unfolded(goal))
            return rest, lambda theorem: rules.restate(close(theorem), goal)
        return goal, lambda theorem: theorem

    def derive(self, goal: Proposition, by: Sequence[Any], witness: Any = None) -> Sequent:
        """The goal, from the citations, from what is supposed, and from standing facts."""
        if known := self.shown(goal):
            return known
        if goal.op == "and" and (is_quantified(goal) or any(map(self.shown, goal.args))):
            return rules.conjoin([self.derive(part, by) for part in goal.args])
        if goal is TRUE:
            return rules.conjoin([])
        if is_quantified(goal) or (goal.op == "implies" and witness is not None):
            with self.scope():
                rest, close = self.open(goal)
                return close(self.derive(rest, by, witness))
        if witness is not None:
            rule = rules.exhibit(goal, witness)
            return rules.modus_ponens(rule, self.derive(rule.formula.args[0], by))
        supposed = [Fact("", x.formula, x) for scope in self.scopes for x in scope.supposed]
        facts = self.facts([*by, *supposed], goal)
        theorem = self._with_standing(goal, facts, False) or self._with_standing(
            goal, self._widened(goal, facts), True
        )
        assert theorem
        return theorem

    def ambient(self, goal: Proposition) -> list[Proposition]:
        """The comparisons that need no citing here, and speak only of the goal's terms."""
        supposed = [y for s in self.scopes for x in s.supposed for y in self._pieces(x, None)]
        own = [x for scope in self.scopes for x in scope.standing]
        present, found = terms_of([goal]), [*supposed, *self._bearing(own, terms_of([goal]))]
        return [
            x
            for x in dict.fromkeys(consequence(each.formula) for each in found)
            if isinstance(x, Relation) and free(x) and free(x) <= free(goal)
            if bears_on(x, present) and self._with_standing(x, supposed, False)
        ]

    def _with_standing(self, goal: Proposition, facts: list[Sequent], needed: bool) -> Any:
        return self._settle(goal, [*facts, *self._standing(goal, facts, self.scopes)], needed)

    def _widened(self, goal: Proposition, facts: list[Sequent]) -> list[Sequent]:
        """The facts, with the hypotheses of the inductions around the line and routine facts."""
        for theorem in (x for scope in self.scopes for x in scope.inductive):
            present = terms_of([goal, *(x.formula for x in facts)])
            facts = [*facts, *self._instances(theorem, present)]
        formulas = [goal, *(x.formula for x in facts)]
        hypotheses = [x.formula for x in self.scopes[0].standing]
        return [*facts, *routine_facts(formulas, hypotheses, self._outright)]

    def _outright(self, goal: Proposition) -> Sequent | None:
        """The goal, if z3 shows it from nothing."""
        with self.scope():
            rest, close = self.open(goal)
            found = self._settle(rest, [], False)
            return found and close(found)

    def facts(self, cites: Sequence[Any], goal: Proposition) -> list[Sequent]:
        """Each citation at the values given, or else at its variables' namesakes or matches."""
        found: dict[Proposition, Sequent] = {}
        present, names, whole = terms_of([goal]), self.names, list[Sequent]()
        for cite in cites:
            values = cite.values if isinstance(cite, Citation) else {}

            def pick(general: Node, values: Mapping[str, Any] = values) -> Iterable[Any]:
                x = general.args[0]
                name = name_of(x).rstrip("′")
                if name in values:
                    return _listed(values[name])
                if _takes(x, names.get(name)):
                    return [names[name]]
                return matches(general, present)

            for theorem in self.theorems(cite):
                found |= {x.formula: x for x in self._pieces(theorem, pick)}
                whole += [theorem] * (not values and is_quantified(theorem.formula))
        # A "for all" that is a condition of one fact may be the whole of another.
        if any(x.op == "forall" for x in terms_of([goal, *found])):
            found |= {x.formula: x for theorem in whole for x in self._pieces(theorem, None)}
        return list(found.values())

    def theorems(self, cite: Any, *, by_name: bool = True) -> Iterator[Sequent]:
        """What a citation says, with its free variables given values or else quantified."""
        cite = cite if isinstance(cite, Citation) else Citation(cite)
        if isinstance(cite.source, Fact):
            if not cite.source.theorem or cite.clause is not None:
                raise InputError("a block is cited only after its end, and a line has no clauses")
            _require_names(cite, cite.source.formula, {})
            yield cite.source.theorem
            return
        statement, theorem = self._source(cite.source)
        _require_names(cite, statement.formula, statement.variables)
        if cite.clause is not None:
            theorem = _clause(statement, theorem, cite.clause)
        options, left = {}, []
        for name, x in statement.variables.items():
            namesake = self.names.get(name)
            if name in cite.values:
                given = _listed(cite.values[name])
                options[x] = [as_definition(x, v) if isinstance(x, Family) else v for v in given]
            elif isinstance(x, Family):
                same = isinstance(namesake, Family) and namesake is not x
                options |= {x: [as_definition(x, namesake)]} if same else {}  # type: ignore[arg-type]
            elif by_name and _takes(x, namesake):
                options[x] = [namesake]
            elif x in free(theorem.formula):
                left.append(x)
        for values in itertools.product(*options.values()):
            yield rules.instantiate(for_all_values(theorem, left), dict(zip(options, values)))

    def _pieces(self, theorem: Sequent, pick: Pick | None) -> Iterator[Sequent]:
        """Split a theorem, less its known conditions. With no ``pick``, a "for all" stays."""
        x = theorem.formula
        if x.op == "and":
            for k in range(len(x.args)):
                yield from self._pieces(rules.conjunct(theorem, k), pick)
        elif x.op == "defined":
            yield from self._pieces(rules.restate(theorem, unfolded(x)), pick)
        elif x.op == "implies":
            conditions = x.args[0].args if x.args[0].op == "and" else x.args[:1]
            granted = [self._granted(c) for c in conditions]
            left = [c for c, known in zip(conditions, granted) if not known]
            rest = Scope()
            rest.record(rules.assume(all_of(*left)))
            met = [known or rest.shown[c] for c, known in zip(conditions, granted)]
            case = rules.conjoin(met) if x.args[0].op == "and" else met[0]
            for piece in self._pieces(rules.modus_ponens(theorem, case), pick):
                yield rules.discharge(piece, all_of(*left)) if left else piece
        elif x.op == "forall" and pick:
            for value in pick(x):
                yield from self._pieces(rules.specialise(theorem, value), pick)
        else:
            yield theorem

    def _granted(self, condition: Proposition) -> Sequent | None:
        """A condition that was shown, or one on a model's constants that standing facts give."""
        if (known := self.shown(condition)) or free(condition) or is_quantified(condition):
            return known
        if any(x.op in BINDERS or len(x.args) > 1 for x in terms_of([condition]) if x.op != "**"):
            return None
        if condition not in self._constant_conditions:
            self._constant_conditions[condition] = None
            facts = self._standing(condition, [], self.scopes[:1])
            self._constant_conditions[condition] = self._settle(condition, facts, False)
        return self._constant_conditions[condition]

    def _standing(
        self, goal: Proposition, facts: Sequence[Sequent], scopes: Sequence[Scope]
    ) -> list[Sequent]:
        present = terms_of([goal, *(fact.formula for fact in facts)])
        standing = [*elementary_facts(), *(x for scope in scopes for x in scope.standing)]
        return self._bearing(standing, present)

    def _bearing(self, standing: Sequence[Sequent], present: dict[Node, None]) -> list[Sequent]:
        found = {
            piece.formula: piece
            for theorem in standing
            if is_quantified(theorem.formula)
            for piece in self._instances(theorem, present)
            if bears_on(piece.formula, present)
        }
        present = present | terms_of(found)
        plain = (x for x in standing if not is_quantified(x.formula))
        return [*found.values(), *(x for x in plain if bears_on(x.formula, present))]

    def _specialise(self, theorem: Sequent, value: Any) -> Sequent:
        """Line after line takes a standing fact at the same terms."""
        key = theorem, id(value)
        if key not in self._specialised:
            self._specialised[key] = rules.specialise(theorem, value), value
        return self._specialised[key][0]

    def _instances(self, theorem: Sequent, present: dict[Node, None]) -> Iterator[Sequent]:
        """Like ``_pieces`` at the matches of each variable, with no effort spent on conditions."""
        x = theorem.formula
        if x.op == "forall":
            for value in matches(x, present):
                yield from self._instances(self._specialise(theorem, value), present)
        elif x.op == "implies" and not self.shown(x.args[0]):
            inner = rules.modus_ponens(theorem, rules.assume(x.args[0]))
            yield from (rules.discharge(y, x.args[0]) for y in self._instances(inner, present))
        else:
            for piece in self._pieces(theorem, None):
                general = piece is not theorem and is_quantified(piece.formula)
                yield from self._instances(piece, present) if general else [piece]


def _takes(x: Node, namesake: Any) -> bool:
    return namesake is not None and not isinstance(namesake, Family) and fits(namesake, x)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range) else [value]


def _clause(statement: Statement, theorem: Sequent, label: str) -> Sequent:
    if label not in statement.conclusions:
        raise InputError(f"no conclusion is {label!r}; there are {list(statement.conclusions)}")
    hypotheses = theorem.formula.args[0]
    conclusions = rules.modus_ponens(theorem, rules.assume(hypotheses))
    chosen = rules.conjunct(conclusions, list(statement.conclusions).index(label))
    return rules.discharge(chosen, hypotheses)


def _require_names(cite: Citation, formula: Proposition, variables: Mapping[str, Any]) -> None:
    if strangers := cite.values.keys() - variables.keys():
        known = {*variables, *_quantified_names(formula)}
        if strangers - known:
            raise InputError(f"the cited fact has the variables {sorted(known)}, not {strangers}")


def _quantified_names(formula: Proposition) -> Iterator[str]:
    for x in walk(formula):
        if x.op == "forall":
            yield name_of(x.args[0]).rstrip("′")
        elif x.op == "defined" and isinstance(x, Proposition):
            yield from _quantified_names(unfolded(x))
