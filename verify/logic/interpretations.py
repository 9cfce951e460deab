"""One setting as a model of another, so that all the other's theorems hold of it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar, overload

from verify.arithmetic import InputError
from verify.arithmetic.formula import Node
from verify.logic.kernel import rules
from verify.logic.kernel.interpretation import Translation
from verify.logic.kernel.language import as_definition
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import Definition, Family
from verify.logic.statements import Citable, Citation, Lemma, Scope, Statement, citation
from verify.logic.tactics.citations import with_conjuncts

Formal = TypeVar("Formal", bound=Node | Definition)


@dataclass(frozen=True, eq=False, repr=False)
class Interpretation:
    """Call it on a term, a definition or a lemma of the ``source``, to have that in the model.

    Its ``lemma`` says that the model meets the source's standing hypotheses.
    """

    source: Scope
    translation: Translation
    lemma: Lemma

    @staticmethod
    def of(
        source: Scope,
        model: Scope,
        values: Mapping[Any, Any],
        tex: Mapping[Any, Any],
        script: Callable[[Any], None],
    ) -> Interpretation:
        def write() -> Iterator[Any]:
            stated = dict.fromkeys(item for each in source.standing for item in each.parts.items())
            yield from ((name, translation(x)) for name, x in stated)

        families = {_head(x): value for x, value in values.items()}
        given = {x: as_definition(x, _function(x, value)) for x, value in families.items()}
        translation = Translation(given, {_head(x): shown for x, shown in tex.items()})
        lemma = Lemma(script.__name__, write, setting=model, attached=script)
        return Interpretation(source, translation, lemma)

    @overload
    def __call__(self, x: Formal) -> Formal: ...
    @overload
    def __call__(self, x: Citable) -> Citation: ...
    def __call__(self, x: Any) -> Any:
        if isinstance(x, Node | Definition):
            return self.translation(x)
        return replace(citation(x), source=_carried(self, citation(x).source))

    @property
    def facts(self) -> list[Any]:
        """The source's background facts, in the model."""
        return [self(fact) for fact in self.source.inherited("facts")]

    @property
    def notation(self) -> list[Any]:
        """The source's notation, in the model."""
        return [self(name) for name in self.source.inherited("notation")]


def _head(x: Any) -> Any:
    return x.args[0] if isinstance(x, Node) and x.op in ("apply", "defined") else x


def _function(symbol: Any, value: Any) -> Callable[..., Any]:
    if not isinstance(symbol, Family):
        raise InputError("an interpretation gives values to constants and fixed families")
    return value if symbol.takes else lambda: value


@dataclass(frozen=True, eq=False)
class Carried:
    """A lemma of the source, as it reads in the model."""

    interpretation: Interpretation
    source: Any

    def stated(self, statement: Statement) -> Statement:
        """The lemma's statement, with the model's standing hypotheses for the source's."""
        read, own = self.interpretation.translation, self.interpretation.lemma.statement
        left = [
            replace(each, parts={k: read(x) for k, x in each.parts.items()})
            for each in statement.assumptions
            if not all(read(x) is own.conclusions.get(k) for k, x in each.parts.items())
        ]
        conclusions = {k: read(x) for k, x in statement.conclusions.items()}
        return Statement((*own.assumptions, *left), conclusions)

    def derived(self, new: Statement, theorem: Sequent, meets: Sequent) -> Sequent:
        """From the lemma as it was, and from the proof that the model ``meets`` the hypotheses."""
        known = with_conjuncts(rules.assume(new.formula.args[0]))
        known |= with_conjuncts(_applied(meets, known))
        found = _applied(rules.interpret(theorem, self.interpretation.translation), known)
        return rules.discharge(found, new.formula.args[0])


_carried = functools.cache(Carried)


def _applied(rule: Sequent, known: Mapping[Any, Sequent]) -> Sequent:
    return rules.modus_ponens(rule, rules.conjoin([known[x] for x in rule.formula.args[0].args]))
