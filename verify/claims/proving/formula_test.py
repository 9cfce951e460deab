"""A statement in the language as a test: its formula, evaluated on one instance."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from typing import Any

from verify import logic
from verify.arithmetic import InputError, Real, Undecided
from verify.arithmetic.formula import Node, Proposition
from verify.claims.bodies import Unreadable
from verify.claims.ledger.formulas import spelling
from verify.claims.parameters import call, parameters
from verify.claims.proving.endless import continuations, endless, shortened
from verify.claims.python_slips import dropped
from verify.claims.record import Conclusions
from verify.claims.source import definition, is_library
from verify.logic.evaluation import Beyond, Unfound, Valuation
from verify.logic.kernel.terms import sort
from verify.logic.statements import Lemma, Statement, name_of

Bind = Callable[..., Mapping[Any, Any]]


class FormulaTest:
    """A part of a statement, as a function of an instance's symbols and the constants."""

    def __init__(self, lemma: Lemma, bind: Bind | None, hypothesis: str | None = None) -> None:
        self.lemma, self.bind, self.hypothesis = lemma, bind, hypothesis

    @cached_property
    def __signature__(self) -> inspect.Signature:
        lemma, bind = self.lemma, self.bind
        symbols = {*lemma.statement.variables, *(parameters(bind) if bind else ())}
        named = [inspect.Parameter(k, inspect.Parameter.KEYWORD_ONLY) for k in sorted(symbols)]
        named += [
            p.replace(kind=p.KEYWORD_ONLY) for k, p in lemma.constants.items() if k not in symbols
        ]
        return inspect.Signature(named)

    def __call__(self, **symbols: Any) -> Conclusions:
        statement = self.lemma.stated(symbols)
        clauses = statement.conclusions
        if self.hypothesis is not None:
            # The wording of a hypothesis that has no name changes with its constants.
            place = list(self.lemma.statement.hypotheses).index(self.hypothesis)
            clauses = {"": list(statement.hypotheses.values())[place]}
        _require_all_yielded(getattr(self.lemma.write, "func", self.lemma.write))
        found = self._checks(statement, clauses, symbols)
        if self.bind or self.hypothesis is not None or not (names := endless(statement, symbols)):
            yield from found
            return
        whole = list(found)
        fails = any(comparison.truth is False for _, comparison, _ in whole)
        if fails and not any(_meets(statement, x) for x in continuations(symbols, names)):
            whole = list(self._checks(statement, clauses, shortened(symbols, names)))
        yield from whole

    def _checks(
        self, statement: Statement, clauses: Mapping[str, Proposition], symbols: Mapping[str, Any]
    ) -> Iterator[Any]:
        try:
            valuation = valuation_of(statement, self.bind, symbols)
            valuation.sampling = self.hypothesis is None
            yield from checks(clauses, valuation)
        except (Beyond, Unfound) as error:
            # Only a proof can vouch for a conclusion whose witness lies past the instance's end.
            unvouched = isinstance(error, Unfound) and not self.lemma.is_argued
            if self.bind or (unvouched and self.hypothesis is None):
                raise
            # A sequence too short for the terms that are named is no instance of the statement.
            yield from [False] * (self.hypothesis is not None)

    def fingerprint(self) -> str:
        return spelling(self.lemma.statement.formula)


def _meets(statement: Statement, symbols: Mapping[str, Any]) -> bool:
    try:
        return all(map(valuation_of(statement, None, symbols).holds, statement.hypotheses.values()))
    except (ArithmeticError, Undecided):
        return False


@cache
def _require_all_yielded(write: Any) -> None:
    """A hypothesis or a conclusion on a line with no ``yield`` would be left out in silence."""
    if not inspect.isfunction(write) or is_library(file := write.__code__.co_filename):
        return
    found, tree = dropped(write), definition(write)
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in logic.__all__:
                found = f"this {name}(…) is dropped; put `yield` before it", (file, node.lineno)
    if found:
        error = Unreadable(found[0])
        error.place = found[1]
        raise error


def valuation_of(statement: Statement, bind: Bind | None, symbols: Mapping[str, Any]) -> Valuation:
    model = dict(call(bind, symbols)) if bind else {}
    given = {x: symbols[name] for name, x in statement.variables.items() if name in symbols}
    free = [x for x in statement.variables.values() if isinstance(x, Node)]
    values = {x: given.pop(x) if x in given else model.pop(x) for x in free if x in given | model}
    for x, value in values.items():
        if sort(x) == "integer" and isinstance(value, Real) and value.is_rational:
            if value.fraction().denominator != 1:
                raise InputError(f"{name_of(x)} is an integer, and the instance gives it {value}")
            values[x] = value.fraction().numerator
    return Valuation(given | model, values)


def checks(clauses: Mapping[str, Proposition], valuation: Valuation) -> Iterator[Any]:
    for label, clause in clauses.items():
        for comparison, place in valuation.checks(clause):
            yield label, comparison, place
