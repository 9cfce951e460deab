"""The ways to close a line: by z3 with ever more facts, term by term, and by the scalar prover."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Node, Proposition, Relation
from verify.logic import bounds
from verify.logic.kernel import rules
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import Definition, Family, free, opened, unfolded
from verify.logic.statements import citation
from verify.logic.tactics import citations, schemas
from verify.logic.tactics.calculus import as_scalar
from verify.logic.tactics.context import Context, terms_around
from verify.logic.tactics.failures import Stuck
from verify.logic.tactics.matching import (
    bears_on,
    conditions_of,
    consequence,
    has_opaque,
    is_opaque,
    is_quantified,
    shares_a_term,
    terms,
)
from verify.logic.tactics.routine import laws_of, routine_facts
from verify.logic.tactics.sums import normal_forms
from verify.logic.tactics.transcript import Fact

_TRANSCENDENTAL = ("exp", "log", "**", "expm1", "log1p")
_RECENT, _RELATED = 3, 12
"""How many earlier lines a line is tried with: at first the latest, then those about its terms."""


class Prover(Context):
    """Each method gives a theorem of its goal, or else raises ``Stuck``."""

    _meeting = False

    def by_any(self, goal: Proposition, by: Sequence[Any], witness: Any = None) -> Sequent:
        """The first way that works. If none does, the author hears what z3 said."""
        try:
            return self.derive(goal, by, witness)
        except Stuck as stuck:
            with suppress(Stuck, InputError), self.frame():
                inner, close = self.open(goal)
                if inner.op == "and":
                    return close(rules.conjoin([self.by_any(part, by) for part in inner.args]))
                for option in inner.args if inner.op == "or" else ():
                    with suppress(Stuck):
                        return close(self.follows(inner, [self.by_any(option, by)]))
                with suppress(Stuck, InputError):
                    rule, shares = schemas.termwise(inner)
                    each = rules.modus_ponens(rule, self.by_any(rule.formula.args[0], by))
                    return close(self.derive(inner, [*map(Fact.of, [each, *shares])]))
                blind = any(x.op in _TRANSCENDENTAL for x in terms(inner))
                if isinstance(inner, Relation) and (blind or stuck.evidence.model is None):
                    return close(self._by_any_calculus(inner, by))
            raise stuck

    def derive(self, goal: Proposition, by: Sequence[Any], witness: Any = None) -> Sequent:
        """By z3: from the citations and what is in force, and then with other facts as well."""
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
            return self._by_rule(rules.exhibit(goal, witness), by)
        if is_opaque(goal):  # what it stands for is likelier to follow than it is from more facts
            with suppress(Stuck):
                return self._settled(goal, by, tries=1)
            with suppress(Stuck):
                return rules.restate(self.derive(unfolded(goal), by), goal)
        try:
            return self._settled(goal, by)
        except Stuck as stuck:
            with suppress(Stuck):
                if citations.is_vector_equation(goal):
                    return self._by_rule(citations.from_entries(goal), by)
            raise stuck

    def follows(self, goal: Proposition, facts: Sequence[Sequent]) -> Sequent:
        """The goal, from just these facts."""
        if isinstance(found := self.log.settle(goal, facts), Sequent):
            return found
        raise Stuck(goal, [x.formula for x in facts], found.evidence, line=self.closed(goal))

    def _by_rule(self, rule: Sequent, by: Sequence[Any]) -> Sequent:
        return rules.modus_ponens(rule, self.derive(rule.formula.args[0], by))

    def _settled(self, goal: Proposition, by: Sequence[Any], tries: int | None = None) -> Sequent:
        tried: dict[frozenset[Proposition], Stuck] = {}
        for wider in islice(self._widenings(goal, by), tries):
            given = self._with_standing(goal, wider)
            if (formulas := frozenset(x.formula for x in given)) not in tried:
                try:
                    return self.follows(goal, given)
                except Stuck as stuck:
                    tried[formulas] = stuck
        first, *later = tried.values()
        first.evidence = next((x for x in reversed(later) if x.evidence.model), first).evidence
        first.cited = [self._account(x, goal) for x in by]
        raise first

    def _account(self, cite: Any, goal: Proposition) -> tuple[str, list[Proposition], list[str]]:
        source, given = citation(cite).source, {*self.names, *citation(cite).values}
        name = self.log.name_of(source) if not isinstance(source, Fact) else source.name
        gave = [x.formula for x in self.facts([cite], goal)]
        variables = (x for y in self.theorems(cite) for x in citations.quantified_names(y.formula))
        unvalued = [] if gave else [x for x in dict.fromkeys(variables) if x not in given]
        return f"line {name}" if isinstance(source, Fact) and source.place else name, gave, unvalued

    def _widenings(self, goal: Proposition, by: Sequence[Any]) -> Iterator[list[Sequent]]:
        """Ever more facts to try."""

        def with_lines(lines: Sequence[Fact]) -> list[Sequent]:
            return [*facts, *(x for line in lines for x in self.facts([line], goal, facts))]

        yield (facts := self.facts([*by, *self._supposed()], goal))
        if peaks := [*citations.at_peaks([x for x in terms(goal) if x.op == "greatest"])]:
            for _ in range(2):  # one fact at the peak may bring the terms of another
                peaks += self.facts([*by, *self._supposed()], goal, peaks)
            yield (facts := [*{x.formula: x for x in (*facts, *peaks)}.values()])
        earlier = [x for frame in self.frames for x in frame.lines if x not in by]
        yield with_lines(earlier[-_RECENT:])
        yield self._routine(goal, facts)
        yield (facts := [*facts, *self._conditions_met(facts, by)])
        yield self._normalised(goal, facts)
        yield self._normalised(goal, recent := with_lines(earlier[-_RECENT:]))
        present = terms_around(goal, recent)
        related = [x for x in (*self.hypotheses, *earlier) if shares_a_term(x.formula, present)]
        yield (many := with_lines([*dict.fromkeys([*related, *earlier[-_RECENT:]])][-_RELATED:]))
        yield self._routine(goal, self._normalised(goal, many))

    def _routine(self, goal: Proposition, facts: list[Sequent]) -> list[Sequent]:
        """The facts, with the hypotheses of the inductions around the line and routine facts."""
        for theorem in (x for frame in self.frames for x in frame.inductive):
            facts = [*facts, *self._instances(theorem, terms_around(goal, facts))]
        formulas = [goal, *(x.formula for x in facts)]
        hypotheses = [x.formula for x in self.frames[0].standing]
        return [*facts, *routine_facts(formulas, hypotheses, self._plainly)]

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
        present = terms_around(goal, facts)
        sums = normal_forms([x for x in present if x.op == "sum"], self._plainly)
        return [*facts, *sums, *laws_of(present)]

    def _plainly(self, goal: Proposition) -> Sequent | None:
        """The goal, if z3 shows it from what needs no citing."""
        with self.frame():
            rest, close = self.open(goal)
            found = self._attempt(rest, self.facts(self._supposed(), rest))
            return found and close(found)

    def _by_any_calculus(self, goal: Proposition, by: Sequence[Any]) -> Sequent:
        cited = _comparisons(self.facts(by, goal))
        near = [x for x in self.hypotheses if shares_a_term(x.formula, terms(goal))]
        if more := _comparisons(near):
            with suppress(Stuck):
                return self.by_calculus(goal, by, cited, brief=True)
            by = [*by, *near]
        return self.by_calculus(goal, by, [*cited, *more], brief=True)

    def by_calculus(
        self, goal: Proposition, by: Sequence[Any], given: list[Proposition], brief: bool = False
    ) -> Sequent:
        """The goal from comparisons that follow from ``by``; or else from those in force too."""
        with self.frame():
            inner, close = self.open(goal)
            scalar, values = as_scalar(given, inner)
            rule = self.log.analysis(scalar, brief) if given else None
            if not isinstance(rule, Sequent):
                given = list(dict.fromkeys([*given, *self._ambient(inner)]))
                scalar, values = as_scalar(given, inner)
                rule = self.log.analysis(scalar, brief)
            if not isinstance(rule, Sequent):
                raise Stuck(inner, given, rule.evidence, line=self.closed(inner))
            return close(self.follows(inner, [self._by_rule(rules.instantiate(rule, values), by)]))

    def _ambient(self, goal: Proposition) -> list[Proposition]:
        """The comparisons that need no citing here, and speak only of the goal's terms."""
        supposed = [
            y for s in self.frames for x in s.supposed for y in citations.pieces(x, self._granted)
        ]
        own = [x for frame in self.frames for x in frame.standing]
        present, found = terms(goal), [*supposed, *self._bearing(own, terms(goal))]
        return [
            x
            for x in dict.fromkeys(consequence(each.formula) for each in found)
            if isinstance(x, Relation) and free(x) and free(x) <= free(goal)
            if bears_on(x, present) and self._attempt(x, supposed)
        ]

    def closers(self, goal: Proposition, by: Sequence[Any]) -> Iterator[str]:
        """The lemmas of the library, with any one of which z3 would settle the goal."""
        with self.frame():
            goal = self.open(goal)[0]
            facts = self.facts([*by, *self._supposed()], goal)
            present = terms_around(goal, facts)
            for lemma, theorem in self.log.library():
                for general in _generalised(lemma.statement.variables, theorem, present):
                    gave = self.facts([Fact.of(general)], goal, namesakes=False)
                    if gave and self._attempt(goal, [*facts, *gave]):
                        yield f"{lemma.name}, from {lemma.write.__module__}"
                        break


def _comparisons(facts: Sequence[Fact | Sequent]) -> list[Proposition]:
    found = (x for fact in facts for x in bounds.conditions(fact.formula, opened))
    return [x for x in found if isinstance(x, Relation)]


def _generalised(
    variables: dict[str, Any], theorem: Sequent, present: dict[Node, None]
) -> Iterator[Sequent]:
    """A lemma for all values of its variables. Its one sequence, if any, is a present summand."""
    families = [x for x in variables.values() if isinstance(x, Family)]
    numbers = [x for x in variables.values() if isinstance(x, Node)]
    general = citations.for_all_values(theorem, numbers)
    if not families:
        yield general
    elif [(x.takes, x.gives) for x in families] == [(("integer",), "real")]:
        for i, body, *_ in (x.args for x in present if x.op in ("sum", "greatest")):
            yield rules.instantiate(general, {families[0]: Definition("", "", (i,), body)})
