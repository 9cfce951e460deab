"""What is in force at a line of a proof, and the quantifier-free facts that its citations give."""

from __future__ import annotations

import functools
import itertools
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Node, Proposition, Relation
from verify.logic.kernel import rules
from verify.logic.kernel.language import all_of, as_definition, implies
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import (
    BINDERS,
    Family,
    build,
    free,
    fresh,
    parts,
    remembered,
    substitute,
    unfolded,
)
from verify.logic.statements import Citation, Statement, name_of
from verify.logic.structures import with_parts
from verify.logic.tactics.calculus import elementary_facts, for_all_values
from verify.logic.tactics.facts import Fact, Frame
from verify.logic.tactics.failures import Stuck
from verify.logic.tactics.laws import laws_of
from verify.logic.tactics.matching import (
    bears_on,
    conditions_of,
    consequence,
    fits,
    generalised,
    has_opaque,
    is_quantified,
    matches,
    shares_a_term,
    terms_of,
)
from verify.logic.tactics.meanings import (
    at_peaks,
    by_entries,
    from_entries,
    is_opaque,
    is_vector_equation,
)
from verify.logic.tactics.routine import routine_facts
from verify.logic.tactics.sums import normal_forms
from verify.logic.tactics.transcript import Transcript

Pick = Callable[[Node], Iterable[Any]]
"""Gives the values at which to take a "for all"."""


_RECENT, _RELATED = 3, 12
"""How many earlier lines a line is tried with: at first the latest, then those about its terms."""


