"""That the axioms of a proof can all be true, together with its hypotheses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import DIGITS
from verify.claims.judging import judge
from verify.claims.proving.testing import Bind, checks, valuation_of
from verify.claims.record import About, Budget, Claim, Instance
from verify.claims.search.sampling import sample
from verify.logic.statements import Lemma
from verify.logic.terms import Family, sort

_TRIES = 200
"""How many instances are drawn in search of one that meets the hypotheses and all the axioms."""


def axioms_fail(claim: Claim, axioms: list[Lemma]) -> str:
    """Axioms that contradict each other prove anything. So one instance must meet them all."""
    test: Any = claim.conclusions
    setting = test.lemma.setting
    bind = (setting and setting.probe) or test.bind

    def all_axioms(**symbols: Any) -> Iterator[Any]:
        for axiom in axioms:
            valuation = valuation_of(axiom.statement, bind, symbols)
            valuation.sampling = True
            yield from checks({axiom.name: axiom.statement.formula}, valuation)

    joint = Claim(
        id=claim.id, statement="", given=(), conclusions=all_axioms, hypotheses=claim.hypotheses
    )
    why = "none meets its hypotheses"
    for instance in _instances(claim):
        outcome = judge(joint, {**instance, **claim.constants}, DIGITS)
        if outcome.status == "true":
            return _too_general(joint, {**instance, **claim.constants}, bind, axioms)
        if outcome.status == "false":
            return f"its axiom {outcome.lines[0].label} is false on an instance of it"
        why = outcome.reason if outcome.status == "undecided" else why
    return f"no instance was found to meet its hypotheses and its axioms at once: {why}"


def _too_general(joint: Claim, instance: Instance, bind: Bind | None, axioms: list[Lemma]) -> str:
    """A proof may give an axiom's variable any value, and not only the one that the model has."""

    def elsewhere(axiom: Lemma, x: Any, value: int, /, **symbols: Any) -> Iterator[Any]:
        valuation = valuation_of(axiom.statement, bind, symbols)
        if isinstance(x, Family):
            valuation.model = {**valuation.model, x: lambda *_: value}
        else:
            valuation.values[x] = value
        yield from checks({axiom.name: axiom.statement.formula}, valuation)

    for axiom in axioms:
        for name, x in axiom.statement.variables.items():
            of = x.gives if isinstance(x, Family) else sort(x)
            # An integer that the setting picks is an index, such as a time, into what it computed.
            varies = of == "real" or (of == "integer" and name in instance)
            for value in (0, 1, -1, 30, -30) if varies else ():
                moved = replace(joint, conclusions=partial(elsewhere, axiom, x, value))
                if judge(moved, instance, DIGITS).status == "false":
                    return (
                        f"its axiom {axiom.name} is false where {name} is {value}. A variable takes"
                        " all values; a model's symbols are constant(…) or family(…, fixed=True)"
                    )
    return ""


def _instances(claim: Claim) -> Iterator[Instance]:
    yield from claim.edges
    given: Any = claim.given
    given = given(Budget()) if callable(given) and not isinstance(given, SearchStrategy) else given
    given = given.subjects.flatmap(given.on) if isinstance(given, About) else given
    for size in (5, _TRIES) if isinstance(given, SearchStrategy) else ():
        yield from sample(given, size, 0)
    yield from () if isinstance(given, SearchStrategy) else given