class Context:
    """The blocks around a line. The ``log`` has the provers, and the theorems of lemmas."""

    def __init__(self, names: dict[str, Any], log: Transcript) -> None:
        self.frames, self.log = [Frame(names)], log
        self.hypotheses: list[Fact] = []
        self.known: list[Any] = []
        self._meeting = False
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
                self.frames[-1].standing += self._pieces(theorem, None)
        conditions = self._constant_conditions.items()
        self._constant_conditions = {x: theorem for x, theorem in conditions if theorem}

    def unused(self, x: Node, goal: Node) -> Any:
        """The variable, or a primed one if something in force speaks of it."""
        fixed = [value for frame in self.frames for value in frame.names.values()]
        fixed += [x.formula for frame in self.frames for x in frame.supposed]
        return fresh(x, free(goal).union(*(free(v) for v in fixed if isinstance(v, Node))))

    def open(
        self, goal: Proposition, opaque: bool = False
    ) -> tuple[Proposition, Callable[[Sequent], Sequent]]:
        """Fix the goal's variables and suppose its conditions, in the current frame.

        Gives what is left to show, and the way from a theorem of that to one of the goal. If the
        goal is an ``opaque`` name, that is looked into as well.
        """
        frame = self.frames[-1]
        if goal.op == "forall":
            x = frame.names[name_of(goal.args[0])] = self.unused(goal.args[0], goal)
            rest, close = self.open(substitute(goal.args[1], {goal.args[0]: x}), opaque)
            return rest, lambda theorem: rules.generalise(close(theorem), goal, x)
        if goal.op == "implies":
            frame.supposed.append(frame.record(rules.assume(goal.args[0])))
            rest, close = self.open(goal.args[1], opaque)
            return rest, lambda theorem: rules.discharge(close(theorem), goal.args[0])
        if (opaque and is_opaque(goal)) or (goal.op == "defined" and is_quantified(goal)):
            rest, close = self.open(unfolded(goal))
            return rest, lambda theorem: rules.restate(close(theorem), goal)
        return goal, lambda theorem: theorem

    def derive(self, goal: Proposition, by: Sequence[Any], witness: Any = None) -> Sequent:
        """The goal, from the citations, from what is supposed, and from standing facts.

        Failing that it is tried with earlier lines and routine facts, and then ``Stuck`` is raised.
        """
        if known := self.shown(goal):
            return known
        compound = is_quantified(goal) or has_opaque(goal)
        if goal.op == "and" and (compound or any(map(self.shown, goal.args))):
            return rules.conjoin([self.derive(part, by) for part in goal.args])
        if (compound and not is_opaque(goal)) or (goal.op == "implies" and witness is not None):
            with self.frame():
                if goal.op == "defined":
                    return rules.restate(self.derive(unfolded(goal), by, witness), goal)
                rest, close = self.open(goal)
                return close(self.derive(rest, by, witness))
        if witness is not None:
            rule = rules.exhibit(goal, witness)
            return rules.modus_ponens(rule, self.derive(rule.formula.args[0], by))
        if is_opaque(goal):  # what it stands for is likelier to follow than it is from more facts
            with suppress(Stuck):
                return self._settled(goal, by, tries=1)
            with suppress(Stuck):
                return rules.restate(self.derive(unfolded(goal), by), goal)
        try:
            return self._settled(goal, by)
        except Stuck as stuck:
            with suppress(Stuck):
                if is_vector_equation(goal):
                    rule = from_entries(goal)
                    return rules.modus_ponens(rule, self.derive(rule.formula.args[0], by))
            raise stuck

    def follows(self, goal: Proposition, facts: Sequence[Sequent]) -> Sequent:
        """The goal, from just these facts."""
        if isinstance(found := self.log.settle(goal, facts), Sequent):
            return found
        raise Stuck(goal, [x.formula for x in facts], found.evidence, line=self.closed(goal))

    def closers(self, goal: Proposition, by: Sequence[Any]) -> Iterator[str]:
        """The lemmas of the library, with any one of which z3 would settle the goal."""
        with self.frame():
            goal = self.open(goal)[0]
            facts = self.facts([*by, *self._supposed()], goal)
            present = terms_of([goal, *(x.formula for x in facts)])
            for lemma, theorem in self.log.library():
                for general in generalised(lemma.statement, theorem, present):
                    gave = self.facts([Fact.of(general)], goal, namesakes=False)
                    if gave and self._with_standing(goal, [*facts, *gave]):
                        yield f"{lemma.name}, from {lemma.write.__module__}"
                        break

    def _supposed(self) -> list[Fact]:
        return [Fact.of(x) for frame in self.frames for x in frame.supposed]

    def _settled(self, goal: Proposition, by: Sequence[Any], tries: int | None = None) -> Sequent:
        facts = self.facts([*by, *self._supposed()], goal)
        tried: list[tuple[list[Proposition], Any]] = []
        for wider in itertools.islice(self._widenings(goal, facts, by), tries):
            given = [*wider, *self._standing(goal, wider, self.frames)]
            if (formulas := [x.formula for x in given]) and {*formulas} in [{*x} for x, _ in tried]:
                continue
            if isinstance(found := self.log.settle(goal, given), Sequent):
                return found
            tried.append((formulas, found.evidence))
        evidence = next((x for _, x in reversed(tried) if x.model is not None), tried[0][1])
        gave = {self._name(x): [y.formula for y in self.facts([x], goal)] for x in by}
        wanting = {self._name(x): self._unvalued(x) for x in by if not gave[self._name(x)]}
        raise Stuck(goal, tried[0][0], evidence, gave, self.closed(goal), wanting)

    def _unvalued(self, cite: Any) -> list[str]:
        """The variables of a citation that have neither a given value nor a namesake."""
        given = {*self.names, *(cite.values if isinstance(cite, Citation) else ())}
        names = (name for x in self.theorems(cite) for name in _quantified_names(x.formula))
        return [name for name in dict.fromkeys(names) if name not in given]

    def _name(self, cite: Any) -> str:
        source = cite.source if isinstance(cite, Citation) else cite
        if isinstance(source, Fact):
            return f"line {source.name}" if self.log.is_line(source) else source.name
        return self.log.name_of(source)

    def closed(self, goal: Proposition) -> Proposition:
        """The goal under what the blocks around it fix and suppose."""
        for frame in reversed(self.frames[1:]):
            goal = implies(*(x.formula for x in frame.supposed), goal)
            for x in reversed(
                [x for x in frame.names.values() if getattr(x, "op", "") == "symbol"]
            ):
                goal = build("forall", x, goal)
        return goal

    def _widenings(
        self, goal: Proposition, facts: list[Sequent], by: Sequence[Any]
    ) -> Iterator[list[Sequent]]:
        """Ever more facts to try."""

        def with_lines(lines: Sequence[Fact]) -> list[Sequent]:
            return [*facts, *(x for line in lines for x in self.facts([line], goal, facts))]

        yield facts
        if peaks := [*at_peaks([x for x in terms_of([goal]) if x.op == "greatest"])]:
            for _ in range(2):  # one fact at the peak may bring the terms of another
                peaks += self.facts([*by, *self._supposed()], goal, peaks)
            yield (facts := [*{x.formula: x for x in (*facts, *peaks)}.values()])
        earlier = [x for frame in self.frames for x in frame.lines if x not in by]
        yield with_lines(earlier[-_RECENT:])
        yield self._routine(goal, facts)
        yield (facts := [*facts, *self._conditions_met(facts, by)])
        yield self._normalised(goal, facts)
        yield self._normalised(goal, recent := with_lines(earlier[-_RECENT:]))
        present = terms_of([goal, *(x.formula for x in recent)])
        related = [x for x in (*self.hypotheses, *earlier) if shares_a_term(x.formula, present)]
        yield (many := with_lines([*dict.fromkeys([*related, *earlier[-_RECENT:]])][-_RELATED:]))
        yield self._routine(goal, self._normalised(goal, many))

    def ambient(self, goal: Proposition) -> list[Proposition]:
        """The comparisons that need no citing here, and speak only of the goal's terms."""
        supposed = [y for s in self.frames for x in s.supposed for y in self._pieces(x, None)]
        own = [x for frame in self.frames for x in frame.standing]
        present, found = terms_of([goal]), [*supposed, *self._bearing(own, terms_of([goal]))]
        return [
            x
            for x in dict.fromkeys(consequence(each.formula) for each in found)
            if isinstance(x, Relation) and free(x) and free(x) <= free(goal)
            if bears_on(x, present) and self._with_standing(x, supposed)
        ]

    def _with_standing(self, goal: Proposition, facts: list[Sequent]) -> Sequent | None:
        return self._attempt(goal, [*facts, *self._standing(goal, facts, self.frames)])

    def _attempt(self, goal: Proposition, facts: Sequence[Sequent]) -> Sequent | None:
        return found if isinstance(found := self.log.settle(goal, facts), Sequent) else None

    def _routine(self, goal: Proposition, facts: list[Sequent]) -> list[Sequent]:
        """The facts, with the hypotheses of the inductions around the line and routine facts."""
        for theorem in (x for frame in self.frames for x in frame.inductive):
            present = terms_of([goal, *(x.formula for x in facts)])
            facts = [*facts, *self._instances(theorem, present)]
        formulas = [goal, *(x.formula for x in facts)]
        hypotheses = [x.formula for x in self.frames[0].standing]
        return [*facts, *routine_facts(formulas, hypotheses, self._outright)]

    def _conditions_met(self, facts: list[Sequent], by: Sequence[Any]) -> list[Sequent]:
        """Those conditions of the facts that z3 cannot look into, as far as they can be shown."""
        wanted = [c for x in facts for c in conditions_of(x.formula) if is_quantified(c)]
        found: list[Sequent] = []
        for condition in () if self._meeting else dict.fromkeys(wanted):
            self._meeting = True
            with suppress(Stuck):
                found.append(self.derive(condition, by))
            self._meeting = False
        return found

    def _normalised(self, goal: Proposition, facts: list[Sequent]) -> list[Sequent]:
        """The facts, with the normal forms and signs of their sums, and the laws of exp and log."""
        present = terms_of([goal, *(x.formula for x in facts)])
        sums = normal_forms([x for x in present if x.op == "sum"], self._plainly)
        return [*facts, *sums, *laws_of(present)]

    def _outright(self, goal: Proposition) -> Sequent | None:
        """The goal, if z3 shows it from nothing."""
        with self.frame():
            rest, close = self.open(goal)
            found = self._attempt(rest, [])
            return found and close(found)

    def _plainly(self, goal: Proposition) -> Sequent | None:
        """The goal, if z3 shows it from what needs no citing."""
        with self.frame():
            rest, close = self.open(goal)
            found = self._with_standing(rest, self.facts(self._supposed(), rest))
            return found and close(found)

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
        present = terms_of([goal, *(x.formula for x in others or ())])
        names, whole = self.names if namesakes else {}, list[Sequent]()
        for cite in cites:
            values = cite.values if isinstance(cite, Citation) else {}

            def pick(general: Node, values: Mapping[str, Any] = values) -> Iterable[Any]:
                x = general.args[0]
                name = name_of(x).rstrip("′")
                if name in values:
                    return _listed(values[name])
                if _takes(x, names.get(name)):
                    return [names[name], *(() if others is None else matches(general, present))]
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
        statement, theorem = self.log.theorem_of(cite.source)
        _require_names(cite, statement.formula, statement.variables)
        if cite.clause is not None:
            theorem = _clause(statement, theorem, cite.clause)
        options, left, values = {}, [], with_parts(cite.values, statement.variables)
        for name, x in statement.variables.items():
            namesake = self.names.get(name)
            if name in values:
                given = _listed(values[name])
                options[x] = [as_definition(x, v) if isinstance(x, Family) else v for v in given]
            elif isinstance(x, Family):
                same = isinstance(namesake, Family) and namesake is not x
                options |= {x: [as_definition(x, namesake)]} if same else {}  # type: ignore[arg-type]
            elif by_name and _takes(x, namesake):
                options[x] = [namesake]
            elif x in free(theorem.formula):
                left.append(x)
        for chosen in itertools.product(*options.values()):
            yield rules.instantiate(for_all_values(theorem, left), dict(zip(options, chosen)))

    def _pieces(self, theorem: Sequent, pick: Pick | None) -> Iterator[Sequent]:
        """Split a theorem, less its known conditions. With no ``pick``, a "for all" stays."""
        x = theorem.formula
        if x.op == "and":
            for k in range(len(x.args)):
                yield from self._pieces(_conjunct(theorem, k), pick)
        elif is_vector_equation(x):
            yield theorem
            yield from self._pieces(_by_entries(theorem), pick)
        elif x.op == "defined" and not is_opaque(x):
            yield from self._pieces(_restate(theorem, unfolded(x)), pick)
        elif x.op == "implies":
            yield from _consequences(theorem, self._granted, lambda y: self._pieces(y, pick))
        elif x.op == "forall" and pick:
            for value in pick(x):
                yield from self._pieces(_specialise(theorem, value), pick)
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
            facts = self._standing(condition, [], self.frames[:1])
            self._constant_conditions[condition] = self._attempt(condition, facts)
        return self._constant_conditions[condition]

    def _standing(
        self, goal: Proposition, facts: Sequence[Sequent], frames: Sequence[Frame]
    ) -> list[Sequent]:
        present = terms_of([goal, *(fact.formula for fact in facts)])
        standing = [*elementary_facts(), *(x for frame in frames for x in frame.standing)]
        return self._bearing(standing, present)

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
        """Like ``_pieces`` at the matches of each variable, with no effort spent on conditions."""
        x = theorem.formula
        if x.op == "forall":
            for value in matches(x, present):
                yield from self._instances(_specialise(theorem, value), present)
        elif x.op == "implies":
            yield from _consequences(theorem, self.shown, lambda y: self._instances(y, present))
        else:
            for piece in self._pieces(theorem, None):
                general = piece is not theorem and is_quantified(piece.formula)
                yield from self._instances(piece, present) if general else [piece]


def _consequences(
    rule: Sequent,
    known: Callable[[Proposition], Sequent | None],
    split: Callable[[Sequent], Iterable[Sequent]],
) -> Iterator[Sequent]:
    """The parts of an implication's consequence, each under those conditions that are not known."""
    whole = rule.formula.args[0]
    conditions = whole.args if whole.op == "and" else [whole]
    consequence, left = _supposing(rule, *map(known, conditions))
    for piece in split(consequence):
        yield piece if left is None else _discharge(piece, left)


# Line after line takes the same facts apart in the same way.
_reused = functools.lru_cache(20_000, typed=True)
_specialise, _conjunct = _reused(rules.specialise), _reused(rules.conjunct)
_restate, _discharge = _reused(rules.restate), _reused(rules.discharge)
_by_entries = _reused(by_entries)


@_reused
def _supposing(rule: Sequent, *granted: Sequent | None) -> tuple[Sequent, Proposition | None]:
    """The consequence of an implication, and those of its conditions that had to be assumed."""
    whole = rule.formula.args[0]
    conditions = whole.args if whole.op == "and" else [whole]
    left = [c for c, theorem in zip(conditions, granted) if not theorem]
    rest = Frame()
    rest.record(rules.assume(all_of(*left)))
    met = [theorem or rest.shown[c] for c, theorem in zip(conditions, granted)]
    case = rules.conjoin(met) if whole.op == "and" else met[0]
    return rules.modus_ponens(rule, case), all_of(*left) if left else None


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


@remembered
def _quantified_names(x: Any) -> dict[str, None]:
    own = [name_of(x.args[0]).rstrip("′")] if getattr(x, "op", "") == "forall" else []
    body = [unfolded(x)] if isinstance(x, Proposition) and x.op == "defined" else []
    return dict.fromkeys(itertools.chain(own, *map(_quantified_names, [*body, *parts(x)])))
